//! One bounded depth-first pass over pattern tables.
//!
//! A lookup in a large table waits on memory for longer than a node takes to make. So the pass
//! takes a batch of nodes off its stack, asks for all their children's entries, and only then reads
//! them. The stack stays in alphabetical order, with the first on top.

use super::ida::{Aim, Found, Probe, Prober};
use super::pruning::{History, Pruning};
use crate::bits::members;
use crate::direction::Direction;
use crate::error::Result;
use crate::puzzle::board::Board;
use crate::puzzle::tables::patterns::{MAX_PARTS, Patterns};
use crate::vector::Cpu;

/// A parent has at most three children, but for the root, which comes alone.
const BATCH: usize = 20;

/// A set of children is one word.
const CHILDREN: usize = 64;

/// Where a part's tiles stand. From the lowest bit: their names in reading order, 3 bits each; at
/// 32 the cells they occupy; at 48 the part's value. It is one word, since a load that spans several
/// recent stores stalls.
#[derive(Clone, Copy, Default)]
struct Standing(u64);

impl Standing {
    #[inline(always)]
    fn new(order: u32, placing: u16, value: u8) -> Self {
        Self(u64::from(order) | u64::from(placing) << 32 | u64::from(value) << 48)
    }

    #[inline(always)]
    fn value(self) -> u8 {
        (self.0 >> 48) as u8
    }

    /// The order and the placing after the tile `name` goes from one cell to another.
    #[inline(always)]
    fn moved(self, name: u8, from: u8, to: u8) -> (u32, u16) {
        let (order, others) = (self.0 as u32, (self.0 >> 32) as u32 ^ 1 << from);
        let below = |cell: u8| 3 * (others & ((1 << cell) - 1)).count_ones();
        let (old, new) = (below(from), below(to));
        let rest = order & ((1 << old) - 1) | order >> 3 >> old << old;
        (rest & ((1 << new) - 1) | (rest >> new << 3 | u32::from(name)) << new, (others | 1 << to) as u16)
    }
}

#[derive(Clone, Copy)]
struct Node {
    standings: [[Standing; MAX_PARTS]; 2],
    /// Four bits a cell.
    tiles: u64,
    /// Two bits a move, the first lowest.
    path: u64,
    estimates: [u8; 2],
    depth: u8,
    blank: u8,
    history: History,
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

/// The moves from a cell that a history allows: how many, then each one's letter and cell as they
/// stand in `Children::moves`.
type Exits = (u32, [u32; 4]);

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
            let mut places = [(0, 0); MAX_PARTS];
            for cell in (0..self.shape.cells()).rev() {
                // Mirroring twice changes nothing, so this is also the cell that appears here.
                let tile = board.tiles()[usize::from(view.cells[cell])];
                if tile != 0 {
                    let (part, name) = view.tiles[usize::from(tile)];
                    let (order, placing) = &mut places[usize::from(part)];
                    (*order, *placing) = (*order << 3 | u32::from(name), *placing | 1 << cell);
                }
            }
            for ((part, standing), (order, placing)) in self.parts.iter().zip(standings).zip(places) {
                let (entry, floor) = part.locate(placing, order);
                *standing = Standing::new(order, placing, floor + 2 * self.table.entries().nibble(entry)?);
                *estimate += standing.value();
            }
        }
        Ok(node)
    }

    /// Each cell's moves in reverse `order`, for each set of letters that may be allowed.
    fn exits(&self, order: [Direction; 4]) -> [[Exits; 16]; 16] {
        let mut exits = [[Exits::default(); 16]; 16];
        for (cell, exits) in exits.iter_mut().enumerate().take(self.shape.cells()) {
            for (letter, direction) in order.into_iter().enumerate().rev() {
                let Some(to) = self.shape.neighbour(cell, direction) else { continue };
                for (_, (count, moves)) in
                    exits.iter_mut().enumerate().filter(|(allowed, _)| allowed >> letter & 1 == 1)
                {
                    moves[*count as usize] = u32::from_le_bytes([0, letter as u8, to as u8, 0]);
                    *count += 1;
                }
            }
        }
        exits
    }

    /// Those of a set of children that one view leaves within the bound.
    #[inline(always)]
    fn judge<const VIEW: usize>(&self, parents: &[Node], children: &mut Children, set: u64) -> Result<u64> {
        let (view, parts, entries) = (&self.views[VIEW], &self.parts[..], self.table.entries());
        for child in members(set) {
            let [parent, _, from, tile] = children.moves[child].to_le_bytes().map(usize::from);
            let (parent, (part, name)) = (&parents[parent], view.tiles[tile % 16]);
            let before = parent.standings[VIEW][usize::from(part)];
            let see = |cell: usize| if VIEW == 0 { cell as u8 % 16 } else { view.cells[cell % 16] % 16 };
            let (order, placing) = before.moved(name, see(from), see(parent.blank.into()));
            let (entry, floor) = parts[usize::from(part)].locate(placing, order);
            entries.prefetch_nibble(entry);
            children.entries[child] = entry as u32;
            children.standings[VIEW][child] = Standing::new(order, placing, floor);
            children.estimates[VIEW][child] = parent.estimates[VIEW] - before.value() + floor;
        }
        let mut kept = 0;
        for child in members(set) {
            let extra = 2 * entries.nibble(children.entries[child] as usize)?;
            children.standings[VIEW][child].0 += Standing::new(0, 0, extra).0;
            children.estimates[VIEW][child] += extra;
            kept |= u64::from(children.estimates[VIEW][child] <= children.room[child]) << child;
        }
        Ok(kept)
    }

    #[inline(always)]
    fn expand(parents: &[Node], exits: &[[Exits; 16]; 16], bound: u8, children: &mut Children) -> usize {
        let mut count = 0;
        for (index, parent) in parents.iter().enumerate() {
            let (moves, exits) = &exits[usize::from(parent.blank % 16)][parent.history.allowed()];
            // All four are written, to spare a branch; the next parent overwrites the surplus.
            let tile = |exit: u32| ((parent.tiles >> (exit >> 14 & 60)) as u32 & 15) << 24;
            children.moves[count..count + 4].copy_from_slice(&exits.map(|exit| exit | tile(exit) | index as u32));
            children.room[count..count + 4].fill(bound - parent.depth - 1);
            count += *moves as usize;
        }
        count
    }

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
        (node.depth, node.blank, node.history) = (parent.depth + 1, from, pruning.after(parent.history, letter.into()));
    }

    /// Returns the number of solutions met, and the path of the first.
    #[inline(always)]
    fn pass(&self, root: Node, probe: &Probe) -> Result<(u64, u64)> {
        let (exits, bound) = (self.exits(probe.order), probe.bound.min(255) as u8);
        let (mut stack, mut height, mut parents) = (vec![root; CHILDREN], 1, [root; BATCH]);
        let (words, bytes) = ([0; CHILDREN], [0; CHILDREN]);
        let standings = [[Standing::default(); CHILDREN]; 2];
        let mut children = Children { moves: words, entries: words, standings, estimates: [bytes; 2], room: bytes };
        let (mut ways, mut first, mut nodes) = (0, 0, 0);
        while height > 0 {
            let taken = height.min(BATCH);
            height -= taken;
            parents[..taken].copy_from_slice(&stack[height..height + taken]);
            let count = Self::expand(&parents[..taken], &exits, bound, &mut children);
            nodes += count as u64;
            let mut kept = self.judge::<0>(&parents, &mut children, (1 << count) - 1)?;
            if self.views.len() > 1 {
                kept = self.judge::<1>(&parents, &mut children, kept)?;
            }
            if stack.len() < height + count {
                stack.resize(2 * (height + count), root);
            }
            for child in members(kept) {
                self.grow(&parents, &children, child, probe.pruning, &mut stack[height]);
                if children.estimates[0][child] > 0 {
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
        let root = Node { history: probe.history, ..self.root(board)? };
        if root.estimates.iter().any(|&estimate| u32::from(estimate) > probe.bound) {
            return Ok(Found::default());
        }
        if root.estimates[0] == 0 {
            return Ok(Found { ways: 1, ..Found::default() });
        }
        let (ways, path) = Cpu::detect().tuned(
            #[inline(always)]
            || self.pass(root, probe),
        )?;
        probe.found(self, board, ways, path)
    }
}
