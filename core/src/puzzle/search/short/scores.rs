//! How far from solved a board looks.

use crate::puzzle::board::Board;
use crate::puzzle::search::mix;

/// What each step that a tile is from home adds to a score.
pub const STEP: usize = 16;

/// A board in a beam, with room for `CELLS` cells.
#[derive(Clone, Copy)]
pub struct BeamNode<const CELLS: usize> {
    pub tiles: [u8; CELLS],
    pub hash: u64,
    pub score: u32,
    pub blank: u8,
}

/// What each tile adds to the score in each cell.
pub struct Costs {
    cells: usize,
    costs: Vec<u16>,
    keys: [u64; 256],
}

impl Costs {
    /// `cost` is given a tile's home, and the rows and the columns between the two.
    pub fn new(goal: &Board, cost: impl Fn((usize, usize), usize, usize) -> usize) -> Self {
        let shape = goal.shape();
        let cells = goal.tiles().len();
        let mut costs = vec![0; cells * cells];
        for (home, &tile) in goal.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
            for (cell, entry) in costs[usize::from(tile) * cells..][..cells].iter_mut().enumerate() {
                let (row, col) = shape.place(cell);
                let (home_row, home_col) = shape.place(home);
                *entry = cost((home_row, home_col), row.abs_diff(home_row), col.abs_diff(home_col)) as u16;
            }
        }
        Self { cells, costs, keys: std::array::from_fn(mix) }
    }

    #[inline(always)]
    fn of(&self, tile: u8, cell: u8) -> u32 {
        self.costs[usize::from(tile) * self.cells + usize::from(cell)].into()
    }

    pub fn spread<const CELLS: usize>(&self, board: &Board) -> BeamNode<CELLS> {
        let score = board.tiles().iter().enumerate().map(|(cell, &tile)| self.of(tile, cell as u8)).sum();
        let mut spread = BeamNode { tiles: [0; CELLS], hash: 1, score, blank: board.blank() as u8 };
        spread.tiles[..self.cells].copy_from_slice(board.tiles());
        spread
    }

    /// The score and the hash after the blank goes to `from`.
    #[inline(always)]
    pub fn after<const CELLS: usize>(&self, spread: &BeamNode<CELLS>, from: u8) -> (u32, u64) {
        let tile = spread.tiles[usize::from(from) % CELLS];
        let key = |number: u8| self.keys[usize::from(number)];
        let change = key(tile).rotate_left(32).wrapping_mul(key(spread.blank).wrapping_sub(key(from)));
        (spread.score + self.of(tile, spread.blank) - self.of(tile, from), spread.hash.wrapping_add(change))
    }
}

impl<const CELLS: usize> BeamNode<CELLS> {
    #[inline(always)]
    pub fn slide(&mut self, from: u8, (score, hash): (u32, u64)) {
        self.tiles[usize::from(self.blank) % CELLS] = std::mem::take(&mut self.tiles[usize::from(from) % CELLS]);
        self.score = score;
        self.hash = hash;
        self.blank = from;
    }
}
