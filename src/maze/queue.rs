//! Breadth-first search with a queue: linear in the cells whatever the maze, and the best way
//! through corridors. It works on a byte for each cell, with a border of walls.

use super::grid::{Cell, Grid, reserve};
use crate::direction::Direction;
use crate::error::Result;
use crate::solution::{Solution, Wants};

/// An open cell has a bit for each of the two ends that has yet to reach it. A wall is 0.
const OPEN: u8 = 3;

/// The eight cells that a byte of the grid stands for.
const SPREAD: [[u8; 8]; 256] = {
    let mut spread = [[0; 8]; 256];
    let mut cell = 0;
    while cell < 256 * 8 {
        spread[cell / 8][cell % 8] = ((cell / 8) >> (cell % 8) & 1) as u8 * OPEN;
        cell += 1;
    }
    spread
};

#[derive(Default)]
pub(super) struct Queue {
    cells: Vec<u8>,
    width: usize,
    ends: [Frontier; 2],
    /// Cells visited by the last search.
    pub visited: usize,
}

/// The cells of one layer, and room for the next. Only the first `count` are in use.
#[derive(Default)]
struct Frontier {
    cells: Vec<u32>,
    next: Vec<u32>,
    count: usize,
}

impl Frontier {
    fn start(&mut self, cells: impl Iterator<Item = usize>) {
        self.cells.clear();
        self.cells.extend(cells.map(|cell| cell as u32));
        self.count = self.cells.len();
    }

    /// Replaces the layer by the neighbours that `enter` lets in. It does not branch on them, since
    /// in a maze that would be guessed wrong about once a cell.
    #[inline(always)]
    fn advance(&mut self, width: usize, mut enter: impl FnMut(usize) -> bool) {
        if self.next.len() < 4 * self.count + 4 {
            self.next.resize(4 * self.count + 64, 0);
        }
        let mut count = 0;
        for &cell in &self.cells[..self.count] {
            let (cell, next, mut added) = (cell as usize, &mut self.next[count..count + 4], 0);
            for neighbour in [cell + width, cell + 1, cell - 1, cell - width] {
                next[added % 4] = neighbour as u32;
                added += usize::from(enter(neighbour));
            }
            count += added;
        }
        std::mem::swap(&mut self.cells, &mut self.next);
        self.count = count;
    }
}

impl Queue {
    fn load(&mut self, grid: &Grid) -> Result<()> {
        self.width = grid.cols() + 1;
        self.visited = 0;
        self.cells.clear();
        reserve(&mut self.cells, (grid.rows() + 2) * self.width + 8)?;
        self.cells.resize(self.width, 0);
        for row in 0..grid.rows() {
            self.cells.extend(grid.row(row).iter().flat_map(|&byte| SPREAD[usize::from(byte)]));
            self.cells.resize((row + 2) * self.width, 0);
        }
        self.cells.resize((grid.rows() + 2) * self.width, 0);
        Ok(())
    }

    fn index(&self, (row, col): Cell) -> usize {
        (row + 1) * self.width + col
    }

    /// The distance between two different open cells, searched from both, the smaller frontier first.
    pub fn distance(&mut self, grid: &Grid, from: Cell, to: Cell) -> Result<Option<u32>> {
        self.load(grid)?;
        for (end, cell) in [self.index(from), self.index(to)].into_iter().enumerate() {
            self.ends[end].start([cell].into_iter());
            self.cells[cell] &= !(1 << end);
        }
        let (cells, width) = (&mut self.cells[..], self.width);
        let mut distance = 0;
        loop {
            let end = usize::from(self.ends[1].count < self.ends[0].count);
            let (frontier, bit) = (&mut self.ends[end], 1 << end);
            match frontier.count {
                0 => return Ok(None),
                1 => {
                    let steps = follow_corridor(cells, width, &mut frontier.cells[0], bit);
                    distance += steps;
                    self.visited += steps as usize;
                }
                _ => {}
            }
            let mut met = false;
            self.visited += frontier.count;
            frontier.advance(width, |cell| {
                let state = cells[cell];
                cells[cell] = state & !bit;
                met |= state == bit;
                state & bit != 0
            });
            distance += 1;
            if met {
                return Ok(Some(distance));
            }
        }
    }

    /// Searches from all `goals` until it meets one of `starts`, then walks back by the
    /// alphabetically first moves. Among equally near starts it takes the first. All must be open.
    pub fn descend(
        &mut self,
        grid: &Grid,
        starts: &[Cell],
        goals: &[Cell],
        wants: Wants,
    ) -> Result<Option<(Cell, Solution)>> {
        // Neighbours differ by one move, so a distance modulo 3 tells which is nearer.
        let layer = |distance: u32| 4 << (distance % 3);
        const START: u8 = 1;
        self.load(grid)?;
        let width = self.width;
        let index = |(row, col): Cell| (row + 1) * width + col;
        let (cells, frontier) = (&mut self.cells[..], &mut self.ends[0]);
        starts.iter().for_each(|&start| cells[index(start)] = START);
        let mut met = goals.iter().any(|&goal| cells[index(goal)] == START);
        goals.iter().for_each(|&goal| cells[index(goal)] = layer(0));
        frontier.start(goals.iter().map(|&goal| index(goal)));
        let mut distance = 0;
        while !met && frontier.count > 0 {
            distance += 1;
            self.visited += frontier.count;
            let mark = layer(distance);
            frontier.advance(width, |cell| {
                let state = cells[cell];
                cells[cell] = std::hint::select_unpredictable(state & 1 == 1, mark, state);
                met |= state == START;
                state & 1 == 1
            });
        }
        let Some(&start) = starts.iter().find(|&&start| cells[index(start)] != START) else { return Ok(None) };
        let solution = walk(grid, start, distance, wants, |cell, left| cells[index(cell)] == layer(left));
        Ok(Some((start, solution)))
    }
}

/// Moves a lone frontier cell on while it has one way to go, and returns the steps. Here a branch
/// is mostly guessed right, and much quicker than going through the queue.
#[inline]
fn follow_corridor(cells: &mut [u8], width: usize, head: &mut u32, bit: u8) -> u32 {
    let (mut cell, mut steps) = (*head as usize, 0);
    loop {
        let ways = [cell + width, cell + 1, cell - 1, cell - width];
        if ways.iter().map(|&way| cells[way] & bit).sum::<u8>() != bit {
            break;
        }
        let Some(&next) = ways.iter().find(|&&way| cells[way] == OPEN) else { break };
        cells[next] = OPEN & !bit;
        (cell, steps) = (next, steps + 1);
    }
    *head = cell as u32;
    steps
}

/// The wanted parts of the solution from `start`, given a test of whether a neighbour of a cell on
/// a shortest path is so many moves from the goal.
pub(super) fn walk(
    grid: &Grid,
    start: Cell,
    distance: u32,
    wants: Wants,
    is_at: impl Fn(Cell, u32) -> bool,
) -> Solution {
    let mut solution = Solution::of_length(distance);
    let nearer = |cell: Cell, direction: Direction, left: u32| {
        Some((direction, grid.step(cell, direction).filter(|&next| is_at(next, left))?))
    };
    if wants.next && distance > 0 {
        solution.next =
            Direction::ALL.into_iter().filter(|&direction| nearer(start, direction, distance - 1).is_some()).collect();
    }
    let mut cell = start;
    for left in (0..if wants.moves { distance } else { 0 }).rev() {
        let back = solution.moves.last().map(|last| last.opposite());
        let mut onward = Direction::ALL.into_iter().filter(|&direction| Some(direction) != back);
        let (direction, next) =
            onward.find_map(|direction| nearer(cell, direction, left)).expect("a shortest path goes on");
        solution.moves.push(direction);
        cell = next;
    }
    solution
}
