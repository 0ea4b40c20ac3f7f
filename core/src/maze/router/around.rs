//! What lies round a cell: all that is within reach, and the closest that one can get.

use super::Router;
use crate::maze::grid::{Cell, Grid};
use crate::maze::query::are_open;
use crate::maze::scratch::Scratch;
use crate::maze::search::task::Task;
use crate::maze::window::{self, LEAST_MARGIN};
use crate::moves::{Length, Wants};
use crate::report::{Error, Result};
use crate::system::memory::push;

/// A walker that gets further than this may be anywhere, and the labels of the map's components serve it better.
const MOST_FLOODED: usize = 1 << 14;
/// Flooding a cell costs as much as scanning so many.
const SCANS_A_VISIT: usize = 16;

impl Router {
    /// Every cell that is at most `limit` from `start`, with its distance, in reading order. There is none
    /// if `start` is a wall. It fails if that is outside the map, or if `limit` is below 0.
    ///
    /// ```
    /// # use fewest_core::maze::{Grid, Router};
    /// let reached = Router::new(&Grid::from_fn(9, 9, |_, _| true)?).reach((0, 0), 1.0)?;
    /// assert_eq!(Vec::from_iter(reached.iter().map(|(cell, _)| *cell)), [(0, 0), (0, 1), (1, 0)]);
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn reach(&self, start: (usize, usize), limit: f64) -> Result<Vec<((usize, usize), Length)>> {
        if limit.is_nan() || limit < 0.0 {
            return Err(Error::usage("a limit is a number from 0 up"));
        }
        let terrain = &self.map.terrain;
        if !are_open(&terrain.grid, start, start)? {
            return Ok(Vec::new());
        }
        // Where every move costs at least 1, the first window is the last.
        let margin = if terrain.is_weighted() { LEAST_MARGIN } else { (limit as usize).saturating_add(1) };
        let mut reached = Vec::new();
        self.spread(start, limit, (margin, usize::MAX), |cell, length| push(&mut reached, (cell, length)))?;
        Ok(reached)
    }

    /// Gives `visit` each cell within `limit` of an open one, in reading order. Returns false, with none visited, if
    /// that takes a window of more than `most_cells`.
    fn spread(
        &self,
        start: Cell,
        limit: f64,
        (margin, most_cells): (usize, usize),
        mut visit: impl FnMut(Cell, Length) -> Result<()>,
    ) -> Result<bool> {
        Scratch::with(|scratch| {
            window::widen(&self.map.terrain, [start; 2], margin, |window| {
                let grid = &window.terrain.grid;
                if grid.cells() > most_cells {
                    return Ok(Some(false));
                }
                let source = window.inner(start);
                let task = Task { limit, ..Task::whole(window.terrain, &source, &self.observer) };
                let field = scratch.dial.outward_field(task, &mut scratch.labels)?.within(Some(limit));
                if window.rim().any(|cell| field.length(cell).is_some()) {
                    return Ok(None);
                }
                for row in 0..grid.rows() {
                    for col in 0..grid.cols() {
                        let length = field.length(row * grid.cols() + col);
                        length.map_or(Ok(()), |length| visit(window.outer((row, col)), length))?;
                    }
                }
                Ok(Some(true))
            })
        })
    }

    /// Of the cells that can be reached from `from`, the nearest to `to` as the crow flies; of equals, the
    /// first in reading order. That is `to` itself if there is a way. `None` if `from` is a wall.
    ///
    /// ```
    /// # use fewest_core::maze::{Grid, Router};
    /// let router = Router::new(&Grid::from_fn(2, 5, |_, col| col != 3)?);
    /// assert_eq!(router.closest((0, 0), (1, 4))?, Some((1, 2)));
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn closest(&self, from: (usize, usize), to: (usize, usize)) -> Result<Option<(usize, usize)>> {
        let grid = &self.map.terrain.grid;
        grid.check_cell(to)?;
        if !are_open(grid, from, from)? {
            return Ok(None);
        }
        self.observer.check()?;
        let is_one_way = self.map.terrain.cell_exits().is_some();
        let mut best = rank(from, to);
        let mut floods = |most_cells: usize| {
            self.spread(from, f64::INFINITY, (LEAST_MARGIN, most_cells), |cell, _| {
                best = best.min(rank(cell, to));
                Ok(())
            })
        };
        // A far goal would have much of the map scanned, so first see whether the walker is shut in.
        let scanned = rank(from, to).0.min(grid.cells() as u64) as usize;
        if floods(scanned / SCANS_A_VISIT)? {
            return Ok(Some(best.1));
        }
        if self.map.components.get().is_none() || is_one_way {
            // Most often the goal is a wall with floor beside it, and then the map need not be labelled.
            let beside = nearest_cell(grid, from, to, |_| true);
            if self.route(from, beside, Wants::DISTANCE)?.is_some() {
                return Ok(Some(beside));
            } else if floods(if is_one_way { usize::MAX } else { MOST_FLOODED })? {
                return Ok(Some(best.1));
            }
        }
        let components = self.map.find_components()?;
        Ok(Some(nearest_cell(grid, from, to, |cell| components.connects(from, cell))))
    }
}

fn square(length: usize) -> u64 {
    (length as u64).pow(2)
}

/// The least is the closest to `to`.
fn rank(cell: Cell, to: Cell) -> (u64, Cell) {
    (square(cell.0.abs_diff(to.0)) + square(cell.1.abs_diff(to.1)), cell)
}

/// The open cell nearest to `to` that `is_wanted`, which `known` is.
fn nearest_cell(grid: &Grid, known: Cell, to: Cell, is_wanted: impl Fn(Cell) -> bool) -> Cell {
    let rank = |cell: Cell| rank(cell, to);
    let mut best = rank(known);
    // Squares round the goal, each twice as wide, keep the work in step with how far the cell is.
    let mut radius = 1;
    loop {
        for row in to.0.saturating_sub(radius)..grid.rows().min(to.0 + radius + 1) {
            for col in to.1.saturating_sub(radius)..grid.cols().min(to.1 + radius + 1) {
                if rank((row, col)) < best && grid.is_open((row, col)) && is_wanted((row, col)) {
                    best = rank((row, col));
                }
            }
        }
        if best.0 <= square(radius) {
            return best.1;
        }
        radius *= 2;
    }
}
