//! The fewest moves for sliding-tile puzzles and grid mazes, in bulk.
//!
//! [`puzzle::Solver`] solves boards, [`maze::Searcher`] mazes, and [`maze::Router`] many routes on
//! one map. Each has calls for whole batches in flat slices, which run on the current rayon pool.
//! [`run`] has each command of the `fewest` program as a function from files to a writer.
//!
//! An answer is exact or absent: `None` means proven unsolvable, and giving up is an [`Error`].
//!
//! ```
//! use fewest::maze::{Grid, Searcher};
//! use fewest::puzzle::{Shape, Solver};
//!
//! let solver = Solver::new(Shape::EIGHT)?;
//! assert_eq!(solver.distance(&"2 3 4 1 5 x 7 6 8".parse()?)?, Some(19));
//!
//! let grid = Grid::from_fn(3, 3, |row, col| (row, col) != (1, 1))?;
//! assert_eq!(Searcher::new().distance(&grid, (0, 1), (2, 1))?, Some(4));
//! # Ok::<(), fewest::Error>(())
//! ```

// Each group imports only from the groups above it.
mod bits;
mod direction;
mod draw;
mod error;
mod event;
mod hint;
mod length;
mod memory;
mod number;
mod pages;
mod pool;
mod random;
mod solution;
mod step;
mod vector;

mod table;

pub mod maze;
pub mod puzzle;

mod format;
mod picture;

mod batch;
mod judge;

pub mod run;

pub use direction::Direction;
pub use error::{Error, ErrorKind};
pub use event::{Event, Observer};
pub use hint::Hint;
pub use judge::{Judgement, Verdict};
pub use length::Length;
pub use number::Number;
pub use solution::Wants;
pub use step::Step;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
