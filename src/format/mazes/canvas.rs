//! Gathers the rows of one maze as bits.
//!
//! Spaces are dropped, unless the maze turns out to have no other floor. That is known only at its
//! end, and a maze may be too large to keep as text, so both readings are drawn until one is out.

use std::borrow::Cow;

use super::Settings;
use super::ends::Maze;
use super::row::{Cells, count};
use super::symbols::{Alphabet, Role};
use crate::error::{Error, Result};
use crate::format::reader::Taken;
use crate::format::text::counted;
use crate::maze::Grid;
use crate::vector::rows::{Rows, SLACK};

pub(super) struct Canvas {
    /// From the size line: rows and columns.
    pub size: Option<(usize, usize)>,
    pub line: u64,
    pub rows: usize,
    pub is_map: bool,
    /// The maze with spaces dropped, or why it cannot be that.
    tight: Result<Maze>,
    /// The maze with spaces as floor, from the first row that makes it differ.
    spaced: Option<Result<Maze>>,
    /// One past the rightmost symbol, counting spaces.
    pub extent: usize,
    has_floor: bool,
    has_space: bool,
    has_neighbours: bool,
    /// Whether it has walls that are digits, and walls that are not.
    walls: [bool; 2],
    margin: usize,
}

/// Buffers that outlast one maze.
#[derive(Default)]
pub(super) struct Scratch {
    pub cells: Cells,
    padded: Vec<u8>,
}

impl Canvas {
    pub fn new(size: Option<(usize, usize)>, line: u64, is_map: bool) -> Self {
        let tight = Ok(Maze::unmarked(Grid::empty(size.map_or(0, |(_, cols)| cols))));
        Self {
            size,
            line,
            rows: 0,
            is_map,
            tight,
            spaced: None,
            extent: 0,
            has_floor: false,
            has_space: false,
            has_neighbours: false,
            walls: [false; 2],
            margin: 0,
        }
    }

    fn alphabet<'a>(&self, settings: &'a Settings) -> &'a Alphabet {
        if self.is_map { &settings.map_alphabet } else { &settings.alphabet }
    }

    /// Its width so far without spaces, and with them.
    pub fn widths(&self) -> [usize; 2] {
        [self.tight.as_ref().map_or(0, |maze| maze.grid.cols()), self.extent]
    }

    pub fn spaces_may_be_cells(&self, settings: &Settings) -> bool {
        !self.has_floor || self.alphabet(settings).has_space_floor
    }

    pub fn add_row(
        &mut self,
        settings: &Settings,
        scratch: &mut Scratch,
        text: &[u8],
        line: u64,
        is_list: bool,
    ) -> Result<()> {
        scratch.padded.clear();
        scratch.padded.extend_from_slice(text);
        scratch.padded.push(b'\n');
        scratch.padded.extend_from_slice(&[0; SLACK]);
        if self.add_regular_rows(settings, &mut scratch.cells, &scratch.padded, 1).is_none() {
            scratch
                .cells
                .read(self.alphabet(settings), text, is_list)
                .and_then(|()| self.add_cells(settings, &scratch.cells, line))
                .map_err(|error| error.at(line))?;
            self.rows += 1;
        }
        Ok(())
    }

    /// The vector path: takes up to `most` rows, mostly in the same symbols as the last. Markers are
    /// rare, and left to the general path.
    pub fn add_regular_rows(
        &mut self,
        settings: &Settings,
        last: &mut Cells,
        text: &[u8],
        most: usize,
    ) -> Option<Taken> {
        let (alphabet, cpu, may_be_spaced) =
            (self.alphabet(settings), settings.cpu?, self.spaces_may_be_cells(settings));
        let maze = self.tight.as_mut().ok().filter(|_| self.rows > 0 && self.margin == 0 && self.spaced.is_none())?;
        let form = alphabet.form(text, maze.grid.cols(), last.likely_symbols(alphabet)?)?;
        if may_be_spaced && (form.separator == Some(b' ') || form.ending.0 as u8 == b' ') {
            return None;
        }
        let (before, pitch) = (maze.grid.rows(), maze.grid.pitch());
        let count = most.min(text.len() / form.stride()).min(Grid::MAX_CELLS / form.cols - before);
        let other = &mut |_, _, symbol: u8| {
            // Until there is floor, which walls there are still matters.
            let role = self.has_floor.then(|| alphabet.role(symbol))?;
            // A wrong guess at the symbols must not last, or every such cell would come here.
            match role {
                Role::Floor => last.floor = Some(symbol),
                Role::Wall => last.wall = Some(symbol),
                _ => return None,
            }
            Some(role == Role::Floor)
        };
        let count = Rows { form, text, count, bits: maze.grid.add_rows(count).ok()?, pitch, other }.pack(cpu);
        maze.grid.keep_rows(before + count);
        if count == 0 {
            return None;
        }
        self.has_floor =
            self.has_floor || (before..before + count).any(|row| maze.grid.row(row).iter().any(|&byte| byte != 0));
        self.has_neighbours |= form.cols > 1 && form.separator != Some(b' ');
        self.walls[usize::from(form.wall.is_ascii_digit())] |= !self.has_floor;
        self.rows += count;
        Some(Taken { bytes: count * form.stride(), lines: count as u64 })
    }

    fn add_cells(&mut self, settings: &Settings, cells: &Cells, line: u64) -> Result<()> {
        if self.rows == 0 {
            self.margin = cells.margin;
            if let (None, Ok(maze)) = (self.size, &mut self.tight) {
                maze.grid.reset(cells.symbols);
            }
        } else if cells.margin != self.margin && cells.symbols > 0 {
            return Err(Error::input(
                "this row or the first begins with an empty cell; fill it with a floor or wall symbol",
            ));
        }
        self.has_floor = self.has_floor || count(&cells.roles, |role| role == Role::Floor) > 0;
        self.has_space |= cells.has_space;
        if let Some(wall) = cells.wall.filter(|_| !self.has_floor && cells.roles.contains(&Role::Wall)) {
            self.walls[usize::from(wall.is_ascii_digit())] = true;
        }
        self.has_neighbours |= cells.has_neighbours;
        self.extent = self.extent.max(cells.roles.len());
        let misfit =
            self.tight.as_ref().ok().map(|maze| maze.grid.cols()).filter(|&cols| cols != cells.symbols || cols == 0);
        if !self.spaces_may_be_cells(settings) {
            self.spaced = None;
        } else if self.spaced.is_none() && (cells.has_space || misfit.is_some()) {
            self.spaced = Some(self.tight.clone());
        }
        if let Some(cols) = misfit {
            let source = if self.size.is_some() { "its size line says" } else { "the first row has" };
            let is_turned = self.rows == 0 && self.size.is_some_and(|(rows, _)| rows == cells.symbols);
            let advice = match (is_turned, self.has_space && self.has_floor && cells.roles.len() == cols) {
                (true, _) => "; a size line gives the rows first, then the columns",
                (_, true) => "; if spaces are floor too, name them with --floor",
                _ => "",
            };
            self.tight = Err(Error::input(format!(
                "the row has {}, but {source} {cols}{advice}",
                counted(cells.symbols, "cell")
            ))
            .at(line));
        }
        if let Ok(maze) = &mut self.tight {
            let mut roles = Cow::from(&cells.roles);
            if cells.symbols < roles.len() {
                roles.to_mut().retain(|role| role.is_cell());
            }
            draw(settings, maze, &roles)?;
        }
        if let Some(Ok(maze)) = &mut self.spaced
            && let Err(error) =
                widen(maze, self.size, cells.roles.len()).and_then(|()| draw(settings, maze, &cells.roles))
        {
            self.spaced = Some(Err(error.at(line)));
        }
        match (&self.tight, &self.spaced) {
            (Err(_), Some(Err(error))) if self.has_space => Err(error.clone()),
            (Err(error), None | Some(Err(_))) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    pub fn finish(self, settings: &Settings) -> Result<Maze> {
        let is_named = self.alphabet(settings).has_space_floor;
        // `11 1` above rows of `#` is a size line, not a row with a gap in it.
        let spaced =
            self.spaced.filter(|_| is_named || (self.has_space && (self.size.is_some() || self.walls != [true; 2])));
        let mut maze = match (self.tight, spaced) {
            (tight, None) => tight?,
            (Ok(tight), Some(spaced)) if self.size.is_some() && (!is_named || spaced.is_err()) => tight,
            (Ok(tight), Some(_)) if !is_named && !self.has_neighbours && tight.grid.cols() > 1 => {
                return Err(Error::input(
                    "the spaces in this maze may be floor or may separate its cells; for floor use --floor ' ', otherwise add a size line",
                ));
            }
            (_, Some(spaced)) => {
                let mut maze = spaced?;
                let cols = self.size.map_or(self.extent, |(_, cols)| cols);
                if cols != maze.grid.cols() {
                    maze.grid = maze.grid.with_width(cols)?;
                }
                maze
            }
        };
        settings.ends.settle(&mut maze)?;
        Ok(maze)
    }
}

/// Makes room for a row of `width` in a maze whose spaces are cells.
fn widen(maze: &mut Maze, size: Option<(usize, usize)>, width: usize) -> Result<()> {
    let cols = maze.grid.cols();
    if width <= cols && cols > 0 {
        return Ok(());
    }
    if size.is_some() {
        return Err(Error::input(format!(
            "the row has {} with its spaces, but its size line says {cols}",
            counted(width, "cell")
        )));
    }
    // Room to spare keeps the copying linear when every row is wider than the last.
    let roomy = (cols + cols / 4).min(Grid::MAX_CELLS / (2 * maze.grid.rows() + 1));
    maze.grid = maze.grid.with_width(width.max(roomy).max(1))?;
    Ok(())
}

/// Adds a row, filled up with floor.
fn draw(settings: &Settings, maze: &mut Maze, roles: &[Role]) -> Result<()> {
    let (row, cols) = (maze.grid.rows(), maze.grid.cols());
    let bits = &mut maze.grid.add_rows(1)?[..cols.div_ceil(8)];
    bits.fill(u8::MAX);
    bits[(cols - 1) / 8] >>= 7 - (cols - 1) % 8;
    let walls = |roles: &[Role]| roles.iter().rev().fold(0, |walls, &role| walls << 1 | u8::from(role == Role::Wall));
    let (eights, rest) = roles.as_chunks::<8>();
    let walls = eights.iter().map(|eight| walls(eight)).chain([walls(rest)]);
    bits.iter_mut().zip(walls).for_each(|(bits, walls)| *bits &= !walls);
    let is_marker = |role: Role| matches!(role, Role::Start | Role::Goal);
    let markers = roles.iter().enumerate().filter(|(_, role)| is_marker(**role));
    markers.take(count(roles, is_marker)).try_for_each(|(col, &role)| settings.ends.mark(maze, role, (row, col)))
}
