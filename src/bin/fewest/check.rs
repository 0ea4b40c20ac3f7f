//! `fewest check`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use fewest::Observer;
use fewest::run::Summary;

use crate::maze::MazeFlags;
use crate::output::RunFlags;
use crate::puzzle::BoardFlags;
use crate::values::input;
use crate::{Failure, terminal};

const AFTER: &str = "\
Verdicts: ok, wrong, illegal, unfinished, longer, unreadable, unknown. Any shortest solution is ok.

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

    /// A line for each record: a distance, moves, both, or -1; - is standard input
    answers: PathBuf,
}

impl Arguments {
    pub fn run(self, observer: &Observer) -> Result<Summary, Failure> {
        let out = terminal::stdout();
        Ok(match self.kind {
            Kind::Puzzle { files, boards, run } => {
                boards.puzzles(run.options(observer))?.check(input(&files.input), input(&files.answers), out)
            }
            Kind::Maze { files, mazes, run } => {
                mazes.mazes(run.options(observer)).check(input(&files.input), input(&files.answers), out)
            }
        }?)
    }
}
