//! Folds the tiles 10 to 15 into one byte each, so that boards of one spelling share a template.
//!
//! ```text
//! 4 11 2/10 x 3   ->   4 ; 2/: x 3        `:` is `0` plus 10
//! ```

use fewest_core::dispatch;
use fewest_core::vector::Cpu;
use fewest_core::vector::simd::Simd;

/// The longest board, and the room that reading and writing one needs.
pub(crate) const LONGEST: usize = 48;
pub(crate) const SLACK: usize = 2 * LONGEST;

/// Takes boards of `length` bytes that have exactly `tens` tiles of two digits, up to `most` of
/// them, and writes each as `length - tens` bytes. Returns how many it took.
pub(crate) fn fold(cpu: Cpu, text: &[u8], [length, tens]: [usize; 2], most: usize, folded: &mut [u8]) -> usize {
    dispatch!(cpu, |simd| fold_with(simd, text, [length, tens], most, folded))
}

#[inline(always)]
fn fold_with<S: Simd>(s: S, text: &[u8], [length, tens]: [usize; 2], most: usize, folded: &mut [u8]) -> usize {
    for board in 0..most {
        let Some(text) = text.get(board * length..).and_then(<[u8]>::first_chunk::<SLACK>) else { return board };
        let mut ones = 0;
        let mut digits = 0;
        for first in [0, 16, 32] {
            ones |= u64::from(s.find(&text[first..], b'1')) << first;
            digits |= u64::from(s.bits(s.within(s.load(&text[first..]), b'0', b'9'))) << first;
        }
        let mut dropped = ones & (digits & ((1 << length) - 1)) >> 1;
        if dropped.count_ones() as usize != tens || dropped & dropped >> 1 != 0 {
            return board;
        }
        let out = &mut folded[board * (length - tens)..][..SLACK];
        out[..LONGEST].copy_from_slice(&text[..LONGEST]);
        for before in 0..tens {
            let at = dropped.trailing_zeros() as usize;
            out[at - before..][..LONGEST].copy_from_slice(&text[at + 1..][..LONGEST]);
            out[at - before] = text[at + 1] + 10;
            dropped &= dropped - 1;
        }
    }
    most
}
