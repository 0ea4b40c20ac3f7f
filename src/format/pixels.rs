//! The pixels of a picture, a row at a time.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};

use fewest_core::Error;
use fewest_core::internal::Result;
use fewest_core::internal::memory::zeroed;
use fewest_core::internal::methods::*;
use fewest_core::maze::Grid;
use image::codecs::bmp::BmpDecoder;
use image::codecs::gif::GifDecoder;
use image::codecs::jpeg::JpegDecoder;
use image::codecs::pnm::PnmDecoder;
use image::metadata::Orientation;
use image::{ImageDecoder, ImageError, ImageResult, Limits};

use super::decode::{Format, Stream};
use super::text::quote;

/// For each pass of an interlaced picture: its first row and column, and their steps.
const ADAM7: [[usize; 4]; 7] =
    [[0, 0, 8, 8], [0, 4, 8, 8], [4, 0, 8, 4], [0, 2, 4, 4], [2, 0, 4, 2], [0, 1, 2, 2], [1, 0, 2, 1]];
/// No header, with its comments and thumbnails, has more bytes.
const LONGEST_HEADER: u64 = 16 << 20;
const RGBA_BYTES: u64 = 4;

pub(crate) struct Picture {
    pub format: Format,
    pub stream: Stream,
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
        self.format.name()
    }

    pub(super) fn read(self, take: &mut dyn FnMut(Pixels) -> Result<()>) -> Result<()> {
        if self.format == Format::Png { read_png(self.stream, take) } else { read_whole(self, take) }
    }
}

/// The decoder asks for `Seek`, but a single picture is read straight through.
struct Forward(Stream);

impl Read for Forward {
    /// Fills the buffer, since which fault the decoder meets first depends on how much it is given at once.
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        io::copy(&mut (&mut self.0).take(buffer.len() as u64), &mut buffer).map(|length| length as usize)
    }
}

impl Seek for Forward {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

fn read_png(stream: Stream, take: &mut dyn FnMut(Pixels) -> Result<()>) -> Result<()> {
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

/// The most pixels that one byte of a file can hold.
fn most_pixels_a_byte(format: Format) -> u64 {
    match format {
        // A bit for each block of 8x8.
        Format::Jpeg => 512,
        // A code of 12 bits for 4,096 pixels.
        Format::Gif => 2731,
        // A run of 255 in two bytes.
        Format::Bmp => 128,
        Format::Netpbm | Format::Png => 8,
    }
}

fn decoder<'a>(format: Format, bytes: &'a mut Cursor<Vec<u8>>) -> ImageResult<Box<dyn ImageDecoder + 'a>> {
    bytes.set_position(0);
    Ok(match format {
        Format::Jpeg => Box::new(JpegDecoder::new(bytes)?),
        Format::Gif => Box::new(GifDecoder::new(bytes)?),
        Format::Bmp => Box::new(BmpDecoder::new(bytes)?),
        Format::Netpbm | Format::Png => Box::new(PnmDecoder::new(bytes)?),
    })
}

/// The JPEG decoder fills in what is cut off, so the mark of the end is looked for here.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    memchr::memmem::rfind(bytes, b"\xff\xda")
        .is_some_and(|scan| memchr::memmem::find(&bytes[scan..], b"\xff\xd9").is_some())
}

/// For the formats whose decoders want room for all the pixels at once.
fn read_whole(Picture { format, mut stream }: Picture, take: &mut dyn FnMut(Pixels) -> Result<()>) -> Result<()> {
    let name = format.name();
    let fault = |cause: &dyn std::fmt::Display| {
        Error::input(format!("the {name} picture cannot be read: {}", quote(cause.to_string().as_bytes())))
    };
    let cut_short = || Error::input(format!("the {name} picture ends before its last row"));
    let mut file = Cursor::new(Vec::new());
    (&mut stream).take(LONGEST_HEADER).read_to_end(file.get_mut()).map_err(|cause| fault(&cause))?;
    let (width, height) = decoder(format, &mut file).map_err(|cause| fault(&cause))?.dimensions();
    Grid::check_size(height.into(), width.into())?;
    stream.read_to_end(file.get_mut()).map_err(|cause| fault(&cause))?;
    let most_pixels = file.get_ref().len() as u64 * most_pixels_a_byte(format);
    if u64::from(width) * u64::from(height) > most_pixels || (format == Format::Jpeg && !is_whole_jpeg(file.get_ref()))
    {
        return Err(cut_short());
    }
    let mut decoder = decoder(format, &mut file).map_err(|cause| fault(&cause))?;
    // A frame of a GIF has a size of its own, for which the decoder makes room.
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(RGBA_BYTES * most_pixels);
    decoder.set_limits(limits).map_err(|cause| fault(&cause))?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let samples = usize::from(decoder.color_type().channel_count());
    let is_wide = usize::from(decoder.color_type().bytes_per_pixel()) > samples;
    let mut pixels = zeroed::<u8>(usize::try_from(decoder.total_bytes()).unwrap_or(usize::MAX))?;
    decoder.read_image(&mut pixels).map_err(|cause| match cause {
        ImageError::Limits(_) => cut_short(),
        cause => fault(&cause),
    })?;
    let rest = file.get_ref().get(file.position() as usize..).unwrap_or_default();
    if format == Format::Netpbm && !rest.trim_ascii().is_empty() {
        return Err(Error::input("there is more after the picture; save one picture a file"));
    }
    if is_wide {
        for sample in 0..pixels.len() / 2 {
            pixels[sample] = (u16::from_ne_bytes([pixels[2 * sample], pixels[2 * sample + 1]]) >> 8) as u8;
        }
    }
    upright_rows(&pixels, (height as usize, width as usize), samples, orientation, take)
}

/// Hands on the rows as a viewer shows them, since a camera only notes how it was held.
fn upright_rows(
    pixels: &[u8],
    (height, width): (usize, usize),
    samples: usize,
    orientation: Orientation,
    take: &mut dyn FnMut(Pixels) -> Result<()>,
) -> Result<()> {
    let code = orientation.to_exif();
    let is_turned = code >= 5;
    let flips_rows = matches!(code, 3 | 4 | 6 | 7);
    let flips_cols = matches!(code, 2 | 3 | 7 | 8);
    let size = if is_turned { (width, height) } else { (height, width) };
    let mut turned = zeroed(if code == 1 { 0 } else { size.1 * samples })?;
    for row in 0..size.0 {
        for (col, pixel) in turned.chunks_mut(samples).enumerate() {
            let (y, x) = if is_turned { (col, row) } else { (row, col) };
            let y = if flips_rows { height - 1 - y } else { y };
            let x = if flips_cols { width - 1 - x } else { x };
            pixel.copy_from_slice(&pixels[(y * width + x) * samples..][..samples]);
        }
        let bytes = if code == 1 { &pixels[row * width * samples..][..width * samples] } else { &turned };
        take(Pixels { size, row, cols: (0, 1), bytes, samples })?;
    }
    Ok(())
}
