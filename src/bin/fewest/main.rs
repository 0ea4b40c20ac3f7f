//! The `fewest` command: flags in, the library's `run` functions, an exit code out.

mod check;
mod generate;
mod maze;
mod output;
mod puzzle;
mod route;
mod table;
mod terminal;
mod values;

use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use fewest::Observer;
use fewest::run::Summary;

type Failure = Box<dyn std::error::Error>;

/// The fewest moves for sliding-tile puzzles and grid mazes: one line for each record, in input order
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Exit codes:
  0 all answered   1 a checked answer is not ok   2 bad input or usage   3 time limit

Examples:
  fewest puzzle --board '2 3 4 1 5 x 7 6 8'
  fewest generate maze --count 1000 --seed 1 | fewest maze --stats"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// How many threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", display_order = 900)]
    threads: Option<NonZeroU16>,
}

#[derive(Subcommand)]
enum Command {
    Puzzle(puzzle::Arguments),
    Maze(maze::Arguments),
    Route(route::Arguments),
    Check(check::Arguments),
    Generate(generate::Arguments),
    Table(table::Arguments),
    /// Print shell completions
    #[command(after_help = "\
Examples:
  fewest completions bash > fewest.bash")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let observer = terminal::observer();
    match run(arguments, &observer) {
        Ok(None) => ExitCode::SUCCESS,
        Ok(Some(summary)) => {
            terminal::say(&summary.report);
            let codes = [(summary.bad_records, 2), (summary.rejected, 1), (summary.unknown, 3)];
            codes.into_iter().find(|(count, _)| *count > 0).map_or(ExitCode::SUCCESS, |(_, code)| code.into())
        }
        Err(failure) => {
            terminal::say(&format!("fewest: {failure}\n"));
            ExitCode::from(2)
        }
    }
}

fn run(arguments: Arguments, observer: &Observer) -> Result<Option<Summary>, Failure> {
    if let Some(threads) = arguments.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get().min(1024).into());
        pool.build_global().map_err(|cause| format!("cannot start {threads} threads: {cause}"))?;
    }
    match arguments.command {
        Command::Puzzle(arguments) => arguments.run(observer).map(Some),
        Command::Maze(arguments) => arguments.run(observer).map(Some),
        Command::Route(arguments) => arguments.run(observer).map(Some),
        Command::Check(arguments) => arguments.run(observer).map(Some),
        Command::Generate(arguments) => arguments.run(observer).map(|()| None),
        Command::Table(arguments) => arguments.run(observer).map(|()| None),
        Command::Completions { shell } => {
            // Into memory first, because the generator panics on a failed write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "fewest", &mut script);
            terminal::print(&script).map(|()| None)
        }
    }
}
