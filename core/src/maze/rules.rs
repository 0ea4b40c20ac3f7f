//! The choices that say how a walker moves.

use strum::{EnumString, IntoStaticStr, VariantNames};

use crate::moves::Step;
use crate::report::Error;

/// Which cells are neighbours. See [`Terrain`](super::Terrain) for an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = Error::none_of::<Self>)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = Error::none_of::<Self>)]
#[non_exhaustive]
pub enum Corners {
    /// Only the cell entered must be open. It is the default of [`Metric::King`].
    Cut,
    /// Both cells beside the diagonal must be open too. It is the default of [`Metric::Octile`].
    Avoid,
    /// One of those two must be open.
    #[strum(serialize = "one-open")]
    OneOpen,
}

/// What a move costs. See [`Terrain::with_real_costs`](super::Terrain::with_real_costs) for an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = Error::none_of::<Self>)]
#[non_exhaustive]
pub enum Pay {
    /// The cost of the cell that it enters.
    #[default]
    Enter,
    /// The mean of the costs of its two cells. Lengths are then rounded.
    Mean,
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

/// Which of several shortest ways is given. See [`Router`](super::Router) for an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = Error::none_of::<Self>)]
#[non_exhaustive]
pub enum Ties {
    /// The first in the order of [`Step`].
    #[default]
    First,
    /// One with few turns, and at most one on open ground. It depends only on the map and the ends,
    /// and may change between releases.
    Straight,
}
