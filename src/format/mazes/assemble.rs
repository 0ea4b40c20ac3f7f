//! Where mazes begin and end, under one layout.
//!
//! ```text
//! file = [ count ] { maze }
//! maze = size [ends] rows [ends]     if the layout has sizes, so many rows
//!      | rows empty-line             if it has none
//!      | "type" T "height" H "width" W "map" rows
//! rows = row { row } | "[" list { list } "]" | thin walls
//! size = N | ROWS COLS | ROWS "x" COLS
//! ```
//!
//! After a bad maze, lines are skipped up to its known end, an empty line, or a size line that
//! cannot be a row.

use std::sync::Arc;

use fewest_core::Error;
use fewest_core::Result;
use fewest_core::maze::Cell;

use super::canvas::{Canvas, Scratch, Style};
use super::record::MazeRecord;
use super::size::{Size, advise_costs, costs_advice, is_map_header, size_line};
use super::symbols::Role;
use super::thin::Thin;
use super::written_ends::WrittenEnds;
use super::{Settings, flat, thin};
use crate::format::candidates::Layout;
use crate::format::reader::{Count, Framing, Header, Item, Items, Recovery, Taken};
use crate::format::text::{counted, fields, is_key_and_value, number, quote};
use crate::settings::Ends;

/// Lines of spaces that are held above a first row.
const MOST_SPACES: usize = 1 << 16;
/// Regular rows that are taken at once. Room is made for them all, so few keep a declined row cheap.
const ROWS_AT_ONCE: usize = 32;

enum State {
    Between,
    /// In the header of a Moving AI map.
    MapHeader {
        line: u64,
        is_octile: bool,
        height: Option<u64>,
        width: Option<u64>,
    },
    Thin(Box<Thin>),
    Rows(Box<Canvas>),
}

pub(super) struct Assembler {
    pub settings: Arc<Settings>,
    framing: Framing,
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
    /// Whether the last row stood in brackets of its own, outside a list of rows.
    is_row_bracketed: bool,
    recovery: Recovery,
    pub scratch: Scratch,
    /// The ends that the record names.
    pub own_ends: [Option<Cell>; 2],
    /// The ends that are being read from lines of their own.
    awaited_ends: Option<WrittenEnds>,
}

impl Assembler {
    /// With a count, its first line is that count.
    pub fn new(settings: Arc<Settings>, framing: Framing, count: Count) -> Self {
        Self {
            settings,
            framing,
            count,
            awaits_count: count.is_announced(),
            state: State::Between,
            spaces: Vec::new(),
            has_gap: false,
            depth: 0,
            is_list: false,
            is_row_bracketed: false,
            recovery: Recovery::None,
            scratch: Scratch::default(),
            own_ends: [None; 2],
            awaited_ends: None,
        }
    }

    pub fn has_sizes(&self) -> bool {
        self.framing == Framing::SizeLines
    }

    pub fn fork(&self) -> Self {
        let mut fork = Self::new(self.settings.clone(), self.framing, Count::default());
        fork.scratch.cells.floor = self.scratch.cells.floor;
        fork.scratch.cells.wall = self.scratch.cells.wall;
        fork
    }

    pub fn is_at_rest(&self) -> bool {
        matches!(self.state, State::Between)
            && self.spaces.is_empty()
            && self.recovery == Recovery::None
            && self.awaited_ends.is_none()
    }

    pub fn describe(&self) -> String {
        let count = if self.count.is_announced() { "a count, then " } else { "" };
        format!("{count}mazes {}", if self.has_sizes() { "each after its size line" } else { "with no size line" })
    }

    /// Takes regular rows of the maze that is begun, short of its last.
    pub fn take_rows(&mut self, text: &[u8]) -> Option<Taken> {
        let State::Rows(canvas) = &mut self.state else { return None };
        let most = canvas.size.map_or(usize::MAX, |(rows, _)| rows.saturating_sub(canvas.rows + 1));
        let most = most.min(ROWS_AT_ONCE);
        (self.depth == 0 && most > 0 && canvas.style == Style::Usual)
            .then(|| canvas.add_regular_rows(&self.settings, &mut self.scratch.cells, text, most))?
    }

    fn emit(&mut self, line: u64, maze: Result<MazeRecord>, out: &mut Items<MazeRecord>) {
        self.spaces.clear();
        self.state = State::Between;
        self.has_gap = false;
        self.depth = 0;
        self.is_list = false;
        self.is_row_bracketed = false;
        self.count.take(1);
        out.push(Item::of(line, maze));
    }

    /// Ends the maze that is begun, if there is one.
    fn finish(&mut self, out: &mut Items<MazeRecord>) {
        let (line, maze) = match std::mem::replace(&mut self.state, State::Between) {
            State::Between => return,
            State::Thin(thin) => (thin.line, thin.finish(&self.settings, self.own_ends)),
            State::MapHeader { line, .. } => (line, Err(Error::input("the map's header ends before its line 'map'"))),
            State::Rows(canvas) => match canvas.size {
                Some((rows, cols)) if rows != canvas.rows => {
                    let message = format!(
                        "the maze is {rows}x{cols} by this line, but it ends after {}",
                        counted(canvas.rows, "row")
                    );
                    let error = Error::input(message);
                    // Only a line of several digits may be a row of costs.
                    let may_be_costs = rows == cols && rows > 9 && canvas.rows == 0;
                    (canvas.line, Err(if may_be_costs { error.advise(costs_advice()) } else { error }))
                }
                None if canvas.rows == 0 || self.depth > 0 => {
                    (canvas.line, Err(Error::input("the list of rows is empty, or its brackets do not close")))
                }
                None if canvas.rows == 1 && self.is_row_bracketed && canvas.widths()[0] > flat::LONGEST_ROW => {
                    (canvas.line, Err(flat::lacks_size(canvas.widths()[0])))
                }
                _ => (canvas.line, canvas.finish(&self.settings, self.own_ends)),
            },
        };
        self.emit(line, maze, out);
    }

    /// Returns whether the ends stand at this place.
    fn await_ends(&mut self, place: Ends) -> bool {
        self.awaited_ends = (self.settings.ends.placement == Some(place)).then(WrittenEnds::default);
        self.awaited_ends.is_some()
    }

    fn finish_rows(&mut self, out: &mut Items<MazeRecord>) {
        if !self.await_ends(Ends::After) {
            self.finish(out);
        }
    }

    /// An error here is fatal, since ends cannot be told from the sizes and rows round them.
    fn ends_line(&mut self, text: &[u8], out: &mut Items<MazeRecord>) -> Result<()> {
        let Some(mut written) = self.awaited_ends.take() else { return Ok(()) };
        if !written.add(text)? {
            self.awaited_ends = Some(written);
            return Ok(());
        }
        let rules = &self.settings.ends;
        for ((own, cell), given) in self.own_ends.iter_mut().zip(written.cells(rules.coordinates)?).zip(&rules.given) {
            *own = given.is_empty().then_some(cell);
        }
        if rules.placement == Some(Ends::After) {
            self.finish(out);
        }
        Ok(())
    }

    fn empty_line(&mut self, text: &[u8], line: u64, out: &mut Items<MazeRecord>) -> Result<()> {
        self.recovery.end(out);
        let is_spaces = text.iter().all(|&byte| byte == b' ');
        match &mut self.state {
            State::Thin(thin) if is_spaces && thin.takes_blank(text) => return thin.add(&self.settings, text),
            State::Thin(_) => self.finish(out),
            _ => {}
        }
        let State::Rows(canvas) = &mut self.state else {
            self.hold_spaces(text, is_spaces && !self.has_sizes());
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
                None => text.len() >= if self.settings.alphabet.has_space_cells { 1 } else { canvas.spacing.extent },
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
        } else if self.spaces.len() < MOST_SPACES {
            self.spaces.push(text.len());
        }
    }

    fn begin(&mut self, text: &[u8], line: u64, out: &mut Items<MazeRecord>) -> Result<()> {
        if is_map_header(text) {
            let is_octile = fields(text).nth(1).is_some_and(|word| word.eq_ignore_ascii_case(b"octile"));
            self.state = State::MapHeader { line, is_octile, height: None, width: None };
        } else if self.has_sizes() {
            let size = size_line(text).ok_or_else(|| {
                Error::input(format!("expected a size line, ROWS COLS or N, and found {}", quote(text)))
            })?;
            let size = size
                .ordered(&self.settings)
                .checked()
                .map_err(|error| if size.is_lone { advise_costs(error, text) } else { error })?;
            self.state = State::Rows(Box::new(Canvas::new(Some(size), line, Style::Usual)));
            self.await_ends(Ends::Before);
        } else {
            self.state = State::Rows(Box::new(Canvas::new(None, line, Style::Usual)));
            self.row_line(text, line, out)?;
        }
        Ok(())
    }

    fn map_header(&mut self, text: &[u8]) -> Result<()> {
        let State::MapHeader { line, is_octile, height, width } = &mut self.state else { return Ok(()) };
        let lower_case = text.to_ascii_lowercase();
        let mut words = fields(&lower_case);
        match (words.next(), words.next().map(number), height.zip(*width)) {
            (Some(b"height"), Some(given @ Some(_)), _) => *height = given,
            (Some(b"width"), Some(given @ Some(_)), _) => *width = given,
            (Some(b"map"), None, Some((rows, cols))) => {
                let size = Size { rows, cols, is_lone: false }.checked()?;
                self.state =
                    State::Rows(Box::new(Canvas::new(Some(size), *line, Style::MovingAi { is_octile: *is_octile })));
            }
            _ => {
                return Err(Error::input(format!(
                    "expected a map's height, width and 'map', and found {}",
                    quote(text)
                )));
            }
        }
        Ok(())
    }

    fn thin_line(&mut self, text: &[u8], line: u64, out: &mut Items<MazeRecord>) -> Result<()> {
        let has_sizes = self.has_sizes();
        let State::Thin(thin) = &mut self.state else { return Ok(()) };
        if thin.awaits_rooms && !has_sizes && thin::is_top(&self.settings.alphabet, text) {
            // The next maze follows with no empty line.
            self.finish(out);
            self.line(text, line, out);
            return Ok(());
        }
        thin.add(&self.settings, text)?;
        if thin.is_full() {
            self.finish_rows(out);
        }
        Ok(())
    }

    /// Whether a line is a maze's size line and cannot be a row.
    fn is_sure_size(&self, text: &[u8]) -> bool {
        let is_size = || size_line(text).is_some_and(|size| size.checked().is_ok());
        let has_other_numbers = self.settings.flags.numbers || self.settings.ends.are_written();
        self.has_sizes() && !has_other_numbers && is_size() && !self.settings.alphabet.reads_as_row(text)
    }

    fn row_line(&mut self, text: &[u8], line: u64, out: &mut Items<MazeRecord>) -> Result<()> {
        let settings = &self.settings;
        if let State::Rows(canvas) = &self.state
            && canvas.rows == 0
            && self.depth == 0
            && thin::is_top(&settings.alphabet, text)
        {
            self.state = State::Thin(Box::new(Thin::new(text, canvas.size, canvas.line)?));
            return Ok(());
        }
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
            let least = if settings.alphabet.has_space_cells {
                0
            } else if has_floor {
                usize::MAX
            } else {
                text.trim_ascii_end().len()
            };
            for length in std::mem::take(&mut self.spaces).into_iter().filter(|&length| length >= least) {
                self.add_row(&vec![b' '; length], line, out)?;
            }
            if matches!(self.state, State::Between) {
                return self.begin(text, line, out);
            }
        }
        self.add_row(text, line, out)
    }

    fn add_row(&mut self, text: &[u8], line: u64, out: &mut Items<MazeRecord>) -> Result<()> {
        let State::Rows(canvas) = &mut self.state else { return Ok(()) };
        canvas.add_row(&self.settings, &mut self.scratch, text, line, self.depth > 0)?;
        if self.depth == 0 && canvas.size.is_some_and(|(rows, _)| rows == canvas.rows) {
            self.finish_rows(out);
        }
        Ok(())
    }

    /// A line of `[[0,1],[0,0]]`, which may hold one row, several, or a bracket alone.
    fn list_line(&mut self, text: &[u8], line: u64, out: &mut Items<MazeRecord>) -> Result<()> {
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
                self.is_row_bracketed = !self.is_list;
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
            self.finish_rows(out);
        }
        Ok(())
    }

    /// Reports the maze that is begun as bad, and works out where it ends.
    fn abandon(&mut self, error: Error, text: &[u8], line: u64, out: &mut Items<MazeRecord>) {
        let is_whole_list = text.trim_ascii_end().strip_suffix(b",").unwrap_or(text.trim_ascii_end()).ends_with(b"]]");
        let (begins, size, rows) = match &self.state {
            State::Rows(canvas) => (canvas.line, canvas.size, canvas.rows),
            State::MapHeader { line, .. } => (*line, None, 0),
            State::Thin(thin) => (thin.line, None, 0),
            State::Between => (line, None, 0),
        };
        self.recovery = match size {
            _ if is_whole_list => Recovery::None,
            Some((height, _)) => Recovery::rows(height.saturating_sub(rows + 1)),
            None => Recovery::Lost(None),
        };
        if self.settings.ends.are_written() && size.is_none() {
            return out.push(Item::fatal(line, error));
        }
        self.await_ends(Ends::After);
        self.emit(begins, Err(error.at(line)), out);
    }
}

impl Layout for Assembler {
    type Record = MazeRecord;

    fn line(&mut self, text: &[u8], line: u64, out: &mut Items<MazeRecord>) {
        let is_empty = self.settings.alphabet.is_empty_line(text);
        if !is_empty && std::mem::take(&mut self.awaits_count) {
            return;
        }
        if self.awaited_ends.is_some() && self.recovery == Recovery::None {
            if !is_empty && let Err(error) = self.ends_line(text, out) {
                out.push(Item::fatal(line, error));
            }
            return;
        }
        if self.recovery != Recovery::None && self.is_sure_size(text) {
            self.recovery.end(out);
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
            State::Between if self.settings.flags.header == Some(Header::Names) && is_key_and_value(text) => Ok(()),
            State::Between => match self.count.excess(line) {
                Some(excess) => return out.push(excess),
                None => self.begin(text, line, out),
            },
            State::MapHeader { .. } => self.map_header(text),
            State::Thin(_) => self.thin_line(text, line, out),
            State::Rows(_) => self.row_line(text, line, out),
        };
        if let Err(error) = result {
            // A maze that lacks a row runs into the next one's size line.
            let is_next = !matches!(self.state, State::Between) && self.is_sure_size(text);
            self.abandon(error, text, line, out);
            if is_next {
                self.recovery = Recovery::None;
                self.line(text, line, out);
            }
        }
    }

    fn end(&mut self, out: &mut Items<MazeRecord>) {
        self.recovery.end(out);
        if let (Some(_), State::Rows(canvas)) = (self.awaited_ends.take(), &self.state) {
            self.emit(canvas.line, Err(Error::input("the input ends before this maze's start and goal")), out);
        }
        self.finish(out);
        out.extend(self.count.shortfall());
    }

    fn first_line(&self) -> (&'static str, &'static str) {
        match (self.count.is_announced(), self.has_sizes()) {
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

    fn have_same_answer(first: &MazeRecord, second: &MazeRecord) -> bool {
        first == second || (first.maze.is_blocked() && second.maze.is_blocked() && first.maze.starts.first().is_some())
    }
}
