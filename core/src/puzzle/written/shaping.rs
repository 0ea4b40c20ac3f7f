//! Cells to a board: which shape they have, and whether they hold each tile once.

use smallvec::SmallVec;

use super::scan::Scan;
use crate::message;
use crate::puzzle::board::Board;
use crate::puzzle::shape::Shape;
use crate::report::{Error, Result, Setting};
use crate::text::counted;

/// The shape that the next board must have, if one was given, and what gave it.
#[derive(Clone, Copy)]
pub struct Declared(pub Option<(Shape, Source)>);

#[derive(Clone, Copy)]
pub enum Source {
    SideLine,
    Setting,
}

impl Declared {
    pub fn shape(self) -> Option<Shape> {
        self.0.map(|(shape, _)| shape)
    }

    /// A board whose text shows its shape.
    pub fn board(self, shape: Shape, cells: &[u16]) -> Result<Board> {
        if let Some((declared, source)) = self.0.filter(|(declared, _)| *declared != shape) {
            let source = match source {
                Source::SideLine => message!("its side line"),
                Source::Setting => message!("{}", Setting::SIZE),
            };
            return Err(Error::input(message!("the board is {}, but {} says {}", shape, source, declared)));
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
        self.part_of_line(&scan.cells, &scan.rows).map_err(|error| match self.column_of_board(scan) {
            Some(column) => Error::input(message!(
                "the line has a board and another number; give the board's place with {}",
                Setting::COLUMN.with(column)
            )),
            None if scan.is_packed && scan.cells.len() == 8 && self.0.is_none() && !scan.cells.contains(&0) => {
                Error::input(
                    "8 cells cannot be a square board; if a spreadsheet dropped a leading 0, store the boards as text",
                )
            }
            None => error,
        })
    }

    /// Where a board stands in a line that has a number before it, after it, or both.
    fn column_of_board(self, scan: &Scan) -> Option<String> {
        let count = scan.cells.len();
        let is_board = |&(first, end): &(usize, usize)| {
            end >= first + 9 && self.part_of_line(&scan.cells[first..end], &[]).is_ok()
        };
        let mut places = [(1, count), (0, count.saturating_sub(1)), (1, count.saturating_sub(1))].into_iter();
        places
            .find(is_board)
            .filter(|_| !scan.is_packed && scan.rows.len() == 1)
            .map(|(first, end)| format!("{}-{end}", first + 1))
    }

    /// The boards of a closed list whose rows are flat boards, unless it is one board.
    pub fn several(self, scan: &Scan) -> Option<Vec<Result<Board>>> {
        let &width = scan.rows.first()?;
        let is_list = scan.opens && scan.closes && scan.rows.len() > 1;
        let flat = move |cells: &[u16]| self.part_of_line(cells, &[]);
        // The first row of a faulty 4x4 board can be a 2x2 board.
        let is_flat = || flat(&scan.cells[..width]).is_ok() && (width > 4 || scan.cells.iter().all(|&tile| tile < 4));
        if !is_list || self.part_of_line(&scan.cells, &scan.rows).is_ok() || !is_flat() {
            return None;
        }
        let mut rest = &scan.cells[..];
        let board = |cells: &[u16]| {
            flat(cells).map_err(|error| scan.check().err().filter(|_| cells.contains(&u16::MAX)).unwrap_or(error))
        };
        Some(scan.rows.iter().filter_map(|&width| rest.split_off(..width)).map(board).collect())
    }

    /// The two boards that are the whole line.
    pub fn pair(self, scan: &Scan) -> Option<[Board; 2]> {
        let cells = scan.cells.split_at(scan.cells.len() / 2);
        let rows = scan.rows.split_at(scan.rows.len() / 2);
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
    error.advise(message!("if it has another shape, give that with {}", Setting::SIZE.with("RxC")))
}
