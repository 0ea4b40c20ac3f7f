//! The board kernel for any shape and processor, 16 boards at a time.

use super::block::{Block, IS_UNSOLVABLE, LANES, MOST_CELLS, SLACK, Standard};
use super::template::{LONGEST, Template};
use crate::vector::simd::Simd;

pub(super) struct Plan {
    template: Template,
    standard: Standard,
    picks: [[u8; 16]; LONGEST / 16],
}

impl Plan {
    pub fn new(template: &Template, standard: &Standard) -> Self {
        let picks = template.picks(|cell| (cell < standard.count).then(|| standard.cells[cell].into()));
        Self { template: template.clone(), standard: *standard, picks }
    }

    #[inline(always)]
    pub fn rank<S: Simd>(&self, s: S, text: &[u8], blocks: &mut [Block]) -> usize {
        let span = LANES * self.template.stride;
        for (done, block) in blocks.iter_mut().enumerate() {
            let Some(text) = text.get(done * span..(done + 1) * span + SLACK) else { return done };
            let halves = block.distances.as_chunks_mut().0.iter_mut().zip(block.entries.as_chunks_mut().0);
            for (half, (flags, entries)) in halves.enumerate() {
                let text = &text[half * span / 2..];
                // A copy for each usual length and shape has no loop left in it.
                let (boards, wrong) = match self.template.stride.div_ceil(16) {
                    1 => self.read(s, text, 1),
                    2 => self.read(s, text, 2),
                    parts => self.read(s, text, parts),
                };
                let is_valid = match self.standard.count {
                    9 => self.sixteen(s, 9, boards, flags, entries),
                    12 => self.sixteen(s, 12, boards, flags, entries),
                    count => self.sixteen(s, count.min(MOST_CELLS), boards, flags, entries),
                };
                if !(is_valid && s.is_zero(wrong)) {
                    return done;
                }
            }
        }
        blocks.len()
    }

    /// Sixteen boards, and the bits in which any differs from the template.
    #[inline(always)]
    fn read<S: Simd>(&self, s: S, text: &[u8], parts: usize) -> ([S::V; 16], S::V) {
        let mut boards = [s.splat(0); 16];
        let mut wrong = s.splat(0);
        for (lane, board) in boards.iter_mut().enumerate() {
            let text = &text[lane * self.template.stride..][..16 * parts];
            *board = self.template.pick(s, text, &self.picks[..parts], &mut wrong);
        }
        (boards, wrong)
    }

    /// Returns whether each board holds each tile once.
    #[inline(always)]
    fn sixteen<S: Simd>(
        &self,
        s: S,
        count: usize,
        boards: [S::V; 16],
        flags: &mut [u8; 16],
        entries: &mut [u32; 16],
    ) -> bool {
        let zero = s.splat(0);
        let mut tiles = shuffle_rows(s, shuffle_rows(s, shuffle_rows(s, shuffle_rows(s, boards))));
        let mut most = zero;
        let mut low = zero;
        let mut high = zero;
        for cell in &mut tiles[..count] {
            let tile = self.template.values(s, *cell);
            most = s.max(most, tile);
            low = s.or(low, s.shuffle(s.load(&[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]), tile));
            high = s.or(high, s.shuffle(s.load(&[0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128]), tile));
            *cell = s.shuffle(s.load(&self.standard.names), tile);
        }
        let [all_low, all_high] = ((1u16 << count) - 1).to_le_bytes();
        let unseen = s.or(s.xor(low, s.splat(all_low)), s.xor(high, s.splat(all_high)));
        if !s.is_zero(s.or(unseen, s.xor(most, s.splat(count as u8 - 1)))) {
            return false;
        }
        // Close the gap that the blank leaves. A true compare is -1.
        let mut blank = s.splat(count as u8 - 1);
        let mut passed = zero;
        for place in 0..count - 1 {
            passed = s.or(passed, s.eq(tiles[place], zero));
            blank = s.add(blank, passed);
            tiles[place] = s.select(passed, tiles[place + 1], tiles[place]);
        }
        let mut parity = s.shuffle(s.load(&self.standard.odd_order), blank);
        *entries = s.bytes(blank).map(u32::from);
        for place in 0..count - 2 {
            let mut digit = zero;
            for later in place + 1..count - 1 {
                digit = s.sub(digit, s.gt(tiles[place], tiles[later]));
            }
            parity = s.xor(parity, digit);
            // The last digit only tells a solvable order from the other of its pair.
            if place < count - 3 {
                for (entry, digit) in entries.iter_mut().zip(s.bytes(digit)) {
                    *entry = *entry * (count - 1 - place) as u32 + u32::from(digit);
                }
            }
        }
        let unsolvable = s.and(s.eq(s.and(parity, s.splat(1)), s.splat(1)), s.splat(IS_UNSOLVABLE));
        *flags = s.bytes(s.or(unsolvable, s.shuffle(s.load(&self.standard.odd_distance), blank)));
        true
    }
}

/// Zips each row with the one eight on. Four times over, that transposes 16x16 bytes.
#[inline(always)]
fn shuffle_rows<S: Simd>(s: S, rows: [S::V; 16]) -> [S::V; 16] {
    let mut zipped = rows;
    for row in 0..8 {
        [zipped[2 * row], zipped[2 * row + 1]] = s.zip(rows[row], rows[row + 8]);
    }
    zipped
}
