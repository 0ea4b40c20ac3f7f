//! The 8-puzzle.

use crate::measure::{Bench, Program, Random, assert_agree, first_lines};
use crate::report::print_heading;

/// Boards with `x` as the blank, as `slidy` reads them.
pub fn for_slidy(boards: &str, cols: usize) -> String {
    let board = |line: &str| {
        line.replace('x', "0")
            .split([' ', '/'])
            .collect::<Vec<_>>()
            .chunks(cols)
            .map(|row| row.join(" "))
            .collect::<Vec<_>>()
            .join("/")
            + "\n"
    };
    boards.lines().map(board).collect()
}

/// The lengths of `slidy`'s solutions, which are written like `R2DL`.
pub fn slidy_lengths(solutions: &str) -> String {
    let length = |line: &str| {
        line.split(char::is_alphabetic).skip(1).map(|count| count.trim().parse().unwrap_or(1)).sum::<u32>()
    };
    solutions.lines().map(|line| format!("{}\n", length(line))).collect()
}

type Rewrite = fn(&str) -> String;

fn uneven(text: &str) -> String {
    let mut random = Random(1);
    text.split(' ').flat_map(|part| [[",", ", ", " ,", ",  "][random.below(4)], part]).skip(1).collect()
}

pub fn run(bench: &mut Bench) {
    print_heading("8-puzzle");
    let text = bench.generate("plain", "puzzle --count 20000000");
    let plain = Program::fewest("puzzle plain");
    let answers = bench.output(&plain);
    let wc = |file: &str, target: Option<f64>| ("`wc -l`", Program::new("wc", &format!("-l {file}")), 1.0, target);
    let time = bench.race("20M boards", &plain, &[wc("plain", Some(1.25))]);
    let one = bench.rows[bench.rows.len() - 1].one;
    for (name, rival, sample) in [("textbook hash-map BFS", "hash-bfs", 20), ("`pathfinding` A*", "board-astar", 1000)]
    {
        bench.write("sample", first_lines(&text, sample));
        let rival = Program::rival(rival, "sample");
        assert_agree(&answers, &bench.output(&rival), name);
        bench.record(
            "20M boards",
            [time, one],
            &format!("{name}, scaled"),
            bench.times(&[&rival])[0] * 2e7 / sample as f64,
            None,
        );
    }

    bench.output(&Program::fewest("table build 3x3 --out eight.fwt"));
    let mapped = Program::fewest("puzzle plain --table eight.fwt");
    assert_agree(&answers, &bench.output(&mapped), "its mapped table");
    bench.race("20M boards, `--table`", &mapped, &[wc("plain", Some(2.0))]);

    let forms: [(&str, f64, Rewrite); 3] = [
        ("packed", 1.25, |text| text.replace(' ', "")),
        ("CRLF", 1.5, |text| text.replace('\n', "\r\n")),
        ("commas and uneven spaces", 10.0, uneven),
    ];
    for (form, target, rewrite) in forms {
        bench.write("form", rewrite(&text));
        let program = Program::fewest("puzzle form");
        assert_agree(&answers, &bench.output(&program), form);
        bench.race(
            &format!("20M boards, {form}"),
            &program,
            &[("fewest on the plain form", plain.clone(), 1.0, Some(target)), wc("form", None)],
        );
    }
    bench.race(
        "20M boards, `--moves`",
        &Program::fewest("puzzle plain --moves"),
        &[("fewest without it", plain, 1.0, Some(40.0))],
    );

    bench.write("million", first_lines(&text, 1_000_000));
    let moves = Program::fewest("puzzle million --moves");
    bench.write("moves", bench.output(&moves));
    // It exits with 1 unless every solution is legal and shortest.
    bench.output(&Program::fewest("check puzzle million moves"));
    bench.write("slidy", for_slidy(first_lines(&text, 1_000_000), 3));
    if let Some(slidy) = Program::slidy("slidy") {
        assert_agree(&answers, &slidy_lengths(&bench.output(&slidy)), "slidy");
        bench.race("1M boards, `--moves`", &moves, &[("`slidy solve`", slidy, 1.0, Some(0.1))]);
    }

    let rows = first_lines(&text, 1_000_000).lines().enumerate().map(|(id, board)| format!("{id},{board}"));
    let rows: Vec<String> = ["id,state".into()].into_iter().chain(rows).collect();
    bench.write("table", rows.join("\n"));
    let labelled = rows.iter().zip(["distance"].into_iter().chain(answers.lines()));
    let append = Program::fewest("puzzle table --column state --append");
    assert!(bench.output(&append) == labelled.map(|(row, label)| format!("{row},{label}\n")).collect::<String>());
    bench.race("1M CSV rows, `--column` and `--append`", &append, &[wc("table", None)]);

    bench.write("easy", "1 2 3 x 4 6 7 5 8\n");
    let (single, textbook) = (Program::fewest("puzzle easy"), Program::rival("hash-bfs", "easy"));
    assert_agree(&bench.output(&single), &bench.output(&textbook), "the textbook");
    bench.race(
        "one board, 3 moves deep",
        &single,
        &[
            ("`fewest --version`", Program::fewest("--version"), 1.0, Some(1.5)),
            ("textbook hash-map BFS", textbook, 1.0, None),
        ],
    );
}
