//! Many routes on one map, which may change between them.

mod around;
mod bulk;
mod edit;
mod map;
mod saved;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use self::map::Map;
use super::cell_set::CellSet;
use super::descent;
use super::grid::{Cell, Grid};
use super::index::indexer::{Indexer, Subject};
use super::index::labels::Labels;
use super::route::Route;
use super::rules::Ties;
use super::search::task::Found;
use super::searcher::{Searcher, are_open};
use super::terrain::Terrain;
use super::trip::SMALL_MAP;
use crate::message;
use crate::moves::{Direction, Wants};
use crate::report::{Error, Observer, Result};
use crate::vector::Cpu;

/// A lookup in the index, and what any search costs to begin, in cells visited by a search.
const LOOKUP: usize = 30;
const BEGINNING: usize = 20;
/// Labelling the components costs a visit for every so many cells.
const CELLS_A_LABELLING_VISIT: usize = 32;

/// Answers trips on one map. Make it once and share it between threads.
///
/// A short trip costs what it covers, and an edit what it changes. Once long trips have been many, it
/// builds an index in memory on every core, after which a distance takes well under a microsecond. The
/// answers are the same either way.
///
/// ```
/// use fewest_core::{Wants, maze::{Grid, Metric, Router, Terrain, Ties}};
/// let grid = Grid::from_fn(50, 50, |row, col| col != 25 || row == 49)?;
/// let mut router = Router::on(Terrain::new(grid).with_moves(Metric::King, None).with_ties(Ties::Straight), None);
/// assert_eq!(router.route((0, 0), (0, 49), Wants::DISTANCE)?.unwrap().length().whole(), 98);
/// router.set((0, 25), 1)?;
/// assert!(router.route((0, 0), (0, 49), Wants::MOVES)?.unwrap().cells().all(|(row, _)| row == 0));
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Router {
    /// Clones share it until one of them is edited.
    map: Arc<Map>,
    observer: Observer,
}

impl Router {
    pub(crate) const DEFAULT_MEMORY: u64 = 2 << 30;

    /// A router for a copy of `grid`, whose index may take 2 GiB.
    pub fn new(grid: &Grid) -> Self {
        Self::with_memory(grid, Self::DEFAULT_MEMORY)
    }

    /// A router whose index may take `bytes`. If it would need more, every query is searched.
    ///
    /// ```
    /// # use fewest_core::maze::{Grid, Router};
    /// let router = Router::with_memory(&Grid::from_fn(9, 9, |_, _| true)?, 0);
    /// assert_eq!(router.distance((0, 0), (8, 8))?, Some(16));
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn with_memory(grid: &Grid, bytes: u64) -> Self {
        Self::on(Terrain::new(grid.clone()), Some(bytes))
    }

    /// A router for any terrain, whose index may take `memory` bytes, or 2 GiB; with 0 it never has one. Octile moves with
    /// costs have no index. Unless the terrain is a grid alone, ask it with [`route`](Self::route):
    /// [`distance`](Self::distance) and [`solve`](Self::solve) then fail.
    ///
    /// ```
    /// use fewest_core::{Wants, maze::{Grid, Metric, Router, Terrain}};
    /// let router = Router::on(Terrain::new(Grid::from_fn(9, 9, |_, _| true)?).with_moves(Metric::King, None), None);
    /// assert!(router.prepare()?);
    /// assert_eq!(router.route((0, 0), (8, 5), Wants::MOVES)?.unwrap().steps().len(), 8);
    /// let (mut distances, mut matrix) = ([0; 3], [0; 4]);
    /// router.distances_into(|query| [(0, 0), (query, 1)], &mut distances)?;
    /// router.matrix(&[(0, 0), (2, 7)], &mut matrix)?;
    /// assert_eq!((distances, matrix), ([1, 1, 2], [0, 7, 7, 0]));
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn on(terrain: Terrain, memory: Option<u64>) -> Self {
        let indexer = Indexer::new(memory.unwrap_or(Self::DEFAULT_MEMORY));
        Self { map: Arc::new(Map::new(terrain, indexer)), observer: Observer::default() }
    }

    /// The same router, sharing its index, with `observer` for its notes, its progress and its
    /// cancellation. That is cheap enough to do for each call.
    #[must_use]
    pub fn observed(&self, observer: Observer) -> Self {
        Self { map: self.map.clone(), observer }
    }

    /// The fewest moves between two cells. `None` if there is no way, or either is a wall; an error
    /// if either is outside the map. See [`Router`] for an example.
    pub fn distance(&self, from: (usize, usize), to: (usize, usize)) -> Result<Option<u32>> {
        self.check_plain()?;
        Ok(self.route(from, to, Wants::DISTANCE)?.map(|route| route.length.whole as u32))
    }

    /// The alphabetically first shortest way between two cells. It answers `None` and fails as
    /// [`distance`](Self::distance) does.
    ///
    /// ```
    /// # use fewest_core::maze::{Grid, Router};
    /// use fewest_core::Direction::{Left, Up};
    /// let router = Router::new(&Grid::from_fn(2, 2, |_, _| true)?);
    /// assert_eq!(router.solve((1, 1), (0, 0))?, Some(vec![Left, Up]));
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn solve(&self, from: (usize, usize), to: (usize, usize)) -> Result<Option<Vec<Direction>>> {
        self.check_plain()?;
        Ok(self.route(from, to, Wants::MOVES)?.map(Route::directions))
    }

    /// The map as it stands.
    pub fn terrain(&self) -> &Terrain {
        self.map.drawn()
    }

    /// Builds the index now, so that no later query stalls for it. Returns whether there is one.
    pub fn prepare(&self) -> Result<bool> {
        Ok(self.map.indexer.advance(self.subject(), usize::MAX)?.is_some())
    }

    /// As [`Terrain::route`].
    #[inline]
    pub fn route(&self, from: (usize, usize), to: (usize, usize), wants: Wants) -> Result<Option<Route>> {
        if !are_open(&self.map.terrain.grid, from, to)? {
            return Ok(None);
        }
        let ends = [from, to];
        if wants.ways {
            return self.route_with_ways(ends, wants);
        }
        let labels = self.map.indexer.labels(self.subject())?.filter(|_| !self.must_search(wants));
        match labels.and_then(|labels| self.look_up(labels, ends, wants).answer()) {
            Some(route) => Ok(route),
            None => Searcher::with(Cpu::detect(), |searcher| self.search(searcher, ends, wants)),
        }
    }

    /// `route`, unless that might take more than microseconds.
    #[inline]
    pub(crate) fn quick_route(&self, from: Cell, to: Cell, wants: Wants) -> Result<Option<Option<Route>>> {
        let terrain = &self.map.terrain;
        if !are_open(&terrain.grid, from, to)? {
            return Ok(Some(None));
        }
        let is_looked_up = !wants.moves && self.is_indexed();
        if is_looked_up || terrain.grid.cells() <= SMALL_MAP {
            return self.route(from, to, wants).map(Some);
        }
        Searcher::with(Cpu::detect(), |searcher| searcher.near_trip(terrain, [from, to], wants).map(Found::answer))
    }

    #[cold]
    fn route_with_ways(&self, [from, to]: [Cell; 2], wants: Wants) -> Result<Option<Route>> {
        let Some(route) = self.route(from, to, Wants { ways: false, ..wants })? else { return Ok(None) };
        let [starts, goals] = [from, to].map(CellSet::one);
        let ways = Searcher::with(Cpu::detect(), |searcher| {
            searcher.count_ways(&self.map.terrain, [&starts, &goals], &self.observer)
        })?;
        Ok(Some(Route { ways: Some(Box::new(ways)), ..route }))
    }

    fn subject(&self) -> Subject<'_> {
        Subject { terrain: &self.map.terrain, open_cells: self.map.open_cells, observer: &self.observer }
    }

    /// The index would give another straight path than jumping does.
    #[inline]
    fn must_search(&self, wants: Wants) -> bool {
        wants.moves && self.map.jumps(wants)
    }

    /// A path that fills much of the map is found sooner by a search than by a lookup a step.
    fn is_too_long_to_look_up(&self, route: &Route, wants: Wants) -> bool {
        let terrain = &self.map.terrain;
        wants.moves
            && terrain.is_plain()
            && terrain.ties == Ties::First
            && route.length.whole as usize * LOOKUP > self.map.open_cells
    }

    #[inline]
    fn look_up(&self, labels: &Labels, [from, to]: [Cell; 2], wants: Wants) -> Found {
        let terrain = &self.map.terrain;
        let mut fault = None;
        let mut length = |cell: Cell| {
            Cpu::detect()
                .tuned(
                    #[inline(always)]
                    || labels.length(terrain, cell, to),
                )
                .unwrap_or_else(|error| {
                    fault = Some(error);
                    None
                })
        };
        let found = match length(from) {
            None => Found::NoWay,
            Some(whole) if self.is_too_long_to_look_up(&Route::of_length(from, whole), wants) => Found::GaveUp,
            Some(whole) => {
                let slope = descent::on_terrain(terrain, |cell, left| length(cell) == Some(left));
                slope.far_sighted().descend(from, whole, wants).map_or(Found::GaveUp, Found::Route)
            }
        };
        fault.map_or(found, |fault| self.give_up_index(&fault))
    }

    #[cold]
    fn give_up_index(&self, fault: &Error) -> Found {
        if !self.map.indexer.is_damaged.swap(true, Relaxed) {
            self.observer.note(message!("{}; going on by search; remove the file to have it built again", fault));
        }
        Found::GaveUp
    }

    /// Only a far trip counts as work toward an index.
    fn search(&self, searcher: &mut Searcher, ends @ [from, to]: [Cell; 2], wants: Wants) -> Result<Option<Route>> {
        let map = &*self.map;
        if map.components.get().is_some_and(|components| !components.connects(from, to)) {
            return Ok(None);
        }
        if let Some(route) = searcher.near_trip(&map.terrain, ends, wants)?.answer() {
            return Ok(route);
        }
        let has_been_futile = map.futile_work.load(Relaxed) > map.terrain.grid.cells() / CELLS_A_LABELLING_VISIT;
        // Without the memory for the components, the search still answers.
        if has_been_futile && map.find_components().is_ok_and(|components| !components.connects(from, to)) {
            return Ok(None);
        }
        let route = searcher.far_trip(&map.terrain, map.ground(wants)?, ends, wants, &self.observer)?;
        let cost = searcher.work + BEGINNING;
        match &route {
            None => {
                map.futile_work.fetch_add(cost, Relaxed);
            }
            Some(route) if self.must_search(wants) || self.is_too_long_to_look_up(route, wants) => {}
            Some(_) => map.indexer.add_work(cost),
        }
        Ok(route)
    }

    fn check_plain(&self) -> Result<()> {
        let advice = "this map has diagonals, costs or thin walls, so it is asked with `route`";
        if self.terrain().is_plain() { Ok(()) } else { Err(Error::usage(advice)) }
    }

    /// The map as the walker finds it.
    pub(crate) fn walker_terrain(&self) -> &Terrain {
        &self.map.terrain
    }

    pub(crate) fn unit(&self) -> usize {
        self.map.unit
    }

    pub(crate) fn is_indexed(&self) -> bool {
        self.map.indexer.built().is_some()
    }

    /// What has answered the queries, in words.
    pub(crate) fn engine(&self) -> String {
        self.map
            .indexer
            .built()
            .map_or("search".into(), |labels| format!("index of {:.1} MB", labels.bytes() as f64 / 1e6))
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").field("engine", &self.engine()).finish_non_exhaustive()
    }
}
