//! The folder that keeps tables between runs, and safe writing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::header::VERSION;

const EXTENSION: &str = "fwt";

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

    /// The version is in the name, so releases that share a folder do not overwrite each other.
    pub fn path(&self, stem: &str) -> PathBuf {
        self.0.join(format!("{stem}.v{VERSION}.{EXTENSION}"))
    }

    /// Waits until no other process builds this table. The lock ends when the file is dropped.
    pub fn lock(&self, stem: &str) -> io::Result<File> {
        fs::create_dir_all(&self.0)?;
        let lock = File::create(self.0.join(format!(".{stem}.lock")))?;
        // Without locks two builds waste time, but each still renames a whole file into place.
        if lock.lock().is_ok() {
            let prefix = scratch_prefix(&self.path(stem));
            for entry in fs::read_dir(&self.0)?.flatten() {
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
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        // A device or a pipe is written to, never replaced.
        return File::options().write(true).open(path)?.write_all(bytes);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let prefix = scratch_prefix(&path);
    // Made like any other file, so that it gets the user's usual permissions.
    let create = |scratch: &Path| File::create_new(scratch);
    let mut scratch = tempfile::Builder::new().prefix(&prefix).make_in(path.parent().unwrap_or(&path), create)?;
    scratch.as_file_mut().write_all(bytes)?;
    scratch.as_file().sync_all()?;
    scratch.persist(&path)?;
    Ok(())
}
