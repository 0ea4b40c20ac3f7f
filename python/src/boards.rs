//! Flat arrays of tiles to the solver.

use std::path::PathBuf;
use std::time::Duration;

use fewest::puzzle::{Answers, Board, Goal, Shape};
use fewest::run::Tables;
use fewest::{Direction, Judgement, Number, Wants};
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::messages::{exception, worded};
use crate::work::run;

type Bytes<'py> = PyReadonlyArray1<'py, u8>;
type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// A verdict, the length of the answer's moves or -1, and the fewest: -1 for no way, -2 if unknown.
pub type Verdict = (String, f64, f64);

pub fn shape_of((rows, cols): (usize, usize)) -> PyResult<Shape> {
    Shape::new(rows, cols).map_err(exception)
}

pub fn goal_of(goal: &str, shape: Shape) -> PyResult<Goal> {
    Goal::parse(goal, Some(shape)).map_err(exception)
}

pub fn verdicts(judgements: Vec<Judgement>) -> Vec<Verdict> {
    let verdict = |judged: Judgement| {
        let [length, distance] = [judged.length, judged.distance].map(|length| length.map(fewest::Length::to_f64));
        let no_distance = if judged.is_unsolvable { Answers::UNSOLVABLE } else { Answers::UNKNOWN };
        (judged.verdict.to_string(), length.unwrap_or(-1.0), distance.unwrap_or(no_distance.into()))
    };
    judgements.into_iter().map(verdict).collect()
}

fn spelt(moves: &[Direction]) -> String {
    moves.iter().map(|&direction| char::from(b"dlru"[direction as usize])).collect()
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

/// The distances, the sets of best first moves, and the solutions.
type Solved<'py> = (Column<'py, i16>, Column<'py, u8>, Vec<Option<String>>);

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

    /// The distances; and, if `field` is `next` or `moves`, that.
    fn solve<'py>(
        &self,
        tiles: Bytes<'py>,
        goals: Option<Bytes<'py>>,
        field: &str,
        threads: Option<usize>,
    ) -> PyResult<Solved<'py>> {
        let py = tiles.py();
        let mut wants = Wants::DISTANCE;
        wants.next = field == "next";
        wants.moves = field == "moves";
        let tiles = tiles.as_slice()?;
        let goals = goals.as_ref().map(|goals| goals.as_slice()).transpose()?;
        let (answers, moves) = run(py, threads, |observer| {
            let answers = self.0.observed(observer).solve_batch(tiles, goals, wants)?;
            let count = if wants.moves { answers.distances().len() } else { 0 };
            let moves = (0..count).map(|index| answers.moves(index).map(spelt)).collect();
            Ok((answers, moves))
        })?;
        Ok((PyArray1::from_slice(py, answers.distances()), PyArray1::from_slice(py, answers.next()), moves))
    }

    /// Each board's lower bound and solution, or `None` if it is unsolvable.
    fn bounds(&self, tiles: Bytes<'_>, effort: u32, threads: Option<usize>) -> PyResult<Vec<Option<(u32, String)>>> {
        let py = tiles.py();
        let tiles = tiles.as_slice()?;
        let shape = self.0.goal().shape();
        run(py, threads, |observer| {
            let solver = self.0.observed(observer);
            let bounds = |tiles| {
                Ok(solver
                    .bounds(&Board::new(shape, tiles)?, effort)?
                    .map(|bounds| (bounds.lower(), spelt(bounds.solution()))))
            };
            tiles.par_chunks(shape.rows() * shape.cols()).map(bounds).collect()
        })
    }

    fn check(
        &self,
        tiles: Bytes<'_>,
        goals: Option<Bytes<'_>>,
        answers: Vec<String>,
        threads: Option<usize>,
    ) -> PyResult<Vec<Verdict>> {
        let py = tiles.py();
        let tiles = tiles.as_slice()?;
        let goals = goals.as_ref().map(|goals| goals.as_slice()).transpose()?;
        run(py, threads, |observer| self.0.observed(observer).check(tiles, goals, &answers).map(verdicts))
    }
}

#[pyfunction]
pub fn build_table(py: Python<'_>, shape: (usize, usize), goal: &str, threads: Option<usize>) -> PyResult<PathBuf> {
    let shape = shape_of(shape)?;
    let goal = goal_of(goal, shape)?;
    let mut tables = Tables::default();
    run(py, threads, |observer| {
        tables.observer = observer;
        tables.find_or_build(shape, &goal)
    })
}
