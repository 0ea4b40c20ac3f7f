//! A maze drawn as a PNG: a pixel is a cell, and dark is wall.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use super::ends::{Ends, Maze};
use crate::error::{Error, Result};
use crate::format::decode::Stream;
use crate::format::text::counted;
use crate::maze::Grid;

/// For each pass of an interlaced picture: its first row and column, and their steps.
const ADAM7: [[usize; 4]; 7] =
    [[0, 0, 8, 8], [0, 4, 8, 8], [4, 0, 8, 4], [0, 2, 4, 4], [2, 0, 4, 2], [0, 1, 2, 2], [1, 0, 2, 1]];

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

fn fault(cause: png::DecodingError) -> Error {
    match cause {
        png::DecodingError::LimitsExceeded => Error::limit("the PNG has a row or a chunk past the limit of 64 MiB"),
        cause => Error::input(format!("the PNG cannot be read: {cause}")),
    }
}

/// A clear pixel is light, as it is on a white page.
fn is_light(pixel: &[u8]) -> bool {
    let [red, green, blue, alpha] = match *pixel {
        [red, green, blue, ref alpha @ ..] => [red, green, blue, alpha.first().copied().unwrap_or(255)],
        _ => [pixel[0], pixel[0], pixel[0], pixel.get(1).copied().unwrap_or(255)],
    }
    .map(u32::from);
    let darkness = 255 - (299 * red + 587 * green + 114 * blue) / 1000;
    darkness * alpha < 128 * 255
}

pub(super) fn read(stream: Stream, ends: &Ends) -> Result<Maze> {
    let mut decoder = png::Decoder::new(BufReader::new(Forward(stream)));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(fault)?.size();
    Grid::check_size(height.into(), width.into())?;
    let mut reader = decoder.read_info().map_err(fault)?;
    let (rows, cols, samples) = (height as usize, width as usize, reader.output_color_type().0.samples());
    let mut grid = Grid::empty(cols);
    let passes = if reader.info().interlaced { &ADAM7[..] } else { &[[0, 0, 1, 1]] };
    for &[top, left, down, across] in passes.iter().filter(|pass| pass[1] < cols) {
        for row in (top..rows).step_by(down) {
            let pixels =
                reader.next_row().map_err(fault)?.ok_or_else(|| Error::input("the PNG ends before its last row"))?;
            // Rows are added as their pixels arrive, so a header alone allocates nothing.
            if row >= grid.rows() {
                grid.add_rows(row + 1 - grid.rows())?;
            }
            for (col, pixel) in (left..cols).step_by(across).zip(pixels.data().chunks_exact(samples)) {
                grid.set((row, col), is_light(pixel));
            }
        }
    }
    // This reads the last checksums.
    reader.finish().map_err(fault)?;

    let mut maze = Maze::unmarked(grid);
    if !ends.ignored && ends.given.contains(&None) {
        let border = (0..rows).flat_map(|row| {
            (0..cols)
                .step_by(if row == 0 || row + 1 == rows { 1 } else { (cols - 1).max(1) })
                .map(move |col| (row, col))
        });
        let openings = || border.clone().filter(|&cell| maze.grid.is_open(cell));
        let [start, goal] = openings().take(3).collect::<Vec<_>>()[..] else {
            let found = counted(openings().count(), "light pixel");
            return Err(Error::input(format!(
                "the picture's border has {found}, not a start and a goal; give them with --from and --to"
            )));
        };
        (maze.starts, maze.goals) = (vec![start], vec![goal]);
    }
    ends.settle(&mut maze)?;
    Ok(maze)
}
