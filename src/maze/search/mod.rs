//! The searches that `Searcher` chooses between.

pub mod dijkstra;
mod lattice;
pub mod planes;
pub mod queue;
pub mod small;
pub mod sweep;
pub mod word;
