//! Table files: packed entries behind a checked header. Knows nothing of what the entries mean.

mod draft;
mod file;
mod folder;
mod header;
mod lock;
mod mapping;
mod packed;

pub(crate) use draft::{Draft, write_atomically};
pub(crate) use file::Table;
pub(crate) use folder::Folder;
pub(crate) use header::Label;
pub(crate) use packed::pack;
