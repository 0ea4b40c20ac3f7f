//! Dijkstra's search on a ring of buckets (Dial, "Shortest-path forest with topological ordering", 1969). It
//! serves every metric and kind of wall, and leaves costs that are no bytes, and one-way cells, to `weighted`.
//!
//! A cell waits in the bucket of the least label that it can give to a neighbour. So no cell of a bucket can
//! improve another of it, and they are expanded in any order, many at a time.

use super::exits::{SPILL, find_exits, offset};
use super::expansion::{Cells, Expansion, Marking, Relaxing, cell_of};
use super::task::{CHECK_EVERY, Task};
use super::weighted::{self, Floats, Roots, Scale};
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
    pub(in crate::maze) terrain: &'a Terrain,
    exits: &'a [u8],
    labels: Labels<'a>,
    limit: Option<f64>,
}

#[derive(Clone, Copy)]
enum Labels<'a> {
    Narrow(&'a [u32]),
    Wide(&'a [u64]),
    Widest(&'a [u128]),
    Floats(&'a [u64]),
    Roots(&'a [u128]),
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
            Labels::Floats(labels) => Floats.length(labels[index], self.terrain),
            Labels::Roots(labels) => Roots.length(labels[index], self.terrain),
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
            Labels::Floats(_) | Labels::Roots(_) => members(self.best_ways(index)).next(),
        }
    }

    /// For a weighted terrain, a bit for each best move, by its place in `Metric::steps`.
    pub(in crate::maze) fn best_ways(&self, index: usize) -> u8 {
        match self.labels {
            Labels::Floats(labels) => weighted::best_ways(Floats, self.terrain, self.exits, labels, index),
            Labels::Roots(labels) => weighted::best_ways(Roots, self.terrain, self.exits, labels, index),
            _ => unreachable!("other terrains are walked by `descent`"),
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

        let labels = if terrain.is_weighted() {
            self.weigh::<false>(task, scratch)?
        } else if self.label::<u32>(cpu, task, scratch.items(cells)?)? {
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

    /// As `field`, for the distances from the task's goals, which differ with costs. It has no first steps.
    pub fn outward_field<'a>(&'a mut self, task: Task<'a>, scratch: &'a mut Pages) -> Result<DistanceField<'a>> {
        let terrain = task.terrain;
        let cells = terrain.grid.cells();
        let labels =
            if !terrain.is_weighted() && self.run(task, &Relaxing::<u64, true>::new(terrain), scratch.items(cells)?)? {
                Labels::Wide(scratch.items(cells)?)
            } else {
                self.weigh::<true>(task, scratch)?
            };
        Ok(DistanceField { terrain, exits: self.exits.bytes(), labels, limit: None })
    }

    fn weigh<'a, const IS_OUTWARD: bool>(&mut self, task: Task, scratch: &'a mut Pages) -> Result<Labels<'a>> {
        let cells = task.terrain.grid.cells();
        if weighted::has_roots(task.terrain) {
            let labels = scratch.items(cells)?;
            self.label_weighted::<_, IS_OUTWARD>(Roots, task, labels).map(|()| Labels::Roots(labels))
        } else {
            let labels = scratch.items(cells)?;
            self.label_weighted::<_, IS_OUTWARD>(Floats, task, labels).map(|()| Labels::Floats(labels))
        }
    }

    /// As `label`, for a weighted terrain.
    pub fn label_weighted<S: Scale, const IS_OUTWARD: bool>(
        &mut self,
        scale: S,
        task: Task,
        labels: &mut [S::Label],
    ) -> Result<()> {
        let exits = self.exits.room(labels.len() + SPILL)?;
        find_all_exits(task.terrain, exits);
        self.visited = weighted::label::<S, IS_OUTWARD>(scale, task, exits, labels)?;
        Ok(())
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
        let limit = limit as u64;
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
