//! The public way to solve boards.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use rayon::prelude::*;

use super::board::Board;
use super::frame::Frame;
use super::goal::Goal;
use super::shape::Shape;
use super::shelf::Shelf;
use crate::direction::Direction;
use crate::error::{Error, Result};
use crate::event::Observer;
use crate::solution::{Solution, Wants};
use crate::table::Folder;

/// Solves boards of one shape for one goal. Make it once and share it between threads.
///
/// It looks boards up where a table covers them, and searches otherwise. Small tables are built
/// when they pay, and kept in `$FEWEST_TABLES` or the platform's cache folder.
///
/// ```
/// use fewest::puzzle::{Shape, Solver};
/// let solver = Solver::new(Shape::FIFTEEN)?;
/// assert_eq!(solver.distance(&"1 2 3 4 5 6 7 8 9 10 11 x 13 14 15 12".parse()?)?, Some(1));
/// # Ok::<(), fewest::Error>(())
/// ```
pub struct Solver {
    shape: Shape,
    frame: Frame,
    shelf: Shelf,
}

impl Solver {
    /// A solver for [`Goal::Last`], with a time limit of 60 seconds a board.
    pub fn new(shape: Shape) -> Result<Self> {
        Self::builder(shape).build()
    }

    /// Starts a solver with another goal, table or time limit; see [`SolverBuilder`].
    pub fn builder(shape: Shape) -> SolverBuilder {
        SolverBuilder {
            shape,
            goal: Goal::Last,
            table: None,
            folder: Folder::standard(),
            time_limit: Some(Shelf::DEFAULT_TIME_LIMIT),
        }
    }

    /// The fewest moves, or `None` if the board is proven unsolvable.
    ///
    /// It fails on a board of another shape, at the time limit, or if a named table is damaged.
    ///
    /// ```
    /// # use fewest::puzzle::{Shape, Solver};
    /// let solver = Solver::new(Shape::EIGHT)?;
    /// assert_eq!(solver.distance(&"23415x768".parse()?)?, Some(19));
    /// assert_eq!(solver.distance(&"21345678x".parse()?)?, None);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn distance(&self, board: &Board) -> Result<Option<u32>> {
        Ok(self.answer(board, Wants::DISTANCE)?.map(|solution| solution.distance))
    }

    /// The alphabetically first shortest solution, as moves of the blank. It fails as
    /// [`distance`](Self::distance) does.
    ///
    /// ```
    /// # use fewest::puzzle::{Shape, Solver};
    /// use fewest::Direction::{Down, Right};
    /// let moves = Solver::new(Shape::EIGHT)?.solve(&"123x46758".parse()?)?;
    /// assert_eq!(moves, Some(vec![Right, Down, Right]));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn solve(&self, board: &Board) -> Result<Option<Vec<Direction>>> {
        Ok(self.answer(board, Wants::MOVES)?.map(|solution| solution.moves))
    }

    /// The [`distance`](Self::distance) of each board, in parallel on the current rayon pool.
    /// If any board fails, the whole call does.
    ///
    /// ```
    /// # use fewest::puzzle::{Shape, Solver};
    /// let boards = ["123x46758".parse()?, "21345678x".parse()?];
    /// assert_eq!(Solver::new(Shape::EIGHT)?.distances(&boards)?, [Some(3), None]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn distances(&self, boards: &[Board]) -> Result<Vec<Option<u32>>> {
        boards.par_iter().map(|board| self.distance(board)).collect()
    }

    fn answer(&self, board: &Board, wants: Wants) -> Result<Option<Solution>> {
        if board.shape() != self.shape {
            return Err(Error::input(format!("the board is {} and the solver is for {}", board.shape(), self.shape)));
        }
        self.shelf.solve(&self.frame, board, wants)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("shape", &self.shape).finish_non_exhaustive()
    }
}

/// The settings of a [`Solver`].
///
/// ```
/// use fewest::puzzle::{Goal, Shape, Solver};
/// let solver = Solver::builder(Shape::EIGHT)
///     .goal(Goal::First)
///     .table("data/3x3.fwt")
///     .table_folder(std::env::temp_dir())
///     .time_limit(None)
///     .build()?;
/// assert_eq!(solver.distance(&"1,4,2,3,0,5,6,7,8".parse()?)?, Some(2));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SolverBuilder {
    shape: Shape,
    goal: Goal,
    table: Option<PathBuf>,
    folder: Option<Folder>,
    time_limit: Option<Duration>,
}

impl SolverBuilder {
    /// The board to reach.
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// A table file to use where it fits the shape and the goal.
    pub fn table(self, path: impl Into<PathBuf>) -> Self {
        Self { table: Some(path.into()), ..self }
    }

    /// Where to find and keep tables, in place of the usual folder.
    pub fn table_folder(self, path: impl Into<PathBuf>) -> Self {
        Self { folder: Some(Folder(path.into())), ..self }
    }

    /// How long one board may be searched; `None` for no limit. Building a table does not count.
    pub fn time_limit(self, time_limit: Option<Duration>) -> Self {
        Self { time_limit, ..self }
    }

    /// The solver; an error if the goal has another shape or the table cannot be opened.
    pub fn build(self) -> Result<Solver> {
        let frame = Frame::new(&self.goal.board(self.shape)?);
        let shelf = Shelf::new(self.table.as_deref(), self.folder, self.time_limit, Observer::default())?;
        Ok(Solver { shape: self.shape, frame, shelf })
    }
}
