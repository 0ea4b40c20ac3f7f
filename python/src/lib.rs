//! `fewest._core`: what users pass, to the library, and back. The Python files have the signatures and the docstrings.

mod boards;
mod call;
mod column;
mod mazes;
mod messages;
mod pictures;
mod records;
mod settings;
mod verdicts;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// Runs the command. `itself` is the words that start it again.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>, itself: Vec<OsString>) -> u8 {
    py.detach(|| fewest::cli::main(words, || Ok(itself)))
}

fn numpy(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static NUMPY: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(NUMPY.get_or_try_init(py, || py.import("numpy").map(Bound::unbind))?.bind(py))
}

#[pymodule(gil_used = true)]
mod _core {
    #[pymodule_export]
    use super::{
        boards::{ask_boards, build_table, generate_boards, small_distance},
        main,
        mazes::{Router, ask_mazes, generate_mazes, read_mazes},
        pictures::Picture,
        records::read_boards,
        settings::reading_help,
        verdicts::is_text_column,
        work::{after_fork, before_fork, set_up_before_any_fork},
    };
}
