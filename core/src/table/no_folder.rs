//! Stands in for `folder` in a build without table files, where tables live in memory alone.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use crate::report::{Error, Observer, Result};

#[derive(Clone, Debug)]
pub(crate) struct Folder(pub PathBuf);

impl Folder {
    pub fn standard() -> Option<Self> {
        None
    }

    pub fn path(&self, stem: &str, _version: u16) -> PathBuf {
        self.0.join(stem)
    }

    pub fn lock(&self, _stem: &str, _version: u16, _observer: &Observer) -> Result<Infallible> {
        Err(no_files())
    }
}

pub(crate) fn write_atomically(_path: &Path, _bytes: &[u8], _observer: &Observer) -> Result<()> {
    Err(no_files())
}

fn no_files() -> Error {
    Error::usage("this build has no table files")
}
