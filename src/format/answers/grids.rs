//! A value for each cell of a field, or for each pair of a matrix.

use fewest_core::Result;
use fewest_core::maze::Metric;
use fewest_core::system::memory::reserve;
use fewest_core::{Length, Step};

use super::Printer;
use super::values::{enclose, push_length, push_list};

/// More than any one value takes, with what separates it.
const VALUE_BYTES: usize = 24;

pub(crate) enum Value {
    Length(Length, Metric),
    Step(Step),
    Goal,
    None,
    Error,
}

impl Printer {
    /// Writes `rows` lines of `cols` values or, for JSON, a list of such lists with no line end.
    pub fn grid(
        &self,
        (rows, cols): (usize, usize),
        separator: u8,
        value: impl Fn(usize) -> Value,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let word = |word: &str, out: &mut Vec<u8>| {
            if self.json { super::push_string(word, out) } else { out.extend_from_slice(word.as_bytes()) }
        };
        let mut unsolvable = Vec::new();
        super::push_on_one_line(&self.unsolvable, &mut unsolvable);
        let push = |out: &mut Vec<u8>, index: usize| match value(index) {
            Value::Length(length, metric) => push_length(out, length, metric),
            Value::Step(step) => word(if self.tile_moves { step.opposite() } else { step }.word(), out),
            Value::Goal => word(".", out),
            Value::Error if self.json => word("error", out),
            Value::Error => super::push_on_one_line(&self.invalid, out),
            Value::None if self.json => out.extend_from_slice(b"null"),
            Value::None => out.extend_from_slice(&unsolvable),
        };
        out.extend(self.json.then_some(b'['));
        for row in 0..rows {
            reserve(out, out.len() + (cols + 1) * (VALUE_BYTES + 2 * self.unsolvable.len()))?;
            if self.json {
                out.extend((row > 0).then_some(b','));
                enclose(b"[]", out, |out| push_list(row * cols..(row + 1) * cols, b',', out, push));
            } else {
                push_list(row * cols..(row + 1) * cols, separator, out, push);
                out.push(b'\n');
            }
        }
        out.extend(self.json.then_some(b']'));
        Ok(())
    }
}
