//! Gathers mazes of up to 64x64 cells, and solves them together.

use std::cell::RefCell;

use super::engine::{self, Engine};
use super::grid::Cell;
use super::route::Route;
use super::rules::{Corners, Metric, Ties};
use super::search::bellman_ford::{self, BellmanFord};
use super::search::lockstep::{Lane, Lockstep};
use super::search::small_maze::{Bits, SmallMaze};
use super::terrain::Terrain;
use super::ways::SmallCounter;
use crate::moves::{Length, Step, Wants};
use crate::vector::Cpu;
use crate::vector::small_maze::{Cells, SIDE};

/// The most that may wait.
const MOST: usize = 32;

/// A thread's searches, each with its buffers.
struct Searches {
    narrow: Lockstep<u16, 32>,
    medium: Lockstep<u32, 16>,
    wide: Lockstep<u64, 8>,
    bellman_ford: BellmanFord,
}

thread_local!(static COUNTER: RefCell<SmallCounter> = const { RefCell::new(SmallCounter::new()) });

thread_local!(static SEARCHES: RefCell<Searches> = const {
    let bellman_ford = BellmanFord::new();
    RefCell::new(Searches { narrow: Lockstep::new(), medium: Lockstep::new(), wide: Lockstep::new(), bellman_ford })
});

#[derive(Clone, Copy, Default)]
struct Outline {
    rows: u8,
    cols: u8,
    pitch: u8,
    ends: [[u8; 2]; 2],
    /// Where its costs begin, if it has any.
    costs: Option<u32>,
}

struct Waiting {
    count: usize,
    outlines: [Outline; MOST],
    bits: Box<[Bits; MOST]>,
    costs: Vec<u8>,
}

/// Mazes that wait to be solved together, each in a vector lane. [`Batch`](super::Batch) is built on it.
///
/// It is for readers that make mazes one at a time, and like [`vector`](crate::vector) it may change.
pub struct SmallMazes {
    cpu: Cpu,
    /// Those of the mazes that are waiting, which all have the same.
    rules: (Metric, Corners),
    wants: Wants,
    waiting: Waiting,
    routes: [Route; MOST],
    are_solved: [bool; MOST],
}

impl Waiting {
    #[inline(always)]
    fn maze(&self, index: usize) -> SmallMaze<'_> {
        let outline = &self.outlines[index];
        let (rows, cols) = (usize::from(outline.rows), usize::from(outline.cols));
        let cell = |[row, col]: [u8; 2]| (usize::from(row), usize::from(col));
        SmallMaze {
            rows,
            cols,
            bits: &self.bits[index],
            pitch: outline.pitch.into(),
            costs: outline.costs.map_or(&[], |first| &self.costs[first as usize..][..rows * cols]),
            start: cell(outline.ends[0]),
            goal: cell(outline.ends[1]),
        }
    }

    /// The most rows, and the most columns.
    #[inline(always)]
    fn size(&self) -> (usize, usize) {
        let most = |side: fn(&Outline) -> u8| self.outlines[..self.count].iter().map(side).max().unwrap_or(0).into();
        (most(|outline| outline.rows), most(|outline| outline.cols))
    }
}

impl SmallMazes {
    /// For mazes with these moves.
    pub fn new(cpu: Cpu, (metric, corners): (Metric, Option<Corners>), wants: Wants) -> Self {
        let outlines = [Outline::default(); MOST];
        Self {
            cpu,
            rules: (metric, corners.unwrap_or(Corners::usual(metric))),
            wants,
            waiting: Waiting { count: 0, outlines, bits: Box::new([[0; _]; MOST]), costs: Vec::new() },
            routes: Default::default(),
            are_solved: [false; MOST],
        }
    }

    /// Whether a maze may be added, and gains by it.
    #[inline(always)]
    pub fn suits(&self, terrain: &Terrain) -> bool {
        (terrain.metric(), terrain.corners) == self.rules && engine::suits_lanes(terrain, self.wants)
    }

    /// Whether mazes in a register's form may be added.
    #[inline(always)]
    pub fn suits_cells(&self, ties: Ties) -> bool {
        engine::lanes_give(self.wants, ties) && self.rules.1 != Corners::OneOpen
    }

    /// Whether no more may be added until those that wait are solved and cleared.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.waiting.count == MOST
    }

    /// Adds a maze that `suits`. Its ends lie within it, and may be walls.
    #[inline(always)]
    pub fn push(&mut self, terrain: &Terrain, ends: [Cell; 2]) {
        let Waiting { count, outlines, bits, costs } = &mut self.waiting;
        let grid = &terrain.grid;
        bits[*count][..grid.bytes().len()].copy_from_slice(grid.bytes());
        outlines[*count] = Outline {
            rows: grid.rows() as u8,
            cols: grid.cols() as u8,
            pitch: grid.pitch() as u8,
            ends: ends.map(|(row, col)| [row as u8, col as u8]),
            costs: terrain.costs().map(|_| costs.len() as u32),
        };
        costs.extend_from_slice(&terrain.costs);
        *count += 1;
    }

    /// Adds a maze in a register's form, as a reader's kernel leaves it.
    #[inline(always)]
    pub fn push_cells(&mut self, open: &Cells, (rows, cols): (usize, usize), ends: [u8; 2]) {
        let Waiting { count, outlines, bits, .. } = &mut self.waiting;
        let ends = ends.map(|cell| [cell / SIDE as u8, cell % SIDE as u8]);
        bits[*count][..open.len()].copy_from_slice(open);
        outlines[*count] = Outline { rows: rows as u8, cols: cols as u8, pitch: SIDE as u8 / 8, ends, costs: None };
        *count += 1;
    }

    /// Solves the mazes that are waiting.
    pub fn solve(&mut self) {
        self.solve_by(engine::for_lanes(self.rules.0, !self.waiting.costs.is_empty()));
    }

    pub(super) fn solve_by(&mut self, engine: Engine) {
        if self.waiting.count == 0 {
            return;
        }
        let (rows, cols) = self.waiting.size();
        SEARCHES.with_borrow_mut(|searches| {
            self.cpu.tuned(
                #[inline(always)]
                || match cols {
                    _ if engine == Engine::BellmanFord => self.relax(&mut searches.bellman_ford, (rows, cols)),
                    ..=16 => self.spread(&mut searches.narrow, rows),
                    17..=32 => self.spread(&mut searches.medium, rows),
                    _ => self.spread(&mut searches.wide, rows),
                },
            );
        });
    }

    /// What `solve` has found, in the order that the mazes came.
    #[inline(always)]
    pub fn routes(&self) -> impl ExactSizeIterator<Item = Option<&Route>> + Clone {
        let found = self.routes.iter().zip(&self.are_solved).take(self.waiting.count);
        found.map(|(route, is_solved)| is_solved.then_some(route))
    }

    /// Makes `terrain` one of the mazes that are waiting, and returns its ends.
    pub fn restore(&self, index: usize, terrain: &mut Terrain) -> [Cell; 2] {
        let maze = self.waiting.maze(index);
        terrain.grid.load_small((maze.rows, maze.cols), |row| maze.row(row));
        terrain.costs.clear();
        terrain.costs.extend_from_slice(maze.costs);
        terrain.set_moves(self.rules.0, Some(self.rules.1));
        [maze.start, maze.goal]
    }

    /// Forgets the mazes that are waiting.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.waiting.count = 0;
        self.waiting.costs.clear();
    }

    #[inline(always)]
    fn spread<L: Lane, const LANES: usize>(&mut self, search: &mut Lockstep<L, LANES>, rows: usize) {
        for first in (0..self.waiting.count).step_by(LANES) {
            let group = first..self.waiting.count.min(first + LANES);
            search.begin(rows, self.rules);
            for index in group.clone() {
                search.load(index, &self.waiting.maze(index));
            }
            search.search(self.cpu, self.wants != Wants::DISTANCE);
            for index in group {
                let distance = search.distance(index);
                let whole = distance.unwrap_or(0);
                self.record(index, distance.map(Length::of), |cell, made| search.best_steps(index, cell, whole - made));
            }
        }
    }

    #[inline(always)]
    fn relax(&mut self, search: &mut BellmanFord, size: (usize, usize)) {
        for first in (0..self.waiting.count).step_by(bellman_ford::LANES) {
            let group = first..self.waiting.count.min(first + bellman_ford::LANES);
            search.begin(size, self.rules);
            for index in group.clone() {
                search.load(index, &self.waiting.maze(index));
            }
            search.search(self.cpu);
            for index in group {
                let length = search.length(index, self.waiting.maze(index).start);
                self.record(index, length, |cell, _| search.best_steps(index, cell));
            }
        }
    }

    /// Writes a maze's route. `best_steps` is given a cell on it, and how many moves lead there.
    #[inline(always)]
    fn record(&mut self, index: usize, length: Option<Length>, best_steps: impl Fn(Cell, u64) -> u8) {
        let index = index % MOST;
        let route = &mut self.routes[index];
        let [start, goal] = self.waiting.outlines[index].ends.map(|[row, col]| (usize::from(row), usize::from(col)));
        self.are_solved[index] = length.is_some();
        route.start = start;
        route.length = length.unwrap_or_default();
        if self.wants == Wants::DISTANCE || length.is_none() {
            return;
        }
        route.next = if self.wants.next && start != goal { best_steps(start, 0) } else { 0 };
        route.ways =
            self.wants.ways.then(|| COUNTER.with_borrow_mut(|counter| counter.count([start, goal], &best_steps)));
        route.steps.clear();
        let mut cell = start;
        while self.wants.moves && cell != goal {
            let step = Step::ALL[best_steps(cell, route.steps.len() as u64).trailing_zeros() as usize];
            route.steps.push(step);
            cell = step.after(cell);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::Grid;
    use crate::maze::terrain_tests::{RULES, WANTS};
    use crate::random::Random;

    #[test]
    fn many_at_once_agree_with_one_at_a_time() {
        let mut random = Random::new(1);
        let mut solved = 0;
        for (round, cpu) in Cpu::all().into_iter().cycle().take(240).enumerate() {
            let (metric, corners) = RULES[random.below(RULES.len())];
            let wants = [Wants::DISTANCE, WANTS, Wants { ways: true, ..WANTS }][random.below(3)];
            let most_side = [3, 16, 17, 32, 33, 64][random.below(6)];
            let most_cost = [1, 1, 9, 255][random.below(4)];
            let mut mazes = SmallMazes::new(cpu, (metric, Some(corners)), wants);
            let mut expected = Vec::new();
            for _ in 0..=round % MOST {
                let [rows, cols] = [0; 2].map(|_| most_side - random.below(most_side) * random.below(2));
                let mut cost = || if random.chance(0.3) { 0 } else { 1 + random.below(most_cost) as u8 };
                let terrain = match most_cost {
                    1 => Terrain::new(Grid::from_fn(rows, cols, |_, _| cost() > 0).unwrap()),
                    _ => Terrain::with_costs(rows, cols, (0..rows * cols).map(|_| cost()).collect()).unwrap(),
                };
                let terrain = terrain.with_moves(metric, Some(corners));
                let ends = [0; 2].map(|_| (random.below(rows), random.below(cols)));
                if mazes.suits(&terrain) {
                    mazes.push(&terrain, ends);
                    let mut restored = Terrain::new(Grid::empty(0));
                    assert_eq!(mazes.restore(expected.len(), &mut restored), ends);
                    assert_eq!(restored, terrain);
                    expected.push(terrain.route(ends[0], ends[1], wants).unwrap());
                }
            }
            mazes.solve();
            assert!(mazes.routes().eq(expected.iter().map(Option::as_ref)), "round {round}");
            solved += expected.iter().flatten().count();
        }
        assert!(solved > 1000);
    }
}
