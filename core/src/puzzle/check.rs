//! Answers to boards.
#![allow(missing_docs, reason = "its own items are no public API")]

use super::batch::Answers;
use super::board::Board;
use super::solver::Solver;
use crate::judge::{Course, Judgement, Notation, Replay, Truth, judge};
use crate::moves::{Length, Moves, Step, Wants};
use crate::puzzle::number::Number;
use crate::report::{Error, Result};
use crate::system::memory::reserve;

pub struct Boards<'a> {
    pub start: &'a Board,
    pub goal: &'a Board,
}

impl Course for Boards<'_> {
    fn steps(&self) -> &'static [Step] {
        &[]
    }

    fn is_octile(&self) -> bool {
        false
    }

    fn is_start(&self, _: (usize, usize)) -> bool {
        false
    }

    fn replay(&self, _: Option<(usize, usize)>, moves: &Moves) -> Replay {
        let mut board = self.start.clone();
        let length = Length::of(moves.len());
        match moves.iter().position(|step| !board.slide(step.direction())) {
            Some(place) => Replay::Illegal(place as u64, "leaves the board"),
            None if board == *self.goal => Replay::Finished(length),
            None => Replay::Unfinished(length),
        }
    }
}

impl Solver {
    /// Judges an answer to each board of a batch that is laid out as for
    /// [`solve_batch`](Self::solve_batch). An answer is a distance, moves, both, or -1. An invalid
    /// board is an error that names it. See [`Judgement`] for an example.
    pub fn check<T: Number>(
        &self,
        tiles: &[T],
        goals: Option<&[T]>,
        answers: &[impl AsRef<str>],
    ) -> Result<Vec<Judgement>> {
        let shape = self.goal().shape();
        let mut judgements = Vec::new();
        if answers.len() * shape.cells() != tiles.len() {
            return Err(Error::usage(format!(
                "there are {} boards and {} answers",
                tiles.len() / shape.cells(),
                answers.len()
            )));
        }
        let solved = self.solve_batch(tiles, goals, Wants::DISTANCE)?;
        reserve(&mut judgements, answers.len())?;
        for (index, (&distance, answer)) in solved.distances().iter().zip(answers).enumerate() {
            let board = |tiles: &[T]| {
                Board::of_numbers(shape, &tiles[index * shape.cells()..][..shape.cells()])
                    .map_err(|error| error.in_record(index))
            };
            let (start, goal) = (board(tiles)?, goals.map(board).transpose()?);
            let truth = match distance {
                0.. => Truth::Solved(Length::of(distance as u16)),
                Answers::UNSOLVABLE => Truth::Unsolvable,
                _ => Truth::Unknown,
            };
            let course = Boards { start: &start, goal: goal.as_ref().unwrap_or(self.goal()) };
            judgements.push(judge(&course, truth, answer.as_ref().as_bytes(), Notation::default()));
        }
        Ok(judgements)
    }
}
