//! Boards that are Python objects: strings, and single small ones.

use std::sync::LazyLock;

use fewest::puzzle::{Board, Shape, Solver};
use fewest_core::puzzle::written::plain_tiles;
use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString};

use crate::boards::shape_of;
use crate::messages::worded;
use crate::verdicts::Texts;

type Parsed<'py> = (Bound<'py, PyArray1<u8>>, (usize, usize), Vec<usize>, Option<String>);

/// The tiles of boards in the command's spellings, their shape, and the bad ones, with why the first is.
/// A bad one is all zeros.
#[pyfunction]
pub fn parse_boards<'py>(texts: &Bound<'py, PyAny>, shape: Option<(usize, usize)>) -> PyResult<Parsed<'py>> {
    let size = shape.map(shape_of).transpose()?;
    // A list is read in place, since taking its strings out first costs more than reading them.
    if let Ok(list) = texts.cast::<PyList>() {
        let text_at = |index| list.get_item(index).ok()?.cast_into::<PyString>().ok();
        return gather(texts.py(), list.len(), size, text_at, |text| text.as_ref()?.to_str().ok());
    }
    let column: Texts = texts.extract()?;
    let strings = column.strings()?;
    gather(texts.py(), strings.len(), size, |index| strings[index], |text| Some(text))
}

/// `as_str` gives `None` for an item that is no string.
fn gather<'py, T>(
    py: Python<'py>,
    count: usize,
    size: Option<Shape>,
    item_at: impl Fn(usize) -> T,
    as_str: impl Fn(&T) -> Option<&str>,
) -> PyResult<Parsed<'py>> {
    let board_at = |index| Board::parse(as_str(&item_at(index)).unwrap_or_default(), size);
    let shape = size.or_else(|| (0..count).find_map(|index| Some(board_at(index).ok()?.shape())));
    let shape = shape.unwrap_or(Shape::EIGHT);
    let cells = shape.rows() * shape.cols();
    let mut tiles = Vec::new();
    tiles.try_reserve_exact(count * cells).map_err(|_| PyMemoryError::new_err(()))?;
    tiles.resize(count * cells, 0);
    let mut bad = Vec::new();
    let mut first_fault = None;
    // Flat tiles say nothing of a shape that is not square.
    let may_be_flat = size.is_some() || shape.rows() == shape.cols();
    for (index, tiles) in tiles.chunks_exact_mut(cells).enumerate() {
        if may_be_flat && as_str(&item_at(index)).and_then(|text| plain_tiles(text.as_bytes(), tiles)) == Some(cells) {
            continue;
        }
        tiles.fill(0);
        match board_at(index) {
            Ok(board) if board.shape() == shape => {
                tiles.copy_from_slice(board.tiles());
                continue;
            }
            _ if first_fault.is_some() => {}
            Ok(board) => first_fault = Some(format!("it is {}, and the boards before it are {shape}", board.shape())),
            Err(error) => first_fault = Some(worded(&error)),
        }
        bad.push(index);
    }
    Ok((PyArray1::from_vec(py, tiles), (shape.rows(), shape.cols()), bad, first_fault))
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
