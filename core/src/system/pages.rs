//! Large scratch memory on huge pages, which spare most of the page faults and TLB misses.

use super::memory::{check_headroom, out_of_memory};
use crate::report::Result;

#[derive(Default)]
pub(crate) struct Pages(Option<Block>);

impl Pages {
    /// `length` bytes: zeros at first, and after that whatever was left in them.
    pub fn room(&mut self, length: usize) -> Result<&mut [u8]> {
        // The old pages go back before new ones are asked for.
        let pages = match self.0.take().filter(|pages| pages.len() >= length) {
            Some(pages) => pages,
            None => check_headroom(length, new_block(length)?)?,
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
}

#[cfg(target_os = "linux")]
type Block = memmap2::MmapMut;

#[cfg(target_os = "linux")]
fn new_block(length: usize) -> Result<Block> {
    const HUGE: usize = 2 << 20;
    let rounded = if length < HUGE { length.next_power_of_two() } else { length.next_multiple_of(HUGE) };
    let pages = Block::map_anon(rounded).map_err(|_| out_of_memory())?;
    if length >= HUGE {
        // It is only advice.
        let _ = pages.advise(memmap2::Advice::HugePage);
    }
    Ok(pages)
}

/// Elsewhere there are no huge pages to ask for. The items align the bytes for any word.
#[cfg(not(target_os = "linux"))]
struct Block(Vec<u128>);

#[cfg(not(target_os = "linux"))]
fn new_block(length: usize) -> Result<Block> {
    super::memory::zeroed(length.div_ceil(size_of::<u128>()).max(1)).map(Block)
}

#[cfg(not(target_os = "linux"))]
impl std::ops::Deref for Block {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

#[cfg(not(target_os = "linux"))]
impl std::ops::DerefMut for Block {
    fn deref_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
