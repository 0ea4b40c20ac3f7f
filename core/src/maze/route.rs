//! A shortest way, and the walk down a slope of distances that finds its moves.

use super::grid::Cell;
use crate::moves::{Direction, Length, Step, Wants};
use crate::report::Result;
use crate::system::memory::push;
use crate::vector::bits::members;

/// A shortest way between two cells. Parts that were not wanted are empty. See
/// [`Terrain`](super::Terrain) for an example.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub(crate) start: Cell,
    pub(crate) length: Length,
    pub(crate) steps: Vec<Step>,
    /// A bit for each `Step`.
    pub(crate) next: u8,
}

impl Route {
    /// What it costs.
    pub fn length(&self) -> Length {
        self.length
    }

    /// The first of the shortest solutions, in the order of [`Step`].
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Every move that begins a shortest solution, in order.
    pub fn next(&self) -> impl Iterator<Item = Step> + use<> {
        members(self.next).map(|step| Step::ALL[step])
    }

    /// The start, then the cell after each of the steps.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut steps = self.steps.iter();
        std::iter::successors(Some(self.start), move |&cell| Some(steps.next()?.after(cell)))
    }

    pub(crate) fn start(&self) -> Cell {
        self.start
    }

    #[inline]
    pub(crate) fn of_length(start: Cell, length: Length) -> Self {
        Self { start, length, steps: Vec::new(), next: 0 }
    }

    pub(super) fn directions(self) -> Vec<Direction> {
        self.steps.into_iter().map(Step::direction).collect()
    }

    /// Adds the wanted parts. `open` gives the cell that a step leads to with what would be left of
    /// the length there, and `is_at` says whether a cell is exactly that far from the goal.
    #[inline(always)]
    pub(super) fn descend(
        mut self,
        steps: &[Step],
        wants: Wants,
        open: impl Fn(Cell, Step, Length) -> Option<(Cell, Length)>,
        is_at: impl Fn(Cell, Length) -> bool,
    ) -> Result<Self> {
        let mut cell = self.start;
        let mut left = self.length;
        if wants.next {
            let is_best = |step: &&Step| open(cell, **step, left).is_some_and(|(next, left)| is_at(next, left));
            self.next = steps.iter().filter(is_best).fold(0, |set, &step| set | 1 << step as u8);
        }
        let mut back = None;
        while wants.moves && left != Length::default() {
            // One way must lead nearer, so the last is taken untested. In a corridor that is all.
            let mut taken: Option<(Step, (Cell, Length))> = None;
            for &step in steps {
                let Some(next) = open(cell, step, left).filter(|_| Some(step) != back) else { continue };
                if taken.is_some_and(|(_, (cell, left))| is_at(cell, left)) {
                    break;
                }
                taken = Some((step, next));
            }
            let (step, next) = taken.expect("a shortest path goes on");
            push(&mut self.steps, step)?;
            back = Some(step.opposite());
            (cell, left) = next;
        }
        Ok(self)
    }

    /// `descend` by the rules of a terrain.
    #[inline(always)]
    pub(super) fn descend_on(
        self,
        terrain: &super::Terrain,
        wants: Wants,
        is_at: impl Fn(Cell, Length) -> bool,
    ) -> Result<Self> {
        let open = |cell: Cell, step: Step, left: Length| {
            let next = terrain.step(cell, step)?;
            Some((next, left.minus(terrain.toll(step, next))?))
        };
        self.descend(terrain.metric().steps(), wants, open, is_at)
    }

    /// `descend` on a grid alone.
    #[inline(always)]
    pub(super) fn descend_grid(
        self,
        grid: &super::Grid,
        wants: Wants,
        is_at: impl Fn(Cell, Length) -> bool,
    ) -> Result<Self> {
        let open = |cell: Cell, step: Step, left: Length| {
            Some((Some(step.after(cell)).filter(|&next| grid.is_open(next))?, left.minus(Length::of(1u8))?))
        };
        self.descend(&Step::STRAIGHT, wants, open, is_at)
    }
}
