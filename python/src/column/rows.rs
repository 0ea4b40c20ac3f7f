//! Sets of rows, and the bad ones among them.

use std::ops::Range;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use smallvec::SmallVec;

/// Rows in rising order, as runs.
#[derive(Clone, Default)]
pub struct Rows {
    runs: SmallVec<[Range<usize>; 1]>,
    count: usize,
}

impl Rows {
    pub fn of(run: Range<usize>) -> Self {
        let mut rows = Self::default();
        rows.extend(run);
        rows
    }

    #[inline]
    pub fn extend(&mut self, run: Range<usize>) {
        self.count += run.len();
        match self.runs.last_mut() {
            Some(last) if last.end == run.start => last.end = run.end,
            _ => self.runs.push(run),
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn runs(&self) -> &[Range<usize>] {
        &self.runs
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().flat_map(Range::clone)
    }

    /// The same rows in parts of at most `most`.
    pub fn parts(&self, most: usize) -> Vec<Self> {
        let mut parts: Vec<Self> = Vec::new();
        for mut run in self.runs.iter().cloned() {
            while !run.is_empty() {
                if parts.last().is_none_or(|part| part.count == most) {
                    parts.push(Self::default());
                }
                let part = parts.last_mut().expect("there is one by now");
                let end = run.start + run.len().min(most - part.count);
                part.extend(std::mem::replace(&mut run.start, end)..end);
            }
        }
        parts
    }
}

/// How messages name an argument.
#[derive(Clone, Copy)]
pub struct Name {
    pub argument: &'static str,
    /// Whether it is one record, and no column.
    pub is_single: bool,
}

/// Bad records, which either end a call or are remembered so that they can get the value `invalid`.
#[derive(Default)]
pub struct Faults {
    pub is_lenient: bool,
    /// In any order, and some more than once.
    pub rows: Vec<usize>,
}

impl Faults {
    pub fn report(&mut self, name: Name, row: usize, why: impl FnOnce() -> String) -> PyResult<()> {
        if self.is_lenient {
            self.rows.push(row);
            return Ok(());
        }
        let index = if name.is_single { String::new() } else { format!("[{row}]") };
        Err(PyValueError::new_err(format!("{}{index}: {}", name.argument, why())))
    }

    pub fn report_all(&mut self, name: Name, rows: &Rows, why: impl Fn() -> String) -> PyResult<()> {
        rows.iter().try_for_each(|row| self.report(name, row, &why))
    }
}
