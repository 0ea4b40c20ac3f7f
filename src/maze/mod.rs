//! Grid mazes and maps. A cell is `(row, col)`, from 0 at the top left.
//!
//! A [`Grid`] has four neighbours and equal costs. A [`Terrain`] adds diagonals and costs to one.
//!
//! ```
//! use fewest::maze::{Grid, Searcher};
//! let rows = ["..#", "#..", "##."];
//! let grid = Grid::from_fn(3, 3, |row, col| rows[row].as_bytes()[col] == b'.')?;
//! assert_eq!(Searcher::new().distance(&grid, (0, 0), (2, 2))?, Some(4));
//! # Ok::<(), fewest::Error>(())
//! ```

mod batch;
mod cell_set;
mod field;
mod generate;
mod grid;
mod index;
mod measure;
mod record;
mod route;
mod router;
mod search;
mod searcher;
mod terrain;
#[cfg(test)]
mod terrain_tests;
#[cfg(test)]
pub(crate) mod tests;

pub use batch::Batch;
pub use grid::Grid;
pub use measure::Measure;
pub use record::Maze;
pub use route::Route;
pub use router::Router;
pub use searcher::Searcher;
pub use terrain::{Corners, Metric, Terrain};

pub(crate) use cell_set::CellSet;
pub(crate) use generate::Style;
pub(crate) use grid::Cell;
pub(crate) use search::dijkstra::Distances;
