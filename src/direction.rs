//! The four moves.

use std::fmt;

/// Where the blank of a puzzle, or the walker in a maze, goes. It displays as `d`, `l`, `r` or `u`.
///
/// ```
/// use fewest::Direction;
/// assert_eq!(Direction::Down.to_string(), "d");
/// assert_eq!(Direction::Down.opposite(), Direction::Up);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// To the next row.
    Down,
    /// To the previous column.
    Left,
    /// To the next column.
    Right,
    /// To the previous row.
    Up,
}

impl Direction {
    /// In alphabetical order, which breaks ties between shortest solutions.
    pub(crate) const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    /// The move that undoes this one. In a puzzle it is where the tile goes.
    pub fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    pub(crate) fn letter(self) -> u8 {
        b"dlru"[self as usize]
    }

    /// The cell one move from `(row, col)`, if it lies within `rows` by `cols`.
    #[inline]
    pub(crate) fn step(self, (row, col): (usize, usize), rows: usize, cols: usize) -> Option<(usize, usize)> {
        match self {
            Self::Down => (row + 1 < rows).then_some((row + 1, col)),
            Self::Left => Some((row, col.checked_sub(1)?)),
            Self::Right => (col + 1 < cols).then_some((row, col + 1)),
            Self::Up => Some((row.checked_sub(1)?, col)),
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::from(self.letter()).fmt(f)
    }
}
