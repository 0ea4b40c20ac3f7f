//! The route index: for each cell, its distance to every separator cell of every piece it lies in.
//!
//! A shortest path stays within some smallest piece, and so crosses that piece's separator. Both
//! ends lie in that piece, so the distance is the least sum over the start that their labels share.

use std::ops::Range;

use rayon::prelude::*;

use super::dissect::{Dissection, PARALLEL, Piece, spread};
use super::grid::{Cell, Grid};
use crate::direction::Direction;

/// Separator cells searched from before their distances are copied into the labels.
const COLUMNS: usize = 64;

pub(super) struct Labels {
    cols: usize,
    /// For each cell of the map, its number. A piece's cells are numbered in one run.
    numbers: Vec<u32>,
    /// For each number, where its label starts and the piece whose separator holds it.
    cells: Vec<(usize, u32)>,
    /// For each piece, its parent and the length of a label down to its separator.
    pieces: Vec<(u32, u32)>,
    distances: Distances,
}

enum Distances {
    /// Saturating, which is exact while no shortest path has 65,535 moves.
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

trait Distance: Copy + Default + Ord + Send + Sync + Into<u32> {
    const MAX: Self;
    fn saturate(depth: u32) -> Self;
    fn plus(self, other: Self) -> Self;
}

macro_rules! distance {
    ($type:ty) => {
        impl Distance for $type {
            const MAX: Self = <$type>::MAX;
            fn saturate(depth: u32) -> Self {
                Self::try_from(depth).unwrap_or(Self::MAX)
            }
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }
        }
    };
}
distance!(u16);
distance!(u32);

/// Where a piece's cells are among the numbers; its separator comes first.
struct Span {
    cells: Range<usize>,
    /// Its separator's place within a label.
    columns: Range<usize>,
    parts: Vec<Span>,
}

impl Labels {
    /// Bytes for each distance in the labels.
    pub fn width(dissection: &Dissection) -> usize {
        if dissection.longest < usize::from(u16::MAX) { 2 } else { 4 }
    }

    /// Returns `None` if the memory cannot be had.
    pub fn new(grid: &Grid, dissection: &Dissection, progress: &(dyn Fn(usize) + Sync)) -> Option<Self> {
        let numbers = vec![u32::MAX; grid.cells()];
        let mut labels = Self {
            cols: grid.cols(),
            numbers,
            cells: Vec::new(),
            pieces: Vec::new(),
            distances: Distances::Narrow(Vec::new()),
        };
        let (mut places, mut length) = (Vec::new(), 0);
        let whole = labels.number(&dissection.whole, (0, 0), &mut places, &mut length);
        labels.cells.push((length, 0));
        let number = |cell: Option<Cell>| cell.map_or(u32::MAX, |(row, col)| labels.numbers[row * grid.cols() + col]);
        let links: Vec<[u32; 4]> =
            places.par_iter().map(|&cell| Direction::ALL.map(|direction| number(grid.step(cell, direction)))).collect();
        let filler = Filler { cells: &labels.cells, links: &links, progress };
        labels.distances = match Self::width(dissection) {
            2 => Distances::Narrow(filler.all(&whole, length)?),
            _ => Distances::Wide(filler.all(&whole, length)?),
        };
        Some(labels)
    }

    fn number(
        &mut self,
        piece: &Piece,
        (parent, above): (u32, u32),
        places: &mut Vec<Cell>,
        length: &mut usize,
    ) -> Span {
        let (first, id, end) = (places.len(), self.pieces.len() as u32, above + piece.separator.len() as u32);
        self.pieces.push((parent, end));
        for (row, col) in piece.separator.iter().map(|&(row, col)| (row as usize, col as usize)) {
            self.numbers[row * self.cols + col] = places.len() as u32;
            places.push((row, col));
            self.cells.push((*length, id));
            *length += end as usize;
        }
        let parts = piece.parts.iter().map(|part| self.number(part, (id, end), places, length)).collect();
        Span { cells: first..places.len(), columns: above as usize..end as usize, parts }
    }

    /// Both cells must be open.
    #[inline]
    pub fn distance(&self, from: Cell, to: Cell) -> Option<u32> {
        let [(from, mut a), (to, mut b)] =
            [from, to].map(|(row, col)| self.cells[self.numbers[row * self.cols + col] as usize]);
        // A piece is numbered after its parent, so the later of two is never the other's ancestor.
        while a != b {
            (a, b) = (a.min(b), self.pieces[a.max(b) as usize].0);
        }
        let shared = self.pieces[a as usize].1 as usize;
        (shared > 0).then(|| match &self.distances {
            Distances::Narrow(all) => least_sum(&all[from..][..shared], &all[to..][..shared]),
            Distances::Wide(all) => least_sum(&all[from..][..shared], &all[to..][..shared]),
        })
    }
}

#[inline]
fn least_sum<T: Distance>(from: &[T], to: &[T]) -> u32 {
    from.iter().zip(to).fold(T::MAX, |least, (&from, &to)| least.min(from.plus(to))).into()
}

struct Filler<'a> {
    cells: &'a [(usize, u32)],
    links: &'a [[u32; 4]],
    progress: &'a (dyn Fn(usize) + Sync),
}

impl Filler<'_> {
    fn all<T: Distance>(&self, whole: &Span, length: usize) -> Option<Vec<T>> {
        // Asked for first, because `vec!` aborts where it fails; but only `vec!` leaves pages untouched.
        Vec::<T>::new().try_reserve_exact(length).ok()?;
        let mut labels = vec![T::default(); length];
        self.fill(whole, &mut labels);
        Some(labels)
    }

    /// Splits the labels of adjacent runs of cells.
    fn split<'a, T>(
        &self,
        mut labels: &'a mut [T],
        runs: impl DoubleEndedIterator<Item = Range<usize>>,
    ) -> Vec<&'a mut [T]> {
        let length = |run: Range<usize>| self.cells[run.end].0 - self.cells[run.start].0;
        let mut parts: Vec<_> =
            runs.rev().filter_map(|run| labels.split_off_mut(labels.len() - length(run)..)).collect();
        parts.reverse();
        parts
    }

    /// `labels` are those of the span's cells.
    fn fill<T: Distance>(&self, span: &Span, labels: &mut [T]) {
        let (first, count) = (span.cells.start, span.cells.len());
        let local = |link: u32| link.wrapping_sub(first as u32).min(count as u32);
        let links: Vec<[u32; 4]> = self.links[span.cells.clone()].iter().map(|links| links.map(local)).collect();
        let buffers = || (vec![0; count + 1], vec![0; count + 1]);
        let search = |(depths, queue): &mut (Vec<u32>, Vec<u32>), source: usize| -> Vec<T> {
            depths.fill(u32::MAX);
            spread(&links, source as u32, depths, queue);
            depths.iter().map(|&depth| T::saturate(depth)).collect()
        };
        for start in (0..span.columns.len()).step_by(COLUMNS) {
            let sources = start..span.columns.len().min(start + COLUMNS);
            let copy = |columns: &[Vec<T>], run: Range<usize>, labels: &mut [T]| {
                for cell in run.clone() {
                    let label =
                        &mut labels[self.cells[cell].0 - self.cells[run.start].0 + span.columns.start + start..];
                    label.iter_mut().zip(columns).for_each(|(distance, column)| *distance = column[cell - first]);
                }
            };
            if count < PARALLEL {
                let mut buffers = buffers();
                copy(
                    &sources.map(|source| search(&mut buffers, source)).collect::<Vec<_>>(),
                    span.cells.clone(),
                    labels,
                );
                continue;
            }
            let columns: Vec<Vec<T>> = sources.into_par_iter().map_init(buffers, search).collect();
            let runs: Vec<_> =
                span.cells.clone().step_by(PARALLEL).map(|cell| cell..span.cells.end.min(cell + PARALLEL)).collect();
            self.split(labels, runs.iter().cloned())
                .into_par_iter()
                .zip(runs)
                .for_each(|(labels, run)| copy(&columns, run, labels));
            (self.progress)(columns.len() * count);
        }
        drop(links);
        let parts = self.split(labels, span.parts.iter().map(|part| part.cells.clone()));
        if count < PARALLEL {
            parts.into_iter().zip(&span.parts).for_each(|(labels, part)| self.fill(part, labels));
        } else {
            parts.into_par_iter().zip(&span.parts).for_each(|(labels, part)| self.fill(part, labels));
        }
    }
}
