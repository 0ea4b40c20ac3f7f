//! What the engines need of the machine: memory, threads and a clock. Each has a stand-in for a
//! target that lacks it.

pub mod clock;
mod lock;
pub mod memory;
mod pages;
#[cfg_attr(not(feature = "threads"), path = "one_thread.rs")]
pub mod pool;

pub(crate) use lock::{BuildLock, BuiltOnce};
pub(crate) use pages::Pages;
