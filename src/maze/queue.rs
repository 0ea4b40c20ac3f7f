//! Breadth-first search with a queue: linear in the cells whatever the maze, and the best way
//! through corridors. It works on a byte for each cell, with a border of walls.

use super::grid::{Cell, Grid};
use crate::direction::Direction;
use crate::error::Result;
use crate::pages::Pages;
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

/// Cells taken from the queue between looks at its room.
const ROUND: usize = 512;

#[derive(Default)]
pub(super) struct Queue {
    cells: Pages,
    queue: Vec<u32>,
    /// Cells visited by the last search.
    pub visited: usize,
}

/// A search in progress. It has no branch on a cell or on the end of a layer, since in a maze either
/// would be guessed wrong every few cells.
struct Search<'a> {
    cells: &'a mut [u8],
    width: usize,
    queue: &'a mut Vec<u32>,
    head: usize,
    tail: usize,
    /// The depth of the cell at the head, and where in the queue the next depth begins.
    depth: u32,
    layer_end: usize,
    visited: &'a mut usize,
}

impl Search<'_> {
    /// Visits up to `ROUND` cells, and returns true if `visit` stops at one by returning `None`.
    /// Given a cell's state and depth, it returns what becomes of a neighbour's state. Neighbours
    /// that were `OPEN` join the queue.
    #[inline(always)]
    fn round<F: Fn(u8) -> u8>(&mut self, visit: impl Fn(u8, u32) -> Option<F>) -> bool {
        if self.head >= 8 * ROUND && self.head >= self.tail - self.head {
            self.queue.copy_within(self.head..self.tail, 0);
            (self.tail, self.layer_end, self.head) = (self.tail - self.head, self.layer_end - self.head, 0);
        }
        if self.queue.len() < self.tail + 4 * ROUND + 4 {
            self.queue.resize(self.tail + 8 * ROUND, 0);
        }
        let Self { width, mut head, mut tail, mut depth, mut layer_end, .. } = *self;
        let (cells, queue, last) = (&mut *self.cells, &mut self.queue[..], head + ROUND);
        let mut is_stopped = false;
        while head < tail.min(last) {
            let cell = queue[head] as usize;
            let (above, below) = cells.split_at_mut(cell);
            let (around, next) = ((above.len() - width, above.len() - 1), &mut queue[tail..tail + 4]);
            let Some(change) = visit(below[0], depth) else {
                is_stopped = true;
                break;
            };
            let mut added = 0;
            let mut enter = |state: &mut u8, neighbour: usize| {
                next[added % 4] = neighbour as u32;
                added += usize::from(*state == OPEN);
                *state = change(*state);
            };
            enter(&mut below[width], cell + width);
            enter(&mut below[1], cell + 1);
            enter(&mut above[around.1], around.1);
            enter(&mut above[around.0], around.0);
            (head, tail) = (head + 1, tail + added);
            depth += u32::from(head == layer_end);
            layer_end = std::hint::select_unpredictable(head == layer_end, tail, layer_end);
        }
        *self.visited += head - self.head;
        (self.head, self.tail, self.depth, self.layer_end) = (head, tail, depth, layer_end);
        is_stopped
    }

    fn waiting(&self) -> &[u32] {
        &self.queue[self.head..self.tail]
    }
}

impl Queue {
    /// Starts a search from `sources`, each with its state.
    fn start(&mut self, grid: &Grid, sources: impl ExactSizeIterator<Item = (Cell, u8)>) -> Result<Search<'_>> {
        let width = grid.cols() + 1;
        let cells = self.cells.room((grid.rows() + 2) * width + 8)?;
        cells[..width].fill(0);
        for row in 0..grid.rows() {
            // A row's last byte spills walls into the next row, which is written after it.
            let eights = cells[(row + 1) * width..].as_chunks_mut().0.iter_mut();
            eights.zip(grid.row(row)).for_each(|(eight, &byte)| *eight = SPREAD[usize::from(byte)]);
            cells[(row + 2) * width - 1] = 0;
        }
        cells[(grid.rows() + 1) * width..].fill(0);
        let tail = sources.len();
        self.queue.resize(self.queue.len().max(tail), 0);
        for (((row, col), state), place) in sources.zip(&mut self.queue) {
            *place = ((row + 1) * width + col) as u32;
            cells[*place as usize] = state;
        }
        self.visited = 0;
        Ok(Search {
            cells,
            width,
            queue: &mut self.queue,
            head: 0,
            tail,
            depth: 0,
            layer_end: tail,
            visited: &mut self.visited,
        })
    }

    /// The distance between two different open cells, searched from both.
    ///
    /// Each end clears its own bit of the cells that it touches. A cell in the queue has the other
    /// end's bit left, so one with neither is where the two have met.
    pub fn distance(&mut self, grid: &Grid, from: Cell, to: Cell) -> Result<Option<u32>> {
        let mut search = self.start(grid, [(from, 1), (to, 2)].into_iter())?;
        let mut next_look = 0;
        while !search.round(|state, _| (state != 0).then_some(move |neighbour: u8| neighbour & state)) {
            // If one end has run dry without touching the other, there is no way.
            if *search.visited >= next_look || search.waiting().is_empty() {
                let states =
                    search.waiting().iter().fold(0u8, |states, &cell| states | 1 << search.cells[cell as usize]);
                if states & 1 == 0 && states != 0b110 {
                    return Ok(None);
                }
                next_look = *search.visited + 8 * search.waiting().len();
            }
        }
        // The cell that touched it was as deep or one less, and the ends' colours tell which.
        Ok(Some(2 * search.depth + ((from.0 + from.1 + to.0 + to.1) % 2) as u32))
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
        let mut search = self.start(grid, goals.iter().map(|&goal| (goal, layer(0))))?;
        let width = search.width;
        let index = |(row, col): Cell| (row + 1) * width + col;
        if let Some(&start) = starts.iter().find(|&&start| search.cells[index(start)] != OPEN) {
            return Ok(Some((start, Solution::default())));
        }
        starts.iter().for_each(|&start| search.cells[index(start)] = START);
        // The layer that first touches a start is finished, so that every equally near one is touched.
        let found = std::cell::Cell::new(u32::MAX);
        let visit = |_, depth: u32| {
            let (found, mark) = (&found, layer(depth + 1));
            (depth < found.get()).then_some(move |state: u8| {
                if state == START {
                    found.set(depth + 1);
                }
                std::hint::select_unpredictable(state & 1 == 1, mark, state)
            })
        };
        while !search.round(visit) && !search.waiting().is_empty() {}
        let Some(&start) = starts.iter().find(|&&start| search.cells[index(start)] != START) else { return Ok(None) };
        let solution = walk(grid, start, found.get(), wants, |cell, left| search.cells[index(cell)] == layer(left));
        Ok(Some((start, solution)))
    }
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
