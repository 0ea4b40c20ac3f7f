//! `fewest maze`.

use std::path::PathBuf;

use clap::Args;
use fewest::Observer;
use fewest::run::{Header, Mazes, Options, Summary};

use crate::output::OutputFlags;
use crate::{Failure, terminal, values};

/// Solve independent mazes
#[derive(Args)]
#[command(after_help = "\
Examples:
  fewest maze mazes.txt
  fewest maze --draw mazes.txt
  fewest maze --from 1,1 --to 3,3 --origin 1 --print cells,path mazes.txt")]
pub struct Arguments {
    /// Files of mazes, as text or PNG; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    mazes: MazeFlags,

    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Mazes")]
pub struct GridFlags {
    /// The symbols for a wall [default: 1*#%]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    wall: Option<String>,

    /// The symbols for floor, which may include a space [default: 0.]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    floor: Option<String>,

    /// The symbols for the start [default: SsAa]
    #[arg(long, value_name = "CHARS")]
    start_symbol: Option<String>,

    /// The symbols for the goal [default: EeGgTtBb]
    #[arg(long, value_name = "CHARS")]
    goal_symbol: Option<String>,

    /// What the first line is [default: detected]
    #[arg(long, value_name = "WHAT", value_parser = values::header())]
    header: Option<Header>,

    /// What the first row and column are called, in flags, queries and paths
    #[arg(long, value_name = "0|1", default_value = "0", value_parser = clap::value_parser!(u8).range(0..=1))]
    origin: u8,
}

#[derive(Args)]
#[command(next_help_heading = "Mazes")]
pub struct MazeFlags {
    #[command(flatten)]
    grid: GridFlags,

    /// The start [default: its marker, or the top left]
    #[arg(long, value_name = "R,C", value_parser = values::cell)]
    from: Option<(usize, usize)>,

    /// The goal [default: its marker, or the bottom right]
    #[arg(long, value_name = "R,C", value_parser = values::cell)]
    to: Option<(usize, usize)>,

    /// Allow several starts and goals, and answer for the closest pair
    #[arg(long)]
    nearest: bool,
}

impl GridFlags {
    pub fn mazes(self, options: Options) -> Mazes {
        let mut mazes = Mazes::default();
        mazes.options = options;
        mazes.wall = self.wall;
        mazes.floor = self.floor;
        mazes.start_symbol = self.start_symbol;
        mazes.goal_symbol = self.goal_symbol;
        mazes.header = self.header;
        mazes.origin = self.origin.into();
        mazes
    }
}

impl MazeFlags {
    pub fn mazes(self, options: Options) -> Mazes {
        let mut mazes = self.grid.mazes(options);
        (mazes.from, mazes.to, mazes.nearest) = (self.from, self.to, self.nearest);
        mazes
    }
}

impl Arguments {
    pub fn run(self, observer: &Observer) -> Result<Summary, Failure> {
        Ok(self.mazes.mazes(self.output.options(observer)).solve(values::inputs(&self.files), terminal::stdout())?)
    }
}
