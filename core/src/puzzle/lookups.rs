//! Runs of boards that a full table answers, on the vector path.

use std::array::from_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::board::Board;
use super::engine::Engine;
use super::shape::Shape;
use super::solver::Solver;
use super::solver::Target;
use super::symmetry::Symmetry;
use super::tables::full::Full;
use super::tables::{Descents, EightSolutions};
use crate::moves::{Solution, Wants};
use crate::report::Result;
use crate::vector::Cpu;
use crate::vector::boards::{
    BLOCKS, Block, EIGHT_BOARDS, LANES, MOST_CELLS, Ranker, Standard, Template, Turn, UNSOLVABLE, turn_pairs,
};

/// Solutions that cost as much one by one as all of `EightSolutions`.
const ALL_SOLUTIONS_PAY: usize = 2000;

/// Looks up boards of one [`Template`] straight from their text, a block at a time.
///
/// It is for readers of files, and like [`vector`](crate::vector) it may change.
pub struct Lookups<'a> {
    target: Arc<Target>,
    cpu: Cpu,
    ranker: Ranker,
    full: &'a Full,
    eight: Option<&'a [u8; EIGHT_BOARDS / 2]>,
}

impl<'a> Lookups<'a> {
    /// For boards of the solver's shape. `None` if no full table serves its goal.
    pub fn new(solver: &'a Solver, cpu: Cpu, template: &Template) -> Result<Option<Self>> {
        Self::for_target(&solver.engine, solver.target.clone(), cpu, template)
    }

    fn for_target(engine: &'a Engine, target: Arc<Target>, cpu: Cpu, template: &Template) -> Result<Option<Self>> {
        let symmetry = &target.symmetry;
        let count = symmetry.shape.cells();
        let stored = if count <= MOST_CELLS { engine.full(symmetry)? } else { None };
        let Some(full) = stored.and_then(|stored| stored.full()) else { return Ok(None) };
        let by_cell = |value: &dyn Fn(usize) -> u8| from_fn(|cell| if cell < count { value(cell) } else { 0 });
        let standard = Standard {
            count,
            cells: by_cell(&|cell| symmetry.cells[cell]),
            names: by_cell(&|tile| symmetry.names[tile]),
            odd_distance: by_cell(&|cell| full.is_odd[cell].into()),
            odd_order: by_cell(&|cell| symmetry.needs_odd_order(cell).into()),
        };
        let is_eight = count == 9 && full.table.header().width == 4;
        let eight = if is_eight { full.table.checked_entries()?.first_chunk() } else { None };
        Ok(Some(Self { target, cpu, ranker: Ranker::new(cpu, template, &standard), full, eight }))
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

    /// The wanted parts of the solutions of the boards that `fill` has put in `blocks`.
    pub fn solutions<'b>(&'b self, blocks: &'b [Block], wants: Wants) -> Result<Solutions<'b>> {
        let Target { symmetry, solutions_asked, eight, .. } = &*self.target;
        let count = blocks.len() * LANES;
        let pays = || symmetry.shape == Shape::EIGHT && solutions_asked.fetch_add(count, Relaxed) >= ALL_SOLUTIONS_PAY;
        let eight = (wants != Wants::DISTANCE && (eight.get().is_some() || pays()))
            .then(|| eight.get_or_build(|| EightSolutions::new(symmetry)));
        let mut solutions =
            Solutions { full: self.full, symmetry, blocks, wants, eight, descents: Descents::default() };
        if wants.moves && eight.is_none() {
            let solvable = |index| Some(solutions.board(index)).filter(|&(_, distance)| distance != UNSOLVABLE);
            solutions.descents = self.cpu.tuned(
                #[inline(always)]
                || Descents::new(self.full, symmetry, (0..count).map(solvable)),
            )?;
        }
        Ok(solutions)
    }
}

/// The solutions of the boards in some blocks, by their places there. See [`Lookups::solutions`].
pub struct Solutions<'a> {
    full: &'a Full,
    symmetry: &'a Symmetry,
    blocks: &'a [Block],
    wants: Wants,
    eight: Option<&'a EightSolutions>,
    descents: Descents,
}

impl Solutions<'_> {
    /// Where that is cheap to tell, a number below [`EIGHT_BOARDS`] for each board. Solvable boards share one only if
    /// their wanted parts are the same.
    #[inline(always)]
    pub fn classes(&self) -> Option<impl Iterator<Item = [u32; LANES]>> {
        let eight = self.eight?;
        let class = move |entry: u32| eight.class((entry as usize).min(EIGHT_BOARDS - 1), self.wants);
        Some(self.blocks.iter().map(move |block| block.entries.map(class)))
    }

    /// Writes the solution of a solvable board.
    #[inline]
    pub fn write(&self, index: usize, solution: &mut Solution) -> Result<()> {
        let (entry, distance) = self.board(index);
        if let Some(eight) = self.eight {
            eight.write(entry, self.wants, solution);
            return Ok(());
        }
        if self.wants.next || self.wants.ways {
            *solution = self.full.solve_at(entry, self.symmetry, Wants { moves: false, ..self.wants })?;
        }
        solution.distance = distance.into();
        if self.wants.moves {
            solution.moves.clear();
            solution.moves.extend_from_slice(self.descents.moves(index, distance));
        }
        Ok(())
    }

    /// Its entry and its distance.
    #[inline(always)]
    fn board(&self, index: usize) -> (usize, u8) {
        let block = &self.blocks[index / LANES];
        (block.entries[index % LANES] as usize, block.distances[index % LANES])
    }
}

impl<'a> PairLookups<'a> {
    /// For boards of the solver's shape, which must have at most 12 cells.
    pub fn new(solver: &'a Solver, cpu: Cpu) -> Self {
        let shape = solver.goal().shape();
        let padded = |tiles: &[u8]| from_fn(|cell| tiles.get(cell).copied().unwrap_or(0));
        let mut pairs = Self { solver, cpu, turns: Vec::new(), group_of: [0; 16], groups: Vec::new() };
        for blank in 0..shape.cells().min(MOST_CELLS) {
            let symmetry = Symmetry::new(&Board::ordered(shape, blank));
            let goal = Board::ordered(symmetry.shape, symmetry.blank);
            let mut names = [0; 16];
            for (&cell, &tile) in symmetry.cells.iter().zip(goal.tiles()) {
                names[usize::from(cell) % 16] = tile;
            }
            pairs.turns.push(Turn { cells: padded(&symmetry.cells), names });
            pairs.group_of[blank] = pairs.groups.iter().position(|group| group.goal == goal).unwrap_or_else(|| {
                let tiles = vec![0; (BLOCKS + 1) * LANES * MOST_CELLS];
                pairs.groups.push(Group { goal, lookups: None, tiles, places: [0; _], count: 0 });
                pairs.groups.len() - 1
            });
        }
        pairs
    }
}

/// [`Lookups`] for boards that each bring their own goal. It turns each pair into a board for a standard goal, and
/// looks up together those that share one.
pub struct PairLookups<'a> {
    solver: &'a Solver,
    cpu: Cpu,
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
            self.cpu,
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
        if grouped.is_some() && groups.all(|group| group.look_up(self.solver, self.cpu, blocks)) { whole } else { 0 }
    }
}

impl<'a> Group<'a> {
    /// Writes the distances to their places, unless a board is invalid or there is no table.
    fn look_up(&mut self, solver: &'a Solver, cpu: Cpu, blocks: &mut [Block; BLOCKS]) -> bool {
        let cells = self.goal.tiles().len();
        let count = self.count.div_ceil(LANES);
        if self.lookups.is_none() {
            let target = solver.with_goal(self.goal.clone()).target;
            self.lookups = Lookups::for_target(&solver.engine, target, cpu, &Template::flat(cells)).ok().flatten();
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
