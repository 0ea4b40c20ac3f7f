//! The settings of the commands on boards.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use fewest_core::puzzle::{Heuristic, MoveOrder, Shape, TableFile};

use super::values::{self, word};
use super::{Header, Options, Settings};

/// Solves or checks files of boards.
///
/// ```
/// use fewest::run::{Input, Puzzles};
/// let mut puzzles = Puzzles::default();
/// puzzles.column = Some("state".into());
/// puzzles.append = true;
/// let mut out = Vec::new();
/// puzzles.solve([Input::text("states.csv", "id,state\n7,234150768\n")], &mut out)?;
/// assert_eq!(out, b"id,state,distance\n7,234150768,19\n");
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Files", about = None, long_about = None)]
#[non_exhaustive]
pub struct Puzzles {
    /// The board to reach: last (the default), first, snail, any board, or its key or column
    #[arg(long, conflicts_with = "pairs", help_heading = "Goals")]
    pub goal: Option<String>,
    /// A record is two boards: a start, then its goal
    #[arg(long, help_heading = "Goals")]
    pub pairs: bool,
    /// The shape, where boards are not square and have no slashes or brackets
    #[arg(long, value_name = "RxC")]
    pub size: Option<Shape>,
    /// What the first line is [default: detected]
    #[arg(long, value_name = "WHAT", value_parser = word::<Header>())]
    pub header: Option<Header>,
    /// Where the board is in a table, counted from 1; or its key or path in JSON
    #[arg(long, value_name = "NAME|N|N-M")]
    pub column: Option<String>,
    /// The array of records in a JSON document, such as data.boards
    #[arg(long, value_name = "PATH")]
    pub records: Option<String>,
    /// Another way to write the blank; '' is an empty cell between delimiters
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub blank: Option<String>,
    /// An unusual delimiter
    #[arg(long, value_name = "CHAR", value_parser = values::delimiter)]
    pub delimiter: Option<char>,
    /// A table file to look boards up in
    #[arg(long, value_name = "FILE", help_heading = "Search")]
    pub table: Option<PathBuf>,
    /// Where tables are found and kept.
    #[arg(skip)]
    pub table_folder: TableFolder,
    /// Give up on a board after this long, with `unknown` and exit 3; 0 for never
    // With its whole path, clap takes the `Option` for the value itself.
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = values::time_limit, help_heading = "Search")]
    pub time_limit: std::option::Option<Duration>,
    /// Short for --print lower,upper,solution: proven bounds and a short solution for any board
    #[arg(long, conflicts_with_all = ["print", "moves"], help_heading = "Search")]
    pub approximate: bool,
    /// How many times the usual work goes into those
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Search")]
    pub effort: u32,
    /// The most memory for building a large table unasked, once that pays; 0 for never [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes, help_heading = "Search")]
    pub memory: Option<u64>,
    /// Search by the textbook's IDA* with this heuristic, for the fields estimate and nodes
    #[arg(long, value_parser = word::<Heuristic>(), help_heading = "Research")]
    pub heuristic: Option<Heuristic>,
    /// The order in which that search tries the blank's moves [default: dlru]
    #[arg(long, value_name = "MOVES", requires = "heuristic", help_heading = "Research")]
    pub order: Option<MoveOrder>,
    /// What to print.
    #[command(flatten)]
    pub options: Options,
    /// Print each input row unchanged, then the fields, in the file's own delimiter
    #[arg(long, help_heading = "Output")]
    pub append: bool,
}

impl Settings for Puzzles {}

impl Default for Puzzles {
    fn default() -> Self {
        super::by_name::defaults()
    }
}

/// Where tables are found and kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFolder {
    /// `$FEWEST_TABLES`, or `fewest` in the platform's cache folder.
    #[default]
    Standard,
    /// This folder.
    At(PathBuf),
    /// Nowhere: small tables are built in memory, and no file is read or written unless it is named.
    None,
}

impl TableFolder {
    pub(crate) fn path(&self) -> Option<PathBuf> {
        match self {
            Self::Standard => TableFile::standard_folder(),
            Self::At(path) => Some(path.clone()),
            Self::None => None,
        }
    }
}
