//! Flat batches of boards to columns of answers.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::board::Board;
use super::lookups::Lookups;
use super::solver::Solver;
use crate::moves::{Direction, Solution, Wants};
use crate::puzzle::number::Number;
use crate::report::{Error, ErrorKind, Result};
use crate::system::memory::{filled, reserve};
use crate::system::pool;
use crate::vector::Cpu;
use crate::vector::boards::{BLOCKS, Block, LANES, Template, UNSOLVABLE};

/// Boards in one task, where they are looked up.
const RUN: usize = 1 << 16;
/// Tasks whose solutions are held apart before they join the columns.
const WAVE: usize = 1 << 12;
/// Fewer boards than this never wait for a table to be built.
const FEW: usize = 4 * LANES;

/// The answers to a batch of boards, a column for each part. Each board has its own outcome in
/// [`distances`](Self::distances), and the columns that were not wanted are empty.
///
/// ```
/// use fewest_core::{Direction::{Down, Right}, Wants, puzzle::{Answers, Shape, Solver}};
/// let tiles: [u8; 27] = [1, 2, 3, 0, 4, 6, 7, 5, 8, 2, 1, 3, 4, 5, 6, 7, 8, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1];
/// let answers = Solver::new(Shape::EIGHT)?.solve_batch(&tiles, None, Wants::MOVES)?;
/// assert_eq!(answers.distances(), [3, Answers::UNSOLVABLE, Answers::INVALID]);
/// assert_eq!((answers.moves(0), answers.moves(1)), (Some(&[Right, Down, Right][..]), None));
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answers {
    distances: Vec<i16>,
    next: Vec<u8>,
    ways: Vec<u64>,
    moves: Vec<Direction>,
    /// Where each board's moves end.
    ends: Vec<usize>,
}

impl Answers {
    /// In place of a distance: the board is proven unsolvable.
    pub const UNSOLVABLE: i16 = -1;
    /// The search reached the time limit.
    pub const UNKNOWN: i16 = -2;
    /// The board, or its goal, does not hold each tile once. [`Board::new`] says why.
    pub const INVALID: i16 = -3;

    /// Each board's fewest moves, or one of the three negative outcomes.
    pub fn distances(&self) -> &[i16] {
        &self.distances
    }

    /// For each board, the moves that begin a shortest solution: bit `direction as u8` for each.
    pub fn next(&self) -> &[u8] {
        &self.next
    }

    /// For each board, its number of shortest solutions; 0 where it has no distance.
    pub fn ways(&self) -> &[u64] {
        &self.ways
    }

    /// A board's alphabetically first shortest solution, if it has one and that was wanted.
    pub fn moves(&self, index: usize) -> Option<&[Direction]> {
        let end = *self.ends.get(index)?;
        let distance = usize::try_from(self.distances[index]).ok()?;
        Some(&self.moves[end - distance..end])
    }

    #[inline]
    fn push(&mut self, outcome: Result<&Solution, i16>, wants: Wants) {
        self.distances.push(distance_of(outcome));
        if wants.next {
            self.next.push(outcome.map_or(0, |found| found.next.iter().fold(0, |set, &way| set | 1 << way as u8)));
        }
        if wants.ways {
            self.ways.push(outcome.map_or(0, |found| found.ways));
        }
        if wants.moves {
            self.moves.extend_from_slice(outcome.map_or(&[], |found| &found.moves));
            self.ends.push(self.moves.len());
        }
    }

    fn append(&mut self, other: &mut Self) -> Result<()> {
        fn join<T>(column: &mut Vec<T>, mut more: Vec<T>) -> Result<()> {
            reserve(column, column.len() + more.len()).map(|()| column.append(&mut more))
        }
        let Self { distances, next, ways, moves, mut ends } = std::mem::take(other);
        for end in ends.iter_mut() {
            *end += self.moves.len();
        }
        join(&mut self.distances, distances)?;
        join(&mut self.next, next)?;
        join(&mut self.ways, ways)?;
        join(&mut self.moves, moves)?;
        join(&mut self.ends, ends)
    }
}

#[inline]
fn distance_of(outcome: Result<&Solution, i16>) -> i16 {
    outcome.map_or_else(|code| code, |solution| solution.distance as i16)
}

/// Boards of a run, as they are answered in order.
enum Part<'a> {
    /// With a way to solve an entry.
    Blocks(&'a [Block], &'a Lookups<'a>),
    One(Result<&'a Solution, i16>),
}

impl Solver {
    /// Writes the outcome of each board of a flat batch, as [`Answers::distances`] has them. This is
    /// the fastest way in: it allocates nothing that grows, and runs on the current rayon pool.
    ///
    /// `tiles` holds the boards one after another, each in reading order with 0 as the blank. It
    /// fails if the lengths do not match, a named table is damaged, or the work is cancelled.
    ///
    /// ```
    /// # use fewest_core::puzzle::{Shape, Solver};
    /// let (tiles, mut distances) = ([1i64, 2, 3, 0, 4, 6, 7, 5, 8].repeat(1000), vec![0; 1000]);
    /// Solver::new(Shape::EIGHT)?.distances_into(&tiles, &mut distances)?;
    /// assert_eq!(distances, [3; 1000]);
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn distances_into<T: Number>(&self, tiles: &[T], distances: &mut [i16]) -> Result<()> {
        let cells = self.goal().tiles().len();
        let count = distances.len();
        let done = AtomicUsize::new(0);
        if self.count(tiles)? != count {
            return Err(Error::usage(format!(
                "there are {} boards and room for {count} distances",
                tiles.len() / cells
            )));
        }
        self.engine.observer.track("solving", count, |progress| {
            pool::for_each_run(distances, self.run_length(), |first, distances| {
                self.distances_of_run(&tiles[first * cells..][..distances.len() * cells], distances)?;
                progress.report(done.fetch_add(distances.len(), Relaxed) + distances.len())
            })
        })
    }

    /// Solves a flat batch, laid out as for [`distances_into`](Self::distances_into). With `goals`,
    /// each board is solved for its own in place of the solver's. See [`Answers`] for an example.
    pub fn solve_batch<T: Number>(&self, tiles: &[T], goals: Option<&[T]>, wants: Wants) -> Result<Answers> {
        let mut answers = Answers::default();
        self.solve_batch_into(tiles, goals, wants, &mut answers).map(|()| answers)
    }

    /// [`solve_batch`](Self::solve_batch), which adds to `answers`. If it is cancelled they keep what was done: they
    /// may end early, and a board that was passed over is [`UNKNOWN`](Answers::UNKNOWN).
    pub fn solve_batch_into<T: Number>(
        &self,
        tiles: &[T],
        goals: Option<&[T]>,
        wants: Wants,
        answers: &mut Answers,
    ) -> Result<()> {
        let cells = self.goal().tiles().len();
        let count = self.count(tiles)?;
        let done = AtomicUsize::new(0);
        if goals.is_some_and(|goals| goals.len() != tiles.len()) {
            return Err(Error::usage("there must be as many goals as boards"));
        }
        // A goal of its own may have no table, though the solver's has.
        let length = if goals.is_some() && cells > 10 { 1 } else { self.run_length().div_ceil(8) };
        let wave = if length == 1 { WAVE } else { 64 };
        let mut parts = filled(wave.min(count.div_ceil(length)), Answers::default())?;
        self.engine.observer.track("solving", count, |progress| {
            for start in (0..count).step_by(wave * length) {
                let parts = &mut parts[..wave.min((count - start).div_ceil(length))];
                let outcome = pool::for_each_run(parts, 1, |run, part| {
                    let first = start + run * length;
                    let span = first * cells..count.min(first + length) * cells;
                    self.solve_run(&tiles[span.clone()], goals.map(|goals| &goals[span]), wants, &mut part[0])?;
                    progress.report(done.fetch_add(part[0].distances.len(), Relaxed) + part[0].distances.len())
                });
                for (first, part) in (start..).step_by(length).zip(parts) {
                    for _ in part.distances.len()..length.min(count - first) {
                        part.push(Err(Answers::UNKNOWN), wants);
                    }
                    answers.append(part)?;
                }
                outcome?;
            }
            Ok(())
        })
    }

    fn count<T>(&self, tiles: &[T]) -> Result<usize> {
        let shape = self.goal().shape();
        let length = tiles.len();
        if !length.is_multiple_of(shape.cells()) {
            return Err(Error::usage(format!("{length} tiles are no whole number of {shape} boards")));
        }
        Ok(length / shape.cells())
    }

    pub(super) fn run_length(&self) -> usize {
        if self.engine.is_quick(&self.target.symmetry) { RUN } else { 1 }
    }

    pub(super) fn distances_of_run<T: Number>(&self, tiles: &[T], mut distances: &mut [i16]) -> Result<()> {
        Cpu::detect().tuned(
            #[inline(always)]
            || {
                self.each_part(
                    tiles,
                    None,
                    Wants::DISTANCE,
                    #[inline(always)]
                    |part| {
                        let mut next =
                            |count: usize| distances.split_off_mut(..count).expect("there is room for each board");
                        match part {
                            Part::One(outcome) => next(1)[0] = distance_of(outcome),
                            Part::Blocks(blocks, _) => {
                                for (block, distances) in
                                    blocks.iter().zip(next(blocks.len() * LANES).as_chunks_mut::<LANES>().0)
                                {
                                    // No distance in a full table reaches 128, so only `UNSOLVABLE` turns negative.
                                    *distances = block.distances.map(|distance| (distance as i8).into());
                                }
                            }
                        }
                        Ok(())
                    },
                )
            },
        )
    }

    fn solve_run<T: Number>(
        &self,
        tiles: &[T],
        goals: Option<&[T]>,
        wants: Wants,
        answers: &mut Answers,
    ) -> Result<()> {
        let mut solution = Solution::default();
        self.each_part(tiles, goals, wants, |part| {
            match part {
                Part::One(outcome) => answers.push(outcome, wants),
                Part::Blocks(blocks, lookups) => {
                    let solutions = lookups.solutions(blocks, wants)?;
                    for (index, distance) in blocks.iter().flat_map(|block| block.distances).enumerate() {
                        if distance != UNSOLVABLE {
                            solutions.write(index, &mut solution)?;
                        }
                        answers
                            .push(if distance == UNSOLVABLE { Err(Answers::UNSOLVABLE) } else { Ok(&solution) }, wants);
                    }
                }
            }
            Ok(())
        })
    }

    /// Takes the boards by the vector path, and one by one wherever that declines them.
    #[inline(always)]
    fn each_part<T: Number>(
        &self,
        mut tiles: &[T],
        mut goals: Option<&[T]>,
        wants: Wants,
        mut take: impl FnMut(Part) -> Result<()>,
    ) -> Result<()> {
        let cells = self.goal().tiles().len();
        let mut scratch = Vec::new();
        let is_bulk = goals.is_none() && tiles.len() >= FEW * cells;
        let mut bulk = if is_bulk { Lookups::new(self, Cpu::detect(), &Template::flat(cells))? } else { None }
            .map(|lookups| (lookups, vec![Block::default(); BLOCKS]));
        while !tiles.is_empty() {
            if let Some((lookups, blocks)) = &mut bulk {
                // The kernels read a little past their last board.
                let near = &tiles[..tiles.len().min((BLOCKS * LANES + LANES / 2) * cells)];
                let done = T::narrow(near, &mut scratch).map_or(0, |bytes| lookups.fill(bytes, blocks));
                take(Part::Blocks(&blocks[..done], lookups))?;
                tiles = &tiles[done * LANES * cells..];
                if done == BLOCKS {
                    continue;
                }
            }
            for _ in 0..LANES {
                let Some(board) = tiles.split_off(..cells) else { break };
                let goal = goals.as_mut().and_then(|goals| goals.split_off(..cells));
                take(Part::One(self.outcome(board, goal, wants)?.as_ref().map_err(|&code| code)))?;
            }
        }
        Ok(())
    }

    fn outcome<T: Number>(&self, board: &[T], goal: Option<&[T]>, wants: Wants) -> Result<Result<Solution, i16>> {
        let read = |tiles: &[T]| Board::of_numbers(self.goal().shape(), tiles).ok();
        let (Some(board), goal @ (None | Some(Some(_)))) = (read(board), goal.map(read)) else {
            return Ok(Err(Answers::INVALID));
        };
        match self.answer(&board, goal.flatten().as_ref(), wants) {
            Err(error) if error.kind() == ErrorKind::TimeLimit => Ok(Err(Answers::UNKNOWN)),
            result => Ok(result?.ok_or(Answers::UNSOLVABLE)),
        }
    }
}
