//! Flat arrays of cells to the maze engines.

use fewest::maze::{self, Corners, Grid, Metric, Route, Terrain};
use fewest::{Error, Observer, Wants};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;

use crate::boards::{Verdict, verdicts};
use crate::messages::{exception, named};
use crate::work::run;

type Cell = (usize, usize);
type Places<'py> = PyReadonlyArray1<'py, i64>;
/// The rows and columns of every path's cells, and how many cells each has: 0 for no way.
type Paths<'py> = (Bound<'py, PyArray1<i32>>, Vec<usize>);

/// Rows and columns, of one cell for all records or of a cell for each.
#[derive(Clone, Copy)]
struct Cells<'a>(&'a [[i64; 2]]);

impl<'a> Cells<'a> {
    fn new(places: &'a Places<'_>) -> PyResult<Self> {
        Ok(Self(places.as_slice()?.as_chunks().0))
    }

    /// What is negative comes out beyond any maze.
    #[inline(always)]
    fn of(self, index: usize) -> Cell {
        let [row, col] = self.0[index.min(self.0.len() - 1)];
        (row as usize, col as usize)
    }
}

fn ends<'a>(
    starts: &'a Places<'_>,
    goals: &'a Places<'_>,
) -> PyResult<impl Fn(usize) -> [Cell; 2] + Send + Sync + use<'a>> {
    let starts = Cells::new(starts)?;
    let goals = Cells::new(goals)?;
    Ok(move |index| [starts.of(index), goals.of(index)])
}

#[derive(FromPyObject)]
enum Goals<'py> {
    Cells(Places<'py>),
    /// Shaped like the mazes, or like one.
    Mask(PyReadonlyArray1<'py, u8>),
}

type GoalsOf<'a> = Box<dyn Fn(usize, &mut Vec<Cell>) + Send + Sync + 'a>;

impl Goals<'_> {
    fn each(&self, (rows, cols): Cell) -> PyResult<GoalsOf<'_>> {
        Ok(match self {
            Self::Cells(places) => {
                let cells = Cells::new(places)?;
                Box::new(move |index, goals| goals.push(cells.of(index)))
            }
            Self::Mask(masks) => {
                let masks = masks.as_slice()?;
                Box::new(move |index, goals| {
                    let mask = &masks[index * rows * cols % masks.len()..][..rows * cols];
                    goals.extend(
                        mask.iter()
                            .enumerate()
                            .filter(|(_, is_goal)| **is_goal != 0)
                            .map(|(cell, _)| (cell / cols, cell % cols)),
                    );
                })
            }
        })
    }
}

#[derive(FromPyObject)]
enum Distances<'py> {
    Narrow(PyReadwriteArray1<'py, i32>),
    Wide(PyReadwriteArray1<'py, i64>),
    Octile(PyReadwriteArray1<'py, f64>),
}

/// Evaluates `$work` with `$slice` as the array's items, whichever type they have.
macro_rules! with_slice {
    ($out:expr, |$slice:ident| $work:expr) => {
        with_slice!($out, $slice, $work, Narrow, Wide, Octile)
    };
    ($out:expr, $slice:ident, $work:expr, $($variant:ident),*) => {
        match $out {
            $(Distances::$variant(mut out) => {
                let $slice = out.as_slice_mut()?;
                $work
            })*
        }
    };
}

fn paths(
    py: Python<'_>,
    threads: Option<usize>,
    routes: impl FnOnce(Observer) -> Result<Vec<Option<Route>>, Error> + Send,
) -> PyResult<Paths<'_>> {
    let (places, counts) = run(py, threads, |observer| {
        let routes = routes(observer)?;
        let places =
            routes.iter().flatten().flat_map(Route::cells).flat_map(|(row, col)| [row as i32, col as i32]).collect();
        Ok((places, routes.iter().map(|route| route.as_ref().map_or(0, |route| route.steps().len() + 1)).collect()))
    })?;
    Ok((PyArray1::from_vec(py, places), counts))
}

/// Mazes of one size, or one map for every record.
#[pyclass(frozen, module = "fewest._core")]
pub struct Batch {
    cells: Py<PyArray1<u8>>,
    size: Cell,
    are_costs: bool,
    moves: (Metric, Option<Corners>),
}

impl Batch {
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        threads: Option<usize>,
        work: impl FnOnce(maze::Batch) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.with(py, |batch| run(py, threads, |observer| work(batch.observed(observer))))
    }

    fn with<T>(&self, py: Python<'_>, work: impl FnOnce(maze::Batch) -> PyResult<T>) -> PyResult<T> {
        let cells = self.cells.bind(py).try_readonly()?;
        let (rows, cols) = self.size;
        let new = if self.are_costs { maze::Batch::of_costs } else { maze::Batch::of_walls };
        work(new(rows, cols, cells.as_slice()?).map_err(exception)?.with_moves(self.moves.0, self.moves.1))
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        cells: Py<PyArray1<u8>>,
        size: Cell,
        are_costs: bool,
        metric: &str,
        corners: Option<&str>,
    ) -> PyResult<Self> {
        Ok(Self { cells, size, are_costs, moves: (metric.parse().map_err(exception)?, named(corners)?) })
    }

    fn distances(
        &self,
        starts: Places<'_>,
        goals: Places<'_>,
        out: Distances<'_>,
        threads: Option<usize>,
    ) -> PyResult<()> {
        let ends = ends(&starts, &goals)?;
        with_slice!(out, |out| self.run(starts.py(), threads, |batch| batch.distances_into(ends, out)))
    }

    fn paths<'py>(
        &self,
        starts: Places<'py>,
        goals: Places<'py>,
        count: usize,
        threads: Option<usize>,
    ) -> PyResult<Paths<'py>> {
        let py = starts.py();
        let ends = ends(&starts, &goals)?;
        self.with(py, |batch| paths(py, threads, |observer| batch.observed(observer).routes(count, ends, Wants::MOVES)))
    }

    fn fields(&self, py: Python<'_>, goals: Goals<'_>, out: Distances<'_>, threads: Option<usize>) -> PyResult<()> {
        let goals = goals.each(self.size)?;
        with_slice!(out, |out| self.run(py, threads, |batch| batch.fields_into(goals, out)))
    }

    fn flows(
        &self,
        py: Python<'_>,
        goals: Goals<'_>,
        mut out: PyReadwriteArray1<'_, i8>,
        threads: Option<usize>,
    ) -> PyResult<()> {
        let goals = goals.each(self.size)?;
        let out = out.as_slice_mut()?;
        self.run(py, threads, |batch| batch.flows_into(goals, out))
    }

    fn check(
        &self,
        starts: Places<'_>,
        goals: Places<'_>,
        answers: Vec<String>,
        threads: Option<usize>,
    ) -> PyResult<Vec<Verdict>> {
        let ends = ends(&starts, &goals)?;
        self.run(starts.py(), threads, |batch| batch.check(ends, &answers).map(verdicts))
    }

    /// A router on a copy of the first map.
    fn router(&self, py: Python<'_>, memory: Option<u64>) -> PyResult<Router> {
        let cells = self.cells.bind(py).try_readonly()?;
        let (rows, cols) = self.size;
        let cells = &cells.as_slice()?[..rows * cols];
        run(py, None, |_| {
            let terrain = match self.are_costs {
                true => Terrain::with_costs(rows, cols, cells.to_vec())?,
                false => Terrain::new(Grid::from_fn(rows, cols, |row, col| cells[row * cols + col] == 0)?),
            };
            Ok(Router(maze::Router::on(terrain.with_moves(self.moves.0, self.moves.1), memory)))
        })
    }
}

#[pyclass(frozen, module = "fewest._core")]
pub struct Router(maze::Router);

#[pymethods]
impl Router {
    fn prepare(&self, py: Python<'_>, threads: Option<usize>) -> PyResult<bool> {
        run(py, threads, |observer| self.0.observed(observer).prepare())
    }

    fn distances(
        &self,
        starts: Places<'_>,
        goals: Places<'_>,
        out: Distances<'_>,
        threads: Option<usize>,
    ) -> PyResult<()> {
        let ends = ends(&starts, &goals)?;
        with_slice!(out, |out| run(starts.py(), threads, |observer| self
            .0
            .observed(observer)
            .distances_into(ends, out)))
    }

    fn paths<'py>(
        &self,
        starts: Places<'py>,
        goals: Places<'py>,
        count: usize,
        threads: Option<usize>,
    ) -> PyResult<Paths<'py>> {
        let ends = ends(&starts, &goals)?;
        paths(starts.py(), threads, |observer| self.0.observed(observer).routes(count, ends, Wants::MOVES))
    }

    fn matrix(&self, places: Places<'_>, out: Distances<'_>, threads: Option<usize>) -> PyResult<()> {
        let cells = Cells::new(&places)?;
        let cells: Vec<Cell> = (0..cells.0.len()).map(|index| cells.of(index)).collect();
        with_slice!(out, |out| run(places.py(), threads, |observer| self.0.observed(observer).matrix(&cells, out)))
    }
}
