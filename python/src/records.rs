//! Boards and mazes from files and from the generators. Settings come as a dictionary.

use std::path::PathBuf;

use fewest::Wants;
use fewest::maze::Maze;
use fewest::run::{Input, Location, Mazes, Puzzles, RandomMazes, RandomPuzzles, Style};
use numpy::PyArray1;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use pyo3::types::PyDict;

use crate::messages::{exception, worded};
use crate::settings::{from_arguments, is_for_reading};
use crate::verdicts::Texts;
use crate::work::run_worded;

/// The generator refuses a larger maze, and says why.
const MOST_CELLS: usize = 1 << 30;

type Pair = (usize, usize);
type Bytes<'py> = Bound<'py, PyArray1<u8>>;
/// Every maze's cells, as what they cost or 0; for each its size, start and goal; and the doors, if any has some.
type MazeArrays<'py> = (Bytes<'py>, Bound<'py, PyArray1<i64>>, Bytes<'py>);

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
    let [from, to] = has_ends.map(|is_given| is_given.then_some(Location::Cell((0, 0))));
    settings.ends.from = from;
    settings.ends.to.extend(to);
    let mut read = settings.parser().map_err(exception)?;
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
pub fn read_boards<'py>(path: PathBuf, settings: &Bound<'py, PyDict>) -> PyResult<(Bytes<'py>, Option<Pair>)> {
    let py = settings.py();
    let (mut job, wording) = from_arguments::<Puzzles>(settings, is_for_reading)?;
    let boards = run_worded(py, None, &wording, |observer| {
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
pub fn generate_boards<'py>(settings: &Bound<'py, PyDict>, threads: Option<usize>) -> PyResult<Bytes<'py>> {
    let py = settings.py();
    let (mut job, wording) = from_arguments::<RandomPuzzles>(settings, |setting| setting.name != "all")?;
    let mut tiles = Column::default();
    let cells = job.size.unwrap_or(fewest::puzzle::Shape::EIGHT).cells();
    let supply = (1..=cells as u64).fold(1, u64::saturating_mul);
    tiles.expect(least_records(job.count, job.per_distance, job.unique, supply), cells)?;
    run_worded(py, threads, &wording, |observer| {
        job.observer = observer;
        job.for_each(|board| tiles.add(board.tiles().iter().copied()))
    })?;
    tiles.finish(py)
}

#[pyfunction]
pub fn read_mazes<'py>(path: PathBuf, settings: &Bound<'py, PyDict>) -> PyResult<MazeArrays<'py>> {
    let py = settings.py();
    let (mut job, wording) = from_arguments::<Mazes>(settings, is_for_reading)?;
    // The metric is chosen later, so a note about it would mislead.
    job.rules.metric = Some(Default::default());
    let mazes = run_worded(py, None, &wording, |observer| {
        job.options.observer = observer;
        job.read(Input::file(&path))
    })?;
    MazeColumns::of(py, &mazes)
}

#[pyfunction]
pub fn generate_mazes<'py>(settings: &Bound<'py, PyDict>, threads: Option<usize>) -> PyResult<MazeArrays<'py>> {
    let py = settings.py();
    let (mut job, wording) = from_arguments::<RandomMazes>(settings, |setting| setting.name != "cost")?;
    let mut columns = MazeColumns { has_doors: job.style == Style::Thin, ..MazeColumns::default() };
    let size = job.size.0.saturating_mul(job.size.1);
    let supply = 2u64.saturating_pow(size.try_into().unwrap_or(u32::MAX));
    if size <= MOST_CELLS {
        columns.cells.expect(least_records(job.count, job.per_distance, job.unique, supply), size)?;
    }
    run_worded(py, threads, &wording, |observer| {
        job.observer = observer;
        job.for_each(|maze| columns.add(maze))
    })?;
    columns.finish(py)
}
