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
mod block;
#[cfg(target_arch = "x86_64")]
mod block_template;
#[cfg(target_arch = "x86_64")]
mod eight;
mod narrow;
mod pairs;
mod template;
#[cfg(test)]
mod tests;

pub use self::block::*;
pub(crate) use self::pairs::{Turn, turn_pairs};
pub use self::template::{LONGEST, Template};
use super::Cpu;
use super::simd::Simd;

/// Ranks boards of one template for one goal.
pub(crate) struct Ranker {
    cpu: Cpu,
    narrow: narrow::Plan,
    #[cfg(target_arch = "x86_64")]
    eight: Option<Box<block_template::BlockTemplate>>,
}

impl Ranker {
    pub fn new(cpu: Cpu, template: &Template, standard: &Standard) -> Self {
        Self {
            cpu,
            narrow: narrow::Plan::new(template, standard),
            #[cfg(target_arch = "x86_64")]
            eight: block_template::BlockTemplate::new(cpu, template, standard),
        }
    }

    /// Fills blocks from the start of `text` up to the first with an error, and returns how many.
    pub fn rank(&self, text: &[u8], blocks: &mut [Block]) -> usize {
        crate::dispatch!(self.cpu, |simd| self.narrow.rank(simd, text, blocks))
    }

    /// `rank` with the lookups done too, in a 3x3 table of 4-bit entries. `None` if this processor
    /// or template has no such kernel.
    pub fn look_up_eight(&self, entries: &[u8; EIGHT_BOARDS / 2], text: &[u8], blocks: &mut [Block]) -> Option<usize> {
        #[cfg(target_arch = "x86_64")]
        if let Some(block_template) = &self.eight {
            return Some(eight::look_up(block_template, entries, text, blocks));
        }
        let _ = (entries, text, blocks);
        None
    }
}

/// How many boards of the blocks are unsolvable.
pub fn count_unsolvable(cpu: Cpu, blocks: &[Block]) -> u64 {
    crate::dispatch!(cpu, |simd| {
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
pub fn print(cpu: Cpu, blocks: &[Block], are_short: bool, out: &mut Vec<u8>) {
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

/// For each distance below 100, and -1 for the others: its line, with the length last.
pub static LINES: [[u8; 4]; 256] = {
    let mut lines = [*b"-1\n\x03"; 256];
    let mut number = 0;
    while number < 100 {
        let tens = b'0' + number / 10;
        let units = b'0' + number % 10;
        lines[number as usize] = if number < 10 { [units, b'\n', 0, 2] } else { [tens, units, b'\n', 3] };
        number += 1;
    }
    lines
};
