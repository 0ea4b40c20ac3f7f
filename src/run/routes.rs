//! The `route` command.

use fewest_core::Result;
use fewest_core::maze::Cell;
use fewest_core::maze::CellSet;
use fewest_core::maze::{Metric, Route, Router, Terrain};
use fewest_core::{Error, Wants};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, PoisonError, RwLock};

use super::command::Command;
use super::setup::Setup;
use super::walks::{Written, report};
use crate::format::answers::Place;
use crate::format::mazes::{Margin, MazeReader, Sketch, refuse_water};
use crate::format::queries::{Edit, Query, QueryReader, Request};
use crate::format::reader::Header;
use crate::pipeline::{Cost, Entry, Input, Job, Output, Tally, read_each};

/// A search that takes longer than writing so many bytes is a task of its own.
const SLOW_SEARCH: usize = 4096;

/// Older scenarios give their lengths to two decimals, and took the root of 2 to be 1.414.
const LENGTH_TOLERANCE: (f64, f64) = (0.01, 2e-4);

/// What the settings say about routes.
pub(super) struct RouteRules {
    /// Whether ends on walls are no sign that the map is misread.
    pub trusts_walls: bool,
    pub memory: u64,
    pub unit: usize,
    pub goes_closest: bool,
    pub header: Option<Header>,
}

#[derive(Clone)]
pub(super) struct Routers {
    pub router: Router,
    /// For a map with a margin: its two readings, which must agree with the first.
    pub readings: Vec<Router>,
}

pub(super) struct RouteJob {
    pub setup: Setup,
    rules: RouteRules,
    /// The map's name, unless it has none that a scenario could give.
    name: Option<String>,
    water: Option<Box<CellSet>>,
    /// The map under the rules of a scenario, once one has named another map.
    octile: OnceLock<Router>,
    sketch: Option<Box<Sketch>>,
    /// The map as it was read. Until there is an edit, threads share it without a lock.
    pub first: Routers,
    edited: RwLock<Option<Routers>>,
    is_edited: AtomicBool,
}

impl RouteJob {
    pub fn new(setup: Setup, rules: RouteRules, map: Input, reader: MazeReader) -> Result<Self> {
        let file = map.name().to_owned();
        let is_piped = map.is_stdin() || map.name().starts_with("/dev/");
        let mut found = None;
        read_each(map, reader, &setup.observer, |_, record| match found.replace(record) {
            Some(_) => Err(Error::input("a map is one maze, and a second begins here")),
            None => Ok(()),
        })?;
        let record = found.ok_or_else(|| Error::input("the map is empty").in_file(&file))?;
        let share = rules.memory / if record.margin.is_some() { 3 } else { 1 };
        let router =
            |terrain: Terrain| Router::on(terrain, Some(share)).observed(setup.observer.clone()).with_unit(rules.unit);
        let readings = record.margin.into_iter().flat_map(|margin| margin.readings);
        let first = Routers {
            readings: readings.map(|maze| router(maze.terrain)).collect::<Result<_>>()?,
            router: router(record.maze.terrain)?,
        };
        Ok(Self {
            setup,
            rules,
            name: (!is_piped).then_some(file),
            water: record.water,
            octile: OnceLock::new(),
            sketch: record.sketch,
            first,
            edited: RwLock::new(None),
            is_edited: AtomicBool::new(false),
        })
    }

    pub fn query_reader(&self, has_points: bool) -> QueryReader {
        QueryReader::new(
            (&self.first.router, self.rules.trusts_walls),
            self.name.as_deref(),
            self.setup.printer.coordinates,
            has_points,
            self.rules.header,
        )
    }

    /// Lends the map as it stands.
    #[inline]
    fn with_routers<T>(&self, work: impl FnOnce(&Routers) -> T) -> T {
        let edited = self.is_edited.load(Relaxed).then(|| self.edited.read().unwrap_or_else(PoisonError::into_inner));
        work(edited.as_ref().and_then(|edited| edited.as_ref()).unwrap_or(&self.first))
    }

    /// The route, and where it ends.
    #[inline]
    fn route(&self, router: &Router, [from, to]: [Cell; 2], wants: Wants) -> Result<(Option<Route>, Cell)> {
        let route = router.route(from, to, wants)?;
        if route.is_none()
            && self.rules.goes_closest
            && let Some(closest) = router.closest(from, to)?
        {
            return Ok((router.route(from, closest, wants)?, closest));
        }
        Ok((route, to))
    }

    #[inline]
    fn answer_query(&self, routers: &Routers, query: &Query, entry: Entry, out: &mut Output) -> Result<()> {
        let terrain = routers.router.walker_terrain();
        let wants = self.setup.wants_on(terrain);
        self.refuse_water(routers, query.ends)?;
        let found = self.route(&routers.router, query.ends, wants)?;
        for reading in &routers.readings {
            if self.route(reading, query.ends, wants)? != found {
                return Err(Margin::error());
            }
        }
        let (route, goal) = found;
        if let Some((name, length)) = query.other_map.as_deref().filter(|_| !self.is_edited.load(Relaxed)) {
            self.check_scenario(name, *length, query.ends, route.as_ref())?;
        }
        let walks =
            fewest_core::maze::Query { terrain, starts: &CellSet::one(query.ends[0]), goals: &CellSet::one(goal) };
        let written = Written { drawn: routers.router.terrain(), sketch: self.sketch.as_deref(), answer: None };
        report(&self.setup, &walks, written, route.as_ref(), entry, out)
    }

    pub fn refuse_water(&self, routers: &Routers, ends: [Cell; 2]) -> Result<()> {
        let grid = routers.router.terrain().grid();
        self.water.as_ref().map_or(Ok(()), |water| refuse_water(water, grid, ends.into_iter()))
    }

    /// Refuses a row that names another map, unless its length is the one that was found, or the octile one.
    fn check_scenario(&self, name: &str, length: f64, [from, to]: [Cell; 2], found: Option<&Route>) -> Result<()> {
        let (least, share) = LENGTH_TOLERANCE;
        let fits = |route: Option<&Route>| {
            route.is_some_and(|route| (route.length().to_f64() - length).abs() <= least + share * length)
        };
        let octile = || {
            let terrain = Terrain::new(self.first.router.terrain().grid().clone()).with_moves(Metric::Octile, None);
            Router::on(terrain, Some(self.rules.memory))
        };
        if fits(found) || fits(self.octile.get_or_init(octile).route(from, to, Wants::DISTANCE)?.as_ref()) {
            return Ok(());
        }
        Err(Error::usage(format!(
            "this scenario is for the map {name}, and its length of {length} does not fit the one given; give that map, or give this one that name"
        )))
    }

    fn search_cost(&self, router: &Router, [from, to]: [Cell; 2]) -> usize {
        let spread = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1));
        // A search takes about as long as writing a byte for every 16 cells of the map, unless it is near.
        if router.index_bytes().is_some() {
            0
        } else {
            (router.terrain().grid().cells() / 16).min(spread.saturating_mul(4 * spread) + 256)
        }
    }
}

impl Job for RouteJob {
    type Reader = QueryReader;

    fn reader(&self) -> QueryReader {
        self.query_reader(false)
    }

    fn cost(&self, request: &Request) -> Cost {
        let Request::Query(query) = request else { return Cost { is_slow: true, bytes: 0 } };
        let cells = self.first.router.terrain().grid().cells();
        let search = self.with_routers(|routers| self.search_cost(&routers.router, query.ends));
        // A path is a few sides long.
        let output = if self.setup.draw || self.sketch.is_some() {
            cells
        } else if self.setup.wants(true).moves {
            20 * cells.isqrt()
        } else {
            0
        };
        Cost { is_slow: search > SLOW_SEARCH, bytes: search.min(SLOW_SEARCH) + output }
    }

    fn is_edit(&self, request: &Request) -> bool {
        matches!(request, Request::Edit(_))
    }

    fn edit(&self, request: &Request) -> Result<()> {
        let &Request::Edit(Edit { corner, size, cost }) = request else { return Ok(()) };
        let mut edited = self.edited.write().unwrap_or_else(PoisonError::into_inner);
        let Routers { router, readings } = edited.get_or_insert_with(|| self.first.clone());
        self.is_edited.store(true, Relaxed);
        for router in readings.iter_mut().chain([router]) {
            router.patch(corner, size, |_, _| cost)?;
        }
        Ok(())
    }

    #[inline]
    fn answer(&self, request: &Request, entry: Entry, out: &mut Output) -> Result<()> {
        let Request::Query(query) = request else { return Ok(()) };
        self.with_routers(|routers| self.answer_query(routers, query, entry, out))
    }

    fn refuse(&self, error: &Error, place: Place, out: &mut Output) {
        self.setup.refuse(error, place, out);
    }

    fn needs_entries(&self) -> bool {
        self.setup.needs_entries()
    }
}

impl Command for RouteJob {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn facts(&self, _: &Tally) -> Vec<(&'static str, String)> {
        self.with_routers(|Routers { router, .. }| {
            let grid = router.terrain().grid();
            vec![
                ("map", format!("{}x{}, {} open cells", grid.rows(), grid.cols(), grid.open_cells())),
                (
                    "engine",
                    router
                        .index_bytes()
                        .map_or("search".into(), |bytes| format!("index of {:.1} MB", bytes as f64 / 1e6)),
                ),
            ]
        })
    }
}
