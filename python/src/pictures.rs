//! Pictures of one record, and arrays of pixels for many.

use std::path::PathBuf;

use fewest::picture::{self, Sprites};
use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;

use crate::work::run;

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

/// `tiles` is the number of a board's cells, or `None` for mazes.
#[pyfunction]
pub fn paint(
    codes: PyReadonlyArray1<'_, u16>,
    cols: usize,
    scale: usize,
    tiles: Option<usize>,
    mut out: PyReadwriteArray1<'_, u8>,
    threads: Option<usize>,
) -> PyResult<()> {
    let py = codes.py();
    let codes = codes.as_slice()?;
    let out = out.as_slice_mut()?;
    run(py, threads, |_| {
        let sprites = tiles.map_or_else(|| Sprites::of_cells(scale), |cells| Sprites::of_tiles(cells, scale))?;
        sprites.paint(codes, cols, out);
        Ok(())
    })
}
