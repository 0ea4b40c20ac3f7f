//! How Dial's search expands the cells of a bucket. Neither way has a branch on a wall or a label, since in a
//! maze it would be guessed wrong every few cells.

use super::exits::offset;
use super::lattice::EXITS;
use super::word::Word;
use crate::maze::rules::Metric;
use crate::maze::terrain::Terrain;
use crate::moves::{Direction, Step};

/// An entry of a bucket is a cell's place in reading order, above a byte that `Marking` uses.
const CELL_SHIFT: u32 = 8;
const CELL: u64 = u64::MAX << CELL_SHIFT;
/// Set beside a cell's four exits once it has its label.
const REACHED: u8 = 16;

#[inline(always)]
pub fn cell_of(entry: u64) -> usize {
    (entry >> CELL_SHIFT) as usize
}

/// A byte of exits and a label for each cell.
pub struct Cells<'a, W> {
    pub exits: &'a mut [u8],
    pub labels: &'a mut [W],
}

pub trait Expansion<W: Word> {
    /// The entry of a cell that the search begins at.
    fn seed(&self, cell: usize, cells: &mut Cells<W>) -> u64;

    /// The bucket that a labelled cell waits in: the least label that it can give to a neighbour.
    fn bucket(&self, cell: usize, labels: &[W], current: u64) -> u64;

    /// Whether every cell that is labelled from one bucket waits in the next.
    fn is_uniform(&self) -> bool;

    /// Labels the neighbours of `entries`, which are from the bucket `current`. It writes an entry for each whose
    /// label has fallen to `found`, which has room for eight each and one more, and returns how many.
    fn expand(&self, entries: &[u64], current: u64, cells: &mut Cells<W>, found: &mut [u64]) -> usize;
}

/// For four neighbours, where a cell's first label is final, so that a mark beside its exits stands for it.
///
/// Sending, marking and sifting are a loop each. In one loop the place of every store would hang on the last
/// load, and no two loads would overlap.
pub struct Marking<'a> {
    terrain: &'a Terrain,
    /// For each set of exits, what they add to a cell's entry. The new entry has every flag but the way back.
    steps: [[u64; 4]; 16],
}

impl<'a> Marking<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        let mut steps = [[0; 4]; 16];
        for ways in 1..16usize {
            let way = Direction::ALL[ways.trailing_zeros() as usize];
            let kept = REACHED | (EXITS ^ 1 << way.opposite() as u8);
            let [second, third, fourth, _] = steps[ways & (ways - 1)];
            steps[ways] =
                [(offset(terrain, way.into()) as isize as u64) << CELL_SHIFT | u64::from(kept), second, third, fourth];
        }
        Self { terrain, steps }
    }
}

impl<W: Word> Expansion<W> for Marking<'_> {
    fn seed(&self, cell: usize, cells: &mut Cells<W>) -> u64 {
        let entry = (cell as u64) << CELL_SHIFT | u64::from(cells.exits[cell]);
        cells.exits[cell] |= REACHED;
        entry
    }

    #[inline(always)]
    fn bucket(&self, cell: usize, _: &[W], current: u64) -> u64 {
        current + u64::from(self.terrain.cost(cell))
    }

    fn is_uniform(&self) -> bool {
        self.terrain.costs.is_empty()
    }

    #[inline(always)]
    fn expand(
        &self,
        entries: &[u64],
        current: u64,
        Cells { exits, labels }: &mut Cells<W>,
        found: &mut [u64],
    ) -> usize {
        let mut sent = 0;
        for &entry in entries {
            let ways = usize::from(entry as u8 & EXITS);
            found[sent..sent + 4].copy_from_slice(&self.steps[ways].map(|step| step.wrapping_add(entry & CELL)));
            sent += ways.count_ones() as usize;
        }
        let found = &mut found[..sent];
        for entry in found.iter_mut() {
            let state = &mut exits[cell_of(*entry)];
            *entry &= CELL | u64::from(*state);
            *state |= REACHED;
        }
        let mut count = 0;
        for place in 0..found.len() {
            let entry = found[place];
            found[count] = entry;
            count += usize::from(entry as u8 & REACHED == 0);
        }
        for &entry in &found[..count] {
            labels[cell_of(entry)] = W::of(current);
        }
        count
    }
}

/// The textbook's relaxation, for any moves. A barred move leads back to the cell itself, and so lowers nothing.
///
/// The labels are distances to the sources, so a neighbour pays for the cell that it is labelled from. With
/// `OUTWARD` they are distances from the sources, and it pays for itself.
pub struct Relaxing<'a, W, const OUTWARD: bool> {
    terrain: &'a Terrain,
    is_octile: bool,
    offsets: [usize; 8],
    lengths: [W; 8],
}

impl<'a, W: Word, const OUTWARD: bool> Relaxing<'a, W, OUTWARD> {
    pub fn new(terrain: &'a Terrain) -> Self {
        let is_octile = terrain.metric() == Metric::Octile;
        let steps: [Step; 8] = std::array::from_fn(|way| *terrain.metric().steps().get(way).unwrap_or(&Step::Down));
        let offsets = steps.map(|step| offset(terrain, step));
        Self { terrain, is_octile, offsets, lengths: steps.map(|step| W::of_step(is_octile, step)) }
    }
}

impl<W: Word, const OUTWARD: bool> Expansion<W> for Relaxing<'_, W, OUTWARD> {
    fn seed(&self, cell: usize, _: &mut Cells<W>) -> u64 {
        (cell as u64) << CELL_SHIFT
    }

    #[inline(always)]
    fn bucket(&self, cell: usize, labels: &[W], _: u64) -> u64 {
        labels[cell].floor(self.is_octile) + if OUTWARD { 1 } else { self.terrain.cost(cell).into() }
    }

    fn is_uniform(&self) -> bool {
        !self.is_octile && self.terrain.costs.is_empty()
    }

    #[inline(always)]
    fn expand(
        &self,
        entries: &[u64],
        current: u64,
        Cells { exits, labels }: &mut Cells<W>,
        found: &mut [u64],
    ) -> usize {
        let mut count = 0;
        for cell in entries.iter().map(|&entry| cell_of(entry)) {
            // A label that has fallen again leaves its earlier entry behind.
            if (OUTWARD || self.is_octile) && self.bucket(cell, labels, current) != current {
                continue;
            }
            let label = labels[cell];
            let cost = self.terrain.cost(cell);
            let exits = exits[cell];

            for way in 0..8 {
                let next = cell.wrapping_add(self.offsets[way] & usize::from(exits >> way & 1).wrapping_neg());
                let old = labels[next];
                let new = label + W::from(if OUTWARD { self.terrain.cost(next) } else { cost }) * self.lengths[way];
                labels[next] = old.min(new);
                found[count] = (next as u64) << CELL_SHIFT;
                count += usize::from(new < old);
            }
        }
        count
    }
}
