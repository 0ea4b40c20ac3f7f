//! The reader of mazes: in lines of text, JSON, a table, source code, an array or a picture.
//!
//! `row` turns a line into cells, `canvas` gathers one maze's rows, `assemble` finds where mazes
//! begin and end under one layout, and `lines` deals with what stands above the first. `shortcut` and
//! `regular` take regular mazes past them. Each other form has an adapter that gives the same records.

mod array;
mod assemble;
mod canvas;
mod ends;
mod field;
mod flat;
mod found;
mod json;
mod legend;
mod lines;
mod listing;
mod maze;
mod numbers;
mod outline;
mod picture;
mod regular;
mod rooms;
mod row;
mod settings;
mod sheet;
mod shortcut;
mod size;
mod sketch;
mod spacing;
mod symbols;
mod table;
mod thin;
pub(crate) mod write;
mod written_ends;

use std::sync::Arc;

use fewest_core::Result;
use fewest_core::maze::Grid;
use fewest_core::{Error, message};

use self::array::Rows;
use self::assemble::Assembler;
pub(crate) use self::ends::{EndRules, Margin, MazeRecord, Purpose};
use self::field::FieldReader;
use self::flat::Unsized;
pub(crate) use self::found::Found;
use self::lines::Lines;
use self::listing::Listing;
pub use self::maze::Maze;
use self::regular::Regular;
use self::rooms::{MAZ_BYTES, RoomList};
pub(crate) use self::settings::Settings;
pub(crate) use self::sketch::Sketch;
use self::table::Table;
use super::array::Array;
use super::document::Document;
use super::foreign::Foreign;
use super::json::{needs_key, open_row, opens_object};
use super::pixels::Picture;
use super::reader::{Body, Header, Item, Items, LONG_LINE, Reader, Strides, Taken};
use super::text::{plain, without_fence};
use super::window;
use crate::settings::{PictureSettings, Rooms};

pub(crate) struct MazeReader {
    settings: Arc<Settings>,
    form: Form,
    document: Option<Box<Document>>,
    foreign: Foreign,
    /// Whether the form is chosen for good.
    has_begun: bool,
    has_mark: bool,
    /// What the file's name or a setting says that it is.
    rooms: Option<Rooms>,
    /// The line of a lone `[`, which may begin a list of either kind.
    lone_bracket: Option<u64>,
    /// How the last run of regular records was written.
    regular: Option<Arc<Regular>>,
}

/// How far a worker looks for the end of a quoted maze.
const MOST_QUOTED_LINES: usize = 300;

enum Form {
    Lines(Lines),
    Json(Box<FieldReader>),
    Table(Box<Table>),
    /// A flat maze a line.
    Flat(Box<FieldReader>),
    Listing(Box<Listing>),
    Rooms(Box<RoomList>),
    Array(Box<Rows>),
}

impl MazeReader {
    pub fn new(settings: Arc<Settings>) -> Self {
        let flags = &settings.flags;
        Self {
            document: Some(Document::new(flags.records.clone(), flags.column.is_some(), LONG_LINE)),
            foreign: Foreign::default(),
            has_begun: false,
            rooms: flags.rooms,
            ..Self::begun(settings.clone(), Form::Lines(Lines::new(settings.clone())))
        }
    }

    fn begun(settings: Arc<Settings>, form: Form) -> Self {
        Self {
            settings,
            form,
            document: None,
            foreign: Foreign::No,
            has_begun: true,
            has_mark: false,
            rooms: None,
            lone_bracket: None,
            regular: None,
        }
    }

    /// Whether the whole file is one maze that cannot be cut out of it by lines.
    pub fn is_one_record(&self) -> bool {
        matches!(self.form, Form::Rooms(_))
    }

    pub fn has_header_row(&self) -> bool {
        matches!(self.form, Form::Table(_)) || self.settings.flags.header == Some(Header::Names)
    }

    /// Sees the lines with text down to the first maze. Returns whether this one is used up.
    fn choose_form(&mut self, text: &[u8], number: u64, out: &mut Items<MazeRecord>) -> Result<bool> {
        let settings = self.settings.clone();
        let flags = &settings.flags;
        let mut is_used = false;
        let form = if let Some(keys) = &settings.keys {
            let is_json = self.document.is_some()
                || text.trim_ascii_start().starts_with(b"{")
                || opens_object(text)
                || text.trim_ascii_start().starts_with(b"[{");
            if is_json {
                Form::Json(FieldReader::new(settings.clone(), Unsized::Row))
            } else {
                Form::Table(Table::new(settings.clone(), keys.clone(), self.has_mark)?)
            }
        } else if self.document.is_some() {
            return Err(needs_key(text, "maze"));
        } else if flags.rooms == Some(Rooms::Num) || (self.rooms == Some(Rooms::Num) && rooms::is_room(text)) {
            Form::Rooms(RoomList::micromouse())
        } else if let Some(rooms) = RoomList::under(text) {
            is_used = true;
            Form::Rooms(rooms)
        } else {
            return Ok(self.choose_among_lines(text, number, out));
        };
        self.form = form;
        self.has_begun = true;
        Ok(is_used)
    }

    fn choose_among_lines(&mut self, text: &[u8], number: u64, out: &mut Items<MazeRecord>) -> bool {
        let flags = &self.settings.flags;
        let Form::Lines(lines) = &mut self.form else { return false };
        let bracket = self.lone_bracket.take();
        let is_list =
            if bracket.is_some() { listing::goes_on(text, flags.numbers) } else { listing::opens(text, flags.numbers) };
        self.has_begun = !lines.layouts.is_empty();
        if self.has_begun
            || (flags.header == Some(Header::Names) && !lines.preamble.has_names)
            || self.settings.alphabet.role(b'[') != symbols::Role::Open
        {
            return false;
        } else if bracket.is_none() && text.trim_ascii() == b"[" {
            self.lone_bracket = Some(number);
            return true;
        } else if is_list || flags.size.is_some() {
            out.extend(lines.preamble.note());
            let is_list = is_list || bracket.is_some();
            self.form = if is_list {
                Form::Listing(Listing::new(self.settings.clone()))
            } else {
                Form::Flat(FieldReader::new(self.settings.clone(), Unsized::Square))
            };
            self.has_begun = true;
        }
        if let Some(line) = bracket {
            self.read_line(b"[", b"\n", line, out);
        }
        false
    }

    fn read_line(&mut self, text: &[u8], ending: &[u8], number: u64, out: &mut Items<MazeRecord>) {
        let settings = &*self.settings;
        match (&mut self.form, &settings.keys) {
            (Form::Lines(lines), _) => lines.line(text, number, out),
            (Form::Json(reader), Some(keys)) if !text.trim_ascii().is_empty() => {
                let row = settings.keeps_rows.then(|| Box::new(open_row(text)));
                out.push(Item { row, ..Item::of(number, json::read(text, keys, settings.ends.coordinates, reader)) });
            }
            (Form::Table(table), _) => table.line(text, ending, number, out),
            (Form::Flat(reader), _) if !text.is_empty() => {
                out.push(Item::of(number, reader.field(&super::table::unquoted(text))))
            }
            (Form::Listing(listing), _) => listing.line(plain(text, &mut Vec::new()), number, out),
            (Form::Rooms(rooms), _) => rooms.line(plain(text, &mut Vec::new()), number, out),
            _ => {}
        }
    }

    /// Whether the file began with a count.
    pub fn has_count(&self) -> bool {
        matches!(&self.form, Form::Lines(lines) if lines.layouts.likeliest().is_some_and(|layout| layout.count.is_announced()))
    }

    /// How many more records the input has announced.
    fn left(&self) -> u64 {
        match &self.form {
            Form::Lines(lines) => lines.layouts.settled().map_or(0, |layout| layout.count.left()),
            Form::Array(rows) => rows.count - rows.done,
            _ => u64::MAX,
        }
    }

    /// Counts records that were read elsewhere, unless they are too many.
    fn count_in(&mut self, records: u64) -> bool {
        match &mut self.form {
            Form::Lines(lines) => lines.layouts.settled_mut().is_some_and(|layout| layout.count.take(records)),
            Form::Json(_) | Form::Flat(_) | Form::Table(_) => true,
            Form::Listing(_) | Form::Rooms(_) => false,
            Form::Array(rows) if rows.done + records > rows.count => false,
            Form::Array(rows) => {
                rows.done += records;
                true
            }
        }
    }

    fn refuse_keys(&self, what: &str) -> Result<()> {
        if self.settings.keys.is_some() {
            Err(Error::usage(message!("`--column` is for JSON and tables, and this is {}", what)))
        } else {
            Ok(())
        }
    }
}

impl Reader for MazeReader {
    type Record = MazeRecord;

    fn line_limit(&self) -> usize {
        LONG_LINE
    }

    fn line(&mut self, text: &[u8], number: u64, out: &mut Items<MazeRecord>) {
        self.ended_line(text, b"\n", number, out);
    }

    fn ended_line(&mut self, text: &[u8], ending: &[u8], number: u64, out: &mut Items<MazeRecord>) {
        if let (Form::Array(rows), Ok(numbering)) = (&mut self.form, &self.settings.numbering) {
            if text.len() == rows.size.1 * rows.array.size || rows.done == rows.count {
                rows.add(&self.settings, numbering, text, out);
            }
            return;
        }
        let is_quoted = matches!(&self.form, Form::Table(table) if table.columns.open_row().is_some());
        let is_symbol = self.settings.alphabet.role(b'`').is_cell();
        let text = if is_quoted || is_symbol { text } else { without_fence(text) };
        let first = out.len();
        self.foreign.see(text);
        let is_used = if self.has_begun || text.trim_ascii().is_empty() {
            Ok(false)
        } else {
            self.choose_form(text, number, out)
        };
        match is_used {
            Ok(false) => self.read_line(text, ending, number, out),
            Ok(true) => {}
            Err(error) => out.push(Item::fatal(number, error)),
        }
        self.foreign.name(out, first);
    }

    fn end(&mut self, out: &mut Items<MazeRecord>) {
        let first = out.len();
        if let Some(line) = self.lone_bracket.take() {
            self.read_line(b"[", b"", line, out);
        }
        match &mut self.form {
            Form::Lines(lines) => lines.end(out),
            Form::Table(table) => table.end(out),
            Form::Listing(listing) => listing.end(out),
            Form::Rooms(rooms) => rooms.end(&self.settings, out),
            Form::Array(rows) if rows.done < rows.count => {
                out.push(Item::fatal(rows.done + 1, Array::cut_short(rows.done, rows.count)))
            }
            Form::Json(_) | Form::Flat(_) | Form::Array(_) => {}
        }
        self.foreign.name(out, first);
    }

    fn document(&mut self) -> Option<&mut Option<Box<Document>>> {
        Some(&mut self.document)
    }

    fn begin_file(&mut self, name: &str) -> Option<usize> {
        self.rooms = self.rooms.or(Rooms::of_file(name));
        (self.rooms == Some(Rooms::Maz)).then_some(MAZ_BYTES)
    }

    fn take_bytes(&mut self, bytes: &[u8], out: &mut Items<MazeRecord>) -> Result<bool> {
        // Some files with this ending are drawn in text.
        let is_binary = bytes.iter().any(|byte| byte.is_ascii_control() && !b"\t\r\n".contains(byte));
        if !is_binary && self.settings.flags.rooms.is_none() {
            return Ok(false);
        }
        *self = Self::begun(self.settings.clone(), Form::Rooms(RoomList::micromouse()));
        out.push(Item::of(1, RoomList::read_maz(bytes, &self.settings)));
        Ok(true)
    }

    /// `P1` may as well be the title of mazes in text, and is that if they read well.
    fn is_netpbm(&self, start: &[u8], is_all: bool) -> bool {
        if start.starts_with(b"P2")
            || start.starts_with(b"P5")
            || self.settings.flags.picture != PictureSettings::default()
        {
            return true;
        }
        let mut reader = Self { document: None, ..Self::new(self.settings.clone()) };
        let mut items = Vec::new();
        for ((line, _), number) in window::lines(start, is_all).zip(1..) {
            reader.line(line, number, &mut items);
        }
        if is_all {
            reader.end(&mut items);
        }
        let records = Vec::from_iter(
            items.iter().filter_map(|item| if let Body::Record(record) = &item.body { Some(record) } else { None }),
        );
        let is_one_blocked_maze = records.len() < 2 && records.iter().all(|record| record.maze.is_blocked());
        is_one_blocked_maze
            || items.iter().find(|item| !matches!(item.body, Body::Note(_))).is_some_and(|item| item.error().is_some())
    }

    fn take_lines(&mut self, text: &[u8]) -> Option<Taken> {
        if let Form::Lines(lines) = &mut self.form { lines.layouts.settled_mut()?.take_rows(text) } else { None }
    }

    fn begin_text(&mut self, has_mark: bool) -> Result<()> {
        self.has_mark = has_mark;
        self.settings.symbol_error.clone().map_or(Ok(()), Err)
    }

    fn begin_array(&mut self, array: Array) -> Result<Strides> {
        self.refuse_keys("an array")?;
        self.settings.numbering.as_ref().map_err(Error::clone)?;
        let (count, (rows, cols)) = match (&array.shape[..], self.settings.flags.size) {
            (&[cells], Some(size)) if cells == size.0 * size.1 => (1, size),
            (&[count, cells], Some(size)) if cells == size.0 * size.1 => (count, size),
            (&[rows, cols], _) => (1, (rows, cols)),
            (&[count, rows, cols], _) => (count, (rows, cols)),
            _ => return Err(array.misshapen("(rows, cols) or (N, rows, cols)")),
        };
        if self.settings.flags.size.is_some_and(|size| size != (rows, cols)) {
            return Err(Error::input(message!(
                "an array of the shape {} has no mazes of the size that `--size` gives",
                format!("{:?}", array.shape)
            )));
        }
        Grid::check_size(rows as u64, cols as u64)?;
        let line = cols * array.size;
        if line > LONG_LINE {
            return Err(Error::limit("the array's rows are past the limit of 64 MiB"));
        }
        *self = Self::begun(self.settings.clone(), Form::Array(Rows::new(array, (rows, cols), count as u64)));
        Ok(Strides { line, record: rows as u64 * line as u64 })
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
            Form::Json(_) => self.document.is_none(),
            Form::Flat(_) => true,
            Form::Table(table) => table.is_at_rest(),
            Form::Listing(_) | Form::Rooms(_) => false,
            Form::Array(rows) => matches!(rows.state, Ok(None)),
        }
    }

    fn fork(&self) -> Option<Self> {
        let form = match &self.form {
            Form::Lines(lines) => Form::Lines(lines.fork()?),
            Form::Json(reader) if self.document.is_none() => Form::Json(reader.fork()),
            Form::Flat(reader) => Form::Flat(reader.fork()),
            Form::Table(table) => Form::Table(table.fork()?),
            Form::Json(_) | Form::Listing(_) | Form::Rooms(_) => return None,
            Form::Array(rows) => Form::Array(Rows::new(rows.array.clone(), rows.size, u64::MAX)),
        };
        Some(Self { regular: self.regular.clone(), ..Self::begun(self.settings.clone(), form) })
    }

    fn guess_start(&self, text: &[u8]) -> Option<usize> {
        match &self.form {
            Form::Lines(lines) => lines.guess_start(text),
            // A line within a quoted maze has no quote, or only the one that closes it.
            Form::Table(_) => Some(
                window::lines(text, false)
                    .take(MOST_QUOTED_LINES)
                    .find(|(line, _)| {
                        line.ends_with(b"\"")
                            || line.windows(2).any(|pair| pair[0] == b'"' && b",;\t".contains(&pair[1]))
                    })
                    .map_or(0, |(_, next)| next),
            ),
            _ => Some(0),
        }
    }

    fn adopt(&mut self, fork: &Self, records: u64) -> bool {
        self.regular = fork.regular.clone();
        self.count_in(records)
    }

    fn describe(&self) -> String {
        match &self.form {
            Form::Lines(lines) => lines.layouts.likeliest().map_or("no mazes".into(), Assembler::describe),
            Form::Json(_) if self.document.is_some() => "mazes in a JSON document".into(),
            Form::Json(_) => "mazes in JSON Lines".into(),
            Form::Table(table) => format!("mazes {}", table.columns.describe()),
            Form::Flat(_) => "a flat maze a line".into(),
            Form::Listing(_) => "mazes as lists".into(),
            Form::Rooms(_) => "a list of rooms".into(),
            Form::Array(rows) => format!("an array of the shape {:?}", rows.array.shape),
        }
    }
}

/// Reads mazes that are each one string, as a field of a table is.
pub(crate) fn string_reader(settings: Arc<Settings>) -> impl FnMut(&str) -> Result<Maze> {
    let mut reader = FieldReader::new(settings, Unsized::Square);
    move |text| reader.field(text.as_bytes()).map(|record| record.maze)
}
