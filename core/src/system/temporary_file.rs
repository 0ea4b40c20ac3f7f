//! Writes a file beside its place and renames it there, so that a failure costs no earlier file.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::report::{Error, Observer, Result};

/// Bytes written and synced at once, so that a cancelled build ends soon.
const SYNCED: usize = 32 << 20;
/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;
const RENAME_TRIES: usize = 10;
const RENAME_PAUSE: Duration = Duration::from_millis(20);

static CREATE: OnceLock<fn(&Path) -> io::Result<File>> = OnceLock::new();

/// A file that takes the place of another only when it is committed.
pub struct TemporaryFile {
    target: PathBuf,
    scratch: Scratch,
}

enum Scratch {
    Beside(NamedTempFile),
    /// For a pipe or a device, which must not be replaced, and a file in a folder that takes no other.
    Elsewhere(File),
}

impl TemporaryFile {
    /// An empty file that is to become `path`. If it is dropped instead, nothing is left behind.
    pub fn new(path: &Path) -> io::Result<Self> {
        if is_special(path) {
            return Ok(Self { target: path.into(), scratch: Scratch::Elsewhere(tempfile::tempfile()?) });
        }
        let target = behind_links(path)?;
        let scratch = match scratch_beside(&target) {
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied && target.is_file() => {
                Scratch::Elsewhere(tempfile::tempfile()?)
            }
            scratch => Scratch::Beside(scratch?),
        };
        Ok(Self { target, scratch })
    }

    /// From now on `create` stands in for [`File::create_new`], so that a program can note each temporary file
    /// and remove it on a signal. Only the first call counts.
    pub fn create_by(create: fn(&Path) -> io::Result<File>) {
        CREATE.get_or_init(|| create);
    }

    /// The file to write to.
    pub fn file(&mut self) -> &mut File {
        match &mut self.scratch {
            Scratch::Beside(scratch) => scratch.as_file_mut(),
            Scratch::Elsewhere(file) => file,
        }
    }

    /// Puts the file in its place, with the permissions of the one that it replaces.
    pub fn commit(self) -> io::Result<()> {
        match self.scratch {
            Scratch::Beside(scratch) => {
                if let Ok(old) = self.target.metadata() {
                    // Some file systems have no permissions to keep.
                    let _ = scratch.as_file().set_permissions(old.permissions());
                }
                replace(scratch, &self.target, |from, to| fs::rename(from, to))
            }
            Scratch::Elsewhere(mut file) => {
                file.rewind()?;
                io::copy(&mut file, &mut File::create(&self.target)?)?;
                Ok(())
            }
        }
    }
}

/// Replaces a table whole or not at all. Rewriting it in place would kill whoever has it mapped.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8], observer: &Observer) -> Result<()> {
    let failed = |cause: io::Error| Error::io(path.display(), cause);
    if is_special(path) {
        return fs::write(path, bytes).map_err(failed);
    }
    let target = behind_links(path).map_err(failed)?;
    let mut temporary = TemporaryFile { scratch: Scratch::Beside(scratch_beside(&target).map_err(failed)?), target };
    for part in bytes.chunks(SYNCED) {
        observer.check()?;
        temporary.file().write_all(part).map_err(failed)?;
        temporary.file().sync_all().map_err(failed)?;
    }
    temporary.commit().map_err(failed)
}

/// Whether it is a pipe, a device, or anything else that is there and is no file.
fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file())
}

/// Where a path leads, even if nothing is there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(link) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(link);
    }
    Err(io::Error::other("its links lead in a circle"))
}

pub(crate) fn scratch_prefix(path: &Path) -> String {
    format!(".{}.partial-", path.file_name().unwrap_or_default().to_string_lossy())
}

fn scratch_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Made like any other file, so that it gets the user's usual permissions.
    let create = |scratch: &Path| CREATE.get().map_or_else(|| File::create_new(scratch), |create| create(scratch));
    tempfile::Builder::new().prefix(&scratch_prefix(path)).make_in(path.parent().unwrap_or(path), create)
}

/// On Windows a rename also fails for a moment while another run replaces the same file, so it is tried again.
fn replace(new: NamedTempFile, path: &Path, rename: impl Fn(&Path, &Path) -> io::Result<()>) -> io::Result<()> {
    let new = new.into_temp_path();
    let may_pass =
        |cause: &io::Error| matches!(cause.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound);
    for _ in 1..RENAME_TRIES {
        match replace_once(&new, path, &rename) {
            Err(cause) if may_pass(&cause) => std::thread::sleep(RENAME_PAUSE),
            result => return result,
        }
    }
    replace_once(&new, path, &rename)
}

/// Windows refuses to rename over a file that is mapped, but lets it be renamed out of the way.
fn replace_once(new: &Path, path: &Path, rename: impl Fn(&Path, &Path) -> io::Result<()>) -> io::Result<()> {
    match rename(new, path) {
        Err(refusal) if refusal.kind() == io::ErrorKind::PermissionDenied && path.is_file() => {
            // It is removed now if it can be, and otherwise by the next build.
            let old = scratch_beside(path)?.into_temp_path();
            let advice = "the old file cannot be replaced; end the runs that use it";
            rename(path, &old).map_err(|cause| io::Error::new(cause.kind(), format!("{advice} ({cause})")))?;
            rename(new, path).inspect_err(|_| drop(rename(&old, path)))
        }
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table_and_successor(folder: &Path) -> (PathBuf, NamedTempFile) {
        let path = folder.join("t.fwt");
        fs::write(&path, "old").unwrap();
        let mut new = scratch_beside(&path).unwrap();
        new.write_all(b"new").unwrap();
        (path, new)
    }

    #[test]
    fn a_table_that_cannot_be_renamed_over_is_moved_aside() {
        let folder = tempfile::tempdir().unwrap();
        let (path, new) = table_and_successor(folder.path());
        let as_windows = |from: &Path, to: &Path| {
            if to == path && to.exists() { Err(io::ErrorKind::PermissionDenied.into()) } else { fs::rename(from, to) }
        };
        replace(new, &path, as_windows).unwrap();
        assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"new".to_vec(), 1));
    }

    #[test]
    fn a_table_that_another_run_moves_aside_meanwhile_is_still_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (path, new) = table_and_successor(folder.path());
        let with_a_rival = |from: &Path, to: &Path| match fs::remove_file(to) {
            Ok(()) => Err(io::ErrorKind::PermissionDenied.into()),
            Err(_) => fs::rename(from, to),
        };
        replace(new, &path, with_a_rival).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }
}
