//! A lock on a file that stays with the process that took it.
//!
//! A child of `fork` shares its parent's open files, and a lock lasts until all have closed theirs.
//! So the owner unlocks explicitly. In case the owner is killed, a child closes the files that it
//! inherited before it waits for one.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

struct Opened {
    process: u32,
    ticket: u64,
    file: File,
}

/// The files are kept here, since in a child the thread that opened one is gone.
static OPENED: Mutex<Vec<Opened>> = Mutex::new(Vec::new());

fn opened() -> MutexGuard<'static, Vec<Opened>> {
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct FileLock {
    ticket: u64,
}

impl FileLock {
    pub fn open(path: &Path) -> io::Result<Self> {
        static TICKETS: AtomicU64 = AtomicU64::new(0);
        let file = File::create(path)?;
        let process = std::process::id();
        let ticket = TICKETS.fetch_add(1, Relaxed);
        let mut opened = opened();
        opened.retain(|other| other.process == process);
        opened.push(Opened { process, ticket, file });
        Ok(Self { ticket })
    }

    pub fn try_lock(&self) -> Result<(), TryLockError> {
        let opened = opened();
        let own = opened.iter().find(|other| other.ticket == self.ticket);
        own.map_or(Ok(()), |own| own.file.try_lock())
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        let own = opened().extract_if(.., |other| other.ticket == self.ticket).next();
        if let Some(own) = own.filter(|own| own.process == std::process::id()) {
            // Closing the file is the next best thing.
            let _ = own.file.unlock();
        }
    }
}
