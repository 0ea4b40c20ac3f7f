//! The four moves.

use std::fmt;

/// Where the blank of a puzzle, or the walker in a maze, goes. It displays as `d`, `l`, `r` or `u`.
///
/// ```
/// use fewest_core::Direction;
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
    pub const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    /// The move that undoes this one. In a puzzle it is where the tile goes.
    pub fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// Its letter in ASCII.
    pub fn letter(self) -> u8 {
        b"dlru"[self as usize]
    }

    /// It has no branch on which letter, since that could not be guessed.
    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        let direction = Self::ALL[usize::from(letter > b'd') + usize::from(letter > b'l') + usize::from(letter > b'r')];
        (direction.letter() == letter).then_some(direction)
    }

    /// The cell one move from `(row, col)`, if it lies within `rows` by `cols`.
    #[inline]
    pub(crate) fn step(self, (row, col): (usize, usize), rows: usize, cols: usize) -> Option<(usize, usize)> {
        let (down, right) = [(1, 0), (0, -1), (0, 1), (-1, 0)][self as usize];
        let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
        (row < rows && col < cols).then_some((row, col))
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::from(self.letter()).fmt(f)
    }
}
