//! Runs of mazes that are written alike, which skip the general reader.

use super::naive::Random;
use fewest_core::maze::{Grid, Metric};

use super::differential::{agree, mazes};
use super::naive::shortest;
use super::tests::{pick, printing};
use super::{Field, Input, Location, Mazes, Options};

#[derive(Clone, Copy, Debug)]
enum Form {
    Bare,
    JsonString,
    JsonLists,
    JsonWithEnds,
    CsvString,
    CsvFlat,
}

const FORMS: [Form; 6] =
    [Form::Bare, Form::JsonString, Form::JsonLists, Form::JsonWithEnds, Form::CsvString, Form::CsvFlat];

fn record(form: Form, id: usize, grid: &Grid) -> String {
    let rows = |[floor, wall]: [&str; 2], between: &str| {
        let cell = |row, col| if grid.is_open((row, col)) { floor } else { wall };
        let row = |row| Vec::from_iter((0..grid.cols()).map(|col| cell(row, col))).join(between);
        Vec::from_iter((0..grid.rows()).map(row))
    };
    let packed = rows([".", "#"], "");
    let lists = format!("[[{}]]", rows(["0", "1"], ", ").join("], ["));
    match form {
        Form::Bare => packed.join("\n") + "\n\n",
        Form::JsonString => format!("{{\"id\": {id}, \"maze\": \"{}\"}}\n", packed.join("\\n")),
        Form::JsonLists => format!("{{\"maze\": {lists}, \"id\": {id}}}\n"),
        Form::JsonWithEnds => format!("{{\"start\": [0, {}], \"maze\": {lists}}}\n", id % grid.cols()),
        Form::CsvString => format!("{id},{}\n", packed.join("/")),
        Form::CsvFlat => format!("{id},{}\n", packed.concat()),
    }
}

/// A file, the settings that read it, and its distances.
fn file(form: Form, side: usize, count: usize, random: &mut Random) -> (String, Mazes, String) {
    let mut text = String::from(if matches!(form, Form::CsvString | Form::CsvFlat) { "id,maze\n" } else { "" });
    let mut distances = String::new();
    let has_ends = matches!(form, Form::JsonWithEnds);
    for id in 0..count {
        let start = (0, if has_ends { id % side } else { 0 });
        let goal = (side - 1, side - 1);
        let grid = Grid::from_fn(side, side, |row, col| [start, goal].contains(&(row, col)) || random.chance(0.8));
        let grid = grid.unwrap();
        text += &record(form, id, &grid);
        distances += &shortest(&grid, start, goal).map_or("-1\n".into(), |moves| format!("{}\n", moves.len()));
    }
    let mut settings = Mazes { column: (!matches!(form, Form::Bare)).then(|| "maze".into()), ..Mazes::default() };
    settings.ends.from = has_ends.then(|| Location::Key("start".into()));
    (text, settings, distances)
}

#[test]
fn each_form_skips_the_general_reader_and_gives_the_naive_distances() {
    let random = &mut Random::new(1);
    // A file, on one thread: otherwise timing decides how many records fall on a seam between chunks.
    let saved = tempfile::NamedTempFile::new().unwrap();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for form in FORMS {
        for (side, count) in [(8, 70), (16, 70), (17, 70), (33, 70), (64, 70), (300, 16)] {
            let (text, settings, distances) = file(form, side, count, random);
            let options = Options { stats: true, ..Options::default() };
            let mut out = Vec::new();
            let settings = Mazes { options, ..settings };
            std::fs::write(saved.path(), text).unwrap();
            let summary = one_thread.install(|| settings.solve([Input::file(saved.path())], &mut out)).unwrap();
            assert_eq!(String::from_utf8(out).unwrap(), distances, "{form:?} {side}");
            let regular = summary.report.split("; ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok());
            assert!(regular > Some(count * 3 / 4), "{form:?} {side}: {}", summary.report);
        }
    }
}

#[test]
fn a_damaged_run_reads_as_the_general_reader_has_it() {
    let random = &mut Random::new(2);
    for _ in 0..120 {
        let (text, mut settings, _) = file(pick(random, &FORMS), 3 + random.below(16), 70, random);
        let mut text = text.into_bytes();
        for _ in 0..1 + random.below(3) {
            let place = random.below(text.len());
            text[place] = pick(random, b"0129.#SE*x,:\"\\/ \r\n[]{}-n\xff");
        }
        settings.rules.metric = pick(random, &[None, None, Some(Metric::King), Some(Metric::Octile)]);
        let fields = pick(random, &[&[Field::Distance][..], &[Field::Moves], &[Field::Next, Field::Source]]);
        let options = Options { keep_going: random.chance(0.5), ..printing(fields) };
        agree(mazes(&settings), &options, &text, [300 + random.below(3000)]);
    }
}

#[test]
fn long_records_read_alike_wherever_a_read_ends() {
    let random = &mut Random::new(3);
    for form in FORMS {
        let (text, settings, distances) = file(form, 33, 8, random);
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).filter(|&offset| offset > 3000).take(3);
        let cuts = line_ends.flat_map(|offset| offset - 1..offset + 3);
        assert_eq!(agree(mazes(&settings), &Options::default(), text.as_bytes(), cuts).out, distances, "{form:?}");
    }
}

#[test]
fn sizes_that_take_turns_skip_the_general_reader_too() {
    let random = &mut Random::new(4);
    let saved = tempfile::NamedTempFile::new().unwrap();
    for (form, sizes) in FORMS.into_iter().flat_map(|form| [(form, 4), (form, 70)]) {
        let (mut text, settings, mut distances) = file(form, 3, 1, random);
        for _ in 0..300 {
            let (record, _, distance) = file(form, 3 + random.below(sizes), 1, random);
            text += record.trim_start_matches("id,maze\n");
            distances += &distance;
        }
        assert_eq!(agree(mazes(&settings), &Options::default(), text.as_bytes(), [2000]).out, distances, "{form:?}");
        std::fs::write(saved.path(), text).unwrap();
        let settings = Mazes { options: Options { stats: true, ..Options::default() }, ..settings };
        let report = settings.solve([Input::file(saved.path())], std::io::sink()).unwrap().report;
        let regular = report.split("; ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok());
        assert!(sizes > 4 || regular > Some(200), "{form:?}: {report}");
    }
}
