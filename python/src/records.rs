//! Boards and mazes from files and from the generators. Settings come as a dictionary.

use std::path::PathBuf;

use fewest::maze::Maze;
use fewest::run::{Input, Mazes, Puzzles, RandomMazes, RandomPuzzles};
use numpy::PyArray1;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use crate::boards::{goal_of, shape_of};
use crate::messages::named;
use crate::work::run;

/// The generator refuses a larger maze, and says why.
const MOST_CELLS: usize = 1 << 30;

type Pair = (usize, usize);
type Bytes<'py> = Bound<'py, PyArray1<u8>>;
/// Every maze's cells, as what they cost or 0; and for each its size, start and goal.
type MazeColumns<'py> = (Bytes<'py>, Bound<'py, PyArray1<i64>>);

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

fn add_maze(maze: &Maze, cells: &mut Column<u8>, facts: &mut Column<i64>) -> bool {
    let grid = maze.terrain().grid();
    let costs = maze.terrain().costs();
    let (rows, cols) = (grid.rows(), grid.cols());
    let cost = |cell: usize| u8::from(grid.is_open((cell / cols, cell % cols))) * costs.map_or(1, |costs| costs[cell]);
    let [start, goal] = [maze.starts().next(), maze.goals().next()].map(Option::unwrap_or_default);
    cells.add((0..rows * cols).map(cost))
        && facts.add([rows, cols, start.0, start.1, goal.0, goal.1].into_iter().map(|fact| fact as i64))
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
pub fn read_mazes<'py>(path: PathBuf, settings: &Bound<'py, PyAny>) -> PyResult<MazeColumns<'py>> {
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
    let (mut cells, mut facts) = Default::default();
    for (index, maze) in mazes.iter().enumerate() {
        if maze.terrain().has_thin_walls() {
            let why = "has thin walls, which an array of cells cannot hold; the fewest command solves it";
            return Err(PyValueError::new_err(format!("{}: the maze at index {index} {why}", path.display())));
        }
        add_maze(maze, &mut cells, &mut facts);
    }
    Ok((cells.finish(py)?, facts.finish(py)?))
}

#[pyfunction]
pub fn generate_mazes<'py>(settings: &Bound<'py, PyAny>, threads: Option<usize>) -> PyResult<MazeColumns<'py>> {
    let py = settings.py();
    let mut job = RandomMazes::default();
    copy!(settings to job: count, size, seed, walls, perfect, random_ends, solvable, per_distance, unique);
    job.metric = named(word(settings, "metric")?.as_deref())?.unwrap_or_default();
    job.corners = named(word(settings, "corners")?.as_deref())?;
    job.distance = range(settings)?;
    let mut cells = Column::default();
    let mut facts = Column::default();
    let size = job.size.0.saturating_mul(job.size.1);
    let supply = 2u64.saturating_pow(size.try_into().unwrap_or(u32::MAX));
    if size <= MOST_CELLS {
        cells.expect(least_records(job.count, job.per_distance, job.unique, supply), size)?;
    }
    run(py, threads, |observer| {
        job.observer = observer;
        job.for_each(|maze| add_maze(maze, &mut cells, &mut facts))
    })?;
    Ok((cells.finish(py)?, facts.finish(py)?))
}
