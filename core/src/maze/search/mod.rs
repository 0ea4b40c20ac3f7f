//! The searches that `Searcher` chooses between.

mod arrivals;
pub mod dijkstra;
pub mod exits;
mod lattice;
pub mod planes;
pub mod queue;
pub mod small;
pub mod sweep;
pub mod task;
pub mod word;
