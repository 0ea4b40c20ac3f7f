//! Pictures as arrays of pixels: each cell is one of a few squares, which are drawn once.

use fewest_core::Result;
use fewest_core::system::memory::reserve;
use rayon::prelude::*;

use super::raster;
use super::scene::{Colour, PALETTE, Rectangle, Scene};

const CHANNELS: usize = 3;
/// Pixels in one task.
const RUN: usize = 1 << 16;
/// A row of a square up to this many bytes is copied as a whole of this length.
const SHORT_ROW: usize = 32;

/// Squares of red, green and blue.
pub struct Sprites {
    side: usize,
    /// Each square's rows, and then room to read past the last.
    pixels: Vec<u8>,
}

impl Sprites {
    /// A cell's code is its place in the palette: floor, wall, dear floor, path, start or goal. To that it adds
    /// 8, 16, 32 and 64 for a thin wall below it, to its right, above it and to its left.
    pub fn of_cells(side: usize) -> Result<Self> {
        const COLOURS: [Colour; 8] = [
            Colour::Paper,
            Colour::Ink,
            Colour::Tile,
            Colour::Mark,
            Colour::Start,
            Colour::Goal,
            Colour::Paper,
            Colour::Paper,
        ];
        let thickness = side.div_ceil(8);
        let far = side - thickness;
        let walls =
            [(0, far, side, thickness), (far, 0, thickness, side), (0, 0, side, thickness), (0, 0, thickness, side)];
        Self::new(side, 128, |code, scene| {
            scene.rectangles.push(Rectangle { left: 0, top: 0, width: side, height: side, colour: COLOURS[code % 8] });
            for (_, (left, top, width, height)) in
                walls.into_iter().enumerate().filter(|(wall, _)| code >> (3 + wall) & 1 == 1)
            {
                scene.rectangles.push(Rectangle { left, top, width, height, colour: Colour::Ink });
            }
        })
    }

    /// A cell's code is its tile, plus the number of cells if it is marked.
    pub fn of_tiles(cells: usize, side: usize) -> Result<Self> {
        let digits = (cells - 1).ilog10() as usize + 1;
        Self::new(side, 2 * cells, |code, scene| {
            scene.rectangles.push(Rectangle { left: 0, top: 0, width: side, height: side, colour: Colour::Ink });
            if code % cells != 0 {
                scene.add_tile(
                    (0, 0),
                    side,
                    ((code % cells) as u8, digits),
                    if code < cells { Colour::Tile } else { Colour::Mark },
                );
            }
        })
    }

    fn new(side: usize, count: usize, draw: impl Fn(usize, &mut Scene)) -> Result<Self> {
        let mut pixels = Vec::new();
        reserve(&mut pixels, count * side * side * CHANNELS + SHORT_ROW)?;
        for code in 0..count {
            let mut scene = Scene::blank(side, side);
            draw(code, &mut scene);
            let mut add = |row: &[u8]| {
                pixels.extend(row.iter().flat_map(|&place| PALETTE[usize::from(place)]));
                Ok(())
            };
            raster::rows(&scene, &mut add).map_err(crate::output::unwritten)?;
        }
        pixels.extend([0; SHORT_ROW]);
        Ok(Self { side, pixels })
    }

    /// Paints rows of `cols` cells each, on the current rayon pool. Every code must have a square.
    pub fn paint<Code: Copy + Into<usize> + Sync>(&self, codes: &[Code], cols: usize, out: &mut [u8]) {
        let width = self.side * CHANNELS;
        let band = cols * width * self.side;
        let bands = RUN.div_ceil(band / CHANNELS);
        out.par_chunks_mut(bands * band).zip(codes.par_chunks(bands * cols)).for_each(|(out, codes)| {
            let mut at = 0;
            for codes in codes.chunks(cols) {
                for y in 0..self.side {
                    for &code in codes {
                        let source = &self.pixels[(code.into() * self.side + y) * width..];
                        // What is copied past the square is painted over by the next.
                        match out[at..].first_chunk_mut::<SHORT_ROW>().filter(|_| width <= SHORT_ROW) {
                            Some(target) => target.copy_from_slice(&source[..SHORT_ROW]),
                            None => out[at..at + width].copy_from_slice(&source[..width]),
                        }
                        at += width;
                    }
                }
            }
        });
    }
}
