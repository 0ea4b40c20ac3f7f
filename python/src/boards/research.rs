//! The functions of `fewest.puzzle` for research on search.

use fewest::puzzle::{Answers, Heuristic, MoveOrder, Shape};
use fewest::{Direction, ErrorKind};
use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;

use super::{Boards, shape_argument, solvers};
use crate::call::{Arguments, Sheet, only};
use crate::column::{Byte, Column, Faults, Rows, Source, Whole, no_text};
use crate::work::run;

/// One number, or one in each row.
fn numbers<K: crate::column::Kind>(source: &Source) -> PyResult<Column> {
    source.gather::<K>(source.name(source.is_scalar), &mut Faults::default(), no_text)
}

pub fn unrank<'py>(arguments: &Arguments<'py>) -> PyResult<Bound<'py, PyAny>> {
    let shape = shape_argument(arguments)?.unwrap_or(Shape::EIGHT);
    let ranks = numbers::<Whole>(&arguments.required("ranks")?)?;
    let rows = Rows::of(0..ranks.count);
    let all = ranks.fetch::<Whole>(&rows, &[], &[0], &mut Faults::default())?;
    let boards = Sheet::new(arguments.py(), ranks.count, &[shape.rows(), shape.cols()], 0u8)?;
    boards.write(&rows, |out| {
        let done =
            run(arguments.py(), arguments.threads()?, |_| Ok(shape.unrank_into(bytemuck::cast_slice(&all), out)))?;
        Boards::in_rows(ranks.name, &rows, done)
    })?;
    only(boards.array(), ranks.name.is_single)
}

pub fn table<'py>(arguments: &Arguments<'py>) -> PyResult<Bound<'py, PyAny>> {
    let solver = solvers::for_one_goal(arguments)?;
    let table = run(arguments.py(), arguments.threads()?, |observer| solver.observed(observer).table())?;
    Ok(PyArray1::from_vec(arguments.py(), table).into_any())
}

impl<'py> Boards<'py> {
    /// Bytes are read in place, so they need no parts.
    fn each_whole(&self, faults: &mut Faults, mut work: impl FnMut(super::Flat) -> PyResult<()>) -> PyResult<()> {
        for block in &self.tiles.blocks {
            let items = if matches!(block.values, crate::column::Values::U8(_)) {
                usize::MAX
            } else {
                crate::column::PART_ITEMS
            };
            block.parts(items).try_for_each(|part| work(self.flat(part, faults)?))?;
        }
        Ok(())
    }

    /// With the argument `moves` one successor of each board, and otherwise all four.
    pub fn step(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let shape = self.only_shape()?;
        let moves = self.arguments.source("moves")?.map(|source| numbers::<Byte>(&source)).transpose()?;
        if moves.as_ref().is_some_and(|moves| !moves.name.is_single && moves.count != self.count) {
            return Err(PyValueError::new_err("moves must be one number, or one for each board"));
        }
        let each: &[usize] = if moves.is_some() { &[] } else { &[4] };
        // The successors are flat if the boards were.
        let dims: &[usize] = if self.are_flat { &[shape.cells()] } else { &[shape.rows(), shape.cols()] };
        let boards = Sheet::new(self.py(), self.count, &[each, dims].concat(), 0u8)?;
        let legal = Sheet::new(self.py(), self.count, each, false)?;
        self.each_whole(faults, |flat| {
            let strict = &mut Faults::default();
            let own = moves.as_ref().map(|moves| moves.fetch::<Byte>(&flat.rows, &[], &[0], strict)).transpose()?;
            if let Some((moves, own)) =
                moves.as_ref().zip(own.as_ref()).filter(|(_, own)| own.iter().fold(0, |all, way| all | way) > 3)
            {
                let (row, way) = flat.rows.iter().zip(own.iter()).find(|(_, way)| **way > 3).unwrap_or((0, &u8::MAX));
                strict.report(moves.name, row, || format!("{way} is no move; 0 to 3 are down, left, right and up"))?;
            }
            let step = |boards: &mut [u8], legal: &mut [bool]| match own.as_deref() {
                Some(own) => shape.step_into(
                    &flat.tiles,
                    |index, _| Direction::ALL[usize::from(own[index.min(own.len() - 1)] % 4)],
                    boards,
                    legal,
                ),
                None => shape.step_into(&flat.tiles, |_, way| Direction::ALL[way % 4], boards, legal),
            };
            let done = boards.write(&flat.rows, |boards| {
                legal.write(&flat.rows, |legal| run(self.py(), self.threads, |_| Ok(step(boards, legal))))
            })?;
            Self::in_rows(self.tiles.name, &flat.rows, done)
        })?;
        self.wrapped(Ok(()), [boards.array(), legal.array()])
    }

    pub fn rank(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let ranks = Sheet::new(self.py(), self.count, &[], 0i64)?;
        self.each_whole(faults, |flat| {
            let rank = |out: &mut [i64]| flat.shape().rank_into(&flat.tiles, bytemuck::cast_slice_mut(out));
            let done = ranks.write(&flat.rows, |out| run(self.py(), self.threads, |_| Ok(rank(out))))?;
            Self::in_rows(self.tiles.name, &flat.rows, done)
        })?;
        only(ranks.array(), self.is_single)
    }

    fn heuristic(&self) -> PyResult<Heuristic> {
        self.arguments.word("heuristic")?.ok_or_else(|| PyValueError::new_err("heuristic cannot be None"))
    }

    pub fn estimates(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let heuristic = self.heuristic()?;
        let estimates = Sheet::new(self.py(), self.count, &[], 0i16)?;
        if self.goals.is_some() {
            self.validate(0, faults)?;
        }
        self.each_whole(faults, |flat| {
            let estimate = |observer, out: &mut [i16]| {
                let solver = flat.solver.observed(observer);
                if flat.goals.is_none() {
                    return solver.estimator(heuristic)?.estimates_into(&flat.tiles, out);
                }
                out.par_iter_mut().enumerate().try_for_each(|(index, out)| {
                    let (board, solver) = flat.pair(index, &solver)?;
                    solver.estimator(heuristic)?.estimate(&board).map(|estimate| *out = estimate as i16)
                })
            };
            let done = estimates
                .write(&flat.rows, |out| run(self.py(), self.threads, |observer| Ok(estimate(observer, out))))?;
            Self::in_rows(self.tiles.name, &flat.rows, done)
        })?;
        only(estimates.array(), self.is_single)
    }

    pub fn search(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let (py, heuristic) = (self.py(), self.heuristic()?);
        let order: MoveOrder = self.arguments.word("order")?.unwrap_or_default();
        let unknown_as = self.arguments.whole("unknown", i16::MIN.into(), i16::MAX)?.unwrap_or(Answers::UNKNOWN);
        self.validate(0, faults)?;
        let [distances, estimates] =
            [Sheet::new(py, self.count, &[], unknown_as)?, Sheet::new(py, self.count, &[], unknown_as)?];
        let nodes = Sheet::new(py, self.count, &[], i64::from(unknown_as))?;
        let seconds = Sheet::new(py, self.count, &[], 0.0)?;
        let mut unknown = Vec::new();
        let outcome = self.each_flat(faults, |flat, _| {
            // Each board's estimate, and its distance, nodes and seconds.
            let mut found = vec![(unknown_as, None); flat.rows.len()];
            let outcome = run(py, self.threads, |observer| {
                let solver = flat.solver.observed(observer.clone());
                found.par_iter_mut().with_max_len(1).enumerate().try_for_each(|(index, found)| {
                    let (board, solver) = flat.pair(index, &solver)?;
                    let estimator = solver.estimator(heuristic)?;
                    found.0 = estimator.estimate(&board)? as i16;
                    found.1 = match estimator.search(&board, order) {
                        Ok(Some(searched)) => {
                            Some((searched.distance as i16, searched.nodes as i64, searched.time.as_secs_f64()))
                        }
                        Ok(None) => Some((-1, -1, 0.0)),
                        Err(error) if error.kind() == ErrorKind::TimeLimit => None,
                        Err(error) => return Err(error),
                    };
                    observer.check()
                })
            });
            unknown.extend(flat.rows.iter().zip(&found).filter(|(_, found)| found.1.is_none()).map(|(row, _)| row));
            let searched = || found.iter().map(|found| found.1.unwrap_or((unknown_as, unknown_as.into(), f64::NAN)));
            estimates.put(&flat.rows, found.iter().map(|found| found.0))?;
            distances.put(&flat.rows, searched().map(|found| found.0))?;
            nodes.put(&flat.rows, searched().map(|found| found.1))?;
            seconds.put(&flat.rows, searched().map(|found| found.2)).and(outcome)
        });
        self.unless_unknown(
            self.wrapped(outcome, [distances.array(), estimates.array(), nodes.array(), seconds.array()])?,
            unknown,
        )
    }
}
