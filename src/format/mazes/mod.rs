//! The general reader of mazes.
//!
//! `row` turns a line into cells, `canvas` gathers one maze's rows, `assemble` finds where mazes
//! begin and end under one layout, and this file deals with what stands above the first. `shortcut`
//! takes regular mazes past them.

mod assemble;
mod canvas;
mod ends;
mod png;
mod row;
pub(crate) mod shortcut;
mod symbols;
pub(crate) mod write;

use std::sync::Arc;

use self::assemble::{Assembler, is_map_header, size_line};
pub(crate) use self::ends::{Ends, Maze};
use self::symbols::Alphabet;
pub(crate) use self::symbols::Symbols;
use super::decode::Stream;
use super::reader::{Count, Header, Item, Items, Reader, Taken};
use super::readings::{Readings, Titles};
use super::text::{plain, quote, reads_as_title};
use super::window::lines;
use crate::error::{Error, Result};
use crate::vector::Cpu;

/// A larger number is a row of noughts and ones. Weighing it as a count would hold answers back.
const MOST_COUNTED: u64 = 10_000_000_000;

pub(crate) struct Settings {
    alphabet: Alphabet,
    map_alphabet: Alphabet,
    header: Option<Header>,
    ends: Ends,
    /// `None` keeps every row off the vector path, which tests compare against.
    cpu: Option<Cpu>,
}

impl Settings {
    pub fn new(symbols: &Symbols, header: Option<Header>, ends: Ends, cpu: Option<Cpu>) -> Result<Self> {
        Ok(Self { alphabet: Alphabet::usual(symbols)?, map_alphabet: Alphabet::moving_ai(symbols)?, header, ends, cpu })
    }
}

pub(crate) struct MazeReader {
    settings: Arc<Settings>,
    titles: Titles,
    /// Whether `--header names` has had its line.
    has_names: bool,
    readings: Readings<Assembler>,
    scratch: Vec<u8>,
}

impl MazeReader {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self {
            settings,
            titles: Titles::default(),
            has_names: false,
            readings: Readings::new([], 0),
            scratch: Vec::new(),
        }
    }

    /// Deals with a line above the first maze. Returns false if it is part of that maze.
    fn preamble(&mut self, text: &[u8], number: u64, out: &mut Items<Maze>) -> bool {
        let (alphabet, header) = (&self.settings.alphabet, self.settings.header);
        if alphabet.is_empty_line(text) {
            // It may be a first row of floor.
            if !text.is_empty() && self.titles.lines.iter().all(|(_, line)| alphabet.is_empty_line(line)) {
                self.titles.add(number, text);
            } else if text.is_empty() {
                self.titles.lines.retain(|(_, line)| !alphabet.is_empty_line(line));
            }
            return true;
        }
        if header == Some(Header::Names) && !std::mem::replace(&mut self.has_names, true) {
            return true;
        }
        let size = size_line(text);
        let is_title = header != Some(Header::None)
            && size.is_none()
            && !is_map_header(text)
            && !alphabet.reads_as_row(text)
            && reads_as_title(text);
        if is_title && self.titles.add(number, text) {
            return true;
        }
        self.begin(text, number, out);
        false
    }

    /// Sets up each reading that fits the first line.
    fn begin(&mut self, text: &[u8], number: u64, out: &mut Items<Maze>) {
        let (header, size) = (self.settings.header.filter(|&header| header != Header::Names), size_line(text));
        let allows = |reading: Header| header.is_none_or(|header| header == reading);
        let new = |has_sizes: bool, count: Count| Assembler::new(self.settings.clone(), has_sizes, count);
        let (spaces, titles): (Vec<_>, Vec<_>) =
            self.titles.lines.drain(..).partition(|(_, line)| self.settings.alphabet.is_empty_line(line));
        self.titles.lines = titles;
        let count = size
            .filter(|size| size.is_lone && allows(Header::Count) && (size.rows <= MOST_COUNTED || header.is_some()))
            .map(|size| Count::of(size.rows, number));
        let is_sized = size.is_some_and(|size| size.rows > 0 && size.cols > 0) && allows(Header::Size);
        let is_headed = is_sized
            || count.is_some_and(|count| count.left() > 0)
            || is_map_header(text)
            || text.trim_ascii_start().starts_with(b"[[");
        // Above a bare maze a title cannot be told from a first row with a slip in it, so it is read as one.
        let is_bare = allows(Header::None)
            && (!is_sized || self.titles.lines.is_empty())
            && (size.is_none() || self.settings.alphabet.reads_as_row(text));
        let mut readings = Vec::new();
        readings.extend((is_sized || header == Some(Header::Size)).then(|| new(true, Count::default())));
        let count = count.filter(|_| is_headed || self.titles.lines.is_empty());
        readings.extend(count.map(|count| new(true, count)));
        readings.extend(is_bare.then(|| new(false, Count::default())));
        readings.extend(count.map(|count| new(false, count)));
        if readings.is_empty() {
            if header == Some(Header::Count) {
                out.push(Item::fatal(
                    number,
                    Error::input(format!("--header says that this line is a count, but it is {}", quote(text))),
                ));
            }
            readings.push(new(header.is_none(), Count::default()));
        }
        self.readings = Readings::new(readings, number);
        if is_headed {
            out.extend(self.titles.note());
        }
        let above = if is_headed { Vec::new() } else { [spaces, std::mem::take(&mut self.titles.lines)].concat() };
        above.iter().for_each(|(number, line)| self.readings.line(line, *number, out));
    }
}

impl Reader for MazeReader {
    type Record = Maze;
    const LINE_LIMIT: usize = 64 << 20;

    fn line(&mut self, text: &[u8], number: u64, out: &mut Items<Maze>) {
        let mut scratch = std::mem::take(&mut self.scratch);
        let text = plain(text, &mut scratch);
        if !self.readings.is_empty() || !self.preamble(text, number, out) {
            self.readings.line(text, number, out);
        }
        self.scratch = scratch;
    }

    fn end(&mut self, out: &mut Items<Maze>) {
        if let Some((number, text)) = self
            .titles
            .lines
            .pop()
            .filter(|(_, text)| self.readings.is_empty() && !self.settings.alphabet.is_empty_line(text))
        {
            self.begin(&text, number, out);
            self.readings.line(&text, number, out);
        }
        self.readings.end(out);
    }

    fn take_lines(&mut self, text: &[u8]) -> Option<Taken> {
        self.readings.settled_mut()?.take_rows(text)
    }

    fn picture(&self, png: Stream) -> Result<Maze> {
        png::read(png, &self.settings.ends)
    }

    fn is_at_rest(&self) -> bool {
        self.readings.settled().is_some_and(Assembler::is_at_rest)
    }

    fn fork(&self) -> Option<Self> {
        Some(Self { readings: Readings::new([self.readings.settled()?.fork()], 0), ..Self::new(self.settings.clone()) })
    }

    fn guess_start(&self, text: &[u8]) -> Option<usize> {
        let has_sizes = self.readings.settled()?.has_sizes;
        let (mut start, mut lines) = (0, lines(text, false).peekable());
        while let Some((line, next)) = lines.next() {
            let next_length = lines.peek()?.0.len() as u64;
            if has_sizes
                && line.len() < 24
                && size_line(line).is_some_and(|size| size.rows > 0 && (1..=next_length).contains(&size.cols))
            {
                return Some(start);
            }
            if !has_sizes && (line.is_empty() || line.starts_with(b"[[")) {
                return Some(if line.is_empty() { next } else { start });
            }
            start = next;
        }
        None
    }

    fn adopt(&mut self, _fork: &Self, records: u64) -> bool {
        self.readings.settled_mut().is_some_and(|reading| reading.count.take(records))
    }

    fn describe(&self) -> String {
        self.readings.likeliest().map_or("no mazes".into(), Assembler::describe)
    }
}
