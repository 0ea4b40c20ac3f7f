//! The folder that keeps tables between runs, and safe writing.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::event::Observer;

const EXTENSION: &str = "fwt";
/// How often a lock that another process holds is tried.
const RETRY: Duration = Duration::from_millis(20);
/// Bytes written and synced at once, so that a cancelled build ends soon.
const SYNCED: usize = 32 << 20;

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
        self.0.join(format!("{stem}.v{version}.{EXTENSION}"))
    }

    /// Waits until no other process builds this table. The lock ends when the file is dropped.
    pub fn lock(&self, stem: &str, version: u16, observer: &Observer) -> Result<File> {
        let failed = |cause: io::Error| Error::io(self.0.display(), cause);
        fs::create_dir_all(&self.0).map_err(failed)?;
        let lock = File::create(self.0.join(format!(".{stem}.lock"))).map_err(failed)?;
        let mut taken = lock.try_lock();
        if matches!(taken, Err(TryLockError::WouldBlock)) {
            observer.note(&format!("waiting for another run that is building {}", self.path(stem, version).display()));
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

    /// The table files, in order of name.
    pub fn list(&self) -> io::Result<Vec<PathBuf>> {
        let entries = match fs::read_dir(&self.0) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();
        Ok(paths)
    }
}

fn scratch_prefix(path: &Path) -> String {
    format!(".{}.partial-", path.file_name().unwrap_or_default().to_string_lossy())
}

/// Replaces `path` whole or not at all. Rewriting it in place would kill whoever has it mapped.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8], observer: &Observer) -> Result<()> {
    let failed = |cause: io::Error| Error::io(path.display(), cause);
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        // A device or a pipe is written to, never replaced.
        return File::options().write(true).open(path).and_then(|mut file| file.write_all(bytes)).map_err(failed);
    }
    let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let mut scratch = scratch_beside(&target).map_err(failed)?;
    for part in bytes.chunks(SYNCED) {
        observer.check()?;
        scratch.as_file_mut().write_all(part).and_then(|()| scratch.as_file().sync_all()).map_err(failed)?;
    }
    replace(scratch, &target, |from, to| fs::rename(from, to)).map_err(failed)
}

fn scratch_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Made like any other file, so that it gets the user's usual permissions.
    let create = |scratch: &Path| File::create_new(scratch);
    tempfile::Builder::new().prefix(&scratch_prefix(path)).make_in(path.parent().unwrap_or(path), create)
}

/// Windows refuses to rename over a file that is mapped, but lets it be renamed out of the way.
fn replace(new: NamedTempFile, path: &Path, rename: impl Fn(&Path, &Path) -> io::Result<()>) -> io::Result<()> {
    let new = new.into_temp_path();
    match rename(&new, path) {
        Err(refusal) if refusal.kind() == io::ErrorKind::PermissionDenied && path.is_file() => {
            // It is removed now if it can be, and otherwise by the next build.
            let old = scratch_beside(path)?.into_temp_path();
            let advice = "the old table cannot be replaced; end the runs that use it";
            rename(path, &old).map_err(|cause| io::Error::new(cause.kind(), format!("{advice} ({cause})")))?;
            rename(&new, path).inspect_err(|_| drop(rename(&old, path)))
        }
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_cannot_be_renamed_over_is_moved_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.fwt");
        fs::write(&path, "old").unwrap();
        let mut new = scratch_beside(&path).unwrap();
        new.write_all(b"new").unwrap();
        let as_windows = |from: &Path, to: &Path| {
            if to == path && to.exists() { Err(io::ErrorKind::PermissionDenied.into()) } else { fs::rename(from, to) }
        };
        replace(new, &path, as_windows).unwrap();
        assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"new".to_vec(), 1));
    }
}
