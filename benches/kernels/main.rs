//! The kernels one at a time, through the public API. Each asserts its answer.

mod mazes;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use fewest::puzzle::{Board, Goal, Shape, Solver};
use fewest::run::{Input, Mazes, Puzzles, RandomPuzzles, Tables};

fn board(text: &str) -> Board {
    text.parse().expect("a board")
}

fn at_distance(size: &str, distance: u32) -> Board {
    let mut boards = RandomPuzzles::default();
    let mut text = Vec::new();
    boards.size = Some(size.parse().expect("a size"));
    boards.distance = Some(distance..=distance);
    boards.write(&mut text).expect("a board at that distance");
    board(&String::from_utf8_lossy(&text))
}

fn puzzles(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let cases = [
        // An unsolvable board is answered by its Lehmer digits alone.
        ("rank", board("21345678x"), None),
        ("lookup", board("8672543x1"), Some(31)),
        ("search/patterns", at_distance("4x4", 50), Some(50)),
        ("search/conflicts", at_distance("5x5", 40), Some(40)),
    ];
    for (name, board, expected) in cases {
        let solver = Solver::builder(board.shape()).table_folder(folder.path()).build().expect("a solver");
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(solver.distance(black_box(&board)).expect("an answer"), expected))
        });
    }
    let path = folder.path().join("3x3.fwt");
    criterion.bench_function("build/3x3", |bencher| {
        bencher.iter(|| {
            Tables::default().build(Shape::EIGHT, &Goal::Last, Some(&path)).expect("a table");
            assert!(std::fs::read(&path).is_ok_and(|built| built == include_bytes!("../../data/3x3.fwt")));
        });
    });
}

fn parsing(criterion: &mut Criterion) {
    const RECORDS: usize = 20_000;
    let maze = format!("15\nS{}\n{}{}E\n", ".".repeat(14), format!("{}\n", ".*.".repeat(5)).repeat(13), ".".repeat(14));
    let digits = format!("2 100\n{}", format!("0{}\n", " 0".repeat(99)).repeat(2));
    let cases = [
        ("boards/template", "1 2 3 x 4 6 7 5 8\n", "3\n"),
        ("boards/squeezed", "1,  2, 3, x, 4, 6, 7, 5,  8         \n", "3\n"),
        ("boards/general", "01 02 03 00 04 06 07 05 08\n", "3\n"),
        ("mazes/small", &maze, "28\n"),
        ("mazes/rows", &digits, "100\n"),
    ];
    let mut group = criterion.benchmark_group("parse");
    group.throughput(Throughput::Elements(RECORDS as u64));
    for (name, record, answer) in cases {
        let text = record.repeat(RECORDS);
        let expected = answer.repeat(RECORDS);
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let input = [Input::text(name, text.as_str())];
                let mut out = Vec::new();
                if name.starts_with("boards") {
                    Puzzles::default().solve(input, &mut out)
                } else {
                    Mazes::default().solve(input, &mut out)
                }
                .expect("answers");
                assert!(out == expected.as_bytes());
            });
        });
    }
}

criterion_group!(benches, puzzles, parsing, mazes::alone, mazes::together, mazes::queries);
criterion_main!(benches);
