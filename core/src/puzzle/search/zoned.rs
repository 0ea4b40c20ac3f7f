//! One pass of IDA* whose heuristic is from zero-aware pattern databases, and a beam that they guide.
//!
//! A move changes one pattern of each partition, by 1. It can pass the bound only in a partition that
//! has no slack left, so those patterns are looked up first, and the others only for the moves that
//! remain. As in [`super::patterns`], a batch of nodes asks for its entries before it reads any.

use super::beam::{Beam, Guide};
use super::ida::{Aim, Found, Probe, Prober};
use super::mix;
use super::pruning::History;
use crate::moves::Direction;
use crate::puzzle::board::Board;
use crate::puzzle::tables::zoned::{MAX_PARTITIONS, MAX_PATTERNS, Standing, View, Zoned, bit};
use crate::report::Result;
use crate::vector::bits::members;
use crate::vector::{Cpu, prefetch};

const BATCH: usize = 16;
/// A set of children is one word.
const CHILDREN: usize = 4 * BATCH;
/// A tile is in one pattern of each partition.
const LOOKUPS: usize = CHILDREN * MAX_PARTITIONS;
const NO_CELL: u8 = u8::MAX;

#[derive(Clone, Copy)]
struct Node {
    standings: [Standing; MAX_PATTERNS],
    /// A byte for each partition: how often its sum may still grow within the bound.
    slack: u128,
    tiles: [u8; 32],
    /// Two bits a move, the first lowest.
    path: u64,
    history: History,
    depth: u8,
    blank: u8,
}

#[derive(Clone, Copy, Default)]
struct Child {
    parent: u8,
    letter: u8,
    /// The cell that the tile leaves.
    from: u8,
    tile: u8,
    /// The tile's patterns that have no slack.
    critical: u32,
}

/// A pattern after a child's move. Its distance is still the parent's.
#[derive(Clone, Copy, Default)]
struct Lookup {
    standing: Standing,
    /// At first the placement's number.
    entry: u32,
    blank: u8,
    child: u8,
    pattern: u8,
}

/// Whether a pattern whose distance was this is now farther from home, given its new entry.
#[inline(always)]
fn is_farther(distance: u16, bit: u8) -> bool {
    ((distance + 1) >> 1) as u8 & 1 == bit
}

/// The tables, as the inner loops read them.
struct Views<'a> {
    entries: &'a [u8],
    /// By pattern; the rest repeat the first ones.
    patterns: [View<'a>; 32],
    by_tile: [u32; 32],
}

impl Views<'_> {
    /// A pattern's standing, with its old distance, and where its table sees the blank, once that has gone to `from`.
    #[inline(always)]
    fn step(&self, node: &Node, pattern: usize, from: u8) -> (Standing, usize) {
        let before = node.standings[pattern];
        let view = &self.patterns[pattern % 32];
        let to = usize::from(view.cells[usize::from(node.blank % 32)]);
        let from = usize::from(view.cells[usize::from(from % 32)]);
        let (placement, rank) = view.numbering.moved(before.placement, before.rank, from, to);
        (Standing { placement, rank, ..before }, from)
    }

    /// Asks for the entries of some patterns of some children, and returns how many lookups that made.
    #[inline(always)]
    fn ask(
        &self,
        parents: &[Node; BATCH],
        children: &[Child; CHILDREN],
        set: u64,
        patterns: impl Fn(&Child) -> u32,
        lookups: &mut [Lookup],
    ) -> usize {
        let mut count = 0;
        for index in members(set) {
            let child = &children[index % CHILDREN];
            for pattern in members(patterns(child)) {
                let (standing, blank) = self.step(&parents[usize::from(child.parent) % BATCH], pattern, child.from);
                let numbering = &self.patterns[pattern % 32].numbering;
                let entry = numbering.number(standing.placement);
                numbering.prefetch(entry);
                lookups[count] =
                    Lookup { standing, entry, blank: blank as u8, child: index as u8, pattern: pattern as u8 };
                count += 1;
            }
        }
        for lookup in &mut lookups[..count] {
            lookup.entry = self.patterns[usize::from(lookup.pattern % 32)].entry(
                lookup.entry,
                lookup.standing.rank,
                lookup.blank.into(),
            ) as u32;
            prefetch(self.entries, lookup.entry as usize / 8);
        }
        count
    }
}

impl Zoned {
    fn views(&self) -> Result<Views<'_>> {
        let patterns = std::array::from_fn(|pattern| self.plan.patterns[pattern % self.plan.patterns.len()].view());
        Ok(Views { entries: self.entries()?, patterns, by_tile: self.plan.by_tile })
    }

    /// The node has no slack yet.
    fn root(&self, board: &Board) -> Result<Node> {
        let standings = [Standing::default(); MAX_PATTERNS];
        let blank = board.blank() as u8;
        let mut node = Node { standings, slack: 0, tiles: [0; 32], path: 0, history: History::EMPTY, depth: 0, blank };
        node.tiles[..board.tiles().len()].copy_from_slice(board.tiles());
        for (pattern, standing) in self.plan.patterns.iter().zip(&mut node.standings) {
            *standing = self.standing(pattern, board)?;
        }
        Ok(node)
    }

    /// The root for solutions of at most `bound` moves, unless the tables rule those out.
    fn root_within(&self, board: &Board, bound: u32) -> Result<Option<Node>> {
        let root = self.root(board)?;
        let mut slack = [0; MAX_PARTITIONS];
        for (slack, sum) in slack.iter_mut().zip(self.sums(&root)) {
            let Some(spare) = bound.min(255).checked_sub(sum) else { return Ok(None) };
            *slack = spare as u8 / 2;
        }
        Ok(Some(Node { slack: u128::from_le_bytes(slack), ..root }))
    }

    fn sums(&self, node: &Node) -> impl Iterator<Item = u32> {
        let sum = |&patterns: &u32| members(patterns).map(|pattern| u32::from(node.standings[pattern].distance)).sum();
        self.plan.by_partition.iter().map(sum)
    }

    #[inline(always)]
    fn expand(
        &self,
        parents: &[Node],
        exits: &[[u8; 4]; 32],
        partitions: &[u32; MAX_PARTITIONS],
        children: &mut [Child; CHILDREN],
    ) -> usize {
        let mut count = 0;

        for (index, parent) in parents.iter().enumerate() {
            let slack = parent.slack.to_le_bytes();
            let mut tight = 0;
            for partition in 0..MAX_PARTITIONS {
                tight |= partitions[partition] & u32::from(slack[partition] == 0).wrapping_neg();
            }
            // Last letter first, so that the first ends on top of the stack.
            for (letter, &from) in exits[usize::from(parent.blank % 32)].iter().enumerate().rev() {
                let tile = parent.tiles[usize::from(from % 32)];
                let critical = tight & self.plan.by_tile[usize::from(tile % 32)];
                children[count % CHILDREN] = Child { parent: index as u8, letter: letter as u8, from, tile, critical };
                count += usize::from((from != NO_CELL) & parent.history.allows(letter));
            }
        }
        count
    }

    /// Returns the number of solutions met, the path of the first, and the greatest depth.
    #[inline(always)]
    fn pass(&self, root: Node, probe: &Probe) -> Result<(u64, u64, u8)> {
        let shape = self.plan.shape;
        let views = self.views()?;
        let exit =
            |cell: usize, direction| shape.neighbour(cell % shape.cells(), direction).map_or(NO_CELL, |to| to as u8);
        let exits = std::array::from_fn(|cell| probe.order.map(|direction| exit(cell, direction)));
        let partitions =
            std::array::from_fn(|partition| self.plan.by_partition.get(partition).copied().unwrap_or_default());
        let mut stack = vec![root; CHILDREN];
        let mut height = 1;
        let mut parents = [root; BATCH];
        let mut children = [Child::default(); CHILDREN];
        let mut lookups = vec![Lookup::default(); LOOKUPS];
        let mut ways = 0;
        let mut first = 0;
        let mut deepest = 0;
        let mut nodes = 0;
        let mut places = [0; CHILDREN];
        while height > 0 {
            let taken = height.min(BATCH);
            height -= taken;
            parents[..taken].copy_from_slice(&stack[height..height + taken]);
            let count = self.expand(&parents[..taken], &exits, &partitions, &mut children);
            nodes += count as u64;
            let mut kept = (1 << count) - 1;
            let critical = views.ask(&parents, &children, kept, |child| child.critical, &mut lookups);
            let mut asked = 0;
            for lookup in &lookups[..critical] {
                kept &= !(u64::from(is_farther(lookup.standing.distance, bit(views.entries, lookup.entry as usize)))
                    << lookup.child);
            }
            for place in 0..critical {
                lookups[asked] = lookups[place];
                asked += (kept >> lookups[place].child & 1) as usize;
            }
            let rest = |child: &Child| views.by_tile[usize::from(child.tile % 32)] & !child.critical;
            asked += views.ask(&parents, &children, kept, rest, &mut lookups[asked..]);
            if stack.len() < height + count {
                stack.resize(2 * (height + count), root);
            }
            let mut floor = 0;
            for index in members(kept) {
                let Child { parent, letter, from, tile, .. } = children[index];
                let parent = &parents[usize::from(parent)];
                let node = &mut stack[height];
                *node = *parent;
                node.tiles[usize::from(parent.blank % 32)] = tile;
                node.path |= u64::from(letter).unbounded_shl(2 * u32::from(parent.depth));
                node.history = probe.pruning.after(parent.history, letter.into());
                node.depth = parent.depth + 1;
                node.blank = from;
                places[index] = height;
                height += 1;
                deepest = deepest.max(node.depth);
                // With no move left and no slack overdrawn, every pattern is home.
                if u32::from(node.depth) == probe.bound {
                    // Whatever is found later lies higher on the stack, and so comes first.
                    ways += 1;
                    first = node.path;
                    node.history = History::CLOSED;
                    floor = if probe.aim == Aim::Count { 0 } else { height };
                }
            }
            for lookup in &lookups[..asked] {
                let node = &mut stack[places[usize::from(lookup.child) % CHILDREN]];
                let pattern = usize::from(lookup.pattern);
                let is_farther = is_farther(lookup.standing.distance, bit(views.entries, lookup.entry as usize));
                node.standings[pattern] =
                    Standing { distance: lookup.standing.distance + 2 * u16::from(is_farther) - 1, ..lookup.standing };
                node.slack -= views.patterns[pattern % 32].partitions & u128::from(is_farther).wrapping_neg();
            }
            if floor > 0 {
                stack.copy_within(floor..height, 0);
                height = if probe.aim == Aim::Any { 0 } else { height - floor };
            }
            if nodes >= Probe::CHECK_EVERY && !probe.spend(std::mem::take(&mut nodes)) {
                break;
            }
        }
        probe.spend(nodes);
        Ok((ways, first, deepest))
    }
}

impl Prober for Zoned {
    fn estimate(&self, board: &Board) -> Result<u32> {
        Ok(self.sums(&self.root(board)?).max().unwrap_or_default())
    }

    fn probe(&self, board: &Board, probe: &Probe) -> Result<Found> {
        let Some(root) = self.root_within(board, probe.bound)? else { return Ok(Found::default()) };
        if probe.bound == 0 {
            return Ok(Found { ways: 1, ..Found::default() });
        }
        let root = Node { history: probe.history, ..root };
        let (ways, path, deepest) = Cpu::detect().tuned(
            #[inline(always)]
            || self.pass(root, probe),
        )?;
        Ok(Found { deepest: deepest.into(), ..probe.found(self, board, ways, path)? })
    }

    fn shorten(&self, board: &Board, beam: Beam) -> Result<Option<Vec<Direction>>> {
        let node = self.root(board)?;
        let start = Guided { node, score: self.sums(&node).sum(), hash: 0 };
        let guide = BySums(self.views()?);
        Cpu::detect().tuned(
            #[inline(always)]
            || beam.search(&guide, self.plan.shape, start),
        )
    }
}

/// Guides a beam by the total of all partitions, which tells more boards apart than their greatest.
struct BySums<'a>(Views<'a>);

#[derive(Clone, Copy)]
struct Guided {
    node: Node,
    score: u32,
    hash: u64,
}

impl BySums<'_> {
    /// The score and the hash after a move. `each` gets the patterns that it changes.
    #[inline(always)]
    fn weigh(&self, state: &Guided, from: u8, mut each: impl FnMut(usize, Standing)) -> (u32, u64) {
        let tile = usize::from(state.node.tiles[usize::from(from % 32)]);
        let mut score = state.score;
        for pattern in members(self.0.by_tile[tile % 32]) {
            let view = &self.0.patterns[pattern % 32];
            let (standing, blank) = self.0.step(&state.node, pattern, from);
            let entry = view.entry(view.numbering.number(standing.placement), standing.rank, blank);
            let is_farther = is_farther(standing.distance, bit(self.0.entries, entry));
            let weight = view.partitions.count_ones();
            score = score + 2 * u32::from(is_farther) * weight - weight;

            each(pattern, Standing { distance: standing.distance + 2 * u16::from(is_farther) - 1, ..standing });
        }
        let key = |cell: u8| mix(tile << 8 | usize::from(cell));
        (score, state.hash ^ key(from) ^ key(state.node.blank))
    }
}

impl Guide for BySums<'_> {
    type State = Guided;

    #[inline(always)]
    fn blank(&self, state: &Guided) -> u8 {
        state.node.blank
    }

    #[inline(always)]
    fn judge(&self, state: &Guided, from: u8, _: u32) -> (u32, u64) {
        self.weigh(state, from, |_, _| {})
    }

    #[inline(always)]
    fn slide(&self, state: &mut Guided, from: u8, _: (u32, u64)) -> bool {
        let before = *state;
        (state.score, state.hash) =
            self.weigh(&before, from, |pattern, standing| state.node.standings[pattern] = standing);
        state.node.tiles.swap(from.into(), state.node.blank.into());
        state.node.blank = from;
        state.score == 0
    }
}
