//! Seeded choices, which give the same bytes in every release and on any number of threads.

mod generator;
mod request;
mod streams;

pub use generator::Random;
pub use request::check_distances;
pub(crate) use streams::{Seen, draw};

/// A generator gives up when it has found nothing for so long. The stated limit is 60 s, which includes the last try.
pub(crate) const PATIENCE: std::time::Duration = std::time::Duration::from_secs(55);
