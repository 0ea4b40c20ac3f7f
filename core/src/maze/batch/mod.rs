//! Flat batches of same-sized mazes to columns of answers.

mod worker;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use self::worker::Worker;
use super::cell_set::CellSet;
use super::engine::LEAST_TOGETHER;
use super::grid::{Cell, Grid};
use super::measure;
use super::measure::{Measure, measure};
use super::query::Query;
use super::route::Route;
use super::rules::{Corners, Metric, Pay, Ties};
use super::search::small_maze::MOST_SIDE;
use super::small_mazes::SmallMazes;
use super::terrain::Terrain;
use crate::moves::Wants;
use crate::report::{Error, Observer, Result};
use crate::system::memory::filled;
use crate::system::pool;
use crate::vector::Cpu;

/// Cells in one task.
const RUN: usize = 1 << 18;

/// Mazes of one size in a flat slice, a byte a cell in reading order. Its calls run on the current
/// rayon pool. A batch of one maze serves as many records as are asked for.
///
/// ```
/// use fewest_core::maze::Batch;
/// let walls = [0, 1, 0, 0, /* the second maze */ 0, 1, 1, 0];
/// let batch = Batch::of_walls(2, 2, &walls)?;
/// let mut distances = [0; 2];
/// let mut fields = [0; 8];
/// batch.distances_into(|_| [(0, 0), (1, 1)], &mut distances)?;
/// batch.fields_into(|_, goals| goals.push((1, 1)), &mut fields)?;
/// assert_eq!((distances, fields), ([2, -1], [2, -1, 1, 0, -1, -1, -1, 0]));
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch<'a> {
    size: (usize, usize),
    /// How many mazes there are.
    count: usize,
    cells: Cells<'a>,
    pay: Pay,
    /// Empty, or a byte a cell.
    exits: &'a [u8],
    moves: (Metric, Option<Corners>),
    ties: Ties,
    unit: usize,
    /// Empty, or for each maze the two grids of its doors.
    doors: &'a [u8],
    pub(super) observer: Observer,
}

/// Writes the costs of the maze that has this index.
type Fill<'a> = dyn Fn(usize, &mut [f64]) + Sync + 'a;

#[derive(Clone, Copy)]
enum Cells<'a> {
    Walls(&'a [u8]),
    Costs(&'a [u8]),
    RealCosts(&'a Fill<'a>),
}

impl std::fmt::Debug for Cells<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if let Self::Walls(_) = self { "walls" } else { "costs" })
    }
}

/// Answers a run of records, given the index of its first.
type AnswerRun<'a, T> = dyn Fn(&mut Worker, usize, &mut [T]) -> Result<()> + Sync + 'a;

impl<'a> Batch<'a> {
    /// Mazes in which 0 is floor and any other byte a wall.
    pub fn of_walls(rows: usize, cols: usize, walls: &'a [u8]) -> Result<Self> {
        Grid::check_size(rows as u64, cols as u64)?;
        if !walls.len().is_multiple_of(rows * cols) {
            return Err(Error::usage(format!("{} cells are no whole number of {rows}x{cols} mazes", walls.len())));
        }
        Ok(Self {
            size: (rows, cols),
            count: walls.len() / (rows * cols),
            cells: Cells::Walls(walls),
            pay: Pay::Enter,
            exits: &[],
            moves: (Metric::Four, None),
            ties: Ties::First,
            unit: 1,
            doors: &[],
            observer: Observer::default(),
        })
    }

    /// Mazes in which each byte is what its cell costs to enter, and 0 is a wall.
    pub fn of_costs(rows: usize, cols: usize, costs: &'a [u8]) -> Result<Self> {
        Ok(Self { cells: Cells::Costs(costs), ..Self::of_walls(rows, cols, costs)? })
    }

    /// `count` mazes with costs as [`Terrain::with_real_costs`] takes them. `fill` writes those of the maze that
    /// has its index, so they may be held in any type.
    pub fn of_real_costs(
        rows: usize,
        cols: usize,
        count: usize,
        fill: &'a (dyn Fn(usize, &mut [f64]) + Sync),
    ) -> Result<Self> {
        Ok(Self { count, cells: Cells::RealCosts(fill), ..Self::of_walls(rows, cols, &[])? })
    }

    /// As [`Terrain::with_pay`].
    #[must_use]
    pub fn with_pay(self, pay: Pay) -> Self {
        Self { pay, ..self }
    }

    /// As [`Terrain::with_exits`], for each maze in turn. It fails unless there is a byte for each cell.
    pub fn with_exits(self, exits: &'a [u8]) -> Result<Self> {
        if exits.len() != self.all_cells() {
            return Err(Error::usage(format!("{} cells need as many exits, not {}", self.all_cells(), exits.len())));
        }
        Ok(Self { exits, ..self })
    }

    /// A copy of one maze with its rules, as it is drawn. It fails if there is none at `index`.
    pub fn terrain(&self, index: usize) -> Result<Terrain> {
        if index >= self.count {
            return Err(Error::usage(format!("there are {} mazes, and none at {index}", self.count)));
        }
        let mut worker = self.worker(Cpu::detect());
        worker.load_drawn(index).map(|()| worker.terrain)
    }

    fn all_cells(&self) -> usize {
        self.count * self.size.0 * self.size.1
    }

    fn worker(&self, cpu: Cpu) -> Worker<'_> {
        let terrain = self.under_rules(Terrain::new(Grid::empty(0)));
        Worker { batch: self, cpu, terrain, loaded: None, goals: Vec::new() }
    }

    fn under_rules(&self, terrain: Terrain) -> Terrain {
        terrain.with_moves(self.moves.0, self.moves.1).with_ties(self.ties).with_pay(self.pay)
    }

    /// As [`Terrain::with_moves`].
    #[must_use]
    pub fn with_moves(self, metric: Metric, corners: Option<Corners>) -> Self {
        Self { moves: (metric, corners), ..self }
    }

    /// As [`Terrain::with_ties`].
    #[must_use]
    pub fn with_ties(self, ties: Ties) -> Self {
        Self { ties, ..self }
    }

    /// For a walker that is a square of `side` cells a side, as [`Terrain::for_unit`] has it.
    #[must_use]
    pub fn with_unit(self, side: usize) -> Self {
        Self { unit: side, ..self }
    }

    /// With thin walls. For each maze `doors` has the two grids of [`Terrain::with_doors`], a byte a cell,
    /// where 0 is shut. It fails if that is not twice as many bytes as there are cells.
    pub fn with_doors(self, doors: &'a [u8]) -> Result<Self> {
        if doors.len() != 2 * self.all_cells() {
            return Err(Error::usage(format!(
                "{} cells need twice as many doors, not {}",
                self.all_cells(),
                doors.len()
            )));
        }
        Ok(Self { doors, ..self })
    }

    /// With `observer` for its progress and its cancellation.
    #[must_use]
    pub fn observed(self, observer: Observer) -> Self {
        Self { observer, ..self }
    }

    /// Writes the distance of each maze between the start and the goal that `ends` gives for its
    /// index. It fails, naming the record, if one of those is outside the maze.
    pub fn distances_into<M: Measure>(
        &self,
        ends: impl Fn(usize) -> [(usize, usize); 2] + Sync,
        distances: &mut [M],
    ) -> Result<()> {
        measure::check::<M>(self.moves.0)?;
        self.each_route(distances, ends, Wants::DISTANCE, |route| measure(route.map(|route| route.length)))
    }

    /// `count` routes, with the wanted parts, between ends that are given as for
    /// [`distances_into`](Self::distances_into).
    pub fn routes(
        &self,
        count: usize,
        ends: impl Fn(usize) -> [(usize, usize); 2] + Sync,
        wants: Wants,
    ) -> Result<Vec<Option<Route>>> {
        let mut routes = filled(count, None)?;
        self.each_route(&mut routes, ends, wants, |route| Ok(route.cloned()))?;
        Ok(routes)
    }

    /// `count` routes, each from the start that `start` gives for its index to the nearest of the goals
    /// that `goals` pushes.
    pub fn routes_to_nearest(
        &self,
        count: usize,
        start: impl Fn(usize) -> (usize, usize) + Sync,
        goals: impl Fn(usize, &mut Vec<(usize, usize)>) + Sync,
        wants: Wants,
    ) -> Result<Vec<Option<Route>>> {
        let mut routes = filled(count, None)?;
        self.each(&mut routes, 1, |worker, index, route| {
            let goals = worker.goals(index, &goals)?;
            let start = start(index);
            worker.terrain.grid.check_cell(start)?;
            let query = Query { terrain: &worker.terrain, starts: &CellSet::one(start), goals: &goals };
            route[0] = query.route(wants, &self.observer)?;
            Ok(())
        })?;
        Ok(routes)
    }

    /// Writes one field after another, as [`Terrain::field_into`] does. `goals` pushes those of
    /// each record.
    pub fn fields_into<M: Measure>(
        &self,
        goals: impl Fn(usize, &mut Vec<(usize, usize)>) + Sync,
        distances: &mut [M],
    ) -> Result<()> {
        self.each(distances, self.size.0 * self.size.1, |worker, index, field| {
            let goals = worker.goals(index, &goals)?;
            Query { terrain: &worker.terrain, starts: &CellSet::default(), goals: &goals }
                .field_into(field, &self.observer)
        })
    }

    /// Writes each record's first moves, as [`Terrain::flows_into`] does. `goals` pushes those of each record.
    pub fn flows_into(&self, goals: impl Fn(usize, &mut Vec<(usize, usize)>) + Sync, flows: &mut [i8]) -> Result<()> {
        self.each(flows, self.size.0 * self.size.1, |worker, index, flows| {
            let goals = worker.goals(index, &goals)?;
            Query { terrain: &worker.terrain, starts: &CellSet::default(), goals: &goals }
                .flows_into(flows, &self.observer)
        })
    }

    /// Fills a column with what `item` makes of each record's index and maze.
    pub(super) fn each_maze<T: Send>(
        &self,
        column: &mut [T],
        item: impl Fn(usize, &Terrain) -> Result<T> + Sync,
    ) -> Result<()> {
        self.each(column, 1, |worker, index, slot| {
            worker.load(index)?;
            slot[0] = item(index, &worker.terrain)?;
            Ok(())
        })
    }

    /// Fills a column with what `item` makes of each record's route. Small mazes are solved many at once.
    #[inline(always)]
    fn each_route<T: Send>(
        &self,
        column: &mut [T],
        ends: impl Fn(usize) -> [Cell; 2] + Sync,
        wants: Wants,
        item: impl Fn(Option<&Route>) -> Result<T> + Sync,
    ) -> Result<()> {
        let is_crowd = column.len() >= LEAST_TOGETHER && self.size.0.max(self.size.1) <= MOST_SIDE;
        if !is_crowd {
            return self.each(column, 1, |worker, index, slot| {
                slot[0] = item(worker.route(index, ends(index), wants)?.as_ref())?;
                Ok(())
            });
        }
        let answer_run = |worker: &mut Worker, first: usize, column: &mut [T]| {
            let mut waiting = SmallMazes::new(worker.cpu, self.moves, wants);
            let mut places = Vec::new();
            for place in 0..column.len() {
                let index = first + place;
                let in_record = |error: Error| error.in_record(index);
                if worker.adds(index, ends(index), &mut waiting).map_err(in_record)? {
                    places.push(place);
                } else {
                    let route = worker.route(index, ends(index), wants);
                    column[place] = route.and_then(|route| item(route.as_ref())).map_err(in_record)?;
                }
                if waiting.is_full() || place + 1 == column.len() {
                    waiting.solve();
                    for (place, route) in places.drain(..).zip(waiting.routes()) {
                        column[place] = item(route).map_err(|error| error.in_record(first + place))?;
                    }
                    waiting.clear();
                }
            }
            Ok(())
        };
        self.each_run(column, 1, &answer_run)
    }

    /// The index of a record's maze.
    #[inline(always)]
    fn maze_of(&self, record: usize) -> usize {
        if self.count == 1 { 0 } else { record }
    }

    /// Calls `answer` with each record's `width` items of the column.
    fn each<T: Send>(
        &self,
        column: &mut [T],
        width: usize,
        answer: impl Fn(&mut Worker, usize, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        self.each_run(column, width, &|worker, first, column| {
            for (index, items) in (first..).zip(column.chunks_mut(width)) {
                answer(worker, index, items).map_err(|error| error.in_record(index))?;
            }
            Ok(())
        })
    }

    /// Calls `answer` in parallel with the index of a run's first record, and the run's items.
    fn each_run<T: Send>(&self, column: &mut [T], width: usize, answer: &AnswerRun<T>) -> Result<()> {
        let cells = self.size.0 * self.size.1;
        let count = column.len() / width;
        let done = AtomicUsize::new(0);
        let mazes = self.count;
        if !column.len().is_multiple_of(width) || (mazes != count && mazes != 1) {
            return Err(Error::usage(format!("there are {mazes} mazes, and the room is not for as many answers")));
        }
        let cpu = Cpu::detect();
        self.observer.track("solving", count, |progress| {
            pool::for_each_run(column, RUN.div_ceil(cells) * width, |first, column| {
                answer(&mut self.worker(cpu), first / width, column)?;
                progress.report(done.fetch_add(column.len() / width, Relaxed) + column.len() / width)
            })
        })
    }
}
