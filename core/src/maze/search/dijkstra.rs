//! Dijkstra's search from the goals, for any metric and costs, on a ring of buckets (Dial's method).
//!
//! A cell waits in the bucket of its distance plus its own cost, which is the least that a neighbour
//! pays to go through it. So nothing in a bucket can improve another cell of it, and unless the
//! metric is octile a cell's first label is final. Relaxing has no branch: a move that is barred
//! leads back to the cell itself, and every neighbour is written to the list, which grows only if
//! the label improved. Four neighbours have a quicker way, in `arrivals`.
#![allow(missing_docs, reason = "its own items are no public API")]

use super::arrivals::Arrivals;
use super::exits::{SPILL, find_exits, offset};
use super::task::{CHECK_EVERY, Task};
use super::word::Word;
use crate::maze::rules::Metric;
use crate::maze::terrain::Terrain;
use crate::moves::{Length, Step};
use crate::report::Result;
use crate::system::Pages;
use crate::system::memory::{push, resize};
use crate::vector::Cpu;
use crate::vector::bits::members;

/// A cell is filed at most 255 + (√2 − 1) × 255 + 1 buckets ahead.
const RING: usize = 512;

#[derive(Default)]
pub struct Dijkstra {
    /// For each cell, a bit for each of the metric's steps that it can take.
    exits: Pages,
    buckets: Vec<Vec<u32>>,
    improved: Vec<u32>,
    arrivals: Arrivals,
    /// Cells visited by the last search.
    pub visited: usize,
}

/// The labels that a search has left.
#[derive(Clone, Copy)]
pub struct Distances<'a> {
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

impl Distances<'_> {
    /// The same, but with no length above `limit`.
    pub fn within(self, limit: Option<f64>) -> Self {
        Self { limit, ..self }
    }

    /// For the cell at this place in reading order.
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

    /// The place in the metric's order of a cell's first best move, if it has one.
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

impl Dijkstra {
    /// What its buffers hold, less the buckets, which are far smaller.
    pub fn bytes(&self) -> usize {
        self.exits.bytes().len()
    }

    /// Searches in the narrowest words that are exact for it, which are kept in `room`.
    pub fn distances<'a>(&'a mut self, cpu: Cpu, task: Task<'a>, room: &'a mut Pages) -> Result<Distances<'a>> {
        let cells = task.terrain.grid.cells();
        let labels = if self.label::<u32>(cpu, task, room.items(cells)?)? {
            Labels::Narrow(room.items(cells)?)
        } else if self.label::<u64>(cpu, task, room.items(cells)?)? {
            Labels::Wide(room.items(cells)?)
        } else {
            let is_exact = self.label::<u128>(cpu, task, room.items(cells)?)?;
            assert!(is_exact, "no path within the limit of cells passes the widest words");
            Labels::Widest(room.items(cells)?)
        };
        Ok(Distances { terrain: task.terrain, exits: self.exits.bytes(), labels, limit: None })
    }

    /// Writes a label for each cell. Returns false if they are too long for these words.
    pub fn label<W: Word>(&mut self, cpu: Cpu, task: Task, labels: &mut [W]) -> Result<bool> {
        cpu.tuned(
            #[inline(always)]
            || match task.terrain.metric() {
                Metric::Four => {
                    let exits = prepare(task.terrain, Step::STRAIGHT, &mut self.exits, labels)?;
                    Ok(self.arrivals.run(task, exits, labels)?.inspect(|&visited| self.visited = visited).is_some())
                }
                Metric::King => self.run::<W, false>(task, labels),
                Metric::Octile => self.run::<W, true>(task, labels),
            },
        )
    }

    #[inline(always)]
    fn run<W: Word, const OCTILE: bool>(&mut self, task: Task, labels: &mut [W]) -> Result<bool> {
        let Task { terrain, goals, until, observer } = task;
        let steps = Step::ALL;
        let exits = prepare(terrain, steps, &mut self.exits, labels)?;
        self.buckets.resize_with(RING, Vec::new);
        for bucket in &mut self.buckets {
            bucket.clear();
        }
        let offsets = steps.map(|step| offset(terrain, step));
        let until = until.map(|cell| terrain.index(cell));
        let key = |label: W, cell: usize| label.floor(OCTILE) + u64::from(terrain.cost(cell));
        let mut waiting = 0;
        let mut next_check = CHECK_EVERY;
        for goal in goals.iter().filter(|&goal| terrain.grid.is_open(goal)).map(|goal| terrain.index(goal)) {
            labels[goal] = W::from(0);
            waiting += 1;
            push(&mut self.buckets[usize::from(terrain.cost(goal))], goal as u32)?;
        }
        self.visited = 0;
        for current in 1.. {
            if waiting == 0 {
                break;
            }
            let bucket = &mut self.buckets[current as usize % RING];
            if bucket.is_empty() {
                continue;
            }
            if until.is_some_and(|until| labels[until] != W::NONE && labels[until].floor(OCTILE) < current) {
                break;
            }
            if current > W::LONGEST[usize::from(OCTILE)] {
                return Ok(false);
            }
            if self.improved.len() <= steps.len() * bucket.len() {
                resize(&mut self.improved, steps.len() * bucket.len() + 1, 0)?;
            }
            let improved = &mut self.improved[..];
            let mut count = 0;
            for cell in bucket.iter().map(|&cell| cell as usize) {
                let label = labels[cell];
                let cost = W::from(terrain.cost(cell));
                let exits = exits[cell];
                // An improved octile label leaves its earlier entry behind.
                if OCTILE && key(label, cell) != current {
                    continue;
                }
                for way in 0..steps.len() {
                    let next = cell.wrapping_add(offsets[way] & usize::from(exits >> way & 1).wrapping_neg());
                    let old = labels[next];
                    let new = label + cost * W::of_step(OCTILE, steps[way]);
                    labels[next] = old.min(new);
                    improved[count] = next as u32;
                    count += usize::from(new < old);
                }
            }
            waiting = waiting + count - bucket.len();
            self.visited += bucket.len();
            bucket.clear();
            if !OCTILE && terrain.costs.is_empty() {
                // The list is the next bucket, so the two take turns and the ring stays cold.
                let mut bucket = std::mem::take(bucket);
                crate::system::memory::reserve(&mut bucket, count)?;
                bucket.extend_from_slice(&improved[..count]);
                self.buckets[(current as usize + 1) % RING] = bucket;
            } else {
                for &cell in &improved[..count] {
                    push(&mut self.buckets[key(labels[cell as usize], cell as usize) as usize % RING], cell)?;
                }
            }
            if self.visited >= next_check {
                next_check += CHECK_EVERY;
                observer.check()?;
            }
        }
        Ok(true)
    }
}

/// Clears the labels, and returns the exits.
#[inline(always)]
fn prepare<'a, W: Word, const N: usize>(
    terrain: &Terrain,
    steps: [Step; N],
    room: &'a mut Pages,
    labels: &mut [W],
) -> Result<&'a mut [u8]> {
    let exits = room.room(labels.len() + SPILL)?;
    find_exits(terrain, steps, exits);
    labels.fill(W::NONE);
    Ok(exits)
}
