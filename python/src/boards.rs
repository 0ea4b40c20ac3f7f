//! Flat arrays of tiles to the solver.

use std::path::PathBuf;
use std::time::Duration;

use fewest::picture;
use fewest::puzzle::{Board, Goal, Shape};
use fewest::{Direction, Number, Wants};
use fewest_core::Conventions;
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::messages::{exception, worded};
use crate::pictures::Picture;
use crate::verdicts::{Columns, Judged, Spelling, Texts};
use crate::work::run;

type Bytes<'py> = PyReadonlyArray1<'py, u8>;
type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// Solutions that are spelt in one task.
const RUN: usize = 1 << 12;

pub fn shape_of((rows, cols): (usize, usize)) -> PyResult<Shape> {
    Shape::new(rows, cols).map_err(exception)
}

pub fn goal_of(goal: &str, shape: Shape) -> PyResult<Goal> {
    Goal::parse(goal, Some(shape)).map_err(exception)
}

/// The tiles must be a board.
fn spelt(shape: Shape, tiles: &[u8], moves: &[Direction], conventions: Conventions) -> String {
    let mut text = Vec::with_capacity(moves.len());
    if let Ok(board) = Board::new(shape, tiles) {
        board.write_moves(moves, conventions, &mut text);
    }
    String::from_utf8(text).unwrap_or_default()
}

#[derive(FromPyObject)]
enum Tiles<'py> {
    U8(Bytes<'py>),
    I64(PyReadonlyArray1<'py, i64>),
    I32(PyReadonlyArray1<'py, i32>),
    I16(PyReadonlyArray1<'py, i16>),
    I8(PyReadonlyArray1<'py, i8>),
    U16(PyReadonlyArray1<'py, u16>),
    U32(PyReadonlyArray1<'py, u32>),
    U64(PyReadonlyArray1<'py, u64>),
    F32(PyReadonlyArray1<'py, f32>),
    F64(PyReadonlyArray1<'py, f64>),
}

/// The distances, the sets of best first moves, the numbers of ways, and the solutions.
type Solved<'py> = (Column<'py, i16>, Column<'py, u8>, Column<'py, u64>, Vec<Option<String>>);

#[pyclass(frozen, module = "fewest._core")]
pub struct Solver(fewest::puzzle::Solver);

impl Solver {
    fn fill<T: Number>(&self, py: Python<'_>, tiles: &[T], out: &mut [i16], threads: Option<usize>) -> PyResult<()> {
        run(py, threads, |observer| self.0.observed(observer).distances_into(tiles, out))
    }
}

#[pymethods]
impl Solver {
    #[new]
    fn new(shape: (usize, usize), goal: &str, seconds: Option<f64>, folder: Option<PathBuf>) -> PyResult<Self> {
        let shape = shape_of(shape)?;
        let limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let builder = fewest::puzzle::Solver::builder(shape).goal(goal_of(goal, shape)?).time_limit(limit);
        folder
            .into_iter()
            .fold(builder, |builder, folder| builder.table_folder(folder))
            .build()
            .map(Self)
            .map_err(exception)
    }

    /// Why these tiles are no board, if they are none.
    fn fault(&self, tiles: Vec<u8>) -> Option<String> {
        Board::new(self.0.goal().shape(), &tiles).err().map(|error| worded(&error))
    }

    fn distances(
        &self,
        py: Python<'_>,
        tiles: Tiles<'_>,
        mut out: PyReadwriteArray1<'_, i16>,
        threads: Option<usize>,
    ) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        match tiles {
            Tiles::U8(tiles) => self.fill(py, tiles.as_slice()?, out, threads),
            Tiles::I64(tiles) => self.fill(py, tiles.as_slice()?, out, threads),
            Tiles::I32(tiles) => self.fill(py, tiles.as_slice()?, out, threads),
            Tiles::I16(tiles) => self.fill(py, tiles.as_slice()?, out, threads),
            Tiles::I8(tiles) => self.fill(py, tiles.as_slice()?, out, threads),
            Tiles::U16(tiles) => self.fill(py, tiles.as_slice()?, out, threads),
            Tiles::U32(tiles) => self.fill(py, tiles.as_slice()?, out, threads),
            Tiles::U64(tiles) => self.fill(py, tiles.as_slice()?, out, threads),
            Tiles::F32(tiles) => self.fill(py, tiles.as_slice()?, out, threads),
            Tiles::F64(tiles) => self.fill(py, tiles.as_slice()?, out, threads),
        }
    }

    /// The distances; and, if `field` is `next`, `ways` or `moves`, that.
    fn solve<'py>(
        &self,
        tiles: Bytes<'py>,
        goals: Option<Bytes<'py>>,
        field: &str,
        spelling: Spelling,
        threads: Option<usize>,
    ) -> PyResult<Solved<'py>> {
        let py = tiles.py();
        let mut wants = Wants::DISTANCE;
        wants.next = field == "next";
        wants.moves = field == "moves";
        wants.ways = field == "ways";
        let conventions = spelling.conventions()?;
        let shape = self.0.goal().shape();
        let tiles = tiles.as_slice()?;
        let goals = goals.as_ref().map(|goals| goals.as_slice()).transpose()?;
        let (answers, moves) = run(py, threads, |observer| {
            let answers = self.0.observed(observer).solve_batch(tiles, goals, wants)?;
            let count = if wants.moves { answers.distances().len() } else { 0 };
            let boards = tiles.par_chunks(shape.cells()).take(count).enumerate().with_min_len(RUN);
            let moves =
                boards.map(|(index, tiles)| Some(spelt(shape, tiles, answers.moves(index)?, conventions))).collect();
            Ok((answers, moves))
        })?;
        Ok((
            PyArray1::from_slice(py, answers.distances()),
            PyArray1::from_slice(py, answers.next()),
            PyArray1::from_slice(py, answers.ways()),
            moves,
        ))
    }

    /// Each board's bounds and solution, or `None` if it is unsolvable.
    fn bounds(
        &self,
        tiles: Bytes<'_>,
        effort: u32,
        spelling: Spelling,
        threads: Option<usize>,
    ) -> PyResult<Vec<Option<(u32, u32, String)>>> {
        let conventions = spelling.conventions()?;
        let py = tiles.py();
        let tiles = tiles.as_slice()?;
        let shape = self.0.goal().shape();
        run(py, threads, |observer| {
            let solver = self.0.observed(observer);
            let bounds = |tiles| {
                Ok(solver.bounds(&Board::new(shape, tiles)?, effort)?.map(|bounds| {
                    (bounds.lower(), bounds.upper(), spelt(shape, tiles, bounds.solution(), conventions))
                }))
            };
            tiles.par_chunks(shape.rows() * shape.cols()).map(bounds).collect()
        })
    }

    fn judge<'py>(
        &self,
        tiles: Bytes<'py>,
        goals: Option<Bytes<'py>>,
        answers: Texts<'py>,
        scores: bool,
        spelling: Spelling,
        threads: Option<usize>,
    ) -> PyResult<Columns<'py>> {
        let py = tiles.py();
        let tiles = tiles.as_slice()?;
        let goals = goals.as_ref().map(|goals| goals.as_slice()).transpose()?;
        let answers = answers.strings()?;
        let conventions = spelling.conventions()?;
        let judge = |observer| match self.0.observed(observer) {
            solver if scores => solver.score_as(tiles, goals, &answers, conventions).map(Judged::Scored),
            solver => solver.check_as(tiles, goals, &answers, conventions).map(Judged::Checked),
        };
        Ok(run(py, threads, judge)?.columns(py))
    }

    /// The tiles of every state of every board, and how many states each has.
    fn play<'py>(
        &self,
        tiles: Bytes<'py>,
        moves: Texts<'py>,
        spelling: Spelling,
    ) -> PyResult<(Column<'py, u8>, Vec<usize>)> {
        let shape = self.0.goal().shape();
        let conventions = spelling.conventions()?;
        let mut states = Vec::new();
        let mut counts = Vec::new();
        for (index, (tiles, text)) in tiles.as_slice()?.chunks(shape.cells()).zip(moves.strings()?).enumerate() {
            let boards = Board::new(shape, tiles).and_then(|board| board.play(text, conventions));
            let boards =
                boards.map_err(|error| PyValueError::new_err(format!("moves[{index}]: {}", worded(&error))))?;
            states.try_reserve(boards.len() * tiles.len()).map_err(|_| PyMemoryError::new_err(()))?;
            states.extend(boards.iter().flat_map(Board::tiles));
            counts.push(boards.len());
        }
        Ok((PyArray1::from_vec(tiles.py(), states), counts))
    }

    fn show(&self, py: Python<'_>, tiles: Vec<u8>, solves: bool, are_tile_moves: bool) -> PyResult<Picture> {
        run(py, None, |observer| {
            let board = Board::new(self.0.goal().shape(), &tiles)?;
            let moves = if solves { self.0.observed(observer).solve(&board)? } else { None };
            picture::Picture::of_board(board, moves.unwrap_or_default(), are_tile_moves).map(Picture)
        })
    }
}

#[pyfunction]
pub fn build_table(py: Python<'_>, shape: (usize, usize), goal: &str, threads: Option<usize>) -> PyResult<PathBuf> {
    let shape = shape_of(shape)?;
    let solver = fewest::puzzle::Solver::builder(shape).goal(goal_of(goal, shape)?).build().map_err(exception)?;
    run(py, threads, |observer| solver.observed(observer).find_or_build_table())
}
