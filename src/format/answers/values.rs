//! The value of each field, as every form writes it.

use fewest_core::maze::Cell;
use fewest_core::maze::{Metric, Route};
use fewest_core::puzzle::Board;
use fewest_core::vector::boards::LINES;
use fewest_core::{Direction, Length, Notation, Step};
use smallvec::SmallVec;

use super::{Answer, Field, Measured, Outcome, Printer};

#[inline]
pub(crate) fn push_number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

#[inline]
pub(crate) fn push_length(out: &mut Vec<u8>, length: Length, metric: Metric) {
    if length.is_rounded() {
        out.extend_from_slice(length.to_string().as_bytes());
    } else if metric != Metric::Octile && length.whole() < 100 {
        push_distance(out, Some(length.whole()));
        out.pop();
    } else if metric != Metric::Octile {
        push_number(out, length.whole());
    } else {
        let (whole, decimals) = length.decimal();
        push_number(out, whole);
        // The leading 1 keeps the zeros, and then gives its place to the point.
        let point = out.len();
        push_number(out, 100_000_000 + decimals);
        out[point] = b'.';
    }
}

/// The line of a distance alone. Short ones come from a table, since their length is hard to predict.
#[inline(always)]
pub(crate) fn push_distance(out: &mut Vec<u8>, distance: Option<u64>) {
    if distance.is_none_or(|distance| distance < 100) {
        let line = &LINES[distance.unwrap_or(255) as usize % 256];
        let end = out.len() + usize::from(line[3]);
        out.extend_from_slice(line);
        out.truncate(end);
    } else {
        push_number(out, distance.unwrap_or_default());
        out.push(b'\n');
    }
}

pub(super) fn push_list<T>(
    items: impl Iterator<Item = T>,
    separator: u8,
    out: &mut Vec<u8>,
    mut push: impl FnMut(&mut Vec<u8>, T),
) {
    for (index, item) in items.enumerate() {
        out.extend((index > 0).then_some(separator));
        push(out, item);
    }
}

pub(super) fn enclose(&[open, close]: &[u8; 2], out: &mut Vec<u8>, push: impl FnOnce(&mut Vec<u8>)) {
    out.push(open);
    push(out);
    out.push(close);
}

impl Answer<'_> {
    /// Whether `Printer::value` can write the field.
    #[inline]
    pub(super) fn has(&self, field: Field) -> bool {
        match field {
            Field::Board => self.board.is_some(),
            Field::Estimate => self.measured.is_some_and(|measured| measured.estimate.is_some()),
            Field::Seconds => self.measured.is_some_and(|measured| measured.time.is_some()),
            _ if field.is_bound() => self.bounds.is_some(),
            _ => matches!(self.outcome, Outcome::Solved(_) | Outcome::Route(_)),
        }
    }
}

impl Printer {
    /// Any field but `source`, with no quotes around it.
    #[inline]
    pub(super) fn value(&self, field: Field, answer: Answer, is_json: bool, out: &mut Vec<u8>) {
        let measured = |part: fn(&Measured) -> Option<u64>| answer.measured.and_then(part).unwrap_or_default();
        match (field, answer.outcome, answer.bounds) {
            (Field::Board, ..) => {
                let tiles = answer.board.into_iter().flat_map(|board| board.tiles()).copied();
                if is_json {
                    enclose(b"[]", out, |out| push_list(tiles, b',', out, push_number))
                } else {
                    push_list(tiles, b' ', out, push_number)
                }
            }
            (Field::Estimate, ..) => push_number(out, measured(|measured| measured.estimate.map(u64::from))),
            (Field::Nodes, ..) => push_number(out, measured(|measured| measured.nodes)),
            (Field::Seconds, ..) => {
                let micros = measured(|measured| measured.time.map(|time| time.as_micros() as u64));
                out.extend(format!("{}.{:06}", micros / 1_000_000, micros % 1_000_000).bytes());
            }
            (Field::Lower, _, Some(bounds)) => push_number(out, bounds.lower()),
            (Field::Upper, _, Some(bounds)) => push_number(out, bounds.solution().len()),
            (Field::Solution, _, Some(bounds)) => self.push_moves(answer.board, bounds.solution(), out),
            (Field::Distance, Outcome::Solved(solution), _) => {
                push_length(out, Length::of(solution.distance), Metric::Four)
            }
            (Field::Ways, Outcome::Solved(solution), _) => push_number(out, solution.ways),
            (Field::Moves, Outcome::Solved(solution), _) => self.push_moves(answer.board, &solution.moves, out),
            (Field::Next, Outcome::Solved(solution), _) => {
                let mut next = SmallVec::<[Direction; 4]>::from_slice(&solution.next);
                next.sort_unstable_by_key(|&direction| self.letter(direction));
                for (place, direction) in next.into_iter().enumerate() {
                    out.extend((place > 0 && self.notation != Notation::Letters).then_some(b' '));
                    self.push_moves(answer.board, &[direction], out);
                }
            }
            (_, Outcome::Route(route), _) => self.route_value(field, route, answer.metric, is_json, out),
            _ => unreachable!("the field is checked against its command, and the answer has it"),
        }
    }

    /// Any notation but letters needs the board.
    #[inline]
    fn push_moves(&self, board: Option<&Board>, moves: &[Direction], out: &mut Vec<u8>) {
        let letters = if self.tile_moves { b"urld" } else { b"dlru" };
        match board.filter(|_| self.notation != Notation::Letters) {
            Some(board) => board.write_moves(moves, self.conventions(), out),
            None => out.extend(moves.iter().map(|&direction| letters[direction as usize])),
        }
    }

    #[inline]
    fn route_value(&self, field: Field, route: &Route, metric: Metric, is_json: bool, out: &mut Vec<u8>) {
        let spelt = |step: Step| if self.tile_moves { step.opposite() } else { step };
        match field {
            Field::Distance => push_length(out, route.length(), metric),
            // Without its steps, a route's length is their number.
            Field::Cells if route.steps().is_empty() => push_number(out, route.length().whole() + 1),
            Field::Cells => push_number(out, route.steps().len() + 1),
            Field::Ways => match route.few_ways() {
                Some(few) => push_number(out, few),
                None => out.extend(route.ways().unwrap_or_default().bytes()),
            },
            Field::Moves if metric == Metric::Four && self.notation == Notation::Letters => {
                let letters = if self.tile_moves { b"u..rld.." } else { b"d..lru.." };
                out.extend(route.steps().iter().map(|&step| letters[step as usize]));
            }
            Field::Moves => self.push_words(route.steps().iter().map(|&step| spelt(step)), metric, out),
            Field::Next => self.push_words(
                Step::ALL.into_iter().filter(|&step| route.next().any(|next| next == spelt(step))),
                metric,
                out,
            ),
            _ => {
                let cell = |out: &mut Vec<u8>, at: Cell| {
                    let (first, second) = self.coordinates.written(at);
                    push_list([first, second].into_iter(), b',', out, push_number)
                };
                if is_json {
                    enclose(b"[]", out, |out| {
                        push_list(route.cells(), b',', out, |out, at| enclose(b"[]", out, |out| cell(out, at)))
                    });
                } else {
                    push_list(route.cells(), b' ', out, cell);
                }
            }
        }
    }

    fn push_words(&self, mut steps: impl Iterator<Item = Step>, metric: Metric, out: &mut Vec<u8>) {
        self.notation.write(&mut steps, metric != Metric::Four, out);
    }
}
