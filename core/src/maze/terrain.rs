//! A grid with its rules: which moves there are, and what they cost.

use super::costs::WideCosts;
use super::grid::{Cell, Grid};
use super::rules::{Corners, Metric, Pay, Ties};
use crate::moves::Step;
use crate::report::{Error, Result};
use crate::system::memory::{reserve, resize};
use crate::vector::Cpu;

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
    pub(super) wide: WideCosts,
    /// The exits of each cell, or empty where all have every one.
    pub(super) one_way: Vec<u8>,
    pub(super) pay: Pay,
    /// For thin walls: the cells that have no wall below them, and those with none to their right.
    pub(crate) doors: Option<Box<[Grid; 2]>>,
    pub(super) metric: Metric,
    pub(super) corners: Corners,
    pub(super) ties: Ties,
}

impl Terrain {
    /// Four neighbours, and every move costs 1.
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            costs: Vec::new(),
            wide: WideCosts::default(),
            one_way: Vec::new(),
            pay: Pay::Enter,
            doors: None,
            metric: Metric::Four,
            corners: Corners::Cut,
            ties: Ties::First,
        }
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
        Self { pay: self.pay, metric: self.metric, corners: self.corners, ties: self.ties, ..Self::new(grid) }
    }

    pub(super) fn with_doors_of(self, other: &Self) -> Self {
        Self { doors: other.doors.clone(), ..self }
    }

    /// A clone that fails where memory is short.
    pub(super) fn copy(&self) -> Result<Self> {
        self.crop((0, 0), (self.grid.rows(), self.grid.cols()))
    }

    /// The part that has this top left cell and this size, under the same rules. It must lie within the grid.
    pub(super) fn crop(&self, corner: Cell, size: (usize, usize)) -> Result<Self> {
        let mut part = self.with_grid(self.grid.crop(corner, size)?);
        if let Some([below, right]) = self.doors() {
            part.set_doors([below.crop(corner, size)?, right.crop(corner, size)?]);
        }
        part.costs = self.cropped(&self.costs, corner, size)?;
        part.one_way = self.cropped(&self.one_way, corner, size)?;
        part.set_wide_part(self.cropped(&self.wide.cells, corner, size)?, self);
        Ok(part)
    }

    /// `items` is empty, or has one for each cell.
    fn cropped<T: Copy>(&self, items: &[T], (top, left): Cell, (rows, cols): (usize, usize)) -> Result<Vec<T>> {
        let mut part = Vec::new();
        if !items.is_empty() {
            reserve(&mut part, rows * cols)?;
            for row in top..top + rows {
                part.extend_from_slice(&items[self.index((row, left))..][..cols]);
            }
        }
        Ok(part)
    }

    /// Forgets all that few mazes have, before other cells are loaded.
    #[inline(always)]
    pub(super) fn clear_extras(&mut self) {
        self.doors = None;
        self.one_way.clear();
        if !self.wide.cells.is_empty() {
            self.wide = WideCosts::default();
        }
    }

    /// Replaces the cells, and keeps the rules and the memory. That is for reading millions of mazes.
    ///
    /// `fill` writes packed rows as [`Grid::from_bits`] takes them, into zeros that have 16 bytes to spare.
    /// It fails as that does.
    #[inline(always)]
    pub fn load_bits<T>(&mut self, (rows, cols): (usize, usize), fill: impl FnOnce(&mut [u8]) -> T) -> Result<T> {
        Grid::check_size(rows as u64, cols as u64)?;
        self.costs.clear();
        self.clear_extras();
        self.grid.reset(cols);
        let filled = fill(self.grid.add_rows(rows)?);
        self.grid.clear_padding();
        Ok(filled)
    }

    /// [`load_bits`](Self::load_bits) for cells with costs. `fill` writes what each costs, or 0 for a wall.
    #[inline(always)]
    pub fn load_costs<T>(&mut self, size: (usize, usize), fill: impl FnOnce(&mut [u8]) -> T) -> Result<T> {
        Grid::check_size(size.0 as u64, size.1 as u64)?;
        self.clear_extras();
        resize(&mut self.costs, size.0 * size.1, 0)?;
        let filled = fill(&mut self.costs);
        self.grid.load(Cpu::detect(), size, &self.costs, false)?;
        Ok(filled)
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

    /// What each cell costs to enter, in reading order, unless all cost 1. A cost that is no byte is the nearest from 1
    /// to 255 here, and [`cost_at`](Self::cost_at) has it in full.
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
        self.metric == Metric::Four && self.costs.is_empty() && self.doors.is_none() && !self.is_weighted()
    }

    /// Whether it has a rule that only `search::weighted` knows.
    #[inline(always)]
    pub(super) fn is_weighted(&self) -> bool {
        !self.wide.cells.is_empty() || !self.one_way.is_empty() || self.pay == Pay::Mean
    }

    /// Whether the searches in lanes, jump point search and the index know its rules.
    #[inline(always)]
    pub(super) fn has_usual_rules(&self) -> bool {
        !self.is_weighted() && self.corners != Corners::OneOpen
    }

    #[inline]
    pub(crate) fn index(&self, (row, col): Cell) -> usize {
        row * self.grid.cols() + col
    }

    #[inline]
    pub(crate) fn cost(&self, index: usize) -> u8 {
        self.costs.get(index).copied().unwrap_or(1)
    }

    /// Which of the 64 cells of `row` from column `first` can take `step`, whatever the metric and their exits.
    #[inline(always)]
    pub(crate) fn movers(&self, row: usize, first: isize, step: Step) -> u64 {
        let (down, right) = step.offset();
        let next_row = row.wrapping_add_signed(down);
        let next_first = first + right;
        let ends = self.grid.word(row, first) & self.grid.word(next_row, next_first);
        let corners = if step.is_diagonal() { self.corners } else { Corners::Cut };
        let sides = || [self.grid.word(next_row, first), self.grid.word(row, next_first)];
        let Some([below, beside]) = self.doors.as_deref() else {
            return match corners {
                Corners::Cut => ends,
                Corners::Avoid => ends & sides()[0] & sides()[1],
                Corners::OneOpen => ends & (sides()[0] | sides()[1]),
            };
        };
        let along =
            |first: isize| if down == 0 { u64::MAX } else { below.word(row.wrapping_add_signed(down.min(0)), first) };
        let across = |row: usize| if right == 0 { u64::MAX } else { beside.word(row, first + right.min(0)) };
        // A diagonal goes round a post on one side or the other.
        let one_way = along(first) & across(next_row);
        let other_way = across(row) & along(next_first);
        ends & match corners {
            Corners::Cut => one_way | other_way,
            Corners::Avoid => one_way & other_way,
            Corners::OneOpen => one_way & sides()[0] | other_way & sides()[1],
        }
    }

    /// The cell that a step from an open cell leads to, if it can be taken. The metric is not consulted.
    #[inline(always)]
    pub fn step(&self, cell: Cell, step: Step) -> Option<Cell> {
        let next = step.after(cell);
        let is_simple = self.doors.is_none() && !step.is_diagonal();
        let is_legal =
            if is_simple { self.grid.is_open(next) } else { self.movers(cell.0, cell.1 as isize, step) & 1 == 1 };
        (is_legal && (self.one_way.is_empty() || self.may_leave(self.index(cell), step))).then_some(next)
    }
}

/// A bit for each `Step` that leads into one of the 3x3 cells round one, which are bits in reading order.
#[inline(always)]
pub(super) fn exits_among(around: u64, rules: (Metric, Corners)) -> u8 {
    let kind = match rules {
        (Metric::Four, _) => 0,
        (_, Corners::Cut) => 1,
        (_, Corners::Avoid) => 2,
        (_, Corners::OneOpen) => 3,
    };
    EXITS[around as usize % 512][kind]
}

/// For the 3x3 cells round one, as bits in reading order: its straight steps, all its steps, those that cut no
/// corner, and those with an open side.
static EXITS: [[u8; 4]; 512] = {
    const fn is_open(around: usize, down: isize, right: isize) -> u8 {
        (around >> (3 * down + right + 4) & 1) as u8
    }
    let mut exits = [[0; 4]; 512];
    let mut at = 0;
    while at < 512 * 8 {
        let (around, step) = (at / 8, Step::ALL[at % 8]);
        let (down, right) = step.offset();
        let bit = is_open(around, down, right) << step as u8;
        exits[around][0] |= if step.is_diagonal() { 0 } else { bit };
        exits[around][1] |= bit;
        exits[around][2] |= bit * is_open(around, down, 0) * is_open(around, 0, right);
        exits[around][3] |= bit * (is_open(around, down, 0) | is_open(around, 0, right));
        at += 1;
    }
    exits
};
