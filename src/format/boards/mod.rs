//! The general reader of boards.
//!
//! `scan` turns a line into cells, `assemble` finds where boards begin and end under one layout,
//! `shaping` makes their cells a board, and this file deals with what stands above the first.
//! `columns` comes before them for a table, and `shortcut` takes regular runs of 3x3 boards past them.

mod assemble;
mod columns;
mod parse;
mod scan;
mod shaping;
pub(crate) mod shortcut;

use std::sync::Arc;

use self::assemble::Assembler;
pub(crate) use self::columns::Column;
use self::columns::Columns;
use self::scan::Scan;
use super::reader::{Body, Count, Header, Item, Items, Reader, Row};
use super::readings::{Reading, Readings, Titles};
use super::text::{quote, reads_as_title, without_comment};
use super::window::lines;
use crate::error::Error;
use crate::puzzle::{Board, Shape};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub size: Option<Shape>,
    pub header: Option<Header>,
    pub column: Option<Column>,
    pub delimiter: Option<u8>,
    pub pairs: bool,
    /// Whether rows are kept, to have fields appended.
    pub keeps_rows: bool,
}

impl Settings {
    fn has_one_a_line(&self) -> bool {
        self.keeps_rows || self.column.is_some()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Puzzle {
    pub board: Board,
    /// Its own goal, where records are pairs.
    pub goal: Option<Box<Board>>,
}

pub(crate) struct BoardReader {
    settings: Arc<Settings>,
    columns: Option<Columns>,
    titles: Titles,
    /// Whether `--header names` has had its line.
    has_names: bool,
    readings: Readings<Assembler>,
    /// The delimiter of appended fields, once a row has shown it.
    delimiter: Option<u8>,
}

impl BoardReader {
    pub fn new(settings: Arc<Settings>) -> Self {
        let columns = settings.column.clone().map(|column| Columns::new(column, settings.delimiter));
        Self {
            columns,
            titles: Titles::default(),
            has_names: false,
            readings: Readings::new([], 0),
            delimiter: settings.delimiter,
            settings,
        }
    }

    /// Deals with a line above the first record. Returns false if it is part of that record.
    fn preamble(&mut self, row: &[u8], number: u64, out: &mut Items<Puzzle>) -> bool {
        let header = self.settings.header;
        let mut scan = Scan::default();
        scan.read(row, &self.settings);
        if scan.cells.is_empty() && !scan.opens {
            return true;
        }
        let is_count = scan.number.is_some() && header == Some(Header::Count);
        let is_named = header == Some(Header::Names) && !self.has_names;
        let is_title = match self.columns.as_mut().filter(|_| !is_count) {
            Some(columns) => match columns.is_header(row, &self.settings) {
                Ok(is_header) => is_header,
                Err(error) => {
                    out.push(Item::fatal(number, error));
                    return true;
                }
            },
            None => header != Some(Header::None) && scan.bad.is_some() && reads_as_title(without_comment(row)),
        };
        if is_named || is_title {
            self.has_names |= is_named;
            if !self.titles.add(number, row) {
                out.extend(self.titles.alone("board"));
            }
            return true;
        }
        let picked = self.columns.as_ref().filter(|_| !is_count).and_then(|columns| columns.pick(row).ok());
        if let Some(picked) = &picked {
            scan.read(picked, &self.settings);
        }
        self.announce_titles(
            Some((row, number)).filter(|_| scan.number.is_none() || scan.looks_like_packed_board()),
            out,
        );
        if header.is_none()
            && self.titles.lines.is_empty()
            && scan.counts_from_zero()
            && (row.contains(&b',') || row.contains(&b';') || row.contains(&b'\t'))
        {
            let note = "this row is read as a board; if it is a header, as pandas writes, use --header names";
            out.push(Item::new(number, Body::Note(note.into())));
        }
        self.begin(&scan, row, number, out)
    }

    /// Sets up each reading that fits the first line. Returns true if that has used the line.
    fn begin(&mut self, scan: &Scan, row: &[u8], number: u64, out: &mut Items<Puzzle>) -> bool {
        let header = self.settings.header;
        let allows = |reading: Header| match header {
            None | Some(Header::Names) => reading == Header::None || self.columns.is_none(),
            _ => header == Some(reading),
        };
        let new = |has_sides: bool, count: Count| Assembler::new(self.settings.clone(), has_sides, count);
        let lone = scan.number.filter(|_| header == Some(Header::Count) || !scan.looks_like_packed_board());
        let Some(lone) = lone.filter(|_| allows(Header::Count) || allows(Header::Size)) else {
            if !allows(Header::None) {
                out.push(Item::fatal(
                    number,
                    Error::input(format!("--header says that this line is a number, but it is {}", quote(row))),
                ));
                return true;
            }
            self.readings = Readings::new([new(false, Count::default())], number);
            return false;
        };
        let mut readings = Vec::new();
        for has_sides in [false, true] {
            let mut reading = new(has_sides, Count::default());
            let mut items = Vec::new();
            reading.line(row, number, &mut items);
            let allowed = allows(if has_sides { Header::Size } else { Header::None });
            if allowed && (header == Some(Header::Size) || items.iter().all(|item| item.fault().is_none())) {
                readings.push(new(has_sides, Count::default()));
            }
        }
        if allows(Header::Count) {
            let sides = [false, true].into_iter().filter(|&has_sides| !has_sides || self.columns.is_none());
            readings.extend(sides.map(|has_sides| new(has_sides, Count::of(lone, number)).after_count(scan)));
        }
        self.readings = Readings::new(readings, number);
        if self.columns.is_some() {
            self.readings.line(row, number, out);
        }
        self.columns.is_some()
    }

    /// Notes the titles. The last one is the header row if it is cut like the first row.
    fn announce_titles(&mut self, first_row: Option<(&[u8], u64)>, out: &mut Items<Puzzle>) {
        let is_expected = self.has_names || self.columns.as_ref().is_some_and(Columns::is_by_name);
        out.extend(self.titles.note().filter(|_| !is_expected || self.titles.lines.len() > 1));
        let Some((line, text)) = self.titles.lines.last().filter(|_| self.settings.keeps_rows).cloned() else { return };
        let delimiter = self.appended_delimiter(first_row.map_or(&text, |(row, _)| row));
        let is_cut_alike = |(row, number): (&[u8], u64)| match columns::split(row, delimiter).count() {
            1 => number == line + 1,
            fields => fields == columns::split(&text, delimiter).count(),
        };
        if self.has_names
            || self.columns.as_ref().is_some_and(Columns::has_header)
            || first_row.is_some_and(is_cut_alike)
        {
            out.push(Item { line, body: Body::Names, row: Some(Box::new(Row { text, delimiter })) });
        }
    }

    fn appended_delimiter(&mut self, row: &[u8]) -> u8 {
        let found = self.columns.as_ref().and_then(Columns::delimiter).or(self.delimiter);
        let delimiter = found
            .unwrap_or_else(|| columns::own_delimiter(if self.columns.is_some() { row } else { without_comment(row) }));
        self.delimiter = Some(delimiter);
        if delimiter == b' ' { b'\t' } else { delimiter }
    }

    fn row(&mut self, row: &[u8], number: u64, out: &mut Items<Puzzle>) {
        if self.readings.is_empty() && self.preamble(row, number, out) {
            return;
        }
        // After `--header count`, the table's first row is still to come.
        if let Some(columns) =
            self.columns.as_mut().filter(|columns| columns.delimiter().is_none() && !columns::is_empty(row, None))
        {
            match columns.is_header(row, &self.settings) {
                Ok(false) => {}
                Ok(true) => {
                    return out.push(Item::new(number, Body::Note(format!("skipped the header {}", quote(row)))));
                }
                Err(error) => return out.push(Item::fatal(number, error)),
            }
        }
        let first = out.len();
        match self.columns.as_ref().map(|columns| columns.pick(row)) {
            None => self.readings.line(row, number, out),
            Some(_) if columns::is_empty(row, self.settings.delimiter) => {}
            Some(picked) => {
                if let Some(reading) = self.readings.settled_mut() {
                    reading.field(picked, number, out);
                }
            }
        }
        if self.settings.keeps_rows {
            for item in out[first..].iter_mut().filter(|item| matches!(item.body, Body::Record(_) | Body::Bad(_))) {
                let delimiter = self.appended_delimiter(item.row.as_ref().map_or(row, |held| &held.text));
                item.row.get_or_insert_with(|| Box::new(Row { text: row.to_vec(), delimiter })).delimiter = delimiter;
            }
        }
    }
}

impl Reader for BoardReader {
    type Record = Puzzle;
    const LINE_LIMIT: usize = 1 << 20;

    #[inline]
    fn line(&mut self, text: &[u8], number: u64, out: &mut Items<Puzzle>) {
        match self.columns.as_mut().map(|columns| columns.join(text, number, Self::LINE_LIMIT)) {
            None => self.row(text, number, out),
            Some(Ok(Some((row, number)))) => self.row(&row, number, out),
            Some(Ok(None)) => {}
            Some(Err(error)) => out.push(Item::fatal(number, error)),
        }
    }

    fn end(&mut self, out: &mut Items<Puzzle>) {
        if let Some(line) = self.columns.as_ref().and_then(Columns::open_row) {
            out.push(Item::fatal(line, Error::input("a quote opens in this row and never closes")));
        } else if !self.readings.is_empty() {
            self.readings.end(out);
        } else if self.has_names || self.columns.as_ref().is_some_and(Columns::has_header) {
            self.announce_titles(None, out);
        } else {
            let missing = self.columns.as_ref().and_then(|columns| columns.missing(&self.titles));
            out.extend(missing.or_else(|| self.titles.alone("board")));
        }
    }

    #[inline]
    fn is_at_rest(&self) -> bool {
        self.readings.settled().is_some_and(Assembler::is_at_rest)
            && self.columns.as_ref().is_none_or(|columns| columns.open_row().is_none())
    }

    fn fork(&self) -> Option<Self> {
        let is_open = (self.settings.keeps_rows && self.delimiter.is_none())
            || self.columns.as_ref().is_some_and(|columns| columns.delimiter().is_none());
        let reading = self.readings.settled().filter(|_| !is_open)?.fork();
        let columns = self.columns.as_ref().map(Columns::fork);
        Some(Self {
            columns,
            readings: Readings::new([reading], 0),
            delimiter: self.delimiter,
            ..Self::new(self.settings.clone())
        })
    }

    /// The first line from which four boards read well: rows out of step seldom hold each tile once.
    fn guess_start(&self, text: &[u8]) -> Option<usize> {
        let starts = std::iter::once(0).chain(lines(text, false).map(|(_, next)| next));
        starts.take(40).find(|&start| {
            let (Some(mut reader), mut items) = (self.fork(), Vec::new()) else { return false };
            for (line, _) in lines(&text[start..], false).take(80) {
                reader.line(line, 1, &mut items);
                if items.len() >= 4 || items.iter().any(|item| item.fault().is_some()) {
                    break;
                }
            }
            items.iter().all(|item| item.fault().is_none())
        })
    }

    fn adopt(&mut self, fork: &Self, records: u64) -> bool {
        self.readings
            .settled_mut()
            .zip(fork.readings.settled())
            .is_some_and(|(reading, fork)| reading.adopt(fork, records))
    }

    fn describe(&self) -> String {
        let layout = self.readings.likeliest().map_or("no boards".into(), Assembler::describe);
        self.columns.as_ref().map_or(layout.clone(), |columns| format!("{layout}, {}", columns.describe()))
    }
}
