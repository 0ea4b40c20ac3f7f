//! Runs of boards that a full table answers, on the vector path.
#![allow(missing_docs, reason = "its own items are no public API")]

use std::array::from_fn;
use std::sync::atomic::Ordering::Relaxed;

use super::board::Board;
use super::engine::Engine;
use super::frame::Frame;
use super::shape::Shape;
use super::solver::Solver;
use super::tables::EightSolutions;
use super::tables::full::Full;
use crate::moves::{Solution, Wants};
use crate::report::Result;
use crate::vector::Cpu;
use crate::vector::boards::{
    BLOCKS, Block, EIGHT_BOARDS, LANES, MOST_CELLS, Ranker, Standard, Template, Turn, turn_pairs,
};

/// Solutions that cost as much one by one as all of `EightSolutions`.
const ALL_SOLUTIONS_PAY: usize = 2000;

/// Looks up boards of one template for one goal.
pub struct Lookups<'a> {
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
            target.eight.get_or_build(|| EightSolutions::new(&target.frame)).write(entry, wants, solution);
        } else {
            *solution = lookups.full.solve_at(entry, &target.frame, wants)?;
        }
        Ok(())
    }

    /// For boards of the solver's shape that each bring their own goal.
    pub(crate) fn pair_lookups(&self) -> PairLookups<'_> {
        let shape = self.goal().shape();
        let padded = |tiles: &[u8]| from_fn(|cell| tiles.get(cell).copied().unwrap_or(0));
        let mut pairs = PairLookups { engine: &self.engine, turns: Vec::new(), group_of: [0; 16], groups: Vec::new() };
        for blank in 0..shape.cells().min(MOST_CELLS) {
            let frame = Frame::new(&Board::ordered(shape, blank));
            let goal = Board::ordered(frame.shape, frame.blank);
            let mut names = [0; 16];
            for (&cell, &tile) in frame.cells.iter().zip(goal.tiles()) {
                names[usize::from(cell) % 16] = tile;
            }
            pairs.turns.push(Turn { cells: padded(&frame.cells), names });
            pairs.group_of[blank] = pairs.groups.iter().position(|group| group.goal == goal).unwrap_or_else(|| {
                let tiles = vec![0; (BLOCKS + 1) * LANES * MOST_CELLS];
                pairs.groups.push(Group { goal, lookups: None, tiles, places: [0; _], count: 0 });
                pairs.groups.len() - 1
            });
        }
        pairs
    }
}

/// Turns each pair into a board for a standard goal, and looks up together those that share one.
pub struct PairLookups<'a> {
    engine: &'a Engine,
    /// Both by the cell of the goal's blank.
    turns: Vec<Turn>,
    group_of: [usize; 16],
    groups: Vec<Group<'a>>,
}

struct Group<'a> {
    goal: Board,
    /// Made when the first pair needs them, since that may build a table.
    lookups: Option<Lookups<'a>>,
    tiles: Vec<u8>,
    /// Each board's place among the pairs.
    places: [u16; BLOCKS * LANES],
    count: usize,
}

impl PairLookups<'_> {
    /// Fills a block for each 32 of `pairs`, and returns how many: none, if any pair is invalid.
    pub fn fill(&mut self, pairs: &[[[u8; 16]; 2]], blocks: &mut [Block; BLOCKS]) -> usize {
        let whole = (pairs.len() / LANES).min(BLOCKS);
        for group in self.groups.iter_mut() {
            group.count = 0;
        }
        let cells = self.turns.len();
        let mut place = 0;
        let grouped = turn_pairs(
            self.engine.cpu,
            &pairs[..whole * LANES],
            &self.turns,
            #[inline(always)]
            |blank, board| {
                let group = &mut self.groups[self.group_of[blank]];
                group.tiles[group.count * cells..][..16].copy_from_slice(board);
                group.places[group.count] = place;
                group.count += 1;
                place += 1;
            },
        );
        let mut groups = self.groups.iter_mut().filter(|group| group.count > 0);
        if grouped.is_some() && groups.all(|group| group.look_up(self.engine, blocks)) { whole } else { 0 }
    }
}

impl<'a> Group<'a> {
    /// Writes the distances to their places, unless a board is invalid or there is no table.
    fn look_up(&mut self, engine: &'a Engine, blocks: &mut [Block; BLOCKS]) -> bool {
        let cells = self.goal.tiles().len();
        let count = self.count.div_ceil(LANES);
        if self.lookups.is_none() {
            self.lookups = Lookups::new(engine, &Frame::new(&self.goal), &Template::flat(cells)).ok().flatten();
        }
        // The goal fills the last block.
        for board in self.tiles[self.count * cells..count * LANES * cells].chunks_mut(cells) {
            board.copy_from_slice(self.goal.tiles());
        }
        let mut found = [Block::default(); BLOCKS];
        let is_sound =
            self.lookups.as_ref().is_some_and(|lookups| lookups.fill(&self.tiles, &mut found[..count]) == count);
        for (lane, place) in self.places[..self.count].iter().map(|&place| usize::from(place)).enumerate() {
            blocks[place / LANES].distances[place % LANES] = found[lane / LANES].distances[lane % LANES];
        }
        is_sound
    }
}
