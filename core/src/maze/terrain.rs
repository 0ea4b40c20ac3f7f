//! A grid with its rules: which moves there are, and what they cost.

use std::str::FromStr;

use super::grid::{Cell, Grid};
use crate::moves::{Length, Step};
use crate::report::{Error, Result};
use crate::vector::Cpu;

/// Which cells are neighbours. See [`Terrain`] for an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// The four beside a cell.
    #[default]
    Four,
    /// All eight, with a diagonal as long as any other move.
    King,
    /// All eight, with a diagonal √2 long.
    Octile,
}

/// Whether a diagonal move may pass a wall's corner. See [`Terrain`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Corners {
    /// Only the cell entered must be open. It is the default of [`Metric::King`].
    Cut,
    /// Both cells beside the diagonal must be open too. It is the default of [`Metric::Octile`].
    Avoid,
}

impl Metric {
    /// Its moves, in the order that breaks ties.
    pub fn steps(self) -> &'static [Step] {
        if self == Self::Four { &Step::STRAIGHT } else { &Step::ALL }
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "four" => Ok(Self::Four),
            "king" => Ok(Self::King),
            "octile" => Ok(Self::Octile),
            _ => Err(Error::usage("the metric is one of four, king and octile")),
        }
    }
}

impl FromStr for Corners {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "cut" => Ok(Self::Cut),
            "avoid" => Ok(Self::Avoid),
            _ => Err(Error::usage("corners are cut or avoid")),
        }
    }
}

/// A [`Grid`] with the moves that are allowed on it, and what each cell costs to enter.
///
/// ```
/// use fewest_core::{Step, Wants, maze::{Corners, Metric, Terrain}};
/// let terrain = Terrain::with_costs(2, 2, vec![1, 0, 5, 3])?;
/// assert_eq!(terrain.route((0, 0), (1, 1), Wants::DISTANCE)?.unwrap().length().whole(), 8);
/// let route = terrain.with_moves(Metric::King, Some(Corners::Cut)).route((0, 0), (1, 1), Wants::MOVES)?.unwrap();
/// assert_eq!((route.length().whole(), route.steps()), (3, &[Step::DownRight][..]));
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    pub(crate) grid: Grid,
    /// A byte a cell, or empty where every cell costs 1.
    pub(crate) costs: Vec<u8>,
    /// For thin walls: the cells that have no wall below them, and those with none to their right.
    pub(crate) doors: Option<Box<[Grid; 2]>>,
    metric: Metric,
    corners: Corners,
}

impl Terrain {
    /// Four neighbours, and every move costs 1.
    pub fn new(grid: Grid) -> Self {
        Self { grid, costs: Vec::new(), doors: None, metric: Metric::Four, corners: Corners::Cut }
    }

    /// Four neighbours, with what each cell costs to enter in reading order. A cost of 0 is a wall.
    pub fn with_costs(rows: usize, cols: usize, costs: Vec<u8>) -> Result<Self> {
        Grid::check_size(rows as u64, cols as u64)?;
        if costs.len() != rows * cols {
            return Err(Error::usage(format!("a {rows}x{cols} maze needs {} costs, not {}", rows * cols, costs.len())));
        }
        let mut grid = Grid::empty(cols);
        grid.load(Cpu::detect(), (rows, cols), &costs, false)?;
        Ok(Self { costs, ..Self::new(grid) })
    }

    /// The same cells under another metric. Without `corners`, that has its own default.
    #[must_use]
    pub fn with_moves(mut self, metric: Metric, corners: Option<Corners>) -> Self {
        self.set_moves(metric, corners);
        self
    }

    /// Which cells are open.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// What each cell costs to enter, in reading order, unless all cost 1.
    pub fn costs(&self) -> Option<&[u8]> {
        Some(&self.costs[..]).filter(|costs| !costs.is_empty())
    }

    /// Which cells are neighbours.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// Whether there are walls between its cells, as in a maze that was read from `+--+`. Its
    /// [`grid`](Self::grid) does not show those.
    pub fn has_thin_walls(&self) -> bool {
        self.doors.is_some()
    }

    /// For a reader that adds rows. It keeps the costs in step.
    #[inline]
    pub(crate) fn grid_mut(&mut self) -> &mut Grid {
        &mut self.grid
    }

    #[inline]
    pub(crate) fn costs_mut(&mut self) -> &mut Vec<u8> {
        &mut self.costs
    }

    pub(crate) fn set_doors(&mut self, doors: [Grid; 2]) {
        self.doors = Some(Box::new(doors));
    }

    pub(crate) fn set_moves(&mut self, metric: Metric, corners: Option<Corners>) {
        let usual = if metric == Metric::Octile { Corners::Avoid } else { Corners::Cut };
        self.metric = metric;
        self.corners = corners.unwrap_or(usual);
    }

    /// Whether the grid alone says it all, so that the unit-cost searches serve.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.metric == Metric::Four && self.costs.is_empty() && self.doors.is_none()
    }

    /// Whether the cells that reach each other are those that do on the grid alone.
    pub(super) fn connects_as_grid(&self) -> bool {
        self.doors.is_none() && (self.metric == Metric::Four || self.corners == Corners::Avoid)
    }

    #[inline]
    pub(crate) fn index(&self, (row, col): Cell) -> usize {
        row * self.grid.cols() + col
    }

    #[inline]
    pub(crate) fn cost(&self, index: usize) -> u8 {
        self.costs.get(index).copied().unwrap_or(1)
    }

    /// What it costs to enter the open cell `into` by `step`.
    #[inline]
    pub(crate) fn toll(&self, step: Step, into: Cell) -> Length {
        let cost = u64::from(self.cost(self.index(into)));
        if self.metric == Metric::Octile && step.is_diagonal() {
            Length { whole: 0, roots: cost }
        } else {
            Length::of(cost)
        }
    }

    /// Which of the 64 cells of `row` from column `first` can take `step`, whatever the metric.
    #[inline(always)]
    pub(crate) fn movers(&self, row: usize, first: isize, step: Step) -> u64 {
        let (down, right) = step.offset();
        let next_row = row.wrapping_add_signed(down);
        let next_first = first + right;
        let ends = self.grid.word(row, first) & self.grid.word(next_row, next_first);
        let avoids = step.is_diagonal() && self.corners == Corners::Avoid;
        let Some([below, beside]) = self.doors.as_deref() else {
            return if avoids {
                ends & self.grid.word(next_row, first) & self.grid.word(row, next_first)
            } else {
                ends
            };
        };
        let along =
            |first: isize| if down == 0 { u64::MAX } else { below.word(row.wrapping_add_signed(down.min(0)), first) };
        let across = |row: usize| if right == 0 { u64::MAX } else { beside.word(row, first + right.min(0)) };
        // A diagonal goes round a post on one side or the other.
        let one_way = along(first) & across(next_row);
        let other_way = across(row) & along(next_first);
        ends & if avoids { one_way & other_way } else { one_way | other_way }
    }

    /// The cell that a step from an open cell leads to, if it can be taken.
    #[inline(always)]
    pub(crate) fn step(&self, cell: Cell, step: Step) -> Option<Cell> {
        let next = step.after(cell);
        let is_simple = self.doors.is_none() && !step.is_diagonal();
        let is_legal =
            if is_simple { self.grid.is_open(next) } else { self.movers(cell.0, cell.1 as isize, step) & 1 == 1 };
        is_legal.then_some(next)
    }
}
