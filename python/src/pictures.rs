//! Pictures of one record.

use std::path::PathBuf;

use fewest::picture;
use pyo3::prelude::*;

use crate::work::run;

/// The most pixels a side for a cell of an image.
pub const MOST_SCALE: u16 = 256;

#[pyclass(frozen, module = "fewest._core")]
pub struct Picture(pub picture::Picture);

#[pymethods]
impl Picture {
    /// As a file of this name has it.
    fn encoded(&self, py: Python<'_>, name: &str) -> PyResult<Vec<u8>> {
        run(py, None, |_| self.0.bytes(name))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        run(py, None, |_| self.0.save(&path))
    }
}
