//! Runs of boards that a full table answers, on the vector path.

use std::array::from_fn;
use std::sync::atomic::Ordering::Relaxed;

use super::board::Board;
use super::engine::Engine;
use super::frame::Frame;
use super::shape::Shape;
use super::solver::Solver;
use super::tables::EightSolutions;
use super::tables::full::Full;
use crate::error::Result;
use crate::solution::{Solution, Wants};
use crate::vector::Cpu;
use crate::vector::boards::{BLOCKS, Block, EIGHT_BOARDS, LANES, MOST_CELLS, Ranker, Standard, Template};

/// Solutions that cost as much one by one as all of `EightSolutions`.
const ALL_SOLUTIONS_PAY: usize = 2000;

/// Looks up boards of one template for one goal.
pub(crate) struct Lookups<'a> {
    cpu: Cpu,
    ranker: Ranker,
    full: &'a Full,
    eight: Option<&'a [u8; EIGHT_BOARDS / 2]>,
}

impl<'a> Lookups<'a> {
    fn new(engine: &'a Engine, frame: &Frame, template: &Template) -> Result<Option<Self>> {
        let count = frame.shape.cells();
        let stored = if count <= MOST_CELLS { engine.full(frame)? } else { None };
        let Some(full) = stored.and_then(|stored| stored.full()) else { return Ok(None) };
        let by_cell = |value: &dyn Fn(usize) -> u8| from_fn(|cell| if cell < count { value(cell) } else { 0 });
        let standard = Standard {
            count,
            cells: by_cell(&|cell| frame.cells[cell]),
            names: by_cell(&|tile| frame.names[tile]),
            odd_distance: by_cell(&|cell| full.is_odd[cell].into()),
            odd_order: by_cell(&|cell| frame.needs_odd_order(cell).into()),
        };
        let is_eight = count == 9 && full.table.header().width == 4;
        let eight = if is_eight { full.table.checked_entries()?.first_chunk() } else { None };
        Ok(Some(Self { cpu: engine.cpu, ranker: Ranker::new(engine.cpu, template, &standard), full, eight }))
    }

    /// Whether every distance is below 32.
    pub fn are_short(&self) -> bool {
        self.full.table.header().width <= 4
    }

    /// Fills blocks from the start of `text`, and returns how many. It stops before a block with
    /// an invalid board, and declines all where the table is damaged.
    #[inline]
    pub fn fill(&self, text: &[u8], blocks: &mut [Block]) -> usize {
        if let Some(done) = self.eight.and_then(|entries| self.ranker.look_up_eight(entries, text, blocks)) {
            return done;
        }
        let done = self.ranker.rank(text, blocks);
        self.cpu
            .tuned(
                #[inline(always)]
                || self.full.look_up(&mut blocks[..done]),
            )
            .map_or(0, |()| done)
    }
}

impl Solver {
    /// `None` if no full table serves.
    pub(crate) fn lookups(&self, template: &Template) -> Result<Option<Lookups<'_>>> {
        Lookups::new(&self.engine, &self.target.frame, template)
    }

    /// Writes the solution of the solvable board whose entry `lookups` found.
    #[inline]
    pub(crate) fn solve_entry(
        &self,
        lookups: &Lookups,
        entry: usize,
        wants: Wants,
        solution: &mut Solution,
    ) -> Result<()> {
        let target = &*self.target;
        let pays =
            || target.frame.shape == Shape::EIGHT && target.solutions_asked.fetch_add(1, Relaxed) >= ALL_SOLUTIONS_PAY;
        if target.eight.get().is_some() || pays() {
            target.eight.get_or_init(|| EightSolutions::new(&target.frame)).write(entry, wants, solution);
        } else {
            *solution = lookups.full.solve_at(entry, &target.frame, wants)?;
        }
        Ok(())
    }

    /// For boards of the solver's shape that each bring their own goal.
    pub(crate) fn pair_lookups(&self) -> PairLookups<'_> {
        let shape = self.goal().shape();
        PairLookups { engine: &self.engine, shape, turns: [None; 16], groups: Vec::new() }
    }
}

/// Turns each pair into a board for a standard goal, and looks up together those that share one.
pub(crate) struct PairLookups<'a> {
    engine: &'a Engine,
    shape: Shape,
    /// By the cell of the goal's blank.
    turns: [Option<Turn>; 16],
    groups: Vec<Group<'a>>,
}

#[derive(Clone, Copy)]
struct Turn {
    /// For each standard cell, the user's cell and the tile of the standard goal.
    cells: [u8; 16],
    goal: [u8; 16],
    group: usize,
}

struct Group<'a> {
    goal: Board,
    lookups: Lookups<'a>,
    tiles: Vec<u8>,
    /// Each board's place among the pairs.
    places: Vec<u16>,
}

impl PairLookups<'_> {
    /// Fills a block for each 32 of `pairs`, and returns how many: none, if any pair is invalid.
    pub fn fill(&mut self, pairs: &[[[u8; 16]; 2]], blocks: &mut [Block; BLOCKS]) -> usize {
        let whole = (pairs.len() / LANES).min(BLOCKS);
        let pairs = &pairs[..whole * LANES];
        // A copy for the usual shape has no loop left in it.
        let grouped = match self.shape.cells() {
            9 => self.group(pairs, 9),
            cells => self.group(pairs, cells),
        };
        let mut is_sound = grouped.is_some();
        let mut found = [Block::default(); BLOCKS];
        for group in &mut self.groups {
            let count = group.places.len().div_ceil(LANES);
            // The goal fills the last block, and the slack after it.
            (group.places.len()..(count + 1) * LANES).for_each(|_| group.tiles.extend_from_slice(group.goal.tiles()));
            is_sound &= group.lookups.fill(&group.tiles, &mut found[..count]) == count;
            for (lane, place) in group.places.drain(..).map(usize::from).enumerate() {
                blocks[place / LANES].distances[place % LANES] = found[lane / LANES].distances[lane % LANES];
            }
            group.tiles.clear();
        }
        if is_sound { whole } else { 0 }
    }

    /// A goal that lacks a tile leaves it without a name, which the kernel then refuses.
    #[inline(always)]
    fn group(&mut self, pairs: &[[[u8; 16]; 2]], cells: usize) -> Option<()> {
        for (place, [start, goal]) in pairs.iter().enumerate() {
            let most = (0..cells).fold(0, |most, cell| most.max(start[cell]).max(goal[cell]));
            let blank = (0..cells).map(|cell| if goal[cell] == 0 { cell } else { 0 }).sum::<usize>();
            if usize::from(most) >= cells || blank >= cells {
                return None;
            }
            if self.turns[blank].is_none() {
                self.turns[blank] = Some(self.turn(blank)?);
            }
            let (turn, mut names) = (self.turns[blank].as_ref()?, [u8::MAX; 16]);
            let at = |board: &[u8; 16], cell: usize| usize::from(board[usize::from(turn.cells[cell] % 16)] % 16);
            (0..cells).for_each(|cell| names[at(goal, cell)] = turn.goal[cell]);
            let group = &mut self.groups[turn.group];
            group.tiles.extend((0..cells).map(|cell| names[at(start, cell)]));
            group.places.push(place as u16);
        }
        Some(())
    }

    #[cold]
    fn turn(&mut self, blank: usize) -> Option<Turn> {
        let frame = Frame::new(&Board::ordered(self.shape, blank));
        let goal = Board::ordered(frame.shape, frame.blank);
        let group = self.groups.iter().position(|group| group.goal == goal).unwrap_or(self.groups.len());
        let padded = |tiles: &[u8]| from_fn(|cell| tiles.get(cell).copied().unwrap_or(0));
        let turn = Turn { cells: padded(&frame.cells), goal: padded(goal.tiles()), group };
        if group == self.groups.len() {
            let lookups = Lookups::new(self.engine, &Frame::new(&goal), &Template::flat(self.shape.cells())).ok()??;
            self.groups.push(Group { goal, lookups, tiles: Vec::new(), places: Vec::new() });
        }
        Some(turn)
    }
}
