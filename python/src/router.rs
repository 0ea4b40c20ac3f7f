//! A router. Edits and short trips keep the GIL; longer work takes a clone, and so sees the map as it was.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fewest::maze::{self, Metric, Route};
use fewest::{Error, Length, Wants};
use numpy::ndarray::Array2;
use numpy::{PyArray1, PyArray2, PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList, PyTuple};
use rayon::prelude::*;

use crate::messages::exception;
use crate::trips::{Cell, Cells, Distances, Goals, Places, column, ends, path_cells, wants, with_slice};
use crate::verdicts::Spelling;
use crate::work::run;

/// A reach up to this limit takes less time than handing it to a thread.
const QUICK_REACH: f64 = 32.0;

/// Locked only under the GIL, so never for long and never at the moment of a `fork`.
#[pyclass(frozen, module = "fewest._core")]
pub struct Router(Mutex<maze::Router>);

/// One cell, if it is a pair of whole numbers in a tuple, a list or an array.
#[inline]
fn plain_cell(value: &Bound<'_, PyAny>) -> Option<Cell> {
    let whole = |item: &Bound<'_, PyAny>| item.extract::<usize>().ok().filter(|_| !item.is_instance_of::<PyBool>());
    if let Ok(pair) = value.cast::<PyTuple>() {
        return (pair.len() == 2)
            .then(|| Some((whole(&*pair.get_borrowed_item(0).ok()?)?, whole(&*pair.get_borrowed_item(1).ok()?)?)))?;
    }
    let is_pair = value.cast_exact::<PyList>().is_ok_and(|list| list.len() == 2)
        || value.cast::<PyArray1<i32>>().is_ok_and(|array| array.len() == 2)
        || value.cast::<PyArray1<i64>>().is_ok_and(|array| array.len() == 2);
    is_pair.then(|| Some((whole(&value.get_item(0).ok()?)?, whole(&value.get_item(1).ok()?)?)))?
}

fn cell_array(py: Python<'_>, cells: Vec<i32>) -> PyResult<Py<PyAny>> {
    PyArray2::from_owned_array(py, Array2::from_shape_vec((cells.len() / 2, 2), cells).expect("a cell is two numbers"))
        .into_py_any(py)
}

fn closest_route(router: &maze::Router, [from, to]: [Cell; 2], wants: Wants) -> Result<Option<Route>, Error> {
    router.closest(from, to)?.map_or(Ok(None), |closest| router.route(from, closest, wants))
}

impl Router {
    pub fn new(router: maze::Router) -> Self {
        Self(Mutex::new(router))
    }

    fn locked(&self) -> MutexGuard<'_, maze::Router> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run<T: Send>(
        &self,
        py: Python<'_>,
        threads: Option<usize>,
        work: impl FnOnce(maze::Router) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let router = self.locked().clone();
        run(py, threads, move |observer| work(router.observed(observer)))
    }

    /// The route between two plain cells, if it is found at once.
    #[inline]
    fn quick_route(&self, start: &Bound<'_, PyAny>, goal: &Bound<'_, PyAny>, wants: Wants) -> Option<Route> {
        let (start, goal) = (plain_cell(start)?, plain_cell(goal)?);
        self.locked().quick_route(start, goal, wants).ok()??
    }
}

#[pymethods]
impl Router {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        run(py, None, |_| maze::Router::load(&path)).map(Self::new)
    }

    fn save(&self, py: Python<'_>, path: PathBuf, threads: Option<usize>) -> PyResult<()> {
        self.run(py, threads, |router| router.save(&path))
    }

    fn prepare(&self, py: Python<'_>, threads: Option<usize>) -> PyResult<bool> {
        self.run(py, threads, |router| router.prepare())
    }

    /// The size, whether there are costs, and the rules.
    fn facts(&self) -> (Cell, bool, (String, String, String, usize)) {
        let router = self.locked();
        let terrain = router.terrain();
        let (corners, ties) = (terrain.corners(), terrain.ties());
        let name = |value: &dyn std::fmt::Debug| format!("{value:?}").to_lowercase();
        (
            (terrain.grid().rows(), terrain.grid().cols()),
            terrain.costs().is_some(),
            (name(&terrain.metric()), name(&corners), name(&ties), router.unit()),
        )
    }

    /// What each cell costs as the map stands, or 0; and then the two grids of its doors, if it has any.
    fn cells<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        let router = self.locked().clone();
        let terrain = router.terrain();
        let cols = terrain.grid().cols();
        let cells = || (0..terrain.grid().cells()).map(|index| (index / cols, index % cols));
        let doors =
            terrain.doors().into_iter().flatten().flat_map(|doors| cells().map(|cell| u8::from(doors.is_open(cell))));
        PyArray1::from_iter(py, cells().map(|cell| terrain.cost_at(cell)).chain(doors))
    }

    /// Returns false, and does nothing, unless the arguments are plain and right.
    fn quick_set(&self, cell: &Bound<'_, PyAny>, cost: &Bound<'_, PyAny>) -> bool {
        plain_cell(cell)
            .zip(cost.extract::<u8>().ok())
            .is_some_and(|(cell, cost)| self.locked().set(cell, cost).is_ok())
    }

    fn set(&self, cells: Places<'_>, costs: PyReadonlyArray1<'_, u8>) -> PyResult<()> {
        let cells = Cells::new(&cells)?;
        let costs = costs.as_slice()?;
        let mut router = self.locked();
        let done = costs.iter().enumerate().try_for_each(|(index, &cost)| router.set(cells.of(index), cost));
        drop(router);
        done.map_err(exception)
    }

    fn patch(&self, corner: Cell, size: Cell, costs: PyReadonlyArray1<'_, u8>) -> PyResult<()> {
        let costs = costs.as_slice()?;
        let done = self.locked().patch(corner, size, |row, col| costs[row * size.1 + col]);
        done.map_err(exception)
    }

    /// `None` unless there is a way between two plain cells, and it is found at once.
    fn quick_path(&self, start: &Bound<'_, PyAny>, goal: &Bound<'_, PyAny>) -> PyResult<Option<Py<PyAny>>> {
        let array = |route: Route| {
            let mut cells = Vec::with_capacity(2 * route.steps().len() + 2);
            cells.extend(path_cells(&route));
            cell_array(start.py(), cells)
        };
        self.quick_route(start, goal, Wants::MOVES).map(array).transpose()
    }

    fn quick_distance(&self, start: &Bound<'_, PyAny>, goal: &Bound<'_, PyAny>) -> Option<f64> {
        self.quick_route(start, goal, Wants::DISTANCE).map(|route| route.length().to_f64())
    }

    /// The cells, and their distances: `float64` if octile, else `int64` if `is_wide`, else `int32`.
    fn reach(&self, start: &Bound<'_, PyAny>, limit: f64, is_wide: bool) -> PyResult<Option<(Py<PyAny>, Py<PyAny>)>> {
        let py = start.py();
        let Some(start) = plain_cell(start) else { return Ok(None) };
        let reached = if limit <= QUICK_REACH {
            let reached = self.locked().reach(start, limit);
            reached.map_err(exception)?
        } else {
            self.run(py, None, |router| router.reach(start, limit))?
        };
        let lengths = reached.iter().map(|&(_, length)| length);
        let is_octile = self.locked().terrain().metric() == Metric::Octile;
        let distances = match is_wide {
            _ if is_octile => PyArray1::from_iter(py, lengths.map(Length::to_f64)).into_py_any(py),
            true => PyArray1::from_iter(py, lengths.map(|length| length.whole() as i64)).into_py_any(py),
            false => PyArray1::from_iter(py, lengths.map(|length| length.whole() as i32)).into_py_any(py),
        };
        let cells = Vec::from_iter(reached.iter().map(|&((row, col), _)| [row as i32, col as i32]));
        Ok(Some((cell_array(py, cells.into_flattened())?, distances?)))
    }

    fn distances(
        &self,
        starts: Places<'_>,
        goals: Places<'_>,
        out: Distances<'_>,
        threads: Option<usize>,
    ) -> PyResult<()> {
        let ends = ends(&starts, &goals)?;
        with_slice!(out, |out| self.run(starts.py(), threads, |router| router.distances_into(ends, out)))
    }

    /// The field `closest` is the path to the closest cell.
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
        let (size, _, (metric, ..)) = self.facts();
        let goes_closest = field == "closest";
        let field = if goes_closest { "path" } else { field };
        let wants = wants(field);
        let routes = match &goals {
            Goals::Cells(goals) => {
                let ends = ends(&starts, goals)?;
                self.run(py, threads, |router| match goes_closest {
                    true => {
                        (0..count).into_par_iter().map(|index| closest_route(&router, ends(index), wants)).collect()
                    }
                    false => router.routes(count, ends, wants),
                })
            }
            Goals::Mask(mask) => {
                let starts = Cells::new(&starts)?;
                // One mask serves all the starts in one search.
                let sharing = if mask.len() == size.0 * size.1 { count.max(1) } else { 1 };
                let goals = goals.each(size)?;
                self.run(py, threads, |router| {
                    let share = |first: usize| {
                        let mut cells = Vec::new();
                        goals(first, &mut cells);
                        router.routes_to_nearest(
                            &Vec::from_iter((first..first + sharing).map(|index| starts.of(index))),
                            &cells,
                            wants,
                        )
                    };
                    Ok((0..count).into_par_iter().step_by(sharing).map(share).collect::<Result<Vec<_>, _>>()?.concat())
                })
            }
        };
        column(py, &routes?, field, spelling.conventions()?, metric != "four")
    }

    fn matrix(&self, places: Places<'_>, out: Distances<'_>, threads: Option<usize>) -> PyResult<()> {
        let cells = Cells::new(&places)?;
        let cells: Vec<Cell> = (0..cells.0.len()).map(|index| cells.of(index)).collect();
        with_slice!(out, |out| self.run(places.py(), threads, |router| router.matrix(&cells, out)))
    }
}
