//! The lock round a table or an index that is built on demand.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::Duration;

use crate::report::{Observer, Result};

/// Lets one thread at a time build something. It names the process that holds it, because the thread
/// that holds it at a `fork` does not exist in the child.
#[derive(Default)]
pub(crate) struct BuildLock(AtomicU32);

pub(crate) struct Building<'a>(&'a BuildLock);

impl BuildLock {
    /// Waits for whoever is building, unless this work is cancelled first.
    pub fn take(&self, observer: &Observer) -> Result<Building<'_>> {
        let process = if cfg!(unix) { std::process::id() } else { 1 };
        while self.0.swap(process, Acquire) == process {
            observer.check()?;
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(Building(self))
    }
}

impl Drop for Building<'_> {
    fn drop(&mut self) {
        self.0.0.store(0, Release);
    }
}
