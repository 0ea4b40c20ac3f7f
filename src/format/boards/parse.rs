//! Boards, goals and shapes from short strings.

use std::str::FromStr;
use std::sync::Arc;

use super::{BoardReader, Settings};
use crate::error::{Error, Result};
use crate::format::reader::{Body, Header, Reader};
use crate::format::text::{number, quote};
use crate::format::window::lines;
use crate::puzzle::{Board, Goal, Shape};

fn one_board(text: &str, size: Option<Shape>) -> Result<Board> {
    let mut reader = BoardReader::new(Arc::new(Settings { size, header: Some(Header::None), ..Settings::default() }));
    let mut items = Vec::new();
    (1..).zip(lines(text.as_bytes(), true)).for_each(|(number, (line, _))| reader.line(line, number, &mut items));
    reader.end(&mut items);
    if let Some(fault) = items.iter().find_map(|item| item.fault()) {
        return Err(fault.clone().without_line());
    }
    match (items.pop().map(|item| item.body), items.is_empty()) {
        (Some(Body::Record(puzzle)), true) => Ok(puzzle.board),
        _ => Err(Error::input(format!("{} is not one board", quote(text.as_bytes())))),
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        one_board(text, None)
    }
}

impl Board {
    /// As `parse`, with the `size` that a flat board needs if it is not square.
    ///
    /// ```
    /// use fewest::puzzle::Board;
    /// assert_eq!(Board::parse("123405", Some("2x3".parse()?))?, "123/405".parse()?);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn parse(text: &str, size: Option<Shape>) -> Result<Self> {
        one_board(text, size)
    }
}

impl Goal {
    /// Reads `last`, `first`, `snail` or a board. `size` is for a flat board that is not square.
    ///
    /// ```
    /// use fewest::puzzle::Goal;
    /// assert_eq!(Goal::parse("snail", None)?, Goal::Snail);
    /// assert_eq!(Goal::parse("012345", Some("2x3".parse()?))?, Goal::Board("012/345".parse()?));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn parse(text: &str, size: Option<Shape>) -> Result<Self> {
        match text {
            "last" => Ok(Self::Last),
            "first" => Ok(Self::First),
            "snail" => Ok(Self::Snail),
            _ => one_board(text, size)
                .map(Self::Board)
                .map_err(|error| Error::usage(format!("--goal takes last, first, snail or a board: {error}"))),
        }
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |side: &str| usize::try_from(number(side.as_bytes())?).ok();
        let sides = text.split_once(['x', 'X']).and_then(|(rows, cols)| side(rows).zip(side(cols)));
        let (rows, cols) = sides.ok_or_else(|| Error::usage("a size is ROWSxCOLS, such as 3x4"))?;
        Self::new(rows, cols)
    }
}
