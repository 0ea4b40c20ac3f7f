//! Tables: packed entries behind a checked header. It knows nothing of what the entries mean.

#[cfg(feature = "table-files")]
mod draft;
mod file;
#[cfg_attr(not(feature = "table-files"), path = "no_folder.rs")]
mod folder;
mod header;
#[cfg(feature = "table-files")]
mod lock;
mod mapping;
mod packed;

#[cfg(feature = "table-files")]
pub use draft::Draft;
#[cfg(feature = "table-files")]
pub(crate) use draft::write_atomically;
pub(crate) use file::Table;
pub(crate) use folder::Folder;
#[cfg(not(feature = "table-files"))]
pub(crate) use folder::write_atomically;
pub(crate) use header::{Tag, kind_of};
#[cfg(feature = "table-files")]
pub use lock::{after_fork, before_fork};
pub(crate) use packed::pack;
