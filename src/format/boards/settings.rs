//! What the reader of boards is told, and what it gives.

use crate::format::remark::Remark;
use fewest_core::Result;
use fewest_core::puzzle::written::Spelling;
use fewest_core::puzzle::{Board, Shape};

use crate::format::reader::{Body, Header, Item, LONG_LINE};
use crate::format::table::Column;

pub(super) const LINE_LIMIT: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub size: Option<Shape>,
    pub header: Option<Header>,
    pub column: Option<Column>,
    /// Where the array of records is in a JSON document.
    pub records: Option<String>,
    /// The column as it was given, which is the key in JSON.
    pub key: Option<String>,
    /// The key or column of each record's answer.
    pub answer: Option<String>,
    pub spelling: Spelling,
    /// Whether rows are kept, to have fields appended.
    pub keeps_rows: bool,
}

impl Settings {
    #[inline]
    pub(super) fn line_limit(&self) -> usize {
        if self.answer.is_some() { LONG_LINE } else { LINE_LIMIT }
    }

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
    /// Somebody's answer to it, where that is in the same record.
    pub answer: Option<Box<[u8]>>,
}

/// Gives the last of `items` its answer, if it is a board.
pub(super) fn add_answer(items: &mut [Item<Puzzle>], answer: Result<Box<[u8]>>) {
    let Some(item) = items.last_mut() else { return };
    match (&mut item.body, answer) {
        (Body::Record(puzzle), Ok(answer)) => puzzle.answer = Some(answer),
        (Body::Record(_), Err(error)) => item.body = Body::Bad(error.at(item.line)),
        _ => {}
    }
}
