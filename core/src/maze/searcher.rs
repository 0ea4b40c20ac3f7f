//! Chooses the search that suits a maze.

use std::cell::RefCell;
use std::fmt;

use super::cell_set::CellSet;
use super::descent;
use super::grid::{Cell, Grid};
use super::route::Route;
use super::rules::Ties;
use super::search::dijkstra::{Dijkstra, Distances};
use super::search::frontier::Frontier;
use super::search::queue::Queue;
use super::search::reach::Reach;
use super::search::sweep::Sweep;
use super::search::task::{Found, Task};
use super::search::{planes, small};
use super::terrain::Terrain;
use super::trip::SMALL_MAP;
use crate::moves::{Direction, Length, Wants};
use crate::report::{Observer, Result};
use crate::system::Pages;
use crate::system::memory::{collect, keep_spare};
use crate::vector::Cpu;
use crate::vector::small_maze::{self, Cells, SIDE};

/// The time of one visit to a tile of the sweep, in cells visited by the queue.
const VISIT: usize = 8;
/// A thread keeps no more bytes of buffers between calls.
const MOST_KEPT: usize = 32 << 20;

/// Finds shortest paths in any grids. It keeps its buffers between calls, so keep one for each thread.
///
/// ```
/// use fewest_core::maze::{Grid, Searcher};
/// let mut searcher = Searcher::new();
/// for side in 1..100 {
///     let grid = Grid::from_fn(side, side, |_, _| true)?;
///     assert_eq!(searcher.distance(&grid, (0, 0), (side - 1, 0))?, Some(side as u32 - 1));
/// }
/// # Ok::<(), fewest_core::Error>(())
/// ```
pub struct Searcher {
    pub(super) cpu: Cpu,
    sweep: Sweep,
    queue: Queue,
    pub(super) dijkstra: Dijkstra,
    pub(super) frontier: Frontier,
    pub(super) reach: Reach,
    labels: Pages,
    layers: Box<[Cells; SIDE * SIDE]>,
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
    /// # use fewest_core::maze::{Grid, Searcher};
    /// let grid = Grid::from_fn(1, 4, |_, col| col != 2)?;
    /// assert_eq!(Searcher::new().distance(&grid, (0, 0), (0, 1))?, Some(1));
    /// assert_eq!(Searcher::new().distance(&grid, (0, 0), (0, 3))?, None);
    /// assert!(Searcher::new().distance(&grid, (0, 0), (0, 4)).is_err());
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn distance(&mut self, grid: &Grid, from: (usize, usize), to: (usize, usize)) -> Result<Option<u32>> {
        self.plain_distance(grid, from, to, &Observer::default())
    }

    fn plain_distance(&mut self, grid: &Grid, from: Cell, to: Cell, observer: &Observer) -> Result<Option<u32>> {
        self.work = 0;
        if !are_open(grid, from, to)? {
            return Ok(None);
        }
        if from == to {
            return Ok(Some(0));
        }
        if small::fits(grid) {
            return Ok(small_maze::distance(self.cpu, &small::cells(grid), small::place(from), small::place(to)));
        }
        if is_walled_in(grid, from, to) || is_walled_in(grid, to, from) {
            return Ok(None);
        }
        if suits_sweep(grid) {
            let allowed = allowed_visits(grid);
            let mut left = allowed;
            let swept = self.cpu.tuned(
                #[inline(always)]
                || self.sweep.distance(grid, from, to, &mut left, observer),
            );
            self.work = (allowed - left) * VISIT;
            if let Ok(distance) = swept {
                return Ok(distance);
            }
        }
        let distance = self.cpu.tuned(
            #[inline(always)]
            || self.queue.distance(grid, from, to, observer),
        )?;
        self.work += self.queue.visited + grid.cells() / 32;
        Ok(distance)
    }

    /// The alphabetically first shortest way between two cells. It answers `None` and fails as
    /// [`distance`](Self::distance) does.
    ///
    /// ```
    /// # use fewest_core::maze::{Grid, Searcher};
    /// use fewest_core::Direction::{Down, Right};
    /// let grid = Grid::from_fn(2, 2, |_, _| true)?;
    /// assert_eq!(Searcher::new().solve(&grid, (0, 0), (1, 1))?, Some(vec![Down, Right]));
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn solve(&mut self, grid: &Grid, from: (usize, usize), to: (usize, usize)) -> Result<Option<Vec<Direction>>> {
        are_open(grid, from, to)?;
        Ok(self
            .answer_plain(
                grid,
                [&CellSet::one(from), &CellSet::one(to)],
                (Wants::MOVES, Ties::First),
                &Observer::default(),
            )?
            .map(Route::directions))
    }

    pub(crate) fn on(cpu: Cpu) -> Self {
        keep_spare();
        Self {
            cpu,
            sweep: Sweep::default(),
            queue: Queue::default(),
            dijkstra: Dijkstra::default(),
            frontier: Frontier::default(),
            reach: Reach::default(),
            labels: Pages::default(),
            layers: Box::new([[0; 32]; SIDE * SIDE]),
            work: 0,
        }
    }

    /// What its buffers hold.
    #[inline]
    fn bytes(&self) -> usize {
        self.sweep.bytes()
            + self.queue.bytes()
            + self.dijkstra.bytes()
            + self.frontier.bytes()
            + self.reach.bytes()
            + self.labels.bytes().len()
    }

    #[cold]
    fn give_back_buffers(&mut self) {
        self.sweep = Sweep::default();
        self.queue = Queue::default();
        self.dijkstra = Dijkstra::default();
        self.frontier = Frontier::default();
        self.reach = Reach::default();
        self.labels = Pages::default();
    }

    /// Lends this thread's searcher.
    pub(crate) fn with<T>(cpu: Cpu, work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SEARCHER: RefCell<Searcher> = RefCell::default());
        SEARCHER.with(
            #[inline(always)]
            |searcher| match searcher.try_borrow_mut().as_deref_mut() {
                Ok(searcher) => {
                    searcher.cpu = cpu;
                    let result = work(searcher);
                    if searcher.bytes() > MOST_KEPT {
                        searcher.give_back_buffers();
                    }
                    result
                }
                // The one who has it is waiting in rayon, or called back from a caller's closure.
                Err(_) => work(&mut Self::on(cpu)),
            },
        )
    }

    /// The way between the nearest pair; among equally near starts, from the first. The cells must be
    /// within the grid, and open where there are several.
    #[inline]
    pub(crate) fn answer(
        &mut self,
        terrain: &Terrain,
        [starts, goals]: [&CellSet; 2],
        wants: Wants,
        observer: &Observer,
    ) -> Result<Option<Route>> {
        let grid = &terrain.grid;
        let route = match starts.only().zip(goals.only()) {
            Some((from, to)) if grid.cells() > SMALL_MAP && grid.is_open(from) && grid.is_open(to) => {
                self.trip(terrain, [from, to], wants, observer)
            }
            _ if terrain.is_plain() => self.answer_plain(grid, [starts, goals], (wants, terrain.ties), observer),
            _ => self.flood(terrain, [starts, goals], wants, observer),
        }?;
        match route {
            Some(route) if wants.ways => {
                Ok(Some(Route { ways: Some(Box::new(self.count_ways(terrain, [starts, goals], observer)?)), ..route }))
            }
            route => Ok(route),
        }
    }

    /// `answer` by Dijkstra's search, with a label for every cell.
    pub(super) fn flood(
        &mut self,
        terrain: &Terrain,
        [starts, goals]: [&CellSet; 2],
        wants: Wants,
        observer: &Observer,
    ) -> Result<Option<Route>> {
        self.work = 0;
        if starts.only().is_some_and(|start| !terrain.grid.is_open(start)) {
            return Ok(None);
        }
        let task = Task { terrain, goals, until: starts.only(), observer };
        let distances = self.dijkstra.distances(self.cpu, task, &mut self.labels)?;
        let length = |cell: Cell| distances.length(terrain.index(cell));
        let nearest = starts.iter().filter_map(|start| Some((length(start)?, start))).min();
        let descend = |(whole, start)| {
            descent::on_terrain(terrain, |cell, left| length(cell) == Some(left)).descend(start, whole, wants)
        };
        let route = nearest.map(descend).transpose();
        // A visit here takes several of the queue's, and every cell's exits are worked out first.
        self.work = 3 * self.dijkstra.visited + terrain.grid.cells() / 4;
        route
    }

    /// Every cell's distance to the nearest goal.
    pub(crate) fn field<'a>(
        &'a mut self,
        terrain: &'a Terrain,
        goals: &'a CellSet,
        observer: &'a Observer,
    ) -> Result<Distances<'a>> {
        self.dijkstra.distances(self.cpu, Task { terrain, goals, until: None, observer }, &mut self.labels)
    }

    /// The first of the cells that are farthest from the nearest of `sources`, and how far that is.
    pub(super) fn farthest(&mut self, terrain: &Terrain, sources: &CellSet) -> Result<Option<(Cell, Length)>> {
        let grid = &terrain.grid;
        if terrain.is_plain() && grid.rows().max(grid.cols()) <= planes::SIDE {
            return Ok(self.cpu.widened(
                #[inline(always)]
                || planes::farthest(grid, sources),
            ));
        }
        let observer = Observer::default();
        let field = self.field(terrain, sources, &observer)?;
        let farthest = (0..grid.cells())
            .rev()
            .filter_map(|index| Some((index, field.length(index)?)))
            .max_by_key(|&(_, length)| length);
        Ok(farthest.map(|(index, length)| ((index / grid.cols(), index % grid.cols()), length)))
    }

    pub(super) fn answer_plain(
        &mut self,
        grid: &Grid,
        [starts, goals]: [&CellSet; 2],
        (wants, ties): (Wants, Ties),
        observer: &Observer,
    ) -> Result<Option<Route>> {
        self.work = 0;
        if let Some((from, to)) = starts.only().zip(goals.only()) {
            if !wants.moves && !wants.next {
                return Ok(self
                    .plain_distance(grid, from, to, observer)?
                    .map(|distance| Route::of_length(from, Length::of(distance))));
            }
            if !are_open(grid, from, to)? {
                return Ok(None);
            }
            if small::fits(grid) && ties == Ties::First {
                let mut route = Route::default();
                let ends = [from, to].map(small::place);
                let is_solved = small::solve(self.cpu, &small::cells(grid), ends, wants, &mut self.layers, &mut route);
                return Ok(is_solved.then_some(route));
            }
            if let Some(route) = self.swept_route(grid, [from, to], (wants, ties), observer)?.answer() {
                return Ok(route);
            }
        }
        if [starts, goals].iter().any(|ends| ends.first().is_none_or(|end| !grid.is_open(end))) {
            return Ok(None);
        }
        let found = self.cpu.tuned(
            #[inline(always)]
            || self.queue.descend(grid, starts, goals, (wants, ties), observer),
        )?;
        self.work += self.queue.visited + grid.cells() / 32;
        Ok(found)
    }

    /// Between two open cells.
    fn swept_route(
        &mut self,
        grid: &Grid,
        [from, to]: [Cell; 2],
        (wants, ties): (Wants, Ties),
        observer: &Observer,
    ) -> Result<Found> {
        if is_walled_in(grid, from, to) || is_walled_in(grid, to, from) {
            return Ok(Found::NoWay);
        }
        if !suits_sweep(grid) {
            return Ok(Found::GaveUp);
        }
        let mut left = allowed_visits(grid);
        let found = self.cpu.tuned(
            #[inline(always)]
            || match self.sweep.label(grid, from, to, &mut left, observer) {
                Ok(Some(distance)) => descent::on_grid(grid, ties, self.sweep.is_at(grid, from, to))
                    .descend(from, Length::of(distance), wants)
                    .map(Found::Route),
                Ok(None) => Ok(Found::NoWay),
                Err(()) => Ok(Found::GaveUp),
            },
        );
        self.work = (allowed_visits(grid) - left) * VISIT;
        found
    }
}

impl Terrain {
    /// A shortest way between two cells, with the wanted parts. `None` if there is no way, or either
    /// is a wall; an error if either is outside the grid. See [`Terrain`] for an example.
    pub fn route(&self, from: (usize, usize), to: (usize, usize), wants: Wants) -> Result<Option<Route>> {
        are_open(&self.grid, from, to)?;
        let ends = [&CellSet::one(from), &CellSet::one(to)];
        Searcher::with(Cpu::detect(), |searcher| searcher.answer(self, ends, wants, &Observer::default()))
    }

    /// A shortest way from a cell to the nearest of `goals`. It answers `None` and fails as
    /// [`route`](Self::route) does.
    ///
    /// ```
    /// use fewest_core::{Wants, maze::{Grid, Terrain}};
    /// let terrain = Terrain::new(Grid::from_fn(1, 9, |_, _| true)?);
    /// assert_eq!(terrain.route_to_nearest((0, 5), &[(0, 0), (0, 8)], Wants::DISTANCE)?.unwrap().length().whole(), 3);
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn route_to_nearest(
        &self,
        from: (usize, usize),
        goals: &[(usize, usize)],
        wants: Wants,
    ) -> Result<Option<Route>> {
        self.grid.check_cell(from)?;
        let goals = self.goal_set(&mut collect(goals.iter().copied())?, self.grid.cells())?;
        Searcher::with(Cpu::detect(), |searcher| {
            searcher.answer(self, [&CellSet::one(from), &goals], wants, &Observer::default())
        })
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

#[inline]
pub(super) fn are_open(grid: &Grid, from: Cell, to: Cell) -> Result<bool> {
    grid.check_cell(from)?;
    grid.check_cell(to)?;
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
    let mut reached = bit(cell);
    let mut before = 0;
    while reached != before && reached & exits == 0 {
        before = reached;
        reached |= (reached << 8 | reached >> 8 | (reached & !RIGHT) << 1 | (reached & !LEFT) >> 1) & open;
    }
    reached & exits == 0
}

/// Giving up a sweep costs about a quarter of a search by queue, which keeps the time linear.
fn allowed_visits(grid: &Grid) -> usize {
    grid.cells() / (4 * VISIT) + 64
}

/// False for a thin maze, and for one where a sample finds corridors and no open 2x2 block.
pub(super) fn suits_sweep(grid: &Grid) -> bool {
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
