//! A maze whose cells are those of a Markdown table, less its header and any column of labels.

use fewest_core::system::memory::{extend, push};
use fewest_core::{Error, Result};

use super::field::{FieldReader, RowText};
use super::record::MazeRecord;
use crate::format::reader::{Item, Items};
use crate::format::text::{counted, integer, is_markdown, is_markdown_rule, markdown_cells, quote};
use crate::format::window::lines;

#[derive(Default)]
pub(super) struct Markdown {
    /// The rows so far, and the line of the first.
    text: Vec<u8>,
    line: u64,
    /// Whether the header is empty above the first column and no other.
    has_corner: bool,
}

impl Markdown {
    pub fn line(
        &mut self,
        text: &[u8],
        number: u64,
        reader: &mut FieldReader,
        out: &mut Items<MazeRecord>,
    ) -> Result<()> {
        if text.trim_ascii().is_empty() {
            self.end(reader, out);
        } else if !is_markdown(text) {
            return Err(Error::input(format!("{} is no row of a Markdown table", quote(text))));
        } else if is_markdown_rule(text) && lines(&self.text, true).count() == 1 {
            self.has_corner = markdown_cells(&self.text).enumerate().all(|(col, name)| name.is_empty() == (col == 0));
            self.text.clear();
        } else {
            self.line = if self.line == 0 { number } else { self.line };
            extend(&mut self.text, text).and_then(|()| push(&mut self.text, b'\n'))?;
        }
        Ok(())
    }

    pub fn end(&mut self, reader: &mut FieldReader, out: &mut Items<MazeRecord>) {
        let table = std::mem::take(self);
        if table.line > 0 {
            out.push(Item::of(table.line, table.maze(reader)));
        }
    }

    fn maze(&self, reader: &mut FieldReader) -> Result<MazeRecord> {
        let rows = || lines(&self.text, true).map(|(row, _)| markdown_cells(row));
        let settings = &reader.assembler.settings;
        let is_cell = |cell: &[u8]| {
            let is_symbol =
                matches!(Vec::from_iter(settings.alphabet.symbols(cell))[..], [(role, _)] if role.is_cell());
            cell.is_empty() || is_symbol || (settings.flags.numbers && integer(cell).is_some())
        };
        let has_labels = self.has_corner || !rows().filter_map(|mut cells| cells.next()).any(is_cell);
        let width = rows().next().map_or(0, Iterator::count);
        let mut cells = RowText::default();
        for row in rows() {
            if row.clone().count() != width {
                return Err(Error::input(format!(
                    "a row of the table has {}, but the first has {width}",
                    counted(row.count(), "cell")
                )));
            }
            row.skip(has_labels.into()).try_for_each(|cell| cells.push(if cell.is_empty() { b" " } else { cell }))?;
        }
        reader.stated_size = Some((rows().count(), width.saturating_sub(has_labels.into())));
        let mut record = reader.flat(&cells.into_line())?;
        if let Some(sketch) = &mut record.sketch {
            sketch.is_flat = false;
        }
        Ok(record)
    }
}
