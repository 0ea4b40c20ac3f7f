//! An argument as users hold it, as blocks of records of one size. A bad record is in no block.
//!
//! Long stretches of an array or of an Arrow column are read in place. The other records are gathered by size.

mod arrow;
mod foreign;
mod objects;
mod rows;
mod source;
mod values;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use fewest_core::system::memory::{filled, reserve};
use pyo3::prelude::*;
use smallvec::SmallVec;

pub use self::rows::{Faults, Name, Rows};
pub use self::source::{Source, no_text};
pub(crate) use self::values::with_items;
pub use self::values::{Byte, Flag, Kind, Number, Real, Tile, Values, Whole};
use crate::messages::exception;

/// Items that are converted at a time, which bounds the memory beside the input and the result.
pub const PART_ITEMS: usize = 1 << 21;

/// The axes of a record.
pub type Dims = SmallVec<[usize; 4]>;

pub fn spelt(dims: &[usize]) -> String {
    format!(
        "({}{})",
        Vec::from_iter(dims.iter().map(usize::to_string)).join(", "),
        if dims.len() == 1 { "," } else { "" }
    )
}

pub struct Block {
    pub rows: Rows,
    pub dims: Dims,
    pub values: Values,
    /// Where its first record begins among the values.
    pub start: usize,
}

/// Some records of a block.
pub struct Part<'a> {
    pub rows: Rows,
    pub block: &'a Block,
    /// Their place among its values.
    pub span: Range<usize>,
}

pub struct Column {
    pub name: Name,
    pub count: usize,
    pub blocks: Vec<Block>,
    /// Each row's block and its place there.
    places: OnceCell<Vec<Option<(u32, usize)>>>,
}

impl Block {
    pub fn width(&self) -> usize {
        self.dims.iter().product()
    }

    /// Its records in parts of about so many items.
    pub fn parts(&self, items: usize) -> impl Iterator<Item = Part<'_>> {
        let mut start = self.start;
        self.rows.parts((items / self.width().max(1)).max(1)).into_iter().map(move |rows| {
            let span = start..start + rows.len() * self.width();
            start = span.end;
            Part { rows, block: self, span }
        })
    }
}

impl<'a> Part<'a> {
    /// A record that is not of the kind is a fault, and is all zeros.
    pub fn items<K: Kind>(&self, name: Name, faults: &mut Faults) -> PyResult<Cow<'a, [K::Item]>> {
        let values = &self.block.values;
        if let Some(items) = K::borrowed(values) {
            return Ok(Cow::Borrowed(&items[self.span.clone()]));
        }
        let mut items = filled(self.span.len(), 0.into()).map_err(exception)?;
        if !values.write::<K>(self.span.start, &mut items) {
            let width = self.block.width();
            for ((row, start), items) in
                self.rows.iter().zip(self.span.clone().step_by(width)).zip(items.chunks_mut(width))
            {
                if let Some(why) = values.refusal::<K>(start..start + width) {
                    faults.report(name, row, || why)?;
                    items.fill(0.into());
                }
            }
        }
        Ok(Cow::Owned(items))
    }
}

impl Column {
    fn new(name: Name, count: usize, blocks: Vec<Block>) -> Self {
        Self { name, count, blocks, places: OnceCell::new() }
    }

    pub fn parts(&self, items: usize) -> impl Iterator<Item = Part<'_>> {
        self.blocks.iter().flat_map(move |block| block.parts(items))
    }

    /// Gives each block the axes that `rule` makes of its own. The records of one that it refuses are faults.
    pub fn reshaped(mut self, faults: &mut Faults, rule: impl Fn(&[usize]) -> Result<Dims, String>) -> PyResult<Self> {
        let mut kept = Vec::new();
        self.blocks.sort_by_key(|block| block.rows.iter().next());
        for block in self.blocks {
            match rule(&block.dims) {
                Ok(dims) => kept.push(Block { dims, ..block }),
                Err(why) => faults.report_all(self.name, &block.rows, || why.clone())?,
            }
        }
        Ok(Self::new(self.name, self.count, kept))
    }

    /// The axes of every record, unless they differ or there is no block.
    pub fn dims(&self) -> Option<&Dims> {
        self.blocks.first().map(|block| &block.dims).filter(|&dims| self.blocks.iter().all(|block| block.dims == *dims))
    }

    /// A row's block and where its values begin, unless it has none. One record serves every row.
    pub fn locate(&self, row: usize) -> Option<(&Block, usize)> {
        let row = if self.name.is_single { 0 } else { row };
        let (block, place) = match &self.blocks[..] {
            [] => return None,
            [block] if block.rows.len() == self.count => (block, row),
            _ => {
                let (block, place) = self.places.get_or_init(|| self.find_places())[row]?;
                (&self.blocks[block as usize], place)
            }
        };
        Some((block, block.start + place * block.width()))
    }

    fn find_places(&self) -> Vec<Option<(u32, usize)>> {
        let mut places = vec![None; self.count];
        for (number, block) in (0..).zip(&self.blocks) {
            for (place, row) in block.rows.iter().enumerate() {
                places[row] = Some((number, place));
            }
        }
        places
    }

    /// The records of these rows, or the one record that serves all. A row that has none gets `filler` over and over,
    /// and so does one with other axes than `dims`, which is a fault.
    pub fn fetch<K: Kind>(
        &self,
        rows: &Rows,
        dims: &[usize],
        filler: &[K::Item],
        faults: &mut Faults,
    ) -> PyResult<Cow<'_, [K::Item]>> {
        let width: usize = dims.iter().product();
        let misfit =
            |block: &Block| format!("it has the shape {}, where {} is needed", spelt(&block.dims), spelt(dims));
        match (&self.blocks[..], rows.runs()) {
            ([block], _) if self.name.is_single && block.dims[..] == *dims => {
                let mut own = Faults { is_lenient: faults.is_lenient, rows: Vec::new() };
                let items = Part { rows: block.rows.clone(), block, span: block.start..block.start + width }
                    .items::<K>(self.name, &mut own);
                faults.rows.extend(rows.iter().take_while(|_| !own.rows.is_empty()));
                return items;
            }
            ([block], [run]) if block.rows.len() == self.count && block.dims[..] == *dims => {
                let span = block.start + run.start * width..block.start + run.end * width;
                return Part { rows: rows.clone(), block, span }.items::<K>(self.name, faults);
            }
            _ => {}
        }
        let mut items = filled(rows.len() * width, 0.into()).map_err(exception)?;
        for (row, items) in rows.iter().zip(items.chunks_mut(width.max(1))) {
            match self.locate(row) {
                Some((block, _)) if block.dims[..] != *dims => faults.report(self.name, row, || misfit(block))?,
                Some((block, start)) if block.values.write::<K>(start, items) => continue,
                Some((block, start)) => faults
                    .report(self.name, row, || block.values.refusal::<K>(start..start + width).unwrap_or_default())?,
                None => {}
            }
            items.iter_mut().zip(filler.iter().cycle()).for_each(|(item, filler)| *item = *filler);
        }
        Ok(Cow::Owned(items))
    }
}

/// Gathers records by size.
pub struct Builder<K: Kind> {
    borrowed: Vec<Block>,
    gathered: Vec<(Dims, Rows, Vec<K::Item>)>,
    by_dims: HashMap<Dims, usize>,
}

impl<K: Kind> Default for Builder<K> {
    fn default() -> Self {
        Self { borrowed: Vec::new(), gathered: Vec::new(), by_dims: HashMap::new() }
    }
}

impl<K: Kind> Builder<K> {
    /// Rows come in rising order.
    #[inline(always)]
    pub fn push(&mut self, rows: Range<usize>, dims: &[usize], items: &[K::Item]) -> PyResult<()> {
        // A few sizes are the rule, and are found sooner than they are hashed.
        const SCANNED: usize = 8;
        let known = self.gathered.iter().take(SCANNED).position(|(other, ..)| other.iter().eq(dims));
        let place = known.unwrap_or_else(|| {
            *self.by_dims.entry(dims.into()).or_insert_with(|| {
                self.gathered.push((dims.into(), Rows::default(), Vec::new()));
                self.gathered.len() - 1
            })
        });
        let (_, own_rows, all) = &mut self.gathered[place];
        reserve(all, all.len() + items.len()).map_err(exception)?;
        all.extend_from_slice(items);
        own_rows.extend(rows);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.gathered.is_empty() && self.borrowed.is_empty()
    }

    pub fn finish(mut self, name: Name, count: usize) -> Column {
        let block = |(dims, rows, items)| Block { rows, dims, values: K::owned(items), start: 0 };
        self.borrowed.extend(self.gathered.into_iter().map(block));
        Column::new(name, count, self.borrowed)
    }
}
