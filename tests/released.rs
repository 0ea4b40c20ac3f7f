//! A program written against the first release. It uses every public item as that release offers
//! it, and pins the bytes of each kind of table. Nothing here may be changed to make it pass.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fewest::Direction::{Down, Left, Right, Up};
use fewest::maze::{Grid, Router, Searcher};
use fewest::puzzle::{Board, Goal, Shape, Solver, SolverBuilder};
use fewest::run::{Field, Header, Input, Mazes, Options, Puzzles, RandomMazes, RandomPuzzles, Summary, Tables};
use fewest::{Direction, Error, ErrorKind, Event, Observer};

type Result<T = ()> = std::result::Result<T, Error>;

fn shared<T: Send + Sync + Debug + Unpin + 'static>() {}
fn settings<T: Send + Sync + Debug + Clone + Default + 'static>() {}
fn value<T: Send + Sync + Debug + Clone + Eq + UnwindSafe + RefUnwindSafe>() {}
fn key<T: Copy + Eq + std::hash::Hash + Display>() {}
fn error<T: std::error::Error + Clone + Send + Sync + UnwindSafe + RefUnwindSafe + 'static>() {}
fn sent<T: Send + Debug>() {}
fn unwinds<T: UnwindSafe + RefUnwindSafe>() {}

#[test]
fn values() -> Result {
    let _ = (shared::<Solver>, shared::<SolverBuilder>, shared::<Router>, shared::<Searcher>, shared::<Summary>);
    let _ = (settings::<Options>, settings::<Puzzles>, settings::<Mazes>, settings::<Tables>, settings::<Observer>);
    let _ = (settings::<RandomPuzzles>, settings::<RandomMazes>, key::<Direction>, key::<Shape>, error::<Error>);
    let _ = (value::<Board>, value::<Goal>, value::<Grid>, value::<Field>, value::<Header>, value::<ErrorKind>);
    let _ = (sent::<Input>, unwinds::<SolverBuilder>, unwinds::<Searcher>, unwinds::<Summary>);

    let letter = |direction: Direction| match direction {
        Down => 'd',
        Left => 'l',
        Right => 'r',
        Up => 'u',
    };
    assert!(Down < Left && Right < Up && Up as usize == 3);
    assert_eq!((letter(Left.opposite()), Up.to_string()), ('r', "u".into()));
    let shape: Shape = "2x3".parse()?;
    assert_eq!((shape, shape.rows(), shape.cols()), (Shape::new(2, 3)?, 2, 3));
    assert_eq!(format!("{} {}", Shape::EIGHT, Shape::FIFTEEN), "3x3 4x4");
    let board = Board::new(shape, &[1, 2, 3, 4, 0, 5])?;
    assert_eq!(
        (board.shape(), board.tiles(), board.to_string()),
        (shape, &[1, 2, 3, 4, 0, 5][..], "1 2 3/4 x 5".into())
    );
    assert_eq!(board.moved(Right), Some(Goal::default().board(shape)?));
    assert_eq!(HashSet::from([board.clone(), "123/405".parse()?]).len(), 1);
    let goals = ["last", "first", "snail", "123405"].map(|text| Goal::parse(text, Some(shape)).unwrap());
    assert_eq!(goals, [Goal::Last, Goal::First, Goal::Snail, Goal::Board(board)]);
    let kinds = [ErrorKind::Input, ErrorKind::Usage, ErrorKind::Limit, ErrorKind::Table, ErrorKind::Io];
    assert_eq!((kinds.map(|kind| kind as u8), ErrorKind::TimeLimit as u8), ([0, 1, 2, 3, 4], 5));
    Ok(())
}

#[test]
fn solvers() -> Result {
    let folder = tempfile::tempdir().unwrap();
    let builder = Solver::builder(Shape::EIGHT).goal(Goal::Last).table("data/3x3.fwt").table_folder(folder.path());
    let boards: [Board; 2] = ["123x46758".parse()?, "21345678x".parse()?];
    for solver in [Solver::new(Shape::EIGHT)?, builder.clone().time_limit(Some(Duration::from_secs(9))).build()?] {
        assert_eq!(solver.distance(&boards[0])?, Some(3u32));
        assert_eq!(solver.solve(&boards[0])?, Some(vec![Right, Down, Right]));
        assert_eq!(solver.distances(&boards)?, [Some(3u32), None]);
        assert_eq!(solver.distances(&["1230".parse()?]).unwrap_err().kind(), ErrorKind::Input);
    }
    let grid = Grid::from_fn(2, 3, |row, col| (row, col) != (0, 1))?;
    assert_eq!((grid.rows(), grid.cols(), grid.is_open((0, 1))), (2, 3, false));
    let moves = Some(vec![Down, Right, Right, Up]);
    for mut searcher in [Searcher::new(), Searcher::default()] {
        assert_eq!(searcher.distance(&grid, (0, 0), (0, 2))?, Some(4u32));
        assert_eq!(searcher.solve(&grid, (0, 0), (0, 2))?, moves);
    }
    for router in [Router::new(&grid), Router::with_memory(&grid, 0u64)] {
        assert_eq!(router.distance((0, 0), (0, 2))?, Some(4u32));
        assert_eq!(router.solve((0, 0), (0, 2))?, moves);
    }
    Ok(())
}

fn printed<T>(run: impl FnOnce(&mut Vec<u8>) -> Result<T>) -> String {
    let mut out = Vec::new();
    run(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn commands() -> Result {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    let mut options = Options::default();
    options.observer = Observer::new(move |event| match event {
        Event::Note(note) => log.lock().unwrap().push(note.len() as u64),
        Event::BadRecord(error) => log.lock().unwrap().extend(error.line().filter(|_| error.file() == Some("in"))),
        Event::Progress { task, done, total, .. } => assert!(!task.is_empty() && total.is_none_or(|all| done <= all)),
        Event::Finished => {}
        _ => unreachable!("no other event was released"),
    });
    options.fields = vec![Field::Distance, Field::Moves, Field::Next, "ways".parse()?, Field::Board, Field::Source];
    (options.json, options.tile_moves, options.keep_going, options.stats) = (false, true, true, true);
    (options.draw, options.colour, options.image, options.unsolvable) =
        (false, false, None::<PathBuf>, Some("no".into()));

    let mut puzzles = Puzzles::default();
    (puzzles.options, puzzles.goal, puzzles.pairs, puzzles.size) = (options, Goal::Last, false, Some(Shape::EIGHT));
    (puzzles.header, puzzles.column, puzzles.delimiter) = (Some(Header::Names), Some("2".into()), Some(':'));
    (puzzles.append, puzzles.table, puzzles.time_limit) = (true, None::<PathBuf>, None::<Duration>);
    let mut out = Vec::new();
    let summary: Summary = puzzles.solve([Input::text("in", "id:board\n1:123046758\n2:11\n")], &mut out)?.clone();
    assert_eq!(
        String::from_utf8_lossy(&out),
        "id:board:distance:moves:next:ways:board:source\n1:123046758:3:lul:l:1:1 2 3 0 4 6 7 5 8:\"in:2\"\n\
         2:11:error:error:error:error:error:\"in:3\"\n"
    );
    assert_eq!([summary.records, summary.bad_records, summary.unknown, summary.rejected], [2u64, 1, 0, 0]);
    assert!(!summary.report.is_empty() && *heard.lock().unwrap() == [3]);
    let answers = Input::reader("answers", &b"19\n"[..]);
    assert_eq!(printed(|out| Puzzles::default().check(Input::file("data/puzzle.txt"), answers, out)), "ok\n");
    let _ = (Input::stdin(), Header::None, Header::Count, "size".parse::<Header>()? == Header::Size);

    let mut mazes = Mazes::default();
    (mazes.options.fields, mazes.header) = (vec![Field::Cells, Field::Path], Some(Header::None));
    (mazes.wall, mazes.floor) = (Some("x".into()), Some("o".into()));
    (mazes.start_symbol, mazes.goal_symbol) = (Some("p".into()), Some("q".into()));
    (mazes.from, mazes.to, mazes.origin) = (Some((1usize, 1usize)), None::<(usize, usize)>, 1usize);
    (mazes.nearest, mazes.memory) = (true, Some(1u64 << 20));
    let maze = || Input::text("maze", "px\noq\n");
    assert_eq!(printed(|out| mazes.solve([maze()], out)), "3\t1,1 2,1 2,2\n");
    assert_eq!(printed(|out| mazes.check(maze(), Input::text("answers", "dr\n"), out)), "ok\n");
    assert_eq!(printed(|out| mazes.route(maze(), [Input::text("queries", "2 2 2 1\n")], out)), "2\t2,2 2,1\n");
    Ok(())
}

#[test]
fn generators() {
    let mut boards = RandomPuzzles::default();
    (boards.count, boards.size, boards.seed, boards.goal) = (2u64, Shape::EIGHT, 7u64, Goal::Last);
    (boards.distance, boards.all, boards.observer) = (None::<RangeInclusive<u32>>, false, Observer::default());
    assert_eq!(printed(|out| boards.write(out)), "4 5 3 1 7 x 8 2 6\n3 6 1 7 4 5 x 8 2\n");
    let mut mazes = RandomMazes::default();
    (mazes.count, mazes.size, mazes.seed, mazes.walls) = (1u64, (3usize, 5usize), 7u64, 0.25f64);
    (mazes.perfect, mazes.random_ends, mazes.digits, mazes.observer) = (false, true, false, Observer::default());
    assert_eq!(printed(|out| mazes.write(out)), "1\n3 5\n.**..\n*..*.\nSE..*\n");
}

/// A table's length, and the checksum of its header, which covers every other checksum.
fn fingerprint(path: &Path) -> (usize, u32) {
    let bytes = std::fs::read(path).unwrap();
    (bytes.len(), u32::from_be_bytes(bytes[60..64].try_into().unwrap()))
}

fn built(size: &str) -> (usize, u32) {
    let (mut tables, folder) = (Tables::default(), tempfile::tempdir().unwrap());
    tables.observer = Observer::default();
    let path: PathBuf = tables.build(size.parse().unwrap(), &Goal::Last, Some(&folder.path().join("t.fwt"))).unwrap();
    assert!(printed(|out| tables.info(&path, out)).starts_with("version: 1\n"));
    fingerprint(&path)
}

#[test]
fn tables() -> Result {
    assert_eq!(built("2x5"), (1_134_352, 0xd9c3_d54b));
    Tables::default().verify("tests/tables/v1-2x3.fwt")?;
    let _ = |tables: Tables| tables.list(Vec::new());

    let folder = tempfile::tempdir().unwrap();
    let solver = Solver::builder(Shape::FIFTEEN).table_folder(folder.path()).build()?;
    assert_eq!(solver.distance(&"13 6 8 12 15 14 0 10 11 7 4 5 9 1 3 2".parse()?)?, Some(57));
    let small = folder.path().join("4x4-small-patterns-blank15.v1.fwt");
    assert_eq!(fingerprint(&small), (5_768_924, 0x4875_45c2));
    Tables::default().verify(small)
}

#[test]
#[ignore = "builds the 3x4 table and the 7-8 tables"]
fn large_tables() {
    assert_eq!([built("3x4"), built("4x4")], [(149_724_620, 0xd958_702d), (288_358_456, 0xbb11_d02f)]);
}
