//! Lehmer ranks (Lehmer, 1960): the place of an order of tiles among all their orders.
//!
//! Each tile's digit counts the smaller tiles after it, and the digits are a number in the
//! factorial base. Ranks `2k` and `2k + 1` differ by a swap of the last two tiles, so exactly one of
//! them is solvable for a given blank, and `rank / 2` numbers the solvable orders with no gap.

use super::board::{Board, Tiles};
use super::shape::Shape;
use crate::moves::Direction;

#[inline]
pub(super) fn factorial(n: usize) -> usize {
    (2..n + 1).product()
}

/// Four bits a tile, the first lowest, without the blank. For up to 16 cells.
#[inline]
fn nibbles(tiles: &[u8]) -> u64 {
    tiles.iter().rev().fold(0, |all, &tile| all << (4 * u32::from(tile != 0)) | u64::from(tile))
}

/// The digits of the tiles in `nibbles`. The caller stops at the last.
#[inline]
fn digits(mut nibbles: u64) -> impl Iterator<Item = usize> {
    // Nibble `t` counts the tiles below `t` that are still to come.
    let mut smaller: u64 = 0xedcb_a987_6543_2100;
    std::iter::repeat_with(move || {
        let shift = 4 * (nibbles & 15);
        let digit = smaller >> shift & 15;
        smaller = smaller.wrapping_sub(0x1111_1111_1111_1110 << shift);
        nibbles >>= 4;
        digit as usize
    })
}

/// The rank of an order of the tiles from 1.
pub(super) fn rank(tiles: &[u8]) -> usize {
    (2..tiles.len() + 1).rev().zip(digits(nibbles(tiles))).fold(0, |rank, (base, digit)| rank * base + digit)
}

/// A board of up to 12 cells as the order of its tiles, which a move along a row leaves as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Order {
    /// Both four bits a place, the first lowest.
    tiles: u64,
    digits: u64,
    rank: u32,
    blank: u32,
}

/// What a move from one cell to another does to an `Order`: the tile swaps with each of up to two that it passes.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    swaps: [Swap; 2],
    blank: u8,
}

/// Of the tile at a place with the next.
#[derive(Clone, Copy)]
struct Swap {
    shift: u32,
    /// What the digits of the two places are worth.
    weights: [u32; 2],
}

impl Slide {
    /// For a shape of up to 12 cells that is no wider than tall.
    pub fn new(shape: Shape, blank: usize, direction: Direction) -> Option<Self> {
        let cell = shape.neighbour(blank, direction)?;
        let swap = |passed: usize| {
            if passed >= cell.abs_diff(blank) {
                // The highest places are empty, so this changes nothing and needs no branch.
                return Swap { shift: u64::BITS - 8, weights: [0; 2] };
            }
            let place = if cell > blank { cell - 1 - passed } else { cell + passed - 1 };
            let later = shape.cells() - 3 - place;
            Swap { shift: 4 * place as u32, weights: [later + 1, later].map(|later| factorial(later) as u32) }
        };
        Some(Self { swaps: [1, 2].map(swap), blank: cell as u8 })
    }
}

impl Order {
    #[inline]
    pub fn new(board: &Board) -> Self {
        let tiles = nibbles(board.tiles());
        let count = board.tiles().len() - 1;
        let mut order = Self { tiles, digits: 0, rank: 0, blank: board.blank() as u32 };
        for (place, digit) in digits(tiles).take(count).enumerate() {
            order.digits |= (digit as u64) << (4 * place);
            order.rank = order.rank * (count - place) as u32 + digit as u32;
        }
        order
    }

    /// Of the two orders whose rank is about twice `half`, the one that is odd or is even.
    #[inline]
    pub fn unranked(half: u32, count: usize, blank: usize, is_odd: bool) -> Self {
        let mut digits = 0;
        let mut inversions = 0;
        let mut rest = half;
        for base in 3..=count as u32 {
            digits = digits << 4 | u64::from(rest % base);
            inversions += rest % base;
            rest /= base;
        }
        let last = (inversions + u32::from(is_odd)) % 2;
        digits |= u64::from(last) << (4 * (count - 2));

        let mut unused: u64 = 0xfed_cba9_8765_4321;
        let mut tiles = 0;
        for place in 0..count {
            let shift = 4 * (digits >> (4 * place) & 15);
            tiles |= (unused >> shift & 15) << (4 * place);
            unused = unused & ((1 << shift) - 1) | unused >> shift >> 4 << shift;
        }
        Self { tiles, digits, rank: 2 * half + last, blank: blank as u32 }
    }

    pub fn rank(self) -> usize {
        self.rank as usize
    }

    pub fn blank(self) -> usize {
        self.blank as usize
    }

    /// A swap changes only the digits of its two places.
    #[inline(always)]
    pub fn after(mut self, slide: &Slide) -> Self {
        for Swap { shift, weights } in slide.swaps {
            let pair = |nibbles: u64| [nibbles >> shift & 15, nibbles >> shift >> 4 & 15];
            let [first, second] = pair(self.tiles);
            let old = pair(self.digits);
            let new = [old[1] + u64::from(first < second), old[0] - u64::from(first > second)];
            self.tiles ^= ((first ^ second) * 0x11) << shift;
            self.digits ^= (old[0] ^ new[0] | (old[1] ^ new[1]) << 4) << shift;
            let gain = |place: usize| (new[place].wrapping_sub(old[place]) as u32).wrapping_mul(weights[place]);
            self.rank = self.rank.wrapping_add(gain(0)).wrapping_add(gain(1));
        }
        Self { blank: slide.blank.into(), ..self }
    }
}

/// The order of tiles `1..=count` that has this rank.
pub(super) fn unrank(mut rank: usize, count: usize) -> Tiles {
    let mut tiles = Tiles::from_elem(0, count);
    let order = &mut tiles[..];
    for place in (0..count).rev() {
        let tile = (rank % (count - place)) as u8 + 1;
        rank /= count - place;
        order[place] = tile;
        for later in &mut order[place + 1..] {
            *later += u8::from(*later >= tile);
        }
    }
    tiles
}

/// Whether the tiles, less the blank, have an odd number of inversions.
#[inline]
pub(super) fn is_odd(tiles: &[u8]) -> bool {
    let mut inversions = 0;
    if tiles.len() <= 16 {
        inversions = digits(nibbles(tiles)).take(tiles.len() - 1).sum();
    } else {
        for (place, &tile) in tiles.iter().enumerate() {
            inversions += tiles[place..].iter().filter(|&&later| later != 0 && later < tile).count();
        }
    }
    inversions % 2 == 1
}
