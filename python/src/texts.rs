//! Boards that are Python objects: strings, and single small ones.

use std::sync::LazyLock;

use fewest::puzzle::{Board, Shape, Solver};
use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString};

use crate::boards::shape_of;
use crate::messages::reword;

type Tiles<'py> = Bound<'py, PyArray1<u8>>;

/// Fills `tiles` from the commonest spellings, and returns whether they hold each tile once.
/// Whatever else is a board is left to the library's reader, which takes a hundred times as long.
#[inline]
fn read_plain(text: &[u8], tiles: &mut [u8]) -> bool {
    let digit = |byte: u8| if byte == b'x' { 0 } else { byte.wrapping_sub(b'0') };
    let mut seen = 0u64;
    if text.len() == tiles.len() && text.len() <= 10 {
        for (tile, &byte) in tiles.iter_mut().zip(text) {
            *tile = digit(byte);
            seen |= 1u64.unbounded_shl((*tile).into());
        }
    } else {
        let between = if text.contains(&b',') { b',' } else { b' ' };
        let mut words = text.split(|&byte| byte == between);
        for tile in tiles.iter_mut() {
            *tile = match words.next() {
                Some(&[only @ (b'0'..=b'9' | b'x')]) => digit(only),
                Some(&[tens @ b'1'..=b'9', units @ b'0'..=b'9']) => 10 * digit(tens) + digit(units),
                _ => return false,
            };
            seen |= 1u64.unbounded_shl((*tile).into());
        }
        if words.next().is_some() {
            return false;
        }
    }
    tiles.len() < 64 && seen == (1 << tiles.len()) - 1
}

/// The tiles of boards in the command's spellings, and their shape. `first` is the index of the
/// first in `name`, or `None` if it stands alone.
#[pyfunction]
pub fn parse_boards<'py>(
    texts: &Bound<'py, PyList>,
    shape: Option<(usize, usize)>,
    name: &str,
    first: Option<usize>,
) -> PyResult<(Tiles<'py>, (usize, usize))> {
    let size = shape.map(shape_of).transpose()?;
    let refuse = |index: usize, why: &str| {
        let place = first.map_or(String::new(), |first| format!("[{}]", first + index));
        PyValueError::new_err(format!("{name}{place}: {}", reword(why)))
    };
    let parse = |index: usize, item: &Bound<'py, PyAny>| {
        let text = item.cast::<PyString>().map_err(|_| refuse(index, &format!("{item} is no string")))?;
        Board::parse(text.to_str().map_err(|_| refuse(index, "it is not text"))?, size)
            .map_err(|error| refuse(index, &error.to_string()))
    };
    let shape = size.map_or_else(|| parse(0, &texts.get_item(0)?).map(|board| board.shape()), Ok)?;
    let (cells, mut tiles) = (shape.rows() * shape.cols(), Vec::new());
    tiles.try_reserve_exact(texts.len() * cells).map_err(|_| PyMemoryError::new_err(()))?;
    tiles.resize(texts.len() * cells, 0);
    // Flat tiles say nothing of a shape that is not square.
    let is_flat_clear = size.is_some() || shape.rows() == shape.cols();
    for (index, (item, tiles)) in texts.iter().zip(tiles.chunks_exact_mut(cells)).enumerate() {
        let text = item.cast_exact::<PyString>().ok().and_then(|text| text.to_str().ok());
        if !text.is_some_and(|text| is_flat_clear && read_plain(text.as_bytes(), tiles)) {
            let board = parse(index, &item)?;
            if board.shape() != shape {
                return Err(refuse(index, &format!("it is {}, and the boards before it are {shape}", board.shape())));
            }
            tiles.copy_from_slice(board.tiles());
        }
    }
    Ok((PyArray1::from_vec(texts.py(), tiles), (shape.rows(), shape.cols())))
}

fn small_tiles(board: &Bound<'_, PyAny>) -> Option<[u8; 9]> {
    let mut tiles = [0; 9];
    if let Ok(text) = board.cast_exact::<PyString>() {
        return read_plain(text.to_str().ok()?.as_bytes(), &mut tiles).then_some(tiles);
    }
    if let Ok(list) = board.cast_exact::<PyList>() {
        let tile = |item: Bound<'_, PyAny>| item.cast_exact::<PyInt>().ok()?.extract().ok();
        let mut fill = |list: &Bound<'_, PyList>, start: usize| {
            list.iter().zip(&mut tiles[start..]).try_for_each(|(item, place)| tile(item).map(|tile| *place = tile))
        };
        match list.len() {
            9 => fill(list, 0)?,
            3 => (0..3).try_for_each(|row| {
                fill(list.get_item(row).ok()?.cast_exact::<PyList>().ok().filter(|row| row.len() == 3)?, 3 * row)
            })?,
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
    let (array, mut tiles) = (array.try_readonly().ok()?, [0; 9]);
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
