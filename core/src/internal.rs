//! What the `fewest` crate needs beyond the public API. It may change in any release, so that crate
//! depends on exactly this version.

pub use crate::judge::claim::is_empty as is_empty_claim;
pub use crate::judge::{Conventions, Course, Truth, judge};
pub use crate::maze::cell_set::CellSet;
pub use crate::maze::check::Walks;
pub use crate::maze::generate::{Drawn, MazeRequest, Placement};
pub use crate::maze::grid::Cell;
pub use crate::maze::search::dijkstra::Distances;
pub use crate::maze::small_mazes::SmallMazes;
pub use crate::moves::{Coordinates, Solution};
pub use crate::puzzle::check::Boards;
pub use crate::puzzle::engine::{DEFAULT_TIME_LIMIT, Engine};
pub use crate::puzzle::generate::{BoardGenerator, Request};
pub use crate::puzzle::lookups::{Lookups, PairLookups};
pub use crate::puzzle::replayer::Replayer;
#[cfg(feature = "table-files")]
pub use crate::puzzle::tables::files::{TableFolder, Tables};
#[cfg(fuzzing)]
pub use crate::puzzle::tables::fuzzing::fuzz_table;
pub use crate::puzzle::written::parse::plain_tiles;
pub use crate::puzzle::written::scan::{EIGHT_CELLS, Scan, Spelling};
pub use crate::puzzle::written::shaping::{Declared, Source};
pub use crate::random::{Random, check_distances};
pub use crate::report::{Argument, Message, Remark, Result, Setting};
pub use crate::system::{clock, memory, pool};
#[cfg(feature = "table-files")]
pub use crate::table::{Draft, after_fork, before_fork};
pub use crate::vector::simd::Simd;
pub use crate::vector::simd::portable::Portable;
pub use crate::vector::small_maze::Cells;
#[cfg(target_arch = "x86_64")]
pub use crate::vector::x86;
pub use crate::vector::{Cpu, boards, prefetch, rows, small_maze};

pub mod text {
    pub use crate::text::*;
}

/// Private methods of public types, as traits. Without this import they cannot be called.
pub mod methods {
    use std::fmt::Display;
    use std::io;

    use super::*;
    use crate::maze::{Batch, Corners, Grid, Measure, Metric, Route, Router, Searcher, Terrain, Ties};
    use crate::puzzle::{Board, Bounds, Shape, Solver};
    use crate::{Direction, Error, Event, Judgement, Length, Notation, Observer, Score, Step, Verdict, Wants};

    macro_rules! expose {
        ($(impl $trait:ident for $type:ty {
            $(const $constant:ident: $constant_type:ty;)*
            $(fn $name:ident $(<$lifetime:lifetime>)? ($($argument:ident: $argument_type:ty),*) $(-> $result:ty)?;)*
        })*) => {$(
            #[allow(clippy::needless_arbitrary_self_type, clippy::wrong_self_convention, reason = "it forwards")]
            pub trait $trait: Sized {
                $(const $constant: $constant_type;)*
                $(fn $name $(<$lifetime>)? ($($argument: $argument_type),*) $(-> $result)?;)*
            }

            #[allow(clippy::needless_arbitrary_self_type, reason = "it forwards")]
            #[deny(unconditional_recursion)]
            impl $trait for $type {
                $(const $constant: $constant_type = <$type>::$constant;)*
                $(#[inline(always)] fn $name $(<$lifetime>)? ($($argument: $argument_type),*) $(-> $result)? {
                    <$type>::$name($($argument),*)
                })*
            }
        )*};
    }

    expose! {
        impl ErrorMethods for Error {
            fn input(message: impl Into<Message>) -> Self;
            fn usage(message: impl Into<Message>) -> Self;
            fn limit(message: impl Into<Message>) -> Self;
            fn io(file: impl Display, cause: io::Error) -> Self;
            fn unwritten(cause: io::Error) -> Self;
            fn caused_by(self: Self, cause: io::Error) -> Self;
            fn message(self: &Self) -> &Message;
            fn at(self: Self, line: u64) -> Self;
            fn without_line(self: Self) -> Self;
            fn in_record(self: Self, index: usize) -> Self;
            fn in_file(self: Self, file: impl Display) -> Self;
            fn advise(self: Self, advice: impl Into<Message>) -> Self;
        }
        impl ObserverMethods for Observer {
            fn check(self: &Self) -> Result<()>;
            fn tell(self: &Self, event: Event<'_>);
            fn note(self: &Self, note: impl Into<Message>);
            fn word(self: &Self, message: &Message) -> String;
            fn progress(self: &Self, task: &str, done: u64, total: Option<u64>);
        }
        impl DirectionMethods for Direction {
            const ALL: [Direction; 4];
            fn letter(self: Self) -> u8;
        }
        impl StepMethods for Step {
            const ALL: [Step; 8];
            fn is_diagonal(self: Self) -> bool;
            fn opposite(self: Self) -> Self;
            fn word(self: Self) -> &'static str;
            fn after(self: Self, cell: Cell) -> Cell;
        }
        impl LengthMethods for Length {
            fn of(whole: impl Into<u64>) -> Self;
            fn decimal(self: Self) -> (u64, u32);
        }
        impl VerdictMethods for Verdict {
            const ALL: [Verdict; 9];
            fn name(self: Self) -> &'static str;
        }
        impl ShapeMethods for Shape {
            const MAX_SIDE: usize;
            fn cells(self: Self) -> usize;
            fn square(cells: usize) -> Option<Self>;
        }
        impl BoardMethods for Board {
            fn trusted(shape: Shape, tiles: smallvec::SmallVec<[u8; 16]>) -> Self;
            fn blank(self: &Self) -> usize;
            fn write(self: &Self, out: &mut Vec<u8>);
            fn write_moves(self: &Self, moves: &[Direction], conventions: Conventions, out: &mut Vec<u8>);
            fn play(self: &Self, text: &str, conventions: Conventions) -> Result<Vec<Self>>;
        }
        impl SolverMethods for Solver {
            fn on(engine: Engine, goal: Board) -> Self;
            fn is_searched(self: &Self, board: &Board, goal: Option<&Board>) -> bool;
            fn answer_for(self: &Self, board: &Board, goal: Option<&Board>, wants: Wants) -> Result<Option<Solution>>;
            fn bounds_for(self: &Self, board: &Board, goal: Option<&Board>, effort: u32) -> Result<Option<Bounds>>;
            fn rough_bounds(self: &Self, board: &Board) -> Result<Option<Bounds>>;
            fn lookups<'a>(self: &'a Self, template: &boards::Template) -> Result<Option<Lookups<'a>>>;
            fn check_as(self: &Self, tiles: &[u8], goals: Option<&[u8]>, answers: &[&str], conventions: Conventions) -> Result<Vec<Judgement>>;
            fn score_as(self: &Self, tiles: &[u8], goals: Option<&[u8]>, answers: &[&str], conventions: Conventions) -> Result<Vec<Score>>;
            fn pair_lookups(self: &Self) -> PairLookups<'_>;
            fn solve_entry(self: &Self, lookups: &Lookups, entry: usize, wants: Wants, out: &mut Solution) -> Result<()>;
        }
        impl GridMethods for Grid {
            const MAX_CELLS: usize;
            fn check_size(rows: u64, cols: u64) -> Result<()>;
            fn check_written_cell(self: &Self, cell: Cell, coordinates: Coordinates) -> Result<()>;
            fn empty(cols: usize) -> Self;
            fn reset(self: &mut Self, cols: usize);
            fn load(self: &mut Self, cpu: Cpu, size: (usize, usize), cells: &[u8], is_zero_open: bool) -> Result<()>;
            fn add_rows(self: &mut Self, count: usize) -> Result<&mut [u8]>;
            fn add_rows_unchecked(self: &mut Self, count: usize) -> Result<&mut [u8]>;
            fn keep_rows(self: &mut Self, rows: usize);
            fn with_width(self: &Self, cols: usize) -> Result<Self>;
            fn copy(self: &Self) -> Result<Self>;
            fn gaps(self: &Self, columns: (usize, usize)) -> impl Iterator<Item = Cell>;
            fn put(self: &mut Self, cell: Cell, is_open: bool);
            fn cells(self: &Self) -> usize;
            fn open_cells(self: &Self) -> usize;
            fn pitch(self: &Self) -> usize;
            fn row(self: &Self, row: usize) -> &[u8];
        }
        impl TerrainMethods for Terrain {
            fn grid_mut(self: &mut Self) -> &mut Grid;
            fn costs_mut(self: &mut Self) -> &mut Vec<u8>;
            fn set_doors(self: &mut Self, doors: [Grid; 2]);
            fn set_moves(self: &mut Self, metric: Metric, corners: Option<Corners>);
            fn index(self: &Self, cell: Cell) -> usize;
            fn cost(self: &Self, index: usize) -> u8;
            fn cost_at(self: &Self, cell: Cell) -> u8;
            fn set_ties(self: &mut Self, ties: Ties);
            fn rules(self: &Self) -> (Corners, Ties);
            fn step(self: &Self, cell: Cell, step: Step) -> Option<Cell>;
        }
        impl NotationMethods for Notation {
            fn write(self: Self, steps: &mut dyn Iterator<Item = Step>, has_diagonals: bool, out: &mut Vec<u8>);
        }
        impl BatchMethods for Batch<'_> {
            fn check_as(self: &Self, ends: impl Fn(usize) -> [Cell; 2] + Sync, answers: &[&str], conventions: Conventions) -> Result<Vec<Judgement>>;
            fn score_as(self: &Self, ends: impl Fn(usize) -> [Cell; 2] + Sync, answers: &[&str], conventions: Conventions) -> Result<Vec<Score>>;
        }
        impl RouteMethods for Route {
            fn start(self: &Self) -> Cell;
        }
        impl SearcherMethods for Searcher {
            fn answer(self: &mut Self, terrain: &Terrain, ends: [&CellSet; 2], wants: Wants, observer: &Observer) -> Result<Option<Route>>;
            fn field<'a>(self: &'a mut Self, terrain: &'a Terrain, goals: &'a CellSet, observer: &'a Observer) -> Result<Distances<'a>>;
            fn field_into(self: &mut Self, terrain: &Terrain, goals: &CellSet, observer: &Observer, out: &mut [impl Measure]) -> Result<()>;
            fn flows_into(self: &mut Self, terrain: &Terrain, goals: &CellSet, observer: &Observer, out: &mut [i8]) -> Result<()>;
        }
        impl RouterMethods for Router {
            const DEFAULT_MEMORY: u64;
            fn is_indexed(self: &Self) -> bool;
            fn engine(self: &Self) -> String;
            fn unit(self: &Self) -> usize;
            fn walker_terrain(self: &Self) -> &Terrain;
            fn quick_route(self: &Self, from: Cell, to: Cell, wants: Wants) -> Result<Option<Option<Route>>>;
            fn with_saved_index(self: &Self, path: &std::path::Path) -> Result<Option<Self>>;
        }
    }
}

/// Lends this thread's searcher.
#[inline(always)]
pub fn with_searcher<T>(cpu: Cpu, work: impl FnOnce(&mut crate::maze::Searcher) -> T) -> T {
    crate::maze::Searcher::with(cpu, work)
}

/// Whether a file that begins so is the index of a map. `None` unless it has a table's header.
pub fn is_index_file(start: &[u8]) -> Option<bool> {
    crate::table::kind_of(start).map(|kind| kind == crate::maze::INDEX_KIND)
}
