//! A question about one maze: the way from any of some cells to any of some others.

use std::borrow::Cow;

use super::cell_set::CellSet;
use super::engine::{self, Attempt, Engine, Knowledge};
use super::grid::{Cell, Grid};
use super::route::Route;
use super::scratch::Scratch;
use super::small_mazes::SmallMazes;
use super::terrain::Terrain;
use crate::moves::Wants;
use crate::report::{Error, Observer, Result};
use crate::system::memory::collect;

/// A terrain with its starts and its goals. Ends that are walls are ignored, and one outside the grid is an error.
///
/// ```
/// use fewest_core::{Observer, Wants, maze::{CellSet, Engine, Grid, Query, Terrain}};
/// let terrain = Terrain::new(Grid::from_fn(1, 9, |_, _| true)?);
/// let query = Query { terrain: &terrain, starts: &CellSet::of([(0, 0), (0, 5)])?, goals: &CellSet::one((0, 8)) };
/// let route = query.route(Wants::MOVES, &Observer::default())?.expect("there is a way");
/// assert_eq!((route.start(), route.length().whole()), ((0, 5), 3));
/// assert_eq!(query.route_by(Engine::Dial, Wants::MOVES)?, Some(route));
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// The cells and the rules.
    pub terrain: &'a Terrain,
    /// Where a way may begin.
    pub starts: &'a CellSet,
    /// Where it may end.
    pub goals: &'a CellSet,
}

impl Query<'_> {
    /// The way between the nearest pair of a start and a goal, with the wanted parts; among equally near starts,
    /// from the first. `None` if there is no way.
    pub fn route(self, wants: Wants, observer: &Observer) -> Result<Option<Route>> {
        let known = Knowledge { is_uniform: self.terrain.costs.is_empty(), keeps_jump_lines: false };
        self.between_open_cells(wants, observer, &|query, scratch| {
            let near = query.pair().and_then(|ends| engine::for_near_ends(query.terrain, ends));
            match scratch.try_each(&[near], query, None, wants, observer)? {
                Some(answer) => Ok(answer),
                None => scratch.search(query, known, None, wants, observer),
            }
        })
    }

    /// [`route`](Self::route) by one engine, for tests and benchmarks. It fails unless the engine
    /// [`accepts`](Engine::accepts) the query, and where the engine has too little memory of its own.
    pub fn route_by(self, engine: Engine, wants: Wants) -> Result<Option<Route>> {
        if !engine.accepts(self, wants) {
            return Err(declined(engine));
        }
        self.between_open_cells(wants, &Observer::default(), &|query, scratch| query.force(engine, wants, scratch))
    }

    /// The answer of an engine that accepts this query, whose ends are open.
    pub(super) fn force(self, engine: Engine, wants: Wants, scratch: &mut Scratch) -> Result<Option<Route>> {
        if let (Engine::Lockstep | Engine::BellmanFord, Some(ends)) = (engine, self.pair()) {
            let mut mazes = SmallMazes::new(scratch.cpu, (self.terrain.metric(), Some(self.terrain.corners)), wants);
            mazes.push(self.terrain, ends);
            mazes.solve_by(engine);
            return Ok(mazes.routes().next().flatten().cloned());
        }
        let answer = scratch.try_each(&[Some(Attempt::unlimited(engine))], self, None, wants, &Observer::default())?;
        answer.ok_or_else(|| declined(engine))
    }

    /// Gives `search` the query without its ends on walls, and adds the number of ways to its route.
    #[inline(always)]
    fn between_open_cells(
        self,
        wants: Wants,
        observer: &Observer,
        search: &dyn Fn(Query, &mut Scratch) -> Result<Option<Route>>,
    ) -> Result<Option<Route>> {
        super::descent::check_ties(self.terrain, wants)?;
        let starts = &*open_cells(&self.terrain.grid, self.starts)?;
        let goals = &*open_cells(&self.terrain.grid, self.goals)?;
        if starts.is_empty() || goals.is_empty() {
            return Ok(None);
        }
        let query = Query { starts, goals, ..self };
        let mut route = Scratch::with(|scratch| search(query, scratch))?;
        if let Some(route) = route.as_mut().filter(|route| wants.ways && route.ways.is_none()) {
            route.ways = Some(query.count_ways(observer)?);
        }
        Ok(route)
    }

    /// The start and the goal, if there is one of each.
    #[inline(always)]
    pub(super) fn pair(self) -> Option<[Cell; 2]> {
        Some([self.starts.only()?, self.goals.only()?])
    }
}

fn declined(engine: Engine) -> Error {
    Error::usage(format!("the engine {engine:?} cannot answer this query"))
}

/// Those of `cells` that are no walls. It fails if one is outside the grid.
#[inline(always)]
pub(super) fn open_cells<'a>(grid: &Grid, cells: &'a CellSet) -> Result<Cow<'a, CellSet>> {
    if cells.only().is_some_and(|cell| grid.is_open(cell)) {
        Ok(Cow::Borrowed(cells))
    } else {
        without_walls(grid, cells)
    }
}

fn without_walls<'a>(grid: &Grid, cells: &'a CellSet) -> Result<Cow<'a, CellSet>> {
    if cells.words().all(|((row, first), bits)| bits & !grid.word(row, first as isize) == 0) {
        return Ok(Cow::Borrowed(cells));
    }
    cells.iter().try_for_each(|cell| grid.check_cell(cell))?;
    CellSet::of(cells.iter().filter(|&cell| grid.is_open(cell))).map(Cow::Owned)
}

/// Whether both cells are open. It fails if either is outside the grid.
#[inline]
pub(super) fn are_open(grid: &Grid, from: Cell, to: Cell) -> Result<bool> {
    grid.check_cell(from)?;
    grid.check_cell(to)?;
    Ok(grid.is_open(from) && grid.is_open(to))
}

impl Terrain {
    /// A shortest way between two cells, with the wanted parts. `None` if there is no way, or either
    /// is a wall; an error if either is outside the grid. See [`Terrain`] for an example.
    pub fn route(&self, from: (usize, usize), to: (usize, usize), wants: Wants) -> Result<Option<Route>> {
        self.observed_route([from, to], wants, &Observer::default())
    }

    pub(super) fn observed_route(&self, ends: [Cell; 2], wants: Wants, observer: &Observer) -> Result<Option<Route>> {
        are_open(&self.grid, ends[0], ends[1])?;
        let [starts, goals] = &ends.map(CellSet::one);
        Query { terrain: self, starts, goals }.route(wants, observer)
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
        let goals = &self.goal_set(&mut collect(goals.iter().copied())?)?;
        Query { terrain: self, starts: &CellSet::one(from), goals }.route(wants, &Observer::default())
    }

    /// The goals that are no walls. It fails if one is outside the grid.
    pub(super) fn goal_set(&self, goals: &mut [Cell]) -> Result<CellSet> {
        goals.iter().try_for_each(|&goal| self.grid.check_cell(goal))?;
        goals.sort_unstable();
        CellSet::of(goals.iter().copied().filter(|&goal| self.grid.is_open(goal)))
    }
}
