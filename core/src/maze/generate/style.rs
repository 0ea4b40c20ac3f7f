//! The ways to one random maze.

use crate::maze::grid::{Cell, Grid};
use crate::maze::terrain::Terrain;
use crate::moves::Direction;
use crate::random::Random;
use crate::report::Result;
use crate::system::memory::push;

pub struct Drawn {
    pub terrain: Terrain,
    /// The start and the goal.
    pub ends: [Cell; 2],
}

/// What kind of maze is made.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub size: (usize, usize),
    /// The chance of a wall, or `None` for a perfect maze.
    pub walls: Option<f64>,
    pub has_random_ends: bool,
}

impl Style {
    pub fn make(self, random: &mut Random) -> Result<Drawn> {
        let (rows, cols) = self.size;
        let mut grid = match self.walls {
            Some(walls) => scattered(rows, cols, walls, random),
            None => perfect(rows, cols, random),
        }?;
        let (mut start, mut goal) = ((0, 0), (rows - 1, cols - 1));
        if self.has_random_ends {
            // Opening a wall would spoil a perfect maze, and scattered walls may leave no floor.
            let may_be = |cell: Cell| self.walls.is_some() || grid.is_open(cell);
            start = random_cell(&grid, may_be, random);
            goal = random_cell(&grid, |cell| cell != start && may_be(cell), random);
        }
        grid.put(start, true);
        grid.put(goal, true);
        Ok(Drawn { terrain: Terrain::new(grid), ends: [start, goal] })
    }
}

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
    let mut room = (0, 0);
    let mut trail = Vec::new();
    loop {
        let ways = Direction::ALL.into_iter().filter_map(|direction| Some((direction, two_steps(room, direction)?)));
        let ways: smallvec::SmallVec<[_; 4]> = ways.filter(|(_, (_, next))| !grid.is_open(*next)).collect();
        if !ways.is_empty() {
            let (direction, (door, next)) = ways[random.below(ways.len())];
            grid.put(door, true);
            grid.put(next, true);
            push(&mut trail, direction.opposite())?;
            room = next;
        } else if let Some((_, previous)) = trail.pop().and_then(|back| two_steps(room, back)) {
            room = previous;
        } else {
            break;
        }
    }
    // An even side leaves the corner outside the rooms, so a stub leads to it.
    grid.put((rows - 1, (cols - 1) & !1), true);
    grid.put((rows - 1, cols - 1), true);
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
