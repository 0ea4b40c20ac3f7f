//! Independent mazes.

use crate::measure::{Bench, Program, assert_agree, first_lines};
use crate::report::print_heading;

const SIDE: usize = 4001;

fn drawn(is_open: impl Fn(usize, usize) -> bool, goal: (usize, usize)) -> String {
    let symbol = |cell: (usize, usize)| match cell {
        (0, 0) => 'S',
        _ if cell == goal => 'E',
        (_, SIDE) => '\n',
        (row, col) => ['*', '.'][usize::from(is_open(row, col))],
    };
    format!("1\n{SIDE}\n")
        + &(0..SIDE).flat_map(|row| (0..=SIDE).map(move |col| (row, col))).map(symbol).collect::<String>()
}

/// Races on the file `mazes`. The targets are against `wc -l` and the tuned BFS.
fn race(bench: &mut Bench, workload: &str, [reading, tuned]: [Option<f64>; 2]) -> String {
    let fewest = Program::fewest("maze mazes");
    let answers = bench.output(&fewest);
    // Each way of writing the tuned BFS wins on some mazes, so the faster one runs.
    let variants = ["tuned-branching", "tuned-branchless"].map(|name| Program::rival(name, "mazes"));
    variants.iter().for_each(|rival| assert_eq!(bench.output(rival), answers, "fewest and the tuned BFS disagree"));
    let time = |rival: &Program| (0..3).map(|_| bench.once(rival)).fold(f64::MAX, f64::min);
    let faster = variants[usize::from(time(&variants[1]) < time(&variants[0]))].clone();
    let wc = ("`wc -l`", Program::new("wc", "-l mazes"), 1.0, reading);
    let bfs = ("tuned array BFS", faster, 1.0, tuned);
    if reading.is_some() {
        bench.race(workload, &fewest, &[wc]);
    }
    bench.race(workload, &fewest, &[bfs]);
    answers
}

pub fn run(bench: &mut Bench) {
    print_heading("Mazes");
    let sampled = [
        (
            "1M marked 15x15, ends anywhere",
            "--count 1000000 --ends random",
            [Some(2.0), None],
            Some((1, 16, 1_000_000)),
        ),
        (
            "10,000 0/1 mazes of 100x100",
            "--count 10000 --size 100x100 --style digits",
            [Some(1.5), None],
            Some((0, 101, 10_000)),
        ),
        ("10,000 of 100x100, ends anywhere", "--count 10000 --size 100x100 --ends random", [None, Some(0.15)], None),
        ("20 of 2000x2000, ends anywhere", "--count 20 --size 2000x2000 --ends random", [None, Some(0.15)], None),
        ("5,000 perfect of 101x101", "--count 5000 --size 101x101 --perfect", [None, Some(0.55)], None),
        ("one perfect 4001x4001", "--size 4001x4001 --perfect", [None, Some(1.1)], None),
    ];
    for (workload, arguments, targets, sample) in sampled {
        let text = bench.generate("mazes", &format!("maze {arguments}"));
        let answers = race(bench, workload, targets);
        let Some((head, lines, count)) = sample else { continue };
        let ours = bench.rows.last().map_or([0.0; 2], |row| [row.all, row.one]);
        bench.write("sample", first_lines(&text, head + lines * count / 50));
        for (name, rival) in
            [("textbook queue BFS", "queue-bfs"), ("`pathfinding` BFS", "maze-bfs"), ("`pathfinding` A*", "maze-astar")]
        {
            let rival = Program::rival(rival, "sample");
            assert_agree(&answers, &bench.output(&rival), name);
            bench.record(workload, ours, &format!("{name}, scaled"), bench.times(&[&rival])[0] * 50.0, None);
        }
    }
    let spiral = |row: usize, col: usize| {
        let ring = row.min(col).min(SIDE - 1 - row).min(SIDE - 1 - col);
        ring.is_multiple_of(2) != (row == ring + 1 && col == ring)
    };
    bench.write("mazes", drawn(spiral, (SIDE / 2, SIDE / 2)));
    race(bench, "one spiral 4001x4001", [None, Some(1.1)]);
    bench.write(
        "mazes",
        drawn(|row, col| row % 2 == 0 || col == if row % 4 == 1 { SIDE - 1 } else { 0 }, (SIDE - 1, SIDE - 1)),
    );
    race(bench, "one serpentine 4001x4001", [None, Some(1.1)]);
}
