//! One line of text to the cells that it holds.

use super::Settings;
use crate::error::{Error, Result};
use crate::format::text::{number, plain, quote, whole_float, without_comment};

/// Stands for a word that is no tile.
const BAD: u16 = u16::MAX;
/// A line is scanned no further than this many cells, which is more than any pair of boards has.
const MOST_CELLS: usize = 600;

/// The bytes that end a word.
const IS_MARK: [bool; 256] = {
    let (marks, mut table, mut place) = (b" \t\n,;\"'/[](){}", [false; 256], 0);
    while place < marks.len() {
        (table[marks[place] as usize], place) = (true, place + 1);
    }
    table
};

#[derive(Default)]
pub(super) struct Scan {
    /// The blank is 0.
    pub cells: Vec<u16>,
    /// The cells in each row that slashes or brackets mark off.
    pub rows: Vec<usize>,
    /// Whether a list of rows opens here, and whether one closes.
    pub opens: bool,
    pub closes: bool,
    /// Whether tiles stood with nothing between them.
    pub is_packed: bool,
    pub is_comment: bool,
    /// The line as a number, if that is all it is.
    pub number: Option<u64>,
    /// The first word that is no tile.
    pub bad: Option<String>,
    words: Vec<(usize, usize)>,
    scratch: Vec<u8>,
}

/// The line less the `array(` and `dtype=…)` that NumPy prints around a board.
fn without_numpy(line: &[u8]) -> &[u8] {
    let line = line.trim_ascii_start().strip_prefix(b"array(").unwrap_or(line);
    if line.trim_ascii_end().ends_with(b")") {
        &line[..memchr::memmem::find(line, b"dtype=").unwrap_or(line.len())]
    } else {
        line
    }
}

impl Scan {
    pub fn read(&mut self, line: &[u8], settings: &Settings) {
        self.cells.clear();
        self.rows.clear();
        self.words.clear();
        (self.opens, self.closes, self.is_packed, self.number, self.bad) = (false, false, false, None, None);
        let mut scratch = std::mem::take(&mut self.scratch);
        let whole = plain(line, &mut scratch);
        let text = if settings.column.is_some() { whole } else { without_comment(whole) };
        self.is_comment = text.len() < whole.len();
        let text = without_numpy(text);

        // Brackets in a run count up as they open and down as they close.
        let (mut start, mut run, mut brackets) = (0, 0i32, 0i64);
        for (at, &byte) in text.iter().chain(b"/").enumerate() {
            if !IS_MARK[usize::from(byte)] && Some(byte) != settings.delimiter {
                continue;
            }
            if start < at && self.cells.len() + self.words.len() < MOST_CELLS {
                self.words.push((start, at));
                run = 0;
            }
            start = at + 1;
            match byte {
                b'[' | b'(' | b'{' => (run, brackets) = (run.max(0) + 1, brackets + 1),
                b']' | b')' | b'}' => (run, brackets) = (run.min(0) - 1, brackets - 1),
                b'/' if settings.delimiter != Some(b'/') || at == text.len() => {}
                _ => continue,
            }
            (self.opens, self.closes) = (self.opens || run >= 2, self.closes || run <= -2);
            self.end_row(text, settings);
        }
        if self.cells.is_empty() {
            (self.opens, self.closes) = (brackets > 0, brackets < 0);
        }
        if self.number.is_some() && (self.rows.len() != 1 || text.iter().any(|byte| b"[({/".contains(byte))) {
            self.number = None;
        }
        self.scratch = scratch;
    }

    fn end_row(&mut self, text: &[u8], settings: &Settings) {
        let (before, count) = (self.cells.len(), self.words.len());
        for index in 0..count {
            let word = &text[self.words[index].0..self.words[index].1];
            if count == 1 {
                self.number = number(word);
            }
            let underscores = if word.len() > 2 { word.iter().filter(|&&byte| byte == b'_').count() } else { 0 };
            let is_packed_pair = settings.pairs && count == 2 && word.len() >= 4;
            if underscores >= 2 {
                self.add_underscored(word);
            } else if (count == 1 || is_packed_pair) && word.len() > 1 {
                self.is_packed = true;
                word.chunks(1).take(MOST_CELLS).for_each(|tile| self.add(tile, word));
            } else {
                self.add(word, word);
            }
        }
        self.words.clear();
        self.rows.extend((count > 0).then_some(self.cells.len() - before));
    }

    /// `1_2___4` is 1, 2, the blank and 4.
    fn add_underscored(&mut self, word: &[u8]) {
        let mut rest = word;
        while !rest.is_empty() && self.cells.len() < MOST_CELLS {
            let length = rest.iter().position(|&byte| byte == b'_').unwrap_or(rest.len()).max(1);
            self.add(&rest[..length], word);
            rest = &rest[length..];
            rest = rest.strip_prefix(b"_").unwrap_or(rest);
        }
    }

    #[inline(always)]
    fn add(&mut self, tile: &[u8], word: &[u8]) {
        match *tile {
            [digit @ b'0'..=b'9'] => self.cells.push((digit - b'0').into()),
            [b'x' | b'X' | b'_' | b'.'] => self.cells.push(0),
            _ => self.add_number(tile, word),
        }
    }

    fn add_number(&mut self, tile: &[u8], word: &[u8]) {
        let value = number(tile).or_else(|| whole_float(tile));
        let value = value.and_then(|value| u16::try_from(value).ok()).filter(|&value| value != BAD);
        if value.is_none() && self.bad.is_none() {
            self.bad = Some(quote(word));
        }
        self.cells.push(value.unwrap_or(BAD));
    }

    /// Refuses a line with a word that is no tile.
    pub fn check(&self) -> Result<()> {
        self.bad.as_ref().map_or(Ok(()), |word| Err(Error::input(format!("{word} is no tile or blank"))))
    }

    pub fn is_distinct(&self) -> bool {
        (1..self.cells.len()).all(|place| !self.cells[..place].contains(&self.cells[place]))
    }

    /// Whether this is `0,1,2,…`, which is also the header that pandas writes.
    pub fn counts_from_zero(&self) -> bool {
        self.cells.len() >= 3 && self.cells.iter().copied().eq(0..self.cells.len() as u16)
    }

    /// Whether a lone number is a packed board, perhaps mistyped, and no count. Taken for a count,
    /// it would shift every answer by a line.
    pub fn looks_like_packed_board(&self) -> bool {
        let digits = (0..10).filter(|digit| self.cells.contains(digit)).count();
        (self.cells.len() >= 7 && digits >= 7) || (self.cells.len() >= 9 && !self.cells.ends_with(&[0; 3]))
    }
}
