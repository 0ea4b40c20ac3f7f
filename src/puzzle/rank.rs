//! Lehmer ranks: the place of an order of tiles among all their orders.
//!
//! Each tile's digit counts the smaller tiles after it, and the digits are a number in the
//! factorial base. Ranks `2k` and `2k + 1` differ by a swap of the last two tiles, so exactly one of
//! them is solvable for a given blank, and `rank / 2` numbers the solvable orders with no gap.

use super::board::Tiles;

pub(super) fn factorial(n: usize) -> usize {
    (2..=n).product()
}

/// Calls `each` with the digit of every tile but the blank. For up to 16 cells.
#[inline]
fn digits(tiles: &[u8], mut each: impl FnMut(usize, bool)) {
    // Nibble `t` counts the tiles below `t` that are still to come.
    let mut smaller: u64 = 0xedcb_a987_6543_2100;
    for &tile in tiles {
        let shift = 4 * u32::from(tile & 15);
        each((smaller >> shift & 15) as usize, tile != 0);
        smaller -= if tile == 0 { 0 } else { 0x1111_1111_1111_1110 << shift };
    }
}

/// The rank of tiles `1..=count`, passing over a blank.
#[inline]
pub(super) fn rank(tiles: &[u8], count: usize) -> usize {
    let (mut rank, mut left) = (0, count);
    digits(tiles, |digit, counts| {
        rank = rank * if counts { left } else { 1 } + digit;
        left -= usize::from(counts);
    });
    rank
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
        digits(tiles, |digit, _| inversions += digit);
    } else {
        for (place, &tile) in tiles.iter().enumerate() {
            inversions += tiles[place..].iter().filter(|&&later| later != 0 && later < tile).count();
        }
    }
    inversions % 2 == 1
}
