//! Large scratch memory on huge pages, which spare most of the page faults and TLB misses.

use memmap2::MmapMut;

use crate::error::Result;
use crate::memory::out_of_memory;

const HUGE: usize = 2 << 20;

#[derive(Default)]
pub(crate) struct Pages(Option<MmapMut>);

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

    /// `length` items, as `room` gives bytes.
    pub fn items<T: bytemuck::Pod>(&mut self, length: usize) -> Result<&mut [T]> {
        Ok(bytemuck::cast_slice_mut(self.room(length.checked_mul(size_of::<T>()).ok_or_else(out_of_memory)?)?))
    }

    /// All that `room` has made, which may be more than was asked for.
    pub fn bytes(&self) -> &[u8] {
        self.0.as_deref().unwrap_or_default()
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
