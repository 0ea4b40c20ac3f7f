//! Which cells are a maze's start and goal.

use super::symbols::Role;
use crate::error::{Error, Result};
use crate::maze::{Cell, Grid, reserve};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Maze {
    pub grid: Grid,
    /// In reading order. There are several only with `--nearest`, and none in a map for routes.
    pub starts: Vec<Cell>,
    pub goals: Vec<Cell>,
}

impl Maze {
    pub fn unmarked(grid: Grid) -> Self {
        Self { grid, starts: Vec::new(), goals: Vec::new() }
    }

    /// Whether the start or the goal is a wall.
    pub fn is_blocked(&self) -> bool {
        self.starts.first().into_iter().chain(self.goals.first()).any(|&cell| !self.grid.is_open(cell))
    }
}

/// What flags say about the ends. In each pair the start comes first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ends {
    pub given: [Option<Cell>; 2],
    /// Whether a flag named the marker's symbol.
    pub named: [bool; 2],
    pub nearest: bool,
    /// In a map for routes, markers are floor.
    pub ignored: bool,
    pub origin: usize,
}

const WORDS: [(&str, &str, &str); 2] = [("start", "--from", "--start-symbol"), ("goal", "--to", "--goal-symbol")];

impl Ends {
    /// Whether markers, or failing them the corners, decide alone.
    pub(super) fn are_usual(&self) -> bool {
        self.given == [None; 2] && !self.ignored
    }

    /// Records a start or goal marker.
    pub(super) fn mark(&self, maze: &mut Maze, role: Role, cell: Cell) -> Result<()> {
        let end = usize::from(role == Role::Goal);
        let cells = if end == 0 { &mut maze.starts } else { &mut maze.goals };
        if cells.is_empty() || (self.nearest && !self.ignored && self.given[end].is_none()) {
            reserve(cells, cells.len() + 1)?;
            cells.push(cell);
        } else if !self.ignored && self.given[end].is_none() {
            let (what, _, symbol) = WORDS[end];
            return Err(Error::input(format!(
                "the maze has a second {what} here; use --nearest for the closest pair, or {symbol} if only one symbol is the {what}"
            )));
        }
        Ok(())
    }

    /// Replaces the markers by the ends to search between.
    pub(super) fn settle(&self, maze: &mut Maze) -> Result<()> {
        let is_marked = !maze.starts.is_empty() || !maze.goals.is_empty();
        let corners = [(0, 0), (maze.grid.rows() - 1, maze.grid.cols() - 1)];
        for (end, cells) in [&mut maze.starts, &mut maze.goals].into_iter().enumerate() {
            let (what, flag, symbol) = WORDS[end];
            match self.given[end] {
                _ if self.ignored => cells.clear(),
                Some(cell) => {
                    maze.grid
                        .check_cell(cell, self.origin)
                        .map_err(|error| error.hint(&format!("check {flag} and --origin")))?;
                    cells.clear();
                    cells.push(cell);
                }
                None if !cells.is_empty() => {}
                None if is_marked || self.named[end] => {
                    return Err(Error::input(format!(
                        "the maze has no {what}; give it with {flag} ROW,COL, or name its symbol with {symbol}"
                    )));
                }
                None => cells.push(corners[end]),
            }
        }
        Ok(())
    }
}
