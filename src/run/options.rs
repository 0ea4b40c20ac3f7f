//! What every solving command prints, and how it treats bad records.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fewest_core::internal::methods::*;
use fewest_core::internal::{Coordinates, Cpu, Result};
use fewest_core::maze::Metric;
use fewest_core::{Error, Notation, Observer, message};

use crate::format::answers::{Field, Outcome, Place, Printer};
use crate::picture::{Image, Subject};
use crate::pipeline::{Entry, Output, Pace};
use crate::setting;

/// The settings that [`Puzzles`](super::Puzzles) and [`Mazes`](super::Mazes) share.
///
/// ```
/// use fewest::run::{Input, Mazes};
/// let mut mazes = Mazes::default();
/// mazes.options.json = true;
/// let mut out = Vec::new();
/// mazes.solve([Input::text("level", "S#E")], &mut out)?;
/// assert_eq!(out, b"{\"distance\":null}\n");
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What to print for each record; the distance if this is empty.
    pub fields: Vec<Field>,
    /// Print JSON Lines in place of tab-separated fields.
    pub json: bool,
    /// Print the verdicts of a check as JSON Lines.
    pub json_verdicts: bool,
    /// Spell moves by where the tile goes, so that each letter becomes its opposite.
    pub tile_moves: bool,
    /// What to print where there is no solution, in place of `-1`. A check accepts both.
    pub unsolvable: Option<String>,
    /// Print `error` for a bad record and go on; the observer is told what was wrong.
    pub keep_going: bool,
    /// Put statistics in the summary's report.
    pub stats: bool,
    /// Draw each solution in text after its answer.
    pub draw: bool,
    /// Use terminal colours in drawings.
    pub colour: bool,
    /// Write the solution of the one record to this `.svg`, `.png` or `.gif` file. With `{}` in the path each
    /// record gets a file, numbered from 1.
    pub image: Option<PathBuf>,
    /// Pictures and drawings in text show the record alone.
    pub no_solution: bool,
    /// How moves are written. A check needs to be told only of tiles.
    pub notation: Notation,
    /// What marks the path in a drawing, in place of `o`.
    pub path_symbol: Option<char>,
    /// A check finds each answer in free text, insists on a solution, and gives part credit.
    pub score: bool,
    /// Receives notes, bad records and progress, and can cancel the run.
    pub observer: Observer,
    /// Set by tests, which hold every way of running equal.
    pub(super) tuning: Option<Tuning>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub cpu: Cpu,
    pub pace: Pace,
    pub has_shortcuts: bool,
}

/// What a run does with its answers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Print,
    /// A verdict for each record.
    Check,
    /// A line for each file of answers, at the end.
    Grade,
}

/// The options, checked and resolved once.
pub(super) struct Setup {
    pub printer: Printer,
    pub stats: bool,
    pub draw: bool,
    pub colour: bool,
    pub image: Option<Image>,
    pub hides_solution: bool,
    pub mode: Mode,
    pub scores: bool,
    pub tuning: Tuning,
    /// The caller's, but also cancelled by `stop`, so that no work outlasts the run.
    pub observer: Observer,
    pub stop: Arc<AtomicBool>,
}

impl Options {
    /// `has` tells the fields that `what` has.
    pub(super) fn resolve(
        &self,
        what: &str,
        has: impl Fn(Field) -> bool,
        coordinates: Coordinates,
        metric: Metric,
        mode: Mode,
    ) -> Result<Setup> {
        if let Some(field) = self.fields.iter().find(|&&field| !has(field)) {
            return Err(Error::usage(format!("{what} has no field '{}'", field.name())));
        }
        if self.json && self.draw {
            return Err(Error::usage(message!(
                "{} would break the lines of {}; use one of them",
                setting::DRAW,
                setting::JSON
            )));
        }
        if self.path_symbol.is_some_and(|symbol| symbol.is_whitespace() || symbol.is_control() || symbol == '/') {
            return Err(Error::usage(message!("{} is no space and no slash", setting::PATH_SYMBOL)));
        }
        let prints = mode == Mode::Print;
        let printer = Printer {
            fields: if self.fields.is_empty() || !prints { vec![Field::Distance] } else { self.fields.clone() },
            json: if prints { self.json } else { self.json_verdicts },
            tile_moves: self.tile_moves,
            unsolvable: self.unsolvable.clone().unwrap_or_else(|| "-1".into()),
            coordinates,
            metric,
            notation: self.notation,
            path_symbol: self.path_symbol.unwrap_or('o'),
        };
        let stop = Arc::new(AtomicBool::new(false));
        Ok(Setup {
            printer,
            stats: self.stats,
            draw: self.draw && prints,
            colour: self.colour,
            image: self.image.as_deref().filter(|_| prints).map(Image::new).transpose()?,
            hides_solution: self.no_solution,
            mode,
            scores: self.score && !prints,
            tuning: self.tuning.unwrap_or_else(|| Tuning {
                cpu: Cpu::detect(),
                pace: Pace::usual(),
                has_shortcuts: true,
            }),
            observer: self.observer.clone().cancelled_by(stop.clone()),
            stop,
        })
    }
}

impl Setup {
    pub fn shows_moves(&self) -> bool {
        (self.draw || self.image.is_some()) && !self.hides_solution
    }

    pub fn needs_entries(&self) -> bool {
        self.image.is_some() || self.printer.fields.contains(&Field::Source)
    }

    /// Whether a record's whole output is its distance or -1.
    pub fn is_plain(&self) -> bool {
        self.printer.is_plain() && !self.draw
    }

    #[inline]
    pub fn count(&self, outcome: Outcome, out: &mut Output) {
        match outcome {
            Outcome::Solved(_) | Outcome::Route(_) => out.tally.count(
                outcome.length().filter(|_| self.stats).map_or(Some(0), |length| Some(length.to_f64() as u64)),
                self.stats,
            ),
            Outcome::Bounded => out.tally.solved += 1,
            Outcome::Unsolvable => out.tally.count(None, self.stats),
            Outcome::Unknown => out.tally.unknown += 1,
            Outcome::Error(_) => out.tally.bad += 1,
        }
    }

    pub fn refuse(&self, error: &Error, place: Place, out: &mut Output) {
        self.count(Outcome::Error(error), out);
        if self.mode != Mode::Grade {
            // Only a route needs so much room that printing can fail.
            let _ = self.printer.print(place, Outcome::Error(error).into(), &mut out.text);
        }
    }

    /// Writes the image, if one is wanted.
    pub fn picture<'a>(&self, entry: Entry, subject: impl FnOnce() -> Result<Subject<'a>>) -> Result<()> {
        self.image.as_ref().map_or(Ok(()), |image| image.write(entry.number, &subject()?))
    }
}
