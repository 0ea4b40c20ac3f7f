//! Plays letters on boards of up to 16 cells, with no branch on a move.
#![allow(missing_docs, reason = "it is no public API")]

use super::shape::Shape;
use crate::moves::Direction;

#[derive(Clone, Copy, Default)]
struct Move {
    /// What it adds to the blank's cell, wrapping.
    offset: u8,
    /// The cells from which it can be made.
    cells: u16,
}

pub struct Replayer {
    /// By letter. Any other byte cannot be made from any cell.
    moves: [Move; 256],
}

impl Replayer {
    /// With `tile_moves` a letter says where the tile goes.
    pub fn new(shape: Shape, tile_moves: bool) -> Self {
        let mut moves = [Move::default(); 256];
        for direction in Direction::ALL {
            let letter = if tile_moves { direction.opposite() } else { direction }.letter();
            let entry = &mut moves[usize::from(letter)];
            for cell in 0..shape.cells().min(16) {
                if let Some(next) = shape.neighbour(cell, direction) {
                    entry.offset = next.wrapping_sub(cell) as u8;
                    entry.cells |= 1 << cell;
                }
            }
        }
        Self { moves }
    }

    /// Whether `letters` are legal moves that lead from one board to the other. Both have 255 past
    /// their last tile.
    #[inline(always)]
    pub fn leads(&self, mut tiles: [u8; 16], letters: &[u8], goal: &[u8; 16]) -> bool {
        const LOWEST: u128 = u128::MAX / 255;
        let bytes = u128::from_le_bytes(tiles);
        let first_zero = bytes.wrapping_sub(LOWEST) & !bytes & LOWEST << 7;
        let mut blank = (first_zero.trailing_zeros() / 8 % 16) as u8;
        let mut are_legal = 1;
        for &letter in letters {
            let Move { offset, cells } = self.moves[usize::from(letter)];
            let next = blank.wrapping_add(offset) % 16;
            are_legal &= u32::from(cells) >> blank;
            tiles[usize::from(blank % 16)] = tiles[usize::from(next)];
            blank = next;
        }
        tiles[usize::from(blank % 16)] = 0;
        are_legal == 1 && tiles == *goal
    }
}
