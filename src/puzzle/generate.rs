//! Seeded boards. What a seed gives never depends on which tables are present.

use std::ops::RangeInclusive;
use std::time::Instant;

use super::board::{Board, Tiles};
use super::frame::Frame;
use super::full::{self, Full};
use super::shape::Shape;
use super::shelf::Shelf;
use super::stored::{Kind, Recipe};
use crate::direction::Direction;
use crate::error::{Error, ErrorKind, Result};
use crate::event::Observer;
use crate::random::Random;
use crate::solution::Wants;

/// The boards that can reach one goal.
pub(crate) struct Deck<'a> {
    goal: Board,
    frame: Frame,
    shelf: &'a Shelf,
    observer: &'a Observer,
}

/// Takes each board made, and returns whether it wants another.
type Take<'a> = &'a mut dyn FnMut(&Board) -> bool;

impl<'a> Deck<'a> {
    pub fn new(goal: Board, shelf: &'a Shelf, observer: &'a Observer) -> Self {
        Self { frame: Frame::new(&goal), goal, shelf, observer }
    }

    /// Deals random boards, within `distances` if given, for as long as they are taken.
    pub fn deal(&self, distances: Option<RangeInclusive<u32>>, random: &mut Random, take: Take) -> Result<()> {
        let Some(distances) = distances else {
            while take(&self.shuffled(random)) {}
            return Ok(());
        };
        // Up to here a walk soon finds a 12-cell board; the rare ones beyond need the table.
        let walkable = match self.frame.shape.cells() {
            ..=10 => false,
            12 => *distances.end() <= if self.frame.shape.cols() == 2 { 55 } else { 40 },
            _ => true,
        };
        if !walkable {
            return self.with_table(&distances, |full| self.deal_from(full, &distances, random, take));
        }
        let mut last = *distances.end();
        if self.frame.shape == Shape::FIFTEEN {
            // 80 is proven for a blank that ends in a corner, and other goals are this near one.
            let greatest = 80 + self.frame.shape.manhattan(self.frame.blank, 15);
            self.refuse_beyond(*distances.start(), greatest, if greatest == 80 { "" } else { "at most " })?;
            last = last.min(greatest);
        }
        loop {
            let distance =
                distances.start() + random.below(((last - distances.start()) as usize).saturating_add(1)) as u32;
            if !take(&self.walk(distance, random)?) {
                return Ok(());
            }
        }
    }

    /// Lists every solvable board, within `distances` if given.
    pub fn list(&self, distances: Option<RangeInclusive<u32>>, take: Take) -> Result<()> {
        if self.frame.shape.cells() > 12 {
            return Err(Error::limit(format!("a {} board is past the limit of 12 cells for --all", self.goal.shape())));
        }
        let mut indexes = 0..full::entries(self.frame.shape);
        let Some(distances) = distances else {
            indexes.all(|index| take(&self.board_at(index)));
            return Ok(());
        };
        self.with_table(&distances, |full| {
            for index in indexes {
                if distances.contains(&full.distance_at(index)?) && !take(&self.board_at(index)) {
                    break;
                }
            }
            Ok(())
        })
    }

    fn board_at(&self, index: usize) -> Board {
        let standard = full::board_at(&self.frame, index);
        let goal = Board::ordered(self.frame.shape, self.frame.blank).cells_by_tile();
        let mut tiles = Tiles::from_slice(standard.tiles());
        for (&cell, &tile) in self.frame.cells.iter().zip(standard.tiles()) {
            let home = self.frame.cells[usize::from(goal[usize::from(tile)])];
            tiles[usize::from(cell)] = self.goal.tiles()[usize::from(home)];
        }
        Board::trusted(self.goal.shape(), tiles)
    }

    fn shuffled(&self, random: &mut Random) -> Board {
        let mut tiles = Tiles::from_slice(self.goal.tiles());
        random.shuffle(&mut tiles);
        let board = Board::trusted(self.goal.shape(), Tiles::from_slice(&tiles));
        if self.frame.solvable(&self.frame.standard(&board)) {
            return board;
        }
        // Swapping two tiles pairs each unsolvable board with one solvable board.
        let first = if board.blank() < 2 { 2 } else { 0 };
        tiles.swap(first, first + 1);
        Board::trusted(self.goal.shape(), tiles)
    }

    fn with_table(&self, distances: &RangeInclusive<u32>, work: impl FnOnce(&Full) -> Result<()>) -> Result<()> {
        let built;
        let at_hand = self.shelf.full(&self.frame).or_else(|| self.shelf.full_at_hand(&self.frame));
        let stored = match at_hand.filter(|stored| stored.table().checked_entries().is_ok()) {
            Some(stored) => stored,
            None => {
                built = Recipe::new(Kind::Full, &self.frame).build(self.observer);
                &built
            }
        };
        let full = stored.full().ok_or_else(|| stored.table().fault("it is no full table"))?;
        self.refuse_beyond(*distances.start(), full.census()?.len() as u32 - 1, "")?;
        work(full)
    }

    fn refuse_beyond(&self, distance: u32, greatest: u32, qualifier: &str) -> Result<()> {
        if distance <= greatest {
            return Ok(());
        }
        let shape = self.goal.shape();
        Err(Error::usage(format!(
            "no {shape} board is {distance} moves from this goal; the greatest distance is {qualifier}{greatest}"
        )))
    }

    fn deal_from(&self, full: &Full, distances: &RangeInclusive<u32>, random: &mut Random, take: Take) -> Result<()> {
        let mut matches = Vec::new();
        for index in 0..full::entries(self.frame.shape) {
            if distances.contains(&full.distance_at(index)?) {
                matches.push(index as u32);
            }
        }
        while take(&self.board_at(matches[random.below(matches.len())] as usize)) {}
        Ok(())
    }

    /// Walks as many moves as are missing, which cannot overshoot, and measures where that led.
    fn walk(&self, target: u32, random: &mut Random) -> Result<Board> {
        let start = Instant::now();
        let homes = self.goal.cells_by_tile();
        let (mut best, mut distance, mut failures) = (self.goal.clone(), 0, 0);
        while distance < target {
            // After many failures the board is a dead end, so the walk grows to get out of it.
            let steps = (target - distance).min(2000) + 2 * (failures / 8);
            let (mut board, mut back, mut outward) = (best.clone(), None, 0);
            for _ in 0..steps {
                let (direction, next, away) = self.stride(&board, back, &homes, random);
                (board, back, outward) = (next, Some(direction.opposite()), outward + u32::from(away));
            }
            let measured = if distance == 0 && outward == steps {
                // Every move took a tile further from home, so no shorter way exists.
                Ok(steps)
            } else {
                self.shelf.solve(&self.frame, &board, Wants::DISTANCE).map(|found| found.unwrap_or_default().distance)
            };
            match measured {
                Ok(found) if found == target => return Ok(board),
                Ok(found) if found > distance && found < target => (best, distance, failures) = (board, found, 0),
                Ok(found) if found == distance => (best, failures) = (board, failures % 64 + 1),
                Ok(_) => failures = failures % 64 + 1,
                Err(error) if error.kind() != ErrorKind::TimeLimit => return Err(error),
                Err(_) => {}
            }
            if start.elapsed() > Shelf::DEFAULT_TIME_LIMIT {
                let shape = self.goal.shape();
                return Err(Error::limit(format!(
                    "found no {shape} board at distance {target} within the limit of 60 s; the greatest found was {distance}"
                )));
            }
        }
        Ok(best)
    }

    /// One random move that does not undo the last, and whether it takes its tile further from home.
    /// Beyond 16 cells such moves are preferred, because they keep the board quick to measure.
    fn stride(
        &self,
        board: &Board,
        back: Option<Direction>,
        homes: &[u8],
        random: &mut Random,
    ) -> (Direction, Board, bool) {
        let shape = board.shape();
        let option = |direction: Direction| {
            let next = board.moved(direction).filter(|_| Some(direction) != back)?;
            let home = usize::from(homes[usize::from(board.tiles()[next.blank()])]);
            let away = shape.manhattan(board.blank(), home) > shape.manhattan(next.blank(), home);
            Some((direction, next, away))
        };
        let mut options: Vec<_> = Direction::ALL.into_iter().filter_map(option).collect();
        if shape.cells() > 16 && options.iter().any(|option| option.2) {
            options.retain(|option| option.2);
        }
        options.swap_remove(random.below(options.len()))
    }
}
