//! Checks the settings of `Mazes`, and turns them into what the reader is told.

use std::collections::BTreeSet;

use fewest_core::internal::methods::*;
use fewest_core::internal::{Cell, Result, Setting};
use fewest_core::maze::Grid;
use fewest_core::{Error, message};

use super::Mazes;
use crate::format::answers::Field;
use crate::format::mazes::{Colour, EndRules, Ends, Flags, Keys, Look, Purpose, Symbols};
use crate::format::table::checked_delimiter;
use crate::run::options::{Mode, Setup};
use crate::setting;

impl Mazes {
    pub(super) fn flags(&self, setup: &Setup, purpose: Purpose) -> Result<Flags> {
        let from_zero = |cells: Vec<Cell>, end: Setting| {
            let moved = |(first, second): Cell| self.coordinates().read((first as u64, second as u64));
            let cells: Option<BTreeSet<Cell>> = cells.into_iter().map(moved).collect();
            cells.map(Vec::from_iter).ok_or_else(|| {
                Error::usage(message!("{} has a 0, but {} counts from 1", end, setting::ORIGIN.with("1")))
            })
        };
        let keys = [self.from_key.clone(), self.to_key.clone()];
        let given = [
            from_zero(Vec::from_iter(self.from), setting::FROM)?,
            from_zero(self.to.iter().chain(&self.goals).copied().collect(), setting::TO)?,
        ];
        let faults = [
            (self.origin > 1, message!("{} is 0 or 1", setting::ORIGIN)),
            (given[1].len() > 1 && purpose == Purpose::Pair, message!("several goals need {}", setting::NEAREST)),
            (self.costs.iter().any(|(_, cost)| *cost == 0), message!("a cost is from 1 to 255")),
            (
                self.column.is_some()
                    && (self.rooms.is_some() || matches!(self.ends, Some(Ends::Before | Ends::After))),
                message!(
                    "{} cannot go with {} or {}",
                    Setting::COLUMN,
                    setting::ROOMS,
                    setting::ENDS.with("before|after")
                ),
            ),
            (self.unit == Some(0), message!("{} is at least 1", Setting::UNIT)),
            (self.limit.is_some_and(|limit| limit.is_nan() || limit < 0.0), message!("a limit is a number from 0 up")),
            (self.cell == Some(0), message!("{} is at least 1", setting::CELL)),
            (
                self.column.is_none() && keys != [None, None],
                message!("a cell is ROW,COL, such as 0,4; a key or a column needs {} too", Setting::COLUMN),
            ),
            (
                self.append && (self.column.is_none() || self.options.draw),
                message!(
                    "{} adds to JSON or to a table, so it needs {} and cannot go with {}",
                    setting::APPEND,
                    Setting::COLUMN,
                    setting::DRAW
                ),
            ),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|(is_fault, _)| *is_fault) {
            return Err(Error::usage(fault));
        }
        if let Some((rows, cols)) = self.size {
            Grid::check_size(rows as u64, cols as u64)?;
        }
        let ends = EndRules {
            given,
            keyed: [keys[0].is_some(), keys[1].is_some()],
            named: [self.start_symbol.is_some(), self.goal_symbol.is_some()],
            placement: self.ends,
            purpose,
            coordinates: self.coordinates(),
            moves: (self.metric.unwrap_or_default(), self.corners),
            ties: self.ties,
            // A router keeps the map as it is drawn.
            unit: self.unit.filter(|&side| side > 1 && purpose != Purpose::Map),
        };
        let symbols = Symbols {
            wall: self.wall.clone(),
            floor: self.floor.clone(),
            start: self.start_symbol.clone(),
            goal: self.goal_symbol.clone(),
            costs: self.costs.clone(),
            cells_are_costs: self.cells_are_costs,
        };
        let keeps_symbols = setup.printer.fields.contains(&Field::Drawing);
        Ok(Flags {
            symbols,
            may_lack_names: false,
            header: self.header,
            ends,
            has_numbers: self.numbers,
            margin: self.margin,
            look: self.look()?,
            records: self.records.clone(),
            delimiter: self.delimiter.map(checked_delimiter).transpose()?,
            size: self.size,
            rooms: self.rooms,
            keys: self.column.clone().map(|maze| Keys { maze, ends: keys, answer: None }),
            keeps_rows: self.append && setup.mode == Mode::Print,
            keeps_symbols,
            cpu: Some(setup.tuning.cpu).filter(|_| setup.tuning.has_shortcuts && !keeps_symbols),
        })
    }

    fn look(&self) -> Result<Look> {
        let colour = |text: &Option<String>, setting: Setting| {
            text.as_ref().map(|text| Colour::parse(text, setting)).transpose()
        };
        let colours =
            [colour(&self.start_color, setting::START_COLOR)?, colour(&self.goal_color, setting::GOAL_COLOR)?];
        Ok(Look {
            threshold: self.threshold,
            cell: self.cell,
            has_marks: self.marks || colours != [None; 2],
            colours,
            is_inverted: self.invert,
            is_transparent_wall: self.transparent_is_wall,
        })
    }
}
