//! Mazes as lists in source code or in JSON, however they are broken into lines.
//!
//! ```text
//! file = { [ name "=" ] list [ ";" ] }          with comments after // or #
//! list = maze | "[" maze { "," maze } "]"
//! maze = "[" string { "," string } "]" | "[" row { "," row } "]" | row
//! row  = "[" cell { "," cell } "]"
//! ```

use std::sync::Arc;

use fewest_core::Error;
use fewest_core::Result;
use fewest_core::system::memory::{extend, push};

use super::field::{FieldReader, RowText, is_one_symbol};
use super::flat::Unsized;
use super::record::MazeRecord;
use super::settings::Settings;
use crate::format::reader::{Item, Items};
use crate::format::text::{assigned_list, quote};

/// A list of mazes, their rows, and the cells.
const DEEPEST: usize = 3;

pub(super) struct Listing {
    reader: Box<FieldReader>,
    has_numbers: bool,
    /// The line of each bracket that is open.
    open: Vec<u64>,
    /// The items of the innermost list, whether all were in quotes, and whether any is more than one symbol.
    cells: RowText,
    are_quoted: bool,
    has_long_item: bool,
    /// The finished rows of a maze, and how many brackets are open between them.
    rows: Vec<u8>,
    rows_depth: usize,
    is_just_opened: bool,
}

/// Whether a file's first line begins a list that the reader of lines does not take.
pub(super) fn opens(line: &[u8], has_numbers: bool) -> bool {
    let mut marks = line.iter().filter(|byte| !byte.is_ascii_whitespace());
    match (marks.next(), marks.next(), marks.next()) {
        (Some(b'['), Some(b'['), Some(b'[') | None) => true,
        (Some(b'['), Some(b'['), Some(&quote @ (b'"' | b'\''))) | (Some(b'['), Some(&quote @ (b'"' | b'\'')), _) => {
            let strings = || line.split(move |&byte| byte == quote).skip(1).step_by(2);
            let has_rows = !has_numbers && strings().any(|text| String::from_utf8_lossy(text).chars().count() > 1);
            has_rows && (strings().count() > 1 || !line.contains(&b']'))
        }
        _ => assigned_list(line).is_some(),
    }
}

/// The same for the line under a lone `[`.
pub(super) fn goes_on(line: &[u8], has_numbers: bool) -> bool {
    line.trim_ascii_start().first().is_some_and(|byte| b"\"'".contains(byte))
        || opens(&[b"[", line].concat(), has_numbers)
}

impl Listing {
    pub fn new(settings: Arc<Settings>) -> Box<Self> {
        Box::new(Self {
            has_numbers: settings.flags.numbers,
            reader: FieldReader::new(settings, Unsized::Row),
            open: Vec::new(),
            cells: RowText::default(),
            has_long_item: false,
            are_quoted: true,
            rows: Vec::new(),
            rows_depth: 0,
            is_just_opened: false,
        })
    }

    pub fn line(&mut self, text: &[u8], number: u64, out: &mut Items<MazeRecord>) {
        let mut rest = assigned_list(text).filter(|_| self.open.is_empty()).unwrap_or(text);
        while !rest.is_empty() {
            match self.token(rest, number, out) {
                Ok(length) => rest = &rest[length..],
                Err(error) => return out.push(Item::fatal(number, error)),
            }
        }
    }

    pub fn end(&self, out: &mut Items<MazeRecord>) {
        out.extend(
            self.open.last().map(|&line| Item::fatal(line, Error::input("a bracket opens here and never closes"))),
        );
    }

    /// Takes the first token of `text`, and returns its length.
    fn token(&mut self, text: &[u8], number: u64, out: &mut Items<MazeRecord>) -> Result<usize> {
        let is_among_bare_cells = self.is_just_opened || !self.are_quoted;
        let is_comment = text.starts_with(b"//") || (text[0] == b'#' && (!is_among_bare_cells || self.open.len() < 2));
        let has_rows_beside = !self.rows.is_empty() && self.open.len() != self.rows_depth + 1;
        match text[0] {
            _ if is_comment => return Ok(text.len()),
            b' ' | b'\t' | b',' | b';' => {}
            b'[' if self.open.len() < DEEPEST && self.cells.is_empty() && (self.rows.is_empty() || has_rows_beside) => {
                self.open.push(number);
                self.is_just_opened = true;
            }
            b']' if !self.open.is_empty() && !self.is_just_opened => self.close(out)?,
            b'[' | b']' => return Err(unexpected(text)),
            _ if self.open.is_empty() || has_rows_beside => return Err(unexpected(text)),
            b'"' | b'\'' => return self.string(text),
            _ => return self.word(text),
        }
        Ok(1)
    }

    fn string(&mut self, text: &[u8]) -> Result<usize> {
        let mut string = Vec::new();
        let mut bytes = text.iter().enumerate().skip(1);
        while let Some((place, &byte)) = bytes.next() {
            if byte == text[0] && string.is_empty() {
                return Err(Error::input("a row of the maze is an empty string"));
            } else if byte == text[0] {
                self.is_just_opened = false;
                self.has_long_item |= !is_one_symbol(&string);
                return self.cells.push(&string).map(|()| place + 1);
            }
            string.extend(if byte == b'\\' { bytes.next().map(|(_, &escaped)| escaped) } else { Some(byte) });
        }
        Err(Error::input(format!("the string {} does not close on its line", quote(text))))
    }

    fn word(&mut self, text: &[u8]) -> Result<usize> {
        let length = text.iter().take_while(|byte| !b" \t,;[]".contains(byte)).count();
        self.is_just_opened = false;
        self.are_quoted = false;
        self.cells.push(&text[..length]).map(|()| length)
    }

    fn close(&mut self, out: &mut Items<MazeRecord>) -> Result<()> {
        let line = self.open.pop().unwrap_or_default();
        let cells = std::mem::take(&mut self.cells);
        let are_quoted = std::mem::replace(&mut self.are_quoted, true);
        let are_rows = std::mem::take(&mut self.has_long_item) && are_quoted && !self.has_numbers;
        if are_rows && self.rows.is_empty() {
            let rows = cells.into_lines();
            out.push(Item::of(line, self.reader.rows(&rows, &rows)));
        } else if !cells.is_empty() && self.open.is_empty() {
            out.push(Item::of(line, self.reader.flat(&cells.into_line())));
        } else if !cells.is_empty() {
            self.rows_depth = self.open.len();
            extend(&mut self.rows, &cells.into_line()).and_then(|()| push(&mut self.rows, b'\n'))?;
        } else if !self.rows.is_empty() {
            let rows = std::mem::take(&mut self.rows);
            out.push(Item::of(line, self.reader.rows(&rows, &rows)));
        }
        Ok(())
    }
}

fn unexpected(text: &[u8]) -> Error {
    Error::input(format!("{} is not expected here in a list of rows", quote(text)))
}
