//! Sliding-tile puzzles from 2x2 to 16x16.
//!
//! ```
//! use fewest::puzzle::{Shape, Solver};
//! let solver = Solver::new(Shape::EIGHT)?;
//! assert_eq!(solver.distance(&"2 3 4 1 5 x 7 6 8".parse()?)?, Some(19));
//! # Ok::<(), fewest::Error>(())
//! ```

mod board;
mod conflicts;
mod deepen;
mod flood;
mod frame;
mod full;
mod generate;
mod goal;
mod pattern_search;
mod patterns;
mod rank;
mod rotation;
mod shape;
mod shelf;
mod solver;
mod stored;
#[cfg(test)]
mod tests;

pub use board::Board;
pub use goal::Goal;
pub use shape::Shape;
pub use solver::{Solver, SolverBuilder};

pub(crate) use frame::Frame;
pub(crate) use generate::Deck;
pub(crate) use shelf::Shelf;
pub(crate) use stored::{Recipe, Stored};
