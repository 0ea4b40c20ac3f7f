//! Lengths as single integers, which order exactly.
//!
//! An octile length a + b√2 becomes `a × q + b × p`, where p/q is a convergent of √2. No fraction
//! with a denominator below q lies between p/q and √2, so the order is exact while b < q. And
//! p² = 2q² ± 1 makes ±p the inverse of p modulo q, which gives b back.

use std::hint::select_unpredictable;
use std::ops::{Add, Div, Mul, Rem, Sub};

use crate::moves::{Length, Step};

/// The first convergent `(q, p)` whose q is at least `least`, and the inverse of p modulo q.
pub const fn convergent(least: u128) -> (u128, u128, u128) {
    let mut q = 1;
    let mut p = 1;
    while q < least {
        (q, p) = (p + q, p + 2 * q);
    }
    (q, p, if p * p > 2 * q * q { p % q } else { q - p % q })
}

pub trait Word:
    bytemuck::Pod
    + Ord
    + From<u8>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
{
    /// No way.
    const NONE: Self;
    /// What a straight and a diagonal octile step count as, and the latter's inverse.
    const STRAIGHT: Self;
    const DIAGONAL: Self;
    const INVERSE: Self;
    /// The longest length that is exact with room for another step: when whole, and when octile.
    const LONGEST: [u64; 2];

    fn of(number: u64) -> Self;
    fn low(self) -> u64;

    /// What a step into a cell that costs 1 counts as.
    #[inline(always)]
    fn of_step(is_octile: bool, step: Step) -> Self {
        match (is_octile, step.is_diagonal()) {
            (false, _) => Self::from(1),
            (true, false) => Self::STRAIGHT,
            (true, true) => Self::DIAGONAL,
        }
    }

    /// The whole part of the length, or up to 1 less.
    #[inline(always)]
    fn floor(self, is_octile: bool) -> u64 {
        if is_octile { (self / Self::STRAIGHT).low() } else { self.low() }
    }

    #[inline(always)]
    fn length(self, is_octile: bool) -> Option<Length> {
        (self != Self::NONE).then(|| self.decode(is_octile))
    }

    /// The length, or -1. Walls come at random, so there is no branch on them.
    #[inline(always)]
    fn float(self, is_octile: bool) -> f64 {
        select_unpredictable(self == Self::NONE, -1.0, self.decode(is_octile).to_f64())
    }

    #[inline(always)]
    fn decode(self, is_octile: bool) -> Length {
        if !is_octile {
            return Length::of(self.low());
        }
        let roots = self % Self::STRAIGHT * Self::INVERSE % Self::STRAIGHT;
        Length { whole: ((self - roots * Self::DIAGONAL) / Self::STRAIGHT).low(), roots: roots.low() }
    }
}

/// More than any one step costs.
const STEP: u64 = 1024;

macro_rules! word {
    ($type:ty, $least:expr, $longest:expr) => {
        impl Word for $type {
            const NONE: Self = <$type>::MAX;
            const STRAIGHT: Self = convergent($least).0 as Self;
            const DIAGONAL: Self = convergent($least).1 as Self;
            const INVERSE: Self = convergent($least).2 as Self;
            const LONGEST: [u64; 2] = [$longest as u64 - STEP, Self::DIAGONAL as u64 - STEP];

            #[inline(always)]
            fn of(number: u64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn low(self) -> u64 {
                self as u64
            }
        }
    };
}

word!(u32, 1 << 15, i32::MAX);
word!(u64, 1 << 30, i64::MAX);
word!(u128, 1 << 47, i64::MAX);
