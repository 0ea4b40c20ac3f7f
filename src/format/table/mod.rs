//! Picks the board or the maze out of a row of a table.
//!
//! ```text
//! table = { title } [ header ] { row }        a row runs on while a quote in it is open
//! ```
//!
//! A row is cut by `csv`. Only if that gives more fields than the header has, or there is no
//! header, is a list of numbers in brackets one field.

mod header;

use std::ops::{Range, RangeInclusive};

use crate::format::remark::Remark;
use fewest_core::Result;
use fewest_core::puzzle::written::Spelling;
use fewest_core::{Error, message};

use crate::format::csv::cut;
use crate::format::text::{counted, is_delimiter, number, plain, quote};
use crate::vector::columns::{Part, Pattern};

pub(super) static SHIFTED: Remark = Remark(
    "some rows have more fields than the header has names, so their columns may be shifted; quote the fields that hold the delimiter, or give `--column` a number",
);

#[derive(Clone, Debug)]
pub(crate) enum Column {
    Name(String),
    /// Counted from 0.
    Places(RangeInclusive<usize>),
}

impl Column {
    /// Reads `NAME`, `N` or `N-M`, counted from 1.
    pub fn parse(text: &str) -> Result<Self> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (number(first.as_bytes()), number(last.as_bytes())) {
            (Some(first), Some(last)) if (1..=last).contains(&first) => {
                Ok(Self::Places(first as usize - 1..=last as usize - 1))
            }
            (Some(_), Some(_)) => Err(Error::usage(message!(
                "`--column {}` is no column; they count from 1, and a range runs upward",
                text
            ))),
            _ if text.trim().is_empty() => Err(Error::usage(message!("`--column` needs a name, a number or a range"))),
            _ => Ok(Self::Name(text.trim().into())),
        }
    }
}

/// What a field looks like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Looks {
    Record,
    Title,
    Other,
}

/// In the order tried. A space stands for any run of white space.
const DELIMITERS: [u8; 5] = *b"\t;,| ";

/// `named` is how many fields the header has, if there is one.
fn spans(row: &[u8], delimiter: u8, named: Option<usize>) -> Vec<Range<usize>> {
    let cut = cut(row, delimiter);
    if named.is_some_and(|named| cut.fields.len() <= named) {
        cut.fields
    } else {
        cut.with_lists_joined(row, delimiter)
    }
}

pub(super) fn split(row: &[u8], delimiter: u8) -> impl Iterator<Item = &[u8]> {
    spans(row, delimiter, None).into_iter().map(|span| &row[span])
}

/// The record's fields of a row.
pub(super) struct Picked {
    /// Joined, and with their quotes.
    pub text: Vec<u8>,
    /// Whether the row has values past the header's last name, so that its fields may be shifted.
    pub is_too_long: bool,
}

/// A row whose quoted field runs on.
#[derive(Clone)]
struct Open {
    text: Vec<u8>,
    line: u64,
    /// The delimiter under which it is open.
    delimiter: u8,
}

/// The delimiter that cuts a row into the most fields, or a space.
pub(super) fn own_delimiter(row: &[u8]) -> u8 {
    let counts = DELIMITERS[..3].iter().rev().map(|&delimiter| (split(row, delimiter).count(), delimiter));
    counts.filter(|&(fields, _)| fields > 1).max_by_key(|&(fields, _)| fields).map_or(b' ', |(_, delimiter)| delimiter)
}

pub(super) fn is_empty(row: &[u8], delimiter: Option<u8>) -> bool {
    plain(row, &mut Vec::new()).iter().all(|&byte| is_delimiter(byte) || Some(byte) == delimiter)
}

#[derive(Clone)]
pub(super) struct Columns {
    column: Column,
    /// What a record is called.
    noun: &'static str,
    /// The header row.
    names: Vec<u8>,
    given_delimiter: Option<u8>,
    /// The delimiter and the record's places, from the header or the first row.
    found: Option<(u8, RangeInclusive<usize>)>,
    has_header: bool,
    /// The fields of the header, or of the row that `--header names` skipped.
    named: Option<usize>,
    /// The column that would have the name, if its header were read as Windows-1252.
    foreign: Option<usize>,
    /// Whether the name was seen as the key of a JSON object.
    is_json_key: bool,
    has_empty_blank: bool,
    /// What stands between the fields of a board.
    joint: u8,
    /// The filled fields of the last title. A header under a title has more; a bad row under a header has not.
    title_fields: usize,
    open: Option<Open>,
}

impl Columns {
    pub fn new(column: Column, noun: &'static str, spelling: &Spelling) -> Self {
        Self {
            column,
            noun,
            names: Vec::new(),
            given_delimiter: spelling.delimiter,
            found: None,
            has_header: false,
            named: None,
            foreign: None,
            is_json_key: false,
            has_empty_blank: spelling.has_empty_blank(),
            joint: if spelling.has_space_blank() { b',' } else { b' ' },
            title_fields: 0,
            open: None,
        }
    }

    /// Takes a row as the one that names the columns.
    pub fn set_names(&mut self, row: &[u8]) {
        self.names = row.to_vec();
        self.named = self.delimiter().map(|delimiter| cut(row, delimiter).fields.len());
    }

    /// How many fields a row lacks beside the header.
    pub fn lacking(&self, row: &[u8]) -> usize {
        let counts =
            self.named.zip(self.delimiter()).map(|(named, delimiter)| (named, spans(row, delimiter, self.named).len()));
        counts.map_or(0, |(named, fields)| named.saturating_sub(fields))
    }

    /// The pattern of rows that have as many fields as this one. Its record goes with the byte that ends
    /// it. `ends` are the columns of a maze's start and goal, and `whole` is the row with its line end.
    pub fn pattern(&self, row: &[u8], ends: &[Option<Self>], whole: &[u8]) -> Option<Pattern> {
        let (delimiter, places) = self.found.clone()?;
        let fields = cut(row, delimiter).fields;
        if fields != spans(row, delimiter, self.named) || self.named.is_some_and(|named| named != fields.len()) {
            return None;
        }
        let record = fields.get(*places.start())?.start..fields.get(*places.end())?.end + 1;
        let stops = if self.named.is_some() { [delimiter; 3] } else { [delimiter, b'[', b'('] };
        let mut pattern = Pattern { parts: Vec::new(), record, ends: Vec::new() };
        for (place, field) in
            fields.iter().enumerate().filter(|(place, _)| place <= places.start() || place > places.end())
        {
            let is_here =
                |end: &Option<Self>| end.as_ref().is_some_and(|end| end.found == Some((delimiter, place..=place)));
            pattern.parts.extend((delimiter == b' ').then_some(Part::Spaces));
            if place == *places.start() {
                pattern.parts.push(Part::Record(pattern.record.len()));
            } else if let Some(end) = ends.iter().position(is_here) {
                pattern.parts.extend(Part::cell(&whole[field.clone()])?);
                pattern.parts.extend(Part::literals(&whole[field.end..=field.end]));
                pattern.ends.push(end);
            } else {
                pattern.parts.push(Part::Field { stops, end: whole[field.end] });
            }
        }
        pattern.parts.extend(Part::literals(&whole[fields.last()?.end + 1..]));
        (pattern.ends.len() == ends.iter().flatten().count()).then_some(pattern)
    }

    pub fn fork(&self) -> Self {
        Self { open: None, ..self.clone() }
    }

    pub fn is_by_name(&self) -> bool {
        matches!(self.column, Column::Name(_))
    }

    pub fn has_header(&self) -> bool {
        self.has_header
    }

    pub fn delimiter(&self) -> Option<u8> {
        self.found.as_ref().map(|(delimiter, _)| *delimiter)
    }

    pub fn open_row(&self) -> Option<u64> {
        self.open.as_ref().map(|open| open.line)
    }

    pub fn describe(&self) -> String {
        let Some((delimiter, places)) = &self.found else { return "in a table".into() };
        let last = if places.start() == places.end() { String::new() } else { format!("-{}", places.end() + 1) };
        format!("in column {}{last} of a table cut at {}", places.start() + 1, quote(&[*delimiter]))
    }

    /// Adds a line to the row, and returns the row and its first line once no quote is open.
    pub fn join(&mut self, line: &[u8], ending: &[u8], number: u64, limit: usize) -> Result<Option<(Vec<u8>, u64)>> {
        let (mut text, first, open_under) = match self.open.take() {
            None => (line.to_vec(), number, self.opening_delimiter(line)),
            Some(Open { mut text, line: first, delimiter }) => {
                text.extend_from_slice(line);
                (text, first, Some(delimiter).filter(|_| cut(&[b"\"", line].concat(), delimiter).is_open))
            }
        };
        if text.len() > limit {
            return Err(Error::limit(format!(
                "a quote opens in this row, which then runs past the limit of {} MiB",
                limit >> 20
            ))
            .at(first));
        }
        let Some(delimiter) = open_under else { return Ok(Some((text, first))) };
        text.extend_from_slice(ending);
        self.open = Some(Open { text, line: first, delimiter });
        Ok(None)
    }

    /// The delimiter under which a line leaves a quote open. Until the table's is known, any may.
    fn opening_delimiter(&self, line: &[u8]) -> Option<u8> {
        memchr::memchr(b'"', line)?;
        let known =
            self.delimiter().filter(|&delimiter| delimiter != b' ' || self.title_fields == 0).or(self.given_delimiter);
        let is_tried = |&delimiter: &u8| {
            known.map_or_else(|| delimiter != b' ' || own_delimiter(line) == b' ', |known| known == delimiter)
        };
        DELIMITERS.into_iter().chain(known).filter(is_tried).find(|&delimiter| cut(line, delimiter).is_open)
    }

    pub fn pick(&self, row: &[u8]) -> Result<Picked> {
        match &self.found {
            Some((delimiter, places)) => self.pick_at(row, *delimiter, places),
            None => Err(self.no_such_name(row)),
        }
    }

    /// The field as an answer to be judged.
    pub fn answer(&self, row: &[u8]) -> Result<Box<[u8]>> {
        Ok(unquoted(&self.pick(row)?.text).into())
    }

    /// Another column of the table, once its header has been read.
    pub fn beside(&self, column: &Column) -> Result<Self> {
        let mut other =
            Self { column: column.clone(), given_delimiter: self.delimiter(), noun: "field", ..self.fork() };
        other.found = match column {
            Column::Name(name) => Some(other.find(name, &self.names)?.ok_or_else(|| other.no_such_name(&self.names))?),
            Column::Places(places) => self.delimiter().zip(Some(places.clone())),
        };
        Ok(other)
    }

    fn pick_at(&self, row: &[u8], delimiter: u8, places: &RangeInclusive<usize>) -> Result<Picked> {
        let mut scratch = Vec::new();
        let row = plain(row, &mut scratch);
        let named = self.named.filter(|_| Some(delimiter) == self.delimiter());
        let fields = spans(row, delimiter, named);
        let Some(picked) = fields.get(places.clone()) else {
            return Err(Error::input(message!(
                "the row has {}, and the {} is in column {}; check `--column` and `--delimiter`",
                counted(fields.len(), "column"),
                self.noun,
                places.end().saturating_add(1)
            )));
        };
        let mut text = Vec::with_capacity(64);
        for field in picked.iter().map(|span| &row[span.clone()]) {
            text.extend_from_slice(if self.has_empty_blank && picked.len() > 1 && is_empty(field, None) {
                b"0"
            } else {
                field
            });
            text.push(self.joint);
        }
        text.pop();
        let surplus = named.and_then(|named| fields.get(named..)).unwrap_or_default();
        Ok(Picked { text, is_too_long: surplus.iter().any(|span| !is_empty(&row[span.clone()], None)) })
    }
}

/// A field as it was meant: without its quotes, and with those inside it single.
pub(super) fn unquoted(field: &[u8]) -> Vec<u8> {
    match field.trim_ascii() {
        [b'"', inner @ .., b'"'] => {
            let mut is_second = false;
            let is_kept = |&byte: &u8| {
                is_second = byte == b'"' && !is_second;
                byte != b'"' || is_second
            };
            inner.iter().copied().filter(is_kept).collect()
        }
        _ => field.to_vec(),
    }
}

pub(crate) fn checked_delimiter(delimiter: char) -> Result<u8> {
    if (delimiter.is_ascii_punctuation() || " \t\x01\x1f".contains(delimiter)) && delimiter != '"' {
        return Ok(delimiter as u8);
    }
    Err(Error::usage(message!("`--delimiter` takes one ASCII character that is no letter, digit or quote")))
}
