//! The commands on mazes and maps.

mod flags;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fewest_core::internal::memory::push;
use fewest_core::internal::methods::*;
use fewest_core::internal::{Coordinates, Remark, Result};
use fewest_core::maze::{Corners, Metric, Router, Ties};
use fewest_core::{Error, Notation, Wants, message};

use super::checking::answer_key;
use super::command::{check_output, run};
use super::fields;
use super::fields::FieldJob;
use super::index_file::with_index;
use super::matrix::matrix;
use super::maze_job::MazeJob;
use super::options::{Mode, Options, Setup};
use super::routes::{RouteJob, RouteRules};
use super::split::{Heading, split};
use super::summary::Summary;
use super::walks::{doubts, route_of};
use crate::format::answers::Field;
use crate::format::mazes::{Ends, Keys, MarginIs, Maze, MazeReader, Purpose, Rooms, Settings, string_reader};
use crate::format::queries::QueryReader;
use crate::format::reader::Header;
use crate::pipeline::{Input, read_each};
use crate::setting;

/// Solves or checks files of mazes, or answers routes on one map.
///
/// ```
/// use fewest::run::{Input, Mazes};
/// let mut mazes = Mazes::default();
/// (mazes.wall, mazes.floor) = (Some("0".into()), Some("1".into()));
/// let mut out = Vec::new();
/// mazes.solve([Input::text("level", "2 3\n110\n011\n")], &mut out)?;
/// assert_eq!(out, b"3\n");
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Mazes {
    /// What to print.
    pub options: Options,
    /// What the first line is, in place of detecting it.
    pub header: Option<Header>,
    /// The symbols for a wall, in place of `1*#%`.
    pub wall: Option<String>,
    /// The symbols for floor, in place of `0.`.
    pub floor: Option<String>,
    /// The symbols for the start, in place of `SsAa`.
    pub start_symbol: Option<String>,
    /// The symbols for the goal, in place of `EeGgTtBb`.
    pub goal_symbol: Option<String>,
    /// The start as `(row, col)` counted from `origin`, whatever the markers say.
    pub from: Option<(usize, usize)>,
    /// The goal, likewise.
    pub to: Option<(usize, usize)>,
    /// What the first row and column are called here, in queries and in paths: 0 or 1.
    pub origin: usize,
    /// Allow several starts and goals, and answer for the closest pair.
    pub nearest: bool,
    /// The bytes that the index of routes may take, in place of 2 GiB.
    pub memory: Option<u64>,
    /// Which cells are neighbours, in place of four.
    pub metric: Option<Metric>,
    /// Whether diagonals may cut corners, in place of the metric's default.
    pub corners: Option<Corners>,
    /// Symbols, or numbers, that are floor and cost from 1 to 255 to enter.
    pub costs: Vec<(String, u8)>,
    /// Each digit or number is its own cost, and 0 is a wall.
    pub cells_are_costs: bool,
    /// A cell is a whole number: 0 is floor and any other a wall. `wall` and `floor` are then lists.
    pub numbers: bool,
    /// What blank columns beside a maze are, where the answer depends on it.
    pub margin: Option<MarginIs>,
    /// Where the ends are, whatever the markers say.
    pub ends: Option<Ends>,
    /// More goals than `to`, for a field or with `nearest`.
    pub goals: Vec<(usize, usize)>,
    /// The maze's key or path in JSON, or its column in a table.
    pub column: Option<String>,
    /// The key or column of the start.
    pub from_key: Option<String>,
    /// That of the goal.
    pub to_key: Option<String>,
    /// Print each row of a table or each JSON record with the fields added.
    pub append: bool,
    /// A pixel that is darker than this, of 255, is a wall; in place of 128.
    pub threshold: Option<u8>,
    /// The side of a cell in pixels, in place of 1.
    pub cell: Option<usize>,
    /// Coloured pixels are floor, a green spot is the start and a red one the goal.
    pub marks: bool,
    /// The start's colour, in place of green: `red`, `green`, `blue`, `yellow` or `#rrggbb`. It implies `marks`.
    pub start_color: Option<String>,
    /// The goal's, in place of red.
    pub goal_color: Option<String>,
    /// Light pixels are walls.
    pub invert: bool,
    /// Whether transparent pixels are walls. Unless this is said they are floor, with a note.
    pub transparent_is_wall: Option<bool>,
    /// Cells are `(x, y)` here, in keys, in queries and in paths, and a size line has the width first.
    pub xy: bool,
    /// The path of the array of records in a JSON document, such as `data.levels`.
    pub records: Option<String>,
    /// What stands between the columns of a table, in place of detecting it.
    pub delimiter: Option<char>,
    /// The rows and columns of flat mazes, which have all their cells in one string or list.
    pub size: Option<(usize, usize)>,
    /// The input lists the walls of each room, whatever its name.
    pub rooms: Option<Rooms>,
    /// Which of several shortest ways is given.
    pub ties: Ties,
    /// The walker is a square of so many cells a side, named by its top left cell.
    pub unit: Option<usize>,
    /// Where a route has no way, go to the reachable cell that is nearest to its goal.
    pub closest: bool,
    /// A field has only the cells within this distance.
    pub limit: Option<f64>,
    /// A file for the index of routes. It is used if it is for this map, and otherwise built.
    pub index: Option<PathBuf>,
}

impl Mazes {
    /// Writes a line for each maze, in order. On an error, every answer before it has been written.
    /// See [`Mazes`] for an example.
    pub fn solve(&self, inputs: impl IntoIterator<Item = Input>, out: impl Write) -> Result<Summary> {
        run(self.job(Mode::Print, None)?, &self.options, inputs, Vec::new(), out)
    }

    /// Writes a verdict on each line of `answers`.
    ///
    /// ```
    /// # use fewest::run::{Input, Mazes};
    /// let mut out = Vec::new();
    /// Mazes::default().check(Input::text("in", "S.\n.E\n"), Input::text("out", "Right, Down\n"), &mut out)?;
    /// assert_eq!(out, b"ok\n");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn check(&self, input: Input, answers: Input, out: impl Write) -> Result<Summary> {
        run(self.job(Mode::Check, None)?, &self.options, [input], vec![answers], out)
    }

    /// [`check`](Self::check) for answers that are in the input itself, as
    /// [`Puzzles::check_column`](super::Puzzles::check_column) has them.
    pub fn check_column(&self, input: Input, answer: &str, out: impl Write) -> Result<Summary> {
        run(self.job(Mode::Check, Some(answer))?, &self.options, [input], Vec::new(), out)
    }

    /// Reads mazes that are each one string.
    pub(crate) fn string_reader(&self) -> Result<impl FnMut(&str) -> Result<Maze> + use<>> {
        self.settings(&self.setup(Mode::Print)?, self.purpose()).map(string_reader)
    }

    /// Writes a line for each file of answers, as [`Puzzles::grade`](super::Puzzles::grade) does.
    pub fn grade(&self, input: Input, answers: impl IntoIterator<Item = Input>, out: impl Write) -> Result<Summary> {
        run(self.job(Mode::Grade, None)?, &self.options, [input], answers.into_iter().collect(), out)
    }

    /// The mazes of an input. The first bad one is an error. See [`Maze`] for an example.
    pub fn read(&self, input: Input) -> Result<Vec<Maze>> {
        let setup = self.setup(Mode::Print)?;
        let mut mazes = Vec::new();
        let mut notes = BTreeSet::<&Remark>::new();
        read_each(input, &mut self.reader(&setup, self.purpose())?, &setup.observer, |_, record| {
            notes.extend(doubts(&record, self.metric.is_some()));
            if record.margin.is_some() {
                route_of(&setup, &record, Wants::DISTANCE)?;
            }
            push(&mut mazes, record.maze)
        })?;
        for note in notes {
            setup.observer.note(note);
        }
        Ok(mazes)
    }

    /// Each record as a file of its own, as [`Puzzles::split`](super::Puzzles::split) gives them.
    pub fn split(&self, input: Input) -> Result<Vec<Vec<u8>>> {
        let settings = self.settings(&self.setup(Mode::Print)?, self.purpose())?;
        let heading = |reader: &MazeReader| {
            if reader.is_one_record() {
                Heading::Whole
            } else if reader.has_count() {
                Heading::Count
            } else if reader.has_header_row() {
                Heading::Names
            } else {
                Heading::None
            }
        };
        split(input, || MazeReader::new(settings.clone()), heading)
    }

    /// Writes each cell's distance to the nearest goal, or with [`Field::Next`] its first move: a
    /// line a row, and an empty line between mazes.
    ///
    /// ```
    /// # use fewest::run::{Input, Mazes};
    /// let mut out = Vec::new();
    /// Mazes::default().fields([Input::text("level", "..\n#E\n")], &mut out)?;
    /// assert_eq!(out, b"2 1\n-1 0\n");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn fields(&self, inputs: impl IntoIterator<Item = Input>, out: impl Write) -> Result<Summary> {
        fields::print(self.field_job()?, &self.options, inputs, out)
    }

    /// Writes the [`fields`](Self::fields) of mazes of one size as a `.npy` array, `(N, rows, cols)`.
    pub fn save_fields(&self, inputs: impl IntoIterator<Item = Input>, path: impl AsRef<Path>) -> Result<Summary> {
        fields::save(self.field_job()?, &self.options, inputs, path.as_ref())
    }

    /// Writes a line for each query on one map.
    ///
    /// ```
    /// # use fewest::run::{Input, Mazes};
    /// let (map, queries) = (Input::text("map", ".#.\n...\n"), Input::text("queries", "0 0 0 2\n"));
    /// let mut out = Vec::new();
    /// Mazes::default().route(map, [queries], &mut out)?;
    /// assert_eq!(out, b"4\n");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn route(&self, map: Input, queries: impl IntoIterator<Item = Input>, out: impl Write) -> Result<Summary> {
        let mut queries = Vec::from_iter(queries);
        let job = self.route_job(map, &mut queries)?;
        run(job, &self.options, queries, Vec::new(), out)
    }

    /// Writes a line for each point, `ROW COL`, with its distances to every point.
    ///
    /// ```
    /// # use fewest::run::{Input, Mazes};
    /// let mut out = Vec::new();
    /// Mazes::default().matrix(Input::text("map", ".#.\n...\n"), [Input::text("points", "0 0\n0 2\n")], &mut out)?;
    /// assert_eq!(out, b"0\t4\n4\t0\n");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn matrix(&self, map: Input, points: impl IntoIterator<Item = Input>, out: impl Write) -> Result<Summary> {
        let mut points = Vec::from_iter(points);
        if self.closest {
            return Err(Error::usage(message!("{} cannot go with {}", setting::MATRIX, setting::CLOSEST)));
        }
        matrix(&self.route_job(map, &mut points)?, points, self.options.keep_going, out)
    }

    fn purpose(&self) -> Purpose {
        if self.nearest { Purpose::Nearest } else { Purpose::Pair }
    }

    fn coordinates(&self) -> Coordinates {
        Coordinates { origin: self.origin, is_xy: self.xy }
    }

    fn setup(&self, mode: Mode) -> Result<Setup> {
        if self.options.notation == Notation::Tiles {
            return Err(Error::usage(message!("a maze has no tiles for {}", setting::NOTATION)));
        }
        let has = |field: Field| field != Field::Board && !field.is_bound();
        self.options.resolve("a maze", has, self.coordinates(), self.metric.unwrap_or_default(), mode)
    }

    fn wants(&self, setup: &Setup) -> Wants {
        let mut wants = setup.printer.wants(self.cells_are_costs || !self.costs.is_empty());
        wants.moves |= setup.shows_moves();
        wants
    }

    fn job(&self, mode: Mode, answer: Option<&str>) -> Result<MazeJob> {
        let setup = self.setup(mode)?;
        let mut flags = self.flags(&setup, self.purpose())?;
        let answer = answer.map(|key| answer_key(key, &self.column)).transpose()?;
        flags.keys = flags.keys.map(|keys| Keys { answer, ..keys });
        Ok(MazeJob {
            settings: Arc::new(Settings::new(flags)?),
            wants: self.wants(&setup),
            has_metric: self.metric.is_some(),
            setup,
        })
    }

    fn field_job(&self) -> Result<FieldJob> {
        let has = |field: Field| matches!(field, Field::Distance | Field::Next);
        let setup = self.options.resolve(
            "a field of distances",
            has,
            self.coordinates(),
            self.metric.unwrap_or_default(),
            Mode::Print,
        )?;
        if self.append || (setup.printer.fields.len() > 1 && !setup.printer.json) {
            return Err(Error::usage(message!(
                "a field prints either distance or next, or with {} both, and is not appended",
                setting::JSON
            )));
        }
        Ok(FieldJob::new(self.settings(&setup, Purpose::Field)?, setup, self.metric.is_some(), self.limit))
    }

    fn route_job(&self, map: Input, queries: &mut Vec<Input>) -> Result<RouteJob> {
        if map.is_stdin() && queries.iter().any(Input::is_stdin) {
            return Err(Error::usage("the map and the queries cannot both be standard input"));
        }
        check_output(self.options.image.as_deref(), std::slice::from_ref(&map))?;
        if let Some(input) =
            queries.iter().chain([&map]).find(|input| self.index.as_ref().is_some_and(|index| input.is_at(index)))
        {
            return Err(Error::usage(message!(
                "{} would overwrite the input {}; give it another name",
                setting::INDEX,
                input.name()
            )));
        }
        let setup = self.setup(Mode::Print)?;
        let mut flags = self.flags(&setup, Purpose::Map)?;
        if self.header == Some(Header::Names) && !queries.is_empty() {
            check_output(self.options.image.as_deref(), queries)?;
            let (first_line, first) = queries.remove(0).peek()?;
            flags.may_lack_names = QueryReader::is_header(&first_line);
            queries.insert(0, first);
        }
        let reader = MazeReader::new(Arc::new(Settings::new(flags)?));
        let rules = RouteRules {
            wants: self.wants(&setup),
            memory: self.memory.unwrap_or(Router::DEFAULT_MEMORY),
            unit: self.unit.unwrap_or(1),
            goes_closest: self.closest,
            has_metric: self.metric.is_some(),
            header: self.header,
        };
        let mut job = RouteJob::new(setup, rules, map, reader)?;
        if let Some(path) = &self.index {
            job.first.router = with_index(&job.first.router, path, &job.setup.observer)?;
        }
        Ok(job)
    }

    fn reader(&self, setup: &Setup, purpose: Purpose) -> Result<MazeReader> {
        self.settings(setup, purpose).map(MazeReader::new)
    }

    fn settings(&self, setup: &Setup, purpose: Purpose) -> Result<Arc<Settings>> {
        Settings::new(self.flags(setup, purpose)?).map(Arc::new)
    }
}
