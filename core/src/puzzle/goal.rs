//! The board to reach.

use super::board::{Board, Tiles};
use super::shape::Shape;
use crate::moves::Direction;
use crate::report::{Error, Result};

/// The arrangement that counts as solved.
///
/// ```
/// use fewest_core::puzzle::{Goal, Shape};
/// assert_eq!(Goal::Snail.board(Shape::EIGHT)?.to_string(), "1 2 3 8 x 4 7 6 5");
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The tiles in order, then the blank.
    #[default]
    Last,
    /// The blank, then the tiles in order.
    First,
    /// The tiles clockwise from the top left, and the blank at the spiral's end.
    Snail,
    /// Any board.
    Board(Board),
}

impl Goal {
    /// This goal on a board of `shape`; an error if it is a board of another shape.
    pub fn board(&self, shape: Shape) -> Result<Board> {
        match self {
            Self::Last => Ok(Board::ordered(shape, shape.cells() - 1)),
            Self::First => Ok(Board::ordered(shape, 0)),
            Self::Snail => Ok(snail(shape)),
            Self::Board(board) if board.shape() == shape => Ok(board.clone()),
            Self::Board(board) => Err(Error::input(format!("the board is {shape} and the goal is {}", board.shape()))),
        }
    }
}

fn snail(shape: Shape) -> Board {
    let mut headings = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];
    let mut tiles = Tiles::from_elem(0, shape.cells());
    let mut cell = 0;
    for tile in 1..shape.cells() {
        tiles[cell] = tile as u8;
        cell = loop {
            match shape.neighbour(cell, headings[0]) {
                Some(next) if tiles[next] == 0 => break next,
                _ => headings.rotate_left(1),
            }
        };
    }
    Board::trusted(shape, tiles)
}
