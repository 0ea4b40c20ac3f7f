//! A flat maze: all its cells on one line, cut into rows by its size.

use crate::format::remark::Remark;
use fewest_core::Result;
use fewest_core::maze::Cell;
use fewest_core::system::memory::collect;
use fewest_core::{Error, message};

use super::canvas::{Canvas, Dialect, Scratch};
use super::ends::MazeRecord;
use super::settings::Settings;
use super::symbols::Role;
use crate::format::text::counted;

static ONE_ROW: Remark = Remark(
    "a maze is read as one row, though its cells would fill a square; if it is flat, give its size with `--size RxC`",
);

/// What a flat maze is where no size is given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unsized {
    Row,
    Square,
}

/// The rows within one value are no lines of the file, so the record's own line is put in their place later.
pub(super) fn without_line(error: Error) -> Error {
    Error::new(error.kind(), error.message())
}

fn square_side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells && cells > 0)
}

pub(super) fn doubt_one_row(mut record: MazeRecord) -> MazeRecord {
    if square_side(record.maze.grid().cols()).is_some_and(|side| side > 2) {
        record.doubt = Some(&ONE_ROW);
    }
    record
}

pub(super) fn read_text(
    settings: &Settings,
    scratch: &mut Scratch,
    text: &[u8],
    own: [Option<Cell>; 2],
) -> Result<MazeRecord> {
    let size_of = |cells: usize| match settings.flags.size {
        Some((rows, cols)) => (rows * cols == cells).then_some((rows, cols)),
        None => square_side(cells).map(|side| (side, side)),
    };
    let is_listed = is_listed(settings, text);
    let mut cells = if is_listed {
        words(settings, text)
    } else {
        collect(settings.alphabet.symbols(text).map(|(_, symbol)| symbol))
    }?;
    // A table may have a space after each comma.
    if size_of(cells.len()).is_none() && cells.first() == Some(&&b" "[..]) && size_of(cells.len() - 1).is_some() {
        cells.remove(0);
    }
    let size = size_of(cells.len()).ok_or_else(|| misfit(settings, cells.len()))?;
    let mut canvas = Canvas::new(Some(size), 1, Dialect::Usual);
    for row in cells.chunks(size.1) {
        let row = if is_listed { row.join(&b',') } else { row.concat() };
        canvas.add_row(settings, scratch, &row, 1, false).map_err(without_line)?;
    }
    let mut record = canvas.finish(settings, own).map_err(without_line)?;
    if let Some(sketch) = &mut record.sketch {
        sketch.is_flat = true;
    }
    Ok(record)
}

/// Whether something stands between the cells.
fn is_listed(settings: &Settings, text: &[u8]) -> bool {
    let alphabet = &settings.alphabet;
    let has_mark = text.iter().any(|&byte| matches!(alphabet.role(byte), Role::Delimiter | Role::Tab | Role::Open));
    let is_spaced = text.len() > 1 && text.trim_ascii().split(|&byte| byte == b' ').all(|word| word.len() == 1);
    settings.flags.numbers || has_mark || (is_spaced && !alphabet.has_space_floor)
}

fn words<'a>(settings: &Settings, text: &'a [u8]) -> Result<Vec<&'a [u8]>> {
    let is_between =
        |&byte: &u8| !settings.alphabet.role(byte).is_cell() && settings.alphabet.role(byte) != Role::Unknown;
    collect(text.split(is_between).filter(|word| !word.is_empty()))
}

fn misfit(settings: &Settings, cells: usize) -> Error {
    let cells = counted(cells, "cell");
    Error::input(match settings.flags.size {
        Some((rows, cols)) => {
            message!("the flat maze has {}, but `--size {}` makes {}", cells, format!("{rows}x{cols}"), rows * cols)
        }
        None => message!("the flat maze has {}, which is no square; give its size with `--size RxC`", cells),
    })
}
