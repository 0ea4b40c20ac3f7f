//! Searches of a part of a map, so that they cost what they cover.
//!
//! A search that has reached no cell on the rim of its window would have found the same on the whole map. Otherwise
//! the window is doubled.

use super::cell_set::CellSet;
use super::grid::Cell;
use super::terrain::Terrain;
use crate::report::Result;

/// Cells on each side of the ends, at first.
pub(super) const LEAST_MARGIN: usize = 8;

pub(super) struct Window<'a> {
    pub terrain: &'a Terrain,
    corner: Cell,
    map_size: (usize, usize),
}

impl Window<'_> {
    /// A cell of the map within the window.
    pub fn inner(&self, cell: Cell) -> CellSet {
        CellSet::one((cell.0 - self.corner.0, cell.1 - self.corner.1))
    }

    /// A cell of the window on the map.
    pub fn outer(&self, cell: Cell) -> Cell {
        (cell.0 + self.corner.0, cell.1 + self.corner.1)
    }

    /// The places of the cells that have a neighbour on the map outside the window.
    pub fn rim(&self) -> impl Iterator<Item = usize> {
        let (rows, cols) = (self.terrain.grid.rows(), self.terrain.grid.cols());
        let cuts = |first: usize, length: usize, whole: usize| {
            [(first > 0).then_some(0), (first + length < whole).then_some(length - 1)].into_iter().flatten()
        };
        let along = cuts(self.corner.0, rows, self.map_size.0).flat_map(move |row| row * cols..(row + 1) * cols);
        let across = cuts(self.corner.1, cols, self.map_size.1).flat_map(move |col| (col..rows * cols).step_by(cols));
        along.chain(across)
    }
}

/// Gives `search` ever larger windows round `ends` until it answers. It must where the window has no rim.
pub(super) fn widen<T>(
    map: &Terrain,
    [first, second]: [Cell; 2],
    mut margin: usize,
    mut search: impl FnMut(Window) -> Result<Option<T>>,
) -> Result<T> {
    let map_size = (map.grid.rows(), map.grid.cols());
    loop {
        let span = |a: usize, b: usize, length: usize| {
            a.min(b).saturating_sub(margin)..a.max(b).saturating_add(margin).min(length - 1) + 1
        };
        let (rows, cols) = (span(first.0, second.0, map_size.0), span(first.1, second.1, map_size.1));
        let corner = (rows.start, cols.start);
        let answer = if 3 * rows.len() * cols.len() > map.grid.cells() {
            search(Window { terrain: map, corner: (0, 0), map_size })?
        } else {
            search(Window { terrain: &map.crop(corner, (rows.len(), cols.len()))?, corner, map_size })?
        };
        if let Some(answer) = answer {
            return Ok(answer);
        }
        margin = 2 * margin.max(1);
    }
}
