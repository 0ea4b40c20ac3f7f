//! Answers to bytes: tab-separated fields, JSON Lines, or fields appended to the input row.

pub(crate) mod blocks;
mod delimited;
pub(crate) mod grids;
mod json;
mod values;

use fewest_core::Conventions;
use fewest_core::Coordinates;
use fewest_core::Result;
use fewest_core::maze::{Metric, Route};
use fewest_core::puzzle::Solution;
use fewest_core::puzzle::{Board, Bounds};
use fewest_core::system::memory::reserve;
use fewest_core::{Direction, Error, Length, Notation, Wants};

pub(crate) use self::delimited::push_on_one_line;
pub(crate) use self::json::push_string;
pub(crate) use self::values::{push_distance, push_length};
use super::reader::{Joint, Row};
pub(crate) use crate::settings::Field;

/// More than a step of a path takes in any field.
const STEP_BYTES: usize = 24;

#[derive(Clone, Copy)]
pub(crate) enum Outcome<'a> {
    Solved(&'a Solution),
    Route(&'a Route),
    /// Only bounds were asked for.
    Bounded,
    Unsolvable,
    Unknown,
    Error(&'a Error),
}

impl Outcome<'_> {
    #[inline]
    pub fn length(self) -> Option<Length> {
        match self {
            Self::Solved(solution) => Some(Length::of(solution.distance)),
            Self::Route(route) => Some(route.length()),
            _ => None,
        }
    }
}

/// Where a record stands in the input.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place<'a> {
    pub file: &'a str,
    pub line: u64,
    pub row: Option<&'a Row>,
}

/// All that a record's line may show.
#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub outcome: Outcome<'a>,
    pub board: Option<&'a Board>,
    pub bounds: Option<&'a Bounds>,
    pub drawing: Option<&'a str>,
}

impl<'a> From<Outcome<'a>> for Answer<'a> {
    fn from(outcome: Outcome<'a>) -> Self {
        Self { outcome, board: None, bounds: None, drawing: None }
    }
}

pub(crate) struct Printer {
    pub fields: Vec<Field>,
    pub json: bool,
    pub tile_moves: bool,
    pub unsolvable: String,
    pub coordinates: Coordinates,
    pub metric: Metric,
    pub notation: Notation,
    pub path_symbol: char,
}

impl Printer {
    /// Where a length is no count of moves, `cells` needs the moves.
    pub fn wants(&self, has_costs: bool) -> Wants {
        let has = |field: Field| self.fields.contains(&field);
        let counts_cells = has(Field::Cells) && (has_costs || self.metric == Metric::Octile);
        let mut wants = Wants::DISTANCE;
        wants.moves = has(Field::Moves) || has(Field::Path) || has(Field::Drawing) || counts_cells;
        wants.next = has(Field::Next);
        wants.ways = has(Field::Ways);
        wants
    }

    /// Whether a line is a whole number or -1 and no more.
    pub fn is_plain(&self) -> bool {
        self.fields == [Field::Distance] && !self.json && self.unsolvable == "-1" && self.metric != Metric::Octile
    }

    pub fn letter(&self, direction: Direction) -> u8 {
        if self.tile_moves { direction.opposite().letter() } else { direction.letter() }
    }

    pub fn conventions(&self) -> Conventions<'_> {
        Conventions {
            tile_moves: self.tile_moves,
            unsolvable: Some(&self.unsolvable),
            coordinates: self.coordinates,
            notation: self.notation,
            path_symbol: self.path_symbol,
        }
    }

    pub fn names(&self, row: &Row, out: &mut Vec<u8>) {
        let Joint::Delimiter(delimiter) = row.joint else { return };
        out.extend_from_slice(&row.text);
        for field in &self.fields {
            out.push(delimiter);
            out.extend_from_slice(field.name().as_bytes());
        }
        out.push(b'\n');
    }

    #[inline]
    pub fn print(&self, place: Place, answer: Answer, out: &mut Vec<u8>) -> Result<()> {
        if let Outcome::Route(route) = answer.outcome
            && route.steps().len() > 1 << 12
        {
            let bytes =
                |field: &Field| if *field == Field::Path || self.notation == Notation::Words { STEP_BYTES } else { 3 };
            reserve(out, out.len() + route.steps().len() * self.fields.iter().map(bytes).sum::<usize>())?;
        }
        self.print_short(place, answer, out);
        Ok(())
    }

    /// `print` for an answer that is too short to run out of memory by itself.
    #[inline]
    pub fn print_short(&self, place: Place, answer: Answer, out: &mut Vec<u8>) {
        if let Some(row) = place.row {
            out.extend_from_slice(&row.text);
        }
        match place.row.map(|row| row.joint) {
            Some(Joint::Delimiter(delimiter)) => self.delimited(place, answer, Some(delimiter), out),
            None if !self.json => self.delimited(place, answer, None, out),
            _ => self.object(place, answer, out),
        }
    }
}
