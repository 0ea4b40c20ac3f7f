//! Moves, lengths, and the parts of a solution: what boards and mazes have in common.

mod coordinates;
mod direction;
mod length;
#[allow(missing_docs, reason = "`Solution` is no public API")]
mod notation;
mod solution;
mod step;
#[allow(missing_docs, reason = "it is no public API")]
mod written;

pub use coordinates::Coordinates;
pub use direction::Direction;
pub use length::Length;
pub use notation::Notation;
pub use solution::{Solution, Wants};
pub use step::Step;
pub use written::Moves;
pub(crate) use written::{first_symbol, joiner_length};
