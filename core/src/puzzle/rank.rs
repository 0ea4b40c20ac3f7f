//! Lehmer ranks (Lehmer, 1960): the place of an order of tiles among all their orders.
//!
//! Each tile's digit counts the smaller tiles after it, and the digits are a number in the
//! factorial base. Ranks `2k` and `2k + 1` differ by a swap of the last two tiles, so exactly one of
//! them is solvable for a given blank, and `rank / 2` numbers the solvable orders with no gap.

use super::board::{Board, Tiles};

pub(super) fn factorial(n: usize) -> usize {
    (2..=n).product()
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

#[inline]
fn rank_nibbles(nibbles: u64, count: usize) -> usize {
    (2..count + 1).rev().zip(digits(nibbles)).fold(0, |rank, (base, digit)| rank * base + digit)
}

/// The rank of an order of the tiles from 1.
pub(super) fn rank(tiles: &[u8]) -> usize {
    rank_nibbles(nibbles(tiles), tiles.len())
}

/// A board of up to 16 cells as the order of its tiles, which a move along a row leaves as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Order {
    tiles: u64,
    rank: usize,
    count: u8,
    blank: u8,
}

impl Order {
    #[inline]
    pub fn new(board: &Board) -> Self {
        Self::ranked(nibbles(board.tiles()), board.tiles().len() as u8 - 1, board.blank() as u8)
    }

    #[inline]
    fn ranked(tiles: u64, count: u8, blank: u8) -> Self {
        Self { tiles, rank: rank_nibbles(tiles, count.into()), count, blank }
    }

    pub fn rank(self) -> usize {
        self.rank
    }

    pub fn blank(self) -> usize {
        self.blank.into()
    }

    /// After the blank changes places with the tile in `cell`.
    #[inline]
    pub fn with_blank_at(self, cell: u8) -> Self {
        if cell.abs_diff(self.blank) == 1 {
            return Self { blank: cell, ..self };
        }
        let (old, new) = if cell > self.blank { (cell - 1, self.blank) } else { (cell, self.blank - 1) };
        let below = |tiles: u64, place: u8| tiles & ((1 << (4 * place)) - 1);
        let rest = below(self.tiles, old) | self.tiles >> (4 * old + 4) << (4 * old);
        let tiles = below(rest, new) | (rest >> (4 * new) << 4 | self.tiles >> (4 * old) & 15) << (4 * new);
        Self::ranked(tiles, self.count, cell)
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
