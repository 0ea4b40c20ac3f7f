//! A grid with its rules: which moves there are, and what they cost.

use super::grid::{Cell, Grid};
use super::rules::{Corners, Metric, Ties};
use crate::moves::{Length, Step};
use crate::report::{Error, Result};
use crate::system::memory::{collect, filled, reserve, resize};
use crate::vector::Cpu;
use crate::vector::bits::SPREAD;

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
    pub(super) corners: Corners,
    pub(super) ties: Ties,
}

impl Terrain {
    /// Four neighbours, and every move costs 1.
    pub fn new(grid: Grid) -> Self {
        Self { grid, costs: Vec::new(), doors: None, metric: Metric::Four, corners: Corners::Cut, ties: Ties::First }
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

    /// The same cells, with another choice among equally short ways.
    #[must_use]
    pub fn with_ties(self, ties: Ties) -> Self {
        Self { ties, ..self }
    }

    /// The same cells as rooms with thin walls between them. `below` has the rooms that are open to the
    /// one below, and `right` those that are open to the one on their right. It fails if their size differs.
    ///
    /// ```
    /// use fewest_core::{Wants, maze::{Grid, Terrain}};
    /// let rooms = Terrain::new(Grid::from_fn(2, 2, |_, _| true)?);
    /// let rooms = rooms.with_doors(Grid::from_fn(2, 2, |_, col| col == 1)?, Grid::from_fn(2, 2, |_, _| true)?)?;
    /// assert_eq!(rooms.route((0, 0), (1, 0), Wants::DISTANCE)?.unwrap().length().whole(), 3);
    /// assert!(rooms.doors().is_some_and(|[below, _]| below.is_open((0, 1))));
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    pub fn with_doors(mut self, below: Grid, right: Grid) -> Result<Self> {
        if [&below, &right].iter().any(|doors| (doors.rows(), doors.cols()) != (self.grid.rows(), self.grid.cols())) {
            return Err(Error::usage("the doors must have the size of the maze"));
        }
        self.set_doors([below, right]);
        Ok(self)
    }

    /// The two grids of [`with_doors`](Self::with_doors), if there are thin walls.
    pub fn doors(&self) -> Option<&[Grid; 2]> {
        self.doors.as_deref()
    }

    /// Other cells under the same rules.
    pub(super) fn with_grid(&self, grid: Grid) -> Self {
        Self { grid, costs: Vec::new(), doors: None, ..*self }
    }

    pub(super) fn with_doors_of(self, other: &Self) -> Self {
        Self { doors: other.doors.clone(), ..self }
    }

    /// A clone that fails where memory is short.
    pub(super) fn copy(&self) -> Result<Self> {
        let doors =
            self.doors().map(|[below, right]| Ok::<_, Error>(Box::new([below.copy()?, right.copy()?]))).transpose()?;
        Ok(Self { grid: self.grid.copy()?, costs: collect(self.costs.iter().copied())?, doors, ..*self })
    }

    /// The part that has this top left cell and this size, under the same rules. It must lie within the grid.
    pub(super) fn crop(&self, corner @ (top, left): Cell, size: (usize, usize)) -> Result<Self> {
        let mut part = self.with_grid(self.grid.crop(corner, size)?);
        if let Some([below, right]) = self.doors() {
            part.set_doors([below.crop(corner, size)?, right.crop(corner, size)?]);
        }
        if !self.costs.is_empty() {
            reserve(&mut part.costs, size.0 * size.1)?;
            for row in top..top + size.0 {
                part.costs.extend_from_slice(&self.costs[self.index((row, left))..][..size.1]);
            }
        }
        Ok(part)
    }

    /// Replaces the cells, and keeps the rules and the memory. That is for reading millions of mazes.
    ///
    /// `fill` writes packed rows as [`Grid::from_bits`] takes them, into zeros that have 16 bytes to spare.
    /// It fails as that does.
    #[inline(always)]
    pub fn load_bits<T>(&mut self, (rows, cols): (usize, usize), fill: impl FnOnce(&mut [u8]) -> T) -> Result<T> {
        Grid::check_size(rows as u64, cols as u64)?;
        self.costs.clear();
        self.doors = None;
        self.grid.reset(cols);
        let filled = fill(self.grid.add_rows(rows)?);
        self.grid.clear_padding();
        Ok(filled)
    }

    /// [`load_bits`](Self::load_bits) for cells with costs. `fill` writes what each costs, or 0 for a wall.
    #[inline(always)]
    pub fn load_costs<T>(&mut self, size: (usize, usize), fill: impl FnOnce(&mut [u8]) -> T) -> Result<T> {
        Grid::check_size(size.0 as u64, size.1 as u64)?;
        self.doors = None;
        resize(&mut self.costs, size.0 * size.1, 0)?;
        let filled = fill(&mut self.costs);
        self.grid.load(Cpu::detect(), size, &self.costs, false)?;
        Ok(filled)
    }

    /// What a cell costs to enter: 0 for a wall, and outside the grid.
    #[inline]
    pub fn cost_at(&self, cell: (usize, usize)) -> u8 {
        if self.grid.is_open(cell) { self.cost(self.index(cell)) } else { 0 }
    }

    /// Gives each cell a cost of its own, unless it has one.
    pub(super) fn add_costs(&mut self) -> Result<()> {
        if self.costs.is_empty() {
            let mut costs = filled(self.grid.cells(), 0)?;
            for (row, costs) in costs.chunks_mut(self.grid.cols()).enumerate() {
                for (eight, &bits) in costs.chunks_mut(8).zip(self.grid.row(row)) {
                    eight.copy_from_slice(&SPREAD[usize::from(bits)].to_le_bytes()[..eight.len()]);
                }
            }
            self.costs = costs;
        }
        Ok(())
    }

    /// A cost above 1 needs `add_costs` first.
    #[inline]
    pub(super) fn put(&mut self, cell: Cell, cost: u8) {
        self.grid.put(cell, cost > 0);
        let index = self.index(cell);
        if let Some(old) = self.costs.get_mut(index) {
            *old = cost;
        }
    }

    /// A bit for each `Step` of the metric that an open cell can take.
    #[inline(always)]
    pub(super) fn exits(&self, cell: Cell) -> u8 {
        if self.doors.is_some() {
            return self
                .metric
                .steps()
                .iter()
                .fold(0, |exits, &step| exits | u8::from(self.step(cell, step).is_some()) << step as u8);
        }
        let read = self.grid.strip(cell.1 as isize - 1);
        let around = read(cell.0.wrapping_sub(1)) & 7 | (read(cell.0) & 7) << 3 | (read(cell.0 + 1) & 7) << 6;
        exits_among(around, (self.metric, self.corners))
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

    /// Whether diagonals may cut corners.
    pub fn corners(&self) -> Corners {
        self.corners
    }

    /// Which of several shortest ways is given.
    pub fn ties(&self) -> Ties {
        self.ties
    }

    pub(crate) fn set_doors(&mut self, doors: [Grid; 2]) {
        self.doors = Some(Box::new(doors));
    }

    #[inline]
    pub(crate) fn set_moves(&mut self, metric: Metric, corners: Option<Corners>) {
        self.metric = metric;
        self.corners = corners.unwrap_or(Corners::usual(metric));
    }

    /// Whether the grid alone says it all, so that the unit-cost searches serve.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.metric == Metric::Four && self.costs.is_empty() && self.doors.is_none()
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

    /// The cell that a step from an open cell leads to, if it can be taken. The metric is not consulted.
    #[inline(always)]
    pub fn step(&self, cell: Cell, step: Step) -> Option<Cell> {
        let next = step.after(cell);
        let is_simple = self.doors.is_none() && !step.is_diagonal();
        let is_legal =
            if is_simple { self.grid.is_open(next) } else { self.movers(cell.0, cell.1 as isize, step) & 1 == 1 };
        is_legal.then_some(next)
    }
}

/// A bit for each `Step` that leads into one of the 3x3 cells round one, which are bits in reading order.
#[inline(always)]
pub(super) fn exits_among(around: u64, rules: (Metric, Corners)) -> u8 {
    let kind = match rules {
        (Metric::Four, _) => 0,
        (_, Corners::Cut) => 1,
        (_, Corners::Avoid) => 2,
    };
    EXITS[around as usize % 512][kind]
}

/// For the 3x3 cells round one, as bits in reading order: its straight steps, all its steps, and those
/// that cut no corner.
static EXITS: [[u8; 3]; 512] = {
    const fn is_open(around: usize, down: isize, right: isize) -> u8 {
        (around >> (3 * down + right + 4) & 1) as u8
    }
    let mut exits = [[0; 3]; 512];
    let mut at = 0;
    while at < 512 * 8 {
        let (around, step) = (at / 8, Step::ALL[at % 8]);
        let (down, right) = step.offset();
        let bit = is_open(around, down, right) << step as u8;
        exits[around][0] |= if step.is_diagonal() { 0 } else { bit };
        exits[around][1] |= bit;
        exits[around][2] |= bit * is_open(around, down, 0) * is_open(around, 0, right);
        at += 1;
    }
    exits
};
