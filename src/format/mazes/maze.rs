//! A maze together with its ends.

use fewest_core::maze::CellSet;
use fewest_core::maze::{Grid, Query, Terrain};

/// A maze with its starts and goals, as it was read or generated.
///
/// ```
/// use fewest::run::{Input, Mazes};
/// let maze = Mazes::default().read(Input::text("level", "S.#\n..E\n"))?.remove(0);
/// assert_eq!((maze.terrain().grid().cols(), maze.starts().next(), maze.goals().next()), (3, Some((0, 0)), Some((1, 2))));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    pub(crate) terrain: Terrain,
    /// There are several only with `--nearest` or in a field, and none in a map for routes.
    pub(crate) starts: CellSet,
    pub(crate) goals: CellSet,
}

impl Maze {
    /// Its cells and rules.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Its starts, in reading order.
    pub fn starts(&self) -> impl Iterator<Item = (usize, usize)> {
        self.starts.iter()
    }

    /// Its goals, in reading order.
    pub fn goals(&self) -> impl Iterator<Item = (usize, usize)> {
        self.goals.iter()
    }

    /// The question that it asks, which can be solved or judged.
    #[inline]
    pub fn query(&self) -> Query<'_> {
        Query { terrain: &self.terrain, starts: &self.starts, goals: &self.goals }
    }

    #[inline]
    pub(crate) fn grid(&self) -> &Grid {
        self.terrain.grid()
    }

    /// Whether the start or the goal is a wall.
    pub(crate) fn is_blocked(&self) -> bool {
        self.starts.first().into_iter().chain(self.goals.first()).any(|cell| !self.grid().is_open(cell))
    }
}
