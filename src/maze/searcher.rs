//! Chooses the search that suits a maze.

use std::cell::RefCell;
use std::fmt;

use super::grid::{Cell, Grid};
use super::queue::Queue;
use super::sweep::Sweep;
use crate::direction::Direction;
use crate::error::Result;
use crate::solution::{Solution, Wants};
use crate::vector::{Cpu, small_maze};

/// The time of one visit to a tile of the sweep, in cells visited by the queue.
const VISIT: usize = 8;

/// Finds shortest paths in any grids. It keeps its buffers between calls, so keep one for each thread.
///
/// ```
/// use fewest::maze::{Grid, Searcher};
/// let mut searcher = Searcher::new();
/// for side in 1..100 {
///     let grid = Grid::from_fn(side, side, |_, _| true)?;
///     assert_eq!(searcher.distance(&grid, (0, 0), (side - 1, 0))?, Some(side as u32 - 1));
/// }
/// # Ok::<(), fewest::Error>(())
/// ```
pub struct Searcher {
    cpu: Cpu,
    sweep: Sweep,
    queue: Queue,
    /// What the last search cost, in cells visited by the queue.
    pub(super) work: usize,
}

impl Searcher {
    /// A searcher with empty buffers.
    pub fn new() -> Self {
        Self::on(Cpu::detect())
    }

    /// The fewest moves between two cells. `None` if there is no way, or either is a wall; an error
    /// if either is outside the grid.
    ///
    /// ```
    /// # use fewest::maze::{Grid, Searcher};
    /// let grid = Grid::from_fn(1, 4, |_, col| col != 2)?;
    /// assert_eq!(Searcher::new().distance(&grid, (0, 0), (0, 1))?, Some(1));
    /// assert_eq!(Searcher::new().distance(&grid, (0, 0), (0, 3))?, None);
    /// assert!(Searcher::new().distance(&grid, (0, 0), (0, 4)).is_err());
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn distance(&mut self, grid: &Grid, from: (usize, usize), to: (usize, usize)) -> Result<Option<u32>> {
        self.work = 0;
        if !are_open(grid, from, to)? {
            return Ok(None);
        }
        if from == to {
            return Ok(Some(0));
        }
        if grid.rows().max(grid.cols()) <= small_maze::SIDE {
            let (read, mut open) = (grid.strip(0), [[0; 2]; small_maze::SIDE]);
            (0..grid.rows()).for_each(|row| open[row] = (read(row) as u16).to_le_bytes());
            let open = std::array::from_fn(|byte| open[byte / 2][byte % 2]);
            let [from, to] = [from, to].map(|(row, col)| (row * small_maze::SIDE + col) as u8);
            return Ok(small_maze::distance(self.cpu, &open, from, to));
        }
        if is_walled_in(grid, from, to) || is_walled_in(grid, to, from) {
            return Ok(None);
        }
        if suits_sweep(grid) {
            // Giving up costs about a quarter of a search by queue, which keeps the time linear.
            let allowed = grid.cells() / (4 * VISIT) + 64;
            let mut left = allowed;
            let swept = self.cpu.tuned(
                #[inline(always)]
                || self.sweep.distance(grid, from, to, &mut left),
            );
            self.work = (allowed - left) * VISIT;
            if let Ok(distance) = swept {
                return Ok(distance);
            }
        }
        let distance = self.cpu.tuned(
            #[inline(always)]
            || self.queue.distance(grid, from, to),
        )?;
        self.work += self.queue.visited + grid.cells() / 32;
        Ok(distance)
    }

    /// The alphabetically first shortest way between two cells. It answers `None` and fails as
    /// [`distance`](Self::distance) does.
    ///
    /// ```
    /// # use fewest::maze::{Grid, Searcher};
    /// use fewest::Direction::{Down, Right};
    /// let grid = Grid::from_fn(2, 2, |_, _| true)?;
    /// assert_eq!(Searcher::new().solve(&grid, (0, 0), (1, 1))?, Some(vec![Down, Right]));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn solve(&mut self, grid: &Grid, from: (usize, usize), to: (usize, usize)) -> Result<Option<Vec<Direction>>> {
        Ok(self.answer(grid, &[from], &[to], Wants::MOVES)?.map(|(_, solution)| solution.moves))
    }

    pub(crate) fn on(cpu: Cpu) -> Self {
        Self { cpu, sweep: Sweep::default(), queue: Queue::default(), work: 0 }
    }

    /// Lends this thread's searcher.
    pub(crate) fn with<T>(cpu: Cpu, work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SEARCHER: RefCell<Searcher> = RefCell::default());
        SEARCHER.with_borrow_mut(|searcher| {
            searcher.cpu = cpu;
            work(searcher)
        })
    }

    /// The start of the nearest pair, and its solution. Where there are several starts or goals,
    /// they must be open.
    pub(crate) fn answer(
        &mut self,
        grid: &Grid,
        starts: &[Cell],
        goals: &[Cell],
        wants: Wants,
    ) -> Result<Option<(Cell, Solution)>> {
        if let (&[from], &[to], Wants::DISTANCE) = (starts, goals, wants) {
            return Ok(self.distance(grid, from, to)?.map(|distance| (from, Solution::of_length(distance))));
        }
        self.work = 0;
        if !are_open(grid, starts[0], goals[0])? {
            return Ok(None);
        }
        let found = self.cpu.tuned(
            #[inline(always)]
            || self.queue.descend(grid, starts, goals, wants),
        )?;
        self.work = self.queue.visited + grid.cells() / 32;
        Ok(found)
    }
}

impl Default for Searcher {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher").finish_non_exhaustive()
    }
}

pub(super) fn are_open(grid: &Grid, from: Cell, to: Cell) -> Result<bool> {
    grid.check_cell(from, 0)?;
    grid.check_cell(to, 0)?;
    Ok(grid.is_open(from) && grid.is_open(to))
}

/// Whether `cell` is shut in within the 8x8 cells around it, and `other` is not with it. The sweep
/// runs from one end only, and would fill the whole maze to find that out.
fn is_walled_in(grid: &Grid, cell: Cell, other: Cell) -> bool {
    const LEFT: u64 = 0x0101_0101_0101_0101;
    const RIGHT: u64 = LEFT << 7;
    let corner = |at: usize, length: usize| at.saturating_sub(4).min(length.saturating_sub(8));
    let (top, left) = (corner(cell.0, grid.rows()), corner(cell.1, grid.cols()));
    let read = grid.strip(left as isize);
    let open = u64::from_le_bytes(std::array::from_fn(|row| read(top + row) as u8));
    let bit = |(row, col): Cell| {
        if row.wrapping_sub(top) < 8 && col.wrapping_sub(left) < 8 { 1 << (8 * (row - top) + col - left) } else { 0 }
    };
    let edges =
        [(top > 0, 0xff), (top + 8 < grid.rows(), 0xff << 56), (left > 0, LEFT), (left + 8 < grid.cols(), RIGHT)];
    let exits = edges.iter().fold(bit(other), |exits, &(leads_on, edge)| exits | (u64::from(leads_on) * edge));
    let (mut reached, mut before) = (bit(cell), 0);
    while reached != before && reached & exits == 0 {
        before = reached;
        reached |= (reached << 8 | reached >> 8 | (reached & !RIGHT) << 1 | (reached & !LEFT) >> 1) & open;
    }
    reached & exits == 0
}

/// False for a thin maze, and for one where a sample finds corridors and no open 2x2 block.
fn suits_sweep(grid: &Grid) -> bool {
    if grid.rows().min(grid.cols()) < 4 {
        return false;
    }
    let read = grid.strip((grid.cols().saturating_sub(64) / 2) as isize);
    let mut any_open = false;
    for row in (1..8).map(|eighth| (grid.rows() - 1) * eighth / 8) {
        let both = read(row) & read(row + 1);
        if both & both >> 1 != 0 {
            return true;
        }
        any_open |= read(row) | read(row + 1) != 0;
    }
    !any_open
}
