//! Entries of 1 to 8 bits, lowest bit first.

use bitvec::prelude::*;
use rayon::prelude::*;

/// Entries packed by one task. A multiple of 8, so tasks begin on byte boundaries.
const RUN: usize = 1 << 16;

/// Packs `values` into the start of `bytes`.
pub(crate) fn pack(values: &[u8], width: u8, bytes: &mut [u8]) {
    let width = usize::from(width);
    values.par_chunks(RUN).zip(bytes.par_chunks_mut(RUN / 8 * width)).for_each(|(values, bytes)| {
        // A wider value would spoil its neighbour in silence.
        let all = values.iter().fold(0, |all, &value| all | u32::from(value));
        assert!(all >> width == 0, "an entry does not fit {width} bits");
        // Eight entries are stored as one field, which spares seven of eight masked writes.
        let fields = bytes.view_bits_mut::<Lsb0>().chunks_mut(8 * width);
        for (eight, field) in values.chunks(8).zip(fields) {
            let word = eight.iter().rev().fold(0, |word, &value| word << width | u64::from(value));
            field[..eight.len() * width].store_le(word);
        }
    });
}

/// Reads one entry in place. The padding after the last lets it load two bytes with no branch on whether the
/// entry straddles them.
#[inline]
pub(super) fn unpack(bytes: &[u8], width: u8, index: usize) -> u8 {
    let bit = index * usize::from(width);
    let pair = u16::from_le_bytes([bytes[bit / 8], bytes[bit / 8 + 1]]);
    (pair >> (bit % 8) & ((1 << width) - 1)) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_width_reads_back() {
        for width in 1..=8 {
            let values: Vec<u8> = (0..RUN + 13).map(|i| (i * 37 % (1 << width)) as u8).collect();
            let mut bytes = vec![0; values.len() + 8];
            pack(&values, width, &mut bytes);
            assert!(values.iter().enumerate().all(|(i, &value)| unpack(&bytes, width, i) == value));
        }
    }

    #[test]
    #[should_panic(expected = "does not fit")]
    fn a_value_too_wide_is_not_truncated() {
        pack(&[33], 5, &mut [0; 9]);
    }
}
