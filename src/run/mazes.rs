//! The `maze` and `check maze` commands.

use std::io::Write;
use std::sync::Arc;

use super::command::{Command, run};
use super::options::{Display, Options};
use super::routes::RouteJob;
use super::summary::Summary;
use super::walks::{advice, report};
use crate::batch::{Cost, Entry, Input, Job, Output, Tally};
use crate::error::{Error, Result};
use crate::format::answers::{Field, Place, push_distance};
use crate::format::mazes::shortcut::Found;
use crate::format::mazes::{Ends, Maze, MazeReader, Settings, Symbols};
use crate::format::reader::{Header, Taken};
use crate::maze::{Router, Searcher};
use crate::solution::Wants;
use crate::vector::small_maze;

/// Solves or checks files of mazes, or answers routes on one map.
///
/// ```
/// use fewest::run::{Input, Mazes};
/// let mut mazes = Mazes::default();
/// (mazes.wall, mazes.floor) = (Some("0".into()), Some("1".into()));
/// let mut out = Vec::new();
/// mazes.solve([Input::text("level", "2 3\n110\n011\n")], &mut out)?;
/// assert_eq!(out, b"3\n");
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Mazes {
    /// What to print.
    pub options: Options,
    /// What the first line is, in place of detecting it.
    pub header: Option<Header>,
    /// The symbols for a wall, in place of `1*#%`.
    pub wall: Option<String>,
    /// The symbols for floor, in place of `0.`.
    pub floor: Option<String>,
    /// The symbols for the start, in place of `SsAa`.
    pub start_symbol: Option<String>,
    /// The symbols for the goal, in place of `EeGgTtBb`.
    pub goal_symbol: Option<String>,
    /// The start as `(row, col)` counted from `origin`, whatever the markers say.
    pub from: Option<(usize, usize)>,
    /// The goal, likewise.
    pub to: Option<(usize, usize)>,
    /// What the first row and column are called here, in queries and in paths: 0 or 1.
    pub origin: usize,
    /// Allow several starts and goals, and answer for the closest pair.
    pub nearest: bool,
    /// The bytes that the index of routes may take, in place of 2 GiB.
    pub memory: Option<u64>,
}

impl Mazes {
    /// Writes a line for each maze, in order. On an error, every answer before it has been written.
    /// See [`Mazes`] for an example.
    pub fn solve(&self, inputs: impl IntoIterator<Item = Input>, out: impl Write) -> Result<Summary> {
        run(self.job(false, false)?, &self.options, inputs, None, out)
    }

    /// Writes a verdict on each line of `answers`.
    ///
    /// ```
    /// # use fewest::run::{Input, Mazes};
    /// let mut out = Vec::new();
    /// Mazes::default().check(Input::text("in", "S.\n.E\n"), Input::text("out", "Right, Down\n"), &mut out)?;
    /// assert_eq!(out, b"ok\n");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn check(&self, input: Input, answers: Input, out: impl Write) -> Result<Summary> {
        run(self.job(true, false)?, &self.options, [input], Some(answers), out)
    }

    /// Writes a line for each query on one map.
    ///
    /// ```
    /// # use fewest::run::{Input, Mazes};
    /// let (map, queries) = (Input::text("map", ".#.\n...\n"), Input::text("queries", "0 0 0 2\n"));
    /// let mut out = Vec::new();
    /// Mazes::default().route(map, [queries], &mut out)?;
    /// assert_eq!(out, b"4\n");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn route(&self, map: Input, queries: impl IntoIterator<Item = Input>, out: impl Write) -> Result<Summary> {
        let queries: Vec<Input> = queries.into_iter().collect();
        if map.is_stdin() && queries.iter().any(Input::is_stdin) {
            return Err(Error::usage("the map and the queries cannot both be standard input"));
        }
        let job = self.job(false, true)?;
        let (reader, memory) = (job.reader(), self.memory.unwrap_or(Router::DEFAULT_MEMORY));
        run(RouteJob::new(job.display, map, reader, memory, &self.options.observer)?, &self.options, queries, None, out)
    }

    fn job(&self, is_check: bool, is_map: bool) -> Result<MazeJob> {
        if self.origin > 1 {
            return Err(Error::usage("--origin is 0 or 1"));
        }
        let from_zero = |cell: Option<(usize, usize)>, flag: &str| {
            let moved = |(row, col): (usize, usize)| row.checked_sub(self.origin).zip(col.checked_sub(self.origin));
            cell.map(|cell| {
                moved(cell).ok_or_else(|| Error::usage(format!("{flag} has a 0, but --origin 1 counts from 1")))
            })
            .transpose()
        };
        let given = [from_zero(self.from, "--from")?, from_zero(self.to, "--to")?];
        let named = [self.start_symbol.is_some(), self.goal_symbol.is_some()];
        let ends = Ends { given, named, nearest: self.nearest, ignored: is_map, origin: self.origin };
        let symbols = Symbols {
            wall: self.wall.clone(),
            floor: self.floor.clone(),
            start: self.start_symbol.clone(),
            goal: self.goal_symbol.clone(),
        };
        let display = self.options.resolve("a maze", [Field::Ways, Field::Board], self.origin, is_check)?;
        Ok(MazeJob {
            settings: Arc::new(Settings::new(
                &symbols,
                self.header,
                ends,
                Some(display.tuning.cpu).filter(|_| display.tuning.has_shortcuts),
            )?),
            display,
        })
    }
}

struct MazeJob {
    display: Display,
    settings: Arc<Settings>,
}

impl Job for MazeJob {
    type Reader = MazeReader;

    fn reader(&self) -> MazeReader {
        MazeReader::new(self.settings.clone())
    }

    fn cost(&self, maze: &Maze) -> Cost {
        Cost { is_slow: maze.grid.cells() > 1 << 20, bytes: maze.grid.cells() / 2 }
    }

    fn answer(&self, maze: &Maze, entry: Entry, out: &mut Output) -> Result<()> {
        let found = Searcher::with(self.display.tuning.cpu, |searcher| {
            searcher.answer(&maze.grid, &maze.starts, &maze.goals, self.display.wants)
        })?;
        report(&self.display, &maze.grid, [&maze.starts, &maze.goals], found, entry, out)
    }

    fn refuse(&self, error: &Error, place: Place, out: &mut Output) {
        self.display.refuse(error, place, out);
    }

    fn shortcut(&self, reader: &mut MazeReader, text: &[u8], out: &mut Output) -> Taken {
        let (display, before) = (&self.display, out.tally.records());
        if !display.tuning.has_shortcuts {
            return Taken::default();
        }
        let (cpu, is_plain) = (display.tuning.cpu, display.is_plain() && display.wants == Wants::DISTANCE);
        let taken = cpu.tuned(
            #[inline(always)]
            || {
                reader.take(
                    text,
                    is_plain,
                    #[inline(always)]
                    |found| match found {
                        Found::Small(open, from, to) => {
                            let is_open =
                                [from, to].iter().all(|cell| open[usize::from(cell / 8)] >> (cell % 8) & 1 == 1);
                            let distance = if is_open { small_maze::distance(cpu, open, from, to) } else { None };
                            out.tally.blocked += u64::from(!is_open);
                            out.tally.count(distance, display.stats);
                            push_distance(&mut out.text, distance);
                            true
                        }
                        Found::Maze(maze) => self.answer(maze, Entry::default(), out).is_ok(),
                    },
                )
            },
        );
        out.tally.regular += out.tally.records() - before;
        taken
    }

    fn needs_entries(&self) -> bool {
        self.display.needs_entries()
    }
}

impl Command for MazeJob {
    fn display(&self) -> &Display {
        &self.display
    }

    fn advice(&self, tally: &Tally) -> Option<String> {
        advice(tally)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let engine = if self.display.wants == Wants::DISTANCE {
            "bit-parallel search, or a queue in corridors"
        } else {
            "breadth-first search from the goal"
        };
        vec![("engine", engine.into())]
    }
}
