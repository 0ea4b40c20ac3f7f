//! `fewest puzzle`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::output::OutputFlags;
use super::{Failure, terminal, values};
use crate::Observer;
use crate::puzzle::{Goal, Shape};
use crate::run::{Field, Header, Input, Options, Puzzles, Summary};

/// Solve sliding-tile boards, from 2x2 to 16x16
#[derive(Args)]
#[command(after_help = "\
Examples:
  fewest puzzle --board '2 3 4 1 5 x 7 6 8' --moves
  fewest puzzle --goal first --stats boards.txt
  fewest puzzle --column state --append --print distance,next states.csv")]
pub struct Arguments {
    /// Files of boards, as text, CSV, JSON or .npy; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// A board to solve, in place of files; may be given more than once
    #[arg(long, value_name = "TEXT", conflicts_with = "files")]
    board: Vec<String>,

    /// Solve the board that these moves make of the goal; 4x4 unless --size or --goal says otherwise
    #[arg(long, value_name = "MOVES", conflicts_with_all = ["files", "board", "pairs", "column"])]
    scramble: Vec<String>,

    #[command(flatten)]
    boards: BoardFlags,

    #[command(flatten)]
    output: OutputFlags,

    /// Print each input row unchanged, then the fields, in the file's own delimiter
    #[arg(long, help_heading = "Output")]
    append: bool,

    /// Short for --print lower,upper,solution: proven bounds and a short solution for any board
    #[arg(long, help_heading = "Output", conflicts_with_all = ["print", "moves"])]
    approximate: bool,

    /// How many times the usual work goes into those
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Output")]
    effort: u32,
}

#[derive(Args)]
#[command(next_help_heading = "Boards")]
pub struct BoardFlags {
    /// The board to reach: last (1, 2, ... then the blank), first, snail, or any board
    #[arg(long, default_value = "last", conflicts_with = "pairs")]
    goal: String,

    /// A record is two boards: a start, then its goal
    #[arg(long)]
    pairs: bool,

    /// The shape, where boards are not square and have no slashes or brackets
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,

    /// What the first line is [default: detected]
    #[arg(long, value_name = "WHAT", value_parser = values::header())]
    header: Option<Header>,

    /// Where the board is in a table, counted from 1; or its key or path in JSON
    #[arg(long, value_name = "NAME|N|N-M")]
    column: Option<String>,

    /// The array of records in a JSON document, such as data.boards
    #[arg(long, value_name = "PATH")]
    records: Option<String>,

    /// Another way to write the blank; '' is an empty cell between delimiters
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    blank: Option<String>,

    /// An unusual delimiter
    #[arg(long, value_name = "C", value_parser = values::delimiter)]
    delimiter: Option<char>,

    /// A table file to look boards up in
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,

    /// Give up on a board after this long, with `unknown` and exit 3; 0 for never
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = values::seconds)]
    time_limit: Duration,
}

impl BoardFlags {
    pub fn puzzles(self, options: Options) -> Result<Puzzles, Failure> {
        let puzzles = Puzzles {
            options,
            goal: Goal::parse(&self.goal, self.size)?,
            pairs: self.pairs,
            size: self.size,
            header: self.header,
            column: self.column,
            records: self.records,
            delimiter: self.delimiter,
            blank: self.blank,
            table: self.table,
            time_limit: Some(self.time_limit).filter(|limit| !limit.is_zero()),
            ..Puzzles::default()
        };
        Ok(puzzles)
    }
}

impl Arguments {
    pub fn run(mut self, observer: &Observer) -> Result<Summary, Failure> {
        let mut puzzles = self.boards.puzzles(self.output.options(observer))?;
        puzzles.append = self.append;
        puzzles.effort = self.effort;
        if self.approximate {
            puzzles.options.fields = vec![Field::Lower, Field::Upper, Field::Solution];
        }
        for moves in &self.scramble {
            self.board.push(puzzles.scramble(moves)?.to_string());
        }
        if self.board.is_empty() {
            return Ok(puzzles.solve(values::inputs(&self.files), terminal::stdout())?);
        }
        if self.board.iter().any(|board| board.trim().is_empty()) {
            return Err("--board is empty".into());
        }
        puzzles.header.get_or_insert(Header::None);
        Ok(puzzles.solve([Input::text("--board", self.board.join("\n"))], terminal::stdout())?)
    }
}
