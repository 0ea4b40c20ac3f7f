//! A picture of one record.

use std::path::Path;

use fewest_core::maze::{Cell, CellSet, Route, Terrain};
use fewest_core::puzzle::Board;
use fewest_core::{Direction, Error, Result};

use super::{Format, Image, Subject};
use crate::output::unwritten;

/// One board or maze, with its solution if that is to be shown.
///
/// ```
/// use fewest::{Direction, picture::Picture};
/// let svg = Picture::of_board("1234567x8".parse()?, vec![Direction::Right], false)?.bytes("board.svg")?;
/// assert!(svg.starts_with(b"<svg"));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture(Record);

#[derive(Clone, Debug)]
enum Record {
    Board { start: Board, moves: Vec<Direction>, are_tile_moves: bool },
    Maze { terrain: Box<Terrain>, ends: [CellSet; 2], route: Option<Route> },
}

impl Picture {
    /// A board and moves of its blank, which are captioned by where the tile goes if `are_tile_moves`. It fails
    /// if a move leaves the board.
    pub fn of_board(start: Board, moves: Vec<Direction>, are_tile_moves: bool) -> Result<Self> {
        let end = moves.iter().try_fold(start.clone(), |board, &direction| board.moved(direction));
        end.ok_or_else(|| Error::input("a move leaves the board"))?;
        Ok(Self(Record::Board { start, moves, are_tile_moves }))
    }

    /// A maze with its start and its goal. It fails if one of those, or the route, is outside the grid.
    pub fn of_maze(terrain: Terrain, ends: [Cell; 2], route: Option<Route>) -> Result<Self> {
        let (rows, cols) = (terrain.grid().rows(), terrain.grid().cols());
        let is_outside = |&(row, col): &Cell| row >= rows || col >= cols;
        if let Some((row, col)) = ends.into_iter().chain(route.iter().flat_map(Route::cells)).find(is_outside) {
            return Err(Error::input(format!("cell {row},{col} is outside the {rows}x{cols} maze")));
        }
        Ok(Self(Record::Maze { terrain: terrain.into(), ends: ends.map(CellSet::one), route }))
    }

    /// The bytes of a file of this name, which ends in `.svg`, `.png` or `.gif`.
    pub fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Format::of(Path::new(name))?.write(&self.subject(), &mut bytes).map_err(unwritten)?;
        Ok(bytes)
    }

    /// Writes such a file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        let image = Image::new(path)?;
        image.write(0, &self.subject()).and_then(|()| image.finish(true))
    }

    fn subject(&self) -> Subject<'_> {
        match &self.0 {
            Record::Board { start, moves, are_tile_moves } => {
                Subject::Boards { start, moves, are_tile_moves: *are_tile_moves }
            }
            Record::Maze { terrain, ends, route } => {
                Subject::Maze { terrain, ends: ends.each_ref(), route: route.as_ref() }
            }
        }
    }
}
