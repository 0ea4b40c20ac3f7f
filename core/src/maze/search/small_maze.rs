//! A maze as the searches that take many at once are given it.

use crate::maze::grid::Cell;

/// The most rows, and the most columns.
pub const MOST_SIDE: usize = 64;
const MOST_BYTES: usize = MOST_SIDE * MOST_SIDE / 8;

/// Room for the largest maze's rows, and for reading past them.
pub type Bits = [u8; MOST_BYTES + 64];

#[derive(Clone, Copy)]
pub struct SmallMaze<'a> {
    pub rows: usize,
    pub cols: usize,
    /// A row every `pitch` bytes, lowest bit first.
    pub bits: &'a Bits,
    pub pitch: usize,
    /// A byte a cell, or empty where every cell costs 1.
    pub costs: &'a [u8],
    /// Either may be a wall.
    pub start: Cell,
    pub goal: Cell,
}

impl SmallMaze<'_> {
    /// A bit for each open cell of a row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> u64 {
        let bytes = self.bits[row * self.pitch % MOST_BYTES..].first_chunk().expect("there are bytes to spare");
        u64::from_le_bytes(*bytes) & u64::MAX >> (MOST_SIDE - self.cols)
    }
}
