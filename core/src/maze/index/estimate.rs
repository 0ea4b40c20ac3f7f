//! Tells in a few milliseconds that an index is far too large, where cutting the map would take seconds.
//!
//! On open ground a label is two to three times as long as a straight cut across the map. Among
//! corridors it is far shorter, and that shows in samples: their labels hardly grow with their side.

use super::dissect::dissect;
use crate::maze::grid::Cell;
use crate::maze::terrain::Terrain;
use crate::moves::Step;
use crate::report::{Observer, Result};

const SAMPLE: usize = 64;
/// On open ground labels double with the side.
const OPEN_GROWTH: f64 = 1.6;
/// Labels are taken to be at least so many times the cut, which is well under what they are.
const LABEL_A_CUT: f64 = 1.4;

/// Whether the labels would surely hold more than `most` distances.
pub fn is_too_large(terrain: &Terrain, open_cells: usize, most: usize) -> Result<bool> {
    let (rows, cols) = (terrain.grid.rows(), terrain.grid.cols());
    if rows.min(cols) < 4 * SAMPLE || LABEL_A_CUT * (narrowest_cut(terrain) * open_cells) as f64 <= most as f64 {
        return Ok(false);
    }
    let mut open_samples = 0;
    for sixths in 1..6 {
        let corner = ((rows - SAMPLE) * sixths / 6, (cols - SAMPLE) * (2 * sixths % 5 + 1) / 6);
        let [small, large] = [label_length(terrain, corner, SAMPLE / 2)?, label_length(terrain, corner, SAMPLE)?];
        open_samples += usize::from(large > OPEN_GROWTH * small);
    }
    Ok(open_samples >= 3)
}

/// The fewest cells that cross a line between two rows or two columns, in the middle half of the map.
fn narrowest_cut(terrain: &Terrain) -> usize {
    let (rows, cols) = (terrain.grid.rows(), terrain.grid.cols());
    let words = || (0..cols as isize).step_by(64);
    let across = (rows / 4..3 * rows / 4)
        .map(|row| words().map(|first| terrain.movers(row, first, Step::Down).count_ones() as usize).sum());
    let narrowest_of_word = |first: isize| {
        let mut counts = [0usize; 64];
        for row in 0..rows {
            let movers = terrain.movers(row, first, Step::Right);
            for (col, count) in counts.iter_mut().enumerate() {
                *count += (movers >> col & 1) as usize;
            }
        }
        counts.into_iter().fold(usize::MAX, usize::min)
    };
    let down = (cols / 4..3 * cols / 4 - 64).step_by(64).map(|first| narrowest_of_word(first as isize));
    across.chain(down).min().unwrap_or_default()
}

/// The mean length of the labels of a square of the map.
fn label_length(terrain: &Terrain, corner: Cell, side: usize) -> Result<f64> {
    let sample = terrain.crop(corner, (side, side))?;
    Ok(dissect(&sample, usize::MAX, &Observer::default())?.entries as f64 / sample.grid.open_cells().max(1) as f64)
}
