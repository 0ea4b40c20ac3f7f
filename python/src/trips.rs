//! The ends of trips from arrays, and their routes as columns.

use fewest::Wants;
use fewest::maze::Route;
use fewest_core::Conventions;
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

pub type Cell = (usize, usize);
pub type Places<'py> = PyReadonlyArray1<'py, i64>;
/// Rows and columns, of one cell for all records or of a cell for each.
#[derive(Clone, Copy)]
pub struct Cells<'a>(pub &'a [[i64; 2]]);

impl<'a> Cells<'a> {
    pub fn new(places: &'a Places<'_>) -> PyResult<Self> {
        Ok(Self(places.as_slice()?.as_chunks().0))
    }

    /// What is negative comes out beyond any maze.
    #[inline(always)]
    pub fn of(self, index: usize) -> Cell {
        let [row, col] = self.0[index.min(self.0.len() - 1)];
        (row as usize, col as usize)
    }
}

pub fn ends<'a>(
    starts: &'a Places<'_>,
    goals: &'a Places<'_>,
) -> PyResult<impl Fn(usize) -> [Cell; 2] + Send + Sync + use<'a>> {
    let starts = Cells::new(starts)?;
    let goals = Cells::new(goals)?;
    Ok(move |index| [starts.of(index), goals.of(index)])
}

#[derive(FromPyObject)]
pub enum Goals<'py> {
    Cells(Places<'py>),
    /// Shaped like the mazes, or like one.
    Mask(PyReadonlyArray1<'py, u8>),
}

pub type GoalsOf<'a> = Box<dyn Fn(usize, &mut Vec<Cell>) + Send + Sync + 'a>;

impl Goals<'_> {
    pub fn each(&self, (rows, cols): Cell) -> PyResult<GoalsOf<'_>> {
        Ok(match self {
            Self::Cells(places) => {
                let cells = Cells::new(places)?;
                Box::new(move |index, goals| goals.push(cells.of(index)))
            }
            Self::Mask(masks) => {
                let masks = masks.as_slice()?;
                Box::new(move |index, goals| {
                    let mask = &masks[index * rows * cols % masks.len()..][..rows * cols];
                    goals.extend(
                        mask.iter()
                            .enumerate()
                            .filter(|(_, is_goal)| **is_goal != 0)
                            .map(|(cell, _)| (cell / cols, cell % cols)),
                    );
                })
            }
        })
    }
}

#[derive(FromPyObject)]
pub enum Distances<'py> {
    Narrow(PyReadwriteArray1<'py, i32>),
    Wide(PyReadwriteArray1<'py, i64>),
    Octile(PyReadwriteArray1<'py, f64>),
}

/// Evaluates `$work` with `$slice` as the array's items, whichever type they have.
macro_rules! with_slice {
    ($out:expr, |$slice:ident| $work:expr) => {
        with_slice!($out, $slice, $work, Narrow, Wide, Octile)
    };
    ($out:expr, $slice:ident, $work:expr, $($variant:ident),*) => {
        match $out {
            $(Distances::$variant(mut out) => {
                let $slice = out.as_slice_mut()?;
                $work
            })*
        }
    };
}

pub(crate) use with_slice;

/// What must be worked out for a field: `distance`, `path`, `moves`, `next` or `ways`.
pub fn wants(field: &str) -> Wants {
    let mut wants = Wants::DISTANCE;
    wants.moves = matches!(field, "path" | "moves");
    wants.next = field == "next";
    wants.ways = field == "ways";
    wants
}

/// The rows and columns of a path's cells.
pub fn path_cells(route: &Route) -> impl Iterator<Item = i32> {
    route.cells().flat_map(|(row, col)| [row as i32, col as i32])
}

/// A path gives all the cells and how many each route has, `next` gives a bit for each `Step`, and the rest an item each.
pub fn column(
    py: Python<'_>,
    routes: &[Option<Route>],
    field: &str,
    conventions: Conventions,
    has_diagonals: bool,
) -> PyResult<Py<PyAny>> {
    let each = routes.iter().map(Option::as_ref);
    let spelt = |route: &Route| {
        let mut text = Vec::new();
        conventions.notation.write(&mut route.steps().iter().copied(), has_diagonals, &mut text);
        String::from_utf8(text).ok()
    };
    match field {
        "path" => {
            let cells = PyArray1::from_iter(py, routes.iter().flatten().flat_map(path_cells));
            (cells, Vec::from_iter(each.map(|route| route.map_or(0, |route| route.steps().len() + 1)))).into_py_any(py)
        }
        "moves" => Vec::from_iter(each.map(|route| spelt(route?))).into_py_any(py),
        "next" => PyArray1::from_iter(
            py,
            each.map(|route| route.into_iter().flat_map(Route::next).fold(0u8, |set, step| set | 1 << step as u8)),
        )
        .into_py_any(py),
        "ways" => Vec::from_iter(each.map(|route| route.and_then(Route::ways).unwrap_or("0".into()))).into_py_any(py),
        _ => PyArray1::from_iter(py, each.map(|route| route.map_or(-1.0, |route| route.length().to_f64())))
            .into_py_any(py),
    }
}
