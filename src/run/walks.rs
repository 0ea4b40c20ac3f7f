//! What mazes and routes print alike: the answer, verdict or picture for a walk through a grid.

use super::options::Display;
use super::verdict::{Replay, judge};
use crate::batch::{Entry, Output, Tally};
use crate::direction::Direction;
use crate::error::Result;
use crate::format::answers::{Outcome, Subject};
use crate::format::text::counted;
use crate::maze::{Cell, Grid};
use crate::picture::{Scene, terminal};
use crate::solution::Solution;

/// `found` is the start of the nearest pair, and its solution.
#[inline]
pub(super) fn report(
    display: &Display,
    grid: &Grid,
    [starts, goals]: [&[Cell]; 2],
    found: Option<(Cell, Solution)>,
    entry: Entry,
    out: &mut Output,
) -> Result<()> {
    let (start, outcome, moves) = match &found {
        Some((start, solution)) => (*start, Outcome::Solved(solution), &solution.moves[..]),
        None => (starts[0], Outcome::Unsolvable, &[][..]),
    };
    let path = || grid.path(start, moves).collect::<Vec<_>>();
    display.picture(entry, || Scene::maze(grid, starts, goals, &path()))?;
    display.count(outcome, out);
    out.tally.blocked += u64::from(found.is_none() && !(grid.is_open(starts[0]) && grid.is_open(goals[0])));
    if display.is_check {
        // With several starts, the moves may be meant from any of them.
        let best = |moves: &[Direction]| {
            starts.iter().map(|&start| replay(grid, start, goals, moves)).max().unwrap_or(Replay::Unfinished)
        };
        judge(display, entry.claim, outcome, best, out);
    } else {
        display.printer.print(entry.place, Subject::Walk(grid, start), outcome, &mut out.text);
    }
    if display.draw {
        terminal::maze(grid, [starts, goals], &path(), moves, display.colour, &mut out.text);
    }
    Ok(())
}

fn replay(grid: &Grid, start: Cell, goals: &[Cell], moves: &[Direction]) -> Replay {
    let mut cell = start;
    for (place, direction) in moves.iter().enumerate() {
        cell = match direction.step(cell, grid.rows(), grid.cols()) {
            _ if !grid.is_open(cell) => return Replay::Illegal(place, "starts in a wall"),
            None => return Replay::Illegal(place, "leaves the maze"),
            Some(next) if !grid.is_open(next) => return Replay::Illegal(place, "enters a wall"),
            Some(next) => next,
        };
    }
    if grid.is_open(cell) && goals.binary_search(&cell).is_ok() { Replay::Finished } else { Replay::Unfinished }
}

pub(super) fn advice(tally: &Tally) -> Option<String> {
    let records = || counted(tally.blocked, "record");
    (tally.blocked > 0).then(|| {
        format!(
            "the start or goal is a wall in {}; if the symbols mean something else, name them with --wall and --floor",
            records()
        )
    })
}
