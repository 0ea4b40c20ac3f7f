//! Where mazes begin and end, under one layout.

use std::sync::Arc;

use super::Settings;
use super::canvas::{Canvas, Scratch};
use super::ends::Maze;
use super::symbols::Role;
use crate::error::{Error, Result};
use crate::format::reader::{Count, Item, Items, Recovery, Taken};
use crate::format::readings::Reading;
use crate::format::text::{counted, fields, number, quote};
use crate::maze::Grid;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub rows: u64,
    pub cols: u64,
    /// Whether it was one number, which may as well be a count.
    pub is_lone: bool,
}

impl Size {
    pub fn checked(self) -> Result<(usize, usize)> {
        Grid::check_size(self.rows, self.cols).map(|()| (self.rows as usize, self.cols as usize))
    }
}

/// `ROWS COLS`, `ROWSxCOLS` or `N`. Noughts and ones that begin with a nought are a row.
pub(super) fn size_line(text: &[u8]) -> Option<Size> {
    let side = |word: &[u8]| {
        number(word).filter(|_| word.len() == 1 || word[0] != b'0' || word.iter().any(|&digit| digit > b'1'))
    };
    let mut sides = fields(text).flat_map(|word| word.splitn(2, |&byte| byte == b'x')).map(side);
    match (sides.next()??, sides.next(), sides.next()) {
        (side, None, _) => Some(Size { rows: side, cols: side, is_lone: true }),
        (rows, Some(cols), None) => Some(Size { rows, cols: cols?, is_lone: false }),
        _ => None,
    }
}

/// Whether a Moving AI map begins here.
pub(super) fn is_map_header(text: &[u8]) -> bool {
    text.starts_with(b"type") && fields(text).next() == Some(b"type") && fields(text).count() == 2
}

enum State {
    Between,
    /// In the header of a Moving AI map: its line, height and width.
    MapHeader(u64, Option<u64>, Option<u64>),
    Rows(Box<Canvas>),
}

pub(super) struct Assembler {
    pub settings: Arc<Settings>,
    pub has_sizes: bool,
    pub count: Count,
    awaits_count: bool,
    state: State,
    /// The lengths of the lines of spaces above the first row, which may be rows of floor.
    spaces: Vec<usize>,
    /// Whether an empty line followed the size line, so that empty lines cannot be rows.
    has_gap: bool,
    /// How many brackets are open, and whether two have been.
    depth: u8,
    is_list: bool,
    recovery: Recovery,
    pub scratch: Scratch,
}

impl Assembler {
    /// With a count, its first line is that count.
    pub fn new(settings: Arc<Settings>, has_sizes: bool, count: Count) -> Self {
        let (spaces, recovery, scratch) = Default::default();
        Self {
            settings,
            has_sizes,
            count,
            awaits_count: count.is_announced(),
            state: State::Between,
            spaces,
            has_gap: false,
            depth: 0,
            is_list: false,
            recovery,
            scratch,
        }
    }

    pub fn fork(&self) -> Self {
        let mut fork = Self::new(self.settings.clone(), self.has_sizes, Count::default());
        (fork.scratch.cells.floor, fork.scratch.cells.wall) = (self.scratch.cells.floor, self.scratch.cells.wall);
        fork
    }

    pub fn is_at_rest(&self) -> bool {
        matches!(self.state, State::Between) && self.spaces.is_empty() && self.recovery == Recovery::None
    }

    pub fn describe(&self) -> String {
        let count = if self.count.is_announced() { "a count, then " } else { "" };
        format!("{count}mazes {}", if self.has_sizes { "each after its size line" } else { "with no size line" })
    }

    /// Takes regular rows of the maze that is begun, short of its last.
    pub fn take_rows(&mut self, text: &[u8]) -> Option<Taken> {
        let State::Rows(canvas) = &mut self.state else { return None };
        let most = canvas.size.map_or(usize::MAX, |(rows, _)| rows.saturating_sub(canvas.rows + 1));
        // Room is made for them all, so a few at a time keeps a declined row cheap.
        let most = most.min(32);
        (self.depth == 0 && most > 0)
            .then(|| canvas.add_regular_rows(&self.settings, &mut self.scratch.cells, text, most))?
    }

    fn emit(&mut self, line: u64, maze: Result<Maze>, out: &mut Items<Maze>) {
        self.spaces.clear();
        (self.state, self.has_gap, self.depth, self.is_list) = (State::Between, false, 0, false);
        self.count.take(1);
        out.push(Item::of(line, maze));
    }

    /// Ends the maze that is begun, if there is one.
    fn finish(&mut self, out: &mut Items<Maze>) {
        let (line, maze) = match std::mem::replace(&mut self.state, State::Between) {
            State::Between => return,
            State::MapHeader(line, ..) => (line, Err(Error::input("the map's header ends before its line 'map'"))),
            State::Rows(canvas) => match canvas.size {
                Some((rows, cols)) if rows != canvas.rows => {
                    let message = format!(
                        "the maze is {rows}x{cols} by this line, but it ends after {}",
                        counted(canvas.rows, "row")
                    );
                    (canvas.line, Err(Error::input(message)))
                }
                None if canvas.rows == 0 || self.depth > 0 => {
                    (canvas.line, Err(Error::input("the list of rows is empty, or its brackets do not close")))
                }
                _ => (canvas.line, canvas.finish(&self.settings)),
            },
        };
        self.emit(line, maze, out);
    }

    fn empty_line(&mut self, text: &[u8], line: u64, out: &mut Items<Maze>) -> Result<()> {
        self.recovery.end(out);
        let is_spaces = text.iter().all(|&byte| byte == b' ');
        let State::Rows(canvas) = &mut self.state else {
            self.hold_spaces(text, is_spaces && !self.has_sizes);
            return Ok(());
        };
        if canvas.rows == 0 {
            self.has_gap |= text.is_empty();
            self.hold_spaces(text, is_spaces);
            return Ok(());
        }
        let is_row = is_spaces
            && self.depth == 0
            && canvas.spaces_may_be_cells(&self.settings)
            && match canvas.size {
                Some(_) => !text.is_empty() || !self.has_gap,
                None => text.len() >= if self.settings.alphabet.has_space_floor { 1 } else { canvas.extent },
            };
        if is_row {
            self.add_row(text, line, out)
        } else {
            self.finish(out);
            Ok(())
        }
    }

    fn hold_spaces(&mut self, text: &[u8], may_be_row: bool) {
        if !may_be_row || text.is_empty() {
            self.spaces.clear();
        } else if self.spaces.len() < 1 << 16 {
            self.spaces.push(text.len());
        }
    }

    fn begin(&mut self, text: &[u8], line: u64, out: &mut Items<Maze>) -> Result<()> {
        if is_map_header(text) {
            self.state = State::MapHeader(line, None, None);
        } else if self.has_sizes {
            let size = size_line(text).ok_or_else(|| {
                Error::input(format!("expected a size line, ROWS COLS or N, and found {}", quote(text)))
            })?;
            self.state = State::Rows(Box::new(Canvas::new(Some(size.checked()?), line, false)));
        } else {
            self.state = State::Rows(Box::new(Canvas::new(None, line, false)));
            self.row_line(text, line, out)?;
        }
        Ok(())
    }

    fn map_header(&mut self, text: &[u8], first: u64, height: Option<u64>, width: Option<u64>) -> Result<()> {
        let mut words = fields(text);
        self.state = match (words.next(), words.next().map(number), height.zip(width)) {
            (Some(b"height"), Some(Some(height)), _) => State::MapHeader(first, Some(height), width),
            (Some(b"width"), Some(Some(width)), _) => State::MapHeader(first, height, Some(width)),
            (Some(b"map"), None, Some((rows, cols))) => {
                State::Rows(Box::new(Canvas::new(Some(Size { rows, cols, is_lone: false }.checked()?), first, true)))
            }
            _ => {
                return Err(Error::input(format!(
                    "expected a map's height, width and 'map', and found {}",
                    quote(text)
                )));
            }
        };
        Ok(())
    }

    fn row_line(&mut self, text: &[u8], line: u64, out: &mut Items<Maze>) -> Result<()> {
        let settings = &self.settings;
        let first = text
            .iter()
            .map(|&byte| settings.alphabet.role(byte))
            .find(|role| !matches!(role, Role::Space | Role::Tab | Role::Quote));
        if self.depth > 0 || first == Some(Role::Open) {
            return self.list_line(text, line, out);
        }
        if !self.spaces.is_empty() {
            // Lines of spaces above the first row are rows if spaces are this maze's floor.
            let has_floor = text.iter().any(|&byte| settings.alphabet.role(byte) == Role::Floor);
            let least = if settings.alphabet.has_space_floor {
                0
            } else if has_floor {
                usize::MAX
            } else {
                text.trim_ascii_end().len()
            };
            for _ in std::mem::take(&mut self.spaces).into_iter().filter(|&length| length >= least) {
                self.add_row(b" ", line, out)?;
            }
            if matches!(self.state, State::Between) {
                return self.begin(text, line, out);
            }
        }
        self.add_row(text, line, out)
    }

    fn add_row(&mut self, text: &[u8], line: u64, out: &mut Items<Maze>) -> Result<()> {
        let State::Rows(canvas) = &mut self.state else { return Ok(()) };
        canvas.add_row(&self.settings, &mut self.scratch, text, line, self.depth > 0)?;
        if self.depth == 0 && canvas.size.is_some_and(|(rows, _)| rows == canvas.rows) {
            self.finish(out);
        }
        Ok(())
    }

    /// A line of `[[0,1],[0,0]]`, which may hold one row, several, or a bracket alone.
    fn list_line(&mut self, text: &[u8], line: u64, out: &mut Items<Maze>) -> Result<()> {
        let settings = self.settings.clone();
        let mut is_closed = false;
        for part in text.split_inclusive(|&byte| matches!(settings.alphabet.role(byte), Role::Open | Role::Close)) {
            let bracket = part
                .last()
                .map(|&byte| settings.alphabet.role(byte))
                .filter(|role| matches!(role, Role::Open | Role::Close));
            let before = &part[..part.len() - usize::from(bracket.is_some())];
            let is_row = bracket == Some(Role::Close) && self.depth == 1 + u8::from(self.is_list);
            if is_row == settings.alphabet.is_empty_line(before)
                || (is_closed && bracket.is_some())
                || (bracket == Some(Role::Open) && self.depth == 2)
            {
                return Err(Error::input(
                    "a maze in brackets is one list of rows, such as [[0,1],[0,0]], with each row on one line",
                ));
            }
            if is_row {
                self.add_row(before, line, out)?;
            }
            match bracket {
                Some(Role::Open) => (self.depth, self.is_list) = (self.depth + 1, self.depth == 1),
                Some(_) => (self.depth, is_closed) = (self.depth.saturating_sub(1), self.depth <= 1),
                None => {}
            }
        }
        let is_full =
            matches!(&self.state, State::Rows(canvas) if canvas.size.is_some_and(|(rows, _)| rows <= canvas.rows));
        if is_closed && (self.is_list || is_full) {
            self.finish(out);
        }
        Ok(())
    }

    /// Reports the maze that is begun as bad, and works out where it ends.
    fn abandon(&mut self, error: Error, text: &[u8], line: u64, out: &mut Items<Maze>) {
        let is_whole_list = text.trim_ascii_end().strip_suffix(b",").unwrap_or(text.trim_ascii_end()).ends_with(b"]]");
        let (begins, size, rows) = match &self.state {
            State::Rows(canvas) => (canvas.line, canvas.size, canvas.rows),
            State::MapHeader(first, ..) => (*first, None, 0),
            State::Between => (line, None, 0),
        };
        self.recovery = match size {
            _ if is_whole_list => Recovery::None,
            Some((height, _)) => Recovery::rows(height.saturating_sub(rows + 1)),
            None => Recovery::Lost(None),
        };
        self.emit(begins, Err(error.at(line)), out);
    }
}

impl Reading for Assembler {
    type Record = Maze;

    fn line(&mut self, text: &[u8], line: u64, out: &mut Items<Maze>) {
        let is_empty = self.settings.alphabet.is_empty_line(text);
        if !is_empty && std::mem::take(&mut self.awaits_count) {
            return;
        }
        let result = match self.state {
            _ if is_empty
                && !text.is_empty()
                && matches!(self.recovery, Recovery::Rows(_))
                && self.recovery.skips(line) =>
            {
                Ok(())
            }
            _ if is_empty => self.empty_line(text, line, out),
            _ if self.recovery.skips(line) => Ok(()),
            State::Between => match self.count.excess(line) {
                Some(excess) => return out.push(excess),
                None => self.begin(text, line, out),
            },
            State::MapHeader(first, height, width) => self.map_header(text, first, height, width),
            State::Rows(_) => self.row_line(text, line, out),
        };
        if let Err(error) = result {
            self.abandon(error, text, line, out);
        }
    }

    fn end(&mut self, out: &mut Items<Maze>) {
        self.recovery.end(out);
        self.finish(out);
        out.extend(self.count.shortfall());
    }

    fn first_line(&self) -> (&'static str, &'static str) {
        match (self.count.is_announced(), self.has_sizes) {
            (true, _) => ("a count", "count"),
            (false, true) => ("a size", "size"),
            (false, false) => ("a row of the maze", "none"),
        }
    }

    /// A first maze as wide as the count is more likely a faulty square after its side.
    fn needs_proof(&self) -> bool {
        let is_as_wide = |width: usize| width as u64 == self.count.left();
        matches!(&self.state, State::Rows(canvas) if canvas.size.is_none() && self.count.is_untouched() && canvas.widths().into_iter().any(is_as_wide))
    }

    fn have_same_answer(first: &Maze, second: &Maze) -> bool {
        first == second || (first.is_blocked() && second.is_blocked())
    }
}
