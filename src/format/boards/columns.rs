//! Picks the board out of a row of a table.
//!
//! Rows are cut here and not by a CSV crate, because a run of spaces is one delimiter, a list in
//! brackets is one field, and the row must be kept as it was written.

use std::ops::RangeInclusive;

use super::Settings;
use super::scan::Scan;
use crate::error::{Error, Result};
use crate::format::reader::{Header, Item};
use crate::format::readings::Titles;
use crate::format::text::{counted, is_delimiter, number, plain, quote, reads_as_title};

/// In the order tried. A space stands for any run of white space.
const DELIMITERS: [u8; 5] = *b"\t;,| ";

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
            (Some(_), Some(_)) => {
                Err(Error::usage(format!("--column {text} is no column; they count from 1, and a range runs upward")))
            }
            _ if text.trim().is_empty() => Err(Error::usage("--column needs a name, a number or a range")),
            _ => Ok(Self::Name(text.trim().into())),
        }
    }
}

/// The length of the first field, and whether a quote in it is still open.
fn field_length(row: &[u8], is_end: impl Fn(u8) -> bool) -> (usize, bool) {
    let opener = row.iter().position(|&byte| byte != b' ').map(|at| row[at]);
    let is_list = matches!(opener, Some(b'[' | b'('));
    let (mut is_quoted, mut depth, mut first_end) = (false, 0, None);
    for (at, &byte) in row.iter().enumerate() {
        match byte {
            b'"' if opener == Some(b'"') => is_quoted = !is_quoted,
            b'[' | b'(' if is_list => depth += 1,
            b']' | b')' if is_list => depth -= 1,
            _ if is_end(byte) && !is_quoted && depth <= 0 => return (at, false),
            _ if is_end(byte) => first_end = first_end.or(Some(at)),
            _ => {}
        }
    }
    // A bracket that never closes was only text.
    (first_end.filter(|_| depth > 0).unwrap_or(row.len()), is_quoted)
}

/// The fields of a row as they are written, each with whether its quote is still open.
fn cut(row: &[u8], delimiter: u8) -> impl Iterator<Item = (&[u8], bool)> {
    let mut rest = Some(row);
    let fields = std::iter::from_fn(move || {
        let row = if delimiter == b' ' { Some(rest?.trim_ascii_start()).filter(|row| !row.is_empty())? } else { rest? };
        // No board's list is longer, and the cap keeps a row of open brackets linear.
        let is_list = matches!(row.trim_ascii_start().first(), Some(b'[' | b'('));
        let near = if is_list { &row[..row.len().min(4096)] } else { row };
        let is_end = |byte: u8| byte == delimiter || (delimiter == b' ' && byte == b'\t');
        let (length, is_open) = match field_length(near, is_end) {
            (length, _) if length == near.len() && length < row.len() => {
                (row.iter().position(|&byte| is_end(byte)).unwrap_or(row.len()), false)
            }
            found => found,
        };
        rest = row.get(length + 1..);
        Some((&row[..length], is_open))
    });
    fields.take(1 << 16)
}

pub(super) fn split(row: &[u8], delimiter: u8) -> impl Iterator<Item = &[u8]> {
    cut(row, delimiter).map(|(field, _)| field)
}

/// The delimiter that cuts a row into the most fields, or a space.
pub(super) fn own_delimiter(row: &[u8]) -> u8 {
    let counts = DELIMITERS[..3].iter().rev().map(|&delimiter| (split(row, delimiter).count(), delimiter));
    counts.filter(|&(fields, _)| fields > 1).max_by_key(|&(fields, _)| fields).map_or(b' ', |(_, delimiter)| delimiter)
}

pub(super) fn is_empty(row: &[u8], delimiter: Option<u8>) -> bool {
    plain(row, &mut Vec::new()).iter().all(|&byte| is_delimiter(byte) || Some(byte) == delimiter)
}

fn name_of(field: &[u8]) -> String {
    String::from_utf8_lossy(plain(field, &mut Vec::new())).trim().trim_matches('"').trim().replace("\"\"", "\"")
}

#[derive(Clone)]
pub(super) struct Columns {
    column: Column,
    given_delimiter: Option<u8>,
    /// The delimiter and the board's places, from the header or the first row.
    found: Option<(u8, RangeInclusive<usize>)>,
    has_header: bool,
    /// The filled fields of the last title. A header under a title has more; a bad row under a header has not.
    title_fields: usize,
    /// A row whose quoted field runs on, and its first line.
    open: Option<(Vec<u8>, u64)>,
}

impl Columns {
    pub fn new(column: Column, given_delimiter: Option<u8>) -> Self {
        Self { column, given_delimiter, found: None, has_header: false, title_fields: 0, open: None }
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
        self.open.as_ref().map(|(_, line)| *line)
    }

    pub fn describe(&self) -> String {
        let Some((delimiter, places)) = &self.found else { return "in a table".into() };
        let last = if places.start() == places.end() { String::new() } else { format!("-{}", places.end() + 1) };
        format!("in column {}{last} of a table cut at {}", places.start() + 1, quote(&[*delimiter]))
    }

    /// Adds a line to the row, and returns the row and its first line once no quote is open.
    pub fn join(&mut self, line: &[u8], number: u64, limit: usize) -> Result<Option<(Vec<u8>, u64)>> {
        let delimiter = self.delimiter().or(self.given_delimiter);
        let is_open = |text: &[u8]| {
            text.contains(&b'"')
                && cut(text, delimiter.unwrap_or_else(|| own_delimiter(text)))
                    .last()
                    .is_some_and(|(_, is_open)| is_open)
        };
        let (row, first, stays_open) = match self.open.take() {
            None => (line.to_vec(), number, is_open(line)),
            Some((mut row, first)) => {
                row.push(b'\n');
                row.extend_from_slice(line);
                (row, first, is_open(&[b"\"", line].concat()))
            }
        };
        if row.len() > limit {
            return Err(Error::limit("a quote opens in this row, which then runs past the limit of 1 MiB").at(first));
        }
        if stays_open {
            self.open = Some((row, first));
            return Ok(None);
        }
        Ok(Some((row, first)))
    }

    fn delimiters(&self) -> Vec<u8> {
        self.given_delimiter.map_or(DELIMITERS.to_vec(), |delimiter| vec![delimiter])
    }

    /// Whether a row above the first board is a title or the header. It learns the delimiter.
    pub fn is_header(&mut self, row: &[u8], settings: &Settings) -> Result<bool> {
        let places = match &self.column {
            Column::Name(name) => {
                // A title may hold the name too, so the last line that does is the header.
                let found = self
                    .find(name, row)?
                    .filter(|_| !self.has_header || self.pick(row).map_or(true, |picked| reads_as_title(&picked)));
                let is_header = found.is_some();
                self.found = found.or(self.found.take());
                self.has_header |= is_header;
                return if self.has_header {
                    Ok(is_header)
                } else if reads_as_title(row) {
                    Ok(true)
                } else {
                    Err(self.no_such_name(row))
                };
            }
            Column::Places(places) => places.clone(),
        };
        // The delimiter under which the column is a board wins; failing that, the first that reaches it.
        let mut scan = Scan::default();
        let picks = self
            .delimiters()
            .into_iter()
            .filter_map(|delimiter| Some((delimiter, pick(row, delimiter, &places).ok()?)));
        let rated = picks.map(|(delimiter, picked)| {
            scan.read(&picked, settings);
            let is_board = scan.bad.is_none() && scan.cells.len() >= 4 && (settings.pairs || scan.is_distinct());
            let is_cut = split(row, delimiter).nth(1).is_some();
            let is_title = scan.bad.is_some() && reads_as_title(&picked);
            // Cutting a lone board at its own commas or spaces is the last resort.
            (
                if is_board {
                    0
                } else if Some(delimiter) == self.delimiter() {
                    1
                } else {
                    3 - u8::from(is_cut)
                } * 2
                    + u8::from(!is_cut),
                delimiter,
                is_title,
            )
        });
        let may_skip = settings.header != Some(Header::None);
        let Some((_, delimiter, is_title)) = rated.min_by_key(|(rating, ..)| *rating) else {
            self.found.get_or_insert((self.given_delimiter.unwrap_or_else(|| own_delimiter(row)), places));
            return Ok(may_skip && reads_as_title(row));
        };
        let filled = split(row, delimiter).filter(|field| !is_empty(field, None)).count();
        let is_header = may_skip && is_title && filled > self.title_fields;
        // A spreadsheet pads a title with empty fields.
        let is_padded_title = may_skip
            && !self.has_header
            && filled == 1
            && !is_title
            && pick(row, delimiter, &places).is_ok_and(|picked| is_empty(&picked, None))
            && reads_as_title(row);
        self.found = Some((delimiter, places));
        if is_header {
            (self.has_header, self.title_fields) = (true, filled);
        }
        Ok(is_header || is_padded_title)
    }

    fn find(&self, name: &str, row: &[u8]) -> Result<Option<(u8, RangeInclusive<usize>)>> {
        // A word in a title such as "state of play" is no column, so spaces count only if they are all there is.
        let tried = self
            .delimiters()
            .into_iter()
            .filter(|&delimiter| delimiter != b' ' || self.given_delimiter.is_some() || own_delimiter(row) == b' ');
        for is_exact in [true, false] {
            for delimiter in tried.clone() {
                let is_match = |field: &[u8]| {
                    if is_exact { name_of(field) == name } else { name_of(field).eq_ignore_ascii_case(name) }
                };
                let places: Vec<usize> = split(row, delimiter)
                    .enumerate()
                    .filter(|(_, field)| is_match(field))
                    .map(|(place, _)| place)
                    .collect();
                match places[..] {
                    [] => {}
                    [place] => return Ok(Some((delimiter, place..=place))),
                    [first, second, ..] => {
                        return Err(Error::input(format!(
                            "columns {} and {} are both named {}; give --column a number",
                            first + 1,
                            second + 1,
                            quote(name.as_bytes())
                        )));
                    }
                }
            }
        }
        Ok(None)
    }

    fn no_such_name(&self, row: &[u8]) -> Error {
        let name = if let Column::Name(name) = &self.column { name.as_str() } else { "" };
        Error::input(format!(
            "no column is named {} at or above {}; check --column and --delimiter",
            quote(name.as_bytes()),
            quote(row)
        ))
    }

    /// The fault of a file that ends with its named column not found.
    pub fn missing<R>(&self, titles: &Titles) -> Option<Item<R>> {
        let (line, row) = titles.lines.first().filter(|_| self.is_by_name())?;
        Some(Item::fatal(*line, self.no_such_name(row)))
    }

    pub fn pick(&self, row: &[u8]) -> Result<Vec<u8>> {
        match &self.found {
            Some((delimiter, places)) => pick(row, *delimiter, places),
            None => Err(self.no_such_name(row)),
        }
    }
}

/// The fields at `places`, joined by spaces.
fn pick(row: &[u8], delimiter: u8, places: &RangeInclusive<usize>) -> Result<Vec<u8>> {
    let (mut picked, mut count) = (Vec::with_capacity(64), 0);
    for field in split(plain(row, &mut Vec::new()), delimiter).take(places.end().saturating_add(1)) {
        if places.contains(&count) {
            picked.extend_from_slice(field);
            picked.push(b' ');
        }
        count += 1;
    }
    if count <= *places.end() {
        return Err(Error::input(format!(
            "the row has {}, and the board is in column {}; check --column and --delimiter",
            counted(count, "column"),
            places.end().saturating_add(1)
        )));
    }
    Ok(picked)
}
