//! Boards and their goals as users hold them, as parts of one shape with a solver.

mod research;
mod solve;
mod solvers;
mod strings;

use std::borrow::Cow;

use fewest::puzzle::{Board, Goal, Shape, Solver};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use smallvec::smallvec;

pub use self::solvers::{build_table, generate_boards};
use self::strings::Strings;
pub use self::strings::small_distance;
use crate::call::Arguments;
use crate::column::{Builder, Column, Dims, Faults, Name, PART_ITEMS, Part, Real, Rows, Source, Tile, no_text, spelt};
use crate::messages::{exception, worded};

/// 3x3 boards such as 123046758, which have lost their first digit if that was the blank.
const PACKED: std::ops::Range<f64> = 12_345_678.0..1e9;
/// Boards of more cells may be searched, so they are all checked before any is.
const LOOKED_UP_CELLS: usize = 10;

pub struct Boards<'py> {
    arguments: Arguments<'py>,
    tiles: Column,
    /// A name or a board, unless each board has its own.
    goal: String,
    goals: Option<Column>,
    count: usize,
    is_single: bool,
    /// Whether each board came as one list of numbers.
    are_flat: bool,
    threads: Option<usize>,
}

/// Boards of one shape.
struct Flat<'a> {
    rows: Rows,
    solver: Solver,
    tiles: Cow<'a, [u8]>,
    goals: Option<Cow<'a, [u8]>>,
}

/// Calls the function of `fewest.puzzle` that has this name.
#[pyfunction]
pub fn ask_boards<'py>(function: &str, arguments: Bound<'py, pyo3::types::PyDict>) -> PyResult<Bound<'py, PyAny>> {
    let arguments = Arguments(arguments);
    match function {
        "unrank" => return research::unrank(&arguments),
        "table" => return research::table(&arguments),
        _ => {}
    }
    let faults = &mut arguments.faults();
    let boards = Boards::new(arguments, faults)?;
    match function {
        "distances" | "next_moves" | "solutions" | "ways" => boards.solve(function, faults),
        "check" | "score" => boards.judge(function == "score", faults),
        "bounds" => boards.bounds(faults),
        "play" => boards.play(faults),
        "images" => boards.images(faults),
        "show" => boards.show(faults),
        "step" | "successors" => boards.step(faults),
        "rank" => boards.rank(faults),
        "estimates" => boards.estimates(faults),
        "search" => boards.search(faults),
        _ => Err(PyValueError::new_err(format!("there is no function {function}"))),
    }
}

fn shape_argument(arguments: &Arguments) -> PyResult<Option<Shape>> {
    arguments.pair("shape")?.map(|(rows, cols)| Shape::new(rows, cols).map_err(exception)).transpose()
}

fn shape_of(dims: &[usize]) -> Shape {
    Shape::new(dims[0], dims[1]).expect("the axes of boards have been checked")
}

/// Whether rows of numbers are those of a board. In a batch of flat boards no tile is as large as a row is long.
fn is_one_board(source: &Source, shape: Option<Shape>) -> PyResult<bool> {
    if source.is_column || source.count() > Shape::MAX_SIDE {
        return Ok(false);
    }
    let faults = &mut Faults { is_lenient: true, rows: Vec::new() };
    let whole = source.single::<Real>(faults)?;
    let Some(part) = whole.parts(usize::MAX).next() else { return Ok(false) };
    let Ok(own) = Shape::new(part.block.dims[0], part.block.dims[1]) else { return Ok(false) };
    let large = part.items::<Real>(whole.name, faults)?.iter().filter(|&&tile| tile >= own.cols() as f64).count();
    Ok(shape.map_or(2 * large + 2 >= own.cells(), |shape| shape == own))
}

/// The boards of a column of single numbers, if those are no tiles.
fn unpacked(source: &Source, shape: Option<Shape>, is_float32: bool, faults: &mut Faults) -> PyResult<Option<Column>> {
    let name = source.name(source.is_scalar);
    let mut missing = Faults { is_lenient: true, rows: Vec::new() };
    let numbers = source.gather::<Real>(name, &mut missing, no_text)?;
    let all = numbers.fetch::<Real>(&Rows::of(0..numbers.count), &[], &[f64::NAN], &mut missing)?;
    let Some(large) = all.iter().find(|&&number| number > u8::MAX.into()) else { return Ok(None) };
    if is_float32 {
        return Err(PyValueError::new_err(format!(
            "{}: float32 has lost digits of packed boards; read them as strings or integers",
            name.argument
        )));
    } else if shape.is_some_and(|shape| shape != Shape::EIGHT) || !all.iter().any(|number| PACKED.contains(number)) {
        return Err(PyValueError::new_err(format!(
            "{}: {large} is no tile; give packed boards as strings",
            name.argument
        )));
    }
    let mut builder = Builder::<Tile>::default();
    for (row, &number) in all.iter().enumerate() {
        let whole = number as u32;
        if PACKED.contains(&number) && f64::from(whole) == number {
            let digits: [u8; 9] = std::array::from_fn(|cell| (whole / 10u32.pow(8 - cell as u32) % 10) as u8);
            builder.push(row..row + 1, &[3, 3], &digits)?;
        } else {
            faults.report(name, row, || format!("{number} is no packed 3x3 board"))?;
        }
    }
    Ok(Some(builder.finish(name, numbers.count)))
}

fn read_boards(source: &Source, shape: Option<Shape>, faults: &mut Faults) -> PyResult<Column> {
    let look = source.look()?;
    if look.is_bool {
        return Err(PyValueError::new_err(format!("{} must be tiles, and not bool", source.name(true).argument)));
    }
    let column = match look.depth.filter(|_| !look.is_text) {
        Some(0) => match unpacked(source, shape, look.is_float32, faults)? {
            Some(column) => column,
            None => source.single::<Tile>(faults)?,
        },
        Some(1) if is_one_board(source, shape)? => source.single::<Tile>(faults)?,
        _ => {
            let mut strings = Strings::new(shape);
            source
                .gather(source.name(source.is_scalar), faults, |row, text, builder| strings.read(row, text, builder))?
        }
    };
    column.reshaped(faults, |dims| {
        let own = match *dims {
            [cells] => shape.or(Shape::square(cells)).filter(|shape| shape.cells() == cells),
            [rows, cols] => Some(Shape::new(rows, cols).map_err(|error| worded(&error))?)
                .filter(|&own| shape.is_none_or(|shape| shape == own)),
            _ => return Err(format!("a board is (cells,) or (rows, cols), not {}", spelt(dims))),
        };
        let wanted = || shape.map_or("is no square; give shape=(rows, cols)".into(), |shape| format!("is not {shape}"));
        own.map(|own| -> Dims { smallvec![own.rows(), own.cols()] })
            .ok_or_else(|| format!("a board of the shape {} {}", spelt(dims), wanted()))
    })
}

/// The argument `goal` as text, or else as a board for each record. Flat boards have `shape`.
fn read_goal(arguments: &Arguments, shape: Option<Shape>, faults: &mut Faults) -> PyResult<(String, Option<Column>)> {
    let Some(goal) = arguments.get("goal") else { return Ok(("last".into(), None)) };
    if let Ok(text) = goal.extract() {
        return Ok((text, None));
    }
    let source = Source::of("goal", &goal)?;
    let before = faults.rows.len();
    let goals = read_boards(&source, shape, faults)?;
    if !goals.name.is_single {
        return Ok(("last".into(), Some(goals)));
    }
    // One bad goal is no fault of any row.
    faults.rows.truncate(before);
    let strict = &mut Faults::default();
    let goals = read_boards(&source, shape, strict)?;
    let part = goals.parts(usize::MAX).next().expect("a bad goal has been refused");
    let board = Board::new(shape_of(&part.block.dims), &part.items::<Tile>(goals.name, strict)?);
    Ok((board.map_err(|error| PyValueError::new_err(format!("goal: {}", worded(&error))))?.to_string(), None))
}

impl<'py> Boards<'py> {
    fn new(arguments: Arguments<'py>, faults: &mut Faults) -> PyResult<Self> {
        let shape = shape_argument(&arguments)?;
        let source = arguments.required("boards")?;
        let tiles = read_boards(&source, shape, faults)?;
        let look = source.look()?;
        let are_flat = !look.is_text && look.depth == Some(usize::from(!tiles.name.is_single));
        let (goal, goals) = read_goal(&arguments, shape.or(tiles.dims().map(|dims| shape_of(dims))), faults)?;
        if let Some(goals) = goals.as_ref().filter(|goals| goals.count != tiles.count) {
            return Err(PyValueError::new_err(format!(
                "goal has {} boards, and boards has {}",
                goals.count, tiles.count
            )));
        }
        let board_of = |shape: Shape| Goal::parse(&goal, Some(shape)).and_then(|goal| goal.board(shape));
        if !tiles.blocks.iter().any(|block| board_of(shape_of(&block.dims)).is_ok()) {
            Goal::parse(&goal, shape.or(tiles.dims().map(|dims| shape_of(dims)).filter(|_| !faults.is_lenient)))
                .map_err(exception)?;
        }
        let tiles = tiles
            .reshaped(faults, |dims| board_of(shape_of(dims)).map(|_| dims.into()).map_err(|error| worded(&error)))?;
        solvers::for_goal(&arguments, "last", Shape::EIGHT)?;
        Ok(Self {
            are_flat,
            count: tiles.count,
            is_single: tiles.name.is_single,
            threads: arguments.threads()?,
            arguments,
            tiles,
            goal,
            goals,
        })
    }

    fn py(&self) -> Python<'py> {
        self.arguments.py()
    }

    /// The shape of every board, for a result that has one.
    fn only_shape(&self) -> PyResult<Shape> {
        match self.tiles.dims() {
            Some(dims) => Ok(shape_of(dims)),
            None if self.tiles.blocks.is_empty() => Ok(shape_argument(&self.arguments)?.unwrap_or(Shape::EIGHT)),
            None => Err(PyValueError::new_err("the boards differ in size, and this result needs one size")),
        }
    }

    fn solver(&self, part: &Part) -> PyResult<Solver> {
        solvers::for_goal(&self.arguments, &self.goal, shape_of(&part.block.dims))
    }

    fn flat<'a>(&'a self, part: Part<'a>, faults: &mut Faults) -> PyResult<Flat<'a>> {
        let tiles = part.items::<Tile>(self.tiles.name, faults)?;
        let goals = self
            .goals
            .as_ref()
            .map(|goals| goals.fetch::<Tile>(&part.rows, &part.block.dims, &[0], faults))
            .transpose()?;
        Ok(Flat { solver: self.solver(&part)?, rows: part.rows, tiles, goals })
    }

    fn each_flat(&self, faults: &mut Faults, mut work: impl FnMut(Flat, &mut Faults) -> PyResult<()>) -> PyResult<()> {
        self.tiles.parts(PART_ITEMS).try_for_each(|part| work(self.flat(part, faults)?, faults))
    }

    /// Reports a row that the solver has found invalid, with the reason.
    fn refuse(&self, row: usize, faults: &mut Faults) -> PyResult<()> {
        for column in [&self.tiles].into_iter().chain(&self.goals).filter(|_| !faults.is_lenient) {
            let Some((block, _)) = column.locate(row) else { continue };
            let strict = &mut Faults::default();
            let tiles = column.fetch::<Tile>(&Rows::of(row..row + 1), &block.dims, &[0], strict)?;
            if let Err(error) = Board::new(shape_of(&block.dims), &tiles) {
                return strict.report(column.name, row, || worded(&error));
            }
        }
        faults.report(self.tiles.name, row, || "it changed while it was read".into())
    }

    /// Refuses a bad record of more than so many cells now, and not after the search of all the others.
    fn validate(&self, least_cells: usize, faults: &mut Faults) -> PyResult<()> {
        for part in self.tiles.parts(PART_ITEMS).filter(|part| part.block.width() > least_cells) {
            let flat = self.flat(part, faults)?;
            let shape = flat.shape();
            for tiles in [&flat.tiles].into_iter().chain(&flat.goals) {
                for (row, _) in flat
                    .rows
                    .iter()
                    .zip(tiles.chunks(shape.cells()))
                    .filter(|(_, tiles)| Board::new(shape, tiles).is_err())
                {
                    self.refuse(row, faults)?;
                }
            }
        }
        Ok(())
    }

    /// An error of the library about one of these rows, with that row's name.
    fn in_rows<T>(name: Name, rows: &Rows, result: fewest::Result<T>) -> PyResult<T> {
        let row = result.as_ref().err().and_then(|error| rows.iter().nth(error.record()?).zip(Some(error)));
        if let Some((row, error)) = row {
            Faults::default().report(name, row, || worded(&fewest::Error::input(error.message())))?;
        }
        result.map_err(exception)
    }
}

impl Flat<'_> {
    fn shape(&self) -> Shape {
        self.solver.goal().shape()
    }

    /// A valid board, and the solver for its goal.
    fn pair(&self, index: usize, solver: &Solver) -> fewest::Result<(Board, Solver)> {
        let board =
            |tiles: &[u8]| Board::new(self.shape(), &tiles[index * self.shape().cells()..][..self.shape().cells()]);
        let goal = self.goals.as_deref().map(board).transpose()?;
        Ok((board(&self.tiles)?, goal.map_or_else(|| solver.clone(), |goal| solver.with_goal(goal))))
    }
}
