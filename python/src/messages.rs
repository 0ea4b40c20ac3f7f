//! The library's errors and notes, in Python's terms.

use std::error::Error as _;

use fewest::{Error, ErrorKind, Hint};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;

/// The arguments that are switched on with `True`.
const SWITCHES: [&str; 7] = ["numbers", "marks", "unique", "solvable", "perfect", "xy", "invert"];

/// Spells settings as the arguments of the public function that is running.
#[derive(Default)]
pub struct Wording(Vec<String>);

impl Wording {
    pub fn in_hand(py: Python<'_>) -> PyResult<Self> {
        py.import("fewest._report")?.call_method0("arguments_in_hand")?.extract().map(Self)
    }

    pub fn spell(&self, Hint { setting, value, .. }: Hint) -> Option<String> {
        let name = match setting {
            "table build" => return Some(format!("puzzle.build_table({})", spelt_value(value?))),
            "size" => "shape".into(),
            "cost" => "costs".into(),
            "from" => "start".into(),
            "to" => "goal".into(),
            _ => setting.replace('-', "_"),
        };
        let value = match value {
            None if SWITCHES.contains(&setting) => "True".into(),
            value => value.map_or(String::new(), spelt_value),
        };
        self.0.contains(&name).then(|| format!("{name}={value}"))
    }
}

fn spelt_value(value: &str) -> String {
    let is_pair = value.split_once(['x', ',']).is_some_and(|(first, _)| first.parse::<u32>().is_ok());
    match value {
        "RxC" => "(rows, cols)".into(),
        "ROW,COL" => "(row, col)".into(),
        _ if is_pair => format!("({})", value.replace(['x', ','], ", ")),
        _ if value.starts_with('\'') || value == "N" || value.parse::<u32>().is_ok() => value.into(),
        _ => format!("'{value}'"),
    }
}

pub fn worded(error: &Error) -> String {
    let wording = Python::attach(Wording::in_hand).unwrap_or_default();
    error.worded(|hint| wording.spell(hint))
}

pub fn exception(error: Error) -> PyErr {
    let message = worded(&error);
    match (error.kind(), error.source().and_then(|cause| cause.downcast_ref::<std::io::Error>())) {
        (ErrorKind::Io, Some(cause)) if cause.raw_os_error().is_some() => {
            std::io::Error::new(cause.kind(), message).into()
        }
        (ErrorKind::Io | ErrorKind::Table, _) => PyOSError::new_err(message),
        (ErrorKind::Memory, _) => PyMemoryError::new_err(message),
        (ErrorKind::TimeLimit, _) => PyTimeoutError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// Reads a setting that is a word, such as a metric.
pub fn named<T: std::str::FromStr<Err = Error>>(word: Option<&str>) -> PyResult<Option<T>> {
    word.map(str::parse).transpose().map_err(exception)
}
