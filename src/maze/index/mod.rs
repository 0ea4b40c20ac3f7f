//! What a router prepares for many queries on one map.

pub(super) mod components;
pub(super) mod dissect;
mod graph;
pub(super) mod labels;
