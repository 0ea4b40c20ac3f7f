//! What the reader of boards is told, and what it gives.

use fewest_core::internal::{Remark, Spelling};
use fewest_core::puzzle::{Board, Shape};

use crate::format::reader::Header;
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
