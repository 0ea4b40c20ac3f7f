//! The whole field of a maze of up to 32x32 cells, a layer at a time.
//!
//! Distances are kept as bit planes in Gray code. From one layer to the next that changes one bit,
//! so a layer costs one XOR of the cells not yet reached, and the planes are unpacked once.

use std::array::from_fn;

use crate::maze::cell_set::CellSet;
use crate::maze::grid::{Cell, Grid};
use crate::moves::Length;
use crate::vector::Cpu;

pub const SIDE: usize = 32;
/// No distance has more bits.
const PLANES: usize = 10;

type Rows = [u32; SIDE];

/// Writes each cell's distance to the nearest goal, or all ones.
pub fn field(cpu: Cpu, grid: &Grid, goals: &CellSet, labels: &mut [u32]) {
    cpu.tuned(
        #[inline(always)]
        || fill(grid, goals, labels),
    );
}

#[inline(always)]
fn fill(grid: &Grid, goals: &CellSet, labels: &mut [u32]) {
    let (mut layer, mut unreached) = first_layer(grid, goals);
    let open: Rows = from_fn(|row| unreached[row] | layer[row + 1]);
    let mut planes = [[0u32; SIDE]; PLANES];
    let mut depth = 0u32;
    while let Some(next) = next_layer(&layer, &unreached) {
        depth += 1;
        let plane = &mut planes[depth.trailing_zeros() as usize];
        for row in 0..SIDE {
            plane[row] ^= unreached[row];
            unreached[row] ^= next[row];
        }
        layer[1..=SIDE].copy_from_slice(&next);
    }
    let used = (u32::BITS - depth.leading_zeros()) as usize;
    for (row, labels) in labels.chunks_mut(grid.cols()).enumerate() {
        // All ones, which then stay, where there is no way.
        let lost = !open[row] | unreached[row];
        let mut distances = [0u32; SIDE];
        let mut bits = 0;
        for plane in planes[..used].iter().rev() {
            bits ^= plane[row];
            for (col, distance) in distances.iter_mut().enumerate() {
                *distance = *distance << 1 | bits >> col & 1;
            }
        }
        for (col, distance) in distances.iter_mut().enumerate() {
            *distance |= (lost >> col & 1).wrapping_neg();
        }
        labels.copy_from_slice(&distances[..labels.len()]);
    }
}

/// The first cell of the last layer from `sources`, and its depth.
#[inline(always)]
pub fn farthest(grid: &Grid, sources: &CellSet) -> Option<(Cell, Length)> {
    let (mut layer, mut unreached) = first_layer(grid, sources);
    let mut depth = 0u32;
    while let Some(next) = next_layer(&layer, &unreached) {
        depth += 1;
        unreached = from_fn(|row| unreached[row] ^ next[row]);
        layer[1..=SIDE].copy_from_slice(&next);
    }
    let row = layer[1..].iter().position(|&cells| cells != 0)?;
    Some(((row, layer[row + 1].trailing_zeros() as usize), Length::of(depth)))
}

/// The open ones of `cells` with a row of nothing above and below, and the other open cells.
#[inline(always)]
fn first_layer(grid: &Grid, cells: &CellSet) -> ([u32; SIDE + 2], Rows) {
    let read = grid.strip(0);
    let mut layer = [0; SIDE + 2];
    for ((row, _), cells) in cells.words() {
        layer[row + 1] = (cells & read(row)) as u32;
    }
    (layer, from_fn(|row| read(row) as u32 & !layer[row + 1]))
}

#[inline(always)]
fn next_layer(layer: &[u32; SIDE + 2], unreached: &Rows) -> Option<Rows> {
    let next: Rows =
        from_fn(|row| (layer[row] | layer[row + 1] << 1 | layer[row + 1] >> 1 | layer[row + 2]) & unreached[row]);
    (next.iter().fold(0, |any, row| any | row) != 0).then_some(next)
}
