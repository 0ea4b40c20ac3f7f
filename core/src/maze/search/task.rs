//! What a search on a terrain is asked.

use crate::maze::cell_set::CellSet;
use crate::maze::grid::Cell;
use crate::maze::route::Route;
use crate::maze::terrain::Terrain;
use crate::report::Observer;

/// Cells between looks at whether the work is cancelled.
pub const CHECK_EVERY: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub terrain: &'a Terrain,
    pub goals: &'a CellSet,
    /// The search may end once this cell's distance is known.
    pub until: Option<Cell>,
    /// The search may end once every distance up to this is known.
    pub limit: f64,
    pub observer: &'a Observer,
}

impl<'a> Task<'a> {
    /// A search of all that the goals can be reached from.
    pub fn whole(terrain: &'a Terrain, goals: &'a CellSet, observer: &'a Observer) -> Self {
        Self { terrain, goals, until: None, limit: f64::INFINITY, observer }
    }
}

/// What a search that may give up has come to.
pub enum Found {
    Route(Route),
    NoWay,
    GaveUp,
}

impl From<Option<Route>> for Found {
    #[inline]
    fn from(route: Option<Route>) -> Self {
        route.map_or(Self::NoWay, Self::Route)
    }
}

impl Found {
    /// The answer, if there is one.
    #[inline]
    pub fn answer(self) -> Option<Option<Route>> {
        match self {
            Self::Route(route) => Some(Some(route)),
            Self::NoWay => Some(None),
            Self::GaveUp => None,
        }
    }
}
