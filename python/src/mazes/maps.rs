//! Walls, costs, doors and exits as users hold them, as batches of one size.

use std::borrow::Cow;

use fewest::maze::{Batch, Corners, Grid, Metric, Pay, Terrain, Ties};
use fewest::run::{Location, Mazes};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::collect::Collected;
use crate::call::Arguments;
use crate::column::{
    Builder, Byte, Column, Dims, Faults, Flag, Kind, Part, Real, Source, Values, no_text, spelt, with_items,
};
use crate::messages::{exception, worded};

/// If so many mazes have both ends on walls, their symbols have most likely been misread.
const PROBATION: usize = 8;

/// The type of a distance.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Lengths {
    Narrow,
    Wide,
    Float,
}

impl Lengths {
    fn new(is_whole: bool, cost_bound: u16, cells: usize) -> Self {
        match is_whole {
            false => Self::Float,
            true if u64::from(cost_bound) * cells as u64 > i32::MAX as u64 => Self::Wide,
            true => Self::Narrow,
        }
    }

    pub fn on(terrain: &Terrain) -> Self {
        Self::new(
            terrain.metric() != Metric::Octile && !terrain.has_rounded_lengths(),
            terrain.cost_bound(),
            terrain.grid().cells(),
        )
    }

    pub fn dtype(self) -> &'static str {
        ["int32", "int64", "float64"][self as usize]
    }
}

/// What the costs are at most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Costs {
    Bytes,
    /// Or infinite; or bad, in a record that is a fault.
    Whole,
    Rounded,
}

pub struct Maps {
    /// The walls, or else the costs, or else the doors. The others follow its rows.
    pub main: Column,
    has_walls: bool,
    costs: Option<(Option<Column>, Costs)>,
    doors: Option<Option<Column>>,
    exits: Option<Column>,
    pub metric: Metric,
    corners: Option<Corners>,
    ties: Ties,
    pay: Pay,
    pub unit: usize,
}

/// One layer of mazes whose numbers have `outer` axes before their rows and columns.
fn layer<K: Kind>(
    source: &Source,
    outer: &[usize],
    shape: Option<(usize, usize)>,
    faults: &mut Faults,
    read_text: impl FnMut(usize, &str, &mut Builder<K>) -> PyResult<Result<(), String>>,
) -> PyResult<Column> {
    let look = source.look()?;
    let depth = look.depth.filter(|_| !look.is_text && (source.count() > 0 || !source.is_column));
    let are_rows = depth == Some(outer.len() + 1);
    if are_rows && source.is_column && shape.is_none() {
        let name = source.name(true).argument;
        return Err(PyValueError::new_err(format!(
            "each row of {name} is a flat list; if each is a maze, give shape=(rows, cols)"
        )));
    }
    let is_one_of_shape = |(rows, cols): (usize, usize)| {
        let faults = &mut Faults { is_lenient: true, rows: Vec::new() };
        let whole = (source.count() == rows && rows > 1 && !source.is_column)
            .then(|| source.single::<Real>(faults))
            .transpose()?;
        PyResult::Ok(whole.is_some_and(|whole| whole.dims().is_some_and(|dims| dims[..] == [rows, cols])))
    };
    let is_single =
        depth.is_some_and(|depth| depth <= outer.len()) || (are_rows && shape.map_or(Ok(true), is_one_of_shape)?);
    let column = if is_single {
        source.single::<K>(faults)?
    } else {
        source.gather(source.name(source.is_scalar), faults, read_text)?
    };
    column.reshaped(faults, |dims| {
        let (rows, cols) = match (dims.strip_prefix(outer), shape) {
            (Some(&[cells]), Some((rows, cols))) if Some(cells) == rows.checked_mul(cols) => (rows, cols),
            (Some(&[rows, cols]), _) if shape.is_none_or(|shape| shape == (rows, cols)) => (rows, cols),
            (_, Some((rows, cols))) => return Err(format!("{} is no maze of the shape ({rows}, {cols})", spelt(dims))),
            _ => return Err(format!("it must be ({}rows, cols), not {}", "2, ".repeat(outer.len()), spelt(dims))),
        };
        Grid::check_size(rows as u64, cols as u64).map_err(|error| worded(&error))?;
        Ok(Dims::from_slice(&[outer, &[rows, cols]].concat()))
    })
}

/// A Python list of plain strings is the rows of one maze, and becomes one string.
fn joined_rows<'py>(source: Source<'py>, py: Python<'py>) -> PyResult<Source<'py>> {
    if source.is_column || source.is_scalar || !source.look()?.is_text {
        return Ok(source);
    }
    let (mut whole, mut has_rows, mut each_has_start, mut rows) = (String::new(), false, source.count() > 1, 0);
    source.each_text(|_, text| {
        has_rows |= text.contains(['\n', '/']);
        each_has_start &= text.is_empty() || text.contains('S');
        whole.extend([text, "\n"].into_iter().filter(|_| !has_rows));
        rows += 1;
        Ok(())
    })?;
    if has_rows || each_has_start {
        return Ok(source);
    } else if rows < source.count() {
        return Err(PyValueError::new_err(
            "walls: a list of plain strings is the rows of one maze, and one of these is no string",
        ));
    }
    Source::of("walls", &pyo3::types::PyString::new(py, &(whole + "\n")))
}

/// The walls, and what else those that are strings have said. `has_ends` tells which ends need no marker.
fn read_walls(
    arguments: &Arguments,
    source: Source,
    has_ends: [bool; 2],
    faults: &mut Faults,
) -> PyResult<(Column, Collected)> {
    let shape = arguments.pair("shape")?;
    let source = if shape.is_none() { joined_rows(source, arguments.py())? } else { source };
    let new_parser = || {
        let mut settings = Mazes::default();
        let [from, to] = has_ends.map(|is_given| is_given.then_some(Location::Cell((0, 0))));
        (settings.size, settings.ends.from) = (shape, from);
        settings.ends.to.extend(to);
        settings.parser().map_err(exception)
    };
    let mut parser = None;
    let mut collected = Collected::default();
    let mut are_walled = Vec::new();
    let walls = layer::<Flag>(&source, &[], shape, faults, |row, text, walls| {
        let parse = match &mut parser {
            Some(parse) => parse,
            None => parser.insert(new_parser()?),
        };
        let maze = match parse(text) {
            Ok(maze) => maze,
            Err(error) if error.kind() == fewest::ErrorKind::Memory => return Err(exception(error)),
            Err(error) => return Ok(Err(worded(&error))),
        };
        let is_walled = || !maze.starts().chain(maze.goals()).any(|cell| maze.terrain().grid().is_open(cell));
        are_walled.extend((are_walled.len() < PROBATION).then(is_walled));
        collected.add(row, &maze, walls).map(Ok)
    })?;
    if has_ends == [false; 2] && !are_walled.is_empty() && !are_walled.contains(&false) {
        let advice = "give starts= and goals=; if other symbols are the walls, use maze.read with wall=";
        return Err(PyValueError::new_err(format!(
            "walls: both corners are walls, and nothing marks the ends; {advice}"
        )));
    }
    Ok((walls, collected))
}

/// Reports each record that has a negative cost or NaN.
fn survey(costs: &Column, faults: &mut Faults) -> PyResult<Costs> {
    fn of_record(numbers: &[impl crate::column::Number]) -> Result<Costs, (usize, f64)> {
        // Each pass but the first ends at once on floats that have fractions.
        let are_sound = numbers.iter().fold(true, |all, number| all & (number.real() >= 0.0));
        let is_whole = |cost: f64| (f64::from(cost as u16) == cost) | (cost == f64::INFINITY);
        let are_whole = numbers.iter().all(|number| is_whole(number.real()));
        let are_bytes = are_whole && numbers.iter().all(|number| number.byte().1);
        let bad =
            || numbers.iter().map(|number| number.real()).enumerate().find(|(_, cost)| cost.is_nan() || *cost < 0.0);
        let kind = if are_bytes {
            Costs::Bytes
        } else if are_whole {
            Costs::Whole
        } else {
            Costs::Rounded
        };
        (!are_sound).then(bad).flatten().map_or(Ok(kind), Err)
    }
    let mut most = Costs::Bytes;
    for block in costs.blocks.iter().filter(|block| !matches!(block.values, Values::U8(_))) {
        let (width, cols) = (block.width(), block.dims[1]);
        for (row, start) in block.rows.iter().zip((block.start..).step_by(width)) {
            match with_items!(&block.values, |numbers| of_record(&numbers[start..start + width]), |_| Ok(Costs::Bytes))
            {
                Ok(kind) if kind > most => most = kind,
                Ok(_) => {}
                Err((cell, cost)) => {
                    let what =
                        if cost.is_nan() { "NaN as its cost".into() } else { format!("the negative cost {cost}") };
                    faults.report(costs.name, row, || format!("cell ({}, {}) has {what}", cell / cols, cell % cols))?;
                }
            }
        }
    }
    Ok(most)
}

impl Maps {
    /// Also returns the starts and goals that strings have given.
    pub fn new(
        arguments: &Arguments,
        has_ends: [bool; 2],
        faults: &mut Faults,
    ) -> PyResult<(Self, [Option<Column>; 2])> {
        let shape = arguments.pair("shape")?;
        let (walls, collected) = match arguments.source("walls")? {
            Some(source) => {
                read_walls(arguments, source, has_ends, faults).map(|(walls, collected)| (Some(walls), collected))?
            }
            None => (None, Collected::default()),
        };
        let metric = arguments.word("metric")?.map_or_else(|| collected.metric(), |metric| Ok(Some(metric)))?;
        let mut costs =
            arguments.source("costs")?.map(|source| layer::<Real>(&source, &[], shape, faults, no_text)).transpose()?;
        let mut doors =
            arguments.source("doors")?.map(|source| layer::<Flag>(&source, &[2], None, faults, no_text)).transpose()?;
        let exits =
            arguments.source("exits")?.map(|source| layer::<Byte>(&source, &[], shape, faults, no_text)).transpose()?;
        let kind = costs.as_ref().map(|costs| survey(costs, faults)).transpose()?;
        let Collected { ends, doors: drawn_doors, .. } = collected;
        if let (Some(walls), None, false) = (&walls, &doors, drawn_doors.is_empty()) {
            doors = Some(drawn_doors.finish(walls.name, walls.count));
        }
        let (has_walls, has_doors) = (walls.is_some(), doors.is_some());
        let main = walls.or_else(|| costs.take()).or_else(|| doors.take());
        let main =
            main.ok_or_else(|| PyValueError::new_err("walls may be None only where costs or doors are given"))?;
        let is_unlike = |other: &&Column| (other.name.is_single, other.count) != (main.name.is_single, main.count);
        if let Some(other) = [&costs, &doors, &exits].into_iter().flatten().find(is_unlike) {
            return Err(PyValueError::new_err(format!(
                "{} must have the same shape as {}",
                other.name.argument, main.name.argument
            )));
        }
        let ends = ends.map(|ends| (!ends.is_empty()).then(|| ends.finish(main.name, main.count)));
        let maps = Self {
            main,
            has_walls,
            costs: kind.map(|kind| (costs, kind)),
            doors: has_doors.then_some(doors),
            exits,
            metric: metric.unwrap_or_default(),
            corners: arguments.word("corners")?,
            ties: arguments.word("ties")?.unwrap_or_default(),
            pay: arguments.word("pay")?.unwrap_or_default(),
            unit: arguments.whole("unit", 1, u32::MAX)?.unwrap_or(1),
        };
        Ok((maps, ends))
    }

    pub fn lengths(&self) -> Lengths {
        let costs = self.costs.as_ref().map(|(_, kind)| *kind);
        let bound = costs.map_or(1, |kind| if kind == Costs::Bytes { u8::MAX.into() } else { u16::MAX });
        let cells = self.main.blocks.iter().map(|block| size_of(&block.dims)).map(|(rows, cols)| rows * cols).max();
        Lengths::new(
            self.metric != Metric::Octile && self.pay == Pay::Enter && costs != Some(Costs::Rounded),
            bound,
            cells.unwrap_or(0),
        )
    }

    /// Whether its mazes are read in place, and so need no parts.
    pub fn are_bytes(&self) -> bool {
        let is_alone = self.doors.is_none() && self.exits.is_none() && self.has_walls != self.costs.is_some();
        is_alone && self.main.blocks.iter().all(|block| matches!(block.values, Values::U8(_)))
    }

    /// Lends `work` the mazes of a part of `main`.
    pub fn with_batch<T>(
        &self,
        part: &Part,
        faults: &mut Faults,
        work: impl FnOnce(Batch, &mut Faults) -> PyResult<T>,
    ) -> PyResult<T> {
        let (rows, cols) = size_of(&part.block.dims);
        let (dims, cells) = ([rows, cols], rows * cols);
        let walls = self.has_walls.then(|| part.items::<Flag>(self.main.name, faults)).transpose()?;
        let doors = self
            .doors
            .as_ref()
            .map(|own| own.as_ref().unwrap_or(&self.main).fetch::<Flag>(&part.rows, &[2, rows, cols], &[1], faults))
            .transpose()?;
        let mut exits = self
            .exits
            .as_ref()
            .map(|exits| exits.fetch::<Byte>(&part.rows, &dims, &[Terrain::ALL_EXITS], faults))
            .transpose()?;
        if let (Some(column), Some(exits)) = (&self.exits, &mut exits) {
            for (place, row) in part.rows.iter().enumerate() {
                if let Some(&bad) = exits[place * cells..][..cells].iter().find(|&&exits| exits > Terrain::ALL_EXITS) {
                    faults.report(column.name, row, || {
                        format!("{bad} is no exits; bits 0 to 3 are down, left, right and up")
                    })?;
                    exits.to_mut()[place * cells..][..cells].fill(0);
                }
            }
        }
        let mut places = Vec::new();
        let mut bytes = Cow::Borrowed(&[][..]);
        let costs = self.costs.as_ref().map(|(own, kind)| (own.as_ref().unwrap_or(&self.main), *kind));
        match costs {
            None if walls.is_none() => bytes = vec![0; part.rows.len() * cells].into(),
            None => {}
            Some((costs, Costs::Bytes)) => {
                bytes = costs.fetch::<Byte>(&part.rows, &dims, &[0], faults)?;
                if let Some(walls) = &walls {
                    bytes.to_mut().iter_mut().zip(&**walls).for_each(|(cost, &wall)| *cost *= u8::from(wall == 0));
                }
            }
            Some((costs, _)) => {
                for row in part.rows.iter() {
                    let place = costs.locate(row);
                    if place.is_some_and(|(block, _)| block.dims[..] != dims) {
                        faults.report(costs.name, row, || "it must have the same shape as its walls".into())?;
                    }
                    places.push(
                        place.filter(|(block, _)| block.dims[..] == dims).map(|(block, start)| (&block.values, start)),
                    );
                }
            }
        }
        let fill = |index: usize, costs: &mut [f64]| {
            places[index].map(|(values, start)| values.write::<Real>(start, costs));
            // A bad cost has made its record a fault.
            costs.iter_mut().for_each(|cost| *cost = cost.max(0.0));
            for (cost, &wall) in costs.iter_mut().zip(walls.iter().flat_map(|walls| &walls[index * cells..])) {
                *cost = if wall == 0 { *cost } else { 0.0 };
            }
        };
        let batch = || {
            let mut batch = match costs {
                None => Batch::of_walls(rows, cols, walls.as_deref().unwrap_or(&bytes))?,
                Some((_, Costs::Bytes)) => Batch::of_costs(rows, cols, &bytes)?,
                Some(_) => Batch::of_real_costs(rows, cols, places.len(), &fill)?,
            };
            batch = doors.iter().try_fold(batch, |batch, doors| batch.with_doors(doors))?;
            exits.iter().try_fold(batch, |batch, exits| batch.with_exits(exits))
        };
        let batch = batch().map_err(exception)?.with_moves(self.metric, self.corners).with_ties(self.ties);
        work(batch.with_pay(self.pay).with_unit(self.unit), faults)
    }

    /// The one map, as it is drawn.
    pub fn only_terrain(&self, what: &str) -> PyResult<Terrain> {
        let part = self.main.parts(usize::MAX).next().filter(|_| self.main.count == 1);
        let part = part.ok_or_else(|| PyValueError::new_err(format!("{what} takes one (rows, cols) map")))?;
        self.with_batch(&part, &mut Faults::default(), |batch, _| batch.terrain(0).map_err(exception))
    }
}

/// The rows and columns of a layer's record.
pub fn size_of(dims: &[usize]) -> (usize, usize) {
    (dims[dims.len() - 2], dims[dims.len() - 1])
}
