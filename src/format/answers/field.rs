//! The fields that can be printed.

use std::str::FromStr;

use fewest_core::Error;
use fewest_core::internal::Result;
use fewest_core::internal::methods::*;

/// Something to print for each record.
///
/// ```
/// use fewest::run::Field;
/// assert_eq!("ways".parse::<Field>()?, Field::Ways);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// The fewest moves, or the least cost.
    Distance,
    /// The alphabetically first shortest solution.
    Moves,
    /// Every first move that begins a shortest solution.
    Next,
    /// How many shortest solutions there are.
    Ways,
    /// A puzzle's board as it was read.
    Board,
    /// How many cells a maze's path has.
    Cells,
    /// The cells of a maze's path.
    Path,
    /// The file and line where the record begins.
    Source,
    /// A proven lower bound of a puzzle's distance, with the distance's parity.
    Lower,
    /// The length of [`Solution`](Self::Solution).
    Upper,
    /// A legal solution of a puzzle, as short as could be found.
    Solution,
    /// A maze on one line in its own symbols, with its path drawn in.
    Drawing,
}

impl Field {
    const ALL: [Self; 12] = [
        Self::Distance,
        Self::Moves,
        Self::Next,
        Self::Ways,
        Self::Board,
        Self::Cells,
        Self::Path,
        Self::Source,
        Self::Lower,
        Self::Upper,
        Self::Solution,
        Self::Drawing,
    ];

    pub(crate) fn name(self) -> &'static str {
        [
            "distance", "moves", "next", "ways", "board", "cells", "path", "source", "lower", "upper", "solution",
            "drawing",
        ][self as usize]
    }

    pub(crate) fn is_bound(self) -> bool {
        matches!(self, Self::Lower | Self::Upper | Self::Solution)
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown = || Error::usage(format!("the fields are {}", Self::ALL.map(Self::name).join(", ")));
        Self::ALL.into_iter().find(|field| field.name() == text.trim()).ok_or_else(unknown)
    }
}
