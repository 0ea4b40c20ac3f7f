//! The `generate puzzle` command.

use std::io::{BufWriter, Write};
use std::ops::RangeInclusive;

use fewest_core::internal::methods::*;
use fewest_core::internal::{
    BoardGenerator, DEFAULT_TIME_LIMIT, Engine, Request, Result, Setting, TableFolder, check_distances,
};
use fewest_core::puzzle::{Board, Goal, Shape};
use fewest_core::{Error, Event, Observer, message};

use crate::pipeline::Stop;
use crate::setting;

/// Makes boards, one a line. A seed gives the same bytes in every release.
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
    /// With `distance`, in place of `count`: so many boards at each distance, least first.
    pub per_distance: Option<u64>,
    /// Make no board twice. It takes up to 60 bytes a board.
    pub unique: bool,
    /// The share of the boards that cannot be solved: 0 by default.
    pub unsolvable_share: f64,
    /// Where tables are found and kept.
    pub table_folder: TableFolder,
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
            per_distance: None,
            unique: false,
            unsolvable_share: 0.0,
            table_folder: TableFolder::Standard,
        }
    }
}

impl RandomPuzzles {
    /// Writes the boards. It fails if the request cannot be met.
    pub fn write(&self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let mut line = Vec::new();
        let mut written = Ok(());
        let made = self.for_each(|board| {
            line.clear();
            board.write(&mut line);
            line.push(b'\n');
            written = out.write_all(&line);
            written.is_ok()
        });
        Stop::settle(written.and_then(|()| out.flush()).map_err(Stop::from)).and(made)
    }

    /// Hands `take` each board that [`write`](Self::write) would write, until it returns false.
    ///
    /// ```
    /// let (mut boards, mut made) = (fewest::run::RandomPuzzles::default(), Vec::new());
    /// (boards.distance, boards.per_distance, boards.unique) = (Some(0..=9), Some(3), true);
    /// boards.for_each(|board| {
    ///     made.push(board.clone());
    ///     true
    /// })?;
    /// assert_eq!(made.len(), 1 + 2 + 8 * 3);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn for_each(&self, mut take: impl FnMut(&Board) -> bool) -> Result<()> {
        let share = self.unsolvable_share;
        let distances = self.distance.clone();
        check_distances(&distances, self.per_distance)?;
        if !(0.0..=1.0).contains(&share) || (share == 1.0 && self.per_distance.is_some()) {
            return Err(Error::usage(message!(
                "{} is a fraction from 0 to 1, and below 1 with {}",
                setting::UNSOLVABLE_SHARE,
                Setting::PER_DISTANCE
            )));
        } else if self.all && (share > 0.0 || self.per_distance.is_some()) {
            return Err(Error::usage(message!(
                "{} lists every solvable board, so it cannot go with {} or {}",
                Setting::ALL,
                Setting::PER_DISTANCE,
                setting::UNSOLVABLE_SHARE
            )));
        }
        let goal = self
            .goal
            .board(self.size)
            .map_err(|error| error.advise(message!("give the same shape to {}", Setting::SIZE)))?;
        let generator = BoardGenerator::new(
            goal,
            Engine::in_folder(None, &self.table_folder, Some(DEFAULT_TIME_LIMIT), self.observer.clone())?,
        );
        let total = (!self.all && self.per_distance.is_none()).then_some(self.count);
        let is_slow = distances.is_some() && self.size.cells() > 10;
        let mut made = 0;
        let mut take = |board: &Board| {
            made += 1;
            if made % 4096 == 0 || is_slow {
                self.observer.progress("generating", made, total);
                self.observer.check()?;
            }
            Ok(take(board))
        };
        let count = self.per_distance.unwrap_or(self.count);
        let is_per_distance = self.per_distance.is_some();
        let request = Request {
            seed: self.seed,
            count,
            is_per_distance,
            distances,
            is_unique: self.unique,
            unsolvable_share: share,
        };
        let made = if self.all {
            generator.list(request.distances, &mut take)
        } else {
            generator.generate(&request, &mut take)
        };
        self.observer.tell(Event::Finished);
        made
    }
}
