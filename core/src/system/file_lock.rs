//! A lock on a file that stays with the process that took it.
//!
//! A child of `fork` shares its parent's open files, and a lock lasts until all have closed theirs.
//! So the owner unlocks explicitly. In case the owner is killed, a child closes the files that it
//! inherited before it waits for one.

use std::cell::Cell;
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

thread_local! {
    static PAUSED: Cell<Option<MutexGuard<'static, Vec<Opened>>>> = const { Cell::new(None) };
}

/// Call it just before a `fork`, if another thread may be building a table. It holds the list of lock files
/// still, so that the child gets it neither locked nor with a file that was opened too late to be inherited.
pub fn before_fork() {
    // A module that is loaded again registers this twice.
    let guard = PAUSED.take().unwrap_or_else(opened);
    PAUSED.set(Some(guard));
}

/// Ends [`before_fork`]. Call it in both the parent and the child.
pub fn after_fork() {
    PAUSED.set(None);
}

pub(crate) struct FileLock {
    ticket: u64,
}

impl FileLock {
    pub fn open(path: &Path) -> io::Result<Self> {
        static TICKETS: AtomicU64 = AtomicU64::new(0);
        let process = std::process::id();
        let ticket = TICKETS.fetch_add(1, Relaxed);
        let mut opened = opened();
        opened.retain(|other| other.process == process);
        opened.push(Opened { process, ticket, file: File::create(path)? });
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn no_file_is_opened_during_a_fork() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        before_fork();
        std::thread::scope(|scope| {
            scope.spawn(|| FileLock::open(&path).unwrap());
            std::thread::sleep(Duration::from_millis(50));
            let was_opened = path.exists();
            after_fork();
            assert!(!was_opened);
        });
        assert!(path.exists());
    }
}
