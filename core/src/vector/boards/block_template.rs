//! What the AVX2 and AVX-512 kernels for 3x3 boards share.

use super::block::{LANES, SLACK, Standard};
use super::template::Template;
use crate::vector::{Cpu, Level};

const MAX_STRIDE: usize = 32;

/// A template laid out for whole blocks. There is one only where the processor has AVX2.
pub(super) struct BlockTemplate {
    pub has_avx512: bool,
    pub stride: usize,
    /// By standard cell.
    pub offsets: [u8; 9],
    pub zero: u8,
    pub blank: u8,
    pub names: [u8; 16],
    pub odd: [u8; 16],
    /// The template 64 times over, and which of those bytes must match.
    pub repeated: [u8; 2 * LANES * MAX_STRIDE],
    pub fixed: [u8; 2 * LANES * MAX_STRIDE],
}

impl BlockTemplate {
    pub fn new(cpu: Cpu, template: &Template, standard: &Standard) -> Option<Box<Self>> {
        let Template { stride, zero, blank, .. } = *template;
        if cpu.0 < Level::Avx2 || standard.count != 9 || stride > MAX_STRIDE {
            return None;
        }
        let mut block_template = Box::new(Self {
            has_avx512: cpu.0 == Level::Avx512,
            stride,
            offsets: std::array::from_fn(|cell| template.offsets[usize::from(standard.cells[cell])]),
            zero,
            blank,
            names: standard.names,
            odd: standard.odd_distance,
            repeated: [0; _],
            fixed: [0; _],
        });
        for lane in 0..2 * LANES {
            block_template.repeated[lane * stride..][..MAX_STRIDE].copy_from_slice(&template.model[..MAX_STRIDE]);
            block_template.fixed[lane * stride..][..MAX_STRIDE].copy_from_slice(&template.fixed[..MAX_STRIDE]);
        }
        Some(block_template)
    }

    /// The text of each block of boards, with its slack.
    #[inline(always)]
    pub fn spans<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let span = LANES * self.stride;
        (0..).map_while(move |block| text.get(block * span..(block + 1) * span + SLACK))
    }
}
