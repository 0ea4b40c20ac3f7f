//! What the packages for other languages need beyond the public API. It may change in any release.

use std::path::Path;

use fewest_core::internal::methods::*;
use fewest_core::internal::{Cell, CellSet, Result};
use fewest_core::maze::{Route, Terrain};
use fewest_core::puzzle::Board;
use fewest_core::{Direction, Error};

use crate::format::mazes::Maze;
pub use crate::picture::sprites::Sprites;
use crate::picture::{Format, Image, Subject};
use crate::run::Mazes;

/// One record, with its solution if that is to be shown.
pub enum Shown {
    /// With the moves of the blank, and whether they are named by where the tile goes.
    Board(Board, Vec<Direction>, bool),
    /// With its start and its goal.
    Maze(Terrain, [Cell; 2], Option<Route>),
}

impl Shown {
    /// The bytes of a file of this name.
    pub fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let format = Format::of(Path::new(name))?;
        let mut bytes = Vec::new();
        self.with_subject(|subject| format.write(subject, &mut bytes)).map_err(Error::unwritten)?;
        Ok(bytes)
    }

    /// Writes a file whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.with_subject(|subject| Image::new(path)?.write(0, subject))
    }

    fn with_subject<T>(&self, work: impl FnOnce(&Subject) -> T) -> T {
        match self {
            Self::Board(start, moves, are_tile_moves) => {
                work(&Subject::Boards { start, moves, are_tile_moves: *are_tile_moves })
            }
            Self::Maze(terrain, ends, route) => {
                work(&Subject::Maze { terrain, ends: ends.map(CellSet::one).each_ref(), route: route.as_ref() })
            }
        }
    }
}

/// Reads mazes that are each one string, as a field of a table is.
pub fn string_reader(settings: &Mazes) -> Result<impl FnMut(&str) -> Result<Maze> + use<>> {
    settings.string_reader()
}
