//! A priority queue for keys that never fall below the last one taken (Ahuja, Mehlhorn, Orlin and Tarjan, "Faster
//! algorithms for the shortest path problem", 1990).
//!
//! An entry waits by the highest digit in which its key differs from that last one, and by its value there. So it moves
//! only a few times, and always along with its neighbours in memory.

use crate::report::Result;
use crate::system::memory::push;

const DIGIT_BITS: u32 = 6;
const VALUES: usize = 1 << DIGIT_BITS;
const DIGITS: usize = u128::BITS.div_ceil(DIGIT_BITS) as usize;
/// An emptied bucket keeps its memory if that is for at most so many entries.
const KEPT: usize = 1 << 10;
/// The entries of a bucket that has at most so many are taken while what is fetched for them is still in the cache.
const SOON: usize = 1 << 8;

pub struct RadixHeap<K> {
    last: K,
    buckets: Vec<Vec<(K, u32)>>,
    /// For each digit a bit for each value that has entries, and a bit for each digit that has any.
    values: [u64; DIGITS],
    digits: u32,
}

impl<K: Copy + Ord + From<u8> + Into<u128>> RadixHeap<K> {
    pub fn new() -> Self {
        Self { last: 0.into(), buckets: vec![Vec::new(); DIGITS * VALUES], values: [0; DIGITS], digits: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, key: K, cell: u32) -> Result<()> {
        let digit = ((key.into() ^ self.last.into()) | 1).ilog2() / DIGIT_BITS;
        let value = (key.into() >> (digit * DIGIT_BITS)) as usize % VALUES;
        self.digits |= 1 << digit;
        self.values[digit as usize] |= 1 << value;
        push(&mut self.buckets[digit as usize * VALUES + value], (key, cell))
    }

    /// Hands `take` all the entries that have the least key, and those in their bucket that are near that key.
    /// Returns false if there are none. `expect` is told of entries whose turn is close.
    #[inline(always)]
    pub fn pop_least(
        &mut self,
        expect: impl Fn(u32),
        is_near: impl Fn(K, K) -> bool,
        mut take: impl FnMut(K, u32) -> Result<()>,
    ) -> Result<bool> {
        if self.digits == 0 {
            return Ok(false);
        }
        let digit = self.digits.trailing_zeros() as usize;
        let place = digit * VALUES + self.values[digit].trailing_zeros() as usize;
        self.values[digit] &= self.values[digit] - 1;
        self.digits &= !(u32::from(self.values[digit] == 0) << digit);
        let mut bucket = std::mem::take(&mut self.buckets[place]);
        if bucket.len() <= SOON {
            bucket.iter().for_each(|&(_, cell)| expect(cell));
        }
        self.last = bucket.iter().map(|&(key, _)| key).min().unwrap_or(self.last);
        for (key, cell) in bucket.drain(..) {
            if key == self.last || is_near(self.last, key) { take(key, cell)? } else { self.push(key, cell)? }
        }
        if bucket.capacity() <= KEPT {
            self.buckets[place] = bucket;
        }
        Ok(true)
    }
}
