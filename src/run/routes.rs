//! The `route` command.

use std::io::Write;

use fewest_core::internal::memory::{collect, filled, out_of_memory, push};
use fewest_core::internal::methods::*;
use fewest_core::internal::{Cell, CellSet, Message, Result, Walks};
use fewest_core::maze::{Measure, Metric, Router, Terrain};
use fewest_core::{Error, Event, Length, Wants, message};

use super::command::Command;
use super::options::Setup;
use super::summary::{Account, Summary};
use super::walks::{advice, doubts, report};
use crate::format::answers::grids::Value;
use crate::format::answers::{Field, Outcome, Place};
use crate::format::mazes::{Margin, MazeReader};
use crate::format::queries::{Query, QueryReader};
use crate::format::reader::Header;
use crate::pipeline::{Cost, Entry, Input, Job, Output, Stop, Tally, read_each, read_good_and_bad};
use crate::setting;

pub(super) struct RouteJob {
    setup: Setup,
    wants: Wants,
    /// The map's name, unless it has none that a scenario could give.
    name: Option<String>,
    router: Router,
    /// For a map with a margin: its two readings, which must agree with the first.
    readings: Vec<Router>,
    pub header: Option<Header>,
}

impl RouteJob {
    pub fn new(
        setup: Setup,
        wants: Wants,
        (map, mut reader): (Input, MazeReader),
        memory: Option<u64>,
        has_metric: bool,
    ) -> Result<Self> {
        let file = map.name().to_owned();
        let is_piped = map.is_stdin() || map.name().starts_with("/dev/");
        let mut found = None;
        read_each(map, &mut reader, &setup.observer, |_, record| match found.replace(record) {
            Some(_) => Err(Error::input("a map is one maze, and a second begins here")),
            None => Ok(()),
        })?;
        let record = found.ok_or_else(|| Error::input("the map is empty").in_file(&file))?;
        for doubt in doubts(&record, has_metric) {
            setup.observer.note(message!("{}: {}", file, Message::from(doubt)));
        }
        let share = memory.unwrap_or(Router::DEFAULT_MEMORY) / if record.margin.is_some() { 3 } else { 1 };
        let router = |terrain: Terrain| Router::on(terrain, Some(share)).observed(setup.observer.clone());
        let readings =
            record.margin.into_iter().flat_map(|margin| margin.readings).map(|maze| router(maze.terrain)).collect();
        Ok(Self {
            router: router(record.maze.terrain),
            readings,
            name: (!is_piped).then_some(file),
            setup,
            wants,
            header: None,
        })
    }

    fn query_reader(&self, has_points: bool) -> QueryReader {
        let grid = self.router.terrain().grid();
        QueryReader::new(
            (grid.rows(), grid.cols()),
            self.name.as_deref(),
            self.setup.printer.coordinates,
            has_points,
            self.header,
        )
    }

    /// A bad point has `error` for its row and its column.
    fn write_matrix<M: Measure + PartialEq>(
        &self,
        points: &[Result<Cell>],
        zero: M,
        length: impl Fn(M) -> Option<Length>,
        tally: &mut Tally,
        mut out: impl Write,
    ) -> Result<(), Stop> {
        let cells = collect(points.iter().map(|point| *point.as_ref().unwrap_or(&(0, 0))))?;
        let matrix = |router: &Router| {
            let mut matrix = filled(cells.len().checked_mul(cells.len()).ok_or_else(out_of_memory)?, zero)?;
            router.matrix(&cells, &mut matrix).map(|()| matrix)
        };
        let distances = matrix(&self.router)?;
        for reading in &self.readings {
            if matrix(reading)? != distances {
                return Err(Margin::fault().into());
            }
        }
        let printer = &self.setup.printer;
        let mut text = Vec::new();
        for (point, row) in points.iter().zip(distances.chunks(cells.len().max(1))) {
            text.clear();
            if let Err(error) = point {
                tally.bad += 1;
                if printer.json {
                    printer.print(Place::default(), Outcome::Error(error).into(), &mut text)?;
                    out.write_all(&text)?;
                    continue;
                }
            }
            let is_known = |col: usize| point.is_ok() && points[col].is_ok();
            for col in (0..row.len()).filter(|&col| is_known(col)) {
                tally.count(length(row[col]).map(|length| length.to_f64() as u64), self.setup.stats);
            }
            let value = |col: usize| {
                if is_known(col) { length(row[col]).map_or(Value::None, Value::Length) } else { Value::Error }
            };
            printer.grid((1, row.len()), b'\t', value, &mut text)?;
            if printer.json {
                // A list of the one row, less the outer brackets.
                text = [b"{\"distance\":", &text[1..text.len() - 1], b"}\n"].concat();
            }
            out.write_all(&text)?;
        }
        Ok(out.flush()?)
    }
}

pub(super) fn matrix(job: &RouteJob, points: Vec<Input>, keep_going: bool, out: impl Write) -> Result<Summary> {
    let setup = &job.setup;
    let began = std::time::Instant::now();
    let mut cells = Vec::new();
    let mut tally = Tally::default();
    if setup.printer.fields != [Field::Distance] || setup.shows_moves() {
        return Err(Error::usage(message!("{} prints distances, and no other field or picture", setting::MATRIX)));
    }
    for input in points {
        read_good_and_bad(input, &mut job.query_reader(true), &setup.observer, |_, point| {
            match &point {
                Err(error) if keep_going => setup.observer.tell(Event::BadRecord(error)),
                Err(error) => return Err(error.clone()),
                Ok(_) => {}
            }
            push(&mut cells, point.map(|point| point.ends[0]))
        })?;
    }
    let out = std::io::BufWriter::new(out);
    let terrain = job.router.terrain();
    // The matrix is held whole, so each item is as narrow as it can be.
    let written = match (terrain.metric(), terrain.costs()) {
        (Metric::Octile, _) => job.write_matrix(&cells, None, |length| length, &mut tally, out),
        (_, Some(_)) => {
            job.write_matrix(&cells, 0i64, |length| u64::try_from(length).ok().map(Length::of), &mut tally, out)
        }
        (_, None) => {
            job.write_matrix(&cells, 0i32, |length| u32::try_from(length).ok().map(Length::of), &mut tally, out)
        }
    };
    let is_complete = Stop::settle(written)?;
    tally.blocked = cells.iter().flatten().filter(|&&cell| !terrain.grid().is_open(cell)).count() as u64;
    if let Some(advice) = advice(&tally) {
        setup.observer.note(advice);
    }
    let account =
        Account { readings: Vec::new(), facts: job.facts(&tally), cpu: setup.tuning.cpu, time: began.elapsed() };
    let mut summary = Summary::new(&tally, Vec::new());
    if setup.stats && is_complete {
        summary.add_statistics(&tally, account);
    }
    Ok(summary)
}

impl Job for RouteJob {
    type Reader = QueryReader;

    fn reader(&self) -> QueryReader {
        self.query_reader(false)
    }

    fn cost(&self, _: &Query) -> Cost {
        let cells = self.router.terrain().grid().cells();
        // A search takes about as long as writing a byte for every 16 cells, and a path is a few sides long.
        let search = if self.router.is_indexed() { 0 } else { cells / 16 };
        let output = if self.setup.draw {
            cells
        } else if self.wants.moves {
            20 * cells.isqrt()
        } else {
            0
        };
        Cost { is_slow: search > 4096, bytes: search.min(4096) + output }
    }

    #[inline]
    fn answer(&self, query: &Query, entry: Entry, out: &mut Output) -> Result<()> {
        let [from, to] = query.ends;
        let terrain = self.router.terrain();
        let route = self.router.route(from, to, self.wants)?;
        for reading in &self.readings {
            if reading.route(from, to, self.wants)? != route {
                return Err(Margin::fault());
            }
        }
        if let Some(other) = &query.other_map {
            out.tally.doubt(format!("a scenario names the map {other}, which is not the one given"));
        }
        report(
            &self.setup,
            &Walks { terrain, starts: &CellSet::one(from), goals: &CellSet::one(to) },
            route.as_ref(),
            entry,
            out,
        )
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

    fn advice(&self, tally: &Tally) -> Option<Message> {
        advice(tally)
    }

    fn facts(&self, _: &Tally) -> Vec<(&'static str, String)> {
        let grid = self.router.terrain().grid();
        vec![
            ("map", format!("{}x{}, {} open cells", grid.rows(), grid.cols(), grid.open_cells())),
            ("engine", self.router.engine()),
        ]
    }
}
