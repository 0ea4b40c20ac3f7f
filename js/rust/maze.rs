//! One map and its queries. A cell is `x, y` here, and `(row, col)` in the core.

use fewest_core::Result;
use fewest_core::maze::Cell;
use fewest_core::maze::{self, Grid, Terrain};
use fewest_core::system::memory::{collect, filled};
use fewest_core::{Error, Wants};
use wasm_bindgen::prelude::*;

use crate::host::thrown;

#[wasm_bindgen]
pub struct Router(maze::Router);

fn cells(points: &[i32]) -> Result<Vec<Cell>> {
    collect(points.as_chunks().0.iter().map(|&[x, y]| (y as usize, x as usize)))
}

fn terrain(width: usize, costs: Vec<u8>, floats: Vec<f64>) -> Result<Terrain> {
    let height = (costs.len() + floats.len()) / width;
    if costs.is_empty() {
        return Terrain::with_real_costs(height, width, floats);
    }
    if costs.iter().any(|&cost| cost > 1) {
        return Terrain::with_costs(height, width, costs);
    }
    Grid::from_fn(height, width, |row, col| costs[row * width + col] > 0).map(Terrain::new)
}

#[wasm_bindgen]
impl Router {
    /// Either `bytes` or `floats` has the costs, with 0 for a wall. `rules` are the metric, the corners or nothing, the
    /// ties and what is paid.
    #[wasm_bindgen(constructor)]
    pub fn new(
        width: usize,
        bytes: Vec<u8>,
        floats: Vec<f64>,
        exits: Vec<u8>,
        rules: Vec<String>,
        unit: usize,
    ) -> Result<Self, JsValue> {
        let build = || -> Result<maze::Router, Error> {
            let corners = (!rules[1].is_empty()).then(|| rules[1].parse()).transpose()?;
            let terrain = terrain(width, bytes, floats)?.with_moves(rules[0].parse()?, corners);
            let terrain = terrain.with_ties(rules[2].parse()?).with_pay(rules[3].parse()?);
            let terrain = if exits.is_empty() { terrain } else { terrain.with_exits(exits)? };
            maze::Router::on(terrain, Some(INDEX_BYTES)).with_unit(unit)
        };
        build().map(Self).map_err(thrown)
    }

    /// -1 for no way.
    pub fn distance(&self, x: usize, y: usize, to_x: usize, to_y: usize) -> Result<f64, JsValue> {
        let route = self.0.route((y, x), (to_y, to_x), Wants::DISTANCE).map_err(thrown)?;
        Ok(route.map_or(-1.0, |route| route.length().to_f64()))
    }

    /// The cells of the path, or with `turns` only its ends and those where it turns. Empty for no way.
    pub fn path(
        &self,
        x: usize,
        y: usize,
        to_x: usize,
        to_y: usize,
        closest: bool,
        turns: bool,
    ) -> Result<Vec<u32>, JsValue> {
        let (from, to) = ((y, x), (to_y, to_x));
        let mut route = self.0.route(from, to, Wants::MOVES).map_err(thrown)?;
        if closest
            && route.is_none()
            && let Some(near) = self.0.closest(from, to).map_err(thrown)?
        {
            route = self.0.route(from, near, Wants::MOVES).map_err(thrown)?;
        }
        let Some(route) = route else { return Ok(Vec::new()) };
        let steps = route.steps();
        let is_kept = |place: usize| !turns || place == 0 || place == steps.len() || steps[place - 1] != steps[place];
        let kept = route.cells().enumerate().filter(|&(place, _)| is_kept(place));
        collect(kept.flat_map(|(_, (row, col))| [col as u32, row as u32])).map_err(thrown)
    }

    pub fn set(&mut self, x: usize, y: usize, cost: f64) -> Result<(), JsValue> {
        self.0.set((y, x), cost).map_err(thrown)
    }

    pub fn patch(&mut self, x: usize, y: usize, width: usize, bytes: &[u8], floats: &[f64]) -> Result<(), JsValue> {
        let cost = |place: usize| floats.get(place).copied().unwrap_or_else(|| bytes[place].into());
        let height = (bytes.len() + floats.len()) / width;
        self.0.patch((y, x), (height, width), |row, col| cost(row * width + col)).map_err(thrown)
    }

    pub fn prepare(&self) -> Result<bool, JsValue> {
        self.0.prepare().map_err(thrown)
    }

    /// Each cell as its `x`, its `y` and its distance.
    pub fn reach(&self, x: usize, y: usize, limit: f64) -> Result<Vec<f64>, JsValue> {
        let reached = self.0.reach((y, x), limit).map_err(thrown)?;
        collect(reached.into_iter().flat_map(|((row, col), length)| [col as f64, row as f64, length.to_f64()]))
            .map_err(thrown)
    }

    pub fn field(&self, goals: &[i32]) -> Result<Vec<f64>, JsValue> {
        self.for_each_cell(|terrain, field| terrain.field_into(&cells(goals)?, field))
    }

    pub fn flow(&self, goals: &[i32]) -> Result<Vec<i8>, JsValue> {
        self.for_each_cell(|terrain, flows| terrain.flows_into(&cells(goals)?, flows))
    }

    /// The metric's steps, each as what it adds to `x` and to `y`.
    pub fn steps(&self) -> Vec<i32> {
        let offsets = self.0.terrain().metric().steps().iter().map(|step| step.offset());
        offsets.flat_map(|(down, right)| [right as i32, down as i32]).collect()
    }

    pub fn distances(&self, queries: &[i32]) -> Result<Vec<f64>, JsValue> {
        let queries = queries.as_chunks::<4>().0;
        let ends = |index: usize| {
            let [x, y, to_x, to_y] = queries[index].map(|number| number as usize);
            [(y, x), (to_y, to_x)]
        };
        let mut distances = filled(queries.len(), 0.0).map_err(thrown)?;
        self.0.distances_into(ends, &mut distances).map_err(thrown)?;
        Ok(distances)
    }
}

/// WebAssembly has 4 GiB in all, and never gives memory back.
const INDEX_BYTES: u64 = 1 << 30;

impl Router {
    fn for_each_cell<T: Clone + Default>(
        &self,
        fill: impl Fn(&Terrain, &mut [T]) -> Result<()>,
    ) -> Result<Vec<T>, JsValue> {
        let terrain = self.0.walker_terrain();
        let mut items = filled(terrain.grid().cells(), T::default()).map_err(thrown)?;
        fill(terrain, &mut items).map_err(thrown)?;
        Ok(items)
    }
}
