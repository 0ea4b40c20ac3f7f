//! A picture as rectangles and short labels, which SVG and PNG draw alike. No user's text is in it.

use crate::direction::Direction;
use crate::maze::{Cell, Grid};
use crate::puzzle::Board;

/// Each is a place in `PALETTE`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Colour {
    Paper,
    Ink,
    Tile,
    Mark,
    Start,
    Goal,
}

pub(super) const PALETTE: [[u8; 3]; 6] =
    [[255, 255, 255], [43, 52, 64], [221, 228, 236], [245, 166, 35], [0, 140, 100], [200, 45, 60]];

#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
    pub colour: Colour,
}

/// Digits, spaces and the letters of moves, around a centre.
pub(super) struct Label {
    pub x: usize,
    pub y: usize,
    pub text: String,
}

pub(crate) struct Scene<'a> {
    pub(super) width: usize,
    pub(super) height: usize,
    /// Walls under everything else, and the side of a cell. They may be too many to list.
    pub(super) walls: Option<(&'a Grid, usize)>,
    pub(super) rectangles: Vec<Rectangle>,
    pub(super) labels: Vec<Label>,
}

impl<'a> Scene<'a> {
    /// A maze with its path, which is empty if there is none.
    pub fn maze(grid: &'a Grid, starts: &[Cell], goals: &[Cell], path: &[Cell]) -> Self {
        let side = (1000 / grid.rows().max(grid.cols())).clamp(1, 24);
        let span = |from: Cell, to: Cell, inset: usize, colour: Colour| Rectangle {
            left: from.1.min(to.1) * side + inset,
            top: from.0.min(to.0) * side + inset,
            width: (from.1.abs_diff(to.1) + 1) * side - 2 * inset,
            height: (from.0.abs_diff(to.0) + 1) * side - 2 * inset,
            colour,
        };
        let (mut rectangles, mut corner) = (Vec::new(), 0);
        for (step, &cell) in path.iter().enumerate() {
            if path.get(step + 1).is_none_or(|next| next.0 != path[corner].0 && next.1 != path[corner].1) {
                rectangles.push(span(path[corner], cell, side / 4, Colour::Mark));
                corner = step;
            }
        }
        for (cells, colour) in [(starts, Colour::Start), (goals, Colour::Goal)] {
            rectangles.extend(cells.iter().map(|&cell| span(cell, cell, side / 12, colour)));
        }
        Self {
            width: grid.cols() * side,
            height: grid.rows() * side,
            walls: Some((grid, side)),
            rectangles,
            labels: Vec::new(),
        }
    }

    /// The boards of a solution, with each moved tile marked and each move named by `letter`.
    pub fn boards(start: &Board, moves: &[Direction], letter: impl Fn(Direction) -> u8) -> Self {
        const GAP: usize = 16;
        const CAPTION: usize = 24;
        let shape = start.shape();
        let side = if shape.cells() > 100 { 44 } else { 34 };
        let (width, height) = (shape.cols() * side + 2, shape.rows() * side + 2);
        let across = (900 / (width + GAP)).clamp(1, moves.len() + 1);
        let down = (moves.len() + 1).div_ceil(across);
        let (mut rectangles, mut labels) = (Vec::new(), Vec::new());
        for (step, (board, moved)) in steps(start, moves).enumerate() {
            let (left, top) =
                (GAP + step % across * (width + GAP), GAP / 2 + CAPTION + step / across * (height + CAPTION + GAP / 2));
            labels.push(Label { x: left + width / 2, y: top - CAPTION / 2, text: caption(step, moves, &letter) });
            rectangles.push(Rectangle { left, top, width, height, colour: Colour::Ink });
            for (cell, &tile) in board.tiles().iter().enumerate().filter(|(_, tile)| **tile != 0) {
                let (left, top) = (left + 2 + cell % shape.cols() * side, top + 2 + cell / shape.cols() * side);
                let colour = if Some(cell) == moved { Colour::Mark } else { Colour::Tile };
                rectangles.push(Rectangle { left, top, width: side - 2, height: side - 2, colour });
                labels.push(Label { x: left + side / 2 - 1, y: top + side / 2 - 1, text: tile.to_string() });
            }
        }
        Self {
            width: GAP + across * (width + GAP),
            height: GAP + down * (height + CAPTION + GAP / 2),
            walls: None,
            rectangles,
            labels,
        }
    }
}

/// Each board of a solution, with the cell of the tile that has just moved.
pub(super) fn steps(start: &Board, moves: &[Direction]) -> impl Iterator<Item = (Board, Option<usize>)> {
    let mut moves = moves.iter();
    std::iter::successors(Some((start.clone(), None)), move |(board, _)| {
        Some((board.moved(*moves.next()?)?, Some(board.blank())))
    })
}

/// The step's number, and the move that led to it.
pub(super) fn caption(step: usize, moves: &[Direction], letter: impl Fn(Direction) -> u8) -> String {
    step.checked_sub(1).map_or("0".into(), |last| format!("{step} {}", char::from(letter(moves[last]))))
}
