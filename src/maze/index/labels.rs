//! The route index: for each cell, its distance to every separator cell of every piece it lies in.
//!
//! A shortest path stays within some smallest piece, and so crosses that piece's separator. Both
//! ends lie in that piece, so the distance is the least sum over the start that their labels share.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::dissect::{Dissection, PARALLEL, Piece};
use super::graph::{Buckets, UNSEEN, Weights, link, spread};
use crate::error::Result;
use crate::event::Progress;
use crate::length::Length;
use crate::maze::grid::Cell;
use crate::maze::search::word::Word;
use crate::maze::terrain::{Metric, Terrain};
use crate::memory::{collect, filled, out_of_memory, zeroed};
use crate::pages::Pages;
use crate::pool;

/// Bytes of each label that are searched for before they are copied in: a cache line.
const STRIPE: usize = 64;

pub struct Labels {
    /// For each cell of the map, its place in the dissection.
    numbers: Vec<u32>,
    /// For each place, and for the end.
    heads: Vec<Head>,
    distances: Pages,
    plan: Plan,
}

#[derive(Clone, Copy, Default)]
struct Head {
    /// Where the label starts.
    start: usize,
    /// The first place of the piece whose separator holds the cell, and of that piece's parent,
    /// each plus 1. The whole map is 0.
    piece: u32,
    parent: u32,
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
        let (moves, diagonals) = (moves as u64, moves as u64 * 3 / 2);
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
        let held = size_of::<u32>() + size_of::<Piece>() + size_of::<Head>();
        (links + held + STRIPE + 8 * pool::threads()) as u64 * open_cells as u64 + 4 * terrain.grid.cells() as u64
    }
}

trait Distance: bytemuck::Pod + Ord + Send + Sync + Into<u64> {
    /// Longer than any shortest path of a map that is planned for this type.
    const FAR: Self;
    fn saturate(length: u64) -> Self;
    fn plus(self, other: Self) -> Self;
}

macro_rules! distance {
    ($type:ty, $far:expr, $plus:ident) => {
        impl Distance for $type {
            const FAR: Self = $far;
            #[inline(always)]
            fn saturate(length: u64) -> Self {
                length.min(Self::FAR.into()) as Self
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.$plus(other)
            }
        }
    };
}
// Vectors have a saturating add only for 16 bits, so the wider types keep a bit to spare.
distance!(u16, u16::MAX, saturating_add);
distance!(u32, u32::MAX / 2, wrapping_add);
distance!(u64, u64::MAX / 2, wrapping_add);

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
        let (heads, (links, numbers)) = (heads(&dissection.pieces)?, link::<N>(terrain, &dissection.cells)?);
        let filler =
            Filler { terrain, dissection, heads: &heads, links: &links, plan, progress, done: AtomicUsize::new(0) };
        match plan.width {
            2 => filler.fill_all::<u16>(0..links.len(), bytemuck::cast_slice_mut(room)),
            4 => filler.fill_all::<u32>(0..links.len(), bytemuck::cast_slice_mut(room)),
            _ => filler.fill_all::<u64>(0..links.len(), bytemuck::cast_slice_mut(room)),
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
        let (mut a, mut b) = (from.piece, to.piece);
        // A piece comes after its parent, so the later of two is never the other's ancestor.
        while a != b {
            (a, b) = (a.min(b), self.heads[a.max(b) as usize - 1].parent);
        }
        let shared = self.heads[a as usize].start - self.heads[a.checked_sub(1)? as usize].start;
        let (all, starts) = (self.distances.bytes(), [from.start, to.start]);
        let sum = match self.plan.width {
            2 => least_sum::<u16>(all, starts, shared),
            4 => least_sum::<u32>(all, starts, shared),
            _ => least_sum::<u64>(all, starts, shared),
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
fn least_sum<T: Distance>(all: &[u8], [from, to]: [usize; 2], shared: usize) -> u64 {
    let all: &[T] = bytemuck::cast_slice(all);
    all[from..][..shared]
        .iter()
        .zip(&all[to..][..shared])
        .fold(T::FAR, |least, (&from, &to)| least.min(from.plus(to)))
        .into()
}

fn heads(pieces: &[Piece]) -> Result<Vec<Head>> {
    let (mut heads, mut place, mut start) = (filled(pieces.len() + 1, Head::default())?, 0, 0);
    // The pieces around this place: each one's end, its number, and the length of its labels.
    let mut around = vec![(usize::MAX, 0, 0)];
    while let Some(piece) = pieces.get(place) {
        while around.pop_if(|(end, ..)| *end <= place).is_some() {}
        let (_, parent, above) = around[around.len() - 1];
        let (number, length) = (place as u32 + 1, above + piece.separator as usize);
        around.push((place + piece.cells as usize, number, length));
        for _ in 0..piece.separator {
            heads[place] = Head { start, piece: number, parent };
            (place, start) = (place + 1, start + length);
        }
    }
    heads[place].start = start;
    Ok(heads)
}

struct Filler<'a, const N: usize> {
    terrain: &'a Terrain,
    dissection: &'a Dissection,
    heads: &'a [Head],
    links: &'a [[u32; N]],
    plan: Plan,
    progress: Progress<'a>,
    done: AtomicUsize,
}

/// What one thread needs to search a piece. Only the buffers of the map's kind of search are used.
#[derive(Default)]
struct Buffers {
    depths: Vec<u32>,
    queue: Vec<u32>,
    lengths: Vec<u64>,
    buckets: Buckets,
}

impl<const N: usize> Filler<'_, N> {
    /// Splits off the labels of a run of cells.
    fn split_off<'a, T>(&self, labels: &mut &'a mut [T], run: &Range<usize>) -> &'a mut [T] {
        labels.split_off_mut(..self.heads[run.end].start - self.heads[run.start].start).expect("each cell has a label")
    }

    /// Fills the labels of the pieces that follow each other in `run`.
    fn fill_all<T: Distance>(&self, mut run: Range<usize>, mut labels: &mut [T]) -> Result<()> {
        let mut large = Vec::new();
        while !run.is_empty() {
            let piece = run.start..run.start + self.dissection.pieces[run.start].cells as usize;
            let labels = self.split_off(&mut labels, &piece);
            run.start = piece.end;
            if piece.len() >= PARALLEL { large.push((piece, labels)) } else { self.fill(piece, labels)? }
        }
        if large.is_empty() {
            Ok(())
        } else {
            large.into_par_iter().try_for_each(|(piece, labels)| self.fill(piece, labels))
        }
    }

    fn fill<T: Distance>(&self, piece: Range<usize>, mut labels: &mut [T]) -> Result<()> {
        let separator = piece.start..piece.start + self.dissection.pieces[piece.start].separator as usize;
        // A lone cell is 0 from itself, which its label says already.
        if piece.len() > 1 {
            self.fill_columns(&piece, separator.len(), labels)?;
        }
        self.split_off(&mut labels, &separator);
        self.fill_all(separator.end..piece.end, labels)
    }

    /// Writes the distances to a piece's separator into the labels of all its cells.
    fn fill_columns<T: Distance>(&self, piece: &Range<usize>, separator: usize, labels: &mut [T]) -> Result<()> {
        let (first, count, stripe) = (piece.start, piece.len(), separator.min(STRIPE / size_of::<T>()));
        let above = self.heads[first + 1].start - self.heads[first].start - separator;
        let local = |link: u32| link.wrapping_sub(first as u32).min(count as u32);
        let links = collect(self.links[piece.clone()].iter().map(|links| links.map(local)))?;
        let costly = if self.plan.weights == Weights::Costs { &self.dissection.cells[piece.clone()] } else { &[] };
        let costs = collect(
            costly.iter().map(|&cell| self.terrain.cost(cell as usize)).chain((!costly.is_empty()).then_some(1)),
        )?;
        let (mut columns, mut buffers) = (zeroed::<T>(stripe * count)?, Buffers::default());
        for start in (0..separator).step_by(stripe) {
            let columns = &mut columns[..stripe.min(separator - start) * count];
            let search =
                |buffers: &mut Buffers, (source, column)| self.search(buffers, &links, &costs, start + source, column);
            let copy = |columns: &[T], run: Range<usize>, labels: &mut [T]| {
                for cell in run.clone() {
                    let label = &mut labels[self.heads[cell].start - self.heads[run.start].start + above + start..];
                    label
                        .iter_mut()
                        .zip(columns[cell - first..].iter().step_by(count))
                        .for_each(|(item, &length)| *item = length);
                }
            };
            if count < PARALLEL {
                columns.chunks_mut(count).enumerate().try_for_each(|column| search(&mut buffers, column))?;
                copy(columns, piece.clone(), labels);
                continue;
            }
            columns.par_chunks_mut(count).enumerate().try_for_each_init(Buffers::default, search)?;
            let (runs, mut rest) =
                (piece.clone().step_by(PARALLEL).map(|cell| cell..piece.end.min(cell + PARALLEL)), &mut *labels);
            let runs: Vec<_> = runs.map(|run| (self.split_off(&mut rest, &run), run)).collect();
            runs.into_par_iter().for_each(|(labels, run)| copy(columns, run, labels));
            self.progress.report(self.done.fetch_add(columns.len(), Relaxed) + columns.len())?;
        }
        Ok(())
    }

    fn search<T: Distance>(
        &self,
        buffers: &mut Buffers,
        links: &[[u32; N]],
        costs: &[u8],
        source: usize,
        column: &mut [T],
    ) -> Result<()> {
        self.progress.check()?;
        let Buffers { depths, queue, lengths, buckets } = buffers;
        if self.plan.weights == Weights::Unit {
            if depths.is_empty() {
                (*depths, *queue) = (zeroed(links.len() + 1)?, zeroed(links.len() + 1)?);
            }
            depths.fill(UNSEEN);
            spread(links, source as u32, depths, queue);
            column.iter_mut().zip(depths).for_each(|(item, depth)| *item = T::saturate((*depth).into()));
        } else {
            if lengths.is_empty() {
                *lengths = zeroed(links.len() + 1)?;
            }
            buckets.spread(links, self.plan.weights, costs, source, lengths)?;
            column.iter_mut().zip(lengths).for_each(|(item, length)| *item = T::saturate(*length));
        }
        Ok(())
    }
}
