//! Reads and searches a maze that fits 256 bits.
//!
//! Each 16-bit lane is a row. Shifting the reached cells left, right, up and down and masking with
//! the floor advances a whole frontier one step. Both ends advance in turn, which hides each one's
//! latency and ends early when either is walled in.

use std::hint::select_unpredictable;

use super::Cpu;
use super::rows::Form;
use super::simd::Simd;

/// The most rows, and the most columns.
pub const SIDE: usize = 16;
/// Bytes that `Reader::read` looks at.
pub const REACH: usize = SIDE * LONGEST_ROW + 32;
/// With its line end.
const LONGEST_ROW: usize = SIDE + 2;

/// A bit for each cell: bit `16 × row + col`, lowest first.
pub type Cells = [u8; 32];

/// The fewest moves between two open cells, given as `16 × row + col`.
#[inline]
pub(crate) fn distance(cpu: Cpu, open: &Cells, from: u8, to: u8) -> Option<u32> {
    if from == to {
        return Some(0);
    }
    #[cfg(target_arch = "x86_64")]
    if cpu.0 >= super::Level::Avx2 {
        // SAFETY: `cpu` proves the features.
        return unsafe { x86::distance(open, from, to) };
    }
    crate::dispatch!(cpu, |simd| {
        let open = load(simd, open);
        search(
            load(simd, &SINGLES[usize::from(from)]),
            load(simd, &SINGLES[usize::from(to)]),
            #[inline(always)]
            |set| grow(simd, set, open),
            #[inline(always)]
            |a, b| meet(simd, a, b),
            #[inline(always)]
            |a, b| are_same(simd, a, b),
        )
    })
}

/// Writes the cells within 0, 1, 2... moves of `to`, until they hold `from`. Returns the distance.
#[inline]
pub(crate) fn layers(cpu: Cpu, open: &Cells, from: u8, to: u8, layers: &mut [Cells; SIDE * SIDE]) -> Option<u32> {
    crate::dispatch!(cpu, |simd| {
        let open = load(simd, open);
        let start = load(simd, &SINGLES[usize::from(from)]);
        let mut reached = load(simd, &SINGLES[usize::from(to)]);
        for (distance, layer) in (0..).zip(layers) {
            layer.as_chunks_mut().0.copy_from_slice(&[simd.bytes(reached[0]), simd.bytes(reached[1])]);
            if meet(simd, reached, start) {
                return Some(distance);
            }
            let next = grow(simd, reached, open);
            if are_same(simd, reached, next) {
                break;
            }
            reached = next;
        }
        None
    })
}

/// The open cells of a maze that has a byte a cell, with 0 for floor. `walls` must have `SIDE` bytes
/// to spare after it.
#[inline]
pub(crate) fn pack(cpu: Cpu, walls: &[u8], rows: usize, cols: usize) -> Cells {
    crate::dispatch!(cpu, |simd| {
        let mut open = [0; 32];
        let within = u16::MAX >> (SIDE - cols);
        for (row, bits) in open.as_chunks_mut().0.iter_mut().enumerate().take(rows) {
            *bits = (simd.find(&walls[row * cols..], 0) & within).to_le_bytes();
        }
        open
    })
}

/// Whether a cell, given as `16 × row + col`, is among `cells`.
#[inline(always)]
pub fn contains(cells: &Cells, cell: u8) -> bool {
    cells[usize::from(cell / 8)] >> (cell % 8) & 1 == 1
}

/// Each cell alone.
static SINGLES: [Cells; SIDE * SIDE] = {
    let mut singles = [[0; 32]; SIDE * SIDE];
    let mut cell = 0;
    while cell < SIDE * SIDE {
        singles[cell][cell / 8] = 1 << (cell % 8);
        cell += 1;
    }
    singles
};

#[inline(always)]
fn load<S: Simd>(s: S, cells: &Cells) -> [S::V; 2] {
    [s.load(cells), s.load(&cells[16..])]
}

#[inline(always)]
fn grow<S: Simd>(s: S, [top, bottom]: [S::V; 2], open: [S::V; 2]) -> [S::V; 2] {
    let [below_top, above_bottom] = s.straddle(top, bottom);
    let above_top = s.straddle(s.splat(0), top)[1];
    let below_bottom = s.straddle(bottom, s.splat(0))[0];
    [
        s.and(s.or(s.smear(top), s.or(above_top, below_top)), open[0]),
        s.and(s.or(s.smear(bottom), s.or(above_bottom, below_bottom)), open[1]),
    ]
}

#[inline(always)]
fn meet<S: Simd>(s: S, a: [S::V; 2], b: [S::V; 2]) -> bool {
    !s.is_zero(s.or(s.and(a[0], b[0]), s.and(a[1], b[1])))
}

#[inline(always)]
fn are_same<S: Simd>(s: S, a: [S::V; 2], b: [S::V; 2]) -> bool {
    s.is_zero(s.or(s.xor(a[0], b[0]), s.xor(a[1], b[1])))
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

/// Reads packed mazes of up to 16x16 cells.
pub struct Reader {
    /// The rows and columns of its mazes.
    pub size: (usize, usize),
    stride: usize,
    /// A row of all floor and a row of all wall, each with its line end.
    floor: [u8; SIDE],
    wall: [u8; SIDE],
    /// Where in the text of four rows each of their 16-byte lanes has its bytes.
    #[cfg(target_arch = "x86_64")]
    spread: [u8; 4 * SIDE],
    /// Where rows pass 16 bytes, the last two bytes of each with a mask of those that end the line.
    tail: Option<(u16, u16)>,
    cells: [u64; 4],
    endings: [u64; 4],
    border: [u64; 4],
}

/// What `Reader::read` found.
#[derive(Clone, Copy, Default)]
pub struct Read {
    /// The cells that are no wall.
    pub open: Cells,
    /// The first and last cell that is neither floor nor wall, if there are exactly two.
    pub marked: Option<[u8; 2]>,
}

impl Reader {
    /// For mazes of so many rows in this form, unless they are too large or have separators.
    pub fn new(form: &Form, rows: usize) -> Option<Self> {
        let stride = form.stride();
        if rows > SIDE || form.cols > SIDE || stride > LONGEST_ROW || form.separator.is_some() {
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
        let mut border: [u64; 4] = spread(1 | 1 << (form.cols - 1));
        for row in [0, rows - 1] {
            border[row / 4] |= cells << (row % 4 * 16);
        }
        Some(Self {
            size: (rows, form.cols),
            stride,
            floor: row(form.floor),
            wall: row(form.wall),
            #[cfg(target_arch = "x86_64")]
            spread: std::array::from_fn(|byte| (byte / SIDE * stride + byte % SIDE) as u8),
            tail: (stride > SIDE).then(|| match form.ending.1 {
                1 => ((form.ending.0 as u16) << 8, 0xff00),
                length => ((form.ending.0 >> (8 * (length - 2))) as u16, 0xffff),
            }),
            cells: spread(cells),
            endings: spread((1 << stride.min(SIDE)) - 1 - cells),
            border,
        })
    }

    /// How many of the open cells are in the outer wall.
    #[inline(always)]
    pub fn gaps(&self, open: &Cells) -> u32 {
        open.as_chunks()
            .0
            .iter()
            .zip(self.border)
            .map(|(&open, border)| (u64::from_le_bytes(open) & border).count_ones())
            .sum()
    }

    /// Where a cell's symbol stands in the text.
    #[inline]
    pub fn offset(&self, cell: u8) -> usize {
        usize::from(cell / 16) * self.stride + usize::from(cell % 16)
    }

    /// Declines a maze with a row of another length, or with other than none or two marked cells.
    #[inline(always)]
    pub fn read(&self, cpu: Cpu, text: &[u8; REACH]) -> Option<Read> {
        // Each arm has its own copy of `interpret`, so that the words stay in registers.
        #[cfg(target_arch = "x86_64")]
        match cpu.0 {
            super::Level::Avx512 if self.tail.is_none() => {
                // SAFETY: `cpu` proves the features.
                return self.interpret(unsafe { x86::compare_wide(self, text) }, text);
            }
            super::Level::Avx2 | super::Level::Avx512 => {
                // SAFETY: `cpu` proves the features.
                return self.interpret(unsafe { x86::compare(self, text) }, text);
            }
            _ => {}
        }
        self.interpret(self.compare(cpu, text), text)
    }

    #[inline(always)]
    fn interpret(&self, [floors, walls]: [[u64; 4]; 2], text: &[u8; REACH]) -> Option<Read> {
        let mut read = Read::default();
        let mut wrong = 0;
        let mut count = 0;
        let (mut first, mut last) = (u32::MAX, 0);
        for word in 0..4 {
            read.open.as_chunks_mut().0[word] = (!walls[word] & self.cells[word]).to_le_bytes();
            wrong |= !floors[word] & self.endings[word];
            let marked = !(floors[word] | walls[word]) & self.cells[word];
            let base = 64 * word as u32;
            first = select_unpredictable(count == 0, base + marked.trailing_zeros(), first);
            last = select_unpredictable(marked == 0, last, (base + 63).wrapping_sub(marked.leading_zeros()));
            count += marked.count_ones();
        }
        if let Some((tail, mask)) = self.tail {
            let stride = self.stride.clamp(SIDE, LONGEST_ROW);
            for end in (1..self.size.0.min(SIDE) + 1).map(|row| row * stride) {
                wrong |= u64::from((u16::from_le_bytes([text[end - 2], text[end - 1]]) ^ tail) & mask);
            }
        }
        read.marked = (count == 2).then_some([first as u8, last as u8]);
        (wrong == 0 && (count == 0 || count == 2)).then_some(read)
    }

    /// Which bytes match the row of floor, and which the row of wall.
    #[inline(always)]
    fn compare(&self, cpu: Cpu, text: &[u8; REACH]) -> [[u64; 4]; 2] {
        crate::dispatch!(cpu, |simd| {
            let stride = self.stride.min(LONGEST_ROW);
            let mut words = [[0; 4]; 2];
            for row in 0..SIDE {
                let text = simd.load(&text[row * stride..]);
                for (words, model) in words.iter_mut().zip([&self.floor, &self.wall]) {
                    words[row / 4] |= u64::from(simd.bits(simd.eq(text, simd.load(model)))) << (row % 4 * 16);
                }
            }
            words
        })
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::super::x86::*;
    use super::{Cells, LONGEST_ROW, REACH, Reader, SIDE, search};

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn compare(reader: &Reader, text: &[u8; REACH]) -> [[u64; 4]; 2] {
        let stride = reader.stride.min(LONGEST_ROW);
        let models = [lookup_table(&reader.floor), lookup_table(&reader.wall)];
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
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    pub fn compare_wide(reader: &Reader, text: &[u8; REACH]) -> [[u64; 4]; 2] {
        let stride = reader.stride.min(SIDE);
        let mut words = [[0; 4]; 2];
        for word in 0..4 {
            let Some(rows) = text[4 * word * stride..].first_chunk() else { break };
            let rows = _mm512_permutexvar_epi8(wide_load(&reader.spread), wide_load(rows));
            words[0][word] = _mm512_cmpeq_epi8_mask(rows, wide_table(&reader.floor));
            words[1][word] = _mm512_cmpeq_epi8_mask(rows, wide_table(&reader.wall));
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
