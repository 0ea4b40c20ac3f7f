//! What each byte means as a cell of a regular maze, whatever stands round it.

use fewest_core::internal::methods::*;
use fewest_core::internal::rows::{Form, Rows};
use fewest_core::internal::{Cell, Cpu};
use fewest_core::maze::Grid;

use super::ends::{MazeRecord, Usual};
use super::maze::Maze;
use super::settings::Settings;
use super::symbols::Role;

/// Symbols that mean nothing to JSON, to CSV or to the reader of lines, besides letters and digits.
const INERT: &[u8] = b"#*.%@~^&$!?=";

/// The cost that makes a cell worth a second look.
const RARE: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub(super) struct Legend {
    /// `Unknown` for a byte that is left to the general reader.
    roles: [Role; 256],
    /// 0 for a wall, and `RARE` for all else but floor.
    costs: [u8; 256],
    /// The commonest symbols.
    pub floor: u8,
    wall: u8,
}

/// How the cells of a maze are written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Script {
    Symbols,
    /// As numbers of JSON, so that a symbol that is no digit is a fault.
    Digits,
    /// As the items of an array, whose bytes are the numbers.
    Items,
}

impl Legend {
    /// The legend for mazes like the one that has these cells.
    pub fn new(settings: &Settings, script: Script, cells: &[u8]) -> Option<Self> {
        let mut legend = Self { roles: [Role::Unknown; 256], costs: [RARE; 256], floor: 0, wall: 0 };
        let mut counts = [0usize; 256];
        for &cell in cells {
            counts[usize::from(cell)] += 1;
        }
        let mut has_doubtful_wall = false;
        let mut by_count = Vec::from_iter(0..=u8::MAX);
        by_count.sort_by_key(|&byte| std::cmp::Reverse(counts[usize::from(byte)]));
        for &byte in &by_count {
            let Some((role, cost, is_doubtful)) = meaning(settings, script, byte) else { continue };
            // Two kinds of these in one maze get a note from the general reader.
            if is_doubtful && std::mem::replace(&mut has_doubtful_wall, true) {
                continue;
            }
            legend.roles[usize::from(byte)] = role;
            legend.costs[usize::from(byte)] = match role {
                Role::Wall => 0,
                Role::Floor => cost,
                _ => RARE,
            };
        }
        let commonest = |role: Role| by_count.iter().copied().find(|&byte| legend.roles[usize::from(byte)] == role);
        (legend.floor, legend.wall) = commonest(Role::Floor).zip(commonest(Role::Wall))?;
        Some(legend)
    }

    /// Makes `record` the maze of a byte a cell, with `rows::SLACK` bytes to spare.
    #[inline(always)]
    pub fn read(
        &self,
        (settings, cpu): (&Settings, Cpu),
        cells: &[u8],
        size: (usize, usize),
        own_ends: [Option<Cell>; 2],
        record: &mut MazeRecord,
    ) -> Option<()> {
        let maze = &mut record.maze;
        let mut grid = std::mem::replace(maze.terrain.grid_mut(), Grid::empty(0));
        (maze.starts, maze.goals) = Default::default();
        let read = if settings.has_costs {
            self.read_costs(settings, cpu, &cells[..size.0 * size.1], size, &mut grid, maze)
        } else {
            self.read_walls(settings, cpu, cells, size, &mut grid, maze)
        };
        *maze.terrain.grid_mut() = grid;
        read?;
        settings.flags.ends.settle_in_place(record, Usual::Corners((0, size.1)), own_ends).ok()
    }

    #[inline(always)]
    fn read_walls(
        &self,
        settings: &Settings,
        cpu: Cpu,
        text: &[u8],
        (rows, cols): (usize, usize),
        grid: &mut Grid,
        maze: &mut Maze,
    ) -> Option<()> {
        let form = Form { cols, separator: None, floor: self.floor, wall: self.wall, ending: (0, 0) };
        let other = &mut |row: usize, col: usize, symbol: u8| match self.roles[usize::from(symbol)] {
            Role::Floor => Some(true),
            Role::Wall => Some(false),
            role => settings.flags.ends.mark(maze, role.end()?, (row, col)).ok().map(|()| true),
        };
        grid.reset(cols);
        let pitch = grid.pitch();
        let bits = grid.add_rows(rows).ok()?;
        (Rows { form, text, count: rows, bits, pitch, other }.pack(cpu) == rows).then_some(())
    }

    fn read_costs(
        &self,
        settings: &Settings,
        cpu: Cpu,
        cells: &[u8],
        size: (usize, usize),
        grid: &mut Grid,
        maze: &mut Maze,
    ) -> Option<()> {
        let mut costs = std::mem::take(maze.terrain.costs_mut());
        costs.clear();
        costs.extend(cells.iter().map(|&symbol| self.costs[usize::from(symbol)]));
        let mut next = 0;
        while let Some(place) = memchr::memchr(RARE, &costs[next..]).map(|found| next + found) {
            let symbol = usize::from(cells[place]);
            if self.roles[symbol] != Role::Floor {
                settings.flags.ends.mark(maze, self.roles[symbol].end()?, (place / size.1, place % size.1)).ok()?;
                costs[place] = 1;
            }
            next = place + 1;
        }
        grid.load(cpu, size, &costs, false).ok()?;
        *maze.terrain.costs_mut() = costs;
        Some(())
    }
}

/// A byte's role and cost, and whether it is a wall that may have been meant as something else.
fn meaning(settings: &Settings, script: Script, byte: u8) -> Option<(Role, u8, bool)> {
    let of_number = |number: u8| {
        let numbering = settings.numbering.as_ref().ok()?;
        let (role, cost) = numbering.meaning(number.into()).ok()?;
        Some((role, cost, numbering.is_odd(number.into())))
    };
    let is_inert = byte.is_ascii_alphanumeric() || (INERT.contains(&byte) && settings.flags.delimiter != Some(byte));
    let alphabet = &settings.alphabet;
    match script {
        // `Array::narrow` gives 255 for any item that is no byte.
        Script::Items => (byte < u8::MAX).then(|| of_number(byte))?,
        _ if settings.flags.has_numbers => byte.is_ascii_digit().then(|| of_number(byte - b'0'))?,
        Script::Digits if !byte.is_ascii_digit() => None,
        _ => Some(alphabet.role(byte))
            .filter(|role| role.is_cell() && is_inert)
            .map(|role| (role, alphabet.cost(&[byte]), alphabet.doubtful_wall(byte) != 0)),
    }
}
