//! Counts of what a run has answered.

use std::collections::{BTreeMap, BTreeSet};

use fewest_core::Message;
use fewest_core::Verdict;

/// A run says no more different doubts than this.
const MOST_DOUBTS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub solved: u64,
    pub unsolvable: u64,
    pub unknown: u64,
    pub bad: u64,
    /// Mazes and routes whose start or goal is a wall.
    pub blocked: u64,
    /// Those of them that have two gaps in their outer wall.
    pub gapped: u64,
    /// Mazes with thin walls.
    pub thin: u64,
    /// Mazes that were pictures.
    pub pictures: u64,
    /// Records that a shortcut took.
    pub regular: u64,
    /// Filled only when it is asked for.
    pub distances: BTreeMap<u64, u64>,
    /// Checked answers, by file and then by verdict.
    pub verdicts: Vec<[u64; Verdict::ALL.len()]>,
    /// Doubtful choices, each to be said once.
    pub doubts: BTreeSet<Message>,
}

impl Tally {
    pub fn records(&self) -> u64 {
        self.solved + self.unsolvable + self.unknown + self.bad
    }

    #[inline]
    pub fn count(&mut self, distance: Option<u64>, keeps_distances: bool) {
        self.solved += u64::from(distance.is_some());
        self.unsolvable += u64::from(distance.is_none());
        if keeps_distances && let Some(distance) = distance {
            *self.distances.entry(distance).or_default() += 1;
        }
    }

    #[inline(always)]
    pub fn count_all(&mut self, distances: impl ExactSizeIterator<Item = Option<u64>>, keeps_distances: bool) {
        if keeps_distances {
            for distance in distances {
                self.count(distance, true);
            }
            return;
        }
        let count = distances.len() as u64;
        let solved = distances.flatten().count() as u64;
        self.solved += solved;
        self.unsolvable = self.unsolvable + count - solved;
    }

    #[inline]
    pub fn judged(&mut self, file: usize, verdict: Verdict, count: u64) {
        if self.verdicts.len() <= file {
            self.verdicts.resize(file + 1, Default::default());
        }
        self.verdicts[file][verdict as usize] += count;
    }

    /// Which are kept does not depend on their order.
    #[cold]
    pub fn doubt(&mut self, doubt: impl Into<Message>) {
        if self.doubts.insert(doubt.into()) && self.doubts.len() > MOST_DOUBTS {
            self.doubts.pop_last();
        }
    }

    pub fn add(&mut self, other: Self) {
        self.solved += other.solved;
        self.unsolvable += other.unsolvable;
        self.unknown += other.unknown;
        self.bad += other.bad;
        self.blocked += other.blocked;
        self.gapped += other.gapped;
        self.thin += other.thin;
        self.pictures += other.pictures;
        self.regular += other.regular;
        for (distance, count) in other.distances {
            *self.distances.entry(distance).or_default() += count;
        }
        for (file, counts) in other.verdicts.into_iter().enumerate() {
            for (verdict, count) in Verdict::ALL.into_iter().zip(counts) {
                self.judged(file, verdict, count);
            }
        }
        for doubt in other.doubts.iter() {
            self.doubt(doubt);
        }
    }
}
