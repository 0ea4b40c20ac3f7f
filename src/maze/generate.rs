//! Seeded mazes.

use super::grid::{Cell, Grid};
use crate::direction::Direction;
use crate::error::Result;
use crate::random::Random;

/// Each cell is a wall with probability `walls`.
pub(crate) fn scattered(rows: usize, cols: usize, walls: f64, random: &mut Random) -> Result<Grid> {
    Grid::from_fn(rows, cols, |_, _| !random.chance(walls))
}

/// A maze with exactly one way between any two open cells, the top left and bottom right among
/// them. A random depth-first walk joins the rooms, which are the cells at even rows and columns.
pub(crate) fn perfect(rows: usize, cols: usize, random: &mut Random) -> Result<Grid> {
    let mut grid = Grid::from_fn(rows, cols, |row, col| (row, col) == (0, 0))?;
    let two_steps = |cell: Cell, direction: Direction| {
        let door = direction.step(cell, rows, cols)?;
        Some((door, direction.step(door, rows, cols)?))
    };
    let (mut room, mut trail) = ((0, 0), Vec::new());
    loop {
        let ways = Direction::ALL.into_iter().filter_map(|direction| Some((direction, two_steps(room, direction)?)));
        let ways: smallvec::SmallVec<[_; 4]> = ways.filter(|(_, (_, next))| !grid.is_open(*next)).collect();
        if !ways.is_empty() {
            let (direction, (door, next)) = ways[random.below(ways.len())];
            grid.set(door, true);
            grid.set(next, true);
            trail.push(direction.opposite());
            room = next;
        } else if let Some((_, previous)) = trail.pop().and_then(|back| two_steps(room, back)) {
            room = previous;
        } else {
            break;
        }
    }
    // An even side leaves the corner outside the rooms, so a stub leads to it.
    grid.set((rows - 1, (cols - 1) & !1), true);
    grid.set((rows - 1, cols - 1), true);
    Ok(grid)
}

/// Some cell must be allowed.
pub(crate) fn random_cell(grid: &Grid, is_allowed: impl Fn(Cell) -> bool, random: &mut Random) -> Cell {
    loop {
        let cell = (random.below(grid.rows()), random.below(grid.cols()));
        if is_allowed(cell) {
            return cell;
        }
    }
}
