//! Grid mazes with 4-neighbour moves. A cell is `(row, col)`, from 0 at the top left.
//!
//! ```
//! use fewest::maze::{Grid, Searcher};
//! let rows = ["..#", "#..", "##."];
//! let grid = Grid::from_fn(3, 3, |row, col| rows[row].as_bytes()[col] == b'.')?;
//! assert_eq!(Searcher::new().distance(&grid, (0, 0), (2, 2))?, Some(4));
//! # Ok::<(), fewest::Error>(())
//! ```

mod components;
mod dissect;
mod generate;
mod grid;
mod labels;
mod pages;
mod queue;
mod router;
mod searcher;
mod sweep;
#[cfg(test)]
pub(crate) mod tests;
mod ways;

pub use grid::Grid;
pub use router::Router;
pub use searcher::Searcher;

pub(crate) use generate::{perfect, random_cell, scattered};
pub(crate) use grid::{Cell, reserve};
