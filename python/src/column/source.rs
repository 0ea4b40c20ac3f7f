//! What a user has passed, and the walk over its rows.

use std::borrow::Cow;
use std::ops::Range;

use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyImportError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PySlice, PyString, PyTuple};

use super::arrow::{Chunk, Leaf, RAGGED};
use super::foreign::{Exported, exported, numpy_values};
use super::objects::Record;
use super::values::{Kind, Real, Values};
use super::{Block, Builder, Column, Dims, Faults, Name, Part, Rows};

/// Rows of an Arrow column that are tried as one block.
const STRETCH: usize = 1 << 11;
/// Rows that vote on what a list holds.
const VOTERS: usize = 15;
const SIGNALS_EVERY: usize = 1 << 12;

enum Data<'py> {
    /// With all its axes.
    Array(Dims, Values),
    /// An array of numbers that cannot be read in place.
    Strided(Bound<'py, PyUntypedArray>),
    Arrow(Vec<Chunk>, Option<Tensor>),
    Objects(Bound<'py, PyList>),
}

/// The axes of each row in memory, and the order in which they are meant.
struct Tensor(Dims, Dims);

pub struct Source<'py> {
    py: Python<'py>,
    argument: &'static str,
    data: Data<'py>,
    is_bool: bool,
    /// Whether it is a frame's column, whose rows are records whatever they hold.
    pub is_column: bool,
    /// Whether it is one string or one number, which is held as a list of itself.
    pub is_scalar: bool,
}

/// What most of the rows are.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Look {
    /// The axes of one row. `None` if no row can be read.
    pub depth: Option<usize>,
    pub is_text: bool,
    pub is_bool: bool,
    pub is_float32: bool,
}

/// For `Source::gather`, where a string is no record.
pub fn no_text<K: Kind>(_: usize, _: &str, _: &mut Builder<K>) -> PyResult<Result<(), String>> {
    Ok(Err("it is a string, where numbers are needed".into()))
}

/// A copy of some rows of an array.
fn plain_rows(array: &Bound<'_, PyUntypedArray>, rows: Range<usize>) -> PyResult<Values> {
    let (py, kind, size) = (array.py(), array.dtype().kind(), array.dtype().itemsize());
    let dtype = format!(
        "{}{}",
        if kind == b'b' { 'u' } else { char::from(kind) },
        if kind == b'f' { size.clamp(4, 8) } else { size }
    );
    let rows = array.get_item(PySlice::new(py, rows.start as isize, rows.end as isize, 1))?;
    let copy = rows.call_method1("astype", (dtype, "C"))?.cast_into()?;
    numpy_values(&copy).ok_or_else(|| PyValueError::new_err("the array cannot be read as numbers"))
}

impl Tensor {
    fn of(facts: &str) -> Option<Self> {
        let facts: serde_json::Value = serde_json::from_str(facts).ok()?;
        let axes = |key: &str| {
            facts[key].as_array()?.iter().map(|axis| Some(axis.as_u64()? as usize)).collect::<Option<Dims>>()
        };
        let shape = axes("shape")?;
        let order = axes("permutation").unwrap_or_else(|| (0..shape.len()).collect());
        let is_order = order.len() == shape.len() && (0..shape.len()).all(|axis| order.contains(&axis));
        is_order.then_some(Self(shape, order))
    }

    /// Gives a flat record its axes, and turns it if need be.
    fn apply<T: Copy>(&self, dims: &mut Dims, items: &mut Vec<T>) {
        let Self(shape, order) = self;
        if dims[..] != [shape.iter().product::<usize>()] {
            return;
        }
        *dims = order.iter().map(|&axis| shape[axis]).collect();
        let place = |index: usize| {
            let digit = |(rest, place): (usize, usize), &axis: &usize| {
                (rest / shape[axis], place + rest % shape[axis] * shape[axis + 1..].iter().product::<usize>())
            };
            order.iter().rev().fold((index, 0), digit).1
        };
        if !order.is_sorted() {
            *items = Vec::from_iter((0..items.len()).map(|index| items[place(index)]));
        }
    }
}

impl<'py> Source<'py> {
    pub fn of(argument: &'static str, value: &Bound<'py, PyAny>) -> PyResult<Self> {
        let py = value.py();
        let source = |data, is_column| Self { py, argument, data, is_bool: false, is_column, is_scalar: false };
        let objects = |list: Bound<'py, PyAny>, is_column| Ok(source(Data::Objects(list.cast_into()?), is_column));
        if value.is_instance_of::<PyList>() {
            return objects(value.clone(), false);
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            return objects(tuple.to_list().into_any(), false);
        } else if value.is_instance_of::<PyString>() || value.is_instance_of::<PyBytes>() {
            return Ok(Self { is_scalar: true, ..objects(PyList::new(py, [value])?.into_any(), false)? });
        }
        let is_numpy = value.is_instance_of::<PyUntypedArray>();
        // A table is a matrix. A column that NumPy holds for pandas is best taken as it is.
        let may_be_arrow = !is_numpy
            && !value.hasattr("columns")?
            && value.getattr_opt("dtype")?.is_none_or(|dtype| !dtype.is_instance_of::<numpy::PyArrayDescr>());
        match may_be_arrow.then(|| exported(value)).transpose() {
            Ok(Some(Some(Exported { chunks, tensor }))) => {
                if let Some(chunks) = chunks.and_then(|arrays| arrays.into_iter().map(Chunk::of).collect()) {
                    return Ok(source(Data::Arrow(chunks, tensor.as_deref().and_then(Tensor::of)), true));
                }
                let method = ["to_pylist", "to_list"].into_iter().find(|method| value.hasattr(method).unwrap_or(false));
                return objects(value.call_method0(method.unwrap_or("tolist"))?, true);
            }
            // pandas exports its columns only where PyArrow is installed.
            Err(error) if !error.is_instance_of::<PyImportError>(py) => return Err(error),
            _ => {}
        }
        let numpy = crate::numpy(py)?;
        let array = if is_numpy { value.clone() } else { numpy.call_method1("asarray", (value,))? }
            .cast_into::<PyUntypedArray>()?;
        let kind = array.dtype().kind();
        let is_masked = !array.is_exact_instance_of::<PyUntypedArray>()
            && array.getattr_opt("mask")?.map_or(Ok(false), |mask| mask.call_method0("any")?.is_truthy())?;
        if array.ndim() == 0 {
            return Ok(Self {
                is_scalar: true,
                ..objects(PyList::new(py, [array.call_method0("tolist")?])?.into_any(), false)?
            });
        } else if is_masked || !b"buif".contains(&kind) {
            return objects(array.call_method0("tolist")?, array.ndim() == 1);
        }
        let data = numpy_values(&array)
            .map_or_else(|| Data::Strided(array.clone()), |values| Data::Array(array.shape().into(), values));
        Ok(Self { is_bool: kind == b'b', ..source(data, false) })
    }

    pub fn count(&self) -> usize {
        match &self.data {
            Data::Array(dims, _) => dims[0],
            Data::Strided(array) => array.shape()[0],
            Data::Arrow(chunks, _) => chunks.iter().map(|chunk| chunk.count).sum(),
            Data::Objects(list) => list.len(),
        }
    }

    pub fn name(&self, is_single: bool) -> Name {
        Name { argument: self.argument, is_single }
    }

    pub fn look(&self) -> PyResult<Look> {
        let of_numbers = |depth: usize, values: &Values| Look {
            depth: Some(depth).filter(|&depth| depth > 0 || self.count() > 0),
            is_text: false,
            is_bool: self.is_bool || matches!(values, Values::Bits(_)),
            is_float32: matches!(values, Values::F32(_)),
        };
        let list = match &self.data {
            Data::Array(dims, values) => return Ok(of_numbers(dims.len() - 1, values)),
            Data::Strided(array) => return Ok(of_numbers(array.ndim() - 1, &plain_rows(array, 0..0)?)),
            Data::Arrow(chunks, tensor) => {
                let is_read = |chunk: &&Chunk| {
                    chunk.depth() > 0 || (0..chunk.count).any(|row| chunk.span(row..row + 1, &mut Dims::new()).is_ok())
                };
                return Ok(chunks.iter().find(is_read).map_or(Look::default(), |chunk| match &chunk.leaf {
                    Leaf::Numbers(values) => {
                        of_numbers(tensor.as_ref().map_or(chunk.depth(), |tensor| tensor.0.len()), values)
                    }
                    Leaf::Texts(_) => Look { depth: Some(chunk.depth()), is_text: true, ..Look::default() },
                }));
            }
            Data::Objects(list) => list,
        };
        let mut record = Record::<Real>::default();
        let mut votes = Vec::new();
        let mut items_read = 0;
        for row in list.iter() {
            record.read(&row)?;
            let Record { is_bool, is_float32, .. } = record;
            let look = Look { depth: Some(record.dims.len()), is_text: record.text_count > 0, is_bool, is_float32 };
            votes.extend(record.fault.is_none().then_some(look));
            items_read += record.items.len();
            if votes.len() == VOTERS || (items_read > super::PART_ITEMS && !votes.is_empty()) {
                break;
            }
        }
        Ok(votes
            .iter()
            .rev()
            .copied()
            .max_by_key(|look| votes.iter().filter(|&other| other == look).count())
            .unwrap_or_default())
    }

    /// Each row as a record. `read_text` is given those that are strings, and says why if one is bad.
    pub fn gather<K: Kind>(
        &self,
        name: Name,
        faults: &mut Faults,
        mut read_text: impl FnMut(usize, &str, &mut Builder<K>) -> PyResult<Result<(), String>>,
    ) -> PyResult<Column> {
        let mut builder = Builder::<K>::default();
        let mut record = Record::<K>::default();
        let mut take_text = |row: usize, text: &str, builder: &mut Builder<K>, faults: &mut Faults| {
            if row % SIGNALS_EVERY == SIGNALS_EVERY - 1 {
                self.py.check_signals()?;
            }
            read_text(row, text, builder)?.or_else(|why| faults.report(name, row, || why))
        };
        let take_numbers =
            |row: usize, record: &mut Record<K>, builder: &mut Builder<K>, faults: &mut Faults| match record
                .fault
                .take()
            {
                Some(why) => faults.report(name, row, || why),
                None => builder.push(row..row + 1, &record.dims, &record.items),
            };
        match &self.data {
            Data::Array(dims, values) => {
                builder.borrowed.push(Block {
                    rows: Rows::of(0..dims[0]),
                    dims: dims[1..].into(),
                    values: values.clone(),
                    start: 0,
                });
            }
            Data::Strided(array) => {
                let (count, dims) = (array.shape()[0], Dims::from(&array.shape()[1..]));
                let length = (super::PART_ITEMS / dims.iter().product::<usize>().max(1)).max(1);
                for rows in (0..count.max(1)).step_by(length).map(|first| first..count.min(first + length)) {
                    let block = Block {
                        rows: Rows::of(rows.clone()),
                        dims: dims.clone(),
                        values: plain_rows(array, rows.clone())?,
                        start: 0,
                    };
                    let part = Part { rows: block.rows.clone(), span: 0..rows.len() * block.width(), block: &block };
                    builder.push(rows, &dims, &part.items::<K>(name, faults)?)?;
                }
            }
            Data::Objects(list) => {
                for (row, item) in list.iter().enumerate() {
                    if let Ok(text) = item.cast_exact::<PyString>() {
                        take_text(
                            row,
                            &text.to_str().map_or_else(|_| text.to_string_lossy(), Cow::Borrowed),
                            &mut builder,
                            faults,
                        )?;
                        continue;
                    }
                    self.py.check_signals()?;
                    record.read(&item)?;
                    if record.text_count > 0 && record.fault.is_none() {
                        take_text(row, &record.text(), &mut builder, faults)?;
                    } else {
                        take_numbers(row, &mut record, &mut builder, faults)?;
                    }
                }
            }
            Data::Arrow(chunks, tensor) => {
                let mut first = 0;
                for chunk in chunks {
                    let before = builder.borrowed.len();
                    for start in (0..chunk.count).step_by(STRETCH) {
                        let stretch = start..chunk.count.min(start + STRETCH);
                        if builder.borrow(chunk, tensor.as_ref(), (first, before), stretch.clone()) {
                            continue;
                        }
                        for (row, place) in (first + start..).zip(stretch) {
                            record.clear();
                            match (chunk.span(place..place + 1, &mut record.dims), &chunk.leaf) {
                                (Err(why), _) => faults.report(name, row, || why.into())?,
                                (Ok(span), Leaf::Texts(text_at)) => {
                                    span.for_each(|index| text_at(index, &mut |text| record.add_text(text)));
                                    take_text(row, &record.text(), &mut builder, faults)?;
                                }
                                (Ok(span), Leaf::Numbers(values)) => {
                                    record.add_values(values, span.start, span.len())?;
                                    tensor.iter().for_each(|tensor| tensor.apply(&mut record.dims, &mut record.items));
                                    take_numbers(row, &mut record, &mut builder, faults)?;
                                }
                            }
                        }
                    }
                    first += chunk.count;
                }
            }
        }
        Ok(builder.finish(name, self.count()))
    }

    /// All the rows together as one record of numbers. If they make none, that is a fault of row 0.
    pub fn single<K: Kind>(&self, faults: &mut Faults) -> PyResult<Column> {
        let name = self.name(true);
        let mut own = Faults { is_lenient: faults.is_lenient, rows: Vec::new() };
        let mut rows = self.gather::<K>(name, &mut own, no_text)?;
        let count = rows.count;
        let Some(dims) = rows.dims().filter(|_| own.rows.is_empty()).cloned() else {
            faults.report(name, 0, || if count == 0 { "it is empty".into() } else { RAGGED.into() })?;
            return Ok(Column::new(name, 1, Vec::new()));
        };
        let (values, start) = if let [block] = &rows.blocks[..] {
            (block.values.clone(), block.start)
        } else {
            rows.name.is_single = false;
            let items = rows.fetch::<K>(&Rows::of(0..count), &dims, &[], &mut own)?.into_owned();
            faults.rows.extend(own.rows.first().map(|_| 0));
            (K::owned(items), 0)
        };
        let dims = (!self.is_scalar).then_some(count).into_iter().chain(dims).collect();
        Ok(Column::new(name, 1, vec![Block { rows: Rows::of(0..1), dims, values, start }]))
    }

    /// The records of numbers that have so many axes: one alone, or one in each row.
    pub fn records<K: Kind>(&self, depth: usize, faults: &mut Faults) -> PyResult<Column> {
        if self.is_scalar || self.look()?.depth.is_some_and(|own| own < depth) {
            self.single::<K>(faults)
        } else {
            self.gather::<K>(self.name(false), faults, no_text)
        }
    }

    /// Gives `take` each row that is a string.
    pub fn each_text(&self, mut take: impl FnMut(usize, &str) -> PyResult<()>) -> PyResult<()> {
        let mut faults = Faults { is_lenient: true, rows: Vec::new() };
        self.gather::<Real>(self.name(false), &mut faults, |row, text, _| take(row, text).map(Ok)).map(drop)
    }
}

impl<K: Kind> Builder<K> {
    /// Takes a stretch of a chunk in place, if its rows are sound and alike. `first` is the chunk's first row, and
    /// `before` the number of blocks of earlier chunks.
    fn borrow(
        &mut self,
        chunk: &Chunk,
        tensor: Option<&Tensor>,
        (first, before): (usize, usize),
        stretch: Range<usize>,
    ) -> bool {
        let mut dims = Dims::new();
        let rows = first + stretch.start..first + stretch.end;
        let (Leaf::Numbers(values), Ok(span)) = (&chunk.leaf, chunk.span(stretch, &mut dims)) else { return false };
        if tensor.is_some_and(|tensor| !tensor.1.is_sorted()) {
            return false;
        }
        tensor.iter().for_each(|tensor| tensor.apply::<u8>(&mut dims, &mut Vec::new()));
        let goes_on =
            |last: &&mut Block| last.dims == dims && last.start + last.rows.len() * last.width() == span.start;
        match self.borrowed[before..].last_mut().filter(goes_on) {
            Some(last) => last.rows.extend(rows),
            None => self.borrowed.push(Block { rows: Rows::of(rows), dims, values: values.clone(), start: span.start }),
        }
        true
    }
}
