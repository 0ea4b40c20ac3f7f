//! Puts the top row in place, a tile at a time.
//!
//! The moves that one tile needs are known exactly, by a search over its cell and the blank's. Among
//! ways of about that length, a beam picks one that brings the other tiles nearer home too.

use std::collections::{HashMap, VecDeque};

use super::scores::{BeamNode, Costs, STEP};
use crate::moves::Direction;
use crate::puzzle::board::Board;
use crate::puzzle::search::beam::{Beam, Guide};
use crate::puzzle::shape::Shape;
use crate::report::{Error, Result};

const UNREACHED: u16 = u16::MAX;
/// The weight of each move that the tile still needs. It starts below `STEP`, so that the blank takes
/// cheap gains on its way, and grows by 1 in so many moves, so that it does arrive.
const URGENCY: u32 = 12;
const DEPTHS_AN_URGENCY: u32 = 16;

/// Brings one tile to any of some cells, without moving the first tiles of the top row.
struct Escort<'a> {
    costs: &'a Costs,
    cells: usize,
    /// The fewest moves, by the tile's cell and then the blank's.
    moves_left: Vec<u16>,
}

#[derive(Clone, Copy)]
struct Escorted {
    spread: BeamNode<256>,
    /// The tile's cell.
    cell: u8,
}

impl<'a> Escort<'a> {
    fn new(costs: &'a Costs, shape: Shape, fixed: usize, targets: &[usize]) -> Self {
        let cells = shape.cells();
        let free = |cell| shape.neighbours(cell).filter(|&next| next >= fixed).collect();
        let neighbours: Vec<Vec<usize>> = (0..cells).map(free).collect();
        let mut moves_left = vec![UNREACHED; cells * cells];
        let arrived =
            |&target: &usize| (fixed..cells).filter(move |&blank| blank != target).map(move |blank| (target, blank));
        let mut queue: VecDeque<(usize, usize)> = targets.iter().flat_map(arrived).collect();
        for &(cell, blank) in queue.iter() {
            moves_left[cell * cells + blank] = 0;
        }
        while let Some((cell, blank)) = queue.pop_front() {
            for &next in &neighbours[blank] {
                let moved = if next == cell { blank } else { cell };
                if moves_left[moved * cells + next] == UNREACHED {
                    moves_left[moved * cells + next] = moves_left[cell * cells + blank] + 1;
                    queue.push_back((moved, next));
                }
            }
        }
        Self { costs, cells, moves_left }
    }

    #[inline(always)]
    fn left(&self, cell: u8, blank: u8) -> u16 {
        self.moves_left[usize::from(cell) * self.cells + usize::from(blank)]
    }

    fn run(&self, board: &mut Board, tile: u8, beam: Beam, moves: &mut Vec<Direction>) -> Result<()> {
        let cell = |board: &Board| board.cells_by_tile()[usize::from(tile)];
        let left = |board: &Board| self.left(cell(board), board.blank() as u8);
        if left(board) == 0 {
            return Ok(());
        }
        let start = Escorted { spread: self.costs.spread(board), cell: cell(board) };
        play(board, beam.search(self, board.shape(), start)?.unwrap_or_default(), moves);
        // Where the beam got stuck, the shortest way still works.
        while left(board) > 0 {
            let is_nearer =
                |&direction: &Direction| board.moved(direction).is_some_and(|next| left(&next) < left(board));
            let nearer = Direction::ALL.into_iter().find(is_nearer).ok_or_else(stuck)?;
            play(board, [nearer], moves);
        }
        Ok(())
    }
}

impl Guide for Escort<'_> {
    type State = Escorted;

    #[inline(always)]
    fn blank(&self, state: &Escorted) -> u8 {
        state.spread.blank
    }

    #[inline(always)]
    fn judge(&self, state: &Escorted, from: u8, depth: u32) -> (u32, u64) {
        let (score, hash) = self.costs.after(&state.spread, from);
        let left = self.left(if from == state.cell { state.spread.blank } else { state.cell }, from);
        (
            if left == UNREACHED {
                Beam::BARRED
            } else {
                score + (URGENCY + depth / DEPTHS_AN_URGENCY) * u32::from(left)
            },
            hash,
        )
    }

    #[inline(always)]
    fn slide(&self, state: &mut Escorted, from: u8, _: (u32, u64)) -> bool {
        state.cell = if from == state.cell { state.spread.blank } else { state.cell };
        state.spread.slide(from, self.costs.after(&state.spread, from));
        self.left(state.cell, from) == 0
    }
}

fn stuck() -> Error {
    Error::limit("no way was found to fill a row")
}

fn play(board: &mut Board, directions: impl IntoIterator<Item = Direction>, moves: &mut Vec<Direction>) {
    moves.extend(directions.into_iter().filter(|&direction| board.slide(direction)));
}

/// Makes the top row that of the goal, and returns the moves. There must be three rows or more.
pub fn fill_top(board: &mut Board, goal: &Board, beam: Beam) -> Result<Vec<Direction>> {
    let shape = board.shape();
    let cols = board.shape().cols();
    let costs = Costs::new(goal, |_, down, across| STEP * (down + across));
    let mut moves = Vec::new();
    for cell in 0..cols - 1 {
        Escort::new(&costs, shape, cell, &[cell]).run(board, goal.tiles()[cell], beam, &mut moves)?;
    }
    // The last tile cannot get home unless the one before it steps aside, so it is only brought near.
    let corner = cols - 1;
    Escort::new(&costs, shape, corner, &[corner, corner + cols]).run(board, goal.tiles()[corner], beam, &mut moves)?;
    let last_moves = settle_pair(board, goal).ok_or_else(stuck)?;
    play(board, last_moves, &mut moves);
    Ok(moves)
}

/// The fewest moves that bring the last two tiles of the top row home.
fn settle_pair(board: &Board, goal: &Board) -> Option<Vec<Direction>> {
    let shape = board.shape();
    let cells = board.cells_by_tile();
    let homes = [shape.cols() - 2, shape.cols() - 1];
    let start = (homes.map(|home| usize::from(cells[usize::from(goal.tiles()[home])])), board.blank());
    let mut ways = HashMap::from([(start, Vec::new())]);
    let mut queue = VecDeque::from([start]);
    while let Some(state @ (pair, blank)) = queue.pop_front() {
        if pair == homes {
            return ways.remove(&state);
        }
        for direction in Direction::ALL {
            let Some(from) = shape.neighbour(blank, direction).filter(|&from| from >= homes[0]) else { continue };
            let next = (pair.map(|cell| if cell == from { blank } else { cell }), from);
            if !ways.contains_key(&next) {
                ways.insert(next, [&ways[&state][..], &[direction]].concat());
                queue.push_back(next);
            }
        }
    }
    None
}
