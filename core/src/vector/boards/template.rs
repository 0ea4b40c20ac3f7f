//! How a run of boards is written.

use std::array::from_fn;

use crate::vector::Cpu;
use crate::vector::simd::Simd;

/// The longest template.
pub const LONGEST: usize = 64;

/// The text of one record, with the places of its tiles.
#[derive(Clone)]
pub struct Template {
    pub(super) stride: usize,
    pub(super) model: [u8; LONGEST],
    /// 0xff at each byte that must match the model.
    pub(super) fixed: [u8; LONGEST],
    /// In reading order.
    pub(super) offsets: Vec<u8>,
    /// A tile is its byte less `zero`, but `blank` is the blank too.
    pub(super) zero: u8,
    pub(super) blank: u8,
}

impl Template {
    /// For records like `text`, with a digit or `blank` at each of `offsets`. It has at most [`LONGEST`] bytes.
    pub fn of_text(text: &[u8], offsets: Vec<u8>, blank: u8) -> Self {
        let is_fixed = |at: usize| at < text.len() && !offsets.contains(&(at as u8));
        let model = from_fn(|at| *text.get(at).unwrap_or(&0));
        let fixed = from_fn(|at| if is_fixed(at) { 0xff } else { 0 });
        Self { stride: text.len(), model, fixed, offsets, zero: b'0', blank }
    }

    /// For tiles that are bytes with nothing between them.
    pub fn flat(tiles: usize) -> Self {
        Self { zero: 0, ..Self::of_text(&vec![0; tiles], (0..tiles as u8).collect(), 0) }
    }

    /// The bytes from one record to the next.
    #[inline]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The tiles of the record at the start of `text`, unchecked.
    #[inline]
    pub fn tiles<'a>(&'a self, text: &'a [u8]) -> impl DoubleEndedIterator<Item = u8> + ExactSizeIterator + 'a {
        let tile = |byte: u8| if byte == self.blank { 0 } else { byte.wrapping_sub(self.zero) };
        self.offsets.iter().map(move |&offset| tile(text[usize::from(offset)]))
    }

    /// For each 16 bytes of a record: which of them goes to each lane, for the tile `tile(lane)`.
    pub(crate) fn picks(&self, tile: impl Fn(usize) -> Option<usize>) -> [[u8; 16]; LONGEST / 16] {
        let offset = |lane: usize| tile(lane).map(|tile| usize::from(self.offsets[tile]));
        from_fn(|part| from_fn(|lane| offset(lane).filter(|at| at / 16 == part).map_or(0x80, |at| at as u8 % 16)))
    }

    /// The tiles that `picks` choose from the record at the start of `text`. Any bit that differs
    /// from the model is set in `wrong`.
    #[inline(always)]
    pub(crate) fn pick<S: Simd>(&self, s: S, text: &[u8], picks: &[[u8; 16]], wrong: &mut S::V) -> S::V {
        let mut bytes = s.splat(0);
        for (part, picks) in picks.iter().enumerate() {
            let text = s.load(&text[16 * part..]);
            let changed = s.xor(text, s.load(&self.model[16 * part..]));
            *wrong = s.or(*wrong, s.and(changed, s.load(&self.fixed[16 * part..])));
            bytes = s.or(bytes, s.shuffle(text, s.load(picks)));
        }
        bytes
    }

    #[inline(always)]
    pub(crate) fn values<S: Simd>(&self, s: S, bytes: S::V) -> S::V {
        s.select(s.eq(bytes, s.splat(self.blank)), s.splat(0), s.sub(bytes, s.splat(self.zero)))
    }

    /// Copies the tiles of records that are two boards, unchecked, until one does not fit the
    /// template or `pairs` is full. Returns how many it copied.
    pub fn extract_pairs(&self, cpu: Cpu, text: &[u8], pairs: &mut [[[u8; 16]; 2]]) -> usize {
        let cells = self.offsets.len() / 2;
        let parts = self.stride.div_ceil(16);
        let picks = [0, cells].map(|first| self.picks(|lane| (lane < cells).then_some(first + lane)));
        crate::dispatch!(cpu, |simd| {
            for (count, pair) in pairs.iter_mut().enumerate() {
                let Some(text) = text.get(count * self.stride..count * self.stride + 16 * parts) else { return count };
                let mut wrong = simd.splat(0);
                for (board, picks) in pair.iter_mut().zip(&picks) {
                    *board = simd.bytes(self.values(simd, self.pick(simd, text, &picks[..parts], &mut wrong)));
                }
                if !simd.is_zero(wrong) {
                    return count;
                }
            }
            pairs.len()
        })
    }
}
