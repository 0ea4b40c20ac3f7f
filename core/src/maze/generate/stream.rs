//! Mazes that all come from the seed's one stream. Where it is known how far a maze moves the stream, they are made on
//! every core, each from the place where it would have begun.

use rayon::prelude::*;

use super::style::{RandomMaze, Style};
use crate::random::Random;
use crate::report::Result;
use crate::system::pool;

/// The work that each thread does at once.
const WAVE_CELLS: usize = 1 << 17;

/// Hands `take` so many mazes in order, until it returns false.
pub(super) fn make_all(
    style: Style,
    seed: u64,
    count: u64,
    mut take: impl FnMut(RandomMaze) -> Result<bool>,
) -> Result<()> {
    let mut random = Random::new(seed);
    let each_thread = WAVE_CELLS / style.work();
    let is_shared = style.can_skip() && (1..count).contains(&(each_thread as u64)) && pool::threads() > 1;
    if !is_shared {
        return hand_over((0..count).map(|_| style.make(&mut random)), &mut take).map(drop);
    }
    let mut ready = Vec::new();
    let mut left = count;
    while left > 0 || !ready.is_empty() {
        let length = left.min((each_thread * pool::threads()) as u64);
        left -= length;
        let mut next = Vec::new();
        let goes_on = rayon::in_place_scope(|scope| {
            scope.spawn(|_| next = wave(style, length, &mut random));
            hand_over(ready, &mut take)
        })?;
        if !goes_on {
            break;
        }
        ready = next;
    }
    Ok(())
}

fn wave(style: Style, length: u64, random: &mut Random) -> Vec<Result<RandomMaze>> {
    let starts = Vec::from_iter((0..length).map(|_| {
        let start = random.clone();
        style.skip(random);
        start
    }));
    starts.into_par_iter().map(|mut start| style.make(&mut start)).collect()
}

/// Returns whether `take` wants more.
fn hand_over(
    mazes: impl IntoIterator<Item = Result<RandomMaze>>,
    take: &mut impl FnMut(RandomMaze) -> Result<bool>,
) -> Result<bool> {
    for maze in mazes {
        if !take(maze?)? {
            return Ok(false);
        }
    }
    Ok(true)
}
