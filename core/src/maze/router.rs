//! Many routes on one map: searches at first, and builds the index once that pays.
//!
//! Each step of preparation is taken when the searches so far have cost a fair share of it, so a
//! few queries never wait for an index and many lose little before it is there.

use std::fmt;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cell_set::CellSet;
use super::grid::{Cell, Grid};
use super::index::components::Components;
use super::index::dissect::{Dissection, dissect};
use super::index::labels::{Labels, Plan};
use super::measure;
use super::measure::{Measure, measure};
use super::route::Route;
use super::searcher::{Searcher, are_open};
use super::terrain::Terrain;
use crate::message;
use crate::moves::{Direction, Wants};
use crate::report::{Error, ErrorKind, Observer, Result, Setting};
use crate::system::memory::{filled, out_of_memory};
use crate::system::{BuildLock, pool};
use crate::vector::Cpu;

/// A lookup in the index, and building it for one cell, in cells visited by a search.
const LOOKUP: usize = 30;
const BUILD: usize = 300;
/// Labelling is due once searches have visited a cell for every so many distances of the index.
const DISTANCES_A_VISIT: usize = 32;
/// Queries in one task.
const RUN: usize = 64;

/// Answers many start-goal pairs on one map. Make it once and share it between threads.
///
/// It searches while queries are few, then builds an index in memory on every core, after which a
/// distance takes well under a microsecond. The answers are the same either way.
///
/// ```
/// use fewest_core::maze::{Grid, Router};
/// let grid = Grid::from_fn(50, 50, |row, col| col != 25 || row == 49)?;
/// let router = Router::new(&grid);
/// std::thread::scope(|scope| {
///     scope.spawn(|| assert_eq!(router.distance((0, 0), (0, 49)).unwrap(), Some(147)));
///     scope.spawn(|| assert_eq!(router.distance((0, 0), (0, 24)).unwrap(), Some(24)));
/// });
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Router {
    map: Arc<Map>,
    observer: Observer,
}

/// What clones share.
struct Map {
    terrain: Terrain,
    open_cells: usize,
    memory: u64,
    /// What searches have cost in cells visited: all of them, and those that found no way.
    work: AtomicUsize,
    futile_work: AtomicUsize,
    /// The work at which the next step toward the index is taken.
    due: AtomicUsize,
    components: OnceLock<Option<Components>>,
    /// Held while a step is taken.
    building: BuildLock,
    dissection: Mutex<Option<Dissection>>,
    /// It holds `None` if there can be no index.
    labels: OnceLock<Option<Labels>>,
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

    /// A router for any terrain, whose index may take `memory` bytes, or 2 GiB. Octile moves with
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
        let open_cells = terrain.grid.open_cells();
        let map = Map {
            // Cutting costs about 200 visits a cell.
            due: AtomicUsize::new(30 * open_cells + terrain.grid.cells() + 10_000),
            terrain,
            open_cells,
            memory: memory.unwrap_or(Self::DEFAULT_MEMORY),
            work: AtomicUsize::new(0),
            futile_work: AtomicUsize::new(0),
            components: OnceLock::new(),
            building: BuildLock::default(),
            dissection: Mutex::new(None),
            labels: OnceLock::new(),
        };
        Self { map: Arc::new(map), observer: Observer::default() }
    }

    /// The same router, sharing its index, with `observer` for its notes, its progress and its
    /// cancellation. That is cheap enough to do for each call.
    #[must_use]
    pub fn observed(&self, observer: Observer) -> Self {
        Self { map: self.map.clone(), observer }
    }

    /// The map.
    pub fn terrain(&self) -> &Terrain {
        &self.map.terrain
    }

    /// Builds the index now, so that no later query stalls for it. Returns whether there is one.
    pub fn prepare(&self) -> Result<bool> {
        Ok(self.advance(usize::MAX)?.is_some())
    }

    /// As [`Terrain::route`].
    #[inline]
    pub fn route(&self, from: (usize, usize), to: (usize, usize), wants: Wants) -> Result<Option<Route>> {
        let Map { terrain, open_cells, work, futile_work, .. } = &*self.map;
        if !are_open(&terrain.grid, from, to)? {
            return Ok(None);
        }
        // A path that fills much of the map is found sooner by a search than by a lookup a step.
        let is_searched_anyway =
            |route: &Route| wants.moves && terrain.is_plain() && route.length.whole as usize * LOOKUP > *open_cells;
        if let Some(labels) = self.labels()? {
            let length = |cell: Cell| {
                Cpu::detect().tuned(
                    #[inline(always)]
                    || labels.length(terrain, cell, to),
                )
            };
            let Some(route) = length(from).map(|length| Route::of_length(from, length)) else { return Ok(None) };
            if !is_searched_anyway(&route) {
                return route.descend_on(terrain, wants, |cell, left| length(cell) == Some(left)).map(Some);
            }
        } else if futile_work.load(Relaxed) > open_cells / 8
            && terrain.connects_as_grid()
            && let Some(components) = self.components()?
            && !components.connects(from, to)
        {
            return Ok(None);
        }
        let (found, cost) = Searcher::with(Cpu::detect(), |searcher| {
            (
                searcher.answer(terrain, [&CellSet::one(from), &CellSet::one(to)], wants, &self.observer),
                searcher.work + 20,
            )
        });
        let would_index_help = !matches!(&found, Ok(Some(route)) if is_searched_anyway(route));
        work.fetch_add(if would_index_help { cost } else { 0 }, Relaxed);
        futile_work.fetch_add(if matches!(found, Ok(None)) { cost } else { 0 }, Relaxed);
        found
    }

    /// Writes the distance between the start and the goal that `ends` gives for each index, on the
    /// current rayon pool. It fails, naming the record, if one of those is outside the map.
    pub fn distances_into<M: Measure>(
        &self,
        ends: impl Fn(usize) -> [(usize, usize); 2] + Sync,
        distances: &mut [M],
    ) -> Result<()> {
        measure::check::<M>(self.terrain().metric())?;
        self.each(distances, ends, Wants::DISTANCE, |route| measure(route.map(|route| route.length)))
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
        self.each(&mut routes, ends, wants, Ok).map(|()| routes)
    }

    /// Writes the distance from each of `cells` to each, a row for each start. It works out a field
    /// for each cell or uses the index, whichever is cheaper.
    pub fn matrix<M: Measure>(&self, cells: &[(usize, usize)], distances: &mut [M]) -> Result<()> {
        let terrain = self.terrain();
        let count = cells.len();
        measure::check::<M>(terrain.metric())?;
        if Some(distances.len()) != count.checked_mul(count) {
            return Err(Error::usage(format!("the matrix of {count} cells does not have {} items", distances.len())));
        }
        for (index, &cell) in (0..).zip(cells) {
            terrain.grid.check_cell(cell).map_err(|error| error.in_record(index))?;
        }
        let by_index = distances.len() * LOOKUP + if self.is_indexed() { 0 } else { BUILD * self.map.open_cells };
        if count == 0 || (by_index < 2 * count * self.map.open_cells && self.prepare()?) {
            return self.distances_into(|pair| [cells[pair / count], cells[pair % count]], distances);
        }
        let done = AtomicUsize::new(0);
        self.observer.track("solving", count, |progress| {
            pool::for_each_run(distances, count, |first, column| {
                Searcher::with(Cpu::detect(), |searcher| {
                    let goal = CellSet::one(cells[first / count]);
                    let field = searcher.field(terrain, &goal, &self.observer)?;
                    let lengths = cells.iter().map(|&cell| measure(field.length(terrain.index(cell))));
                    for (item, length) in column.iter_mut().zip(lengths) {
                        length.map(|length| *item = length)?;
                    }
                    Ok(())
                })?;
                progress.report(done.fetch_add(1, Relaxed) + 1)
            })
        })?;
        // A field gives the distances to a cell, which are a column.
        for row in 0..count {
            for col in 0..row {
                distances.swap(row * count + col, col * count + row);
            }
        }
        Ok(())
    }

    fn each<T: Send>(
        &self,
        column: &mut [T],
        ends: impl Fn(usize) -> [Cell; 2] + Sync,
        wants: Wants,
        item: impl Fn(Option<Route>) -> Result<T> + Sync,
    ) -> Result<()> {
        let done = AtomicUsize::new(0);
        let count = column.len();
        // Few queries may each be a long search.
        let run = if self.is_indexed() { 16 * RUN } else { (count / RUN).clamp(1, RUN) };
        self.observer.track("solving", count, |progress| {
            pool::for_each_run(column, run, |first, column| {
                for (index, slot) in (first..).zip(column.iter_mut()) {
                    let [from, to] = ends(index);
                    progress.check()?;
                    *slot = self.route(from, to, wants).and_then(&item).map_err(|error| error.in_record(index))?;
                }
                progress.report(done.fetch_add(column.len(), Relaxed) + column.len())
            })
        })
    }

    fn components(&self) -> Result<Option<&Components>> {
        if self.map.components.get().is_none() {
            let _building = self.map.building.take(&self.observer)?;
            if self.map.components.get().is_none() {
                let _ = self.map.components.set(Components::new(&self.terrain().grid).ok());
            }
        }
        Ok(self.map.components.get().and_then(Option::as_ref))
    }

    fn check_plain(&self) -> Result<()> {
        let advice = "this map has diagonals, costs or thin walls, so it is asked with `route`";
        if self.terrain().is_plain() { Ok(()) } else { Err(Error::usage(advice)) }
    }

    pub(crate) fn is_indexed(&self) -> bool {
        self.map.labels.get().is_some_and(Option::is_some)
    }

    /// What has answered the queries, in words.
    pub(crate) fn engine(&self) -> String {
        let labels = self.map.labels.get().and_then(Option::as_ref);
        labels.map_or("search".into(), |labels| format!("index of {:.1} MB", labels.bytes() as f64 / 1e6))
    }

    /// The index, if it is there or pays now.
    #[inline]
    fn labels(&self) -> Result<Option<&Labels>> {
        match self.map.labels.get() {
            Some(labels) => Ok(labels.as_ref()),
            None if self.map.work.load(Relaxed) < self.map.due.load(Relaxed) => Ok(None),
            None => self.advance(self.map.work.load(Relaxed)),
        }
    }

    /// Takes the steps toward the index that `work` has paid for.
    #[cold]
    fn advance(&self, work: usize) -> Result<Option<&Labels>> {
        let _building = self.map.building.take(&self.observer)?;
        let kept = || self.map.dissection.lock().unwrap_or_else(PoisonError::into_inner);
        let mut dissection = kept().take();
        if let Some(labels) = self.map.labels.get() {
            return Ok(labels.as_ref());
        }
        let labels = match self.build(&mut dissection, work) {
            Ok(None) if dissection.is_some() => {
                *kept() = dissection;
                return Ok(None);
            }
            Err(error) if error.kind() == ErrorKind::Memory => {
                self.observer.note(message!(
                    "the index of this map would not fit in {} or the memory at hand; going on by search",
                    Setting::MEMORY
                ));
                None
            }
            labels => labels?,
        };
        Ok(self.map.labels.get_or_init(|| labels).as_ref())
    }

    /// Gives `None` with a dissection if labelling does not pay yet, and with none if no index serves.
    fn build(&self, held: &mut Option<Dissection>, work: usize) -> Result<Option<Labels>> {
        let Map { terrain, open_cells, memory, due, .. } = &*self.map;
        let Some(narrowest) = Plan::new(terrain, 0) else { return Ok(None) };
        let room = memory.checked_sub(Plan::overhead(terrain, *open_cells)).ok_or_else(out_of_memory)?;
        let room = usize::try_from(room).unwrap_or(usize::MAX);
        let dissection = match held {
            Some(dissection) => dissection,
            None => held.insert(pool::on_own_pool(|| dissect(terrain, room / narrowest.width, &self.observer))?),
        };
        let plan = Plan::new(terrain, dissection.longest).filter(|plan| dissection.entries <= room / plan.width);
        let plan = plan.ok_or_else(out_of_memory)?;
        let labelling_due = dissection.entries / DISTANCES_A_VISIT;
        due.store(labelling_due, Relaxed);
        if work < labelling_due {
            return Ok(None);
        }
        let label = || {
            self.observer.track("building the index", dissection.entries, |progress| {
                Labels::new(terrain, dissection, plan, progress)
            })
        };
        pool::on_own_pool(label).map(Some)
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").field("engine", &self.engine()).finish_non_exhaustive()
    }
}
