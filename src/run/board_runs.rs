//! Regular runs of boards: the reader lays them out flat, the solver fills blocks of distances,
//! and a writer takes the blocks.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::checking::check;
use super::puzzle_job::PuzzleJob;
use crate::batch::{LineStream, Output, Tally};
use crate::error::Result;
use crate::format::answers::{Field, Outcome, Place};
use crate::format::boards::{BoardReader, Regular};
use crate::format::reader::{Joint, Row, Taken};
use crate::format::window::split_line;
use crate::judge::{Boards, Verdict};
use crate::memory::reserve;
use crate::puzzle::{Board, Lookups, Shape, Solver};
use crate::solution::{Solution, Wants};
use crate::vector::Cpu;
use crate::vector::boards::{BLOCKS, Block, EIGHT_BOARDS, LANES, LINES, UNSOLVABLE, count_unsolvable, print};

/// A line of up to 55 bytes and its length. With the lock's state, it fills one cache line.
#[derive(Default)]
#[repr(align(64))]
struct Slot(OnceLock<Option<([u8; 55], u8)>>);

/// What follows each row, kept once it has been made.
struct LineCache {
    /// For fields that follow from the distance, and for unsolvable boards.
    by_distance: Box<[Slot]>,
    /// For other fields of 3x3 boards. Each part is made on its first use, by whichever thread.
    by_entry: Box<[OnceLock<Box<[Slot]>>]>,
}

/// Entries in one part.
const PART: usize = 1 << 12;

/// A cache for each way of joining fields to rows.
#[derive(Default)]
pub(super) struct LineCaches(Mutex<Vec<(Option<Joint>, Arc<LineCache>)>>);

fn slots(count: usize) -> Box<[Slot]> {
    (0..count).map(|_| Slot::default()).collect()
}

impl LineCaches {
    fn get(&self, joint: Option<Joint>) -> Arc<LineCache> {
        let mut caches = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cache)) = caches.iter().find(|(other, _)| *other == joint) {
            return cache.clone();
        }
        let cache = Arc::new(LineCache {
            by_distance: slots(256),
            by_entry: (0..EIGHT_BOARDS.div_ceil(PART)).map(|_| OnceLock::new()).collect(),
        });
        caches.push((joint, cache.clone()));
        cache
    }
}

/// Up to 512 records that have been looked up.
struct Run<'a> {
    regular: &'a Regular,
    solver: &'a Solver,
    text: &'a [u8],
    blocks: &'a [Block],
}

impl Run<'_> {
    /// Each record's distance and entry.
    #[inline(always)]
    fn lanes(&self) -> impl Iterator<Item = (u8, usize)> {
        (0..self.blocks.len() * LANES).map(|index| {
            let (block, lane) = (&self.blocks[index / LANES], index % LANES);
            (block.distances[lane], block.entries[lane] as usize)
        })
    }
}

impl PuzzleJob {
    pub(super) fn take_runs(
        &self,
        reader: &mut BoardReader,
        text: &[u8],
        mut claims: Option<&mut LineStream>,
        out: &mut Output,
    ) -> Taken {
        let setup = &self.setup;
        let needs_board = setup.draw || self.effort.is_some() || setup.printer.fields.contains(&Field::Board);
        if !setup.tuning.has_shortcuts || needs_board || (self.settings.pairs && self.wants != Wants::DISTANCE) {
            return Taken::default();
        }
        reader.take_run(text, |regular, most| {
            let mut taken = (0, 0);
            // Whatever fails here fails on the general path too, which reports it with its line.
            let _ = self.take_run(regular, (text, most), claims.as_deref_mut(), &mut taken, out);
            taken
        })
    }

    /// Counts the records and the bytes that it answers in `taken`.
    fn take_run(
        &self,
        regular: &mut Regular,
        (text, most): (&[u8], u64),
        mut claims: Option<&mut LineStream>,
        taken: &mut (u64, usize),
        out: &mut Output,
    ) -> Result<()> {
        let (solver, cpu, mut blocks) =
            (self.solver(regular.shape)?, self.setup.tuning.cpu, [Block::default(); BLOCKS]);
        let mut pairs = self
            .settings
            .pairs
            .then(|| (solver.pair_lookups(), vec![[[0; 16]; 2]; BLOCKS * LANES], regular.template.clone()));
        let lookups = if pairs.is_some() { None } else { solver.lookups(&regular.template)? };
        loop {
            let text = &text[taken.1..];
            let (boards, count) = regular.lay_out(cpu, text, most - taken.0);
            let filled = match (&lookups, &mut pairs) {
                (Some(lookups), _) => lookups.fill(boards, &mut blocks[..count / LANES]),
                (_, Some((lookups, pairs, template))) => {
                    let count = template.extract_pairs(cpu, boards, &mut pairs[..count]);
                    lookups.fill(&pairs[..count], &mut blocks)
                }
                (None, None) => 0,
            };
            let (run, before) = (Run { regular, solver, text, blocks: &blocks[..filled] }, out.text.len());
            let mut written = filled * LANES;
            if let Some(claims) = claims.as_deref_mut() {
                written = self.check_run(&run, claims, out);
            } else if self.setup.is_plain() && regular.joint.is_none() {
                print(cpu, run.blocks, lookups.as_ref().is_some_and(Lookups::are_short), &mut out.text);
            } else if filled > 0 {
                self.print_run(&run, lookups.as_ref(), &mut out.text).inspect_err(|_| out.text.truncate(before))?;
            }
            count_run(cpu, &run, written, self.setup.stats, &mut out.tally);
            *taken = (taken.0 + written as u64, taken.1 + regular.end(written));
            if written < BLOCKS * LANES {
                return Ok(());
            }
        }
    }

    fn print_run(&self, run: &Run, lookups: Option<&Lookups>, out: &mut Vec<u8>) -> Result<()> {
        /// Rows up to this long are copied as a whole of this length.
        const SHORT_ROW: usize = 64;
        let (joint, cut_off) = run.regular.joint.unzip();
        let (cache, mut solution) = (self.lines.get(joint), Solution::default());
        // Its one byte tells the printer that an object is not empty, and is dropped again.
        let row = joint.map(|joint| Row { text: vec![b'0'], joint });
        let lookups = lookups.filter(|_| self.wants != Wants::DISTANCE);
        let slot = |(distance, entry): (u8, usize)| match lookups {
            Some(_) if distance != UNSOLVABLE => (run.regular.shape == Shape::EIGHT)
                .then(|| &cache.by_entry[entry / PART].get_or_init(|| slots(PART))[entry % PART]),
            _ => Some(&cache.by_distance[usize::from(distance)]),
        };
        if lookups.is_some() {
            run.lanes().filter_map(slot).for_each(|slot| crate::vector::prefetch(std::slice::from_ref(slot), 0));
        }
        reserve(out, out.len() + run.regular.end(run.blocks.len() * LANES))?;
        let mut next_row = 0;
        for (index, (distance, entry)) in run.lanes().enumerate() {
            if let Some(cut_off) = cut_off {
                let start = std::mem::replace(&mut next_row, run.regular.end(index + 1));
                let end = next_row - cut_off;
                match run.text[start..].first_chunk::<SHORT_ROW>().filter(|_| end - start <= SHORT_ROW) {
                    Some(whole) => push_front(whole, end - start, out),
                    None => out.extend_from_slice(&run.text[start..end]),
                }
            }
            let (slot, start) = (slot((distance, entry)), out.len());
            if let Some(Some((bytes, length))) = slot.and_then(|slot| slot.0.get()) {
                push_front(bytes, (*length).into(), out);
                continue;
            }
            solution.distance = distance.into();
            if let Some(lookups) = lookups.filter(|_| distance != UNSOLVABLE) {
                run.solver.solve_entry(lookups, entry, self.wants, &mut solution)?;
            }
            let outcome = if distance == UNSOLVABLE { Outcome::Unsolvable } else { Outcome::Solved(&solution) };
            self.setup.printer.print(Place { row: row.as_ref(), ..Place::default() }, outcome.into(), out)?;
            out.drain(start..start + usize::from(row.is_some()));
            let line = || {
                let mut bytes = [0; 55];
                bytes.get_mut(..out.len() - start)?.copy_from_slice(&out[start..]);
                Some((bytes, (out.len() - start) as u8))
            };
            slot.map(|slot| slot.0.get_or_init(line));
        }
        Ok(())
    }

    /// Judges records for as long as `claims` has whole lines at hand, and returns how many.
    fn check_run(&self, run: &Run, claims: &mut LineStream, out: &mut Output) -> usize {
        let (text, template) = (claims.text(), &run.regular.template);
        let (mut at, mut count, mut plainly_right) = (0, 0, 0);
        for (distance, _) in run.lanes() {
            let (line, length) = (u32::from_le_bytes(LINES[usize::from(distance)]), LINES[usize::from(distance)][3]);
            let is_right = |found: &[u8; 4]| (u32::from_le_bytes(*found) ^ line) << (32 - 8 * length) == 0;
            if !self.setup.printer.json && text[at..].first_chunk().is_some_and(is_right) {
                out.text.extend_from_slice(b"ok\n");
                (at, count, plainly_right) = (at + usize::from(length), count + 1, plainly_right + 1);
                continue;
            }
            let Some((length, next)) =
                split_line(&text[at..], 0, false).filter(|(length, _)| *length < u16::MAX.into())
            else {
                break;
            };
            let mut tiles = template.tiles(&run.regular.laid_out(run.text)[count * template.stride()..]);
            let mut board =
                || Board::trusted(run.regular.shape, tiles.by_ref().take(run.regular.shape.cells()).collect());
            let (start, goal, solution) =
                (board(), self.settings.pairs.then(board), Solution::of_length(distance.into()));
            let outcome = if distance == UNSOLVABLE { Outcome::Unsolvable } else { Outcome::Solved(&solution) };
            let course = Boards { start: &start, goal: goal.as_ref().unwrap_or(run.solver.goal()) };
            check(&self.setup, &course, outcome, [Some(&text[at..at + length])].into_iter(), out);
            (at, count) = (at + next, count + 1);
        }
        out.tally.judged(0, Verdict::Ok, plainly_right);
        claims.consume(at, count as u64);
        count
    }
}

/// A copy of fixed length is a few vector moves; one of the true length is a call.
#[inline(always)]
fn push_front<const N: usize>(bytes: &[u8; N], length: usize, out: &mut Vec<u8>) {
    let end = out.len() + length;
    out.extend_from_slice(bytes);
    out.truncate(end);
}

/// Counts the first `count` records of a run.
fn count_run(cpu: Cpu, run: &Run, count: usize, keeps_distances: bool, tally: &mut Tally) {
    tally.regular += count as u64;
    if keeps_distances || count < run.blocks.len() * LANES {
        let mut histogram = [0; 256];
        run.lanes().take(count).for_each(|(distance, _)| histogram[usize::from(distance)] += 1);
        for (distance, &count) in
            (0..UNSOLVABLE.into()).zip(&histogram).filter(|(_, count)| keeps_distances && **count > 0)
        {
            *tally.distances.entry(distance).or_default() += count;
        }
        tally.unsolvable += histogram[usize::from(UNSOLVABLE)];
        tally.solved += count as u64 - histogram[usize::from(UNSOLVABLE)];
        return;
    }
    let unsolvable = count_unsolvable(cpu, run.blocks);
    (tally.unsolvable, tally.solved) = (tally.unsolvable + unsolvable, tally.solved + count as u64 - unsolvable);
}
