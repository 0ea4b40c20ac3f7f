//! The pixels of a PNG or PGM picture, a row at a time.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use fewest_core::Error;
use fewest_core::internal::Result;
use fewest_core::internal::memory::zeroed;
use fewest_core::internal::methods::*;
use fewest_core::maze::Grid;
use image::ImageDecoder;
use image::codecs::pnm::PnmDecoder;

use super::decode::Stream;

/// For each pass of an interlaced picture: its first row and column, and their steps.
const ADAM7: [[usize; 4]; 7] =
    [[0, 0, 8, 8], [0, 4, 8, 8], [4, 0, 8, 4], [0, 2, 4, 4], [2, 0, 4, 2], [0, 1, 2, 2], [1, 0, 2, 1]];
/// A PGM's header may have comments, but no more bytes than this.
const LONGEST_HEADER: u64 = 1 << 20;

pub(crate) enum Picture {
    Png(Stream),
    Pgm(Stream),
}

/// Some or all of the pixels of one row.
pub(super) struct Pixels<'a> {
    /// The picture's rows and columns.
    pub size: (usize, usize),
    pub row: usize,
    /// The first column, and the step to the next.
    pub cols: (usize, usize),
    bytes: &'a [u8],
    samples: usize,
}

impl Pixels<'_> {
    /// Each as red, green, blue and alpha.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = [u8; 4]> {
        self.bytes.chunks_exact(self.samples).map(|pixel| match *pixel {
            [red, green, blue, ref alpha @ ..] => [red, green, blue, alpha.first().copied().unwrap_or(255)],
            _ => [pixel[0], pixel[0], pixel[0], pixel.get(1).copied().unwrap_or(255)],
        })
    }
}

impl Picture {
    pub fn name(&self) -> &'static str {
        if matches!(self, Self::Png(_)) { "PNG" } else { "PGM" }
    }

    pub(super) fn read(self, take: impl FnMut(Pixels) -> Result<()>) -> Result<()> {
        match self {
            Self::Png(stream) => read_png(stream, take),
            Self::Pgm(stream) => read_pgm(stream, take),
        }
    }
}

/// The decoder asks for `Seek`, but a single picture is read straight through.
struct Forward(Stream);

impl Read for Forward {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Forward {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

fn read_png(stream: Stream, mut take: impl FnMut(Pixels) -> Result<()>) -> Result<()> {
    let fault = |cause: png::DecodingError| match cause {
        png::DecodingError::LimitsExceeded => Error::limit("the PNG has a row or a chunk past the limit of 64 MiB"),
        cause => Error::input(format!("the PNG cannot be read: {cause}")),
    };
    let mut decoder = png::Decoder::new(BufReader::new(Forward(stream)));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(fault)?.size();
    Grid::check_size(height.into(), width.into())?;
    let mut reader = decoder.read_info().map_err(fault)?;
    let size = (height as usize, width as usize);
    let samples = reader.output_color_type().0.samples();
    let passes = if reader.info().interlaced { &ADAM7[..] } else { &[[0, 0, 1, 1]] };
    for &[top, left, down, across] in passes.iter().filter(|pass| pass[1] < size.1) {
        for row in (top..size.0).step_by(down) {
            let pixels =
                reader.next_row().map_err(fault)?.ok_or_else(|| Error::input("the PNG ends before its last row"))?;
            take(Pixels { size, row, cols: (left, across), bytes: pixels.data(), samples })?;
        }
    }
    // This reads the last checksums.
    reader.finish().map_err(fault)
}

fn read_pgm(mut stream: Stream, mut take: impl FnMut(Pixels) -> Result<()>) -> Result<()> {
    let fault = |cause: &dyn std::fmt::Display| {
        Error::input(format!("the PGM cannot be read: {}", super::text::quote(cause.to_string().as_bytes())))
    };
    let mut bytes = Vec::new();
    (&mut stream).take(LONGEST_HEADER).read_to_end(&mut bytes).map_err(|cause| fault(&cause))?;
    let (width, height) = PnmDecoder::new(&bytes[..]).map_err(|cause| fault(&cause))?.dimensions();
    Grid::check_size(height.into(), width.into())?;
    // The decoder wants room for all the pixels at once, so at least a byte for each is read first.
    let size = (height as usize, width as usize);
    (&mut stream).take((size.0 * size.1) as u64).read_to_end(&mut bytes).map_err(|cause| fault(&cause))?;
    if bytes.len() < size.0 * size.1 {
        return Err(Error::input("the PGM ends before its last row"));
    }
    let mut rest = BufReader::new(bytes.chain(stream));
    let decoder = PnmDecoder::new(&mut rest).map_err(|cause| fault(&cause))?;
    let is_wide = decoder.color_type().bytes_per_pixel() == 2;
    let mut pixels = zeroed::<u8>(decoder.total_bytes() as usize)?;
    decoder.read_image(&mut pixels).map_err(|cause| fault(&cause))?;
    if rest.bytes().take(LONGEST_HEADER as usize).any(|byte| !byte.is_ok_and(|byte| byte.is_ascii_whitespace())) {
        return Err(Error::input("there is more after the picture; save one picture a file"));
    }
    for pixel in (0..size.0 * size.1).filter(|_| is_wide) {
        pixels[pixel] = (u16::from_ne_bytes([pixels[2 * pixel], pixels[2 * pixel + 1]]) >> 8) as u8;
    }
    let mut rows = pixels.chunks(size.1).take(size.0).enumerate();
    rows.try_for_each(|(row, bytes)| take(Pixels { size, row, cols: (0, 1), bytes, samples: 1 }))
}
