//! Turns a board that brings its own goal into one for a standard goal.

use crate::vector::Cpu;
use crate::vector::simd::Simd;

/// How boards are turned whose goal has its blank in one cell.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    /// For each standard cell, the user's cell.
    pub cells: [u8; 16],
    /// For each of the user's cells, the standard tile that belongs there.
    pub names: [u8; 16],
}

/// Hands `take` the cell of each goal's blank and the turned board. It fails
/// at a goal with no blank or with a tile out of range. A tile that the goal lacks becomes 255.
#[inline(always)]
pub(crate) fn turn_pairs(
    cpu: Cpu,
    pairs: &[[[u8; 16]; 2]],
    turns: &[Turn],
    mut take: impl FnMut(usize, &[u8; 16]),
) -> Option<()> {
    let cells = turns.len();
    crate::dispatch!(cpu, |simd| {
        let used = u16::MAX >> (16 - cells);
        for [start, goal] in pairs {
            let blank = (simd.find(goal, 0) & used).trailing_zeros() as usize;
            let start = simd.load(start);
            let goal = simd.load(goal);
            let turn = turns.get(blank)?;
            if simd.bits(simd.within(goal, 0, cells as u8 - 1)) & used != used {
                return None;
            }
            let start = simd.shuffle(start, simd.load(&turn.cells));
            let mut named = simd.splat(u8::MAX);
            let names = simd.load(&turn.names);
            for cell in 0..cells {
                let [tile, name] =
                    [simd.shuffle(goal, simd.splat(cell as u8)), simd.shuffle(names, simd.splat(cell as u8))];
                named = simd.select(simd.eq(start, tile), name, named);
            }
            take(blank, &simd.bytes(named));
        }
        Some(())
    })
}
