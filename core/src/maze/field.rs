//! Whole fields, written into the caller's column.

use bytemuck::{cast_slice, cast_slice_mut};

use super::cell_set::CellSet;
use super::engine::{self, Engine};
use super::measure;
use super::measure::sealed::Words;
use super::measure::{Measure, measure};
use super::query::{Query, open_cells};
use super::rules::Metric;
use super::scratch::Scratch;
use super::search::dial::DistanceField;
use super::search::planes;
use super::search::task::Task;
use super::search::weighted::{self, Floats};
use super::search::word::Word;
use super::terrain::Terrain;
use crate::report::{Error, Observer, Result};
use crate::system::memory::collect;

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
        let goals = &self.goal_set(&mut collect(goals.iter().copied())?)?;
        Query { terrain: self, starts: &CellSet::default(), goals }.field_into(distances, &Observer::default())
    }

    /// Writes each cell's first best move toward the nearest of `goals`, as its place in
    /// [`Metric::steps`]: -1 on a goal, on a wall, and where there is no way. See
    /// [`field_into`](Self::field_into) for an example.
    pub fn flows_into(&self, goals: &[(usize, usize)], flows: &mut [i8]) -> Result<()> {
        let goals = &self.goal_set(&mut collect(goals.iter().copied())?)?;
        Query { terrain: self, starts: &CellSet::default(), goals }.flows_into(flows, &Observer::default())
    }

    fn check_room(&self, items: usize) -> Result<()> {
        match self.grid.cells() {
            cells if cells == items => Ok(()),
            cells => Err(Error::usage(format!("there are {cells} cells and room for {items}"))),
        }
    }
}

/// A field is for the goals alone, and ignores the starts.
impl Query<'_> {
    /// Lends `read` every cell's exact distance and first move, in this thread's buffers.
    pub fn with_field<T>(self, observer: &Observer, read: impl FnOnce(DistanceField) -> Result<T>) -> Result<T> {
        let goals = open_cells(&self.terrain.grid, self.goals)?;
        Scratch::with(|scratch| read(scratch.field(self.terrain, &goals, observer)?))
    }

    /// As [`Terrain::field_into`].
    pub fn field_into<M: Measure>(self, distances: &mut [M], observer: &Observer) -> Result<()> {
        self.terrain.check_room(distances.len())?;
        measure::check::<M>(self.terrain.metric())?;
        let goals = open_cells(&self.terrain.grid, self.goals)?;
        let task = Task::whole(self.terrain, &goals, observer);
        if Scratch::with(|scratch| scratch.label_in_place(task, M::words(distances)))? {
            return Ok(());
        }
        self.with_field(observer, |field| {
            for (cell, item) in distances.iter_mut().enumerate() {
                *item = measure(field.length(cell))?;
            }
            Ok(())
        })
    }

    /// As [`Terrain::flows_into`].
    pub fn flows_into(self, flows: &mut [i8], observer: &Observer) -> Result<()> {
        self.terrain.check_room(flows.len())?;
        self.with_field(observer, |field| {
            for (cell, flow) in flows.iter_mut().enumerate() {
                *flow = field.first_step(cell).map_or(-1, |way| way as i8);
            }
            Ok(())
        })
    }
}

impl Scratch {
    /// Returns false if the lengths do not fit the words. All ones, which is no way, are -1.
    fn label_in_place(&mut self, task: Task, words: Words) -> Result<bool> {
        let cpu = self.cpu;
        match words {
            Words::Float(labels) if task.terrain.is_weighted() && !weighted::has_roots(task.terrain) => {
                self.dial.label_weighted::<_, false>(Floats, task, labels)?;
                for label in labels {
                    *label = if *label == u64::NONE { (-1f64).to_bits() } else { *label };
                }
                Ok(true)
            }
            _ if task.terrain.is_weighted() => Ok(false),
            Words::Narrow(labels) if engine::for_field(task.terrain) == Engine::Planes => {
                planes::field(cpu, &task.terrain.grid, task.goals, labels);
                Ok(true)
            }
            Words::Narrow(labels) => self.dial.label(cpu, task, labels),
            Words::Wide(labels) => self.dial.label(cpu, task, labels),
            Words::Float(column) => {
                let is_octile = task.terrain.metric() == Metric::Octile;
                // Narrow labels are quicker, and fit the first half of the column.
                let cells = column.len();
                if self.dial.label::<u32>(cpu, task, &mut cast_slice_mut(column)[..cells])? {
                    cpu.tuned(
                        #[inline(always)]
                        || widen_to_floats(column, is_octile),
                    );
                    return Ok(true);
                }
                let is_exact = self.dial.label(cpu, task, column)?;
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
