//! Squeezes the separators out of unevenly spaced 3x3 boards, so that they share a template.
//!
//! ```text
//! 2, 3,4 ,1,  5,x,7,6, 8   ->   234150768
//! ```

use fewest_core::dispatch;
use fewest_core::vector::Cpu;
use fewest_core::vector::simd::Simd;

/// Bytes in a squeezed board.
pub(crate) const STRIDE: usize = 9;
/// The longest line, with its end.
const REACH: usize = 64;
/// Each stands at its low four bits.
const SEPARATORS: &[u8; 16] = b" \0\0\0\0\0\0\0\0\t\0;,\0\0\0";

/// A bit for each of 64 bytes.
#[derive(Default)]
struct Classes {
    tiles: u64,
    separators: u64,
    returns: u64,
    newlines: u64,
}

/// Takes lines of nine one-character tiles between spaces, tabs, commas and semicolons, until
/// `ends` is full. Writes their tiles to `packed` with the blank as `0`, and where each line ends to
/// `ends`. Returns how many lines it took.
pub(crate) fn squeeze(cpu: Cpu, text: &[u8], packed: &mut [u8], ends: &mut [u32]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if cpu.has_avx2() {
        // SAFETY: `cpu` proves the features.
        return unsafe { avx2::squeeze(text, packed, ends) };
    }
    dispatch!(cpu, |simd| lines(
        text,
        packed,
        ends,
        #[inline(always)]
        |line| classify(simd, line)
    ))
}

#[inline(always)]
fn classify<S: Simd>(s: S, line: &[u8; REACH]) -> Classes {
    let mut classes = Classes::default();
    for first in (0..REACH).step_by(16) {
        let text = s.load(&line[first..]);
        let blanks = s.eq(s.or(text, s.splat(0x20)), s.splat(b'x'));
        // A byte is a separator if it equals the one that its low four bits look up.
        let separators = s.eq(s.shuffle(s.load(SEPARATORS), s.and(text, s.splat(15))), text);
        classes.tiles |= u64::from(s.bits(s.or(s.within(text, b'0', b'8'), blanks))) << first;
        classes.separators |= u64::from(s.bits(separators)) << first;
        classes.returns |= u64::from(s.find(&line[first..], b'\r')) << first;
        classes.newlines |= u64::from(s.find(&line[first..], b'\n')) << first;
    }
    classes
}

#[inline(always)]
fn lines(text: &[u8], packed: &mut [u8], ends: &mut [u32], classify: impl Fn(&[u8; REACH]) -> Classes) -> usize {
    let mut start = 0;
    let mut count = 0;
    for (board, end) in packed.as_chunks_mut::<STRIDE>().0.iter_mut().zip(ends) {
        let Some(line) = text[start..].first_chunk::<REACH>() else { break };
        let Classes { tiles, separators, returns, newlines } = classify(line);
        let newline = newlines & newlines.wrapping_neg();
        let within = newline.wrapping_sub(1);
        let mut tiles = tiles & within;
        let known = tiles | separators | returns & newline >> 1;
        if newline == 0 || !known & within != 0 || tiles.count_ones() != 9 || tiles & tiles >> 1 != 0 {
            break;
        }
        for tile in board.iter_mut() {
            *tile = line[tiles.trailing_zeros() as usize % REACH];
            tiles &= tiles - 1;
        }
        start += newline.trailing_zeros() as usize + 1;
        *end = start as u32;
        count += 1;
    }
    for tile in packed[..count * STRIDE].iter_mut() {
        *tile = if *tile > b'8' { b'0' } else { *tile };
    }
    count
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use fewest_core::vector::x86::*;

    use super::{Classes, SEPARATORS, lines};

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn squeeze(text: &[u8], packed: &mut [u8], ends: &mut [u32]) -> usize {
        // A byte is in a set if it equals the member that its low four bits look up.
        let digits = lookup_table(b"012345678\0\0\0\0\0\0\0");
        let separators = lookup_table(SEPARATORS);
        lines(text, packed, ends, |line| {
            let mut classes = Classes::default();
            for half in [0, 32] {
                let text = load(&line[half..]);
                let member = |set: __m256i| equal_bits(_mm256_shuffle_epi8(set, text), text);
                classes.tiles |=
                    u64::from(member(digits) | equal_bits(_mm256_or_si256(text, splat(0x20)), splat(b'x'))) << half;
                classes.separators |= u64::from(member(separators)) << half;
                classes.returns |= u64::from(equal_bits(text, splat(b'\r'))) << half;
                classes.newlines |= u64::from(equal_bits(text, splat(b'\n'))) << half;
            }
            classes
        })
    }
}
