//! The folder that keeps tables between runs.

use std::fs::{self, TryLockError};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use etcetera::BaseStrategy;

use crate::report::{Error, Observer, Result};
use crate::system::{FileLock, scratch_prefix};

/// How often a lock that another process holds is tried.
const RETRY: Duration = Duration::from_millis(20);

#[derive(Clone, Debug)]
pub(crate) struct Folder(pub PathBuf);

impl Folder {
    /// `$FEWEST_TABLES`, or `fewest` in the platform's cache folder.
    pub fn standard() -> Option<Self> {
        match std::env::var_os("FEWEST_TABLES").filter(|path| !path.is_empty()) {
            Some(path) => Some(Self(path.into())),
            None => Some(Self(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("fewest"))),
        }
    }

    pub fn path(&self, stem: &str, version: u16) -> PathBuf {
        // The version is in the name, so releases that share a folder do not overwrite each other.
        self.0.join(format!("{stem}.v{version}.fwt"))
    }

    /// Waits until no other process builds this table. The lock ends when it is dropped.
    pub fn lock(&self, stem: &str, version: u16, observer: &Observer) -> Result<FileLock> {
        let failed = |cause: io::Error| Error::io(self.0.display(), cause);
        fs::create_dir_all(&self.0).map_err(failed)?;
        let lock = FileLock::open(&self.0.join(format!(".{stem}.lock"))).map_err(failed)?;
        let mut taken = lock.try_lock();
        if matches!(taken, Err(TryLockError::WouldBlock)) {
            observer.note(format!("waiting for another run that is building {}", self.path(stem, version).display()));
        }
        while matches!(taken, Err(TryLockError::WouldBlock)) {
            observer.check()?;
            std::thread::sleep(RETRY);
            taken = lock.try_lock();
        }
        // Without locks two builds waste time, but each still renames a whole file into place.
        if taken.is_ok() {
            let prefix = scratch_prefix(&self.path(stem, version));
            for entry in fs::read_dir(&self.0).map_err(failed)?.flatten() {
                if entry.file_name().to_string_lossy().starts_with(&prefix) {
                    // Left by a build that was killed.
                    let _ = fs::remove_file(entry.path());
                }
            }
        }
        Ok(lock)
    }
}
