//! Turns maze rows into bits, 32 cells at a time.
//!
//! Nearly every cell is the maze's one floor symbol or its one wall symbol, so two compares and a
//! `movemask` settle it. The few others are handed back one by one.

use super::Cpu;

/// Bytes that may be read past the last row's last cell.
pub(crate) const SLACK: usize = 64;

/// How rows are written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub cols: usize,
    /// The byte between every two cells, if there is one.
    pub separator: Option<u8>,
    pub floor: u8,
    pub wall: u8,
    /// The bytes after each row's last cell, lowest first, and how many they are: at most 4.
    pub ending: (u32, usize),
}

impl Form {
    /// From a row's first cell to just past its last.
    pub fn width(&self) -> usize {
        if self.separator.is_some() { 2 * self.cols - 1 } else { self.cols }
    }

    pub fn stride(&self) -> usize {
        self.width() + self.ending.1
    }
}

/// Writes a set bit for each cell that is no wall, a row every `pitch` bytes. `bits` needs 4 bytes
/// to spare, which are zeroed.
///
/// `other` gets the row, column and symbol of each cell that is neither `floor` nor `wall`, and says
/// whether it is open. Returns false if it says `None`, or the text is not in this form.
#[inline]
pub(crate) fn pack(
    cpu: Cpu,
    form: &Form,
    text: &[u8],
    rows: usize,
    bits: &mut [u8],
    pitch: usize,
    other: impl FnMut(usize, usize, u8) -> Option<bool>,
) -> bool {
    #[cfg(target_arch = "x86_64")]
    if cpu.avx2 {
        // SAFETY: `cpu` proves the features.
        return unsafe { avx2::pack(form, text, rows, bits, pitch, other) }.is_some();
    }
    let _ = cpu;
    let equal = |cells: &[u8; 32], symbol: u8| {
        let ones = cells.map(|cell| u8::from(cell == symbol));
        // The multiply gathers the low bit of each byte into the top byte.
        u32::from_le_bytes(std::array::from_fn(|i| {
            (u64::from_le_bytes(ones.as_chunks().0[i]).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
        }))
    };
    let classify = |text: &[u8; 64]| {
        let cells = std::array::from_fn(|i| text[if form.separator.is_some() { 2 * i } else { i }]);
        let separated =
            form.separator.map_or(u32::MAX, |separator| equal(&std::array::from_fn(|i| text[2 * i + 1]), separator));
        [equal(&cells, form.floor), equal(&cells, form.wall), separated]
    };
    each_row(form, text, rows, bits, pitch, other, classify).is_some()
}

/// `classify` gives, for 32 cells, which are floor, which are wall and which a separator follows.
#[inline(always)]
fn each_row(
    form: &Form,
    text: &[u8],
    rows: usize,
    bits: &mut [u8],
    pitch: usize,
    mut other: impl FnMut(usize, usize, u8) -> Option<bool>,
    classify: impl Fn(&[u8; 64]) -> [u32; 3],
) -> Option<()> {
    let (step, width, stride) = (1 + usize::from(form.separator.is_some()), form.width(), form.stride());
    let (whole, last) = ((form.cols - 1) / 32, u32::MAX >> (31 - (form.cols - 1) % 32));
    let ending = ((1u64 << (8 * form.ending.1)) - 1) as u32;
    let mut wrong = 0;
    for row in 0..rows {
        let text = text.get(row * stride..)?.get(..width + SLACK)?;
        let bits = bits[row * pitch..][..4 * whole + 4].as_chunks_mut::<4>().0;
        let mut group = |index: usize, cells: u32, separators: u32| {
            let text = text[32 * step * index..].first_chunk()?;
            let [mut open, walls, separated] = classify(text);
            wrong |= !separated & separators;
            let mut others = !(open | walls) & cells;
            while others != 0 {
                let place = others.trailing_zeros() as usize;
                open |= u32::from(other(row, 32 * index + place, text[step * place])?) << place;
                others &= others - 1;
            }
            bits[index] = (open & cells).to_le_bytes();
            Some(())
        };
        for index in 0..whole {
            group(index, u32::MAX, u32::MAX)?;
        }
        group(whole, last, last >> 1)?;
        wrong |= (u32::from_le_bytes(*text[width..].first_chunk()?) ^ form.ending.0) & ending;
    }
    (wrong == 0).then_some(())
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::super::x86::*;
    use super::{Form, each_row};

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn pack(
        form: &Form,
        text: &[u8],
        rows: usize,
        bits: &mut [u8],
        pitch: usize,
        other: impl FnMut(usize, usize, u8) -> Option<bool>,
    ) -> Option<()> {
        let (floor, wall) = (splat(form.floor), splat(form.wall));
        let Some(separator) = form.separator else {
            return each_row(form, text, rows, bits, pitch, other, |text| {
                [equal_bits(load(text), floor), equal_bits(load(text), wall), u32::MAX]
            });
        };
        let part = lookup_table(&[0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15]);
        each_row(form, text, rows, bits, pitch, other, |text| {
            let [a, b] =
                [0, 16].map(|start| _mm256_shuffle_epi8(load_lanes(&text[start..], &text[start + 32..]), part));
            let (cells, between) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
            [equal_bits(cells, floor), equal_bits(cells, wall), equal_bits(between, splat(separator))]
        })
    }
}
