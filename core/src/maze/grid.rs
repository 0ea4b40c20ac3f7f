//! A maze as one bit a cell.

use std::fmt;

use crate::moves::Coordinates;
use crate::report::{Error, Result};
use crate::system::memory::reserve;
use crate::vector::{Cpu, rows};

/// A row and a column.
pub type Cell = (usize, usize);

/// Zero bytes after the last row, so that wide loads and stores need no special case.
const SLACK: usize = 16;

/// Which cells of a maze are open. It takes one bit a cell, and holds up to 2^30 cells.
///
/// ```
/// use fewest_core::maze::Grid;
/// let grid = Grid::from_fn(2, 3, |row, col| (row, col) != (0, 1))?;
/// assert_eq!((grid.rows(), grid.cols()), (2, 3));
/// assert!(grid.is_open((0, 0)) && !grid.is_open((0, 1)) && !grid.is_open((9, 9)));
/// # Ok::<(), fewest_core::Error>(())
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
            for col in 0..cols {
                bits[col / 8] |= u8::from(is_open(row, col)) << (col % 8);
            }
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

    /// Opens a cell or makes it a wall. It fails if the cell is outside the grid.
    ///
    /// ```
    /// let mut grid = fewest_core::maze::Grid::from_fn(2, 3, |_, _| true)?;
    /// grid.set((1, 2), false)?;
    /// assert!(!grid.is_open((1, 2)) && grid.set((2, 0), false).is_err());
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn set(&mut self, cell: (usize, usize), is_open: bool) -> Result<()> {
        self.check_cell(cell).map(|()| self.put(cell, is_open))
    }

    /// Becomes the grid of the first `rows × cols` of `cells`, in which either 0 or all else is open.
    pub(crate) fn load(
        &mut self,
        cpu: Cpu,
        (rows, cols): (usize, usize),
        cells: &[u8],
        is_zero_open: bool,
    ) -> Result<()> {
        self.reset(cols);
        rows::pack_bytes(cpu, cells, (rows, cols), is_zero_open, self.add_rows(rows)?);
        Ok(())
    }

    #[inline]
    pub(crate) fn check_size(rows: u64, cols: u64) -> Result<()> {
        match rows.saturating_mul(cols) {
            0 => Err(Error::input(format!("a {rows}x{cols} maze has no cell"))),
            cells if cells > Self::MAX_CELLS as u64 => {
                Err(Error::limit(format!("a {rows}x{cols} maze is past the limit of 2^30 cells")))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a cell outside the grid.
    #[inline]
    pub(crate) fn check_cell(&self, cell: Cell) -> Result<()> {
        self.check_written_cell(cell, Coordinates::default())
    }

    /// The same, with a message that writes the cell as its user does.
    #[inline]
    pub(crate) fn check_written_cell(&self, (row, col): Cell, coordinates: Coordinates) -> Result<()> {
        if row < self.rows && col < self.cols {
            return Ok(());
        }
        let (first, second) = coordinates.written((row, col));
        Err(Error::input(format!("cell {first},{second} is outside the {}x{} maze", self.rows, self.cols)))
    }

    /// Becomes a grid of up to 64x64 cells, given the open cells of each row.
    pub(super) fn load_small(&mut self, (rows, cols): (usize, usize), open: impl Fn(usize) -> u64) {
        self.reset(cols);
        self.rows = rows;
        let pitch = self.pitch();
        self.bits.resize(rows * pitch + SLACK, 0);
        for row in 0..rows {
            self.bits[row * pitch..][..8].copy_from_slice(&open(row).to_le_bytes());
        }
    }

    /// A grid with no row yet.
    #[inline]
    pub(crate) fn empty(cols: usize) -> Self {
        Self { rows: 0, cols, bits: Vec::new() }
    }

    /// Forgets the rows and keeps their memory.
    #[inline]
    pub(crate) fn reset(&mut self, cols: usize) {
        (self.rows, self.cols) = (0, cols);
        self.bits.clear();
    }

    /// Adds rows of walls, and returns their bytes and the slack after them.
    #[inline]
    pub(crate) fn add_rows(&mut self, count: usize) -> Result<&mut [u8]> {
        Self::check_size((self.rows + count) as u64, self.cols as u64)?;
        self.add_rows_unchecked(count)
    }

    /// For a grid that is wider than it will be in the end, and so may pass the limit for now.
    #[inline]
    pub(crate) fn add_rows_unchecked(&mut self, count: usize) -> Result<&mut [u8]> {
        let start = self.rows * self.pitch();
        let length = (self.rows + count) * self.pitch() + SLACK;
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
        let mut copy = Self::empty(cols);
        if self.rows == 0 {
            return Ok(copy);
        }
        let pitch = copy.pitch();
        let kept = self.pitch().min(copy.pitch());
        for (row, bits) in copy.add_rows_unchecked(self.rows)?.chunks_mut(pitch).take(self.rows).enumerate() {
            bits[..kept].copy_from_slice(&self.row(row)[..kept]);
            bits[kept..].fill(u8::MAX);
            if let Some(last) = bits.get_mut(self.cols / 8) {
                *last |= u8::MAX << (self.cols % 8);
            }
            bits[pitch - 1] &= u8::MAX >> (8 * pitch - cols);
        }
        Ok(copy)
    }

    /// A clone that fails where memory is short.
    pub(crate) fn copy(&self) -> Result<Self> {
        self.with_width(self.cols)
    }

    /// The open cells of the outer wall, in reading order, among the columns `left..right`.
    pub(crate) fn gaps(&self, (left, right): (usize, usize)) -> impl Iterator<Item = Cell> {
        let step = move |row: usize| if row == 0 || row + 1 == self.rows { 1 } else { (right - left - 1).max(1) };
        let border = (0..self.rows).flat_map(move |row| (left..right).step_by(step(row)).map(move |col| (row, col)));
        border.filter(|&cell| self.is_open(cell))
    }

    /// The cell must be within the grid.
    #[inline]
    pub(crate) fn put(&mut self, (row, col): Cell, is_open: bool) {
        let byte = row * self.pitch() + col / 8;
        self.bits[byte] = self.bits[byte] & !(1 << (col % 8)) | u8::from(is_open) << (col % 8);
    }

    #[inline]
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

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bits[..self.rows * self.pitch()]
    }

    /// Reads the 64 cells of any row from column `first`, which may lie up to 63 before the edge.
    /// Cells outside the grid are walls.
    #[inline(always)]
    pub(super) fn strip(&self, first: isize) -> impl Fn(usize) -> u64 {
        let start = first.max(0) as usize;
        let before = first.min(0).unsigned_abs();
        let mask = u64::MAX >> (64 - (self.cols - start).min(64));
        let pitch = self.pitch();
        let bits = &self.bits[start / 8..];
        move |row| {
            let bytes = if row < self.rows { bits[row * pitch..].first_chunk() } else { None };
            bytes.map_or(0, |bytes| ((u128::from_le_bytes(*bytes) >> (start % 8)) as u64 & mask) << before)
        }
    }

    /// The 64 cells of any row from any column.
    #[inline(always)]
    pub(super) fn word(&self, row: usize, first: isize) -> u64 {
        if (-63..self.cols as isize).contains(&first) { self.strip(first)(row) } else { 0 }
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row =
            |row: usize| (0..self.cols).map(|col| if self.is_open((row, col)) { '.' } else { '#' }).collect::<String>();
        f.debug_list().entries((0..self.rows).map(row)).finish()
    }
}
