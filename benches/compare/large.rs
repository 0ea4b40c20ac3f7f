//! The 24-puzzle exactly, and bounds for larger boards. Each is timed once.

use std::time::Instant;

use fewest::Direction::{Down, Left, Right, Up};
use fewest::puzzle::Board;

use crate::measure::{Bench, Program, first_lines};
use crate::report::{figure, time};

fn timed(bench: &Bench, arguments: &str) -> (String, f64) {
    let began = Instant::now();
    (bench.output(&Program::fewest(arguments)), began.elapsed().as_secs_f64())
}

/// Boards and their distances from a list with 25 tiles, the distance and a difficulty a line, easiest first.
fn by_difficulty(list: &str) -> [String; 2] {
    let mut rows: Vec<Vec<&str>> = list.lines().map(|line| line.split_whitespace().collect()).collect();
    rows.sort_by_key(|row| row[26].parse::<u64>().expect("a difficulty"));
    [0..25, 25..26].map(|columns| rows.iter().map(|row| row[columns.clone()].join(" ") + "\n").collect())
}

fn approximate(bench: &Bench, work: &str, boards: &str, distances: &str) {
    bench.write("boards", boards);
    let (answers, seconds) = timed(bench, "puzzle boards --goal first --approximate");
    let rows: Vec<Vec<&str>> = answers.lines().map(|line| line.split('\t').collect()).collect();
    let number = |text: &str| text.parse::<f64>().expect("a number");
    assert!(
        rows.iter()
            .zip(distances.lines())
            .all(|(row, known)| (number(row[0])..=number(row[1])).contains(&number(known)))
    );
    for (board, row) in boards.lines().zip(&rows) {
        assert!(played(board, row[2]).tiles().is_sorted() && row[2].len() as f64 == number(row[1]));
    }
    let [lower, upper] =
        [0, 1].map(|column| rows.iter().map(|row| number(row[column])).sum::<f64>() / rows.len() as f64);
    println!(
        "| `--approximate`, {work} | {} a board | mean bounds {lower:.1} and {upper:.1} |",
        time(seconds / rows.len() as f64)
    );
}

/// Each line of `list` is a square board for the goal `last`, and the length of somebody else's solution.
fn beside_lengths(bench: &Bench, list: &str) {
    let rows = Vec::from_iter(list.lines().filter_map(|line| line.trim().rsplit_once(' ')));
    let side = |board: &str| board.split_whitespace().count().isqrt();
    for rows in rows.chunk_by(|one, other| side(one.0) == side(other.0)) {
        let boards = String::from_iter(rows.iter().flat_map(|(board, _)| [board, "\n"]));
        let theirs: usize = rows.iter().map(|(_, length)| length.parse::<usize>().expect("a length")).sum();
        bench.write("boards", &boards);
        let (solutions, seconds) = timed(bench, "puzzle boards --print solution");
        for (board, solution) in boards.lines().zip(solutions.lines()) {
            let end = played(board, solution);
            assert!(end.tiles().split_last().is_some_and(|(blank, tiles)| *blank == 0 && tiles.is_sorted()));
        }
        assert_eq!(solutions.lines().count(), rows.len());
        let excess = solutions.lines().map(str::len).sum::<usize>() as f64 / theirs as f64 - 1.0;
        println!(
            "| `--approximate`, {count} listed {side}x{side} | {} a board | {:+.1}% on the listed lengths |",
            time(seconds / rows.len() as f64),
            100.0 * excess,
            count = rows.len(),
            side = side(rows[0].0),
        );
    }
}

fn played(board: &str, letters: &str) -> Board {
    let direction = |letter| [Down, Left, Right, Up]["dlru".find(letter).expect("a move")];
    let start: Board = board.parse().expect("a board");
    letters.chars().try_fold(start, |board, letter| board.moved(direction(letter))).expect("legal moves")
}

pub fn run(bench: &mut Bench) {
    println!("\n### Large boards\n\n| work | time | result |\n| --- | ---: | --- |");
    let random = |size: &str, count: u32| {
        bench.generate("boards", &format!("puzzle --goal first --size {size} --count {count}"))
    };
    let (name, [boards, distances]) = match &bench.large_boards {
        Some(path) => ("the list", by_difficulty(&std::fs::read_to_string(path).expect("the list can be read"))),
        None => ("random 5x5", [random("5x5", 20), String::new()]),
    };
    approximate(bench, &format!("{name}, no tables"), &boards, &distances);
    for size in ["7x7", "16x16"] {
        approximate(bench, &format!("10 random {size}"), &random(size, 10), "");
    }
    if let Some(path) = &bench.lengths {
        beside_lengths(bench, &std::fs::read_to_string(path).expect("the list can be read"));
    }
    for size in ["4x5", "5x5"] {
        let began = Instant::now();
        let memory = bench.peak_memory(&Program::fewest(&format!("table build {size}")));
        println!(
            "| `table build {size}` | {} | {} MB at its peak |",
            time(began.elapsed().as_secs_f64()),
            memory.map_or("?".into(), figure)
        );
    }
    approximate(bench, &format!("{name}, with tables"), &boards, &distances);
    let exact = |work: &str, boards: &str, distances: &str| {
        bench.write("boards", boards);
        let (answers, seconds) = timed(bench, "puzzle boards --goal first --time-limit 0");
        assert!(distances.starts_with(&answers));
        println!("| {work} | {} | exact |", time(seconds));
    };
    let deep = bench.generate("boards", "puzzle --goal first --size 4x5 --distance 60 --count 20");
    exact("20 4x5 boards, 60 moves deep", &deep, &"60\n".repeat(20));
    for count in [6, 14].into_iter().filter(|_| !distances.is_empty()) {
        exact(&format!("the {count} easiest of the list"), first_lines(&boards, count), &distances);
    }
}
