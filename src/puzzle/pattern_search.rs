//! One bounded depth-first pass over pattern tables.
//!
//! A lookup in a large table waits on memory for longer than a node takes to make. So the pass
//! takes a batch of nodes off its stack, asks for all their children's entries, and only then reads
//! them. The stack stays in alphabetical order, with the first on top.

use super::board::Board;
use super::deepen::{Aim, Found, Probe, Prober};
use super::patterns::{MAX_PARTS, Patterns};
use crate::direction::Direction;
use crate::error::Result;
use crate::vector::Cpu;

const BATCH: usize = 24;
/// A node remembers only its first moves. The rest is found again, from so deep that it is cheap.
const REMEMBERED: usize = 32;

/// Where a part's tiles stand.
#[derive(Clone, Copy, Default)]
struct Standing {
    /// Their names in reading order, 3 bits each.
    order: u32,
    placing: u16,
    value: u8,
}

impl Standing {
    /// After the tile `name` goes from one cell to another. The value is left to look up.
    #[inline(always)]
    fn moved(self, name: u8, from: u8, to: u8) -> Self {
        let others = self.placing ^ 1 << from;
        let below = |cell: u8| 3 * (others & ((1 << cell) - 1)).count_ones();
        let (old, new) = (below(from), below(to));
        let rest = self.order & ((1 << old) - 1) | self.order >> (old + 3) << old;
        let order = rest & ((1 << new) - 1) | u32::from(name) << new | rest >> new << (new + 3);
        Self { order, placing: others | 1 << to, value: 0 }
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Four bits a cell.
    tiles: u64,
    /// Two bits a move, the first lowest.
    path: u64,
    standings: [[Standing; MAX_PARTS]; 2],
    estimates: [u8; 2],
    depth: u8,
    blank: u8,
    /// The last move, or 4 at the root.
    last: u8,
}

/// A move that is being judged.
#[derive(Clone, Copy, Default)]
struct Child {
    standings: [Standing; 2],
    entry: u32,
    estimates: [u8; 2],
    parent: u8,
    direction: u8,
    /// The cell the tile leaves.
    from: u8,
    tile: u8,
}

/// The moves from a cell after a last move: how many, then each one's direction and cell.
type Exits = (u8, [(u8, u8); 4]);

impl Patterns {
    fn root(&self, board: &Board) -> Result<Node> {
        let tiles = board.tiles().iter().rev().fold(0, |all, &tile| all << 4 | u64::from(tile));
        let mut node = Node { tiles, blank: board.blank() as u8, last: 4, ..Node::default() };
        for ((view, standings), estimate) in self.views.iter().zip(&mut node.standings).zip(&mut node.estimates) {
            for cell in (0..self.shape.cells()).rev() {
                // Mirroring twice changes nothing, so this is also the cell that appears here.
                let tile = board.tiles()[usize::from(view.cells[cell])];
                if tile != 0 {
                    let (part, name) = view.tiles[usize::from(tile)];
                    let standing = &mut standings[usize::from(part)];
                    standing.order = standing.order << 3 | u32::from(name);
                    standing.placing |= 1 << cell;
                }
            }
            for (part, standing) in self.parts.iter().zip(standings) {
                let (entry, floor) = part.locate(standing.placing, standing.order);
                standing.value = floor + 2 * self.table.entries().nibble(entry)?;
                *estimate += standing.value;
            }
        }
        Ok(node)
    }

    /// Each cell's moves in reverse `order`, less the one that undoes the last.
    fn exits(&self, order: [Direction; 4]) -> [[Exits; 5]; 16] {
        let mut exits = [[Exits::default(); 5]; 16];
        for (cell, exits) in exits.iter_mut().enumerate().take(self.shape.cells()) {
            for direction in order.into_iter().rev() {
                let Some(to) = self.shape.neighbour(cell, direction) else { continue };
                for (_, (count, moves)) in
                    exits.iter_mut().enumerate().filter(|(last, _)| *last != direction.opposite() as usize)
                {
                    moves[usize::from(*count)] = (direction as u8, to as u8);
                    *count += 1;
                }
            }
        }
        exits
    }

    /// Keeps the children that one view leaves within `bound`, and returns how many they are.
    #[inline(always)]
    fn judge<const VIEW: usize>(&self, parents: &[Node; BATCH], children: &mut [Child], bound: u8) -> Result<usize> {
        let (view, entries) = (&self.views[VIEW], self.table.entries());
        for child in children.iter_mut() {
            let parent = &parents[usize::from(child.parent)];
            let (part, name) = view.tiles[usize::from(child.tile & 15)];
            let before = parent.standings[VIEW][usize::from(part)];
            let mut after = before.moved(
                name,
                view.cells[usize::from(child.from & 15)],
                view.cells[usize::from(parent.blank & 15)],
            );
            let (entry, floor) = self.parts[usize::from(part)].locate(after.placing, after.order);
            entries.prefetch_nibble(entry);
            after.value = floor;
            child.standings[VIEW] = after;
            child.estimates[VIEW] = parent.estimates[VIEW] - before.value + floor;
            child.entry = entry as u32;
        }
        let mut kept = 0;
        for index in 0..children.len() {
            let mut child = children[index];
            let extra = 2 * entries.nibble(child.entry as usize)?;
            child.standings[VIEW].value += extra;
            child.estimates[VIEW] += extra;
            children[kept] = child;
            kept += usize::from(child.estimates[VIEW] < bound - parents[usize::from(child.parent)].depth);
        }
        Ok(kept)
    }

    #[inline(always)]
    fn grow(&self, parent: &Node, child: &Child, node: &mut Node) {
        *node = *parent;
        node.tiles ^= u64::from(child.tile) << (4 * child.from) | u64::from(child.tile) << (4 * parent.blank);
        node.path |= u64::from(child.direction).unbounded_shl(2 * u32::from(parent.depth));
        for ((view, standings), standing) in self.views.iter().zip(&mut node.standings).zip(child.standings) {
            standings[usize::from(view.tiles[usize::from(child.tile & 15)].0)] = standing;
        }
        (node.estimates, node.depth, node.blank, node.last) =
            (child.estimates, parent.depth + 1, child.from, child.direction);
    }

    /// Returns the number of solutions met, and the path of the first.
    #[inline(always)]
    fn pass(&self, root: Node, probe: &Probe) -> Result<(u64, u64)> {
        let (exits, bound) = (self.exits(probe.order), probe.bound.min(255) as u8);
        let (mut stack, mut height) = (vec![root; 4 * BATCH], 1);
        let mut parents = [root; BATCH];
        let mut children = [Child::default(); 4 * BATCH];
        let (mut ways, mut first, mut nodes) = (0, 0, 0);
        while height > 0 {
            let taken = height.min(BATCH);
            height -= taken;
            parents[..taken].copy_from_slice(&stack[height..height + taken]);
            let mut count = 0;
            for (index, parent) in parents[..taken].iter().enumerate() {
                let (moves, exits) = &exits[usize::from(parent.blank & 15)][usize::from(parent.last)];
                // All four are written, to spare a branch; the next parent overwrites the surplus.
                for (child, &(direction, from)) in children[count..count + 4].iter_mut().zip(exits) {
                    (child.parent, child.direction, child.from) = (index as u8, direction, from);
                    child.tile = (parent.tiles >> (4 * from) & 15) as u8;
                }
                count += usize::from(*moves);
            }
            nodes += count as u64;
            count = self.judge::<0>(&parents, &mut children[..count], bound)?;
            if self.views.len() > 1 {
                count = self.judge::<1>(&parents, &mut children[..count], bound)?;
            }
            if stack.len() < height + count {
                stack.resize(2 * (height + count), root);
            }
            for child in &children[..count] {
                self.grow(&parents[usize::from(child.parent)], child, &mut stack[height]);
                if child.estimates[0] > 0 {
                    height += 1;
                    continue;
                }
                // Whatever is found later lies higher on the stack, and so comes first.
                (ways, first) = (ways + 1, stack[height].path);
                match probe.aim {
                    Aim::Any => {
                        probe.spend(nodes);
                        return Ok((ways, first));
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
        Ok((ways, first))
    }
}

impl Prober for Patterns {
    fn estimate(&self, board: &Board) -> Result<u32> {
        let [plain, mirrored] = self.root(board)?.estimates;
        Ok(plain.max(mirrored).into())
    }

    fn probe(&self, board: &Board, probe: &Probe) -> Result<Found> {
        let mut root = self.root(board)?;
        root.last = probe.last.map_or(4, |last| last as u8);
        if root.estimates.iter().any(|&estimate| u32::from(estimate) > probe.bound) {
            return Ok(Found::default());
        }
        if root.estimates[0] == 0 {
            return Ok(Found { ways: 1, moves: Vec::new() });
        }
        let (ways, path) = Cpu::detect().tuned(
            #[inline(always)]
            || self.pass(root, probe),
        )?;
        let mut moves = Vec::new();
        if ways > 0 && probe.aim == Aim::First {
            let known = REMEMBERED.min(probe.bound as usize);
            moves.extend((0..known).map(|step| Direction::ALL[(path >> (2 * step) & 3) as usize]));
            let deeper = board.after(&moves).ok_or_else(|| self.table.fault("it led to an illegal move"))?;
            moves.extend(self.probe(&deeper, &probe.after(&moves))?.moves);
        }
        Ok(Found { ways, moves })
    }
}
