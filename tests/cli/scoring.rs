//! Scores, notations, drawings, counts of ways, and the generators' new mazes.

use std::collections::HashMap;

use crate::shell::Shell;

#[test]
fn what_is_printed_in_any_notation_is_judged_right() {
    let shell = Shell::new();
    shell.ok("fewest generate puzzle --count 300 --unsolvable-share 0.1 --seed 1 > boards; fewest generate maze --size 7x9 --count 300 --ends random --seed 1 > mazes");
    for notation in ["letters", "counts", "words", "tiles"] {
        for (kind, flags) in [
            ("puzzle boards", ""),
            ("puzzle boards", "--tile-moves"),
            ("maze mazes", ""),
            ("maze mazes", "--metric octile"),
        ] {
            if (kind, notation) == ("maze mazes", "tiles") {
                continue;
            }
            let both = format!("{flags} --notation {notation}");
            shell.ok(&format!("fewest {kind} {both} --moves | fewest check {kind} - {both}"));
            shell.ok(&format!("fewest {kind} {both} --print moves | sed 's/.*/I would go up. No: <answer>&<\\/answer>/' | fewest check {kind} - {both} --score"));
        }
    }
    for flags in ["", "--metric king", "--cost .=3 --path-symbol +"] {
        shell.ok(&format!(
            "fewest maze mazes {flags} --ties straight --print drawing | fewest check maze mazes - {flags}"
        ));
    }
    shell.answers(&[
        ("puzzle --notation words --print moves,next", "123456078\n", "right right\tright"),
        ("puzzle --notation tiles --print moves,next", "123046758\n", "4 5 8\t4"),
        ("maze --print drawing", "0 1\n0 0\n", "01/o0"),
        ("maze --print drawing", "# # # #\n# S   #\n# #   E\n", "####/#So#/##oE"),
        ("maze --column 1 --floor ' ' --print drawing --append", "S #  #  E\n", "S #  #  E\tS #o #ooE"),
    ]);
    shell.refusals(&[("maze --floor o --print drawing", "SoE\n", "", "--path-symbol")]);
    assert_eq!(
        shell.ok("fewest puzzle --scramble 'R2 D' --tile-moves --size 3x3 --print board"),
        "1 2 3 0 5 6 4 7 8\n"
    );
    shell.refuses("fewest puzzle --scramble R", "--tile-moves");
}

#[test]
fn answers_are_scored_in_their_own_records() {
    let shell = Shell::new();
    let long = format!("{} Answer: rdr", "Let me think about this. ".repeat(100_000));
    shell.write(
        "log",
        format!(
            "{{\"b\":\"123046758\",\"a\":{{\"text\":\"{long}\"}}}}\n{{\"b\":\"213456780\",\"a\":{{\"text\":null}}}}\n"
        ),
    );
    assert_eq!(
        shell.run("fewest check puzzle log --column b --answer a.text --score").out,
        "ok\t3\t3\t3\t0\nunreadable\t-1\t-1\t0\t-1\n"
    );
    shell.write("table", "maze,said\nS..E,\"Well.\nPath: right, \"\"down\"\"\"\nS.#E,down\n");
    let ran = shell.run("fewest check maze table --column maze --answer said --score");
    assert_eq!((ran.out.as_str(), ran.code), ("ok\t2\t2\t2\t0\nillegal\t2\t1\t0\t2\n", 1));
    shell.refuses("fewest check maze table --column maze --answer text", "no column is named 'text'");
    shell.ok("fewest generate puzzle --size 6x6 --seed 1 > hard");
    let ran = shell
        .run("fewest puzzle hard --print solution | cut -c 1-2 | fewest check puzzle hard - --score --time-limit 0.01");
    assert_eq!(ran.out, "unfinished\tunknown\t2\t2\tunknown\n");
}

/// The number of shortest ways through rows of `.*SE`, and their length.
fn ways(rows: &[&str]) -> Option<(u64, usize)> {
    let symbol = |(row, col): (usize, usize)| rows.get(row)?.as_bytes().get(col).copied();
    let start = (0..rows.len()).find_map(|row| Some((row, rows[row].find('S')?)))?;
    let mut front = HashMap::from([(start, 1)]);
    let mut seen = front.clone();
    for length in 0.. {
        if let Some((_, &count)) = front.iter().find(|(cell, _)| symbol(**cell) == Some(b'E')) {
            return Some((count, length));
        }
        let mut next = HashMap::new();
        for ((row, col), count) in front {
            for cell in [(row + 1, col), (row.wrapping_sub(1), col), (row, col + 1), (row, col.wrapping_sub(1))] {
                if symbol(cell).is_some_and(|symbol| symbol != b'*') && !seen.contains_key(&cell) {
                    *next.entry(cell).or_default() += count;
                }
            }
        }
        next.keys().next()?;
        seen.extend(next.clone());
        front = next;
    }
    None
}

fn mazes(text: &str, side: usize) -> Vec<Vec<&str>> {
    Vec::from_iter(text.lines().skip(1)).chunks(side + 1).map(|maze| maze[1..].to_vec()).collect()
}

#[test]
fn ways_are_what_an_independent_count_gives() {
    let shell = Shell::new();
    let text = shell.ok("fewest generate maze --size 12x12 --count 400 --ends random --seed 1 | tee mazes");
    let counts = String::from_iter(
        mazes(&text, 12).iter().map(|maze| ways(maze).map_or("-1\n".into(), |(count, _)| format!("{count}\n"))),
    );
    assert_eq!(shell.ok("fewest maze mazes --print ways 2> /dev/null"), counts);
    let text = shell.ok("fewest generate maze --size 9x9 --count 50 --one-way --ends far --walls 0.35 --seed 1");
    assert!(mazes(&text, 9).iter().all(|maze| ways(maze).is_some_and(|(count, _)| count == 1)));
    assert_eq!(
        shell.ok("fewest generate maze --size 40x40 --walls 0 --seed 1 | fewest maze --print ways"),
        "27217014869199032015600\n"
    );
}

#[test]
fn each_algorithm_makes_a_tree_and_wilson_makes_each_as_often() {
    let shell = Shell::new();
    let text = shell.ok("fewest generate maze --size 5x5 --algorithm wilson --count 38400 --seed 1");
    let mut counts = HashMap::<_, f64>::new();
    for maze in mazes(&text, 5) {
        *counts.entry(maze).or_default() += 1.0;
    }
    let chi_square: f64 = counts.values().map(|count| (count - 200.0).powi(2) / 200.0).sum();
    // With 191 degrees of freedom, chance passes 260 less than once in a thousand.
    assert!(counts.len() == 192 && chi_square < 260.0, "{} mazes, {chi_square}", counts.len());

    let dead_ends = |maze: &[&str]| {
        let is_open = |row: usize, col: usize| {
            maze.get(row).and_then(|cells| cells.as_bytes().get(col)).is_some_and(|&symbol| symbol != b'*')
        };
        let exits = |row: usize, col: usize| {
            [(row + 1, col), (row.wrapping_sub(1), col), (row, col + 1), (row, col.wrapping_sub(1))]
                .into_iter()
                .filter(|&(row, col)| is_open(row, col))
                .count()
        };
        (0..21 * 21).filter(|cell| is_open(cell / 21, cell % 21) && exits(cell / 21, cell % 21) == 1).count()
    };
    for algorithm in ["dfs", "wilson", "kruskal", "prim"] {
        let generate = format!("fewest generate maze --algorithm {algorithm} --seed 2");
        let [tree, half, all] =
            ["0", "0.5", "1"].map(|braid| shell.ok(&format!("{generate} --size 21x21 --braid {braid}")));
        assert_eq!(tree.matches(['.', 'S', 'E']).count(), 2 * 121 - 1);
        assert_eq!(
            shell.ok(&format!("{generate} --size 21x21 | fewest field | tr ' ' '\\n' | grep -vc -e -1")),
            "241\n"
        );
        let [tree, half, all] = [&tree, &half, &all].map(|text| dead_ends(&mazes(text, 21)[0]));
        assert!(half.abs_diff(tree / 2) <= 1 && all == 0, "{algorithm}: {tree} {half} {all}");
        let thick = shell.ok(&format!("{generate} --size 9x13 --count 9 | fewest maze"));
        assert_eq!(
            shell.ok(&format!("{generate} --size 5x7 --count 9 --style thin | fewest maze | awk '{{ print 2 * $1 }}'")),
            thick
        );
    }
}

#[test]
fn far_ends_are_as_far_as_a_field_says_on_any_number_of_threads() {
    let shell = Shell::new();
    for flags in
        ["--size 30x30 --walls 0.38 --distance 70-900", "--size 40x35", "--size 6x9 --style thin --algorithm prim"]
    {
        let generate = format!("fewest generate maze --ends far --count 20 --seed 1 {flags}");
        assert_eq!(
            shell.ok(&format!("{generate} --threads 1")),
            shell.ok(&format!("{generate} --threads 3 | tee mazes"))
        );
        let fields = shell.ok("fewest field mazes --goal-symbol S --floor .E");
        let farthest = fields.split("\n\n").map(|field| {
            format!("{}\n", field.split_whitespace().map(|length| length.parse::<i32>().unwrap()).max().unwrap())
        });
        assert_eq!(shell.ok("fewest maze mazes"), String::from_iter(farthest));
    }
    shell.refuses("fewest generate maze --ends far --walls 1 --seed 1", "--walls");
}

#[test]
fn each_record_gets_a_picture_and_an_animation_ends_on_the_goal() {
    use image::AnimationDecoder;
    let shell = Shell::new();
    let last_frame = |name: &str| {
        let file = std::io::BufReader::new(std::fs::File::open(shell.path(name)).unwrap());
        let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
        (frames.len(), frames.last().unwrap().buffer().clone())
    };
    shell.ok("fewest maze data/marked.txt --image 'out/{}.gif'; fewest maze data/marked.txt --no-solution --image 'bare/{}.gif'");
    let (count, solved) = last_frame("out/2.gif");
    let path_pixels = |frame: &image::RgbaImage| frame.pixels().filter(|pixel| pixel.0 == [245, 166, 35, 255]).count();
    assert!(count == 13 && path_pixels(&solved) > 0);
    assert!(matches!(last_frame("bare/1.gif"), (1, frame) if path_pixels(&frame) == 0));
    shell.ok("fewest puzzle --board 123046758 --image board.gif");
    assert_eq!(last_frame("board.gif").0, 16);
    shell.ok("fewest maze data/maze.txt --image '{}.png'");
    shell.refuses("fewest maze 1.png --from 0,0 --to 1,1 --image '{}.png'", "overwrite");
}
