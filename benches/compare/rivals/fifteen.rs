//! A plain recursive IDA* on one thread, over the 7-8 tables as `docs/architecture.md` describes them.
//! It has the same incremental indexes, reflected lookup and huge pages, and no batching.

use std::io::Read;
use std::path::Path;

const FACTORIALS: [usize; 9] = [1, 1, 2, 6, 24, 120, 720, 5040, 40_320];
const HOMES: [u16; 2] = [0x00ff, 0x7f00];
/// The ways to choose each pattern's cells.
const PLACEMENTS: [usize; 2] = [12_870, 11_440];

pub struct Tables {
    file: memmap2::MmapMut,
    start: usize,
    /// For each placement of either pattern: its first entry and its floor.
    placements: Vec<(u32, u8)>,
    /// For each pattern: the rank's share for the first four tiles, and for the rest.
    shares: [[Vec<u16>; 2]; 2],
    /// Three times the set bits of a byte.
    thirds: [u8; 256],
}

#[derive(Clone, Copy, Default)]
struct Pattern {
    order: u32,
    placement: u16,
    value: u8,
}

fn mirror(cell: usize) -> usize {
    cell % 4 * 4 + cell / 4
}

impl Tables {
    pub fn read(path: &Path) -> Self {
        let mut source = std::fs::File::open(path).expect("the tables exist");
        let mut file = memmap2::MmapMut::map_anon(source.metadata().expect("a length").len() as usize).expect("memory");
        #[cfg(target_os = "linux")]
        let _ = file.advise(memmap2::Advice::HugePage);
        source.read_exact(&mut file).expect("the tables can be read");
        let mut placements = vec![(0, 0); 1 << 16];
        let mut entries = 0;
        for home in HOMES {
            let own = (0..=u16::MAX).rev().filter(|placement| placement.count_ones() == home.count_ones());
            let first = entries;
            for (index, placement) in own.enumerate() {
                let sides = [0x000f, 0x00ff, 0x0fff, 0x1111, 0x3333, 0x7777];
                let floor: u32 =
                    sides.iter().map(|side| (placement & side).count_ones().abs_diff((home & side).count_ones())).sum();
                placements[usize::from(placement)] = ((first + index) as u32, floor as u8);
                entries += FACTORIALS[home.count_ones() as usize];
            }
        }
        let share = |tiles: usize, half: usize, key: usize| {
            let name = |place: usize| key >> (3 * place) & 7;
            let smaller =
                |place: usize, among: std::ops::Range<usize>| among.filter(|&other| name(other) < name(place)).count();
            let digit = |place: usize| {
                if half == 0 {
                    name(place).saturating_sub(smaller(place, 0..place))
                } else {
                    smaller(place, place..tiles - 4)
                }
            };
            (0..4.min(tiles - 4 * half))
                .map(|place| digit(place) * FACTORIALS[tiles - 1 - 4 * half - place])
                .sum::<usize>() as u16
        };
        let shares = [8, 7].map(|tiles| [0, 1].map(|half| (0..1 << 12).map(|key| share(tiles, half, key)).collect()));
        Self {
            start: file.len() - entries / 2 - 8,
            file,
            placements,
            shares,
            thirds: std::array::from_fn(|byte| 3 * byte.count_ones() as u8),
        }
    }

    #[inline(always)]
    fn valued(&self, which: usize, order: u32, placement: u16) -> Pattern {
        let (first, floor) = self.placements[usize::from(placement)];
        let rank = usize::from(self.shares[which][0][order as usize & 0xfff])
            + usize::from(self.shares[which][1][order as usize >> 12]);
        let entry = first as usize + rank * PLACEMENTS[which];
        Pattern { order, placement, value: floor + 2 * (self.file[self.start + entry / 2] >> (entry % 2 * 4) & 15) }
    }

    /// After the tile whose home is `home` goes from one cell to another.
    #[inline(always)]
    fn moved(&self, mut patterns: [Pattern; 2], home: usize, from: usize, to: usize) -> [Pattern; 2] {
        let Pattern { order, placement, .. } = patterns[home / 8];
        let others = placement ^ 1 << from;
        let below = |cell: usize| {
            (others & ((1 << cell) - 1)).to_le_bytes().map(|byte| self.thirds[usize::from(byte)]).iter().sum::<u8>()
        };
        let old = below(from);
        let new = below(to);
        let rest = order & ((1 << old) - 1) | order >> (old + 3) << old;
        patterns[home / 8] = self.valued(
            home / 8,
            rest & ((1 << new) - 1) | (home as u32 % 8) << new | rest >> new << (new + 3),
            others | 1 << to,
        );
        patterns
    }

    fn visit(
        &self,
        homes: &mut [u8; 16],
        blank: usize,
        back: usize,
        [plain, mirrored]: [[Pattern; 2]; 2],
        left: u8,
    ) -> bool {
        if left == 0 {
            return true;
        }
        for (is_legal, from) in [
            (blank < 12, blank + 4),
            (!blank.is_multiple_of(4), blank.wrapping_sub(1)),
            (blank % 4 < 3, blank + 1),
            (blank > 3, blank.wrapping_sub(4)),
        ] {
            if !is_legal || from == back {
                continue;
            }
            let home = usize::from(homes[from % 16] % 16);
            let plain = self.moved(plain, home, from, blank);
            if plain[0].value + plain[1].value >= left {
                continue;
            }
            let mirrored = self.moved(mirrored, mirror(home), mirror(from), mirror(blank));
            if mirrored[0].value + mirrored[1].value < left {
                homes[blank % 16] = home as u8;
                if self.visit(homes, from, blank, [plain, mirrored], left - 1) {
                    return true;
                }
                homes[from % 16] = home as u8;
            }
        }
        false
    }

    pub fn solve_all(&self, boards: &str) -> String {
        let solve = |line: &str| {
            let homes: Vec<u8> = line.split(' ').map(|tile| tile.parse().unwrap_or(16) - 1).collect();
            let mut homes: [u8; 16] = homes.try_into().expect("a 4x4 board");
            let views = [|cell| cell, mirror].map(|see: fn(usize) -> usize| {
                [0, 1].map(|which| {
                    let tiles = (0..16)
                        .rev()
                        .map(|cell| (cell, see(homes[see(cell)].into())))
                        .filter(|&(_, home)| home != 15 && home / 8 == which);
                    let (order, placement) = tiles.fold((0, 0), |(order, placement), (cell, home)| {
                        (order << 3 | (home as u32 % 8), placement | 1 << cell)
                    });
                    self.valued(which, order, placement)
                })
            });
            let blank = homes.iter().position(|&home| home == 15).expect("a blank");
            let least = views.iter().map(|[first, second]| first.value + second.value).max()?;
            (least..).step_by(2).find(|&bound| self.visit(&mut homes, blank, 16, views, bound)).map(usize::from)
        };
        boards.lines().map(|line| super::line(solve(line))).collect()
    }
}
