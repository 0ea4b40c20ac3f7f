//! A terrain as a byte for each cell, with a bit for each step that it can take.

use crate::maze::terrain::Terrain;
use crate::moves::Step;
use crate::vector::bits::SPREAD;

/// `find_exits` writes up to so many bytes past each row, into cells that are written later.
pub const SPILL: usize = 64;

/// What a step adds to a cell's place in reading order, wrapping.
#[inline(always)]
pub fn offset(terrain: &Terrain, step: Step) -> usize {
    let (down, right) = step.offset();
    (down * terrain.grid.cols() as isize + right) as usize
}

#[inline(always)]
pub fn find_exits<const N: usize>(terrain: &Terrain, steps: [Step; N], exits: &mut [u8]) {
    for row in 0..terrain.grid.rows() {
        for col in (0..terrain.grid.cols()).step_by(64) {
            let mut eights = [0u64; 8];
            for (way, &step) in steps.iter().enumerate() {
                let movers = terrain.movers(row, col as isize, step).to_le_bytes();
                for (eight, byte) in eights.iter_mut().zip(movers) {
                    *eight |= SPREAD[usize::from(byte)] << way;
                }
            }
            exits[terrain.index((row, col))..][..64].copy_from_slice(eights.map(u64::to_le_bytes).as_flattened());
        }
    }
}
