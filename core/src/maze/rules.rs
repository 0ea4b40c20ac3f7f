//! The choices that say how a walker moves.

use std::str::FromStr;

use crate::moves::Step;
use crate::report::{Error, Result};

/// Which cells are neighbours. See [`Terrain`](super::Terrain) for an example.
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

/// Whether a diagonal move may pass a wall's corner. See [`Terrain`](super::Terrain) for an example.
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

impl Corners {
    pub(super) fn usual(metric: Metric) -> Self {
        if metric == Metric::Octile { Self::Avoid } else { Self::Cut }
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

/// Which of several shortest ways is given. See [`Router`](super::Router) for an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ties {
    /// The first in the order of [`Step`].
    #[default]
    First,
    /// One with few turns, and at most one on open ground. It depends only on the map and the ends,
    /// and may change between releases.
    Straight,
}

impl FromStr for Ties {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "first" => Ok(Self::First),
            "straight" => Ok(Self::Straight),
            _ => Err(Error::usage("ties are first or straight")),
        }
    }
}
