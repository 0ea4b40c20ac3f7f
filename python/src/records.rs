//! Boards and mazes from files and from the generators. Settings come as a dictionary.

use std::path::PathBuf;

use fewest::Wants;
use fewest::bindings::string_reader;
use fewest::maze::Maze;
use fewest::run::{Input, Mazes, Puzzles, RandomMazes, RandomPuzzles};
use fewest_core::internal::methods::*;
use numpy::PyArray1;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use crate::boards::{goal_of, shape_of};
use crate::messages::{exception, named, worded};
use crate::verdicts::Texts;
use crate::work::run;

/// The generator refuses a larger maze, and says why.
const MOST_CELLS: usize = 1 << 30;

type Pair = (usize, usize);
type Bytes<'py> = Bound<'py, PyArray1<u8>>;
/// Every maze's cells, as what they cost or 0; for each its size, start and goal; and the doors, if any has some.
type MazeArrays<'py> = (Bytes<'py>, Bound<'py, PyArray1<i64>>, Bytes<'py>);

/// Copies the named settings from a dictionary to the fields of the same names.
macro_rules! copy {
    ($settings:ident to $job:ident: $($field:ident),*) => {
        $($job.$field = $settings.get_item(stringify!($field))?.extract()?;)*
    };
}

fn word(settings: &Bound<'_, PyAny>, name: &str) -> PyResult<Option<String>> {
    settings.get_item(name)?.extract()
}

fn range(settings: &Bound<'_, PyAny>) -> PyResult<Option<std::ops::RangeInclusive<u32>>> {
    Ok(settings.get_item("distance")?.extract::<Option<(u32, u32)>>()?.map(|(least, most)| least..=most))
}

/// A column that grows until memory runs out.
#[derive(Default)]
struct Column<T> {
    items: Vec<T>,
    is_cut_short: bool,
}

impl<T: numpy::Element> Column<T> {
    /// Makes room for all that will come, so that too much is refused before the work and not after.
    fn expect(&mut self, records: u64, width: usize) -> PyResult<()> {
        let length = usize::try_from(records).unwrap_or(usize::MAX).saturating_mul(width);
        self.items
            .try_reserve_exact(length)
            .map_err(|_| PyMemoryError::new_err(format!("{records} records do not fit in memory")))
    }

    fn add(&mut self, items: impl ExactSizeIterator<Item = T>) -> bool {
        self.is_cut_short |= self.items.try_reserve(items.len()).map(|()| self.items.extend(items)).is_err();
        !self.is_cut_short
    }

    fn finish(self, py: Python<'_>) -> PyResult<Bound<'_, PyArray1<T>>> {
        if self.is_cut_short { Err(PyMemoryError::new_err(())) } else { Ok(PyArray1::from_vec(py, self.items)) }
    }
}

/// The fewest records that a generator gives if it succeeds. `supply` is how many different ones there may be.
fn least_records(count: u64, per_distance: Option<u64>, is_unique: bool, supply: u64) -> u64 {
    match per_distance {
        Some(_) if is_unique => 0,
        Some(each) => each,
        // The generator says why that cannot be.
        None if is_unique && count > supply => 0,
        None => count,
    }
}

#[derive(Default)]
struct MazeColumns {
    cells: Column<u8>,
    facts: Column<i64>,
    doors: Column<u8>,
    has_doors: bool,
}

impl MazeColumns {
    /// Of several goals, the nearest is kept.
    fn add(&mut self, maze: &Maze) -> bool {
        let terrain = maze.terrain();
        let (rows, cols) = (terrain.grid().rows(), terrain.grid().cols());
        let cells = || (0..rows * cols).map(|cell| (cell / cols, cell % cols));
        let start = maze.starts().next().unwrap_or_default();
        let goals = Vec::from_iter(maze.goals());
        let nearest =
            (goals.len() > 1).then(|| terrain.route_to_nearest(start, &goals, Wants::MOVES).ok()??.cells().last());
        let goal = nearest.flatten().or(goals.first().copied()).unwrap_or_default();
        for side in (0..2).filter(|_| self.has_doors) {
            self.doors.add(cells().map(|cell| terrain.doors().is_none_or(|doors| doors[side].is_open(cell)).into()));
        }
        self.cells.add(cells().map(|cell| terrain.cost_at(cell)))
            && self.facts.add([rows, cols, start.0, start.1, goal.0, goal.1].into_iter().map(|fact| fact as i64))
    }

    fn of<'py>(py: Python<'py>, mazes: &[Maze]) -> PyResult<MazeArrays<'py>> {
        let mut columns =
            Self { has_doors: mazes.iter().any(|maze| maze.terrain().has_thin_walls()), ..Self::default() };
        for maze in mazes {
            columns.add(maze);
        }
        columns.finish(py)
    }

    fn finish(self, py: Python<'_>) -> PyResult<MazeArrays<'_>> {
        Ok((self.cells.finish(py)?, self.facts.finish(py)?, self.doors.finish(py)?))
    }
}

/// Mazes that are each a string, and then the bad ones, with why the first is. `has_ends` tells of the start
/// and the goal whether they are given apart, and so need no marker.
#[pyfunction]
pub fn parse_mazes<'py>(
    py: Python<'py>,
    texts: Texts<'py>,
    size: Option<Pair>,
    has_ends: [bool; 2],
) -> PyResult<(MazeArrays<'py>, Vec<usize>, Option<String>)> {
    let mut settings = Mazes::default();
    settings.size = size;
    [settings.from, settings.to] = has_ends.map(|is_given| is_given.then_some((0, 0)));
    let mut read = string_reader(&settings).map_err(exception)?;
    let mut mazes = Vec::new();
    let mut bad = Vec::new();
    let mut first_fault = None;
    for (index, text) in texts.strings()?.into_iter().enumerate() {
        py.check_signals()?;
        match read(text) {
            Ok(maze) => mazes.push(maze),
            Err(error) => {
                bad.push(index);
                first_fault.get_or_insert_with(|| worded(&error));
            }
        }
    }
    Ok((MazeColumns::of(py, &mazes)?, bad, first_fault))
}

#[pyfunction]
pub fn read_boards<'py>(path: PathBuf, settings: &Bound<'py, PyAny>) -> PyResult<(Bytes<'py>, Option<Pair>)> {
    let py = settings.py();
    let mut job = Puzzles::default();
    copy!(settings to job: column, records, delimiter, blank);
    job.size = settings.get_item("shape")?.extract::<Option<Pair>>()?.map(shape_of).transpose()?;
    job.header = named(word(settings, "header")?.as_deref())?;
    let boards = run(py, None, |observer| {
        job.options.observer = observer;
        job.read(Input::file(&path))
    })?;
    let shape = boards.first().map(|board| board.shape());
    let mut tiles = Column::default();
    for (index, board) in boards.iter().enumerate() {
        if let Some(first) = shape.filter(|&first| first != board.shape()) {
            let path = path.display();
            let own = board.shape();
            return Err(PyValueError::new_err(format!(
                "{path}: the board at index {index} is {own}, and those before it are {first}"
            )));
        }
        tiles.add(board.tiles().iter().copied());
    }
    Ok((tiles.finish(py)?, shape.map(|shape| (shape.rows(), shape.cols()))))
}

#[pyfunction]
pub fn generate_boards<'py>(settings: &Bound<'py, PyAny>, threads: Option<usize>) -> PyResult<Bytes<'py>> {
    let py = settings.py();
    let mut job = RandomPuzzles::default();
    let mut tiles = Column::default();
    copy!(settings to job: count, seed, per_distance, unique, unsolvable_share);
    job.size = shape_of(settings.get_item("shape")?.extract()?)?;
    job.goal = goal_of(&word(settings, "goal")?.unwrap_or_default(), job.size)?;
    job.distance = range(settings)?;
    let cells = job.size.rows() * job.size.cols();
    let supply = (1..=cells as u64).fold(1, u64::saturating_mul);
    tiles.expect(least_records(job.count, job.per_distance, job.unique, supply), cells)?;
    run(py, threads, |observer| {
        job.observer = observer;
        job.for_each(|board| tiles.add(board.tiles().iter().copied()))
    })?;
    tiles.finish(py)
}

#[pyfunction]
pub fn read_mazes<'py>(path: PathBuf, settings: &Bound<'py, PyAny>) -> PyResult<MazeArrays<'py>> {
    let py = settings.py();
    let mut job = Mazes::default();
    copy!(settings to job: wall, floor, start_symbol, goal_symbol, from, to, from_key, to_key, column, numbers);
    copy!(settings to job: costs, cells_are_costs, threshold, cell, marks);
    copy!(settings to job: records, delimiter, size, origin, xy, invert, transparent_is_wall, start_color, goal_color);
    job.rooms = named(word(settings, "rooms")?.as_deref())?;
    job.header = named(word(settings, "header")?.as_deref())?;
    job.margin = named(word(settings, "margin")?.as_deref())?;
    job.ends = named(word(settings, "ends")?.as_deref())?;
    // The metric is chosen later, so a note about it would mislead.
    job.metric = Some(Default::default());
    let mazes = run(py, None, |observer| {
        job.options.observer = observer;
        job.read(Input::file(&path))
    })?;
    MazeColumns::of(py, &mazes)
}

#[pyfunction]
pub fn generate_mazes<'py>(settings: &Bound<'py, PyAny>, threads: Option<usize>) -> PyResult<MazeArrays<'py>> {
    let py = settings.py();
    let mut job = RandomMazes::default();
    copy!(settings to job: count, size, seed, walls, perfect, random_ends, solvable, per_distance, unique);
    job.metric = named(word(settings, "metric")?.as_deref())?.unwrap_or_default();
    job.corners = named(word(settings, "corners")?.as_deref())?;
    job.distance = range(settings)?;
    job.algorithm = named(word(settings, "algorithm")?.as_deref())?;
    copy!(settings to job: braid, thin, far_ends, one_way);
    let mut columns = MazeColumns { has_doors: job.thin, ..MazeColumns::default() };
    let size = job.size.0.saturating_mul(job.size.1);
    let supply = 2u64.saturating_pow(size.try_into().unwrap_or(u32::MAX));
    if size <= MOST_CELLS {
        columns.cells.expect(least_records(job.count, job.per_distance, job.unique, supply), size)?;
    }
    run(py, threads, |observer| {
        job.observer = observer;
        job.for_each(|maze| columns.add(maze))
    })?;
    columns.finish(py)
}
