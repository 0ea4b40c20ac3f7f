//! `fewest generate`.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use clap::{Args, Subcommand};

use super::maze::MoveFlags;
use super::{Failure, terminal, values};
use crate::Observer;
use crate::maze::Algorithm;
use crate::puzzle::{Goal, Shape};
use crate::run::{RandomMazes, RandomPuzzles};

/// Make seeded inputs
#[derive(Args)]
#[command(after_help = "\
Examples:
  fewest generate puzzle --count 10 --distance 20 --seed 1
  fewest generate maze --size 21x21 --perfect --seed 1")]
pub struct Arguments {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(Subcommand)]
enum Kind {
    Puzzle(Puzzle),
    Maze(Maze),
}

#[derive(Args)]
struct Draw {
    /// How many to make
    #[arg(long, value_name = "N", default_value = "1")]
    count: u64,

    /// The same seed gives the same bytes [default: random, printed on standard error]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Make only records at exactly this distance, or within this range
    #[arg(long, value_name = "D|D-D", value_parser = values::distances)]
    distance: Option<RangeInclusive<u32>>,

    /// In place of --count: so many at each distance, least first
    #[arg(long, value_name = "N", requires = "distance", conflicts_with = "count")]
    per_distance: Option<u64>,

    /// Make no record twice; it takes up to 60 bytes a record
    #[arg(long)]
    unique: bool,
}

impl Draw {
    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            let seed = RandomState::new().hash_one(0);
            terminal::say(&format!("fewest: seed {seed}\n"));
            seed
        })
    }
}

/// Make boards, one a line
#[derive(Args)]
#[command(after_help = "\
Examples:
  fewest generate puzzle --size 4x4 --count 100 --seed 1
  fewest generate puzzle --distance 10-12 --goal snail --count 5
  fewest generate puzzle --distance 1-31 --per-distance 100 --unique --seed 1
  fewest generate puzzle --all --distance 31")]
struct Puzzle {
    #[command(flatten)]
    draw: Draw,

    /// The shape [default: 3x3, or that of --goal]
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,

    /// The board that they can reach: last, first, snail, or any board
    #[arg(long, default_value = "last")]
    goal: String,

    /// This share of the boards cannot be solved
    #[arg(long, value_name = "FRACTION", default_value = "0")]
    unsolvable_share: f64,

    /// List every solvable board once, for up to 12 cells
    #[arg(long, conflicts_with = "count")]
    all: bool,
}

/// Make mazes
#[derive(Args)]
#[command(after_help = "\
Examples:
  fewest generate maze --count 1000 --ends random --seed 1
  fewest generate maze --count 100 --distance 30-34 --unique --seed 1
  fewest generate maze --size 8x12 --algorithm wilson --style thin --ends far
  fewest generate maze --size 100x100 --walls 0.3 --style digits")]
struct Maze {
    #[command(flatten)]
    draw: Draw,

    /// The rows and columns
    #[arg(long, value_name = "RxC", default_value = "15x15", value_parser = values::size)]
    size: (usize, usize),

    /// The chance that a cell is a wall
    #[arg(long, value_name = "FRACTION", default_value = "0.25")]
    walls: f64,

    /// Make exactly one way between any two cells; short for --algorithm dfs
    #[arg(long, conflicts_with = "walls")]
    perfect: bool,

    /// Make a perfect maze by this method
    #[arg(long, conflicts_with = "walls", value_parser = values::one_of::<Algorithm>(&["dfs", "wilson", "kruskal", "prim"]))]
    algorithm: Option<Algorithm>,

    /// Make a perfect maze, and open this share of its dead ends
    #[arg(long, value_name = "FRACTION", conflicts_with = "walls")]
    braid: Option<f64>,

    /// Where the start and goal are; far: the goal is the farthest cell from the start
    #[arg(long, default_value = "corners", value_parser = ["corners", "random", "far"])]
    ends: String,

    /// chars: a count, then rows of .*SE; digits: spaced rows of 0 and 1; thin: rooms between +--+
    #[arg(long, default_value = "chars", value_parser = ["chars", "digits", "thin"])]
    style: String,

    /// Make only mazes that have a way through
    #[arg(long)]
    solvable: bool,

    /// Make only mazes that have exactly one shortest path
    #[arg(long)]
    one_way: bool,

    #[command(flatten)]
    moves: MoveFlags,
}

impl Arguments {
    pub fn run(self, observer: &Observer) -> Result<(), Failure> {
        match self.kind {
            Kind::Puzzle(flags) => {
                let mut boards = RandomPuzzles::default();
                boards.goal = Goal::parse(&flags.goal, flags.size)?;
                boards.size = if let Goal::Board(goal) = &boards.goal {
                    goal.shape()
                } else {
                    flags.size.unwrap_or(Shape::EIGHT)
                };
                boards.count = flags.draw.count;
                boards.seed = if flags.all { 0 } else { flags.draw.seed() };
                boards.distance = flags.draw.distance;
                boards.per_distance = flags.draw.per_distance;
                boards.unique = flags.draw.unique;
                boards.unsolvable_share = flags.unsolvable_share;
                boards.all = flags.all;
                boards.observer = observer.clone();
                Ok(boards.write(terminal::stdout())?)
            }
            Kind::Maze(flags) => {
                let costs: Option<_> = flags.moves.cost.into_iter().map(|cost| cost.0).collect();
                let mazes = RandomMazes {
                    count: flags.draw.count,
                    seed: flags.draw.seed(),
                    size: flags.size,
                    walls: flags.walls,
                    perfect: flags.perfect || flags.braid.is_some(),
                    algorithm: flags.algorithm,
                    braid: flags.braid.unwrap_or_default(),
                    thin: flags.style == "thin",
                    far_ends: flags.ends == "far",
                    one_way: flags.one_way,
                    random_ends: flags.ends == "random",
                    digits: flags.style == "digits",
                    distance: flags.draw.distance,
                    per_distance: flags.draw.per_distance,
                    unique: flags.draw.unique,
                    solvable: flags.solvable,
                    metric: flags.moves.metric.unwrap_or_default(),
                    corners: flags.moves.corners,
                    costs: costs.ok_or("generated mazes have no digits for --cost cells")?,
                    observer: observer.clone(),
                    ..RandomMazes::default()
                };
                Ok(mazes.write(terminal::stdout())?)
            }
        }
    }
}
