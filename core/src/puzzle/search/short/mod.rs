//! A short solution for any solvable board, with no table.
//!
//! A beam solves boards up to 7x7 whole. On larger ones it would get stuck, so rows are put in place
//! first, each time along the shorter side, until what is left is that small.

#[cfg(test)]
mod fit;
mod rows;
mod scores;
mod whole;

use std::sync::Arc;

use self::whole::{Weights, Whole};
use super::beam::Beam;
use super::conflicts::Conflicts;
use super::ida::{Budget, End, Search};
use crate::moves::{Direction, Solution, Wants};
use crate::puzzle::board::Board;
use crate::puzzle::shape::Shape;
use crate::puzzle::symmetry::Symmetry;
use crate::report::{Observer, Result};

/// So few cells are solved exactly at once.
const EXACT_CELLS: usize = 9;
const BEAM_CELLS: usize = 49;
/// On more cells solutions are longer, so the beam is narrower.
const FULL_WIDTH_CELLS: usize = 36;
/// The beams that bring one tile home are this many times narrower than one for a whole board, and
/// the beam for what rows leave over is `REST_NARROWER` times.
const ROWS_NARROWER: usize = 40;
const REST_NARROWER: usize = 6;

/// Solves a solvable standard board whose blank belongs in the cell `blank`.
pub fn solve(board: &Board, blank: usize, width: usize, observer: &Observer) -> Result<Vec<Direction>> {
    let width = width.min(Beam::WIDEST);
    let go_on = || !observer.is_cancelled();
    reduce(
        board,
        blank,
        Beam { width: width * FULL_WIDTH_CELLS / board.tiles().len().max(FULL_WIDTH_CELLS), go_on: &go_on },
        width,
        observer,
    )
}

fn reduce(board: &Board, blank: usize, beam: Beam, width: usize, observer: &Observer) -> Result<Vec<Direction>> {
    let shape = board.shape();
    let goal = Board::ordered(board.shape(), blank);
    let (rows, cols) = (shape.rows(), shape.cols());
    if *board == goal {
        return Ok(Vec::new());
    }
    if shape.cells() <= EXACT_CELLS {
        let search =
            Search::new(Arc::new(Conflicts::new(shape, blank)), Direction::ALL, Budget::new(None, u64::MAX, observer));
        if let End::Solved(solution) = search.alone().solve(board, Wants::MOVES)? {
            return Ok(solution.moves);
        }
    }
    if shape.cells() <= BEAM_CELLS && rows <= 3 * cols {
        let whole = Whole::new(&goal, Weights::FITTED);
        if let Some(moves) = beam.search(&whole, shape, whole.start(board))? {
            return Ok(moves);
        }
    }
    observer.check()?;
    let mut board = board.clone();
    let mut moves = rows::fill_top(&mut board, &goal, Beam { width: width / ROWS_NARROWER, ..beam })?;
    observer.check()?;
    // A standard goal has its blank below the top row, so that row held the first tiles.
    let lower = Shape::new(rows - 1, cols)?;
    let rest = |board: &Board| {
        Board::trusted(lower, board.tiles()[cols..].iter().map(|tile| tile.saturating_sub(cols as u8)).collect())
    };
    let symmetry = Symmetry::new(&rest(&goal));
    let later = reduce(
        &symmetry.standard(&rest(&board)),
        symmetry.blank,
        Beam { width: width / REST_NARROWER, ..beam },
        width,
        observer,
    )?;
    for direction in symmetry.restore(Solution { moves: later, ..Solution::of_length(0) }).moves {
        if moves.pop_if(|last| *last == direction.opposite()).is_none() {
            moves.push(direction);
        }
    }
    Ok(moves)
}
