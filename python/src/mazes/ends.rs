//! The starts and goals of trips, as users hold them.

use std::borrow::Cow;

use fewest::maze::Cell;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::Arguments;
use crate::column::{Column, Faults, Flag, Name, Rows, Source, Whole, spelt};

pub struct Ends {
    starts: Option<Column>,
    goals: Option<Column>,
    pub has_masks: bool,
}

/// Rows and columns, of one cell for all records or of a cell for each.
pub struct Cells<'a>(Cow<'a, [i64]>);

/// The ends of some trips on mazes of one size.
pub struct PartEnds<'a> {
    pub starts: Cells<'a>,
    pub goals: Cells<'a>,
    /// In place of the goals: shaped like the mazes, or like one.
    pub masks: Option<Cow<'a, [u8]>>,
    size: (usize, usize),
}

/// One `(row, col)`, or one in each row.
pub fn read_cells(source: &Source, faults: &mut Faults) -> PyResult<Column> {
    let look = source.look()?;
    let is_single = source.is_scalar || look.depth == Some(0);
    // One bad cell for all records is no fault of any row.
    let strict = &mut Faults::default();
    let faults = if is_single { strict } else { faults };
    source.records::<Whole>(1, faults)?.reshaped(faults, |dims| match dims {
        [2] if !look.is_bool => Ok(dims.into()),
        _ => Err(format!(
            "a cell is two numbers, (row, col), not {}{}",
            if look.is_bool { "bool " } else { "" },
            spelt(dims)
        )),
    })
}

impl<'a> Cells<'a> {
    /// A row that has no cell gets `usual`. One outside the maze is a fault.
    pub fn of(
        column: Option<&'a Column>,
        rows: &Rows,
        size: (usize, usize),
        usual: Cell,
        faults: &mut Faults,
    ) -> PyResult<Self> {
        let usual = [usual.0 as i64, usual.1 as i64];
        let Some(column) = column else { return Ok(Self(usual.to_vec().into())) };
        let mut cells = column.fetch::<Whole>(rows, &[2], &usual, faults)?;
        let is_outside = |&[row, col]: &[i64; 2]| (row as u64 >= size.0 as u64) | (col as u64 >= size.1 as u64);
        if cells.as_chunks().0.iter().fold(false, |any, cell| any | is_outside(cell)) {
            for (row, cell) in rows.iter().zip(cells.as_chunks().0.iter().cycle()).filter(|(_, cell)| is_outside(cell))
            {
                let name = Name { is_single: column.name.is_single && row == 0, ..column.name };
                faults.report(name, row, || {
                    format!("({}, {}) is outside the {}x{} maze", cell[0], cell[1], size.0, size.1)
                })?;
            }
            cells.to_mut().as_chunks_mut().0.iter_mut().filter(|cell| is_outside(cell)).for_each(|cell| *cell = [0; 2]);
        }
        Ok(Self(cells))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Cell {
        let cells = self.0.as_chunks().0;
        let [row, col] = cells[index.min(cells.len() - 1)];
        (row as usize, col as usize)
    }
}

impl Ends {
    /// `marked` are the starts and goals that the mazes have themselves.
    pub fn new(arguments: &Arguments, [starts, goals]: [Option<Column>; 2], faults: &mut Faults) -> PyResult<Self> {
        let starts = arguments.source("starts")?.map(|source| read_cells(&source, faults)).transpose()?.or(starts);
        let Some(source) = arguments.source("goals")? else { return Ok(Self { starts, goals, has_masks: false }) };
        let look = source.look()?;
        let has_masks = look.is_bool && look.depth > Some(0);
        let goals = match look.depth {
            Some(1) if has_masks => source.single::<Flag>(&mut Faults::default())?,
            _ if has_masks => source.records::<Flag>(2, faults)?,
            _ => read_cells(&source, faults)?,
        };
        Ok(Self { starts, goals: Some(goals), has_masks })
    }

    /// How many trips there are, given the mazes' own column. `None` for a lone one.
    pub fn count(&self, mazes: Option<&Column>) -> PyResult<Option<usize>> {
        let columns = Vec::from_iter(
            mazes.into_iter().chain(&self.starts).chain(&self.goals).filter(|column| !column.name.is_single),
        );
        if columns.iter().any(|column| column.count != columns[0].count) {
            let counts =
                Vec::from_iter(columns.iter().map(|column| format!("{} has {}", column.name.argument, column.count)));
            return Err(PyValueError::new_err(format!("the lengths differ: {}", counts.join(", "))));
        }
        Ok(columns.first().map(|column| column.count))
    }

    pub fn part(&self, rows: &Rows, size: (usize, usize), unit: usize, faults: &mut Faults) -> PyResult<PartEnds<'_>> {
        // A wide walker is named by its top left cell.
        let corner = (size.0.saturating_sub(unit), size.1.saturating_sub(unit));
        let masks = self.goals.as_ref().filter(|_| self.has_masks);
        Ok(PartEnds {
            starts: Cells::of(self.starts.as_ref(), rows, size, (0, 0), faults)?,
            goals: Cells::of(self.goals.as_ref().filter(|_| !self.has_masks), rows, size, corner, faults)?,
            masks: masks.map(|masks| masks.fetch::<Flag>(rows, &[size.0, size.1], &[0], faults)).transpose()?,
            size,
        })
    }
}

impl PartEnds<'_> {
    #[inline(always)]
    pub fn pair(&self, index: usize) -> [Cell; 2] {
        [self.starts.get(index), self.goals.get(index)]
    }

    /// Whether one mask serves every trip.
    pub fn has_one_mask(&self) -> bool {
        self.masks.as_ref().is_some_and(|masks| masks.len() == self.size.0 * self.size.1)
    }

    pub fn push_goals(&self, index: usize, goals: &mut Vec<Cell>) {
        let (rows, cols) = self.size;
        let Some(masks) = &self.masks else { return goals.push(self.goals.get(index)) };
        let mask = &masks[index * rows * cols % masks.len()..][..rows * cols];
        goals.extend(
            mask.iter().enumerate().filter(|(_, is_goal)| **is_goal != 0).map(|(cell, _)| (cell / cols, cell % cols)),
        );
    }
}
