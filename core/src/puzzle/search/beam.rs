//! Beam search (Lowerre, 1976): breadth first, keeping only the most promising boards at each depth.

use crate::moves::Direction;
use crate::puzzle::shape::Shape;
use crate::report::Result;
use crate::system::memory::{reserve, zeroed};
use crate::vector::prefetch;

/// Depths without a new best score after which the beam counts as stuck.
const PATIENCE: u32 = 80;
/// What a candidate needs from memory is asked for so many candidates before it.
const AHEAD: usize = 16;

/// Says which boards are promising.
pub trait Guide {
    type State: Copy;

    fn blank(&self, state: &Self::State) -> u8;

    /// The score, lower being better, and the hash of the board after the blank goes to `from`.
    fn judge(&self, state: &Self::State, from: u8, depth: u32) -> (u32, u64);

    /// Makes a move that was judged so, and returns whether the search is over.
    fn slide(&self, state: &mut Self::State, from: u8, judged: (u32, u64)) -> bool;
}

#[derive(Clone, Copy)]
pub struct Beam<'a> {
    pub width: usize,
    /// Asked now and then; if it says no, the search fails to find anything.
    pub go_on: &'a dyn Fn() -> bool,
}

#[derive(Clone, Copy)]
struct Candidate {
    hash: u64,
    score: u32,
    /// The parent's place in its layer, above two bits for the move.
    link: u32,
}

impl Beam<'_> {
    /// The score of a move that must not be made.
    pub const BARRED: u32 = u32::MAX;
    pub const WIDEST: usize = 1 << 21;

    /// The moves that end the search, from a state that does not. It depends on nothing but its arguments.
    #[inline(always)]
    pub fn search<G: Guide>(self, guide: &G, shape: Shape, start: G::State) -> Result<Option<Vec<Direction>>> {
        let width = self.width.clamp(1, Self::WIDEST);
        let exits = |cell| Direction::ALL.map(|direction| shape.neighbour(cell, direction).map(|to| to as u8));
        let exits: Vec<[Option<u8>; 4]> = (0..shape.cells()).map(exits).collect();
        // Recent boards. Forgetting one only lets the beam hold it twice.
        let mut seen: Vec<u64> = zeroed((4 * width).next_power_of_two().max(1024))?;
        let mut layer = vec![start];
        let mut next = Vec::new();
        let mut trail = Vec::<Vec<u32>>::new();
        let mut candidates = Vec::new();
        let mut scores = Vec::new();
        let mut best = u32::MAX;
        let mut best_depth = 0;
        for depth in 0.. {
            candidates.clear();
            reserve(&mut candidates, 4 * layer.len())?;
            for (index, state) in layer.iter().enumerate() {
                if index % 4096 == 0 && !(self.go_on)() {
                    return Ok(None);
                }
                let back = trail.last().map_or(4, |links| 3 - links[index] as usize % 4);
                for (letter, exit) in exits[usize::from(guide.blank(state))].into_iter().enumerate() {
                    let Some(from) = exit.filter(|_| letter != back) else { continue };
                    let (score, hash) = guide.judge(state, from, depth);
                    candidates.push(Candidate { hash, score, link: (4 * index + letter) as u32 });
                }
            }
            scores.clear();
            reserve(&mut scores, candidates.len())?;
            scores.extend(candidates.iter().map(|candidate| candidate.score));
            let least = scores.iter().copied().min().unwrap_or(Self::BARRED);
            if least < best {
                best = least;
                best_depth = depth;
            } else if least == Self::BARRED || depth > best_depth + PATIENCE {
                break;
            }
            let kept = width.min(scores.len());
            let (better, &mut worst, _) = scores.select_nth_unstable(kept - 1);
            let mut ties =
                if worst == Self::BARRED { 0 } else { kept - better.iter().filter(|&&score| score < worst).count() };
            let mut links = Vec::new();
            reserve(&mut links, kept)?;
            next.clear();
            reserve(&mut next, kept)?;
            keep_up_to(&mut candidates, worst);
            let last_slot = seen.len() - 1;
            let slot_of = |hash: u64| (hash >> 32) as usize & last_slot;
            for (place, &Candidate { hash, score, link }) in candidates.iter().enumerate() {
                if let Some(later) = candidates.get(place + AHEAD) {
                    prefetch(&seen, slot_of(later.hash));
                    prefetch(&layer, later.link as usize / 4);
                }
                let slot = slot_of(hash);
                if (score == worst && ties == 0) || std::mem::replace(&mut seen[slot], hash) == hash {
                    continue;
                }
                ties -= usize::from(score == worst);
                let parent = &layer[link as usize / 4];
                let from = exits[usize::from(guide.blank(parent))][link as usize % 4].unwrap_or_default();
                links.push(link);
                next.push(*parent);
                if guide.slide(&mut next[links.len() - 1], from, (score, hash)) {
                    return Ok(Some(retrace(&trail, link)));
                }
            }
            trail.push(links);
            std::mem::swap(&mut layer, &mut next);
        }
        Ok(None)
    }
}

/// Drops the candidates whose score is above `worst`, with no branch on one.
#[inline(always)]
fn keep_up_to(candidates: &mut Vec<Candidate>, worst: u32) {
    let mut kept = 0;
    for place in 0..candidates.len() {
        let candidate = candidates[place];
        candidates[kept] = candidate;
        kept += usize::from(candidate.score <= worst);
    }
    candidates.truncate(kept);
}

fn retrace(trail: &[Vec<u32>], last: u32) -> Vec<Direction> {
    let mut links = vec![last];
    for layer in trail.iter().rev() {
        links.push(layer[links[links.len() - 1] as usize / 4]);
    }
    links.into_iter().rev().map(|link| Direction::ALL[link as usize % 4]).collect()
}
