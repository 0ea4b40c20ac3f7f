//! The state of one pattern's tiles, as a search carries it from move to move.

pub const NAME_BITS: u32 = 3;
const PLACEMENT_SHIFT: u32 = 32;
const VALUE_SHIFT: u32 = 48;

/// Where a pattern's tiles stand. From the lowest bit: their names in reading order, 3 bits each; at
/// 32 the cells they occupy; at 48 the pattern's value. It is one word, since a load that spans several
/// recent stores stalls.
#[derive(Clone, Copy, Default)]
pub struct Standing(u64);

impl Standing {
    #[inline(always)]
    pub fn new(order: u32, placement: u16, value: u8) -> Self {
        Self(u64::from(order) | u64::from(placement) << PLACEMENT_SHIFT | u64::from(value) << VALUE_SHIFT)
    }

    #[inline(always)]
    pub fn value(self) -> u8 {
        (self.0 >> VALUE_SHIFT) as u8
    }

    #[inline(always)]
    pub fn raise(&mut self, by: u8) {
        self.0 += u64::from(by) << VALUE_SHIFT;
    }

    /// The order and the placement after the tile `name` goes from one cell to another.
    #[inline(always)]
    pub fn moved(self, name: u8, from: u8, to: u8) -> (u32, u16) {
        let order = self.0 as u32;
        let others = (self.0 >> PLACEMENT_SHIFT) as u32 ^ 1 << from;
        // Where in the order the name of a tile on this cell stands.
        let shift_of = |cell: u8| NAME_BITS * (others & ((1 << cell) - 1)).count_ones();
        let old = shift_of(from);
        let new = shift_of(to);
        let without = order & ((1 << old) - 1) | order >> NAME_BITS >> old << old;
        let with = without & ((1 << new) - 1) | (without >> new << NAME_BITS | u32::from(name)) << new;
        (with, (others | 1 << to) as u16)
    }
}
