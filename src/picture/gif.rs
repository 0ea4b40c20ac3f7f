//! Scenes as the frames of a GIF. Each frame holds only the rectangle that has changed.

use std::io::{self, Write};

use fewest_core::Result;
use fewest_core::system::memory::{probe, reserve};
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::raster;
use super::scene::Scene;

/// A scene, and for how many hundredths of a second it is shown.
pub(super) type Shot<'a> = Result<(Scene<'a>, u16)>;

/// The scenes must have one size and one palette.
pub(super) fn write(shots: &mut dyn Iterator<Item = Shot>, out: &mut dyn Write) -> io::Result<()> {
    let mut shots = shots.map(|shot| shot.map_err(io::Error::other)).peekable();
    let Some(Ok((first, _))) = shots.peek() else { return shots.next().transpose().map(drop) };
    let width = first.width;
    let side =
        |pixels: usize| u16::try_from(pixels).map_err(|_| io::Error::other("a GIF has at most 65535 pixels a side"));
    let mut encoder =
        Encoder::new(out, side(width)?, side(first.height)?, &first.palette()).map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    let mut shown = Vec::new();
    for shot in shots {
        let (scene, delay) = shot?;
        let mut pixels = Vec::new();
        reserve(&mut pixels, width * scene.height).map_err(io::Error::other)?;
        raster::rows(&scene, &mut |row| pixels.write_all(row))?;
        // The frame and the encoder each make a copy, and abort if they cannot.
        probe(3 * pixels.len()).map_err(io::Error::other)?;
        let [top, bottom, left, right] = changed(&shown, &pixels, width);
        let buffer = pixels.chunks(width).take(bottom).skip(top).flat_map(|row| &row[left..right]).copied().collect();
        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            top: top as u16,
            left: left as u16,
            height: (bottom - top) as u16,
            width: (right - left) as u16,
            buffer,
            ..Frame::default()
        };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        shown = pixels;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

/// The top, bottom, left and right of the pixels that differ; at least one pixel.
fn changed(before: &[u8], after: &[u8], width: usize) -> [usize; 4] {
    if before.is_empty() {
        return [0, after.len() / width, 0, width];
    }
    let mut bounds: Option<[usize; 4]> = None;
    for (row, (old, new)) in
        before.chunks(width).zip(after.chunks(width)).enumerate().filter(|(_, (old, new))| old != new)
    {
        let mut cols = (0..width).filter(|&col| old[col] != new[col]);
        let first = cols.next().unwrap_or_default();
        let end = cols.next_back().unwrap_or(first) + 1;
        bounds = Some(bounds.map_or([row, row + 1, first, end], |[top, _, left, right]| {
            [top, row + 1, left.min(first), right.max(end)]
        }));
    }
    bounds.unwrap_or([0, 1, 0, 1])
}
