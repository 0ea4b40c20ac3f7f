//! How time and memory grow with the input.

use crate::measure::{Bench, Program, assert_agree, first_lines};
use crate::report::{figure, time};

pub fn run(bench: &mut Bench) {
    println!("\n### Growth\n\nEach cell is the time on a file, then the peak memory from a pipe.\n");
    println!("| workload at 1× | 1× | 10× | 100× |\n| --- | ---: | ---: | ---: |");
    let counted =
        |arguments: &str, count: usize| [1, 10, 100].map(|times| format!("{arguments} --count {}", count * times));
    let sides = |arguments: &str| [2000, 6325, 20_000].map(|side| format!("maze --size {side}x{side} {arguments}"));
    let workloads = [
        ("200,000 boards", counted("puzzle", 200_000)),
        ("10,000 marked 15x15", counted("maze --ends random", 10_000)),
        ("100 0/1 mazes of 100x100", counted("maze --size 100x100 --style digits", 100)),
        ("one random maze of 2000x2000 cells", sides("")),
        ("one perfect maze of 2000x2000 cells", sides("--perfect")),
    ];
    for (workload, sizes) in workloads {
        let cells = sizes.map(|arguments| {
            let text = bench.generate("input", &arguments);
            let is_puzzle = arguments.starts_with("puzzle");
            let fewest = Program::fewest(if is_puzzle { "puzzle" } else { "maze" }).reading("input");
            bench.write("sample", first_lines(&text, 100));
            let rival = if is_puzzle {
                Program::rival("board-astar", "sample")
            } else {
                Program::rival("tuned-branchless", "input")
            };
            assert_agree(&bench.output(&fewest), &bench.output(&rival), "its rival");
            let memory = bench.peak_memory(&fewest);

            time(bench.times(&[&fewest])[0])
                + &memory.map_or(String::new(), |memory| format!(", {} MB", figure(memory)))
        });
        println!("| {workload} | {} |", cells.join(" | "));
    }
}
