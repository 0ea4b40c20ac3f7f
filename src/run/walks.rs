//! What mazes and routes do alike: the answer, verdict or picture for a walk through a grid.

use super::checking::check;
use super::options::{Mode, Setup};
use crate::batch::{Entry, Output, Tally};
use crate::error::Result;
use crate::format::answers::Outcome;
use crate::format::mazes::{Margin, MazeRecord};
use crate::format::text::counted;
use crate::judge::Walks;
use crate::maze::{Maze, Route, Searcher};
use crate::picture::{Scene, terminal};
use crate::solution::Wants;

/// What was doubtful about a maze. `has_metric` tells whether the user chose one.
#[inline]
pub(super) fn doubts(record: &MazeRecord, has_metric: bool) -> impl Iterator<Item = &'static str> + use<> {
    let octile = "this octile map is answered with four neighbours; for its own lengths use --metric octile, and for these --metric four";
    record.doubt.into_iter().chain((record.is_octile_map && !has_metric).then_some(octile))
}

/// A maze's route, unless that depends on its margin.
#[inline]
pub(super) fn route_of(setup: &Setup, record: &MazeRecord, wants: Wants) -> Result<Option<Route>> {
    Searcher::with(setup.tuning.cpu, |searcher| {
        let mut solve =
            |maze: &Maze| searcher.answer(&maze.terrain, [&maze.starts, &maze.goals], wants, &setup.observer);
        let route = solve(&record.maze)?;
        for other in record.margin.iter().flat_map(|margin| &margin.readings) {
            let other = solve(other)?;
            // Which of equally near starts is taken shows only in the moves.
            let is_same = if wants == Wants::DISTANCE {
                other.map(|other| other.length) == route.as_ref().map(Route::length)
            } else {
                other == route
            };
            if !is_same {
                return Err(Margin::fault());
            }
        }
        Ok(route)
    })
}

#[inline]
pub(super) fn report(
    setup: &Setup,
    walks: &Walks,
    route: Option<&Route>,
    entry: Entry,
    out: &mut Output,
) -> Result<()> {
    let (terrain, ends, outcome) =
        (walks.terrain, [walks.starts, walks.goals], route.map_or(Outcome::Unsolvable, Outcome::Route));
    setup.picture(entry, || Scene::maze(terrain, ends, route))?;
    setup.count(outcome, out);
    out.tally.blocked += u64::from(
        route.is_none() && ends.iter().filter_map(|cells| cells.first()).any(|end| !terrain.grid().is_open(end)),
    );
    if setup.mode == Mode::Print {
        setup.printer.print(entry.place, outcome.into(), &mut out.text)?;
    } else {
        check(setup, walks, outcome, entry.claims.iter().map(Option::as_deref), out);
    }
    if setup.draw { terminal::maze(terrain, ends, route, setup.colour, &mut out.text) } else { Ok(()) }
}

pub(super) fn advice(tally: &Tally) -> Option<String> {
    let gaps = if tally.gapped == tally.blocked {
        "if the ends are the two gaps in the outer wall use --ends gaps, and "
    } else {
        ""
    };
    let symbols = "if the symbols mean something else, name them with --wall and --floor";
    (tally.blocked > 0)
        .then(|| format!("the start or goal is a wall in {}; {gaps}{symbols}", counted(tally.blocked, "record")))
}
