//! Advances a reader through a window, by the shortcut where it can and by lines where not.

use fewest_core::internal::Result;

use super::claims::Claims;
use super::job::{Job, Output, Record};
use super::open::advance;
use crate::format::reader::{Items, Reader, Strides};
use crate::format::window::{READ, Window};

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
            has_shortcut,
            is_regular: false,
            rest: 0,
            penalty: 0,
        }
    }

    #[inline]
    pub fn step(&mut self, job: &J, more: More, out: &mut Output) -> Result<Step> {
        if self.has_shortcut && self.reader.is_at_rest() {
            // Reading on is cheaper than taking the window's last, cut-off records by lines.
            if self.is_regular && more == More::Ready && self.window.text().len() < READ / 2 {
                return Ok(Step::Starved);
            }
            if self.rest == 0 && !self.window.text().is_empty() {
                let claims = if let Claims::One(claims) = &mut self.claims { Some(&mut **claims) } else { None };
                let taken = job.shortcut(&mut self.reader, self.window.text(), claims, out);
                self.is_regular = taken.bytes > 0;
                if self.is_regular {
                    self.window.consume(taken.bytes);
                    self.lines += taken.lines;
                    self.penalty = 0;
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
        Ok(if taken == 0 { Step::Starved } else { Step::Line })
    }
}
