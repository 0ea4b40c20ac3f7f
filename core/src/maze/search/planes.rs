//! The whole field of a maze of up to 32x32 cells, a layer at a time.
//!
//! Distances are kept as bit planes in Gray code. From one layer to the next that changes one bit,
//! so a layer costs one XOR of the cells not yet reached, and the planes are unpacked once.

use std::array::from_fn;

use crate::maze::cell_set::CellSet;
use crate::maze::grid::Grid;

pub const SIDE: usize = 32;
/// No distance has more bits.
const PLANES: usize = 10;

type Rows = [u32; SIDE];

#[inline(always)]
pub fn field(grid: &Grid, goals: &CellSet, labels: &mut [u32]) {
    let read = grid.strip(0);
    let open: Rows = from_fn(|row| read(row) as u32);
    // With a row of nothing above and below.
    let mut layer = [0; SIDE + 2];
    for ((row, _), cells) in goals.words() {
        layer[row + 1] = cells as u32 & open[row];
    }
    let mut unreached: Rows = from_fn(|row| open[row] & !layer[row + 1]);
    let mut planes = [[0u32; SIDE]; PLANES];
    let mut depth = 0u32;
    loop {
        let next: Rows =
            from_fn(|row| (layer[row] | layer[row + 1] << 1 | layer[row + 1] >> 1 | layer[row + 2]) & unreached[row]);
        if next.iter().fold(0, |any, row| any | row) == 0 {
            break;
        }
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
