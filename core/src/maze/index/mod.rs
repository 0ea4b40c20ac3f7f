//! What a router prepares for many queries on one map.

pub(super) mod components;
pub(super) mod dissect;
mod distance;
mod fill;
mod graph;
mod heads;
pub(super) mod labels;
