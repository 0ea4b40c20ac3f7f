//! `fewest maze`.

use std::path::PathBuf;

use clap::Args;

use super::output::OutputFlags;
use super::values::{Cost, End};
use super::{Failure, terminal, values};
use crate::Observer;
use crate::maze::{Corners, Metric, Ties};
use crate::run::{Ends, Header, MarginIs, Mazes, Options, Rooms, Summary};

/// Solve independent mazes
#[derive(Args)]
#[command(after_help = "\
Examples:
  fewest maze mazes.txt
  fewest maze --draw mazes.txt
  fewest maze --from 1,1 --to 3,3 --origin 1 --print cells,path mazes.txt")]
pub struct Arguments {
    /// Files of mazes, as text, JSON, CSV, .npy or pictures; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    mazes: MazeFlags,

    #[command(flatten)]
    output: OutputFlags,

    /// Print each row of a table or each JSON record with the fields added
    #[arg(long, help_heading = "Output")]
    append: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Moves", about = None, long_about = None)]
pub struct MoveFlags {
    /// Four neighbours; or eight, where a diagonal costs 1 (king) or the root of 2 (octile)
    #[arg(long, value_parser = values::one_of::<Metric>(&["four", "king", "octile"]))]
    pub metric: Option<Metric>,

    /// Whether a diagonal may pass a wall's corner [default: cut for king, avoid for octile]
    #[arg(long, value_parser = values::one_of::<Corners>(&["cut", "avoid"]))]
    pub corners: Option<Corners>,

    /// Floor that costs N (1 to 255) to enter; or cells: each digit is its cost, and 0 a wall
    #[arg(long, value_name = "SYMBOL=N|cells", allow_hyphen_values = true, value_parser = values::cost)]
    pub cost: Vec<Cost>,
}

#[derive(Args)]
#[command(next_help_heading = "Symbols", about = None, long_about = None)]
struct SymbolFlags {
    /// The symbols for a wall [default: 1*#%]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    wall: Option<String>,

    /// The symbols for floor, which may include a space [default: 0.]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    floor: Option<String>,

    /// The symbols for the start [default: SsAa]
    #[arg(long, value_name = "CHARS")]
    start_symbol: Option<String>,

    /// The symbols for the goal [default: EeGgTtBb]
    #[arg(long, value_name = "CHARS")]
    goal_symbol: Option<String>,

    /// A cell is a whole number: 0 is floor and any other a wall; --wall and --floor take lists
    #[arg(long)]
    numbers: bool,

    /// What blank columns beside a maze are, where the answer depends on it
    #[arg(long, value_parser = values::one_of::<MarginIs>(&["floor", "wall"]))]
    margin: Option<MarginIs>,
}

#[derive(Args)]
#[command(next_help_heading = "Files", about = None, long_about = None)]
struct FileFlags {
    /// What the first line is [default: detected]
    #[arg(long, value_name = "WHAT", value_parser = values::header())]
    header: Option<Header>,

    /// The maze's key or path in JSON, or its column in a table: a name, a number or a range
    #[arg(long, value_name = "KEY")]
    column: Option<String>,

    /// Where the array of records is in a JSON document, such as data.levels
    #[arg(long, value_name = "PATH")]
    records: Option<String>,

    /// What stands between the columns of a table [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = values::delimiter)]
    delimiter: Option<char>,

    /// The size of flat mazes, which have all their cells in one string or list
    #[arg(long, value_name = "RxC", value_parser = values::size)]
    size: Option<(usize, usize)>,

    /// The input lists the walls of each room [default: by the file's ending]
    #[arg(long, value_parser = values::one_of::<Rooms>(&["num", "maz"]))]
    rooms: Option<Rooms>,
}

#[derive(Args)]
#[command(next_help_heading = "Pictures", about = None, long_about = None)]
struct PictureFlags {
    /// A pixel darker than N of 255 is a wall [default: 128]
    #[arg(long, value_name = "N")]
    threshold: Option<u8>,

    /// Light is wall
    #[arg(long)]
    invert: bool,

    /// What transparent pixels are [default: floor]
    #[arg(long, value_parser = values::one_of::<MarginIs>(&["floor", "wall"]))]
    transparent: Option<MarginIs>,

    /// A cell is N pixels a side [default: 1]
    #[arg(long, value_name = "N")]
    cell: Option<usize>,

    /// Colour is floor, a green spot the start and a red one the goal
    #[arg(long)]
    marks: bool,

    /// The start's colour: red, green, blue, yellow or #rrggbb; it implies --marks
    #[arg(long, value_name = "COLOR")]
    start_color: Option<String>,

    /// The goal's colour, likewise
    #[arg(long, value_name = "COLOR")]
    goal_color: Option<String>,
}

#[derive(Args)]
pub struct GridFlags {
    /// What the first row and column are called, in flags, queries and paths
    #[arg(long, value_name = "0|1", default_value = "0", value_parser = clap::value_parser!(u8).range(0..=1), help_heading = "Cells and ends")]
    origin: u8,

    /// Cells are X,Y in flags, keys, queries and paths, and a size line has the width first
    #[arg(long, help_heading = "Cells and ends")]
    xy: bool,

    #[command(flatten)]
    symbols: SymbolFlags,

    #[command(flatten)]
    file: FileFlags,

    #[command(flatten)]
    picture: PictureFlags,

    #[command(flatten)]
    moves: MoveFlags,

    /// Of equally short ways: the first in alphabetical order, or one with few turns
    #[arg(long, default_value = "first", value_parser = values::one_of::<Ties>(&["first", "straight"]), help_heading = "Moves")]
    ties: Ties,

    /// The walker is a square of N cells a side, named by its top left cell [default: 1]
    #[arg(long, value_name = "N", help_heading = "Moves")]
    unit: Option<usize>,
}

#[derive(Args)]
pub struct MazeFlags {
    #[command(flatten)]
    grid: GridFlags,

    /// The start, or its key or column [default: its marker, or the top left]
    #[arg(long, value_name = "R,C|KEY", value_parser = values::end, help_heading = "Cells and ends")]
    from: Option<End>,

    /// The goal, or its key or column [default: its marker, or the bottom right]
    #[arg(long, value_name = "R,C|KEY", value_parser = values::end, help_heading = "Cells and ends")]
    to: Option<End>,

    /// The corners, the two gaps in the outer wall, or four numbers before or after the rows
    #[arg(long, value_parser = values::one_of::<Ends>(&["corners", "gaps", "before", "after"]), help_heading = "Cells and ends")]
    ends: Option<Ends>,

    /// Allow several starts and goals, and answer for the closest pair
    #[arg(long, help_heading = "Cells and ends")]
    nearest: bool,
}

impl GridFlags {
    pub fn mazes(self, options: Options) -> Mazes {
        let Self { symbols, file, picture, .. } = self;
        Mazes {
            options,
            origin: self.origin.into(),
            xy: self.xy,
            ties: self.ties,
            unit: self.unit,
            wall: symbols.wall,
            floor: symbols.floor,
            start_symbol: symbols.start_symbol,
            goal_symbol: symbols.goal_symbol,
            numbers: symbols.numbers,
            margin: symbols.margin,
            header: file.header,
            column: file.column,
            records: file.records,
            delimiter: file.delimiter,
            size: file.size,
            rooms: file.rooms,
            threshold: picture.threshold,
            invert: picture.invert,
            cell: picture.cell,
            marks: picture.marks,
            start_color: picture.start_color,
            goal_color: picture.goal_color,
            transparent_is_wall: picture.transparent.map(|is| is == MarginIs::Wall),
            metric: self.moves.metric,
            corners: self.moves.corners,
            cells_are_costs: self.moves.cost.iter().any(|cost| cost.0.is_none()),
            costs: self.moves.cost.into_iter().filter_map(|cost| cost.0).collect(),
            ..Mazes::default()
        }
    }
}

impl MazeFlags {
    pub fn mazes(self, options: Options) -> Mazes {
        let mut mazes = self.grid.mazes(options);
        mazes.ends = self.ends;
        mazes.nearest = self.nearest;
        for (end, cell, key) in
            [(self.from, &mut mazes.from, &mut mazes.from_key), (self.to, &mut mazes.to, &mut mazes.to_key)]
        {
            match end {
                Some(End::Cell(given)) => *cell = Some(given),
                Some(End::Key(given)) => *key = Some(given),
                None => {}
            }
        }
        mazes
    }
}

impl Arguments {
    pub fn run(self, observer: &Observer) -> Result<Summary, Failure> {
        let mut mazes = self.mazes.mazes(self.output.options(observer));
        mazes.append = self.append;
        Ok(mazes.solve(values::inputs(&self.files), terminal::stdout())?)
    }
}
