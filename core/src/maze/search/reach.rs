//! Every cell within a limit of a start, by Dijkstra's search on the square that the limit allows.

use super::word::Word;
use crate::maze::grid::Cell;
use crate::maze::rules::Metric;
use crate::maze::terrain::Terrain;
use crate::moves::{Length, Step};
use crate::report::{Error, Observer, Result};
use crate::system::memory::{push, reserve, resize};
use crate::vector::bits::members;

/// A step costs at most 255 × √2, so no cell waits further ahead.
const RING: usize = 512;
const CHECK_EVERY: u64 = 256;

#[derive(Default)]
pub struct Reach {
    labels: Vec<u64>,
    /// The cells that wait, by the whole part of their length.
    buckets: Vec<Vec<[u32; 2]>>,
}

impl Reach {
    pub fn bytes(&self) -> usize {
        self.labels.capacity() * size_of::<u64>()
    }

    /// From an open cell, in reading order.
    #[inline(always)]
    pub fn cells(
        &mut self,
        terrain: &Terrain,
        start: Cell,
        limit: f64,
        observer: &Observer,
    ) -> Result<Vec<(Cell, Length)>> {
        let is_octile = terrain.metric() == Metric::Octile;
        // One more than the limit, so that every neighbour of a cell within it has a label.
        let radius = (limit as usize).saturating_add(1);
        let span = |at: usize, length: usize| at.saturating_sub(radius)..at.saturating_add(radius).min(length - 1) + 1;
        let (rows, cols) = (span(start.0, terrain.grid.rows()), span(start.1, terrain.grid.cols()));
        let place = |(row, col): Cell| (row - rows.start) * cols.len() + col - cols.start;
        let weights = if is_octile { [u64::STRAIGHT, u64::DIAGONAL] } else { [1; 2] };
        let is_within =
            |label: u64| label.floor(is_octile) + 1 < limit as u64 || label.decode(is_octile).to_f64() <= limit;

        // After a failure the buckets may not be empty, so they go back only after a success.
        let mut buckets = std::mem::take(&mut self.buckets);
        buckets.resize_with(RING, Vec::new);
        self.labels.clear();
        resize(&mut self.labels, rows.len() * cols.len(), u64::NONE)?;
        self.labels[place(start)] = 0;
        push(&mut buckets[0], [start.0 as u32, start.1 as u32])?;
        let mut waiting = 1;
        let mut current = 0;
        let mut count = 0;
        while waiting > 0 {
            while let Some([row, col]) = buckets[current as usize % RING].pop() {
                waiting -= 1;
                let cell = (row as usize, col as usize);
                let label = self.labels[place(cell)];
                if label.floor(is_octile) != current {
                    continue;
                }
                count += 1;
                for step in members(terrain.exits(cell)).map(|step| Step::ALL[step]) {
                    let next = step.after(cell);
                    let new =
                        label + u64::from(terrain.cost(terrain.index(next))) * weights[usize::from(step.is_diagonal())];
                    if new < self.labels[place(next)] && is_within(new) {
                        self.labels[place(next)] = new;
                        waiting += 1;
                        push(&mut buckets[new.floor(is_octile) as usize % RING], [next.0 as u32, next.1 as u32])?;
                    }
                }
            }
            current += 1;
            if current % CHECK_EVERY == 0 {
                observer.check()?;
            }
            if current > u64::LONGEST[usize::from(is_octile)] {
                return Err(Error::limit("an octile length is past the limit of 10^9 for a reach"));
            }
        }
        self.buckets = buckets;

        let mut reached = Vec::new();
        reserve(&mut reached, count)?;
        for (row, labels) in rows.clone().zip(self.labels.chunks(cols.len())) {
            reached.extend(
                cols.clone().zip(labels).filter_map(|(col, label)| Some(((row, col), label.length(is_octile)?))),
            );
        }
        Ok(reached)
    }
}
