//! Many routes on one map: searches at first, and builds the index once that pays.
//!
//! Each step of preparation is taken when the searches so far have cost a fair share of it, so a
//! few queries never wait for an index and many lose little before it is there.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::components::Components;
use super::dissect::{Dissection, dissect};
use super::grid::{Cell, Grid};
use super::labels::Labels;
use super::queue::walk;
use super::searcher::{Searcher, are_open};
use crate::direction::Direction;
use crate::error::Result;
use crate::event::{Event, Observer};
use crate::pool;
use crate::solution::{Solution, Wants};
use crate::vector::Cpu;

/// What the index needs besides its distances, while it is built, for each open cell.
const OVERHEAD: usize = 120;

/// Answers many start-goal pairs on one map. Make it once and share it between threads.
///
/// It searches while queries are few, then builds an index in memory on every core, after which a
/// distance takes well under a microsecond. The answers are the same either way.
///
/// ```
/// use fewest::maze::{Grid, Router};
/// let grid = Grid::from_fn(50, 50, |row, col| col != 25 || row == 49)?;
/// let router = Router::new(&grid);
/// std::thread::scope(|scope| {
///     scope.spawn(|| assert_eq!(router.distance((0, 0), (0, 49)).unwrap(), Some(147)));
///     scope.spawn(|| assert_eq!(router.distance((0, 0), (0, 24)).unwrap(), Some(24)));
/// });
/// # Ok::<(), fewest::Error>(())
/// ```
pub struct Router {
    grid: Grid,
    open_cells: usize,
    memory: u64,
    observer: Observer,
    /// What searches have cost in cells visited: all of them, and those that found no way.
    work: AtomicUsize,
    futile_work: AtomicUsize,
    components: OnceLock<Components>,
    /// These hold `None` if the index would not fit.
    dissection: OnceLock<Option<Dissection>>,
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
    /// # use fewest::maze::{Grid, Router};
    /// let router = Router::with_memory(&Grid::from_fn(9, 9, |_, _| true)?, 0);
    /// assert_eq!(router.distance((0, 0), (8, 8))?, Some(16));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn with_memory(grid: &Grid, bytes: u64) -> Self {
        Self::observed(grid.clone(), bytes, Observer::default())
    }

    /// The fewest moves between two cells. `None` if there is no way, or either is a wall; an error
    /// if either is outside the map. See [`Router`] for an example.
    pub fn distance(&self, from: (usize, usize), to: (usize, usize)) -> Result<Option<u32>> {
        Ok(self.answer(from, to, Wants::DISTANCE)?.map(|solution| solution.distance))
    }

    /// The alphabetically first shortest way between two cells. It answers `None` and fails as
    /// [`distance`](Self::distance) does.
    ///
    /// ```
    /// # use fewest::maze::{Grid, Router};
    /// use fewest::Direction::{Left, Up};
    /// let router = Router::new(&Grid::from_fn(2, 2, |_, _| true)?);
    /// assert_eq!(router.solve((1, 1), (0, 0))?, Some(vec![Left, Up]));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn solve(&self, from: (usize, usize), to: (usize, usize)) -> Result<Option<Vec<Direction>>> {
        Ok(self.answer(from, to, Wants::MOVES)?.map(|solution| solution.moves))
    }

    pub(crate) fn observed(grid: Grid, memory: u64, observer: Observer) -> Self {
        let (work, futile_work, components, dissection, labels) = Default::default();
        Self {
            open_cells: grid.open_cells(),
            grid,
            memory,
            observer,
            work,
            futile_work,
            components,
            dissection,
            labels,
        }
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    pub(crate) fn is_indexed(&self) -> bool {
        self.labels.get().is_some_and(Option::is_some)
    }

    /// What has answered the queries, in words.
    pub(crate) fn engine(&self) -> String {
        match self.dissection.get().and_then(Option::as_ref).filter(|_| self.is_indexed()) {
            Some(dissection) => {
                format!("index of {:.1} MB", (dissection.entries * Labels::width(dissection)) as f64 / 1e6)
            }
            None => "search".into(),
        }
    }

    #[inline]
    pub(crate) fn answer(&self, from: Cell, to: Cell, wants: Wants) -> Result<Option<Solution>> {
        if !are_open(&self.grid, from, to)? {
            return Ok(None);
        }
        if let Some(labels) = self.labels() {
            let is_at = |cell: Cell, distance: u32| labels.distance(cell, to) == Some(distance);
            return Ok(labels.distance(from, to).map(|distance| walk(&self.grid, from, distance, wants, is_at)));
        }
        if self.futile_work.load(Relaxed) > self.open_cells / 8
            && !self.components.get_or_init(|| Components::new(&self.grid)).connects(from, to)
        {
            return Ok(None);
        }
        let (found, work) = Searcher::with(Cpu::detect(), |searcher| {
            (searcher.answer(&self.grid, &[from], &[to], wants), searcher.work + 20)
        });
        self.work.fetch_add(work, Relaxed);
        let solution = found?.map(|(_, solution)| solution);
        self.futile_work.fetch_add(if solution.is_none() { work } else { 0 }, Relaxed);
        Ok(solution)
    }

    /// The index, if it is there or pays now.
    #[inline]
    fn labels(&self) -> Option<&Labels> {
        if let Some(labels) = self.labels.get() {
            return labels.as_ref();
        }
        // Cutting costs about 200 visits a cell, and labelling two visits a distance.
        let work = self.work.load(Relaxed);
        if work < 30 * self.open_cells + self.grid.cells() + 10_000 {
            return None;
        }
        let dissection = self.dissection.get_or_init(|| self.or_note(self.plan())).as_ref()?;
        if work < dissection.entries / 8 {
            return None;
        }
        self.labels.get_or_init(|| self.or_note(self.build(dissection))).as_ref()
    }

    fn plan(&self) -> Option<Dissection> {
        let overhead = OVERHEAD as u64 * self.open_cells as u64 + 4 * self.grid.cells() as u64;
        let room = usize::try_from(self.memory.checked_sub(overhead)?).unwrap_or(usize::MAX);
        pool::apart(|| dissect(&self.grid, room / 2)).filter(|plan| plan.entries * Labels::width(plan) <= room)
    }

    fn build(&self, dissection: &Dissection) -> Option<Labels> {
        let done = AtomicUsize::new(0);
        let progress = |more: usize| {
            self.observer.progress(
                "building the index",
                (done.fetch_add(more, Relaxed) + more) as u64,
                Some(dissection.entries as u64),
            )
        };
        let labels = pool::apart(|| Labels::new(&self.grid, dissection, &progress));
        self.observer.tell(Event::Finished);
        labels
    }

    fn or_note<T>(&self, step: Option<T>) -> Option<T> {
        if step.is_none() {
            self.observer.note("the index of this map would not fit in --memory; going on by search");
        }
        step
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").field("engine", &self.engine()).finish_non_exhaustive()
    }
}
