//! What the cells of a terrain cost.
//!
//! Costs up to 255 take a byte a cell, which the fast engines read. If any other is there, each cell has a float too.

use std::f64::consts::SQRT_2;

use super::grid::Cell;
use super::rules::{Metric, Pay};
use super::terrain::Terrain;
use crate::moves::{Length, Step};
use crate::report::{Error, Result};
use crate::system::memory::{collect, filled};
use crate::vector::Cpu;
use crate::vector::bits::SPREAD;

/// The sum of 2^30 such costs is still finite.
const MOST_COST: f64 = 1e290;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct WideCosts {
    /// Empty, or a float a cell, with 0 for a wall.
    pub cells: Vec<f64>,
    /// How many of them make lengths rounded.
    rounded: usize,
}

/// What straight steps cost, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct Fares<'a> {
    wide: &'a [f64],
    narrow: &'a [u8],
    is_mean: bool,
}

impl Fares<'_> {
    #[inline(always)]
    fn cost(self, index: usize) -> f64 {
        self.wide.get(index).copied().unwrap_or_else(|| self.narrow.get(index).map_or(1.0, |&cost| cost.into()))
    }

    /// Both cells are open, so it never rounds to 0.
    #[inline(always)]
    pub fn between(self, from: usize, into: usize) -> f64 {
        if self.is_mean { (self.cost(from) + self.cost(into)) * 0.5 } else { self.cost(into) }
    }
}

// No cost is NaN.
impl Eq for WideCosts {}

/// The floats from here to twice this are the whole numbers. Adding it rounds in vectors, where a cast does not.
const ROUNDER: f64 = (1u64 << 52) as f64;

#[inline(always)]
fn is_whole_up_to(cost: f64, most: f64) -> bool {
    (cost + ROUNDER - ROUNDER == cost) & (cost <= most)
}

#[inline(always)]
fn is_narrow(cost: f64) -> bool {
    is_whole_up_to(cost, u8::MAX.into())
}

#[inline(always)]
fn is_exact(cost: f64) -> bool {
    is_whole_up_to(cost, u16::MAX.into())
}

/// The byte that stands for a cost, which is 0 only for a wall.
#[inline(always)]
fn narrowed(cost: f64) -> u8 {
    if is_narrow(cost) { (cost + ROUNDER).to_bits() as u8 } else { u8::MAX }
}

impl WideCosts {
    #[inline(always)]
    pub fn of(cells: Vec<f64>) -> Self {
        Self { rounded: cells.iter().filter(|&&cost| !is_exact(cost)).count(), cells }
    }
}

/// A cell's cost as it is held, where infinity is a wall too.
#[inline(always)]
pub(super) fn checked(cost: f64, cell: impl FnOnce() -> Cell) -> Result<f64> {
    match cost {
        0.0 | f64::INFINITY => Ok(0.0),
        0.0..=MOST_COST => Ok(cost),
        _ => Err(no_cost(cost, cell())),
    }
}

#[cold]
fn no_cost(cost: f64, (row, col): Cell) -> Error {
    match cost {
        ..0.0 => Error::input(format!("cell {row},{col} has the negative cost {cost}")),
        0.0.. => Error::limit(format!("the cost of cell {row},{col} is past the limit of {MOST_COST:e}")),
        _ => Error::input(format!("cell {row},{col} has NaN as its cost")),
    }
}

impl Terrain {
    /// As [`with_costs`](Self::with_costs), for any costs. 0 and infinity are walls, and a negative cost or NaN is an
    /// error that names its cell. Lengths are exact if all costs are whole and at most 65,535.
    ///
    /// ```
    /// use fewest_core::{Wants, maze::{Pay, Terrain}};
    /// let terrain = Terrain::with_real_costs(1, 3, vec![1.0, 0.25, 3.0])?;
    /// assert_eq!(terrain.route((0, 0), (0, 2), Wants::DISTANCE)?.unwrap().length().to_f64(), 3.25);
    /// let route = terrain.with_pay(Pay::Mean).route((0, 0), (0, 2), Wants::DISTANCE)?.unwrap();
    /// assert_eq!(route.length().to_string(), "2.25000000");
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn with_real_costs(rows: usize, cols: usize, mut costs: Vec<f64>) -> Result<Self> {
        let mut bytes = filled(costs.len(), 0)?;
        let cpu = Cpu::detect();
        let are_usual =
            |costs: &[f64]| costs.iter().fold(true, |all, cost| all & (cost.to_bits() <= MOST_COST.to_bits()));
        if !cpu.tuned(
            #[inline(always)]
            || are_usual(&costs),
        ) {
            for (index, cost) in costs.iter_mut().enumerate() {
                *cost = checked(*cost, || (index / cols.max(1), index % cols.max(1)))?;
            }
        }
        let wide = cpu.tuned(
            #[inline(always)]
            || {
                let mut are_narrow = true;
                for (&cost, byte) in costs.iter().zip(&mut bytes) {
                    *byte = narrowed(cost);
                    are_narrow &= is_narrow(cost);
                }
                if are_narrow { WideCosts::default() } else { WideCosts::of(costs) }
            },
        );
        Ok(Self { wide, ..Self::with_costs(rows, cols, bytes)? })
    }

    /// The same cells, with another rule for what a move costs.
    #[must_use]
    pub fn with_pay(self, pay: Pay) -> Self {
        Self { pay, ..self }
    }

    /// What a move costs.
    pub fn pay(&self) -> Pay {
        self.pay
    }

    /// Whether its lengths are sums of floats: under [`Pay::Mean`], and where a cost has a fraction or passes 65,535.
    #[inline]
    pub fn has_rounded_lengths(&self) -> bool {
        self.wide.rounded > 0 || self.pay == Pay::Mean
    }

    /// A bound on the cost of any cell, as long as lengths are not rounded: 1, 255 or 65,535.
    pub fn cost_bound(&self) -> u16 {
        match (self.wide.cells.is_empty(), self.costs.is_empty()) {
            (false, _) => u16::MAX,
            (_, false) => u8::MAX.into(),
            _ => 1,
        }
    }

    /// What a cell costs to enter: 0 for a wall, and outside the grid.
    #[inline]
    pub fn cost_at(&self, cell: (usize, usize)) -> f64 {
        if self.grid.is_open(cell) { self.real_cost(self.index(cell)) } else { 0.0 }
    }

    /// Of an open cell.
    #[inline(always)]
    pub(super) fn real_cost(&self, index: usize) -> f64 {
        self.fares().cost(index)
    }

    #[inline(always)]
    pub(super) fn fares(&self) -> Fares<'_> {
        Fares { wide: &self.wide.cells, narrow: &self.costs, is_mean: self.pay == Pay::Mean }
    }

    /// What a step's fare is multiplied by.
    #[inline(always)]
    pub(super) fn stretch(&self, step: Step) -> f64 {
        if self.metric() == Metric::Octile && step.is_diagonal() { SQRT_2 } else { 1.0 }
    }

    /// What it costs to enter the open cell `into` by `step`.
    #[inline]
    pub(crate) fn toll(&self, step: Step, into: Cell) -> Length {
        let index = self.index(into);
        if self.has_rounded_lengths() {
            return Length::rounded(
                self.fares().between(self.index(step.opposite().after(into)), index) * self.stretch(step),
            );
        }
        let cost = self.wide.cells.get(index).map_or_else(|| self.cost(index).into(), |&cost| cost as u64);
        if self.metric() == Metric::Octile && step.is_diagonal() {
            Length { whole: 0, roots: cost }
        } else {
            Length::of(cost)
        }
    }

    /// Makes room for each cell to have any of these costs.
    pub(super) fn prepare_for(&mut self, costs: &[f64]) -> Result<()> {
        if self.costs.is_empty() && costs.iter().any(|&cost| cost != 0.0 && cost != 1.0) {
            let mut bytes = filled(self.grid.cells(), 0)?;
            for (row, bytes) in bytes.chunks_mut(self.grid.cols()).enumerate() {
                for (eight, &bits) in bytes.chunks_mut(8).zip(self.grid.row(row)) {
                    eight.copy_from_slice(&SPREAD[usize::from(bits)].to_le_bytes()[..eight.len()]);
                }
            }
            self.costs = bytes;
        }
        if self.wide.cells.is_empty() && !costs.iter().copied().all(is_narrow) {
            self.wide.cells = collect(self.costs.iter().copied().map(f64::from))?;
        }
        Ok(())
    }

    /// The cost is `checked`, and `prepare_for` has seen it.
    #[inline]
    pub(super) fn put(&mut self, cell: Cell, cost: f64) {
        self.grid.put(cell, cost > 0.0);
        let index = self.index(cell);
        if let Some(old) = self.costs.get_mut(index) {
            *old = narrowed(cost);
        }
        if let Some(old) = self.wide.cells.get_mut(index) {
            self.wide.rounded = self.wide.rounded + usize::from(!is_exact(cost)) - usize::from(!is_exact(*old));
            *old = cost;
        }
    }

    /// Takes the floats of a part of `whole`, which stays as rounded as that is.
    pub(super) fn set_wide_part(&mut self, cells: Vec<f64>, whole: &Self) {
        self.wide = WideCosts { cells, rounded: whole.wide.rounded };
    }
}
