//! Judges somebody else's answer.

use super::options::Display;
use crate::batch::Output;
use crate::direction::Direction;
use crate::format::answers::Outcome;
use crate::format::claims::Claim;
use crate::format::text::{counted, quote};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Ok,
    Wrong,
    Illegal,
    Unfinished,
    Longer,
    Unreadable,
    Unknown,
}

impl Verdict {
    pub const ALL: [Self; 7] =
        [Self::Ok, Self::Wrong, Self::Illegal, Self::Unfinished, Self::Longer, Self::Unreadable, Self::Unknown];

    pub fn name(self) -> &'static str {
        ["ok", "wrong", "illegal", "unfinished", "longer", "unreadable", "unknown"][self as usize]
    }
}

/// Where a list of moves leads, from worst to best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Replay {
    /// The move at this place does what the text says.
    Illegal(usize, &'static str),
    Unfinished,
    Finished,
}

/// Appends the verdict on the answer `line`, given the record's true `outcome`.
pub(super) fn judge(
    display: &Display,
    line: &[u8],
    outcome: Outcome,
    replay: impl FnOnce(&[Direction]) -> Replay,
    out: &mut Output,
) {
    let (verdict, reason) = match Claim::parse(line) {
        None => (Verdict::Unreadable, format!("{} is no distance, moves or -1", quote(line))),
        Some(Claim::Unsolvable) => by_distance(None, outcome),
        Some(Claim::Distance(distance)) => by_distance(Some(distance), outcome),
        Some(Claim::Moves(mut moves, distance)) => {
            if display.printer.tile_moves {
                moves.iter_mut().for_each(|direction| *direction = direction.opposite());
            }
            match (replay(&moves), outcome) {
                (Replay::Illegal(place, what), _) => (
                    Verdict::Illegal,
                    format!("move {} ({}) {what}", place + 1, char::from(display.printer.letter(moves[place]))),
                ),
                (Replay::Unfinished, _) => {
                    (Verdict::Unfinished, format!("the goal is not reached after {}", counted(moves.len(), "move")))
                }
                (_, Outcome::Solved(best)) if moves.len() > best.distance as usize => {
                    (Verdict::Longer, format!("{} moves, and the fewest is {}", moves.len(), best.distance))
                }
                _ => by_distance(distance.or(Some(moves.len() as i64)), outcome),
            }
        }
    };
    out.tally.verdicts[verdict as usize] += 1;
    out.text.extend_from_slice(verdict.name().as_bytes());
    if verdict != Verdict::Ok {
        out.text.push(b'\t');
        out.text.extend_from_slice(reason.as_bytes());
    }
    out.text.push(b'\n');
}

fn by_distance(claimed: Option<i64>, outcome: Outcome) -> (Verdict, String) {
    match (claimed, outcome) {
        (None, Outcome::Unsolvable) => (Verdict::Ok, String::new()),
        (Some(claimed), Outcome::Solved(best)) if claimed == i64::from(best.distance) => (Verdict::Ok, String::new()),
        (Some(claimed), Outcome::Unsolvable) => (Verdict::Wrong, format!("it is unsolvable, not {claimed}")),
        (Some(claimed), Outcome::Solved(best)) => {
            (Verdict::Wrong, format!("the distance is {}, not {claimed}", best.distance))
        }
        (None, Outcome::Solved(best)) => {
            (Verdict::Wrong, format!("it is solvable in {}", counted(best.distance, "move")))
        }
        // Only a solvable board is ever searched.
        (None, _) => (Verdict::Wrong, "it is solvable".into()),
        (Some(_), _) => (Verdict::Unknown, "the search hit the time limit".into()),
    }
}
