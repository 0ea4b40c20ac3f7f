//! Answers to boards.

use super::batch::Answers;
use super::board::Board;
use super::solver::Solver;
use crate::judge::{Attempt, Conventions, Course, Flaw, Judgement, Replay, Score, Truth, Walk, attempt, judge};
use crate::moves::{Direction, Length, Moves, Step, Wants};
use crate::puzzle::number::Number;
use crate::report::{Error, Result};
use crate::system::memory::{collect, filled};
use crate::system::pool;
use crate::text::number;

/// Answers in one task.
const RUN: usize = 1 << 10;

/// A board with its goal, for judging one answer whose truth is known already.
///
/// ```
/// use fewest_core::{Conventions, Length, Truth, Verdict, puzzle::Pair};
/// let pair = Pair { start: &"123x46758".parse()?, goal: &"12345678x".parse()? };
/// assert_eq!(pair.check(Truth::Solved(Length::of(3u8)), b"R D R", Conventions::default()).verdict, Verdict::Ok);
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    /// Where the moves begin.
    pub start: &'a Board,
    /// Where they must end.
    pub goal: &'a Board,
}

impl Course for Pair<'_> {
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

    fn walker(&self, _: &Moves) -> (Option<(usize, usize)>, impl FnMut(Step) -> bool) {
        let mut board = self.start.clone();
        (None, move |step: Step| board.slide(step.direction()))
    }

    fn is_repeated_by(&self, text: &[u8]) -> bool {
        let words = || {
            text.split(|byte| !byte.is_ascii_alphanumeric())
                .filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case(b"x"))
        };
        let shows = |board: &Board| {
            let tiles = || board.tiles().iter().filter(|&&tile| tile != 0).map(|&tile| Some(u64::from(tile)));
            let digits = words().flat_map(|word| word.chunks(1));
            words().map(number).filter(|&tile| tile != Some(0)).eq(tiles())
                || digits.filter(|digit| !b"0xX".contains(&digit[0])).map(number).eq(tiles())
        };
        shows(self.start) || shows(self.goal)
    }

    fn board_side(&self) -> Option<usize> {
        Some(self.start.shape().rows().max(self.start.shape().cols()))
    }

    fn read_tiles(&self, tiles: &[u64]) -> Walk {
        let mut board = self.start.clone();
        let mut walk = Walk::default();
        for (place, &tile) in tiles.iter().enumerate() {
            let is_beside = |direction: &Direction| {
                board
                    .shape()
                    .neighbour(board.blank(), *direction)
                    .is_some_and(|cell| u64::from(board.tiles()[cell]) == tile)
            };
            let Some(direction) = Direction::ALL.into_iter().find(is_beside) else {
                walk.flaw = Some(Flaw::Breaks(
                    format!("move {} (tile {tile}) is not beside the blank", place + 1),
                    tiles.len() as u64,
                ));
                break;
            };
            board.slide(direction);
            walk.moves.push(direction.into());
        }
        walk
    }
}

impl Pair<'_> {
    /// The verdict on one answer, which is a distance, moves, both, or -1.
    pub fn check(&self, truth: Truth, answer: &[u8], conventions: Conventions) -> Judgement {
        judge(self, truth, answer, conventions)
    }

    /// The score of a free text, and the board whose distance is its `remaining` if that is still to be found.
    pub fn score(&self, truth: Truth, text: &[u8], conventions: Conventions) -> Result<(Score, Option<Board>)> {
        let Attempt { score, unfinished } = attempt(self, truth, text, conventions)?;
        let end = |walk: Walk| {
            let mut board = self.start.clone();
            for step in walk.moves.iter() {
                board.slide(step.direction());
            }
            board
        };
        Ok((score, unfinished.map(end)))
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
        self.check_as(tiles, goals, &collect(answers.iter().map(AsRef::as_ref))?, Conventions::default())
    }

    /// Finds an answer in each text and gives it part credit. The batch is as for [`check`](Self::check), and
    /// a bare number other than -1 is no answer. See [`Score`] for an example.
    pub fn score<T: Number>(
        &self,
        tiles: &[T],
        goals: Option<&[T]>,
        answers: &[impl AsRef<str>],
    ) -> Result<Vec<Score>> {
        self.score_as(tiles, goals, &collect(answers.iter().map(AsRef::as_ref))?, Conventions::default())
    }

    /// [`check`](Self::check) for answers that are spelt in another way.
    pub fn check_as<T: Number>(
        &self,
        tiles: &[T],
        goals: Option<&[T]>,
        answers: &[&str],
        conventions: Conventions,
    ) -> Result<Vec<Judgement>> {
        self.each_solved(tiles, goals, answers, |course, truth, answer| Ok(judge(course, truth, answer, conventions)))
    }

    /// [`score`](Self::score) for answers that are spelt in another way.
    pub fn score_as<T: Number>(
        &self,
        tiles: &[T],
        goals: Option<&[T]>,
        answers: &[&str],
        conventions: Conventions,
    ) -> Result<Vec<Score>> {
        let score = |course: &Pair, truth: Truth, answer: &[u8]| {
            let (score, end) = course.score(truth, answer, conventions)?;
            Ok((score, end.map(|end| [end, course.goal.clone()])))
        };
        let attempts = self.each_solved(tiles, goals, answers, score)?;
        let column = |side: usize| {
            collect(attempts.iter().flat_map(|(_, pair)| pair).flat_map(|pair| pair[side].tiles()).copied())
        };
        let own_goals = goals.map(|_| column(1)).transpose()?;
        let rests = self.solve_batch(&column(0)?, own_goals.as_deref(), Wants::DISTANCE)?;
        let mut rests = rests.distances().iter().map(|&distance| u16::try_from(distance).ok().map(Length::of));
        collect(attempts.into_iter().map(|(score, pair)| match pair {
            Some(_) => Score { remaining: rests.next().flatten(), ..score },
            None => score,
        }))
    }

    /// What `item` makes of each record, its distance and its answer.
    fn each_solved<T: Number, Item: Send + Clone>(
        &self,
        tiles: &[T],
        goals: Option<&[T]>,
        answers: &[&str],
        item: impl Fn(&Pair, Truth, &[u8]) -> Result<Item> + Sync,
    ) -> Result<Vec<Item>> {
        let shape = self.goal().shape();
        if answers.len() * shape.cells() != tiles.len() {
            return Err(Error::usage(format!(
                "there are {} boards and {} answers",
                tiles.len() / shape.cells(),
                answers.len()
            )));
        }
        let solved = self.solve_batch(tiles, goals, Wants::DISTANCE)?;
        let board = |tiles: &[T], index: usize| {
            Board::of_numbers(shape, &tiles[index * shape.cells()..][..shape.cells()])
                .map_err(|error| error.in_record(index))
        };
        if let Some(index) = solved.distances().iter().position(|&distance| distance == Answers::INVALID) {
            board(tiles, index).and(board(goals.unwrap_or(tiles), index))?;
        }
        let mut items = filled(answers.len(), None)?;
        pool::for_each_run(&mut items, RUN, |first, items| {
            for (index, slot) in (first..).zip(items) {
                let goal = goals.map(|goals| board(goals, index)).transpose()?;
                let truth = match solved.distances()[index] {
                    distance @ 0.. => Truth::Solved(Length::of(distance as u16)),
                    Answers::UNSOLVABLE => Truth::Unsolvable,
                    _ => Truth::Unknown,
                };
                let course = Pair { start: &board(tiles, index)?, goal: goal.as_ref().unwrap_or(self.goal()) };
                *slot = Some(item(&course, truth, answers[index].as_bytes())?);
            }
            self.engine.observer.check()
        })?;
        collect(items.into_iter().flatten())
    }
}
