//! The kinds of puzzle table, and how each is named, built and recognised in a file.

use std::sync::Arc;

use super::board::Board;
use super::frame::Frame;
use super::full::{self, Full};
use super::patterns::{self, Patterns};
use super::shape::Shape;
use crate::error::{Error, Result};
use crate::event::{Event, Observer};
use crate::table::{Label, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Full = 1,
    SmallPatterns = 2,
    LargePatterns = 3,
}

/// All that decides a table's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub(super) kind: Kind,
    pub(super) shape: Shape,
    pub(super) blank: usize,
}

impl Recipe {
    /// The best table there is for a goal.
    pub fn best(frame: &Frame) -> Option<Self> {
        match frame.shape {
            Shape::FIFTEEN => Some(Self::new(Kind::LargePatterns, frame)),
            shape => (shape.cells() <= 12).then(|| Self::new(Kind::Full, frame)),
        }
    }

    /// The table that is cheap enough to build unasked.
    pub(super) fn small(frame: &Frame) -> Option<Self> {
        match frame.shape.cells() {
            ..=10 => Some(Self::new(Kind::Full, frame)),
            11..=16 => Some(Self::new(Kind::SmallPatterns, frame)),
            _ => None,
        }
    }

    pub(super) fn new(kind: Kind, frame: &Frame) -> Self {
        Self { kind, shape: frame.shape, blank: frame.blank }
    }

    /// Whether it is written to the folder. Patterns for other shapes than 4x4 stay in memory.
    pub(super) fn is_kept(self) -> bool {
        self.kind == Kind::Full || self.shape == Shape::FIFTEEN
    }

    fn label(self) -> Label {
        let parts = match self.kind {
            Kind::Full => [0; 16],
            kind => patterns::partition(self.shape, self.blank, kind == Kind::LargePatterns),
        };
        Label {
            kind: self.kind as u8,
            rows: self.shape.rows() as u8,
            cols: self.shape.cols() as u8,
            blank: self.blank as u8,
            parts,
        }
    }

    fn from_label(label: Label) -> Option<Self> {
        let shape = Shape::new(label.rows.into(), label.cols.into())
            .ok()
            .filter(|shape| usize::from(label.blank) < shape.cells())?;
        let frame = Frame::new(&Board::ordered(shape, label.blank.into()));
        [Self::best(&frame), Self::small(&frame)].into_iter().flatten().find(|recipe| recipe.label() == label)
    }

    pub fn entries(self) -> usize {
        match self.kind {
            Kind::Full => full::entries(self.shape),
            _ => patterns::entries(self.shape, &self.label().parts),
        }
    }

    /// The shape as people say it, with the short side first.
    pub fn size(self) -> Shape {
        self.shape.transposed()
    }

    /// One of the goals that the table serves, on a board of `size`.
    pub fn goal(self) -> Board {
        let (row, col) = self.shape.place(self.blank);
        Board::ordered(self.size(), if self.size() == self.shape { self.blank } else { col * self.shape.rows() + row })
    }

    pub fn kind_name(self) -> &'static str {
        match self.kind {
            Kind::Full => "full",
            Kind::SmallPatterns => "small patterns",
            Kind::LargePatterns => "7-8 patterns",
        }
    }

    /// The file's name, less its version and extension.
    pub fn stem(self) -> String {
        format!("{}-{}-blank{}", self.size(), self.kind_name().replace(' ', "-"), self.goal().blank())
    }

    pub fn build(self, observer: &Observer) -> Stored {
        let (task, total) = (format!("building {} {}", self.size(), self.kind_name()), self.entries() as u64);
        let progress = |done: usize| observer.progress(&task, done as u64, Some(total));
        let table = match self.kind {
            Kind::Full => Full::build(self.label(), self.shape, &progress),
            _ => Patterns::build(self.label(), self.shape, &progress),
        };
        observer.tell(Event::Finished);
        Stored::wrap(self, table)
    }
}

pub(crate) struct Stored {
    pub recipe: Recipe,
    pub(super) engine: Engine,
}

pub(super) enum Engine {
    Full(Box<Full>),
    Patterns(Arc<Patterns>),
}

impl Stored {
    /// Recognises a table by its header.
    pub fn new(table: Table) -> Result<Self> {
        let header = table.header();
        let fits =
            |recipe: &Recipe| recipe.entries() == header.count && (recipe.kind == Kind::Full || header.width == 4);
        match Recipe::from_label(header.label).filter(fits) {
            Some(recipe) => Ok(Self::wrap(recipe, table)),
            None => Err(Error::table("the header describes no table that this release knows").in_file(table.name())),
        }
    }

    fn wrap(recipe: Recipe, table: Table) -> Self {
        let engine = match recipe.kind {
            Kind::Full => Engine::Full(Full::new(table, recipe.shape, recipe.blank).into()),
            _ => Engine::Patterns(Arc::new(Patterns::new(table, recipe.shape, recipe.blank))),
        };
        Self { recipe, engine }
    }

    pub fn table(&self) -> &Table {
        match &self.engine {
            Engine::Full(full) => &full.table,
            Engine::Patterns(patterns) => &patterns.table,
        }
    }

    pub fn full(&self) -> Option<&Full> {
        match &self.engine {
            Engine::Full(full) => Some(full),
            Engine::Patterns(_) => None,
        }
    }

    /// Proves the contents, not only the checksums.
    pub fn verify(&self, observer: &Observer) -> Result<()> {
        let table = self.table();
        table.checked_entries()?;
        let Some(full) = self.full() else {
            // An entry is the least over places of the blank, so its neighbours do not imply it.
            let same = self.recipe.build(observer).table().bytes() == table.bytes();
            return if same { Ok(()) } else { Err(table.fault("it differs from a fresh build")) };
        };
        let proof = full.verify(&|done| observer.progress("verifying", done as u64, Some(table.header().count as u64)));
        observer.tell(Event::Finished);
        proof
    }
}
