//! The rows of an Arrow array: numbers or strings, in lists of any depth.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Float16Type, Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type, UInt8Type, UInt16Type,
    UInt32Type, UInt64Type,
};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::{NullBuffer, ScalarBuffer};
use arrow_schema::DataType;

use super::Dims;
use super::values::Values;

pub const MISSING: &str = "it is missing, or has a missing value";
pub const RAGGED: &str = "its rows differ in length";

enum Offsets {
    Narrow(ScalarBuffer<i32>),
    Wide(ScalarBuffer<i64>),
    Every(usize),
}

/// Lends the text at an index.
type TextAt = dyn Fn(usize, &mut dyn FnMut(&[u8]));

pub enum Leaf {
    Numbers(Values),
    Texts(Box<TextAt>),
}

/// Every offset and length is honoured before any pass over the data, since a slice shares its parent's buffers.
pub struct Chunk {
    pub count: usize,
    /// For a dictionary, each row's entry.
    keys: Option<Vec<Option<usize>>>,
    /// The lists from the outermost in, and then the leaf, each with its nulls.
    lists: Vec<(Offsets, Option<NullBuffer>)>,
    pub leaf: Leaf,
    leaf_nulls: Option<NullBuffer>,
}

impl Offsets {
    #[inline]
    fn at(&self, list: usize) -> usize {
        match self {
            Self::Narrow(offsets) => offsets[list] as usize,
            Self::Wide(offsets) => offsets[list] as usize,
            Self::Every(length) => list * length,
        }
    }

    /// The length of each of these lists, if they have the same.
    #[inline]
    fn length(&self, lists: Range<usize>) -> Option<usize> {
        fn are_even<T: Copy + PartialEq + std::ops::Sub<Output = T>>(offsets: &[T]) -> bool {
            let length = offsets[1] - offsets[0];
            offsets.iter().zip(&offsets[1..]).fold(true, |all, (&start, &end)| all & (end - start == length))
        }
        let is_even = match self {
            _ if lists.is_empty() => return Some(0),
            Self::Narrow(offsets) => are_even(&offsets[lists.start..=lists.end]),
            Self::Wide(offsets) => are_even(&offsets[lists.start..=lists.end]),
            Self::Every(_) => true,
        };
        is_even.then(|| self.at(lists.start + 1) - self.at(lists.start))
    }
}

#[inline]
fn has_null(nulls: &Option<NullBuffer>, span: &Range<usize>) -> bool {
    nulls.as_ref().is_some_and(|nulls| match span.len() {
        1 => nulls.is_null(span.start),
        length => nulls.buffer().count_set_bits_offset(nulls.offset() + span.start, length) < length,
    })
}

fn leaf_of(array: ArrayRef) -> Option<Leaf> {
    macro_rules! texts {
        ($array:expr) => {{
            let texts = $array.clone();
            return Some(Leaf::Texts(Box::new(move |index, take| take(texts.value(index).as_ref()))));
        }};
    }
    Some(Leaf::Numbers(match array.data_type() {
        DataType::Null => Values::U8(Vec::new().into()),
        DataType::Boolean => Values::Bits(array.as_boolean().values().clone()),
        DataType::UInt8 => Values::U8(array.as_primitive::<UInt8Type>().values().clone()),
        DataType::UInt16 => Values::U16(array.as_primitive::<UInt16Type>().values().clone()),
        DataType::UInt32 => Values::U32(array.as_primitive::<UInt32Type>().values().clone()),
        DataType::UInt64 => Values::U64(array.as_primitive::<UInt64Type>().values().clone()),
        DataType::Int8 => Values::I8(array.as_primitive::<Int8Type>().values().clone()),
        DataType::Int16 => Values::I16(array.as_primitive::<Int16Type>().values().clone()),
        DataType::Int32 => Values::I32(array.as_primitive::<Int32Type>().values().clone()),
        DataType::Int64 => Values::I64(array.as_primitive::<Int64Type>().values().clone()),
        DataType::Float16 => {
            Values::F32(array.as_primitive::<Float16Type>().values().iter().map(|half| half.to_f32()).collect())
        }
        DataType::Float32 => Values::F32(array.as_primitive::<Float32Type>().values().clone()),
        DataType::Float64 => Values::F64(array.as_primitive::<Float64Type>().values().clone()),
        DataType::Utf8 => texts!(array.as_string::<i32>()),
        DataType::LargeUtf8 => texts!(array.as_string::<i64>()),
        DataType::Utf8View => texts!(array.as_string_view()),
        DataType::Binary => texts!(array.as_binary::<i32>()),
        DataType::LargeBinary => texts!(array.as_binary::<i64>()),
        DataType::BinaryView => texts!(array.as_binary_view()),
        DataType::FixedSizeBinary(_) => texts!(array.as_fixed_size_binary()),
        _ => return None,
    }))
}

impl Chunk {
    /// `None` if the array holds anything else.
    pub fn of(mut array: ArrayRef) -> Option<Self> {
        let count = array.len();
        let mut keys = None;
        if let Some(dictionary) = array.as_any_dictionary_opt() {
            let entries = if dictionary.values().is_empty() { vec![0; count] } else { dictionary.normalized_keys() };
            keys = Some(Vec::from_iter((0..count).map(|row| dictionary.keys().is_valid(row).then_some(entries[row]))));
            array = dictionary.values().clone();
        }
        let mut lists = Vec::new();
        loop {
            let nulls = array.logical_nulls().filter(|nulls| nulls.null_count() > 0);
            let (offsets, items) = if let Some(list) = array.as_list_opt::<i32>() {
                (Offsets::Narrow(list.offsets().inner().clone()), list.values())
            } else if let Some(list) = array.as_list_opt::<i64>() {
                (Offsets::Wide(list.offsets().inner().clone()), list.values())
            } else if let Some(list) = array.as_fixed_size_list_opt() {
                (Offsets::Every(list.value_length() as usize), list.values())
            } else {
                return Some(Self { count, keys, lists, leaf: leaf_of(array)?, leaf_nulls: nulls });
            };
            lists.push((offsets, nulls));
            array = items.clone();
        }
    }

    /// How many lists deep its leaves are.
    pub fn depth(&self) -> usize {
        self.lists.len()
    }

    /// Where the leaves of these rows are, if none is missing and all have the same axes, which `dims` becomes.
    #[inline]
    pub fn span(&self, mut span: Range<usize>, dims: &mut Dims) -> Result<Range<usize>, &'static str> {
        if let Some(keys) = &self.keys {
            let entry = keys[span.start].filter(|_| span.len() == 1).ok_or(MISSING)?;
            span = entry..entry + 1;
        }
        dims.clear();
        for (offsets, nulls) in &self.lists {
            if has_null(nulls, &span) {
                return Err(MISSING);
            }
            dims.push(offsets.length(span.clone()).ok_or(RAGGED)?);
            span = offsets.at(span.start)..offsets.at(span.end);
        }
        if has_null(&self.leaf_nulls, &span) { Err(MISSING) } else { Ok(span) }
    }
}
