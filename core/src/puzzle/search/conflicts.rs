//! One pass of IDA* whose heuristic needs no table: Manhattan distance plus linear conflicts (Hansson, Mayer and
//! Yung, 1992).
//!
//! Tiles that are in their home row but out of order cannot pass each other, so all but a longest
//! increasing run of them must step out and back: two moves each. Columns are alike. Counting
//! conflicting pairs instead would overestimate.

use super::ida::{Aim, Found, Probe, Prober};
use super::pruning::History;
use crate::moves::Direction;
use crate::puzzle::board::Board;
use crate::puzzle::shape::Shape;
use crate::report::Result;

/// Rows are lines 0 to 15 and columns lines 16 to 31.
const COLUMNS: u8 = 16;

pub struct Conflicts {
    shape: Shape,
    /// Each tile's home row and home column, as lines. The blank has none.
    homes: [[u8; 2]; 256],
    /// Each cell's row and column, as lines.
    lines: [[u8; 2]; 256],
    neighbours: [[Option<u8>; 4]; 256],
}

impl Conflicts {
    pub fn new(shape: Shape, blank: usize) -> Self {
        let mut new = Self { shape, homes: [[u8::MAX; 2]; 256], lines: [[0; 2]; 256], neighbours: [[None; 4]; 256] };
        for cell in 0..shape.cells() {
            let (row, col) = shape.place(cell);
            new.lines[cell] = [row as u8, COLUMNS + col as u8];
            new.neighbours[cell] =
                Direction::ALL.map(|direction| shape.neighbour(cell, direction).map(|cell| cell as u8));
            if cell != blank {
                new.homes[cell + usize::from(cell < blank)] = new.lines[cell];
            }
        }
        new
    }

    /// The moves that conflicts add in a row (axis 0) or a column (axis 1).
    #[inline]
    fn in_line(&self, tiles: &[u8; 256], axis: usize, line: u8) -> u32 {
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let (first, step, length) =
            if axis == 0 { (usize::from(line) * cols, 1, cols) } else { (usize::from(line - COLUMNS), cols, rows) };
        // Patience sorting, with a bit for the top of each pile.
        let mut piles = 0u32;
        let mut extra = 0;
        for place in 0..length {
            let home = self.homes[usize::from(tiles[(first + place * step) & 255])];
            let bit = u32::from(home[axis] == line) << (home[1 - axis] & 31);
            let higher = piles & bit.wrapping_neg();
            extra += 2 * u32::from(higher != 0);
            piles = piles ^ (higher & higher.wrapping_neg()) | bit;
        }
        extra
    }

    fn start(&self, board: &Board) -> (Position, u32) {
        let mut position = Position { tiles: [0; 256], extras: [0; 32] };
        position.tiles[..board.tiles().len()].copy_from_slice(board.tiles());
        let rows = (0..self.shape.rows() as u8).map(|row| (0, row));
        for (axis, line) in rows.chain((0..self.shape.cols() as u8).map(|col| (1, COLUMNS + col))) {
            position.extras[usize::from(line)] = self.in_line(&position.tiles, axis, line);
        }
        let tiles = board.tiles().iter().zip(&self.lines).filter(|(tile, _)| **tile != 0);
        let away = |(&tile, lines): (&u8, &[u8; 2])| {
            let home = self.homes[usize::from(tile)];
            u32::from(home[0].abs_diff(lines[0]) + home[1].abs_diff(lines[1]))
        };
        let estimate = tiles.map(away).sum::<u32>() + position.extras.iter().sum::<u32>();
        (position, estimate)
    }
}

struct Position {
    tiles: [u8; 256],
    extras: [u32; 32],
}

struct Pass<'a> {
    conflicts: &'a Conflicts,
    probe: &'a Probe<'a>,
    position: Position,
    /// Its moves are gathered last to first, on the way out.
    found: Found,
    nodes: u64,
}

impl Pass<'_> {
    /// Returns true when the pass is over.
    fn visit(&mut self, blank: u8, history: History, estimate: u32, left: u32) -> bool {
        if estimate == 0 {
            self.found.ways += 1;
            return self.probe.aim != Aim::Count;
        }
        if self.nodes >= Probe::CHECK_EVERY && !self.probe.spend(std::mem::take(&mut self.nodes)) {
            return true;
        }
        let conflicts = self.conflicts;
        for (letter, direction) in self.probe.order.into_iter().enumerate() {
            let Some(from) = conflicts.neighbours[usize::from(blank)][direction as usize] else { continue };
            if !history.allows(letter) {
                continue;
            }
            self.nodes += 1;
            let to = usize::from(blank);
            let axis = usize::from(matches!(direction, Direction::Left | Direction::Right));
            let tile = self.position.tiles[usize::from(from)];
            let home = conflicts.homes[usize::from(tile)][axis];
            let before = home.abs_diff(conflicts.lines[usize::from(from)][axis]);
            let after = home.abs_diff(conflicts.lines[to][axis]);
            let mut next = estimate + u32::from(after) - u32::from(before);
            // Only the tile's home line can change, and only as the tile enters or leaves it.
            let crosses = before == 0 || after == 0;
            if !crosses && next >= left {
                continue;
            }
            let line = usize::from(home & 31);
            let extra = self.position.extras[usize::from(home & 31)];
            self.position.tiles[to] = tile;
            self.position.tiles[usize::from(from)] = 0;
            if crosses {
                self.position.extras[line] = conflicts.in_line(&self.position.tiles, axis, home);
                next = next + self.position.extras[line] - extra;
            }
            if next < left && self.visit(from, self.probe.pruning.after(history, letter), next, left - 1) {
                self.found.moves.push(direction);
                return true;
            }
            self.position.tiles[to] = 0;
            self.position.tiles[usize::from(from)] = tile;
            self.position.extras[line] = extra;
        }
        false
    }
}

impl Prober for Conflicts {
    fn estimate(&self, board: &Board) -> Result<u32> {
        Ok(self.start(board).1)
    }

    fn probe(&self, board: &Board, probe: &Probe) -> Result<Found> {
        let (position, estimate) = self.start(board);
        let mut pass = Pass { conflicts: self, probe, position, found: Found::default(), nodes: 0 };
        if estimate <= probe.bound {
            pass.visit(board.blank() as u8, probe.history, estimate, probe.bound);
        }
        probe.spend(pass.nodes);
        pass.found.moves.reverse();
        Ok(pass.found)
    }
}
