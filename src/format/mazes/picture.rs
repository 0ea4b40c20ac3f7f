//! A maze drawn as a picture: a pixel is a cell, and dark is wall, unless the settings say otherwise.

use fewest_core::Message;
use fewest_core::Result;
use fewest_core::maze::Cell;
use fewest_core::maze::CellSet;
use fewest_core::system::memory::push;
use fewest_core::{Error, message};

use super::ends::{End, EndRules, MazeRecord, Usual};
use super::outline::{Outline, open_gaps};
use super::settings::Settings;
use super::sheet::{Bitmap, Sheet};
use crate::format::pixels::{Picture, Pixels};
use crate::settings::{Colour, MarginIs, PictureSettings, is_coloured};

const USUAL_THRESHOLD: u8 = 128;
/// Greys that could mean wall, floor or unknown.
const MID_GREYS: std::ops::RangeInclusive<u32> = 64..=240;
/// A pixel with less alpha is transparent.
const OPAQUE: u8 = 128;

/// The pixels as bits, and what was seen among them.
struct Seen {
    open: Bitmap,
    /// The same with coloured pixels as floor, once there are any.
    uncoloured: Option<Bitmap>,
    has_grey: bool,
    has_transparent: bool,
    has_opaque_floor: bool,
    /// The pixels in the start's colour, and those in the goal's.
    spots: [Vec<Cell>; 2],
}

impl Seen {
    fn add(&mut self, look: PictureSettings, pixels: &Pixels) -> Result<()> {
        let row = pixels.row;
        // Rows are added as their pixels arrive, so a header alone allocates nothing.
        if self.open.rows() == 0 {
            self.open = Bitmap::empty(pixels.size.1);
        }
        for grid in [&mut self.open].into_iter().chain(&mut self.uncoloured).filter(|grid| row >= grid.rows()) {
            grid.add_rows(row + 1 - grid.rows())?;
        }
        let darkest = 255 - u32::from(look.threshold.unwrap_or(USUAL_THRESHOLD));
        let colours = [look.start_color.unwrap_or(Colour::Green), look.goal_color.unwrap_or(Colour::Red)];
        for (col, [red, green, blue, alpha]) in (pixels.cols.0..).step_by(pixels.cols.1).zip(pixels.iter()) {
            let light = (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000;
            // A clear pixel is floor, as it is on a white page.
            let darkness = if look.invert { light } else { 255 - light } * u32::from(alpha) / 255;
            let is_opaque = alpha >= OPAQUE;
            let is_floor =
                look.transparent.filter(|_| !is_opaque).map_or(darkness <= darkest, |is| is == MarginIs::Floor);
            let mut is_mark = is_opaque && is_coloured([red, green, blue]);
            if look.has_marks() && is_opaque {
                for (spot, _) in
                    self.spots.iter_mut().zip(colours).filter(|(_, colour)| colour.matches([red, green, blue]))
                {
                    push(spot, (row, col))?;
                    is_mark = true;
                }
            } else if is_mark && self.uncoloured.is_none() {
                self.uncoloured = Some(self.open.copy()?);
            }
            self.has_grey |= !is_mark && MID_GREYS.contains(&(255 - darkness));
            self.has_transparent |= !is_opaque;
            self.has_opaque_floor |= is_opaque && is_floor && !is_mark;
            self.open.put((row, col), is_floor || (is_mark && look.has_marks()));
            if let Some(uncoloured) = &mut self.uncoloured {
                uncoloured.put((row, col), is_floor || is_mark);
            }
        }
        Ok(())
    }

    fn doubts(&self, look: PictureSettings) -> Vec<Message> {
        let mut doubts = Vec::new();
        if self.has_grey && look.threshold.is_none() {
            let wall = if look.invert { "lighter than 127" } else { "darker than 128" };
            doubts.push(message!(
                "the picture has mid-grey, and only what is {} of 255 is wall; set that with `--threshold N`",
                wall
            ));
        }
        if self.has_transparent && self.has_opaque_floor && look.transparent.is_none() {
            doubts.push(message!("the picture has transparent pixels beside its floor, and they are read as floor too; if they are unknown ground use `--transparent wall`, and otherwise `--transparent floor`"));
        }
        if self.uncoloured.is_some() {
            doubts.push(message!("the picture has colour, which is wall or floor by its darkness; if green marks the start and red the goal, use `--marks`; name other colours with `--start-color` and `--goal-color`"));
        }
        doubts
    }

    /// The pixels that are cut into cells: all, unless only the maze within its margin has whole cells.
    fn outline(&self, cell: Option<usize>, doubts: &mut Vec<Message>) -> Outline {
        let pixels = self.uncoloured.as_ref().unwrap_or(&self.open);
        let whole = Outline::whole(pixels);
        let walls = Outline::of_walls(pixels);
        let thickness = walls.thickness(pixels).max(whole.thickness(pixels));
        match cell {
            None if thickness > 1 => doubts.push(message!(
                "the picture's cells look {} pixels wide; to count cells and not pixels use `--cell {}`",
                thickness,
                thickness
            )),
            Some(cell) if !whole.thickness(pixels).is_multiple_of(cell) => {
                if thickness.is_multiple_of(cell) {
                    return walls;
                }
                doubts.push(message!(
                    "some cells of `--cell` are part wall and part floor, and are read by their middle pixel"
                ));
            }
            _ => {}
        }
        whole
    }
}

/// The maze, and what was doubtful about it.
pub(super) fn read(picture: Picture, settings: &Settings) -> Result<(MazeRecord, Vec<Message>)> {
    let look = settings.flags.picture;
    let mut seen = Seen {
        open: Bitmap::empty(0),
        uncoloured: None,
        has_grey: false,
        has_transparent: false,
        has_opaque_floor: false,
        spots: Default::default(),
    };
    picture.read(&mut |pixels| seen.add(look, &pixels))?;
    let mut doubts = seen.doubts(look);
    let record = record(seen, settings, &mut doubts).map_err(|error| doubts.iter().fold(error, Error::advise))?;
    if settings.names_symbols {
        doubts.push(message!(
            "a picture has no symbols, so the flags that name them do nothing here; see `--threshold` and `--marks`"
        ));
    }
    Ok((MazeRecord { is_picture: true, ..record }, doubts))
}

fn record(seen: Seen, settings: &Settings, doubts: &mut Vec<Message>) -> Result<MazeRecord> {
    let ends = &settings.ends;
    let side = settings.flags.picture.cell.unwrap_or(1);
    let outline = seen.outline(settings.flags.picture.cell, doubts);
    let mut maze = Sheet::unmarked(cells(seen.open, &outline, side)?);
    let mut spots = seen.spots;
    for (end, spot) in End::BOTH.into_iter().zip(&mut spots) {
        spot.retain(|(row, col)| outline.rows.contains(row) && outline.cols.contains(col));
        for (row, col) in spot.iter_mut() {
            (*row, *col) = ((*row - outline.rows.start) / side, (*col - outline.cols.start) / side);
        }
        spot.sort_unstable();
        spot.dedup();
        mark(&mut maze, ends, end, spot, doubts)?;
    }
    let seeks_gaps = ends.seeks_gaps(&maze);
    if seeks_gaps && settings.flags.picture.cell.is_none() && Outline::of_walls(&maze.grid).thickness(&maze.grid) > 1 {
        let error =
            message!("the picture's walls are thick, so it is not clear what to count; to count pixels use `--cell 1`");
        return Err(Error::input(error));
    }
    let gaps = seeks_gaps.then(|| open_gaps(&mut maze.grid)).transpose()?;
    let record = ends.settle(maze, Usual::Picture(gaps), [None; 2])?;
    let is_in = |cells: &CellSet, spot: &[Cell]| cells.first().is_some_and(|cell| spot.binary_search(&cell).is_ok());
    if is_in(&record.maze.starts, &spots[1]) && is_in(&record.maze.goals, &spots[1]) {
        doubts.push(message!(
            "the start is on the goal's spot; if that is not the goal, name the goal's colour with `--goal-color`"
        ));
    } else if is_in(&record.maze.starts, &spots[0]) && is_in(&record.maze.goals, &spots[0]) {
        doubts.push(message!(
            "the goal is on the start's spot; if that is not the start, name the start's colour with `--start-color`"
        ));
    }
    Ok(record)
}

/// Makes a spot floor, and one end of the maze.
fn mark(maze: &mut Sheet, ends: &EndRules, end: End, spot: &[Cell], doubts: &mut Vec<Message>) -> Result<()> {
    for &cell in spot {
        maze.grid.put(cell, true);
    }
    if spot.len() <= 1 || !ends.wants_one(end) {
        return spot.iter().try_for_each(|&cell| ends.mark(maze.markers(), end, cell));
    }
    let Some(centre) = centre(spot)? else {
        return Err(Error::input(message!(
            "the picture has several spots in the {}'s colour; use `--nearest` for the closest pair; or name another colour with `--{}`",
            end.name(),
            end.colour_setting()
        )));
    };
    let doubt =
        message!("a coloured spot covers several cells, and its middle one is taken; see `--cell` and `--nearest`");
    if !doubts.contains(&doubt) {
        doubts.push(doubt);
    }
    ends.mark(maze.markers(), end, centre)
}

fn cells(pixels: Bitmap, outline: &Outline, side: usize) -> Result<Bitmap> {
    let (height, width) = (outline.rows.len(), outline.cols.len());
    if side == 1 {
        return Ok(pixels);
    } else if height % side != 0 || width % side != 0 {
        return Err(Error::input(message!(
            "the picture is {} by {} pixels, which `--cell {}` does not divide; crop its border",
            width,
            height,
            side
        )));
    }
    let middle = |first: usize, cell: usize| first + cell * side + side / 2;
    Bitmap::from_fn(height / side, width / side, |row, col| {
        pixels.is_open((middle(outline.rows.start, row), middle(outline.cols.start, col)))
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
