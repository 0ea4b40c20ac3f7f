//! The types that arrays of tiles and cells may have.

/// A primitive integer or float, as an item of a batch. Nothing is cast in silence: an item that is
/// no whole number from 0 to 255 makes its record invalid.
pub trait Number: sealed::Narrow {}

pub(crate) mod sealed {
    pub trait Narrow: Copy + Send + Sync {
        /// The items as bytes, if each is one. They are written to `scratch` unless they are bytes already.
        fn narrow<'a>(items: &'a [Self], scratch: &'a mut Vec<u8>) -> Option<&'a [u8]>;
    }
}

impl Number for u8 {}

impl sealed::Narrow for u8 {
    #[inline(always)]
    fn narrow<'a>(items: &'a [u8], _: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        Some(items)
    }
}

macro_rules! numbers {
    ($($type:ty),*; $is_byte:expr) => {$(
        impl Number for $type {}

        impl sealed::Narrow for $type {
            #[inline(always)]
            fn narrow<'a>(items: &'a [Self], scratch: &'a mut Vec<u8>) -> Option<&'a [u8]> {
                scratch.resize(items.len(), 0);
                let mut are_bytes = true;
                for (byte, &item) in scratch.iter_mut().zip(items) {
                    *byte = item as u8;
                    are_bytes &= $is_byte(item, *byte);
                }
                are_bytes.then_some(scratch)
            }
        }
    )*};
}

numbers!(i8; |item: i8, _| item >= 0);
numbers!(i16, u16, i32, u32, i64, u64, f32, f64; |item: Self, byte: u8| item == Self::from(byte));
