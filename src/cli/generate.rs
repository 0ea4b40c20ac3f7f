//! `fewest generate`.

use std::hash::{BuildHasher, RandomState};

use clap::Subcommand;

use super::{Failure, terminal};
use crate::Observer;
use crate::run::{RandomMazes, RandomPuzzles};

pub const AFTER: &str = "\
Examples:
  fewest generate puzzle --count 10 --distance 20 --seed 1
  fewest generate maze --size 21x21 --perfect --seed 1";

#[derive(Subcommand)]
pub enum Generate {
    /// Make boards, one a line
    #[command(after_help = "\
Examples:
  fewest generate puzzle --size 4x4 --count 100 --seed 1
  fewest generate puzzle --distance 10-12 --goal snail --count 5
  fewest generate puzzle --distance 1-31 --per-distance 100 --unique --seed 1
  fewest generate puzzle --all --distance 31")]
    Puzzle(RandomPuzzles),
    /// Make mazes
    #[command(after_help = "\
Examples:
  fewest generate maze --count 1000 --ends random --seed 1
  fewest generate maze --count 100 --distance 30-34 --unique --seed 1
  fewest generate maze --size 8x12 --algorithm wilson --style thin --ends far
  fewest generate maze --size 100x100 --walls 0.3 --style digits")]
    Maze(RandomMazes),
}

fn announced_seed() -> u64 {
    let seed = RandomState::new().hash_one(0);
    terminal::say(&format!("fewest: seed {seed}\n"));
    seed
}

impl Generate {
    pub fn run(self, has_seed: bool, observer: Observer) -> Result<(), Failure> {
        match self {
            Self::Puzzle(mut boards) => {
                if !has_seed && !boards.all {
                    boards.seed = announced_seed();
                }
                boards.observer = observer;
                Ok(boards.write(terminal::stdout())?)
            }
            Self::Maze(mut mazes) => {
                if !has_seed {
                    mazes.seed = announced_seed();
                }
                mazes.observer = observer;
                Ok(mazes.write(terminal::stdout())?)
            }
        }
    }
}
