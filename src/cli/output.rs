//! The flags that say what to print.

use std::path::PathBuf;

use clap::Args;

use super::{terminal, values};
use crate::run::{Field, Options};
use crate::{Notation, Observer};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Fields to print, between tabs: distance (the default), moves, next, ways, source; for puzzles
    /// also board, lower, upper, solution; for mazes and routes also cells, path, drawing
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

    /// Write one record's solution as .svg, .png or an animated .gif; with {} in the name, each record's
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,

    /// Draw the record alone
    #[arg(long)]
    no_solution: bool,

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

    /// Write moves as rrd, as R2 D, as right right down, or as the numbers of the tiles
    #[arg(long, default_value = "letters", value_parser = values::one_of::<Notation>(&["letters", "counts", "words", "tiles"]))]
    notation: Notation,

    /// What marks the path in a maze's drawing [default: o]
    #[arg(long, value_name = "CHAR", allow_hyphen_values = true)]
    path_symbol: Option<char>,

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
        options.no_solution = self.no_solution;
        options
    }
}

impl RunFlags {
    pub fn options(self, observer: &Observer) -> Options {
        let mut options = Options::default();
        options.tile_moves = self.tile_moves;
        options.keep_going = self.keep_going;
        options.stats = self.stats;
        options.notation = self.notation;
        options.path_symbol = self.path_symbol;
        options.observer = observer.clone();
        options
    }
}
