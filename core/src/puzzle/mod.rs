//! Sliding-tile puzzles from 2x2 to 16x16.
//!
//! ```
//! use fewest_core::puzzle::{Shape, Solver};
//! let solver = Solver::new(Shape::EIGHT)?;
//! assert_eq!(solver.distance(&"2 3 4 1 5 x 7 6 8".parse()?)?, Some(19));
//! # Ok::<(), fewest_core::Error>(())
//! ```

mod batch;
mod board;
mod bounds;
pub(crate) mod check;
pub(crate) mod engine;
mod frame;
pub(crate) mod generate;
mod goal;
pub(crate) mod lookups;
pub(crate) mod number;
mod rank;
pub(crate) mod replayer;
mod search;
mod shape;
mod solver;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
pub(crate) mod written;

pub use batch::Answers;
pub use board::Board;
pub use bounds::Bounds;
pub use goal::Goal;
pub use shape::Shape;
pub use solver::{Solver, SolverBuilder};
