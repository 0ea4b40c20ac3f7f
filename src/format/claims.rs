//! Somebody else's answer to one record.

use super::text::{is_delimiter, number, plain};
use crate::direction::Direction;

#[derive(Debug, PartialEq)]
pub(crate) enum Claim {
    Unsolvable,
    Distance(i64),
    /// The moves, and the distance if it stands before them.
    Moves(Vec<Direction>, Option<i64>),
}

pub(crate) fn is_empty(line: &[u8]) -> bool {
    plain(line, &mut Vec::new()).iter().all(|&byte| is_delimiter(byte))
}

impl Claim {
    /// `None` if the line is no answer.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let line = plain(line, &mut Vec::new()).to_ascii_lowercase();
        let words = line.split(|&byte| is_delimiter(byte) || matches!(byte, b'\'' | b'[' | b']' | b'(' | b')'));
        let mut words = words.filter(|word| !word.is_empty()).peekable();
        let is_refusal = |word: &[u8]| word == b"-1" || word == b"unsolvable";
        if words.peek().is_some_and(|word| is_refusal(word)) {
            return (words.clone().all(is_refusal) && words.count() <= 2).then_some(Self::Unsolvable);
        }
        let distance = words.peek().and_then(|word| match word.strip_prefix(b"-") {
            Some(digits) => number(digits).map(|number| -i64::try_from(number).unwrap_or(i64::MAX)),
            None => number(word).map(|number| i64::try_from(number).unwrap_or(i64::MAX)),
        });
        let mut moves = Vec::with_capacity(line.len());
        for word in words.skip(usize::from(distance.is_some())) {
            let letters = if matches!(word, b"down" | b"left" | b"right" | b"up") { &word[..1] } else { word };
            for letter in letters {
                moves.push(Direction::from_letter(*letter)?);
            }
        }
        Some(match distance {
            Some(distance) if moves.is_empty() => Self::Distance(distance),
            _ => Self::Moves(moves, distance),
        })
    }
}
