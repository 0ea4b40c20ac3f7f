//! Cuts an input into a file for each record, for programs that solve one case.

use std::io::Read;

use fewest_core::internal::Result;
use fewest_core::internal::memory::{collect, push};
use fewest_core::internal::methods::*;
use fewest_core::{Error, Observer};

use crate::format::decode::Kind;
use crate::format::reader::Reader;
use crate::format::window::lines;
use crate::pipeline::{Input, read_each};

/// What stands above each record.
pub(super) enum Heading {
    None,
    /// A count of 1.
    Count,
    /// The lines above the input's first record.
    Names,
}

/// `heading` gets the reader as it is at the end of the input.
pub(super) fn split<R: Reader>(input: Input, mut reader: R, heading: impl Fn(&R) -> Heading) -> Result<Vec<Vec<u8>>> {
    let name = input.name().to_owned();
    let mut content = input.content()?;
    if !matches!(content.kind, Kind::Text { .. }) {
        return Err(Error::usage("only text can be split into its records").in_file(name));
    }
    let mut text = Vec::new();
    content.stream.read_to_end(&mut text).map_err(|cause| Error::io(&name, cause))?;

    let line_starts = collect([0].into_iter().chain(lines(&text, true).map(|(_, next)| next)))?;
    let mut starts = Vec::new();
    let copy = Input::text(name, collect(text.iter().copied())?);
    read_each(copy, &mut reader, &Observer::default(), |line, _| {
        let start = line_starts[line as usize - 1];
        if starts.last() == Some(&start) {
            return Err(Error::input("records that share a line cannot be split"));
        }
        push(&mut starts, start)
    })?;
    push(&mut starts, text.len())?;

    let above: &[u8] = match heading(&reader) {
        Heading::None => b"",
        Heading::Count => b"1\n",
        Heading::Names => &text[..starts[0]],
    };
    collect(starts.windows(2).map(|span| {
        let record = &text[span[0]..span[1]];
        let length = record.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
        [above, &record[..length], b"\n"].concat()
    }))
}
