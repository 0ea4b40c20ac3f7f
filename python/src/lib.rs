//! `fewest._core`: arrays to slices and back. The Python files check and shape what users pass.

mod boards;
mod mazes;
mod messages;
mod pictures;
mod records;
mod router;
mod settings;
mod texts;
mod trips;
mod verdicts;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command. `itself` is the words that start it again.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>, itself: Vec<OsString>) -> u8 {
    py.detach(|| fewest::cli::main(words, || Ok(itself)))
}

#[pymodule(gil_used = true)]
mod _core {
    #[pymodule_export]
    use super::{
        boards::{Solver, build_table},
        main,
        mazes::Batch,
        pictures::{Picture, paint},
        records::{generate_boards, generate_mazes, parse_mazes, read_boards, read_mazes},
        router::Router,
        settings::reading_help,
        texts::{parse_boards, small_distance},
        work::{after_fork, before_fork},
    };

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        crate::work::set_up_before_any_fork();
        Ok(())
    }
}
