//! Counts of what a run has answered.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub solved: u64,
    pub unsolvable: u64,
    pub unknown: u64,
    pub bad: u64,
    /// Mazes and routes whose start or goal is a wall.
    pub blocked: u64,
    /// Records that a shortcut took.
    pub regular: u64,
    /// Filled only when it is asked for.
    pub distances: BTreeMap<u32, u64>,
    /// Checked answers, by verdict.
    pub verdicts: [u64; 7],
}

impl Tally {
    pub fn records(&self) -> u64 {
        self.solved + self.unsolvable + self.unknown + self.bad
    }

    #[inline]
    pub fn count(&mut self, distance: Option<u32>, keeps_distances: bool) {
        self.solved += u64::from(distance.is_some());
        self.unsolvable += u64::from(distance.is_none());
        if keeps_distances && let Some(distance) = distance {
            *self.distances.entry(distance).or_default() += 1;
        }
    }

    pub fn add(&mut self, other: Self) {
        self.solved += other.solved;
        self.unsolvable += other.unsolvable;
        self.unknown += other.unknown;
        self.bad += other.bad;
        self.blocked += other.blocked;
        self.regular += other.regular;
        other.distances.into_iter().for_each(|(distance, count)| *self.distances.entry(distance).or_default() += count);
        self.verdicts.iter_mut().zip(other.verdicts).for_each(|(count, more)| *count += more);
    }
}
