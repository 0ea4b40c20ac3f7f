//! Mazes with their ends, part by part.

mod answers;
mod collect;
mod ends;
mod images;
mod maps;
mod router;

use fewest::maze::{self, Batch, Metric};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub use self::collect::{generate_mazes, read_mazes};
use self::ends::{Ends, PartEnds};
use self::maps::{Lengths, Maps, size_of};
pub use self::router::Router;
use crate::call::Arguments;
use crate::column::{Faults, PART_ITEMS, Rows};
use crate::messages::exception;

/// Routes that are held at once, and so are lost at most when a call is interrupted.
const PART_TRIPS: usize = 1 << 14;

const LEAST_MAZES: usize = 16;

enum Ground {
    Maps(Box<Maps>),
    Router(maze::Router),
}

#[derive(Clone, Copy)]
enum Engine<'a> {
    Batch(&'a Batch<'a>),
    Router(&'a maze::Router),
}

struct Trips<'py> {
    arguments: Arguments<'py>,
    ground: Ground,
    ends: Ends,
    count: usize,
    is_single: bool,
    threads: Option<usize>,
}

/// Some trips on mazes of one size.
struct Leg<'a> {
    rows: &'a Rows,
    size: (usize, usize),
    engine: Engine<'a>,
    ends: PartEnds<'a>,
}

/// Calls the function of `fewest.maze` that has this name.
#[pyfunction]
pub fn ask_mazes<'py>(function: &str, arguments: Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    let arguments = Arguments(arguments);
    let faults = &mut arguments.faults();
    let is_field = matches!(function, "fields" | "flows");
    let has_ends = [is_field || arguments.get("starts").is_some(), arguments.get("goals").is_some()];
    let (maps, marked) = Maps::new(&arguments, has_ends, faults)?;
    let is_bad_map =
        maps.main.name.is_single && faults.is_lenient && (!faults.rows.is_empty() || maps.only_terrain("").is_err());
    let ends = Ends::new(&arguments, marked, faults)?;
    let count = ends.count(Some(&maps.main))?;
    if is_bad_map {
        faults.rows = Vec::from_iter(0..count.unwrap_or(1));
    }
    let mut trips = Trips::new(arguments, Ground::Maps(maps.into()), ends, count)?;
    match function {
        "fields" | "flows" => trips.spread(function == "flows", faults),
        "check" | "score" => trips.judge(function == "score", faults),
        "images" => trips.images(faults),
        "show" => trips.show(faults),
        _ => trips.answer(function, faults),
    }
}

impl<'py> Trips<'py> {
    fn new(arguments: Arguments<'py>, ground: Ground, ends: Ends, count: Option<usize>) -> PyResult<Self> {
        Ok(Self {
            threads: arguments.threads()?,
            arguments,
            ground,
            ends,
            count: count.unwrap_or(1),
            is_single: count.is_none(),
        })
    }

    fn py(&self) -> Python<'py> {
        self.arguments.py()
    }

    fn lengths(&self) -> Lengths {
        match &self.ground {
            Ground::Maps(maps) => maps.lengths(),
            Ground::Router(router) => Lengths::on(router.terrain()),
        }
    }

    fn metric(&self) -> Metric {
        match &self.ground {
            Ground::Maps(maps) => maps.metric,
            Ground::Router(router) => router.terrain().metric(),
        }
    }

    /// The size of every maze, unless they differ.
    fn size(&self) -> Option<(usize, usize)> {
        let Ground::Maps(maps) = &self.ground else { return None };
        maps.main.dims().map(|dims| size_of(dims)).or(maps.main.blocks.is_empty().then_some((1, 1)))
    }

    fn refuse_masks(&self) -> PyResult<()> {
        if self.ends.has_masks { Err(PyValueError::new_err("goals must be cells here, and no mask")) } else { Ok(()) }
    }

    /// With `may_route`, many trips on one map get a router. `most` is the most trips in a leg.
    fn each_leg(
        &self,
        may_route: bool,
        most: usize,
        faults: &mut Faults,
        mut work: impl FnMut(Leg) -> PyResult<()>,
    ) -> PyResult<()> {
        let mut visit = |rows: &Rows, size: (usize, usize), unit: usize, engine: Engine, faults: &mut Faults| {
            work(Leg { rows, size, engine, ends: self.ends.part(rows, size, unit, faults)? })
        };
        let all = || Rows::of(0..self.count).parts(most);
        let maps = match &self.ground {
            Ground::Maps(maps) => maps,
            Ground::Router(router) => {
                let size = (router.terrain().grid().rows(), router.terrain().grid().cols());
                return all()
                    .iter()
                    .try_for_each(|rows| visit(rows, size, router.unit(), Engine::Router(router), faults));
            }
        };
        for block in &maps.main.blocks {
            let size = size_of(&block.dims);
            // Large mazes still come in enough at once to share among the cores.
            let items = if maps.are_bytes() { usize::MAX } else { PART_ITEMS.max(LEAST_MAZES * block.width()) };
            for part in block.parts(items.min(most.saturating_mul(block.width()))) {
                maps.with_batch(&part, faults, |batch, faults| {
                    if !maps.main.name.is_single {
                        return visit(&part.rows, size, maps.unit, Engine::Batch(&batch), faults);
                    }
                    let router = || maze::Router::on(batch.terrain(0)?, None).with_unit(maps.unit);
                    let router = (may_route && self.count > 1).then(router).transpose().map_err(exception)?;
                    let engine = router.as_ref().map_or(Engine::Batch(&batch), Engine::Router);
                    all().iter().try_for_each(|rows| visit(rows, size, maps.unit, engine, faults))
                })?;
            }
        }
        Ok(())
    }
}
