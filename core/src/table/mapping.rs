//! Where a table's bytes live.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::io;
use std::path::Path;

use crate::system::Pages;

pub(super) enum Bytes {
    Memory(Cow<'static, [u8]>),
    #[cfg(feature = "table-files")]
    Mapped(memmap2::Mmap),
    /// With its length.
    Built(Pages, usize),
}

impl Bytes {
    #[cfg(not(feature = "table-files"))]
    pub fn map(_: &Path) -> io::Result<Self> {
        Err(io::Error::other("this build has no table files"))
    }

    #[cfg(feature = "table-files")]
    pub fn map(path: &Path) -> io::Result<Self> {
        // Checked first, because opening a named pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("a table must be a regular file"));
        }
        let file = std::fs::File::open(path)?;
        // SAFETY: the file must not change while it is mapped. Tables are only ever replaced by
        // renaming a new file over them, which leaves this one as it is.
        let map = unsafe { memmap2::Mmap::map(&file)? };
        // Lookups land anywhere, so huge pages save most of their TLB misses. It is only advice.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped(map))
    }
}

impl std::ops::Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Memory(bytes) => bytes,
            #[cfg(feature = "table-files")]
            Self::Mapped(map) => map,
            Self::Built(pages, length) => &pages.bytes()[..*length],
        }
    }
}
