//! Answers on their way to be judged, and the verdicts as columns.

use fewest::puzzle::Answers;
use fewest::{Judgement, Length, Score};
use fewest_core::Conventions;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::messages::exception;

type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// Strings from a list, or from Arrow: where each begins and ends, and their bytes.
#[derive(FromPyObject)]
pub enum Texts<'py> {
    Arrow(PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, u8>),
    List(Vec<PyBackedStr>),
}

impl Texts<'_> {
    /// Bytes that are no text become the replacement character.
    pub fn strings(&self) -> PyResult<Vec<&str>> {
        Ok(match self {
            Self::List(strings) => strings.iter().map(|string| &**string).collect(),
            Self::Arrow(starts, ends, bytes) => {
                let bytes = bytes.as_slice()?;
                let string = |(&start, &end): (&i64, &i64)| {
                    bytes.get(start as usize..end as usize).and_then(|bytes| str::from_utf8(bytes).ok())
                };
                starts.as_slice()?.iter().zip(ends.as_slice()?).map(|span| string(span).unwrap_or("\u{fffd}")).collect()
            }
        })
    }
}

/// How moves are written: whether by where the tile goes, the notation, and the path's symbol in a drawing.
#[derive(FromPyObject)]
pub struct Spelling(bool, String, char);

impl Spelling {
    pub fn conventions(&self) -> PyResult<Conventions<'static>> {
        Ok(Conventions {
            tile_moves: self.0,
            notation: self.1.parse().map_err(exception)?,
            path_symbol: self.2,
            ..Conventions::default()
        })
    }
}

pub enum Judged {
    Checked(Vec<Judgement>),
    Scored(Vec<Score>),
}

/// Each verdict's place in `Verdict`, the distance and the length; and for scores `legal`, `remaining` and the reason.
pub type Columns<'py> =
    (Column<'py, u8>, Column<'py, f64>, Column<'py, f64>, Column<'py, i64>, Column<'py, f64>, Vec<String>);

impl Judged {
    pub fn columns(self, py: Python<'_>) -> Columns<'_> {
        let (judgements, scores): (Vec<&Judgement>, &[Score]) = match &self {
            Self::Checked(judgements) => (judgements.iter().collect(), &[]),
            Self::Scored(scores) => (scores.iter().map(|score| &score.judgement).collect(), scores),
        };
        let or_why_not = |length: Option<Length>, judged: &Judgement| {
            length.map_or(
                if judged.is_unsolvable { Answers::UNSOLVABLE } else { Answers::UNKNOWN }.into(),
                Length::to_f64,
            )
        };
        (
            PyArray1::from_iter(py, judgements.iter().map(|judged| judged.verdict as u8)),
            PyArray1::from_iter(py, judgements.iter().map(|judged| or_why_not(judged.distance, judged))),
            PyArray1::from_iter(py, judgements.iter().map(|judged| judged.length.map_or(-1.0, Length::to_f64))),
            PyArray1::from_iter(py, scores.iter().map(|score| score.legal as i64)),
            PyArray1::from_iter(py, scores.iter().map(|score| or_why_not(score.remaining, &score.judgement))),
            scores.iter().map(|score| score.judgement.reason.clone()).collect(),
        )
    }
}
