//! Proven bounds and a short solution, for boards too hard to solve exactly.

use crate::moves::Direction;

/// What is known of a solvable board's distance. See [`Solver::bounds`](super::Solver::bounds) for an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub(super) lower: u32,
    pub(super) solution: Vec<Direction>,
}

impl Bounds {
    /// A proven lower bound of the distance, with the distance's parity.
    pub fn lower(&self) -> u32 {
        self.lower
    }

    /// The length of the [`solution`](Self::solution).
    pub fn upper(&self) -> u32 {
        self.solution.len() as u32
    }

    /// Legal moves of the blank that reach the goal, as few as could be found.
    pub fn solution(&self) -> &[Direction] {
        &self.solution
    }
}
