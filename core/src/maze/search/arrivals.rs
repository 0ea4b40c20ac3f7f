//! Dial's search with four neighbours, where a cell's first label is final.
//!
//! It never reads a label. The cells of a bucket send an *arrival* down each of their ways, and the
//! first to reach a cell marks it. Sending, marking and filing are a loop each, with no branch: in
//! one loop the place of every store would hang on the last load, and no two loads would overlap.

use super::lattice::EXITS;
use super::task::{CHECK_EVERY, Task};
use super::word::Word;
use crate::moves::Direction;
use crate::report::Result;
use crate::system::memory::{push, reserve};

/// Set beside a cell's exits once it has its label.
const REACHED: u8 = 16;
/// A cell is filed at most 255 buckets ahead.
const RING: usize = 256;
/// Cells that send at once.
const ROUND: usize = 512;
/// An entry is a cell, above a byte with its ways onward and `REACHED`.
const CELL_SHIFT: u32 = 8;
const CELL: u64 = u64::MAX << CELL_SHIFT;

#[derive(Default)]
pub struct Arrivals {
    buckets: Vec<Vec<u64>>,
    arrivals: Vec<u64>,
}

/// For each set of ways, what they add to a cell. An arrival keeps every flag but the way back.
fn steps(cols: usize) -> [[u64; 4]; 16] {
    let mut steps = [[0; 4]; 16];
    for ways in 1..16usize {
        let way = Direction::ALL[ways.trailing_zeros() as usize];
        let offset = [cols as isize, -1, 1, -(cols as isize)][way as usize];
        let kept = REACHED | (EXITS ^ 1 << way.opposite() as u8);
        let [second, third, fourth, _] = steps[ways & (ways - 1)];
        steps[ways] = [(offset as u64) << CELL_SHIFT | u64::from(kept), second, third, fourth];
    }
    steps
}

#[inline(always)]
fn cell_of(entry: u64) -> usize {
    (entry >> CELL_SHIFT) as usize
}

/// Writes the arrivals of `senders`, and returns how many.
#[inline(always)]
fn send(senders: &[u64], steps: &[[u64; 4]; 16], arrivals: &mut [u64]) -> usize {
    let mut count = 0;
    for &sender in senders {
        let ways = usize::from(sender as u8 & EXITS);
        arrivals[count..count + 4].copy_from_slice(&steps[ways].map(|step| step.wrapping_add(sender & CELL)));
        count += ways.count_ones() as usize;
    }
    count
}

/// Marks the cells, and keeps the arrivals that were the first at theirs.
#[inline(always)]
fn keep_first<'a>(arrivals: &'a mut [u64], exits: &mut [u8]) -> &'a [u64] {
    for arrival in arrivals.iter_mut() {
        let state = &mut exits[cell_of(*arrival)];
        *arrival &= CELL | u64::from(*state);
        *state |= REACHED;
    }
    let mut count = 0;
    for place in 0..arrivals.len() {
        let arrival = arrivals[place];
        arrivals[count] = arrival;
        count += usize::from(arrival as u8 & REACHED == 0);
    }
    &arrivals[..count]
}

impl Arrivals {
    /// Labels the cells, which must all be at `W::NONE`. Returns how many it visited, or `None` if the
    /// lengths are too long for these words.
    #[inline(always)]
    pub fn run<W: Word>(&mut self, task: Task, exits: &mut [u8], labels: &mut [W]) -> Result<Option<usize>> {
        let Task { terrain, goals, until, observer } = task;
        self.arrivals.resize(4 * ROUND, 0);
        self.buckets.resize_with(RING, Vec::new);
        for bucket in &mut self.buckets {
            bucket.clear();
        }
        let steps = steps(terrain.grid.cols());
        let until = until.map(|cell| terrain.index(cell));
        let mut filed = 0;
        let mut visited = 0;
        let mut next_check = CHECK_EVERY;
        for goal in goals.iter().filter(|&goal| terrain.grid.is_open(goal)).map(|goal| terrain.index(goal)) {
            let entry = (goal as u64) << CELL_SHIFT | u64::from(exits[goal]);
            push(&mut self.buckets[usize::from(terrain.cost(goal))], entry)?;
            labels[goal] = W::from(0);
            exits[goal] |= REACHED;
            filed += 1;
        }
        // Without costs two buckets take turns, and the rest of the ring stays cold.
        let last = if terrain.costs.is_empty() { 1 } else { RING - 1 };
        let mut label = W::from(0);
        let mut current = 0;
        while visited < filed {
            label = label + W::from(1);
            current += 1;
            if self.buckets[current & last].is_empty() {
                continue;
            }
            if until.is_some_and(|until| exits[until] & REACHED != 0) {
                break;
            }
            if label.low() > W::LONGEST[0] {
                return Ok(None);
            }
            let mut bucket = std::mem::take(&mut self.buckets[current & last]);
            for senders in bucket.chunks(ROUND) {
                let count = send(senders, &steps, &mut self.arrivals);
                let first = keep_first(&mut self.arrivals[..count], exits);
                for &entry in first.iter() {
                    labels[cell_of(entry)] = label;
                }
                if terrain.costs.is_empty() {
                    let next = &mut self.buckets[(current + 1) & last];
                    reserve(next, next.len() + first.len())?;
                    next.extend_from_slice(first);
                } else {
                    for &entry in first {
                        push(&mut self.buckets[(current + usize::from(terrain.costs[cell_of(entry)])) & last], entry)?;
                    }
                }
                filed += first.len();
            }
            visited += bucket.len();
            bucket.clear();
            self.buckets[current & last] = bucket;
            if visited >= next_check {
                next_check += CHECK_EVERY;
                observer.check()?;
            }
        }
        Ok(Some(visited))
    }
}
