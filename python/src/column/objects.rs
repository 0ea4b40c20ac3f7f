//! One record that is a Python object: numbers or strings, in lists or arrays of any depth.

use fewest_core::system::memory::resize;
use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyList, PyString, PyTuple};

use super::Dims;
use super::arrow::{MISSING, RAGGED};
use super::foreign::numpy_values;
use super::values::{Kind, Number, Values};
use crate::messages::exception;

/// A list that holds itself ends here.
const DEEPEST: usize = 5;
const NO_NUMBER: &str = "it holds something that is no number";

/// What has been read of a record. It has either items or texts.
pub struct Record<K: Kind> {
    pub dims: Dims,
    /// How deep its leaves are, once one is met.
    depth: Option<usize>,
    pub items: Vec<K::Item>,
    pub texts: Vec<u8>,
    pub text_count: usize,
    pub is_bool: bool,
    pub is_float32: bool,
    pub fault: Option<String>,
}

impl<K: Kind> Default for Record<K> {
    fn default() -> Self {
        Self {
            dims: Dims::new(),
            depth: None,
            items: Vec::new(),
            texts: Vec::new(),
            text_count: 0,
            is_bool: false,
            is_float32: false,
            fault: None,
        }
    }
}

impl<K: Kind> Record<K> {
    pub fn clear(&mut self) {
        self.dims.clear();
        self.items.clear();
        self.texts.clear();
        (self.depth, self.text_count, self.is_bool, self.is_float32, self.fault) = (None, 0, false, false, None);
    }

    pub fn read(&mut self, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.clear();
        self.add(value, 0)?;
        if self.text_count > 0 && !self.items.is_empty() {
            self.refuse(NO_NUMBER);
        }
        Ok(())
    }

    /// Its strings as one: rows on lines of their own, and single symbols side by side.
    pub fn text(&mut self) -> std::borrow::Cow<'_, str> {
        let is_symbol = |text: &[u8]| text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() == 1;
        if self.text_count > 1 && self.texts.split(|&byte| byte == b'\n').all(is_symbol) {
            let row = if self.dims.len() > 1 { self.dims[self.dims.len() - 1] } else { usize::MAX };
            let mut ends = 0;
            self.texts.retain(|&byte| {
                ends += usize::from(byte == b'\n');
                byte != b'\n' || ends % row == 0
            });
        }
        String::from_utf8_lossy(&self.texts)
    }

    pub fn add_text(&mut self, text: &[u8]) {
        self.texts.extend((self.text_count > 0).then_some(b'\n'));
        self.texts.extend_from_slice(text);
        self.text_count += 1;
    }

    pub fn add_values(&mut self, values: &Values, start: usize, count: usize) -> PyResult<()> {
        let before = self.items.len();
        resize(&mut self.items, before + count, 0.into()).map_err(exception)?;
        if !values.write::<K>(start, &mut self.items[before..]) {
            self.fault = values.refusal::<K>(start..start + count);
        }
        Ok(())
    }

    fn refuse(&mut self, why: impl Into<String>) {
        self.fault.get_or_insert_with(|| why.into());
    }

    fn enter(&mut self, depth: usize, length: usize) {
        match self.dims.get(depth) {
            None if self.depth.is_none() && depth < DEEPEST => self.dims.push(length),
            Some(&known) if known == length => {}
            _ => self.refuse(RAGGED),
        }
    }

    fn reach_leaf(&mut self, depth: usize) {
        if *self.depth.get_or_insert(self.dims.len()) != depth {
            self.refuse(RAGGED);
        }
    }

    #[inline]
    fn add_number(&mut self, number: impl Number + std::fmt::Display, depth: usize) -> PyResult<()> {
        self.reach_leaf(depth);
        let (item, is_exact) = K::of(number);
        if depth == 0 && number.real().is_nan() {
            self.refuse(MISSING);
        } else if !is_exact {
            self.refuse(format!("{number} {}", K::REFUSAL));
        }
        self.items.try_reserve(1).map_err(|_| PyMemoryError::new_err(()))?;
        self.items.push(item);
        Ok(())
    }

    fn add_all<'py>(
        &mut self,
        mut items: impl ExactSizeIterator<Item = Bound<'py, PyAny>>,
        depth: usize,
    ) -> PyResult<()> {
        self.enter(depth, items.len());
        items.try_for_each(|item| if self.fault.is_none() { self.add(&item, depth + 1) } else { Ok(()) })
    }

    fn add(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
        if value.is_exact_instance_of::<PyInt>()
            && let Ok(whole) = value.extract::<i64>()
        {
            return self.add_number(whole, depth);
        } else if let Ok(flag) = value.cast::<PyBool>() {
            self.is_bool = true;
            return self.add_number(u8::from(flag.is_true()), depth);
        } else if let Ok(list) = value.cast::<PyList>() {
            return self.add_all(list.iter(), depth);
        } else if let Ok(float) = value.cast::<PyFloat>() {
            return self.add_number(float.value(), depth);
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            return self.add_all(tuple.iter(), depth);
        } else if let Ok(text) = value.cast::<PyString>() {
            self.reach_leaf(depth);
            self.add_text(text.to_string_lossy().as_bytes());
        } else if let Ok(bytes) = value.cast::<PyBytes>() {
            self.reach_leaf(depth);
            self.add_text(bytes.as_bytes());
        } else if let Ok(array) = value.cast::<PyUntypedArray>() {
            return self.add_array(array, depth);
        } else if value.is_none()
            || ["NAType", "NaTType"].iter().any(|name| value.get_type().name().is_ok_and(|own| own == *name))
        {
            self.refuse(MISSING);
        } else {
            return self.add_other(value, depth);
        }
        Ok(())
    }

    fn add_array(&mut self, array: &Bound<'_, PyUntypedArray>, depth: usize) -> PyResult<()> {
        use numpy::PyArrayDescrMethods;
        let is_masked = !array.is_exact_instance_of::<PyUntypedArray>() && array.hasattr("mask")?;
        let Some(values) = numpy_values(array).filter(|_| !is_masked) else {
            // An array of objects that holds itself has no axis to count.
            return if array.ndim() == 0 && array.dtype().kind() == b'O' {
                self.refuse(NO_NUMBER);
                Ok(())
            } else {
                self.add_plain(&array.call_method0("tolist")?, depth)
            };
        };
        for (axis, &length) in array.shape().iter().enumerate() {
            self.enter(depth + axis, length);
        }
        self.reach_leaf(depth + array.ndim());
        self.is_bool |= array.dtype().kind() == b'b';
        self.is_float32 |= matches!(values, Values::F32(_));
        if self.fault.is_none() { self.add_values(&values, 0, array.len()) } else { Ok(()) }
    }

    /// What another object has turned itself into. If that is still no plain one, it can only be a number.
    fn add_plain(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
        if !value.hasattr("tolist")? && !value.hasattr("as_py")? {
            return self.add(value, depth);
        }
        self.add_float(value, depth)
    }

    /// A scalar of NumPy's or Arrow's, a tensor, or a range.
    fn add_other(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
        self.is_float32 |= value.get_type().name()? == "float32";
        for method in ["as_py", "tolist", "to_list"] {
            if let Some(method) = value.getattr_opt(method)? {
                return self.add_plain(&method.call0()?, depth);
            }
        }
        if let Ok(range) = value.cast::<pyo3::types::PyRange>() {
            return self.add(&value.py().get_type::<PyList>().call1((range,))?, depth);
        }
        self.add_float(value, depth)
    }

    fn add_float(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
        match value.extract::<f64>() {
            Ok(number) => self.add_number(number, depth),
            Err(_) => {
                self.refuse(NO_NUMBER);
                Ok(())
            }
        }
    }
}
