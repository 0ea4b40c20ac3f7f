//! Bounds and short solutions.

use crate::shell::Shell;

#[test]
fn a_short_solution_is_legal_and_the_same_on_any_number_of_threads() {
    let shell = Shell::new();
    shell.ok("for size in 2x9 6x6 11x4; do fewest generate puzzle --size $size --seed 1; done > boards");
    let printed = shell.ok("fewest puzzle boards --approximate --threads 1");
    assert_eq!(shell.ok("fewest puzzle boards --approximate --threads 3 --time-limit 1e-20"), printed);
    for line in printed.lines() {
        let [lower, upper, solution] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let [lower, upper] = [lower, upper].map(|bound| bound.parse::<usize>().unwrap());
        assert!(lower <= upper && lower % 2 == upper % 2 && upper == solution.len(), "{line}");
    }
    shell.write("answers", printed);
    let verdicts = shell.run("fewest check puzzle boards answers --time-limit 0.01").out;
    assert!(verdicts.lines().count() == 3 && verdicts.lines().all(|line| line.starts_with("unknown")), "{verdicts}");
    shell.ok("sed -n 2p boards | fewest puzzle --approximate --image steps.svg; test -s steps.svg");
}

#[test]
fn up_to_16_cells_both_bounds_are_the_distance() {
    let shell = Shell::new();
    shell.answers(&[("puzzle --approximate", "123x46758\n21345678x\n", "3\t3\trdr -1\t-1\t-1")]);
    shell.ok("fewest generate puzzle --size 4x4 --distance 30 --count 3 --seed 1 > boards");
    assert_eq!(shell.ok("fewest puzzle boards --print lower,upper"), "30\t30\n".repeat(3));
    assert_eq!(shell.ok("fewest puzzle boards --approximate | fewest check puzzle boards -"), "ok\n".repeat(3));
}

#[test]
fn a_search_that_gives_up_says_what_it_proved_and_what_would_help() {
    let ran = Shell::new().run("fewest generate puzzle --size 5x5 --seed 1 | fewest puzzle --time-limit 1");
    assert!(ran.out == "unknown\n" && ran.code == 3, "{ran:?}");
    assert!(["at least", "--approximate"].iter().all(|words| ran.err.contains(words)), "{ran:?}");
}
