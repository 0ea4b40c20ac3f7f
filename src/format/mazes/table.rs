//! Mazes in a column of a table, with their ends in others.

use std::sync::Arc;

use fewest_core::Error;
use fewest_core::Result;
use fewest_core::maze::Cell;
use fewest_core::puzzle::written::Spelling;

use super::ends::MazeRecord;
use super::field::FieldReader;
use super::flat::Unsized;
use super::json;
use super::settings::{Keys, Settings};
use crate::format::preamble::Preamble;
use crate::format::reader::{Body, Item, Items, Joint, LONG_LINE, Row};
use crate::format::table::{Column, Columns, Looks, SHIFTED, is_empty, unquoted};
use crate::format::text::{fields, is_missing_value, reads_as_title};
use crate::vector::columns::Pattern;

pub(super) struct Table {
    settings: Arc<Settings>,
    keys: Keys,
    pub columns: Columns,
    /// The columns of the start, the goal and the answer, from the first record on.
    others: Option<[Option<Columns>; 3]>,
    pub preamble: Preamble,
    /// Whether a byte-order mark is still to be put back before the first row that is kept.
    owes_mark: bool,
    reader: Box<FieldReader>,
}

fn columns(keys: &Keys, delimiter: Option<u8>) -> Result<Columns> {
    let spelling = Spelling { delimiter, ..Spelling::default() };
    Ok(Columns::new(Column::parse(&keys.maze)?, "maze", &spelling))
}

impl Table {
    pub fn new(settings: Arc<Settings>, keys: Keys, has_mark: bool) -> Result<Box<Self>> {
        Ok(Box::new(Self {
            columns: columns(&keys, settings.delimiter)?,
            keys,
            others: None,
            preamble: Preamble::default(),
            owes_mark: has_mark,
            reader: FieldReader::new(settings.clone(), Unsized::Square),
            settings,
        }))
    }

    pub fn is_at_rest(&self) -> bool {
        self.others.is_some() && self.columns.open_row().is_none()
    }

    pub fn fork(&self) -> Option<Box<Self>> {
        Some(Box::new(Self {
            settings: self.settings.clone(),
            keys: self.keys.clone(),
            columns: self.columns.fork(),
            others: Some(self.others.clone()?),
            preamble: Preamble::default(),
            owes_mark: false,
            reader: self.reader.fork(),
        }))
    }

    /// As `Columns::pattern`.
    pub fn pattern(&self, row: &[u8], whole: &[u8]) -> Option<Pattern> {
        self.columns.pattern(row, &self.others.as_ref()?[..2], whole)
    }

    pub fn line(&mut self, text: &[u8], ending: &[u8], number: u64, out: &mut Items<MazeRecord>) {
        let read = match self.columns.join(text, ending, number, LONG_LINE) {
            Ok(Some((row, first))) => self.row(&row, first, out).map_err(|error| error.at(first)),
            Ok(None) => Ok(()),
            Err(error) => Err(error),
        };
        out.extend(read.err().map(|error| Item::fatal(number, error)));
    }

    pub fn end(&mut self, out: &mut Items<MazeRecord>) {
        if let Some(line) = self.columns.open_row() {
            out.push(Item::fatal(line, Error::input("a quote opens in this row and never closes")));
        } else if self.others.is_none() && (self.columns.has_header() || self.preamble.has_names) {
            self.announce_header(out);
        } else if self.others.is_none() {
            out.extend(self.columns.missing(&self.preamble).or_else(|| self.preamble.alone("maze")));
        }
    }

    fn row(&mut self, row: &[u8], number: u64, out: &mut Items<MazeRecord>) -> Result<()> {
        if is_empty(row, self.settings.delimiter) && !is_missing_value(row) {
            return Ok(());
        }
        if self.others.is_none() && self.skips_preamble(row, number, out)? {
            return Ok(());
        }
        let record = self.record(row);
        out.push(Item { row: self.kept(row), ..Item::of(number, record) });
        Ok(())
    }

    /// Deals with a row above the first record. Returns false if it is that record.
    fn skips_preamble(&mut self, row: &[u8], number: u64, out: &mut Items<MazeRecord>) -> Result<bool> {
        let Settings { flags, alphabet, delimiter: given, .. } = &*self.settings;
        if let Some(delimiter) = Preamble::separator(row, number) {
            self.columns = columns(&self.keys, given.or(Some(delimiter)))?;
            return Ok(true);
        }
        let looks = |field: &[u8]| {
            let is_rows = field.split(|byte| b"\r\n/".contains(byte)).all(|row| alphabet.reads_as_row(row));
            if is_rows && field.len() > 2 {
                Looks::Record
            } else if !is_rows
                && reads_as_title(field)
                && field.iter().any(u8::is_ascii_alphabetic)
                && !field.iter().any(|byte| b"#.*[".contains(byte))
            {
                Looks::Title
            } else {
                Looks::Other
            }
        };
        let is_named = self.preamble.takes_names(flags.header);
        if self.columns.is_header(row, flags.header, &looks)? || is_named {
            if is_named {
                self.columns.set_names(row);
            }
            if !self.preamble.add(number, row) {
                out.push(self.preamble.overflow(number, "maze"));
            }
            return Ok(true);
        }
        self.announce_header(out);
        let beside =
            |key: &Option<String>| key.as_ref().map(|key| self.columns.beside(&Column::parse(key)?)).transpose();
        self.others = Some([beside(&self.keys.ends[0])?, beside(&self.keys.ends[1])?, beside(&self.keys.answer)?]);
        Ok(false)
    }

    fn announce_header(&mut self, out: &mut Items<MazeRecord>) {
        let is_expected = self.preamble.has_names || self.columns.is_by_name();
        out.extend(self.preamble.note().filter(|_| !is_expected || self.preamble.titles.len() > 1));
        if let Some((line, names)) = self.preamble.titles.pop().filter(|_| is_expected || self.columns.has_header()) {
            out.extend(self.kept(&names).map(|row| Item { line, body: Body::Names, row: Some(row) }));
        }
    }

    /// The row as fields are appended to it, if they are.
    fn kept(&mut self, row: &[u8]) -> Option<Box<Row>> {
        if !self.settings.keeps_rows {
            return None;
        }
        let delimiter = self.columns.delimiter().filter(|&delimiter| delimiter != b' ').unwrap_or(b'\t');
        let mark = if std::mem::take(&mut self.owes_mark) { "\u{feff}" } else { "" };
        // The answer must stand under its name.
        let padding = vec![delimiter; self.columns.lacking(row)];
        Some(Box::new(Row { text: [mark.as_bytes(), row, &padding].concat(), joint: Joint::Delimiter(delimiter) }))
    }

    fn record(&mut self, row: &[u8]) -> Result<MazeRecord> {
        let mut ends = [None; 2];
        for (end, columns) in ends.iter_mut().zip(self.others.iter().flatten()) {
            *end = columns.as_ref().map(|columns| self.cell(&columns.pick(row)?.text)).transpose()?;
        }
        self.reader.set_ends(ends);
        let picked = self.columns.pick(row)?;
        let mut record = self.reader.field(&unquoted(&picked.text))?;
        if let Some([.., Some(answers)]) = &self.others {
            record.answer = Some(answers.answer(row)?);
        }
        record.doubt = record.doubt.or(picked.is_too_long.then_some(&SHIFTED));
        Ok(record)
    }

    /// Two numbers in any brackets or none, or an object as JSON has it.
    fn cell(&self, field: &[u8]) -> Result<Cell> {
        let text = String::from_utf8_lossy(&unquoted(field)).replace('\'', "\"");
        let coordinates = self.settings.ends.coordinates;
        if text.trim_start().starts_with('{') {
            return json::cell(&text, coordinates);
        }
        let bare = text.replace(['(', ')', '[', ']'], " ");
        let numbers = Vec::from_iter(fields(bare.as_bytes()).map(String::from_utf8_lossy));
        json::cell(&format!("[{}]", numbers.join(", ")), coordinates)
    }
}
