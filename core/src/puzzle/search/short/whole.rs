//! Guides a beam through a whole board.
//!
//! A score is no bound. Besides how far tiles are from home, it counts what makes the last moves dear:
//! tiles that must pass each other, and tiles that are parted from their neighbours in the goal.
//! `fit` finds the weights.

use std::hint::select_unpredictable;

use super::scores::{BeamNode, Costs};
use crate::moves::Direction;
use crate::puzzle::board::Board;
use crate::puzzle::search::beam::Guide;

/// What each fact about a board adds to its score.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// For a tile away from home: each step, the squares of its rows and columns, and their product.
    pub step: u16,
    pub square: u16,
    pub product: u16,
    /// Tiles that are one step from home mostly go there together, so they cost next to nothing.
    pub first_step_rebate: u16,
    /// For each edge of the board that such a tile's home is on.
    pub edge: u16,
    /// For each pair of tiles that must pass each other.
    pub conflict: u16,
    /// For neighbours in the goal, by how many steps they stand otherwise: 1, 2, and each one more.
    pub parted: [u16; 3],
}

impl Weights {
    pub const FITTED: Self =
        Self { step: 64, square: 22, product: 6, first_step_rebate: 83, edge: 51, conflict: 165, parted: [29, 39, 4] };
}

/// A row above four bits of a column, so that a difference of two is one subtraction.
type Spot = u8;

#[derive(Clone, Copy)]
pub struct State {
    spread: BeamNode<64>,
    /// By tile.
    spots: [Spot; 64],
}

/// A tile's neighbour in the goal.
#[derive(Clone, Copy, Default)]
struct Neighbour {
    tile: u8,
    /// Its home less the tile's own.
    offset: Spot,
    /// All ones, unless there is no such neighbour.
    mask: u16,
}

pub struct Whole {
    costs: Costs,
    conflict: u32,
    cols: usize,
    rows: usize,
    /// The row and the column of each cell, and of each tile's home.
    places: [[u8; 2]; 256],
    homes: [[u8; 2]; 256],
    neighbours: [[Neighbour; 4]; 64],
    /// By how two neighbours stand otherwise than in the goal.
    parted: [u16; 256],
}

fn spot([row, col]: [u8; 2]) -> Spot {
    row << 4 | col
}

impl Whole {
    pub fn new(goal: &Board, weights: Weights) -> Self {
        let Weights { step, square, product, first_step_rebate, edge, conflict, parted } = weights;
        let [step, square, product, rebate, edge] = [step, square, product, first_step_rebate, edge].map(usize::from);
        let shape = goal.shape();
        let (rows, cols) = (shape.rows(), shape.cols());
        let places: [[u8; 2]; 256] = std::array::from_fn(|cell| [cell / cols, cell % cols].map(|line| line as u8));
        let mut homes = [[u8::MAX; 2]; 256];
        let mut neighbours = [[Neighbour::default(); 4]; 64];
        for (home, &tile) in goal.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
            homes[usize::from(tile)] = places[home];
            let beside = Direction::ALL.into_iter().filter_map(|direction| shape.neighbour(home, direction));
            for (slot, cell) in
                neighbours[usize::from(tile)].iter_mut().zip(beside.filter(|&cell| cell != goal.blank()))
            {
                let offset = spot(places[cell]).wrapping_sub(spot(places[home]));
                *slot = Neighbour { tile: goal.tiles()[cell], offset, mask: u16::MAX };
            }
        }
        let cost = |(row, col): (usize, usize), down: usize, across: usize| {
            let edges = usize::from(row == 0 || row + 1 == rows) + usize::from(col == 0 || col + 1 == cols);
            let far = step * (down + across) + square * (down * down + across * across) + product * down * across;
            // Only the goal may score 0.
            if far == 0 { 0 } else { (far + edge * edges).saturating_sub(rebate).max(1) }
        };
        let parted = std::array::from_fn(|difference| {
            // Past 7 rows or columns a difference is misread, but alike from both its tiles, which is all that a score needs.
            let apart = (difference as u8).cast_signed().unsigned_abs();
            let down = (usize::from(apart) + 7) / 16;
            let steps = down + usize::from(apart).abs_diff(16 * down);
            [0, parted[0], parted[1]][steps.min(2)] + parted[2] * steps.saturating_sub(2) as u16
        });
        Self { costs: Costs::new(goal, cost), conflict: conflict.into(), rows, cols, places, homes, neighbours, parted }
    }

    pub fn start(&self, board: &Board) -> State {
        let mut state = State { spread: self.costs.spread(board), spots: [0; 64] };
        for (&tile, place) in board.tiles().iter().zip(self.places) {
            state.spots[usize::from(tile)] = spot(place);
        }
        let mut twice = 0;
        for (cell, &tile) in (0..).zip(board.tiles()).filter(|&(_, &tile)| tile != 0) {
            twice += (0..2).map(|axis| self.conflict * self.conflicts(&state.spread, tile, cell, axis)).sum::<u32>();
            twice += self.partings(&state, tile, cell);
        }
        state.spread.score += twice / 2;
        state
    }

    /// What `tile` on `cell` adds for its neighbours in the goal.
    #[inline(always)]
    fn partings(&self, state: &State, tile: u8, cell: u8) -> u32 {
        let own = spot(self.places[usize::from(cell)]);
        let mut sum = 0;
        for Neighbour { tile, offset, mask } in self.neighbours[usize::from(tile % 64)] {
            let difference = own.wrapping_sub(state.spots[usize::from(tile % 64)]).wrapping_add(offset);
            sum += u32::from(self.parted[usize::from(difference)] & mask);
        }
        sum
    }

    /// How many tiles `tile` would have to pass in the row (axis 0) or the column of `cell`.
    #[inline(always)]
    fn conflicts(&self, spread: &BeamNode<64>, tile: u8, cell: u8, axis: usize) -> u32 {
        let home = self.homes[usize::from(tile)];
        let place = self.places[usize::from(cell)];
        let line = place[axis];
        if home[axis] != line {
            return 0;
        }
        let (first, step, length) =
            if axis == 0 { (usize::from(line) * self.cols, 1, self.cols) } else { (line.into(), self.cols, self.rows) };
        let passes = |along: usize| {
            let other = self.homes[usize::from(spread.tiles[(first + along * step) % 64])];
            let is_reversed = (along < place[1 - axis].into()) != (other[1 - axis] < home[1 - axis]);
            u32::from((other[axis] == line) & is_reversed)
        };
        (0..length).map(passes).sum()
    }
}

impl Guide for Whole {
    type State = State;

    #[inline(always)]
    fn blank(&self, state: &State) -> u8 {
        state.spread.blank
    }

    #[inline(always)]
    fn judge(&self, state: &State, from: u8, _: u32) -> (u32, u64) {
        let spread = &state.spread;
        let (score, hash) = self.costs.after(spread, from);
        let tile = spread.tiles[usize::from(from % 64)];
        let axis = usize::from(from.abs_diff(spread.blank) == 1);
        let parted = score + self.partings(state, tile, spread.blank) - self.partings(state, tile, from);
        // At most one of the two cells is on the tile's own line.
        let is_home = |cell: u8| self.places[usize::from(cell)][axis] == self.homes[usize::from(tile)][axis];
        let enters = is_home(spread.blank);
        let conflicts =
            self.conflict * self.conflicts(spread, tile, select_unpredictable(enters, spread.blank, from), axis);
        (select_unpredictable(enters, parted + conflicts, parted.wrapping_sub(conflicts)), hash)
    }

    #[inline(always)]
    fn slide(&self, state: &mut State, from: u8, judged: (u32, u64)) -> bool {
        let tile = state.spread.tiles[usize::from(from % 64)];
        state.spots[usize::from(tile % 64)] = spot(self.places[usize::from(state.spread.blank)]);
        state.spread.slide(from, judged);
        state.spread.score == 0
    }
}
