//! Sliding-tile puzzles from 2x2 to 16x16.
//!
//! ```
//! use fewest::puzzle::{Shape, Solver};
//! let solver = Solver::new(Shape::EIGHT)?;
//! assert_eq!(solver.distance(&"2 3 4 1 5 x 7 6 8".parse()?)?, Some(19));
//! # Ok::<(), fewest::Error>(())
//! ```

mod batch;
mod board;
mod bounds;
mod engine;
mod frame;
mod generate;
mod goal;
mod lookups;
mod rank;
mod search;
mod shape;
mod solver;
mod tables;
#[cfg(test)]
mod tests;

pub use batch::Answers;
pub use board::Board;
pub use bounds::Bounds;
pub use goal::Goal;
pub use shape::Shape;
pub use solver::{Solver, SolverBuilder};

pub(crate) use engine::{DEFAULT_TIME_LIMIT, Engine};
pub(crate) use frame::Frame;
pub(crate) use generate::{BoardGenerator, Request};
pub(crate) use lookups::Lookups;
pub(crate) use tables::{Recipe, Stored};
