//! Where each cell's label lies, and which districts it is for.

use super::dissect::District;
use crate::report::Result;
use crate::system::memory::filled;

/// Its words are where the label starts, and then the two districts. That is how files hold it too.
pub type Words = [u64; 2];

#[derive(Clone, Copy, Default)]
pub struct Head {
    /// Where the label starts.
    pub start: usize,
    /// The first place of the district whose separator holds the cell, and of that district's parent,
    /// each plus 1. The whole map is 0.
    pub district: u32,
    pub parent: u32,
}

impl Head {
    #[inline(always)]
    pub fn of([start, districts]: Words) -> Self {
        Self { start: start as usize, district: districts as u32, parent: (districts >> 32) as u32 }
    }

    pub fn words(self) -> Words {
        [self.start as u64, u64::from(self.district) | u64::from(self.parent) << 32]
    }
}

/// One for each place, and one for the end.
pub fn heads(districts: &[District]) -> Result<Vec<Head>> {
    let mut heads = filled(districts.len() + 1, Head::default())?;
    let mut place = 0;
    let mut start = 0;
    // The districts around this place: each one's end, its number, and the length of its labels.
    let mut around = vec![(usize::MAX, 0, 0)];
    while let Some(district) = districts.get(place) {
        while around.pop_if(|(end, ..)| *end <= place).is_some() {}
        let (_, parent, above) = around[around.len() - 1];
        let number = place as u32 + 1;
        let length = above + district.separator as usize;
        around.push((place + district.cells as usize, number, length));
        for _ in 0..district.separator {
            heads[place] = Head { start, district: number, parent };
            place += 1;
            start += length;
        }
    }
    heads[place].start = start;
    Ok(heads)
}
