//! Forms of input and output: bytes to records, and answers to bytes.
//!
//! An input has two outcomes: its records, or an error that names the setting which settles it. The first lines
//! decide the [`dialect::Dialect`], and all later ones must keep to it.

pub(crate) mod answers;
pub(crate) mod array;
mod bare;
pub(crate) mod boards;
mod candidates;
pub(crate) mod columns;
mod csv;
pub(crate) mod decode;
pub(crate) mod dialect;
pub(crate) mod document;
mod foreign;
mod json;
pub(crate) mod keyed;
pub(crate) mod mazes;
pub(crate) mod pixels;
mod preamble;
mod probation;
pub(crate) mod queries;
pub(crate) mod reader;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod window;
mod wrapped;
