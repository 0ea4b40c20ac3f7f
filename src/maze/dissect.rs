//! Cuts a map by a small separator, then cuts each piece that is left, and so on.
//!
//! A separator is one level of a row, column, diagonal or breadth-first numbering, or the centre of
//! a piece that has no loop.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::grid::Grid;

/// A piece this small is not worth cutting; all of it is the separator.
const LEAF: usize = 4;
/// Pieces at least this large are worth a task each.
pub(super) const PARALLEL: usize = 2000;
const UNSEEN: u32 = u32::MAX;

/// A piece of the map.
pub(super) struct Piece {
    /// As `(row, col)`.
    pub separator: Vec<(u32, u32)>,
    /// The connected pieces that the separator leaves.
    pub parts: Vec<Piece>,
}

pub(super) struct Dissection {
    /// Its separator is empty, and its parts are the map's components.
    pub whole: Piece,
    /// How many distances the labels will hold.
    pub entries: usize,
    /// No distance in the map is longer.
    pub longest: usize,
}

/// Cells with their neighbours. A missing neighbour is the number of cells.
struct Graph {
    cells: Vec<(u32, u32)>,
    links: Vec<[u32; 4]>,
}

/// Breadth-first search over `links` from `source`, through cells whose depth is `UNSEEN`. `depths`
/// has one more item, for a missing neighbour, and `queue` too. Returns how many it reached.
#[inline]
pub(super) fn spread(links: &[[u32; 4]], source: u32, depths: &mut [u32], queue: &mut [u32]) -> usize {
    (depths[source as usize], depths[links.len()], queue[0]) = (0, 0, source);
    let (mut head, mut tail) = (0, 1);
    while head < tail {
        let cell = queue[head] as usize;
        let next = depths[cell] + 1;
        for link in links[cell] {
            let depth = depths[link as usize];
            depths[link as usize] = depth.min(next);
            queue[tail] = link;
            tail += usize::from(depth == UNSEEN);
        }
        head += 1;
    }
    tail
}

/// Returns `None` as soon as it is clear that the labels would hold more than `most` distances.
pub(super) fn dissect(grid: &Grid, most: usize) -> Option<Dissection> {
    let components = Graph::of(grid).without(&[]);
    let longest = components
        .iter()
        .map(|graph| (2 * graph.depths(0).0.into_iter().max().unwrap_or(0) as usize).min(graph.cells.len()));
    let (longest, entries) = (longest.max().unwrap_or(0), AtomicUsize::new(0));
    let parts = cut_all(components, &entries, most)?;
    Some(Dissection { whole: Piece { separator: Vec::new(), parts }, entries: entries.into_inner(), longest })
}

fn cut_all(graphs: Vec<Graph>, entries: &AtomicUsize, most: usize) -> Option<Vec<Piece>> {
    let is_large = graphs.iter().any(|graph| graph.cells.len() >= PARALLEL);
    let cut = |graph: Graph| {
        let separator = graph.separator();
        let more = separator.len() * graph.cells.len();
        if entries.fetch_add(more, Relaxed) + more > most {
            return None;
        }
        let (parts, separator) =
            (graph.without(&separator), separator.iter().map(|&cell| graph.cells[cell as usize]).collect());
        drop(graph);
        Some(Piece { separator, parts: cut_all(parts, entries, most)? })
    };
    if is_large { graphs.into_par_iter().map(cut).collect() } else { graphs.into_iter().map(cut).collect() }
}

impl Graph {
    fn of(grid: &Grid) -> Self {
        let count = grid.open_cells();
        let none = count as u32;
        let mut graph = Self { cells: Vec::with_capacity(count), links: Vec::with_capacity(count) };
        // The latest open cell in each column, one place to the right.
        let mut latest = vec![none; grid.cols() + 1];
        for (row, col) in (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| (row, col))) {
            let (left, above) = (latest[col], latest[col + 1]);
            latest[col + 1] = if grid.is_open((row, col)) { graph.cells.len() as u32 } else { none };
            if latest[col + 1] != none {
                for (side, link) in [(0, above), (2, left)].into_iter().filter(|&(_, link)| link != none) {
                    graph.links[link as usize][side] = latest[col + 1];
                }
                graph.cells.push((row as u32, col as u32));
                graph.links.push([none, left, none, above]);
            }
        }
        graph
    }

    /// Each cell's distance from `source`, and the cells in that order. The graph must be connected.
    fn depths(&self, source: u32) -> (Vec<u32>, Vec<u32>) {
        let (mut depths, mut queue) = (vec![UNSEEN; self.cells.len() + 1], vec![0; self.cells.len() + 1]);
        spread(&self.links, source, &mut depths, &mut queue);
        depths.pop();
        queue.pop();
        (depths, queue)
    }

    /// The connected pieces that are left, each numbered breadth first.
    fn without(&self, removed: &[u32]) -> Vec<Self> {
        let count = self.cells.len();
        let (mut depths, mut queue, mut numbers) =
            (vec![UNSEEN; count + 1], vec![0; count + 1], vec![u32::MAX; count + 1]);
        removed.iter().for_each(|&cell| depths[cell as usize] = 0);
        let mut parts = Vec::new();
        for source in 0..count {
            if depths[source] == UNSEEN {
                let size = spread(&self.links, source as u32, &mut depths, &mut queue);
                let members = || queue[..size].iter().map(|&cell| cell as usize);
                members().enumerate().for_each(|(number, cell)| numbers[cell] = number as u32);
                let links = members().map(|cell| self.links[cell].map(|link| numbers[link as usize].min(size as u32)));
                parts.push(Self { cells: members().map(|cell| self.cells[cell]).collect(), links: links.collect() });
            }
        }
        parts
    }

    fn separator(&self) -> Vec<u32> {
        let count = self.cells.len();
        if count <= LEAF {
            return (0..count as u32).collect();
        }
        if self.links.as_flattened().iter().filter(|&&link| link != count as u32).count() == 2 * (count - 1) {
            return vec![self.centre()];
        }
        let along = |level: fn(u32, u32) -> u32| self.cells.iter().map(|&(row, col)| level(row, col)).collect();
        // The last cell is far from the first, and the last from there is farther still.
        let (from_far, order) = self.depths(count as u32 - 1);
        let candidates = (0..6).filter_map(|candidate| match candidate {
            0 => self.best_cut(along(|row, _| row)),
            1 => self.best_cut(along(|_, col| col)),
            2 => self.best_cut(along(|row, col| row + col)),
            3 => self.best_cut(along(|row, col| row + Grid::MAX_CELLS as u32 - col)),
            4 => self.best_cut(from_far.clone()),
            _ => self.best_cut(self.depths(order[count - 1]).0),
        });
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(vec![0], |(_, cut)| cut)
    }

    /// The cell of a tree that leaves no piece larger than half. Cells are numbered breadth first,
    /// so a cell's parent is its least neighbour.
    fn centre(&self) -> u32 {
        let mut sizes = vec![1; self.cells.len()];
        for cell in (1..self.cells.len()).rev() {
            if 2 * sizes[cell] > self.cells.len() {
                return cell as u32;
            }
            sizes[self.links[cell].into_iter().fold(u32::MAX, u32::min) as usize] += sizes[cell];
        }
        0
    }

    /// The cells of one level that touch the next, with a score that is low for a small, even cut.
    /// Neighbours must differ by at most one level.
    fn best_cut(&self, mut levels: Vec<u32>) -> Option<(f64, Vec<u32>)> {
        let (count, lowest, highest) = (levels.len(), *levels.iter().min()?, *levels.iter().max()?);
        levels.push(0);
        let rises = |cell: usize| {
            self.links[cell].iter().fold(false, |any, &link| any | (levels[link as usize] > levels[cell]))
        };
        let mut tallies = vec![(0, 0); (highest - lowest) as usize + 1];
        for cell in 0..count {
            let (cells, cut) = &mut tallies[(levels[cell] - lowest) as usize];
            (*cells, *cut) = (*cells + 1, *cut + usize::from(rises(cell)));
        }
        let mut below = 0;
        let scores = (lowest..highest).zip(tallies).map(|(level, (cells, cut))| {
            below += cells;
            let balance = (below - cut / 2) as f64 * (count - below + cut / 2) as f64;
            // Nibbling at the edge is a last resort: it would make the recursion deep.
            let penalty = if 8 * below.min(count - below) < count { 1e9 } else { 1.0 };
            (penalty * cut as f64 / balance, level)
        });
        let (score, level) = scores.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((score, (0..count).filter(|&cell| levels[cell] == level && rises(cell)).map(|cell| cell as u32).collect()))
    }
}
