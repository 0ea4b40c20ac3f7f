//! What the page needs beyond the package.

pub mod files;
pub mod settings;

use fewest_core::maze::{MazeRequest, RandomMaze};
use fewest_core::puzzle::Heuristic;
use fewest_core::{Conventions, Direction};
use wasm_bindgen::prelude::*;

use crate::host::thrown;
use crate::puzzle::{Bounds, Solver};

/// The share of walls where they are scattered.
const WALLS: f64 = 0.28;

#[wasm_bindgen]
impl Solver {
    pub fn goal(&self) -> Vec<u8> {
        self.0.goal().tiles().to_vec()
    }

    /// A lower bound that takes no search; none for an unsolvable board.
    pub fn estimate(&self, tiles: &[u8]) -> Result<Option<u32>, JsValue> {
        let board = self.board(tiles)?;
        let estimate = || self.0.estimator(Heuristic::LinearConflict)?.estimate(&board);
        board.can_reach(self.0.goal()).then(estimate).transpose().map_err(thrown)
    }

    /// Bounds in about a second, for a board whose exact search has taken too long.
    #[wasm_bindgen(js_name = roughBounds)]
    pub fn rough_bounds(&self, tiles: &[u8]) -> Result<Option<Bounds>, JsValue> {
        Ok(self.0.rough_bounds(&self.board(tiles)?).map_err(thrown)?.map(Bounds::from))
    }

    /// Legal moves of the blank, in another notation.
    pub fn spell(&self, tiles: &[u8], letters: &str, notation: &str, tile_moves: bool) -> Result<String, JsValue> {
        let named = |letter: u8| Direction::ALL.into_iter().find(|direction| direction.letter() == letter);
        let moves = Vec::from_iter(letters.bytes().filter_map(named));
        let conventions =
            Conventions { notation: notation.parse().map_err(thrown)?, tile_moves, ..Conventions::default() };
        let mut text = Vec::new();
        self.board(tiles)?.write_moves(&moves, conventions, &mut text);
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

/// The start and the goal as places in reading order, and then each cell: 1 for floor and 0 for a wall.
/// With no `algorithm` the walls are scattered.
#[wasm_bindgen(js_name = generateMaze)]
pub fn generate_maze(width: usize, height: usize, algorithm: Option<String>, seed: u32) -> Result<Vec<u32>, JsValue> {
    let request = MazeRequest {
        size: (height, width),
        seed: seed.into(),
        walls: WALLS,
        algorithm: algorithm.map(|name| name.parse()).transpose().map_err(thrown)?,
        solvable: true,
        ..MazeRequest::default()
    };
    let mut maze = Vec::new();
    let mut take = |RandomMaze { terrain, ends, .. }, _| {
        maze.extend(ends.map(|(row, col)| (row * width + col) as u32));
        maze.extend((0..width * height).map(|place| u32::from(terrain.grid().is_open((place / width, place % width)))));
        false
    };
    request.make(&mut take).map_err(thrown)?;
    Ok(maze)
}
