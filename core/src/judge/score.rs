//! Part credit for an answer in free text.

use super::find::{Run, Sought, enclosure, last_run};
use super::{Conventions, Course, Judge, Judgement, Truth, Verdict, Walk};
use crate::moves::{Length, Moves, Notation};
use crate::text::{plain, quote};

/// The verdict on an answer in free text, and how far its moves get.
///
/// ```
/// use fewest_core::{Verdict, puzzle::{Shape, Solver}};
/// let answers = ["I could go up. The answer is: right, then down."];
/// let score = &Solver::new(Shape::EIGHT)?.score(&[1u8, 2, 3, 0, 4, 6, 7, 5, 8], None, &answers)?[0];
/// assert_eq!((score.judgement.verdict, score.legal, score.remaining.unwrap().whole()), (Verdict::Unfinished, 2, 1));
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// What the answer is worth.
    pub judgement: Judgement,
    /// How many moves were made before the first illegal one, or all.
    pub legal: u64,
    /// The distance from where those moves end, if there is one and it is known.
    pub remaining: Option<Length>,
}

/// A score that may lack its `remaining`.
pub struct Attempt {
    pub score: Score,
    /// The legal moves, where `remaining` is still to be searched for from their end.
    pub unfinished: Option<Walk>,
}

pub fn attempt(course: &impl Course, truth: Truth, text: &[u8], conventions: Conventions) -> Attempt {
    let judge = Judge { truth, is_octile: course.is_octile(), conventions };
    let mut scratch = Vec::new();
    let text = enclosure(plain(text, &mut scratch));
    let sought = Sought {
        diagonals: course.steps().iter().any(|step| step.is_diagonal()),
        cells: !course.steps().is_empty(),
        tiles: conventions.notation == Notation::Tiles,
    };
    let run = last_run(text, sought);
    let has_words = || {
        text.windows(2).any(|pair| {
            pair.iter().all(|&byte| byte.is_ascii_alphabetic() && char::from(byte) != conventions.path_symbol)
                && pair.iter().any(u8::is_ascii_lowercase)
        })
    };
    let drawn =
        course.read_drawing(text, conventions.path_symbol).filter(|_| !matches!(run, Run::Moves(_)) || !has_words());
    let is_named_refusal = conventions.unsolvable.is_some_and(|refusal| text.trim_ascii() == refusal.trim().as_bytes());
    let walk = match (drawn, run) {
        (Some(walk), _) => walk,
        (_, Run::Moves(moves)) => judge.walk_of_moves(moves),
        (_, Run::Cells(path)) => judge.walk_of_path(course, &path),
        (_, Run::Tiles(tiles)) => course.read_tiles(&tiles),
        (_, Run::Nothing) if text.trim_ascii().is_empty() && truth == Truth::Solved(Length::default()) => {
            judge.walk_of_moves(Moves::default())
        }
        (_, run) => {
            let is_refusal = run == Run::Refusal || is_named_refusal;
            let judgement = if is_refusal {
                judge.refusal()
            } else {
                judge.say(Verdict::Unreadable, format!("{} has no solution and is not -1", quote(text)))
            };
            return Attempt { score: Score { remaining: judgement.distance, judgement, legal: 0 }, unfinished: None };
        }
    };
    let (judgement, legal, is_finished) = judge.walked(course, &walk);
    let remaining = if is_finished { Some(Length::default()) } else { judgement.distance.filter(|_| legal == 0) };
    let needs_search = !is_finished && legal > 0 && !judgement.is_unsolvable;
    let unfinished = needs_search.then(|| {
        let mut walk = walk;
        walk.moves.truncate(legal);
        walk
    });
    Attempt { score: Score { judgement, legal, remaining }, unfinished }
}
