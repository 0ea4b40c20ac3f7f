//! Each hint leads to the right answer, and names only flags that the command in hand has.

use crate::shell::Shell;

/// The flags at first, the input, the flags that the message must name, and the answer with them.
const MAZES: &[(&str, &str, &str, &str)] = &[
    ("", "B.E\n", "--start-symbol B", "2"),
    ("", "S.E.E\n", "--nearest", "2"),
    ("", "S.?\n", "--goal-symbol ?", "2"),
    ("", "S..\n", "--to 0,1", "1"),
    ("", "111115\n121111\n", "--cost cells", "6"),
    ("", "123\n456\n", "--cost cells", "11"),
    ("", "0 2 1\n0 0 3\n", "--start-symbol 2 --goal-symbol 3", "2"),
    ("--numbers", "0 2 1\n0 0 3\n", "--start-symbol 2 --goal-symbol 3", "2"),
    ("", "0 0 100\n0 -1 0\n0 0 0\n", "--numbers", "4"),
    ("", "0 0 0 1 1 1\n0 1 0 1 0 1\n0 2 1 1 0 1\n", "--rooms num", "1"),
    ("", "11\n01\n", "--wall 0 --floor 1", "2"),
    ("", "#.#\n###\n#.#\n", "--ends corners", "-1"),
    ("", "S+E\n...\n", "--wall +", "4"),
    ("", "3 2\n0 0 0\n0 0 0\n", "--xy", "3"),
    ("--to 2,0", "S..\n", "--xy", "2"),
    ("--to 1,3", "S..\n", "--origin 1", "2"),
    ("", "S*E\n#.#\n", "--floor '*.'", "2"),
    ("", "S # E\n", "--floor ' '", "-1"),
    ("", "{\"m\": [\"S.\", \".E\"]}\n", "--column m", "2"),
    ("", "[\n {\n  \"m\": \"S.E\"\n }\n]\n", "--column m", "2"),
    ("--column m", "{\"all\": [{\"m\": \"S.E\"}]}\n", "--records all", "2"),
    ("--column m", "{\"m\": \"S.......E\"}\n", "--size 3x3", "4"),
    ("--column m", "m\nS....E\n", "--size 2x3", "3"),
    ("", "0,1,2\n0,0,0\n", "--header names", "2"),
    ("", "P2 3 3 255\n255 0 255 255 0 255 255 0 255\n", "--invert", "2"),
    ("", "P2 6 4 255\n0 0 255 255 0 0 0 0 255 255 0 0 0 0 255 255 0 0 0 0 255 255 0 0\n", "--cell 2", "1"),
    ("--from 0,0 --to 0,2", "P2 3 1 255\n255 205 255\n", "--threshold 206", "-1"),
    ("", "P3 3 1 255\n255 0 0 255 255 255 0 0 255\n", "--start-color red --goal-color blue", "2"),
    ("--marks", "P3 3 1 255\n255 0 0 255 255 255 0 0 255\n", "--start-color '#0000f0'", "2"),
    ("--start-color red", "P3 3 1 255\n255 0 0 255 255 255 255 255 0\n", "--goal-color yellow", "2"),
];

fn flags(text: &str) -> impl Iterator<Item = &str> {
    text.split(|symbol: char| !symbol.is_ascii_lowercase() && symbol != '-')
        .filter(|word| word.len() > 3 && word.starts_with("--"))
}

#[test]
fn following_a_hint_gives_the_answer() {
    let shell = Shell::new();
    for (given, input, advised, answer) in MAZES {
        shell.write("in", input);
        let message = shell.run(&format!("fewest maze {given} in")).err;
        assert!(flags(advised).all(|flag| flags(&message).any(|named| named == flag)), "{input:?}: {message}");
        assert!(
            !input.starts_with('P')
                || !flags(&message)
                    .any(|flag| ["--wall", "--floor", "--start-symbol", "--goal-symbol"].contains(&flag)),
            "{message}"
        );
        assert_eq!(shell.ok(&format!("fewest maze {given} {advised} in")).trim_end(), *answer, "{input:?}");
    }
}

#[test]
fn advice_names_only_flags_of_its_command() {
    let shell = Shell::new();
    shell.write("queries", "0 0 0 0\n");
    for (command, last) in
        [("maze", ""), ("field", ""), ("route", "queries"), ("check maze", "queries"), ("puzzle", "")]
    {
        let help = shell.ok(&format!("fewest {command} --help"));
        for (_, input, ..) in MAZES {
            shell.write("in", input);
            let message = shell.run(&format!("fewest {command} in {last}")).err;
            assert!(flags(&message).all(|flag| flags(&help).any(|known| known == flag)), "{command}: {message}");
        }
    }
}

#[test]
fn blank_cells_are_floor_beside_a_named_floor() {
    let shell = Shell::new();
    shell.write("in", "# # # # # # #\n# o S #     #\n#     # E   #\n#           #\n# # # # # # #\n");
    assert_eq!(shell.ok("fewest maze --floor o in 2>&1"), "5\n");
    assert_eq!(shell.ok("fewest maze --floor ' o' in 2>&1"), "7\n");
}
