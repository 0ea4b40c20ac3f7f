//! Numbers the states of a few tiles on a board of up to 25 cells, and fills a table of them.
//!
//! A *zone* is a placement of the tiles together with the region of free cells that holds the blank.
//! A state is a zone and the tiles' order. A move of one of the tiles changes the state's distance by
//! exactly 1, so one bit of the distance, the second lowest, tells which way it went.

use super::rotation::{each_one, unite};
use crate::puzzle::rank::{factorial, rank, unrank};
use crate::puzzle::shape::Shape;
use crate::report::{Progress, Result};
use crate::system::Pages;
use crate::vector::bits::members;
use rayon::prelude::*;

pub const MAX_CELLS: usize = 25;
pub const MAX_TILES: usize = 7;
/// A placement is numbered by two lookups: one for its lowest so many cells, and one for the rest.
const LOW: usize = 13;

/// The lookups of some [`Zones`], borrowed so that a search reaches them in one step.
#[derive(Clone, Copy)]
pub struct Numbering<'a> {
    pub stride: usize,
    low: &'a [u16; 1 << LOW],
    high: &'a [u32; 1 << LOW],
    regions: &'a [[u8; 16]],
    turns: &'a [u16],
}

/// The zones of so many tiles on one shape.
pub struct Zones {
    pub shape: Shape,
    pub tiles: usize,
    /// Entries for each zone: the orders, rounded up to whole words.
    pub stride: usize,
    pub count: usize,
    low: Box<[u16; 1 << LOW]>,
    high: Box<[u32; 1 << LOW]>,
    /// For each placement, four bits a cell for its region, and the number of its first zone in the top 28.
    regions: Vec<[u8; 16]>,
    /// The rank after a tile goes from one place in the order to another; see `turn`.
    turns: Vec<u16>,
}

/// A move out of a zone, which is also a move into it.
#[derive(Clone, Copy)]
struct Passage {
    other: u32,
    /// The tile's place in the order there and here.
    places: [u8; 2],
}

/// Every set of `tiles` cells, ascending.
fn placements(shape: Shape, tiles: usize) -> impl Iterator<Item = u32> {
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    };
    std::iter::successors(Some((1 << tiles) - 1), next).take_while(move |set| set >> shape.cells() == 0)
}

/// The connected regions of the cells that a placement leaves free, by their first cells.
pub fn regions(shape: Shape, placement: u32) -> impl Iterator<Item = u32> {
    let all = (1u32 << shape.cells()) - 1;
    let cols = shape.cols();
    let first_column = all / ((1 << cols) - 1);
    let mut free = all & !placement;
    std::iter::from_fn(move || {
        let mut region = 0;
        let mut grown = free & free.wrapping_neg();
        while grown != region {
            region = grown;
            grown |=
                free & (region << cols | region >> cols | region << 1 & !first_column | (region & !first_column) >> 1);
        }
        free &= !region;
        (region != 0).then_some(region)
    })
}

/// How many tiles stand before a cell.
#[inline(always)]
fn place(placement: u32, cell: usize) -> usize {
    (placement & ((1 << (cell % 32)) - 1)).count_ones() as usize
}

impl Zones {
    pub fn new(shape: Shape, tiles: usize) -> Self {
        let (mut low, mut high) = (Box::new([0; 1 << LOW]), Box::new([u32::MAX; 1 << LOW]));
        let mut by_placement = Vec::new();
        let mut count = 0;
        for (number, placement) in placements(shape, tiles).enumerate() {
            let first = &mut high[placement as usize >> LOW];
            *first = (*first).min(number as u32);
            low[placement as usize % (1 << LOW)] = (number as u32 - *first) as u16;
            let mut word = (count as u128) << (4 * MAX_CELLS);
            for (index, region) in regions(shape, placement).enumerate() {
                word |= if index == 0 { 0 } else { members(region).map(|cell| (index as u128) << (4 * cell)).sum() };
                count += 1;
            }
            by_placement.push(word.to_le_bytes());
        }
        let stride = factorial(tiles).next_multiple_of(64);
        let mut turns = vec![0; (MAX_TILES + 1).pow(2) * stride];
        for before in 0..factorial(tiles) {
            let order = unrank(before, tiles);
            let pairs = (0..tiles).flat_map(|from| (0..tiles).map(move |to| (from, to)));
            for (from, to) in pairs.filter(|(from, to)| from.abs_diff(*to) < shape.cols()) {
                let mut order = order.clone();
                let tile = order.remove(from);
                order.insert(to, tile);
                turns[Self::turn(from, to, stride) + before] = rank(&order) as u16;
            }
        }
        Self { shape, tiles, stride, count, low, high, regions: by_placement, turns }
    }

    #[inline(always)]
    fn turn(from: usize, to: usize, stride: usize) -> usize {
        (from * (MAX_TILES + 1) + to) * stride
    }

    #[inline(always)]
    pub fn numbering(&self) -> Numbering<'_> {
        Numbering { stride: self.stride, low: &self.low, high: &self.high, regions: &self.regions, turns: &self.turns }
    }

    /// The moves of tiles into a region, each from one cell to another.
    pub fn moves(&self, placement: u32, region: u32) -> impl Iterator<Item = (usize, usize)> {
        let targets = move |from| self.shape.neighbours(from).filter(move |to| region >> to & 1 == 1);
        members(placement).flat_map(move |from| targets(from).map(move |to| (from, to)))
    }

    /// The parity of the moves that a placement is from another.
    pub fn colour(&self, placement: u32, home: u32) -> u8 {
        members(placement ^ home).map(|cell| self.shape.manhattan(cell, 0) as u8).sum::<u8>() % 2
    }

    fn zone(&self, placement: u32, blank: usize) -> usize {
        self.numbering().zone(self.numbering().number(placement), blank)
    }
}

impl Numbering<'_> {
    #[inline(always)]
    pub fn number(&self, placement: u32) -> u32 {
        self.high[(placement as usize >> LOW) % (1 << LOW)] + u32::from(self.low[placement as usize % (1 << LOW)])
    }

    #[inline(always)]
    pub fn prefetch(&self, number: u32) {
        crate::vector::prefetch(self.regions.as_flattened(), number as usize * size_of::<[u8; 16]>());
    }

    /// The zone of the placement with this number that holds the cell `blank`.
    #[inline(always)]
    pub fn zone(&self, number: u32, blank: usize) -> usize {
        let regions = &self.regions[number as usize];
        let first = u32::from_le_bytes(regions.as_chunks().0[3]) >> 4;
        first as usize + usize::from(regions[blank / 2 % 16] >> (blank % 2 * 4) & 15)
    }

    /// The placement and the rank after the tile in the cell `from` goes to `to`.
    #[inline(always)]
    pub fn moved(&self, placement: u32, rank: u16, from: usize, to: usize) -> (u32, u16) {
        let others = placement ^ 1 << (from % 32);
        let turn = Zones::turn(place(others, from), place(others, to), self.stride);
        (others | 1 << (to % 32), self.turns[turn + usize::from(rank)])
    }
}

/// The moves between zones, which every table of as many tiles shares.
pub struct Network<'a> {
    zones: &'a Zones,
    /// By zone.
    links: Vec<Vec<Passage>>,
}

impl<'a> Network<'a> {
    pub fn new(zones: &'a Zones) -> Self {
        let passages = |placement: u32, region: u32| {
            let passage = |(from, to): (usize, usize)| {
                let other = placement ^ 1 << from ^ 1 << to;
                Passage {
                    other: zones.zone(other, from) as u32,
                    places: [place(other, to) as u8, place(placement, from) as u8],
                }
            };
            zones.moves(placement, region).map(passage).collect()
        };
        let placements: Vec<u32> = placements(zones.shape, zones.tiles).collect();
        let links = |&placement: &u32| regions(zones.shape, placement).map(move |region| passages(placement, region));
        Self { zones, links: placements.par_iter().flat_map_iter(links).collect() }
    }

    /// Sets each state's bit by a breadth-first search from the tiles at `home` and the blank at
    /// `blank`. A zone's orders are one bitset, so a move acts on all of them at once.
    pub fn flood(&self, home: u32, blank: usize, bits: &mut [u8], progress: Progress) -> Result<()> {
        let zones = self.zones;
        let bytes = self.zones.stride / 8;
        let mut pages = Pages::default();
        let (seen, layers) = pages.room(3 * bits.len())?.split_at_mut(bits.len());
        let (mut last, mut next) = layers.split_at_mut(bits.len());
        let mut was_reached = vec![false; zones.count];
        let root = zones.zone(home, blank);
        seen[root * bytes] = 1;
        last[root * bytes] = 1;
        was_reached[root] = true;
        let mut filled = 1;
        type Sets<'s> = (&'s mut [u8], &'s mut [u8]);
        for depth in 1.. {
            let sets = next.par_chunks_mut(bytes).zip(seen.par_chunks_mut(bytes)).zip(bits.par_chunks_mut(bytes));
            let advance =
                |marks: &mut Vec<u8>, (((reached, seen), bits), passages): ((Sets, &mut [u8]), &Vec<Passage>)| {
                    let mut live = passages.iter().filter(|passage| was_reached[passage.other as usize]).peekable();
                    if live.peek().is_none() || progress.check().is_err() {
                        return 0;
                    }
                    self.gather(live, last, marks, reached);
                    for (reached, seen) in reached.iter_mut().zip(&*seen) {
                        *reached &= !seen;
                    }
                    unite(seen, reached);
                    if depth & 2 != 0 {
                        unite(bits, reached);
                    }
                    reached.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word).count_ones() as usize).sum()
                };
            let counts: Vec<usize> = sets.zip(&self.links).map_init(|| vec![0; zones.stride], advance).collect();
            was_reached = counts.iter().map(|&count| count > 0).collect();
            filled += counts.iter().sum::<usize>();
            progress.report(filled)?;
            if !was_reached.contains(&true) {
                break;
            }
            std::mem::swap(&mut last, &mut next);
        }
        Ok(())
    }

    /// The orders that the last layer leads to through these passages. `marks` is room for a byte an
    /// order: stores to one word of bits would each wait for the one before.
    fn gather<'p>(
        &self,
        passages: impl Iterator<Item = &'p Passage>,
        last: &[u8],
        marks: &mut [u8],
        reached: &mut [u8],
    ) {
        let stride = self.zones.stride;
        reached.fill(0);
        marks.fill(0);
        for &Passage { other, places: [from, to] } in passages {
            let source = &last[other as usize * stride / 8..][..stride / 8];
            if from == to {
                unite(reached, source);
            } else {
                let turn = &self.zones.turns[Zones::turn(from.into(), to.into(), stride)..][..stride];
                each_one(source, |rank| marks[usize::from(turn[rank])] = 1);
            }
        }
        for (byte, &marks) in reached.iter_mut().zip(marks.as_chunks().0) {
            *byte |= (u64::from_le_bytes(marks).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        }
    }
}
