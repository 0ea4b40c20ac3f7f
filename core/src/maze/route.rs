//! A shortest way.

use super::grid::Cell;
use super::ways::Ways;
use crate::moves::{Length, Step};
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
    pub(crate) ways: Option<Ways>,
}

impl Route {
    /// What it costs.
    #[inline]
    pub fn length(&self) -> Length {
        self.length
    }

    /// One of the shortest solutions, as [`Ties`](super::Ties) chooses it.
    #[inline]
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Every move that begins a shortest solution, in order.
    pub fn next(&self) -> impl Iterator<Item = Step> + use<> {
        members(self.next).map(|step| Step::ALL[step])
    }

    /// How many shortest ways there are, in decimal digits, since that may pass any integer type.
    pub fn ways(&self) -> Option<String> {
        self.ways.as_ref().map(ToString::to_string)
    }

    /// [`ways`](Self::ways) as a number, if that fits.
    #[inline]
    pub fn few_ways(&self) -> Option<u64> {
        if let Some(Ways::Few(few)) = self.ways { Some(few) } else { None }
    }

    /// The start, then the cell after each of the steps.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut steps = self.steps.iter();
        std::iter::successors(Some(self.start), move |&cell| Some(steps.next()?.after(cell)))
    }

    /// The cell that it begins at.
    pub fn start(&self) -> Cell {
        self.start
    }

    #[inline]
    pub(crate) fn of_length(start: Cell, length: Length) -> Self {
        Self { start, length, steps: Vec::new(), next: 0, ways: None }
    }
}
