//! The solvers that are kept between calls, and the calls that take no boards.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fewest::puzzle::{Board, BoardRequest, Goal, Shape, Solver};
use fewest::run::RandomPuzzles;
use fewest_core::system::memory::{extend, reserve};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::{LOOKED_UP_CELLS, read_goal, shape_argument};
use crate::call::Arguments;
use crate::column::Faults;
use crate::messages::exception;
use crate::records::least_records;
use crate::settings::from_arguments;
use crate::work::{run, run_worded};

const MOST_KEPT: usize = 32;
/// Up to so many small boards are made sooner than they are handed to a thread.
const FEW: u64 = 256;

/// Solvers for the goals of late, which share their tables.
#[derive(Default)]
struct Kept {
    /// Another thread may have held a solver's lock at a `fork`, so a child begins anew.
    process: u32,
    folder: Option<OsString>,
    solvers: Vec<Solver>,
    /// Solvers remember that they found no table, so a new one ends them.
    known_tables: Vec<PathBuf>,
}

/// Locked only under the GIL, so never at the moment of a `fork`.
static KEPT: Mutex<Kept> = Mutex::new(Kept { process: 0, folder: None, solvers: Vec::new(), known_tables: Vec::new() });

fn kept(_gil: Python<'_>) -> MutexGuard<'static, Kept> {
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let (process, folder) = (std::process::id(), std::env::var_os("FEWEST_TABLES"));
    if (kept.process, &kept.folder) != (process, &folder) {
        *kept = Kept { process, folder, ..Kept::default() };
    }
    kept
}

impl Kept {
    fn solver(&mut self, goal: Board) -> fewest::Result<Solver> {
        if let Some(solver) = self.solvers.iter().find(|solver| *solver.goal() == goal) {
            return Ok(solver.clone());
        }
        let solver = self.solvers.first().cloned().map_or_else(|| Solver::new(goal.shape()), Ok)?.with_goal(goal);
        self.solvers.truncate(MOST_KEPT);
        self.solvers.insert(0, solver.clone());
        Ok(solver)
    }
}

/// With the arguments `time_limit` and `memory`.
pub(super) fn for_goal(arguments: &Arguments, goal: &str, shape: Shape) -> PyResult<Solver> {
    let seconds = |limit: Bound<'_, PyAny>| {
        let refusal =
            || PyValueError::new_err(format!("time_limit must be a positive number of seconds or None, not {limit:?}"));
        limit.extract::<f64>().ok().filter(|&seconds| seconds > 0.0).ok_or_else(refusal)
    };
    let time_limit = arguments
        .get("time_limit")
        .map(seconds)
        .transpose()?
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let memory = arguments.whole("memory", 0, u64::MAX)?.unwrap_or(Solver::DEFAULT_MEMORY);
    let goal = Goal::parse(goal, Some(shape)).and_then(|goal| goal.board(shape));
    let solver = goal.and_then(|goal| kept(arguments.py()).solver(goal));
    Ok(solver.map_err(exception)?.with_time_limit(time_limit).with_memory(memory))
}

/// For the arguments `shape` and `goal`, which is one.
pub(super) fn for_one_goal(arguments: &Arguments) -> PyResult<Solver> {
    let shape = shape_argument(arguments)?.ok_or_else(|| PyValueError::new_err("shape cannot be None"))?;
    match read_goal(arguments, Some(shape), &mut Faults::default())? {
        (goal, None) => for_goal(arguments, &goal, shape),
        _ => Err(PyValueError::new_err("goal must be a name or one board here")),
    }
}

#[pyfunction]
pub fn build_table(arguments: Bound<'_, PyDict>) -> PyResult<PathBuf> {
    let arguments = Arguments(arguments);
    let solver = for_one_goal(&arguments)?;
    let path = run(arguments.py(), arguments.threads()?, |observer| solver.observed(observer).find_or_build_table())?;
    let mut kept = kept(arguments.py());
    if !kept.known_tables.contains(&path) {
        kept.known_tables.push(path.clone());
        kept.solvers.clear();
    }
    Ok(path)
}

#[pyfunction]
pub fn generate_boards<'py>(
    arguments: Bound<'py, PyDict>,
    settings: Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let (arguments, py) = (Arguments(arguments), settings.py());
    let solver = for_one_goal(&arguments)?;
    let shape = solver.goal().shape();
    let seed = arguments.whole("seed", 0, u64::MAX)?.unwrap_or_default();
    let count = arguments.whole("count", 0, u64::MAX)?;
    let mut tiles = Vec::new();
    let mut make_room = |count: u64| {
        reserve(&mut tiles, usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(shape.cells()))
            .map_err(exception)
    };
    // A curriculum asks for a few boards at every step, so a distance alone is spared the parser of settings.
    let distance = settings.get_item("distance")?.filter(|_| settings.len() == 1);
    let distances =
        distance.and_then(|distance| distance.extract().map(|only| (only, only)).or_else(|_| distance.extract()).ok());
    let request = BoardRequest {
        seed,
        count: count.unwrap_or(1),
        distances: distances.map(|(least, most)| least..=most),
        ..BoardRequest::default()
    };
    if (settings.is_empty() || distances.is_some()) && request.count <= FEW && shape.cells() <= LOOKED_UP_CELLS {
        solver.generate(&request, &mut |board| extend(&mut tiles, board.tiles()).map(|()| true)).map_err(exception)?;
    } else if settings.is_empty() {
        make_room(request.count)?;
        run(py, arguments.threads()?, |observer| {
            solver.observed(observer).shuffle_blocks(
                seed,
                request.count,
                |block| block,
                |block| extend(&mut tiles, &block).map(|()| true),
            )
        })?;
    } else {
        settings.set_item("count", count)?;
        let (mut job, wording) = from_arguments::<RandomPuzzles>(&settings, |setting| setting.name != "all")?;
        (job.seed, job.size, job.goal) = (seed, Some(shape), solver.goal().to_string());
        let supply = (1..=shape.cells() as u64).fold(1, u64::saturating_mul);
        make_room(least_records(job.count, job.per_distance, job.unique, supply))?;
        run_worded(py, arguments.threads()?, &wording, |observer| {
            job.observer = observer;
            let mut added = Ok(());
            job.for_each(|board| {
                added = extend(&mut tiles, board.tiles());
                added.is_ok()
            })?;
            added
        })?;
    }
    let count = tiles.len() / shape.cells();
    Ok(PyArray1::from_vec(py, tiles).reshape([count, shape.rows(), shape.cols()])?.into_any())
}
