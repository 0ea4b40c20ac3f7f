//! The `generate` commands.

use std::io::{BufWriter, Write};
use std::ops::RangeInclusive;

use crate::batch::Stop;
use crate::error::{Error, Result};
use crate::event::{Event, Observer};
use crate::format::mazes::write;
use crate::maze::{Grid, perfect, random_cell, scattered};
use crate::puzzle::{Board, Deck, Goal, Shape, Shelf};
use crate::random::Random;
use crate::table::Folder;

/// Makes solvable boards, one a line. A seed gives the same bytes in every release.
///
/// ```
/// let mut boards = fewest::run::RandomPuzzles::default();
/// (boards.all, boards.distance) = (true, Some(31..=31));
/// let mut out = Vec::new();
/// boards.write(&mut out)?;
/// assert_eq!(out, b"6 4 7 8 5 x 3 2 1\n8 6 7 2 5 4 3 x 1\n");
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RandomPuzzles {
    /// How many: 1 by default.
    pub count: u64,
    /// Their shape: 3x3 by default.
    pub size: Shape,
    /// The seed: 0 by default.
    pub seed: u64,
    /// The goal that they can reach.
    pub goal: Goal,
    /// Make only boards this far from the goal.
    pub distance: Option<RangeInclusive<u32>>,
    /// List every such board once, for up to 12 cells, in place of `count` random ones.
    pub all: bool,
    /// Receives notes and progress.
    pub observer: Observer,
}

impl Default for RandomPuzzles {
    fn default() -> Self {
        Self {
            count: 1,
            size: Shape::EIGHT,
            seed: 0,
            goal: Goal::Last,
            distance: None,
            all: false,
            observer: Observer::default(),
        }
    }
}

impl RandomPuzzles {
    /// Writes the boards. It fails if no board has the distance.
    pub fn write(&self, out: impl Write) -> Result<()> {
        if self.distance.as_ref().is_some_and(RangeInclusive::is_empty) {
            return Err(Error::usage("the range of --distance must run upward"));
        }
        let goal = self.goal.board(self.size).map_err(|error| error.hint("give the same shape to --size"))?;
        let shelf = Shelf::new(None, Folder::standard(), Some(Shelf::DEFAULT_TIME_LIMIT), self.observer.clone())?;
        let deck = Deck::new(goal, &shelf, &self.observer);
        let (mut out, mut line, mut made, mut written) =
            (BufWriter::with_capacity(1 << 16, out), Vec::new(), 0, Ok(()));
        let total = (!self.all).then_some(self.count);
        let mut take = |board: &Board| {
            line.clear();
            board.write(&mut line);
            line.push(b'\n');
            (written, made) = (out.write_all(&line), made + 1);
            if made % 4096 == 0 || (self.distance.is_some() && self.size.cells() > 10) {
                self.observer.progress("generating", made, total);
            }
            written.is_ok() && Some(made) != total
        };
        let dealt = match total {
            None => deck.list(self.distance.clone(), &mut take),
            Some(0) => Ok(()),
            Some(_) => deck.deal(self.distance.clone(), &mut Random::new(self.seed), &mut take),
        };
        self.observer.tell(Event::Finished);
        Stop::settle(written.and_then(|()| out.flush()).map_err(Stop::from)).and(dealt)
    }
}

/// Makes mazes. A seed gives the same bytes in every release.
///
/// ```
/// let mut mazes = fewest::run::RandomMazes::default();
/// (mazes.size, mazes.walls) = ((2, 3), 0.0);
/// let mut out = Vec::new();
/// mazes.write(&mut out)?;
/// assert_eq!(out, b"1\n2 3\nS..\n..E\n");
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RandomMazes {
    /// How many: 1 by default.
    pub count: u64,
    /// Their rows and columns: 15 by 15 by default.
    pub size: (usize, usize),
    /// The seed: 0 by default.
    pub seed: u64,
    /// The chance that a cell is a wall: 0.25 by default. The ends never are.
    pub walls: f64,
    /// Make mazes with exactly one way between any two cells, in place of scattering `walls`.
    pub perfect: bool,
    /// Put the start and goal anywhere, not in the corners.
    pub random_ends: bool,
    /// Write spaced rows of 0 and 1, not a count and rows of `.*SE`.
    pub digits: bool,
    /// Receives progress.
    pub observer: Observer,
}

impl Default for RandomMazes {
    fn default() -> Self {
        Self {
            count: 1,
            size: (15, 15),
            seed: 0,
            walls: 0.25,
            perfect: false,
            random_ends: false,
            digits: false,
            observer: Observer::default(),
        }
    }
}

impl RandomMazes {
    /// Writes the mazes. It fails on settings whose output could not be read back.
    pub fn write(&self, out: impl Write) -> Result<()> {
        let (rows, cols) = self.size;
        Grid::check_size(rows as u64, cols as u64)?;
        if !(0.0..=1.0).contains(&self.walls) {
            return Err(Error::usage("--walls is a fraction from 0 to 1"));
        } else if self.digits && self.random_ends {
            return Err(Error::usage("--style digits has no markers, so it cannot have --ends random"));
        } else if !self.digits && rows * cols == 1 {
            return Err(Error::usage("one cell cannot hold both S and E; use --style digits"));
        } else if cols > if self.digits { 32 << 20 } else { 64 << 20 } {
            return Err(Error::limit("the rows would be past the limit of 64 MiB a line"));
        }
        let outcome = self.write_all(&mut BufWriter::with_capacity(1 << 16, out));
        self.observer.tell(Event::Finished);
        Stop::settle(outcome).map(drop)
    }

    fn write_all(&self, out: &mut impl Write) -> Result<(), Stop> {
        let ((rows, cols), mut random) = (self.size, Random::new(self.seed));
        if !self.digits && self.count > 0 {
            writeln!(out, "{}", self.count)?;
        }
        for made in 0..self.count {
            let mut grid = if self.perfect {
                perfect(rows, cols, &mut random)
            } else {
                scattered(rows, cols, self.walls, &mut random)
            }?;
            let (mut start, mut goal) = ((0, 0), (rows - 1, cols - 1));
            if self.random_ends {
                // Opening a wall would spoil a perfect maze, and scattered walls may leave no floor.
                let may_be = |cell: (usize, usize)| !self.perfect || grid.is_open(cell);
                start = random_cell(&grid, may_be, &mut random);
                goal = random_cell(&grid, |cell| cell != start && may_be(cell), &mut random);
            }
            grid.set(start, true);
            grid.set(goal, true);
            if self.digits { write::digits(&grid, out) } else { write::chars(&grid, start, goal, out) }?;
            self.observer.progress("generating", made + 1, Some(self.count));
        }
        Ok(out.flush()?)
    }
}
