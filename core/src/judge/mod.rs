//! Judges somebody else's answer, given the true one.
#![allow(missing_docs, reason = "only `Verdict` and `Judgement` are public API")]

pub mod claim;

use std::fmt;

use self::claim::Claim;
use crate::moves::{Coordinates, Length, Moves, Step};
use crate::text::{counted, quote};

type Cell = (usize, usize);

/// Published octile lengths have as few as six digits.
const TOLERANCE: f64 = 1e-5;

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
    pub(crate) const ALL: [Self; 9] = [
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

    pub(crate) fn name(self) -> &'static str {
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

#[derive(Clone, Copy, PartialEq)]
pub enum Truth {
    Solved(Length),
    Unsolvable,
    /// It is solvable, and no more is known.
    Unknown,
}

/// How answers are spelt.
#[derive(Clone, Copy, Default)]
pub struct Notation<'a> {
    pub tile_moves: bool,
    pub unsolvable: Option<&'a str>,
    pub coordinates: Coordinates,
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
}

pub fn judge(course: &impl Course, truth: Truth, line: &[u8], notation: Notation) -> Judgement {
    let judge = Judge { truth, is_octile: course.is_octile(), notation };
    let has_diagonals = course.steps().iter().any(|step| step.is_diagonal());
    let fits = |claim: &Claim| !course.steps().is_empty() || claim.path.is_none();
    let claim = Claim::parse(line, has_diagonals).filter(fits);
    let is_named_refusal = notation.unsolvable.is_some_and(|text| {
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
    // In `down right 2` the number may be the distance or a count. The first stands where it is right.
    let plainly = claim.map(|claim| judge.claim(course, claim));
    if let Some(judgement) =
        plainly.as_ref().filter(|plainly| matches!(plainly.verdict, Verdict::Ok | Verdict::Unknown))
    {
        return judgement.clone();
    }
    let counted = Claim::parse_counted(line, has_diagonals).filter(fits).map(|claim| judge.claim(course, claim));
    counted
        .or(plainly)
        .unwrap_or_else(|| judge.say(Verdict::Unreadable, format!("{} is no distance, moves or -1", quote(line))))
}

fn steps_of(course: &impl Course, path: &[(u64, u64)], coordinates: Coordinates) -> Result<(Cell, Moves), String> {
    let cell = |written: (u64, u64)| coordinates.read(written).unwrap_or((usize::MAX, usize::MAX));
    if !course.is_start(cell(path[0])) {
        return Err(format!("the path begins at {},{}, which is no start", path[0].0, path[0].1));
    }
    let step = |pair: &[(u64, u64)]| {
        let step = course.steps().iter().find(|step| step.after(cell(pair[0])) == cell(pair[1]));
        step.copied()
            .ok_or_else(|| format!("the path jumps from {},{} to {},{}", pair[0].0, pair[0].1, pair[1].0, pair[1].1))
    };
    Ok((cell(path[0]), path.windows(2).map(step).collect::<Result<_, _>>()?))
}

#[derive(Clone, Copy)]
struct Judge<'a> {
    truth: Truth,
    is_octile: bool,
    notation: Notation<'a>,
}

impl Judge<'_> {
    /// A claim is as good as its worst part.
    fn claim(self, course: &impl Course, claim: Claim) -> Judgement {
        let by_moves = claim.moves.map(|mut moves| {
            if self.notation.tile_moves {
                moves.reverse_each();
            }
            self.replayed(course.replay(None, &moves), &moves)
        });
        let by_path = claim.path.map(|path| match steps_of(course, &path, self.notation.coordinates) {
            Ok((start, moves)) => self.replayed(course.replay(Some(start), &moves), &moves),
            Err(reason) => {
                Judgement { length: Some(Length::of(path.len() as u64 - 1)), ..self.say(Verdict::Illegal, reason) }
            }
        });
        let length = by_moves.as_ref().or(by_path.as_ref()).and_then(|judgement| judgement.length);
        let parts = [by_moves, by_path, claim.distance.map(|distance| self.distance(distance))];
        let worst = parts
            .into_iter()
            .flatten()
            .min_by_key(|part| (part.verdict == Verdict::Ok, part.verdict == Verdict::Unknown));
        let worst = worst.expect("a claim has a distance, moves or a path");
        Judgement { length: worst.length.or(length), ..worst }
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

    fn replayed(self, replay: Replay, moves: &Moves) -> Judgement {
        let count = Length::of(moves.len());
        let (judgement, length) = match (replay, self.truth) {
            (Replay::Illegal(place, what), _) => {
                let step = moves.iter().nth(place as usize).expect("the illegal move is one of them");
                let step = if self.notation.tile_moves { step.opposite() } else { step };
                (self.say(Verdict::Illegal, format!("move {} ({step}) {what}", place + 1)), count)
            }
            (Replay::Unfinished(length), _) => (
                self.say(
                    Verdict::Unfinished,
                    format!("the goal is not reached after {}", counted(moves.len(), "move")),
                ),
                length,
            ),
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
