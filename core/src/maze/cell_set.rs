//! The starts or the goals of a maze, which may be one cell or nearly all.

use smallvec::SmallVec;

use super::grid::Cell;
use crate::report::Result;
use crate::system::memory::out_of_memory;
use crate::vector::bits::members;

/// A set of cells, which iterates in reading order. One cell takes no allocation, and many take a word for
/// each 64 columns. See [`Query`](super::Query) for an example.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellSet(SmallVec<[((u32, u32), u64); 1]>);

#[inline]
fn split((row, col): Cell) -> ((u32, u32), u64) {
    // A cell that is too far for a `u32` must stay outside every grid.
    let narrow = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
    ((narrow(row), narrow(col) & !63), 1 << (col % 64))
}

impl CellSet {
    /// The set of one cell.
    #[inline]
    pub fn one(cell: Cell) -> Self {
        Self(SmallVec::from_buf([split(cell)]))
    }

    /// The set of these cells, which is quickest to make if they come in reading order.
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Result<Self> {
        let mut set = Self::default();
        for cell in cells {
            set.push(cell)?;
        }
        Ok(set)
    }

    /// Adds a cell. It fails only for lack of memory.
    #[inline]
    pub fn push(&mut self, cell: Cell) -> Result<()> {
        let (key, bit) = split(cell);
        let is_last = self.0.last().is_none_or(|word| word.0 < key);
        let place = if is_last { Err(self.0.len()) } else { self.0.binary_search_by_key(&key, |word| word.0) };
        match place {
            Ok(place) => self.0[place].1 |= bit,
            Err(place) => {
                self.0.try_reserve(1).map_err(|_| out_of_memory())?;
                self.0.insert(place, (key, bit));
            }
        }
        Ok(())
    }

    /// Whether it has no cell.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first cell in reading order.
    #[inline]
    pub fn first(&self) -> Option<Cell> {
        self.0.first().map(|&((row, col), bits)| (row as usize, col as usize + bits.trailing_zeros() as usize))
    }

    /// The cell, if there is exactly one.
    #[inline]
    pub fn only(&self) -> Option<Cell> {
        self.first().filter(|_| self.0.len() == 1 && self.0[0].1.is_power_of_two())
    }

    /// Whether it has this cell.
    pub fn contains(&self, cell: Cell) -> bool {
        let (key, bit) = split(cell);
        self.0.binary_search_by_key(&key, |word| word.0).is_ok_and(|found| self.0[found].1 & bit != 0)
    }

    /// Each word's first cell, and its bits.
    pub(super) fn words(&self) -> impl Iterator<Item = (Cell, u64)> + Clone {
        self.0.iter().map(|&((row, col), bits)| ((row as usize, col as usize), bits))
    }

    /// The cells in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.words().flat_map(|((row, col), bits)| members(bits).map(move |bit| (row, col + bit)))
    }
}
