//! Additive pattern tables, for boards of up to 16 cells.
//!
//! The tiles are split into parts. A part's table holds the fewest moves of its own tiles that
//! bring them home, so the parts' values add up to a lower bound. An entry is found by the part's
//! *placing*, the cells that its tiles are on, and by their rank. It holds half of what the value exceeds
//! the placing's *floor* by: the moves it would take if the tiles were all alike. That fits 4 bits.
//!
//! Most moves keep the rank. So version 2 has the entries of one rank side by side, where a search finds
//! them on a page that it has just used. Version 1 has those of one placing side by side.

use super::flood::{flood, placings};
use crate::puzzle::board::Board;
use crate::puzzle::rank::factorial;
use crate::puzzle::shape::Shape;
use crate::report::{Progress, Result};
use crate::table::{Table, Tag, pack};
use crate::vector::bits::members;
use rayon::prelude::*;

pub const MAX_PARTS: usize = 3;
const MAX_TILES: usize = 8;
/// The ways to choose 8 of 16 cells, rounded up to a power of two.
const MOST_PLACINGS: usize = 1 << 14;

/// For each cell of the standard goal, the part that its tile is in, from 1. The blank's is 0.
pub fn partition(shape: Shape, blank: usize, large: bool) -> [u8; 16] {
    let mut parts = match (shape, large) {
        (Shape::FIFTEEN, true) => [1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 0],
        (Shape::FIFTEEN, false) => [1, 3, 3, 3, 1, 1, 2, 2, 1, 1, 2, 2, 1, 2, 2, 0],
        _ => std::array::from_fn(|cell| if cell + 1 < shape.cells() { cell as u8 / 6 + 1 } else { 0 }),
    };
    parts.swap(blank, shape.cells() - 1);
    parts
}

/// Whether a table can be read for these parts, whoever chose them.
pub fn is_partition(shape: Shape, blank: usize, parts: &[u8; 16]) -> bool {
    let has_tile = |cell: usize| cell < shape.cells() && cell != blank;
    let fits = |home: u16| home.count_ones() as usize <= MAX_TILES.min(shape.cells() - 2);
    shape.cells() <= 16
        && (0..16).all(|cell| (parts[cell] > 0) == has_tile(cell) && usize::from(parts[cell]) <= MAX_PARTS)
        && homes(parts).all(fits)
}

/// The goal cells of each part.
fn homes(parts: &[u8; 16]) -> impl Iterator<Item = u16> {
    let cells = |part: u8| (0..16).filter(|&cell| parts[cell] == part).fold(0, |set, cell| set | 1 << cell);
    (1..=MAX_PARTS as u8).map(cells).filter(|&set| set != 0)
}

/// Entries in one part, rounded up so that the next part starts on a byte.
fn part_entries(shape: Shape, home: u16) -> usize {
    (0..home.count_ones() as usize).map(|placed| shape.cells() - placed).product::<usize>().next_multiple_of(2)
}

pub fn entries(shape: Shape, parts: &[u8; 16]) -> usize {
    homes(parts).map(|home| part_entries(shape, home)).sum()
}

/// How many tiles must cross each line between two rows or two columns, in all.
struct Floor(Vec<(u16, u32)>);

impl Floor {
    fn new(shape: Shape, home: u16) -> Self {
        let side = |before: &dyn Fn((usize, usize)) -> bool| {
            let set =
                (0..shape.cells()).filter(|&cell| before(shape.place(cell))).fold(0u16, |set, cell| set | 1 << cell);
            (set, (set & home).count_ones())
        };
        let rows = (1..shape.rows()).map(|line| side(&|(row, _)| row < line));
        Self(rows.chain((1..shape.cols()).map(|line| side(&|(_, col)| col < line))).collect())
    }

    fn of(&self, placing: u16) -> u8 {
        self.0.iter().map(|&(side, at_home)| (placing & side).count_ones().abs_diff(at_home) as u8).sum()
    }
}

/// Packs values that have those of one placing side by side, so that those of one rank are.
fn pack_by_rank(values: &[u8], ranks: usize, bytes: &mut [u8]) {
    // A cache line of values, and an even number, so that a task begins on a byte.
    const RANKS_A_TASK: usize = 64;
    let placings = values.len() / ranks;
    let tasks = bytes[..values.len().div_ceil(2)].par_chunks_mut(RANKS_A_TASK * placings / 2);
    tasks.enumerate().for_each(|(task, bytes)| {
        for (placing, values) in values.chunks(ranks).enumerate() {
            for (rank, &value) in values[task * RANKS_A_TASK..].iter().take(RANKS_A_TASK).enumerate() {
                let entry = rank * placings + placing;
                bytes[entry / 2] |= value << (entry % 2 * 4);
            }
        }
    });
}

/// How to find one part's entries.
pub struct Part {
    start: usize,
    /// What a placing's index and a rank are multiplied by.
    strides: [usize; 2],
    /// A placing's index is the sum of a share for its low byte and one for its high byte.
    placings: [[u16; 256]; 2],
    /// By a placing's index.
    floors: Box<[u8; MOST_PLACINGS]>,
    /// The rank is the sum of a share for the first four tiles and one for the rest.
    shares: Box<[[u16; 1 << 12]; 2]>,
}

impl Part {
    fn new(shape: Shape, home: u16, start: usize, version: u16) -> Self {
        let tiles = home.count_ones() as usize;
        let mut indexes = [[0; 256]; 2];
        let mut floors = Box::new([0; MOST_PLACINGS]);
        let floor = Floor::new(shape, home);
        let mut index = 0;
        for run in placings(shape, tiles).chunk_by(|one, other| one >> 8 == other >> 8) {
            indexes[1][usize::from(run[0] >> 8)] = index as u16;
            for (share, &placing) in (0..).zip(run) {
                indexes[0][usize::from(placing as u8)] = share;
                floors[index] = floor.of(placing);
                index += 1;
            }
        }
        let mut shares = Box::new([[0; 1 << 12]; 2]);
        for key in 0..1 << 12 {
            let names: [usize; 4] = std::array::from_fn(|place| key >> (3 * place) & 7);
            let smaller = |place: usize, among: &[usize]| among.iter().filter(|&&name| name < names[place]).count();
            let first = tiles.min(4);
            let rest = tiles.saturating_sub(4);
            let head = (0..first).map(|place| {
                (names[place] - smaller(place, &names[..place]).min(names[place])) * factorial(tiles - 1 - place)
            });
            let tail = (0..rest).map(|place| smaller(place, &names[place..rest]) * factorial(rest - 1 - place));
            shares[0][key] = head.sum::<usize>() as u16;
            shares[1][key] = tail.sum::<usize>() as u16;
        }
        let strides = if version == 1 { [factorial(tiles), 1] } else { [1, index] };
        Self { start, strides, placings: indexes, floors, shares }
    }

    /// The entry and the floor for a placing and an order, which holds 3 bits a tile.
    #[inline(always)]
    pub fn locate(&self, placing: u16, order: u32) -> (usize, u8) {
        let [low, high] = placing.to_le_bytes().map(usize::from);
        let index = usize::from(self.placings[0][low]) + usize::from(self.placings[1][high]);
        let rank = usize::from(self.shares[0][order as usize & 0xfff])
            + usize::from(self.shares[1][order as usize >> 12 & 0xfff]);
        (self.start + index * self.strides[0] + rank * self.strides[1], self.floors[index % MOST_PLACINGS])
    }
}

/// One way to look at a board: as it is, or mirrored in the diagonal, which keeps its distance.
pub struct View {
    /// Where each cell appears.
    pub cells: [u8; 16],
    /// The part that each tile appears in, and its name there.
    pub tiles: [(u8, u8); 16],
}

pub(crate) struct Patterns {
    pub table: Table,
    pub shape: Shape,
    pub parts: Vec<Part>,
    pub views: Vec<View>,
}

impl Patterns {
    pub fn build(tag: Tag, shape: Shape, blank: usize, parts: &[u8; 16], progress: Progress) -> Result<Table> {
        Table::new(tag, 4, entries(shape, parts), |bytes| {
            let mut start = 0;
            for home in homes(parts) {
                let tiles = home.count_ones() as usize;
                let mut depths = flood(shape, home, blank, progress.after(start))?;
                let floor = Floor::new(shape, home);
                depths.par_chunks_mut(factorial(tiles)).zip(placings(shape, tiles)).for_each(|(depths, placing)| {
                    let floor = floor.of(placing);
                    // A value that is cut off at 15 is still a lower bound.
                    for depth in depths.iter_mut() {
                        *depth = (depth.saturating_sub(floor) / 2).min(15);
                    }
                });
                progress.check()?;
                match tag.version {
                    1 => pack(&depths, 4, &mut bytes[start / 2..]),
                    _ => pack_by_rank(&depths, factorial(tiles), &mut bytes[start / 2..]),
                }
                start += part_entries(shape, home);
            }
            Ok(())
        })
    }

    /// `partition` must be one, and the table hold its `entries`.
    pub fn new(table: Table, shape: Shape, blank: usize, partition: &[u8; 16]) -> Self {
        let mut parts = Vec::new();
        let mut start = 0;
        let mut by_home = [(0, 0); 16];
        for home in homes(partition) {
            for (name, cell) in members(home).enumerate() {
                by_home[cell] = (parts.len() as u8, name as u8);
            }
            parts.push(Part::new(shape, home, start, table.header().tag.version));
            start += part_entries(shape, home);
        }
        let homes = Board::ordered(shape, blank).cells_by_tile();
        let view = |cells: [u8; 16]| {
            let tiles = std::array::from_fn(|tile| {
                homes.get(tile).map_or((0, 0), |&home| by_home[usize::from(cells[usize::from(home)])])
            });
            View { cells, tiles }
        };
        let mut views = vec![view(std::array::from_fn(|cell| cell as u8))];
        let side = shape.cols();
        if shape.rows() == side && blank / side == blank % side {
            views.push(view(std::array::from_fn(|cell| (cell % side * side + cell / side) as u8)));
        }
        Self { table, shape, parts, views }
    }
}
