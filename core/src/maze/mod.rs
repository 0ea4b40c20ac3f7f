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
pub(crate) mod cell_set;
pub(crate) mod check;
mod descent;
mod drawing;
mod field;
pub(crate) mod generate;
pub(crate) mod grid;
mod index;
mod measure;
mod route;
mod router;
mod rules;
pub(crate) mod search;
mod searcher;
pub(crate) mod small_mazes;
mod terrain;
#[cfg(test)]
mod terrain_tests;
#[cfg(test)]
mod tests;
mod trip;
#[cfg(test)]
mod trip_tests;
mod unit;
mod ways;

pub use batch::Batch;
pub use generate::Algorithm;
pub use grid::Grid;
pub(crate) use index::file::KIND as INDEX_KIND;
pub use measure::Measure;
pub use route::Route;
pub use router::Router;
pub use rules::{Corners, Metric, Ties};
pub use searcher::Searcher;
pub use terrain::Terrain;
