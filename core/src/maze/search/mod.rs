//! The searches that `Searcher` chooses between.

pub mod a_star;
mod arrivals;
pub mod dijkstra;
pub mod exits;
pub mod frontier;
pub mod jump_lines;
pub mod jump_points;
mod lattice;
pub mod lockstep;
pub mod planes;
pub mod queue;
pub mod reach;
pub mod relaxation;
pub mod small;
pub mod small_maze;
pub mod sweep;
pub mod task;
pub mod word;
