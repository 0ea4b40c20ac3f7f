//! One pass of IDA* whose heuristic is the sum of additive pattern databases.
//!
//! A lookup in a large table waits on memory for longer than a node takes to make. So the pass
//! takes a batch of nodes off its stack, asks for all their children's entries, and only then reads
//! them. The stack stays in alphabetical order, with the first on top.
//!
//! Where only the distance is wanted, the first passes keep their *fringe*: the nodes that had a child
//! beyond the bound. The next pass goes on from those, nearest to the goal first, and so the last
//! pass ends much sooner than one in alphabetical order.

use std::cell::Cell;

use super::ida::{Aim, End, Found, Probe, Prober};
use super::pruning::{History, Pruning};
use super::standing::{NAME_BITS, Standing};
use crate::moves::{Direction, Solution};
use crate::puzzle::board::Board;
use crate::puzzle::shape::Shape;
use crate::puzzle::tables::patterns::{MAX_PATTERNS, Patterns};
use crate::report::Result;
use crate::vector::Cpu;
use crate::vector::bits::members;

/// A parent has at most three children, but for the root, which comes alone.
const BATCH: usize = 20;

/// A fringe of more nodes is dropped, and passes from the root take over.
const MOST_FRINGE: usize = 40_000;

/// A set of children is one word.
const CHILDREN: usize = 64;

#[derive(Clone, Copy)]
struct Node {
    standings: [[Standing; MAX_PATTERNS]; 2],
    /// Four bits a cell.
    tiles: u64,
    /// Two bits a move, the first lowest.
    path: u64,
    estimates: [u8; 2],
    depth: u8,
    blank: u8,
    history: History,
}

impl Node {
    #[inline(always)]
    fn estimate(&self) -> u8 {
        self.estimates[0].max(self.estimates[1])
    }
}

/// The moves that are being judged, a column for each fact.
struct Children {
    /// Each is the parent, the letter, the cell that the tile leaves, and the tile.
    moves: [u32; CHILDREN],
    entries: [u32; CHILDREN],
    /// By view.
    standings: [[Standing; CHILDREN]; 2],
    estimates: [[u8; CHILDREN]; 2],
    /// The most that an estimate may be.
    room: [u8; CHILDREN],
}

impl Children {
    fn new() -> Self {
        let words = [0; CHILDREN];
        let bytes = [0; CHILDREN];
        let standings = [[Standing::default(); CHILDREN]; 2];
        Self { moves: words, entries: words, standings, estimates: [bytes; 2], room: bytes }
    }

    #[inline(always)]
    fn parent(&self, child: usize) -> usize {
        usize::from(self.moves[child] as u8)
    }
}

/// The moves from a cell that a history allows: how many, then each one's letter and cell as they
/// stand in `Children::moves`.
type Exits = (u32, [u32; 4]);

/// What a pass works in. A thread keeps it, since making it would cost more than a shallow board.
struct Scratch {
    /// The shape and the alphabet that `exits` are for.
    rules: Option<(Shape, [Direction; 4])>,
    /// Each cell's moves in reverse order, for each set of letters that may be allowed.
    exits: [[Exits; 16]; 16],
    children: Children,
    stack: Vec<Node>,
    fringes: [Vec<Node>; 2],
    /// The places in a fringe, by their estimates.
    order: Vec<u32>,
}

impl Scratch {
    fn with<T>(shape: Shape, order: [Direction; 4], work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static ROOM: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
        let mut room = ROOM.take().unwrap_or_else(|| {
            let exits = Default::default();
            let fringes = Default::default();
            Box::new(Self {
                rules: None,
                exits,
                children: Children::new(),
                stack: Vec::new(),
                fringes,
                order: Vec::new(),
            })
        });
        if room.rules.replace((shape, order)) != Some((shape, order)) {
            room.exits = exits(shape, order);
        }
        // Tables with one view never write the other's estimates, and count on their being 0.
        room.children.estimates[1].fill(0);
        let result = work(&mut room);
        ROOM.set(Some(room));
        result
    }
}

fn exits(shape: Shape, order: [Direction; 4]) -> [[Exits; 16]; 16] {
    let mut exits = [[Exits::default(); 16]; 16];
    for (cell, exits) in exits.iter_mut().enumerate().take(shape.cells()) {
        for (letter, direction) in order.into_iter().enumerate().rev() {
            let Some(to) = shape.neighbour(cell, direction) else { continue };
            for (_, (count, moves)) in exits.iter_mut().enumerate().filter(|(allowed, _)| allowed >> letter & 1 == 1) {
                moves[*count as usize] = u32::from_le_bytes([0, letter as u8, to as u8, 0]);
                *count += 1;
            }
        }
    }
    exits
}

/// Lists the places of `nodes` by their estimates, which are at most `bound`. Equals keep their order.
fn sort_by_estimate(nodes: &[Node], bound: u8, order: &mut Vec<u32>) {
    let mut starts = [0u32; 257];
    for node in nodes {
        starts[usize::from(node.estimate()) + 1] += 1;
    }
    for estimate in 0..usize::from(bound) {
        starts[estimate + 1] += starts[estimate];
    }
    order.resize(nodes.len(), 0);
    for (place, node) in (0..).zip(nodes) {
        let start = &mut starts[usize::from(node.estimate())];
        order[*start as usize] = place;
        *start += 1;
    }
}

impl Patterns {
    fn root(&self, board: &Board) -> Result<Node> {
        let tiles = board.tiles().iter().rev().fold(0, |all, &tile| all << 4 | u64::from(tile));
        let mut node = Node {
            standings: Default::default(),
            tiles,
            path: 0,
            estimates: [0; 2],
            depth: 0,
            blank: board.blank() as u8,
            history: History::EMPTY,
        };
        for ((view, standings), estimate) in self.views.iter().zip(&mut node.standings).zip(&mut node.estimates) {
            let mut places = [(0, 0); MAX_PATTERNS];
            for cell in (0..self.shape.cells()).rev() {
                // Mirroring twice changes nothing, so this is also the cell that appears here.
                let tile = board.tiles()[usize::from(view.cells[cell])];
                if tile != 0 {
                    let (pattern, name) = view.tiles[usize::from(tile)];
                    let (order, placement) = &mut places[usize::from(pattern)];
                    *order = *order << NAME_BITS | u32::from(name);
                    *placement |= 1 << cell;
                }
            }
            for ((pattern, standing), (order, placement)) in self.patterns.iter().zip(standings).zip(places) {
                let (entry, floor) = pattern.locate(placement, order);
                *standing = Standing::new(order, placement, floor + 2 * self.table.entries().nibble(entry)?);
                *estimate += standing.value();
            }
        }
        Ok(node)
    }

    /// Those of a set of children that one view leaves within the bound.
    #[inline(always)]
    fn judge<const VIEW: usize>(&self, parents: &[Node], children: &mut Children, set: u64) -> Result<u64> {
        let view = &self.views[VIEW];
        let patterns = &self.patterns[..];
        let entries = self.table.entries();
        // Ask for every entry before reading any.
        for child in members(set) {
            let [parent, _, from, tile] = children.moves[child].to_le_bytes().map(usize::from);
            let parent = &parents[parent];
            let (pattern, name) = view.tiles[tile % 16];
            let before = parent.standings[VIEW][usize::from(pattern)];
            let see = |cell: usize| if VIEW == 0 { cell as u8 % 16 } else { view.cells[cell % 16] % 16 };
            let (order, placement) = before.moved(name, see(from), see(parent.blank.into()));
            let (entry, floor) = patterns[usize::from(pattern)].locate(placement, order);
            entries.prefetch_nibble(entry);
            children.entries[child] = entry as u32;
            children.standings[VIEW][child] = Standing::new(order, placement, floor);
            children.estimates[VIEW][child] = parent.estimates[VIEW] - before.value() + floor;
        }
        let mut kept = 0;
        for child in members(set) {
            let extra = 2 * entries.nibble(children.entries[child] as usize)?;
            children.standings[VIEW][child].raise(extra);
            children.estimates[VIEW][child] += extra;
            kept |= u64::from(children.estimates[VIEW][child] <= children.room[child]) << child;
        }
        Ok(kept)
    }

    #[inline(always)]
    fn within_bound(&self, parents: &[Node], children: &mut Children, count: usize) -> Result<u64> {
        let kept = self.judge::<0>(parents, children, (1 << count) - 1)?;
        if self.views.len() > 1 { self.judge::<1>(parents, children, kept) } else { Ok(kept) }
    }

    /// Lists the moves of `parents` in `children`, and returns how many there are.
    #[inline(always)]
    fn expand(parents: &[Node], exits: &[[Exits; 16]; 16], bound: u8, children: &mut Children) -> usize {
        let mut count = 0;
        for (index, parent) in parents.iter().enumerate() {
            let (moves, exits) = &exits[usize::from(parent.blank % 16)][parent.history.allowed()];
            // All four are written, to spare a branch; the next parent overwrites the surplus.
            let tile = |exit: u32| {
                let cell = exit >> 16 & 15;
                ((parent.tiles >> (4 * cell)) as u32 & 15) << 24
            };
            children.moves[count..count + 4].copy_from_slice(&exits.map(|exit| exit | tile(exit) | index as u32));
            children.room[count..count + 4].fill(bound - parent.depth - 1);
            count += *moves as usize;
        }
        count
    }

    /// Makes `node` of a child that has been judged.
    #[inline(always)]
    fn grow(&self, parents: &[Node], children: &Children, child: usize, pruning: &Pruning, node: &mut Node) {
        let [parent, letter, from, tile] = children.moves[child].to_le_bytes();
        let parent = &parents[usize::from(parent)];
        node.standings = parent.standings;
        for ((view, standings), new) in self.views.iter().zip(&mut node.standings).zip(&children.standings) {
            standings[usize::from(view.tiles[usize::from(tile % 16)].0)] = new[child];
        }
        node.tiles = parent.tiles ^ u64::from(tile) << (4 * from) ^ u64::from(tile) << (4 * parent.blank);
        node.path = parent.path | u64::from(letter).unbounded_shl(2 * u32::from(parent.depth));
        node.estimates = [children.estimates[0][child], children.estimates[1][child]];
        node.depth = parent.depth + 1;
        node.blank = from;
        node.history = pruning.after(parent.history, letter.into());
    }

    /// Returns what it found, and the path of the first solution.
    #[inline(always)]
    fn pass(&self, root: Node, probe: &Probe, room: &mut Scratch) -> Result<(Found, u64)> {
        let Scratch { exits, children, stack, .. } = room;
        let bound = probe.bound.min(255) as u8;
        stack.resize(stack.len().max(CHILDREN), root);
        stack[0] = root;
        let mut height = 1;
        let mut parents = [root; BATCH];

        let mut found = Found::default();
        let mut first = 0;
        let mut nodes = 0;
        while height > 0 {
            let taken = height.min(BATCH);
            height -= taken;
            parents[..taken].copy_from_slice(&stack[height..height + taken]);
            found.deepest = parents[..taken].iter().map(|parent| parent.depth.into()).fold(found.deepest, u32::max);
            let count = Self::expand(&parents[..taken], exits, bound, children);
            nodes += count as u64;
            let kept = self.within_bound(&parents, children, count)?;
            if stack.len() < height + count {
                stack.resize(2 * (height + count), root);
            }
            for child in members(kept) {
                self.grow(&parents, children, child, probe.pruning, &mut stack[height]);
                if children.estimates[0][child] > 0 {
                    height += 1;
                    continue;
                }
                // Whatever is found later lies higher on the stack, and so comes first.
                found.ways += 1;
                first = stack[height].path;
                match probe.aim {
                    Aim::Any => {
                        probe.spend(nodes);
                        return Ok((found, first));
                    }
                    Aim::First => height = 0,
                    Aim::Count => {}
                }
            }
            if nodes >= Probe::CHECK_EVERY && !probe.spend(std::mem::take(&mut nodes)) {
                break;
            }
        }
        probe.spend(nodes);
        Ok((found, first))
    }

    /// Passes from `probe.bound` on, each from the fringe of the one before.
    #[inline(always)]
    fn passes_from_fringe(&self, root: Node, probe: &Probe, room: &mut Scratch) -> Result<End> {
        let Scratch { exits, children, stack, fringes: [fringe, next_fringe], order, .. } = room;

        stack.resize(stack.len().max(CHILDREN), root);
        stack[0] = root;
        let mut height = 1;
        let mut parents = [root; BATCH];
        next_fringe.clear();
        let mut bound = probe.bound as u8;
        let mut nodes = 0;
        while next_fringe.len() < MOST_FRINGE {
            std::mem::swap(fringe, next_fringe);
            next_fringe.clear();
            sort_by_estimate(fringe, bound, order);
            let mut waiting = &order[..];
            while height > 0 || !waiting.is_empty() {
                // The fringe fills what room the stack leaves.
                let fresh = height.min(BATCH);
                let resumed = BATCH.saturating_sub(height).min(waiting.len());
                height -= fresh;
                for (parent, &place) in parents.iter_mut().zip(&waiting[..resumed]) {
                    *parent = fringe[place as usize];
                }
                waiting = &waiting[resumed..];
                parents[resumed..resumed + fresh].copy_from_slice(&stack[height..height + fresh]);
                let count = Self::expand(&parents[..resumed + fresh], exits, bound, children);
                let kept = self.within_bound(&parents, children, count)?;
                if next_fringe.len() < MOST_FRINGE {
                    let beyond = members(((1 << count) - 1) & !kept);
                    let unfinished = beyond.fold(0u32, |set, child| set | 1 << children.parent(child));
                    next_fringe.extend(members(unfinished).map(|parent| parents[parent]));
                }
                if stack.len() < height + count {
                    stack.resize(2 * (height + count), root);
                }
                nodes += count as u64;
                for child in members(kept) {
                    if children.estimates[0][child] == 0 {
                        probe.spend(nodes);
                        return Ok(End::Solved(Solution::of_length(bound.into())));
                    }
                    self.grow(&parents, children, child, probe.pruning, &mut stack[height]);
                    // With room to spare, a resumed node's child was within the last bound too.
                    let estimate = children.estimates[0][child].max(children.estimates[1][child]);
                    let is_new = (children.parent(child) >= resumed) | (estimate == children.room[child]);
                    height += usize::from(is_new);
                }
                if nodes >= Probe::CHECK_EVERY && !probe.spend(std::mem::take(&mut nodes)) {
                    return Ok(End::Spent(bound.into()));
                }
            }
            bound += 2;
        }
        probe.spend(nodes);
        Ok(End::Spent(bound.into()))
    }
}

impl Prober for Patterns {
    fn estimate(&self, board: &Board) -> Result<u32> {
        Ok(self.root(board)?.estimate().into())
    }

    fn head_start(&self, board: &Board, probe: &Probe) -> Result<End> {
        let root = self.root(board)?;
        if root.estimate() == 0 {
            return Ok(End::Solved(Solution::of_length(0)));
        }
        Scratch::with(self.shape, probe.order, |room| {
            Cpu::detect().tuned(
                #[inline(always)]
                || self.passes_from_fringe(root, probe, room),
            )
        })
    }

    fn probe(&self, board: &Board, probe: &Probe) -> Result<Found> {
        let root = Node { history: probe.history, ..self.root(board)? };
        if u32::from(root.estimate()) > probe.bound {
            return Ok(Found::default());
        }
        if root.estimates[0] == 0 {
            return Ok(Found { ways: 1, ..Found::default() });
        }
        let (Found { ways, deepest, .. }, path) = Scratch::with(self.shape, probe.order, |room| {
            Cpu::detect().tuned(
                #[inline(always)]
                || self.pass(root, probe, room),
            )
        })?;
        Ok(Found { deepest, ..probe.found(self, board, ways, path)? })
    }
}
