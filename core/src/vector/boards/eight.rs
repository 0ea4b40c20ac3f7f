//! Ranks and looks up 3x3 boards with the widest kernels that the processor has.

use super::block::{BLOCKS, Block, EIGHT_BOARDS, LANES};
use super::block_template::BlockTemplate;
use super::{avx2, avx512};

pub(super) fn look_up(
    block_template: &BlockTemplate,
    entries: &[u8; EIGHT_BOARDS / 2],
    text: &[u8],
    blocks: &mut [Block],
) -> usize {
    // SAFETY: a block template is the proof of the features, and only blocks that were filled are looked up.
    unsafe {
        let wide = if block_template.has_avx512 { avx512::fill(block_template, text, blocks) } else { 0 };
        let done =
            wide + avx2::fill(block_template, &text[wide * LANES * block_template.stride..], &mut blocks[wide..]);
        for blocks in blocks[..done].chunks_mut(BLOCKS) {
            avx2::look_up(entries, blocks);
        }
        done
    }
}
