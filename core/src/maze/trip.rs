//! Chooses the search for one trip on a map that may be far larger than the trip.
//!
//! The choice depends only on the map and the ends, so a straight path does too.

use super::cell_set::CellSet;
use super::grid::Cell;
use super::route::Route;
use super::rules::{Metric, Ties};
use super::search::a_star;
use super::search::frontier::MOST_NODES;
use super::search::jump_lines::JumpLines;
use super::search::jump_points::{self, Trip};
use super::search::task::Found;
use super::searcher::{Searcher, suits_sweep};
use super::terrain::Terrain;
use crate::moves::Wants;
use crate::report::{Observer, Result};

/// A map of at most so many cells is searched whole.
pub(super) const SMALL_MAP: usize = 64 * 64;
/// A trip is near if its ends are at most so many rows and columns apart, and its search meets few nodes.
const NEAR: usize = 32;
const NEAR_NODES: usize = 2048;
/// What a node of a guided search costs, in cells visited by the queue.
const NODE: usize = 16;
/// On a smaller map, the lines for jumping do not pay for one distance.
const JUMPS_PAY: usize = 1 << 16;

/// What is known of a map's cells.
#[derive(Clone, Copy)]
pub(super) enum Ground<'a> {
    /// There are costs above 1 or thin walls, or jumping does not pay.
    Any,
    /// Four neighbours, and the grid says it all.
    Plain,
    /// The same for eight.
    Jumping(&'a JumpLines),
}

fn spread([from, to]: [Cell; 2]) -> usize {
    from.0.abs_diff(to.0).max(from.1.abs_diff(to.1))
}

impl Terrain {
    /// Whether jump point search gives these parts, where every cell costs 1.
    pub(super) fn may_jump(&self, wants: Wants) -> bool {
        let is_served = if wants.moves { self.ties == Ties::Straight } else { !wants.next };
        is_served && self.metric() != Metric::Four && self.doors.is_none() && self.grid.cells() > SMALL_MAP
    }
}

impl Searcher {
    /// Between two open cells of a map that is asked once.
    pub(super) fn trip(
        &mut self,
        terrain: &Terrain,
        ends: [Cell; 2],
        wants: Wants,
        observer: &Observer,
    ) -> Result<Option<Route>> {
        if let Some(route) = self.near_trip(terrain, ends, wants)?.answer() {
            return Ok(route);
        }
        let jumps = terrain.may_jump(wants)
            && (wants.moves || terrain.grid.cells() >= JUMPS_PAY)
            && terrain.costs.iter().all(|&cost| cost <= 1);
        let lines = jumps.then(|| JumpLines::new(&terrain.grid, terrain.corners)).transpose()?;
        let ground =
            lines.as_ref().map_or(if terrain.is_plain() { Ground::Plain } else { Ground::Any }, Ground::Jumping);
        self.far_trip(terrain, ground, ends, wants, observer)
    }

    /// Gives up within microseconds.
    #[inline]
    pub(super) fn near_trip(&mut self, terrain: &Terrain, ends: [Cell; 2], wants: Wants) -> Result<Found> {
        let cells = terrain.grid.cells();
        let spread = spread(ends);
        if cells <= SMALL_MAP || spread > NEAR || 36 * spread * spread > cells {
            return Ok(Found::GaveUp);
        }
        self.guided(terrain, ends, wants, NEAR_NODES.min(cells / NODE))
    }

    #[inline(never)]
    fn guided(&mut self, terrain: &Terrain, ends: [Cell; 2], wants: Wants, most_nodes: usize) -> Result<Found> {
        self.cpu.tuned(
            #[inline(always)]
            || a_star::search(&mut self.frontier, terrain, ends, wants, most_nodes),
        )
    }

    /// Between two open cells. It leaves its cost in `work`.
    pub(super) fn far_trip(
        &mut self,
        terrain: &Terrain,
        ground: Ground,
        ends: [Cell; 2],
        wants: Wants,
        observer: &Observer,
    ) -> Result<Option<Route>> {
        let cells = terrain.grid.cells();
        let [starts, goals] = ends.map(CellSet::one);
        let is_sweep_likely = matches!(ground, Ground::Plain) && suits_sweep(&terrain.grid);
        self.frontier.nodes.clear();
        let found = match ground {
            Ground::Jumping(lines) => {
                // Where walls are dense, a whole search is quicker. A straight path must not depend on that.
                let most_nodes = if wants.moves { MOST_NODES } else { MOST_NODES.min(cells / NODE) };
                let trip =
                    Trip { lines, metric: terrain.metric(), ends, wants_moves: wants.moves, most_nodes, observer };
                self.cpu.tuned(
                    #[inline(always)]
                    || jump_points::search(&mut self.frontier, trip),
                )?
            }
            _ if !is_sweep_likely && cells > NEAR_NODES * 4 * NODE && 64 * spread(ends).pow(2) <= cells => {
                self.guided(terrain, ends, wants, MOST_NODES.min(cells / (4 * NODE)))?
            }
            _ => Found::GaveUp,
        };
        let guided_work = NODE * self.frontier.nodes.len();
        self.work = 0;
        let route = match (found, ground) {
            (Found::Route(route), Ground::Jumping(_)) if wants.next => {
                let first_moves = self.flood(terrain, [&starts, &goals], Wants { moves: false, ..wants }, observer)?;
                first_moves.map(|first_moves| Route { next: first_moves.next, ..route })
            }
            (Found::Route(route), _) => Some(route),
            (Found::NoWay, _) => None,
            (Found::GaveUp, Ground::Plain) => {
                self.answer_plain(&terrain.grid, [&starts, &goals], (wants, terrain.ties), observer)?
            }
            (Found::GaveUp, _) => self.flood(terrain, [&starts, &goals], wants, observer)?,
        };
        self.work += guided_work;
        Ok(route)
    }
}
