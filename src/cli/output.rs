//! The flags that say what to print.

use std::path::PathBuf;

use clap::Args;

use super::terminal;
use crate::Observer;
use crate::run::{Field, Options};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Fields to print, between tabs: distance (the default), moves, next, source; for puzzles
    /// also ways, board, lower, upper, solution; for mazes and routes also cells, path
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',')]
    pub print: Vec<Field>,

    /// Short for --print distance,moves
    #[arg(long, conflicts_with = "print")]
    moves: bool,

    /// What to print where there is no solution [default: -1]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    unsolvable: Option<String>,

    /// Print JSON Lines, with the fields as keys
    #[arg(long)]
    json: bool,

    /// Draw each solution in the terminal
    #[arg(long)]
    draw: bool,

    /// Write one record's solution as .svg or .png
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,

    #[command(flatten)]
    run: RunFlags,
}

/// Those that `check` has too.
#[derive(Args)]
#[command(next_help_heading = "Output", about = None, long_about = None)]
pub struct RunFlags {
    /// Spell moves by where the tile goes, not the blank
    #[arg(long)]
    tile_moves: bool,

    /// Print `error` for a bad record and go on
    #[arg(long)]
    keep_going: bool,

    /// Report on standard error: the reading, the engine, counts, a histogram and the rate
    #[arg(long)]
    stats: bool,
}

impl OutputFlags {
    pub fn options(self, observer: &Observer) -> Options {
        let mut options = self.run.options(observer);
        options.fields = if self.moves { vec![Field::Distance, Field::Moves] } else { self.print };
        options.unsolvable = self.unsolvable;
        options.json = self.json;
        options.draw = self.draw;
        options.colour = self.draw && terminal::has_colour();
        options.image = self.image;
        options
    }
}

impl RunFlags {
    pub fn options(self, observer: &Observer) -> Options {
        let mut options = Options::default();
        options.tile_moves = self.tile_moves;
        options.keep_going = self.keep_going;
        options.stats = self.stats;
        options.observer = observer.clone();
        options
    }
}
