//! Solutions drawn in text. Colour only adds to what the symbols already show.

use super::scene::{caption, steps};
use crate::direction::Direction;
use crate::maze::{Cell, Grid};
use crate::puzzle::Board;

const WIDTH: usize = 80;
const MARK: &str = "1;33";

fn push(text: &str, style: Option<&str>, out: &mut Vec<u8>) {
    match style {
        Some(style) => out.extend_from_slice(format!("\x1b[{style}m{text}\x1b[0m").as_bytes()),
        None => out.extend_from_slice(text.as_bytes()),
    }
}

/// The maze with an arrow for each of `moves` along `path`.
pub(crate) fn maze(
    grid: &Grid,
    [starts, goals]: [&[Cell]; 2],
    path: &[Cell],
    moves: &[Direction],
    has_colour: bool,
    out: &mut Vec<u8>,
) {
    let arrows =
        path.iter().zip(moves).map(|(&cell, &direction)| (cell, ["v", "<", ">", "^"][direction as usize], MARK));
    let ends = starts.iter().map(|&cell| (cell, "S", "1;32")).chain(goals.iter().map(|&cell| (cell, "E", "1;31")));
    let mut marks: Vec<_> = ends.chain(arrows).collect();
    marks.sort_by_key(|(cell, ..)| *cell);
    marks.dedup_by_key(|(cell, ..)| *cell);
    let mut marks = marks.into_iter().peekable();
    for row in 0..grid.rows() {
        for col in 0..grid.cols() {
            match marks.next_if(|(cell, ..)| *cell == (row, col)) {
                Some((_, symbol, style)) => push(symbol, has_colour.then_some(style), out),
                None => out.push(if grid.is_open((row, col)) { b'.' } else { b'#' }),
            }
        }
        out.push(b'\n');
    }
    out.push(b'\n');
}

/// The boards side by side, with the tile that has just moved in brackets.
pub(crate) fn boards(
    start: &Board,
    moves: &[Direction],
    letter: impl Fn(Direction) -> u8,
    has_colour: bool,
    out: &mut Vec<u8>,
) {
    let (shape, digits) = (start.shape(), (start.tiles().len() - 1).ilog10() as usize + 1);
    let width = shape.cols() * (digits + 2) + 3;
    let steps: Vec<_> = steps(start, moves).enumerate().collect();
    let end_line = |out: &mut Vec<u8>| {
        out.truncate(out.len() - out.iter().rev().take_while(|&&byte| byte == b' ').count());
        out.push(b'\n');
    };
    for steps in steps.chunks((WIDTH / width).max(1)) {
        steps.iter().for_each(|(step, _)| {
            push(&format!("{:width$}", format!("({})", caption(*step, moves, &letter))), has_colour.then_some("2"), out)
        });
        end_line(out);
        for row in 0..shape.rows() {
            for (_, (board, moved)) in steps {
                for cell in row * shape.cols()..(row + 1) * shape.cols() {
                    match board.tiles()[cell] {
                        0 => push(&format!(" {:>digits$} ", "."), None, out),
                        tile if Some(cell) == *moved => {
                            push(&format!("[{tile:digits$}]"), has_colour.then_some(MARK), out)
                        }
                        tile => push(&format!(" {tile:digits$} "), None, out),
                    }
                }
                push("   ", None, out);
            }
            end_line(out);
        }
        out.push(b'\n');
    }
}
