//! How many shortest ways there are.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::query::Query;
use super::search::dial::DistanceField;
use crate::moves::Length;
use crate::report::{Observer, Result};

/// Cells between looks at whether the work is cancelled.
const CHECK_EVERY: usize = 1 << 12;

impl Query<'_> {
    /// From all the nearest starts. Each cell hands its count on to those that are nearer to a goal, so only
    /// a front of counts is ever held.
    pub(super) fn count_ways(self, observer: &Observer) -> Result<BigUint> {
        self.with_field(observer, |field| self.count_ways_in(field, observer))
    }

    fn count_ways_in(self, field: DistanceField, observer: &Observer) -> Result<BigUint> {
        let Self { terrain, starts, .. } = self;
        let length = |cell| field.length(terrain.index(cell));
        let least = starts.iter().filter_map(length).min();
        let mut front = BTreeMap::from_iter(
            starts
                .iter()
                .filter(|&start| length(start) == least)
                .filter_map(|start| Some(((least?, start), BigUint::from(1u8)))),
        );
        let mut ways = BigUint::ZERO;
        for done in 0.. {
            let Some(((left, cell), count)) = front.pop_last() else { break };
            if left == Length::default() {
                ways += &count;
            }
            for &step in terrain.metric().steps() {
                let Some(next) = terrain.step(cell, step) else { continue };
                if let Some(rest) = left.minus(terrain.toll(step, next)).filter(|&rest| length(next) == Some(rest)) {
                    *front.entry((rest, next)).or_default() += &count;
                }
            }
            if done % CHECK_EVERY == 0 {
                observer.check()?;
            }
        }
        Ok(ways)
    }
}
