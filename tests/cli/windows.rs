//! What only Windows does. `./release` runs these with a `fewest` that starts the Windows build in Wine.

use crate::shell::Shell;

#[test]
#[ignore = "needs the Windows build"]
fn paths_and_line_ends() {
    let shell = Shell::new();
    shell.ok("mkdir 'a földer'; fewest generate puzzle --count 90000 --seed 1 | sed 's/$/\\r/' > 'a földer/b.txt'");
    let answers = shell.ok(r"fewest puzzle 'a földer\b.txt'");
    assert!(answers.lines().count() == 90_000 && !answers.contains('\r'));
    assert!(answers == shell.ok(r#"fewest puzzle "Z:$(pwd | tr / '\\')\\A FÖLDER\\B.TXT""#));
    shell.ok("fewest maze data/maze.txt --image m.png");
    shell.refuses(r"fewest maze m.png --image '.\M.PNG'", "overwrite");
    shell.refuses("wine cmd /c 'fewest maze --image m.png < m.png'", "overwrite");
}

#[test]
#[ignore = "needs the Windows build"]
fn a_table_is_replaced_while_it_is_mapped() {
    let shell = Shell::new();
    let ask = "echo 1 2 3 4 5/6 7 8 0 9 >&3; read a <&4; echo $a";
    let talk = format!(
        "fewest table build 2x5 > /dev/null; mkfifo to from; cat to | fewest puzzle | cat > from & exec 3> to 4< from; \
         {ask}; fewest table build 2x5 > /dev/null; {ask}; fewest table verify tables/*.fwt"
    );
    assert_eq!(shell.ok(&talk), "1\n1\nok\n");
}

#[test]
#[ignore = "needs the Windows build"]
fn runs_that_race_for_a_table_leave_one() {
    let shell = Shell::new();
    let race = "for run in 1 2 3; do echo 1 2 3 4 5/6 7 8 0 9 | fewest table build 2x5 > /dev/null & done; wait";
    assert_eq!(shell.ok(&format!("{race}; ls tables | wc -l; fewest table verify tables/*.fwt")), "1\nok\n");
}

#[test]
#[ignore = "needs the Windows build"]
fn compare_ends_a_solver_with_its_children() {
    let shell = Shell::new();
    shell.write("slow.bat", "@fewest generate puzzle --size 7x7 --distance 190 --seed 48151623\r\n");
    let ran =
        shell.run(r"fewest compare puzzle data/puzzle.txt 'fewest puzzle' 'cmd /c .\slow.bat' --runs 1 --timeout 3");
    assert!(ran.out.contains("1/1") && ran.out.contains("timeout"), "{ran:?}");
    assert_eq!(shell.ok("sleep 1; ps -eo args | grep -c 'seed [4]8151623' || true"), "0\n");
}
