//! A worker's pass over one chunk of the input.

use std::cell::Cell;
use std::time::Duration;

use fewest_core::system::clock;

use super::job::{Entry, Job, Output};
use super::parse::{More, Parse, Step};
use super::source::Span;
use crate::format::answers::Place;
use crate::format::reader::{Body, Reader, Strides};
use crate::format::window::Window;

/// A worker stops when its answers pass this size, so that memory stays bounded whatever is printed.
pub(super) const MOST_OUTPUT: usize = 2 << 20;

/// More records than this from one line, or held back, are left to the driver.
const MOST_ITEMS: usize = 64;

/// The records of a chunk that a worker has answered.
pub(super) struct Answered<R> {
    /// From the first record's start to the last one's end, as offsets like the span's.
    pub start: u64,
    pub end: u64,
    pub lines: u64,
    pub output: Output,
    pub reader: R,
    pub time: Duration,
}

/// Returns `None` if nothing in the chunk could be used. The first `skip` bytes are passed over:
/// in an array up to a record, and in text up to a line end that likely stands before one.
pub(super) fn answer<J: Job>(
    job: &J,
    reader: J::Reader,
    mut span: Span,
    (strides, skip): (Option<Strides>, u64),
    text: Vec<u8>,
) -> Option<Answered<J::Reader>> {
    thread_local!(static WINDOW: Cell<Window> = Cell::default());
    let began = clock::now();
    let mut parse = Parse::<J>::new(reader, WINDOW.take(), strides, true);
    span.take_front(skip);
    let mut output = Output { text, ..Output::default() };
    let reach = run(job, &mut parse, span, &mut output);
    parse.window.clear();
    WINDOW.set(parse.window);
    let (start, end, lines) = reach?;
    Some(Answered { start, end, lines, output, reader: parse.reader, time: clock::now() - began })
}

fn run<J: Job>(job: &J, parse: &mut Parse<J>, mut span: Span, out: &mut Output) -> Option<(u64, u64, u64)> {
    span.pour(&mut parse.window).ok()?;
    if parse.strides.is_none() {
        let line = memchr::memchr(b'\n', parse.window.text())? + 1;
        parse.window.consume(line + parse.reader.guess_start(&parse.window.text()[line..])?);
    }
    let place = |span: &Span, window: &Window| span.start - window.text().len() as u64;
    let start = place(&span, &parse.window);
    let mut end = start;
    let mut lines = 0;
    while out.text.len() < MOST_OUTPUT {
        let is_usual = |body: &Body<_>| matches!(body, Body::Record(record) if !job.cost(record).is_slow);
        match parse.step(job, if span.len() > 0 { More::Ready } else { More::Perhaps }, out) {
            Ok(Step::Starved) if span.len() > 0 => {
                span.pour(&mut parse.window).ok()?;
                continue;
            }
            Ok(Step::Answered) => {}
            Ok(Step::Line)
                if parse.items.len() <= MOST_ITEMS && parse.items.iter().all(|item| is_usual(&item.body)) => {}
            _ => break,
        }
        // Only whole records count, so that the driver can go on from `end`.
        if parse.reader.is_at_rest() {
            for item in parse.items.drain(..) {
                let Body::Record(record) = &item.body else { return None };
                let place = Place { row: item.row.as_deref(), ..Place::default() };
                job.answer(record, Entry { place, ..Entry::default() }, out).ok()?;
            }
            end = place(&span, &parse.window);
            lines = parse.lines;
        }
    }
    (end > start).then_some((start, end, lines))
}
