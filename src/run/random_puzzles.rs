//! The `generate puzzle` command.

use std::io::{BufWriter, Write};

use fewest_core::Result;
use fewest_core::puzzle::BoardRequest;
use fewest_core::puzzle::{Board, Goal, Shape};
use fewest_core::{Error, Event, message};

use crate::pipeline::Stop;

use crate::settings::RandomPuzzles;

impl RandomPuzzles {
    /// Writes the boards. It fails if the request cannot be met.
    pub fn write(&self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let mut written = Ok(());
        let made = self.for_each(|board| {
            written = writeln!(out, "{board}");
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
        if self.all && (share > 0.0 || self.per_distance.is_some()) {
            return Err(Error::usage(message!(
                "`--all` lists every solvable board, so it cannot go with `--per-distance` or `--unsolvable-share`"
            )));
        }
        let goal = Goal::parse(&self.goal, self.size)?;
        let shape = if let Goal::Board(goal) = &goal { goal.shape() } else { self.size.unwrap_or(Shape::EIGHT) };
        let solver = self.table_folder.solver(goal.board(shape)?).build()?.observed(self.observer.clone());
        let total = (!self.all && self.per_distance.is_none()).then_some(self.count);
        let is_slow = distances.is_some() && shape.cells() > 10;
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
        let request = BoardRequest {
            seed: self.seed,
            count,
            is_per_distance,
            distances,
            is_unique: self.unique,
            unsolvable_share: share,
        };
        let made =
            if self.all { solver.list(request.distances, &mut take) } else { solver.generate(&request, &mut take) };
        self.observer.tell(Event::Finished);
        made
    }
}
