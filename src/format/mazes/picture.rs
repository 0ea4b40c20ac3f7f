//! A maze drawn as a picture: a pixel is a cell, and dark is wall, unless the settings say otherwise.

use fewest_core::internal::memory::push;
use fewest_core::internal::methods::*;
use fewest_core::internal::{Cell, CellSet, Message, Result};
use fewest_core::maze::Grid;
use fewest_core::{Error, message};

use super::ends::End;
use super::ends::{MazeRecord, Usual};
use super::maze::Maze;
use super::settings::Look;
use super::settings::Settings;
use crate::format::pixels::{Picture, Pixels};
use crate::setting;

const USUAL_THRESHOLD: u8 = 128;
/// Greys that could mean wall, floor or unknown.
const MID_GREYS: std::ops::RangeInclusive<u32> = 64..=240;
/// A pixel is coloured if its channels differ by this much.
const CHROMA: u8 = 64;

/// The pixels as bits, and what was seen among them.
struct Seen {
    open: Grid,
    /// The same with coloured pixels as floor, once there are any.
    uncoloured: Option<Grid>,
    has_grey: bool,
    /// The cells with a green pixel, and those with a red one.
    spots: [Vec<Cell>; 2],
}

impl Seen {
    fn add(&mut self, look: Look, pixels: &Pixels) -> Result<()> {
        let row = pixels.row;
        let side = look.cell.unwrap_or(1);
        // Rows are added as their pixels arrive, so a header alone allocates nothing.
        if self.open.rows() == 0 {
            self.open.reset(pixels.size.1);
        }
        for grid in [&mut self.open].into_iter().chain(&mut self.uncoloured).filter(|grid| row >= grid.rows()) {
            grid.add_rows(row + 1 - grid.rows())?;
        }
        let darkest = 255 - u32::from(look.threshold.unwrap_or(USUAL_THRESHOLD));
        for (col, [red, green, blue, alpha]) in (pixels.cols.0..).step_by(pixels.cols.1).zip(pixels.iter()) {
            // A clear pixel is light, as it is on a white page.
            let darkness = (255 - (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000)
                * u32::from(alpha)
                / 255;
            let is_coloured = alpha >= 128 && red.max(green).max(blue) - red.min(green).min(blue) >= CHROMA;
            self.has_grey |= !is_coloured && MID_GREYS.contains(&(255 - darkness));
            if is_coloured && look.has_marks {
                let is_green = green > red.saturating_add(CHROMA) && green > blue;
                let is_red = red / 2 > green.max(blue);
                for (spot, _) in self.spots.iter_mut().zip([is_green, is_red]).filter(|(_, is_spot)| *is_spot) {
                    if spot.last() != Some(&(row / side, col / side)) {
                        push(spot, (row / side, col / side))?;
                    }
                }
            } else if is_coloured && self.uncoloured.is_none() {
                self.uncoloured = Some(self.open.copy()?);
            }
            self.open.put((row, col), darkness <= darkest || (is_coloured && look.has_marks));
            if let Some(uncoloured) = &mut self.uncoloured {
                uncoloured.put((row, col), darkness <= darkest || is_coloured);
            }
        }
        Ok(())
    }
}

/// The maze, and what was doubtful about it.
pub(super) fn read(picture: Picture, settings: &Settings) -> Result<(MazeRecord, Vec<Message>)> {
    let look = settings.flags.look;
    let mut seen = Seen { open: Grid::empty(0), uncoloured: None, has_grey: false, spots: Default::default() };
    picture.read(|pixels| seen.add(look, &pixels))?;
    let mut doubts = Vec::new();
    if seen.has_grey && look.threshold.is_none() {
        doubts.push(message!(
            "the picture has mid-grey, and only what is darker than 128 of 255 is wall; set that with {}",
            setting::THRESHOLD.with("N")
        ));
    }
    if seen.uncoloured.is_some() {
        doubts.push(message!(
            "the picture has colour, which is wall or floor by its darkness; if it marks the ends or a path, use {}",
            setting::MARKS
        ));
    }
    let side = thickness(seen.uncoloured.as_ref().unwrap_or(&seen.open));
    if side > 1 && look.cell.is_none() {
        doubts.push(message!(
            "the picture's cells look {} pixels wide, and each pixel is counted; to count cells use {}",
            side,
            setting::CELL.with(side)
        ));
    }
    if look.cell.is_some_and(|cell| !side.is_multiple_of(cell)) {
        doubts.push(message!(
            "some cells of {} are part wall and part floor, and are read by their middle pixel",
            setting::CELL
        ));
    }
    let mut maze = Maze::unmarked(cells(seen.open, look.cell.unwrap_or(1))?);
    for (end, mut spot) in End::BOTH.into_iter().zip(seen.spots) {
        spot.sort_unstable();
        spot.dedup();
        for &cell in spot.iter() {
            maze.terrain.grid_mut().put(cell, true);
        }
        if let Some(centre) = centre(&spot)?.filter(|_| spot.len() > 1 && settings.flags.ends.wants_one(end)) {
            doubts.push(message!(
                "a coloured spot covers several cells, and its middle one is taken; see {} and {}",
                setting::CELL,
                setting::NEAREST
            ));
            spot = vec![centre];
        }
        for cell in spot {
            settings.flags.ends.mark(&mut maze, end, cell)?;
        }
    }
    let settled = settings.flags.ends.settle(maze, Usual::Gaps, [None; 2]);
    let record = settled.map_err(|error| doubts.iter().fold(error, |error, doubt: &Message| error.advise(doubt)))?;
    if settings.names_symbols {
        doubts.push(message!(
            "a picture has no symbols, so the flags that name them do nothing here; see {} and {}",
            setting::THRESHOLD,
            setting::MARKS
        ));
    }
    Ok((record, doubts))
}

/// The greatest side of squares that are each all wall or all floor; 0 if the whole picture is.
fn thickness(pixels: &Grid) -> usize {
    let gcd = |mut a: usize, mut b: usize| {
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    let mut side = 0;
    for row in 0..pixels.rows() {
        if row > 0 && pixels.row(row) == pixels.row(row - 1) {
            continue;
        }
        let edges = (1..pixels.cols()).filter(|&col| pixels.is_open((row, col)) != pixels.is_open((row, col - 1)));
        side = edges.fold(gcd(side, row), gcd);
        if side == 1 {
            break;
        }
    }
    if side == 0 { 0 } else { gcd(gcd(side, pixels.rows()), pixels.cols()) }
}

fn cells(pixels: Grid, side: usize) -> Result<Grid> {
    let (height, width) = (pixels.rows(), pixels.cols());
    if side == 1 {
        return Ok(pixels);
    } else if height % side != 0 || width % side != 0 {
        return Err(Error::input(message!(
            "the picture is {} by {} pixels, which {} does not divide; crop its border",
            width,
            height,
            setting::CELL.with(side)
        )));
    }
    Grid::from_fn(height / side, width / side, |row, col| {
        pixels.is_open((row * side + side / 2, col * side + side / 2))
    })
}

/// The middle one of cells in reading order, if they are one spot: each run of them touches one in the
/// row above.
fn centre(cells: &[Cell]) -> Result<Option<Cell>> {
    let set = CellSet::of(cells.iter().copied())?;
    let runs = cells.chunk_by(|a, b| (a.0, a.1 + 1) == *b);
    let touches = |run: &[Cell]| {
        (run[0].1.saturating_sub(1)..run[0].1 + run.len() + 1).any(|col| set.contains((run[0].0.wrapping_sub(1), col)))
    };
    let middle = runs.clone().nth(runs.clone().count() / 2).map(|run| run[run.len() / 2]);
    Ok(middle.filter(|_| runs.skip(1).all(touches)))
}
