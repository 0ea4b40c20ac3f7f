//! Picks the boards out of rows of CSV or JSON that follow one pattern, and lays them side by side.
//!
//! ```text
//! 7,234150768,train          Field(`,`)  Board(10)  Field(`\n`)          234150768,
//! {"id": 7, "s": "23415x768"}   Literal  Scalar  Literal  Board(11)  Literal
//! ```
//!
//! The board's own bytes are not looked at: its template checks them afterwards.

use fewest_core::dispatch;
use fewest_core::internal::{Cpu, Simd};

/// The longest board, which is also the room that copying one needs.
pub(crate) const LONGEST: usize = 64;

#[derive(Clone, Debug)]
pub(crate) enum Part {
    /// The first so many of these bytes.
    Literal([u8; 16], usize),
    /// A CSV field on one line, with no quote in its text, and then the byte `end`. Unless it is
    /// quoted it has none of `stops`.
    Field {
        stops: [u8; 3],
        end: u8,
    },
    /// The inside of a JSON string, in ASCII and with no escape.
    Text,
    /// A JSON number with no exponent, `true`, `false` or `null`.
    Scalar,
    Board(usize),
}

impl Part {
    pub fn literals(text: &[u8]) -> impl Iterator<Item = Self> {
        text.chunks(16).map(|part| Self::Literal(std::array::from_fn(|at| *part.get(at).unwrap_or(&0)), part.len()))
    }
}

/// Takes rows until `ends` is full, and writes where each ends. Returns how many it took.
pub(crate) fn gather(cpu: Cpu, pattern: &[Part], text: &[u8], boards: &mut [u8], ends: &mut [u32]) -> usize {
    dispatch!(cpu, |simd| {
        let mut at = 0;
        let mut filled = 0;
        for (count, end) in ends.iter_mut().enumerate() {
            let Some(next) = row(simd, pattern, text, at, boards, &mut filled) else { return count };
            at = next;
            *end = next as u32;
        }
        ends.len()
    })
}

/// Returns where the row that begins at `at` ends.
#[inline(always)]
fn row<S: Simd>(
    s: S,
    pattern: &[Part],
    text: &[u8],
    mut at: usize,
    boards: &mut [u8],
    filled: &mut usize,
) -> Option<usize> {
    for part in pattern {
        match *part {
            Part::Literal(ref bytes, length) => {
                let same = s.bits(s.eq(s.load(text.get(at..at + 16)?), s.load(bytes)));
                if (same.trailing_ones() as usize) < length {
                    return None;
                }
                at += length;
            }
            Part::Field { stops, end } => {
                let is_quoted = *text.get(at)? == b'"';
                at = if is_quoted { scan(s, text, at + 1, [b'"'; 3])? } else { scan(s, text, at, stops)? };
                if is_quoted {
                    at = (text[at] == b'"').then_some(at + 1)?;
                }
                at = (*text.get(at)? == end).then_some(at + 1)?;
            }
            Part::Text => loop {
                let bytes = s.load(text.get(at..at + 16)?);
                let special = s.or(s.eq(bytes, s.splat(b'"')), s.eq(bytes, s.splat(b'\\')));
                let found = s.bits(s.or(special, s.gt(s.splat(b' '), bytes)));
                at += found.trailing_zeros() as usize;
                if found != 0 {
                    break;
                }
            },
            Part::Scalar => at = scalar(s, text, at)?,
            Part::Board(length) => {
                boards[*filled..*filled + LONGEST].copy_from_slice(text.get(at..at + LONGEST)?);
                at += length;
                *filled += length;
            }
        }
    }
    Some(at)
}

/// The next quote, control character up to CR, or one of `stops`.
#[inline(always)]
fn scan<S: Simd>(s: S, text: &[u8], mut at: usize, stops: [u8; 3]) -> Option<usize> {
    loop {
        let bytes = s.load(text.get(at..at + 16)?);
        let mut found = s.or(s.eq(bytes, s.splat(b'"')), s.within(bytes, 0, b'\r'));
        for stop in stops {
            found = s.or(found, s.eq(bytes, s.splat(stop)));
        }
        match s.bits(found) {
            0 => at += 16,
            found => return Some(at + found.trailing_zeros() as usize),
        }
    }
}

#[inline(always)]
fn scalar<S: Simd>(s: S, text: &[u8], start: usize) -> Option<usize> {
    let rest = text.get(start..)?;
    if rest.first()?.is_ascii_lowercase() {
        return [&b"true"[..], b"false", b"null"]
            .into_iter()
            .find(|word| rest.starts_with(word))
            .map(|word| start + word.len());
    }
    let first = start + usize::from(rest[0] == b'-');
    let end = digits(s, text, first).filter(|&end| text[first] != b'0' || end == first + 1)?;
    if text[end] == b'.' { digits(s, text, end + 1) } else { Some(end) }
}

/// The end of one or more digits.
#[inline(always)]
fn digits<S: Simd>(s: S, text: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    loop {
        let count = s.bits(s.within(s.load(text.get(at..at + 16)?), b'0', b'9')).trailing_ones() as usize;
        at += count;
        if count < 16 {
            return (at > start).then_some(at);
        }
    }
}
