//! Forms of input and output: bytes to records, and answers to bytes. Nothing here solves.

pub(crate) mod answers;
pub(crate) mod array;
pub(crate) mod boards;
mod candidates;
mod csv;
pub(crate) mod decode;
pub(crate) mod document;
mod foreign;
mod json;
pub(crate) mod mazes;
pub(crate) mod pixels;
mod preamble;
pub(crate) mod queries;
pub(crate) mod reader;
pub(crate) mod remark;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod window;
