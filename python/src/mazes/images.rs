//! Mazes as pixels, and one as a picture.

use fewest::Wants;
use fewest::maze::{Cell, Route, Terrain};
use fewest::picture::{self, Sprites};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::{Ground, PART_TRIPS, Trips};
use crate::call::{Sheet, only};
use crate::column::Faults;
use crate::pictures::{MOST_SCALE, Picture};
use crate::work::run;

/// The codes of `Sprites::of_cells`.
const WALL: u16 = 1;
const DEAR: u16 = 2;
const PATH: u16 = 3;
const ENDS: [u16; 2] = [4, 5];
/// A thin wall below, to the right, above and to the left.
const SIDES: [u16; 4] = [8, 16, 32, 64];

fn push_codes(terrain: &Terrain, ends: [Cell; 2], route: Option<&Route>, codes: &mut Vec<u16>) {
    let (rows, cols) = (terrain.grid().rows(), terrain.grid().cols());
    let cells = || (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    let first = codes.len();
    codes.extend(
        cells()
            .map(|cell| terrain.cost_at(cell))
            .map(|cost| if cost == 0.0 { WALL } else { DEAR * u16::from(cost > 1.0) }),
    );
    let place = |(row, col): Cell| first + row * cols + col;
    route.into_iter().flat_map(Route::cells).for_each(|cell| codes[place(cell)] = PATH);
    for (cell, code) in ends.into_iter().zip(ENDS).filter(|&(cell, _)| terrain.grid().is_open(cell)) {
        codes[place(cell)] = code;
    }
    let Some([below, right]) = terrain.doors() else { return };
    for (row, col) in cells() {
        let are_open = [
            row + 1 < rows && below.is_open((row, col)),
            col + 1 < cols && right.is_open((row, col)),
            below.is_open((row.wrapping_sub(1), col)),
            right.is_open((row, col.wrapping_sub(1))),
        ];
        codes[place((row, col))] +=
            SIDES.into_iter().zip(are_open).map(|(side, is_open)| side * u16::from(!is_open)).sum::<u16>();
    }
}

impl<'py> Trips<'py> {
    pub fn images(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        self.refuse_masks()?;
        let (rows, cols) = self.size().ok_or_else(|| PyValueError::new_err("images needs mazes of one size"))?;
        let scale: usize = self.arguments.whole("scale", 1, MOST_SCALE)?.unwrap_or(1);
        let solves = self.arguments.flag("solution")?;
        let is_one_map = matches!(&self.ground, Ground::Maps(maps) if maps.main.name.is_single);
        let pixels = Sheet::new(self.py(), self.count, &[rows * scale, cols * scale, 3], 0u8)?;
        let most = (crate::column::PART_ITEMS / (rows * cols)).clamp(1, PART_TRIPS);
        self.each_leg(false, most, faults, |leg| {
            let paint = |observer, out: &mut [u8]| {
                let routes = if solves { leg.routes(Wants::MOVES, false, observer)? } else { Vec::new() };
                let mut codes = Vec::new();
                for index in 0..leg.rows.len() {
                    let terrain = leg.batch().terrain(if is_one_map { 0 } else { index })?;
                    push_codes(&terrain, leg.ends.pair(index), routes.get(index).and_then(Option::as_ref), &mut codes);
                }
                Sprites::of_cells(scale).map(|sprites| sprites.paint(&codes, cols, out))
            };
            pixels.write(leg.rows, |out| run(self.py(), self.threads, |observer| paint(observer, out)))
        })?;
        only(pixels.array(), self.is_single)
    }

    pub fn show(&self, faults: &mut Faults) -> PyResult<Bound<'py, PyAny>> {
        let solves = self.arguments.flag("solution")?;
        let mut shown = None;
        if self.count == 1 && !self.ends.has_masks {
            self.each_leg(false, 1, faults, |leg| {
                let picture = run(self.py(), None, |observer| {
                    let route = if solves { leg.routes(Wants::MOVES, false, observer)?.remove(0) } else { None };
                    picture::Picture::of_maze(leg.batch().terrain(0)?, leg.ends.pair(0), route)
                });
                picture.map(|picture| shown = Some(picture))
            })?;
        }
        let shown = shown
            .ok_or_else(|| PyValueError::new_err("show takes one maze with one goal; for many, use maze.images"))?;
        Picture(shown).into_bound_py_any(self.py())
    }
}
