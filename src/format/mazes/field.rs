//! A maze that is one value: a field of a table, a value in JSON, or a list in source code.

use std::sync::Arc;

use fewest_core::Result;
use fewest_core::maze::Cell;
use fewest_core::{Error, message};
use serde_json::Value;
use serde_json::value::RawValue;

use super::assemble::Assembler;
use super::ends::MazeRecord;
use super::flat::{self, Unsized};
use super::settings::Settings;
use super::symbols::Role;
use crate::format::candidates::Layout;
use crate::format::reader::{Body, Count, Framing};
use crate::format::text::{integer, plain, quote};

pub(super) struct FieldReader {
    assembler: Assembler,
    unsized_is: Unsized,
}

impl FieldReader {
    pub fn new(settings: Arc<Settings>, unsized_is: Unsized) -> Box<Self> {
        Box::new(Self { assembler: Assembler::new(settings, Framing::Bare, Count::default()), unsized_is })
    }

    pub fn fork(&self) -> Box<Self> {
        Box::new(Self { assembler: self.assembler.fork(), unsized_is: self.unsized_is })
    }

    /// Gives the next maze the ends that its record names.
    pub fn set_ends(&mut self, ends: [Option<Cell>; 2]) {
        self.assembler.own_ends = ends;
    }

    /// A list of rows, a flat list of cells, or a string.
    pub fn json(&mut self, value: &str) -> Result<MazeRecord> {
        let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(value) else {
            return self.text(serde_json::from_str::<String>(value).map_err(|_| no_maze(value.as_bytes()))?.as_bytes());
        };
        // An item at a time, since values take many times the memory of their text.
        let parsed = |item: &&RawValue| serde_json::from_str::<Value>(item.get()).ok();
        let has_all_cells =
            self.assembler.settings.flags.size.is_some_and(|(rows, cols)| cols > 1 && rows * cols == items.len());
        let is_cell =
            |item: &&RawValue| !item.get().starts_with('[') && (has_all_cells || !item.get().starts_with('"'));
        if items.first().is_some_and(is_cell) {
            let cells: Option<Vec<String>> = items.iter().map(|item| cell_text(&parsed(item)?)).collect();
            return self.cells(&cells.ok_or_else(|| no_maze(value.as_bytes()))?);
        }
        let rows: Option<Vec<String>> =
            items.iter().map(|item| whole_numbers(item.get()).or_else(|| row_text(parsed(item)?))).collect();
        self.rows(rows.ok_or_else(|| no_maze(value.as_bytes()))?.iter().map(String::as_bytes), value.as_bytes())
    }

    /// A field of a table, which may hold a list as JSON or Python writes it.
    pub fn field(&mut self, text: &[u8]) -> Result<MazeRecord> {
        let is_list = text.trim_ascii_start().first().is_some_and(|&byte| self.role(byte) == Role::Open);
        let as_json = |text: &str| text.replace('\'', "\"").replace("True", "true").replace("False", "false");
        match str::from_utf8(text).ok().filter(|_| is_list).map(as_json) {
            Some(list) if serde_json::from_str::<&RawValue>(&list).is_ok() => self.json(list.trim()),
            _ => self.text(text),
        }
    }

    /// Rows between line ends or slashes, or a flat maze.
    pub fn text(&mut self, text: &[u8]) -> Result<MazeRecord> {
        let text = text.strip_suffix(b"\n").unwrap_or(text);
        if let Some(joint) =
            [b'\n', b'/'].into_iter().find(|&joint| self.role(joint) == Role::Unknown && text.contains(&joint))
        {
            return self
                .rows(text.split(|&byte| byte == joint).map(|row| row.strip_suffix(b"\r").unwrap_or(row)), text);
        }
        let mut scratch = Vec::new();
        let line = plain(text.strip_suffix(b"\r").unwrap_or(text), &mut scratch);
        if line.is_empty() || line.trim_ascii_start().starts_with(b"[[") {
            return self.rows([line].into_iter(), text);
        }
        let settings = self.assembler.settings.clone();
        if settings.flags.size.is_none() && self.unsized_is == Unsized::Row {
            return self.rows([line].into_iter(), text).map(flat::doubt_one_row);
        }
        flat::read_text(&settings, &mut self.assembler.scratch, line, self.assembler.own_ends)
    }

    /// All the cells of a maze, each as text.
    pub fn cells(&mut self, cells: &[String]) -> Result<MazeRecord> {
        self.text(joined(cells).as_bytes())
    }

    /// `whole` is the value as messages show it.
    pub fn rows<'a>(&mut self, rows: impl Iterator<Item = &'a [u8]>, whole: &[u8]) -> Result<MazeRecord> {
        let mut items = Vec::new();
        let mut scratch = Vec::new();
        for row in rows {
            self.assembler.line(plain(row, &mut scratch), 1, &mut items);
        }
        self.assembler.end(&mut items);
        let mut bodies = items.into_iter().map(|item| item.body);
        let record = match (bodies.next(), bodies.next()) {
            (Some(Body::Record(record)), None) => record,
            (Some(Body::Bad(error) | Body::Fatal(error)), _) => return Err(super::flat::without_line(error)),
            _ => return Err(no_maze(whole)),
        };
        let (rows, cols) = (record.maze.grid().rows(), record.maze.grid().cols());
        if self.assembler.settings.flags.size.is_some_and(|size| size != (rows, cols)) {
            return Err(Error::input(message!("the maze is {}x{}, which is not what `--size` says", rows, cols)));
        }
        Ok(record)
    }

    fn role(&self, symbol: u8) -> Role {
        self.assembler.settings.alphabet.role(symbol)
    }
}

pub(super) fn no_maze(value: &[u8]) -> Error {
    Error::input(format!("{} is not one maze: a list of rows, or a string of lines", quote(value)))
}

/// Cells of one symbol are packed, so that a space among them is a cell.
fn is_packed(cell: &str) -> bool {
    cell.chars().count() == 1 && cell.parse::<u8>().is_err()
}

fn cell_text(cell: &Value) -> Option<String> {
    match cell {
        Value::Bool(is_wall) => Some(u8::from(*is_wall).to_string()),
        Value::Number(number) => {
            let text = number.to_string();
            let whole = integer(text.as_bytes()).map(|whole| whole.to_string());
            whole.or(Some(text).filter(|text| !text.contains('.')))
        }
        Value::String(symbol) => Some(symbol.clone()).filter(|symbol| !symbol.is_empty()),
        _ => None,
    }
}

/// Cells as a line of text.
pub(super) fn joined(cells: &[String]) -> String {
    cells.join(if cells.iter().all(|cell| is_packed(cell)) { "" } else { "," })
}

fn row_text(row: Value) -> Option<String> {
    let text = match row {
        Value::Array(cells) => joined(&cells.iter().map(cell_text).collect::<Option<Vec<_>>>()?),
        Value::String(text) => text,
        _ => return None,
    };
    Some(text).filter(|text| !text.is_empty())
}

/// `row_text` for a list of whole numbers, which is many times quicker for making no value of each.
fn whole_numbers(row: &str) -> Option<String> {
    let cells = row.strip_prefix('[')?.strip_suffix(']')?.as_bytes();
    let is_plain =
        cells.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | (byte == b',') | (byte == b' ')));
    let text = is_plain.then(|| cells.iter().copied().filter(|&byte| byte != b' ').collect())?;
    String::from_utf8(text).ok().filter(|text| !text.is_empty())
}
