//! The functions of `fewest.maze` that solve and judge.

use fewest::maze::{Measure, Metric, Route};
use fewest::{Notation, Observer, Wants};
use numpy::Element;
use numpy::ndarray::Array2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt};
use rayon::prelude::*;

use super::maps::Lengths;
use super::{Engine, Leg, PART_TRIPS, Trips};
use crate::call::{Sheet, nones};
use crate::column::{Faults, Rows};
use crate::verdicts::{Judged, Texts, Verdicts};
use crate::work::run;

/// What stands for a distance until it is found.
const UNKNOWN: i8 = -2;

pub trait Length: Measure + Element + Default + PartialOrd + From<i8> {
    fn near(length: f64) -> Self;
}

macro_rules! lengths {
    ($($type:ty)*) => {$(impl Length for $type {
        fn near(length: f64) -> Self {
            length as _
        }
    })*};
}
lengths!(i32 i64 f64);

/// Calls a generic method with the type of a distance.
macro_rules! by_lengths {
    ($lengths:expr, $receiver:ident.$method:ident $arguments:tt) => {
        match $lengths {
            Lengths::Narrow => $receiver.$method::<i32> $arguments,
            Lengths::Wide => $receiver.$method::<i64> $arguments,
            Lengths::Float => $receiver.$method::<f64> $arguments,
        }
    };
}
pub(super) use by_lengths;

pub fn cell_array(py: Python<'_>, cells: impl Iterator<Item = (usize, usize)>, count: usize) -> Bound<'_, PyAny> {
    let mut numbers = Vec::with_capacity(2 * count);
    numbers.extend(cells.flat_map(|(row, col)| [row as i32, col as i32]));
    let array = Array2::from_shape_vec((count, 2), numbers).expect("a cell is two numbers");
    numpy::PyArray2::from_owned_array(py, array).into_any()
}

/// A number of any length, which `int` would refuse as a string.
fn whole_number<'py>(py: Python<'py>, digits: &str) -> PyResult<Bound<'py, PyAny>> {
    const PIECE: usize = 512;
    if let Ok(number) = digits.parse::<u64>() {
        return Ok(PyInt::new(py, number).into_any());
    }
    let add = |number: Bound<'py, PyAny>, piece: &[u8]| {
        let scale = PyInt::new(py, 10).pow(piece.len(), py.None())?;
        number.mul(scale)?.add(py.get_type::<PyInt>().call1((PyBytes::new(py, piece),))?)
    };
    digits.as_bytes().chunks(PIECE).try_fold(PyInt::new(py, 0).into_any(), add)
}

impl Leg<'_> {
    /// With `goes_closest`, a trip that has no way ends as near to its goal as it can.
    pub fn routes(&self, wants: Wants, goes_closest: bool, observer: Observer) -> fewest::Result<Vec<Option<Route>>> {
        let (ends, count) = (&self.ends, self.rows.len());
        let router = match self.engine {
            Engine::Batch(batch) if ends.masks.is_none() => {
                return batch.clone().observed(observer).routes(count, |index| ends.pair(index), wants);
            }
            Engine::Batch(batch) => {
                let goals = |index, goals: &mut _| ends.push_goals(index, goals);
                return batch.clone().observed(observer).routes_to_nearest(
                    count,
                    |index| ends.starts.get(index),
                    goals,
                    wants,
                );
            }
            Engine::Router(router) => router.observed(observer),
        };
        if goes_closest {
            let closest = |[from, to]: [_; 2]| {
                router.closest(from, to)?.map_or(Ok(None), |closest| router.route(from, closest, wants))
            };
            return (0..count).into_par_iter().map(|index| closest(ends.pair(index))).collect();
        } else if ends.masks.is_none() {
            return router.routes(count, |index| ends.pair(index), wants);
        }
        // One mask serves all the starts in one search.
        let sharing = if ends.has_one_mask() { count } else { 1 };
        let share = |first: usize| {
            let mut goals = Vec::new();
            ends.push_goals(first, &mut goals);
            router.routes_to_nearest(
                &Vec::from_iter((first..first + sharing).map(|index| ends.starts.get(index))),
                &goals,
                wants,
            )
        };
        Ok((0..count).into_par_iter().step_by(sharing).map(share).collect::<Result<Vec<_>, _>>()?.concat())
    }

    pub fn batch(&self) -> fewest::maze::Batch<'_> {
        match self.engine {
            Engine::Batch(batch) => batch.clone(),
            Engine::Router(_) => unreachable!("only routes are asked of a router"),
        }
    }
}

impl<'py> Trips<'py> {
    pub fn answer(&self, function: &str, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        if function == "distances" {
            return by_lengths!(self.lengths(), self.distances(faults));
        }
        let py = self.py();
        let notation = self.arguments.conventions(None)?.notation;
        let goes_closest = self.arguments.flag("closest")?;
        if notation == Notation::Tiles {
            return Err(PyValueError::new_err("a maze has no tiles; notation is 'letters', 'counts' or 'words'"));
        } else if goes_closest {
            self.refuse_masks()?;
        }
        let mut wants = Wants::DISTANCE;
        (wants.next, wants.ways) = (function == "next_moves", function == "ways");
        wants.moves = wants == Wants::DISTANCE;
        let steps = self.metric().steps();
        let next = Sheet::new(py, if wants.next { self.count } else { 0 }, &[steps.len()], false)?;
        let objects = nones(py, if wants.next { 0 } else { self.count })?;
        // A router counts no ways to a mask.
        let may_route = !(wants.ways && self.ends.has_masks);
        let outcome = self.each_leg(may_route, PART_TRIPS, faults, |leg| {
            let routes = run(py, self.threads, |observer| leg.routes(wants, goes_closest, observer))?;
            if wants.next {
                let is_next = |route: &Option<Route>, step| route.iter().flat_map(Route::next).any(|next| next == step);
                return next.put(
                    leg.rows,
                    routes.iter().flat_map(|route| steps.iter().map(move |&step| is_next(route, step))),
                );
            }
            leg.rows.iter().zip(routes).try_for_each(|(row, route)| match (function, route) {
                ("ways", route) => objects
                    .set_item(row, whole_number(py, route.and_then(|route| route.ways()).as_deref().unwrap_or("0"))?),
                (_, None) => Ok(()),
                ("paths", Some(route)) => objects.set_item(row, cell_array(py, route.cells(), route.steps().len() + 1)),
                (_, Some(route)) => {
                    let mut text = Vec::new();
                    notation.write(&mut route.steps().iter().copied(), self.metric() != Metric::Four, &mut text);
                    objects.set_item(row, String::from_utf8(text)?)
                }
            })
        });
        let mut answers = if wants.next { next.array() } else { objects.into_any() };
        if wants.ways {
            answers = self.counts(answers)?;
        }
        self.arguments.finish(outcome, answers, faults, self.is_single)
    }

    /// Numbers of ways as `int64`, or as Python's integers if one does not fit.
    fn counts(&self, list: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let Ok(counts) = list.extract::<Vec<Option<i64>>>() else {
            return crate::numpy(self.py())?.call_method1("array", (list, "object"));
        };
        Ok(numpy::PyArray1::from_iter(self.py(), counts.into_iter().map(|count| count.unwrap_or(UNKNOWN.into())))
            .into_any())
    }

    fn distances<T: Length>(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let distances = Sheet::new(self.py(), self.count, &[], T::from(UNKNOWN))?;
        let most = if self.ends.has_masks { PART_TRIPS } else { usize::MAX };
        let outcome = self.each_leg(true, most, faults, |leg| {
            let pair = |index| leg.ends.pair(index);
            let fill = |observer, out: &mut [T]| match leg.engine {
                _ if leg.ends.masks.is_some() => {
                    for (out, route) in out.iter_mut().zip(leg.routes(Wants::DISTANCE, false, observer)?) {
                        *out = T::near(route.map_or(-1.0, |route| route.length().to_f64()));
                    }
                    Ok(())
                }
                Engine::Batch(batch) => batch.clone().observed(observer).distances_into(pair, out),
                Engine::Router(router) => router.observed(observer).distances_into(pair, out),
            };
            distances.write(leg.rows, |out| run(self.py(), self.threads, |observer| fill(observer, out)))
        });
        self.arguments.finish(outcome, distances.array(), faults, self.is_single)
    }

    /// Each record's field of distances, or of first moves.
    pub fn spread(&self, wants_flows: bool, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        if !wants_flows {
            return by_lengths!(self.lengths(), self.fields(faults));
        }
        self.grids(faults, |leg, observer, out| {
            leg.batch().observed(observer).flows_into(|index, goals| leg.ends.push_goals(index, goals), out)
        })
    }

    fn fields<T: Length>(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let limit = self.arguments.get("limit").map(|limit| limit.extract::<f64>()).transpose()?;
        if limit.is_some_and(|limit| limit.is_nan() || limit < 0.0) {
            return Err(PyValueError::new_err("limit must be a number from 0 up"));
        }
        self.grids(faults, |leg, observer, out: &mut [T]| {
            leg.batch().observed(observer).fields_into(|index, goals| leg.ends.push_goals(index, goals), out)?;
            if let Some(limit) = limit.map(T::near) {
                out.iter_mut().filter(|length| **length > limit).for_each(|length| *length = T::from(-1));
            }
            Ok(())
        })
    }

    /// An item for each cell of each record: one array, or a list if the sizes differ.
    fn grids<T: Element + Copy + Default + PartialEq>(
        &self,
        faults: &mut Faults,
        fill: impl Fn(&Leg, Observer, &mut [T]) -> fewest::Result<()> + Sync,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py();
        let sheet = |count: usize, (rows, cols): (usize, usize)| Sheet::new(py, count, &[rows, cols], T::default());
        let whole = self.size().map(|size| sheet(self.count, size)).transpose()?;
        let list = nones(py, if whole.is_none() { self.count } else { 0 })?;
        self.each_leg(false, usize::MAX, faults, |leg| {
            let write = |sheet: &Sheet<T>, rows: &Rows| {
                sheet.write(rows, |out| run(py, self.threads, |observer| fill(&leg, observer, out)))
            };
            if let Some(whole) = &whole {
                return write(whole, leg.rows);
            }
            let own = sheet(leg.rows.len(), leg.size)?;
            write(&own, &Rows::of(0..leg.rows.len()))?;
            leg.rows.iter().enumerate().try_for_each(|(place, row)| list.set_item(row, own.array().get_item(place)?))
        })?;
        crate::call::only(whole.map_or(list.into_any(), |whole| whole.array()), self.is_single)
    }

    pub fn judge(&mut self, scores: bool, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        self.refuse_masks()?;
        let unsolvable = self.arguments.text("unsolvable")?;
        let conventions = self.arguments.conventions(unsolvable.as_deref())?;
        let (texts, is_single) = Texts::of(&self.arguments, self.count, self.is_single)?;
        self.count = texts.len();
        let verdicts = Verdicts::new(self.py(), self.count)?;
        let outcome = self.each_leg(false, PART_TRIPS, faults, |leg| {
            let answers = Vec::from_iter(leg.rows.iter().map(|row| texts.get(row)));
            let pair = |index| leg.ends.pair(index);
            let judged = run(self.py(), self.threads, |observer| match leg.batch().observed(observer) {
                batch if scores => batch.score_as(pair, &answers, conventions).map(Judged::Scored),
                batch => batch.check_as(pair, &answers, conventions).map(Judged::Checked),
            });
            verdicts.add(leg.rows, judged?, true)
        });
        verdicts.finish(&self.arguments, outcome, self.lengths().dtype(), is_single)
    }
}
