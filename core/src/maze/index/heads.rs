//! Where each cell's label lies, and which regions it is for.

use super::dissect::Region;
use crate::report::Result;
use crate::system::memory::filled;

/// Its words are where the label starts, and then the two regions. That is how files hold it too.
pub type Words = [u64; 2];

#[derive(Clone, Copy, Default)]
pub struct Head {
    /// Where the label starts.
    pub start: usize,
    /// The first place of the region whose separator holds the cell, and of that region's parent,
    /// each plus 1. The whole map is 0.
    pub region: u32,
    pub parent: u32,
}

impl Head {
    #[inline(always)]
    pub fn of([start, regions]: Words) -> Self {
        Self { start: start as usize, region: regions as u32, parent: (regions >> 32) as u32 }
    }

    pub fn words(self) -> Words {
        [self.start as u64, u64::from(self.region) | u64::from(self.parent) << 32]
    }
}

/// One for each place, and one for the end.
pub fn heads(regions: &[Region]) -> Result<Vec<Head>> {
    let mut heads = filled(regions.len() + 1, Head::default())?;
    let mut place = 0;
    let mut start = 0;
    // The regions around this place: each one's end, its number, and the length of its labels.
    let mut around = vec![(usize::MAX, 0, 0)];
    while let Some(region) = regions.get(place) {
        while around.pop_if(|(end, ..)| *end <= place).is_some() {}
        let (_, parent, above) = around[around.len() - 1];
        let number = place as u32 + 1;
        let length = above + region.separator as usize;
        around.push((place + region.cells as usize, number, length));
        for _ in 0..region.separator {
            heads[place] = Head { start, region: number, parent };
            place += 1;
            start += length;
        }
    }
    heads[place].start = start;
    Ok(heads)
}
