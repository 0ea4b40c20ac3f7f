//! Finds, builds and keeps the tables for each standard goal.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::recipe::Recipe;
use super::stored::Stored;
use crate::puzzle::frame::Frame;
use crate::puzzle::shape::Shape;
use crate::report::{Error, ErrorKind, Observer, Result};
use crate::system::{BuildLock, BuiltOnce};
use crate::table::{Folder, Table, write_atomically};

static EIGHT: &[u8] = include_bytes!("../../../data/3x3.fwt");

/// Standard shapes that can have a table have at most 8 rows and 5 columns.
const MOST: (usize, usize) = (8, 5);

pub struct TableCache {
    named: Option<Cached>,
    pub folder: Option<Folder>,
    /// By standard shape, then by the blank's goal.
    slots: [OnceLock<Box<[Slot]>>; (MOST.0 - 1) * (MOST.1 - 1)],
}

/// The tables for one standard goal.
#[derive(Default)]
pub struct Slot {
    best: BuiltOnce<Option<Cached>>,
    small: BuiltOnce<Option<Cached>>,
    built: OnceLock<Cached>,
    building: BuildLock,
    /// What searches for this goal have cost, and whether a better table has been suggested.
    pub nodes: AtomicU64,
    pub has_suggested: AtomicBool,
}

pub struct Cached {
    pub stored: Box<Stored>,
    is_used: AtomicBool,
    is_damaged: AtomicBool,
}

impl Cached {
    fn new(stored: Stored) -> Self {
        Self { stored: Box::new(stored), is_used: AtomicBool::new(false), is_damaged: AtomicBool::new(false) }
    }

    /// The table, which the statistics will now name.
    #[inline]
    pub fn used(&self) -> &Stored {
        // Read first: a store on every lookup would bounce the cache line between cores.
        if !self.is_used.load(Relaxed) {
            self.is_used.store(true, Relaxed);
        }
        &self.stored
    }
}

impl Slot {
    /// Gives up a table from the folder that turned out damaged, and returns whether it could. Any
    /// other was named by the user, or checked whole when it was opened.
    pub fn passes_over(&self, table: &Cached, damage: &Error, observer: &Observer) -> bool {
        let is_best = self.best.get().and_then(Option::as_ref).is_some_and(|best| std::ptr::eq(best, table));
        if is_best && !table.is_damaged.swap(true, Relaxed) {
            observer.note(format!("{damage}; going on without it"));
        }
        is_best
    }
}

impl TableCache {
    pub fn new(named: Option<&Path>, folder: Option<Folder>) -> Result<Self> {
        let named = named.map(|path| Stored::new(Table::open(path)?)).transpose()?.map(Cached::new);
        Ok(Self { named, folder, slots: Default::default() })
    }

    #[inline]
    pub fn slot(&self, frame: &Frame) -> Option<&Slot> {
        let (rows, cols) = (frame.shape.rows(), frame.shape.cols());
        let slots = self.slots.get((rows - 2) * (MOST.1 - 1) + cols - 2).filter(|_| cols <= MOST.1)?;
        Some(&slots.get_or_init(|| (0..rows * cols).map(|_| Slot::default()).collect())[frame.blank])
    }

    /// The tables that have been used.
    pub fn used(&self) -> impl Iterator<Item = &Stored> {
        let slots = self.slots.iter().filter_map(OnceLock::get).flat_map(|slots| slots.iter());
        let tables = slots.flat_map(|slot| {
            [slot.best.get().and_then(Option::as_ref), slot.small.get().and_then(Option::as_ref), slot.built.get()]
        });
        self.named
            .iter()
            .chain(tables.flatten())
            .filter(|table| table.is_used.load(Relaxed))
            .map(|table| &*table.stored)
    }

    /// The best sound table that needs no building.
    #[inline]
    pub fn at_hand<'a>(&'a self, slot: &'a Slot, frame: &Frame, observer: &Observer) -> Option<&'a Cached> {
        let best = || slot.best.get_or_build(|| self.find_best(frame, observer)).as_ref();
        let small = || {
            let distinct = || Recipe::small(frame).filter(|small| Some(*small) != Recipe::best(frame));
            slot.small.get_or_build(|| self.find(distinct()?, observer)).as_ref()
        };
        (self.named.as_ref().filter(|named| named.stored.recipe.serves(frame)))
            .or_else(|| best().filter(|best| !best.is_damaged.load(Relaxed)))
            .or_else(|| slot.built.get())
            .or_else(small)
    }

    fn find_best(&self, frame: &Frame, observer: &Observer) -> Option<Cached> {
        if let Some(named) = &self.named {
            let name = named.stored.table().name();
            observer.note(format!(
                "{name} is a table for another size or goal than some of these boards; they are solved without it"
            ));
        }
        if (frame.shape, frame.blank) == (Shape::EIGHT, 8) {
            return Table::from_bytes(EIGHT.into(), "compiled in").and_then(Stored::new).ok().map(Cached::new);
        }
        let best = Recipe::best(frame)?;
        (1..=best.version).rev().find_map(|version| self.find(Recipe { version, ..best }, observer))
    }

    fn find(&self, recipe: Recipe, observer: &Observer) -> Option<Cached> {
        let path = self.folder.as_ref().filter(|_| recipe.is_kept())?.path(&recipe.stem(), recipe.version);
        let fault = match Table::open(&path).and_then(Stored::new) {
            // Its parts may be others than would be chosen today.
            Ok(stored) if stored.recipe.stem() == recipe.stem() => return Some(Cached::new(stored)),
            Ok(stored) => stored.table().fault("it is not the table that its name says"),
            Err(fault) => fault,
        };
        if path.exists() {
            observer.note(format!("{fault}; going on without it"));
        }
        None
    }

    /// Builds a small table, unless another thread or process has done so meanwhile.
    pub fn build<'a>(&self, slot: &'a Slot, recipe: Recipe, observer: &Observer) -> Result<&'a Cached> {
        let _building = slot.building.take(observer)?;
        if let Some(built) = slot.built.get() {
            return Ok(built);
        }
        let folder = self.folder.as_ref().filter(|_| recipe.is_kept());
        let stem = recipe.stem();
        let version = recipe.version;
        let lock = match folder.map(|folder| folder.lock(&stem, version, observer)).transpose() {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            lock => lock.ok().flatten(),
        };
        let was_damaged = slot.best.get().and_then(Option::as_ref).is_some_and(|best| best.stored.recipe == recipe);
        if let Some(found) = self.find(recipe, &Observer::default()).filter(|_| !was_damaged) {
            return Ok(slot.built.get_or_init(|| found));
        }
        let stored = Stored::build(recipe, observer)?;
        if let (Some(folder), Some(_)) = (folder, &lock) {
            // A folder that cannot be written costs the next run this time again, and no more.
            let _ = write_atomically(&folder.path(&stem, version), stored.table().bytes(), observer);
        }
        Ok(slot.built.get_or_init(|| Cached::new(stored)))
    }
}
