//! Finds the n-th entry of a small full table that lies within some distances, without a scan of the table.

use std::ops::RangeInclusive;

use super::full::Full;

/// Entries from one row of counts to the next.
const BLOCK: usize = 256;
/// No board of up to 10 cells is this far from a goal, and larger tables would need too many rows.
const DISTANCES: usize = 64;
const MOST_ENTRIES: usize = 2_000_000;

/// For each block and for the table's end: how many entries before it are nearer than each distance.
pub struct Strata(Vec<[u32; DISTANCES + 1]>);

impl Full {
    /// `None` if the table is large or damaged.
    pub fn strata(&self) -> Option<&Strata> {
        let count = self.table.header().count;
        let build = || {
            let mut at = [0u32; DISTANCES];
            let mut rows = vec![[0; DISTANCES + 1]];
            for first in (0..count).step_by(BLOCK) {
                for index in first..count.min(first + BLOCK) {
                    *at.get_mut(self.distance_at(index).ok()? as usize)? += 1;
                }
                let mut nearer = [0; DISTANCES + 1];
                (0..DISTANCES).for_each(|distance| nearer[distance + 1] = nearer[distance] + at[distance]);
                rows.push(nearer);
            }
            Some(Strata(rows))
        };
        self.strata.get_or_build(|| (count <= MOST_ENTRIES).then(build)?).as_ref()
    }
}

fn within(nearer: &[u32; DISTANCES + 1], distances: &RangeInclusive<u32>) -> usize {
    let below = |distance: u32| nearer[(distance as usize).min(DISTANCES)];
    (below(distances.end().saturating_add(1)) - below(*distances.start())) as usize
}

impl Strata {
    pub fn count(&self, distances: &RangeInclusive<u32>) -> usize {
        within(&self.0[self.0.len() - 1], distances)
    }

    pub fn greatest(&self) -> u32 {
        (0..DISTANCES as u32).rfind(|&distance| self.count(&(distance..=distance)) > 0).unwrap_or(0)
    }

    /// The index of the entry that so many within `distances` come before. There must be one.
    pub fn select(&self, full: &Full, distances: &RangeInclusive<u32>, before: usize) -> usize {
        let block = self.0.partition_point(|nearer| within(nearer, distances) <= before) - 1;
        let is_within = |&index: &usize| full.distance_at(index).is_ok_and(|distance| distances.contains(&distance));
        let mut matches = (block * BLOCK..full.table.header().count).filter(is_within);
        matches.nth(before - within(&self.0[block], distances)).expect("the counts are of this table")
    }
}
