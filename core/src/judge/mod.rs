//! Judges somebody else's answer, given the true one.

mod claim;
mod phrase;
mod ruling;
mod score;
mod span;
#[cfg(test)]
mod tests;
mod tokens;

use std::fmt;

use self::claim::Claim;
use self::ruling::Judge;
pub use self::score::{Attempt, Score, attempt};
use crate::moves::{Coordinates, Length, Moves, Notation, Step};
use crate::text::quote;

type Cell = (usize, usize);

/// What an answer is worth. It displays as its name in lower case. See [`Judgement`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The right distance, any shortest solution, or rightly called unsolvable.
    Ok,
    /// A wrong distance, or wrongly called unsolvable.
    Wrong,
    /// A move leaves the board or enters a wall, or a path jumps.
    Illegal,
    /// The moves are legal and do not end on the goal.
    Unfinished,
    /// The moves end on the goal and are not the fewest.
    Longer,
    /// The text is no answer.
    Unreadable,
    /// The search for the true answer hit the time limit.
    Unknown,
    /// A file of answers has no line for the record.
    Missing,
    /// A file of answers has a line past the last record.
    Extra,
}

impl Verdict {
    /// Every verdict, in order.
    pub const ALL: [Self; 9] = [
        Self::Ok,
        Self::Wrong,
        Self::Illegal,
        Self::Unfinished,
        Self::Longer,
        Self::Unreadable,
        Self::Unknown,
        Self::Missing,
        Self::Extra,
    ];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["ok", "wrong", "illegal", "unfinished", "longer", "unreadable", "unknown", "missing", "extra"][self as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The verdict on one answer, with what it rests on.
///
/// ```
/// use fewest_core::{Verdict, puzzle::{Shape, Solver}};
/// let judged = Solver::new(Shape::EIGHT)?.check(&[1u8, 2, 3, 0, 4, 6, 7, 5, 8], None, &["rlrdr"])?;
/// assert_eq!((judged[0].verdict, judged[0].reason.as_str()), (Verdict::Longer, "5 moves, and the fewest is 3"));
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// What the answer is worth.
    pub verdict: Verdict,
    /// The true distance, if there is one and it is known.
    pub distance: Option<Length>,
    /// Whether it is proven that there is no solution.
    pub is_unsolvable: bool,
    /// The length of the answer's moves, if it has moves; their number, if they are illegal.
    pub length: Option<Length>,
    /// Why it is not ok, for people. It is empty if it is.
    pub reason: String,
}

/// The true answer, which somebody else's is held against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth {
    /// The shortest solution has this length.
    Solved(Length),
    /// There is no solution.
    Unsolvable,
    /// It is solvable, and no more is known.
    Unknown,
}

/// What a move into a wall or off the board is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = crate::Error, parse_err_fn = crate::Error::none_of::<Self>)]
#[non_exhaustive]
pub enum Bumps {
    /// It makes the answer illegal.
    #[default]
    Illegal,
    /// It is a wasted move, which counts as legal and adds 1 to the length.
    Stay,
}

/// How answers are spelt.
#[derive(Clone, Copy, Debug)]
pub struct Conventions<'a> {
    /// Whether a move says where the tile goes, and not the blank.
    pub tile_moves: bool,
    /// What an answer may say for no solution, besides `-1` and `unsolvable`.
    pub unsolvable: Option<&'a str>,
    /// How the cells of a path are written.
    pub coordinates: Coordinates,
    /// How moves are written. Any notation but tiles is read whatever this says.
    pub notation: Notation,
    /// What marks the path in a drawing.
    pub path_symbol: char,
    /// What a move into a wall or off the board is.
    pub bumps: Bumps,
}

impl Default for Conventions<'_> {
    fn default() -> Self {
        Self {
            tile_moves: false,
            unsolvable: None,
            coordinates: Coordinates::default(),
            notation: Notation::Letters,
            path_symbol: 'o',
            bumps: Bumps::Illegal,
        }
    }
}

/// An answer as moves, whatever it was written as.
#[derive(Default)]
pub struct Walk {
    /// Unless the answer says, any start may serve.
    pub start: Option<Cell>,
    pub moves: Moves,
    pub flaw: Option<Flaw>,
    /// The bumps that are left out of `moves`.
    pub wasted: u64,
}

/// What is wrong with an answer besides its moves.
pub enum Flaw {
    /// It goes on in a way that is no move, for this reason, and has so many moves in all.
    Breaks(String, u64),
    /// A drawing marks cells that its way does not use, which cost so much.
    Spare(Length),
}

/// Where a list of moves leads.
pub enum Replay {
    /// The move at this place does what the text says.
    Illegal(u64, &'static str),
    Unfinished(Length),
    Finished(Length),
}

/// What moves are made on.
pub trait Course {
    /// The steps between the cells of a path. A board has no cells to list, and so none.
    fn steps(&self) -> &'static [Step];

    /// Whether lengths have roots, and so are claimed in decimals.
    fn is_octile(&self) -> bool;

    fn is_start(&self, cell: Cell) -> bool;

    /// From `start`, or from whichever start serves them best.
    fn replay(&self, start: Option<Cell>, moves: &Moves) -> Replay;

    /// A function that makes one move after another from the start, and says whether each could be made.
    fn walker(&self, moves: &Moves) -> (Option<Cell>, impl FnMut(Step) -> bool);

    /// Whether a text only shows the board or the maze.
    fn is_repeated_by(&self, text: &[u8]) -> bool;

    /// A board's longer side.
    fn board_side(&self) -> Option<usize> {
        None
    }

    /// The moves that slide these tiles, where there are tiles.
    fn read_tiles(&self, _tiles: &[u64]) -> Walk {
        Walk::default()
    }

    /// The way that a text marks, if it is a drawing of this maze.
    fn read_drawing(&self, _text: &[u8], _path_symbol: char) -> Option<Walk> {
        None
    }
}

pub fn judge(course: &impl Course, truth: Truth, line: &[u8], conventions: Conventions) -> Judgement {
    let judge = Judge { truth, is_octile: course.is_octile(), conventions };
    let has_diagonals = course.steps().iter().any(|step| step.is_diagonal());
    let fits = |claim: &Claim| !course.steps().is_empty() || claim.path.is_none();
    let claim = Claim::parse(line, has_diagonals).filter(fits);
    let is_named_refusal = conventions.unsolvable.is_some_and(|text| {
        line.trim_ascii().split(|&byte| byte == b'\t').all(|field| field == text.trim().as_bytes())
    });
    // The text for no solution may also be an answer, such as 0.
    let is_refusal = match &claim {
        Some(claim) => claim.is_refusal || (is_named_refusal && truth == Truth::Unsolvable),
        None => is_named_refusal,
    };
    if is_refusal {
        return judge.refusal();
    }
    if conventions.notation == Notation::Tiles {
        return judge.tiles(course, line);
    }
    // In `down right 2` the number may be the distance or a count. The first stands where it is right.
    let plainly = claim.map(|claim| judge.claim(course, claim));
    if let Some(judgement) =
        plainly.as_ref().filter(|plainly| matches!(plainly.verdict, Verdict::Ok | Verdict::Unknown))
    {
        return judgement.clone();
    }
    let counted = Claim::parse_counted(line, has_diagonals).filter(fits).map(|claim| judge.claim(course, claim));
    let drawn = || course.read_drawing(line, conventions.path_symbol).map(|walk| judge.walked(course, &walk).0);
    counted
        .or_else(|| drawn().filter(|drawn| plainly.is_none() || drawn.verdict == Verdict::Ok))
        .or(plainly)
        .unwrap_or_else(|| judge.say(Verdict::Unreadable, format!("{} is no distance, moves or -1", quote(line))))
}
