//! A router. Edits and short trips keep the GIL; longer work takes a clone, and so sees the map as it was.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fewest::maze::{self, Cell, Route};
use fewest::{Error, Wants};
use numpy::{PyArray1, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyTuple};

use super::answers::{Length, by_lengths, cell_array};
use super::collect::layers_of;
use super::ends::{Cells, Ends, read_cells};
use super::maps::{Lengths, Maps};
use super::{Ground, Trips};
use crate::call::{Arguments, Sheet};
use crate::column::{Faults, Real, Rows, Source, no_text};
use crate::messages::exception;
use crate::work::run;

/// A reach up to this limit takes less time than handing it to a thread, where no move costs less than 1.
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

impl Router {
    fn locked(&self) -> MutexGuard<'_, maze::Router> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run<T: Send>(
        &self,
        arguments: &Arguments,
        work: impl FnOnce(maze::Router) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let router = self.locked().clone();
        run(arguments.py(), arguments.threads()?, move |observer| work(router.observed(observer)))
    }

    /// The route between two plain cells, if it is found at once.
    #[inline]
    fn quick_route(&self, start: &Bound<'_, PyAny>, goal: &Bound<'_, PyAny>, wants: Wants) -> Option<(Route, Lengths)> {
        let (start, goal) = (plain_cell(start)?, plain_cell(goal)?);
        let router = self.locked();
        Some((router.quick_route(start, goal, wants).ok()???, Lengths::on(router.terrain())))
    }

    /// One cell or many, within the map.
    fn cells(&self, name: &'static str, value: &Bound<'_, PyAny>) -> PyResult<Vec<Cell>> {
        let size = Some(self.locked())
            .map(|router| (router.terrain().grid().rows(), router.terrain().grid().cols()))
            .unwrap_or_default();
        let strict = &mut Faults::default();
        let column = read_cells(&Source::of(name, value)?, strict)?;
        let cells = Cells::of(Some(&column), &Rows::of(0..column.count), size, (0, 0), strict)?;
        Ok(Vec::from_iter((0..column.count).map(|index| cells.get(index))))
    }

    fn matrix_in<'py, T: Length>(&self, arguments: &Arguments<'py>, cells: &[Cell]) -> PyResult<Bound<'py, PyAny>> {
        let matrix = Sheet::new(arguments.py(), cells.len(), &[cells.len()], T::default())?;
        matrix.write(&Rows::of(0..cells.len()), |out| self.run(arguments, |router| router.matrix(cells, out)))?;
        Ok(matrix.array())
    }

    fn lengths_in<'py, T: Length>(&self, py: Python<'py>, reached: &[(Cell, fewest::Length)]) -> Bound<'py, PyAny> {
        PyArray1::from_iter(py, reached.iter().map(|(_, length)| T::near(length.to_f64()))).into_any()
    }
}

#[pymethods]
impl Router {
    #[new]
    fn new(arguments: Bound<'_, PyDict>) -> PyResult<Self> {
        let arguments = Arguments(arguments);
        let (maps, _) = Maps::new(&arguments, [true; 2], &mut Faults::default())?;
        let (terrain, memory, unit) =
            (maps.only_terrain("a Router")?, arguments.whole("memory", 0, u64::MAX)?, maps.unit);
        run(arguments.py(), None, |_| maze::Router::on(terrain, memory).with_unit(unit))
            .map(|router| Self(router.into()))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        run(py, None, |_| maze::Router::load(&path)).map(|router| Self(router.into()))
    }

    fn save(&self, path: PathBuf, arguments: Bound<'_, PyDict>) -> PyResult<()> {
        self.run(&Arguments(arguments), |router| router.save(&path))
    }

    fn prepare(&self, arguments: Bound<'_, PyDict>) -> PyResult<bool> {
        self.run(&Arguments(arguments), |router| router.prepare())
    }

    /// The arguments that make the map as it stands.
    fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let router = self.locked().clone();
        let terrain = router.terrain();
        let arguments = layers_of(py, terrain)?;
        let words: [&str; 4] =
            [terrain.metric().into(), terrain.corners().into(), terrain.ties().into(), terrain.pay().into()];
        ["metric", "corners", "ties", "pay"]
            .into_iter()
            .zip(words)
            .try_for_each(|(name, word)| arguments.set_item(name, word))?;
        arguments.set_item("unit", router.unit())?;
        Ok(arguments)
    }

    fn set(&self, cells: &Bound<'_, PyAny>, cost: &Bound<'_, PyAny>) -> PyResult<()> {
        let is_number = cost.is_instance_of::<pyo3::types::PyInt>() || cost.is_instance_of::<pyo3::types::PyFloat>();
        if let (Some(cell), true) = (plain_cell(cells), is_number) {
            let cost: f64 = cost.extract()?;
            let done = self.locked().set(cell, cost);
            return done.map_err(exception);
        }
        let cells = self.cells("cells", cells)?;
        let (source, strict) = (Source::of("cost", cost)?, &mut Faults::default());
        let column = source.gather::<Real>(source.name(source.is_scalar), strict, no_text)?;
        let costs = column.fetch::<Real>(&Rows::of(0..column.count), &[], &[0.0], strict)?;
        if ![1, cells.len()].contains(&costs.len()) || costs.iter().any(|cost| cost.is_nan() || *cost < 0.0) {
            return Err(PyValueError::new_err("cost must be one number that is not negative, or one for each cell"));
        }
        let mut router = self.locked();
        let done = cells.into_iter().zip(costs.iter().cycle()).try_for_each(|(cell, &cost)| router.set(cell, cost));
        drop(router);
        done.map_err(exception)
    }

    fn patch(&self, arguments: Bound<'_, PyDict>) -> PyResult<()> {
        let arguments = Arguments(arguments);
        let corner = arguments.pair("corner")?.ok_or_else(|| PyValueError::new_err("corner cannot be None"))?;
        let patch = Maps::new(&arguments, [true; 2], &mut Faults::default())?.0.only_terrain("patch")?;
        let done = self
            .locked()
            .patch(corner, (patch.grid().rows(), patch.grid().cols()), |row, col| patch.cost_at((row, col)));
        done.map_err(exception)
    }

    /// `None` unless there is a way between two plain cells, and it is found at once.
    fn quick_path<'py>(&self, start: &Bound<'py, PyAny>, goal: &Bound<'py, PyAny>) -> Option<Bound<'py, PyAny>> {
        self.quick_route(start, goal, Wants::MOVES)
            .map(|(route, _)| cell_array(start.py(), route.cells(), route.steps().len() + 1))
    }

    /// The same for a distance, with the place of its type among `int32`, `int64` and `float64`.
    fn quick_distance(&self, start: &Bound<'_, PyAny>, goal: &Bound<'_, PyAny>) -> Option<(f64, usize)> {
        self.quick_route(start, goal, Wants::DISTANCE)
            .map(|(route, lengths)| (route.length().to_f64(), lengths as usize))
    }

    /// Calls `distances`, `paths` or `next_moves`.
    fn ask<'py>(&self, function: &str, arguments: Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
        let (arguments, strict) = (Arguments(arguments), &mut Faults::default());
        arguments.required("starts").and(arguments.required("goals"))?;
        let ends = Ends::new(&arguments, [None, None], strict)?;
        let count = ends.count(None)?;
        let router = self.locked().clone();
        Trips::new(arguments, Ground::Router(router), ends, count)?.answer(function, strict)
    }

    fn reach<'py>(&self, start: &Bound<'py, PyAny>, limit: f64) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let py = start.py();
        let start = match plain_cell(start).map_or_else(|| self.cells("start", start), |cell| Ok(vec![cell]))?[..] {
            [cell] => cell,
            _ => return Err(PyValueError::new_err("start must be one (row, col)")),
        };
        let router = self.locked().clone();
        let reached = if limit <= QUICK_REACH && !router.terrain().has_rounded_lengths() {
            router.reach(start, limit).map_err(exception)?
        } else {
            run(py, None, |observer| router.observed(observer).reach(start, limit))?
        };
        let lengths = by_lengths!(Lengths::on(router.terrain()), self.lengths_in(py, &reached));
        Ok((cell_array(py, reached.iter().map(|&(cell, _)| cell), reached.len()), lengths))
    }

    fn matrix<'py>(&self, cells: &Bound<'py, PyAny>, arguments: Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
        let cells = self.cells("cells", cells)?;
        let lengths = Lengths::on(self.locked().terrain());
        by_lengths!(lengths, self.matrix_in(&Arguments(arguments), &cells))
    }
}
