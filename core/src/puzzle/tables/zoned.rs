//! Zero-aware pattern databases, for 4x5 and 5x5 (Clausecker and Reinefeld, 2019).
//!
//! The tiles are split into patterns in several ways, and the bound is the greatest of the ways' sums.
//! Patterns that are turns or mirrors of each other share a table. The partitions and the order of the
//! tables follow from the shape and the blank, so they are part of the file format.

use std::sync::Arc;

use super::zones::{MAX_CELLS, Network, Numbering, Zones, regions};
use crate::puzzle::board::Board;
use crate::puzzle::rank::rank;
use crate::puzzle::shape::Shape;
use crate::report::{Progress, Result};
use crate::system::BuiltOnce;
use crate::table::{Table, Tag};
use crate::vector::bits::members;

pub const MAX_PATTERNS: usize = 28;
pub const MAX_PARTITIONS: usize = 16;

/// A letter for the pattern of each goal cell, with the blank last. These are Clausecker's, turned round.
const FIVE_BY_FIVE: [&str; 7] = [
    "ccddd ccddd ccaaa bbbaa bbba.",
    "ccddd ccddd ccfee fffee ffee.",
    "hhhhh hgggg ggaaa bbbaa bbba.",
    "hhhhh hgggg ggfee fffee ffee.",
    "ccjji ccjji ccjji bbbii bbbi.",
    "klddd klddd kllee kllee kkee.",
    "nnnni nmmmi nmmmi bbbii bbbi.",
];
const FIVE_BY_FOUR: [&str; 4] =
    ["aabb aabb aabb cccc ccc.", "aaaa aabb bbbb cccc ccc.", "aaab aaab cabb ccbb ccc.", "abbb abbb aacc aacc acc."];

/// Whether tables of this kind are defined for a standard shape. The small ones let tests compare
/// every board with a full table.
pub fn covers(shape: Shape) -> bool {
    (6..=MAX_CELLS).contains(&shape.cells()) && shape.rows() <= 5
}

/// Each partition's patterns, as sets of goal cells.
fn partitions(shape: Shape, blank: usize) -> Vec<Vec<u32>> {
    let rows = shape.rows();
    let cols = shape.cols();
    let cells = shape.cells();
    let letters = |text: &&str| text.bytes().filter(|&letter| letter != b' ').collect();
    let runs =
        |place: &dyn Fn(usize) -> usize| (0..cells).map(|cell| (place(cell) / (cells / 2).min(6)) as u8).collect();
    let mut all: Vec<Vec<u8>> = match (rows, cols) {
        (5, 5) => FIVE_BY_FIVE.iter().map(letters).collect(),
        (5, 4) => FIVE_BY_FOUR.iter().map(letters).collect(),
        _ => vec![runs(&|cell| cell), runs(&|cell| cell % cols * rows + cell / cols)],
    };
    for letters in &mut all {
        // The blank slides to its own goal: along the last row, then up.
        let mut cell = cells - 1;
        while cell != blank {
            let next = if cell % cols == blank % cols { cell - cols } else { cell - 1 };
            letters.swap(cell, next);
            cell = next;
        }
    }
    if rows == cols && blank / cols == blank % cols {
        let mirrored = |letters: &Vec<u8>| (0..cells).map(|cell| letters[cell % cols * cols + cell / cols]).collect();
        all = all.iter().cloned().chain(all.iter().map(mirrored)).collect();
    }
    let patterns = |letters: &Vec<u8>| {
        let pattern = |letter: u8| {
            (0..cells).filter(|&cell| cell != blank && letters[cell] == letter).map(|cell| 1 << cell).sum()
        };
        (0..=b'z').map(pattern).filter(|&pattern| pattern != 0).collect()
    };
    all.iter().map(patterns).collect()
}

/// Where each cell appears in each turn and mirror image that keeps the shape.
fn symmetries(shape: Shape) -> impl Iterator<Item = [u8; 32]> {
    let (rows, cols) = (shape.rows(), shape.cols());
    (0..if rows == cols { 8 } else { 4 }).map(move |flips| {
        std::array::from_fn(|cell| {
            let (row, col) = shape.place(cell % shape.cells());
            let row = if flips & 1 == 0 { row } else { rows - 1 - row };
            let col = if flips & 2 == 0 { col } else { cols - 1 - col };
            (if flips & 4 == 0 { row * cols + col } else { col * cols + row }) as u8
        })
    })
}

/// One table within the file.
#[derive(Clone)]
pub struct Database {
    zones: Arc<Zones>,
    /// Its first entry.
    start: usize,
    home: u32,
    /// The region that holds the blank in the goal.
    region: u32,
}

impl Database {
    fn entries(&self) -> usize {
        self.zones.count * self.zones.stride
    }
}

/// A set of tiles, and how to look it up.
pub struct Pattern {
    database: Database,
    /// Where each cell appears in the table.
    cells: [u8; 32],
    /// A byte for each partition: 1 if this pattern is in it.
    pub partitions: u128,
    goal_cells: u32,
}

/// What a search needs of a pattern, in one place.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub numbering: Numbering<'a>,
    /// Where each cell appears in the table.
    pub cells: [u8; 32],
    pub partitions: u128,
    start: usize,
}

impl View<'_> {
    #[inline(always)]
    pub fn entry(&self, number: u32, rank: u16, blank: usize) -> usize {
        self.start + self.numbering.zone(number, blank) * self.numbering.stride + usize::from(rank)
    }
}

impl Pattern {
    pub fn view(&self) -> View<'_> {
        View {
            numbering: self.database.zones.numbering(),
            cells: self.cells,
            partitions: self.partitions,
            start: self.database.start,
        }
    }
}

#[inline(always)]
pub fn bit(entries: &[u8], entry: usize) -> u8 {
    entries[entry / 8] >> (entry % 8) & 1
}

/// All that follows from the shape and the blank's goal.
pub struct Plan {
    pub shape: Shape,
    pub patterns: Vec<Pattern>,
    /// Each partition's patterns, and each tile's, as sets.
    pub by_partition: Vec<u32>,
    pub by_tile: [u32; 32],
    databases: Vec<Database>,
    goal: Board,
}

impl Plan {
    pub fn new(shape: Shape, blank: usize) -> Self {
        let goal = Board::ordered(shape, blank);
        let mut plan = Self {
            shape,
            patterns: Vec::new(),
            by_partition: Vec::new(),
            by_tile: [0; 32],
            databases: Vec::new(),
            goal,
        };
        for (partition, patterns) in partitions(shape, blank).into_iter().enumerate() {
            plan.by_partition.push(0);
            for goal_cells in patterns {
                let known = plan.patterns.iter().position(|pattern| pattern.goal_cells == goal_cells);
                let pattern = known.unwrap_or_else(|| plan.add_pattern(goal_cells));
                plan.patterns[pattern].partitions |= 1 << (8 * partition);
                plan.by_partition[partition] |= 1 << pattern;
            }
        }
        plan
    }

    fn add_pattern(&mut self, goal_cells: u32) -> usize {
        let shape = self.shape;
        let tiles = goal_cells.count_ones() as usize;
        let region: u32 = regions(shape, goal_cells).filter(|region| region >> self.goal.blank() & 1 == 1).sum();
        let image = |set: u32, cells: [u8; 32]| members(set).map(|cell| 1u32 << cells[cell]).sum::<u32>();
        let images = symmetries(shape).map(|cells| (image(goal_cells, cells), image(region, cells), cells));
        let (home, region, cells) = images.min().expect("every shape has a dihedral");
        let known = self.databases.iter().find(|database| (database.home, database.region) == (home, region)).cloned();
        let database = known.unwrap_or_else(|| {
            let shared =
                self.databases.iter().map(|database| database.zones.clone()).find(|zones| zones.tiles == tiles);
            let zones = shared.unwrap_or_else(|| Arc::new(Zones::new(shape, tiles)));
            let database = Database { zones, start: self.entries(), home, region };
            self.databases.push(database.clone());
            database
        });
        for cell in members(goal_cells) {
            self.by_tile[usize::from(self.goal.tiles()[cell])] |= 1 << self.patterns.len();
        }
        self.patterns.push(Pattern { database, cells, partitions: 0, goal_cells });
        self.patterns.len() - 1
    }

    pub fn entries(&self) -> usize {
        self.databases.iter().map(Database::entries).sum()
    }

    pub fn build(&self, tag: Tag, progress: Progress) -> Result<Table> {
        Table::new(tag, 1, self.entries(), |bytes| {
            let mut databases: Vec<&Database> = self.databases.iter().collect();
            databases.sort_by_key(|database| database.zones.tiles);
            let mut done = 0;
            for alike in databases.chunk_by(|one, other| one.zones.tiles == other.zones.tiles) {
                let network = Network::new(&alike[0].zones);
                for database in alike {
                    let bits = &mut bytes[database.start / 8..][..database.entries() / 8];
                    network.flood(
                        database.home,
                        database.region.trailing_zeros() as usize,
                        bits,
                        progress.after(done),
                    )?;
                    done += database.entries();
                }
            }
            Ok(())
        })
    }
}

/// Where a pattern's tiles stand, as its table sees them, and their distance from home.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Standing {
    pub placement: u32,
    pub rank: u16,
    pub distance: u16,
}

pub(crate) struct Zoned {
    pub table: Table,
    pub plan: Plan,
    is_sound: BuiltOnce<Result<()>>,
}

impl Zoned {
    /// The table must hold the plan's entries.
    pub fn new(table: Table, plan: Plan) -> Self {
        Self { table, plan, is_sound: BuiltOnce::new() }
    }

    /// A search soon touches nearly every block, so all are checked before the first.
    pub fn entries(&self) -> Result<&[u8]> {
        self.is_sound.get_or_build(|| self.table.checked_entries().and(Ok(()))).clone()?;
        Ok(self.table.unchecked_entries())
    }

    /// An entry only tells a state from its neighbours, so the distance is found by walking home.
    pub fn standing(&self, pattern: &Pattern, board: &Board) -> Result<Standing> {
        let database = &pattern.database;
        let entries = self.entries()?;
        let places = board.cells_by_tile();
        let view = pattern.view();
        let bit = |placement: u32, rank: u16, blank: usize| {
            bit(entries, view.entry(view.numbering.number(placement), rank, blank))
        };
        let seen = |goal_cell: usize| {
            let cell = places[usize::from(self.plan.goal.tiles()[goal_cell])];
            let home = pattern.cells[goal_cell];
            (pattern.cells[usize::from(cell)], (database.home & ((1 << home) - 1)).count_ones() as u8 + 1)
        };
        let mut tiles: Vec<(u8, u8)> = members(pattern.goal_cells).map(seen).collect();
        tiles.sort_unstable();
        let names: Vec<u8> = tiles.iter().map(|&(_, name)| name).collect();
        let start = Standing {
            placement: tiles.iter().map(|&(cell, _)| 1 << cell).sum(),
            rank: rank(&names) as u16,
            distance: 0,
        };
        let mut placement = start.placement;
        let mut rank = start.rank;
        let mut blank = usize::from(pattern.cells[board.blank()]);
        let mut low_bits = 2 * bit(placement, rank, blank) + database.zones.colour(placement, database.home);
        'walk: for distance in 0..u16::from(u8::MAX) {
            let region =
                regions(self.plan.shape, placement).find(|region| region >> blank & 1 == 1).unwrap_or_default();
            if (placement, rank, region) == (database.home, 0, database.region) {
                return Ok(Standing { distance, ..start });
            }
            low_bits = (low_bits + 3) % 4;
            for (from, to) in database.zones.moves(placement, region) {
                let next = view.numbering.moved(placement, rank, from, to);
                if bit(next.0, next.1, from) == low_bits / 2 {
                    blank = from;
                    (placement, rank) = next;
                    continue 'walk;
                }
            }
            break;
        }
        Err(self.table.error("it leads nowhere"))
    }
}
