//! The reader of boards: in lines of text, in a table or JSON, or in an array.
//!
//! The core turns a line into cells, and cells into a board. `assemble` finds where boards begin and end
//! under one layout, `lines` deals with what stands above the first, and `regular` takes runs
//! of boards that are written alike past them all.

mod assemble;
mod keyed;
mod line_kinds;
mod lines;
mod regular;
mod settings;

use std::sync::Arc;

use fewest_core::Error;
use fewest_core::Result;
use fewest_core::puzzle::Shape;

use self::assemble::Assembler;
use self::lines::Lines;
pub(crate) use self::regular::Regular;
use self::settings::LINE_LIMIT;
pub(crate) use self::settings::{Puzzle, Settings};
use super::array::Array;
use super::bare::Subject;
use super::candidates::Layout;
use super::dialect::Dialect;
use super::document::Document;
use super::foreign::Foreign;
use super::keyed::Keyed;
use super::reader::{Count, Framing, Item, Items, Reader, Strides, refuse_unused, restore_mark};
use super::text::without_fence;
use super::window;
use super::wrapped::Unwrapper;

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
    unwrapper: Unwrapper,
}

enum Form {
    Lines(Lines),
    Keyed(Assembler, Keyed),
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
            document: Some(
                settings.keys.document(Subject::Boards(settings.keys.spelling.clone()), settings.line_limit()),
            ),
            unwrapper: Unwrapper::default(),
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
            Form::Keyed(assembler, _) | Form::Array(assembler, _) => Some(assembler),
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
            Form::Keyed(assembler, _) => assembler.adopt(like, records),
            Form::Array(assembler, slab) => {
                slab.left.checked_sub(records).map(|left| slab.left = left).is_some() && assembler.adopt(like, records)
            }
        }
    }
}

impl Reader for BoardReader {
    type Record = Puzzle;

    #[inline]
    fn line_limit(&self) -> usize {
        self.settings.line_limit()
    }

    #[inline]
    fn line(&mut self, text: &[u8], ending: &[u8], number: u64, out: &mut Items<Puzzle>) {
        let is_quoted = matches!(&self.form, Form::Keyed(_, keyed) if keyed.is_quoted());
        let text = if is_quoted || matches!(self.form, Form::Array(..)) { text } else { without_fence(text) };
        self.foreign.see(text);
        if !self.has_begun && !text.trim_ascii().is_empty() {
            self.has_begun = true;
            match Keyed::open(&self.settings.keys, text, self.document.is_some(), self.line_limit()) {
                Ok(Some(keyed)) => self.form = Form::Keyed(self.new_assembler(), keyed),
                Ok(None) => {}
                Err(error) => return out.push(Item::fatal(number, error)),
            }
        }
        let first = out.len();
        match &mut self.form {
            Form::Lines(lines) => {
                for (text, number) in self.unwrapper.join(text, number).into_iter().flatten() {
                    lines.line(&text, number, out);
                }
            }
            Form::Keyed(assembler, keyed) => {
                keyed.line((text, ending), number, self.document.as_deref(), assembler, out)
            }
            Form::Array(_, slab) if slab.left == 0 => out.push(Item::fatal(number, Array::left_over())),
            Form::Array(_, slab) if text.len() < slab.cells * slab.array.size => {}
            Form::Array(assembler, slab) => {
                slab.left -= 1;
                assembler.scan.fill(
                    text.chunks(slab.array.size).map(|item| slab.array.value(item)),
                    slab.width,
                    &self.settings.keys.spelling,
                );
                assembler.begin(number, out);
            }
        }
        self.foreign.name(out, first);
        restore_mark(&mut self.owes_mark, &mut out[first..]);
    }

    fn end(&mut self, out: &mut Items<Puzzle>) {
        let first = out.len();
        match &mut self.form {
            Form::Lines(lines) => {
                if let Some((text, number)) = self.unwrapper.end() {
                    lines.line(&text, number, out);
                }
                lines.end(out);
            }
            Form::Keyed(assembler, keyed) => {
                keyed.end(assembler, out);
                assembler.end(out);
            }
            Form::Array(_, Slab { count, left: left @ 1.., .. }) => {
                out.push(Item::fatal(*count - *left + 1, Array::cut_short(*count - *left, *count)))
            }
            Form::Array(assembler, _) => assembler.end(out),
        }
        self.foreign.name(out, first);
        restore_mark(&mut self.owes_mark, &mut out[first..]);
    }

    fn document(&mut self) -> Option<&mut Option<Box<Document>>> {
        Some(&mut self.document)
    }

    fn begin_text(&mut self, has_mark: bool) -> Result<()> {
        self.owes_mark = has_mark && self.settings.keys.keeps_rows;
        Ok(())
    }

    fn begin_array(&mut self, array: Array) -> Result<Strides> {
        let keys = &self.settings.keys;
        let for_text = [
            ("column", keys.record.is_some()),
            ("append", keys.keeps_rows),
            ("records", keys.records.is_some()),
            ("header", keys.header.is_some()),
            ("delimiter", keys.spelling.delimiter.is_some()),
        ];
        refuse_unused(&for_text, "an array")?;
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
        } else if cells > SIDE * SIDE * if self.settings.keys.spelling.pairs { 2 } else { 1 } {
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
            _ if self.owes_mark || self.document.is_some() || !self.unwrapper.is_empty() => false,
            Form::Keyed(_, keyed) if !keyed.is_at_rest() => false,
            _ => self.assembler().is_some_and(Assembler::is_at_rest),
        }
    }

    fn fork(&self) -> Option<Self> {
        let form = match &self.form {
            Form::Lines(lines) => Form::Lines(lines.fork()?),
            Form::Keyed(..) if self.document.is_some() => return None,
            Form::Keyed(assembler, keyed) => Form::Keyed(assembler.fork(), keyed.fork()?),
            // A record must be one line, for the count to be kept.
            Form::Array(assembler, slab)
                if slab.count > 1
                    && slab.cells == slab.width.max(assembler.shape?.cells())
                    && !self.settings.keys.spelling.pairs =>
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
            unwrapper: Unwrapper::default(),
        })
    }

    /// The first line from which four boards read well: rows out of step seldom hold each tile once.
    fn guess_start(&self, text: &[u8]) -> Option<usize> {
        let starts = std::iter::once(0).chain(window::lines(text, false).map(|(_, next)| next));
        starts.take(40).find(|&start| {
            let (Some(mut reader), mut items) = (self.fork(), Vec::new()) else { return false };
            for (line, _) in window::lines(&text[start..], false).take(80) {
                reader.line(line, b"\n", 1, &mut items);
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

    fn dialect(&self) -> Dialect {
        let dialect = match &self.form {
            Form::Lines(lines) => lines.dialect(),
            Form::Keyed(_, keyed) => keyed.dialect("boards"),
            Form::Array(_, slab) => Dialect::of(format!("an array of the shape {:?}", slab.array.shape)),
        };
        dialect.with("size", self.settings.size).switched("pairs", self.settings.keys.spelling.pairs)
    }
}
