//! Picks the cells out of a maze's text, where all other bytes are as in a model.
//!
//! ```text
//! model    [[0, 1], [1, 0]]
//! text     [[1, 1], [0, 0]]      1100
//! ```

use fewest_core::vector::simd::Simd;

/// Bytes that may be read past the text, and written past the cells.
pub(crate) const SLACK: usize = 16;

#[derive(Clone)]
#[repr(align(64))]
struct Chunk {
    /// The model's bytes, and all ones for those that must match.
    model: [u8; 16],
    fixed: [u8; 16],
    /// Where its cells stand, and how many they are.
    picks: [u8; 16],
    cells: usize,
}

pub(crate) struct CellTemplate(Vec<Chunk>);

impl CellTemplate {
    /// `offsets` are where the cells stand in `model`, in order.
    pub fn new(model: &[u8], offsets: &[usize]) -> Self {
        let fixed = |bytes: &[u8]| {
            let mut chunk = Chunk { model: [0; 16], fixed: [0; 16], picks: [0; 16], cells: 0 };
            chunk.model[..bytes.len()].copy_from_slice(bytes);
            chunk.fixed[..bytes.len()].fill(u8::MAX);
            chunk
        };
        let mut chunks = Vec::from_iter(model.chunks(16).map(fixed));
        for &offset in offsets {
            let chunk = &mut chunks[offset / 16];
            chunk.fixed[offset % 16] = 0;
            chunk.picks[chunk.cells] = (offset % 16) as u8;
            chunk.cells += 1;
        }
        Self(chunks)
    }

    /// Writes the cells of the maze that `text` begins with, unless another byte is not the model's.
    #[inline(always)]
    pub fn pick<S: Simd>(&self, s: S, text: &[u8], cells: &mut [u8]) -> Option<()> {
        let mut wrong = s.splat(0);
        let mut filled = 0;
        for (chunk, bytes) in self.0.iter().zip(text.as_chunks::<16>().0.get(..self.0.len())?) {
            let bytes = s.load(bytes);
            wrong = s.or(wrong, s.and(s.xor(bytes, s.load(&chunk.model)), s.load(&chunk.fixed)));
            cells[filled..filled + SLACK].copy_from_slice(&s.bytes(s.shuffle(bytes, s.load(&chunk.picks))));
            filled += chunk.cells;
        }
        s.is_zero(wrong).then_some(())
    }
}
