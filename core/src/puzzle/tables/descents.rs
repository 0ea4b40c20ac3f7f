//! The solutions of many boards in a full table at once.
//!
//! Each step down a large table waits for memory. So the boards take turns, and each asks for its next entry a round
//! before it reads it.

use super::full::Full;
use crate::moves::Direction;
use crate::puzzle::rank::Order;
use crate::puzzle::symmetry::Symmetry;
use crate::report::Result;
use crate::system::memory::filled;

/// No board of up to 12 cells needs more moves.
const LONGEST: usize = 80;
/// Boards whose entries are on their way from memory together.
const IN_FLIGHT: usize = 32;

/// For each board, its alphabetically first solution in the user's moves.
#[derive(Default)]
pub struct Descents(Vec<[Direction; LONGEST]>);

struct Descent {
    /// Its place among the boards.
    index: usize,
    here: Order,
    made: usize,
    distance: usize,
    /// A bit for each move from here that may lead nearer, and the board after the first of them.
    untried: u8,
    trial: Order,
}

struct Slope<'a> {
    full: &'a Full,
    /// For each cell of the blank: where each of the user's moves takes it, and a bit for each that is legal.
    exits: Vec<([u8; 4], u8)>,
    goal: usize,
}

impl Descents {
    /// `boards` has the entry and the distance of each, or `None` for one to pass over.
    pub fn new(
        full: &Full,
        symmetry: &Symmetry,
        boards: impl ExactSizeIterator<Item = Option<(usize, u8)>>,
    ) -> Result<Self> {
        let exits = |cell: usize| {
            let cells = symmetry.order.map(|direction| symmetry.shape.neighbour(cell, direction));
            let legal = (0..4).map(|way| u8::from(cells[way].is_some()) << way).sum();
            (cells.map(|cell| cell.unwrap_or_default() as u8), legal)
        };
        let slope = Slope { full, exits: (0..symmetry.shape.cells()).map(exits).collect(), goal: symmetry.blank };
        let mut moves = filled(boards.len(), [Direction::Down; LONGEST])?;
        let mut waiting = boards.enumerate().filter_map(|(index, board)| Some((index, board?)));
        let mut flying = Vec::with_capacity(IN_FLIGHT);
        loop {
            while flying.len() < IN_FLIGHT
                && let Some((index, (entry, distance))) = waiting.next()
            {
                let here = full.order_at(entry);
                let untried = slope.exits[here.blank()].1;
                let mut descent = Descent { index, here, made: 0, distance: distance.into(), untried, trial: here };
                if slope.go_on(&mut descent, &mut moves[index])? {
                    flying.push(descent);
                }
            }
            if flying.is_empty() {
                return Ok(Self(moves));
            }
            for place in (0..flying.len()).rev() {
                let descent = &mut flying[place];
                let moves = &mut moves[descent.index];
                if (full.distance(descent.trial)? as usize) < descent.distance - descent.made {
                    slope.take_trial(descent, moves);
                } else {
                    descent.untried &= descent.untried - 1;
                }
                if !slope.go_on(descent, moves)? {
                    flying.swap_remove(place);
                }
            }
        }
    }

    pub fn moves(&self, index: usize, distance: u8) -> &[Direction] {
        &self.0[index][..distance.into()]
    }
}

impl Slope<'_> {
    /// Makes the moves that are forced, and asks for the entry of the next that is not. Returns false at the goal.
    #[inline(always)]
    fn go_on(&self, descent: &mut Descent, moves: &mut [Direction; LONGEST]) -> Result<bool> {
        while descent.made < descent.distance.min(LONGEST) {
            let way = descent.untried.trailing_zeros() as usize % 4;
            descent.trial = descent.here.with_blank_at(self.exits[descent.here.blank()].0[way]);
            if !descent.untried.is_power_of_two() {
                self.full.prefetch(descent.trial);
                return Ok(true);
            }
            self.take_trial(descent, moves);
        }
        // Forced moves were not looked up, so this is what proves them.
        let has_arrived =
            descent.made == descent.distance && descent.here.rank() == 0 && descent.here.blank() == self.goal;
        if has_arrived { Ok(false) } else { Err(self.full.table.error("an entry has no neighbour nearer the goal")) }
    }

    #[inline(always)]
    fn take_trial(&self, descent: &mut Descent, moves: &mut [Direction; LONGEST]) {
        let way = descent.untried.trailing_zeros() as usize % 4;
        let back = 3 - way;
        moves[descent.made] = Direction::ALL[way];
        descent.made += 1;
        descent.here = descent.trial;
        descent.untried = self.exits[descent.here.blank()].1 & !(1 << back);
    }
}
