//! Seeded choices, which give the same bytes in every release and on any number of threads.

mod generator;
mod request;
mod streams;

pub use generator::Random;
pub use request::check_distances;
pub(crate) use streams::{Seen, draw};
