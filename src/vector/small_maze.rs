//! Reads and searches a maze that fits one 256-bit register.
//!
//! Each 16-bit lane is a row. Shifting the reached cells left, right, up and down and masking with
//! the floor advances a whole frontier one step. Both ends advance in turn, which hides each one's
//! latency and ends early when either is walled in.

use super::Cpu;
use super::rows::Form;

pub(crate) const SIDE: usize = 16;
/// Bytes that `Reader::read` looks at.
pub(crate) const REACH: usize = SIDE * SIDE + 32;

/// A bit for each cell: bit `16 × row + col`, lowest first.
pub(crate) type Cells = [u8; 32];

/// The fewest moves between two open cells, given as `16 × row + col`.
#[inline]
pub(crate) fn distance(cpu: Cpu, open: &Cells, from: u8, to: u8) -> Option<u32> {
    if from == to {
        return Some(0);
    }
    #[cfg(target_arch = "x86_64")]
    if cpu.avx2 {
        // SAFETY: `cpu` proves the features.
        return unsafe { avx2::distance(open, from, to) };
    }
    let _ = cpu;
    type Rows = [u16; SIDE];
    let open: Rows = std::array::from_fn(|row| u16::from_le_bytes(open.as_chunks().0[row]));
    let single =
        |cell: u8| -> Rows { std::array::from_fn(|row| u16::from(row == usize::from(cell / 16)) << (cell % 16)) };
    let grow = |set: Rows| -> Rows {
        let row = |row: usize| set.get(row).copied().unwrap_or(0);
        std::array::from_fn(|i| (set[i] | set[i] << 1 | set[i] >> 1 | row(i + 1) | row(i.wrapping_sub(1))) & open[i])
    };
    let meet = |a: Rows, b: Rows| a.iter().zip(b).fold(0, |any, (a, b)| any | a & b) != 0;
    search(single(from), single(to), grow, meet, |a, b| a == b)
}

#[inline(always)]
fn search<T: Copy>(
    mut a: T,
    mut b: T,
    grow: impl Fn(T) -> T,
    meet: impl Fn(T, T) -> bool,
    same: impl Fn(T, T) -> bool,
) -> Option<u32> {
    let mut distance = 0;
    loop {
        let (next_a, next_b) = (grow(a), grow(b));
        distance += 2;
        if meet(next_a, next_b) {
            return Some(distance - u32::from(meet(next_a, b)));
        }
        if same(a, next_a) | same(b, next_b) {
            return None;
        }
        (a, b) = (next_a, next_b);
    }
}

/// Reads packed mazes whose rows, line ends included, are at most 16 bytes.
pub(crate) struct Reader {
    stride: usize,
    /// A row of all floor and a row of all wall, each with its line end.
    floor: [u8; SIDE],
    wall: [u8; SIDE],
    cells: [u64; 4],
    endings: [u64; 4],
}

/// What `Reader::read` found.
#[derive(Clone, Copy, Default)]
pub(crate) struct Read {
    /// The cells that are no wall.
    pub open: Cells,
    /// The first and last cell that is neither floor nor wall, if there are exactly two.
    pub marked: Option<[u8; 2]>,
}

impl Reader {
    pub fn new(form: &Form, rows: usize) -> Option<Self> {
        let stride = form.stride();
        if rows > SIDE || stride > SIDE || form.separator.is_some() {
            return None;
        }
        let row = |symbol: u8| {
            std::array::from_fn(|col| {
                if col < form.cols { symbol } else { form.ending.0.unbounded_shr(8 * (col - form.cols) as u32) as u8 }
            })
        };
        let spread = |lane: u64| {
            std::array::from_fn(|word| (0..4).filter(|row| 4 * word + row < rows).map(|row| lane << (16 * row)).sum())
        };
        let cells = (1 << form.cols) - 1;
        Some(Self {
            stride,
            floor: row(form.floor),
            wall: row(form.wall),
            cells: spread(cells),
            endings: spread((1 << stride) - 1 - cells),
        })
    }

    /// Where a cell's symbol stands in the text.
    pub fn offset(&self, cell: u8) -> usize {
        usize::from(cell / 16) * self.stride + usize::from(cell % 16)
    }

    /// Declines a maze with a row of another length, or with other than none or two marked cells.
    #[inline(always)]
    pub fn read(&self, cpu: Cpu, text: &[u8; REACH]) -> Option<Read> {
        let [floors, walls] = self.compare(cpu, text);
        let (mut read, mut wrong, mut count) = (Read::default(), 0, 0);
        let (mut first, mut last) = (u32::MAX, 0);
        for word in 0..4 {
            read.open.as_chunks_mut().0[word] = (!walls[word] & self.cells[word]).to_le_bytes();
            wrong |= !floors[word] & self.endings[word];
            let marked = !(floors[word] | walls[word]) & self.cells[word];
            count += marked.count_ones();
            let base = 64 * word as u32;
            first = first.min(std::hint::select_unpredictable(marked == 0, u32::MAX, base + marked.trailing_zeros()));
            last = std::hint::select_unpredictable(marked == 0, last, base + (marked | 1).ilog2());
        }
        read.marked = (count == 2).then_some([first as u8, last as u8]);
        (wrong == 0 && (count == 0 || count == 2)).then_some(read)
    }

    /// Which bytes match the row of floor, and which the row of wall.
    #[inline(always)]
    fn compare(&self, cpu: Cpu, text: &[u8; REACH]) -> [[u64; 4]; 2] {
        #[cfg(target_arch = "x86_64")]
        if cpu.avx2 {
            // SAFETY: `cpu` proves the features.
            return unsafe { avx2::compare(self, text) };
        }
        let _ = cpu;
        [&self.floor, &self.wall].map(|model| {
            let mut words = [0; 4];
            for row in 0..SIDE {
                let equal = text[row * self.stride..]
                    .iter()
                    .zip(model)
                    .enumerate()
                    .fold(0, |bits, (col, (a, b))| bits | u64::from(a == b) << col);
                words[row / 4] |= equal << (row % 4 * 16);
            }
            words
        })
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::super::x86::*;
    use super::{Cells, REACH, Reader, SIDE, search};

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn compare(reader: &Reader, text: &[u8; REACH]) -> [[u64; 4]; 2] {
        let (stride, models) = (reader.stride.min(SIDE), [lookup_table(&reader.floor), lookup_table(&reader.wall)]);
        let mut words = [[0; 4]; 2];
        for pair in 0..SIDE / 2 {
            let rows = load_lanes(&text[2 * pair * stride..], &text[(2 * pair + 1) * stride..]);
            for (words, model) in words.iter_mut().zip(models) {
                words[pair / 2] |= u64::from(equal_bits(rows, model)) << (pair % 2 * 32);
            }
        }
        words
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn distance(open: &Cells, from: u8, to: u8) -> Option<u32> {
        let open = load(open);
        // A shift by 32 or more, or by a negative count, gives 0.
        let starts = _mm256_setr_epi32(0, 32, 64, 96, 128, 160, 192, 224);
        let single = |cell: u8| {
            _mm256_sllv_epi32(_mm256_set1_epi32(1), _mm256_sub_epi32(_mm256_set1_epi32(cell.into()), starts))
        };
        let grow = |set: __m256i| {
            let down = _mm256_alignr_epi8::<14>(set, _mm256_permute2x128_si256::<0x08>(set, set));
            let up = _mm256_alignr_epi8::<2>(_mm256_permute2x128_si256::<0x81>(set, set), set);
            let sideways =
                _mm256_or_si256(_mm256_or_si256(set, _mm256_add_epi16(set, set)), _mm256_srli_epi16::<1>(set));
            _mm256_and_si256(_mm256_or_si256(_mm256_or_si256(sideways, up), down), open)
        };
        search(
            single(from),
            single(to),
            grow,
            |a, b| _mm256_testz_si256(a, b) == 0,
            |a, b| _mm256_testc_si256(a, b) == 1,
        )
    }
}
