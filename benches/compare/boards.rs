//! The 8-puzzle.

use std::time::Instant;

use fewest::puzzle::{Shape, Solver};

use crate::measure::{Bench, Program, Random, assert_agree, first_lines, median, reading};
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

type Rewrite = fn(&str) -> Vec<u8>;

const ROWS: usize = 5_000_000;

fn uneven(text: &str) -> String {
    let mut random = Random(1);
    text.split(' ').flat_map(|part| [[",", ", ", " ,", ",  "][random.below(4)], part]).skip(1).collect()
}

pub fn run(bench: &mut Bench) {
    print_heading("8-puzzle");
    let text = bench.generate("plain", "puzzle --count 20000000");
    let plain = Program::fewest("puzzle plain");
    let answers = bench.output(&plain);
    let ours = bench.race("20M boards", &plain, &[reading("plain")]);
    for (name, rival, sample) in [("textbook hash-map BFS", "hash-bfs", 20), ("`pathfinding` A*", "board-astar", 1000)]
    {
        bench.write("sample", first_lines(&text, sample));
        let rival = Program::rival(rival, "sample");
        assert_agree(&answers, &bench.output(&rival), name);
        bench.record("20M boards", ours, &format!("{name}, scaled"), bench.times(&[&rival])[0] * 2e7 / sample as f64);
    }
    bench.output(&Program::fewest("table build 3x3 --out eight.fwt"));
    for (way, program) in
        [("128-bit vectors", plain.on_128_bits()), ("`--table`", Program::fewest("puzzle plain --table eight.fwt"))]
    {
        assert_agree(&answers, &bench.output(&program), way);
        bench.race(&format!("20M boards, {way}"), &program, &[reading("plain")]);
    }

    let forms: [(&str, Rewrite); 4] = [
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("commas and uneven spaces", |text| uneven(text).into()),
        ("`.npy`", npy),
        ("packed", |text| text.replace(' ', "").into()),
    ];
    let program = Program::fewest("puzzle form");
    for (form, rewrite) in forms {
        bench.write("form", rewrite(&text));
        assert_agree(&answers, &bench.output(&program), form);
        bench.race(&format!("20M boards, {form}"), &program, &[reading("form")]);
    }
    typed(bench, &text, &answers, &program);
    bench.race("20M boards, `--moves`", &Program::fewest("puzzle plain --moves"), &[reading("plain")]);

    bench.write("million", first_lines(&text, 1_000_000));
    let moves = Program::fewest("puzzle million --moves");
    bench.write("moves", bench.output(&moves));
    // It exits with 1 unless every solution is legal and shortest.
    bench.output(&Program::fewest("check puzzle million moves"));
    bench.write("slidy", for_slidy(first_lines(&text, 1_000_000), 3));
    let slidy = Program::slidy("slidy").map(|slidy| {
        assert_agree(&answers, &slidy_lengths(&bench.output(&slidy)), "slidy");
        ("`slidy solve`", slidy, 1.0)
    });
    bench.race("1M boards, `--moves`", &moves, &[reading("million")].into_iter().chain(slidy).collect::<Vec<_>>());

    tables(bench, first_lines(&text, ROWS), first_lines(&answers, ROWS));
    pairs(bench, first_lines(&text, 2 * ROWS));

    bench.write("easy", "1 2 3 x 4 6 7 5 8\n");
    let single = Program::fewest("puzzle easy");
    let textbook = Program::rival("hash-bfs", "easy");
    assert_agree(&bench.output(&single), &bench.output(&textbook), "the textbook");
    bench.race("one board, 3 moves deep", &single, &[("textbook hash-map BFS", textbook, 1.0)]);
}

fn tiles(text: &str) -> Vec<u8> {
    text.bytes()
        .filter(u8::is_ascii_alphanumeric)
        .map(|symbol| if symbol == b'x' { 0 } else { symbol - b'0' })
        .collect()
}

fn npy(text: &str) -> Vec<u8> {
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, 9), }}", text.lines().count());
    [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes(), &tiles(text)].concat()
}

/// The library on boards in memory, against the command on packed text.
fn typed(bench: &mut Bench, text: &str, answers: &str, packed: &Program) {
    let tiles = tiles(text);
    let solver = Solver::new(Shape::EIGHT).expect("a solver");
    let mut distances = vec![0; tiles.len() / 9];
    let ours = [0, 1].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("a pool");
        let once = |_| {
            let began = Instant::now();
            pool.install(|| solver.distances_into(&tiles, &mut distances)).expect("answers");
            began.elapsed().as_secs_f64()
        };
        median((0..9).map(once).collect())
    });
    assert!(answers.lines().map(str::parse).eq(distances.into_iter().map(Ok)));
    bench.record("20M boards, `Solver::distances_into`", ours, "fewest on packed text", bench.times(&[packed])[0]);
}

/// Boards among other columns, and with answers to check.
fn tables(bench: &mut Bench, text: &str, answers: &str) {
    type Row = fn(usize, &str) -> String;
    let forms: [(&str, &str, Row); 3] = [
        ("5M JSON Lines", "", |id, board| format!("{{\"id\": {id}, \"state\": [{}]}}", board.replace(' ', ", "))),
        ("5M CSV rows with a quoted list", "id,state\n", |id, board| {
            format!("{id},\"[{}]\"", board.replace(' ', ", "))
        }),
        ("5M CSV rows", "id,state,split\n", |id, board| format!("{id},{},train", board.replace(' ', ""))),
    ];
    let column = Program::fewest("puzzle table --column state");
    let mut rows = String::new();
    for (form, header, row) in forms {
        rows = text
            .replace('x', "0")
            .lines()
            .enumerate()
            .fold(header.into(), |rows: String, (id, board)| rows + &row(id, board) + "\n");
        bench.write("table", &rows);
        assert!(bench.output(&column) == answers);
        bench.race(form, &column, &[reading("table")]);
    }
    let labelled = rows.lines().zip(["distance"].into_iter().chain(answers.lines()));
    let append = Program::fewest("puzzle table --column state --append");
    assert!(bench.output(&append) == labelled.map(|(row, label)| format!("{row},{label}\n")).collect::<String>());
    bench.race("5M CSV rows, `--append`", &append, &[reading("table")]);

    bench.write("table", text);
    bench.write("answers", answers);
    let check = Program::fewest("check puzzle table answers");
    assert!(bench.output(&check) == "ok\n".repeat(ROWS));
    bench.race("`check` of 5M distances", &check, &[reading("table answers")]);
}

fn pairs(bench: &mut Bench, text: &str) {
    bench.write("table", text);
    let pairs = Program::fewest("puzzle table --pairs");
    let answers = bench.output(&pairs);
    let boards = first_lines(text, 40).lines().collect::<Vec<_>>();
    for (pair, answer) in boards.chunks(2).zip(answers.lines()) {
        let [board, goal] = [0, 1].map(|place| pair[place].replace(' ', ""));
        assert_eq!(bench.output(&Program::fewest(&format!("puzzle --board {board} --goal {goal}"))).trim(), answer);
    }
    bench.race("5M `--pairs`", &pairs, &[reading("table")]);
}
