//! Which cells are connected at all, by union-find over the runs of open cells in each row.

use crate::maze::grid::{Cell, Grid};
use crate::report::Result;
use crate::system::memory::{push, reserve};
use crate::vector::bits::members;

pub struct Components {
    /// For each row, its first run.
    rows: Vec<u32>,
    /// For each run, its first column.
    starts: Vec<u32>,
    /// For each run, the first run of its component.
    roots: Vec<u32>,
}

impl Components {
    pub fn new(grid: &Grid) -> Result<Self> {
        let mut new = Self { rows: vec![0], starts: Vec::new(), roots: Vec::new() };
        let mut above = Vec::new();
        let mut edges = Vec::new();
        for row in 0..grid.rows() {
            reserve(&mut edges, grid.cols() + 1)?;
            find_edges(grid, row, &mut edges);
            let first = new.starts.len();
            let runs = edges.as_chunks::<2>().0;
            let runs_above = above.as_chunks::<2>().0;
            reserve(&mut new.starts, first + runs.len())?;
            reserve(&mut new.roots, first + runs.len())?;
            new.starts.extend(runs.iter().map(|run| run[0]));
            new.roots.extend((first..new.starts.len()).map(|run| run as u32));
            let mut upper = 0;
            let mut lower = 0;
            while let (Some(a), Some(b)) = (runs_above.get(upper), runs.get(lower)) {
                if a[0] < b[1] && b[0] < a[1] {
                    let a = new.root(first - runs_above.len() + upper);
                    let b = new.root(first + lower);
                    new.roots[a.max(b)] = a.min(b) as u32;
                }
                upper += usize::from(a[1] <= b[1]);
                lower += usize::from(a[1] > b[1]);
            }
            push(&mut new.rows, new.starts.len() as u32)?;
            std::mem::swap(&mut above, &mut edges);
        }
        // A parent comes before its child, so one pass flattens every tree.
        for run in 0..new.roots.len() {
            new.roots[run] = new.roots[new.roots[run] as usize];
        }
        Ok(new)
    }

    fn root(&mut self, mut run: usize) -> usize {
        while self.roots[run] as usize != run {
            self.roots[run] = self.roots[self.roots[run] as usize];
            run = self.roots[run] as usize;
        }
        run
    }

    /// Both cells must be open.
    pub fn connects(&self, from: Cell, to: Cell) -> bool {
        let component = |(row, col): Cell| {
            let first = self.rows[row] as usize;
            let end = self.rows[row + 1] as usize;
            self.roots[first + self.starts[first..end].partition_point(|&start| start as usize <= col) - 1]
        };
        component(from) == component(to)
    }
}

/// The columns where a row turns from wall to open and back.
fn find_edges(grid: &Grid, row: usize, edges: &mut Vec<u32>) {
    edges.clear();
    let mut carry = 0;
    for first in (0..grid.cols()).step_by(64) {
        let cells = grid.strip(first as isize)(row);
        edges.extend(members(cells ^ (cells << 1 | carry)).map(|col| (first + col) as u32));
        carry = cells >> 63;
    }
    edges.extend((carry == 1).then_some(grid.cols() as u32));
}
