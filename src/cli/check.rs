//! `fewest check`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::maze::MazeFlags;
use super::output::RunFlags;
use super::puzzle::BoardFlags;
use super::values::{input, inputs};
use super::{Failure, terminal};
use crate::Observer;
use crate::run::{Options, Summary};

const AFTER: &str = "\
Verdicts: ok, wrong, illegal, unfinished, longer, unreadable, unknown. Any shortest solution is ok.
With several files of answers it prints a line for each, and also counts missing and extra.

Examples:
  fewest puzzle --moves boards.txt | fewest check puzzle boards.txt -
  fewest check maze mazes.txt answers.txt";

/// Judge somebody else's answers
#[derive(Args)]
#[command(after_help = AFTER)]
pub struct Arguments {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(Subcommand)]
#[expect(clippy::large_enum_variant, reason = "a run has one")]
enum Kind {
    /// Judge answers to boards
    #[command(after_help = AFTER)]
    Puzzle {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        boards: BoardFlags,
        #[command(flatten)]
        run: RunFlags,
    },
    /// Judge answers to mazes
    #[command(after_help = AFTER)]
    Maze {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        mazes: MazeFlags,
        #[command(flatten)]
        run: RunFlags,
    },
}

#[derive(Args)]
struct Files {
    /// The records; - is standard input
    input: PathBuf,

    /// A line for each record: a distance, moves, a path, or -1; - is standard input
    #[arg(required = true)]
    answers: Vec<PathBuf>,

    /// What else the answers say where there is no solution
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    unsolvable: Option<String>,

    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

impl Files {
    fn options(&self, run: RunFlags, observer: &Observer) -> Options {
        let mut options = run.options(observer);
        options.unsolvable = self.unsolvable.clone();
        options.json_verdicts = self.json;
        options
    }
}

impl Arguments {
    pub fn run(self, observer: &Observer) -> Result<Summary, Failure> {
        let out = terminal::stdout();
        Ok(match self.kind {
            Kind::Puzzle { files, boards, run } => {
                let puzzles = boards.puzzles(files.options(run, observer))?;
                match &files.answers[..] {
                    [answers] => puzzles.check(input(&files.input), input(answers), out),
                    answers => puzzles.grade(input(&files.input), inputs(answers), out),
                }
            }
            Kind::Maze { files, mazes, run } => {
                let mazes = mazes.mazes(files.options(run, observer));
                match &files.answers[..] {
                    [answers] => mazes.check(input(&files.input), input(answers), out),
                    answers => mazes.grade(input(&files.input), inputs(answers), out),
                }
            }
        }?)
    }
}
