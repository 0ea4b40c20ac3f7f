//! The starts or the goals of a maze, which may be one cell or nearly all.
#![allow(missing_docs, reason = "its own items are no public API")]

use smallvec::SmallVec;

use super::grid::Cell;
use crate::report::Result;
use crate::system::memory::out_of_memory;
use crate::vector::bits::members;

/// Cells in reading order, as words of 64 columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellSet(SmallVec<[((u32, u32), u64); 1]>);

#[inline]
fn split((row, col): Cell) -> ((u32, u32), u64) {
    ((row as u32, (col & !63) as u32), 1 << (col % 64))
}

impl CellSet {
    #[inline]
    pub fn one(cell: Cell) -> Self {
        Self(SmallVec::from_buf([split(cell)]))
    }

    /// The cells must come in reading order.
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Result<Self> {
        let mut set = Self::default();
        for cell in cells {
            set.push(cell)?;
        }
        Ok(set)
    }

    /// The cell must not come before any that is there.
    #[inline]
    pub fn push(&mut self, cell: Cell) -> Result<()> {
        let (key, bit) = split(cell);
        match self.0.last_mut() {
            Some((last, bits)) if *last == key => *bits |= bit,
            _ => self.0.try_reserve(1).map(|()| self.0.push((key, bit))).map_err(|_| out_of_memory())?,
        }
        Ok(())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn first(&self) -> Option<Cell> {
        self.0.first().map(|&((row, col), bits)| (row as usize, col as usize + bits.trailing_zeros() as usize))
    }

    /// The cell, if there is exactly one.
    #[inline]
    pub fn only(&self) -> Option<Cell> {
        self.first().filter(|_| self.0.len() == 1 && self.0[0].1.is_power_of_two())
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let (key, bit) = split(cell);
        let is_near = cell.0.max(cell.1) <= u32::MAX as usize;
        is_near && self.0.binary_search_by_key(&key, |word| word.0).is_ok_and(|found| self.0[found].1 & bit != 0)
    }

    /// Each word's first cell, and its bits.
    pub fn words(&self) -> impl Iterator<Item = (Cell, u64)> + Clone {
        self.0.iter().map(|&((row, col), bits)| ((row as usize, col as usize), bits))
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.words().flat_map(|((row, col), bits)| members(bits).map(move |bit| (row, col + bit)))
    }
}
