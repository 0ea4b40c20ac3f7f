//! Text forms: bytes to records, and answers to bytes. Nothing here solves.

pub(crate) mod answers;
pub(crate) mod boards;
pub(crate) mod claims;
pub(crate) mod decode;
pub(crate) mod mazes;
pub(crate) mod queries;
pub(crate) mod reader;
mod readings;
pub(crate) mod text;
pub(crate) mod window;
