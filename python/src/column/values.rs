//! Flat numbers of any type, and their conversion to the kind that an argument needs.

use std::ops::Range;

use arrow_buffer::{ArrowNativeType, BooleanBuffer, ScalarBuffer};

/// A buffer of NumPy's or Arrow's, or one of our own.
#[derive(Clone)]
pub enum Values {
    Bits(BooleanBuffer),
    U8(ScalarBuffer<u8>),
    U16(ScalarBuffer<u16>),
    U32(ScalarBuffer<u32>),
    U64(ScalarBuffer<u64>),
    I8(ScalarBuffer<i8>),
    I16(ScalarBuffer<i16>),
    I32(ScalarBuffer<i32>),
    I64(ScalarBuffer<i64>),
    F32(ScalarBuffer<f32>),
    F64(ScalarBuffer<f64>),
}

/// Evaluates `$numbers` with `$items` as a slice of whichever type the values have, or else `$otherwise` with bits.
macro_rules! with_items {
    ($values:expr, |$items:ident| $numbers:expr, |$bits:pat_param| $otherwise:expr) => {
        with_items!($values, $items, $numbers, $bits, $otherwise, U8 U16 U32 U64 I8 I16 I32 I64 F32 F64)
    };
    ($values:expr, $items:ident, $numbers:expr, $bits:pat_param, $otherwise:expr, $($variant:ident)*) => {
        match $values {
            $($crate::column::Values::$variant($items) => {
                let $items = &$items[..];
                $numbers
            })*
            $crate::column::Values::Bits($bits) => $otherwise,
        }
    };
}
pub(crate) use with_items;

/// Each conversion also says whether it is exact.
pub trait Number: Copy {
    fn byte(self) -> (u8, bool);
    fn whole(self) -> (i64, bool);
    fn flag(self) -> (u8, bool);
    fn real(self) -> f64;
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        #[allow(clippy::unnecessary_cast)]
        impl Number for $type {
            #[inline(always)]
            fn byte(self) -> (u8, bool) {
                (self as u8, self as u8 as Self == self && self >= 0 as Self)
            }

            #[inline(always)]
            fn whole(self) -> (i64, bool) {
                (self as i64, self as i64 as Self == self)
            }

            #[inline(always)]
            fn flag(self) -> (u8, bool) {
                (u8::from(self != 0 as Self), self.partial_cmp(&self).is_some())
            }

            #[inline(always)]
            fn real(self) -> f64 {
                self as f64
            }
        }
    )*};
}
numbers!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);

/// What the numbers of an argument are.
pub trait Kind {
    type Item: ArrowNativeType + From<u8> + numpy::Element;
    /// What is said after a number that is none.
    const REFUSAL: &str;
    fn of(number: impl Number) -> (Self::Item, bool);
    fn owned(items: Vec<Self::Item>) -> Values;
    /// The values, if they need no conversion.
    fn borrowed(values: &Values) -> Option<&[Self::Item]>;
}

macro_rules! kind {
    ($(#[$doc:meta])* $name:ident, $item:ty, $variant:ident, $of:expr, $refusal:literal) => {
        $(#[$doc])*
        pub struct $name;

        impl Kind for $name {
            type Item = $item;
            const REFUSAL: &str = $refusal;

            #[inline(always)]
            fn of(number: impl Number) -> ($item, bool) {
                $of(number)
            }

            fn owned(items: Vec<$item>) -> Values {
                Values::$variant(items.into())
            }

            fn borrowed(values: &Values) -> Option<&[$item]> {
                if let Values::$variant(items) = values { Some(items) } else { None }
            }
        }
    };
}
kind!(Tile, u8, U8, Number::byte, "is no tile");
kind!(Byte, u8, U8, Number::byte, "is no whole number from 0 to 255");
kind!(
    /// 0, or anything else.
    Flag, u8, U8, Number::flag, "is neither true nor false"
);
kind!(Whole, i64, I64, Number::whole, "is no whole number");
kind!(Real, f64, F64, |number| (Number::real(number), true), "");

impl Values {
    /// Converts as many values as `out` holds, from `start` on. Returns whether that was exact.
    pub fn write<K: Kind>(&self, start: usize, out: &mut [K::Item]) -> bool {
        fn convert<K: Kind>(numbers: &[impl Number], out: &mut [K::Item]) -> bool {
            let mut is_exact = true;
            for (item, &number) in out.iter_mut().zip(numbers) {
                let (converted, fits) = K::of(number);
                *item = converted;
                is_exact &= fits;
            }
            is_exact
        }
        with_items!(self, |numbers| convert::<K>(&numbers[start..], out), |bits| {
            let bits =
                arrow_buffer::bit_chunk_iterator::BitChunks::new(bits.values(), bits.offset() + start, out.len());
            // Each bit goes to the top of a byte of its own.
            let spread = |byte: u8| {
                (((u64::from(byte) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201) + 0x7f7f_7f7f_7f7f_7f7f) >> 7
            };
            for (out, word) in out.chunks_mut(64).zip(bits.iter_padded()) {
                let bytes = word.to_le_bytes().map(|byte| (spread(byte) & 0x0101_0101_0101_0101).to_le_bytes());
                convert::<K>(bytes.as_flattened(), out);
            }
            true
        })
    }

    /// What is wrong with the first of these values that is not of the kind.
    pub fn refusal<K: Kind>(&self, span: Range<usize>) -> Option<String> {
        with_items!(
            self,
            |numbers| numbers[span]
                .iter()
                .find(|&&number| !K::of(number).1)
                .map(|number| format!("{number} {}", K::REFUSAL)),
            |_| None
        )
    }
}
