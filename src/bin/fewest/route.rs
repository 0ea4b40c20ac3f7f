//! `fewest route`.

use std::path::PathBuf;

use clap::Args;
use fewest::Observer;
use fewest::run::Summary;

use crate::maze::GridFlags;
use crate::output::OutputFlags;
use crate::{Failure, terminal, values};

/// Answer many start-goal pairs on one map
#[derive(Args)]
#[command(after_help = "\
Examples:
  echo '0 0 4 4' | fewest route map.txt --moves
  fewest route map.txt queries.txt --memory 512M --stats")]
pub struct Arguments {
    /// One maze, in any form that `fewest maze` reads; markers in it are floor
    map: PathBuf,

    /// Files of `ROW COL ROW COL` lines, or Moving AI .scen files; none, or -, is standard input
    queries: Vec<PathBuf>,

    /// The most memory for the index; past it, every query is searched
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
        Ok(mazes.route(values::input(&self.map), values::inputs(&self.queries), terminal::stdout())?)
    }
}
