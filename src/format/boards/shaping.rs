//! Cells to a board: which shape they have, and whether they hold each tile once.

use smallvec::SmallVec;

use super::scan::Scan;
use crate::error::{Error, Result};
use crate::format::text::counted;
use crate::puzzle::{Board, Shape};

/// The shape that the next board must have, if one was given, and what gave it.
#[derive(Clone, Copy)]
pub(super) struct Declared(pub Option<(Shape, &'static str)>);

impl Declared {
    pub fn shape(self) -> Option<Shape> {
        self.0.map(|(shape, _)| shape)
    }

    /// A board whose text shows its shape.
    pub fn board(self, shape: Shape, cells: &[u16]) -> Result<Board> {
        if let Some((declared, source)) = self.0.filter(|(declared, _)| *declared != shape) {
            return Err(Error::input(format!("the board is {shape}, but {source} says {declared}")));
        }
        let count = shape.cells() as u16;
        let blank = if count >= 9 && !cells.contains(&0) { count } else { 0 };
        if let Some(&tile) = cells.iter().find(|&&tile| tile >= count && tile != blank) {
            return Err(Board::no_such_tile(shape, tile.into()));
        }
        let tiles: SmallVec<[u8; 16]> = cells.iter().map(|&tile| if tile == blank { 0 } else { tile as u8 }).collect();
        Board::new(shape, &tiles)
    }

    /// The board that is the whole line.
    pub fn line(self, scan: &Scan) -> Result<Board> {
        scan.check()?;
        self.part_of_line(&scan.cells, &scan.rows)
    }

    /// The two boards that are the whole line.
    pub fn pair(self, scan: &Scan) -> Option<[Board; 2]> {
        let (cells, rows) = (scan.cells.split_at(scan.cells.len() / 2), scan.rows.split_at(scan.rows.len() / 2));
        scan.check().ok().filter(|()| cells.0.len() == cells.1.len() && (rows.0.is_empty() || rows.0 == rows.1))?;
        Some([self.part_of_line(cells.0, rows.0).ok()?, self.part_of_line(cells.1, rows.0).ok()?])
    }

    /// Whether so many cells would be two boards.
    pub fn is_pair_long(self, cells: usize) -> bool {
        self.shape().or(Shape::square(cells / 2).filter(|_| cells > 8)).is_some_and(|shape| 2 * shape.cells() == cells)
    }

    fn part_of_line(self, cells: &[u16], rows: &[usize]) -> Result<Board> {
        let shape = match (rows, self.shape()) {
            ([first, _, ..], _) if rows.iter().any(|row| row != first) => {
                return Err(Error::input("the board's rows differ in length"));
            }
            ([first, _, ..], _) => Shape::new(rows.len(), *first)?,
            (_, Some(shape)) if cells.len() != shape.cells() => {
                return Err(Error::input(format!("a {shape} board has {} cells, not {}", shape.cells(), cells.len())));
            }
            (_, shape) => shape.or_else(|| Shape::square(cells.len())).ok_or_else(|| no_square(cells.len()))?,
        };
        self.board(shape, cells)
    }
}

fn no_square(cells: usize) -> Error {
    let error = match cells {
        257.. => return Error::limit("the line has more cells than the limit of 16x16"),
        17.. => Error::input(format!("{cells} cells are no square board, and past the limit of 16 for a row")),
        _ => Error::input(format!("{} cannot be a square board", counted(cells, "cell"))),
    };
    error.hint("if it has another shape, give that with --size RxC")
}
