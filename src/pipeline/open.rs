//! The one way from an input to its records, whether it is text, an array or a picture.

use fewest_core::internal::Result;
use fewest_core::internal::methods::*;
use fewest_core::{Error, Observer, message};

use super::source::{Input, Next, Source};
use crate::format::array::Array;
use crate::format::decode::{Content, Format, Kind, peek};
use crate::format::document::Cut;
use crate::format::pixels::Picture;
use crate::format::reader::{Body, Items, Reader, Strides};
use crate::format::window::{READ, Window};

/// So many bytes tell a Netpbm picture from text under a title such as `P1`.
const NETPBM_PROOF: usize = 1 << 20;

pub(super) struct Opened<R> {
    /// The bytes for the reader, and how they are cut if not into lines.
    pub source: Source,
    pub strides: Option<Strides>,
    /// What was read whole: a picture's record.
    pub items: Items<R>,
    /// What was undone on the way, and what the input is if the reader cannot say.
    pub layers: Vec<&'static str>,
    pub picture: Option<&'static str>,
}

pub(super) fn open<R: Reader>(input: Input, reader: &mut R) -> Result<Opened<R::Record>> {
    let name = input.name().to_owned();
    let binary_length = reader.begin_file(&name);
    let opened = |source, strides, layers| Opened { source, strides, items: Vec::new(), layers, picture: None };
    let whole = |items, layers| Opened { items, ..opened(Source::stream(Box::new(std::io::empty())), None, layers) };
    let Content { kind, mut stream, layers } = match input.span() {
        Some((span, Kind::Text { has_mark })) if binary_length.is_none() => {
            reader.begin_text(has_mark)?;
            return Ok(opened(Source::File(span), None, Vec::new()));
        }
        Some((mut span, Kind::Array)) => match Array::open(&mut span.clone())? {
            (array, length) if array.is_in_reading_order() => {
                span.take_front(length);
                return Ok(opened(Source::File(span), Some(reader.begin_array(array)?), Vec::new()));
            }
            _ => Content { kind: Kind::Array, stream: Box::new(span), layers: Vec::new() },
        },
        Some((span, kind)) => Content { kind, stream: Box::new(span), layers: Vec::new() },
        None => input.content_or_binary(binary_length)?,
    };
    let mut items = Vec::new();
    let mut start = |length: usize| peek(&mut stream, length).map_err(|cause| Error::io(&name, cause));
    let format = match kind {
        Kind::Array => {
            let (array, _) = Array::open(&mut stream)?;
            let strides = reader.begin_array(array.clone())?;
            return Ok(opened(Source::stream(array.in_reading_order(stream)?), Some(strides), layers));
        }
        Kind::Picture(Format::Netpbm) => {
            let start = start(NETPBM_PROOF)?;
            reader.is_netpbm(&start, start.len() < NETPBM_PROOF).then_some(Format::Netpbm)
        }
        Kind::Picture(format) => Some(format),
        Kind::Text { .. } => match binary_length {
            Some(length) if reader.take_bytes(&start(length + 1)?, &mut items)? => return Ok(whole(items, layers)),
            _ => None,
        },
    };
    let Some(format) = format else {
        reader.begin_text(kind == Kind::Text { has_mark: true })?;
        return Ok(opened(Source::stream(stream), None, layers));
    };
    reader.picture(Picture { format, stream }, &mut items)?;
    Ok(Opened { picture: Some(format.name()), ..whole(items, layers) })
}

/// Gives a reader the next line or stride of `window`. Returns how many lines it took: none, if it
/// needs more text.
#[inline]
pub(super) fn advance<R: Reader>(
    reader: &mut R,
    window: &mut Window,
    strides: Option<Strides>,
    (lines, is_all): (u64, bool),
    items: &mut Items<R::Record>,
) -> Result<u64> {
    if let Some(slot) = reader.document()
        && let Some(document) = slot
    {
        match document.next(window, is_all)? {
            Cut::Lines => *slot = None,
            Cut::Starved => return Ok(0),
            Cut::Record(record, line) => {
                reader.line(&record, line, items);
                return Ok(1);
            }
        }
    }
    if let Some(taken) = reader.take_lines(window.text()) {
        window.consume(taken.bytes);
        return Ok(taken.lines);
    }
    let line = match strides {
        Some(strides) => window.stride(strides.line, is_all).map(|stride| (stride, &[][..])),
        None => window.line(is_all, reader.line_limit()).map_err(|error| error.at(lines + 1))?,
    };
    Ok(line.map(|(line, ending)| reader.ended_line(line, ending, lines + 1, items)).is_some().into())
}

/// Reads an input on this thread, and hands `take` each record with its line. The first fault ends it.
pub(crate) fn read_each<R: Reader>(
    input: Input,
    reader: &mut R,
    observer: &Observer,
    mut take: impl FnMut(u64, R::Record) -> Result<()>,
) -> Result<()> {
    read_good_and_bad(input, reader, observer, |line, record| take(line, record?))
}

/// `read_each`, where `take` decides about bad records.
pub(crate) fn read_good_and_bad<R: Reader>(
    input: Input,
    reader: &mut R,
    observer: &Observer,
    mut take: impl FnMut(u64, Result<R::Record>) -> Result<()>,
) -> Result<()> {
    let name = input.name().to_owned();
    let read = || {
        let Opened { mut source, strides, mut items, .. } = open(input, reader)?;
        let mut window = Window::default();
        let mut lines = 0;
        let mut is_all = false;
        loop {
            let taken = advance(reader, &mut window, strides, (lines, is_all), &mut items)?;
            lines += taken;
            if taken == 0 && is_all {
                reader.end(&mut items);
            }
            for item in items.drain(..) {
                match item.body {
                    Body::Record(record) => take(item.line, Ok(record)).map_err(|error| error.at(item.line))?,
                    Body::Bad(error) => take(item.line, Err(error.in_file(&name)))?,
                    Body::Fatal(error) => return Err(error),
                    Body::Note(note) => observer.note(message!("{}:{}: {}", name, item.line, note)),
                    Body::Names => {}
                }
            }
            if taken == 0 && is_all {
                return Ok(());
            } else if taken == 0 {
                observer.check()?;
                match source.next(READ as u64, true).map_err(|cause| Error::io(&name, cause))? {
                    Next::Span(mut span) => span.pour(&mut window).map_err(|cause| Error::io(&name, cause))?,
                    _ => is_all = true,
                }
            }
        }
    };
    read().map_err(|error| error.in_file(&name))
}
