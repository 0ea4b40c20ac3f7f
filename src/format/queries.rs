//! The reader of route queries, and of the points of a matrix.
//!
//! ```text
//! file     = { title } [ "version" N ] { query | scenario | edit }
//! edit     = ( "wall" | "floor" | "cost" N ) ROW COL [ ROW COL ]
//! query    = ROW COL ROW COL                                  a point is ROW COL
//! scenario = BUCKET MAP [ WIDTH HEIGHT ] X Y X Y LENGTH       as in Moving AI's .scen files
//! ```

use fewest_core::Coordinates;
use fewest_core::Result;
use fewest_core::maze::Cell;
use fewest_core::{Error, message};
use smallvec::SmallVec;

use super::preamble::Preamble;
use super::reader::{Header, Item, Items, Reader};
use super::text::{
    integer, is_delimiter, is_missing_value, number, numbers_its_columns, plain, quote, reads_as_title, whole_float,
    without_comment, without_fence,
};

pub(crate) enum Request {
    Query(Query),
    Edit(Edit),
}

/// A rectangle's new cost, where 0 is a wall.
pub(crate) struct Edit {
    pub corner: Cell,
    pub size: (usize, usize),
    pub cost: u8,
}

pub(crate) struct Query {
    pub ends: [Cell; 2],
    /// The map that its scenario names, if that is another.
    pub other_map: Option<Box<str>>,
}

#[derive(Clone)]
pub(crate) struct QueryReader {
    /// The map's rows and columns, and its file's name, if it has one.
    size: (usize, usize),
    map: Option<Vec<u8>>,
    coordinates: Coordinates,
    /// Whether a line is one cell, which is then both ends.
    has_points: bool,
    header: Option<Header>,
    /// `None` once a query has been seen.
    preamble: Option<Preamble>,
    has_version: bool,
    has_scenarios: bool,
    /// How many edits it has read, and how many it had when it was forked.
    edits: u64,
    edits_at_fork: u64,
}

/// A file's name without its folders and extensions.
fn stem(path: &[u8]) -> &[u8] {
    let name = path.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(path);
    name.split(|&byte| byte == b'.').next().unwrap_or(name)
}

impl QueryReader {
    pub fn new(
        size: (usize, usize),
        map: Option<&str>,
        coordinates: Coordinates,
        has_points: bool,
        header: Option<Header>,
    ) -> Self {
        let map = map.map(|map| stem(map.as_bytes()).to_vec());
        Self {
            size,
            map,
            coordinates,
            has_points,
            header,
            preamble: Some(Preamble::default()),
            has_version: false,
            has_scenarios: false,
            edits: 0,
            edits_at_fork: 0,
        }
    }

    /// Whether a first line may be the header that pandas writes above queries or points.
    pub fn is_header(line: &[u8]) -> bool {
        numbers_its_columns(line, 2)
    }

    fn cell(&self, written: (u64, u64), coordinates: Coordinates) -> Result<Cell> {
        let (rows, cols) = self.size;
        coordinates.read(written).filter(|&(row, col)| row < rows && col < cols).ok_or_else(|| {
            let (first, second) = written;
            let cell =
                if coordinates.is_xy { format!("x {first}, y {second}") } else { format!("cell {first},{second}") };
            let origin = coordinates.origin;
            Error::input(format!("{cell} is outside the map of {rows} rows and {cols} columns, counted from {origin}"))
        })
    }

    fn written_cell(&self, first: u64, second: u64) -> Result<Cell> {
        self.cell((first, second), self.coordinates)
            .map_err(|error| error.advise(message!("see `--origin` and `--xy`")))
    }

    /// `None` if the line is no edit.
    fn edit(&self, words: &[&[u8]], line: &[u8]) -> Option<Result<Edit>> {
        let (verb, rest) = words
            .split_first()
            .filter(|(_, rest)| !self.has_points && rest.first().is_some_and(|word| integer(word).is_some()))?;
        let verb = [&b"wall"[..], b"floor", b"cost"].iter().position(|known| verb.eq_ignore_ascii_case(known))?;
        let numbers: Option<SmallVec<[u64; 5]>> =
            rest.iter().map(|word| number(word).or_else(|| whole_float(word))).collect();
        let numbers = numbers.unwrap_or_default();
        let (cost, corners) = match (verb, &numbers[..]) {
            (2, [cost, corners @ ..]) => (u8::try_from(*cost).ok(), corners),
            (_, corners) => (Some(verb as u8), corners),
        };
        let (Some(cost), &[a, b] | &[a, b, _, _], &[.., c, d]) = (cost, corners, corners) else {
            let wanted = "wall, floor or cost N with N up to 255, and then one cell or two corners";
            return Some(Err(Error::input(format!("an edit is {wanted}, not {}", quote(line)))));
        };
        let rectangle = |first: Cell, last: Cell| Edit {
            corner: (first.0.min(last.0), first.1.min(last.1)),
            size: (first.0.abs_diff(last.0) + 1, first.1.abs_diff(last.1) + 1),
            cost,
        };
        Some(self.written_cell(a, b).and_then(|first| Ok(rectangle(first, self.written_cell(c, d)?))))
    }

    fn query(&mut self, words: &[&[u8]], line: &[u8]) -> Result<Query> {
        let numbers = |words: &[&[u8]], into: &mut [u64]| {
            into.iter_mut()
                .zip(words)
                .all(|(slot, word)| number(word).or_else(|| whole_float(word)).map(|found| *slot = found).is_some())
        };
        let mut found = [0; 6];
        if words.len() == if self.has_points { 2 } else { 4 } && numbers(words, &mut found) {
            let from = self.written_cell(found[0], found[1])?;
            return Ok(Query {
                ends: [from, if self.has_points { from } else { self.written_cell(found[2], found[3])? }],
                other_map: None,
            });
        }
        if self.has_points {
            return Err(Error::input(format!("expected ROW COL, and found {}", quote(line))));
        }
        // The map's name may have spaces, so the numbers are counted from the end.
        let is_length = |word: &[u8]| str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok());
        let is_scenario = words.len() >= 7
            && number(words[0]).is_some()
            && number(words[1]).is_none_or(|_| self.has_version)
            && is_length(words[words.len() - 1]);
        let name_end = if is_scenario && words.len() >= 9 && numbers(&words[words.len() - 7..], &mut found) {
            words.len() - 7
        } else if is_scenario
            && !self.has_version
            && number(words[words.len() - 6]).is_none()
            && numbers(&words[words.len() - 5..], &mut found[2..])
        {
            [found[0], found[1]] = [self.size.1 as u64, self.size.0 as u64];
            words.len() - 5
        } else {
            return Err(Error::input(format!(
                "expected ROW COL ROW COL or a row of a .scen file, and found {}",
                quote(line)
            )));
        };
        self.has_scenarios = true;
        let [width, height, from_x, from_y, to_x, to_y] = found;
        if (height, width) != (self.size.0 as u64, self.size.1 as u64) {
            let (rows, cols) = self.size;
            return Err(Error::input(format!(
                "the query is for a map of width {width} and height {height}, but this one has width {cols} and height {rows}"
            )));
        }
        let cell = |x: u64, y: u64| self.cell((x, y), Coordinates { origin: 0, is_xy: true });
        let name = words[1..name_end].join(&b' ');
        let is_other = self.map.as_ref().is_some_and(|map| !map.eq_ignore_ascii_case(stem(&name)));
        Ok(Query { ends: [cell(from_x, from_y)?, cell(to_x, to_y)?], other_map: is_other.then(|| quote(&name).into()) })
    }
}

impl Reader for QueryReader {
    type Record = Request;

    fn line_limit(&self) -> usize {
        1 << 20
    }

    fn line(&mut self, text: &[u8], number: u64, out: &mut Items<Request>) {
        let mut scratch = Vec::new();
        let text = without_fence(plain(text, &mut scratch));
        let data = without_comment(text);
        let words = data.split(|&byte| is_delimiter(byte) || matches!(byte, b'(' | b')' | b'[' | b']'));
        let words: SmallVec<[&[u8]; 10]> = words.filter(|word| !word.is_empty()).take(100).collect();
        match words[..] {
            [] if is_missing_value(data) => {
                return out.push(Item::of(number, Err(Error::input("the query is missing"))));
            }
            [] if data.iter().all(|&byte| is_delimiter(byte)) => return,
            _ if Preamble::separator(text, number).is_some() => return,
            [b"version", _] => {
                self.has_version = true;
                return;
            }
            _ => {}
        }
        if let Some(edit) = self.edit(&words, text) {
            self.edits += 1;
            out.extend(self.preamble.take().and_then(|preamble| preamble.note()));
            return out.push(Item::of(number, edit.map(Request::Edit)));
        }
        let query = self.query(&words, text);
        if let Some(mut preamble) = self.preamble.take() {
            if preamble.titles.is_empty() && Self::is_header(text) {
                match self.header {
                    Some(Header::Names) => return,
                    None => {
                        out.push(Preamble::may_be_header(number, if self.has_points { "a point" } else { "a query" }))
                    }
                    Some(_) => {}
                }
            }
            // A query with one bad word may have more letters than digits.
            let numbers = words.iter().filter(|word| super::text::number(word).is_some()).count();
            if query.is_err() && numbers < if self.has_points { 1 } else { 3 } && reads_as_title(text) {
                if !preamble.add(number, text) {
                    out.push(preamble.overflow(number, "query"));
                }
                self.preamble = Some(preamble);
                return;
            }
            out.extend(preamble.note());
        }
        out.push(Item::of(number, query.map(Request::Query)));
    }

    fn end(&mut self, out: &mut Items<Request>) {
        out.extend(self.preamble.take().and_then(|preamble| preamble.alone("query")));
    }

    fn is_at_rest(&self) -> bool {
        self.preamble.is_none()
    }

    fn fork(&self) -> Option<Self> {
        self.is_at_rest().then(|| Self { edits_at_fork: self.edits, ..self.clone() })
    }

    fn guess_start(&self, _text: &[u8]) -> Option<usize> {
        Some(0)
    }

    fn adopt(&mut self, fork: &Self, _records: u64) -> bool {
        self.has_version |= fork.has_version;
        // After an edit, the fork's answers are for a map that is gone.
        self.edits == fork.edits_at_fork
    }

    fn describe(&self) -> String {
        if self.has_scenarios {
            "Moving AI scenarios, x before y".into()
        } else {
            let cell = self.coordinates.pattern().replace(',', " ");
            format!("queries as {cell} {cell} from {}", self.coordinates.origin)
        }
    }
}
