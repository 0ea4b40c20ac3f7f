//! Flat arrays of cells to the maze engines.

use fewest::maze::{self, Corners, Grid, Metric, Terrain, Ties};
use fewest::{Error, Wants};
use numpy::{PyArray1, PyArrayMethods, PyReadwriteArray1};
use pyo3::prelude::*;

use crate::messages::{exception, named};
use crate::pictures::Picture;
use crate::router::Router;
use crate::trips::{Cell, Cells, Distances, Goals, Places, column, ends, wants, with_slice};
use crate::verdicts::{Columns, Judged, Spelling, Texts};
use crate::work::run;

/// Mazes of one size, or one map for every record.
#[pyclass(frozen, module = "fewest._core")]
pub struct Batch {
    cells: Py<PyArray1<u8>>,
    size: Cell,
    are_costs: bool,
    doors: Option<Py<PyArray1<u8>>>,
    moves: (Metric, Option<Corners>),
    ties: Ties,
    unit: usize,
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
        let mut batch = new(rows, cols, cells.as_slice()?).map_err(exception)?;
        let doors = self.doors.as_ref().map(|doors| doors.bind(py).try_readonly()).transpose()?;
        if let Some(doors) = &doors {
            batch = batch.with_doors(doors.as_slice()?).map_err(exception)?;
        }
        work(batch.with_moves(self.moves.0, self.moves.1).with_ties(self.ties).with_unit(self.unit))
    }

    /// A copy of the first map, as it is drawn.
    fn terrain(&self, py: Python<'_>) -> PyResult<Terrain> {
        let (rows, cols) = self.size;
        let cells = self.cells.bind(py).try_readonly()?;
        let cells = &cells.as_slice()?[..rows * cols];
        let doors = self.doors.as_ref().map(|doors| doors.bind(py).try_readonly()).transpose()?;
        let doors = doors.as_ref().map(|doors| doors.as_slice()).transpose()?;
        let grid = |bytes: &[u8], is_zero_open: bool| {
            Grid::from_fn(rows, cols, |row, col| (bytes[row * cols + col] == 0) == is_zero_open)
        };
        run(py, None, |_| {
            let mut terrain = if self.are_costs {
                Terrain::with_costs(rows, cols, cells.to_vec())?
            } else {
                Terrain::new(grid(cells, true)?)
            };
            if let Some(doors) = doors {
                terrain = terrain.with_doors(grid(doors, false)?, grid(&doors[rows * cols..], false)?)?;
            }
            Ok(terrain.with_moves(self.moves.0, self.moves.1).with_ties(self.ties))
        })
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        cells: Py<PyArray1<u8>>,
        size: Cell,
        are_costs: bool,
        doors: Option<Py<PyArray1<u8>>>,
        rules: (String, Option<String>, String, usize),
    ) -> PyResult<Self> {
        let (metric, corners, ties, unit) = rules;
        let moves = (metric.parse().map_err(exception)?, named(corners.as_deref())?);
        Ok(Self { cells, size, are_costs, doors, moves, ties: ties.parse().map_err(exception)?, unit })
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

    fn routes(
        &self,
        starts: Places<'_>,
        goals: Goals<'_>,
        count: usize,
        field: &str,
        spelling: Spelling,
        threads: Option<usize>,
    ) -> PyResult<Py<PyAny>> {
        let py = starts.py();
        let routes = if let Goals::Cells(goals) = &goals {
            let ends = ends(&starts, goals)?;
            self.run(py, threads, |batch| batch.routes(count, ends, wants(field)))
        } else {
            let starts = Cells::new(&starts)?;
            let goals = goals.each(self.size)?;
            self.run(py, threads, |batch| batch.routes_to_nearest(count, |index| starts.of(index), goals, wants(field)))
        };
        column(py, &routes?, field, spelling.conventions()?, self.moves.0 != Metric::Four)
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

    fn judge<'py>(
        &self,
        starts: Places<'py>,
        goals: Places<'py>,
        answers: Texts<'py>,
        scores: bool,
        spelling: Spelling,
        threads: Option<usize>,
    ) -> PyResult<Columns<'py>> {
        let ends = ends(&starts, &goals)?;
        let answers = answers.strings()?;
        let conventions = spelling.conventions()?;
        let judge = |batch: maze::Batch| {
            if scores {
                batch.score_as(ends, &answers, conventions).map(Judged::Scored)
            } else {
                batch.check_as(ends, &answers, conventions).map(Judged::Checked)
            }
        };
        Ok(self.run(starts.py(), threads, judge)?.columns(starts.py()))
    }

    /// The first map.
    fn show(&self, py: Python<'_>, start: Cell, goal: Cell, solves: bool) -> PyResult<Picture> {
        let route =
            solves.then(|| self.run(py, None, |batch| batch.routes(1, |_| [start, goal], Wants::MOVES))).transpose()?;
        let route = route.and_then(|mut routes| routes.pop()?);
        fewest::picture::Picture::of_maze(self.terrain(py)?, [start, goal], route).map(Picture).map_err(exception)
    }

    /// A router on a copy of the first map.
    fn router(&self, py: Python<'_>, memory: Option<u64>) -> PyResult<Router> {
        let terrain = self.terrain(py)?;
        run(py, None, |_| maze::Router::on(terrain, memory).with_unit(self.unit)).map(Router::new)
    }
}
