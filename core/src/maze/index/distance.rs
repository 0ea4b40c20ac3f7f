//! The integers that labels hold, and the two loops over them.

pub trait Distance: bytemuck::Pod + Ord + Send + Sync + Into<u64> {
    /// Longer than any shortest path of a map that is planned for this type.
    const FAR: Self;
    fn saturate(length: u64) -> Self;
    fn plus(self, other: Self) -> Self;
}

macro_rules! distance {
    ($type:ty, $far:expr, $plus:ident) => {
        impl Distance for $type {
            const FAR: Self = $far;
            #[inline(always)]
            fn saturate(length: u64) -> Self {
                length.min(Self::FAR.into()) as Self
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.$plus(other)
            }
        }
    };
}
// Vectors have a saturating add only for 16 bits, so the wider types keep a bit to spare.
distance!(u16, u16::MAX, saturating_add);
distance!(u32, u32::MAX / 2, wrapping_add);
distance!(u64, u64::MAX / 2, wrapping_add);

#[inline(always)]
pub fn least_sum<T: Distance>(from: &[T], to: &[T]) -> T {
    from.iter().zip(to).fold(T::FAR, |least, (&from, &to)| least.min(from.plus(to)))
}

/// Shortens a cell's distances by going through another, which is `step` away and has the distances `onward`.
#[inline(always)]
pub fn relax<T: Distance>(distances: &mut [T], step: T, onward: &[T]) {
    for (distance, &onward) in distances.iter_mut().zip(onward) {
        *distance = step.plus(onward).min(*distance);
    }
}
