//! Large scratch memory on huge pages, which spare most of the page faults and TLB misses.

use memmap2::MmapMut;

use super::grid::out_of_memory;
use crate::error::Result;

const HUGE: usize = 2 << 20;

#[derive(Default)]
pub(super) struct Pages(Option<MmapMut>);

impl Pages {
    /// `length` bytes: zeros at first, and after that whatever was left in them.
    pub fn room(&mut self, length: usize) -> Result<&mut [u8]> {
        // The old pages go back before new ones are asked for.
        let pages = match self.0.take().filter(|pages| pages.len() >= length) {
            Some(pages) => pages,
            None => Self::map(length).map_err(|_| out_of_memory())?,
        };
        Ok(&mut self.0.insert(pages)[..length])
    }

    fn map(length: usize) -> std::io::Result<MmapMut> {
        let pages =
            MmapMut::map_anon(if length < HUGE { length.next_power_of_two() } else { length.next_multiple_of(HUGE) })?;
        #[cfg(target_os = "linux")]
        if length >= HUGE {
            // It is only advice.
            let _ = pages.advise(memmap2::Advice::HugePage);
        }
        Ok(pages)
    }
}
