//! Independent mazes as a job for the pipeline.

use std::sync::Arc;

use fewest_core::internal::methods::*;
use fewest_core::internal::{Cells, Message, Result, SmallMazes, Walks};
use fewest_core::maze::{Metric, Route};
use fewest_core::{Error, Wants};

use super::command::Command;
use super::options::Mode;
use super::options::Setup;
use super::walks::Written;
use super::walks::{advice, doubts, report, route_of};
use crate::format::answers::{Outcome, Place, push_distance};
use crate::format::mazes::shortcut::Found;
use crate::format::mazes::{Maze, MazeReader, MazeRecord, Settings};
use crate::format::reader::Row;
use crate::format::reader::Taken;
use crate::pipeline::{Cost, Entry, Job, LineStream, Output, Tally};

/// A maze of more cells deserves a task of its own.
pub(super) const SLOW_CELLS: usize = 1 << 20;

pub(super) struct MazeJob {
    pub setup: Setup,
    pub settings: Arc<Settings>,
    pub wants: Wants,
    pub has_metric: bool,
}

impl MazeJob {
    /// Prints the plain distances of the small mazes that are waiting.
    #[inline(always)]
    fn print_waiting(&self, waiting: &mut SmallMazes, out: &mut Output) {
        let distances = waiting.distances().map(|distance| distance.map(u64::from));
        out.tally.count_all(distances.clone(), self.setup.stats);
        for distance in distances {
            push_distance(&mut out.text, distance);
        }
    }

    /// Any output but the plain distance, for a maze in a register's form whose ends are open or not.
    fn print_small(
        &self,
        mazes: &SmallMazes,
        open: Option<&Cells>,
        ends: [u8; 2],
        route: &mut Route,
        out: &mut Output,
    ) -> bool {
        let is_solved = open.is_some_and(|open| mazes.route(open, ends, self.wants, route));
        let outcome = if is_solved { Outcome::Route(route) } else { Outcome::Unsolvable };
        self.setup.count(outcome, out);
        self.setup.printer.print(Place::default(), outcome.into(), &mut out.text).is_ok()
    }
}

impl Job for MazeJob {
    type Reader = MazeReader;

    fn reader(&self) -> MazeReader {
        MazeReader::new(self.settings.clone())
    }

    fn cost(&self, record: &MazeRecord) -> Cost {
        let cells = record.maze.grid().cells();
        Cost {
            is_slow: cells > SLOW_CELLS,
            bytes: record.answer.as_ref().map_or(0, |text| text.len())
                + cells / 2
                + record.maze.terrain.costs().map_or(0, <[u8]>::len),
        }
    }

    fn answer(&self, record: &MazeRecord, entry: Entry, out: &mut Output) -> Result<()> {
        let route = route_of(&self.setup, record, self.wants)?;
        let Maze { terrain, starts, goals } = &record.maze;
        for doubt in doubts(record, self.has_metric) {
            out.tally.doubt(doubt);
        }
        out.tally.gapped += u64::from(record.has_gaps && route.is_none());
        out.tally.pictures += u64::from(record.is_picture);
        out.tally.thin += u64::from(terrain.has_thin_walls());
        let written = Written {
            drawn: record.drawn.as_deref().unwrap_or(terrain),
            sketch: record.sketch.as_deref(),
            answer: record.answer.as_deref(),
        };
        report(&self.setup, &Walks { terrain, starts, goals }, written, route.as_ref(), entry, out)
    }

    fn refuse(&self, error: &Error, place: Place, out: &mut Output) {
        self.setup.refuse(error, place, out);
    }

    fn names(&self, row: &Row, out: &mut Output) {
        self.setup.printer.names(row, &mut out.text);
    }

    fn shortcut(
        &self,
        reader: &mut MazeReader,
        text: &[u8],
        claims: Option<&mut LineStream>,
        out: &mut Output,
    ) -> Taken {
        let setup = &self.setup;
        let before = out.tally.records();
        let mut route = Route::default();
        if self.settings.flags.cpu.is_none() || setup.mode != Mode::Print || claims.is_some() {
            return Taken::default();
        }
        let cpu = setup.tuning.cpu;
        let is_plain = setup.is_plain();
        let mut waiting = SmallMazes::new(setup.tuning.cpu);
        let taken = cpu.widened(
            #[inline(always)]
            || {
                reader.take(
                    text,
                    !setup.draw && !self.wants.ways,
                    #[inline(always)]
                    |found| {
                        let (open, ends, reader) = match found {
                            Found::Small(open, ends, reader) => (open, ends, reader),
                            Found::Maze(record) => {
                                self.print_waiting(&mut waiting, out);
                                return self.answer(record, Entry::default(), out).is_ok();
                            }
                        };
                        let are_open = SmallMazes::are_open(open, ends);
                        if !are_open {
                            out.tally.blocked += 1;
                            out.tally.gapped += u64::from(reader.gaps(open) == 2);
                        }
                        if !is_plain {
                            return self.print_small(&waiting, are_open.then_some(open), ends, &mut route, out);
                        }
                        if waiting.push(open, ends) {
                            self.print_waiting(&mut waiting, out);
                        }
                        true
                    },
                )
            },
        );
        self.print_waiting(&mut waiting, out);
        out.tally.regular += out.tally.records() - before;
        taken
    }

    fn needs_entries(&self) -> bool {
        self.setup.needs_entries()
    }
}

impl Command for MazeJob {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn advice(&self, tally: &Tally) -> Option<Message> {
        advice(tally)
    }

    fn facts(&self, tally: &Tally) -> Vec<(&'static str, String)> {
        let is_plain = self.setup.printer.metric == Metric::Four && !self.settings.flags.symbols.has_costs();
        let plain_engine = match self.wants {
            Wants::DISTANCE => "bit-parallel search, or a queue in corridors",
            _ => "breadth-first search from the goal",
        };
        let mut facts = Vec::new();
        if is_plain && (tally.thin == 0 || tally.thin < tally.solved + tally.unsolvable) {
            facts.push(("engine", plain_engine.into()));
        }
        if !is_plain || tally.thin > 0 {
            facts.push(("engine", "Dijkstra's search from the goal".into()));
        }
        facts
    }
}
