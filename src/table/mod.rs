//! Table files: packed entries behind a checked header. Knows nothing of what the entries mean.

mod file;
mod folder;
mod header;
mod mapping;
mod packed;

pub(crate) use file::Table;
pub(crate) use folder::{Folder, write_atomically};
pub(crate) use header::Label;
pub(crate) use packed::pack;
