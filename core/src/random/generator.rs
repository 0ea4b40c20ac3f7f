//! One stream of random numbers. The range and the shuffle are written here because a seed must give the same
//! bytes in every release, and `rand` may change its streams.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;

#[derive(Clone, PartialEq)]
pub struct Random(Pcg64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::new(seed.into(), 0x6665_7765_7374))
    }

    /// One of many streams of a seed, so that threads can draw apart and still give the same bytes.
    pub fn stream(seed: u64, stream: u64) -> Self {
        // PCG states that are near each other give related numbers, so the pair is scattered first.
        let mut mixer = Pcg64::new(u128::from(stream) << 64 | u128::from(seed), 0x73_7472_6561_6d73);
        let mut wide = || u128::from(mixer.next_u64()) << 64 | u128::from(mixer.next_u64());
        Self(Pcg64::new(wide(), wide()))
    }

    /// The stream as it will be after so many numbers.
    pub fn after(&self, numbers: usize) -> Self {
        let mut later = self.clone();
        later.0.advance(numbers as u128);
        later
    }

    /// Uniform in `0..bound`, by Lemire's multiply and reject. That takes one number, but for a chance of
    /// `bound` in 2^64.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as usize;
            }
        }
    }

    #[inline(always)]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.next_u64() >> 11 < (probability * (1u64 << 53) as f64).ceil() as u64
    }

    /// 64 bits, each set with this probability. Each compares its own random number a bit at a time.
    pub fn chances(&mut self, probability: f64) -> u64 {
        if probability >= 1.0 {
            return u64::MAX;
        }
        let mut threshold = (probability * 2f64.powi(64)) as u64;
        let mut below = 0;
        let mut undecided = u64::MAX;
        while undecided != 0 && threshold != 0 {
            let threshold_bit = (threshold >> 63).wrapping_neg();
            let differing = (self.0.next_u64() ^ threshold_bit) & undecided;
            below |= differing & threshold_bit;
            undecided ^= differing;
            threshold <<= 1;
        }
        below
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
