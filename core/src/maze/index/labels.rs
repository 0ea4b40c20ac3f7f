//! The route index, a hub labelling (Cohen, Halperin, Kaplan and Zwick, 2003). A cell's label has a distance to
//! every separator cell of every region of the nested dissection that it lies in.
//!
//! It is the distance by paths that keep to that separator cell and later places. The earliest cell
//! of a shortest path is in the separator of a region that holds the whole path, so the length is the
//! least sum over the start that the labels of its ends share.

use std::ops::Range;

use bytemuck::cast_slice;

use super::dissect::{Dissection, Region};
use super::distance::{Distance, least_sum};
use super::fill::Filler;
use super::graph::{Weights, link};
use super::heads::{Head, Words, heads};
use crate::maze::grid::Cell;
use crate::maze::rules::Metric;
use crate::maze::search::word::Word;
use crate::maze::terrain::Terrain;
use crate::moves::Length;
use crate::report::{Progress, Result};
use crate::system::Pages;
use crate::system::memory::{collect, out_of_memory};
use crate::table::Table;

/// Bytes for each cell that are allowed for the shortcuts of the fronts in work.
const FRONTS: usize = 64;

pub struct Labels {
    pub(super) store: Store,
    pub(super) plan: Plan,
}

pub(super) enum Store {
    Built {
        numbers: Vec<u32>,
        heads: Vec<Words>,
        distances: Pages,
    },
    /// The bytes of each part among the table's entries. Only the distances are still to be checked.
    Mapped {
        table: Table,
        numbers: Range<usize>,
        heads: Range<usize>,
        distances: Range<usize>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Parts<'a> {
    /// For each cell of the map, its place in the dissection.
    pub numbers: &'a [u32],
    pub heads: &'a [Words],
    pub distances: &'a [u8],
}

/// How a map's distances are held.
#[derive(Clone, Copy)]
pub struct Plan {
    weights: Weights,
    /// Bytes in each.
    pub width: usize,
    /// The bound on the moves of a path that it was made for.
    pub(super) moves: u64,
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
            _ if !terrain.has_usual_rules() => return None,
            (Metric::Octile, Some(_)) => return None,
            (Metric::Octile, None) if diagonals < u32::LONGEST[1] => {
                (Weights::Octile(u32::STRAIGHT.into(), u32::DIAGONAL.into()), 4)
            }
            (Metric::Octile, None) => (Weights::Octile(u64::STRAIGHT, u64::DIAGONAL), 8),
            (_, Some(costs)) => (Weights::Costs, width(moves * 2 * u64::from(costs.iter().copied().max()?) + 1)),
            (_, None) => (Weights::Unit, width(moves + 1)),
        };
        Some(Self { weights, width, moves })
    }

    /// The most bytes that cutting and labelling need, besides the distances.
    pub fn overhead(terrain: &Terrain, open_cells: usize) -> u64 {
        let links = 2 * size_of::<u32>() * terrain.metric().steps().len();
        let held = size_of::<u32>() + size_of::<Region>() + size_of::<Head>();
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
        let heads = heads(&dissection.regions)?;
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
        Ok(Self {
            store: Store::Built { numbers, heads: collect(heads.into_iter().map(Head::words))?, distances },
            plan,
        })
    }

    /// The bytes of the distances.
    pub fn bytes(&self) -> usize {
        self.parts().heads.last().map_or(0, |&end| Head::of(end).start * self.plan.width)
    }

    #[inline(always)]
    pub(super) fn parts(&self) -> Parts<'_> {
        match &self.store {
            Store::Built { numbers, heads, distances } => Parts { numbers, heads, distances: distances.bytes() },
            Store::Mapped { table, numbers, heads, distances } => {
                let all = table.unchecked_entries();
                Parts {
                    numbers: cast_slice(&all[numbers.clone()]),
                    heads: cast_slice(&all[heads.clone()]),
                    distances: &all[distances.clone()],
                }
            }
        }
    }

    /// Both cells must be open. It fails where a file is damaged.
    #[inline(always)]
    pub fn length(&self, terrain: &Terrain, from: Cell, to: Cell) -> Result<Option<Length>> {
        let Parts { numbers, heads, distances: all } = self.parts();
        let head = |place: u32| Head::of(heads[place as usize]);
        let ends = [terrain.index(from), terrain.index(to)];
        let [from, to] = ends.map(|cell| head(numbers[cell]));
        let (mut a, mut b) = (from.region, to.region);
        // A region comes after its parent, so the later of two is never the other's ancestor.
        while a != b {
            (a, b) = (a.min(b), head(a.max(b) - 1).parent);
        }
        if a == 0 {
            return Ok(None);
        }
        let shared = head(a).start - head(a - 1).start;
        let starts = [from.start, to.start];
        if let Store::Mapped { table, distances, .. } = &self.store {
            for start in starts.map(|start| distances.start + start * self.plan.width) {
                table.check_entries(start..start + shared * self.plan.width)?;
            }
        }
        let sum = match self.plan.width {
            2 => shortest::<u16>(all, starts, shared),
            4 => shortest::<u32>(all, starts, shared),
            _ => shortest::<u64>(all, starts, shared),
        };
        Ok(match self.plan.weights {
            Weights::Unit => Some(Length::of(sum)),
            Weights::Costs => {
                Some(Length::of((sum + u64::from(terrain.cost(ends[1])) - u64::from(terrain.cost(ends[0]))) / 2))
            }
            Weights::Octile(..) if self.plan.width == 4 => (sum as u32).length(true),
            Weights::Octile(..) => sum.length(true),
        })
    }
}

#[inline(always)]
fn shortest<T: Distance>(all: &[u8], [from, to]: [usize; 2], shared: usize) -> u64 {
    let all: &[T] = cast_slice(all);
    least_sum(&all[from..][..shared], &all[to..][..shared]).into()
}
