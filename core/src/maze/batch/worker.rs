//! Loads the mazes of a batch, one at a time.

use super::{Batch, Cells};
use crate::maze::cell_set::CellSet;
use crate::maze::grid::{Cell, Grid};
use crate::maze::query::are_open;
use crate::maze::route::Route;
use crate::maze::rules::Pay;
use crate::maze::search::small;
use crate::maze::small_mazes::SmallMazes;
use crate::maze::terrain::Terrain;
use crate::moves::Wants;
use crate::report::Result;
use crate::system::memory::{collect, reserve, zeroed};
use crate::vector::small_maze::{self, SIDE};
use crate::vector::{Cpu, prefetch_ahead};

/// One thread's buffers.
pub(super) struct Worker<'a> {
    pub batch: &'a Batch<'a>,
    pub cpu: Cpu,
    pub terrain: Terrain,
    pub loaded: Option<usize>,
    pub goals: Vec<Cell>,
}

impl Worker<'_> {
    pub fn load(&mut self, index: usize) -> Result<()> {
        let index = self.batch.maze_of(index);
        if self.loaded.replace(index) == Some(index) {
            return Ok(());
        }
        self.load_drawn(index)?;
        if self.batch.unit != 1 {
            self.terrain = self.terrain.for_unit(self.batch.unit)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn load_drawn(&mut self, index: usize) -> Result<()> {
        let size = &self.batch.size;
        let cpu = self.cpu;
        let cells = size.0 * size.1;
        match self.batch.cells {
            Cells::Walls(walls) => self.terrain.grid.load(cpu, *size, &walls[index * cells..], true)?,
            Cells::Costs(costs) => {
                // The walls come from this copy, so the two agree whoever writes to the batch.
                self.terrain.costs.clear();
                reserve(&mut self.terrain.costs, cells)?;
                self.terrain.costs.extend_from_slice(&costs[index * cells..][..cells]);
                self.terrain.grid.load(cpu, *size, &self.terrain.costs, false)?;
            }
            Cells::RealCosts(fill) => {
                let mut costs = zeroed(cells)?;
                fill(index, &mut costs);
                self.terrain = self.batch.under_rules(Terrain::with_real_costs(size.0, size.1, costs)?);
            }
        }
        if !self.batch.exits.is_empty() {
            let exits = collect(self.batch.exits[index * cells..][..cells].iter().copied())?;
            self.terrain = std::mem::replace(&mut self.terrain, Terrain::new(Grid::empty(0))).with_exits(exits)?;
        }
        if !self.batch.doors.is_empty() {
            let doors = &self.batch.doors[2 * index * cells..];
            let [below, right] =
                &mut **self.terrain.doors.get_or_insert_with(|| Box::new([Grid::empty(0), Grid::empty(0)]));
            below.load(cpu, *size, doors, false)?;
            right.load(cpu, *size, &doors[size.0 * size.1..], false)?;
        }
        Ok(())
    }

    /// Adds a record to those that wait, if it suits them.
    #[inline(always)]
    pub fn adds(&mut self, index: usize, [from, to]: [Cell; 2], waiting: &mut SmallMazes) -> Result<bool> {
        let batch = self.batch;
        let (rows, cols) = batch.size;
        let cells =
            if let Cells::Walls(walls) = batch.cells { &walls[batch.maze_of(index) * rows * cols..] } else { &[] };
        let is_bare = batch.unit == 1 && batch.doors.is_empty() && batch.exits.is_empty() && batch.pay == Pay::Enter;
        let fits_register = rows.max(cols) <= SIDE && cells.len() >= rows * cols + SIDE;
        let is_inside = from.0.max(to.0) < rows && from.1.max(to.1) < cols;
        if is_bare && fits_register && is_inside && waiting.suits_cells(batch.ties) {
            prefetch_ahead(&cells[..rows * cols]);
            waiting.push_cells(
                &small_maze::pack(self.cpu, cells, rows, cols),
                batch.size,
                [from, to].map(small::place),
            );
            return Ok(true);
        }
        self.load(index)?;
        are_open(&self.terrain.grid, from, to)?;
        let suits = waiting.suits(&self.terrain);
        if suits {
            waiting.push(&self.terrain, [from, to]);
        }
        Ok(suits)
    }

    pub fn route(&mut self, index: usize, [from, to]: [Cell; 2], wants: Wants) -> Result<Option<Route>> {
        self.load(index)?;
        self.terrain.observed_route([from, to], wants, &self.batch.observer)
    }

    pub fn goals(&mut self, index: usize, push: &impl Fn(usize, &mut Vec<Cell>)) -> Result<CellSet> {
        self.load(index)?;
        self.goals.clear();
        push(index, &mut self.goals);
        self.terrain.goal_set(&mut self.goals)
    }
}
