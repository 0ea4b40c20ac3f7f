//! Routes on one map.

use crate::shell::Shell;

#[test]
fn queries_are_read_in_both_forms() {
    let shell = Shell::new();
    shell.write("map", "type octile\nheight 2\nwidth 4\nmap\n.@..\n....\n");
    shell.write("marked", "SS#E\n....\n");
    shell.answers(&[
        ("route map", "row,col,row,col\n0,0,0,3\n\n# a wall\n(0, 1) (0, 0)\n", "5 -1"),
        ("route map --origin 1 --print path", "2 4 1 4\n", "2,4 1,4"),
        ("route map --origin 1", "version 1\n0\tmy maps/a.map\t4\t2\t3\t0\t0\t1\t3.41\n", "4"),
        ("route marked", "0 0 0 3\n", "5"),
    ]);
    shell.refusals(&[
        ("route map", "0 0 1 3\n0 0 2 0\n", "4", "in:2: cell 2,0 is outside"),
        ("route map", "version 1\n0\ta.map\t2\t4\t0\t0\t1\t1\t1.41\n", "", "width 2 and height 4"),
        ("route map --keep-going", "NaN 0 1 3\n0 0 1\n0 0 1 0\n", "error error 1", "in:2:"),
        ("route data/marked.txt", "", "", "a map is one maze"),
    ]);
}

#[test]
fn index_and_search_give_the_same_output_and_stats_tell_which_ran() {
    let shell = Shell::new();
    shell.ok("fewest generate maze --size 60x70 --walls 0.33 --seed 1 > map");
    shell.write(
        "queries",
        (0..20_000u64)
            .map(|n| format!("{} {} {} {}\n", n * 7 % 60, n * n % 67, n / 11 % 59, n * 13 % 70))
            .collect::<String>(),
    );
    let [indexed, searched] = ["2G", "10K"].map(|memory| {
        shell.run(&format!("fewest route map queries --print distance,moves,next --stats --memory {memory}"))
    });
    assert!(indexed.out == searched.out && indexed.out.lines().count() == 20_000);
    assert!(indexed.err.contains("engine   index") && !indexed.err.contains("--memory"));
    assert!(searched.err.contains("engine   search") && searched.err.matches("--memory").count() == 1);
    assert!(shell.run("head queries | fewest route map --stats").err.contains("engine   search"));
}
