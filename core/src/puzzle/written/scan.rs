//! One line of text to the cells that it holds.
//!
//! ```text
//! line  = row { ("/" | bracket) row } [ "#" comment ]
//! row   = tile { mark tile } | packed | underscored
//! tile  = number | whole float | blank          blank: x X _ . * -1, or the spelling's own
//! packed = a symbol a tile; hex if there are 4 or 16; or the nine digits of a float
//! ```

use crate::report::{Error, Result};
use crate::text::{integer, number, plain, quote, whole_float, without_comment};

/// Stands for a word that is no tile.
const BAD: u16 = u16::MAX;
/// More cells than any pair of boards has.
const MOST_CELLS: usize = 600;
/// The cells of a 3x3 board, which is the largest that a float holds packed.
const EIGHT_CELLS: usize = 9;

/// The bytes that end a word.
const IS_MARK: [bool; 256] = {
    let marks = b" \t\n,;\"'/[](){}";
    let mut table = [false; 256];
    let mut place = 0;
    while place < marks.len() {
        table[marks[place] as usize] = true;
        place = place + 1;
    }
    table
};

/// What is known of how boards are written.
#[derive(Clone, Debug, Default)]
pub struct Spelling {
    /// A byte that parts tiles, besides the usual ones.
    pub delimiter: Option<u8>,
    /// Another way to write the blank.
    pub blank: Option<Vec<u8>>,
    /// Whether a line may hold two boards.
    pub pairs: bool,
    /// In a table `#` is data, and starts no comment.
    pub is_in_table: bool,
}

impl Spelling {
    /// Whether a space stands for the blank.
    pub fn has_space_blank(&self) -> bool {
        self.blank.as_deref() == Some(b" ")
    }

    /// Whether an empty cell between delimiters stands for the blank.
    pub fn has_empty_blank(&self) -> bool {
        self.blank.as_ref().is_some_and(Vec::is_empty)
    }
}

/// What one line holds. It keeps its buffers from line to line.
#[derive(Default)]
pub struct Scan {
    /// The blank is 0.
    pub cells: Vec<u16>,
    /// The cells in each row that slashes or brackets mark off.
    pub rows: Vec<usize>,
    /// Whether a list of rows opens here.
    pub opens: bool,
    /// Whether one closes.
    pub closes: bool,
    /// Whether tiles stood with nothing between them.
    pub is_packed: bool,
    /// Whether a letter stood for a tile.
    pub is_hex: bool,
    /// Whether the line has a comment.
    pub is_comment: bool,
    /// The line as a number, if that is all it is.
    pub number: Option<u64>,
    /// The first word that is no tile.
    pub bad: Option<String>,
    /// Whether `*` is a blank. On a line with no digit it is an ornament.
    has_star: bool,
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

/// The line with a 0 in each empty cell between its delimiters, unless all are empty.
fn with_empty_cells_filled(line: &[u8], given: Option<u8>) -> Vec<u8> {
    let is_filled = |cell: &[u8]| cell.iter().any(|&byte| !IS_MARK[usize::from(byte)] && Some(byte) != given);
    let delimiter = given.or_else(|| b",;\t".iter().copied().find(|delimiter| line.contains(delimiter)));
    let Some(delimiter) = delimiter.filter(|_| is_filled(line)) else { return line.to_vec() };
    let fill = |cell: &[u8]| {
        let opening = cell.iter().rposition(|byte| b"[({".contains(byte)).map_or(0, |last| last + 1);
        if is_filled(cell) { cell.to_vec() } else { [&cell[..opening], b"0", &cell[opening..]].concat() }
    };
    let row = |row: &[u8]| row.split(|&byte| byte == delimiter).map(fill).collect::<Vec<_>>().join(&delimiter);
    line.split(|&byte| byte == b'/' && delimiter != b'/').map(row).collect::<Vec<_>>().join(&b'/')
}

/// The line with a 0 for each space that stands among tiles, and not only between marks.
fn with_spaces_filled(line: &[u8]) -> Vec<u8> {
    let is_tile = |at: usize| line.get(at).is_some_and(|&byte| !IS_MARK[usize::from(byte)]);
    let is_at = |at: usize, marks: &[u8]| line.get(at).is_some_and(|byte| marks.contains(byte));
    let is_blank = |at: usize| {
        let is_whole_cell =
            [&b"\""[..], b"'", b",;\t"].iter().any(|marks| is_at(at.wrapping_sub(1), marks) && is_at(at + 1, marks));
        let follows_delimiter = is_at(at.wrapping_sub(1), b",;");
        line[at] == b' ' && (is_whole_cell || (!follows_delimiter && (is_tile(at.wrapping_sub(1)) || is_tile(at + 1))))
    };
    (0..line.len()).map(|at| if is_blank(at) { b'0' } else { line[at] }).collect()
}

impl Scan {
    fn clear(&mut self) {
        self.cells.clear();
        self.rows.clear();
        self.words.clear();
        self.opens = false;
        self.closes = false;
        self.is_packed = false;
        self.is_hex = false;
        self.number = None;
        self.bad = None;
    }

    /// Takes the items of an array, as a closed list of rows of `width`.
    pub fn fill(&mut self, items: impl Iterator<Item = Result<i64, f64>>, width: usize, spelling: &Spelling) {
        self.clear();
        let named = spelling.blank.as_deref().and_then(integer);
        for item in items {
            let tile = item.ok().map(|tile| if tile == -1 || Some(tile) == named { 0 } else { tile });
            self.push(tile.and_then(|tile| tile.try_into().ok()), || {
                item.map_or_else(|float| format!("'{float}'"), |tile| format!("'{tile}'"))
            });
        }
        self.rows.resize(self.cells.len() / width, width);
        self.opens = true;
        self.closes = true;
    }

    /// Takes a line, in place of the last one.
    pub fn read(&mut self, line: &[u8], spelling: &Spelling) {
        self.clear();
        let mut scratch = std::mem::take(&mut self.scratch);
        let whole = plain(line, &mut scratch);
        let text = if spelling.is_in_table { whole } else { without_comment(whole) };
        self.is_comment = text.len() < whole.len();
        let text = without_numpy(text);
        let filled = if spelling.has_space_blank() {
            Some(with_spaces_filled(text))
        } else {
            spelling.has_empty_blank().then(|| with_empty_cells_filled(text, spelling.delimiter))
        };
        let text = filled.as_deref().unwrap_or(text);
        self.has_star = text.iter().any(u8::is_ascii_digit);

        // Brackets in a run count up as they open and down as they close.
        let mut start = 0;
        let mut run = 0i32;
        let mut brackets = 0i64;
        for (at, &byte) in text.iter().chain(b"/").enumerate() {
            if !IS_MARK[usize::from(byte)] && Some(byte) != spelling.delimiter {
                continue;
            }
            if start < at && self.words.len() < MOST_CELLS {
                self.words.push((start, at));
                run = 0;
            }
            start = at + 1;
            match byte {
                b'[' | b'(' | b'{' => (run, brackets) = (run.max(0) + 1, brackets + 1),
                b']' | b')' | b'}' => (run, brackets) = (run.min(0) - 1, brackets - 1),
                b'/' if spelling.delimiter != Some(b'/') || at == text.len() => {}
                _ => continue,
            }
            self.opens = self.opens || run >= 2;
            self.closes = self.closes || run <= -2;
            self.end_row(text, spelling);
        }
        if self.cells.is_empty() {
            self.opens = brackets > 0;
            self.closes = brackets < 0;
        }
        if self.number.is_some() && (self.rows.len() != 1 || text.iter().any(|byte| b"[({/".contains(byte))) {
            self.number = None;
        }
        self.scratch = scratch;
    }

    fn end_row(&mut self, text: &[u8], spelling: &Spelling) {
        let before = self.cells.len();
        let count = self.words.len();
        for index in 0..count {
            let word = &text[self.words[index].0..self.words[index].1];
            if count == 1 {
                self.number = number(word);
            }
            let underscores = if word.len() > 2 { word.iter().filter(|&&byte| byte == b'_').count() } else { 0 };
            let is_packed_pair = spelling.pairs && count == 2 && word.len() >= 4;
            let is_packed = (count == 1 || is_packed_pair) && word.len() > 1;
            if spelling.blank.as_deref() == Some(word) {
                self.cells.push(0);
            } else if underscores >= 2 {
                self.add_underscored(word);
            } else if is_packed {
                self.add_packed(word, spelling);
            } else {
                self.add(word, word);
            }
        }
        self.words.clear();
        self.rows.extend((count > 0).then_some(self.cells.len() - before));
    }

    fn add_packed(&mut self, word: &[u8], spelling: &Spelling) {
        self.is_packed = true;
        // A float that lost a digit by rounding repeats one, and so is refused like any such board.
        let mut digits = itoa::Buffer::new();
        let float = Some(word).filter(|word| word.len() > EIGHT_CELLS).and_then(whole_float);
        let tiles = float
            .map(|float| digits.format(float).as_bytes())
            .filter(|digits| digits.len() <= EIGHT_CELLS)
            .unwrap_or(word);
        for tile in tiles.chunks(1).take(MOST_CELLS) {
            match char::from(tile[0]).to_digit(16) {
                _ if spelling.blank.as_deref() == Some(tile) => self.cells.push(0),
                Some(value @ 10..) if matches!(tiles.len(), 4 | 16) => {
                    self.is_hex = true;
                    self.cells.push(value as u16);
                }
                _ => self.add(tile, word),
            }
        }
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
            [b'x' | b'X' | b'_' | b'.'] | [b'-', b'1'] => self.cells.push(0),
            [b'*'] if self.has_star => self.cells.push(0),
            _ => self.add_number(tile, word),
        }
    }

    fn add_number(&mut self, tile: &[u8], word: &[u8]) {
        let value = integer(tile).filter(|&value| value == -1 || tile[0] != b'-');
        self.push(value.and_then(|value| value.max(0).try_into().ok()), || quote(word));
    }

    fn push(&mut self, tile: Option<u16>, written: impl FnOnce() -> String) {
        let tile = tile.filter(|&tile| tile != BAD);
        if tile.is_none() && self.bad.is_none() {
            self.bad = Some(written());
        }
        self.cells.push(tile.unwrap_or(BAD));
    }

    /// Refuses a line with a word that is no tile.
    pub fn check(&self) -> Result<()> {
        self.bad.as_ref().map_or(Ok(()), |word| Err(Error::input(format!("{word} is no tile or blank"))))
    }

    /// Whether no cell is there twice.
    pub fn is_distinct(&self) -> bool {
        self.cells.len() <= MOST_CELLS
            && (1..self.cells.len()).all(|place| !self.cells[..place].contains(&self.cells[place]))
    }
}
