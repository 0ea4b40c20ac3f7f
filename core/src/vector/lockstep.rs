//! Searches 32 mazes of up to 16x16 cells at once, with no branch that depends on one of them.
//!
//! A 16-bit lane is one row of one maze, and a vector holds the same row of many mazes. So a step up
//! or down needs no shuffle, only the neighbouring vector. The compiler vectorises these plain loops.
//!
//! ```text
//!          maze 0  maze 1  maze 2
//! row 0    0110..  1111..  1001..
//! row 1    0100..  1011..  1101..
//! ```

use super::Cpu;
use super::small_maze::{Cells, SIDE};

pub(crate) const MAZES: usize = 32;
/// Steps between two looks at whether all are finished.
const STRIDE: usize = 4;

type Lanes = [u16; MAZES];

#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Lockstep {
    open: [Lanes; SIDE],
    reached: [Lanes; SIDE],
    goals: [Lanes; SIDE],
    count: usize,
}

impl Lockstep {
    /// Adds a maze, whose start and goal may be walls. Returns whether that fills the last lane.
    #[inline(always)]
    pub fn push(&mut self, open: &Cells, [from, to]: [u8; 2]) -> bool {
        let lane = self.count % MAZES;
        for (row, &cells) in self.open.iter_mut().zip(open.as_chunks().0) {
            row[lane] = u16::from_le_bytes(cells);
        }
        let row = usize::from(from) / SIDE;
        self.reached[row][lane] = 1 << (from % 16) & self.open[row][lane];
        self.goals[usize::from(to) / SIDE][lane] = 1 << (to % 16);
        self.count += 1;
        self.count == MAZES
    }

    /// The distances of the mazes that were added, which it forgets.
    #[inline(always)]
    pub fn finish(&mut self, cpu: Cpu) -> impl ExactSizeIterator<Item = Option<u32>> + Clone + use<> {
        let count = std::mem::take(&mut self.count);
        let distances = if count == 0 { [0; MAZES] } else { self.distances(cpu) };
        (0..count).map(move |lane| Some(distances[lane % MAZES]).filter(|&found| found != u16::MAX).map(u32::from))
    }

    fn distances(&mut self, cpu: Cpu) -> Lanes {
        cpu.widened(
            #[inline(always)]
            || {
                let distances = self.search();
                (self.reached, self.goals) = Default::default();
                distances
            },
        )
    }

    #[inline(always)]
    fn search(&mut self) -> Lanes {
        let mut distances = [0; MAZES];
        loop {
            for _ in 1..STRIDE {
                self.step(&mut distances);
            }
            let (arrived, grown) = self.step(&mut distances);
            if each(|lane| if arrived[lane] == 0 { grown[lane] } else { 0 }).iter().fold(0, |any, lane| any | lane) == 0
            {
                return each(|lane| if arrived[lane] == 0 { u16::MAX } else { distances[lane] });
            }
        }
    }

    /// Counts a move for each maze that has not arrived, and makes it. Returns which had arrived and
    /// which have grown, as lanes that are not 0.
    #[inline(always)]
    fn step(&mut self, distances: &mut Lanes) -> (Lanes, Lanes) {
        let mut arrived = [0; MAZES];
        let mut grown = [0; MAZES];
        let mut above = [0; MAZES];
        for row in 0..SIDE {
            let here = self.reached[row];
            let below = self.reached.get(row + 1).copied().unwrap_or_default();
            let near = |lane: usize| here[lane] | here[lane] << 1 | here[lane] >> 1 | above[lane] | below[lane];
            let next = each(|lane| near(lane) & self.open[row][lane]);
            arrived = each(|lane| arrived[lane] | here[lane] & self.goals[row][lane]);
            grown = each(|lane| grown[lane] | next[lane] ^ here[lane]);
            self.reached[row] = next;
            above = here;
        }
        *distances = each(|lane| distances[lane] + u16::from(arrived[lane] == 0));
        (arrived, grown)
    }
}

#[inline(always)]
fn each(value: impl Fn(usize) -> u16) -> Lanes {
    let mut lanes = [0; MAZES];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane);
    }
    lanes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::vector::small_maze::{contains, distance};

    #[test]
    fn many_at_once_agree_with_one_at_a_time() {
        let mut random = Random::new(1);
        let mut lockstep = Lockstep::default();
        for (round, cpu) in Cpu::all().into_iter().cycle().take(400).enumerate() {
            let mut expected = Vec::new();
            for _ in 0..=round % MAZES {
                let open: Cells = std::array::from_fn(|_| (random.below(256) | random.below(256)) as u8);
                let [from, to] = [0; 2].map(|_| random.below(256) as u8);
                let are_open = contains(&open, from) && contains(&open, to);
                expected.push(distance(cpu, &open, from, to).filter(|_| are_open));
                lockstep.push(&open, [from, to]);
            }
            assert_eq!(lockstep.finish(cpu).collect::<Vec<_>>(), expected);
        }
    }
}
