//! The thread that owns the true reader: it cuts chunks, reads the seams and keeps the order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use fewest_core::Error;
use fewest_core::system::threads;

use super::bundle::Bundle;
use super::chunk;
use super::chunk::Answered;
use super::claims::{Claims, Lines};
use super::job::{Job, Output, Record};
use super::open::{Opened, open};
use super::pacer::Pacer;
use super::parse::{More, Parse, Step};
use super::reorder_buffer::{ReorderBuffer, Stop};
use super::source::{Input, Next, Source, Span};
use super::task::Task;
use crate::format::dialect::Dialect;
use crate::format::reader::{Body, Item, Reader};
use crate::format::window::Window;
use crate::settings::Pace;

/// A bundle is handed out at this size; one under an eighth of it is answered on the spot.
const BUNDLE: usize = 256 << 10;

/// Answers one input into `reorder_buffer`, and returns how it was read.
pub(crate) fn drive<J: Job>(
    job: &Arc<J>,
    input: Input,
    claims: Claims,
    pace: Pace,
    reorder_buffer: &mut ReorderBuffer,
) -> Result<Dialect, Stop> {
    let name: Arc<str> = input.name().into();
    let mut reader = job.reader();
    let Opened { source, strides, items, layers } = open(input, &mut reader).map_err(|error| error.in_file(&name))?;
    let mut parse =
        Parse::new(reader, Window::default(), strides, !job.needs_entries() && !matches!(claims, Claims::Class(..)));
    parse.items = items;
    parse.claims = claims;
    let mut driver = Driver {
        job,
        name,
        pacer: Pacer::new(pace),
        reorder_buffer,
        parse,
        bundle: Bundle::default(),
        answered: Output::default(),
        chunks: VecDeque::new(),

        cut: 0,
        done: 0,
        poured: 0,

        total: if let Source::File(span) = &source { Some(span.len()) } else { None },
    };
    driver.read(source)?;
    driver.parse.reader.end(&mut driver.parse.items);
    driver.admit_items()?;
    driver.hand_out()?;
    driver.reorder_buffer.drain()?;
    driver.parse.claims.finish(&driver.name, &mut driver.reorder_buffer.tally)?;
    let mut dialect = driver.parse.reader.dialect();
    dialect.form = layers.into_iter().map(|layer| format!("{layer}, ")).chain([dialect.form]).collect();
    Ok(dialect)
}

type Chunk<J> = (Span, Task<Option<Answered<<J as Job>::Reader>>>);

struct Driver<'a, 'b, J: Job> {
    job: &'a Arc<J>,
    name: Arc<str>,
    pacer: Pacer,
    reorder_buffer: &'a mut ReorderBuffer<'b>,
    parse: Parse<J>,
    /// Records waiting to be handed out, and answers from the shortcut. One of them is empty.
    bundle: Bundle<J>,
    answered: Output,
    chunks: VecDeque<Chunk<J>>,

    /// Bytes cut from the source, bytes read, and bytes in all.
    cut: u64,
    done: u64,
    total: Option<u64>,
    /// Where the window's text ends in the input.
    poured: u64,
}

impl<J: Job> Driver<'_, '_, J> {
    fn read(&mut self, mut source: Source) -> Result<(), Stop> {
        loop {
            // The thread count is asked last, since that starts the pool.
            let is_wanted =
                self.pacer.wants_workers() && !self.job.needs_entries() && matches!(self.parse.claims, Claims::None);
            let fork = is_wanted.then(|| self.parse.reader.fork()).flatten();
            if !self.chunks.is_empty() && (fork.is_none() || self.chunks.len() >= 2 * threads() + 2) {
                self.commit()?;
                continue;
            }
            let length = match (&fork, &source) {
                (Some(_), Source::File(rest)) => self.pacer.chunk_length(rest.len()),
                _ => self.pacer.own_length(self.done),
            };
            let length = self.pacer.fitted(length, self.parse.record_length);
            // A record of an array is far quicker to read whole, so none is cut.
            let record =
                self.parse.strides.map(|strides| strides.record).filter(|&record| (1..=length).contains(&record));
            let length = record.map_or(length, |record| (self.cut + length).next_multiple_of(record) - self.cut);
            let next = match source.next(length, false) {
                Ok(Next::Pause) if self.catch_up(&mut source)? => continue,
                Ok(Next::Pause) => source.next(length, true),
                next => next,
            };
            match next {
                Ok(Next::Span(span)) => {
                    let offset = self.cut;
                    self.cut += span.len();
                    match fork.filter(|_| self.pacer.is_worth_a_worker(span.len())) {
                        Some(fork) => self.spawn(fork, span, offset),
                        None => {
                            self.commit_all()?;
                            self.pacer.read_alone();
                            self.feed(span)?;
                        }
                    }
                }
                Ok(_) => {
                    self.commit_all()?;
                    return self.parse_window(More::Never);
                }
                Err(cause) => {
                    self.commit_all()?;
                    return self.fail(Error::io(&self.name, cause));
                }
            }
        }
    }

    /// The input has paused, so answers go out. Returns false once all of them have.
    fn catch_up(&mut self, source: &mut Source) -> Result<bool, Stop> {
        let has_done_chunk = self.chunks.front_mut().is_some_and(|(_, task)| task.is_done());
        if !has_done_chunk {
            self.hand_out()?;
        }
        if self.chunks.is_empty() && self.reorder_buffer.is_empty() {
            self.reorder_buffer.flush()?;
            return Ok(false);
        }
        source.detach();
        if self.chunks.is_empty() {
            self.reorder_buffer.wait(Duration::from_millis(2))?;
        } else {
            self.commit()?;
        }
        Ok(true)
    }

    fn spawn(&mut self, fork: J::Reader, span: Span, offset: u64) {
        let skip = match self.parse.strides {
            Some(strides) => offset.next_multiple_of(strides.record) - offset,
            None => self.pacer.bytes_to_a_record(offset),
        };
        let strides = (self.parse.strides, skip);
        let job = self.job.clone();
        let chunk = span.clone();
        let text = self.reorder_buffer.buffer();
        self.chunks.push_back((span, Task::spawn(move || chunk::answer(&*job, fork, chunk, strides, text))));
    }

    fn commit_all(&mut self) -> Result<(), Stop> {
        while !self.chunks.is_empty() {
            self.commit()?;
        }
        Ok(())
    }

    /// Reads up to where the oldest chunk's worker began, and takes its answers if they fit there.
    fn commit(&mut self) -> Result<(), Stop> {
        let Some((mut span, task)) = self.chunks.pop_front() else { return Ok(()) };
        let whole = span.len();
        let mut covered = 0;
        if let Some(chunk) = task.finish() {
            self.feed(span.take_front(chunk.start - span.start))?;
            let records = chunk.output.tally.records();
            if self.parse.window.text().is_empty()
                && self.parse.reader.is_at_rest()
                && self.parse.reader.adopt(&chunk.reader, records)
            {
                covered = span.take_front(chunk.end - chunk.start).len();
                self.pacer.saw_worker(whole, chunk.time, chunk.output.text.len());
                self.hand_out()?;
                self.parse.lines += chunk.lines;
                self.done += covered;
                let bytes = chunk.output.text.len();
                self.reorder_buffer.push(Task::Done(chunk.output), bytes)?;
            }
        }
        self.pacer.saw_chunk(whole, covered);
        self.feed(span)
    }

    /// Reads a span on this thread.
    fn feed(&mut self, mut span: Span) -> Result<(), Stop> {
        self.done += span.len();
        while span.len() > 0 {
            if let Err(cause) = span.pour(&mut self.parse.window) {
                return self.fail(Error::io(&self.name, cause));
            }
            self.poured = self.done - span.len();
            self.parse_window(if span.len() > 0 { More::Ready } else { More::Perhaps })?;
        }
        self.reorder_buffer.advance(self.done, self.total);
        Ok(self.reorder_buffer.observer.check()?)
    }

    fn parse_window(&mut self, more: More) -> Result<(), Stop> {
        loop {
            let held = self.parse.window.text().len() as u64;
            match self.parse.step(self.job, more, &mut self.answered) {
                Ok(Step::Starved) => return Ok(()),
                Ok(Step::Answered) => {
                    let left = self.parse.window.text().len() as u64;
                    self.pacer.saw_run(self.answered.tally.records(), held - left, self.poured - left);
                    self.hand_out()?;
                }
                Ok(Step::Line) if self.parse.items.is_empty() => {}
                Ok(Step::Line) => self.admit_items()?,
                Err(error) => return self.fail(error),
            }
        }
    }

    fn admit_items(&mut self) -> Result<(), Stop> {
        let mut items = std::mem::take(&mut self.parse.items);
        for item in items.drain(..) {
            self.admit(item)?;
        }
        self.parse.items = items;
        Ok(())
    }

    fn admit(&mut self, item: Item<Record<J>>) -> Result<(), Stop> {
        if let Body::Record(record) = &item.body
            && self.job.is_edit(record)
        {
            self.hand_out()?;
            self.reorder_buffer.finish_tasks()?;
            return self.job.edit(record).or_else(|error| self.fail(error.at(item.line)));
        }
        let is_last =
            matches!(item.body, Body::Fatal(_)) || (item.error().is_some() && !self.reorder_buffer.keep_going);
        let is_record = item.is_record();
        let claims = if is_record && !is_last { self.claims(item.line)? } else { Vec::new() };
        if let Body::Record(record) = &item.body {
            self.job.notice(record);
            let cost = self.job.cost(record);
            if cost.is_slow {
                self.hand_out()?;
            }
            self.bundle.is_slow = cost.is_slow;
            self.bundle.bytes += cost.bytes;
        }
        if self.bundle.items.is_empty() {
            self.bundle.first = self.reorder_buffer.records;
        }
        self.reorder_buffer.records += u64::from(is_record);
        self.bundle.bytes += 64
            + claims.iter().flatten().map(|claim| 32 + claim.len()).sum::<usize>()
            + item.row.as_ref().map_or(0, |row| 2 * row.text.len());
        self.bundle.items.push((item, claims));
        if is_last || self.bundle.is_slow || self.bundle.bytes >= BUNDLE {
            self.hand_out()?;
        }
        // The error comes back out of the reorder buffer, after every answer before it.
        if is_last { self.reorder_buffer.drain() } else { Ok(()) }
    }

    fn claims(&mut self, line: u64) -> Result<Lines, Stop> {
        if self.parse.claims.may_wait() {
            self.hand_out()?;
            self.reorder_buffer.drain()?;
        }
        self.parse.claims.next(line).or_else(|error| self.fail(error))
    }

    /// Sends the waiting records on their way, then the shortcut's answers, which came after them.
    fn hand_out(&mut self) -> Result<(), Stop> {
        if !self.bundle.items.is_empty() {
            let bundle = std::mem::take(&mut self.bundle);
            let job = self.job.clone();
            let name = self.name.clone();
            let keep_going = self.reorder_buffer.keep_going;
            let bytes = bundle.bytes;
            let is_slow = bundle.is_slow;
            let answer = move || bundle.answer(&*job, &name, keep_going);
            let is_shared = (is_slow || bytes >= BUNDLE / 8) && threads() > 1;
            if is_slow && !is_shared {
                self.reorder_buffer.flush()?;
            }
            self.reorder_buffer.push(if is_shared { Task::spawn(answer) } else { Task::Done(answer()) }, bytes)?;
        }
        if !self.answered.text.is_empty() {
            let answered = std::mem::replace(
                &mut self.answered,
                Output { text: self.reorder_buffer.buffer(), ..Output::default() },
            );
            let bytes = answered.text.len();
            self.reorder_buffer.push(Task::Done(answered), bytes)?;
        }
        Ok(())
    }

    /// Ends the run with `error`, once the answers before it are out.
    fn fail<T>(&mut self, error: Error) -> Result<T, Stop> {
        self.hand_out()?;
        self.reorder_buffer.drain()?;
        Err(error.in_file(&self.name).into())
    }
}
