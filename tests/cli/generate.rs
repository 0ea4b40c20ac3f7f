//! Generated boards and mazes.

use std::collections::{BTreeSet, HashMap};

use pathfinding::prelude::bfs;

use crate::naive;
use crate::shell::Shell;

fn distinct(text: &str) -> BTreeSet<&str> {
    text.lines().collect()
}

#[test]
fn a_seed_gives_the_same_bytes_in_every_release() {
    let shell = Shell::new();
    for (arguments, expected) in [
        ("puzzle --count 2", "4 5 3 1 7 x 8 2 6\n3 6 1 7 4 5 x 8 2\n"),
        ("puzzle --size 2x3 --distance 9-12 --goal first --count 2", "4 1 2/5 x 3\n5 4 x/1 3 2\n"),
        ("puzzle --size 4x4", "6 13 8 14 15 2 7 11 10 x 1 5 12 3 4 9\n"),
        ("puzzle --size 4x4 --distance 30", "2 6 4 8 3 11 14 7 x 1 13 12 5 9 10 15\n"),
        ("puzzle --size 5x5 --distance 20", "2 7 3 4 5 1 8 13 9 10 6 11 x 23 15 16 12 14 17 20 21 22 19 18 24\n"),
        ("maze --size 3x5 --ends random", "1\n3 5\n.**..\n*..*.\nSE..*\n"),
        ("maze --size 2x4 --style digits --walls 0.5", "2 4\n0 1 1 0\n1 1 0 0\n"),
        ("maze --size 5x6 --perfect", "1\n5 6\nS..*.*\n**.*.*\n.*.*.*\n.*.*.*\n.....E\n"),
    ] {
        assert_eq!(shell.ok(&format!("fewest generate {arguments} --seed 7")), expected, "{arguments}");
    }
    let ran = shell.run("fewest generate maze");
    assert_eq!(shell.ok(&format!("fewest generate maze --seed {}", ran.err.split(' ').next_back().unwrap())), ran.out);
}

#[test]
fn boards_are_at_the_distance_asked_for() {
    let shell = Shell::new();
    let hardest = shell.ok("fewest generate puzzle --distance 31 --count 50 --seed 1");
    assert_eq!(distinct(&hardest), BTreeSet::from(["6 4 7 8 5 x 3 2 1", "8 6 7 2 5 4 3 x 1"]));
    for (flags, distance, expected) in [
        ("--goal snail", "0-2", "0\n1\n2"),
        ("--size 4x2 --goal first", "36", "36"),
        ("--size 3x4", "35", "35"),
        ("--size 4x4 --goal first", "29-30", "29\n30"),
        ("--size 5x5", "30", "30"),
        ("--size 16x16", "20", "20"),
    ] {
        let distances = shell.ok(&format!(
            "fewest generate puzzle {flags} --distance {distance} --count 60 --seed 1 | fewest puzzle {flags}"
        ));
        assert_eq!(distinct(&distances), distinct(expected), "{flags}");
    }
    shell.refuses("fewest generate puzzle --distance 32", "greatest distance is 31");
    shell.refuses("fewest generate puzzle --size 4x4 --distance 81", "greatest distance is 80");
    shell.refuses("fewest generate puzzle --size 4x4 --all", "12 cells");
}

#[test]
fn boards_are_uniform_over_the_solvable_ones() {
    let shell = Shell::new();
    let all = shell.ok("fewest generate puzzle --size 2x3 --goal snail --all");
    let drawn = shell.ok("fewest generate puzzle --size 2x3 --goal snail --count 36000 --seed 1");
    let mut counts = HashMap::new();
    for board in drawn.lines() {
        *counts.entry(board).or_insert(0.0) += 1.0;
    }
    assert_eq!((distinct(&drawn), all.lines().count()), (distinct(&all), 360));
    // Chi-squared has 359 degrees of freedom here, so a mean of 359 and a deviation of 27.
    assert!(counts.values().map(|count: &f64| (count - 100.0).powi(2) / 100.0).sum::<f64>() < 450.0);
}

#[test]
fn generated_mazes_are_valid_input() {
    let shell = Shell::new();
    for size in ["1x2", "2x1", "1x10", "11x1", "10x10", "11x11", "10x11", "4x7"] {
        for flags in
            ["", "--ends random --walls 1", "--style digits", "--style digits --walls 1", "--perfect --ends random"]
        {
            for count in [1, 10] {
                let answers = shell
                    .ok(&format!("fewest generate maze --size {size} {flags} --count {count} --seed 1 | fewest maze"));
                assert!(
                    answers.lines().count() == count && !(flags.contains("perfect") && answers.contains('-')),
                    "{size} {flags}"
                );
            }
        }
    }
    shell.refuses("fewest generate maze --style digits --ends random", "--ends random");
    shell.refuses("fewest generate maze --walls 25", "fraction");
}

#[test]
fn large_and_chosen_sets_give_the_same_bytes_in_every_release_and_on_any_threads() {
    let shell = Shell::new();
    let checksums = [
        "puzzle --distance 3-20 --per-distance 40",
        "puzzle --unique --count 3000 --unsolvable-share 0.3",
        "puzzle --size 4x4 --distance 8-14 --per-distance 20 --unique",
        "maze --solvable --count 300",
        "maze --size 6x6 --ends random --distance 4-9 --per-distance 30 --unique",
        "maze --metric octile --distance 22-24 --count 50",
        "maze --count 12000",
        "maze --size 2x3 --ends random --count 40000",
        "maze --size 6x5 --style thin --ends random --count 30000",
    ]
    .map(|arguments| {
        let [one, three] =
            [1, 3].map(|threads| shell.ok(&format!("fewest generate {arguments} --seed 7 --threads {threads}")));
        assert!(one == three, "{arguments}");
        crc32fast::hash(one.as_bytes())
    });
    assert_eq!(
        checksums,
        [1182480038, 739866499, 1554485823, 3149140714, 1038042738, 387044071, 1192306429, 1574170299, 788386962]
    );
}

#[test]
fn sets_of_boards_are_balanced_unique_and_as_solvable_as_asked() {
    let shell = Shell::new();
    let solved = naive::solutions("123456780", 3);
    let distances = |arguments: &str| -> Vec<Option<usize>> {
        let boards = shell.ok(&format!("fewest generate puzzle {arguments} --unique --seed 1 | tr -d ' ' | tr x 0"));
        assert_eq!(distinct(&boards).len(), boards.lines().count());
        boards.lines().map(|board| solved.get(board).map(|(moves, ..)| moves.len())).collect()
    };
    let there_are = |distance: usize| solved.values().filter(|(moves, ..)| moves.len() == distance).count();
    let balanced: Vec<_> = (1..=31).flat_map(|distance| vec![Some(distance); there_are(distance).min(100)]).collect();
    assert_eq!(distances("--distance 1-31 --per-distance 100"), balanced);
    let mixed = distances("--count 1001 --unsolvable-share 0.25");
    assert_eq!((mixed.len(), mixed.iter().flatten().count()), (1001, 751));
    shell.refuses("fewest generate puzzle --size 2x2 --unique --count 13", "12");
}

/// The distance of each maze of 7x7 cells that `generate` prints, none of them twice.
fn maze_distances(shell: &Shell, arguments: &str) -> Vec<Option<usize>> {
    let text = shell.ok(&format!("fewest generate maze --size 7x7 {arguments} --unique --seed 1"));
    let mazes: Vec<&str> = text.split_once('\n').unwrap().1.split("7\n").skip(1).collect();
    assert_eq!(mazes.iter().collect::<BTreeSet<_>>().len(), mazes.len());
    let distance = |maze: &&str| {
        let is_open = |cell: &usize| maze.as_bytes().get(*cell).is_some_and(|symbol| b".SE".contains(symbol));
        let neighbours = |&cell: &usize| {
            [cell + 1, cell + 8, cell.wrapping_sub(1), cell.wrapping_sub(8)].into_iter().filter(is_open)
        };
        bfs(&maze.find('S').unwrap(), neighbours, |&cell| maze.as_bytes()[cell] == b'E').map(|path| path.len() - 1)
    };
    mazes.iter().map(distance).collect()
}

#[test]
fn sets_of_mazes_are_solvable_and_at_the_distances_asked_for() {
    let shell = Shell::new();
    assert_eq!(maze_distances(&shell, "--solvable --walls 0.4 --count 200").iter().flatten().count(), 200);
    let balanced: Vec<_> = (1..=14).flat_map(|distance| [Some(distance); 20]).collect();
    assert_eq!(maze_distances(&shell, "--ends random --distance 1-14 --per-distance 20"), balanced);
    for impossible in ["--distance 13", "--distance 400", "--solvable --walls 1", "--walls 0 --unique --count 2"] {
        shell.refuses(&format!("timeout 60 fewest generate maze --size 7x7 --seed 1 {impossible}"), "maze");
    }
}
