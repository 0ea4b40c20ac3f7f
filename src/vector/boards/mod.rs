//! Validates, ranks and looks up 32 boards of 3x3 at once.
//!
//! The boards must share a template: the same bytes but for the nine tiles. They are transposed so
//! that a register holds one cell of all 32. A Lehmer digit is then a sum of byte compares:
//!
//! ```text
//! 2 3 4 1 5 x 7 6 8        cell 0:  2 1 8 ...
//! 1 2 3 x 4 6 7 5 8   ->   cell 1:  3 2 6 ...
//! 8 6 7 2 5 4 3 x 1        cell 2:  4 3 7 ...
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(test)]
mod tests;

use super::Cpu;

pub(crate) const LANES: usize = 32;
/// The longest template.
pub(crate) const MAX_STRIDE: usize = 32;
/// Bytes that may be read past the last board.
pub(crate) const SLACK: usize = 32;
/// Stands for the distance of an unsolvable board.
pub(crate) const UNSOLVABLE: u8 = 32;
pub(crate) const BOARDS: usize = 181_440;
/// Room for the text of 32 distances, and for the last store to run over.
const TEXT: usize = 3 * LANES + 16;

/// The 3x3 table and the goal that it is read for.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    /// Half of each distance, in 4 bits.
    pub entries: &'a [u8; BOARDS / 2],
    /// For each standard cell, the user's cell.
    pub cells: [u8; 9],
    /// For each of the user's tiles, its standard name.
    pub names: [u8; 16],
    /// For each standard cell, whether a board with its blank there is an odd number of moves away.
    pub odd: [u8; 16],
}

/// The text of one board, with the places of its tiles.
pub(crate) struct Template {
    stride: usize,
    /// By standard cell.
    offsets: [u8; 9],
    blank: u8,
    /// The template 64 times over, and which of those bytes must match.
    repeated: [u8; 2 * LANES * MAX_STRIDE],
    fixed: [u8; 2 * LANES * MAX_STRIDE],
}

/// The results for 32 boards.
#[derive(Clone, Copy, Default)]
pub(crate) struct Block {
    pub distances: [u8; LANES],
    /// Each board's entry; without meaning for an unsolvable board.
    pub entries: [u32; LANES],
}

impl Template {
    /// `offsets` are by the user's cell. `0` is a blank as well as `blank`.
    pub fn new(text: &[u8], offsets: [u8; 9], blank: u8, lookup: &Lookup) -> Self {
        let stride = text.len();
        let mut mask = [0xff; MAX_STRIDE];
        offsets.iter().for_each(|&offset| mask[usize::from(offset)] = 0);
        let (mut repeated, mut fixed) = ([0; _], [0; _]);
        for lane in 0..2 * LANES {
            repeated[lane * stride..][..stride].copy_from_slice(text);
            fixed[lane * stride..][..stride].copy_from_slice(&mask[..stride]);
        }
        Self { stride, offsets: lookup.cells.map(|cell| offsets[usize::from(cell)]), blank, repeated, fixed }
    }

    /// The text of each block of boards, with its slack.
    #[inline(always)]
    fn spans<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let span = LANES * self.stride;
        (0..).map_while(move |block| text.get(block * span..(block + 1) * span + SLACK))
    }

    pub fn stride(&self) -> usize {
        self.stride
    }
}

/// Hands `take` each block of 32 valid boards at the start of `text`, and returns how many boards
/// that was. Blocks are made several at a time, so that their lookups overlap.
#[inline]
pub(crate) fn answer(
    cpu: Cpu,
    template: &Template,
    lookup: &Lookup,
    text: &[u8],
    take: &mut impl FnMut(&Block),
) -> usize {
    let (mut blocks, mut done) = ([Block::default(); 16], 0);
    loop {
        let count = fill(cpu, template, lookup, &text[done * template.stride..], &mut blocks);
        cpu.tuned(
            #[inline(always)]
            || {
                for block in &blocks[..count] {
                    take(block);
                }
            },
        );
        done += count * LANES;
        if count < blocks.len() {
            return done;
        }
    }
}

fn fill(cpu: Cpu, template: &Template, lookup: &Lookup, text: &[u8], blocks: &mut [Block]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if cpu.avx2 {
        // SAFETY: `cpu` proves the features, and only blocks that were filled are looked up.
        return unsafe {
            let wide = if cpu.avx512 { avx512::fill(template, lookup, text, blocks) } else { 0 };
            let rest = &text[wide * LANES * template.stride..];
            let done = wide + avx2::fill(template, lookup, rest, &mut blocks[wide..]);
            avx2::look_up(lookup, &mut blocks[..done]);
            done
        };
    }
    let _ = cpu;
    let found = template.spans(text).map_while(|text| portable(template, lookup, text));
    blocks.iter_mut().zip(found).map(|(block, found)| *block = found).count()
}

/// The same steps on arrays, which compilers turn into whatever vectors the processor has.
fn portable(template: &Template, lookup: &Lookup, text: &[u8]) -> Option<Block> {
    let expected = template.repeated.iter().zip(&template.fixed);
    let mut wrong = text[..LANES * template.stride]
        .iter()
        .zip(expected)
        .fold(0, |wrong, (byte, (model, fixed))| wrong | (byte ^ model) & fixed);
    let mut cells = [[0; LANES]; 9];
    for (lane, board) in text.chunks(template.stride).take(LANES).enumerate() {
        let mut seen = 0u32;
        for (cell, &offset) in cells.iter_mut().zip(&template.offsets) {
            let byte = board[usize::from(offset)];
            let tile = if byte == template.blank { 0 } else { byte.wrapping_sub(b'0').min(15) };
            seen |= 1 << tile;
            cell[lane] = lookup.names[usize::from(tile)];
        }
        wrong |= u8::from(seen != 0x1ff);
    }
    if wrong != 0 {
        return None;
    }
    let (mut blank, mut passed) = ([0u8; LANES], [false; LANES]);
    for place in 0..8 {
        for lane in 0..LANES {
            passed[lane] |= cells[place][lane] == 0;
            blank[lane] += u8::from(!passed[lane]);
            cells[place][lane] = if passed[lane] { cells[place + 1][lane] } else { cells[place][lane] };
        }
    }
    let (mut ranks, mut inversions) = ([0u16; LANES], [0u8; LANES]);
    for place in 0..7 {
        for lane in 0..LANES {
            let digit = (place + 1..8).map(|later| u8::from(cells[place][lane] > cells[later][lane])).sum::<u8>();
            ranks[lane] = ranks[lane] * (8 - place as u16) + u16::from(digit);
            inversions[lane] += digit;
        }
    }
    let mut block = Block::default();
    for lane in 0..LANES {
        let entry = usize::from(blank[lane]) * 20_160 + usize::from(ranks[lane] / 2);
        let distance = 2 * (lookup.entries[entry / 2] >> (entry % 2 * 4) & 15) + lookup.odd[usize::from(blank[lane])];
        block.distances[lane] = if inversions[lane] % 2 == 1 { UNSOLVABLE } else { distance };
        block.entries[lane] = entry as u32;
    }
    Some(block)
}

/// Appends a line for each distance, with -1 for an unsolvable board.
#[inline(always)]
pub(crate) fn print(cpu: Cpu, distances: &[u8; LANES], out: &mut Vec<u8>) {
    let start = out.len();
    out.extend_from_slice(&[0; TEXT]);
    let text: &mut [u8; TEXT] = out.last_chunk_mut().expect("that much was just added");
    #[cfg(target_arch = "x86_64")]
    if cpu.avx2 {
        // SAFETY: `cpu` proves the features.
        let length = unsafe { if cpu.avx512 { avx512::print(distances, text) } else { avx2::print(distances, text) } };
        return out.truncate(start + length);
    }
    let _ = cpu;
    let mut length = 0;
    for &distance in distances {
        let [tens, units] = if distance == UNSOLVABLE { *b"-1" } else { [b'0' + distance / 10, b'0' + distance % 10] };
        text[length] = tens;
        length += usize::from(distance >= 10);
        text[length..length + 2].copy_from_slice(&[units, b'\n']);
        length += 2;
    }
    out.truncate(start + length);
}
