//! `fewest route`.

use std::path::PathBuf;

use clap::Args;

use super::maze::GridFlags;
use super::output::OutputFlags;
use super::{Failure, terminal, values};
use crate::Observer;
use crate::run::Summary;

/// Answer many start-goal pairs on one map
#[derive(Args)]
#[command(after_help = "\
Examples:
  echo '0 0 4 4' | fewest route map.txt --moves
  printf '0 0\\n4 4\\n' | fewest route map.txt --matrix --metric octile
  printf 'floor 0 1\\n0 0 4 4\\n' | fewest route map.txt --moves --ties straight
  fewest route map.txt queries.txt --memory 512M --stats")]
pub struct Arguments {
    /// One maze, in any form that `fewest maze` reads; markers in it are floor
    map: PathBuf,

    /// Files of `ROW COL ROW COL` lines and edits such as `wall ROW COL`, or Moving AI .scen files; none, or -, is standard input
    queries: Vec<PathBuf>,

    /// The files have a point, `ROW COL`, a line; print the distances from each to every one
    #[arg(long)]
    matrix: bool,

    /// Where there is no way, go to the reachable cell that is nearest to the goal
    #[arg(long, conflicts_with = "matrix")]
    closest: bool,

    /// Keep the index in this file: use it if it is for this map, and otherwise build it
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,

    /// The most memory for the index; past it, or with 0, every query is searched
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = values::bytes)]
    memory: u64,

    #[command(flatten)]
    grid: GridFlags,

    #[command(flatten)]
    output: OutputFlags,
}

impl Arguments {
    pub fn run(self, observer: &Observer) -> Result<Summary, Failure> {
        let mut mazes = self.grid.mazes(self.output.options(observer));
        mazes.memory = Some(self.memory);
        mazes.closest = self.closest;
        mazes.index = self.index;
        let map = values::input(&self.map);
        let queries = values::inputs(&self.queries);
        let out = terminal::stdout();
        Ok(if self.matrix { mazes.matrix(map, queries, out) } else { mazes.route(map, queries, out) }?)
    }
}
