//! `fewest field`.

use std::path::PathBuf;

use clap::Args;

use super::maze::GridFlags;
use super::output::OutputFlags;
use super::values::End;
use super::{Failure, terminal, values};
use crate::Observer;
use crate::run::{Ends, Summary};

/// Print every cell's distance to the nearest goal, or with --print next its first move
#[derive(Args)]
#[command(after_help = "\
Examples:
  fewest field map.txt --to 0,0 --to 4,4
  fewest field map.txt --print next --metric king
  fewest field map.txt --out fields.npy --image heat.png")]
pub struct Arguments {
    /// Files of mazes, in any form that `fewest maze` reads; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// A goal, or its key or column; repeatable [default: the markers, or the bottom right]
    #[arg(long, value_name = "R,C|KEY", value_parser = values::end)]
    to: Vec<End>,

    /// The goal is the bottom right, the second gap in the outer wall, or the second end that the file gives
    #[arg(long, value_parser = values::one_of::<Ends>(&["corners", "gaps", "before", "after"]))]
    ends: Option<Ends>,

    /// Give only the cells within this distance, and -1 for the rest
    #[arg(long, value_name = "D")]
    limit: Option<f64>,

    /// Write one array, (N, rows, cols), in place of text
    #[arg(long, value_name = "FILE.npy")]
    pub out: Option<PathBuf>,

    /// A field always runs to the nearest goal, so this changes nothing
    #[arg(long, hide = true)]
    nearest: bool,

    #[command(flatten)]
    grid: GridFlags,

    #[command(flatten)]
    output: OutputFlags,
}

impl Arguments {
    pub fn run(self, observer: &Observer) -> Result<Summary, Failure> {
        let mut mazes = self.grid.mazes(self.output.options(observer));
        let inputs = values::inputs(&self.files);
        let count = self.to.len();
        mazes.ends = self.ends;
        mazes.limit = self.limit;
        mazes.nearest = self.nearest;
        for end in self.to {
            match end {
                End::Cell(cell) => mazes.goals.push(cell),
                End::Key(key) if count == 1 => mazes.to_key = Some(key),
                End::Key(_) => return Err("--to with a key is given once and alone".into()),
            }
        }
        Ok(match self.out {
            Some(path) => mazes.save_fields(inputs, path),
            None => mazes.fields(inputs, terminal::stdout()),
        }?)
    }
}
