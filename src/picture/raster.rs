//! A scene as pixels, a row at a time so that a large maze needs little memory.

use std::io;

use fewest_core::system::memory::collect;

use super::scene::{Colour, Label, Rectangle, Scene};

const SYMBOLS: &[u8; 15] = b"0123456789dlru/";
/// Seven rows of five dots for each symbol.
const GLYPHS: [[u8; 7]; 15] = [
    [14, 17, 17, 17, 17, 17, 14],
    [4, 12, 4, 4, 4, 4, 14],
    [14, 17, 1, 2, 4, 8, 31],
    [14, 17, 1, 6, 1, 17, 14],
    [2, 6, 10, 18, 31, 2, 2],
    [31, 16, 30, 1, 1, 17, 14],
    [6, 8, 16, 30, 17, 17, 14],
    [31, 1, 2, 4, 8, 8, 8],
    [14, 17, 17, 14, 17, 17, 14],
    [14, 17, 17, 15, 1, 2, 12],
    [1, 1, 15, 17, 17, 17, 15],
    [12, 4, 4, 4, 4, 4, 6],
    [0, 0, 22, 25, 16, 16, 16],
    [0, 0, 17, 17, 17, 19, 13],
    [1, 1, 2, 4, 8, 16, 16],
];

fn dots(label: &Label) -> impl Iterator<Item = Rectangle> {
    let dot_side = label.dot;
    let left = label.x - (6 * label.text.len() - 1) * dot_side / 2;
    let top = label.y - 7 * dot_side / 2;
    let glyphs = label
        .text
        .bytes()
        .enumerate()
        .filter_map(|(place, symbol)| Some((place, GLYPHS[SYMBOLS.iter().position(|&other| other == symbol)?])));
    glyphs.flat_map(move |(place, glyph)| {
        let set = (0..35).filter(move |dot| glyph[dot / 5] >> (4 - dot % 5) & 1 == 1);
        set.map(move |dot| Rectangle {
            left: left + (6 * place + dot % 5) * dot_side,
            top: top + dot / 5 * dot_side,
            width: dot_side,
            height: dot_side,
            colour: Colour::Ink,
        })
    })
}

/// Hands `take` each row, as places in the palette.
pub(super) fn rows(scene: &Scene, take: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    // Each with its place in the order of painting.
    let rectangles = scene.rectangles.iter().copied().chain(scene.labels.iter().flat_map(dots));
    let mut waiting = collect(rectangles.enumerate()).map_err(io::Error::other)?;
    waiting.sort_unstable_by_key(|(_, rectangle)| std::cmp::Reverse(rectangle.top));
    let mut active = Vec::new();
    let mut pixels = vec![0; scene.width];
    for y in 0..scene.height {
        pixels.fill(Colour::Paper as u8);
        if let Some((blocks, side)) = &scene.walls {
            for (col, pixels) in pixels.chunks_mut(*side).enumerate() {
                pixels.fill(scene.ground(blocks, (y / side, col)));
            }
        }
        active.extend(std::iter::from_fn(|| waiting.pop_if(|(_, rectangle)| rectangle.top == y)));
        active.retain(|(_, rectangle)| y < rectangle.top + rectangle.height);
        active.sort_by_key(|(order, _)| *order);
        for (_, rectangle) in &active {
            pixels[rectangle.left..][..rectangle.width].fill(rectangle.colour as u8);
        }
        take(&pixels)?;
    }
    Ok(())
}
