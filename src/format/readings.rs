//! Settles what a file's first line is without guessing.
//!
//! A lone `3` may be a count or a side, and `1 1` a size or a row. Every reading that fits the line
//! goes on reading, and drops out at its first fault. Records go out as soon as the readings that
//! are left agree on them.

use std::collections::VecDeque;

use super::reader::{Body, Item, Items};
use super::text::quote;
use crate::error::Error;

/// The most records to hold back, so that memory does not grow with the input.
const MOST_HELD: usize = 50_000;
/// The most title lines above the first record, so that endless prose is refused.
const MOST_TITLES: usize = 100;

/// A reader for one fixed layout.
pub(super) trait Reading {
    type Record;

    fn line(&mut self, text: &[u8], number: u64, out: &mut Items<Self::Record>);

    fn end(&mut self, out: &mut Items<Self::Record>);

    /// What this reading takes the first line for, and the word for `--header`.
    fn first_line(&self) -> (&'static str, &'static str);

    /// Whether a slip in a likelier reading could make this one fit for a while.
    fn needs_proof(&self) -> bool;

    fn have_same_answer(first: &Self::Record, second: &Self::Record) -> bool;
}

struct Rival<P: Reading> {
    reading: P,
    held: VecDeque<Item<P::Record>>,
    has_fault: bool,
}

/// The readings that still fit, the likeliest first.
pub(super) struct Readings<P: Reading> {
    rivals: Vec<Rival<P>>,
    first_line: u64,
}

impl<P: Reading> Readings<P> {
    pub fn new(readings: impl IntoIterator<Item = P>, first_line: u64) -> Self {
        let rivals = readings.into_iter().map(|reading| Rival { reading, held: VecDeque::new(), has_fault: false });
        Self { rivals: rivals.collect(), first_line }
    }

    /// True until the first line that is no title.
    pub fn is_empty(&self) -> bool {
        self.rivals.is_empty()
    }

    #[inline]
    pub fn settled(&self) -> Option<&P> {
        if let [rival] = &self.rivals[..] { Some(&rival.reading) } else { None }
    }

    #[inline]
    pub fn settled_mut(&mut self) -> Option<&mut P> {
        if let [rival] = &mut self.rivals[..] { Some(&mut rival.reading) } else { None }
    }

    pub fn likeliest(&self) -> Option<&P> {
        self.rivals.first().map(|rival| &rival.reading)
    }

    #[inline]
    pub fn line(&mut self, text: &[u8], number: u64, out: &mut Items<P::Record>) {
        match self.settled_mut() {
            Some(reading) => reading.line(text, number, out),
            None => self.advance(|reading, out| reading.line(text, number, out), false, out),
        }
    }

    pub fn end(&mut self, out: &mut Items<P::Record>) {
        self.advance(P::end, true, out);
    }

    fn advance(&mut self, step: impl Fn(&mut P, &mut Items<P::Record>), is_end: bool, out: &mut Items<P::Record>) {
        for rival in &mut self.rivals {
            let mut items = Vec::new();
            step(&mut rival.reading, &mut items);
            rival.has_fault |= items.iter().any(|item| item.fault().is_some());
            rival.held.extend(items);
        }
        if self.rivals.iter().all(|rival| rival.has_fault) {
            return self.report(out);
        }
        let unproven = !is_end && self.rivals.iter().all(|rival| rival.has_fault || rival.reading.needs_proof());
        let mut place = 0..;
        self.rivals.retain(|rival| (place.next() == Some(0) && unproven) || !rival.has_fault);
        while self.rivals.iter().all(|rival| Self::agree(rival.held.front(), self.rivals[0].held.front())) {
            out.extend(self.rivals[0].held.pop_front());
            self.rivals[1..].iter_mut().for_each(|rival| drop(rival.held.pop_front()));
        }
        if self.rivals.len() == 1 {
            out.extend(self.rivals[0].held.drain(..));
        } else if self.rivals.iter().any(|rival| rival.held.len() > if is_end { 0 } else { MOST_HELD }) {
            let mut names: Vec<_> = self.rivals.iter().map(|rival| rival.reading.first_line()).collect();
            names.sort_unstable();
            names.dedup();
            let choices: Vec<_> = names.iter().map(|(what, word)| format!("{what} (--header {word})")).collect();
            let message = match &choices[..] {
                [_] => "the line after this count may be a size or a row, and the answers differ; give every record a size line".into(),
                _ => format!("this line may be {}, and the answers differ", choices.join(" or ")),
            };
            out.push(Item::fatal(self.first_line, Error::input(message)));
        }
    }

    fn agree(first: Option<&Item<P::Record>>, second: Option<&Item<P::Record>>) -> bool {
        matches!((first.map(|item| &item.body), second.map(|item| &item.body)), (Some(Body::Record(first)), Some(Body::Record(second))) if P::have_same_answer(first, second))
    }

    /// Every reading has failed: the likeliest is believed. Those that failed alike stay in.
    fn report(&mut self, out: &mut Items<P::Record>) {
        let faults =
            |rival: &Rival<P>| rival.held.iter().map(|item| item.fault().map(Error::to_string)).collect::<Vec<_>>();
        let Some(likeliest) = self.rivals.first().map(faults) else { return };
        self.rivals.retain(|rival| faults(rival) == likeliest);
        out.extend(self.rivals[0].held.drain(..));
        for rival in &mut self.rivals {
            rival.held.clear();
            rival.has_fault = false;
        }
    }
}

/// The title lines at the top of a file.
#[derive(Clone, Default)]
pub(super) struct Titles {
    /// Each one's line and text.
    pub lines: Vec<(u64, Vec<u8>)>,
}

impl Titles {
    /// Returns false if there are too many for this to be one.
    pub fn add(&mut self, number: u64, text: &[u8]) -> bool {
        let held: usize = self.lines.iter().map(|(_, text)| text.len()).sum();
        let fits = self.lines.len() < MOST_TITLES && held + text.len() <= 1 << 20;
        if fits {
            self.lines.push((number, text.to_vec()));
        }
        fits
    }

    pub fn note<R>(&self) -> Option<Item<R>> {
        let ((first, text), (last, _)) = (self.lines.first()?, self.lines.last()?);
        let more = if first == last { String::new() } else { format!(", and those down to line {last}") };
        Some(Item::new(*first, Body::Note(format!("skipped the title or header {}{more}", quote(text)))))
    }

    /// The fault of a file that has titles and no `what`.
    pub fn alone<R>(&self, what: &str) -> Option<Item<R>> {
        let (first, text) = self.lines.first()?;
        Some(Item::fatal(*first, Error::input(format!("found {} and no {what} after it", quote(text)))))
    }
}
