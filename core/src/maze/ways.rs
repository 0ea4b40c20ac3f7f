//! How many shortest ways there are.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

use num_bigint::BigUint;

use super::grid::Cell;
use super::query::Query;
use super::search::dial::DistanceField;
use crate::moves::{Length, Step};
use crate::report::{Observer, Result};
use crate::vector::bits::members;

/// A count that turns into a big integer when a word cannot hold it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ways {
    Few(u64),
    Many(Box<BigUint>),
}

impl Ways {
    pub const NONE: Self = Self::Few(0);
    pub const ONE: Self = Self::Few(1);

    #[cold]
    fn add_big(&mut self, more: &Self) {
        let mut sum = match std::mem::replace(self, Self::NONE) {
            Self::Few(few) => Box::new(few.into()),
            Self::Many(many) => many,
        };
        match more {
            Self::Few(few) => *sum += *few,
            Self::Many(many) => *sum += &**many,
        }
        *self = Self::Many(sum);
    }
}

impl AddAssign<&Self> for Ways {
    #[inline(always)]
    fn add_assign(&mut self, more: &Self) {
        if let (Self::Few(own), Self::Few(more)) = (&mut *self, more)
            && let Some(sum) = own.checked_add(*more)
        {
            *own = sum;
        } else {
            self.add_big(more);
        }
    }
}

impl fmt::Display for Ways {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Few(few) => few.fmt(f),
            Self::Many(many) => many.fmt(f),
        }
    }
}

/// Counts the ways through a maze of up to 64x64 cells, layer by layer from its start.
pub(super) struct SmallCounter {
    /// For each cell, the ways to it that have one move more than those of the layer at work.
    arriving: Vec<Ways>,
    layer: Vec<(Cell, Ways)>,
    reached: Vec<Cell>,
}

impl SmallCounter {
    const SIDE: usize = 64;

    pub const fn new() -> Self {
        Self { arriving: Vec::new(), layer: Vec::new(), reached: Vec::new() }
    }

    /// `best_steps` is given a cell on a shortest way, and how many moves lead there.
    #[inline(always)]
    pub fn count(&mut self, [start, goal]: [Cell; 2], best_steps: impl Fn(Cell, u64) -> u8) -> Ways {
        let place = |(row, col): Cell| row * Self::SIDE + col;
        let mut ways = Ways::NONE;
        let mut made = 0;
        self.arriving.resize(Self::SIDE * Self::SIDE, Ways::NONE);
        self.layer.push((start, Ways::ONE));
        while !self.layer.is_empty() {
            for (cell, count) in self.layer.drain(..) {
                if cell == goal {
                    ways += &count;
                    continue;
                }
                for next in members(best_steps(cell, made)).map(|step| Step::ALL[step].after(cell)) {
                    let arriving = &mut self.arriving[place(next)];
                    if *arriving == Ways::NONE {
                        self.reached.push(next);
                    }
                    *arriving += &count;
                }
            }
            for cell in self.reached.drain(..) {
                self.layer.push((cell, std::mem::replace(&mut self.arriving[place(cell)], Ways::NONE)));
            }
            made += 1;
        }
        ways
    }
}

impl Query<'_> {
    /// From all the nearest starts. Each cell hands its count on to those that are nearer to a goal, so only
    /// a front of counts is ever held.
    pub(super) fn count_ways(self, observer: &Observer) -> Result<Ways> {
        self.with_field(observer, |field| self.count_ways_in(field, observer))
    }

    fn count_ways_in(self, field: DistanceField, observer: &Observer) -> Result<Ways> {
        let Self { terrain, starts, .. } = self;
        let length = |cell| field.length(terrain.index(cell));
        let Some(least) = starts.iter().filter_map(length).min() else { return Ok(Ways::NONE) };
        let nearest = starts.iter().filter(|&start| length(start) == Some(least));
        let mut front = BTreeMap::from([(least, Vec::from_iter(nearest.map(|start| (start, Ways::ONE))))]);
        let mut ways = Ways::NONE;
        while let Some((left, mut layer)) = front.pop_last() {
            layer.sort_unstable_by_key(|&(cell, _)| cell);
            for arrivals in layer.chunk_by_mut(|one, other| one.0 == other.0) {
                let [(cell, count), others @ ..] = arrivals else { continue };
                others.iter().for_each(|(_, more)| *count += more);
                if left == Length::default() {
                    ways += count;
                }
                for &step in terrain.metric().steps() {
                    let Some(next) = terrain.step(*cell, step) else { continue };
                    if let Some(rest) = left.minus(terrain.toll(step, next)).filter(|&rest| length(next) == Some(rest))
                    {
                        front.entry(rest).or_default().push((next, count.clone()));
                    }
                }
            }
            observer.check()?;
        }
        Ok(ways)
    }
}
