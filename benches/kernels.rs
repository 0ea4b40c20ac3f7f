//! The kernels one at a time, through the public API. Each asserts its answer.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use fewest::maze::{Corners, Grid, Metric, Router, Searcher, Terrain};
use fewest::puzzle::{Board, Goal, Shape, Solver};
use fewest::run::{Input, Mazes, Puzzles, RandomPuzzles, Tables};

fn board(text: &str) -> Board {
    text.parse().expect("a board")
}

fn at_distance(size: &str, distance: u32) -> Board {
    let mut boards = RandomPuzzles::default();
    let mut text = Vec::new();
    boards.size = size.parse().expect("a size");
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
            assert!(std::fs::read(&path).is_ok_and(|built| built == include_bytes!("../data/3x3.fwt")));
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

fn mazes(criterion: &mut Criterion) {
    let pillars = |side: usize| Grid::from_fn(side, side, |row, col| row % 3 != 1 || col % 3 != 1).expect("a grid");
    let serpentine =
        Grid::from_fn(101, 101, |row, col| row % 2 == 0 || col == if row % 4 == 1 { 100 } else { 0 }).expect("a grid");
    let mut searcher = Searcher::new();
    for (name, grid, distance) in
        [("search/register", pillars(15), 28), ("search/sweep", pillars(102), 202), ("search/queue", serpentine, 5200)]
    {
        let to = (grid.rows() - 1, grid.cols() - 1);
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| {
                assert_eq!(searcher.distance(black_box(&grid), (0, 0), to).expect("an answer"), Some(distance))
            })
        });
    }
    let mut field = vec![0.0; 102 * 102];
    for (name, metric, distance) in [("field/four", Metric::Four, 202.0), ("field/king", Metric::King, 103.0)] {
        let terrain = Terrain::new(Grid::from_fn(102, 102, |row, col| (row, col) != (50, 50)).expect("a grid"))
            .with_moves(metric, Some(Corners::Avoid));
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| {
                terrain.field_into(&[(0, 0)], &mut field).expect("a field");
                assert_eq!(field.last(), Some(&distance));
            })
        });
    }
    let router = Router::new(&pillars(102));
    criterion.bench_function("search/index", |bencher| {
        bencher.iter(|| assert_eq!(router.distance(black_box((0, 0)), (101, 101)).expect("an answer"), Some(202)))
    });
}

criterion_group!(benches, puzzles, parsing, mazes);
criterion_main!(benches);
