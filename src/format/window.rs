//! The bytes that are read and not yet used, and how they split into lines.

use std::io::{self, Read};

use fewest_core::Error;
use fewest_core::Result;
use fewest_core::system::memory::zeroed;

use super::decode::read_some;

/// Bytes in one read: enough to spread the cost of the call, and few enough to stay in the cache.
pub(crate) const READ: usize = 256 << 10;
/// A longer record takes no shortcut, and the window does not wait to hold it whole.
pub(crate) const LONGEST_REGULAR: usize = 4 * READ;
const PAGE: usize = 4096;

/// The length of the first line, and where the next begins. A line ends with LF, CRLF, CR, or the
/// CR CR LF that Python's `csv` writes on Windows. `from` bytes are known to hold no line end.
#[inline]
pub(crate) fn split_line(text: &[u8], from: usize, is_all: bool) -> Option<(usize, usize)> {
    let Some(length) = memchr::memchr2(b'\n', b'\r', &text[from..]).map(|found| from + found) else {
        return (is_all && !text.is_empty()).then_some((text.len(), text.len()));
    };
    let ending = match text[length..] {
        [b'\r', b'\n', ..] => 2,
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r'] | [b'\r', b'\r'] if !is_all => return None,
        _ => 1,
    };
    Some((length, length + ending))
}

/// Each line of `text`, with where the next begins.
pub(crate) fn lines(text: &[u8], is_all: bool) -> impl Iterator<Item = (&[u8], usize)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (length, next) = split_line(&text[start..], 0, is_all)?;
        let line = &text[start..start + length];
        start += next;
        Some((line, start))
    })
}

#[derive(Default)]
pub(crate) struct Window {
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// So many bytes hold no line end, which keeps a long line from being searched at every read.
    searched: usize,
}

impl Window {
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn consume(&mut self, bytes: usize) {
        self.start += bytes;
        self.searched = 0;
    }

    pub fn clear(&mut self) {
        self.consume(self.end - self.start);
    }

    /// The next whole line and its ending, or an error as soon as it is longer than `limit`.
    #[inline]
    pub fn line(&mut self, is_all: bool, limit: usize) -> Result<Option<(&[u8], &[u8])>> {
        let start = self.start;
        let held = self.end - self.start;
        match split_line(self.text(), self.searched, is_all) {
            Some((length, next)) if length <= limit => {
                self.consume(next);
                Ok(Some(self.buffer[start..start + next].split_at(length)))
            }
            None if held <= limit + 2 => {
                self.searched = held.saturating_sub(2);
                Ok(None)
            }
            _ => Err(Error::limit(format!("the line is past the limit of {} MiB", limit >> 20))),
        }
    }

    /// The next `length` bytes, or at the end of the input what is left of them.
    #[inline]
    pub fn stride(&mut self, length: usize, is_all: bool) -> Option<&[u8]> {
        let start = self.start;
        let length = if is_all { length.min(self.text().len()) } else { length };
        (length > 0 && length <= self.text().len()).then(|| {
            self.consume(length);
            &self.buffer[start..start + length]
        })
    }

    /// Lets `read` add up to `most` bytes, which come from `offset` in their file. They land at the
    /// same place within a page, because the kernel copies several times slower otherwise.
    pub fn fill(
        &mut self,
        most: usize,
        offset: u64,
        read: impl FnOnce(&mut [u8]) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let held = self.end - self.start;
        if held <= READ || self.end + most > self.buffer.len() {
            let larger = (self.buffer.len() < held + most + PAGE).then(|| zeroed(2 * (held + most) + PAGE));
            let old =
                larger.transpose().map_err(io::Error::other)?.map(|larger| std::mem::replace(&mut self.buffer, larger));
            let start = (offset as usize).wrapping_sub(self.buffer.as_ptr().addr() + held) % PAGE;
            match old {
                Some(old) => self.buffer[start..start + held].copy_from_slice(&old[self.start..self.end]),
                None => self.buffer.copy_within(self.start..self.end, start),
            }
            (self.start, self.end) = (start, start + held);
        }
        let added = read(&mut self.buffer[self.end..self.end + most])?;
        self.end += added;
        Ok(added)
    }

    /// Reads once. Returns false at the end of the stream.
    pub fn read_from(&mut self, stream: &mut dyn Read) -> io::Result<bool> {
        Ok(self.fill(READ, 0, |room| read_some(stream, room))? > 0)
    }
}
