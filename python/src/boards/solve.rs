//! The functions of `fewest.puzzle` that solve, judge and draw.

use fewest::picture::{self, Sprites};
use fewest::puzzle::{Answers, Board};
use fewest::{Direction, Wants};
use fewest_core::Conventions;
use numpy::{PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;

use super::{Boards, Flat, LOOKED_UP_CELLS};
use crate::call::{Sheet, nones, only};
use crate::column::{Faults, PART_ITEMS, Rows, with_items};
use crate::messages::{exception, worded};
use crate::pictures::{MOST_SCALE, Picture};
use crate::verdicts::{Judged, Texts, Verdicts};
use crate::work::{report, run};

fn spelt(board: &Board, moves: &[Direction], conventions: Conventions) -> String {
    let mut text = Vec::with_capacity(moves.len());
    board.write_moves(moves, conventions, &mut text);
    String::from_utf8(text).unwrap_or_default()
}

impl<'py> Boards<'py> {
    /// Goes through the outcomes of some rows, and notes those that have no answer.
    fn note(&self, rows: &Rows, outcomes: &[i16], unknown: &mut Vec<usize>, faults: &mut Faults) -> PyResult<()> {
        const SCANNED: usize = 1 << 10;
        let mut rest = outcomes;
        for run in rows.runs() {
            let (own, later) = rest.split_at(run.len().min(rest.len()));
            rest = later;
            for (first, outcomes) in run.clone().step_by(SCANNED).zip(own.chunks(SCANNED)) {
                if outcomes.iter().fold(0, |least, &outcome| outcome.min(least)) >= Answers::UNSOLVABLE {
                    continue;
                }
                for (row, &outcome) in (first..).zip(outcomes) {
                    match outcome {
                        Answers::INVALID => self.refuse(row, faults)?,
                        Answers::UNKNOWN => unknown.push(row),
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// The answers, unless a board reached the time limit and has no value for that.
    pub(super) fn unless_unknown(
        &self,
        answers: Bound<'py, PyAny>,
        mut unknown: Vec<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if unknown.is_empty() || self.arguments.get("unknown").is_some() {
            return Ok(answers);
        }
        unknown.sort_unstable();
        Err(PyErr::from_value(report(self.py(), "time_limit_error")?.call1((answers, unknown, self.count))?))
    }

    fn fill_distances(&self, distances: &Sheet<i16>, unknown: &mut Vec<usize>, faults: &mut Faults) -> PyResult<()> {
        self.tiles.parts(usize::MAX).try_for_each(|part| {
            let solver = self.solver(&part)?;
            let (values, span) = (&part.block.values, part.span.clone());
            distances.write(&part.rows, |out| {
                let outcome = run(self.py(), self.threads, |observer| {
                    with_items!(values, |tiles| solver.observed(observer).distances_into(&tiles[span], out), |_| Ok(()))
                });
                self.note(&part.rows, out, unknown, faults).and(outcome)
            })
        })
    }

    pub fn solve(&self, function: &str, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let (py, count) = (self.py(), self.count);
        let conventions = self.arguments.conventions(None)?;
        let mut wants = Wants::DISTANCE;
        (wants.next, wants.moves, wants.ways) = (function == "next_moves", function == "solutions", function == "ways");
        for name in ["invalid", "unknown"].into_iter().filter(|_| !wants.moves && !wants.next) {
            self.arguments.whole::<i16>(name, i16::MIN.into(), i16::MAX)?;
        }
        if !faults.is_lenient {
            self.validate(LOOKED_UP_CELLS, faults)?;
        }
        let wanted = |is_wanted: bool| if is_wanted { count } else { 0 };
        let distances = Sheet::new(py, wanted(wants == Wants::DISTANCE), &[], Answers::UNKNOWN)?;
        let next = Sheet::new(py, wanted(wants.next), &[4], false)?;
        let ways = Sheet::new(py, wanted(wants.ways), &[], i64::from(Answers::UNKNOWN))?;
        let solutions = nones(py, wanted(wants.moves))?;
        let mut unknown = Vec::new();
        let mut solve = |flat: Flat, faults: &mut Faults| {
            let mut answers = Answers::default();
            let goals = flat.goals.as_deref();
            let outcome = run(py, self.threads, |observer| {
                flat.solver.observed(observer).solve_batch_into(&flat.tiles, goals, wants, &mut answers)
            });
            let found = answers.distances();
            if wants.next {
                let bits = if conventions.tile_moves { [8, 4, 2, 1] } else { [1, 2, 4, 8] };
                next.put(&flat.rows, answers.next().iter().flat_map(|set| bits.map(|bit| set & bit != 0)))?;
            } else if wants.ways {
                let count = |(&ways, &distance): (&u64, &i16)| {
                    if distance == Answers::UNKNOWN { distance.into() } else { ways as i64 }
                };
                ways.put(&flat.rows, answers.ways().iter().zip(found).map(count))?;
            } else if wants.moves {
                for (index, (row, tiles)) in flat.rows.iter().zip(flat.tiles.chunks(flat.shape().cells())).enumerate() {
                    if let (Some(moves), Ok(board)) = (answers.moves(index), Board::new(flat.shape(), tiles)) {
                        solutions.set_item(row, spelt(&board, moves, conventions))?;
                    }
                }
            } else {
                distances.put(&flat.rows, found.iter().copied())?;
            }
            self.note(&flat.rows, found, &mut unknown, faults).and(outcome)
        };
        let outcome = if wants == Wants::DISTANCE && self.goals.is_none() {
            self.fill_distances(&distances, &mut unknown, faults)
        } else {
            self.each_flat(faults, &mut solve)
        };
        let answers = match function {
            "next_moves" => next.array(),
            "ways" => ways.array(),
            "solutions" => solutions.into_any(),
            _ => distances.array(),
        };
        self.arguments.label("unknown", &answers, &unknown)?;
        self.unless_unknown(self.arguments.finish(outcome, answers, faults, self.is_single)?, unknown)
    }

    pub fn bounds(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py();
        let conventions = self.arguments.conventions(None)?;
        let effort = self.arguments.whole("effort", 1, u32::MAX)?.unwrap_or(1);
        self.validate(0, faults)?;
        let [lower, upper] = [Sheet::new(py, self.count, &[], -2i32)?, Sheet::new(py, self.count, &[], -2)?];
        let solutions = nones(py, self.count)?;
        let outcome = self.each_flat(faults, |flat, _| {
            let mut found = vec![(-2, -2, None); flat.rows.len()];
            let outcome = run(py, self.threads, |observer| {
                let solver = flat.solver.observed(observer);
                found.par_iter_mut().enumerate().try_for_each(|(index, found)| {
                    let (board, solver) = flat.pair(index, &solver)?;
                    *found = solver.bounds(&board, effort)?.map_or((-1, -1, None), |bounds| {
                        (
                            bounds.lower() as i32,
                            bounds.upper() as i32,
                            Some(spelt(&board, bounds.solution(), conventions)),
                        )
                    });
                    Ok(())
                })
            });
            lower.put(&flat.rows, found.iter().map(|found| found.0))?;
            upper.put(&flat.rows, found.iter().map(|found| found.1))?;
            flat.rows.iter().zip(found).try_for_each(|(row, found)| solutions.set_item(row, found.2)).and(outcome)
        });
        self.wrapped(outcome, [lower.array(), upper.array(), solutions.into_any()])
    }

    /// What the argument `wrap` makes of several columns.
    pub(super) fn wrapped<const N: usize>(
        &self,
        outcome: PyResult<()>,
        columns: [Bound<'py, PyAny>; N],
    ) -> PyResult<Bound<'py, PyAny>> {
        let columns = columns.into_iter().map(|column| only(column, self.is_single)).collect::<PyResult<Vec<_>>>()?;
        let columns = pyo3::types::PyTuple::new(self.py(), columns)?;
        let answers = self.arguments.get("wrap").map_or(Ok(columns.clone().into_any()), |wrap| wrap.call1(columns))?;
        self.arguments.finish(outcome, answers, &Faults::default(), false)
    }

    pub fn judge(&self, scores: bool, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let unsolvable = self.arguments.text("unsolvable")?;
        let conventions = self.arguments.conventions(unsolvable.as_deref())?;
        self.validate(0, faults)?;
        let (texts, is_single) = Texts::of(&self.arguments, self.count, self.is_single)?;
        let verdicts = Verdicts::new(self.py(), texts.len())?;
        let judge = |flat: &Flat| {
            let answers = Vec::from_iter(flat.rows.iter().map(|row| texts.get(row)));
            let goals = flat.goals.as_deref();
            let judged = run(self.py(), self.threads, |observer| match flat.solver.observed(observer) {
                solver if scores => solver.score_as(&flat.tiles, goals, &answers, conventions).map(Judged::Scored),
                solver => solver.check_as(&flat.tiles, goals, &answers, conventions).map(Judged::Checked),
            });
            verdicts.add(&flat.rows, judged?, false)
        };
        let outcome = self.each_flat(faults, |flat, _| {
            if !self.is_single {
                return judge(&flat);
            }
            Rows::of(0..texts.len()).parts(PART_ITEMS / flat.tiles.len()).into_iter().try_for_each(|rows| {
                let goals = flat.goals.as_ref().map(|goal| goal.repeat(rows.len()).into());
                judge(&Flat { solver: flat.solver.clone(), tiles: flat.tiles.repeat(rows.len()).into(), goals, rows })
            })
        });
        verdicts.finish(&self.arguments, outcome, "int16", is_single)
    }

    pub fn play(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let conventions = self.arguments.conventions(None)?;
        self.validate(0, faults)?;
        let (texts, _) = Texts::of(&self.arguments, self.count, self.is_single)?;
        let all = nones(self.py(), self.count)?;
        self.each_flat(faults, |flat, _| {
            let shape = flat.shape();
            for (row, tiles) in flat.rows.iter().zip(flat.tiles.chunks(shape.cells())) {
                let states = Board::new(shape, tiles).and_then(|board| board.play(texts.get(row), conventions));
                let states = states.map_err(|error| match error.kind() {
                    fewest::ErrorKind::Memory => exception(error),
                    _ => PyValueError::new_err(format!("moves[{row}]: {}", worded(&error))),
                })?;
                let tiles = fewest_core::system::memory::collect(states.iter().flat_map(Board::tiles).copied())
                    .map_err(exception)?;
                all.set_item(
                    row,
                    PyArray1::from_vec(self.py(), tiles).reshape([states.len(), shape.rows(), shape.cols()])?,
                )?;
                self.py().check_signals()?;
            }
            Ok(())
        })?;
        only(all.into_any(), self.is_single)
    }

    pub fn images(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let shape = self.only_shape()?;
        let scale: usize = self.arguments.whole("scale", 1, MOST_SCALE)?.unwrap_or(1);
        let marks = self.arguments.flag("solution")?;
        self.validate(0, faults)?;
        let pixels = Sheet::new(self.py(), self.count, &[shape.rows() * scale, shape.cols() * scale, 3], 0u8)?;
        let mut unknown = Vec::new();
        self.each_flat(faults, |flat, faults| {
            let mut codes = Vec::from_iter(flat.tiles.iter().copied().map(u16::from));
            if marks {
                let mut wants = Wants::DISTANCE;
                wants.next = true;
                let answers = run(self.py(), self.threads, |observer| {
                    flat.solver.observed(observer).solve_batch(&flat.tiles, flat.goals.as_deref(), wants)
                })?;
                self.note(&flat.rows, answers.distances(), &mut unknown, faults)?;
                for (codes, next) in codes.chunks_mut(shape.cells()).zip(answers.next()).filter(|(_, next)| **next != 0)
                {
                    let blank = codes.iter().take_while(|&&code| code != 0).count();
                    let offset =
                        [shape.cols() as isize, -1, 1, -(shape.cols() as isize)][next.trailing_zeros() as usize];
                    codes[blank.wrapping_add_signed(offset)] += shape.cells() as u16;
                }
            }
            pixels.write(&flat.rows, |out| {
                run(self.py(), self.threads, |_| {
                    Sprites::of_tiles(shape.cells(), scale).map(|sprites| sprites.paint(&codes, shape.cols(), out))
                })
            })
        })?;
        self.unless_unknown(only(pixels.array(), self.is_single)?, unknown)
    }

    pub fn show(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let part = self.tiles.parts(PART_ITEMS).next().filter(|_| self.count == 1);
        let part = part
            .ok_or_else(|| PyValueError::new_err("show takes one board and one goal; for many, use puzzle.images"))?;
        let (solves, are_tile_moves) = (self.arguments.flag("solution")?, self.arguments.flag("tile_moves")?);
        let flat = self.flat(part, faults)?;
        let picture = run(self.py(), None, |observer| {
            let (board, solver) = flat.pair(0, &flat.solver.observed(observer))?;
            let moves = if solves { solver.solve(&board)? } else { None };
            picture::Picture::of_board(board, moves.unwrap_or_default(), are_tile_moves)
        });
        Picture(picture?).into_bound_py_any(self.py())
    }
}
