//! The reader of boards: in lines of text, in JSON Lines, or in an array.
//!
//! The core turns a line into cells, and cells into a board. `assemble` finds where boards begin and end
//! under one layout, `lines` deals with what stands above the first, and `regular` takes runs
//! of boards that are written alike past them all.

mod assemble;
mod line_kinds;
mod lines;
mod regular;
mod settings;

use std::sync::Arc;

use fewest_core::Result;
use fewest_core::puzzle::Shape;
use fewest_core::{Error, message};

use self::assemble::Assembler;
use self::lines::Lines;
pub(crate) use self::regular::Regular;
use self::settings::{LINE_LIMIT, add_answer};
pub(crate) use self::settings::{Puzzle, Settings};
use super::array::Array;
use super::candidates::Layout;
use super::document::Document;
use super::foreign::Foreign;
use super::json::Object;
use super::reader::{Count, Framing, Item, Items, Reader, Strides};
pub(crate) use super::table::Column;
use super::text::{quote, without_fence};
use super::{json, window};

pub(crate) struct BoardReader {
    settings: Arc<Settings>,
    form: Form,
    /// Whether a line with any text has been seen.
    has_begun: bool,
    /// Whether a byte-order mark is still to be put back before the first row that is kept.
    owes_mark: bool,
    /// How the last regular run was written.
    regular: Option<Box<Regular>>,
    document: Option<Box<Document>>,
    foreign: Foreign,
}

enum Form {
    Lines(Lines),
    Json(Assembler),
    Array(Assembler, Slab),
}

/// What one line of an array holds.
#[derive(Clone)]
struct Slab {
    array: Array,
    cells: usize,
    width: usize,
    /// How many lines there are, and how many are still to come.
    count: u64,
    left: u64,
}

impl BoardReader {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self {
            form: Form::Lines(Lines::new(settings.clone())),
            document: Some(Document::new(settings.records.clone(), settings.key.is_some(), settings.line_limit())),
            foreign: Foreign::default(),
            settings,
            has_begun: false,
            owes_mark: false,
            regular: None,
        }
    }

    /// Whether the file began with a count.
    pub fn has_count(&self) -> bool {
        self.assembler().is_some_and(|assembler| assembler.count.is_announced())
    }

    fn new_assembler(&self) -> Assembler {
        Assembler::new(self.settings.clone(), Framing::Bare, Count::default())
    }

    fn assembler(&self) -> Option<&Assembler> {
        match &self.form {
            Form::Lines(lines) => lines.layouts.settled(),
            Form::Json(assembler) | Form::Array(assembler, _) => Some(assembler),
        }
    }

    /// How many more records the file may have.
    pub fn left(&self) -> u64 {
        match &self.form {
            Form::Array(_, slab) => slab.left,
            _ => self.assembler().map_or(0, |assembler| assembler.count.left()),
        }
    }

    /// Counts records that were read past it, unless they are too many.
    fn skip(&mut self, like: &Assembler, records: u64) -> bool {
        match &mut self.form {
            Form::Lines(lines) => lines.layouts.settled_mut().is_some_and(|assembler| assembler.adopt(like, records)),
            Form::Json(assembler) => assembler.adopt(like, records),
            Form::Array(assembler, slab) => {
                slab.left.checked_sub(records).map(|left| slab.left = left).is_some() && assembler.adopt(like, records)
            }
        }
    }
}

/// The text of the board at `key`: a string, a list of tiles, or a list of rows.
fn json_board(line: &[u8], key: &str) -> Result<Vec<u8>> {
    let value = Object::parse(line)?.get(key)?;
    let is_row = |text: &String| text.len() > 2;
    let rows: Vec<String> = match value.as_bytes()[0] {
        b'"' => serde_json::from_str::<String>(value).unwrap_or_default().lines().map(String::from).collect(),
        b'{' => return Err(Error::input(format!("{} is no board", quote(value.as_bytes())))),
        _ => serde_json::from_str::<Vec<String>>(value)
            .ok()
            .filter(|rows| rows.iter().all(is_row))
            .unwrap_or_else(|| vec![value.into()]),
    };
    Ok(rows.join("/").into_bytes())
}

impl Reader for BoardReader {
    type Record = Puzzle;

    #[inline]
    fn line_limit(&self) -> usize {
        self.settings.line_limit()
    }

    #[inline]
    fn line(&mut self, text: &[u8], number: u64, out: &mut Items<Puzzle>) {
        self.ended_line(text, b"\n", number, out);
    }

    #[inline]
    fn ended_line(&mut self, text: &[u8], ending: &[u8], number: u64, out: &mut Items<Puzzle>) {
        let is_quoted = matches!(&self.form, Form::Lines(lines) if lines.columns.as_ref().is_some_and(|table| table.open_row().is_some()));
        let text = if is_quoted || matches!(self.form, Form::Array(..)) { text } else { without_fence(text) };
        self.foreign.see(text);
        if !self.has_begun && !text.trim_ascii().is_empty() {
            self.has_begun = true;
            let is_document = self.document.is_some();
            match (is_document || json::opens_object(text), &self.settings.key) {
                (true, Some(_)) => self.form = Form::Json(self.new_assembler()),
                (true, None) if is_document || Object::parse(text).is_ok_and(|object| object.has_record()) => {
                    return out.push(Item::fatal(number, json::needs_key(text, "board")));
                }
                _ => {}
            }
        }
        let first = out.len();
        match &mut self.form {
            Form::Lines(lines) => lines.line(text, ending, number, out),
            Form::Json(_) if text.trim_ascii().is_empty() => {}
            Form::Json(assembler) => {
                assembler.field(json_board(text, self.settings.key.as_deref().unwrap_or_default()), number, out);
                if let Some(key) = &self.settings.answer {
                    add_answer(&mut out[first..], Object::parse(text).and_then(|object| object.answer(key)));
                }
                for item in out[first..].iter_mut().filter(|_| self.settings.keeps_rows) {
                    item.row = Some(Box::new(json::open_row(text)));
                }
            }
            Form::Array(_, slab) if slab.left == 0 => out.push(Item::fatal(number, Array::left_over())),
            Form::Array(_, slab) if text.len() < slab.cells * slab.array.size => {}
            Form::Array(assembler, slab) => {
                slab.left -= 1;
                assembler.scan.fill(
                    text.chunks(slab.array.size).map(|item| slab.array.value(item)),
                    slab.width,
                    &self.settings.spelling,
                );
                assembler.begin(number, out);
            }
        }
        self.foreign.name(out, first);
        if self.owes_mark
            && let Some(row) = out[first..].iter_mut().find_map(|item| item.row.as_mut())
        {
            row.text.splice(..0, "\u{feff}".bytes());
            self.owes_mark = false;
        }
    }

    fn end(&mut self, out: &mut Items<Puzzle>) {
        match &mut self.form {
            Form::Lines(lines) => {
                let first = out.len();
                lines.end(out);
                self.foreign.name(out, first);
            }
            Form::Array(_, Slab { count, left: left @ 1.., .. }) => {
                out.push(Item::fatal(*count - *left + 1, Array::cut_short(*count - *left, *count)))
            }
            Form::Json(assembler) | Form::Array(assembler, _) => assembler.end(out),
        }
    }

    fn document(&mut self) -> Option<&mut Option<Box<Document>>> {
        Some(&mut self.document)
    }

    fn begin_text(&mut self, has_mark: bool) -> Result<()> {
        self.owes_mark = has_mark && self.settings.keeps_rows;
        Ok(())
    }

    fn begin_array(&mut self, array: Array) -> Result<Strides> {
        if self.settings.has_one_a_line() {
            return Err(Error::usage(message!(
                "an array has no columns or rows of text, so it cannot go with `--column` or `--append`"
            )));
        }
        const SIDE: usize = Shape::MAX_SIDE;
        let (count, rows, width) = match array.shape[..] {
            [cells] => (usize::from(cells > 0), 1, cells.max(1)),
            // It may be one board or a few flat ones, which only its items tell.
            [rows @ 2..=SIDE, cols @ ..=SIDE] => (1, rows, cols),
            [count, cells] => (count, 1, cells),
            [count, rows, cols] => (count, rows, cols),
            _ => (0, 0, 0),
        };
        let cells = rows * width;
        if cells == 0 {
            return Err(array.misshapen("(N, cells), (N, rows, cols) or one board"));
        } else if cells > SIDE * SIDE * if self.settings.spelling.pairs { 2 } else { 1 } {
            return Err(Error::limit(format!("the array's boards of {cells} cells are past the limit of 16x16")));
        }
        let line = cells * array.size;
        self.form =
            Form::Array(self.new_assembler(), Slab { array, cells, width, count: count as u64, left: count as u64 });
        self.has_begun = true;
        self.document = None;
        self.foreign = Foreign::No;
        Ok(Strides { line, record: line as u64 })
    }

    #[inline]
    fn is_at_rest(&self) -> bool {
        match &self.form {
            Form::Lines(lines) => lines.is_at_rest() && !self.owes_mark,
            Form::Json(_) if self.document.is_some() => false,
            Form::Json(assembler) | Form::Array(assembler, _) => assembler.is_at_rest() && !self.owes_mark,
        }
    }

    fn fork(&self) -> Option<Self> {
        let form = match &self.form {
            Form::Lines(lines) => Form::Lines(lines.fork()?),
            Form::Json(_) if self.document.is_some() => return None,
            Form::Json(assembler) => Form::Json(assembler.fork()),
            // A record must be one line, for the count to be kept.
            Form::Array(assembler, slab)
                if slab.count > 1
                    && slab.cells == slab.width.max(assembler.shape?.cells())
                    && !self.settings.spelling.pairs =>
            {
                Form::Array(assembler.fork(), Slab { left: u64::MAX, ..slab.clone() })
            }
            Form::Array(..) => return None,
        };
        Some(Self {
            settings: self.settings.clone(),
            form,
            has_begun: true,
            owes_mark: false,
            regular: None,
            document: None,
            foreign: Foreign::No,
        })
    }

    /// The first line from which four boards read well: rows out of step seldom hold each tile once.
    fn guess_start(&self, text: &[u8]) -> Option<usize> {
        let starts = std::iter::once(0).chain(window::lines(text, false).map(|(_, next)| next));
        starts.take(40).find(|&start| {
            let (Some(mut reader), mut items) = (self.fork(), Vec::new()) else { return false };
            for (line, _) in window::lines(&text[start..], false).take(80) {
                reader.line(line, 1, &mut items);
                if items.len() >= 4 || items.iter().any(|item| item.error().is_some()) {
                    break;
                }
            }
            items.iter().all(|item| item.error().is_none())
        })
    }

    fn adopt(&mut self, fork: &Self, records: u64) -> bool {
        // A line of an array that held several boards cannot be counted from the answers.
        if matches!(&fork.form, Form::Array(_, slab) if u64::MAX - slab.left != records) {
            return false;
        }
        fork.assembler().is_some_and(|assembler| self.skip(assembler, records))
    }

    fn describe(&self) -> String {
        match &self.form {
            Form::Lines(lines) => lines.describe(),
            Form::Json(_) => {
                if self.document.is_some() { "boards in a JSON document" } else { "boards in JSON Lines" }.into()
            }
            Form::Array(_, slab) => format!("an array of the shape {:?}", slab.array.shape),
        }
    }
}
