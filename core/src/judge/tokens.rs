//! The words, numbers and marks of a span.

use crate::moves::{Step, arrow, first_symbol};
use crate::text::number;

/// Words that may stand between moves.
const JOINERS: [&str; 4] = ["and", "then", "move", "go"];
/// LaTeX commands that only set type.
const TYPESETTING: [&str; 14] = [
    "text", "textbf", "textit", "texttt", "textrm", "mathrm", "mathbf", "mathtt", "mathsf", "boxed", "quad", "qquad",
    "left", "right",
];
/// Punctuation and Markdown. The walls of a drawing, `#` and `%`, are not among it.
const PUNCTUATION: &str = ",;:.!?'\"`()[]{}*_-+>=|/\\$&~•·–—‘’“”，、。；：（）\u{fe0f}\u{200b}\u{feff}";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a [u8]),
    Number(u64),
    Arrow(Step),
    /// The sign of a count, as in `down x2`.
    Times,
    Spaces,
    /// What may stand between moves.
    Mark(char),
    Other(&'a [u8]),
}

#[derive(Clone)]
pub struct Tokens<'a>(pub &'a [u8]);

impl<'a> Tokens<'a> {
    fn take_while(&mut self, is_taken: impl Fn(&u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(self.0.iter().take_while(|byte| is_taken(byte)).count());
        self.0 = rest;
        taken
    }

    fn word(&mut self) -> Token<'a> {
        let text = self.0;
        let mut word = self.take_while(u8::is_ascii_alphabetic);
        if word.len() > 1 && word.ends_with(b"x") && self.0.first().is_some_and(u8::is_ascii_digit) {
            (word, self.0) = text.split_at(word.len() - 1);
        }
        match word {
            b"x" | b"X" => Token::Times,
            _ if JOINERS.iter().any(|joiner| word.eq_ignore_ascii_case(joiner.as_bytes())) => Token::Mark(','),
            _ => Token::Word(word),
        }
    }

    fn command(&mut self) -> Token<'a> {
        match self.take_while(u8::is_ascii_alphabetic) {
            b"rightarrow" | b"Rightarrow" | b"longrightarrow" | b"to" => Token::Arrow(Step::Right),
            b"leftarrow" | b"Leftarrow" => Token::Arrow(Step::Left),
            b"uparrow" | b"Uparrow" => Token::Arrow(Step::Up),
            b"downarrow" | b"Downarrow" => Token::Arrow(Step::Down),
            b"times" => Token::Times,
            b"" | b"n" => Token::Mark('\\'),
            name if TYPESETTING.iter().any(|known| name == known.as_bytes()) => Token::Mark('\\'),
            name => Token::Other(name),
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let text = self.0;
        Some(match text {
            [] => return None,
            [first, ..] if first.is_ascii_alphabetic() => self.word(),
            [b'0'..=b'9', ..] => Token::Number(number(self.take_while(u8::is_ascii_digit))?),
            [b' ', ..] => {
                self.take_while(|&byte| byte == b' ');
                Token::Spaces
            }
            // Something is left out.
            [b'.', b'.', ..] => Token::Other(self.take_while(|&byte| byte == b'.')),
            [b'\\', rest @ ..] => {
                self.0 = rest;
                self.command()
            }
            _ => {
                let symbol = first_symbol(text);
                let (bytes, rest) = text.split_at(symbol.map_or(1, char::len_utf8));
                self.0 = rest;
                match symbol {
                    Some('×' | '^') => Token::Times,
                    Some(symbol) if symbol.is_whitespace() && !symbol.is_ascii() => Token::Spaces,
                    Some(symbol) if symbol.is_whitespace() || PUNCTUATION.contains(symbol) => Token::Mark(symbol),
                    _ => symbol.and_then(arrow).map_or(Token::Other(bytes), Token::Arrow),
                }
            }
        })
    }
}
