//! Chooses the engine for each board, and finds or builds the tables it needs.
//!
//! The best sound table at hand wins. With none, boards are searched without one until the nodes
//! spent would have paid for the small table; only then is it built.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::board::Board;
use super::conflicts::Conflicts;
use super::deepen::{Budget, Prober, Search};
use super::frame::Frame;
use super::shape::Shape;
use super::stored::{Engine, Kind, Recipe, Stored};
use crate::error::{Error, ErrorKind, Result};
use crate::event::Observer;
use crate::pool;
use crate::solution::{Solution, Wants};
use crate::table::{Folder, Table, write_atomically};

static EIGHT: &[u8] = include_bytes!("../../data/3x3.fwt");

/// Nodes after which the large table is worth a mention: about half a second's worth.
const SUGGEST_AFTER: u64 = 20_000_000;

pub(crate) struct Shelf {
    named: Option<Held>,
    folder: Option<Folder>,
    time_limit: Option<Duration>,
    observer: Observer,
    /// By standard shape, of at most 8 rows and 4 columns, then by the blank's goal.
    slots: [OnceLock<Box<[Slot; 16]>>; 21],
    nodes: AtomicU64,
    searched_without_table: AtomicBool,
}

/// The tables for one standard goal.
#[derive(Default)]
struct Slot {
    best: OnceLock<Option<Held>>,
    small: OnceLock<Option<Held>>,
    built: OnceLock<Held>,
    nodes: AtomicU64,
    suggested: AtomicBool,
}

struct Held {
    stored: Box<Stored>,
    used: AtomicBool,
    damaged: AtomicBool,
}

impl Held {
    fn new(stored: Stored) -> Self {
        Self { stored: Box::new(stored), used: AtomicBool::new(false), damaged: AtomicBool::new(false) }
    }

    fn is_sound(&self) -> bool {
        !self.damaged.load(Relaxed)
    }

    fn take_up(&self) -> &Stored {
        // Read first: a store on every lookup would bounce the cache line between cores.
        if !self.used.load(Relaxed) {
            self.used.store(true, Relaxed);
        }
        &self.stored
    }
}

impl Shelf {
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

    pub fn new(
        named: Option<&Path>,
        folder: Option<Folder>,
        time_limit: Option<Duration>,
        observer: Observer,
    ) -> Result<Self> {
        let named = named.map(|path| Stored::new(Table::open(path)?)).transpose()?.map(Held::new);
        let (slots, nodes, searched_without_table) = Default::default();
        Ok(Self { named, folder, time_limit, observer, slots, nodes, searched_without_table })
    }

    /// Solves a board of the frame's goal's shape. `None` is proven unsolvable.
    #[inline]
    pub fn solve(&self, frame: &Frame, board: &Board, wants: Wants) -> Result<Option<Solution>> {
        let board = frame.standard(board);
        if !frame.solvable(&board) {
            return Ok(None);
        }
        let solution = match self.slot(frame) {
            Some(slot) => self.solve_in(slot, frame, &board, wants)?,
            None => self.search_without_table(frame, &board, wants, u64::MAX).0?.ok_or_else(|| self.out_of_time())?,
        };
        Ok(Some(frame.restore(solution)))
    }

    /// Whether boards for this goal are looked up, or soon will be, and so take no time.
    pub fn is_quick(&self, frame: &Frame) -> bool {
        frame.shape.cells() <= 10 || self.full_at_hand(frame).is_some()
    }

    pub(super) fn full_at_hand(&self, frame: &Frame) -> Option<&Stored> {
        let held = self.at_hand(self.slot(frame).filter(|_| frame.shape.cells() <= 12)?, frame)?;
        held.stored.full().map(|_| &*held.stored)
    }

    /// The full table for a goal of up to 10 cells, built now if need be.
    pub fn full(&self, frame: &Frame) -> Option<&Stored> {
        let (slot, recipe) = (self.slot(frame)?, Recipe::small(frame).filter(|recipe| recipe.kind == Kind::Full)?);
        Some(self.at_hand(slot, frame).unwrap_or_else(|| self.build(slot, recipe)).take_up())
    }

    /// The engines that have run, in words.
    pub fn engines(&self) -> Vec<String> {
        let slots = self.slots.iter().filter_map(OnceLock::get).flat_map(|slots| slots.iter());
        let held = slots.flat_map(|slot| {
            [slot.best.get().and_then(Option::as_ref), slot.small.get().and_then(Option::as_ref), slot.built.get()]
        });
        let used = self.named.iter().chain(held.flatten()).filter(|held| held.used.load(Relaxed));
        let describe = |Held { stored, .. }: &Held| {
            let (size, kind, name) = (stored.recipe.size(), stored.recipe.kind_name(), stored.table().name());
            if stored.full().is_some() {
                format!("{size} full table ({name})")
            } else {
                format!("IDA* search on {size} {kind} ({name})")
            }
        };
        let plain = self.searched_without_table.load(Relaxed).then(|| "IDA* search on linear conflicts".into());
        used.map(describe).chain(plain).collect()
    }

    /// The nodes that searches have generated.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    #[inline]
    fn slot(&self, frame: &Frame) -> Option<&Slot> {
        let index = (frame.shape.rows() - 2) * 3 + frame.shape.cols() - 2;
        (frame.shape.cells() <= 16).then(|| &self.slots[index].get_or_init(Box::default)[frame.blank])
    }

    #[inline]
    fn solve_in(&self, slot: &Slot, frame: &Frame, board: &Board, wants: Wants) -> Result<Solution> {
        loop {
            let held = match (self.at_hand(slot, frame), Recipe::small(frame)) {
                (Some(held), _) => held,
                (None, None) => unreachable!("every shape with a slot has a small table"),
                (None, Some(recipe)) => {
                    // A node costs about as much as three entries of a table.
                    let allowance = (recipe.entries() as u64 / 3 + 2000).saturating_sub(slot.nodes.load(Relaxed));
                    let (solution, nodes) = self.search_without_table(frame, board, wants, allowance);
                    slot.nodes.fetch_add(nodes + 100, Relaxed);
                    match solution? {
                        Some(solution) => return Ok(solution),
                        None if nodes <= allowance => return Err(self.out_of_time()),
                        None => self.build(slot, recipe),
                    }
                }
            };
            // The other tables were named by the user, or checked whole when they were opened.
            let can_pass_over = slot.best.get().and_then(Option::as_ref).is_some_and(|best| std::ptr::eq(best, held));
            match self.solve_with(held.take_up(), slot, frame, board, wants) {
                Err(damage) if damage.kind() == ErrorKind::Table && can_pass_over => {
                    if !held.damaged.swap(true, Relaxed) {
                        self.observer.note(&format!("{damage}; going on without it"));
                    }
                }
                result => return result,
            }
        }
    }

    #[inline]
    fn solve_with(&self, stored: &Stored, slot: &Slot, frame: &Frame, board: &Board, wants: Wants) -> Result<Solution> {
        let patterns = match &stored.engine {
            Engine::Full(full) => return full.solve(board, frame.order, wants),
            Engine::Patterns(patterns) => patterns,
        };
        let (solution, nodes) = self.search(patterns.clone(), frame, board, wants, u64::MAX);
        if let Some(best) = Recipe::best(frame).filter(|best| *best != stored.recipe)
            && slot.nodes.fetch_add(nodes, Relaxed) + nodes > SUGGEST_AFTER
            && !slot.suggested.swap(true, Relaxed)
        {
            let goal = best.goal();
            let flag = if goal.blank() + 1 == goal.tiles().len() { String::new() } else { format!(" --goal '{goal}'") };
            self.observer
                .note(&format!("work like this is much faster after `fewest table build {}{flag}`", best.size()));
        }
        solution?.ok_or_else(|| self.out_of_time())
    }

    fn search_without_table(
        &self,
        frame: &Frame,
        board: &Board,
        wants: Wants,
        allowance: u64,
    ) -> (Result<Option<Solution>>, u64) {
        self.searched_without_table.store(true, Relaxed);
        self.search(Arc::new(Conflicts::new(frame.shape, frame.blank)), frame, board, wants, allowance)
    }

    /// Also returns the nodes that it took.
    fn search(
        &self,
        prober: Arc<dyn Prober>,
        frame: &Frame,
        board: &Board,
        wants: Wants,
        allowance: u64,
    ) -> (Result<Option<Solution>>, u64) {
        let search = Search { prober, order: frame.order, budget: Budget::new(self.time_limit, allowance) };
        let solution = search.solve(board, wants);
        self.nodes.fetch_add(search.budget.nodes(), Relaxed);
        (solution, search.budget.nodes())
    }

    fn out_of_time(&self) -> Error {
        let seconds = self.time_limit.unwrap_or_default().as_secs_f64();
        Error::new(ErrorKind::TimeLimit, format!("the search passed the time limit of {seconds} s"))
    }

    /// The best sound table that needs no building.
    #[inline]
    fn at_hand<'a>(&'a self, slot: &'a Slot, frame: &Frame) -> Option<&'a Held> {
        let serves = |held: &&Held| (held.stored.recipe.shape, held.stored.recipe.blank) == (frame.shape, frame.blank);
        let best = || slot.best.get_or_init(|| self.find_best(frame)).as_ref();
        let small = || {
            let distinct = || Recipe::small(frame).filter(|small| Some(*small) != Recipe::best(frame));
            slot.small.get_or_init(|| self.find(distinct()?, true)).as_ref()
        };
        (self.named.as_ref().filter(serves))
            .or_else(|| best().filter(|held| held.is_sound()))
            .or_else(|| slot.built.get())
            .or_else(small)
    }

    fn find_best(&self, frame: &Frame) -> Option<Held> {
        if let Some(Held { stored, .. }) = &self.named {
            let name = stored.table().name();
            self.observer.note(&format!(
                "{name} is a table for another size or goal than some of these boards; they are solved without it"
            ));
        }
        if (frame.shape, frame.blank) == (Shape::EIGHT, 8) {
            return Table::from_bytes(EIGHT.into(), "compiled in").and_then(Stored::new).ok().map(Held::new);
        }
        self.find(Recipe::best(frame)?, true)
    }

    fn find(&self, recipe: Recipe, complain: bool) -> Option<Held> {
        let path = self.folder.as_ref().filter(|_| recipe.is_kept())?.path(&recipe.stem());
        let fault = match Table::open(&path).and_then(Stored::new) {
            Ok(stored) if stored.recipe == recipe => return Some(Held::new(stored)),
            Ok(stored) => stored.table().fault("it is not the table that its name says"),
            Err(fault) => fault,
        };
        if complain && path.exists() {
            self.observer.note(&format!("{fault}; going on without it"));
        }
        None
    }

    fn build<'a>(&self, slot: &'a Slot, recipe: Recipe) -> &'a Held {
        slot.built.get_or_init(|| {
            let folder = self.folder.as_ref().filter(|_| recipe.is_kept());
            let lock = folder.map(|folder| folder.lock(&recipe.stem()));
            // Another process may have built it meanwhile.
            let is_first_try = slot.best.get().and_then(Option::as_ref).is_none_or(|best| best.stored.recipe != recipe);
            if let Some(held) = self.find(recipe, false).filter(|_| is_first_try) {
                return held;
            }
            let stored = pool::apart(|| recipe.build(&self.observer));
            if let (Some(folder), Some(Ok(_))) = (folder, &lock) {
                // A folder that cannot be written costs the next run this time again, and no more.
                let _ = write_atomically(&folder.path(&recipe.stem()), stored.table().bytes());
            }
            Held::new(stored)
        })
    }
}
