//! How far from solved a board looks.

use crate::puzzle::board::Board;
use crate::puzzle::search::beam::Guide;
use crate::puzzle::search::mix;

/// The weights of a score: for each step that a tile is from home, for the squares of those, and for
/// each pair of tiles that must pass each other.
pub const STEP: usize = 16;
const SQUARE: usize = 2;
const CONFLICT: u32 = 24;

/// A board in a beam, with room for `CELLS` cells.
#[derive(Clone, Copy)]
pub struct Spread<const CELLS: usize> {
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
    /// `cost` is given the rows and the columns between a tile and its home.
    pub fn new(goal: &Board, cost: impl Fn(usize, usize) -> usize) -> Self {
        let shape = goal.shape();
        let cells = goal.tiles().len();
        let mut costs = vec![0; cells * cells];
        for (home, &tile) in goal.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
            for (cell, entry) in costs[usize::from(tile) * cells..][..cells].iter_mut().enumerate() {
                let (row, col) = shape.place(cell);
                let (home_row, home_col) = shape.place(home);
                *entry = cost(row.abs_diff(home_row), col.abs_diff(home_col)) as u16;
            }
        }
        Self { cells, costs, keys: std::array::from_fn(mix) }
    }

    #[inline(always)]
    fn of(&self, tile: u8, cell: u8) -> u32 {
        self.costs[usize::from(tile) * self.cells + usize::from(cell)].into()
    }

    pub fn spread<const CELLS: usize>(&self, board: &Board) -> Spread<CELLS> {
        let score = board.tiles().iter().enumerate().map(|(cell, &tile)| self.of(tile, cell as u8)).sum();
        let mut spread = Spread { tiles: [0; CELLS], hash: 1, score, blank: board.blank() as u8 };
        spread.tiles[..self.cells].copy_from_slice(board.tiles());
        spread
    }

    /// The score and the hash after the blank goes to `from`.
    #[inline(always)]
    pub fn after<const CELLS: usize>(&self, spread: &Spread<CELLS>, from: u8) -> (u32, u64) {
        let tile = spread.tiles[usize::from(from) % CELLS];
        let key = |number: u8| self.keys[usize::from(number)];
        let change = key(tile).rotate_left(32).wrapping_mul(key(spread.blank).wrapping_sub(key(from)));
        (spread.score + self.of(tile, spread.blank) - self.of(tile, from), spread.hash.wrapping_add(change))
    }
}

impl<const CELLS: usize> Spread<CELLS> {
    #[inline(always)]
    pub fn slide(&mut self, from: u8, (score, hash): (u32, u64)) {
        self.tiles[usize::from(self.blank) % CELLS] = std::mem::take(&mut self.tiles[usize::from(from) % CELLS]);
        self.score = score;
        self.hash = hash;
        self.blank = from;
    }
}

/// Guides a beam to the goal by distances, their squares, and pairs that must pass each other.
pub struct Whole {
    costs: Costs,
    cols: usize,
    rows: usize,
    /// The row and the column of each cell, and of each tile's home.
    places: [[u8; 2]; 256],
    homes: [[u8; 2]; 256],
}

impl Whole {
    pub fn new(goal: &Board) -> Self {
        let shape = goal.shape();
        let places: [[u8; 2]; 256] =
            std::array::from_fn(|cell| [cell / shape.cols(), cell % shape.cols()].map(|line| line as u8));
        let mut homes = [[u8::MAX; 2]; 256];
        for (&tile, place) in goal.tiles().iter().zip(places).filter(|&(&tile, _)| tile != 0) {
            homes[usize::from(tile)] = place;
        }
        let costs = Costs::new(goal, |down, across| STEP * (down + across) + SQUARE * (down * down + across * across));
        Self { costs, rows: shape.rows(), cols: shape.cols(), places, homes }
    }

    pub fn start(&self, board: &Board) -> Spread<64> {
        let mut spread = self.costs.spread(board);
        let tiles = board.tiles().iter().enumerate();
        let pairs = |(cell, &tile): (usize, &u8)| {
            (0..2).map(|axis| self.conflicts(&spread, tile, cell as u8, axis)).sum::<u32>()
        };
        let twice: u32 = tiles.filter(|&(_, &tile)| tile != 0).map(pairs).sum();
        spread.score += CONFLICT * twice / 2;
        spread
    }

    /// How many tiles `tile` would have to pass in the row (axis 0) or the column of `cell`.
    #[inline(always)]
    fn conflicts(&self, spread: &Spread<64>, tile: u8, cell: u8, axis: usize) -> u32 {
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
    type State = Spread<64>;

    #[inline(always)]
    fn blank(&self, spread: &Spread<64>) -> u8 {
        spread.blank
    }

    #[inline(always)]
    fn judge(&self, spread: &Spread<64>, from: u8, _: u32) -> (u32, u64) {
        let (score, hash) = self.costs.after(spread, from);
        let tile = spread.tiles[usize::from(from % 64)];
        let axis = usize::from(from.abs_diff(spread.blank) == 1);
        let left = self.conflicts(spread, tile, from, axis);
        let entered = self.conflicts(spread, tile, spread.blank, axis);
        (score + CONFLICT * entered - CONFLICT * left, hash)
    }

    #[inline(always)]
    fn slide(&self, spread: &mut Spread<64>, from: u8, judged: (u32, u64)) -> bool {
        spread.slide(from, judged);
        spread.score == 0
    }
}
