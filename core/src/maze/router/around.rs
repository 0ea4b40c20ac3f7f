//! What lies round a cell: all that is within reach, and the closest that one can get.

use super::Router;
use crate::maze::cell_set::CellSet;
use crate::maze::grid::{Cell, Grid};
use crate::maze::query::are_open;
use crate::maze::rules::Metric;
use crate::maze::scratch::Scratch;
use crate::maze::search::task::Task;
use crate::maze::search::word::Word;
use crate::moves::{Length, Wants};
use crate::report::{Error, Result};
use crate::system::memory::{push, reserve};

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
        // Every move costs at least 1, so nothing outside this square is within reach.
        let radius = limit as usize;
        let span = |at: usize, length: usize| at.saturating_sub(radius)..at.saturating_add(radius).min(length - 1) + 1;
        let (rows, cols) = (span(start.0, terrain.grid.rows()), span(start.1, terrain.grid.cols()));
        let square = terrain.crop((rows.start, cols.start), (rows.len(), cols.len()))?;
        let source = CellSet::one((start.0 - rows.start, start.1 - cols.start));
        let task = Task { limit: limit as u64, ..Task::whole(&square, &source, &self.observer) };
        let is_octile = terrain.metric() == Metric::Octile;

        Scratch::with(|scratch| {
            let labels = scratch.labels.items::<u64>(square.grid.cells())?;
            if !scratch.dial.label_outward(task, labels)? {
                return Err(Error::limit("an octile length is past the limit of 10^9 for a reach"));
            }
            let mut reached = Vec::new();
            reserve(&mut reached, scratch.dial.visited)?;
            for (row, labels) in rows.zip(labels.chunks(cols.len())) {
                for (col, label) in cols.clone().zip(labels) {
                    if let Some(length) = label.length(is_octile).filter(|length| length.to_f64() <= limit) {
                        push(&mut reached, ((row, col), length))?;
                    }
                }
            }
            Ok(reached)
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
        if self.map.components.get().is_none() {
            // Most often the goal is a wall with floor beside it, and then the map need not be labelled.
            let beside = nearest_cell(grid, from, to, |_| true);
            if self.route(from, beside, Wants::DISTANCE)?.is_some() {
                return Ok(Some(beside));
            }
        }
        let components = self.map.find_components()?;
        Ok(Some(nearest_cell(grid, from, to, |cell| components.connects(from, cell))))
    }
}

/// The open cell nearest to `to` that `is_wanted`, which `known` is.
fn nearest_cell(grid: &Grid, known: Cell, to: Cell, is_wanted: impl Fn(Cell) -> bool) -> Cell {
    let square = |length: usize| (length as u64).pow(2);
    let rank = |cell: Cell| (square(cell.0.abs_diff(to.0)) + square(cell.1.abs_diff(to.1)), cell);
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
