//! The thread that owns the true reader: it cuts pieces, reads the seams and keeps the order.

use crate::pool;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::claims::{Claims, Lines};
use super::job::{Job, Output, Record};
use super::open::{Opened, open};
use super::outbox::{Outbox, Stop};
use super::parse::{More, Parse, Step};
use super::piece::{self, Answered, MOST_OUTPUT};
use super::records::Batch;
use super::source::{Input, Next, Source, Span};
use super::task::Task;
use crate::error::Error;
use crate::format::reader::{Body, Item, Reader};
use crate::format::window::{READ, Window};

/// A batch is handed out at this size; one under an eighth of it is answered on the spot.
const BATCH: usize = 256 << 10;

/// How finely the input is cut. Tests cut it far finer, to put a seam at every byte.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// Less than this is not worth a worker. The driver reads this much alone first.
    pub least_piece: u64,
    pub most_piece: u64,
}

impl Pace {
    pub fn usual() -> Self {
        Self { least_piece: 16 << 10, most_piece: 8 << 20 }
    }
}

/// Answers one input into `outbox`, and returns in words how it was read.
pub(crate) fn drive<J: Job>(
    job: &Arc<J>,
    input: Input,
    claims: Claims,
    pace: Pace,
    outbox: &mut Outbox,
) -> Result<String, Stop> {
    let (name, mut reader): (Arc<str>, _) = (input.name().into(), job.reader());
    let Opened { source, frames, mut items, layers, picture } =
        open(input, &mut reader).map_err(|error| error.in_file(&name))?;
    // Each doubt about pictures is said once a run.
    items.retain(|item| match &item.body {
        Body::Note(doubt) if outbox.doubts.contains(doubt) => false,
        Body::Note(doubt) => {
            outbox.doubts.push(doubt.clone());
            true
        }
        _ => true,
    });
    let mut parse =
        Parse::new(reader, Window::default(), frames, !job.needs_entries() && !matches!(claims, Claims::Class(..)));
    (parse.items, parse.claims) = (items, claims);
    let mut driver = Driver {
        job,
        name,
        pace,
        outbox,
        parse,
        batch: Batch::default(),
        answered: Output::default(),
        pieces: VecDeque::new(),
        piece_length: 16 * pace.least_piece,
        alone: 1,
        penalty: 0,
        cut: 0,
        done: 0,
        poured: 0,
        rhythm: None,
        total: if let Source::File(span) = &source { Some(span.len()) } else { None },
    };
    driver.read(source)?;
    driver.parse.reader.end(&mut driver.parse.items);
    driver.admit_items()?;
    driver.hand_out()?;
    driver.outbox.drain()?;
    driver.parse.claims.finish(&driver.name, &mut driver.outbox.tally)?;
    let what = picture.map_or_else(|| driver.parse.reader.describe(), |format| format!("a {format} picture"));
    Ok(layers.into_iter().map(|layer| format!("{layer}, ")).chain([what]).collect())
}

/// Where a record began, and how long those before it were on average. The two boards of a pair look
/// alike, so only this tells a worker which comes first. It is a guess like any other.
#[derive(Clone, Copy)]
struct Rhythm {
    start: u64,
    length: u64,
}

/// Longer records have no rhythm, so that little of a piece is passed over.
const LONGEST_BEAT: u64 = 128;

type Piece<J> = (Span, Task<Option<Answered<<J as Job>::Reader>>>);

struct Driver<'a, 'b, J: Job> {
    job: &'a Arc<J>,
    name: Arc<str>,
    pace: Pace,
    outbox: &'a mut Outbox<'b>,
    parse: Parse<J>,
    /// Records waiting to be handed out, and answers from the shortcut. One of them is empty.
    batch: Batch<J>,
    answered: Output,
    pieces: VecDeque<Piece<J>>,
    piece_length: u64,
    /// Spans to read alone before pieces are tried again, and how many the next failure adds.
    alone: u32,
    penalty: u32,
    /// Bytes cut from the source, bytes read, and bytes in all.
    cut: u64,
    done: u64,
    total: Option<u64>,
    /// Where the window's text ends in the input.
    poured: u64,
    rhythm: Option<Rhythm>,
}

impl<J: Job> Driver<'_, '_, J> {
    fn read(&mut self, mut source: Source) -> Result<(), Stop> {
        loop {
            // The thread count is asked last, since that starts the pool.
            let is_wanted = self.alone == 0 && !self.job.needs_entries() && matches!(self.parse.claims, Claims::None);
            let fork = is_wanted.then(|| self.parse.reader.fork()).flatten();
            if !self.pieces.is_empty() && (fork.is_none() || self.pieces.len() >= 2 * pool::threads() + 2) {
                self.commit()?;
                continue;
            }
            let length = match (&fork, &source) {
                // The end of a span is read by lines, so a lone thread takes long ones.
                (Some(_), Source::File(_)) if pool::threads() == 1 => self.pace.most_piece,
                // Pieces shrink toward the end, so that the threads finish together.
                (Some(_), Source::File(rest)) => {
                    self.piece_length.min(rest.len() / 4 / pool::threads() as u64).max(16 * self.pace.least_piece)
                }
                _ if self.done == 0 => self.pace.least_piece,
                _ => READ as u64 * 4,
            };
            let next = match source.next(length, false) {
                Ok(Next::Pause) if self.catch_up(&mut source)? => continue,
                Ok(Next::Pause) => source.next(length, true),
                next => next,
            };
            match next {
                Ok(Next::Span(span)) => {
                    let offset = self.cut;
                    self.cut += span.len();
                    match fork.filter(|_| span.len() >= self.pace.least_piece && pool::threads() > 1) {
                        Some(fork) => self.spawn(fork, span, offset),
                        None => {
                            self.commit_all()?;
                            self.alone = self.alone.saturating_sub(1);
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
        let has_done_piece = self.pieces.front_mut().is_some_and(|(_, task)| task.is_done());
        if !has_done_piece {
            self.hand_out()?;
        }
        if self.pieces.is_empty() && self.outbox.is_empty() {
            self.outbox.flush()?;
            return Ok(false);
        }
        source.detach();
        if self.pieces.is_empty() {
            self.outbox.wait(Duration::from_millis(2))?;
        } else {
            self.commit()?;
        }
        Ok(true)
    }

    fn spawn(&mut self, fork: J::Reader, span: Span, offset: u64) {
        let skip = match (self.parse.frames, self.rhythm) {
            (Some(frames), _) => offset.next_multiple_of(frames.record) - offset,
            (None, Some(Rhythm { start, length })) => {
                (offset + 1 - start).next_multiple_of(length) + start - 1 - offset
            }
            (None, None) => 0,
        };
        let frames = (self.parse.frames, skip);
        let (job, piece, text) = (self.job.clone(), span.clone(), self.outbox.buffer());
        self.pieces.push_back((span, Task::spawn(move || piece::answer(&*job, fork, piece, frames, text))));
    }

    fn commit_all(&mut self) -> Result<(), Stop> {
        while !self.pieces.is_empty() {
            self.commit()?;
        }
        Ok(())
    }

    /// Reads up to where the oldest piece's worker began, and takes its answers if they fit there.
    fn commit(&mut self) -> Result<(), Stop> {
        let Some((mut span, task)) = self.pieces.pop_front() else { return Ok(()) };
        let (whole, mut covered) = (span.len(), 0);
        if let Some(piece) = task.finish() {
            self.feed(span.take_front(piece.start - span.start))?;
            let records = piece.output.tally.records();
            if self.parse.window.text().is_empty()
                && self.parse.reader.is_at_rest()
                && self.parse.reader.adopt(&piece.reader, records)
            {
                covered = span.take_front(piece.end - piece.start).len();
                self.adjust(whole, &piece);
                self.hand_out()?;
                self.parse.lines += piece.lines;
                self.done += covered;
                let bytes = piece.output.text.len();
                self.outbox.push(Task::Done(piece.output), bytes)?;
            }
        }
        if 4 * covered < whole {
            (self.alone, self.penalty) = (self.penalty, (2 * self.penalty + 1).min(64));
        } else {
            self.penalty = 0;
        }
        self.feed(span)
    }

    /// Aims at pieces of a few milliseconds: rare enough to wake the driver for, and small in output.
    fn adjust(&mut self, length: u64, piece: &Answered<J::Reader>) {
        let output = piece.output.text.len();
        if piece.time > Duration::from_millis(20) || output > MOST_OUTPUT * 3 / 4 {
            self.piece_length = (length / 2).max(self.pace.least_piece);
        } else if piece.time < Duration::from_millis(4) && output < MOST_OUTPUT / 4 {
            self.piece_length = self.piece_length.max(2 * length).min(self.pace.most_piece);
        }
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
        self.outbox.advance(self.done, self.total);
        Ok(self.outbox.observer.check()?)
    }

    fn parse_window(&mut self, more: More) -> Result<(), Stop> {
        loop {
            let held = self.parse.window.text().len() as u64;
            match self.parse.step(self.job, more, &mut self.answered) {
                Ok(Step::Starved) => return Ok(()),
                Ok(Step::Answered) => {
                    let left = self.parse.window.text().len() as u64;
                    let length = (held - left)
                        .checked_div(self.answered.tally.records())
                        .filter(|length| (1..=LONGEST_BEAT).contains(length));
                    self.rhythm = length.map(|length| Rhythm { start: self.poured - left, length });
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
        items.drain(..).try_for_each(|item| self.admit(item))?;
        self.parse.items = items;
        Ok(())
    }

    fn admit(&mut self, item: Item<Record<J>>) -> Result<(), Stop> {
        let is_last = matches!(item.body, Body::Fatal(_)) || (item.fault().is_some() && !self.outbox.keep_going);
        let is_record = matches!(item.body, Body::Record(_) | Body::Bad(_));
        let claims = if is_record && !is_last { self.claims(item.line)? } else { Vec::new() };
        if let Body::Record(record) = &item.body {
            self.job.notice(record);
            let cost = self.job.cost(record);
            if cost.is_slow {
                self.hand_out()?;
            }
            self.batch.is_slow = cost.is_slow;
            self.batch.bytes += cost.bytes;
        }
        if self.batch.items.is_empty() {
            self.batch.first = self.outbox.records;
        }
        self.outbox.records += u64::from(is_record);
        self.batch.bytes += 64
            + claims.iter().flatten().map(|claim| 32 + claim.len()).sum::<usize>()
            + item.row.as_ref().map_or(0, |row| 2 * row.text.len());
        self.batch.items.push((item, claims));
        if is_last || self.batch.is_slow || self.batch.bytes >= BATCH {
            self.hand_out()?;
        }
        // The fault comes back out of the outbox, after every answer before it.
        if is_last { self.outbox.drain() } else { Ok(()) }
    }

    fn claims(&mut self, line: u64) -> Result<Lines, Stop> {
        if self.parse.claims.may_wait() {
            self.hand_out()?;
            self.outbox.drain()?;
        }
        self.parse.claims.next(line).or_else(|error| self.fail(error))
    }

    /// Sends the waiting records on their way, then the shortcut's answers, which came after them.
    fn hand_out(&mut self) -> Result<(), Stop> {
        if !self.batch.items.is_empty() {
            let (batch, job, name, keep_going) =
                (std::mem::take(&mut self.batch), self.job.clone(), self.name.clone(), self.outbox.keep_going);
            let (bytes, is_slow) = (batch.bytes, batch.is_slow);
            let answer = move || batch.answer(&*job, &name, keep_going);
            let is_shared = (is_slow || bytes >= BATCH / 8) && pool::threads() > 1;
            if is_slow && !is_shared {
                self.outbox.flush()?;
            }
            self.outbox.push(if is_shared { Task::spawn(answer) } else { Task::Done(answer()) }, bytes)?;
        }
        if !self.answered.text.is_empty() {
            let answered =
                std::mem::replace(&mut self.answered, Output { text: self.outbox.buffer(), ..Output::default() });
            let bytes = answered.text.len();
            self.outbox.push(Task::Done(answered), bytes)?;
        }
        Ok(())
    }

    /// Ends the run with `error`, once the answers before it are out.
    fn fail<T>(&mut self, error: Error) -> Result<T, Stop> {
        self.hand_out()?;
        self.outbox.drain()?;
        Err(error.in_file(&self.name).into())
    }
}
