//! Cuts an input into a file for each record, for programs that solve one case.

use std::io::Read;

use fewest_core::Result;
use fewest_core::system::memory::{collect, out_of_memory, push};
use fewest_core::{Error, Observer};

use crate::format::decode::Kind;
use crate::format::document::Cut;
use crate::format::reader::Reader;
use crate::format::window::{Window, lines};
use crate::pipeline::{Input, read_each};

/// What stands above each record.
pub(super) enum Heading {
    None,
    /// A count of 1.
    Count,
    /// The lines above the input's first record.
    Names,
    /// The input is one record.
    Whole,
}

/// `heading` gets a reader as it is at the end of the input.
pub(super) fn split<R: Reader>(
    input: Input,
    new_reader: impl Fn() -> R,
    heading: impl Fn(&R) -> Heading,
) -> Result<Vec<Vec<u8>>> {
    let name = input.name().to_owned();
    let mut content = input.content()?;
    if !matches!(content.kind, Kind::Text { .. }) {
        return Err(Error::usage("only text can be split into its records").in_file(name));
    }
    let mut text = Vec::new();
    content.stream.read_to_end(&mut text).map_err(|cause| Error::io(&name, cause))?;

    let mut first_lines = Vec::new();
    let copy = Input::text(&name, collect(text.iter().copied())?);
    let reader = read_each(copy, new_reader(), &Observer::default(), |line, _| push(&mut first_lines, line))?;
    if let Some(records) = document_records(&text, new_reader())? {
        return Ok(records);
    }
    if let Some(pair) = first_lines.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::input("records that share a line cannot be split").at(pair[0]).in_file(name));
    }
    let line_starts = collect([0].into_iter().chain(lines(&text, true).map(|(_, next)| next)))?;
    let starts = collect(first_lines.iter().map(|&line| line_starts[line as usize - 1]).chain([text.len()]))?;
    let above: &[u8] = match heading(&reader) {
        Heading::None => b"",
        Heading::Count => b"1\n",
        Heading::Names => &text[..starts[0]],
        Heading::Whole => return Ok(vec![text]),
    };
    collect(starts.windows(2).map(|span| {
        let record = &text[span[0]..span[1]];
        let length = record.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
        [above, &record[..length], b"\n"].concat()
    }))
}

/// Each record of a JSON document as a line, if the text is one.
fn document_records(mut text: &[u8], mut reader: impl Reader) -> Result<Option<Vec<Vec<u8>>>> {
    let Some(Some(document)) = reader.document() else { return Ok(None) };
    let mut window = Window::default();
    let mut records = Vec::new();
    let mut is_all = false;
    loop {
        match document.next(&mut window, is_all)? {
            Cut::Lines => return Ok(None),
            Cut::Record(record, _) => push(&mut records, [&record[..], b"\n"].concat())?,
            Cut::Starved if is_all => return Ok(Some(records)),
            Cut::Starved => is_all = !window.read_from(&mut text).map_err(|_| out_of_memory())?,
        }
    }
}
