//! A word as a set of small numbers.

/// The places of the set bits, lowest first.
#[inline(always)]
pub(crate) fn members(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}
