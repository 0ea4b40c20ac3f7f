//! Reduces any goal to a standard one, so that few tables serve every goal.
//!
//! Turning or mirroring both boards, or renaming the tiles on both, keeps every distance. A symmetry
//! turns the goal so that it is no wider than tall and its blank is as late as can be, then renames
//! the tiles so that they are in order. Only the place of the blank is left to tell goals apart:
//! a corner, an edge or the centre for 3x3 and 4x4.

use super::board::{Board, Tiles};
use super::rank;
use super::shape::Shape;
use crate::moves::{Direction, Solution};

#[derive(Clone, Debug)]
pub(crate) struct Symmetry {
    /// The shape that the engines see.
    pub shape: Shape,
    /// The blank's cell in the standard goal.
    pub blank: usize,
    /// For each standard cell, the user's cell.
    pub cells: Tiles,
    /// For each of the user's tiles, its standard name.
    pub names: Tiles,
    /// The standard move for each of the user's moves, in the user's alphabetical order.
    pub order: [Direction; 4],
}

#[derive(Clone, Copy)]
struct Dihedral {
    flip_rows: bool,
    flip_cols: bool,
    transpose: bool,
}

impl Dihedral {
    fn cell(self, shape: Shape, cell: usize) -> usize {
        let (row, col) = shape.place(cell);
        let row = if self.flip_rows { shape.rows() - 1 - row } else { row };
        let col = if self.flip_cols { shape.cols() - 1 - col } else { col };
        if self.transpose { col * shape.rows() + row } else { row * shape.cols() + col }
    }

    fn direction(self, direction: Direction) -> Direction {
        use Direction::{Down, Left, Right, Up};
        let flip = if matches!(direction, Down | Up) { self.flip_rows } else { self.flip_cols };
        let direction = if flip { direction.opposite() } else { direction };
        if self.transpose { [Right, Up, Down, Left][direction as usize] } else { direction }
    }
}

impl Symmetry {
    pub fn new(goal: &Board) -> Self {
        let shape = goal.shape();
        let (row, col) = shape.place(goal.blank());
        let below = shape.rows() - 1 - row;
        let right = shape.cols() - 1 - col;
        let dihedral = Dihedral {
            flip_rows: row < below,
            flip_cols: col < right,
            transpose: shape.cols() > shape.rows() || (shape.cols() == shape.rows() && col.min(right) < row.min(below)),
        };
        let mut cells = Tiles::from_slice(goal.tiles());
        for cell in 0..shape.cells() {
            cells[dihedral.cell(shape, cell)] = cell as u8;
        }
        let mut names = Tiles::from_elem(0, shape.cells());
        let tiles = cells.iter().map(|&cell| goal.tiles()[usize::from(cell)]);
        for (place, tile) in tiles.filter(|&tile| tile != 0).enumerate() {
            names[usize::from(tile)] = place as u8 + 1;
        }
        Self {
            shape: if dihedral.transpose { shape.transposed() } else { shape },
            blank: dihedral.cell(shape, goal.blank()),
            cells,
            names,
            order: Direction::ALL.map(|direction| dihedral.direction(direction)),
        }
    }

    /// The user's board as the engines see it.
    #[inline]
    pub fn standard(&self, board: &Board) -> Board {
        let from = board.tiles();
        let names = &self.names[..];
        let mut tiles = Tiles::from_slice(&self.cells);
        for tile in tiles.iter_mut() {
            *tile = names[usize::from(from[usize::from(*tile)])];
        }
        Board::trusted(self.shape, tiles)
    }

    /// A standard board's solution in the user's moves.
    #[inline]
    pub fn restore(&self, mut solution: Solution) -> Solution {
        let mut users = Direction::ALL;
        for (&standard, user) in self.order.iter().zip(Direction::ALL) {
            users[standard as usize] = user;
        }
        for direction in solution.moves.iter_mut().chain(&mut solution.next) {
            *direction = users[*direction as usize];
        }
        solution
    }

    /// Whether a standard board can reach the standard goal. A move along a row keeps the order of
    /// the tiles, and a move along a column takes one tile past `cols - 1` others.
    #[inline]
    pub fn solvable(&self, board: &Board) -> bool {
        rank::is_odd(board.tiles()) == self.needs_odd_order(board.blank())
    }

    /// Whether the tiles of a solvable standard board with its blank here are in an odd order.
    #[inline]
    pub fn needs_odd_order(&self, blank: usize) -> bool {
        let rows_apart = self.shape.place(blank).0.abs_diff(self.shape.place(self.blank).0);
        rows_apart * (self.shape.cols() - 1) % 2 == 1
    }
}
