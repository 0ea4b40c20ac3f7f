//! A maze as one bit a cell.

use std::fmt;

use crate::direction::Direction;
use crate::error::{Error, Result};

pub(crate) type Cell = (usize, usize);

/// Zero bytes after the last row, so that wide loads and stores need no special case.
const SLACK: usize = 16;

/// Which cells of a maze are open. It takes one bit a cell, and holds up to 2^30 cells.
///
/// ```
/// use fewest::maze::Grid;
/// let grid = Grid::from_fn(2, 3, |row, col| (row, col) != (0, 1))?;
/// assert_eq!((grid.rows(), grid.cols()), (2, 3));
/// assert!(grid.is_open((0, 0)) && !grid.is_open((0, 1)) && !grid.is_open((9, 9)));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Grid {
    rows: usize,
    cols: usize,
    /// Each row starts on a byte, lowest bit first. Bits past its end are 0.
    bits: Vec<u8>,
}

impl Grid {
    pub(crate) const MAX_CELLS: usize = 1 << 30;

    /// A grid whose cell is open where `is_open(row, col)` says so, asked in reading order.
    /// It fails if there is no cell, or more than 2^30.
    pub fn from_fn(rows: usize, cols: usize, mut is_open: impl FnMut(usize, usize) -> bool) -> Result<Self> {
        Self::check_size(rows as u64, cols as u64)?;
        let mut grid = Self::empty(cols);
        let pitch = grid.pitch();
        for (row, bits) in grid.add_rows(rows)?.chunks_mut(pitch).take(rows).enumerate() {
            (0..cols).for_each(|col| bits[col / 8] |= u8::from(is_open(row, col)) << (col % 8));
        }
        Ok(grid)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether a cell lies within the grid and is no wall.
    #[inline]
    pub fn is_open(&self, (row, col): (usize, usize)) -> bool {
        row < self.rows && col < self.cols && self.bits[row * self.pitch() + col / 8] >> (col % 8) & 1 == 1
    }

    pub(crate) fn check_size(rows: u64, cols: u64) -> Result<()> {
        match rows.saturating_mul(cols) {
            0 => Err(Error::input(format!("a {rows}x{cols} maze has no cell"))),
            cells if cells > Self::MAX_CELLS as u64 => {
                Err(Error::limit(format!("a {rows}x{cols} maze is past the limit of 2^30 cells")))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a cell outside the grid. The message counts from `origin`.
    pub(crate) fn check_cell(&self, (row, col): Cell, origin: usize) -> Result<()> {
        if row < self.rows && col < self.cols {
            return Ok(());
        }
        let (row, col) = (row.saturating_add(origin), col.saturating_add(origin));
        Err(Error::input(format!("cell {row},{col} is outside the {}x{} maze", self.rows, self.cols)))
    }

    /// A grid with no row yet.
    pub(crate) fn empty(cols: usize) -> Self {
        Self { rows: 0, cols, bits: Vec::new() }
    }

    /// Forgets the rows and keeps their memory.
    pub(crate) fn reset(&mut self, cols: usize) {
        (self.rows, self.cols) = (0, cols);
        self.bits.clear();
    }

    /// Adds rows of walls, and returns their bytes and the slack after them.
    pub(crate) fn add_rows(&mut self, count: usize) -> Result<&mut [u8]> {
        Self::check_size((self.rows + count) as u64, self.cols as u64)?;
        let (start, length) = (self.rows * self.pitch(), (self.rows + count) * self.pitch() + SLACK);
        reserve(&mut self.bits, length.max(64))?;
        self.bits.resize(length, 0);
        self.rows += count;
        Ok(&mut self.bits[start..])
    }

    /// Drops the rows after the first `rows`.
    pub(crate) fn keep_rows(&mut self, rows: usize) {
        self.rows = rows;
        self.bits.truncate(rows * self.pitch());
        self.bits.extend([0; SLACK]);
    }

    /// A copy that is `cols` wide, with open cells where it is wider.
    pub(crate) fn with_width(&self, cols: usize) -> Result<Self> {
        if self.rows == 0 {
            return Ok(Self::empty(cols));
        }
        Self::from_fn(self.rows, cols, |row, col| col >= self.cols || self.is_open((row, col)))
    }

    pub(crate) fn set(&mut self, (row, col): Cell, is_open: bool) {
        let byte = row * self.pitch() + col / 8;
        self.bits[byte] = self.bits[byte] & !(1 << (col % 8)) | u8::from(is_open) << (col % 8);
    }

    pub(crate) fn cells(&self) -> usize {
        self.rows * self.cols
    }

    pub(crate) fn open_cells(&self) -> usize {
        self.bits.iter().map(|byte| byte.count_ones() as usize).sum()
    }

    /// Bytes from one row to the next.
    #[inline]
    pub(crate) fn pitch(&self) -> usize {
        self.cols.div_ceil(8)
    }

    pub(crate) fn row(&self, row: usize) -> &[u8] {
        &self.bits[row * self.pitch()..][..self.pitch()]
    }

    /// Reads the 64 cells of any row from column `first`, which may lie up to 63 before the edge.
    /// Cells outside the grid are walls.
    #[inline(always)]
    pub(super) fn strip(&self, first: isize) -> impl Fn(usize) -> u64 {
        let (start, before) = (first.max(0) as usize, first.min(0).unsigned_abs());
        let mask = u64::MAX >> (64 - (self.cols - start).min(64));
        let (pitch, bits) = (self.pitch(), &self.bits[start / 8..]);
        move |row| {
            let bytes = if row < self.rows { bits[row * pitch..].first_chunk() } else { None };
            bytes.map_or(0, |bytes| ((u128::from_le_bytes(*bytes) >> (start % 8)) as u64 & mask) << before)
        }
    }

    /// The open cell one move away, if there is one.
    #[inline]
    pub(crate) fn step(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        direction.step(cell, self.rows, self.cols).filter(|&cell| self.is_open(cell))
    }

    /// The cells from `start` along legal `moves`.
    pub(crate) fn path(&self, start: Cell, moves: &[Direction]) -> impl Iterator<Item = Cell> {
        let mut moves = moves.iter();
        std::iter::successors(Some(start), move |&cell| self.step(cell, *moves.next()?))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row =
            |row: usize| (0..self.cols).map(|col| if self.is_open((row, col)) { '.' } else { '#' }).collect::<String>();
        f.debug_list().entries((0..self.rows).map(row)).finish()
    }
}

/// Makes room for `length` items in all, and fails where a plain `reserve` would abort.
pub(crate) fn reserve<T>(items: &mut Vec<T>, length: usize) -> Result<()> {
    let more = length.saturating_sub(items.len());
    let room = items.try_reserve(more).or_else(|_| items.try_reserve_exact(more + more.max(length / 16)));
    room.map_err(|_| out_of_memory())
}

pub(super) fn out_of_memory() -> Error {
    Error::limit("the maze is past the limit of the memory at hand")
}
