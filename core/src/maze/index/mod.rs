//! What a router prepares for many queries on one map.

pub(super) mod components;
mod dissect;
mod distance;
mod estimate;
pub(super) mod file;
mod fill;
mod graph;
mod heads;
pub(super) mod indexer;
pub(super) mod labels;
