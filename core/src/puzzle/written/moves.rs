//! A board's moves as text, and back.

use crate::judge::{Conventions, Course, Flaw, Walk};
use crate::moves::{Direction, Moves, Notation, Step};
use crate::puzzle::board::Board;
use crate::puzzle::check::Pair;
use crate::report::{Error, Result};
use crate::system::memory::push;
use crate::text::{number, quote};

impl Board {
    /// Appends legal moves of the blank from this board as ASCII, spelt by `conventions`.
    pub fn write_moves(&self, moves: &[Direction], conventions: Conventions, out: &mut Vec<u8>) {
        if conventions.notation != Notation::Tiles {
            let spelt = |&direction: &Direction| {
                Step::from(if conventions.tile_moves { direction.opposite() } else { direction })
            };
            return conventions.notation.write(&mut moves.iter().map(spelt), false, out);
        }
        let mut board = self.clone();
        for (place, &direction) in moves.iter().enumerate() {
            let blank = board.blank();
            board.slide(direction);
            out.extend((place > 0).then_some(b' '));
            out.extend_from_slice(itoa::Buffer::new().format(board.tiles()[blank]).as_bytes());
        }
    }

    /// This board, and the board after each move of a text that is moves and nothing else. It fails at an illegal move.
    pub fn play(&self, text: &str, conventions: Conventions) -> Result<Vec<Self>> {
        let unreadable = || Error::input(format!("{} is no moves", quote(text.as_bytes())));
        let words = || text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let walk = if conventions.notation == Notation::Tiles {
            Pair { start: self, goal: self }
                .read_tiles(&words().map(number).collect::<Option<Vec<_>>>().ok_or_else(unreadable)?)
        } else {
            let is_empty = text.trim_matches([' ', '[', ']']).is_empty();
            let mut moves = if is_empty {
                Moves::default()
            } else {
                Moves::parse(text.as_bytes(), false).ok_or_else(unreadable)?
            };
            if conventions.tile_moves {
                moves.reverse_each();
            }
            Walk { moves, ..Walk::default() }
        };
        if let Some(Flaw::Breaks(reason, _)) = walk.flaw {
            return Err(Error::input(reason));
        }
        let mut boards = vec![self.clone()];
        for (place, step) in walk.moves.iter().enumerate() {
            let board = boards[place]
                .moved(step.direction())
                .ok_or_else(|| Error::input(format!("move {} leaves the board", place + 1)))?;
            push(&mut boards, board)?;
        }
        Ok(boards)
    }
}
