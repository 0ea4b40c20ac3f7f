//! Grid mazes and maps. A cell is `(row, col)`, from 0 at the top left.
//!
//! Make a [`Terrain`] from a [`Grid`] or from costs, and ask it for a [`Route`]. For many routes on one
//! map there is [`Router`], and for many mazes [`Batch`].
//!
//! ```
//! use fewest_core::{Wants, maze::{Grid, Terrain}};
//! let rows = ["..#", "#..", "##."];
//! let terrain = Terrain::new(Grid::from_fn(3, 3, |row, col| rows[row].as_bytes()[col] == b'.')?);
//! let route = terrain.route((0, 0), (2, 2), Wants::MOVES)?.expect("there is a way");
//! assert_eq!((route.length().whole(), route.cells().nth(1)), (4, Some((0, 1))));
//! # Ok::<(), fewest_core::Error>(())
//! ```

mod batch;
mod cell_set;
mod check;
mod costs;
mod descent;
mod drawing;
mod engine;
mod field;
mod generate;
mod grid;
mod index;
mod measure;
mod one_way;
mod query;
#[cfg(test)]
mod query_tests;
mod route;
mod router;
mod rules;
mod scratch;
mod search;
mod small_mazes;
mod terrain;
#[cfg(test)]
mod terrain_tests;
#[cfg(test)]
mod tests;
mod unit;
mod ways;
#[cfg(test)]
mod weighted_tests;
mod window;

pub use batch::Batch;
pub use cell_set::CellSet;
pub use engine::Engine;
pub use generate::{Algorithm, MazeRequest, Placement, RandomMaze};
pub use grid::{Cell, Grid};
pub use measure::Measure;
pub use query::Query;
pub use route::Route;
pub use router::Router;
pub use rules::{Corners, Metric, Pay, Ties};
pub use search::dial::DistanceField;
pub use small_mazes::SmallMazes;
pub use terrain::Terrain;
