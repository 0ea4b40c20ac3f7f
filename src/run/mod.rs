//! Each command as a function from inputs to a writer.
//!
//! The settings are plain structs whose fields match the command's flags. Start from `default()`
//! and set what differs. Work runs on the current rayon pool. If the writer reports a broken pipe,
//! the run ends early and well.
//!
//! ```
//! use fewest::run::{Field, Input, Puzzles};
//! let mut puzzles = Puzzles::default();
//! puzzles.options.fields = vec![Field::Distance, Field::Moves];
//! let mut out = Vec::new();
//! puzzles.solve([Input::text("boards", "123x46758\n21345678x\n")], &mut out)?;
//! assert_eq!(out, b"3\trdr\n-1\t-1\n");
//! # Ok::<(), fewest::Error>(())
//! ```

mod command;
mod eight;
mod generate;
mod mazes;
mod options;
mod puzzles;
mod routes;
mod summary;
mod tables;
#[cfg(test)]
mod tests;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod trial;
mod verdict;
mod walks;

pub use crate::batch::Input;
pub use crate::format::answers::Field;
pub use crate::format::reader::Header;
pub use generate::{RandomMazes, RandomPuzzles};
pub use mazes::Mazes;
pub use options::Options;
pub use puzzles::Puzzles;
pub use summary::Summary;
pub use tables::Tables;
