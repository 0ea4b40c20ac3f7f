//! The engines, one a file, and the parts that they share. `maze/engine.rs` chooses among them.

pub mod a_star;
pub mod bellman_ford;
pub mod bfs;
pub mod dial;
pub mod exits;
mod expansion;
pub mod frontier;
pub mod hadlock;
pub mod jump_lines;
pub mod jump_points;
mod lattice;
pub mod lockstep;
pub mod planes;
mod radix_heap;
pub mod small;
pub mod small_maze;
pub mod task;
pub mod weighted;
pub mod word;
