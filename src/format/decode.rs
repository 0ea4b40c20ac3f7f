//! The layer before the readers: undoes compression and UTF-16, told by the first bytes.

use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};

pub(crate) type Stream = Box<dyn Read + Send>;

pub(crate) enum Content {
    Text(Stream),
    Png(Stream),
}

/// What the first bytes of a file say.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wrapping {
    /// UTF-8 text after so many bytes of byte-order mark.
    Plain(usize),
    Utf16(&'static encoding_rs::Encoding),
    Gzip,
    Zstd,
    Png,
    Foreign(&'static str),
}

impl Wrapping {
    pub fn of(start: &[u8]) -> Self {
        match start {
            [0xef, 0xbb, 0xbf, ..] => Self::Plain(3),
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Self::Foreign("UTF-32 text; save it as UTF-8"),
            [0xff, 0xfe, ..] | [1..=127, 0, ..] => Self::Utf16(UTF_16LE),
            [0xfe, 0xff, ..] | [0, 1..=127, ..] => Self::Utf16(UTF_16BE),
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                Self::Foreign("a zip archive or a workbook; unpack it, or save it as CSV")
            }
            [0xfd, b'7', b'z', b'X', ..] | [b'B', b'Z', b'h', b'1'..=b'9', ..] => {
                Self::Foreign("compressed with xz or bzip2; use gzip or zstd, or pipe it in")
            }
            [0xff, 0xd8, 0xff, ..] | [b'G', b'I', b'F', b'8', ..] => {
                Self::Foreign("a JPEG or GIF picture; save it as PNG")
            }
            _ => Self::Plain(0),
        }
    }
}

/// Reads once, and again if a signal got in the way.
pub(crate) fn read_some(stream: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match stream.read(buffer) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// Also names the layers that it undoes.
pub(crate) fn decode(mut stream: Stream) -> io::Result<(Content, Vec<&'static str>)> {
    let mut layers = Vec::new();
    loop {
        let (mut start, mut length) = ([0; 4], 0);
        // A whole short line is enough: its writer may be waiting for the answer.
        while length < 4 && (length < 2 || start[length - 1] != b'\n') {
            match read_some(&mut stream, &mut start[length..])? {
                0 => {
                    // A terminal would wait for more if it were read again.
                    stream = Box::new(io::empty());
                    break;
                }
                more => length += more,
            }
        }
        let wrapping = Wrapping::of(&start[..length]);
        let skipped = if let Wrapping::Plain(mark) = wrapping { mark } else { 0 };
        stream = Box::new(Cursor::new(start[skipped..length].to_vec()).chain(stream));
        match wrapping {
            Wrapping::Plain(_) => return Ok((Content::Text(stream), layers)),
            Wrapping::Png => return Ok((Content::Png(stream), layers)),
            Wrapping::Foreign(what) => return Err(io::Error::other(format!("this is {what}"))),
            Wrapping::Utf16(encoding) => {
                layers.push("UTF-16");
                let text = encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(stream);
                return Ok((Content::Text(Box::new(text)), layers));
            }
            _ if layers.len() == 2 => {
                return Err(io::Error::other("this is past the limit of two layers of compression"));
            }
            Wrapping::Gzip => {
                layers.push("gzip");
                stream = Box::new(Unpacking("gzip", flate2::read::MultiGzDecoder::new(stream)));
            }
            Wrapping::Zstd => {
                layers.push("zstd");
                stream = Box::new(Unpacking("zstd", zstd::Decoder::new(stream)?));
            }
        }
    }
}

/// Says which layer failed, since "unexpected end of file" alone does not.
struct Unpacking<R>(&'static str, R);

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1
            .read(buffer)
            .map_err(|cause| io::Error::new(cause.kind(), format!("cannot unpack the {} data: {cause}", self.0)))
    }
}
