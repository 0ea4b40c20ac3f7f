//! The `generate maze` command.

use std::io::{BufWriter, Write};
use std::ops::RangeInclusive;

use fewest_core::internal::methods::*;
use fewest_core::internal::{CellSet, Drawn, MazeRequest, Placement, Result};
use fewest_core::maze::{Algorithm, Corners, Grid, Metric};
use fewest_core::{Error, Observer, message};

use crate::format::mazes::{Maze, write};
use crate::pipeline::Stop;
use crate::setting;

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
    /// Make only mazes that have a way through.
    pub solvable: bool,
    /// Make only mazes at this distance. An octile length counts as its whole part.
    pub distance: Option<RangeInclusive<u32>>,
    /// With `distance`, in place of `count`: so many mazes at each distance, least first. They are
    /// all held until the last is found.
    pub per_distance: Option<u64>,
    /// Make no maze twice. It takes up to 60 bytes a maze.
    pub unique: bool,
    /// The moves that distances are measured in.
    pub metric: Metric,
    /// Whether diagonals may cut corners, in place of the metric's default.
    pub corners: Option<Corners>,
    /// What the symbol for floor, or the one for a wall, costs to enter when distances are measured.
    pub costs: Vec<(String, u8)>,
    /// Make perfect mazes by this method. `perfect` alone is [`Algorithm::Dfs`].
    pub algorithm: Option<Algorithm>,
    /// Make perfect mazes, and then open this share of their dead ends.
    pub braid: f64,
    /// Make thin walls, so that `size` counts rooms.
    pub thin: bool,
    /// Put the start at the farthest cell from a random one, and the goal at the farthest from the start.
    pub far_ends: bool,
    /// Make only mazes that have exactly one shortest way.
    pub one_way: bool,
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
            solvable: false,
            distance: None,
            per_distance: None,
            unique: false,
            metric: Metric::Four,
            corners: None,
            costs: Vec::new(),
            algorithm: None,
            braid: 0.0,
            thin: false,
            far_ends: false,
            one_way: false,
        }
    }
}

impl RandomMazes {
    /// Writes the mazes. It fails on settings whose output could not be read back.
    pub fn write(&self, out: impl Write) -> Result<()> {
        let (rows, cols) = self.size;
        Grid::check_size(rows as u64, cols as u64)?;
        if self.digits && self.thin {
            return Err(Error::usage("thin walls cannot be written in digits"));
        } else if self.digits && (self.random_ends || self.far_ends) {
            return Err(Error::usage(message!(
                "{} has no markers, so it cannot have {}",
                setting::STYLE.with("digits"),
                setting::ENDS.with(if self.far_ends { "far" } else { "random" })
            )));
        } else if !self.digits && rows * cols == 1 {
            return Err(Error::usage(message!(
                "one cell cannot hold both S and E; use {}",
                setting::STYLE.with("digits")
            )));
        } else if cols > (64 << 20) / if self.thin { 4 } else { 1 + usize::from(self.digits) } {
            return Err(Error::limit("the rows would be past the limit of 64 MiB a line"));
        }
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let mut written = Ok(());
        let mut is_first = true;
        let made = self.make(&mut |maze, count| {
            let (start, goal) = maze.starts.first().zip(maze.goals.first()).unwrap_or_default();
            let heading = if std::mem::take(&mut is_first) && !self.digits { writeln!(out, "{count}") } else { Ok(()) };
            written = heading.and_then(|()| match maze.terrain.doors() {
                Some(doors) => write::thin(doors, start, goal, &mut out),
                None if self.digits => write::digits(maze.grid(), &mut out),
                None => write::chars(maze.grid(), start, goal, &mut out),
            });
            written.is_ok()
        });
        Stop::settle(written.and_then(|()| out.flush()).map_err(Stop::from)).and(made)
    }

    /// Hands `take` each maze that [`write`](Self::write) would write, until it returns false. It
    /// has the walls and the ends, and none of the rules that it was measured by.
    ///
    /// ```
    /// let mut mazes = fewest::run::RandomMazes::default();
    /// (mazes.count, mazes.distance) = (5, Some(30..=30));
    /// mazes.for_each(|maze| {
    ///     let route = maze.terrain().route((0, 0), (14, 14), fewest::Wants::DISTANCE);
    ///     assert_eq!(route.unwrap().unwrap().length().whole(), 30);
    ///     true
    /// })?;
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn for_each(&self, mut take: impl FnMut(&Maze) -> bool) -> Result<()> {
        self.make(&mut |maze, _| take(maze))
    }

    /// `take` also gets how many there are in all.
    fn make(&self, take: &mut dyn FnMut(&Maze, u64) -> bool) -> Result<()> {
        let request = MazeRequest {
            count: self.count,
            size: self.size,
            seed: self.seed,
            walls: self.walls,
            algorithm: self.algorithm.or((self.perfect || self.braid > 0.0).then_some(Algorithm::Dfs)),
            braid: self.braid,
            is_thin: self.thin,
            one_way: self.one_way,
            placement: match (self.far_ends, self.random_ends) {
                (true, _) => Placement::Far,
                (_, true) => Placement::Random,
                _ => Placement::Corners,
            },
            solvable: self.solvable,
            distance: self.distance.clone(),
            per_distance: self.per_distance,
            unique: self.unique,
            metric: self.metric,
            corners: self.corners,
            costs: self.costs()?,
            has_markers: !self.digits,
            observer: self.observer.clone(),
        };
        request.make(&mut |Drawn { terrain, ends }, count| {
            let [starts, goals] = ends.map(CellSet::one);
            take(&Maze { terrain, starts, goals }, count)
        })
    }

    /// What a wall and floor cost, where 0 cannot be entered.
    fn costs(&self) -> Result<[u8; 2]> {
        let symbols = if self.digits { ["1", "0"] } else { ["*", "."] };
        let mut costs = [0, 1];
        if self.thin && !self.costs.is_empty() {
            return Err(Error::usage("mazes with thin walls are made without costs"));
        }
        for (symbol, cost) in &self.costs {
            let place = symbols.iter().position(|known| known == symbol).filter(|_| *cost > 0);
            costs[place.ok_or_else(|| {
                Error::usage(format!(
                    "in these mazes only {} and {} can have a cost, from 1 to 255",
                    symbols[0], symbols[1]
                ))
            })?] = *cost;
        }
        Ok(costs)
    }
}
