//! Answers regular runs of 3x3 boards on the vector path.

use std::sync::OnceLock;

use super::options::Display;
use crate::batch::{Output, Tally};
use crate::format::answers::{Field, Outcome, Place, Subject};
use crate::format::boards::BoardReader;
use crate::format::reader::Taken;
use crate::puzzle::{Frame, Shelf};
use crate::solution::Solution;
use crate::vector::boards::{BOARDS, Block, LANES, Lookup, UNSOLVABLE, print};

/// A line of up to 55 bytes and its length. With the lock's state, it fills one cache line.
type Line = Option<([u8; 55], u8)>;

#[derive(Default)]
pub(super) struct Eight {
    /// For other fields than the distance, each board's line is kept once it has been made. The last
    /// is that of an unsolvable board.
    lines: OnceLock<Box<[Slot]>>,
}

#[derive(Default)]
#[repr(align(64))]
struct Slot(OnceLock<Line>);

impl Eight {
    /// Returns `None` if the fields need more than a board's entry.
    pub fn take(
        &self,
        display: &Display,
        shelf: &Shelf,
        frame: &Frame,
        reader: &mut BoardReader,
        text: &[u8],
        out: &mut Output,
    ) -> Option<Taken> {
        if display.draw || display.printer.fields.contains(&Field::Board) {
            return None;
        }
        let full = shelf.full(frame)?.full().filter(|full| full.table.header().width == 4)?;
        let lookup = Lookup {
            entries: full.table.checked_entries().ok()?.first_chunk()?,
            cells: frame.cells[..].try_into().ok()?,
            names: std::array::from_fn(|tile| frame.names.get(tile).copied().unwrap_or(0)),
            odd: std::array::from_fn(|cell| u8::from(full.is_odd.get(cell) == Some(&true))),
        };
        let (cpu, start) = (display.tuning.cpu, out.text.len());
        let mut counts = Counts::new(display.stats);
        let mut is_sound = true;
        let taken = if display.is_plain() {
            reader.take(
                cpu,
                &lookup,
                text,
                #[inline(always)]
                |block| {
                    counts.add(block);
                    print(cpu, &block.distances, &mut out.text);
                },
            )
        } else {
            let lines = self.lines.get_or_init(|| (0..=BOARDS).map(|_| Slot::default()).collect());
            let write = |entry: usize, text: &mut Vec<u8>| {
                let solution: Option<Solution> =
                    if entry < BOARDS { Some(full.solve_at(entry, frame, display.wants).ok()?) } else { None };
                display.printer.print(
                    Place::default(),
                    Subject::None,
                    solution.as_ref().map_or(Outcome::Unsolvable, Outcome::Solved),
                    text,
                );
                Some(())
            };
            reader.take(cpu, &lookup, text, |block| {
                counts.add(block);
                let entries: [usize; LANES] = std::array::from_fn(|lane| {
                    if block.distances[lane] == UNSOLVABLE { BOARDS } else { block.entries[lane] as usize }
                });
                entries.iter().for_each(|&entry| crate::vector::prefetch(lines, entry));
                for entry in entries {
                    is_sound &= push_line(&lines[entry], &mut out.text, |text| write(entry, text)).is_some();
                }
            })
        };
        if !is_sound {
            // The table is wrong though its checksums hold. The general path will say so.
            reader.give_back(counts.boards);
            out.text.truncate(start);
            return None;
        }
        counts.add_to(&mut out.tally);
        Some(taken)
    }
}

struct Counts {
    boards: u64,
    unsolvable: u64,
    /// By distance, if they are wanted.
    histogram: Option<[u64; UNSOLVABLE as usize + 1]>,
}

impl Counts {
    fn new(has_histogram: bool) -> Self {
        Self { boards: 0, unsolvable: 0, histogram: has_histogram.then_some([0; _]) }
    }

    #[inline(always)]
    fn add(&mut self, Block { distances, .. }: &Block) {
        self.boards += LANES as u64;
        self.unsolvable += u64::from(distances.iter().map(|&distance| u8::from(distance == UNSOLVABLE)).sum::<u8>());
        if let Some(histogram) = &mut self.histogram {
            distances.iter().for_each(|&distance| histogram[usize::from(distance)] += 1);
        }
    }

    fn add_to(self, tally: &mut Tally) {
        tally.solved += self.boards - self.unsolvable;
        tally.unsolvable += self.unsolvable;
        tally.regular += self.boards;
        let counts = (0..UNSOLVABLE.into()).zip(self.histogram.into_iter().flatten());
        for (distance, count) in counts.filter(|(_, count)| *count > 0) {
            *tally.distances.entry(distance).or_default() += count;
        }
    }
}

#[inline]
fn push_line(slot: &Slot, text: &mut Vec<u8>, write: impl Fn(&mut Vec<u8>) -> Option<()>) -> Option<()> {
    let start = text.len();
    if let Some(Some((bytes, length))) = slot.0.get() {
        // A copy of fixed length is a few vector moves; one of the true length is a call.
        text.extend_from_slice(bytes);
        text.truncate(start + usize::from(*length));
        return Some(());
    }
    write(text)?;
    slot.0.get_or_init(|| {
        let mut bytes = [0; 55];
        bytes.get_mut(..text.len() - start)?.copy_from_slice(&text[start..]);
        Some((bytes, (text.len() - start) as u8))
    });
    Some(())
}
