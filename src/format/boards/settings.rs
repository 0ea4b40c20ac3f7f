//! What the reader of boards is told, and what it gives.

use std::ops::RangeInclusive;

use fewest_core::internal::methods::*;
use fewest_core::internal::{Remark, Result, Setting, Spelling};
use fewest_core::puzzle::{Board, Shape};
use fewest_core::{Error, message};

use crate::format::reader::Header;
use crate::format::text::number;

pub(super) const LINE_LIMIT: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub size: Option<Shape>,
    pub header: Option<Header>,
    pub column: Option<Column>,
    /// The column as it was given, which is the key in JSON Lines.
    pub key: Option<String>,
    pub spelling: Spelling,
    /// Whether rows are kept, to have fields appended.
    pub keeps_rows: bool,
}

impl Settings {
    pub(super) fn has_one_a_line(&self) -> bool {
        self.keeps_rows || self.column.is_some()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Puzzle {
    pub board: Board,
    /// Its own goal, where records are pairs.
    pub goal: Option<Box<Board>>,
    /// A doubtful choice that was made in reading it.
    pub doubt: Option<&'static Remark>,
}

#[derive(Clone, Debug)]
pub(crate) enum Column {
    Name(String),
    /// Counted from 0.
    Places(RangeInclusive<usize>),
}

impl Column {
    /// Reads `NAME`, `N` or `N-M`, counted from 1.
    pub fn parse(text: &str) -> Result<Self> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (number(first.as_bytes()), number(last.as_bytes())) {
            (Some(first), Some(last)) if (1..=last).contains(&first) => {
                Ok(Self::Places(first as usize - 1..=last as usize - 1))
            }
            (Some(_), Some(_)) => Err(Error::usage(message!(
                "{} is no column; they count from 1, and a range runs upward",
                Setting::COLUMN.with(text)
            ))),
            _ if text.trim().is_empty() => {
                Err(Error::usage(message!("{} needs a name, a number or a range", Setting::COLUMN)))
            }
            _ => Ok(Self::Name(text.trim().into())),
        }
    }
}
