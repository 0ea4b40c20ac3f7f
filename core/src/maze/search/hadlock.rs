//! Hadlock's minimum-detour search ("A shortest path algorithm for grid graphs", 1977), on bits.
//!
//! A move toward the goal is free and any other is a detour, so the distance is the Manhattan
//! distance plus twice the fewest detours. One pass finds every cell within one more detour.
//!
//! The maze is cut at the goal into tiles of 16 rows by 64 columns. Each is mirrored as it is
//! loaded, so that "toward the goal" is always down and to the higher bits:
//!
//! ```text
//!   \  |  /         open   0111 1100
//!   ---G---    +    seed   0000 1000     the carry of an addition floods a row
//!   /  |  \    ->   new    0111 1000
//! ```
//!
//! Tiles are numbered so that a free move leads to a later tile and a detour to an earlier one. A
//! pass visits the tiles that hold seeds in that order, so a detour waits for the next pass.

use crate::maze::grid::{Cell, Grid};
use crate::moves::Length;
use crate::report::Observer;
use crate::system::memory::{reserve, resize};

const HEIGHT: usize = 16;
const WIDTH: usize = 64;

/// The tiles along the rows or the columns: first those past the goal, then those up to it, each
/// from the far end.
#[derive(Clone, Copy)]
struct Axis<const SIZE: usize> {
    goal: usize,
    past: usize,
    count: usize,
}

impl<const SIZE: usize> Axis<SIZE> {
    fn new(goal: usize, length: usize) -> Self {
        let past = (length - 1 - goal).div_ceil(SIZE);
        Self { goal, past, count: past + goal / SIZE + 1 }
    }

    /// The tile that holds a row or column, and its place there.
    fn locate(self, line: usize) -> (usize, usize) {
        let (end, away) =
            if line > self.goal { (self.past, line - self.goal - 1) } else { (self.count, self.goal - line) };
        (end - 1 - away / SIZE, SIZE - 1 - away % SIZE)
    }

    /// A tile's lowest row or column, and whether the tile is mirrored.
    fn span(self, tile: usize) -> (isize, bool) {
        let end = if tile < self.past { self.past - 1 - tile } else { tile.wrapping_sub(self.count) };
        (self.goal as isize + 1 + end as isize * SIZE as isize, tile < self.past)
    }

    /// The tile beyond the first place.
    fn before(self, tile: usize) -> Option<usize> {
        (tile != 0 && tile != self.past).then(|| tile - 1)
    }

    /// The tile beyond the last place, and the place that it is entered at.
    fn after(self, tile: usize) -> Option<(usize, usize)> {
        if tile + 1 == self.count {
            Some((self.past.checked_sub(1)?, SIZE - 1))
        } else if tile + 1 == self.past {
            Some((self.count - 1, SIZE - 1))
        } else {
            Some((tile + 1, 0))
        }
    }
}

#[derive(Clone, Copy)]
struct Tile {
    /// The open cells not yet reached.
    open: [u64; HEIGHT],
    seeds: [u64; HEIGHT],
    /// The cells that were reached after an odd number of detours, where a path is wanted.
    odd: [u64; HEIGHT],
}

impl Tile {
    /// Floods from the seeds, leaves the seeds of the next pass, and returns the cells reached.
    #[inline(always)]
    fn flood(&mut self) -> [u64; HEIGHT] {
        let mut reached = [0; HEIGHT];
        let mut above = 0;
        for ((open, seeds), reached) in self.open.iter_mut().zip(self.seeds).zip(&mut reached) {
            let seeds = seeds | above & *open;
            above = *open & !open.wrapping_add(seeds) | seeds;
            *open ^= above;
            *reached = above;
        }
        for row in 0..HEIGHT {
            self.seeds[row] = (reached[row] >> 1 | reached.get(row + 1).unwrap_or(&0)) & self.open[row];
        }
        reached
    }
}

#[derive(Default)]
pub struct Hadlock {
    /// Only the tiles that the search has touched.
    tiles: Vec<Tile>,
    /// For each tile, its place in `tiles` from 1, or 0.
    slots: Vec<u32>,
    /// A bit for each tile that holds seeds.
    seeded: Vec<u64>,
}

struct Run<'a> {
    hadlock: &'a mut Hadlock,
    grid: &'a Grid,
    bands: Axis<HEIGHT>,
    strips: Axis<WIDTH>,
    /// Tile numbers leave this many bits for the band.
    shift: u32,
}

impl Hadlock {
    pub fn bytes(&self) -> usize {
        self.tiles.capacity() * size_of::<Tile>()
    }

    /// The distance between a start and a goal, both open. With `keeps_labels`, `is_at` can then tell the way.
    ///
    /// It gives up, with `Err`, when it is cancelled, and when its `visits` of tiles are used up: where the maze
    /// is all corridors, passes are many and each gains little.
    #[inline(always)]
    pub fn distance(
        &mut self,
        grid: &Grid,
        [start, goal]: [Cell; 2],
        keeps_labels: bool,
        visits: &mut usize,
        observer: &Observer,
    ) -> Result<Option<u32>, ()> {
        // Labels count from the goal. Otherwise it runs rightward, since mirrored tiles cost more to load.
        let (from, to) = if keeps_labels || start.1 > goal.1 { (goal, start) } else { (start, goal) };
        self.run(grid, [from, to], keeps_labels, visits, observer)
    }

    /// Says whether an open neighbour of a shortest way is so far from the goal. The only other distance
    /// that it can have is one detour more.
    #[inline(always)]
    pub fn is_at(&self, grid: &Grid, start: Cell, goal: Cell) -> impl Fn(Cell, Length) -> bool {
        let bands = Axis::<HEIGHT>::new(start.0, grid.rows());
        let strips = Axis::<WIDTH>::new(start.1, grid.cols());
        let shift = bands.count.next_power_of_two().ilog2();
        move |cell, left| {
            let (band, row) = bands.locate(cell.0);
            let (strip, col) = strips.locate(cell.1);
            let detours = (left.whole as usize + manhattan(cell, start)).wrapping_sub(manhattan(goal, start)) / 2;
            let tile = self.tiles.get((self.slots[strip << shift | band] as usize).wrapping_sub(1));
            tile.is_some_and(|tile| (tile.open[row] >> col | (tile.odd[row] >> col ^ detours as u64)) & 1 == 0)
        }
    }

    #[inline(always)]
    fn run(
        &mut self,
        grid: &Grid,
        [from, to]: [Cell; 2],
        keeps_labels: bool,
        visits: &mut usize,
        observer: &Observer,
    ) -> Result<Option<u32>, ()> {
        let bands = Axis::new(to.0, grid.rows());
        let strips = Axis::new(to.1, grid.cols());
        let shift = bands.count.next_power_of_two().ilog2();
        self.tiles.clear();
        // In a narrow maze the tiles are mostly empty, and would take more than the queue's byte a cell.
        let tiles = strips.count * bands.count;
        if tiles * size_of::<Tile>() > grid.cells().max(1 << 20) || reserve(&mut self.tiles, tiles).is_err() {
            return Err(());
        }
        self.slots.clear();
        resize(&mut self.slots, strips.count << shift, 0).map_err(drop)?;
        self.seeded.clear();
        self.seeded.resize(self.slots.len().div_ceil(64), 0);
        let mut run = Run { hadlock: self, grid, bands, strips, shift };
        let (band, row) = bands.locate(from.0);
        let (strip, col) = strips.locate(from.1);
        run.seed_row(strip, band, row, 1 << col);

        let mut distance = manhattan(from, to) as u32;
        let mut is_odd = false;
        loop {
            let mut visited = 0;
            for word in 0..run.hadlock.seeded.len() {
                let mut ahead = u64::MAX;
                while run.hadlock.seeded[word] & ahead != 0 {
                    let bit = (run.hadlock.seeded[word] & ahead).trailing_zeros();
                    ahead = u64::MAX << bit << 1;
                    visited += 1;
                    if run.visit(word * 64 + bit as usize, keeps_labels && is_odd) {
                        *visits = visits.saturating_sub(visited);
                        return Ok(Some(distance));
                    }
                }
            }
            if visited == 0 {
                return Ok(None);
            }
            *visits = visits.checked_sub(visited + run.hadlock.seeded.len() / 32).ok_or(())?;
            if observer.is_cancelled() {
                return Err(());
            }
            distance += 2;
            is_odd = !is_odd;
        }
    }
}

impl Run<'_> {
    /// Returns whether the goal was reached.
    #[inline(always)]
    fn visit(&mut self, number: usize, marks_odd: bool) -> bool {
        let strip = number >> self.shift;
        let band = number & ((1 << self.shift) - 1);
        let tile = &mut self.hadlock.tiles[self.hadlock.slots[number] as usize - 1];
        let reached = tile.flood();
        if marks_odd {
            tile.odd = std::array::from_fn(|row| tile.odd[row] | reached[row]);
        }
        let is_spent = union(&tile.seeds) == 0;
        self.hadlock.seeded[number / 64] ^= u64::from(is_spent) << (number % 64);
        let first = reached[0];
        let last = reached[HEIGHT - 1];
        let any = union(&reached);
        if (strip + 1, band + 1, last >> 63) == (self.strips.count, self.bands.count, 1) {
            return true;
        }
        if let Some(band) = self.bands.before(band).filter(|_| first != 0) {
            self.seed_row(strip, band, HEIGHT - 1, first);
        }
        if let Some((band, row)) = self.bands.after(band).filter(|_| last != 0) {
            self.seed_row(strip, band, row, last);
        }
        if let Some(strip) = self.strips.before(strip).filter(|_| any & 1 == 1) {
            self.seed_rows(strip, band, reached.map(|row| row << 63));
        }
        if let Some((strip, col)) = self.strips.after(strip).filter(|_| any >> 63 == 1) {
            self.seed_rows(strip, band, reached.map(|row| row >> 63 << col));
        }
        false
    }

    #[inline(always)]
    fn seed_row(&mut self, strip: usize, band: usize, row: usize, cells: u64) {
        let tile = self.tile(strip, band);
        let seeds = cells & tile.open[row];
        tile.seeds[row] |= seeds;
        self.mark(strip, band, seeds != 0);
    }

    #[inline(always)]
    fn seed_rows(&mut self, strip: usize, band: usize, cells: [u64; HEIGHT]) {
        let tile = self.tile(strip, band);
        tile.seeds = std::array::from_fn(|row| tile.seeds[row] | cells[row] & tile.open[row]);
        let is_seeded = union(&tile.seeds) != 0;
        self.mark(strip, band, is_seeded);
    }

    #[inline(always)]
    fn mark(&mut self, strip: usize, band: usize, is_seeded: bool) {
        let number = strip << self.shift | band;
        self.hadlock.seeded[number / 64] |= u64::from(is_seeded) << (number % 64);
    }

    #[inline(always)]
    fn tile(&mut self, strip: usize, band: usize) -> &mut Tile {
        let number = strip << self.shift | band;
        if self.hadlock.slots[number] == 0 {
            self.load(strip, band);
            self.hadlock.slots[number] = self.hadlock.tiles.len() as u32;
        }
        &mut self.hadlock.tiles[self.hadlock.slots[number] as usize - 1]
    }

    #[inline(always)]
    fn load(&mut self, strip: usize, band: usize) {
        let (top, upside_down) = self.bands.span(band);
        let (left, backward) = self.strips.span(strip);
        let read = self.grid.strip(left);
        let mut open = [0; HEIGHT];
        let flip = if upside_down { HEIGHT - 1 } else { 0 };
        for (row, open) in open.iter_mut().enumerate() {
            *open = read((row ^ flip).wrapping_add_signed(top));
        }
        if backward {
            for row in open.iter_mut() {
                *row = row.reverse_bits();
            }
        }
        self.hadlock.tiles.push(Tile { open, seeds: [0; HEIGHT], odd: [0; HEIGHT] });
    }
}

/// Whether `cell` is shut in within the 8x8 cells around it, and `other` is not with it. A search from the other
/// end would fill the whole maze to find that out.
pub fn is_walled_in(grid: &Grid, cell: Cell, other: Cell) -> bool {
    const LEFT: u64 = 0x0101_0101_0101_0101;
    const RIGHT: u64 = LEFT << 7;
    let corner = |at: usize, length: usize| at.saturating_sub(4).min(length.saturating_sub(8));
    let (top, left) = (corner(cell.0, grid.rows()), corner(cell.1, grid.cols()));
    let read = grid.strip(left as isize);
    let open = u64::from_le_bytes(std::array::from_fn(|row| read(top + row) as u8));

    let bit = |(row, col): Cell| {
        if row.wrapping_sub(top) < 8 && col.wrapping_sub(left) < 8 { 1 << (8 * (row - top) + col - left) } else { 0 }
    };
    let edges =
        [(top > 0, 0xff), (top + 8 < grid.rows(), 0xff << 56), (left > 0, LEFT), (left + 8 < grid.cols(), RIGHT)];
    let exits = edges.iter().fold(bit(other), |exits, &(leads_on, edge)| exits | (u64::from(leads_on) * edge));

    let mut reached = bit(cell);
    let mut before = 0;
    while reached != before && reached & exits == 0 {
        before = reached;
        reached |= (reached << 8 | reached >> 8 | (reached & !RIGHT) << 1 | (reached & !LEFT) >> 1) & open;
    }
    reached & exits == 0
}

#[inline(always)]
fn union(rows: &[u64; HEIGHT]) -> u64 {
    rows.iter().fold(0, |any, row| any | row)
}

#[inline(always)]
fn manhattan(from: Cell, to: Cell) -> usize {
    from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
}
