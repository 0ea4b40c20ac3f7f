//! Answers on their way to be judged, and the verdicts as columns.

use fewest::puzzle::Answers;
use fewest::{Judgement, Length, Score};
use fewest_core::system::memory::{extend, filled};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyList;

use crate::call::{Arguments, Sheet, nones};
use crate::column::{Rows, Source};
use crate::messages::exception;

/// A string for each record.
pub enum Texts {
    Listed(Vec<PyBackedStr>),
    Joined(String, Vec<(usize, usize)>),
}

impl Texts {
    /// From the argument `texts`: a function that is given the number of records, or `None` for one alone, and returns
    /// their strings, whether one record is still alone, and what stands for a missing string.
    pub fn of(arguments: &Arguments, count: usize, is_single: bool) -> PyResult<(Self, bool)> {
        let make = arguments.get("texts").ok_or_else(|| PyValueError::new_err("there are no answers"))?;
        let (texts, is_still_single, missing): (Bound<PyAny>, bool, String) =
            make.call1(((!is_single).then_some(count),))?.extract()?;
        let texts = match texts.extract() {
            Ok(listed) if texts.is_instance_of::<PyList>() => Self::Listed(listed),
            // A lone surrogate comes here too.
            _ => Self::joined(&Source::of("answers", &texts)?, &missing)?,
        };
        if !is_single && texts.len() != count {
            return Err(PyValueError::new_err(format!(
                "there must be one answer for each of the {count} records, not {}",
                texts.len()
            )));
        }
        Ok((texts, is_still_single))
    }

    fn joined(source: &Source, missing: &str) -> PyResult<Self> {
        let mut spans = filled(source.count(), (0, missing.len())).map_err(exception)?;
        let mut all = missing.as_bytes().to_vec();
        source.each_text(|row, text| {
            spans[row] = (all.len(), all.len() + text.len());
            extend(&mut all, text.as_bytes()).map_err(exception)
        })?;
        Ok(Self::Joined(String::from_utf8(all)?, spans))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Listed(texts) => texts.len(),
            Self::Joined(_, spans) => spans.len(),
        }
    }

    pub fn get(&self, row: usize) -> &str {
        match self {
            Self::Listed(texts) => &texts[row],
            Self::Joined(all, spans) => &all[spans[row].0..spans[row].1],
        }
    }
}

/// Whether it is a frame's column of strings.
#[pyfunction]
pub fn is_text_column(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    let is_arrow = value.hasattr("__arrow_c_array__")? || value.hasattr("__arrow_c_stream__")?;
    let is_numpy = value.getattr_opt("dtype")?.is_some_and(|dtype| dtype.is_instance_of::<numpy::PyArrayDescr>());
    if !is_arrow || is_numpy {
        return Ok(false);
    }
    let look = Source::of("answers", value)?.look()?;
    Ok(look.is_text && look.depth == Some(0))
}

pub enum Judged {
    Checked(Vec<Judgement>),
    Scored(Vec<Score>),
}

pub struct Verdicts<'py> {
    /// Each one's place in `Verdict`.
    verdicts: Sheet<'py, u8>,
    /// `distance`, `length`, `legal` and `remaining`.
    numbers: Sheet<'py, f64>,
    reasons: Bound<'py, PyList>,
}

impl<'py> Verdicts<'py> {
    pub fn new(py: Python<'py>, count: usize) -> PyResult<Self> {
        let verdicts = Sheet::new(py, count, &[], fewest::Verdict::Unknown as u8)?;
        Ok(Self {
            verdicts,
            numbers: Sheet::new(py, count, &[4], Answers::UNKNOWN.into())?,
            reasons: nones(py, count)?,
        })
    }

    /// `always_ends` tells that no search has a time limit, so that a missing distance means no way.
    pub fn add(&self, rows: &Rows, judged: Judged, always_ends: bool) -> PyResult<()> {
        let each: Vec<(&Judgement, Option<&Score>)> = match &judged {
            Judged::Checked(judgements) => judgements.iter().map(|judgement| (judgement, None)).collect(),
            Judged::Scored(scores) => scores.iter().map(|score| (&score.judgement, Some(score))).collect(),
        };
        let numbers = |&(judged, score): &(&Judgement, Option<&Score>)| {
            let none =
                f64::from(if judged.is_unsolvable || always_ends { Answers::UNSOLVABLE } else { Answers::UNKNOWN });
            [
                judged.distance.map_or(none, Length::to_f64),
                judged.length.map_or(-1.0, Length::to_f64),
                score.map_or(0.0, |score| score.legal as f64),
                score.and_then(|score| score.remaining).map_or(none, Length::to_f64),
            ]
        };
        self.verdicts.put(rows, each.iter().map(|(judged, _)| judged.verdict as u8))?;
        self.numbers.put(rows, each.iter().flat_map(numbers))?;
        let mut reasons = rows.iter().zip(&each).filter(|(_, (_, score))| score.is_some());
        reasons.try_for_each(|(row, (judged, _))| self.reasons.set_item(row, &judged.reason))
    }

    /// What the argument `wrap` makes of the columns. `dtype` is that of a distance.
    pub fn finish(
        self,
        arguments: &Arguments<'py>,
        outcome: PyResult<()>,
        dtype: &str,
        is_single: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let wrap = arguments.get("wrap").ok_or_else(|| PyValueError::new_err("there is no form for the verdicts"))?;
        let answers = wrap.call1((self.verdicts.array(), self.numbers.array(), self.reasons, dtype, is_single))?;
        arguments.finish(outcome, answers, &Default::default(), false)
    }
}
