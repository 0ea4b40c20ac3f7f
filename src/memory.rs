//! Allocations that grow with the input. Each fails where `vec!` or `push` would abort.

use std::sync::Mutex;

use bytemuck::Zeroable;

use crate::error::{Error, Result};

/// Held back for the small allocations that reporting a lack of memory needs.
static SPARE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
const SPARE_BYTES: usize = 1 << 20;

/// Call it before work that may use all the memory.
pub(crate) fn keep_spare() {
    if let Ok(mut spare) = SPARE.try_lock() {
        // Without it the work may still fit.
        let _ = spare.try_reserve_exact(SPARE_BYTES);
    }
}

#[cold]
pub(crate) fn out_of_memory() -> Error {
    if let Ok(mut spare) = SPARE.try_lock() {
        *spare = Vec::new();
    }
    Error::limit("the work is past the limit of the memory at hand")
}

/// Makes room for `length` items in all.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, length: usize) -> Result<()> {
    let more = length.saturating_sub(items.len());
    // Where doubling is too much, a sixteenth more still keeps the copying linear.
    let room = items.try_reserve(more).or_else(|_| items.try_reserve_exact(more.saturating_add(length / 16)));
    room.map_err(|_| out_of_memory())
}

#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    reserve(items, items.len() + 1)?;
    items.push(item);
    Ok(())
}

#[inline]
pub(crate) fn resize<T: Clone>(items: &mut Vec<T>, length: usize, value: T) -> Result<()> {
    reserve(items, length)?;
    items.resize(length, value);
    Ok(())
}

pub(crate) fn filled<T: Clone>(length: usize, value: T) -> Result<Vec<T>> {
    let mut items = Vec::new();
    resize(&mut items, length, value)?;
    Ok(items)
}

/// Its pages stay untouched until they are used.
pub(crate) fn zeroed<T: Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(length).map_err(|()| out_of_memory())
}

pub(crate) fn collect<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    reserve(&mut all, items.size_hint().0)?;
    for item in items {
        push(&mut all, item)?;
    }
    Ok(all)
}
