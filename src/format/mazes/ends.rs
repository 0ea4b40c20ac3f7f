//! Which cells are a maze's start and goal.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::format::text::counted;
use crate::maze::{Cell, CellSet, Corners, Maze, Metric};

/// Where a maze's ends are, whatever its markers say.
///
/// ```
/// assert_eq!("gaps".parse::<fewest::run::Ends>()?, fewest::run::Ends::Gaps);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ends {
    /// The top left and the bottom right.
    Corners,
    /// The two openings in the outer wall, in reading order.
    Gaps,
}

impl FromStr for Ends {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "corners" => Ok(Self::Corners),
            "gaps" => Ok(Self::Gaps),
            _ => Err(Error::usage("the ends are corners or gaps")),
        }
    }
}

/// A maze as it was read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MazeRecord {
    pub maze: Maze,
    pub margin: Option<Box<Margin>>,
    /// A doubtful choice that was made in reading it.
    pub doubt: Option<&'static str>,
    /// Whether a corner is a wall where the outer wall has two gaps.
    pub has_gaps: bool,
    /// Whether it is a Moving AI map of the type `octile`.
    pub is_octile_map: bool,
}

/// The two readings of a maze whose margin may be floor or wall. An answer stands if they agree.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Margin {
    pub readings: [Maze; 2],
    /// The columns that are no margin.
    pub inner: (usize, usize),
}

impl Margin {
    pub fn fault() -> Error {
        let message = "the answer depends on whether the blank columns beside the maze are part of it";
        Error::input(message).hint("use --margin wall if they are indentation or padding, or --margin floor")
    }
}

/// Where the ends of a maze with no markers are.
#[derive(Clone, Copy)]
pub(super) enum Usual<'a> {
    /// The corners of these columns.
    Corners((usize, usize)),
    /// The two gaps in a picture's border.
    Gaps,
    /// The rooms behind these gaps in thin walls if they are two, and otherwise the corners.
    Rooms(&'a [Cell]),
}

/// What a maze is read for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Purpose {
    /// One start and one goal.
    #[default]
    Pair,
    /// Several of each.
    Nearest,
    /// Goals alone.
    Field,
    /// No ends: markers are floor.
    Map,
}

/// What flags say about the ends and the moves. In each pair the start comes first.
#[derive(Clone, Debug, Default)]
pub(crate) struct EndRules {
    /// In reading order.
    pub given: [Vec<Cell>; 2],
    /// Whether each record names its own.
    pub keyed: [bool; 2],
    /// Whether a flag named the marker's symbol.
    pub named: [bool; 2],
    pub placement: Option<Ends>,
    pub purpose: Purpose,
    pub origin: usize,
    pub moves: (Metric, Option<Corners>),
}

const WORDS: [(&str, &str, &str); 2] = [("start", "--from", "--start-symbol"), ("goal", "--to", "--goal-symbol")];

impl EndRules {
    /// Whether markers, or failing them the corners, decide alone, on four neighbours.
    pub(super) fn are_usual(&self) -> bool {
        (0..2).all(|end| self.heeds_markers(end)) && self.moves.0 == Metric::Four
    }

    fn is_needed(&self, end: usize) -> bool {
        self.purpose != Purpose::Map && (end == 1 || self.purpose != Purpose::Field)
    }

    fn heeds_markers(&self, end: usize) -> bool {
        self.is_needed(end) && self.given[end].is_empty() && !self.keyed[end] && self.placement.is_none()
    }

    pub(super) fn wants_one(&self, end: usize) -> bool {
        self.heeds_markers(end) && self.purpose == Purpose::Pair
    }

    /// Records the marker of the start (0) or the goal (1).
    pub(super) fn mark(&self, maze: &mut Maze, end: usize, cell: Cell) -> Result<()> {
        let cells = if end == 0 { &mut maze.starts } else { &mut maze.goals };
        if !cells.is_empty() && self.wants_one(end) {
            let (what, _, symbol) = WORDS[end];
            return Err(Error::input(format!(
                "the maze has a second {what} here; use --nearest for the closest pair, or {symbol} if only one symbol is the {what}"
            )));
        }
        if cells.is_empty() || self.heeds_markers(end) { cells.push(cell) } else { Ok(()) }
    }

    pub(super) fn settle(&self, mut maze: Maze, usual: Usual, own: [Option<Cell>; 2]) -> Result<MazeRecord> {
        let has_gaps = self.settle_in_place(&mut maze, usual, own)?;
        Ok(MazeRecord { maze, margin: None, doubt: None, has_gaps, is_octile_map: false })
    }

    /// Replaces the markers by the ends to search between. `own` are those that the record names.
    /// Returns whether the gaps would serve where the corners do not.
    pub(super) fn settle_in_place(&self, maze: &mut Maze, usual: Usual, own: [Option<Cell>; 2]) -> Result<bool> {
        maze.terrain.set_moves(self.moves.0, self.moves.1);
        let is_marked = !maze.goals.is_empty() || (!maze.starts.is_empty() && self.purpose != Purpose::Field);
        let mut has_gaps = false;
        for end in 0..2 {
            let ((what, flag, symbol), grid) = (WORDS[end], &maze.terrain.grid);
            let given = if own[end].is_some() { own[end].as_slice() } else { &self.given[end] };
            let cells = if end == 0 { &mut maze.starts } else { &mut maze.goals };
            if !self.is_needed(end) {
                *cells = CellSet::default();
            } else if !given.is_empty() {
                let checked = given.iter().try_for_each(|&cell| grid.check_cell(cell, self.origin));
                checked.map_err(|error| error.hint(&format!("check {flag} and --origin")))?;
                // A search from several ends takes them all to be open.
                let skips_walls = self.purpose == Purpose::Nearest && given.iter().any(|&cell| grid.is_open(cell));
                *cells = CellSet::of(given.iter().copied().filter(|&cell| !skips_walls || grid.is_open(cell)))?;
            } else if self.placement.is_none() && cells.is_empty() && (is_marked || self.named[end]) {
                return Err(Error::input(format!(
                    "the maze has no {what}; give it with {flag} ROW,COL, or name its symbol with {symbol}"
                )));
            } else if self.placement.is_some() || cells.is_empty() {
                let inner = if let Usual::Corners(inner) = usual { inner } else { (0, grid.cols()) };
                let (corners, gaps) = ([(0, inner.0), (grid.rows() - 1, inner.1 - 1)], || grid.gaps(inner));
                let is_pair = self.purpose != Purpose::Field;
                let cell = match (self.placement, usual) {
                    (Some(Ends::Gaps), Usual::Rooms(rooms)) => {
                        two(rooms.iter().copied(), "the outer wall", "gap")?[end]
                    }
                    (None, Usual::Rooms(rooms @ [_, _])) if is_pair => rooms[end],
                    (None, Usual::Gaps) if is_pair => two(gaps(), "the picture's border", "light pixel")?[end],
                    (Some(Ends::Gaps), _) => two(gaps(), "the outer wall", "open cell")?[end],
                    _ => corners[end],
                };
                has_gaps |= !grid.is_open(cell) && gaps().take(3).count() == 2;
                *cells = CellSet::one(cell);
            }
        }
        Ok(has_gaps)
    }
}

fn two(mut gaps: impl Iterator<Item = Cell>, wall: &str, gap: &str) -> Result<[Cell; 2]> {
    match [gaps.next(), gaps.next(), gaps.next()] {
        [Some(start), Some(goal), None] => Ok([start, goal]),
        first => {
            let found = counted(first.iter().flatten().count() + gaps.count(), gap);
            Err(Error::input(format!("{wall} has {found}, not a start and a goal; give them with --from and --to")))
        }
    }
}
