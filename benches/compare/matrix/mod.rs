//! Every size, rule, form and task, paired with every other, each against `wc -l`.

mod cells;
mod heat_map;
mod workload;

use self::cells::{Cell, Subject, Task, Value};
use self::workload::{Workload, first_number};
use crate::measure::{Bench, Program, reading};
use crate::report::figure;

/// The size of a file, and of one whose boards are searched.
const BYTES: usize = 32 << 20;
const SEARCHED_BYTES: usize = 1 << 20;
/// A cell is run so often, unless that takes longer than so many seconds.
const RUNS: usize = 5;
const SECONDS_A_CELL: f64 = 0.3;
const WORST: usize = 5;

pub struct Timed {
    row: Value,
    column: Value,
    cell: Cell,
    over_reading: f64,
}

pub fn run(bench: &mut Bench) {
    bench.output(&Program::fewest("table build 3x4"));
    let mut timed = Vec::new();
    for row in cells::rows().into_iter().filter(|row| bench.only.as_ref().is_none_or(|only| row.name().contains(only)))
    {
        let mut workload: Option<(Cell, Workload)> = None;
        for column in cells::columns() {
            let Some(cell) = Cell::at(row, column) else { continue };
            workload.take_if(|(last, _)| last.rule != cell.rule);
            let (_, workload) = workload.get_or_insert_with(|| (cell, Workload::new(bench, cell.subject, cell.rule)));
            timed.push(Timed { row, column, cell, over_reading: time(bench, workload, cell) });
        }
    }
    print(&timed);
    if let Some(path) = &bench.heat_map {
        std::fs::write(path, heat_map::draw(&timed)).expect("the heat map can be written");
    }
}

/// Asserts a cell's answers, and returns its time over that of `wc -l` on the same files.
fn time(bench: &Bench, workload: &Workload, cell: Cell) -> f64 {
    let is_searched = matches!(cell.subject, Subject::Boards(4.., ..));
    let (file, count) = workload.file(cell.form, if is_searched { SEARCHED_BYTES } else { BYTES });
    bench.write_quickly("in", &file);
    let (command, flags) = workload.reading(cell.form);
    let solving = |more: &str| Program::fewest(&format!("{command} in {flags} {more}"));
    let program = match cell.task {
        Task::Distance => solving(""),
        Task::Print(field) => solving(&format!("--print distance,{field}")),
        Task::Json => solving("--json"),
        Task::Check => {
            bench.write_quickly("answers", bench.output(&solving("--moves")).as_bytes());
            Program::fewest(&format!("check {command} in answers {flags}"))
        }
        Task::Generate => Program::fewest(&cell.subject.making(count)),
    };
    let output = bench.output(&program);
    let is_right = |(line, distance): (&str, &f64)| (first_number(line) - distance).abs() < 1e-5;
    match cell.task {
        Task::Check => assert!(output == "ok\n".repeat(count)),
        Task::Generate => assert!(output.lines().count() >= count),
        _ => assert!(
            output.lines().zip(workload.distances.iter().cycle()).filter(|&pair| is_right(pair)).count() == count
        ),
    }
    let (_, counting, _) = reading(if cell.task == Task::Check { "in answers" } else { "in" });
    let mut least = [f64::MAX; 2];
    let mut spent = 0.0;
    for _ in 0..RUNS {
        let times = [bench.once(&program), bench.once(&counting)];
        least = [least[0].min(times[0]), least[1].min(times[1])];
        spent += times[0];
        if spent > SECONDS_A_CELL {
            break;
        }
    }
    least[0] / least[1]
}

fn print(timed: &[Timed]) {
    let over_neighbour = |own: &Timed| {
        let beside = timed.iter().filter(|other| own.cell.is_beside(other.cell));
        own.over_reading / beside.map(|other| other.over_reading).fold(f64::MAX, f64::min)
    };
    let columns = cells::columns();
    println!("\n### The matrix\n\nEach time is over that of `wc -l`, and in brackets over its quickest neighbour's.\n");
    println!("| | {} |", Vec::from_iter(columns.iter().map(|column| column.name())).join(" | "));
    println!("| --- |{}", " ---: |".repeat(columns.len()));
    for row in timed.chunk_by(|one, other| one.row == other.row) {
        let shown = |column: &Value| match row.iter().find(|timed| timed.column == *column) {
            Some(timed) => format!("{} ({:.1})", figure(timed.over_reading), over_neighbour(timed)),
            None => String::new(),
        };
        println!("| {} | {} |", row[0].row.name(), Vec::from_iter(columns.iter().map(shown)).join(" | "));
    }
    let mut worst = Vec::from_iter(timed.iter().map(|timed| (over_neighbour(timed), timed)));
    worst.sort_by(|one, other| other.0.total_cmp(&one.0));
    println!("\nThe steepest cliffs:\n");
    for (ratio, timed) in worst.into_iter().take(WORST) {
        println!("- {}, {}: {ratio:.1} times its neighbour", timed.row.name(), timed.column.name());
    }
}
