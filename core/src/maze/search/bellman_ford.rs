//! The Bellman-Ford search (Bellman, 1958) of 16 small mazes at once, for moves of different lengths.
//!
//! A lane is one maze, and a vector holds the same cell of all. Sweeps go down and up in turn until one
//! changes nothing. Each row takes from the row before it, and then along itself both ways. So a way
//! needs a sweep for each time that it turns between down and up, which among scattered walls is seldom.

use super::small_maze::SmallMaze;
use super::word::Word;
use crate::maze::grid::Cell;
use crate::maze::rules::{Corners, Metric};
use crate::moves::{Length, Step};
use crate::vector::Cpu;

pub const LANES: usize = 16;
/// The label of a cell with no way, and the toll of a wall. Their sum fits a lane.
const NO_WAY: u32 = WALL - 1;
const WALL: u32 = 1 << 31;

type Lanes = [u32; LANES];

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Place {
    /// The length to the goal, as `Word` has it.
    label: Lanes,
    /// What it costs to enter by a straight step, and by a diagonal one.
    straight: Lanes,
    diagonal: Lanes,
}

const OUTSIDE: Place = Place { label: [NO_WAY; LANES], straight: [WALL; LANES], diagonal: [WALL; LANES] };

impl Place {
    /// Takes the offers that are shorter, and returns what it offers to the cells beside it.
    #[inline(always)]
    fn lower(&mut self, offer: Lanes, changed: &mut Lanes) -> Lanes {
        let Self { label: old, straight, .. } = *self;
        let new = each(|lane| old[lane].min(offer[lane]));
        let is_wall = each(|lane| (straight[lane].cast_signed() >> 31).cast_unsigned());
        *changed = each(|lane| changed[lane] | (old[lane] ^ new[lane]) & !is_wall[lane]);
        self.label = new;
        each(|lane| new[lane] + straight[lane])
    }
}

pub struct BellmanFord {
    /// Both have a border of walls. The costs are 0 for a wall.
    costs: Vec<[u8; LANES]>,
    places: Vec<Place>,
    width: usize,
    goals: [usize; LANES],
    rules: (Metric, Corners),
}

impl BellmanFord {
    pub const fn new() -> Self {
        Self { costs: Vec::new(), places: Vec::new(), width: 0, goals: [0; LANES], rules: (Metric::Four, Corners::Cut) }
    }

    /// Whether every length in a maze of so many cells, with these costs or none, is exact in a lane.
    #[inline(always)]
    pub fn is_exact(metric: Metric, cells: usize, costs: &[u8]) -> bool {
        let all_costs = || cells.max(costs.iter().map(|&cost| u32::from(cost)).sum::<u32>() as usize);
        metric != Metric::Octile || all_costs() < u32::STRAIGHT as usize - usize::from(u8::MAX)
    }

    pub fn begin(&mut self, (rows, cols): (usize, usize), rules: (Metric, Corners)) {
        self.width = cols + 2;
        self.costs.clear();
        self.costs.resize((rows + 2) * self.width, [0; LANES]);
        self.goals = [0; LANES];
        self.rules = rules;
    }

    #[inline(always)]
    pub fn load(&mut self, lane: usize, maze: &SmallMaze) {
        let lane = lane % LANES;
        for row in 0..maze.rows {
            let first = self.index((row, 0));
            let costs = &mut self.costs[first..first + maze.cols];
            if maze.costs.is_empty() {
                let open = maze.row(row);
                for (col, costs) in costs.iter_mut().enumerate() {
                    costs[lane] = (open >> col & 1) as u8;
                }
            } else {
                for (costs, &cost) in costs.iter_mut().zip(&maze.costs[row * maze.cols..]) {
                    costs[lane] = cost;
                }
            }
        }
        self.goals[lane] = self.index(maze.goal);
    }

    pub fn search(&mut self, cpu: Cpu) {
        self.places.resize(self.costs.len(), OUTSIDE);
        cpu.widened(
            #[inline(always)]
            || {
                self.lay_out();
                match self.rules.0 {
                    Metric::Four => self.relax::<false>(),
                    _ => self.relax::<true>(),
                }
            },
        );
    }

    #[inline(always)]
    pub fn length(&self, lane: usize, cell: Cell) -> Option<Length> {
        let place = &self.places[self.index(cell)];
        let label = place.label[lane % LANES];
        (label != NO_WAY && place.straight[lane % LANES] != WALL).then(|| label.decode(self.rules.0 == Metric::Octile))
    }

    /// A bit for each `Step` that begins a shortest way from a cell that has one.
    #[inline(always)]
    pub fn best_steps(&self, lane: usize, cell: Cell) -> u8 {
        let lane = lane % LANES;
        let here = self.index(cell);
        let at = |down: isize, right: isize| &self.places[here.wrapping_add_signed(down * self.width as isize + right)];
        let mut steps = 0;
        for &step in self.rules.0.steps() {
            let (down, right) = step.offset();
            let next = at(down, right);
            let toll = if step.is_diagonal() { next.diagonal[lane] } else { next.straight[lane] };
            let corners = (at(down, 0).straight[lane] | at(0, right).straight[lane]) & self.barring();
            steps |= u8::from((next.label[lane] + toll) | corners == self.places[here].label[lane]) << step as u8;
        }
        steps
    }

    #[inline(always)]
    fn index(&self, (row, col): Cell) -> usize {
        (row + 1) * self.width + col + 1
    }

    /// The bit of a toll that bars a diagonal beside it.
    #[inline(always)]
    fn barring(&self) -> u32 {
        if self.rules.1 == Corners::Avoid { WALL } else { 0 }
    }

    #[inline(always)]
    fn lay_out(&mut self) {
        let is_octile = self.rules.0 == Metric::Octile;
        let [straight, diagonal] = [Step::Down, Step::DownLeft].map(|step| u32::of_step(is_octile, step));
        for (place, costs) in self.places.iter_mut().zip(&self.costs) {
            let costs = each(|lane| costs[lane].into());
            let tolls = |unit: u32| each(|lane| if costs[lane] == 0 { WALL } else { costs[lane] * unit });
            *place = Place { label: [NO_WAY; LANES], straight: tolls(straight), diagonal: tolls(diagonal) };
        }
        for (lane, &goal) in self.goals.iter().enumerate() {
            self.places[goal].label[lane] = 0;
        }
    }

    #[inline(always)]
    fn relax<const DIAGONALS: bool>(&mut self) {
        let width = self.width;
        let rows = self.places.len() / width - 2;
        let barring = self.barring();
        for sweep in 0.. {
            let is_down = sweep % 2 == 0;
            let mut changed = [0; LANES];
            for count in 0..rows {
                let upper = if is_down { count } else { rows - count };
                let (upper, lower) = self.places[upper * width..][..2 * width].split_at_mut(width);
                let (row, before) = if is_down { (lower, upper) } else { (upper, lower) };
                relax_row::<DIAGONALS>(row, before, barring, &mut changed);
            }
            if sweep > 0 && changed == [0; LANES] {
                return;
            }
        }
    }
}

/// Lowers the labels of a row by the row `before` it, and by each other. A wall gets a label too, which
/// its toll keeps from everyone.
#[inline(always)]
fn relax_row<const DIAGONALS: bool>(row: &mut [Place], before: &[Place], barring: u32, changed: &mut Lanes) {
    let width = row.len();
    let before = &before[..width];
    let mut lowered = *changed;

    let mut beside = [NO_WAY; LANES];
    for col in 1..width - 1 {
        let facing = &before[col];
        let mut offer = each(|lane| facing.label[lane] + facing.straight[lane]);
        if DIAGONALS {
            for side in [col - 1, col + 1] {
                let corners = |lane: usize| (facing.straight[lane] | row[side].straight[lane]) & barring;
                let through = |lane: usize| before[side].label[lane] + before[side].diagonal[lane];
                offer = each(|lane| offer[lane].min(through(lane) | corners(lane)));
            }
        }
        beside = row[col].lower(each(|lane| offer[lane].min(beside[lane])), &mut lowered);
    }
    beside = [NO_WAY; LANES];
    for place in row[1..width - 1].iter_mut().rev() {
        beside = place.lower(beside, &mut lowered);
    }
    *changed = lowered;
}

#[inline(always)]
fn each(value: impl Fn(usize) -> u32) -> Lanes {
    let mut lanes = [0; LANES];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane);
    }
    lanes
}
