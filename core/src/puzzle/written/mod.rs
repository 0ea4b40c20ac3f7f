//! One board as text. `scan` turns a line into cells, `shaping` makes cells a board, and `parse` reads
//! a short string with the two.
#![allow(missing_docs, reason = "it is no public API")]

pub(super) mod moves;
pub mod parse;
pub mod scan;
pub mod shaping;
