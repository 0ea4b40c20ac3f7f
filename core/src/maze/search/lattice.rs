//! A grid as a byte for each point, holding the ways out of it.
//!
//! Most mazes of corridors are drawn on a lattice: rooms at every second row and column, doors
//! between them, and a pillar of wall at each corner. A door leads only straight on, so there the
//! rooms alone are points, two moves apart. That halves the search and quarters its memory.
//!
//! ```text
//!   . . . # .        o---o   o
//!   # # . # .   ->       |   |
//!   . . . . .        o---o---o
//! ```

use crate::maze::cell_set::CellSet;
use crate::maze::grid::{Cell, Grid};
use crate::moves::{Direction, Step};
use crate::report::Result;
use crate::vector::bits::SPREAD;

/// A bit for each direction, in alphabetical order.
pub const EXITS: u8 = 15;
/// Columns handled at once. With two more on either side they fit a word.
const SPAN: usize = 56;

/// The even bits of a byte, one to each byte of a word.
static SPREAD_EVEN: [u64; 256] = {
    let mut spread = [0; 256];
    let mut at = 0;
    while at < 256 * 4 {
        spread[at / 4] |= ((at / 4) as u64 >> (at % 4 * 2) & 1) << (at % 4 * 8);
        at += 1;
    }
    spread
};

#[derive(Clone, Copy)]
pub struct Lattice {
    /// The first point, and the cells from one to the next: 1 or 2.
    first: Cell,
    step: usize,
    rows: usize,
    cols: usize,
}

impl Lattice {
    fn new(grid: &Grid, first: Cell, step: usize) -> Self {
        Self { first, step, rows: (grid.rows() - first.0).div_ceil(step), cols: (grid.cols() - first.1).div_ceil(step) }
    }

    pub fn of_cells(grid: &Grid) -> Self {
        Self::new(grid, (0, 0), 1)
    }

    /// The rooms, if the grid has a pillar at every corner; otherwise every cell.
    #[inline(always)]
    pub fn coarsest(grid: &Grid) -> Self {
        let mut open = [0; 2];
        for row in 0..grid.rows() {
            open[row % 2] |= grid.row(row).iter().fold(0, |any, byte| any | byte);
        }
        let pillars = [(1, 1), (0, 0), (0, 1), (1, 0)].into_iter().find(|&(row, col)| open[row] & 0x55 << col == 0);
        pillars.map_or_else(|| Self::of_cells(grid), |(row, col)| Self::new(grid, (1 - row, 1 - col), 2))
    }

    pub fn step(self) -> u32 {
        self.step as u32
    }

    /// What `fill` needs.
    pub fn bytes(self) -> usize {
        self.rows * self.cols + SPAN + 8
    }

    pub fn index(self, (row, col): Cell) -> usize {
        (row >> (self.step - 1)) * self.cols + (col >> (self.step - 1))
    }

    /// What a way adds to an index.
    pub fn offset(self, way: Direction) -> isize {
        [self.cols as isize, -1, 1, -(self.cols as isize)][way as usize]
    }

    /// The open points nearest to an open cell, and how many moves away they are.
    pub fn nearest_points(self, grid: &Grid, cell: Cell) -> Result<(CellSet, u32)> {
        if (cell.0 % self.step, cell.1 % self.step) == self.first {
            return Ok((CellSet::one(cell), 0));
        }
        let around = [Step::Up, Step::Left, Step::Right, Step::Down].map(|step| step.after(cell));
        Ok((CellSet::of(around.into_iter().filter(|&next| grid.is_open(next)))?, 1))
    }

    #[inline(always)]
    pub fn fill(self, grid: &Grid, points: &mut [u8]) {
        let Self { step, .. } = self;
        let spread = if step == 1 { &SPREAD } else { &SPREAD_EVEN };
        for (place, row) in (self.first.0..grid.rows()).step_by(step).enumerate() {
            for col in (self.first.1..grid.cols()).step_by(SPAN) {
                // A way is open if the next cell and the next point are; at step 1 they are the same.
                let read = grid.strip(col as isize - 2);
                let down = read(row + 1) & read(row + step);
                let here = read(row);
                let up = read(row.wrapping_sub(1)) & read(row.wrapping_sub(step));
                let ways = [down, here << 1 & here << step, here >> 1 & here >> step, up].map(|cells| cells >> 2);
                // It spills past the row's end, into points that are written later.
                let points = &mut points[place * self.cols + (col >> (step - 1))..][..SPAN + 8];
                for byte in 0..SPAN / 8 {
                    let eight =
                        (0..4).fold(0, |all, way| all | spread[usize::from((ways[way] >> (8 * byte)) as u8)] << way);
                    points[(8 * byte) >> (step - 1)..][..8].copy_from_slice(&eight.to_le_bytes());
                }
            }
        }
    }
}
