//! Searches for boards that no table holds.

pub(super) mod conflicts;
pub(super) mod ida;
mod patterns;
