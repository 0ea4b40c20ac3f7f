//! Picks the board or the maze out of a row of a table.
//!
//! ```text
//! table = { title } [ header ] { row }        a row runs on while a quote in it is open
//! ```
//!
//! A row is cut by `csv`. Only if that gives more fields than the header has, or there is no
//! header, is a list of numbers in brackets one field.

use std::ops::{Range, RangeInclusive};

use fewest_core::internal::methods::*;
use fewest_core::internal::{Remark, Result, Setting, Spelling};
use fewest_core::{Error, message};

use crate::format::csv::cut;
use crate::format::json;
use crate::format::preamble::Preamble;
use crate::format::reader::{Header, Item};
use crate::format::text::{counted, is_delimiter, number, plain, quote, reads_as_title};
use crate::setting;
use crate::vector::columns::{Part, Pattern};

pub(super) static SHIFTED: Remark = Remark(
    "some rows have more fields than the header has names, so their columns may be shifted; quote the fields that hold the delimiter, or give {} a number",
    &[Setting::COLUMN],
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
                "{} is no column; they count from 1, and a range runs upward",
                Setting::COLUMN.with(text)
            ))),
            _ if text.trim().is_empty() => {
                Err(Error::usage(message!("{} needs a name, a number or a range", Setting::COLUMN)))
            }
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

fn name_of(field: &[u8]) -> String {
    String::from_utf8_lossy(plain(field, &mut Vec::new())).trim().trim_matches('"').trim().replace("\"\"", "\"")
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

    fn delimiters(&self) -> Vec<u8> {
        self.given_delimiter.map_or(DELIMITERS.to_vec(), |delimiter| vec![delimiter])
    }

    /// Whether a row above the first record is a title or the header. It learns the delimiter.
    pub fn is_header(&mut self, row: &[u8], header: Option<Header>, looks: &dyn Fn(&[u8]) -> Looks) -> Result<bool> {
        let places = match &self.column {
            Column::Name(name) => {
                // A title may hold the name too, so the last line that does is the header.
                let found = self.find(name, row)?.filter(|_| {
                    !self.has_header || self.pick(row).map_or(true, |picked| looks(&picked.text) == Looks::Title)
                });
                let is_header = found.is_some();
                self.found = found.or(self.found.take());
                self.has_header |= is_header;
                self.foreign = self.foreign.or_else(|| foreign_column(name, row));
                self.is_json_key |=
                    !self.has_header && memchr::memmem::find(row, format!("\"{name}\":").as_bytes()).is_some();
                if is_header {
                    self.set_names(row);
                }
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
        // The delimiter under which the column is a record wins; failing that, the first that reaches it.

        let picks = self
            .delimiters()
            .into_iter()
            .filter_map(|delimiter| Some((delimiter, self.pick_at(row, delimiter, &places).ok()?.text)));
        let rated = picks.map(|(delimiter, picked)| {
            let looks = looks(&picked);
            let is_record = looks == Looks::Record;
            let is_cut = split(row, delimiter).nth(1).is_some();
            let is_title = looks == Looks::Title;
            // Cutting a lone board at its own commas or spaces is the last resort.
            ((!is_record, !is_record && Some(delimiter) != self.delimiter(), !is_cut), delimiter, is_title)
        });
        let may_skip = header != Some(Header::None);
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
            && self.pick_at(row, delimiter, &places).is_ok_and(|picked| is_empty(&picked.text, None))
            && reads_as_title(row);
        self.found = Some((delimiter, places));
        if is_header {
            self.has_header = true;
            self.title_fields = filled;
            self.set_names(row);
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
                let places: Vec<usize> = cut(row, delimiter)
                    .fields
                    .into_iter()
                    .enumerate()
                    .filter(|(_, field)| is_match(&row[field.clone()]))
                    .map(|(place, _)| place)
                    .collect();
                match places[..] {
                    [] => {}
                    [place] => return Ok(Some((delimiter, place..=place))),
                    [first, second, ..] => {
                        return Err(Error::input(message!(
                            "columns {} and {} are both named {}; give {} a number",
                            first + 1,
                            second + 1,
                            quote(name.as_bytes()),
                            Setting::COLUMN
                        )));
                    }
                }
            }
        }
        Ok(None)
    }

    fn no_such_name(&self, row: &[u8]) -> Error {
        let name = if let Column::Name(name) = &self.column { name.as_str() } else { "" };
        if self.is_json_key {
            return Error::input(format!("{} is a JSON key here, and no column", quote(name.as_bytes())))
                .advise(json::ADVICE);
        }
        if let Some(place) = self.foreign {
            let message = format!(
                "no column is named {}, but the header is not UTF-8; it may be Windows-1252",
                quote(name.as_bytes())
            );
            return Error::input(message).advise(message!(
                "save it as UTF-8, or use {} {}",
                Setting::COLUMN.with(place + 1),
                setting::HEADER.with("names")
            ));
        }
        Error::input(message!(
            "no column is named {} at or above {}; check {} and {}",
            quote(name.as_bytes()),
            quote(row),
            Setting::COLUMN,
            setting::DELIMITER
        ))
    }

    /// The fault of a file that ends with its named column not found.
    pub fn missing<R>(&self, preamble: &Preamble) -> Option<Item<R>> {
        let (line, row) = preamble.titles.first().filter(|_| self.is_by_name())?;
        Some(Item::fatal(*line, self.no_such_name(row)))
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
                "the row has {}, and the {} is in column {}; check {} and {}",
                counted(fields.len(), "column"),
                self.noun,
                places.end().saturating_add(1),
                Setting::COLUMN,
                setting::DELIMITER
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

/// The place of a field that is no UTF-8, and is `name` but for what is not ASCII.
fn foreign_column(name: &str, row: &[u8]) -> Option<usize> {
    let skeleton = |text: &str| text.chars().filter(char::is_ascii).collect::<String>();
    let is_match = |field: &[u8]| {
        str::from_utf8(field).is_err() && skeleton(&name_of(field)).eq_ignore_ascii_case(&skeleton(name))
    };
    split(row, own_delimiter(row)).position(is_match).filter(|_| !name.is_ascii())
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
    Err(Error::usage(message!("{} takes one ASCII character that is no letter, digit or quote", setting::DELIMITER)))
}
