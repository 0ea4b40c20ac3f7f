//! IDA* (Korf, "Depth-first iterative-deepening", 1985): depth-first passes that cut a path where its length plus
//! the heuristic passes a growing bound. The long passes are shared between threads.
//!
//! A pass tries moves in alphabetical order, so the first solution it meets is the one to print.
//! Every heuristic here has the parity of the distance, so the bound grows by 2.
//!
//! Where any solution will do, a shared pass begins with the openings that got deepest in the pass
//! before (Powley and Korf, 1991). The last and largest pass then mostly ends early.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use super::beam::Beam;
use super::pruning::{History, Pruning};
use crate::moves::{Direction, Solution, Wants};
use crate::puzzle::board::Board;
use crate::report::{Error, Event, Observer, Result};
use crate::system::{clock, pool};

/// A pass is shared once the search has made this many nodes, a few milliseconds' worth.
const SHARE_AFTER: u64 = 200_000;
/// A shared pass is cut into an opening for every so many nodes made so far, within these limits.
const NODES_AN_OPENING: u64 = 6000;
const OPENINGS: (u64, u64) = (60, 20_000);
/// Nodes after which the short pruning machine pays for its making, counted over all boards; and
/// after which the long one does, counted for one board or for all.
const SHORT_PRUNING_AFTER: u64 = 300_000;
const LONG_PRUNING_AFTER: u64 = 5_000_000;
const LONG_PRUNING_AFTER_ALL: u64 = 200_000_000;
/// Nodes after which a search shows the bound that it is refuting.
const SHOW_AFTER: u64 = 5_000_000;
/// A node remembers only its first moves. The rest is found again, from so deep that it is cheap.
const REMEMBERED: u32 = 32;

/// A lower bound on distances, and a bounded search that uses it.
pub trait Prober: Send + Sync {
    fn estimate(&self, board: &Board) -> Result<u32>;

    /// Looks for solutions of `probe.bound` moves, given that there is no shorter one.
    fn probe(&self, board: &Board, probe: &Probe) -> Result<Found>;

    /// The first passes by a quicker way, where only the distance is wanted. It may stop at any bound.
    fn head_start(&self, _board: &Board, probe: &Probe) -> Result<End> {
        Ok(End::Spent(probe.bound))
    }

    /// A short solution for a board that is not solved, if this bound can guide a beam to one.
    fn shorten(&self, _board: &Board, _beam: Beam) -> Result<Option<Vec<Direction>>> {
        Ok(None)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Any,
    First,
    Count,
}

#[derive(Default)]
pub struct Found {
    pub ways: u64,
    /// The first solution, if that was the aim and there is one.
    pub moves: Vec<Direction>,
    /// The most moves that were made within the bound; 0 where the prober keeps no count.
    pub deepest: u32,
}

/// How deep the last shared pass got after each of its openings.
type Depths = HashMap<Vec<Direction>, u32>;

#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub bound: u32,
    pub pruning: &'static Pruning,
    /// The moves that led here.
    pub history: History,
    /// The move that each letter of the user's alphabet makes.
    pub order: [Direction; 4],
    pub aim: Aim,
    budget: &'a Budget,
    /// This opening's number, and the number from which openings no longer matter.
    opening: Option<(usize, &'a AtomicUsize)>,
}

impl Probe<'_> {
    pub const CHECK_EVERY: u64 = 8192;

    /// The same probe, from the board that `moves` lead to.
    pub fn after(&self, moves: &[Direction]) -> Self {
        let letter = |direction: &Direction| self.order.iter().take_while(|&other| other != direction).count();
        let history =
            moves.iter().fold(self.history, |history, direction| self.pruning.after(history, letter(direction)));
        Self { bound: self.bound - moves.len() as u32, history, ..*self }
    }

    /// What a pass found that met so many solutions. `path` begins the first, at two bits a letter.
    pub fn found(&self, prober: &impl Prober, board: &Board, ways: u64, path: u64) -> Result<Found> {
        let mut moves = Vec::new();
        if ways > 0 && self.aim == Aim::First {
            moves.extend((0..REMEMBERED.min(self.bound)).map(|step| self.order[(path >> (2 * step) & 3) as usize]));
            let deeper = board.after(&moves).ok_or_else(|| Error::table("the table led to an illegal move"))?;
            moves.extend(prober.probe(&deeper, &self.after(&moves))?.moves);
        }
        Ok(Found { ways, moves, deepest: 0 })
    }

    /// Counts nodes, and returns whether to go on.
    pub fn spend(&self, nodes: u64) -> bool {
        let budget = self.budget;
        let total = budget.nodes.fetch_add(nodes, Relaxed) + nodes;
        // The clock is read once in so many nodes, however they are reported.
        let due = total / Self::CHECK_EVERY != (total - nodes) / Self::CHECK_EVERY;
        let is_paid = |(pool, price): &(Arc<AtomicU64>, u64)| {
            let more = (total / Self::CHECK_EVERY - (total - nodes) / Self::CHECK_EVERY) * Self::CHECK_EVERY;
            pool.fetch_add(more, Relaxed) + more >= *price
        };
        if total > budget.allowance || (due && (budget.pool.as_ref().is_some_and(is_paid) || budget.is_over())) {
            budget.spent.store(true, Relaxed);
        }
        !budget.spent.load(Relaxed) && self.opening.is_none_or(|(number, needless)| number < needless.load(Relaxed))
    }
}

/// What one board may cost.
pub struct Budget {
    deadline: Option<Duration>,
    allowance: u64,
    /// The nodes of all the searches that pay toward a table, and its price, at which they all end. Each adds its
    /// nodes in whole `CHECK_EVERY`s.
    pub pool: Option<(Arc<AtomicU64>, u64)>,
    observer: Observer,
    nodes: AtomicU64,
    spent: AtomicBool,
}

impl Budget {
    pub fn new(time: Option<Duration>, allowance: u64, observer: &Observer) -> Self {
        let deadline = time.and_then(|time| clock::now().checked_add(time));
        Self {
            deadline,
            allowance,
            pool: None,
            observer: observer.clone(),
            nodes: AtomicU64::new(0),
            spent: AtomicBool::new(false),
        }
    }

    fn is_over(&self) -> bool {
        self.observer.is_cancelled() || self.deadline.is_some_and(|deadline| clock::now() >= deadline)
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

pub enum End {
    Solved(Solution),
    /// The budget ran out, with the distance proven to be at least this.
    Spent(u32),
}

#[derive(Clone)]
pub struct Search {
    prober: Arc<dyn Prober>,
    order: [Direction; 4],
    pub budget: Arc<Budget>,
    /// The nodes that other boards took.
    pub earlier_nodes: u64,
    is_alone: bool,
}

impl Search {
    pub fn new(prober: Arc<dyn Prober>, order: [Direction; 4], budget: Budget) -> Self {
        Self { prober, order, budget: budget.into(), earlier_nodes: 0, is_alone: false }
    }

    /// The same search on one thread, so that its allowance always ends at the same node.
    pub fn alone(self) -> Self {
        Self { is_alone: true, ..self }
    }

    /// Solves a solvable standard board.
    pub fn solve(&self, board: &Board, wants: Wants) -> Result<End> {
        let mut solution = Solution::of_length(self.prober.estimate(board)?);
        let aim = if wants.moves || wants.next { Aim::First } else { Aim::Any };
        if wants == Wants::DISTANCE {
            match self.prober.head_start(board, &self.probe(solution.distance, aim))? {
                End::Spent(bound) if !self.budget.spent.load(Relaxed) => solution.distance = bound,
                end => return Ok(end),
            }
        }
        let mut depths = Depths::new();
        let first = loop {
            match self.pass(board, solution.distance, aim, &mut depths)? {
                None => return Ok(End::Spent(solution.distance)),
                Some(found) if found.ways > 0 => break found.moves,
                Some(_) => solution.distance += 2,
            }
        };
        if let Some(&best) = first.first().filter(|_| wants.next) {
            solution.next.push(best);
            for direction in self.order.into_iter().skip_while(|&direction| direction != best).skip(1) {
                let Some(next) = board.moved(direction) else { continue };
                let Some(found) = self.pass(&next, solution.distance - 1, Aim::Any, &mut Depths::new())? else {
                    return Ok(End::Spent(solution.distance));
                };
                solution.next.extend((found.ways > 0).then_some(direction));
            }
        }
        if wants.moves {
            solution.moves = first;
        }
        if wants.ways {
            let Some(found) = self.pass(board, solution.distance, Aim::Count, &mut depths)? else {
                return Ok(End::Spent(solution.distance));
            };
            solution.ways = found.ways;
        }
        Ok(End::Solved(solution))
    }

    fn probe(&self, bound: u32, aim: Aim) -> Probe<'_> {
        let nodes = self.budget.nodes();
        let pruning = match nodes {
            _ if aim == Aim::Count || nodes + self.earlier_nodes < SHORT_PRUNING_AFTER => Pruning::no_undoing(),
            ..LONG_PRUNING_AFTER if self.earlier_nodes < LONG_PRUNING_AFTER_ALL => Pruning::short(),
            _ => Pruning::long(),
        };
        self.probe_with(bound, aim, pruning)
    }

    fn probe_with(&self, bound: u32, aim: Aim, pruning: &'static Pruning) -> Probe<'_> {
        Probe { bound, pruning, history: History::EMPTY, order: self.order, aim, budget: &self.budget, opening: None }
    }

    fn pass(&self, board: &Board, bound: u32, aim: Aim, depths: &mut Depths) -> Result<Option<Found>> {
        let nodes = self.budget.nodes();
        let probe = self.probe(bound, aim);
        let found = if nodes < SHARE_AFTER || self.is_alone {
            self.prober.probe(board, &probe)?
        } else {
            self.shared_pass(board, &probe, depths)?
        };
        Ok((!self.budget.spent.load(Relaxed)).then_some(found))
    }

    /// Idle threads help if they come in time. Waiting in a rayon `join` instead could start
    /// another board on this thread while this board's clock runs.
    fn shared_pass(&self, board: &Board, probe: &Probe, depths: &mut Depths) -> Result<Found> {
        let mut openings = self.openings(board, probe);
        if probe.aim == Aim::Any && !depths.is_empty() {
            openings.sort_by_cached_key(|(moves, _)| {
                Reverse((0..=moves.len()).rev().find_map(|length| depths.get(&moves[..length])))
            });
        }
        let shared = Arc::new(SharedPass {
            openings,
            search: self.clone(),
            bound: probe.bound,
            aim: probe.aim,
            pruning: probe.pruning,
            is_shown: self.budget.nodes() >= SHOW_AFTER,
            next: AtomicUsize::new(0),
            needless: AtomicUsize::new(usize::MAX),
            results: Mutex::default(),
            helping: RwLock::new(()),
            panic: Mutex::default(),
        });
        for _ in 1..pool::threads() {
            let shared = Arc::downgrade(&shared);
            rayon::spawn(move || {
                if let Some(shared) = shared.upgrade() {
                    let _helping = shared.helping.read();
                    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| shared.work())) {
                        shared.needless.store(0, Relaxed);
                        *shared.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
                    }
                }
            });
        }
        shared.work();
        drop(shared.helping.write());
        if shared.is_shown {
            self.budget.observer.tell(Event::Finished);
        }
        if let Some(panic) = shared.panic.lock().unwrap_or_else(PoisonError::into_inner).take() {
            resume_unwind(panic);
        }
        let mut results = std::mem::take(&mut *shared.results.lock().unwrap_or_else(PoisonError::into_inner));
        results.sort_by_key(|(number, _)| *number);
        let mut all = Found::default();
        depths.clear();
        for (number, found) in results {
            let found = found?;
            let opening = &shared.openings[number].0;
            if all.ways == 0 && found.ways > 0 {
                all.moves = [&opening[..], &found.moves].concat();
            }
            all.ways += found.ways;
            depths.insert(opening.clone(), found.deepest);
        }
        Ok(all)
    }

    /// Every way to begin, all of one length, in alphabetical order.
    fn openings(&self, board: &Board, probe: &Probe) -> Vec<(Vec<Direction>, Board)> {
        let wanted = (self.budget.nodes() / NODES_AN_OPENING).clamp(OPENINGS.0, OPENINGS.1) as usize;
        let mut openings = vec![(Vec::<Direction>::new(), board.clone())];
        for _ in 1..probe.bound {
            if openings.len() >= wanted {
                break;
            }
            for (moves, board) in std::mem::take(&mut openings) {
                let history = probe.after(&moves).history;
                for (_, direction) in self.order.into_iter().enumerate().filter(|&(letter, _)| history.allows(letter)) {
                    openings.extend(board.moved(direction).map(|next| ([&moves[..], &[direction]].concat(), next)));
                }
            }
        }
        openings
    }
}

struct SharedPass {
    search: Search,
    openings: Vec<(Vec<Direction>, Board)>,
    bound: u32,
    aim: Aim,
    pruning: &'static Pruning,
    is_shown: bool,
    next: AtomicUsize,
    needless: AtomicUsize,
    /// The openings that have a solution, got anywhere, or met a damaged table.
    results: Mutex<Vec<(usize, Result<Found>)>>,
    /// Held for reading by each helper at work, so that the owner can wait for them.
    helping: RwLock<()>,
    /// A helper's panic, for the owner to resume. Left to rayon, it would abort the process.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl SharedPass {
    fn work(&self) {
        loop {
            let number = self.next.fetch_add(1, Relaxed);
            let Some((moves, board)) = self.openings.get(number) else { return };
            let probe = Probe {
                opening: Some((number, &self.needless)),
                ..self.search.probe_with(self.bound, self.aim, self.pruning).after(moves)
            };
            if !probe.spend(0) {
                return;
            }
            if self.is_shown {
                let task = format!(
                    "ruling out {} moves, {} million nodes so far",
                    self.bound,
                    self.search.budget.nodes() / 1_000_000
                );
                self.search.budget.observer.progress(&task, number as u64, Some(self.openings.len() as u64));
            }
            let result = self.search.prober.probe(board, &probe);
            let needless = match (&result, self.aim) {
                (Ok(Found { ways: 0, deepest: 0, .. }), _) => continue,
                (Ok(Found { ways: 0, .. }), _) | (Ok(_), Aim::Count) => usize::MAX,
                (Ok(_), Aim::First) => number + 1,
                _ => 0,
            };
            self.needless.fetch_min(needless, Relaxed);
            self.results.lock().unwrap_or_else(PoisonError::into_inner).push((number, result));
        }
    }
}
