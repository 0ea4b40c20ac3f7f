//! Boards from files. Settings come as a dictionary.

use std::path::PathBuf;

use fewest::puzzle::Shape;
use fewest::run::{Input, Puzzles};
use fewest_core::system::memory::collect;
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::messages::exception;
use crate::settings::{from_arguments, is_for_reading};
use crate::work::run_worded;

/// The fewest records that a generator gives if it succeeds. `supply` is how many different ones there may be.
pub fn least_records(count: u64, per_distance: Option<u64>, is_unique: bool, supply: u64) -> u64 {
    match per_distance {
        Some(_) if is_unique => 0,
        Some(each) => each,
        // The generator says why that cannot be.
        None if is_unique && count > supply => 0,
        None => count,
    }
}

#[pyfunction]
pub fn read_boards<'py>(path: PathBuf, settings: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    let py = settings.py();
    let (mut job, wording) = from_arguments::<Puzzles>(settings, is_for_reading)?;
    let boards = run_worded(py, None, &wording, |observer| {
        job.options.observer = observer;
        job.read(Input::file(&path))
    })?;
    let shape = boards.first().map(|board| board.shape()).or(job.size).unwrap_or(Shape::EIGHT);
    if let Some(index) = boards.iter().position(|board| board.shape() != shape) {
        let (path, own) = (path.display(), boards[index].shape());
        return Err(PyValueError::new_err(format!(
            "{path}: the board at index {index} is {own}, and those before it are {shape}"
        )));
    }
    let tiles = collect(boards.iter().flat_map(|board| board.tiles()).copied()).map_err(exception)?;
    Ok(PyArray1::from_vec(py, tiles).reshape([boards.len(), shape.rows(), shape.cols()])?.into_any())
}
