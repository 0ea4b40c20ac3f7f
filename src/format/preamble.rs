//! What may stand above a file's first record.
//!
//! ```text
//! preamble = [ "sep=" DELIMITER ] { title } [ names ]       names: only with --header names
//! ```

use fewest_core::{Error, message};

use super::reader::{Body, Header, Item};
use super::text::quote;

/// The most title lines and their bytes, so that endless prose is refused.
const MOST_TITLES: usize = 100;
const MOST_BYTES: usize = 1 << 20;

#[derive(Clone, Default)]
pub(super) struct Preamble {
    /// Each one's line and text.
    pub titles: Vec<(u64, Vec<u8>)>,
    /// Whether `--header names` has had its line.
    pub has_names: bool,
}

impl Preamble {
    /// The delimiter, if this is the first line with which Excel names one.
    pub fn separator(text: &[u8], number: u64) -> Option<u8> {
        let text = text.strip_prefix(b"\"").and_then(|text| text.strip_suffix(b"\"")).unwrap_or(text);
        match *text {
            [_, _, _, b'=', delimiter] if number == 1 && text[..3].eq_ignore_ascii_case(b"sep") => {
                Some(delimiter).filter(|&byte| byte != b'"' && (byte.is_ascii_punctuation() || b" \t".contains(&byte)))
            }
            _ => None,
        }
    }

    /// For a first row that `numbers_its_columns`, and is taken for `what`.
    pub fn may_be_header<R>(number: u64, what: &str) -> Item<R> {
        let note = message!("this row is read as {}; if it is a header, as pandas writes, use `--header names`", what);
        Item::new(number, Body::Note(note))
    }

    /// Whether this line is the one that `--header names` skips.
    pub fn takes_names(&mut self, header: Option<Header>) -> bool {
        header == Some(Header::Names) && !std::mem::replace(&mut self.has_names, true)
    }

    /// Returns false if there are too many for this to be one.
    pub fn add(&mut self, number: u64, text: &[u8]) -> bool {
        let held: usize = self.titles.iter().map(|(_, text)| text.len()).sum();
        let fits = self.titles.len() < MOST_TITLES && held + text.len() <= MOST_BYTES;
        if fits {
            self.titles.push((number, text.to_vec()));
        }
        fits
    }

    pub fn note<R>(&self) -> Option<Item<R>> {
        let (first, text) = self.titles.first()?;
        let (last, _) = self.titles.last()?;
        let more = if first == last { String::new() } else { format!(", and those down to line {last}") };
        Some(Item::new(*first, Body::Note(format!("skipped the title or header {}{more}", quote(text)).into())))
    }

    /// The error of a file that has titles and no `what`.
    pub fn alone<R>(&self, what: &str) -> Option<Item<R>> {
        let (first, text) = self.titles.first()?;
        Some(Item::fatal(*first, Error::input(format!("found {} and no {what} after it", quote(text)))))
    }

    /// The error of a file whose line `number` is a title that `add` has refused.
    pub fn overflow<R>(&self, number: u64, what: &str) -> Item<R> {
        let message = format!("found no {what} within the limit of {MOST_TITLES} title lines and 1 MiB of them");
        Item::fatal(self.titles.first().map_or(number, |(first, _)| *first), Error::limit(message))
    }
}
