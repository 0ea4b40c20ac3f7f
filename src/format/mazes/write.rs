//! A maze to text.

use std::io::{self, Write};

use fewest_core::maze::Cell;
use fewest_core::maze::Grid;

/// A size line and rows of `.*SE`.
pub(crate) fn chars(grid: &Grid, start: Cell, goal: Cell, out: &mut impl Write) -> io::Result<()> {
    if grid.rows() == grid.cols() {
        writeln!(out, "{}", grid.rows())?;
    } else {
        writeln!(out, "{} {}", grid.rows(), grid.cols())?;
    }
    rows(grid, out, |cell, line| {
        line.push(match cell {
            _ if cell == start => b'S',
            _ if cell == goal => b'E',
            _ => b"*."[usize::from(grid.is_open(cell))],
        });
    })
}

/// `ROWS COLS` and spaced rows of 0 and 1.
pub(crate) fn digits(grid: &Grid, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{} {}", grid.rows(), grid.cols())?;
    rows(grid, out, |cell, line| {
        line.extend((cell.1 > 0).then_some(b' '));
        line.push(b"10"[usize::from(grid.is_open(cell))]);
    })
}

/// A size line, and rooms between `+--+`.
pub(crate) fn thin([below, right]: &[Grid; 2], start: Cell, goal: Cell, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{} {}\n{}+", below.rows(), below.cols(), "+--".repeat(below.cols()))?;
    for row in 0..below.rows() {
        let mut rooms = vec![b'|'];
        let mut posts = vec![b'+'];
        for cell in (0..below.cols()).map(|col| (row, col)) {
            let marker = if cell == start {
                b'S'
            } else if cell == goal {
                b'E'
            } else {
                b' '
            };
            rooms.extend([marker, b' ', if right.is_open(cell) { b' ' } else { b'|' }]);
            posts.extend(if below.is_open(cell) { b"  +" } else { b"--+" });
        }
        out.write_all(&[rooms, vec![b'\n'], posts, vec![b'\n']].concat())?;
    }
    Ok(())
}

fn rows(grid: &Grid, out: &mut impl Write, add: impl Fn(Cell, &mut Vec<u8>)) -> io::Result<()> {
    let mut line = Vec::new();
    for row in 0..grid.rows() {
        line.clear();
        for col in 0..grid.cols() {
            add((row, col), &mut line);
        }
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}
