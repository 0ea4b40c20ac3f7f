//! A maze and its ends in a JSON record.

use fewest_core::Coordinates;
use fewest_core::Error;
use fewest_core::Result;
use fewest_core::maze::Cell;
use serde_json::Value;

use super::ends::MazeRecord;
use super::field::FieldReader;
use super::settings::Keys;
use crate::format::json::Object;
use crate::format::text::quote;

pub(super) fn read(line: &[u8], keys: &Keys, coordinates: Coordinates, reader: &mut FieldReader) -> Result<MazeRecord> {
    let object = Object::parse(line)?;
    let end = |key: &Option<String>| key.as_ref().map(|key| cell(object.get(key)?, coordinates)).transpose();
    reader.set_ends([end(&keys.ends[0])?, end(&keys.ends[1])?]);
    let record = reader.json(object.get(&keys.maze)?)?;
    Ok(MazeRecord { answer: keys.answer.as_ref().map(|key| object.answer(key)).transpose()?, ..record })
}

/// `[row, col]`, or an object with `row` and `col` or with `x` and `y`.
pub(super) fn cell(text: &str, coordinates: Coordinates) -> Result<Cell> {
    let whole = |number: &Value| number.as_f64().filter(|at| at.fract() == 0.0 && *at >= 0.0).map(|at| at as u64);
    let pair = |first: &Value, second: &Value| whole(first).zip(whole(second));
    let by_name = Coordinates { is_xy: false, ..coordinates };
    let cell = match serde_json::from_str(text).unwrap_or_default() {
        Value::Array(numbers) if numbers.len() == 2 => {
            pair(&numbers[0], &numbers[1]).and_then(|pair| coordinates.read(pair))
        }
        object @ Value::Object(_) => pair(&object["row"], &object["col"])
            .or(pair(&object["y"], &object["x"]))
            .and_then(|pair| by_name.read(pair)),
        _ => None,
    };
    let wanted = if coordinates.is_xy { "[x, y]" } else { "[row, col]" };
    cell.ok_or_else(|| {
        Error::input(format!("{} is no {wanted} counted from {}", quote(text.as_bytes()), coordinates.origin))
    })
}
