//! The types that columns of lengths may have.

use super::rules::Metric;
use crate::moves::Length;
use crate::report::{Error, Result};

/// A type that a batch writes lengths in: `i32`, `i64` or `f64` with -1 for no way, or
/// `Option<Length>`. A length that the type cannot hold is an error, as is an octile one in an integer.
pub trait Measure: sealed::Measure {}

pub(super) mod sealed {
    use crate::moves::Length;

    /// A column's own memory, as words that a search can label in place.
    pub enum Words<'a> {
        Narrow(&'a mut [u32]),
        Wide(&'a mut [u64]),
        /// To be turned into the bits of floats afterwards.
        Float(&'a mut [u64]),
        None,
    }

    pub trait Measure: Copy + Send + Sync {
        const NO_WAY: Self;
        const HAS_ROOTS: bool;

        fn of(length: Length) -> Option<Self>;

        fn words(column: &mut [Self]) -> Words<'_>;
    }
}

macro_rules! measure {
    ($type:ty, $no_way:expr, $has_roots:expr, $of:expr, $words:expr) => {
        impl Measure for $type {}

        impl sealed::Measure for $type {
            const NO_WAY: Self = $no_way;
            const HAS_ROOTS: bool = $has_roots;

            #[inline]
            fn of(length: Length) -> Option<Self> {
                $of(length)
            }

            fn words(column: &mut [Self]) -> sealed::Words<'_> {
                $words(column)
            }
        }
    };
}

measure!(i32, -1, false, |length: Length| length.whole.try_into().ok().filter(|_| !length.is_rounded()), |all| {
    sealed::Words::Narrow(bytemuck::cast_slice_mut(all))
});
measure!(i64, -1, false, |length: Length| length.whole.try_into().ok().filter(|_| !length.is_rounded()), |all| {
    sealed::Words::Wide(bytemuck::cast_slice_mut(all))
});
measure!(f64, -1.0, true, |length: Length| Some(length.to_f64()), |all| sealed::Words::Float(
    bytemuck::cast_slice_mut(all)
));
measure!(Option<Length>, None, true, |length| Some(Some(length)), |_| sealed::Words::None);

pub(super) fn check<M: Measure>(metric: Metric) -> Result<()> {
    if metric == Metric::Octile && !M::HAS_ROOTS {
        return Err(Error::usage("octile lengths are no whole numbers, so they need f64 or Option<Length>"));
    }
    Ok(())
}

pub(super) fn too_long() -> Error {
    Error::limit("a length is past the limit of the type that it is written in, or is no whole number")
}

#[inline]
pub(super) fn measure<M: Measure>(length: Option<Length>) -> Result<M> {
    length.map_or(Ok(M::NO_WAY), |length| M::of(length).ok_or_else(too_long))
}
