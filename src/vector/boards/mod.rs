//! Validates and ranks boards of up to 12 cells, 32 at once.
//!
//! The boards must share a template: the same bytes but for the tiles. They are transposed so
//! that a register holds one cell of many boards. A Lehmer digit is then a sum of byte compares:
//!
//! ```text
//! 2 3 4 1 5 x 7 6 8        cell 0:  2 1 8 ...
//! 1 2 3 x 4 6 7 5 8   ->   cell 1:  3 2 6 ...
//! 8 6 7 2 5 4 3 x 1        cell 2:  4 3 7 ...
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod eight;
mod narrow;
mod pairs;
mod template;
#[cfg(test)]
mod tests;

pub(crate) use self::pairs::{Turn, turn_pairs};
pub(crate) use self::template::{LONGEST, Template};
use super::Cpu;
use super::simd::Simd;

pub(crate) const LANES: usize = 32;
/// Blocks that are made at a time, so that their lookups overlap.
pub(crate) const BLOCKS: usize = 16;
pub(crate) const MOST_CELLS: usize = 12;
/// Bytes that may be read past the last board.
pub(crate) const SLACK: usize = 32;
/// Stands for the distance of an unsolvable board.
pub(crate) const UNSOLVABLE: u8 = u8::MAX;
/// In a block that is ranked and not yet looked up, these bits stand in place of each distance.
pub(crate) const IS_ODD: u8 = 1;
pub(crate) const IS_UNSOLVABLE: u8 = 64;
/// The solvable boards of 3x3.
pub(crate) const EIGHT_BOARDS: usize = 181_440;
/// Room for the text of 32 distances, and for the last store to run over.
const TEXT: usize = 3 * LANES + 16;

/// The goal that boards are ranked for.
#[derive(Clone, Copy)]
pub(crate) struct Standard {
    pub count: usize,
    /// For each standard cell, the user's cell.
    pub cells: [u8; 16],
    /// For each of the user's tiles, its standard name.
    pub names: [u8; 16],
    /// For each standard cell of the blank: 1 if the distance is odd, and 1 if the order of a
    /// solvable board's tiles is.
    pub odd_distance: [u8; 16],
    pub odd_order: [u8; 16],
}

/// The results for 32 boards.
#[derive(Clone, Copy, Default)]
pub(crate) struct Block {
    pub distances: [u8; LANES],
    /// Each board's entry; without meaning for an unsolvable board.
    pub entries: [u32; LANES],
}

/// Ranks boards of one template for one goal.
pub(crate) struct Ranker {
    cpu: Cpu,
    narrow: narrow::Plan,
    #[cfg(target_arch = "x86_64")]
    eight: Option<Box<eight::Stencil>>,
}

impl Ranker {
    pub fn new(cpu: Cpu, template: &Template, standard: &Standard) -> Self {
        Self {
            cpu,
            narrow: narrow::Plan::new(template, standard),
            #[cfg(target_arch = "x86_64")]
            eight: eight::Stencil::new(cpu, template, standard),
        }
    }

    /// Fills blocks from the start of `text` up to the first with a fault, and returns how many.
    pub fn rank(&self, text: &[u8], blocks: &mut [Block]) -> usize {
        dispatch!(self.cpu, |simd| self.narrow.rank(simd, text, blocks))
    }

    /// `rank` with the lookups done too, in a 3x3 table of 4-bit entries. `None` if this processor
    /// or template has no such kernel.
    pub fn look_up_eight(&self, entries: &[u8; EIGHT_BOARDS / 2], text: &[u8], blocks: &mut [Block]) -> Option<usize> {
        #[cfg(target_arch = "x86_64")]
        if let Some(eight) = &self.eight {
            return Some(eight.look_up(entries, text, blocks));
        }
        let _ = (entries, text, blocks);
        None
    }
}

pub(crate) fn count_unsolvable(cpu: Cpu, blocks: &[Block]) -> u64 {
    dispatch!(cpu, |simd| {
        let mut count = 0;
        for block in blocks {
            count += simd.find(&block.distances, UNSOLVABLE).count_ones();
            count += simd.find(&block.distances[16..], UNSOLVABLE).count_ones();
        }
        count.into()
    })
}

/// Appends a line for each distance, with -1 for an unsolvable board. They must be below 100, and
/// are printed faster if they `are_short`: below 32.
#[inline]
pub(crate) fn print(cpu: Cpu, blocks: &[Block], are_short: bool, out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + blocks.len() * 3 * LANES + TEXT, 0);
    let text = &mut out[start..];
    let length = match cpu.0 {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `cpu` proves the features.
        super::Level::Avx512 if are_short => unsafe { avx512::print(blocks, text) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `cpu` proves the features.
        super::Level::Avx2 if are_short => unsafe { avx2::print(blocks, text) },
        _ => print_each(blocks, text, |distances, text| {
            distances.iter().fold(0, |length, &distance| {
                let line = LINES[usize::from(distance)];
                text[length..length + 4].copy_from_slice(&line);
                length + usize::from(line[3] % 4)
            })
        }),
    };
    let _ = are_short;
    out.truncate(start + length);
}

#[inline(always)]
fn print_each(blocks: &[Block], text: &mut [u8], print: impl Fn(&[u8; LANES], &mut [u8; TEXT]) -> usize) -> usize {
    let mut length = 0;
    for block in blocks {
        length += print(&block.distances, text[length..].first_chunk_mut().expect("`print` made the room"));
    }
    length
}

/// For each distance below 100, and -1 for the others: its line, with the length last.
pub(crate) static LINES: [[u8; 4]; 256] = {
    let (mut lines, mut number) = ([*b"-1\n\x03"; 256], 0);
    while number < 100 {
        let (tens, units) = (b'0' + number / 10, b'0' + number % 10);
        lines[number as usize] = if number < 10 { [units, b'\n', 0, 2] } else { [tens, units, b'\n', 3] };
        number += 1;
    }
    lines
};
