//! The boards of one stream, made on every core. Each block jumps to where the stream will be by then.

use super::source::BoardGenerator;
use crate::puzzle::permutations::unrolled;
use crate::puzzle::solver::Solver;
use crate::random::Random;
use crate::report::Result;
use crate::system::pool;

/// Tiles that one task shuffles, and tasks for each thread at once.
const BLOCK_TILES: usize = 1 << 15;
const BLOCKS_AHEAD: usize = 8;

impl Solver {
    /// The boards that [`generate`](Self::generate) makes from a seed and a count alone, on every core. `prepare` is
    /// given flat blocks of them in parallel, and `take` what it makes of each in order, until that returns false.
    pub fn shuffle_blocks<T: Send>(
        &self,
        seed: u64,
        count: u64,
        prepare: impl Fn(Vec<u8>) -> T + Sync,
        mut take: impl FnMut(T) -> Result<bool>,
    ) -> Result<()> {
        let generator = BoardGenerator::new(self.goal().clone(), self.engine.clone());
        let cells = self.goal().tiles().len();
        let length = BLOCK_TILES / cells;
        let (mut random, mut left) = (Random::new(seed), count);
        while left > 0 {
            let most = if left > length as u64 { BLOCKS_AHEAD * pool::threads() } else { 1 };
            let sizes = (0..most).map(|block| left.saturating_sub((block * length) as u64).min(length as u64) as usize);
            let starts = (0..).map(|block| random.after(block * length * (cells - 1)));
            let mut blocks = Vec::from_iter(sizes.take_while(|&size| size > 0).zip(starts).map(|block| (block, None)));
            pool::for_each_run(&mut blocks, 1, |_, block| {
                let ((size, start), made) = &mut block[0];
                let mut random = start.clone();
                let mut tiles = self.goal().tiles().repeat(*size);
                unrolled(
                    cells,
                    #[inline(always)]
                    |cells| {
                        for tiles in tiles.chunks_exact_mut(cells) {
                            generator.shuffle(tiles, true, &mut random);
                        }
                    },
                );
                *made = Some((prepare(tiles), random));
                Ok(())
            })?;
            for ((size, start), made) in blocks {
                // After a rejected number the later blocks began in the wrong place, and are made again.
                let Some((prepared, end)) = made.filter(|_| start == random) else { break };
                (random, left) = (end, left - size as u64);
                if !take(prepared)? {
                    return Ok(());
                }
            }
            self.engine.observer.check()?;
        }
        Ok(())
    }
}
