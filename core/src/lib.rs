#![doc = include_str!("../README.md")]
// Some of what `internal` offers is of use only with table files.
#![cfg_attr(not(feature = "table-files"), allow(dead_code))]

// Each group imports only from the groups above it.
mod report;

#[allow(missing_docs, reason = "it is no public API")]
mod system;
#[allow(missing_docs, reason = "it is no public API")]
mod text;

mod moves;
#[allow(missing_docs, reason = "it is no public API")]
mod random;
#[allow(missing_docs, reason = "it is no public API")]
mod vector;

mod judge;
#[allow(missing_docs, reason = "it is no public API")]
mod table;

pub mod maze;
pub mod puzzle;

#[doc(hidden)]
pub mod internal;

pub use judge::{Judgement, Score, Verdict};
pub use moves::{Direction, Length, Notation, Step, Wants};
pub use puzzle::number::Number;
pub use report::{Error, ErrorKind, Event, Hint, Observer};
