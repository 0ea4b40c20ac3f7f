//! Dial's search for steps of any weight and for one-way cells: buckets as wide as the cheapest step (Dinitz,
//! "Economical algorithms for finding shortest paths in a network", 1978), or a binary heap where the dearest step
//! would need too many of those.
//!
//! A label is the least, over all ways, of a sum that is taken from the goal outward. Each addition keeps the order, so
//! the labels do not depend on the order of the search, even in floats.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::exits::offset;
use super::task::{CHECK_EVERY, Task};
use super::word::Word;
use crate::maze::rules::Metric;
use crate::maze::terrain::Terrain;
use crate::moves::{Length, Step};
use crate::report::Result;
use crate::system::memory::{out_of_memory, push};
use crate::vector::bits::members;
use crate::vector::prefetch;

/// With more buckets than this most are empty, and the heap is quicker.
const MOST_BUCKETS: f64 = 16384.0;
/// A bucket is a little narrower than the cheapest step, so that rounding puts no step's two ends into one.
const WIDTH: f64 = 0.98;
/// How many cells ahead of the one that is expanded the labels are fetched.
const AHEAD: usize = 6;

/// A length as an integer that orders as the length does.
pub trait Scale: Copy {
    type Label: Word;
    /// The label before or after a step between two open cells.
    fn plus(self, label: Self::Label, terrain: &Terrain, step: Step, cells: [usize; 2]) -> Self::Label;
    fn approximate(self, label: Self::Label) -> f64;
    fn length(self, label: Self::Label, terrain: &Terrain) -> Option<Length>;
}

/// The bits of a float. Whole lengths are exact in it.
#[derive(Clone, Copy)]
pub struct Floats;

/// Octile lengths of whole costs, as `word` counts them.
#[derive(Clone, Copy)]
pub struct Roots;

impl Scale for Floats {
    type Label = u64;

    /// A step that is too cheap to show still adds the last bit, so that every way leads downhill.
    #[inline(always)]
    fn plus(self, label: u64, terrain: &Terrain, step: Step, [from, into]: [usize; 2]) -> u64 {
        (f64::from_bits(label) + terrain.real_toll(step, from, into)).to_bits().max(label + 1)
    }

    #[inline(always)]
    fn approximate(self, label: u64) -> f64 {
        f64::from_bits(label)
    }

    #[inline(always)]
    fn length(self, label: u64, terrain: &Terrain) -> Option<Length> {
        let length = (label != u64::NONE).then_some(f64::from_bits(label))?;
        Some(if terrain.has_rounded_lengths() { Length::rounded(length) } else { Length::of(length as u64) })
    }
}

impl Scale for Roots {
    type Label = u128;

    #[inline(always)]
    fn plus(self, label: u128, terrain: &Terrain, step: Step, [_, into]: [usize; 2]) -> u128 {
        label + u128::from(terrain.real_cost(into) as u32) * u128::of_step(true, step)
    }

    #[inline(always)]
    fn approximate(self, label: u128) -> f64 {
        const SHIFT: u32 = 32;
        (label >> SHIFT) as i64 as f64 * ((1u64 << SHIFT) as f64 / u128::STRAIGHT as f64)
    }

    fn length(self, label: u128, _: &Terrain) -> Option<Length> {
        label.length(true)
    }
}

/// Whether a terrain needs `Roots`, and not `Floats`.
pub fn has_roots(terrain: &Terrain) -> bool {
    terrain.metric() == Metric::Octile && !terrain.has_rounded_lengths()
}

/// The cells that wait to be expanded.
trait Queue<L> {
    /// Files a cell whose label has fallen from `old`.
    fn offer(&mut self, cell: usize, old: L, new: L) -> Result<()>;
    /// Replaces `cells` by the next ones whose labels are final, unless none is left.
    fn take(&mut self, labels: &[L], cells: &mut Vec<u32>) -> bool;
}

struct Buckets<S> {
    scale: S,
    /// The inverse of a bucket's width.
    density: f64,
    ring: Vec<Vec<u32>>,
    next: usize,
    waiting: usize,
}

impl<S: Scale> Buckets<S> {
    #[inline(always)]
    fn bucket(&self, label: S::Label) -> usize {
        (self.scale.approximate(label) * self.density) as i64 as usize & (self.ring.len() - 1)
    }
}

impl<S: Scale> Queue<S::Label> for Buckets<S> {
    #[inline(always)]
    fn offer(&mut self, cell: usize, old: S::Label, new: S::Label) -> Result<()> {
        let bucket = self.bucket(new);
        if old != S::Label::NONE && self.bucket(old) == bucket {
            return Ok(());
        }
        self.waiting += 1;
        push(&mut self.ring[bucket], cell as u32)
    }

    #[inline(always)]
    fn take(&mut self, labels: &[S::Label], cells: &mut Vec<u32>) -> bool {
        cells.clear();
        while cells.is_empty() && self.waiting > 0 {
            let bucket = self.next;
            self.next = (bucket + 1) & (self.ring.len() - 1);
            std::mem::swap(cells, &mut self.ring[bucket]);
            self.waiting -= cells.len();
            let mut kept = 0;
            for place in 0..cells.len() {
                cells[kept] = cells[place];
                kept += usize::from(self.bucket(labels[cells[place] as usize]) == bucket);
            }
            cells.truncate(kept);
        }
        !cells.is_empty()
    }
}

impl<L: Word> Queue<L> for BinaryHeap<Reverse<(L, u32)>> {
    #[inline(always)]
    fn offer(&mut self, cell: usize, _: L, new: L) -> Result<()> {
        self.try_reserve(1).map_err(|_| out_of_memory())?;
        self.push(Reverse((new, cell as u32)));
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, labels: &[L], cells: &mut Vec<u32>) -> bool {
        let mut entries = std::iter::from_fn(|| self.pop());
        cells.clear();
        cells.extend(entries.find_map(|Reverse((label, cell))| (labels[cell as usize] == label).then_some(cell)));
        !cells.is_empty()
    }
}

/// Writes each cell's distance to the goals or, if `IS_OUTWARD`, from them. Returns how many cells it expanded.
/// `exits` has the steps that walls allow.
pub fn label<S: Scale, const IS_OUTWARD: bool>(
    scale: S,
    task: Task,
    exits: &[u8],
    labels: &mut [S::Label],
) -> Result<usize> {
    let (least, most) = cost_range(task.terrain);
    let density = 1.0 / (WIDTH * least);
    // A diagonal is under 1.5 times as dear, and the ring has room to spare at both ends.
    let buckets = 1.5 * most * density + 3.0;
    if buckets < MOST_BUCKETS.min(labels.len() as f64) && least.is_normal() {
        let ring = vec![Vec::new(); (buckets as usize).next_power_of_two()];
        search::<S, IS_OUTWARD>(scale, Buckets { scale, density, ring, next: 0, waiting: 0 }, task, exits, labels)
    } else {
        search::<S, IS_OUTWARD>(scale, BinaryHeap::new(), task, exits, labels)
    }
}

fn cost_range(terrain: &Terrain) -> (f64, f64) {
    if terrain.wide.cells.is_empty() {
        return (1.0, terrain.cost_bound().into());
    }
    // In bits, less 1, so that a wall is the greatest.
    let widen =
        |(least, most): (u64, u64), cost: &f64| (least.min(cost.to_bits().wrapping_sub(1)), most.max(cost.to_bits()));
    let (least, most) = terrain.wide.cells.iter().fold((u64::MAX, 0), widen);
    (f64::from_bits(least.wrapping_add(1)), f64::from_bits(most))
}

#[inline(never)]
fn search<S: Scale, const IS_OUTWARD: bool>(
    scale: S,
    mut queue: impl Queue<S::Label>,
    Task { terrain, goals, until, limit, observer }: Task,
    exits: &[u8],
    labels: &mut [S::Label],
) -> Result<usize> {
    let steps = terrain.metric().steps();
    let ways: [_; 8] = std::array::from_fn(|way| {
        let step = steps[way % steps.len()];
        (offset(terrain, step), if IS_OUTWARD { step } else { step.opposite() })
    });
    let until = until.map(|cell| terrain.index(cell));
    let cols = terrain.grid.cols();
    labels.fill(S::Label::NONE);
    for goal in goals.iter().filter(|&goal| terrain.grid.is_open(goal)).map(|goal| terrain.index(goal)) {
        labels[goal] = 0.into();
        queue.offer(goal, S::Label::NONE, 0.into())?;
    }
    let mut cells = Vec::new();
    let mut visited = 0;
    while queue.take(labels, &mut cells) {
        let is_past = |&cell: &u32| scale.approximate(labels[cell as usize]) > limit;
        if cells.iter().all(is_past) || until.is_some_and(|until| cells.contains(&(until as u32))) {
            break;
        }
        for (place, cell) in cells.iter().map(|&cell| cell as usize).enumerate() {
            if let Some(later) = cells.get(place + AHEAD).map(|&later| later as usize) {
                prefetch(exits, later);
                for index in [later.wrapping_sub(cols), later, later + cols] {
                    prefetch(labels, index);
                    prefetch(&terrain.wide.cells, index);
                }
            }
            let own = labels[cell];
            for (offset, step) in members(exits[cell]).map(|way| ways[way % 8]) {
                let next = cell.wrapping_add(offset);
                let ends = if IS_OUTWARD { [cell, next] } else { [next, cell] };
                let new = scale.plus(own, terrain, step, ends);
                if new < labels[next] && terrain.may_leave(ends[0], step) {
                    queue.offer(next, std::mem::replace(&mut labels[next], new), new)?;
                }
            }
        }
        if visited % CHECK_EVERY + cells.len() >= CHECK_EVERY {
            observer.check()?;
        }
        visited += cells.len();
    }
    Ok(visited)
}

/// The steps, as places in the metric's, that begin a shortest way from a cell.
pub fn best_ways<S: Scale>(scale: S, terrain: &Terrain, exits: &[u8], labels: &[S::Label], cell: usize) -> u8 {
    let steps = terrain.metric().steps();
    let is_best = |&way: &usize| {
        let next = cell.wrapping_add(offset(terrain, steps[way]));
        labels[next] < labels[cell]
            && terrain.may_leave(cell, steps[way])
            && scale.plus(labels[next], terrain, steps[way], [cell, next]) == labels[cell]
    };
    members(exits[cell]).filter(is_best).fold(0, |ways, way| ways | 1 << way)
}
