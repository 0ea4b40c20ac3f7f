//! Mazes that the library has read or made, as columns.

use fewest::Wants;
use fewest::maze::{Grid, Maze, Metric, Terrain};
use fewest::run::{Input, Mazes, RandomMazes};
use fewest_core::system::memory::{probe, resize};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::{Arguments, nones};
use crate::column::{Builder, Byte, Column, Faults, Flag, Kind, Name, Real, Rows, Whole};
use crate::messages::exception;
use crate::records::least_records;
use crate::settings::{from_arguments, is_for_reading};
use crate::work::run_worded;

/// All that a maze has but its walls and costs. A maze without doors or exits has no row in those.
#[derive(Default)]
pub struct Collected {
    pub ends: [Builder<Whole>; 2],
    pub doors: Builder<Flag>,
    exits: Builder<Byte>,
    /// Those that the mazes have, each once.
    pub metrics: Vec<Metric>,
    bytes: Vec<u8>,
}

/// Adds a byte for each cell: 1 where its being open is `marked`.
fn spread(grid: &Grid, marked: bool, bytes: &mut Vec<u8>) -> PyResult<()> {
    let before = bytes.len();
    resize(bytes, before + grid.cells(), 0).map_err(exception)?;
    for (row, bytes) in bytes[before..].chunks_mut(grid.cols()).enumerate() {
        for (eight, bits) in bytes.chunks_mut(8).zip(grid.row(row)) {
            eight.iter_mut().enumerate().for_each(|(col, byte)| *byte = u8::from((bits >> col & 1 == 1) == marked));
        }
    }
    Ok(())
}

impl Collected {
    /// Of several goals, the nearest is kept.
    pub fn add(&mut self, row: usize, maze: &Maze, walls: &mut Builder<Flag>) -> PyResult<()> {
        let terrain = maze.terrain();
        let start = maze.starts().next().unwrap_or_default();
        let nearest =
            || terrain.route_to_nearest(start, &Vec::from_iter(maze.goals()), Wants::MOVES).ok()??.cells().last();
        let goal = maze.goals().nth(1).and_then(|_| nearest()).or(maze.goals().next()).unwrap_or_default();
        for (ends, cell) in self.ends.iter_mut().zip([start, goal]) {
            ends.push(row..row + 1, &[2], &[cell.0 as i64, cell.1 as i64])?;
        }
        self.add_terrain(row, terrain, walls)
    }

    fn add_terrain(&mut self, row: usize, terrain: &Terrain, walls: &mut Builder<Flag>) -> PyResult<()> {
        let (rows, cols) = (terrain.grid().rows(), terrain.grid().cols());
        self.metrics.extend(Some(terrain.metric()).filter(|metric| !self.metrics.contains(metric)));
        terrain.cell_exits().map_or(Ok(()), |exits| self.exits.push(row..row + 1, &[rows, cols], exits))?;
        if let Some(doors) = terrain.doors() {
            self.bytes.clear();
            doors.iter().try_for_each(|doors| spread(doors, true, &mut self.bytes))?;
            self.doors.push(row..row + 1, &[2, rows, cols], &self.bytes)?;
        }
        self.bytes.clear();
        spread(terrain.grid(), false, &mut self.bytes)?;
        walls.push(row..row + 1, &[rows, cols], &self.bytes)
    }

    /// The metric that the mazes have said, if that is not the default.
    pub fn metric(&self) -> PyResult<Option<Metric>> {
        match self.metrics[..] {
            [] | [Metric::Four] => Ok(None),
            [metric] => Ok(Some(metric)),
            _ => Err(PyValueError::new_err(
                "some of the mazes say that their moves are octile, and some do not; give metric=",
            )),
        }
    }

    /// The arguments of `Mazes`. `size` is for when there are none.
    fn export<'py>(
        self,
        py: Python<'py>,
        walls: Builder<Flag>,
        count: usize,
        size: (usize, usize),
    ) -> PyResult<Layers<'py>> {
        let layers = Layers { arrays: PyDict::new(py), walls: walls.finish(NAME, count), size };
        let rows = Rows::of(0..count);
        for (name, ends) in
            ["starts", "goals"].into_iter().zip(self.ends).filter(|(_, ends)| !ends.is_empty() || count == 0)
        {
            let ends = ends.finish(NAME, count);
            let cells = ends.fetch::<Whole>(&rows, &[2], &[0], &mut Faults::default())?;
            layers.arrays.set_item(name, array(py, &cells, &[count, 2])?)?;
        }
        layers.add::<Flag>("walls", &layers.walls, &[], 0, "bool")?;
        if !self.doors.is_empty() {
            layers.add::<Flag>("doors", &self.doors.finish(NAME, count), &[2], 1, "bool")?;
        }
        if !self.exits.is_empty() {
            layers.add::<Byte>("exits", &self.exits.finish(NAME, count), &[], Terrain::ALL_EXITS, "uint8")?;
        }
        Ok(layers)
    }
}

const NAME: Name = Name { argument: "mazes", is_single: false };

fn array<'py, T: Element + Copy>(py: Python<'py>, items: &[T], dims: &[usize]) -> PyResult<Bound<'py, PyAny>> {
    let items = fewest_core::system::memory::collect(items.iter().copied()).map_err(exception)?;
    Ok(PyArray1::from_vec(py, items).reshape(dims)?.into_any())
}

/// Arrays that are each shaped like the walls: one stack, or a list if the sizes differ.
struct Layers<'py> {
    arrays: Bound<'py, PyDict>,
    walls: Column,
    size: (usize, usize),
}

impl Layers<'_> {
    fn add<K: Kind>(&self, name: &str, column: &Column, outer: &[usize], filler: u8, dtype: &str) -> PyResult<()> {
        let py = self.arrays.py();
        let stack = |rows: &Rows, size: &[usize]| {
            let items = column.fetch::<K>(rows, &[outer, size].concat(), &[filler.into()], &mut Faults::default())?;
            array(py, &items, &[&[rows.len()], outer, size].concat())?.call_method1("view", (dtype,))
        };
        match &self.walls.blocks[..] {
            [] => self.arrays.set_item(name, stack(&Rows::default(), &[self.size.0, self.size.1])?),
            [block] => self.arrays.set_item(name, stack(&block.rows, &block.dims)?),
            blocks => {
                let list = nones(py, self.walls.count)?;
                for block in blocks {
                    let stack = stack(&block.rows, &block.dims)?;
                    block
                        .rows
                        .iter()
                        .enumerate()
                        .try_for_each(|(place, row)| list.set_item(row, stack.get_item(place)?))?;
                }
                self.arrays.set_item(name, list)
            }
        }
    }

    /// As bytes if they all are.
    fn add_costs<'a>(&self, terrains: impl Iterator<Item = &'a Terrain> + Clone) -> PyResult<()> {
        fn column<'a, K: Kind>(terrains: impl Iterator<Item = &'a Terrain>, count: usize) -> PyResult<Column> {
            let mut builder = Builder::<K>::default();
            for (row, terrain) in terrains.enumerate() {
                let (rows, cols) = (terrain.grid().rows(), terrain.grid().cols());
                let costs = (0..rows * cols).map(|cell| K::of(terrain.cost_at((cell / cols, cell % cols))).0);
                builder.push(
                    row..row + 1,
                    &[rows, cols],
                    &fewest_core::system::memory::collect(costs).map_err(exception)?,
                )?;
            }
            Ok(builder.finish(NAME, count))
        }
        if terrains.clone().all(|terrain| terrain.cost_bound() <= u8::MAX.into()) {
            self.add::<Byte>("costs", &column::<Byte>(terrains, self.walls.count)?, &[], 0, "uint8")
        } else {
            self.add::<Real>("costs", &column::<Real>(terrains, self.walls.count)?, &[], 0, "float64")
        }
    }
}

/// One map's walls, costs, doors and exits, each as a stack of one.
pub fn layers_of<'py>(py: Python<'py>, terrain: &Terrain) -> PyResult<Bound<'py, PyDict>> {
    let (mut collected, mut walls) = (Collected::default(), Builder::default());
    collected.add_terrain(0, terrain, &mut walls)?;
    let layers = collected.export(py, walls, 1, (1, 1))?;
    terrain.costs().map_or(Ok(()), |_| layers.add_costs([terrain].into_iter()))?;
    Ok(layers.arrays)
}

#[pyfunction]
pub fn read_mazes<'py>(path: std::path::PathBuf, settings: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyDict>> {
    let py = settings.py();
    let (mut job, wording) = from_arguments::<Mazes>(settings, is_for_reading)?;
    let mazes = run_worded(py, None, &wording, |observer| {
        job.options.observer = observer;
        job.read(Input::file(&path))
    })?;
    let (mut collected, mut walls) = (Collected::default(), Builder::default());
    mazes.iter().enumerate().try_for_each(|(row, maze)| collected.add(row, maze, &mut walls))?;
    let metric = job.rules.metric.map_or_else(|| collected.metric(), |metric| Ok(Some(metric)))?;
    let layers = collected.export(py, walls, mazes.len(), (1, 1))?;
    if !job.rules.costs.is_empty() {
        layers.add_costs(mazes.iter().map(Maze::terrain))?;
    }
    layers.arrays.set_item("metric", metric.map(<&str>::from))?;
    Ok(layers.arrays)
}

#[pyfunction]
pub fn generate_mazes<'py>(
    arguments: Bound<'py, PyDict>,
    settings: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = settings.py();
    let (mut job, wording) =
        from_arguments::<RandomMazes>(settings, |setting| !["cost", "pay", "exits"].contains(&&*setting.name))?;
    let cells = job.size.0.saturating_mul(job.size.1);
    let supply = 2u64.saturating_pow(cells.try_into().unwrap_or(u32::MAX));
    let least = usize::try_from(least_records(job.count, job.per_distance, job.unique, supply)).unwrap_or(usize::MAX);
    // Too much is refused before the work and not after. The generator refuses a maze that is too large, and says why.
    probe(if cells <= Grid::MAX_CELLS { least.saturating_mul(cells) } else { 0 }).map_err(exception)?;
    let (mut collected, mut walls, mut count) = (Collected::default(), Builder::default(), 0);
    let mut added = Ok(());
    run_worded(py, Arguments(arguments).threads()?, &wording, |observer| {
        job.observer = observer;
        job.for_each(|maze| {
            added = collected.add(count, maze, &mut walls);
            count += 1;
            added.is_ok()
        })
    })?;
    added?;
    Ok(collected.export(py, walls, count, job.size)?.arrays)
}
