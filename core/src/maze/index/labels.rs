//! The route index: for each cell, a distance to every separator cell of every district it lies in.
//!
//! It is the distance by paths that keep to that separator cell and later places. The earliest cell
//! of a shortest path is in the separator of a district that holds the whole path, so the length is the
//! least sum over the start that the labels of its ends share.

use super::dissect::{Dissection, District};
use super::distance::{Distance, least_sum};
use super::fill::Filler;
use super::graph::{Weights, link};
use super::heads::{Head, heads};
use crate::maze::grid::Cell;
use crate::maze::search::word::Word;
use crate::maze::terrain::{Metric, Terrain};
use crate::moves::Length;
use crate::report::{Progress, Result};
use crate::system::Pages;
use crate::system::memory::out_of_memory;

/// Bytes for each cell that are allowed for the shortcuts of the fronts in work.
const FRONTS: usize = 64;

pub struct Labels {
    /// For each cell of the map, its place in the dissection.
    numbers: Vec<u32>,
    heads: Vec<Head>,
    distances: Pages,
    plan: Plan,
}

/// How a map's distances are held.
#[derive(Clone, Copy)]
pub struct Plan {
    weights: Weights,
    /// Bytes in each.
    pub width: usize,
}

impl Plan {
    /// `None` if no index serves. With costs, an octile diagonal differs from its reverse by more
    /// than the two ends can make up for.
    pub fn new(terrain: &Terrain, moves: usize) -> Option<Self> {
        let width =
            |longest: u64| [2, 4].into_iter().find(|&width| longest < 1 << (8 * width - width / 4)).unwrap_or(8);
        let diagonals = moves as u64 * 3 / 2;
        let moves = moves as u64;
        let (weights, width) = match (terrain.metric(), terrain.costs()) {
            (Metric::Octile, Some(_)) => return None,
            (Metric::Octile, None) if diagonals < u32::LONGEST[1] => {
                (Weights::Octile(u32::STRAIGHT.into(), u32::DIAGONAL.into()), 4)
            }
            (Metric::Octile, None) => (Weights::Octile(u64::STRAIGHT, u64::DIAGONAL), 8),
            (_, Some(costs)) => (Weights::Costs, width(moves * 2 * u64::from(costs.iter().copied().max()?) + 1)),
            (_, None) => (Weights::Unit, width(moves + 1)),
        };
        Some(Self { weights, width })
    }

    /// The most bytes that cutting and labelling need, besides the distances.
    pub fn overhead(terrain: &Terrain, open_cells: usize) -> u64 {
        let links = 2 * size_of::<u32>() * terrain.metric().steps().len();
        let held = size_of::<u32>() + size_of::<District>() + size_of::<Head>();
        (links + held + FRONTS) as u64 * open_cells as u64 + 5 * terrain.grid.cells() as u64
    }
}

impl Labels {
    pub fn new(terrain: &Terrain, dissection: &Dissection, plan: Plan, progress: Progress) -> Result<Self> {
        if terrain.metric() == Metric::Four {
            Self::build::<4>(terrain, dissection, plan, progress)
        } else {
            Self::build::<8>(terrain, dissection, plan, progress)
        }
    }

    fn build<const N: usize>(
        terrain: &Terrain,
        dissection: &Dissection,
        plan: Plan,
        progress: Progress,
    ) -> Result<Self> {
        let mut distances = Pages::default();
        let room = distances.room(dissection.entries.checked_mul(plan.width).ok_or_else(out_of_memory)?)?;
        let heads = heads(&dissection.districts)?;
        let (links, numbers) = link::<N>(terrain, &dissection.cells)?;
        let filler = Filler {
            terrain,
            dissection,
            heads: &heads,
            links: &links,
            weights: plan.weights,
            progress,
            done: 0.into(),
        };
        match plan.width {
            2 => filler.fill::<u16>(bytemuck::cast_slice_mut(room)),
            4 => filler.fill::<u32>(bytemuck::cast_slice_mut(room)),
            _ => filler.fill::<u64>(bytemuck::cast_slice_mut(room)),
        }?;
        Ok(Self { numbers, heads, distances, plan })
    }

    pub fn bytes(&self) -> usize {
        self.heads[self.heads.len() - 1].start * self.plan.width
    }

    /// Both cells must be open.
    #[inline(always)]
    pub fn length(&self, terrain: &Terrain, from: Cell, to: Cell) -> Option<Length> {
        let ends = [terrain.index(from), terrain.index(to)];
        let [from, to] = ends.map(|cell| self.heads[self.numbers[cell] as usize]);
        let (mut a, mut b) = (from.district, to.district);
        // A district comes after its parent, so the later of two is never the other's ancestor.
        while a != b {
            (a, b) = (a.min(b), self.heads[a.max(b) as usize - 1].parent);
        }
        let shared = self.heads[a as usize].start - self.heads[a.checked_sub(1)? as usize].start;
        let all = self.distances.bytes();
        let starts = [from.start, to.start];
        let sum = match self.plan.width {
            2 => shortest::<u16>(all, starts, shared),
            4 => shortest::<u32>(all, starts, shared),
            _ => shortest::<u64>(all, starts, shared),
        };
        match self.plan.weights {
            Weights::Unit => Some(Length::of(sum)),
            Weights::Costs => {
                Some(Length::of((sum + u64::from(terrain.cost(ends[1])) - u64::from(terrain.cost(ends[0]))) / 2))
            }
            Weights::Octile(..) if self.plan.width == 4 => (sum as u32).length(true),
            Weights::Octile(..) => sum.length(true),
        }
    }
}

#[inline(always)]
fn shortest<T: Distance>(all: &[u8], [from, to]: [usize; 2], shared: usize) -> u64 {
    let all: &[T] = bytemuck::cast_slice(all);
    least_sum(&all[from..][..shared], &all[to..][..shared]).into()
}
