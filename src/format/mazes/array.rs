//! Mazes in an array, whose lines are their rows.

use fewest_core::Error;
use fewest_core::Result;

use super::canvas::{Canvas, Dialect};
use super::ends::MazeRecord;
use super::numbers::Numbering;
use super::row::Cells;
use super::settings::Settings;
use super::symbols::Role;
use crate::format::array::Array;
use crate::format::reader::{Item, Items};

pub(super) struct Rows {
    pub(super) array: Array,
    pub(super) size: (usize, usize),
    /// How many mazes there are, and how many have been read.
    pub(super) count: u64,
    pub(super) done: u64,
    /// The maze that is begun or, if it is bad, how many of its rows are still to come.
    pub(super) state: Result<Option<Canvas>, usize>,
    cells: Cells,
}

impl Rows {
    pub(super) fn new(array: Array, size: (usize, usize), count: u64) -> Box<Self> {
        Box::new(Self { array, size, count, done: 0, state: Ok(None), cells: Cells::default() })
    }

    pub(super) fn add(&mut self, settings: &Settings, numbering: &Numbering, row: &[u8], out: &mut Items<MazeRecord>) {
        let number = self.done + 1;
        let mut canvas = match std::mem::replace(&mut self.state, Ok(None)) {
            Err(left) => {
                self.state = if left > 1 { Err(left - 1) } else { Ok(None) };
                return;
            }
            Ok(None) if self.done == self.count => return out.push(Item::fatal(number, Array::left_over())),
            Ok(canvas) => canvas.unwrap_or_else(|| Canvas::new(Some(self.size), number, Dialect::Usual)),
        };
        let left = self.size.0 - canvas.rows - 1;
        let meaning = |item: &[u8]| match self.array.value(item) {
            Ok(value) => numbering.meaning(value),
            Err(float) => Err(Error::input(format!("{float} is no whole number"))),
        };
        if self.array.size > 1 || row.iter().fold(0, |all, item| all | item) > 1 {
            let numbers = row.chunks(self.array.size).filter_map(|item| self.array.value(item).ok());
            canvas.odd_numbers.extend(numbers.filter(|&number| numbering.is_odd(number)));
        }
        let filled = if numbering.is_usual() && self.array.size == 1 {
            self.cells.fill(false, row.iter().map(|&item| Ok((if item == 0 { Role::Floor } else { Role::Wall }, 1))))
        } else {
            self.cells.fill(numbering.has_costs, row.chunks(self.array.size).map(meaning))
        };
        let record = match filled.and_then(|()| canvas.add_cells(settings, &self.cells, number)) {
            Ok(()) if left > 0 => {
                self.state = Ok(Some(canvas));
                return;
            }
            Ok(()) => canvas.finish(settings, [None; 2]),
            Err(error) => {
                self.state = if left > 0 { Err(left) } else { Ok(None) };
                Err(error)
            }
        };
        self.done = number;
        out.push(Item::of(number, record));
    }
}
