//! Mazes of up to 16x16 cells that are already in a register's form, as a reader's kernel leaves them.
#![allow(missing_docs, reason = "it is no public API")]

use super::route::Route;
use super::searcher::Searcher;
use crate::moves::{Length, Wants};
use crate::vector::Cpu;
use crate::vector::lockstep::{Lockstep, MAZES};
use crate::vector::small_maze::{self, Cells};

/// Gathers mazes, and finds their distances together.
pub struct SmallMazes {
    cpu: Cpu,
    waiting: Lockstep,
}

impl SmallMazes {
    /// The most that may wait.
    pub(super) const MOST: usize = MAZES;

    #[inline]
    pub fn new(cpu: Cpu) -> Self {
        Self { cpu, waiting: Lockstep::default() }
    }

    /// Adds a maze, whose start and goal may be walls. Returns whether no more may wait.
    #[inline(always)]
    pub fn push(&mut self, open: &Cells, ends: [u8; 2]) -> bool {
        self.waiting.push(open, ends)
    }

    /// The distances of the mazes that are waiting, which it forgets.
    #[inline(always)]
    pub fn distances(&mut self) -> impl ExactSizeIterator<Item = Option<u32>> + Clone + use<> {
        self.waiting.finish(self.cpu)
    }

    #[inline(always)]
    pub fn are_open(open: &Cells, [from, to]: [u8; 2]) -> bool {
        small_maze::contains(open, from) && small_maze::contains(open, to)
    }

    /// Solves one maze at once, between open ends. It writes to `route`, and returns whether there is one.
    #[inline]
    pub fn route(&self, open: &Cells, [from, to]: [u8; 2], wants: Wants, route: &mut Route) -> bool {
        if wants == Wants::DISTANCE {
            let distance = small_maze::distance(self.cpu, open, from, to);
            route.length = Length::of(distance.unwrap_or(0));
            return distance.is_some();
        }
        Searcher::with(self.cpu, |searcher| {
            self.cpu.tuned(
                #[inline(always)]
                || searcher.small_route(open, [from, to], wants, route),
            )
        })
    }
}
