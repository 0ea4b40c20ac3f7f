//! Advances a reader through a window, by the shortcut where it can and by lines where not.

use fewest_core::Result;

use super::claims::Claims;
use super::job::{Job, Output, Record};
use super::open::advance;
use crate::format::reader::{Items, Reader, Strides};
use crate::format::window::{LONGEST_REGULAR, READ, Window};

/// Whether text follows the window.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum More {
    /// Yes, and it can be had at once.
    Ready,
    Perhaps,
    Never,
}

pub(super) enum Step {
    /// The shortcut has added answers to the output.
    Answered,
    /// The reader has had a line or more, and may have added items.
    Line,
    Starved,
}

pub(super) struct Parse<J: Job> {
    pub reader: J::Reader,
    pub window: Window,
    pub items: Items<Record<J>>,
    /// Lines taken so far.
    pub lines: u64,
    pub strides: Option<Strides>,
    pub claims: Claims,
    /// The bytes of a recent record, or 0 if the shortcut takes none so long.
    pub record_length: usize,
    /// The bytes that the reader has had since its last item.
    partial_length: usize,
    has_shortcut: bool,
    is_regular: bool,
    /// Records to go before the shortcut is tried again, and how many the next refusal adds.
    rest: u32,
    penalty: u32,
}

impl<J: Job> Parse<J> {
    pub fn new(reader: J::Reader, window: Window, strides: Option<Strides>, has_shortcut: bool) -> Self {
        Self {
            reader,
            window,
            items: Vec::new(),
            lines: 0,
            strides,
            claims: Claims::None,
            record_length: 0,
            partial_length: 0,
            has_shortcut,
            is_regular: false,
            rest: 0,
            penalty: 0,
        }
    }

    #[inline]
    pub fn step(&mut self, job: &J, more: More, out: &mut Output) -> Result<Step> {
        let held = self.window.text().len();
        let backoff = (self.rest, self.penalty);
        if self.has_shortcut && self.reader.is_at_rest() {
            if more == More::Ready && held < self.wanted_bytes() {
                return Ok(Step::Starved);
            }
            if self.rest == 0 && held > 0 {
                if self.take_shortcut(job, out) {
                    return Ok(Step::Answered);
                }
                self.rest = self.penalty + 1;
                self.penalty = (2 * self.penalty + 1).min(255);
            }
            self.rest = self.rest.saturating_sub(1);
        }
        let taken = advance(
            &mut self.reader,
            &mut self.window,
            self.strides,
            (self.lines, more == More::Never),
            &mut self.items,
        )?;
        self.lines += taken;
        self.measure(held - self.window.text().len());
        // A line that is cut off says nothing against the shortcut.
        if taken == 0 && held <= LONGEST_REGULAR {
            (self.rest, self.penalty) = backoff;
        }
        Ok(if taken == 0 { Step::Starved } else { Step::Line })
    }

    /// Reading on to so many bytes is cheaper than taking the window's last, cut-off records by lines.
    /// The shortcut learns a form from two whole records.
    fn wanted_bytes(&self) -> usize {
        if self.is_regular { READ / 2 + self.record_length } else { 5 * self.record_length / 2 }
    }

    #[inline]
    fn take_shortcut(&mut self, job: &J, out: &mut Output) -> bool {
        let before = out.tally.records();
        let claims = if let Claims::One(claims) = &mut self.claims { Some(&mut **claims) } else { None };
        let taken = job.shortcut(&mut self.reader, self.window.text(), claims, out);
        self.is_regular = taken.bytes > 0;
        if self.is_regular {
            self.window.consume(taken.bytes);
            self.lines += taken.lines;
            self.penalty = 0;
            self.saw_record(taken.bytes / (out.tally.records() - before).max(1) as usize);
        }
        self.is_regular
    }

    /// The reader has had `bytes` more.
    #[inline]
    fn measure(&mut self, bytes: usize) {
        self.partial_length += bytes;
        if !self.items.is_empty() {
            self.saw_record(self.partial_length);
        }
    }

    fn saw_record(&mut self, length: usize) {
        self.record_length = if length <= LONGEST_REGULAR { length } else { 0 };
        self.partial_length = 0;
    }
}
