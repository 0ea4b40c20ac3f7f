//! Finds the answer in free text, in time linear in the text.
//!
//! It is inside the last `<answer>…</answer>`, else the last `\boxed{…}`, else the last code fence,
//! else anywhere. There it is the last run of moves, of cells, or of tiles.

use memchr::memmem;

use crate::moves::{Moves, first_symbol, joiner_length};
use crate::text::number;

#[derive(Debug, PartialEq)]
pub enum Run {
    Moves(Moves),
    /// As they are written.
    Cells(Vec<(u64, u64)>),
    Tiles(Vec<u64>),
    /// There is no run, and the last number is -1.
    Refusal,
    Nothing,
}

/// What runs may be made of, besides the four moves.
#[derive(Clone, Copy)]
pub struct Sought {
    pub diagonals: bool,
    pub cells: bool,
    /// Tiles take the place of moves.
    pub tiles: bool,
}

/// The part of a text that holds its answer.
pub fn enclosure(text: &[u8]) -> &[u8] {
    if memchr::memchr3(b'<', b'{', b'`', text).is_none() {
        return text;
    }
    tagged(text).or_else(|| boxed(text)).or_else(|| fenced(text)).unwrap_or(text)
}

fn tagged(text: &[u8]) -> Option<&[u8]> {
    let before = &text[..memmem::rfind(text, b"</answer>")?];
    Some(&before[memmem::rfind(before, b"<answer>")? + "<answer>".len()..])
}

fn boxed(text: &[u8]) -> Option<&[u8]> {
    // If the last never closes, no earlier one closes after its beginning.
    let mut end = text.len();
    for start in memmem::rfind_iter(text, b"\\boxed{") {
        let inside = &text[start + "\\boxed{".len()..end];
        let mut depth = 1;
        let closes = |&brace: &usize| {
            depth += if inside[brace] == b'{' { 1 } else { -1 };
            depth == 0
        };
        if let Some(length) = memchr::memchr2_iter(b'{', b'}', inside).find(closes) {
            return Some(&inside[..length]);
        }
        end = start;
    }
    None
}

fn fenced(text: &[u8]) -> Option<&[u8]> {
    let mut fences = memmem::find_iter(text, b"```");
    let (open, close) = std::iter::from_fn(|| fences.next().zip(fences.next())).last()?;
    let inside = &text[open + "```".len()..close];
    // The rest of the first line names a language.
    Some(
        memchr::memchr(b'\n', inside)
            .filter(|&end| !inside[end..].trim_ascii().is_empty())
            .map_or(inside, |end| &inside[end + 1..]),
    )
}

/// The letters and digits that `text` begins with, and the apostrophes within them.
fn word_length(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length += text[length..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let rest = &text[length..];
        if rest.first().is_none_or(|&byte| byte.is_ascii() && byte != b'\'') {
            return length;
        }
        let Some(symbol) = first_symbol(rest) else { return length };
        let is_apostrophe =
            length > 0 && "'’".contains(symbol) && rest.get(symbol.len_utf8()).is_some_and(u8::is_ascii_alphabetic);
        // Scripts that have no spaces stand right beside a move.
        let is_latin = symbol.is_alphabetic() && symbol < '\u{250}';
        if !is_apostrophe && !is_latin {
            return length;
        }
        length += symbol.len_utf8();
    }
}

/// The moves that `text` begins with, if they end where a word does. Returns their length.
fn read_moves(text: &[u8], sought: Sought, moves: &mut Moves) -> Option<usize> {
    moves.clear();
    let mut length = moves.read_move(text, sought.diagonals)?;
    let word = word_length(text);
    while length < word {
        length += moves.read_move(&text[length..], sought.diagonals)?;
    }
    Some(length)
}

fn read_number(text: &[u8]) -> Option<(u64, usize)> {
    let length = word_length(text);
    number(&text[..length])
        .filter(|_| !matches!(text[length..], [b'.', b'0'..=b'9', ..]))
        .map(|number| (number, length))
}

/// Two numbers with a comma between them, and their length.
fn read_cell(text: &[u8]) -> Option<((u64, u64), usize)> {
    let (row, length) = read_number(text)?;
    let rest = text[length..].strip_prefix(b",")?;
    let rest = rest.strip_prefix(b" ").unwrap_or(rest);
    let (col, length) = read_number(rest)?;
    Some(((row, col), text.len() - rest.len() + length))
}

pub fn last_run(mut text: &[u8], sought: Sought) -> Run {
    if text.trim_ascii().eq_ignore_ascii_case(b"unsolvable") {
        return Run::Refusal;
    }
    let mut last = Run::Nothing;
    let mut current = Run::Nothing;
    let mut token = Moves::default();
    let mut ends_in_minus_one = false;
    while !text.is_empty() {
        let is_arrow_between_cells = !text[0].is_ascii() && matches!(current, Run::Cells(_));
        let is_minus_one =
            text[0] == b'-' && read_number(&text[1..]) == Some((1, 1)) && !matches!(current, Run::Tiles(_));
        let length = if is_minus_one {
            end_run(&mut current, &mut last);
            ends_in_minus_one = true;
            "-1".len()
        } else if let Some((cell, length)) = read_cell(text).filter(|_| sought.cells) {
            match &mut current {
                Run::Cells(cells) => cells.push(cell),
                _ => {
                    end_run(&mut current, &mut last);
                    current = Run::Cells(vec![cell]);
                }
            }
            length
        } else if let Some((tile, length)) = read_number(text).filter(|_| sought.tiles) {
            match &mut current {
                Run::Tiles(tiles) => tiles.push(tile),
                _ => current = Run::Tiles(vec![tile]),
            }
            length
        } else if !sought.tiles
            && !is_arrow_between_cells
            && let Some(length) = read_moves(text, sought, &mut token)
        {
            match &mut current {
                Run::Moves(moves) => moves.append(&token),
                _ => {
                    end_run(&mut current, &mut last);
                    current = Run::Moves(std::mem::take(&mut token));
                }
            }
            length
        } else if let Some(length) = joiner_length(text).filter(|&length| length >= word_length(text)) {
            length
        } else {
            end_run(&mut current, &mut last);
            ends_in_minus_one &= !text[0].is_ascii_digit();
            word_length(text).max(first_symbol(text).map_or(1, char::len_utf8))
        };
        text = &text[length..];
    }
    end_run(&mut current, &mut last);
    if last == Run::Nothing && ends_in_minus_one { Run::Refusal } else { last }
}

/// One cell alone is a remark, such as where the moves end, unless there is nothing else.
fn end_run(current: &mut Run, last: &mut Run) {
    match std::mem::replace(current, Run::Nothing) {
        Run::Nothing => {}
        Run::Cells(cells) if cells.len() == 1 && *last != Run::Nothing => {}
        run => *last = run,
    }
}
