//! Boards that are strings, and single small ones.

use std::sync::LazyLock;

use fewest::puzzle::{Board, Shape, Solver};
use fewest_core::puzzle::written::plain_tiles;
use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString};

use crate::column::{Builder, Tile};
use crate::messages::worded;

pub struct Strings {
    shape: Option<Shape>,
}

impl Strings {
    pub fn new(shape: Option<Shape>) -> Self {
        Self { shape }
    }

    /// Reads a board in any of the command's spellings, or says why it is none.
    #[inline]
    pub fn read(&mut self, row: usize, text: &str, builder: &mut Builder<Tile>) -> PyResult<Result<(), String>> {
        // The commonest spelling of all. Whether each tile is there once is seen later, but a 9 may be the blank.
        if let (Ok(symbols), None | Some(Shape::EIGHT)) = (<[u8; 9]>::try_from(text.as_bytes()), self.shape) {
            let tiles = symbols.map(|symbol| if symbol == b'x' { 0 } else { symbol.wrapping_sub(b'0') });
            if tiles.iter().fold(0, |most, &tile| tile.max(most)) < 9 {
                return builder.push(row..row + 1, &[3, 3], &tiles).map(Ok);
            }
        }
        self.read_other(row, text, builder)
    }

    fn read_other(&mut self, row: usize, text: &str, builder: &mut Builder<Tile>) -> PyResult<Result<(), String>> {
        let mut tiles = [0; 64];
        let fits = |cells: usize| self.shape.or(Shape::square(cells)).filter(|shape| shape.cells() == cells);
        let mut push =
            |shape: Shape, tiles: &[u8]| builder.push(row..row + 1, &[shape.rows(), shape.cols()], tiles).map(Ok);
        if let Some(shape) = plain_tiles(text.as_bytes(), &mut tiles).and_then(fits) {
            return push(shape, &tiles[..shape.cells()]);
        }
        match Board::parse(text, self.shape) {
            Ok(board) => push(board.shape(), board.tiles()),
            Err(error) => Ok(Err(worded(&error))),
        }
    }
}

fn small_tiles(board: &Bound<'_, PyAny>) -> Option<[u8; 9]> {
    let mut tiles = [0; 9];
    if let Ok(text) = board.cast_exact::<PyString>() {
        return Board::parse(text.to_str().ok()?, None).ok()?.tiles().try_into().ok();
    }
    if let Ok(list) = board.cast_exact::<PyList>() {
        let tile = |item: Bound<'_, PyAny>| item.cast_exact::<PyInt>().ok()?.extract().ok();
        let mut fill = |list: &Bound<'_, PyList>, start: usize| {
            for (item, place) in list.iter().zip(&mut tiles[start..]) {
                *place = tile(item)?;
            }
            Some(())
        };
        match list.len() {
            9 => fill(list, 0)?,
            3 => {
                for row in 0..3 {
                    let cells = list.get_item(row).ok()?;
                    fill(cells.cast_exact::<PyList>().ok().filter(|cells| cells.len() == 3)?, 3 * row)?;
                }
            }
            _ => return None,
        }
        return Some(tiles);
    }
    from_array::<u8>(board).or_else(|| from_array::<i64>(board))
}

fn from_array<T: numpy::Element + Copy + TryInto<u8>>(board: &Bound<'_, PyAny>) -> Option<[u8; 9]> {
    let array = board
        .cast_exact::<PyArrayDyn<T>>()
        .ok()
        .filter(|array| matches!(array.shape(), [9] | [3, 3]) && array.is_c_contiguous())?;
    let array = array.try_readonly().ok()?;
    let mut tiles = [0; 9];
    for (tile, &item) in tiles.iter_mut().zip(array.as_slice().ok()?) {
        *tile = item.try_into().ok()?;
    }
    Some(tiles)
}

/// The distance of one plain 3x3 board, which is not worth leaving this thread for. `None` for anything else.
#[pyfunction]
pub fn small_distance(board: &Bound<'_, PyAny>) -> Option<i32> {
    static SOLVER: LazyLock<Option<Solver>> =
        LazyLock::new(|| Solver::builder(Shape::EIGHT).no_table_folder().build().ok());
    let board = Board::new(Shape::EIGHT, &small_tiles(board)?).ok()?;
    Some(SOLVER.as_ref()?.distance(&board).ok()?.map_or(-1, |distance| distance as i32))
}
