//! The reader of route queries: `ROW COL ROW COL`, or the rows of a Moving AI `.scen` file.

use super::reader::{Item, Items, Reader};
use super::readings::Titles;
use super::text::{is_delimiter, number, plain, quote, reads_as_title, whole_float, without_comment};
use crate::error::{Error, Result};
use crate::maze::Cell;

#[derive(Clone)]
pub(crate) struct QueryReader {
    /// The map's rows and columns.
    size: (usize, usize),
    origin: usize,
    /// `None` once a query has been seen.
    titles: Option<Titles>,
    has_version: bool,
    has_scenarios: bool,
}

impl QueryReader {
    pub fn new(size: (usize, usize), origin: usize) -> Self {
        Self { size, origin, titles: Some(Titles::default()), has_version: false, has_scenarios: false }
    }

    fn cell(&self, row: u64, col: u64, origin: usize, as_written: impl Fn() -> String) -> Result<Cell> {
        let place = |at: u64, length: usize| usize::try_from(at).ok()?.checked_sub(origin).filter(|&at| at < length);
        place(row, self.size.0).zip(place(col, self.size.1)).ok_or_else(|| {
            let (rows, cols) = self.size;
            Error::input(format!(
                "{} is outside the map of {rows} rows and {cols} columns, counted from {origin}",
                as_written()
            ))
        })
    }

    fn query(&mut self, words: &[&[u8]], line: &[u8]) -> Result<[Cell; 2]> {
        let numbers = |words: &[&[u8]], into: &mut [u64]| {
            into.iter_mut()
                .zip(words)
                .all(|(slot, word)| number(word).or_else(|| whole_float(word)).map(|found| *slot = found).is_some())
        };
        let mut found = [0; 6];
        if words.len() == 4 && numbers(words, &mut found) {
            let cell = |row: u64, col: u64| {
                self.cell(row, col, self.origin, || format!("cell {row},{col}"))
                    .map_err(|error| error.hint("see --origin"))
            };
            return Ok([cell(found[0], found[1])?, cell(found[2], found[3])?]);
        }
        // A bucket, a map's name that may have spaces, width, height, x, y, x, y and a length.
        let is_scenario =
            words.len() >= 9 && number(words[0]).is_some() && number(words[1]).is_none_or(|_| self.has_version);
        let is_length = |word: &[u8]| str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok());
        if !(is_scenario && is_length(words[words.len() - 1]) && numbers(&words[words.len() - 7..], &mut found)) {
            return Err(Error::input(format!(
                "expected ROW COL ROW COL or a row of a .scen file, and found {}",
                quote(line)
            )));
        }
        self.has_scenarios = true;
        let [width, height, from_x, from_y, to_x, to_y] = found;
        if (height, width) != (self.size.0 as u64, self.size.1 as u64) {
            let (rows, cols) = self.size;
            return Err(Error::input(format!(
                "the query is for a map of width {width} and height {height}, but this one has width {cols} and height {rows}"
            )));
        }
        let cell = |x: u64, y: u64| self.cell(y, x, 0, || format!("x {x}, y {y}"));
        Ok([cell(from_x, from_y)?, cell(to_x, to_y)?])
    }
}

impl Reader for QueryReader {
    type Record = [Cell; 2];
    const LINE_LIMIT: usize = 1 << 20;

    fn line(&mut self, text: &[u8], number: u64, out: &mut Items<[Cell; 2]>) {
        let mut scratch = Vec::new();
        let text = plain(text, &mut scratch);
        let data = without_comment(text);
        let words = data.split(|&byte| is_delimiter(byte) || matches!(byte, b'(' | b')' | b'[' | b']'));
        let words: smallvec::SmallVec<[&[u8]; 10]> = words.filter(|word| !word.is_empty()).take(100).collect();
        match words[..] {
            [] if data.iter().all(|&byte| is_delimiter(byte)) => return,
            [b"version", _] => return self.has_version = true,
            _ => {}
        }
        let query = self.query(&words, text);
        if let Some(mut titles) = self.titles.take() {
            // A query with one bad word may have more letters than digits.
            let numbers = words.iter().filter(|word| super::text::number(word).is_some()).count();
            if query.is_err() && numbers < 3 && reads_as_title(text) && titles.add(number, text) {
                return self.titles = Some(titles);
            }
            out.extend(titles.note());
        }
        out.push(Item::of(number, query));
    }

    fn end(&mut self, out: &mut Items<[Cell; 2]>) {
        out.extend(self.titles.take().and_then(|titles| titles.alone("query")));
    }

    fn is_at_rest(&self) -> bool {
        self.titles.is_none()
    }

    fn fork(&self) -> Option<Self> {
        self.is_at_rest().then(|| self.clone())
    }

    fn guess_start(&self, _text: &[u8]) -> Option<usize> {
        Some(0)
    }

    fn adopt(&mut self, fork: &Self, _records: u64) -> bool {
        self.has_version |= fork.has_version;
        true
    }

    fn describe(&self) -> String {
        if self.has_scenarios {
            "Moving AI scenarios, x before y".into()
        } else {
            format!("queries as ROW COL ROW COL from {}", self.origin)
        }
    }
}
