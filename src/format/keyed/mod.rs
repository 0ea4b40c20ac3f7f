//! Records whose values have keys: the rows of a table, and JSON. Boards and mazes share all of this, and differ
//! only in what they make of the values.

mod reply;
mod values;

use std::sync::Arc;

use fewest_core::puzzle::written::Spelling;
use fewest_core::system::memory::{extend, probe};
use fewest_core::{Error, Result};

pub(super) use self::values::{Value, Values};
use super::bare::Subject;
use super::csv::cut;
use super::dialect::Dialect;
use super::document::Document;
use super::json::{self, Object};
use super::reader::{Body, Header, Item, Items, Row};
use super::table::{Column, Layout, Looks, Sniffer, is_empty};
use super::text::{is_missing_value, plain};
use crate::vector::columns::Pattern;

/// Reading a record takes at most so many times its bytes, in copies that cannot fail.
const COPIES: usize = 8;

/// What the settings say about where a record's values are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Keys {
    /// The board or the maze.
    pub record: Option<String>,
    /// Its own start and goal.
    pub ends: [Option<String>; 2],
    /// Somebody's answer to it, and whether that is a free text.
    pub answer: Option<String>,
    pub is_scored: bool,
    /// The array of records in a JSON document.
    pub records: Option<String>,
    pub header: Option<Header>,
    pub spelling: Spelling,
    /// Whether rows are kept, to have fields appended.
    pub keeps_rows: bool,
}

impl Keys {
    pub(super) fn record(&self) -> &str {
        self.record.as_deref().unwrap_or_default()
    }

    fn all(&self) -> impl Iterator<Item = &String> {
        [&self.record, &self.ends[0], &self.ends[1], &self.answer].into_iter().flatten()
    }

    pub(super) fn document(&self, subject: Subject, limit: usize) -> Box<Document> {
        Document::new(self.records.clone(), self.record.is_none().then_some(subject), limit)
    }

    /// The wanted values of a record that no setting uses.
    pub(super) fn unused<'a>(&self, values: &Values<'a>, is_wanted: &dyn Fn(&str) -> bool) -> Vec<(String, Value<'a>)> {
        values.beside(self.record(), &Vec::from_iter(self.all()), is_wanted)
    }

    /// The answer that a record holds, if a setting names its key.
    pub(super) fn answer(&self, values: &Values) -> Result<Option<Box<[u8]>>> {
        self.answer.as_ref().map(|key| reply::reply(values, key, self.is_scored).map(Vec::into_boxed_slice)).transpose()
    }
}

/// What makes records of the values.
pub(super) trait Contents {
    type Record;
    /// What a record is called.
    const NOUN: &str;

    fn looks(&self, field: &[u8]) -> Looks;

    /// Whether a line above a table is one that it deals with itself.
    fn takes_title(&mut self, _line: &[u8], _number: u64) -> Result<bool> {
        Ok(false)
    }

    fn read(&mut self, values: Result<Values>, line: u64, out: &mut Items<Self::Record>);
}

pub(super) struct Keyed {
    keys: Arc<Keys>,
    container: Container,
    /// The longest row.
    limit: usize,
    /// A row whose quoted field runs on: its text, its line, and the delimiter under which it is open.
    open: Option<(Vec<u8>, u64, u8)>,
}

enum Container {
    Json,
    Unknown(Box<Sniffer>),
    Table(Arc<Layout>),
}

impl Keyed {
    /// For an input whose first line with any text is this, unless that has no keys.
    pub fn open(keys: &Arc<Keys>, line: &[u8], is_document: bool, limit: usize) -> Result<Option<Self>> {
        let start = line.trim_ascii_start();
        let is_json =
            json::opens_object(line) || [b"{\"", b"[{", b"{}"].iter().any(|opening| start.starts_with(*opening));
        let container = match &keys.record {
            _ if is_document => Container::Json,
            Some(_) if is_json => Container::Json,
            Some(key) => {
                Container::Unknown(Box::new(Sniffer::new(Column::parse(key)?, keys.header, keys.spelling.clone())))
            }
            None if is_json && Object::parse(line).is_ok_and(|object| object.has_record()) => Container::Json,
            None => return Ok(None),
        };
        Ok(Some(Self { keys: keys.clone(), container, limit, open: None }))
    }

    /// Fails unless there is memory to read this record.
    pub fn make_room(text: &[u8]) -> Result<()> {
        probe(COPIES * text.len())
    }

    pub fn is_json(&self) -> bool {
        matches!(self.container, Container::Json)
    }

    /// Whether the next line is within a quoted field.
    pub fn is_quoted(&self) -> bool {
        self.open.is_some()
    }

    pub fn is_at_rest(&self) -> bool {
        !self.is_quoted() && !matches!(self.container, Container::Unknown(_))
    }

    pub fn fork(&self) -> Option<Self> {
        let container = match &self.container {
            Container::Json => Container::Json,
            Container::Unknown(_) => return None,
            Container::Table(layout) => Container::Table(layout.clone()),
        };
        Some(Self { keys: self.keys.clone(), container, limit: self.limit, open: None })
    }

    /// Takes a line and its ending, or a record of `document`.
    #[inline]
    pub fn line<C: Contents>(
        &mut self,
        (text, ending): (&[u8], &[u8]),
        number: u64,
        document: Option<&Document>,
        contents: &mut C,
        out: &mut Items<C::Record>,
    ) {
        let read = Self::make_room(text).and_then(|()| match self.container {
            Container::Json => self.json(text, number, document, contents, out),
            _ => self.table_line(text, ending, number, contents, out),
        });
        out.extend(read.err().map(|error| Item::fatal(number, error)));
    }

    fn json<C: Contents>(
        &self,
        text: &[u8],
        number: u64,
        document: Option<&Document>,
        contents: &mut C,
        out: &mut Items<C::Record>,
    ) -> Result<()> {
        let values = match (text.trim_ascii(), &self.keys.record) {
            ([], _) => return Ok(()),
            ([b'{', ..], None) => return Err(json::needs_key(text, C::NOUN)),
            (bare, None) => str::from_utf8(bare).map(Values::Bare).map_err(|_| Error::input("the JSON is not UTF-8")),
            _ => Object::parse(text)
                .map(|object| Values::Object(object, document.map_or(&[], |document| &document.outer))),
        };
        self.read(values, number, || json::open_row(text), contents, out);
        Ok(())
    }

    fn read<C: Contents>(
        &self,
        values: Result<Values>,
        number: u64,
        kept: impl Fn() -> Row,
        contents: &mut C,
        out: &mut Items<C::Record>,
    ) {
        let first = out.len();
        contents.read(values, number, out);
        for item in out[first..].iter_mut().filter(|item| self.keys.keeps_rows && item.is_record()) {
            item.row = Some(Box::new(kept()));
        }
    }

    /// Adds a line to the row, and reads that once no quote is open.
    fn table_line<C: Contents>(
        &mut self,
        line: &[u8],
        ending: &[u8],
        number: u64,
        contents: &mut C,
        out: &mut Items<C::Record>,
    ) -> Result<()> {
        let (mut text, first, delimiter) = match self.open.take() {
            Some(open) => open,
            None => match self.opening_delimiter(line) {
                Some(delimiter) => (Vec::new(), number, delimiter),
                None => return self.row(line, number, contents, out),
            },
        };
        let is_open = text.is_empty() || cut(&[b"\"", line].concat(), delimiter).is_open;
        extend(&mut text, line)?;
        if text.len() > self.limit {
            let limit = self.limit >> 20;
            return Err(Error::limit(format!(
                "a quote opens in this row, which then runs past the limit of {limit} MiB"
            ))
            .at(first));
        }
        if !is_open {
            return Self::make_room(&text)
                .and_then(|()| self.row(&text, first, contents, out))
                .map_err(|error| error.at(first));
        }
        extend(&mut text, ending)?;
        self.open = Some((text, first, delimiter));
        Ok(())
    }

    fn opening_delimiter(&self, line: &[u8]) -> Option<u8> {
        memchr::memchr(b'"', line)?;
        match &self.container {
            Container::Unknown(sniffer) => sniffer.opening_delimiter(line),
            Container::Table(layout) => {
                Some(layout.delimiter).filter(|&delimiter| !layout.is_markdown && cut(line, delimiter).is_open)
            }
            Container::Json => None,
        }
    }

    fn row<C: Contents>(
        &mut self,
        row: &[u8],
        number: u64,
        contents: &mut C,
        out: &mut Items<C::Record>,
    ) -> Result<()> {
        if is_empty(row, self.keys.spelling.delimiter) && !is_missing_value(row) {
            return Ok(());
        }
        if let Container::Unknown(sniffer) = &mut self.container {
            let is_above_names = sniffer.names.is_none();
            if (is_above_names && contents.takes_title(row, number)?)
                || sniffer.skips(row, number, C::NOUN, &|field| contents.looks(field))?
            {
                return Ok(());
            }
            self.settle(out)?;
        }
        let Container::Table(layout) = &self.container else { return Ok(()) };
        let mut scratch = Vec::new();
        let values = match is_missing_value(row) {
            true => Err(Error::input(format!("the {} is missing", C::NOUN))),
            false => layout.fields(plain(row, &mut scratch)).map(Values::Row),
        };
        self.read(values, number, || layout.kept(row), contents, out);
        Ok(())
    }

    /// Fixes the table's layout, and passes on what stood above its records.
    fn settle<R>(&mut self, out: &mut Items<R>) -> Result<()> {
        let Container::Unknown(sniffer) = &self.container else { return Ok(()) };
        let layout = sniffer.layout(self.keys.all())?;
        let is_expected = sniffer.preamble.has_names || sniffer.is_by_name() || layout.is_markdown;
        out.extend(sniffer.preamble.note().filter(|_| !is_expected || sniffer.preamble.titles.len() > 1));
        if let Some((line, names)) = sniffer.names.as_ref().filter(|_| self.keys.keeps_rows) {
            out.push(Item { line: *line, body: Body::Names, row: Some(Box::new(layout.kept(names))) });
        }
        self.container = Container::Table(Arc::new(layout));
        Ok(())
    }

    pub fn end<C: Contents>(&mut self, contents: &mut C, out: &mut Items<C::Record>) {
        if let Some((_, line, _)) = self.open {
            return out.push(Item::fatal(line, Error::input("a quote opens in this row and never closes")));
        }
        let Container::Unknown(sniffer) = &mut self.container else { return };
        let ended = match (sniffer.preamble.release(), sniffer.missing()) {
            (Some((line, row)), _) => self.row(&row, line, contents, out).map_err(|error| error.at(line)),
            (_, Some(error)) => Err(error),
            _ if sniffer.names.is_some() => self.settle(out),
            _ => return out.extend(sniffer.preamble.alone(C::NOUN)),
        };
        out.extend(ended.err().map(|error| Item::fatal(1, error)));
    }

    /// The pattern of rows that differ from this one only in their values, but not in those that are `fixed`.
    /// `whole` is the row with its line end.
    pub fn pattern(&self, row: &[u8], is_fixed: &dyn Fn(&str) -> bool, whole: &[u8]) -> Option<Pattern> {
        match &self.container {
            Container::Json => {
                Object::parse(row).ok()?.pattern(self.keys.record.as_ref()?, &self.keys.ends, is_fixed, whole)
            }
            Container::Unknown(_) => None,
            Container::Table(layout) => layout.pattern(row, &self.keys.ends, is_fixed, whole),
        }
    }

    /// For records that are called `what`.
    pub fn dialect(&self, what: &str) -> Dialect {
        let dialect = match &self.container {
            Container::Json => Dialect::of(format!("{what} in JSON")).with("records", self.keys.records.as_ref()),
            Container::Unknown(_) => Dialect::of("a table"),
            Container::Table(layout) => Dialect::of(format!("{what} in a table"))
                .with(
                    "delimiter",
                    Some(if layout.delimiter == b'\t' {
                        "tab".into()
                    } else {
                        char::from(layout.delimiter).to_string()
                    }),
                )
                .with(
                    "header",
                    Some(if layout.names.is_empty() { "none" } else { "names" })
                        .filter(|_| self.keys.header != Some(Header::Count)),
                ),
        };
        dialect.with("column", self.keys.record.as_ref())
    }
}
