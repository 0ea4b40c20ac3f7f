//! Ranks and looks up 3x3 boards with the widest kernels that the processor has.

use super::block::{BLOCKS, Block, EIGHT_BOARDS, LANES};
use super::stencil::Stencil;
use super::{avx2, avx512};

pub(super) fn look_up(stencil: &Stencil, entries: &[u8; EIGHT_BOARDS / 2], text: &[u8], blocks: &mut [Block]) -> usize {
    // SAFETY: a stencil is the proof of the features, and only blocks that were filled are looked up.
    unsafe {
        let wide = if stencil.has_avx512 { avx512::fill(stencil, text, blocks) } else { 0 };
        let done = wide + avx2::fill(stencil, &text[wide * LANES * stencil.stride..], &mut blocks[wide..]);
        for blocks in blocks[..done].chunks_mut(BLOCKS) {
            avx2::look_up(entries, blocks);
        }
        done
    }
}
