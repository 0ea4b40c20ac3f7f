//! The `generate maze` command.

use super::random_puzzles::check_distances;
use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::ops::RangeInclusive;

use crate::batch::Stop;
use crate::draw::{Seen, draw};
use crate::error::{Error, Result};
use crate::event::{Event, Observer};
use crate::format::mazes::write;
use crate::maze::{Corners, Grid, Maze, Metric, Searcher, Style};
use crate::memory::{collect, push};
use crate::random::Random;
use crate::solution::Wants;
use crate::vector::Cpu;

/// Cells of candidates from one stream of the seed, with what a candidate costs besides its cells.
const STREAM_CELLS: usize = 1 << 16;
const CANDIDATE_CELLS: usize = 100;
/// Streams in a row that may give no new maze before the request is given up.
const PATIENCE: usize = 10_000;

/// Makes mazes. A seed gives the same bytes in every release.
///
/// ```
/// let mut mazes = fewest::run::RandomMazes::default();
/// (mazes.size, mazes.walls) = ((2, 3), 0.0);
/// let mut out = Vec::new();
/// mazes.write(&mut out)?;
/// assert_eq!(out, b"1\n2 3\nS..\n..E\n");
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RandomMazes {
    /// How many: 1 by default.
    pub count: u64,
    /// Their rows and columns: 15 by 15 by default.
    pub size: (usize, usize),
    /// The seed: 0 by default.
    pub seed: u64,
    /// The chance that a cell is a wall: 0.25 by default. The ends never are.
    pub walls: f64,
    /// Make mazes with exactly one way between any two cells, in place of scattering `walls`.
    pub perfect: bool,
    /// Put the start and goal anywhere, not in the corners.
    pub random_ends: bool,
    /// Write spaced rows of 0 and 1, not a count and rows of `.*SE`.
    pub digits: bool,
    /// Receives progress.
    pub observer: Observer,
    /// Make only mazes that have a way through.
    pub solvable: bool,
    /// Make only mazes at this distance. An octile length counts as its whole part.
    pub distance: Option<RangeInclusive<u32>>,
    /// With `distance`, in place of `count`: so many mazes at each distance, least first. They are
    /// all held until the last is found.
    pub per_distance: Option<u64>,
    /// Make no maze twice. It takes up to 60 bytes a maze.
    pub unique: bool,
    /// The moves that distances are measured in.
    pub metric: Metric,
    /// Whether diagonals may cut corners, in place of the metric's default.
    pub corners: Option<Corners>,
    /// What the symbol for floor, or the one for a wall, costs to enter when distances are measured.
    pub costs: Vec<(String, u8)>,
}

impl Default for RandomMazes {
    fn default() -> Self {
        Self {
            count: 1,
            size: (15, 15),
            seed: 0,
            walls: 0.25,
            perfect: false,
            random_ends: false,
            digits: false,
            observer: Observer::default(),
            solvable: false,
            distance: None,
            per_distance: None,
            unique: false,
            metric: Metric::Four,
            corners: None,
            costs: Vec::new(),
        }
    }
}

impl RandomMazes {
    /// Writes the mazes. It fails on settings whose output could not be read back.
    pub fn write(&self, out: impl Write) -> Result<()> {
        let (rows, cols) = self.size;
        Grid::check_size(rows as u64, cols as u64)?;
        if self.digits && self.random_ends {
            return Err(Error::usage("--style digits has no markers, so it cannot have --ends random"));
        } else if !self.digits && rows * cols == 1 {
            return Err(Error::usage("one cell cannot hold both S and E; use --style digits"));
        } else if cols > if self.digits { 32 << 20 } else { 64 << 20 } {
            return Err(Error::limit("the rows would be past the limit of 64 MiB a line"));
        }
        let (mut out, mut written, mut is_first) = (BufWriter::with_capacity(1 << 16, out), Ok(()), true);
        let made = self.make(&mut |maze, count| {
            let (start, goal) = maze.starts.first().zip(maze.goals.first()).unwrap_or_default();
            written = match self.digits {
                true => write::digits(maze.grid(), &mut out),
                false if std::mem::take(&mut is_first) => {
                    writeln!(out, "{count}").and_then(|()| write::chars(maze.grid(), start, goal, &mut out))
                }
                false => write::chars(maze.grid(), start, goal, &mut out),
            };
            written.is_ok()
        });
        Stop::settle(written.and_then(|()| out.flush()).map_err(Stop::from)).and(made)
    }

    /// Hands `take` each maze that [`write`](Self::write) would write, until it returns false. It
    /// has the walls and the ends, and none of the rules that it was measured by.
    ///
    /// ```
    /// let mut mazes = fewest::run::RandomMazes::default();
    /// (mazes.count, mazes.distance) = (5, Some(30..=30));
    /// mazes.for_each(|maze| {
    ///     let route = maze.terrain().route((0, 0), (14, 14), fewest::Wants::DISTANCE);
    ///     assert_eq!(route.unwrap().unwrap().length().whole(), 30);
    ///     true
    /// })?;
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn for_each(&self, mut take: impl FnMut(&Maze) -> bool) -> Result<()> {
        self.make(&mut |maze, _| take(maze))
    }

    /// `take` also gets how many there are in all.
    fn make(&self, take: &mut dyn FnMut(&Maze, u64) -> bool) -> Result<()> {
        Grid::check_size(self.size.0 as u64, self.size.1 as u64)?;
        check_distances(&self.distance, self.per_distance)?;
        if !(0.0..=1.0).contains(&self.walls) {
            return Err(Error::usage("--walls is a fraction from 0 to 1"));
        } else if self.random_ends && self.size == (1, 1) {
            return Err(Error::usage("one cell cannot hold two random ends"));
        }
        let style =
            Style { size: self.size, walls: (!self.perfect).then_some(self.walls), has_random_ends: self.random_ends };
        let (costs, is_plain) = (self.costs()?, !self.solvable && !self.unique && self.distance.is_none());
        let made = if is_plain { self.plain(style, take) } else { self.chosen(style, costs, take) };
        self.observer.tell(Event::Finished);
        made
    }

    /// Every maze comes from the seed's one stream, as in the first release.
    fn plain(&self, style: Style, take: &mut dyn FnMut(&Maze, u64) -> bool) -> Result<()> {
        let mut random = Random::new(self.seed);
        for made in 0..self.count {
            self.observer.check()?;
            if !take(&style.make(&mut random)?, self.count) {
                break;
            }
            self.observer.progress("generating", made + 1, Some(self.count));
        }
        Ok(())
    }

    /// What a wall and floor cost, where 0 cannot be entered.
    fn costs(&self) -> Result<[u8; 2]> {
        let (symbols, mut costs) = (if self.digits { ["1", "0"] } else { ["*", "."] }, [0, 1]);
        for (symbol, cost) in &self.costs {
            let place = symbols.iter().position(|known| known == symbol).filter(|_| *cost > 0);
            costs[place.ok_or_else(|| {
                Error::usage(format!(
                    "in these mazes only {} and {} can have a cost, from 1 to 255",
                    symbols[0], symbols[1]
                ))
            })?] = *cost;
        }
        Ok(costs)
    }

    /// Whether a distance can occur at all.
    fn can_have(&self, distance: u32, costs: [u8; 2]) -> bool {
        let ((rows, cols), distance) = (self.size, distance as usize);
        let longest =
            (rows * cols - 1) * usize::from(costs[0].max(costs[1])) * if self.metric == Metric::Octile { 3 } else { 2 }
                / 2;
        let shortest = if self.random_ends {
            1
        } else if self.metric == Metric::Four {
            rows + cols - 2
        } else {
            rows.max(cols) - 1
        };
        let keeps_parity = !self.random_ends && self.metric == Metric::Four && costs == [0, 1];
        (shortest..=longest).contains(&distance) && !(keeps_parity && (distance - shortest) % 2 == 1)
    }

    fn measure(&self, maze: &Maze, costs: [u8; 2]) -> Result<Option<u32>> {
        let (grid, mut terrain) = (maze.grid(), None);
        if costs != [0, 1] || self.metric != Metric::Four {
            let is_marker = |cell| !self.digits && (maze.starts.contains(cell) || maze.goals.contains(cell));
            let cost = |cell| if is_marker(cell) { 1 } else { costs[usize::from(grid.is_open(cell))] };
            let costs = collect((0..grid.cells()).map(|cell| cost((cell / grid.cols(), cell % grid.cols()))))?;
            terrain = Some(
                crate::maze::Terrain::with_costs(grid.rows(), grid.cols(), costs)?
                    .with_moves(self.metric, self.corners),
            );
        }
        let (terrain, ends) = (terrain.as_ref().unwrap_or(&maze.terrain), [&maze.starts, &maze.goals]);
        let route =
            Searcher::with(Cpu::detect(), |searcher| searcher.answer(terrain, ends, Wants::DISTANCE, &self.observer))?;
        Ok(route.map(|route| route.length.decimal().0.try_into().unwrap_or(u32::MAX)))
    }

    /// Refuses a request that no seed can meet. Returns how many distances are to be filled.
    fn strata(&self, costs: [u8; 2]) -> Result<u64> {
        let ((rows, cols), cells) = (self.size, self.size.0 * self.size.1);
        let ends = if self.random_ends { cells as u64 * (cells as u64 - 1) } else { 1 };
        let supply = if self.walls == 0.0 && !self.perfect {
            ends
        } else {
            ends.saturating_mul(1 << cells.saturating_sub(2).min(63))
        };
        if self.unique && self.per_distance.is_none() && self.count > supply {
            return Err(Error::usage(format!(
                "there are at most {supply} such {rows}x{cols} mazes, so {} cannot be unique",
                self.count
            )));
        }
        let Some(distances) = self.distance.clone() else { return Ok(1) };
        let (first, last) = distances.into_inner();
        let possible = (first..=last.min((cells * 400).try_into().unwrap_or(u32::MAX)))
            .filter(|&distance| self.can_have(distance, costs));
        match if self.per_distance.is_some() { possible.count() } else { possible.take(1).count() } {
            0 if first == last => {
                Err(Error::usage(format!("no {rows}x{cols} maze with these ends has the distance {first}")))
            }
            0 => Err(Error::usage(format!(
                "no {rows}x{cols} maze with these ends has a distance from {first} to {last}"
            ))),
            count if self.per_distance.is_some() && count as u64 <= u64::from(last - first) => {
                self.observer.note(&format!(
                    "only {count} of the distances from {first} to {last} can occur between these ends"
                ));
                Ok(count as u64)
            }
            count => Ok(count as u64),
        }
    }

    /// Draws candidates in parallel, and keeps those that fit in the order of their streams.
    fn chosen(&self, style: Style, costs: [u8; 2], take: &mut dyn FnMut(&Maze, u64) -> bool) -> Result<()> {
        let each = self.per_distance.unwrap_or(self.count);
        let (total, cells) = (each.saturating_mul(self.strata(costs)?), self.size.0 * self.size.1 + CANDIDATE_CELLS);
        let is_measured = self.solvable || self.distance.is_some();
        let candidates = |random: &mut Random| {
            let mut fitting = Vec::new();
            for _ in 0..STREAM_CELLS.div_ceil(cells) {
                let maze = style.make(random)?;
                let distance = if is_measured { self.measure(&maze, costs)? } else { Some(0) };
                let fits = |distance: &u32| self.distance.as_ref().is_none_or(|wanted| wanted.contains(distance));
                fitting.extend(distance.filter(fits).map(|distance| (distance, maze)));
            }
            Ok(fitting)
        };
        let patience = (PATIENCE * STREAM_CELLS / cells.max(STREAM_CELLS)).max(20);
        let (mut held, mut seen, mut made, mut idle) = (BTreeMap::<u32, Vec<Maze>>::new(), Seen::default(), 0, 0);
        draw((self.seed, 0), if cells > STREAM_CELLS { 1 } else { 32 }, candidates, |fitting| {
            self.observer.check()?;
            idle += 1;
            for (distance, maze) in fitting {
                let is_full = made == total || held.get(&distance).is_some_and(|mazes| mazes.len() as u64 == each);
                if is_full || (self.unique && !seen.is_new(fingerprint(&maze))?) {
                    continue;
                }
                (made, idle) = (made + 1, 0);
                if self.per_distance.is_some() {
                    push(held.entry(distance).or_default(), maze)?;
                } else if !take(&maze, total) {
                    return Ok(false);
                }
            }
            self.observer.progress("generating", made, Some(total));
            Ok(made < total && idle < patience)
        })?;
        if idle >= patience {
            let (tried, at) = (
                patience * STREAM_CELLS.div_ceil(cells),
                self.distance
                    .as_ref()
                    .map_or(String::new(), |range| format!(" at a distance from {} to {}", range.start(), range.end())),
            );
            let shortfall = format!("found {made} of {total} mazes{at}, and then none in {tried} tries");
            if !(self.unique && self.per_distance.is_some() && made > 0) {
                return Err(
                    Error::limit(shortfall).hint("they are too rare or do not exist, so change --walls or --size")
                );
            }
            self.observer.note(&format!("{shortfall}; some distances get all that were found"));
        }
        held.values().flatten().all(|maze| take(maze, made));
        Ok(())
    }
}

fn fingerprint(maze: &Maze) -> impl Iterator<Item = u8> {
    let ends = maze.starts().chain(maze.goals()).flat_map(|cell| (maze.terrain.index(cell) as u32).to_le_bytes());
    (0..maze.grid().rows()).flat_map(|row| maze.grid().row(row).iter().copied()).chain(ends)
}
