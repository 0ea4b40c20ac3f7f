//! The fields that can be printed.

use strum::{EnumString, IntoStaticStr, VariantNames};

use fewest_core::Error;

/// Something to print for each record.
///
/// ```
/// use fewest::run::Field;
/// assert_eq!("ways".parse::<Field>()?, Field::Ways);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = Error::none_of::<Self>)]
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
    /// The chosen heuristic's lower bound of a puzzle's distance.
    Estimate,
    /// The nodes that the textbook's IDA* generates with that heuristic.
    Nodes,
    /// How long a puzzle's search took.
    Seconds,
}

impl Field {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn is_research(self) -> bool {
        matches!(self, Self::Estimate | Self::Nodes | Self::Seconds)
    }

    pub(crate) fn is_bound(self) -> bool {
        matches!(self, Self::Lower | Self::Upper | Self::Solution)
    }
}
