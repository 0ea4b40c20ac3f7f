//! Every 3x3 board's solution, best first moves and number of ways, from one breadth-first search.
//!
//! No solution has over 31 moves, so one fits a word at two bits a move. With the first move
//! highest, the alphabetically first solution is the least word.

use crate::moves::{Direction, Solution, Wants};
use crate::puzzle::board::Board;
use crate::puzzle::rank::{Order, Slide};
use crate::puzzle::symmetry::Symmetry;
use crate::vector::bits::members;
use crate::vector::boards::EIGHT_BOARDS;

/// By entry of the full table, in the moves of the user whose goal it was made for.
pub struct EightSolutions {
    moves: Vec<u64>,
    facts: Vec<Facts>,
}

#[derive(Clone, Copy)]
struct Facts {
    distance: u8,
    next: u8,
    /// No board has more than 64.
    ways: u8,
}

impl EightSolutions {
    pub fn new(symmetry: &Symmetry) -> Self {
        let entry = |board: Order| board.blank() * (EIGHT_BOARDS / 9) + board.rank() / 2;
        let exits: [[Option<Slide>; 4]; 9] =
            std::array::from_fn(|cell| symmetry.order.map(|direction| Slide::new(symmetry.shape, cell, direction)));
        let mut moves = vec![u64::MAX; EIGHT_BOARDS];
        let mut facts = vec![Facts { distance: u8::MAX, next: 0, ways: 0 }; EIGHT_BOARDS];
        let mut layer = vec![Order::new(&Board::ordered(symmetry.shape, symmetry.blank))];
        let mut further = Vec::new();
        moves[entry(layer[0])] = 0;
        facts[entry(layer[0])] = Facts { distance: 0, next: 0, ways: 1 };
        while !layer.is_empty() {
            for board in layer.drain(..) {
                let rest = moves[entry(board)] >> 2;
                let nearer = facts[entry(board)];
                // Every move that does not lead nearer leads further.
                for way in members(!nearer.next & 15) {
                    let Some(slide) = &exits[board.blank()][way] else { continue };
                    let next = board.after(slide);
                    let back = 3 - way;
                    let moves = &mut moves[entry(next)];
                    let facts = &mut facts[entry(next)];
                    if facts.next == 0 {
                        further.push(next);
                    }
                    *moves = (rest | (back as u64) << 62).min(*moves);
                    *facts = Facts {
                        distance: nearer.distance + 1,
                        next: facts.next | 1 << back,
                        ways: facts.ways + nearer.ways,
                    };
                }
            }
            std::mem::swap(&mut layer, &mut further);
        }
        Self { moves, facts }
    }

    /// A number below `EIGHT_BOARDS` that only boards share whose wanted parts are the same.
    #[inline(always)]
    pub fn class(&self, entry: usize, wants: Wants) -> u32 {
        if wants.moves {
            return entry as u32;
        }
        let Facts { distance, next, ways } = self.facts[entry];
        u32::from(next * u8::from(wants.next)) << 12 | u32::from(ways * u8::from(wants.ways)) << 5 | u32::from(distance)
    }

    #[inline]
    pub fn write(&self, entry: usize, wants: Wants, solution: &mut Solution) {
        let moves = self.moves[entry];
        let facts = self.facts[entry];
        solution.distance = facts.distance.into();
        solution.ways = facts.ways.into();
        solution.moves.clear();
        solution.next.clear();
        if wants.moves {
            solution.moves.extend((0..facts.distance).map(|step| Direction::ALL[(moves << (2 * step) >> 62) as usize]));
        }
        if wants.next {
            solution.next.extend(members(facts.next).map(|way| Direction::ALL[way]));
        }
    }
}
