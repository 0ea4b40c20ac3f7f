//! The reader of mazes: in lines of text, in JSON Lines, in an array or in a picture.
//!
//! `row` turns a line into cells, `canvas` gathers one maze's rows, `assemble` finds where mazes
//! begin and end under one layout, and `lines` deals with what stands above the first. `shortcut`
//! takes regular mazes past them.

mod assemble;
mod canvas;
mod ends;
mod json;
mod lines;
mod numbers;
mod picture;
mod row;
pub(crate) mod shortcut;
mod spacing;
mod symbols;
mod thin;
pub(crate) mod write;

use std::sync::Arc;

use self::assemble::Assembler;
use self::canvas::{Canvas, Dialect};
pub use self::ends::Ends;
pub(crate) use self::ends::{EndRules, Margin, MazeRecord, Purpose};
pub(crate) use self::json::Keys;
use self::lines::Lines;
use self::numbers::Numbering;
pub(crate) use self::picture::Look;
use self::row::Cells;
pub use self::spacing::MarginIs;
pub(crate) use self::symbols::Symbols;
use self::symbols::{Alphabet, Role};
use super::array::Array;
use super::pixels::Picture;
use super::reader::{Body, Count, Frames, Header, Item, Items, Reader, Taken};
use crate::error::{Error, Result};
use crate::maze::Grid;
use crate::vector::Cpu;

/// What flags say about reading mazes.
pub(crate) struct Flags {
    pub symbols: Symbols,
    pub header: Option<Header>,
    /// Whether `Header::Names` was meant for the queries on this map, which then need not have any.
    pub may_lack_names: bool,
    pub ends: EndRules,
    pub has_numbers: bool,
    pub margin: Option<MarginIs>,
    pub look: Look,
    /// For JSON Lines.
    pub keys: Option<Keys>,
    pub keeps_rows: bool,
    /// `None` keeps every row off the vector path, which tests compare against.
    pub cpu: Option<Cpu>,
}

/// The flags, with their symbols looked up.
pub(crate) struct Settings {
    flags: Flags,
    alphabet: Alphabet,
    map_alphabet: Alphabet,
    /// The same flags may name symbols for text and numbers for an array, so each of these faults
    /// waits until such an input comes.
    symbol_fault: Option<Error>,
    numbering: Result<Numbering>,
    has_costs: bool,
    names_symbols: bool,
}

impl std::ops::Deref for Settings {
    type Target = Flags;

    fn deref(&self) -> &Flags {
        &self.flags
    }
}

impl Settings {
    pub fn new(flags: Flags) -> Result<Self> {
        let (symbols, numbering) = (&flags.symbols, Numbering::new(&flags.symbols, flags.has_numbers));
        let letters = |markers: &Option<String>| {
            markers.clone().filter(|markers| !markers.contains(|symbol: char| symbol.is_ascii_digit()))
        };
        let markers = Symbols { start: letters(&symbols.start), goal: letters(&symbols.goal), ..Symbols::default() };
        let alphabets = |symbols: &Symbols| Ok((Alphabet::usual(symbols)?, Alphabet::moving_ai(symbols)?));
        let ((alphabet, map_alphabet), symbol_fault) =
            match (alphabets(if flags.has_numbers { &markers } else { symbols }), &numbering) {
                (_, Err(fault)) if flags.has_numbers => return Err(fault.clone()),
                (Err(fault), Err(_)) => return Err(fault),
                (Err(fault), Ok(_)) => (alphabets(&markers)?, Some(fault)),
                (Ok(alphabets), _) => (alphabets, None),
            };
        let (has_costs, names_symbols) =
            (symbols.has_costs(), symbols.named().next().is_some() || symbols.cells_are_costs);
        Ok(Self { flags, alphabet, map_alphabet, symbol_fault, numbering, has_costs, names_symbols })
    }
}

pub(crate) struct MazeReader {
    settings: Arc<Settings>,
    form: Form,
}

enum Form {
    Lines(Lines),
    Json(Box<Assembler>),
    Array(Box<Rows>),
}

/// An array, whose lines are the rows of its mazes.
struct Rows {
    array: Array,
    size: (usize, usize),
    /// How many mazes there are, and how many have been read.
    count: u64,
    done: u64,
    /// The maze that is begun or, if it is bad, how many of its rows are still to come.
    state: Result<Option<Canvas>, usize>,
    cells: Cells,
}

impl Rows {
    fn new(array: Array, size: (usize, usize), count: u64) -> Box<Self> {
        Box::new(Self { array, size, count, done: 0, state: Ok(None), cells: Cells::default() })
    }

    fn add(&mut self, settings: &Settings, numbering: &Numbering, row: &[u8], out: &mut Items<MazeRecord>) {
        let number = self.done + 1;
        let mut canvas = match std::mem::replace(&mut self.state, Ok(None)) {
            Err(left) => {
                self.state = if left > 1 { Err(left - 1) } else { Ok(None) };
                return;
            }
            Ok(None) if self.done == self.count => return out.push(Item::fatal(number, Array::left_over())),
            Ok(canvas) => canvas.unwrap_or_else(|| Canvas::new(Some(self.size), number, Dialect::Usual)),
        };
        let left = self.size.0 - canvas.rows - 1;
        let meaning = |item: &[u8]| match self.array.value(item) {
            Ok(value) => numbering.meaning(value),
            Err(float) => Err(Error::input(format!("{float} is no whole number"))),
        };
        let filled = if numbering.is_usual() && self.array.size == 1 {
            self.cells.fill(false, row.iter().map(|&item| Ok((if item == 0 { Role::Floor } else { Role::Wall }, 1))))
        } else {
            self.cells.fill(numbering.has_costs, row.chunks(self.array.size).map(meaning))
        };
        let record = match filled.and_then(|()| canvas.add_cells(settings, &self.cells, number)) {
            Ok(()) if left > 0 => {
                self.state = Ok(Some(canvas));
                return;
            }
            Ok(()) => canvas.finish(settings, [None; 2]),
            Err(error) => {
                self.state = if left > 0 { Err(left) } else { Ok(None) };
                Err(error)
            }
        };
        self.done = number;
        out.push(Item::of(number, record));
    }
}

impl MazeReader {
    pub fn new(settings: Arc<Settings>) -> Self {
        let bare = || Box::new(Assembler::new(settings.clone(), false, Count::default()));
        Self {
            form: if settings.keys.is_some() { Form::Json(bare()) } else { Form::Lines(Lines::new(settings.clone())) },
            settings,
        }
    }

    /// Whether the file began with a count.
    pub fn has_count(&self) -> bool {
        matches!(&self.form, Form::Lines(lines) if lines.layouts.likeliest().is_some_and(|layout| layout.count.is_announced()))
    }

    fn refuse_keys(&self, what: &str) -> Result<()> {
        if self.settings.keys.is_some() {
            Err(Error::usage(format!("--column is for JSON Lines, and this is {what}")))
        } else {
            Ok(())
        }
    }
}

impl Reader for MazeReader {
    type Record = MazeRecord;
    const LINE_LIMIT: usize = 64 << 20;
    const HAS_PICTURES: bool = true;

    fn line(&mut self, text: &[u8], number: u64, out: &mut Items<MazeRecord>) {
        let settings = &*self.settings;
        match (&mut self.form, &settings.keys, &settings.numbering) {
            (Form::Lines(lines), ..) => lines.line(text, number, out),
            (Form::Json(assembler), Some(keys), _) if !text.trim_ascii().is_empty() => {
                let row = settings.keeps_rows.then(|| Box::new(super::json::open_row(text)));
                out.push(Item { row, ..Item::of(number, json::read(text, keys, assembler)) });
            }
            (Form::Array(rows), _, Ok(numbering))
                if text.len() == rows.size.1 * rows.array.size || rows.done == rows.count =>
            {
                rows.add(settings, numbering, text, out)
            }
            _ => {}
        }
    }

    fn end(&mut self, out: &mut Items<MazeRecord>) {
        match &mut self.form {
            Form::Lines(lines) => lines.end(out),
            Form::Array(rows) if rows.done < rows.count => {
                out.push(Item::fatal(rows.done + 1, Array::cut_short(rows.done, rows.count)))
            }
            Form::Json(_) | Form::Array(_) => {}
        }
    }

    fn take_lines(&mut self, text: &[u8]) -> Option<Taken> {
        if let Form::Lines(lines) = &mut self.form { lines.layouts.settled_mut()?.take_rows(text) } else { None }
    }

    fn begin_text(&mut self, _has_mark: bool) -> Result<()> {
        self.settings.symbol_fault.clone().map_or(Ok(()), Err)
    }

    fn begin_array(&mut self, array: Array) -> Result<Frames> {
        self.refuse_keys("an array")?;
        self.settings.numbering.as_ref().map_err(Error::clone)?;
        let (count, rows, cols) = match array.shape[..] {
            [rows, cols] => (1, rows, cols),
            [count, rows, cols] => (count, rows, cols),
            _ => return Err(array.misshapen("(rows, cols) or (N, rows, cols)")),
        };
        Grid::check_size(rows as u64, cols as u64)?;
        let line = cols * array.size;
        if line > Self::LINE_LIMIT {
            return Err(Error::limit("the array's rows are past the limit of 64 MiB"));
        }
        self.form = Form::Array(Rows::new(array, (rows, cols), count as u64));
        Ok(Frames { line, record: rows as u64 * line as u64 })
    }

    fn picture(&mut self, picture: Picture, out: &mut Items<MazeRecord>) -> Result<()> {
        self.refuse_keys("a picture")?;
        let (record, doubts) = picture::read(picture, &self.settings)?;
        out.extend(doubts.into_iter().map(|doubt| Item::new(1, Body::Note(doubt))));
        out.push(Item::of(1, Ok(record)));
        Ok(())
    }

    fn is_at_rest(&self) -> bool {
        match &self.form {
            Form::Lines(lines) => lines.layouts.settled().is_some_and(Assembler::is_at_rest),
            Form::Json(_) => true,
            Form::Array(rows) => matches!(rows.state, Ok(None)),
        }
    }

    fn fork(&self) -> Option<Self> {
        let form = match &self.form {
            Form::Lines(lines) => Form::Lines(lines.fork()?),
            Form::Json(assembler) => Form::Json(Box::new(assembler.fork())),
            Form::Array(rows) => Form::Array(Rows::new(rows.array.clone(), rows.size, u64::MAX)),
        };
        Some(Self { settings: self.settings.clone(), form })
    }

    fn guess_start(&self, text: &[u8]) -> Option<usize> {
        if let Form::Lines(lines) = &self.form { lines.guess_start(text) } else { Some(0) }
    }

    fn adopt(&mut self, _fork: &Self, records: u64) -> bool {
        match &mut self.form {
            Form::Lines(lines) => lines.layouts.settled_mut().is_some_and(|layout| layout.count.take(records)),
            Form::Json(_) => true,
            Form::Array(rows) if rows.done + records > rows.count => false,
            Form::Array(rows) => {
                rows.done += records;
                true
            }
        }
    }

    fn describe(&self) -> String {
        match &self.form {
            Form::Lines(lines) => lines.layouts.likeliest().map_or("no mazes".into(), Assembler::describe),
            Form::Json(_) => "mazes in JSON Lines".into(),
            Form::Array(rows) => format!("an array of the shape {:?}", rows.array.shape),
        }
    }
}
