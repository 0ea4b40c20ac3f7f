//! The reader of mazes: in lines of text, in JSON Lines, in an array or in a picture.
//!
//! `row` turns a line into cells, `canvas` gathers one maze's rows, `assemble` finds where mazes
//! begin and end under one layout, and `lines` deals with what stands above the first. `shortcut`
//! takes regular mazes past them.

mod array;
mod assemble;
mod canvas;
mod ends;
mod json;
mod lines;
mod maze;
mod numbers;
mod picture;
mod row;
mod settings;
pub(crate) mod shortcut;
mod spacing;
mod symbols;
mod thin;
pub(crate) mod write;

use std::sync::Arc;

use fewest_core::internal::methods::*;
use fewest_core::internal::{Result, Setting};
use fewest_core::maze::Grid;
use fewest_core::{Error, message};

use self::array::Rows;
use self::assemble::Assembler;
pub use self::ends::Ends;
pub(crate) use self::ends::{EndRules, Margin, MazeRecord, Purpose};
use self::lines::Lines;
pub use self::maze::Maze;
pub use self::settings::MarginIs;
pub(crate) use self::settings::{Flags, Keys, Look, Settings};
pub(crate) use self::symbols::Symbols;
use super::array::Array;
use super::pixels::Picture;
use super::reader::Framing;
use super::reader::{Body, Count, Item, Items, Reader, Strides, Taken};

pub(crate) struct MazeReader {
    settings: Arc<Settings>,
    form: Form,
}

enum Form {
    Lines(Lines),
    Json(Box<Assembler>),
    Array(Box<Rows>),
}

impl MazeReader {
    pub fn new(settings: Arc<Settings>) -> Self {
        let bare = || Box::new(Assembler::new(settings.clone(), Framing::Bare, Count::default()));
        Self {
            form: if settings.flags.keys.is_some() {
                Form::Json(bare())
            } else {
                Form::Lines(Lines::new(settings.clone()))
            },
            settings,
        }
    }

    /// Whether the file began with a count.
    pub fn has_count(&self) -> bool {
        matches!(&self.form, Form::Lines(lines) if lines.layouts.likeliest().is_some_and(|layout| layout.count.is_announced()))
    }

    fn refuse_keys(&self, what: &str) -> Result<()> {
        if self.settings.flags.keys.is_some() {
            Err(Error::usage(message!("{} is for JSON Lines, and this is {}", Setting::COLUMN, what)))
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
        match (&mut self.form, &settings.flags.keys, &settings.numbering) {
            (Form::Lines(lines), ..) => lines.line(text, number, out),
            (Form::Json(assembler), Some(keys), _) if !text.trim_ascii().is_empty() => {
                let row = settings.flags.keeps_rows.then(|| Box::new(super::json::open_row(text)));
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

    fn begin_array(&mut self, array: Array) -> Result<Strides> {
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
