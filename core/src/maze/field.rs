//! Whole fields, written into the caller's column.

use bytemuck::{cast_slice, cast_slice_mut};

use super::cell_set::CellSet;
use super::grid::Cell;
use super::measure;
use super::measure::sealed::Words;
use super::measure::{Measure, measure};
use super::rules::Metric;
use super::search::planes;
use super::search::task::Task;
use super::search::word::Word;
use super::searcher::Searcher;
use super::terrain::Terrain;
use crate::report::{Error, Observer, Result};
use crate::system::memory::collect;
use crate::vector::Cpu;

impl Terrain {
    /// Writes each cell's distance to the nearest of `goals`, in reading order. Besides `distances` it
    /// takes a byte a cell. A goal on a wall is none; one outside the grid is an error.
    ///
    /// ```
    /// use fewest_core::maze::{Grid, Terrain};
    /// let terrain = Terrain::new(Grid::from_fn(2, 2, |row, col| (row, col) != (1, 0))?);
    /// let (mut distances, mut flows) = ([0; 4], [0; 4]);
    /// terrain.field_into(&[(1, 1)], &mut distances)?;
    /// terrain.flows_into(&[(1, 1)], &mut flows)?;
    /// assert_eq!((distances, flows), ([2, 1, -1, 0], [2, 0, -1, -1]));
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn field_into<M: Measure>(&self, goals: &[(usize, usize)], distances: &mut [M]) -> Result<()> {
        let goals = self.goal_set(&mut collect(goals.iter().copied())?, distances.len())?;
        Searcher::with(Cpu::detect(), |searcher| searcher.field_into(self, &goals, &Observer::default(), distances))
    }

    /// Writes each cell's first best move toward the nearest of `goals`, as its place in
    /// [`Metric::steps`]: -1 on a goal, on a wall, and where there is no way. See
    /// [`field_into`](Self::field_into) for an example.
    pub fn flows_into(&self, goals: &[(usize, usize)], flows: &mut [i8]) -> Result<()> {
        let goals = self.goal_set(&mut collect(goals.iter().copied())?, flows.len())?;
        Searcher::with(Cpu::detect(), |searcher| searcher.flows_into(self, &goals, &Observer::default(), flows))
    }

    /// Checks the goals, and that `room` is one item a cell.
    pub(super) fn goal_set(&self, goals: &mut [Cell], room: usize) -> Result<CellSet> {
        if room != self.grid.cells() {
            return Err(Error::usage(format!("there are {} cells and room for {room}", self.grid.cells())));
        }
        for &goal in goals.iter() {
            self.grid.check_cell(goal)?;
        }
        goals.sort_unstable();
        CellSet::of(goals.iter().copied().filter(|&goal| self.grid.is_open(goal)))
    }
}

impl Searcher {
    pub(crate) fn field_into<M: Measure>(
        &mut self,
        terrain: &Terrain,
        goals: &CellSet,
        observer: &Observer,
        column: &mut [M],
    ) -> Result<()> {
        measure::check::<M>(terrain.metric())?;
        if self.label_in_place(Task { terrain, goals, until: None, observer }, M::words(column))? {
            return Ok(());
        }
        let distances = self.field(terrain, goals, observer)?;
        for (cell, item) in column.iter_mut().enumerate() {
            measure(distances.length(cell)).map(|length| *item = length)?;
        }
        Ok(())
    }

    /// Returns false if the lengths do not fit the words. All ones, which is no way, are -1.
    fn label_in_place(&mut self, task: Task, words: Words) -> Result<bool> {
        let cpu = self.cpu;
        let grid = &task.terrain.grid;
        match words {
            Words::Narrow(labels) if task.terrain.is_plain() && grid.rows().max(grid.cols()) <= planes::SIDE => {
                cpu.tuned(
                    #[inline(always)]
                    || planes::field(grid, task.goals, labels),
                );
                Ok(true)
            }
            Words::Narrow(labels) => self.dijkstra.label(cpu, task, labels),
            Words::Wide(labels) => self.dijkstra.label(cpu, task, labels),
            Words::Float(column) => {
                let is_octile = task.terrain.metric() == Metric::Octile;
                // Narrow labels are quicker, and fit the first half of the column.
                let cells = column.len();
                if self.dijkstra.label::<u32>(cpu, task, &mut cast_slice_mut(column)[..cells])? {
                    cpu.tuned(
                        #[inline(always)]
                        || widen_to_floats(column, is_octile),
                    );
                    return Ok(true);
                }
                let is_exact = self.dijkstra.label(cpu, task, column)?;
                if is_exact {
                    for label in column.iter_mut() {
                        *label = label.float(is_octile).to_bits();
                    }
                }
                Ok(is_exact)
            }
            Words::None => Ok(false),
        }
    }

    pub(crate) fn flows_into(
        &mut self,
        terrain: &Terrain,
        goals: &CellSet,
        observer: &Observer,
        flows: &mut [i8],
    ) -> Result<()> {
        let distances = self.field(terrain, goals, observer)?;
        for (cell, flow) in flows.iter_mut().enumerate() {
            *flow = distances.first_step(cell).map_or(-1, |way| way as i8);
        }
        Ok(())
    }
}

/// Turns the narrow labels in the first half of `column` into the bits of floats, last first.
#[inline(always)]
fn widen_to_floats(column: &mut [u64], is_octile: bool) {
    const RUN: usize = 256;
    for start in (0..column.len()).step_by(RUN).rev() {
        let count = RUN.min(column.len() - start);
        let mut labels = [0u32; RUN];
        labels[..count].copy_from_slice(&cast_slice(column)[start..start + count]);
        for (item, label) in column[start..].iter_mut().zip(&labels[..count]) {
            *item = label.float(is_octile).to_bits();
        }
    }
}
