//! What a release gave, and every later one must: the bytes of a seed, and of each kind of table.

use std::path::Path;

use fewest::Error;
use fewest::puzzle::{Goal, Shape, Solver};
use fewest::run::{RandomMazes, RandomPuzzles, Settings, TableFolder, Tables};

fn printed(run: impl FnOnce(&mut Vec<u8>) -> Result<(), Error>) -> String {
    let mut out = Vec::new();
    run(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// Settings from `name=value` and `name`, between spaces.
fn settings<T: Settings>(words: &str) -> T {
    T::named(
        words.split(' ').map(|word| word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)))),
    )
    .unwrap()
}

#[test]
fn a_seed_gives_the_same_boards() {
    let boards = |words: &str| {
        let mut boards: RandomPuzzles = settings(words);
        boards.table_folder = TableFolder::None;
        printed(|out| boards.write(out))
    };
    assert_eq!(boards("count=2 seed=7"), "4 5 3 1 7 x 8 2 6\n3 6 1 7 4 5 x 8 2\n");
    assert_eq!(
        boards("distance=1-2 per-distance=1 unique unsolvable-share=0.25 seed=7"),
        "1 2 3 4 5 x 7 8 6\n1 2 x 4 5 3 7 8 6\n4 1 x 8 2 6 7 5 3\n"
    );
}

#[test]
fn a_seed_gives_the_same_mazes() {
    let mazes = |words: &str| printed(|out| settings::<RandomMazes>(words).write(out));
    assert_eq!(mazes("size=3x5 seed=7 ends=random"), "1\n3 5\n.**..\n*..*.\nSE..*\n");
    assert_eq!(
        mazes("size=3x5 seed=7 solvable distance=4 per-distance=1 unique metric=king corners=cut cost=.=1"),
        "1\n3 5\nS....\n....*\n....E\n"
    );
}

/// A table's length, and the checksum of its header, which covers every other checksum.
fn fingerprint(path: &Path) -> (usize, u32) {
    let bytes = std::fs::read(path).unwrap();
    (bytes.len(), u32::from_be_bytes(bytes[60..64].try_into().unwrap()))
}

fn built(size: &str) -> (usize, u32) {
    let tables = Tables::default();
    let folder = tempfile::tempdir().unwrap();
    let path = tables.build(size.parse().unwrap(), &Goal::Last, Some(&folder.path().join("t.fwt"))).unwrap();
    assert!(printed(|out| tables.info(&path, out)).starts_with("version: 1\n"));
    fingerprint(&path)
}

#[test]
fn tables_have_the_same_bytes_and_old_ones_open() -> Result<(), Error> {
    assert_eq!(built("2x5"), (1_134_352, 0xd9c3_d54b));
    Tables::default().verify("tests/tables/v1-2x3.fwt")?;
    Tables::default().verify("tests/tables/v1-3x3-zero-aware.fwt")?;

    let folder = tempfile::tempdir().unwrap();
    let solver = Solver::builder(Shape::FIFTEEN).table_folder(folder.path()).build()?;
    assert_eq!(solver.distance(&"13 6 8 12 15 14 0 10 11 7 4 5 9 1 3 2".parse()?)?, Some(57));
    let small = folder.path().join("4x4-small-patterns-blank15.v1.fwt");
    assert_eq!(fingerprint(&small), (5_768_924, 0x4875_45c2));
    Tables::default().verify(small)
}

#[test]
#[ignore = "builds the 3x4 table"]
fn large_tables_have_the_same_bytes() {
    assert_eq!(built("3x4"), (149_724_620, 0xd958_702d));
}
