//! One call's arguments, and the arrays and lists of its answers.

use std::str::FromStr;

use fewest::Error;
use fewest_core::Conventions;
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

use crate::column::{Faults, Rows, Source};
use crate::messages::exception;

const MOST_THREADS: i128 = 65_535;

/// The arguments of a Python function by name. One that it lacks is the same as `None`.
#[derive(Clone)]
pub struct Arguments<'py>(pub Bound<'py, PyDict>);

pub fn whole<T: TryFrom<i128>>(name: &str, value: &Bound<'_, PyAny>, least: i128, most: i128) -> PyResult<T> {
    let number = value.extract::<i128>().ok().filter(|number| (least..=most).contains(number));
    let refusal =
        || PyValueError::new_err(format!("{name} must be a whole number from {least} to {most}, not {value:?}"));
    number.and_then(|number| number.try_into().ok()).ok_or_else(refusal)
}

impl<'py> Arguments<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    pub fn get(&self, name: &str) -> Option<Bound<'py, PyAny>> {
        self.0.get_item(name).ok().flatten().filter(|value| !value.is_none())
    }

    pub fn source(&self, name: &'static str) -> PyResult<Option<Source<'py>>> {
        self.get(name).map(|value| Source::of(name, &value)).transpose()
    }

    pub fn required(&self, name: &'static str) -> PyResult<Source<'py>> {
        self.source(name)?.ok_or_else(|| PyValueError::new_err(format!("{name} cannot be None")))
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        self.get(name).map_or(Ok(false), |value| value.is_truthy())
    }

    pub fn text(&self, name: &str) -> PyResult<Option<String>> {
        let text = |value: Bound<'_, PyAny>| {
            value.extract().map_err(|_| PyValueError::new_err(format!("{name} must be a string, not {value:?}")))
        };
        self.get(name).map(text).transpose()
    }

    /// A setting that is a word, such as a metric.
    pub fn word<T: FromStr<Err = Error>>(&self, name: &str) -> PyResult<Option<T>> {
        self.text(name)?.map(|word| word.parse().map_err(exception)).transpose()
    }

    pub fn whole<T: TryFrom<i128>>(&self, name: &str, least: i128, most: impl Into<i128>) -> PyResult<Option<T>> {
        let most = most.into();
        self.get(name).map(|value| whole(name, &value, least, most)).transpose()
    }

    pub fn pair(&self, name: &str) -> PyResult<Option<(usize, usize)>> {
        let pair = |value: Bound<'_, PyAny>| {
            if value.len().ok() != Some(2) {
                return Err(PyValueError::new_err(format!(
                    "{name} must be a pair of numbers, such as (3, 4), not {value:?}"
                )));
            }
            let side = |index: usize| whole(name, &value.get_item(index)?, 0, u32::MAX.into());
            Ok((side(0)?, side(1)?))
        };
        self.get(name).map(pair).transpose()
    }

    pub fn threads(&self) -> PyResult<Option<usize>> {
        self.whole("threads", 1, MOST_THREADS)
    }

    pub fn faults(&self) -> Faults {
        Faults { is_lenient: self.get("invalid").is_some(), rows: Vec::new() }
    }

    /// How moves are written. `unsolvable` is that argument's text.
    pub fn conventions<'a>(&self, unsolvable: Option<&'a str>) -> PyResult<Conventions<'a>> {
        let path_symbol = self.text("path_symbol")?.map_or(Ok('o'), |symbol| symbol.parse());
        Ok(Conventions {
            tile_moves: self.flag("tile_moves")?,
            notation: self.word("notation")?.unwrap_or_default(),
            path_symbol: path_symbol.map_err(|_| PyValueError::new_err("path_symbol must be one character"))?,
            bumps: self.word("bumps")?.unwrap_or_default(),
            unsolvable,
            ..Conventions::default()
        })
    }

    /// Gives these rows of `answers` the value of an argument. In an array of `bool` that is false.
    pub fn label(&self, name: &str, answers: &Bound<'py, PyAny>, rows: &[usize]) -> PyResult<()> {
        let Some(value) = self.get(name).filter(|_| !rows.is_empty()) else { return Ok(()) };
        if answers.is_instance_of::<PyList>() {
            return rows.iter().try_for_each(|&row| answers.set_item(row, &value));
        }
        let rows = PyArray1::from_iter(self.py(), rows.iter().map(|&row| row as i64));
        if answers.is_instance_of::<PyArrayDyn<bool>>() {
            answers.set_item(rows, false)
        } else {
            answers.set_item(rows, value)
        }
    }

    /// What the call returns: `answers` with `invalid` for each fault, or their only item. If the work was
    /// interrupted, its exception gets them instead.
    pub fn finish(
        &self,
        outcome: PyResult<()>,
        answers: Bound<'py, PyAny>,
        faults: &Faults,
        is_single: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let answers = || {
            self.label("invalid", &answers, &faults.rows)?;
            only(answers.clone(), is_single)
        };
        match outcome {
            Ok(()) => answers(),
            Err(error) if error.is_instance_of::<PyKeyboardInterrupt>(self.py()) => {
                error.value(self.py()).setattr("answers", answers()?)?;
                Err(error)
            }
            Err(error) => Err(error),
        }
    }
}

pub fn only(answers: Bound<'_, PyAny>, is_single: bool) -> PyResult<Bound<'_, PyAny>> {
    if is_single { answers.get_item(0) } else { Ok(answers) }
}

/// An array with so many items for each record.
pub struct Sheet<'py, T: Element> {
    array: Bound<'py, PyArrayDyn<T>>,
    width: usize,
    blank: T,
}

impl<'py, T: Element + Copy + Default + PartialEq> Sheet<'py, T> {
    /// Each item is `blank` until it is written. NumPy allocates it, so that too much is a `MemoryError`.
    pub fn new(py: Python<'py>, count: usize, dims: &[usize], blank: T) -> PyResult<Self> {
        let shape = PyTuple::new(py, Vec::from_iter([count].iter().chain(dims)))?;
        let maker = if blank == T::default() { "zeros" } else { "empty" };
        let array =
            crate::numpy(py)?.call_method1(maker, (shape, numpy::dtype::<T>(py)))?.cast_into::<PyArrayDyn<T>>()?;
        if blank != T::default() {
            array.try_readwrite()?.as_slice_mut()?.fill(blank);
        }
        Ok(Self { array, width: dims.iter().product(), blank })
    }

    /// Lets `work` write the items of these rows. What it has written stays even if it fails.
    pub fn write<R>(&self, rows: &Rows, work: impl FnOnce(&mut [T]) -> PyResult<R>) -> PyResult<R> {
        let mut all = self.array.try_readwrite()?;
        let all = all.as_slice_mut()?;
        if let [run] = rows.runs() {
            return work(&mut all[run.start * self.width..run.end * self.width]);
        }
        let mut own = fewest_core::system::memory::filled(rows.len() * self.width, self.blank).map_err(exception)?;
        let outcome = work(&mut own);
        let mut rest = &own[..];
        for run in rows.runs() {
            let (items, later) = rest.split_at(run.len() * self.width);
            all[run.start * self.width..][..items.len()].copy_from_slice(items);
            rest = later;
        }
        outcome
    }

    /// Writes the items of these rows, or of as many as there are.
    pub fn put(&self, rows: &Rows, items: impl Iterator<Item = T>) -> PyResult<()> {
        self.write(rows, |places| {
            places.iter_mut().zip(items).for_each(|(place, item)| *place = item);
            Ok(())
        })
    }

    pub fn array(&self) -> Bound<'py, PyAny> {
        self.array.clone().into_any()
    }
}

pub fn nones(py: Python<'_>, count: usize) -> PyResult<Bound<'_, PyList>> {
    Ok(PyList::new(py, [py.None()])?.mul(count)?.cast_into()?)
}
