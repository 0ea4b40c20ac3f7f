//! A maze in a line of JSON Lines: a list of rows, each a list or a string, or one string of lines.

use fewest_core::Error;
use fewest_core::internal::methods::*;
use fewest_core::internal::{Cell, Result};
use serde_json::Value;

use super::assemble::Assembler;
use super::ends::MazeRecord;
use super::settings::Keys;
use crate::format::candidates::Layout;
use crate::format::json::Object;
use crate::format::reader::Body;
use crate::format::text::{integer, plain, quote};

/// `assembler` must be for bare mazes, and between two.
pub(super) fn read(line: &[u8], keys: &Keys, assembler: &mut Assembler) -> Result<MazeRecord> {
    let object = Object::parse(line)?;
    let origin = assembler.settings.flags.ends.origin;
    for (end, key) in assembler.own_ends.iter_mut().zip(&keys.ends) {
        *end = key.as_ref().map(|key| cell(object.get(key)?, origin)).transpose()?;
    }
    let value = object.get(&keys.maze)?;
    let no_maze =
        || Error::input(format!("{} is not one maze: a list of rows, or a string of lines", quote(value.as_bytes())));
    let rows: Vec<String> = match serde_json::from_str::<Vec<&serde_json::value::RawValue>>(value) {
        // A row at a time, since values take many times the memory of their text.
        Ok(rows) => rows
            .iter()
            .map(|row| serde_json::from_str(row.get()).ok().and_then(row_text).ok_or_else(no_maze))
            .collect::<Result<_>>()?,
        Err(_) => serde_json::from_str::<String>(value).map_err(|_| no_maze())?.lines().map(String::from).collect(),
    };
    let mut items = Vec::new();
    let mut scratch = Vec::new();
    for row in rows.iter() {
        assembler.line(plain(row.as_bytes(), &mut scratch), 1, &mut items);
    }
    assembler.end(&mut items);
    let mut bodies = items.into_iter().map(|item| item.body);
    match (bodies.next(), bodies.next()) {
        (Some(Body::Record(record)), None) => Ok(record),
        (Some(Body::Bad(error) | Body::Fatal(error)), _) => Err(error.without_line()),
        _ => Err(no_maze()),
    }
}

/// A row as a line of text. Cells of one symbol are packed, so that a space among them is a cell.
fn row_text(row: Value) -> Option<String> {
    let Value::Array(cells) = row else { return row.as_str().filter(|row| !row.is_empty()).map(String::from) };
    let is_packed = cells
        .iter()
        .all(|cell| cell.as_str().is_some_and(|symbol| symbol.chars().count() == 1 && symbol.parse::<u8>().is_err()));
    let text = |cell: &Value| match cell {
        Value::Bool(is_wall) => Some(u8::from(*is_wall).to_string()),
        Value::Number(number) => Some(number.to_string())
            .map(|text| integer(text.as_bytes()).map_or(text, |whole| whole.to_string()))
            .filter(|text| !text.contains('.')),
        Value::String(symbol) => Some(symbol.clone()).filter(|symbol| !symbol.is_empty()),
        _ => None,
    };
    Some(cells.iter().map(text).collect::<Option<Vec<_>>>()?.join(if is_packed { "" } else { "," }))
        .filter(|row| !row.is_empty())
}

fn cell(value: &str, origin: usize) -> Result<Cell> {
    let place = |at: f64| (at.fract() == 0.0 && at >= origin as f64).then(|| at as usize - origin);
    let cell = serde_json::from_str::<(f64, f64)>(value).ok().and_then(|(row, col)| place(row).zip(place(col)));
    cell.ok_or_else(|| Error::input(format!("{} is no [row, col] counted from {origin}", quote(value.as_bytes()))))
}
