//! Where the maze lies in a picture: its outer wall, the gaps in that, and how thick its cells are.

use std::ops::Range;

use super::sheet::{Bitmap, border};
use fewest_core::Result;
use fewest_core::maze::Cell;
use fewest_core::system::memory::collect;
use fewest_core::{Error, message};

use crate::format::text::counted;

/// A rectangle of a grid.
#[derive(Clone, PartialEq)]
pub(super) struct Outline {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

fn gcd(mut first: usize, mut second: usize) -> usize {
    while second > 0 {
        (first, second) = (second, first % second);
    }
    first
}

impl Outline {
    pub fn whole(grid: &Bitmap) -> Self {
        Self { rows: 0..grid.rows(), cols: 0..grid.cols() }
    }

    /// The least one that holds every wall.
    pub fn of_walls(grid: &Bitmap) -> Self {
        let whole = Self::whole(grid);
        let span = |all: Range<usize>, has_wall: &dyn Fn(&usize) -> bool| {
            Some(all.clone().find(has_wall)?..all.rev().find(has_wall)? + 1)
        };
        let rows = span(whole.rows.clone(), &|&row| whole.cols.clone().any(|col| !grid.is_open((row, col))));
        let cols = span(whole.cols.clone(), &|&col| whole.rows.clone().any(|row| !grid.is_open((row, col))));
        rows.zip(cols).map_or(whole, |(rows, cols)| Self { rows, cols })
    }

    /// The greatest side of squares that are each all wall or all floor; 0 if the whole is.
    pub fn thickness(&self, pixels: &Bitmap) -> usize {
        let mut side = 0;
        for row in self.rows.clone() {
            if row > self.rows.start && pixels.row(row) == pixels.row(row - 1) {
                continue;
            }
            let edges =
                self.cols.clone().skip(1).filter(|&col| pixels.is_open((row, col)) != pixels.is_open((row, col - 1)));
            side = edges.map(|col| col - self.cols.start).fold(gcd(side, row - self.rows.start), gcd);
            if side == 1 {
                break;
            }
        }
        if side == 0 { 0 } else { gcd(gcd(side, self.rows.len()), self.cols.len()) }
    }

    /// Its outermost cells, clockwise from the top left.
    fn ring(&self) -> impl Iterator<Item = Cell> + use<> {
        let (top, bottom) = (self.rows.start, self.rows.end - 1);
        let (left, right) = (self.cols.start, self.cols.end - 1);
        let there = (left..=right).map(move |col| (top, col)).chain((top + 1..=bottom).map(move |row| (row, right)));
        let back = (left..right)
            .rev()
            .map(move |col| (bottom, col))
            .chain((top + 1..bottom).rev().map(move |row| (row, left)));
        there.chain(back.filter(move |_| top < bottom && left < right))
    }

    fn make_margin_wall(&self, grid: &mut Bitmap) {
        for row in 0..grid.rows() {
            let inner = if self.rows.contains(&row) { self.cols.clone() } else { 0..0 };
            for col in (0..inner.start).chain(inner.end..grid.cols()) {
                grid.put((row, col), false);
            }
        }
    }
}

/// The middle cells of the two gaps in the outer wall, in reading order. A light margin becomes wall.
pub(super) fn open_gaps(grid: &mut Bitmap) -> Result<[Cell; 2]> {
    if let [start, goal] =
        Vec::from_iter(border(grid.rows(), (0, grid.cols())).filter(|&cell| grid.is_open(cell)).take(3))[..]
    {
        return Ok([start, goal]);
    }
    let outline = Outline::of_walls(grid);
    let mut ring = collect(outline.ring())?;
    // A gap may lie across the first corner.
    let first_wall = ring.iter().position(|&cell| !grid.is_open(cell)).unwrap_or_default();
    ring.rotate_left(first_wall);
    let is_mostly_open = 2 * ring.iter().filter(|&&cell| grid.is_open(cell)).count() > ring.len();
    let middle = |gap: &mut [Cell]| *gap.select_nth_unstable(gap.len() / 2).1;
    let mut gaps = collect(ring.split_mut(|&cell| !grid.is_open(cell)).filter(|gap| !gap.is_empty()).map(middle))?;
    gaps.sort_unstable();
    if let ([start, goal], false) = (&gaps[..], is_mostly_open) {
        outline.make_margin_wall(grid);
        return Ok([*start, *goal]);
    }
    let found = if is_mostly_open { "is mostly open".into() } else { format!("has {}", counted(gaps.len(), "gap")) };
    let mut error = Error::input(message!(
        "the picture's outer wall {}, so it shows no start and goal; give them with `--from` and `--to`",
        found
    ));
    if is_mostly_open || outline != Outline::whole(grid) {
        error = error.advise(message!("if the walls are light, see `--invert`"));
    }
    Err(error)
}
