//! The library's errors and notes, in Python's terms.

use std::error::Error as _;

use fewest::{Error, ErrorKind, Hint};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;

/// A message with arguments in place of flags.
pub fn reword(message: &str) -> String {
    // This note is about a command line, which the package installs.
    if message.contains("`fewest table build") {
        return format!("{message}, which puzzle.build_table also does");
    }
    Hint::reword(message, |Hint { setting, value, .. }| {
        let name = match setting {
            "size" => "shape".into(),
            "cost" => "costs".into(),
            "from" => "start".into(),
            "to" => "goal".into(),
            _ => setting.replace('-', "_"),
        };
        let is_pair = |value: &str| value.split_once(['x', ',']).is_some_and(|(first, _)| first.parse::<u32>().is_ok());
        match value {
            None if matches!(setting, "numbers" | "marks" | "unique" | "solvable" | "perfect") => {
                format!("{name}=True")
            }
            None => format!("{name}="),
            Some(value) if is_pair(value) => format!("{name}=({})", value.replace(['x', ','], ", ")),
            Some(value) if value.starts_with(|first: char| first.is_ascii_lowercase()) => format!("{name}='{value}'"),
            Some(value) => format!("{name}={value}"),
        }
    })
}

pub fn exception(error: Error) -> PyErr {
    let message = reword(&error.to_string());
    match (error.kind(), error.source().and_then(|cause| cause.downcast_ref::<std::io::Error>())) {
        (ErrorKind::Io, Some(cause)) if cause.raw_os_error().is_some() => {
            std::io::Error::new(cause.kind(), message).into()
        }
        (ErrorKind::Io | ErrorKind::Table, _) => PyOSError::new_err(message),
        (ErrorKind::Limit, _) if message.ends_with("the memory at hand") => PyMemoryError::new_err(message),
        (ErrorKind::TimeLimit, _) => PyTimeoutError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// Reads a setting that is a word, such as a metric.
pub fn named<T: std::str::FromStr<Err = Error>>(word: Option<&str>) -> PyResult<Option<T>> {
    word.map(str::parse).transpose().map_err(exception)
}
