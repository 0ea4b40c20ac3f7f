//! Takes the memory of NumPy's arrays, and of columns that offer Arrow's C interface, without a copy.
#![allow(unsafe_code)]

use std::panic::AssertUnwindSafe;
use std::ptr::NonNull;
use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::ArrayStreamReader;
use arrow_array::{ArrayRef, make_array};
use arrow_buffer::Buffer;
use arrow_schema::{ArrowError, DataType};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::values::Values;

/// The items of an array, if they are numbers that lie in C order, aligned, in this machine's byte order.
pub fn numpy_values(array: &Bound<'_, PyUntypedArray>) -> Option<Values> {
    let dtype = array.dtype();
    // SAFETY: the pointer is to the array object, which `array` keeps alive.
    let data =
        NonNull::new(unsafe { (*numpy::npyffi::_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data }.cast::<u8>())?;
    let is_plain = array.is_c_contiguous() && dtype.is_native_byteorder() != Some(false);
    if !is_plain || !b"buif".contains(&dtype.kind()) || !data.addr().get().is_multiple_of(dtype.itemsize()) {
        return None;
    }
    let owner = Arc::new(AssertUnwindSafe(array.clone().unbind()));
    // SAFETY: a contiguous array has so many bytes from its data pointer, and the buffer holds a reference to it, so
    // NumPy neither frees nor resizes them. Any bits are a number, so another thread's writes can change only answers.
    let buffer = unsafe { Buffer::from_custom_allocation(data, array.len() * dtype.itemsize(), owner) };
    Some(match (dtype.kind(), dtype.itemsize()) {
        (b'b' | b'u', 1) => Values::U8(buffer.into()),
        (b'u', 2) => Values::U16(buffer.into()),
        (b'u', 4) => Values::U32(buffer.into()),
        (b'u', 8) => Values::U64(buffer.into()),
        (b'i', 1) => Values::I8(buffer.into()),
        (b'i', 2) => Values::I16(buffer.into()),
        (b'i', 4) => Values::I32(buffer.into()),
        (b'i', 8) => Values::I64(buffer.into()),
        (b'f', 4) => Values::F32(buffer.into()),
        (b'f', 8) => Values::F64(buffer.into()),
        _ => return None,
    })
}

/// A column as Arrow has it.
pub struct Exported {
    /// `None` if they can hold only nulls, which Polars lays out in a way that the `arrow` crates refuse.
    pub chunks: Option<Vec<ArrayRef>>,
    /// The metadata of its tensors, if it has those.
    pub tensor: Option<String>,
}

fn has_only_nulls(kind: &DataType) -> bool {
    match kind {
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            has_only_nulls(item.data_type())
        }
        _ => kind.is_null(),
    }
}

/// `None` if the value offers no Arrow.
pub fn exported(value: &Bound<'_, PyAny>) -> PyResult<Option<Exported>> {
    let unreadable = |cause: ArrowError| PyOSError::new_err(format!("the column cannot be read: {cause}"));
    let tensor = |name: Option<&String>, facts: Option<&String>| {
        facts.filter(|_| name.is_some_and(|name| name == "arrow.fixed_shape_tensor")).cloned()
    };
    let (name, facts) = ("ARROW:extension:name", "ARROW:extension:metadata");
    if let Some(export) = value.getattr_opt("__arrow_c_array__")? {
        let (schema, array): (Bound<PyCapsule>, Bound<PyCapsule>) = export.call0()?.extract()?;
        let (schema_address, array_address) =
            (schema.pointer_checked(Some(c"arrow_schema"))?, array.pointer_checked(Some(c"arrow_array"))?);
        // SAFETY: by Arrow's PyCapsule interface, capsules of these names hold these structs, and they describe each
        // other. The schema is borrowed while its capsule lives. The array is moved out, which leaves it released.
        let (schema, data) = unsafe {
            let schema = schema_address.cast::<FFI_ArrowSchema>().as_ref();
            (schema, from_ffi(FFI_ArrowArray::from_raw(array_address.cast().as_ptr()), schema))
        };
        let metadata = schema.metadata().map_err(unreadable)?;
        let chunks = Some(vec![make_array(data.map_err(unreadable)?)]);
        return Ok(Some(Exported { chunks, tensor: tensor(metadata.get(name), metadata.get(facts)) }));
    }
    let Some(export) = value.getattr_opt("__arrow_c_stream__")? else { return Ok(None) };
    let stream = export.call0()?.cast_into::<PyCapsule>()?;
    let address = stream.pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: a capsule of this name holds a stream, which is moved out, and that leaves it released.
    let reader = unsafe { ArrayStreamReader::from_raw(address.cast().as_ptr()) }.map_err(unreadable)?;
    let field = arrow_array::ArrayReader::field(&reader);
    let tensor = tensor(field.metadata().get(name), field.metadata().get(facts));
    let chunks = (!has_only_nulls(field.data_type())).then(|| reader.collect()).transpose().map_err(unreadable)?;
    Ok(Some(Exported { chunks, tensor }))
}
