//! `fewest check`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::maze::MazeFlags;
use super::output::RunFlags;
use super::puzzle::BoardFlags;
use super::values::{input, inputs};
use super::{Failure, terminal};
use crate::Observer;
use crate::run::{Input, Options, Summary};

const AFTER: &str = "\
Verdicts: ok, wrong, illegal, unfinished, longer, unreadable, unknown. Any shortest solution is ok.
With several files of answers it prints a line for each, and also counts missing and extra.

Examples:
  fewest puzzle --moves boards.txt | fewest check puzzle boards.txt -
  fewest check maze mazes.txt answers.txt
  echo 'It is: right.' | fewest check puzzle states.csv - --column state --score";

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
    #[arg(required_unless_present = "answer")]
    input: Option<PathBuf>,

    /// A line for each record: a distance, moves, a path, a drawing, or -1; - is standard input
    #[arg(required_unless_present = "answer")]
    answers: Vec<PathBuf>,

    /// Take the answers from this key or column of the records, in place of ANSWERS
    #[arg(long, value_name = "KEY", conflicts_with = "answers")]
    answer: Option<String>,

    /// Find each answer in free text, and print its verdict, distance, length, legal and remaining
    #[arg(long)]
    score: bool,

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
        options.score = self.score;
        options
    }

    fn input(&self) -> Input {
        input(self.input.as_deref().unwrap_or("-".as_ref()))
    }
}

impl Arguments {
    pub fn run(self, observer: &Observer) -> Result<Summary, Failure> {
        let out = terminal::stdout();
        Ok(match self.kind {
            Kind::Puzzle { files, boards, run } => {
                let puzzles = boards.puzzles(files.options(run, observer))?;
                match (&files.answer, &files.answers[..]) {
                    (Some(key), _) => puzzles.check_column(files.input(), key, out),
                    (None, [answers]) => puzzles.check(files.input(), input(answers), out),
                    (None, answers) => puzzles.grade(files.input(), inputs(answers), out),
                }
            }
            Kind::Maze { files, mazes, run } => {
                let mazes = mazes.mazes(files.options(run, observer));
                match (&files.answer, &files.answers[..]) {
                    (Some(key), _) => mazes.check_column(files.input(), key, out),
                    (None, [answers]) => mazes.check(files.input(), input(answers), out),
                    (None, answers) => mazes.grade(files.input(), inputs(answers), out),
                }
            }
        }?)
    }
}
