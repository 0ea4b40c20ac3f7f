//! A maze to text.

use std::io::{self, Write};

use fewest_core::maze::Cell;
use fewest_core::maze::Grid;

/// Bytes of a maze that are gathered before they are written.
const HELD: usize = 1 << 10;

/// A size line and rows of `.*SE`.
pub(crate) fn chars(grid: &Grid, start: Cell, goal: Cell, out: &mut impl Write) -> io::Result<()> {
    let size = [grid.rows(), grid.cols()];
    let mut text = size_line(if size[0] == size[1] { &size[..1] } else { &size });
    for row in 0..grid.rows() {
        let first = text.len();
        push_row(grid, row, *b"*.", &mut text);
        for (cell, marker) in [(goal, b'E'), (start, b'S')] {
            if cell.0 == row {
                text[first + cell.1] = marker;
            }
        }
        text.push(b'\n');
        spill(&mut text, out)?;
    }
    out.write_all(&text)
}

/// `ROWS COLS` and spaced rows of 0 and 1.
pub(crate) fn digits(grid: &Grid, out: &mut impl Write) -> io::Result<()> {
    let mut text = size_line(&[grid.rows(), grid.cols()]);
    let mut cells = Vec::new();
    for row in 0..grid.rows() {
        cells.clear();
        push_row(grid, row, *b"10", &mut cells);
        text.extend(cells.iter().flat_map(|&cell| [cell, b' ']));
        text.pop();
        text.push(b'\n');
        spill(&mut text, out)?;
    }
    out.write_all(&text)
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

fn size_line(sides: &[usize]) -> Vec<u8> {
    let mut line = Vec::with_capacity(HELD);
    for &side in sides {
        line.extend_from_slice(itoa::Buffer::new().format(side).as_bytes());
        line.push(b' ');
    }
    line.pop();
    line.push(b'\n');
    line
}

/// Adds a symbol for each cell of a row, eight at a time.
#[inline(always)]
fn push_row(grid: &Grid, row: usize, [wall, floor]: [u8; 2], text: &mut Vec<u8>) {
    const ONES: u64 = u64::MAX / 255;
    let end = text.len() + grid.cols();
    for &bits in grid.row(row) {
        let own_bits = (u64::from(bits) * ONES) & 0x8040_2010_0804_0201;
        let is_open = (own_bits + 0x7f * ONES) >> 7 & ONES;
        text.extend_from_slice(&((u64::from(wall) * ONES) ^ (is_open * u64::from(wall ^ floor))).to_le_bytes());
    }
    text.truncate(end);
}

fn spill(text: &mut Vec<u8>, out: &mut impl Write) -> io::Result<()> {
    if text.len() > HELD / 2 {
        out.write_all(text)?;
        text.clear();
    }
    Ok(())
}
