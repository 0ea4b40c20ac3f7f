//! How many shortest ways there are.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::cell_set::CellSet;
use super::searcher::Searcher;
use super::terrain::Terrain;
use crate::moves::Length;
use crate::report::{Observer, Result};

/// Cells between looks at whether the work is cancelled.
const CHECK_EVERY: usize = 1 << 12;

impl Searcher {
    /// From all the nearest starts. Each cell hands its count on to those that are nearer to a goal, so only
    /// a front of counts is ever held.
    pub(crate) fn count_ways(
        &mut self,
        terrain: &Terrain,
        [starts, goals]: [&CellSet; 2],
        observer: &Observer,
    ) -> Result<BigUint> {
        let field = self.field(terrain, goals, observer)?;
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
