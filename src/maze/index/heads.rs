//! Where each cell's label lies, and which pieces it is for.

use super::dissect::Piece;
use crate::error::Result;
use crate::memory::filled;

#[derive(Clone, Copy, Default)]
pub struct Head {
    /// Where the label starts.
    pub start: usize,
    /// The first place of the piece whose separator holds the cell, and of that piece's parent,
    /// each plus 1. The whole map is 0.
    pub piece: u32,
    pub parent: u32,
}

/// One for each place, and one for the end.
pub fn heads(pieces: &[Piece]) -> Result<Vec<Head>> {
    let (mut heads, mut place, mut start) = (filled(pieces.len() + 1, Head::default())?, 0, 0);
    // The pieces around this place: each one's end, its number, and the length of its labels.
    let mut around = vec![(usize::MAX, 0, 0)];
    while let Some(piece) = pieces.get(place) {
        while around.pop_if(|(end, ..)| *end <= place).is_some() {}
        let (_, parent, above) = around[around.len() - 1];
        let (number, length) = (place as u32 + 1, above + piece.separator as usize);
        around.push((place + piece.cells as usize, number, length));
        for _ in 0..piece.separator {
            heads[place] = Head { start, piece: number, parent };
            (place, start) = (place + 1, start + length);
        }
    }
    heads[place].start = start;
    Ok(heads)
}
