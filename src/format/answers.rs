//! Answers to bytes: tab-separated fields, JSON Lines, or fields appended to the input row.

use std::str::FromStr;

use super::reader::Row;
use crate::direction::Direction;
use crate::error::{Error, Result};
use crate::maze::{Cell, Grid};
use crate::puzzle::Board;
use crate::solution::{Solution, Wants};

/// Something to print for each record.
///
/// ```
/// use fewest::run::Field;
/// assert_eq!("ways".parse::<Field>()?, Field::Ways);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// The fewest moves.
    Distance,
    /// The alphabetically first shortest solution.
    Moves,
    /// Every first move that begins a shortest solution.
    Next,
    /// How many shortest solutions a puzzle has.
    Ways,
    /// A puzzle's board as it was read.
    Board,
    /// How many cells a maze's path has.
    Cells,
    /// The cells of a maze's path.
    Path,
    /// The file and line where the record begins.
    Source,
}

impl Field {
    const ALL: [Self; 8] =
        [Self::Distance, Self::Moves, Self::Next, Self::Ways, Self::Board, Self::Cells, Self::Path, Self::Source];

    pub(crate) fn name(self) -> &'static str {
        ["distance", "moves", "next", "ways", "board", "cells", "path", "source"][self as usize]
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown = || Error::usage(format!("the fields are {}", Self::ALL.map(Self::name).join(", ")));
        Self::ALL.into_iter().find(|field| field.name() == text.trim()).ok_or_else(unknown)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Outcome<'a> {
    Solved(&'a Solution),
    Unsolvable,
    Unknown,
    Error(&'a Error),
}

/// Where a record stands in the input.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place<'a> {
    pub file: &'a str,
    pub line: u64,
    pub row: Option<&'a Row>,
}

/// The record that an answer is for.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Board(&'a Board),
    /// A maze, and the start of the path.
    Walk(&'a Grid, Cell),
    /// For fields that need no record.
    None,
}

pub(crate) struct Printer {
    pub fields: Vec<Field>,
    pub json: bool,
    pub tile_moves: bool,
    pub unsolvable: String,
    pub origin: usize,
}

#[inline]
pub(crate) fn push_number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// The line of a distance alone. Short ones come from a table, since their length is hard to predict.
#[inline]
pub(crate) fn push_distance(out: &mut Vec<u8>, distance: Option<u32>) {
    /// For -1 to 99: the line, and its length last.
    const LINES: [[u8; 4]; 101] = {
        let mut lines = [*b"-1\n\x03"; 101];
        let mut number = 0;
        while number < 100 {
            let (tens, units) = (b'0' + number / 10, b'0' + number % 10);
            lines[number as usize + 1] = if number < 10 { [units, b'\n', 0, 2] } else { [tens, units, b'\n', 3] };
            number += 1;
        }
        lines
    };
    if let Some(line) = LINES.get(distance.map_or(0, |distance| distance as usize + 1)) {
        let end = out.len() + usize::from(line[3]);
        out.extend_from_slice(line);
        out.truncate(end);
    } else {
        push_number(out, distance.unwrap_or_default());
        out.push(b'\n');
    }
}

impl Printer {
    pub fn wants(&self) -> Wants {
        let has = |field: Field| self.fields.contains(&field);
        Wants { moves: has(Field::Moves) || has(Field::Path), next: has(Field::Next), ways: has(Field::Ways) }
    }

    /// Whether a line is the distance or -1 and no more.
    pub fn is_plain(&self) -> bool {
        self.fields == [Field::Distance] && !self.json && self.unsolvable == "-1"
    }

    pub fn names(&self, row: &Row, out: &mut Vec<u8>) {
        out.extend_from_slice(&row.text);
        for field in &self.fields {
            out.push(row.delimiter);
            out.extend_from_slice(field.name().as_bytes());
        }
        out.push(b'\n');
    }

    pub fn print(&self, place: Place, subject: Subject, outcome: Outcome, out: &mut Vec<u8>) {
        if self.json {
            return self.object(place, subject, outcome, out);
        }
        if let Some(row) = place.row {
            out.extend_from_slice(&row.text);
        }
        for (index, &field) in self.fields.iter().enumerate() {
            if index > 0 || place.row.is_some() {
                out.push(place.row.map_or(b'\t', |row| row.delimiter));
            }
            let start = out.len();
            let text = |text: &str, out: &mut Vec<u8>| {
                if place.row.is_some() { push_for_spreadsheet(text, out) } else { push_on_one_line(text, out) }
            };
            match (field, subject, outcome) {
                (Field::Source, ..) => text(&format!("{}:{}", place.file, place.line), out),
                (Field::Board, Subject::Board(board), _) => {
                    push_list(board.tiles().iter().copied(), b' ', out, push_number)
                }
                (_, _, Outcome::Solved(solution)) => self.value(field, subject, solution, out),
                (_, _, Outcome::Unsolvable) => text(&self.unsolvable, out),
                (_, _, Outcome::Unknown) => out.extend_from_slice(b"unknown"),
                (_, _, Outcome::Error(_)) => out.extend_from_slice(b"error"),
            }
            if let Some(row) = place.row {
                quote_from(start, row.delimiter, out);
            }
        }
        out.push(b'\n');
    }

    fn object(&self, place: Place, subject: Subject, outcome: Outcome, out: &mut Vec<u8>) {
        let string = |text: String, out: &mut Vec<u8>| {
            out.extend_from_slice(serde_json::Value::from(text).to_string().as_bytes())
        };
        out.push(b'{');
        match outcome {
            Outcome::Unknown => out.extend_from_slice(b"\"unknown\":true"),
            Outcome::Error(error) => {
                out.extend_from_slice(b"\"error\":");
                string(error.to_string(), out);
            }
            _ => push_list(self.fields.iter().copied(), b',', out, |out, field| {
                out.push(b'"');
                out.extend_from_slice(field.name().as_bytes());
                out.extend_from_slice(b"\":");
                match (field, subject, outcome) {
                    (Field::Source, ..) => string(format!("{}:{}", place.file, place.line), out),
                    (Field::Board, Subject::Board(board), _) => {
                        enclose(b"[]", out, |out| push_list(board.tiles().iter().copied(), b',', out, push_number))
                    }
                    (Field::Moves | Field::Next, _, Outcome::Solved(solution)) => {
                        enclose(b"\"\"", out, |out| self.value(field, subject, solution, out))
                    }
                    (_, _, Outcome::Solved(solution)) => self.value(field, subject, solution, out),
                    _ => out.extend_from_slice(b"null"),
                }
            }),
        }
        out.extend_from_slice(b"}\n");
    }

    pub fn letter(&self, direction: Direction) -> u8 {
        if self.tile_moves { direction.opposite().letter() } else { direction.letter() }
    }

    fn value(&self, field: Field, subject: Subject, solution: &Solution, out: &mut Vec<u8>) {
        match (field, subject) {
            (Field::Distance, _) => push_number(out, solution.distance),
            (Field::Cells, _) => push_number(out, solution.distance + 1),
            (Field::Ways, _) => push_number(out, solution.ways),
            (Field::Moves, _) => out.extend(solution.moves.iter().map(|&direction| self.letter(direction))),
            (Field::Next, _) => {
                let start = out.len();
                out.extend(solution.next.iter().map(|&direction| self.letter(direction)));
                out[start..].sort_unstable();
            }
            (Field::Path, Subject::Walk(grid, start)) => {
                let cell = |out: &mut Vec<u8>, (row, col): Cell| {
                    push_list([row + self.origin, col + self.origin].into_iter(), b',', out, push_number)
                };
                let path = grid.path(start, &solution.moves);
                if self.json {
                    enclose(b"[]", out, |out| {
                        push_list(path, b',', out, |out, at| enclose(b"[]", out, |out| cell(out, at)))
                    });
                } else {
                    push_list(path, b' ', out, cell);
                }
            }
            (Field::Path | Field::Board | Field::Source, _) => {
                unreachable!("the field is checked against its command, or printed by the caller")
            }
        }
    }
}

fn push_list<T>(
    items: impl Iterator<Item = T>,
    separator: u8,
    out: &mut Vec<u8>,
    mut push: impl FnMut(&mut Vec<u8>, T),
) {
    for (index, item) in items.enumerate() {
        out.extend((index > 0).then_some(separator));
        push(out, item);
    }
}

fn enclose(&[open, close]: &[u8; 2], out: &mut Vec<u8>, push: impl FnOnce(&mut Vec<u8>)) {
    out.push(open);
    push(out);
    out.push(close);
}

/// Tabs and line ends are escaped, so that a record stays one line of so many fields.
fn push_on_one_line(text: &str, out: &mut Vec<u8>) {
    for byte in text.bytes() {
        if matches!(byte, b'\t' | b'\n' | b'\r') { out.extend(byte.escape_ascii()) } else { out.push(byte) }
    }
}

/// Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text.
fn push_for_spreadsheet(text: &str, out: &mut Vec<u8>) {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && text.contains(char::is_alphanumeric)
        && text.parse::<f64>().is_err();
    out.extend(is_formula.then_some(b'\''));
    out.extend_from_slice(text.as_bytes());
}

/// Quotes the field that begins at `start`, if CSV needs that.
fn quote_from(start: usize, delimiter: u8, out: &mut Vec<u8>) {
    if out[start..].iter().any(|&byte| byte == delimiter || matches!(byte, b'"' | b'\n' | b'\r')) {
        let field = out.split_off(start);
        enclose(b"\"\"", out, |out| {
            out.extend(field.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'))))
        });
    }
}
