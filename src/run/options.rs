//! What every solving command prints, and how it treats bad records.

use std::path::PathBuf;

use crate::batch::{Entry, Output, Pace};
use crate::error::{Error, Result};
use crate::event::Observer;
use crate::format::answers::{Field, Outcome, Place, Printer, Subject};
use crate::picture::{Image, Scene};
use crate::solution::Wants;
use crate::vector::Cpu;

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
    /// Spell moves by where the tile goes, so that each letter becomes its opposite.
    pub tile_moves: bool,
    /// What to print where there is no solution, in place of `-1`.
    pub unsolvable: Option<String>,
    /// Print `error` for a bad record and go on; the observer is told what was wrong.
    pub keep_going: bool,
    /// Put statistics in the summary's report.
    pub stats: bool,
    /// Draw each solution in text after its answer.
    pub draw: bool,
    /// Use terminal colours in drawings.
    pub colour: bool,
    /// Write the solution of the one record to this `.svg` or `.png` file.
    pub image: Option<PathBuf>,
    /// Receives notes, bad records and progress.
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

/// The options, checked and resolved once.
pub(super) struct Display {
    pub printer: Printer,
    pub wants: Wants,
    pub stats: bool,
    pub draw: bool,
    pub colour: bool,
    pub image: Option<Image>,
    /// Whether answers are checked, not printed.
    pub is_check: bool,
    pub tuning: Tuning,
}

impl Options {
    /// `foreign` are the fields that `what` does not have.
    pub(super) fn resolve(&self, what: &str, foreign: [Field; 2], origin: usize, is_check: bool) -> Result<Display> {
        if let Some(field) = self.fields.iter().find(|field| foreign.contains(field)) {
            return Err(Error::usage(format!("{what} has no field '{}'", field.name())));
        }
        if self.json && self.draw {
            return Err(Error::usage("--draw would break the lines of --json; use one of them"));
        }
        // A JSON object has each key once.
        let kept = self
            .fields
            .iter()
            .enumerate()
            .filter(|(place, field)| !self.json || !self.fields[..*place].contains(field));
        let fields = if self.fields.is_empty() || is_check {
            vec![Field::Distance]
        } else {
            kept.map(|(_, field)| *field).collect()
        };
        let unsolvable = self.unsolvable.clone().unwrap_or_else(|| "-1".into());
        let printer = Printer { fields, json: self.json && !is_check, tile_moves: self.tile_moves, unsolvable, origin };
        let (draw, image) =
            (self.draw && !is_check, self.image.as_deref().filter(|_| !is_check).map(Image::new).transpose()?);
        let wants = Wants { moves: printer.wants().moves || draw || image.is_some(), ..printer.wants() };
        let tuning =
            self.tuning.unwrap_or_else(|| Tuning { cpu: Cpu::detect(), pace: Pace::usual(), has_shortcuts: true });
        Ok(Display { printer, wants, stats: self.stats, draw, colour: self.colour, image, is_check, tuning })
    }
}

impl Display {
    pub fn needs_entries(&self) -> bool {
        self.is_check || self.image.is_some() || self.printer.fields.contains(&Field::Source)
    }

    /// Whether a record's whole output is its distance or -1.
    pub fn is_plain(&self) -> bool {
        self.printer.is_plain() && !self.draw
    }

    pub fn count(&self, outcome: Outcome, out: &mut Output) {
        match outcome {
            Outcome::Solved(solution) => out.tally.count(Some(solution.distance), self.stats),
            Outcome::Unsolvable => out.tally.count(None, self.stats),
            Outcome::Unknown => out.tally.unknown += 1,
            Outcome::Error(_) => out.tally.bad += 1,
        }
    }

    pub fn refuse(&self, error: &Error, place: Place, out: &mut Output) {
        self.count(Outcome::Error(error), out);
        self.printer.print(place, Subject::None, Outcome::Error(error), &mut out.text);
    }

    /// Writes the image, if one is wanted.
    pub fn picture<'a>(&self, entry: Entry, scene: impl FnOnce() -> Scene<'a>) -> Result<()> {
        match &self.image {
            Some(_) if entry.number > 0 => {
                Err(Error::usage("--image shows one record, and this is a second; the picture is of the first"))
            }
            Some(image) => image.write(&scene()),
            None => Ok(()),
        }
    }
}
