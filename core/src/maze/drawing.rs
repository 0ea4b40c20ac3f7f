//! A maze's answer as a drawing: a symbol for each cell, with the path marked between its ends.
//!
//! The drawing may use any symbols, as long as none stands both on a wall and on floor.

use super::grid::{Cell, Grid};
use super::query::Query;
use super::scratch::Scratch;
use super::terrain::Terrain;
use crate::judge::{Flaw, Walk};
use crate::maze::cell_set::CellSet;
use crate::moves::{Length, Wants};
use crate::report::{Observer, Result};

/// A text with more different symbols than there are costs is no drawing.
const MOST_SYMBOLS: usize = 256;

/// The symbols in reading order, if the text has one for each cell. A row may lack its last spaces.
fn symbols(text: &[u8], grid: &Grid) -> Option<Vec<char>> {
    let (rows, cols) = (grid.rows(), grid.cols());
    let text = str::from_utf8(text)
        .ok()
        .filter(|text| (rows..8 * grid.cells() + 8).contains(&text.len()))?
        .trim_matches(['\r', '\n']);
    let Some(joint) = ['\n', '/'].into_iter().find(|&joint| rows > 1 && text.matches(joint).count() == rows - 1) else {
        return Some(Vec::from_iter(text.chars())).filter(|symbols| symbols.len() == grid.cells());
    };
    let mut symbols = Vec::new();
    for (row, line) in text.split(joint).enumerate() {
        symbols.extend(line.trim_end_matches('\r').chars());
        if symbols.len() > (row + 1) * cols
            || (symbols.len()..(row + 1) * cols).any(|cell| !grid.is_open((row, cell % cols)))
        {
            return None;
        }
        symbols.resize((row + 1) * cols, ' ');
    }
    Some(symbols)
}

impl Query<'_> {
    pub(super) fn drawn_walk(&self, text: &[u8], path_symbol: char) -> Option<Walk> {
        let grid = self.terrain.grid();
        let symbols = symbols(text, grid)?;
        let cell = |index: usize| (index / grid.cols(), index % grid.cols());
        let is_end = |cell: Cell| self.starts.contains(cell) || self.goals.contains(cell);
        let is_marked = |cell: Cell| symbols[self.terrain.index(cell)] == path_symbol && !is_end(cell);
        let marked = Vec::from_iter((0..symbols.len()).map(cell).filter(|&cell| is_marked(cell)));
        // Those on walls, and those on floor.
        let mut used = [Vec::new(), Vec::new()];
        for (index, &symbol) in
            symbols.iter().enumerate().filter(|&(index, &symbol)| symbol != path_symbol && !is_end(cell(index)))
        {
            let used = &mut used[usize::from(grid.is_open(cell(index)))];
            if !used.contains(&symbol) {
                used.push(symbol);
            }
            if used.len() > MOST_SYMBOLS {
                return None;
            }
        }
        let is_changed = used[0].iter().any(|symbol| used[1].contains(symbol));
        let is_word = used.iter().flatten().filter(|symbol| symbol.is_ascii_lowercase()).count() > 1
            && self.terrain.costs().is_none();
        if is_word || (is_changed && marked.is_empty()) {
            return None;
        }

        let mut narrow = self.terrain.copy().ok()?;
        narrow.grid = Grid::from_fn(grid.rows(), grid.cols(), |row, col| {
            grid.is_open((row, col)) && (is_marked((row, col)) || is_end((row, col)))
        })
        .ok()?;
        let route = self.follow(&narrow).ok()?;
        let path = CellSet::of({
            let mut cells = Vec::from_iter(route.iter().flat_map(|route| route.cells()));
            cells.sort_unstable();
            cells
        })
        .ok()?;
        let spare: u64 = marked
            .iter()
            .filter(|&&cell| !path.contains(cell))
            .map(|&cell| u64::from(self.terrain.cost_at(cell)))
            .sum();
        let breaks = |reason: &str| Some(Flaw::Breaks(reason.into(), marked.len() as u64 + 1));
        let flaw = if marked.iter().any(|&cell| !grid.is_open(cell)) {
            breaks("the drawing marks a wall")
        } else if is_changed {
            breaks("the drawing has other walls than the maze")
        } else {
            (spare > 0).then_some(Flaw::Spare(Length::of(spare)))
        };
        Some(Walk {
            start: route.as_ref().map(|route| route.start),
            moves: route.iter().flat_map(|route| route.steps.iter().copied()).collect(),
            flaw,
        })
    }

    /// The shortest way on the marked cells, or else the way to the farthest of them that is reached.
    fn follow(&self, narrow: &Terrain) -> Result<Option<super::Route>> {
        let observer = Observer::default();
        let query = Query { terrain: narrow, ..*self };
        if let Some(route) = query.route(Wants::MOVES, &observer)? {
            return Ok(Some(route));
        }
        let Some((farthest, _)) = Scratch::with(|scratch| scratch.farthest(narrow, self.starts))? else {
            return Ok(None);
        };
        Query { goals: &CellSet::one(farthest), ..query }.route(Wants::MOVES, &observer)
    }
}
