//! Takes regular runs of 3x3 boards past the general reader, 32 at a time.
//!
//! The general reader reads the first board of a run, and its text becomes the template for the
//! rest. So the two cannot differ on what a form means.

use super::BoardReader;
use super::assemble::Style;
use crate::format::reader::{Body, Reader, Taken};
use crate::format::window::lines;
use crate::puzzle::Shape;
use crate::vector::boards::{Block, LANES, Lookup, MAX_STRIDE, SLACK, Template, answer};
use crate::vector::{Cpu, squeeze};

/// Uneven lines squeezed before a template is tried again.
const SQUEEZED: usize = 16 * LANES;

impl BoardReader {
    /// Whether the settings allow the shortcut, the last board was 3x3, and `text` is long enough.
    pub fn may_take(&self, text: &[u8]) -> bool {
        let settings = &self.settings;
        let is_plain = !settings.has_one_a_line()
            && settings.delimiter.is_none_or(|delimiter| !b"_.".contains(&delimiter))
            && !settings.pairs
            && settings.size.is_none_or(|size| size == Shape::EIGHT);
        is_plain
            && text.len() >= LANES * 10 + SLACK
            && self.readings.settled().is_some_and(|reading| !reading.has_sides && reading.shape == Some(Shape::EIGHT))
    }

    /// Hands `take` the boards at the start of `text`. The reader must be at rest and `may_take` it.
    #[inline]
    pub fn take(&mut self, cpu: Cpu, lookup: &Lookup, text: &[u8], mut take: impl FnMut(&Block)) -> Taken {
        let learnt = self.learn(text, lookup);
        let Some(reading) = self.readings.settled_mut() else { return Taken::default() };
        let left = usize::try_from(reading.count.left()).unwrap_or(usize::MAX);
        if let Some((template, lines, style)) = learnt {
            let end = text.len().min(left.saturating_mul(template.stride()).saturating_add(SLACK));
            let boards = answer(cpu, &template, lookup, &text[..end], &mut take);
            if boards > 0 {
                reading.count.take(boards as u64);
                reading.style = style;
                return Taken { bytes: boards * template.stride(), lines: (boards * lines) as u64 };
            }
        }
        let (mut packed, mut ends) = ([0; SQUEEZED * squeeze::STRIDE + SLACK], [0; SQUEEZED]);
        let squeezed = squeeze::squeeze(cpu, text, &mut packed, &mut ends[..SQUEEZED.min(left)]);
        if squeezed < LANES {
            return Taken::default();
        }
        let template = Template::new(&[0; squeeze::STRIDE], [0, 1, 2, 3, 4, 5, 6, 7, 8], b'0', lookup);
        let boards = answer(cpu, &template, lookup, &packed[..squeezed * squeeze::STRIDE + SLACK], &mut take);
        let Some(last) = boards.checked_sub(1) else { return Taken::default() };
        reading.count.take(boards as u64);
        reading.style = Style::OneLine;
        Taken { bytes: ends[last] as usize, lines: boards as u64 }
    }

    /// Undoes a `take` of so many boards.
    pub fn give_back(&mut self, boards: u64) {
        self.readings.settled_mut().into_iter().for_each(|reading| reading.count.give_back(boards));
    }

    /// The template of the first board, its number of lines and its style.
    fn learn(&self, text: &[u8], lookup: &Lookup) -> Option<(Template, usize, Style)> {
        let (mut fork, mut items) = (self.fork()?, Vec::new());
        let (mut stride, mut count) = (0, 0);
        for (line, next) in lines(&text[..MAX_STRIDE], false) {
            if !items.is_empty() && !line.is_empty() {
                break;
            }
            fork.line(line, 1, &mut items);
            (stride, count) = (next, count + 1);
        }
        let (Body::Record(puzzle), true) = (&items.first()?.body, items.len() == 1 && fork.is_at_rest()) else {
            return None;
        };
        let text = &text[..stride];
        // With `_` between tiles, a tile that changed to or from `_` would change how the line is cut.
        let has_lone_underscore = text.iter().filter(|&&byte| byte == b'_').count() == 1;
        let is_tile =
            |byte: u8| matches!(byte, b'0'..=b'9' | b'x' | b'X' | b'.') || (byte == b'_' && has_lone_underscore);
        let offsets: Vec<u8> = (0..stride as u8).filter(|&offset| is_tile(text[usize::from(offset)])).collect();
        let offsets: [u8; 9] = offsets.try_into().ok()?;
        let is_sound = puzzle.board.shape() == Shape::EIGHT && text.ends_with(b"\n") && !text.contains(&b'#');
        let blank = text[usize::from(offsets[puzzle.board.blank() % 9])];
        let style = fork.readings.settled()?.style;
        is_sound.then(|| (Template::new(text, offsets, blank, lookup), count, style))
    }
}
