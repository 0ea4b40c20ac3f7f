//! Boards in lines of text: what stands above the first, and the rows of a table.

use std::sync::Arc;

use fewest_core::Result;
use fewest_core::puzzle::written::Scan;
use fewest_core::{Error, message};

use super::assemble::Assembler;
use super::line_kinds::{as_size, counts_from_zero, is_hex_row, looks_like_packed_board};
use super::settings::{Puzzle, Settings, add_answer};
use crate::format::candidates::{Candidates, Layout};
use crate::format::preamble::Preamble;
use crate::format::reader::{Body, Count, Framing, Header, Item, Items, Joint, Row};
use crate::format::table::{self, Column, Columns, Looks, SHIFTED};
use crate::format::text::{assigned_list, is_missing_value, quote, reads_as_title, without_comment};

pub(super) struct Lines {
    pub settings: Arc<Settings>,
    pub columns: Option<Columns>,
    preamble: Preamble,
    pub layouts: Candidates<Assembler>,
    /// The delimiter of appended fields, once a row has shown it.
    delimiter: Option<u8>,
    /// The column of the answers, from the first record on.
    answers: Option<Result<Columns>>,
}

fn is_header(columns: &mut Columns, row: &[u8], settings: &Settings) -> Result<bool> {
    let looks = |field: &[u8]| {
        let mut scan = Scan::default();
        scan.read(field, &settings.spelling);
        match scan.bad {
            None if scan.cells.len() >= 4 && (settings.spelling.pairs || scan.is_distinct()) => Looks::Record,
            Some(_) if reads_as_title(field) => Looks::Title,
            _ => Looks::Other,
        }
    };
    columns.is_header(row, settings.header, &looks)
}

impl Lines {
    pub fn new(settings: Arc<Settings>) -> Self {
        let columns = settings.column.clone().map(|column| Columns::new(column, "board", &settings.spelling));
        Self {
            columns,
            preamble: Preamble::default(),
            layouts: Candidates::new([], 0),
            delimiter: settings.spelling.delimiter,
            answers: None,
            settings,
        }
    }

    /// Hex rows such as `FEDC` read as titles. Hands them back, if `scan` is a further such row.
    fn hex_rows_above(&mut self, scan: &Scan, number: u64) -> Vec<(u64, Vec<u8>)> {
        let titles = &mut self.preamble.titles;
        let mut other = Scan::default();
        let is_row = |&(above, (line, text)): &(u64, &(u64, Vec<u8>))| {
            other.read(text, &self.settings.spelling);
            line + above == number && is_hex_row(&other)
        };
        let count = (1..4).zip(titles.iter().rev()).take_while(is_row).count();
        let is_hex = is_hex_row(&scan) && self.columns.is_none() && !self.preamble.has_names;
        titles.split_off(titles.len() - if is_hex { count } else { 0 })
    }

    /// Deals with a line above the first record. Returns false if it is part of that record.
    fn skips_preamble(&mut self, row: &[u8], number: u64, out: &mut Items<Puzzle>) -> bool {
        if let Some(delimiter) = Preamble::separator(row, number) {
            let mut settings = (*self.settings).clone();
            settings.spelling.delimiter.get_or_insert(delimiter);
            *self = Self::new(Arc::new(settings));
            return true;
        }
        let header = self.settings.header;
        let mut scan = Scan::default();
        scan.read(row, &self.settings.spelling);
        if is_missing_value(row)
            && (self.columns.as_ref()).is_none_or(|columns| columns.has_header() || !columns.is_by_name())
        {
            self.announce_titles(Some((row, number)), out);
            self.layouts =
                Candidates::new([Assembler::new(self.settings.clone(), Framing::Bare, Count::default())], number);
            return false;
        }
        if scan.cells.is_empty() && !scan.opens {
            return true;
        }
        let is_count = scan.number.is_some() && header == Some(Header::Count);
        let is_named = self.preamble.takes_names(header);
        let is_title = match self.columns.as_mut().filter(|_| !is_count) {
            Some(columns) => match is_header(columns, row, &self.settings) {
                Ok(is_header) => is_header,
                Err(error) => {
                    out.push(Item::fatal(number, error));
                    return true;
                }
            },
            None => {
                header != Some(Header::None)
                    && (scan.bad.is_some() || scan.is_hex)
                    && reads_as_title(without_comment(row))
            }
        };
        if is_named || is_title {
            if let Some(columns) = self.columns.as_mut().filter(|_| is_named) {
                columns.set_names(row);
            }
            if !self.preamble.add(number, row) {
                out.push(self.preamble.overflow(number, "board"));
            }
            return true;
        }
        let picked = self.columns.as_ref().filter(|_| !is_count).and_then(|columns| columns.pick(row).ok());
        if let Some(picked) = &picked {
            scan.read(&picked.text, &self.settings.spelling);
        }
        let above = self.hex_rows_above(&scan, number);
        self.announce_titles(
            Some((row, number)).filter(|_| scan.number.is_none() || looks_like_packed_board(&scan)),
            out,
        );
        if header.is_none()
            && self.preamble.titles.is_empty()
            && counts_from_zero(&scan)
            && row.iter().any(|byte| b",;\t".contains(byte))
        {
            out.push(Preamble::may_be_header(number, "a board"));
        }
        if above.is_empty() {
            return self.begin(&scan, row, number, out);
        }
        self.layouts =
            Candidates::new([Assembler::new(self.settings.clone(), Framing::Bare, Count::default())], number);
        for (number, row) in above.iter() {
            self.layouts.line(row, *number, out);
        }
        false
    }

    /// Sets up each layout that fits the first line. Returns true if that has used the line.
    fn begin(&mut self, scan: &Scan, row: &[u8], number: u64, out: &mut Items<Puzzle>) -> bool {
        let header = self.settings.header;
        let allows = |layout: Header| match header {
            None | Some(Header::Names) => layout == Header::None || self.columns.is_none(),
            _ => header == Some(layout),
        };
        let new = |framing: Framing, count: Count| Assembler::new(self.settings.clone(), framing, count);
        let lone = scan.number.filter(|_| header == Some(Header::Count) || !looks_like_packed_board(&scan));
        let lone = lone.filter(|_| allows(Header::Count) || allows(Header::Size));
        let is_size =
            scan.number.is_none() && as_size(&scan).is_some() && allows(Header::Size) && !self.settings.keeps_rows;
        if lone.is_none() && !is_size {
            if !allows(Header::None) {
                out.push(Item::fatal(
                    number,
                    Error::input(message!("`--header` says that this line is a number, but it is {}", quote(row))),
                ));
                return true;
            }
            self.layouts = Candidates::new([new(Framing::Bare, Count::default())], number);
            return false;
        }
        let mut layouts = Vec::new();
        for framing in [Framing::Bare, Framing::SizeLines] {
            let mut layout = new(framing, Count::default());
            let mut items = Vec::new();
            layout.line(row, number, &mut items);
            // `3 4` and `2 2` are no row of a 2x2 board.
            let is_row = !is_size
                || self.settings.size.is_some()
                || (scan.is_distinct() && scan.cells.iter().all(|&tile| tile < 4));
            let allowed =
                if framing == Framing::SizeLines { allows(Header::Size) } else { allows(Header::None) && is_row };
            if allowed && (header == Some(Header::Size) || items.iter().all(|item| item.error().is_none())) {
                layouts.push(new(framing, Count::default()));
            }
        }
        if let Some(lone) = lone.filter(|_| allows(Header::Count)) {
            let sides = [Framing::Bare, Framing::SizeLines]
                .into_iter()
                .filter(|&framing| framing == Framing::Bare || self.columns.is_none());
            layouts.extend(sides.map(|framing| new(framing, Count::of(lone, number)).after_count(scan)));
        }
        self.layouts = Candidates::new(layouts, number);
        if self.columns.is_some() {
            self.layouts.line(row, number, out);
        }
        self.columns.is_some()
    }

    /// Notes the titles. The last one is the header row if it is cut like the first row.
    fn announce_titles(&mut self, first_row: Option<(&[u8], u64)>, out: &mut Items<Puzzle>) {
        let is_expected = self.preamble.has_names || self.columns.as_ref().is_some_and(Columns::is_by_name);
        out.extend(self.preamble.note().filter(|_| !is_expected || self.preamble.titles.len() > 1));
        let Some((line, text)) = self.preamble.titles.last().filter(|_| self.settings.keeps_rows).cloned() else {
            return;
        };
        let delimiter = self.appended_delimiter(first_row.map_or(&text, |(row, _)| row));
        let is_cut_alike = |(row, number): (&[u8], u64)| match table::split(row, delimiter).count() {
            1 => number == line + 1,
            fields => fields == table::split(&text, delimiter).count(),
        };
        if self.preamble.has_names
            || self.columns.as_ref().is_some_and(Columns::has_header)
            || first_row.is_some_and(is_cut_alike)
        {
            out.push(Item {
                line,
                body: Body::Names,
                row: Some(Box::new(Row { text, joint: Joint::Delimiter(delimiter) })),
            });
        }
    }

    fn appended_delimiter(&mut self, row: &[u8]) -> u8 {
        let found = self.columns.as_ref().and_then(Columns::delimiter).or(self.delimiter);
        let delimiter = found
            .unwrap_or_else(|| table::own_delimiter(if self.columns.is_some() { row } else { without_comment(row) }));
        self.delimiter = Some(delimiter);
        if delimiter == b' ' { b'\t' } else { delimiter }
    }

    fn row(&mut self, row: &[u8], number: u64, out: &mut Items<Puzzle>) {
        if self.layouts.is_empty() && self.skips_preamble(row, number, out) {
            return;
        }
        // After `--header count`, the table's first row is still to come.
        if let Some(columns) =
            self.columns.as_mut().filter(|columns| columns.delimiter().is_none() && !table::is_empty(row, None))
        {
            match is_header(columns, row, &self.settings) {
                Ok(false) => {}
                Ok(true) => {
                    return out
                        .push(Item::new(number, Body::Note(format!("skipped the header {}", quote(row)).into())));
                }
                Err(error) => return out.push(Item::fatal(number, error)),
            }
        }
        let first = out.len();
        match self.columns.as_ref().map(|columns| columns.pick(row)) {
            None => self.layouts.line(row, number, out),
            Some(_) if is_missing_value(row) => self.layouts.line(row, number, out),
            Some(_) if table::is_empty(row, self.settings.spelling.delimiter) => {}
            Some(picked) => {
                if let Some(layout) = self.layouts.settled_mut() {
                    let doubt = picked.as_ref().is_ok_and(|picked| picked.is_too_long).then_some(&SHIFTED);
                    layout.field(picked.map(|picked| picked.text), number, out);
                    if let Some(Body::Record(puzzle)) = out[first..].last_mut().map(|item| &mut item.body) {
                        puzzle.doubt = doubt;
                    }
                }
            }
        }
        if let Some((key, columns)) = self.settings.answer.as_ref().zip(self.columns.as_ref()) {
            match self.answers.get_or_insert_with(|| columns.beside(&Column::parse(key)?)) {
                Ok(answers) => add_answer(&mut out[first..], answers.answer(row)),
                Err(error) => out.insert(first, Item::fatal(number, error.clone())),
            }
        }
        if self.settings.keeps_rows {
            for item in out[first..].iter_mut().filter(|item| matches!(item.body, Body::Record(_) | Body::Bad(_))) {
                let delimiter = self.appended_delimiter(item.row.as_ref().map_or(row, |held| &held.text));
                let mut text = item.row.take().map_or_else(|| row.to_vec(), |held| held.text);
                // The answer must stand under its name.
                text.resize(text.len() + self.columns.as_ref().map_or(0, |columns| columns.lacking(row)), delimiter);
                item.row = Some(Box::new(Row { text, joint: Joint::Delimiter(delimiter) }));
            }
        }
    }

    /// A line outside a table. It may be source code, unless it is a title above other boards.
    #[inline]
    fn bare_line(&mut self, text: &[u8], number: u64, out: &mut Items<Puzzle>) {
        let is_whole_title = |list: &[u8]| {
            self.layouts.is_empty() && reads_as_title(text) && count_of(b'[', list) <= count_of(b']', list)
        };
        match assigned_list(text).filter(|list| !is_whole_title(list) && !self.settings.keeps_rows) {
            Some(list) => {
                self.read_assigned_titles(out);
                self.row(list, number, out);
            }
            None => self.row(text, number, out),
        }
    }

    /// Reads the lines of source code that have passed for titles.
    fn read_assigned_titles(&mut self, out: &mut Items<Puzzle>) {
        if !self.layouts.is_empty() || self.columns.is_some() {
            return;
        }
        let assigned = Vec::from_iter(self.preamble.titles.extract_if(.., |(_, text)| assigned_list(text).is_some()));
        for (number, text) in assigned {
            self.row(assigned_list(&text).unwrap_or_default(), number, out);
        }
    }

    #[inline]
    pub fn line(&mut self, text: &[u8], ending: &[u8], number: u64, out: &mut Items<Puzzle>) {
        match self.columns.as_mut().map(|columns| columns.join(text, ending, number, self.settings.line_limit())) {
            None => self.bare_line(text, number, out),
            Some(Ok(Some((row, number)))) => self.row(&row, number, out),
            Some(Ok(None)) => {}
            Some(Err(error)) => out.push(Item::fatal(number, error)),
        }
    }

    pub fn end(&mut self, out: &mut Items<Puzzle>) {
        self.read_assigned_titles(out);
        if let Some(line) = self.columns.as_ref().and_then(Columns::open_row) {
            out.push(Item::fatal(line, Error::input("a quote opens in this row and never closes")));
        } else if !self.layouts.is_empty() {
            self.layouts.end(out);
        } else if self.preamble.has_names || self.columns.as_ref().is_some_and(Columns::has_header) {
            self.announce_titles(None, out);
        } else {
            let missing = self.columns.as_ref().and_then(|columns| columns.missing(&self.preamble));
            out.extend(missing.or_else(|| self.preamble.alone("board")));
        }
    }

    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.layouts.settled().is_some_and(Assembler::is_at_rest)
            && self.columns.as_ref().is_none_or(|columns| columns.open_row().is_none())
    }

    pub fn fork(&self) -> Option<Self> {
        let is_open = (self.settings.keeps_rows && self.delimiter.is_none())
            || self.columns.as_ref().is_some_and(|columns| columns.delimiter().is_none());
        let layout = self.layouts.settled().filter(|_| !is_open)?.fork();
        let columns = self.columns.as_ref().map(Columns::fork);
        Some(Self {
            columns,
            layouts: Candidates::new([layout], 0),
            delimiter: self.delimiter,
            ..Self::new(self.settings.clone())
        })
    }

    pub fn describe(&self) -> String {
        let layout = self.layouts.likeliest().map_or("no boards".into(), Assembler::describe);
        self.columns.as_ref().map_or(layout.clone(), |columns| format!("{layout}, {}", columns.describe()))
    }
}

fn count_of(symbol: u8, text: &[u8]) -> usize {
    memchr::memchr_iter(symbol, text).count()
}
