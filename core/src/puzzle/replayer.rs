//! Plays letters on boards of up to 16 cells. A move is one shuffle of the board's bytes, with no branch.

use super::shape::Shape;
use crate::moves::Direction;
use crate::vector::simd::Simd;

/// A shuffle that leaves only zeros, which no later one makes a board again.
const ILLEGAL: [u8; 16] = [0x80; 16];

#[derive(Clone, Copy, Default)]
struct Letter {
    /// What it adds to the blank's cell, wrapping.
    offset: u8,
    /// Where its shuffles begin, one for each cell of the blank.
    first: u8,
}

/// Checks solutions on boards of up to 16 cells. Like [`vector`](crate::vector), it may change.
pub struct Replayer {
    /// Any byte but a move's letter has the first shuffles, which are all illegal.
    letters: [Letter; 256],
    shuffles: [[u8; 16]; 128],
}

impl Replayer {
    /// With `tile_moves` a letter says where the tile goes.
    pub fn new(shape: Shape, tile_moves: bool) -> Self {
        let mut replayer = Self { letters: [Letter::default(); 256], shuffles: [ILLEGAL; 128] };
        for (first, direction) in (16..).step_by(16).zip(Direction::ALL) {
            let letter = if tile_moves { direction.opposite() } else { direction }.letter();
            for cell in 0..shape.cells().min(16) {
                let Some(next) = shape.neighbour(cell, direction).filter(|&next| next < 16) else { continue };
                replayer.letters[usize::from(letter)] =
                    Letter { offset: next.wrapping_sub(cell) as u8, first: first as u8 };
                replayer.shuffles[first + cell] = std::array::from_fn(|cell| cell as u8);
                replayer.shuffles[first + cell].swap(cell, next);
            }
        }
        replayer
    }

    /// Whether `letters` are legal moves that lead from one board to the other. Each board has a byte a
    /// cell, lowest first, and 255 past its last.
    #[inline(always)]
    pub fn leads<S: Simd>(&self, s: S, start: u128, letters: &[u8], goal: u128) -> bool {
        let mut board = s.load(&start.to_le_bytes());
        let mut blank = s.bits(s.eq(board, s.splat(0))).trailing_zeros() as u8;
        for &letter in letters {
            let Letter { offset, first } = self.letters[usize::from(letter)];
            board = s.shuffle(board, s.load(&self.shuffles[usize::from((first | (blank % 16)) % 128)]));
            blank = blank.wrapping_add(offset);
        }
        s.is_zero(s.xor(board, s.load(&goal.to_le_bytes())))
    }
}
