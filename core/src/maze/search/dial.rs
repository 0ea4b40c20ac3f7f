//! Dijkstra's search on a ring of buckets (Dial, "Shortest-path forest with topological ordering", 1969). It
//! serves every metric, cost and kind of wall.
//!
//! A cell waits in the bucket of the least label that it can give to a neighbour. So no cell of a bucket can
//! improve another of it, and they are expanded in any order, many at a time.

use super::exits::{SPILL, find_exits, offset};
use super::expansion::{Cells, Expansion, Marking, Relaxing, cell_of};
use super::task::{CHECK_EVERY, Task};
use super::word::Word;
use crate::maze::rules::Metric;
use crate::maze::terrain::Terrain;
use crate::moves::{Length, Step};
use crate::report::Result;
use crate::system::Pages;
use crate::system::memory::{push, reserve};
use crate::vector::Cpu;
use crate::vector::bits::members;

/// A cell is filed at most 255 × √2 + 1 buckets ahead.
const RING: usize = 512;
/// Cells that are expanded at once.
const ROUND: usize = 512;

#[derive(Default)]
pub struct Dial {
    /// For each cell, a bit for each of the metric's steps that it can take.
    exits: Pages,
    buckets: Vec<Vec<u64>>,
    found: Vec<u64>,
    /// Cells visited by the last search.
    pub visited: usize,
}

/// Every cell's distance to the nearest goal, as [`Query::with_field`](crate::maze::Query::with_field) lends it.
/// A cell is named by its place in reading order, and one past the last is a panic.
#[derive(Clone, Copy)]
pub struct DistanceField<'a> {
    terrain: &'a Terrain,
    exits: &'a [u8],
    labels: Labels<'a>,
    limit: Option<f64>,
}

#[derive(Clone, Copy)]
enum Labels<'a> {
    Narrow(&'a [u32]),
    Wide(&'a [u64]),
    Widest(&'a [u128]),
}

impl DistanceField<'_> {
    /// The same, but with no length above `limit`.
    pub fn within(self, limit: Option<f64>) -> Self {
        Self { limit, ..self }
    }

    /// A cell's distance, unless it is a wall or has no way.
    #[inline(always)]
    pub fn length(&self, index: usize) -> Option<Length> {
        let is_octile = self.terrain.metric() == Metric::Octile;
        let length = match self.labels {
            Labels::Narrow(labels) => labels[index].length(is_octile),
            Labels::Wide(labels) => labels[index].length(is_octile),
            Labels::Widest(labels) => labels[index].length(is_octile),
        };
        length.filter(|length| self.limit.is_none_or(|limit| length.to_f64() <= limit))
    }

    /// A cell's first best move, if it has one, as its place in [`Metric::steps`].
    #[inline(always)]
    pub fn first_step(&self, index: usize) -> Option<usize> {
        match self.labels {
            Labels::Narrow(labels) => self.first_step_in(labels, index),
            Labels::Wide(labels) => self.first_step_in(labels, index),
            Labels::Widest(labels) => self.first_step_in(labels, index),
        }
    }

    #[inline(always)]
    fn first_step_in<W: Word>(&self, labels: &[W], index: usize) -> Option<usize> {
        let terrain = self.terrain;
        let metric = self.terrain.metric();
        members(self.exits[index]).take_while(|&way| labels[index] != W::NONE && way < metric.steps().len()).find(
            |&way| {
                let next = index.wrapping_add(offset(terrain, metric.steps()[way]));
                labels[next] + W::from(terrain.cost(next)) * W::of_step(metric == Metric::Octile, metric.steps()[way])
                    == labels[index]
            },
        )
    }
}

impl Dial {
    /// What its buffers hold, less the buckets, which are far smaller.
    pub fn bytes(&self) -> usize {
        self.exits.bytes().len()
    }

    /// Searches in the narrowest words that are exact for it, which are kept in `scratch`.
    pub fn field<'a>(&'a mut self, cpu: Cpu, task: Task<'a>, scratch: &'a mut Pages) -> Result<DistanceField<'a>> {
        let terrain = task.terrain;
        let cells = terrain.grid.cells();

        let labels = if self.label::<u32>(cpu, task, scratch.items(cells)?)? {
            Labels::Narrow(scratch.items(cells)?)
        } else if self.label::<u64>(cpu, task, scratch.items(cells)?)? {
            Labels::Wide(scratch.items(cells)?)
        } else {
            // Only octile lengths of over 10^9 come here, so this is not worth compiling twice.
            let is_exact = self.run(task, &Relaxing::<u128, false>::new(terrain), scratch.items(cells)?)?;
            assert!(is_exact, "no path within the limit of cells passes the widest words");
            Labels::Widest(scratch.items(cells)?)
        };
        Ok(DistanceField { terrain, exits: self.exits.bytes(), labels, limit: None })
    }

    /// Writes each cell's distance to the goals. Returns false if they are too long for these words.
    pub fn label<W: Word>(&mut self, cpu: Cpu, task: Task, labels: &mut [W]) -> Result<bool> {
        cpu.tuned(
            #[inline(always)]
            || match task.terrain.metric() {
                Metric::Four => self.run(task, &Marking::new(task.terrain), labels),
                _ => self.run(task, &Relaxing::<W, false>::new(task.terrain), labels),
            },
        )
    }

    /// As `label`, for the distances from the task's goals. With costs those differ.
    pub fn label_outward(&mut self, task: Task, labels: &mut [u64]) -> Result<bool> {
        self.run(task, &Relaxing::<u64, true>::new(task.terrain), labels)
    }

    #[inline(always)]
    fn run<W: Word>(&mut self, task: Task, expansion: &impl Expansion<W>, labels: &mut [W]) -> Result<bool> {
        let Task { terrain, goals, until, limit, observer } = task;
        let is_octile = terrain.metric() == Metric::Octile;
        let until = until.map(|cell| terrain.index(cell));
        let exits = self.exits.room(labels.len() + SPILL)?;
        find_all_exits(terrain, exits);
        labels.fill(W::NONE);
        let mut cells = Cells { exits, labels };

        // Where all moves are alike two buckets take turns, and the rest of the ring stays cold.
        let is_uniform = expansion.is_uniform();
        let last = if is_uniform { 1 } else { RING - 1 };
        self.found.resize(8 * ROUND + 1, 0);
        self.buckets.resize_with(RING, Vec::new);
        for bucket in &mut self.buckets[..=last] {
            bucket.clear();
        }
        let mut filed = 0;
        for goal in goals.iter().filter(|&goal| terrain.grid.is_open(goal)).map(|goal| terrain.index(goal)) {
            cells.labels[goal] = W::from(0);
            let entry = expansion.seed(goal, &mut cells);
            push(&mut self.buckets[expansion.bucket(goal, cells.labels, 0) as usize], entry)?;
            filed += 1;
        }

        let mut current = 0u64;
        let mut next_check = CHECK_EVERY;
        self.visited = 0;
        while self.visited < filed && current <= limit {
            current += 1;
            if self.buckets[current as usize & last].is_empty() {
                continue;
            }
            if until
                .is_some_and(|until| cells.labels[until] != W::NONE && cells.labels[until].floor(is_octile) < current)
            {
                break;
            }
            if current > W::LONGEST[usize::from(is_octile)] {
                return Ok(false);
            }

            let mut bucket = std::mem::take(&mut self.buckets[current as usize & last]);
            for entries in bucket.chunks(ROUND) {
                let count = expansion.expand(entries, current, &mut cells, &mut self.found);
                if is_uniform {
                    let next = &mut self.buckets[(current + 1) as usize & last];
                    reserve(next, next.len() + count)?;
                    next.extend_from_slice(&self.found[..count]);
                } else {
                    for &entry in &self.found[..count] {
                        let later = expansion.bucket(cell_of(entry), cells.labels, current);
                        push(&mut self.buckets[later as usize & last], entry)?;
                    }
                }
                filed += count;
            }
            self.visited += bucket.len();
            bucket.clear();
            self.buckets[current as usize & last] = bucket;

            if self.visited >= next_check {
                next_check += CHECK_EVERY;
                observer.check()?;
            }
        }
        Ok(true)
    }
}

#[inline(never)]
fn find_all_exits(terrain: &Terrain, exits: &mut [u8]) {
    Cpu::detect().tuned(
        #[inline(always)]
        || match terrain.metric() {
            Metric::Four => find_exits(terrain, Step::STRAIGHT, exits),
            _ => find_exits(terrain, Step::ALL, exits),
        },
    );
}
