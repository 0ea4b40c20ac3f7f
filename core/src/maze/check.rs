//! Answers to mazes.

use super::batch::Batch;
use super::cell_set::CellSet;
use super::grid::Cell;
use super::query::Query;
use super::rules::Metric;
use crate::judge::{Attempt, Conventions, Course, Judgement, Replay, Score, Truth, Walk, attempt, judge};
use crate::moves::{Length, Moves, Step, Wants};
use crate::report::{Observer, Result};
use crate::system::memory::{collect, filled};
use crate::vector::bits::members;

impl Query<'_> {
    fn walk(&self, start: Cell, moves: &Moves) -> Replay {
        let grid = self.terrain.grid();
        let mut cell = start;
        let mut length = Length::default();
        for (place, step) in (0..).zip(moves.iter()) {
            let next = step.after(cell);
            let error = match self.terrain.step(cell, step) {
                _ if !grid.is_open(cell) => "starts in a wall",
                Some(_) => {
                    cell = next;
                    length = length.plus(self.terrain.toll(step, next));
                    continue;
                }
                None if next.0 >= grid.rows() || next.1 >= grid.cols() => "leaves the maze",
                None if !grid.is_open(next) => "enters a wall",
                None if !self.terrain.may_leave(self.terrain.index(cell), step) => "is no exit of its cell",
                None if step.is_diagonal() => "cuts a corner",
                None => "goes through a wall",
            };
            return Replay::Illegal(place, error);
        }
        if grid.is_open(cell) && self.goals.contains(cell) {
            Replay::Finished(length)
        } else {
            Replay::Unfinished(length)
        }
    }

    /// Query from up to 64 starts of one row at once. Returns how many moves the last of them could
    /// make, and which those are.
    fn survivors(&self, (mut row, first): Cell, mut alive: u64, moves: &Moves) -> (u64, u64) {
        let mut first = first as isize;
        for (place, step) in (0..).zip(moves.iter()) {
            let mut movers = alive & self.terrain.movers(row, first, step);
            for bit in members(movers).take_while(|_| self.terrain.cell_exits().is_some()) {
                let index = self.terrain.index((row, first.wrapping_add_unsigned(bit) as usize));
                movers ^= u64::from(!self.terrain.may_leave(index, step)) << bit;
            }
            match movers {
                0 => return (place, alive),
                movers => {
                    (alive, row, first) = (movers, row.wrapping_add_signed(step.offset().0), first + step.offset().1)
                }
            }
        }
        (moves.len(), alive)
    }

    /// The start that serves the moves best. Only those from which they would end on a goal can
    /// finish, so those are tried first, and each search ends at its first success.
    fn best_start(&self, moves: &Moves) -> Option<Cell> {
        let shift = moves.shift();
        let ends_well = |(row, col): Cell| self.goals.contains((row.wrapping_add(shift.0), col.wrapping_add(shift.1)));
        let mut finishers = self.starts.words().flat_map(|((row, first), starts)| {
            let hopeful =
                members(starts).filter(|bit| ends_well((row, first + bit))).fold(0, |set, bit| set | 1 << bit);
            let (made, alive) = self.survivors((row, first), hopeful, moves);
            members(if made == moves.len() { alive } else { 0 }).map(move |bit| (row, first + bit))
        });
        let cost =
            |&start: &Cell| if let Replay::Finished(length) = self.walk(start, moves) { Some(length) } else { None };
        let finisher = if self.terrain.costs().is_some() { finishers.min_by_key(cost) } else { finishers.next() };
        finisher.or_else(|| {
            let mut best = None;
            for ((row, first), starts) in self.starts.words() {
                let (made, alive) = self.survivors((row, first), starts, moves);
                best = best.max(Some((made, (row, first + alive.trailing_zeros() as usize))));
                if made == moves.len() {
                    break;
                }
            }
            best.map(|(_, start)| start)
        })
    }
}

impl Course for Query<'_> {
    fn steps(&self) -> &'static [Step] {
        self.terrain.metric().steps()
    }

    fn is_octile(&self) -> bool {
        self.terrain.metric() == Metric::Octile || self.terrain.has_rounded_lengths()
    }

    fn is_start(&self, cell: Cell) -> bool {
        self.starts.contains(cell)
    }

    fn replay(&self, start: Option<Cell>, moves: &Moves) -> Replay {
        let start = start.or(self.starts.only()).or_else(|| self.best_start(moves));
        start.map_or(Replay::Unfinished(Length::default()), |start| self.walk(start, moves))
    }

    fn walker(&self, moves: &Moves) -> (Option<Cell>, impl FnMut(Step) -> bool) {
        let start = self.starts.only().or_else(|| self.best_start(moves));
        let mut cell = start.filter(|&start| self.terrain.grid().is_open(start));
        (start, move |step: Step| {
            cell.and_then(|cell| self.terrain.step(cell, step)).map(|next| cell = Some(next)).is_some()
        })
    }

    fn is_repeated_by(&self, text: &[u8]) -> bool {
        self.is_drawn_unmarked(text)
    }

    fn read_drawing(&self, text: &[u8], path_symbol: char) -> Option<Walk> {
        self.drawn_walk(text, path_symbol)
    }
}

impl Query<'_> {
    /// The verdict on one answer, which is a distance, moves, a path, a drawing or -1.
    pub fn check(&self, truth: Truth, answer: &[u8], conventions: Conventions) -> Judgement {
        judge(self, truth, answer, conventions)
    }

    /// Finds the answer in a free text and gives it part credit. It searches for what remains of the way.
    pub fn score(&self, truth: Truth, text: &[u8], conventions: Conventions, observer: &Observer) -> Result<Score> {
        let Attempt { mut score, unfinished } = attempt(self, truth, text, conventions)?;
        if let Some(Walk { start, moves, .. }) = unfinished
            && let Some(start) = start.or(self.starts.only()).or_else(|| self.best_start(&moves))
        {
            let end = CellSet::one(moves.iter().fold(start, |cell, step| step.after(cell)));
            let rest = Query { starts: &end, ..*self }.route(Wants::DISTANCE, observer)?;
            score.remaining = rest.map(|route| route.length);
        }
        Ok(score)
    }
}

impl Batch<'_> {
    /// Judges an answer to each maze, between ends that are given as for
    /// [`distances_into`](Self::distances_into). An answer is a distance, moves, a path, or -1.
    ///
    /// ```
    /// use fewest_core::{Verdict, maze::Batch};
    /// let judged = Batch::of_walls(2, 2, &[0, 1, 0, 0])?.check(|_| [(0, 0), (1, 1)], &["0,0 1,0 1,1", "rd"])?;
    /// assert_eq!([judged[0].verdict, judged[1].verdict], [Verdict::Ok, Verdict::Illegal]);
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn check(
        &self,
        ends: impl Fn(usize) -> [(usize, usize); 2] + Sync,
        answers: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<Judgement>> {
        self.check_as(ends, answers, Conventions::default())
    }

    /// Finds an answer in each text and gives it part credit, as [`Score`] shows for boards. An answer is
    /// moves, a path, a drawing with `o` on the path, or -1.
    pub fn score(
        &self,
        ends: impl Fn(usize) -> [(usize, usize); 2] + Sync,
        answers: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<Score>> {
        self.score_as(ends, answers, Conventions::default())
    }

    /// [`check`](Self::check) for answers that are spelt in another way.
    pub fn check_as(
        &self,
        ends: impl Fn(usize) -> [Cell; 2] + Sync,
        answers: &[impl AsRef<str> + Sync],
        conventions: Conventions,
    ) -> Result<Vec<Judgement>> {
        self.each_solved(answers.len(), ends, |index, walks, truth| {
            Ok(judge(walks, truth, answers[index].as_ref().as_bytes(), conventions))
        })
    }

    /// [`score`](Self::score) for answers that are spelt in another way.
    pub fn score_as(
        &self,
        ends: impl Fn(usize) -> [Cell; 2] + Sync,
        answers: &[impl AsRef<str> + Sync],
        conventions: Conventions,
    ) -> Result<Vec<Score>> {
        self.each_solved(answers.len(), ends, |index, walks, truth| {
            walks.score(truth, answers[index].as_ref().as_bytes(), conventions, &self.observer)
        })
    }

    /// What `item` makes of each record's index, maze and distance.
    fn each_solved<T: Send + Clone>(
        &self,
        count: usize,
        ends: impl Fn(usize) -> [Cell; 2] + Sync,
        item: impl Fn(usize, &Query, Truth) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut items = filled(count, None)?;
        self.each_maze(&mut items, |index, terrain| {
            let [from, to] = ends(index);
            let route = terrain.observed_route([from, to], Wants::DISTANCE, &self.observer)?;
            let walks = Query { terrain, starts: &CellSet::one(from), goals: &CellSet::one(to) };
            item(index, &walks, route.map_or(Truth::Unsolvable, |route| Truth::Solved(route.length))).map(Some)
        })?;
        collect(items.into_iter().flatten())
    }
}
