//! A program written against the releases. It uses every public item as its release offers it, and
//! pins the bytes of each kind of table. Nothing here may be changed to make it pass.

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
#[ignore = "builds the 3x4 table"]
fn large_tables() {
    assert_eq!(built("3x4"), (149_724_620, 0xd958_702d));
}

/// What the second release added.
mod second {
    use std::sync::atomic::AtomicBool;

    use fewest::maze::{Batch, Corners, Maze, Measure, Metric, Route, Terrain};
    use fewest::puzzle::{Answers, Bounds};
    use fewest::run::{Ends, Grade, MarginIs, TableFolder};
    use fewest::{Hint, Judgement, Length, Number, Step, Verdict, Wants};

    use super::*;

    fn number<T: Number + Copy + Send + Sync>() {}
    fn measure<T: Measure + Copy + Send + Sync>() {}
    fn copied<T: Copy + Debug + Eq + Send + Sync>() {}
    fn cloned<T: Clone + Debug + Send + Sync>() {}
    fn defaulted<T: Default>() {}
    fn ordered<T: Ord>() {}

    #[test]
    fn values() -> Result {
        let _ =
            (value::<Terrain>, value::<Route>, value::<Maze>, value::<Answers>, value::<Bounds>, value::<Judgement>);
        let _ = (key::<Step>, key::<Length>, key::<Verdict>, ordered::<Step>, ordered::<Length>, value::<TableFolder>);
        let _ =
            (copied::<Metric>, copied::<Corners>, copied::<Wants>, copied::<Ends>, copied::<MarginIs>, copied::<Hint>);
        let _ = (cloned::<Batch>, cloned::<Grade>, cloned::<Router>, cloned::<Solver>);
        let _ = (defaulted::<Route>, defaulted::<Answers>, defaulted::<Length>, defaulted::<Wants>);
        let _ = (number::<u8>, number::<i8>, number::<u16>, number::<i16>, number::<u32>, number::<i32>);
        let _ = (number::<u64>, number::<i64>, number::<f32>, number::<f64>);
        let _ = (measure::<i32>, measure::<i64>, measure::<f64>, measure::<Option<Length>>);

        let word = |step: Step| match step {
            Step::Down => "d",
            Step::DownLeft => "dl",
            Step::DownRight => "dr",
            Step::Left => "l",
            Step::Right => "r",
            Step::Up => "u",
            Step::UpLeft => "ul",
            Step::UpRight => "ur",
        };
        let steps: &'static [Step] = Metric::King.steps();
        assert!(steps.len() == 8 && steps.is_sorted() && steps.iter().all(|&step| step.to_string() == word(step)));
        const OFFSET: (isize, isize) = Step::UpRight.offset();
        assert_eq!((OFFSET, Step::from(Left), Step::UpRight as u8), ((-1, 1), Step::Left, 7));

        assert_eq!(
            [Metric::default(), "king".parse()?, "octile".parse()?],
            [Metric::Four, Metric::King, Metric::Octile]
        );
        assert_eq!(["cut".parse::<Corners>()?, "avoid".parse()?], [Corners::Cut, Corners::Avoid]);
        assert_eq!(["corners".parse::<Ends>()?, "gaps".parse()?], [Ends::Corners, Ends::Gaps]);
        assert_eq!(["floor".parse::<MarginIs>()?, "wall".parse()?], [MarginIs::Floor, MarginIs::Wall]);
        let fields = ["lower".parse::<Field>()?, "upper".parse()?, "solution".parse()?];
        assert_eq!(fields, [Field::Lower, Field::Upper, Field::Solution]);
        assert_eq!((ErrorKind::Cancelled as u8, Field::Solution as u8, Ends::Gaps as u8), (6, 10, 1));

        use Verdict::{Extra, Illegal, Longer, Missing, Unfinished, Unknown, Unreadable, Wrong};
        let verdicts = [Verdict::Ok, Wrong, Illegal, Unfinished, Longer, Unreadable, Unknown, Missing, Extra];
        let names = verdicts.map(|verdict| verdict.to_string()).join(" ");
        assert_eq!(names, "ok wrong illegal unfinished longer unreadable unknown missing extra");

        let refusal = "1 2 3 4 0 5".parse::<Board>().unwrap_err().to_string();
        let spell = |Hint { setting, value, .. }: Hint| format!("{setting}={}", value.unwrap_or_default());
        assert!(Hint::reword(&refusal, spell).ends_with("size=RxC"));
        assert_eq!(Board::parse("123405", Some("2x3".parse()?))?, "123/405".parse()?);
        Ok(())
    }

    #[test]
    fn boards() -> Result {
        let solver = Solver::builder(Shape::EIGHT).no_table_folder().build()?.observed(Observer::default());
        let goal: &Board = solver.goal();
        let tiles: Vec<u8> = [&[1, 2, 3, 0, 4, 6, 7, 5, 8], &[2, 1, 3, 4, 5, 6, 7, 8, 0], &[1; 9][..]].concat();
        let mut distances = [0i16; 3];
        solver.distances_into::<u8>(&tiles, &mut distances)?;
        assert_eq!((distances, Answers::UNKNOWN), ([3, Answers::UNSOLVABLE, Answers::INVALID], -2i16));

        let mut wants = Wants::DISTANCE;
        (wants.moves, wants.next, wants.ways) = (Wants::MOVES.moves, true, true);
        let answers: Answers = solver.solve_batch(&tiles, Some(&goal.tiles().repeat(3)), wants)?;
        assert_eq!((answers.distances(), answers.next()), (&[3i16, -1, -3][..], &[4u8, 0, 0][..]));
        assert_eq!((answers.ways(), answers.moves(0usize)), (&[1u64, 0, 0][..], Some(&[Right, Down, Right][..])));

        let bounds: Bounds = solver.bounds(&"123046758".parse()?, 1u32)?.unwrap();
        assert_eq!((bounds.lower(), bounds.upper(), bounds.solution()), (3u32, 3u32, &[Right, Down, Right][..]));

        let Judgement { verdict, distance, length, reason, .. } =
            solver.check(&tiles[..9], None, &["rlrdr"])?.remove(0);
        assert_eq!(
            (verdict, distance.map(Length::whole), length.map(Length::whole)),
            (Verdict::Longer, Some(3), Some(5))
        );
        let _: String = reason;

        let cancelled = solver.observed(Observer::default().cancelled_by(Arc::new(AtomicBool::new(true))));
        assert_eq!(cancelled.distances_into(&tiles, &mut distances).unwrap_err().kind(), ErrorKind::Cancelled);
        Ok(())
    }

    #[test]
    fn terrains() -> Result {
        let mut grid = Grid::from_fn(2, 2, |_, _| true)?;
        grid.set((0, 1), false)?;
        let terrain = Terrain::with_costs(2, 2, vec![1u8, 0, 5, 3])?.with_moves(Metric::Octile, Some(Corners::Cut));
        assert_eq!((terrain.grid(), terrain.costs()), (&grid, Some(&[1u8, 0, 5, 3][..])));
        assert_eq!((terrain.metric(), terrain.has_thin_walls()), (Metric::Octile, false));

        let mut wants = Wants::MOVES;
        wants.next = true;
        let route: Route = terrain.route((0, 0), (1, 1), wants)?.unwrap();
        let length: Length = route.length();
        assert_eq!((length.whole(), length.roots(), length.to_f64() as u8), (0u64, 3u64, 4));
        assert_eq!(format!("{length} {:#}", Length::default()), "4.24264069 0.00000000");
        assert_eq!((route.steps(), route.next().collect()), (&[Step::DownRight][..], vec![Step::DownRight]));
        assert_eq!(route.cells().collect::<Vec<(usize, usize)>>(), [(0, 0), (1, 1)]);

        let plain = Terrain::new(grid);
        let (mut field, mut flows) = ([0i32; 4], [0i8; 4]);
        plain.field_into(&[(1, 1)], &mut field)?;
        plain.flows_into(&[(1, 1)], &mut flows)?;
        assert_eq!((field, flows), ([2, -1, 1, 0], [0, -1, 2, -1]));

        let router = Router::on(terrain.clone(), None::<u64>).observed(Observer::default());
        assert_eq!((router.terrain(), router.prepare()?), (&terrain, false));
        assert_eq!(router.route((0, 0), (1, 1), wants)?, Some(route.clone()));
        assert_eq!(router.routes(1, |_| [(0, 0), (1, 1)], wants)?, [Some(route)]);
        assert_eq!(router.distance((0, 0), (1, 1)).unwrap_err().kind(), ErrorKind::Usage);
        let router = Router::on(plain, Some(1 << 20));
        let (mut distances, mut matrix) = ([0i64; 2], [0f64; 4]);
        router.distances_into(|query: usize| [(0, 0), (1, query)], &mut distances)?;
        router.matrix(&[(0, 0), (1, 1)], &mut matrix)?;
        assert_eq!((distances, matrix, router.prepare()?), ([1, 2], [0.0, 2.0, 2.0, 0.0], true));
        Ok(())
    }

    #[test]
    fn batches() -> Result {
        let ends = |_: usize| [(0usize, 0usize), (1, 1)];
        let goals = |_: usize, goals: &mut Vec<(usize, usize)>| goals.push((1, 1));
        for batch in [Batch::of_walls(2, 2, &[0, 1, 0, 0])?, Batch::of_costs(2, 2, &[1, 0, 1, 1])?] {
            let batch: Batch<'static> = batch.with_moves(Metric::Four, None).observed(Observer::default());
            let (mut distances, mut field, mut flows) = ([0i32], [0i64; 4], [0i8; 4]);
            batch.distances_into(ends, &mut distances)?;
            batch.fields_into(goals, &mut field)?;
            batch.flows_into(goals, &mut flows)?;
            assert_eq!((distances, field, flows), ([2], [2, -1, 1, 0], [0, -1, 2, -1]));
            assert_eq!(batch.routes(1, ends, Wants::MOVES)?[0].as_ref().unwrap().steps(), [Step::Down, Step::Right]);
            assert_eq!(batch.check(ends, &[String::from("rd")])?[0].verdict, Verdict::Illegal);
        }
        Ok(())
    }

    #[test]
    fn board_commands() -> Result {
        let folder = tempfile::tempdir().unwrap();
        let mut puzzles = Puzzles::default();
        (puzzles.blank, puzzles.effort, puzzles.table_folder) = (Some("G".into()), 2u32, TableFolder::None);
        puzzles.options.json_verdicts = true;
        let boards = || Input::text("in", "123G46758\n");
        assert_eq!(puzzles.read(boards())?, ["123046758".parse::<Board>()?]);
        assert_eq!(puzzles.split(boards())?, [b"123G46758\n".to_vec()]);
        let verdict = printed(|out| puzzles.check(boards(), Input::text("out", "rdr\n"), out));
        assert_eq!(verdict, "{\"verdict\":\"ok\",\"distance\":3,\"length\":3}\n");
        let grades: Vec<Grade> = puzzles.grade(boards(), [Input::text("out", "4\n")], Vec::new())?.grades;
        assert_eq!((grades[0].file(), grades[0].count(Verdict::Wrong)), ("out", 1u64));

        let mut tables = Tables::default();
        assert_eq!(tables.folder, TableFolder::Standard);
        tables.folder = TableFolder::At(folder.path().into());
        assert_eq!(tables.find_or_build("2x3".parse()?, &Goal::Last)?.parent(), Some(folder.path()));
        tables.verify("tests/tables/v1-3x3-zero-aware.fwt")?;

        let mut random = RandomPuzzles::default();
        (random.distance, random.per_distance, random.unique) = (Some(1u32..=2), Some(1u64), true);
        (random.unsolvable_share, random.table_folder, random.seed) = (0.25f64, TableFolder::None, 7);
        let mut made = String::new();
        random.for_each(|board: &Board| {
            made += &format!("{board}\n");
            true
        })?;
        assert_eq!(made, "1 2 3 4 5 x 7 8 6\n1 2 x 4 5 3 7 8 6\n4 1 x 8 2 6 7 5 3\n");
        Ok(())
    }

    #[test]
    fn maze_commands() -> Result {
        let folder = tempfile::tempdir().unwrap();
        let mut mazes = Mazes::default();
        (mazes.metric, mazes.corners, mazes.costs) =
            (Some(Metric::King), Some(Corners::Avoid), vec![("7".into(), 3u8)]);
        (mazes.cells_are_costs, mazes.numbers, mazes.margin) = (false, true, Some(MarginIs::Wall));
        (mazes.ends, mazes.goals) = (Some(Ends::Corners), Vec::<(usize, usize)>::new());
        (mazes.threshold, mazes.cell, mazes.marks) = (None::<u8>, None::<usize>, false);
        let level = || Input::text("level", "0 9\n7 0\n");
        assert_eq!(printed(|out| mazes.fields([level()], out)), "4 -1\n1 0\n");
        assert_eq!(printed(|out| mazes.matrix(level(), [Input::text("points", "0 0\n1 0\n")], out)), "0\t3\n1\t0\n");
        assert_eq!(printed(|out| mazes.grade(level(), [Input::text("out", "d r\n")], out)), "out\t1\t1\n");
        assert_eq!(mazes.split(level())?, [b"0 9\n7 0\n".to_vec()]);
        assert_eq!(mazes.save_fields([level()], folder.path().join("fields.npy"))?.records, 1);
        assert_eq!(folder.path().join("fields.npy").metadata().unwrap().len(), 128 + 4 * 4);
        let maze: Maze = mazes.read(level())?.remove(0);
        assert_eq!((maze.starts().collect(), maze.goals().collect()), (vec![(0usize, 0usize)], vec![(1usize, 1usize)]));
        assert_eq!(maze.terrain().metric(), Metric::King);

        (mazes.column, mazes.from_key, mazes.to_key) = (Some("m".into()), Some("a".into()), Some("b".into()));
        mazes.append = true;
        let record = Input::text("in", r#"{"m":[[0,0]],"a":[0,1],"b":[0,0]}"#);
        assert!(printed(|out| mazes.solve([record], out)).ends_with("[0,0],\"distance\":1}\n"));

        let mut random = RandomMazes::default();
        (random.solvable, random.distance, random.per_distance) = (true, Some(4u32..=4), Some(1u64));
        (random.unique, random.metric, random.corners) = (true, Metric::King, Some(Corners::Cut));
        (random.costs, random.size, random.seed) = (vec![(".".into(), 1u8)], (3, 5), 7);
        assert_eq!(printed(|out| random.write(out)), "1\n3 5\nS....\n....*\n....E\n");
        random.for_each(|maze: &Maze| maze.terrain().grid().cols() == 5)
    }
}
