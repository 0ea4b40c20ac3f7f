//! A setting that a message names, as a front end sees it.

use std::fmt;

/// A setting that a message advises, such as `size` with the value `RxC`. It displays as the `fewest`
/// command spells it. See [`Error::worded`](crate::Error::worded) for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint<'a> {
    /// Its name, in lower case with hyphens.
    pub setting: &'a str,
    /// The value that is advised, or a pattern for it.
    pub value: Option<&'a str>,
}

/// The values of settings that are words. Any other word after a flag is prose.
const WORDS: [&str; 10] = ["none", "names", "count", "size", "floor", "wall", "gaps", "corners", "octile", "cells"];

impl Hint<'_> {
    /// A displayed error or note, with each setting as `spell` writes it. It has to find the settings in
    /// the text, so prefer [`Error::worded`](crate::Error::worded) and [`Observer::worded`](crate::Observer::worded).
    pub fn reword(message: &str, spell: impl Fn(Hint<'_>) -> String) -> String {
        // With a space in front, a flag at the very start is found like any other.
        let spaced = format!(" {message}");
        let mut worded = String::new();
        let mut rest = spaced.as_str();
        while let Some(start) = [" --", "(--", " '"].iter().filter_map(|opening| rest.find(opening)).min() {
            worded += &rest[..=start];
            rest = &rest[start + 1..];
            let length = match rest.strip_prefix("--") {
                Some(flag) => {
                    let (hint, length) = first_hint(flag);
                    worded += &spell(hint);
                    length + 2
                }
                None => {
                    let quoted = rest[1..].find('\'').map_or(1, |end| end + 2);
                    worded += &rest[..quoted];
                    quoted
                }
            };
            rest = &rest[length..];
        }
        (worded + rest).split_off(1)
    }
}

impl fmt::Display for Hint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setting = self.setting;
        match self.value {
            Some(value) if setting.contains(' ') => write!(f, "`fewest {setting} {value}`"),
            Some(value) => write!(f, "--{setting} {value}"),
            None => write!(f, "--{setting}"),
        }
    }
}

/// The setting that `text` begins with, and its length with its value.
fn first_hint(text: &str) -> (Hint<'_>, usize) {
    let end = text.find(|symbol: char| !symbol.is_ascii_lowercase() && symbol != '-').unwrap_or(text.len());
    let after = text[end..].strip_prefix(' ').unwrap_or_default();
    let word = after.split([' ', ';', ')']).next().unwrap_or_default().trim_end_matches([',', ':']);
    let is_value =
        WORDS.contains(&word) || word.starts_with(|first: char| first.is_ascii_digit() || first.is_ascii_uppercase());
    let value = if after.starts_with("' '") { Some("' '") } else { is_value.then_some(word) };
    (Hint { setting: &text[..end], value }, end + value.map_or(0, |value| value.len() + 1))
}
