//! Input that one thread takes line by line: the answers to be checked.

use fewest_core::Error;
use fewest_core::Result;

use super::source::Input;
use crate::format::decode::{Format, Kind, Stream};
use crate::format::window::{Window, split_line};

pub(crate) struct LineStream {
    pub name: String,
    /// How many lines have been taken.
    pub lines: u64,
    stream: Stream,
    window: Window,
    has_ended: bool,
    limit: usize,
}

impl LineStream {
    pub fn open(input: Input, limit: usize) -> Result<Self> {
        let name = input.name().to_owned();
        let content = input.content()?;
        if !matches!(content.kind, Kind::Text { .. } | Kind::Picture(Format::Netpbm)) {
            return Err(Error::input("this is a picture or an array, where text is needed").in_file(name));
        }
        Ok(Self { name, lines: 0, stream: content.stream, window: Window::default(), has_ended: false, limit })
    }

    /// What has been read and not yet taken.
    pub fn text(&self) -> &[u8] {
        self.window.text()
    }

    /// Takes whole lines from the start of `text`.
    pub fn consume(&mut self, bytes: usize, lines: u64) {
        self.window.consume(bytes);
        self.lines += lines;
    }

    /// Whether `next` might have to wait for input.
    pub fn may_wait(&self) -> bool {
        !self.has_ended && split_line(self.window.text(), 0, false).is_none()
    }

    pub fn next(&mut self) -> Result<Option<Vec<u8>>> {
        loop {
            match self
                .window
                .line(self.has_ended, self.limit)
                .map_err(|error| error.at(self.lines + 1).in_file(&self.name))?
            {
                Some((line, _)) => {
                    self.lines += 1;
                    return Ok(Some(line.to_vec()));
                }
                None if self.has_ended => return Ok(None),
                None => {
                    self.has_ended =
                        !self.window.read_from(&mut self.stream).map_err(|cause| Error::io(&self.name, cause))?
                }
            }
        }
    }
}
