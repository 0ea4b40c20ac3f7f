//! The `route` command.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{PoisonError, RwLock};

use fewest_core::Message;
use fewest_core::Result;
use fewest_core::maze::Cell;
use fewest_core::maze::CellSet;
use fewest_core::maze::{Route, Router, Terrain};
use fewest_core::{Error, Wants, message};

use super::command::Command;
use super::setup::Setup;
use super::walks::{Written, advice, doubts, report};
use crate::format::answers::{Field, Place};
use crate::format::mazes::{Margin, MazeReader, Sketch};
use crate::format::queries::{Edit, Query, QueryReader, Request};
use crate::format::reader::Header;
use crate::pipeline::{Cost, Entry, Input, Job, Output, Tally, read_each};

/// A search that takes longer than writing so many bytes is a task of its own.
const SLOW_SEARCH: usize = 4096;

/// What the settings say about routes.
pub(super) struct RouteRules {
    pub wants: Wants,
    pub memory: u64,
    pub unit: usize,
    pub goes_closest: bool,
    pub has_metric: bool,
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
    is_picture: bool,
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
        for doubt in doubts(&record, rules.has_metric) {
            setup.observer.note(message!("{}: {}", file, Message::from(doubt)));
        }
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
            is_picture: record.is_picture,
            sketch: record.sketch,
            first,
            edited: RwLock::new(None),
            is_edited: AtomicBool::new(false),
        })
    }

    pub fn query_reader(&self, has_points: bool) -> QueryReader {
        let grid = self.first.router.terrain().grid();
        QueryReader::new(
            (grid.rows(), grid.cols()),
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
        let mut wants = self.rules.wants;
        // An edit may have brought costs, and then only the moves tell how many cells there are.
        wants.moves |= terrain.costs().is_some() && self.setup.printer.fields.contains(&Field::Cells);
        let found = self.route(&routers.router, query.ends, wants)?;
        for reading in &routers.readings {
            if self.route(reading, query.ends, wants)? != found {
                return Err(Margin::error());
            }
        }
        if let Some(other) = &query.other_map {
            out.tally.doubt(format!("a scenario names the map {other}, which is not the one given"));
        }
        let (route, goal) = found;
        out.tally.pictures += u64::from(self.is_picture);
        let walks =
            fewest_core::maze::Query { terrain, starts: &CellSet::one(query.ends[0]), goals: &CellSet::one(goal) };
        let written = Written { drawn: routers.router.terrain(), sketch: self.sketch.as_deref(), answer: None };
        report(&self.setup, &walks, written, route.as_ref(), entry, out)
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
        } else if self.rules.wants.moves {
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

    /// An end on a wall is no sign of a misreading where walls come and go, or the walker is wide.
    fn advice(&self, tally: &Tally) -> Option<Message> {
        advice(tally).filter(|_| !self.is_edited.load(Relaxed) && self.rules.unit == 1)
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
