//! Judges somebody else's answer, given the true one.

mod claim;
mod phrase;
mod score;
mod span;
#[cfg(test)]
mod tests;

mod tokens;

use std::fmt;

use self::claim::Claim;
pub use self::score::{Attempt, Score, attempt};
use crate::moves::{Coordinates, Length, Moves, Notation, Step};
use crate::text::{counted, number, quote};

type Cell = (usize, usize);

/// Published octile lengths have as few as six digits.
const TOLERANCE: f64 = 1e-5;
/// Sums of the same floats in another order differ by less than this share.
const ROUNDING: f64 = 1e-10;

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

#[derive(Clone, Copy)]
struct Judge<'a> {
    truth: Truth,
    is_octile: bool,
    conventions: Conventions<'a>,
}

impl Judge<'_> {
    /// A claim is as good as its worst part.
    fn claim(self, course: &impl Course, claim: Claim) -> Judgement {
        let by_moves = claim.moves.map(|moves| self.walked(course, &self.walk_of_moves(course, moves)).0);
        let by_path = claim.path.map(|path| self.walked(course, &self.walk_of_path(course, &path)).0);
        let length = by_moves.as_ref().or(by_path.as_ref()).and_then(|judgement| judgement.length);
        let parts = [by_moves, by_path, claim.distance.map(|distance| self.distance(distance))];
        let worst = parts
            .into_iter()
            .flatten()
            .min_by_key(|part| (part.verdict == Verdict::Ok, part.verdict == Verdict::Unknown));
        let worst = worst.expect("a claim has a distance, moves or a path");
        Judgement { length: worst.length.or(length), ..worst }
    }

    /// The numbers of tiles, after a distance and a tab if there is one.
    fn tiles(self, course: &impl Course, line: &[u8]) -> Judgement {
        let (distance, tiles) =
            line.iter().position(|&byte| byte == b'\t').map_or((&[][..], line), |tab| line.split_at(tab));
        let distance = number(distance).filter(|_| !tiles[1..].contains(&b'\t'));
        let words = if distance.is_some() { tiles } else { line }.split(|byte| !byte.is_ascii_alphanumeric());
        let Some(tiles) = words.filter(|word| !word.is_empty()).map(number).collect::<Option<Vec<_>>>() else {
            return self.say(Verdict::Unreadable, format!("{} is no tiles or -1", quote(line)));
        };
        let (by_tiles, ..) = self.walked(course, &course.read_tiles(&tiles));
        let by_distance =
            distance.filter(|_| by_tiles.verdict == Verdict::Ok).map(|distance| self.distance(distance as f64));
        Judgement { length: by_tiles.length, ..by_distance.unwrap_or(by_tiles) }
    }

    fn walk_of_moves(self, course: &impl Course, mut moves: Moves) -> Walk {
        if self.conventions.tile_moves {
            moves.reverse_each();
        }
        if self.conventions.bumps == Bumps::Illegal {
            return Walk { moves, ..Walk::default() };
        }
        let (start, mut makes) = course.walker(&moves);
        let mut walk = Walk { start, ..Walk::default() };
        for &(step, times) in moves.runs() {
            let made = (0..times).take_while(|_| makes(step)).count() as u32;
            walk.moves.push_run(step, made);
            walk.wasted += u64::from(times - made);
        }
        walk
    }

    fn walk_of_path(self, course: &impl Course, path: &[(u64, u64)]) -> Walk {
        let cell = |written: (u64, u64)| self.conventions.coordinates.read(written).unwrap_or((usize::MAX, usize::MAX));
        let breaks = |reason: String| Some(Flaw::Breaks(reason, path.len() as u64 - 1));
        if !course.is_start(cell(path[0])) {
            return Walk {
                flaw: breaks(format!("the path begins at {},{}, which is no start", path[0].0, path[0].1)),
                ..Walk::default()
            };
        }
        let mut walk = Walk { start: Some(cell(path[0])), ..Walk::default() };
        for pair in path.windows(2) {
            let Some(&step) = course.steps().iter().find(|step| step.after(cell(pair[0])) == cell(pair[1])) else {
                walk.flaw =
                    breaks(format!("the path jumps from {},{} to {},{}", pair[0].0, pair[0].1, pair[1].0, pair[1].1));
                break;
            };
            walk.moves.push(step);
        }
        walk
    }

    /// The verdict, how many moves are legal, and whether those end on the goal.
    fn walked(self, course: &impl Course, walk: &Walk) -> (Judgement, u64, bool) {
        let replay = match course.replay(walk.start, &walk.moves) {
            Replay::Finished(length) => Replay::Finished(length.plus(Length::of(walk.wasted))),
            Replay::Unfinished(length) => Replay::Unfinished(length.plus(Length::of(walk.wasted))),
            illegal => illegal,
        };
        let legal = if let Replay::Illegal(place, _) = replay { place } else { walk.moves.len() };
        let is_finished = matches!(replay, Replay::Finished(_));
        let judgement = match (&walk.flaw, replay) {
            (Some(Flaw::Breaks(reason, count)), _) => {
                Judgement { length: Some(Length::of(*count)), ..self.say(Verdict::Illegal, reason.clone()) }
            }
            (Some(Flaw::Spare(spare)), Replay::Finished(length)) => {
                let reason = "the drawing marks cells that its shortest way does not use".into();
                Judgement { length: Some(length.plus(*spare)), ..self.say(Verdict::Longer, reason) }
            }
            (_, replay) => self.replayed(replay, walk),
        };
        (judgement, legal, is_finished)
    }

    fn say(self, verdict: Verdict, reason: String) -> Judgement {
        let distance = if let Truth::Solved(length) = self.truth { Some(length) } else { None };
        Judgement { verdict, distance, is_unsolvable: self.truth == Truth::Unsolvable, length: None, reason }
    }

    fn ok(self) -> Judgement {
        self.say(Verdict::Ok, String::new())
    }

    fn unknown(self) -> Judgement {
        self.say(Verdict::Unknown, "the search hit the time limit".into())
    }

    fn refusal(self) -> Judgement {
        match self.truth {
            Truth::Unsolvable => self.ok(),
            Truth::Solved(best) if best.roots == 0 => {
                self.say(Verdict::Wrong, format!("it is solvable in {}", counted(best.whole, "move")))
            }
            Truth::Solved(best) => self.say(Verdict::Wrong, format!("it is solvable at a length of {best}")),
            Truth::Unknown => self.say(Verdict::Wrong, "it is solvable".into()),
        }
    }

    fn distance(self, claimed: f64) -> Judgement {
        let tolerance = if self.is_octile { TOLERANCE } else { 0.0 };
        match self.truth {
            Truth::Solved(best) if (claimed - best.to_f64()).abs() <= tolerance * best.to_f64() => self.ok(),
            Truth::Solved(best) => self.say(Verdict::Wrong, format!("the distance is {best}, not {claimed}")),
            Truth::Unsolvable => self.say(Verdict::Wrong, format!("it is unsolvable, not {claimed}")),
            Truth::Unknown => self.unknown(),
        }
    }

    fn replayed(self, replay: Replay, Walk { moves, wasted, .. }: &Walk) -> Judgement {
        let count = Length::of(moves.len() + wasted);
        let (judgement, length) = match (replay, self.truth) {
            (Replay::Illegal(place, what), _) => {
                let step = moves.iter().nth(place as usize).expect("the illegal move is one of them");
                let step = if self.conventions.tile_moves { step.opposite() } else { step };
                (self.say(Verdict::Illegal, format!("move {} ({step}) {what}", place + 1)), count)
            }
            (Replay::Unfinished(length), _) => (
                self.say(
                    Verdict::Unfinished,
                    format!("the goal is not reached after {}", counted(count.whole(), "move")),
                ),
                length,
            ),
            (Replay::Finished(length), Truth::Solved(best))
                if best.is_rounded() && length.to_f64() <= best.to_f64() * (1.0 + ROUNDING) =>
            {
                (self.ok(), best)
            }
            (Replay::Finished(length), Truth::Solved(best)) if length > best && length == count => {
                (self.say(Verdict::Longer, format!("{length} moves, and the fewest is {best}")), length)
            }
            (Replay::Finished(length), Truth::Solved(best)) if length > best => {
                (self.say(Verdict::Longer, format!("a length of {length}, and the least is {best}")), length)
            }
            (Replay::Finished(length), Truth::Solved(_)) => (self.ok(), length),
            (Replay::Finished(length), _) => (self.unknown(), length),
        };
        Judgement { length: Some(length), ..judgement }
    }
}
