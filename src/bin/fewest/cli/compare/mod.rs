//! `fewest compare`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::num::{NonZeroU16, NonZeroU32};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Subcommand};
use fewest::run::{Input, Mazes, Options, Puzzles, Summary};
use fewest::{Observer, Verdict};

use super::maze::MazeFlags;
use super::process::{self, Ending, Limits};
use super::puzzle::BoardFlags;
use super::{Failure, terminal, values};

/// A program may write this much, and so many bytes more for each that it reads.
const LEAST_OUTPUT: u64 = 64 << 20;
const OUTPUT_PER_BYTE: u64 = 32;

const AFTER: &str = "\
Commands run with your own rights, so run only those that you trust.

Examples:
  fewest compare puzzle boards.txt 'fewest puzzle --threads 1' --runs 2
  fewest compare maze mazes.txt --each --json 'fewest maze --moves'";

/// Time other solvers in turn with fewest, and judge their answers
#[derive(Args)]
#[command(after_help = AFTER)]
pub struct Arguments {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(Subcommand)]
enum Kind {
    /// Compare solvers of boards
    #[command(after_help = AFTER)]
    Puzzle {
        #[command(flatten)]
        race: Race,
        #[command(flatten)]
        boards: BoardFlags,
    },
    /// Compare solvers of mazes
    #[command(after_help = AFTER)]
    Maze {
        #[command(flatten)]
        race: Race,
        #[command(flatten)]
        mazes: MazeFlags,
    },
}

#[derive(Args)]
struct Race {
    /// The records, which each command gets as standard input; - is standard input
    input: PathBuf,

    /// Each is one argument, split into words as a shell would, and run without one
    #[arg(value_name = "COMMAND", required = true)]
    commands: Vec<String>,

    /// Start a process for each record, for programs that solve one case
    #[arg(long)]
    each: bool,

    /// Timed runs, after one to warm up
    #[arg(long, value_name = "N", default_value = "5")]
    runs: NonZeroU32,

    /// End a process after this long; 0 for never
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = values::seconds)]
    timeout: Duration,

    /// What else the answers say where there is no solution
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    unsolvable: Option<String>,

    /// The answers spell moves by where the tile goes
    #[arg(long)]
    tile_moves: bool,

    /// Print JSON Lines in place of a Markdown table
    #[arg(long)]
    json: bool,
}

enum Judge {
    Boards(Puzzles),
    Mazes(Mazes),
}

/// One row of the table.
struct Solver {
    name: String,
    words: Vec<OsString>,
    ending: Ending,
    times: Vec<Duration>,
    peak_bytes: u64,
    /// Each different output that it has given, and their checksums.
    outputs: Vec<PathBuf>,
    checksums: HashSet<(u64, u32)>,
}

impl Arguments {
    pub fn run(
        self,
        matches: &ArgMatches,
        mut itself: Vec<OsString>,
        threads: Option<NonZeroU16>,
        observer: &Observer,
    ) -> Result<u8, Failure> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        let options = |race: &Race| {
            let mut options = Options::default();
            (options.unsolvable, options.tile_moves) = (race.unsolvable.clone(), race.tile_moves);
            options.observer = observer.clone().cancelled_by(is_interrupted.clone());
            options
        };
        let (judge, race) = match self.kind {
            Kind::Puzzle { race, boards } => {
                itself.extend(given::<BoardFlags>(matches));
                (Judge::Boards(boards.puzzles(options(&race))?), race)
            }
            Kind::Maze { race, mazes } => {
                itself.extend(given::<MazeFlags>(matches));
                (Judge::Mazes(mazes.mazes(options(&race))), race)
            }
        };
        itself.extend(threads.map(|threads| format!("--threads={threads}").into()));
        // A solver is in a group of its own, where Ctrl-C does not reach it.
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            signal_hook::flag::register(signal, is_interrupted.clone())?;
        }
        let outcome = race.run(&judge, itself, &is_interrupted);
        terminal::finish();
        if is_interrupted.load(Relaxed) { Ok(130) } else { outcome }
    }
}

/// The kind of record, and those of `Flags` that the command line has.
fn given<Flags: Args>(matches: &ArgMatches) -> Vec<OsString> {
    let Some((kind, matches)) = matches.subcommand().and_then(|(_, compare)| compare.subcommand()) else {
        return Vec::new();
    };
    let mut words = vec![kind.into()];
    for flag in Flags::augment_args(clap::Command::new("")).get_arguments() {
        let (id, long) = (flag.get_id().as_str(), flag.get_long().unwrap_or_default());
        let values = matches.get_raw(id).filter(|_| matches.value_source(id) == Some(ValueSource::CommandLine));
        for value in values.into_iter().flatten() {
            let mut word = OsString::from(format!("--{long}"));
            word.extend(flag.get_action().takes_values().then_some(["=".as_ref(), value]).into_iter().flatten());
            words.push(word);
        }
    }
    words
}

impl Race {
    fn run(&self, judge: &Judge, itself: Vec<OsString>, is_interrupted: &AtomicBool) -> Result<u8, Failure> {
        let (folder, mut solvers) = (tempfile::tempdir()?, vec![Solver::new("fewest", itself)]);
        for command in &self.commands {
            let words = shell_words::split(command).ok().filter(|words| !words.is_empty());
            let words =
                words.ok_or_else(|| format!("{command:?} is no command: it is empty, or a quote does not close"))?;
            solvers.push(Solver::new(command, words.into_iter().map(OsString::from).collect()));
        }
        let (file, name) = self.rereadable_input(folder.path())?;
        let input = || File::open(&file).map(|file| Input::reader(&name, file));
        let mut cases = vec![file.clone()];
        if self.each {
            let records = match judge {
                Judge::Boards(puzzles) => puzzles.split(input()?),
                Judge::Mazes(mazes) => mazes.split(input()?),
            }?;
            cases = (0..records.len()).map(|record| folder.path().join(format!("case-{record}"))).collect();
            cases.iter().zip(records).try_for_each(|(path, text)| fs::write(path, text))?;
        }
        let output = LEAST_OUTPUT + OUTPUT_PER_BYTE * file.metadata()?.len();
        let limits = Limits { time: Some(self.timeout).filter(|time| !time.is_zero()), output, is_interrupted };
        let (rounds, count) = (u64::from(self.runs.get()) + 1, solvers.len() as u64);
        // The commands take turns, so that noise hits all alike. The first round warms up.
        for (turn, place) in (0..rounds * count).map(|turn| (turn, (turn % count) as usize)) {
            if io::stderr().is_terminal() {
                terminal::show("comparing", turn, Some(rounds * count));
            }
            if solvers[place].ending == Ending::Exited && !is_interrupted.load(Relaxed) {
                solvers[place].take_turn(&cases, self.each, &folder.path().join(format!("output-{turn}")), limits)?;
            }
        }
        terminal::finish();
        // All are judged in one pass, so that each record is solved once.
        let outputs = solvers.iter().flat_map(|solver| {
            solver
                .outputs
                .iter()
                .map(|path| Ok(Input::reader(format!("the output of {:?}", solver.name), File::open(path)?)))
        });
        let outputs = outputs.collect::<io::Result<Vec<_>>>()?;
        let summary = match judge {
            Judge::Boards(puzzles) => puzzles.grade(input()?, outputs, io::sink()),
            Judge::Mazes(mazes) => mazes.grade(input()?, outputs, io::sink()),
        }?;
        self.report(&solvers, &summary)
    }

    /// A file that can be read many times, and the input's name.
    fn rereadable_input(&self, folder: &Path) -> Result<(PathBuf, String), Failure> {
        let (name, copy) = (self.input.display().to_string(), folder.join("input"));
        if name == "-" {
            io::copy(&mut io::stdin(), &mut File::create(&copy)?)?;
            return Ok((copy, "<stdin>".into()));
        } else if self.input.is_file() {
            return Ok((self.input.clone(), name));
        }
        File::open(&self.input)
            .and_then(|mut pipe| io::copy(&mut pipe, &mut File::create(&copy)?))
            .map_err(|cause| format!("{name}: {cause}"))?;
        Ok((copy, name))
    }

    fn report(&self, solvers: &[Solver], summary: &Summary) -> Result<u8, Failure> {
        let (mut grades, records, mut own, mut code) = (summary.grades.iter(), summary.records, None, 0);
        let heading =
            "| command | right | time | ratio | peak memory | status |\n| --- | ---: | ---: | ---: | ---: | --- |\n";
        let mut text = String::from(if self.json { "" } else { heading });
        for (place, solver) in solvers.iter().enumerate() {
            // A solver whose output varies is as good as its worst run.
            let worst = grades
                .by_ref()
                .take(solver.outputs.len())
                .map(|grade| (grade.count(Verdict::Ok), grade.count(Verdict::Extra) == 0))
                .min();
            let (ok, has_no_more) = worst.unwrap_or_default();
            let status = match solver.ending {
                Ending::TimedOut => "timeout",
                Ending::Failed => "crashed",
                Ending::Exited if ok == records && has_no_more => "ok",
                Ending::Exited | Ending::Flooded => "wrong",
            };
            let seconds = (status == "ok").then(|| solver.median_seconds());
            own = if place == 0 { seconds } else { own };
            let (ratio, peak_bytes) =
                (seconds.zip(own).map(|(seconds, own)| if own > 0.0 { seconds / own } else { 1.0 }), solver.peak_bytes);
            code = code.max(u8::from(status != "ok"));
            text += &if self.json {
                let [command, seconds, ratio] = [solver.name.clone().into(), seconds.into(), ratio.into()]
                    .map(|value: serde_json::Value| value.to_string());
                format!(
                    "{{\"command\":{command},\"records\":{records},\"ok\":{ok},\"seconds\":{seconds},\"ratio\":{ratio},\"peak_bytes\":{peak_bytes},\"status\":\"{status}\"}}\n"
                )
            } else {
                let time = seconds.map_or("-".into(), |seconds| {
                    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
                });
                let (ratio, megabytes) =
                    (ratio.map_or("-".into(), |ratio| format!("{ratio:.2}")), peak_bytes as f64 / 1e6);
                format!(
                    "| {} | {ok}/{records} | {time} | {ratio} | {megabytes:.1} MB | {status} |\n",
                    as_markdown(&solver.name)
                )
            };
        }
        terminal::print(text.as_bytes()).map(|()| code)
    }
}

/// Text that stays text in a cell of a table.
fn as_markdown(text: &str) -> String {
    let escape = |symbol: char| match symbol {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' => format!("\\{symbol}"),
        _ if symbol.is_control() => " ".into(),
        _ => symbol.into(),
    };
    text.chars().map(escape).collect()
}

impl Solver {
    fn new(name: &str, words: Vec<OsString>) -> Self {
        Self {
            name: name.into(),
            words,
            ending: Ending::Exited,
            times: Vec::new(),
            peak_bytes: 0,
            outputs: Vec::new(),
            checksums: HashSet::new(),
        }
    }

    /// Runs every case once, and keeps the answers at `path` if they are new.
    fn take_turn(&mut self, cases: &[PathBuf], is_each: bool, path: &Path, limits: Limits) -> Result<(), Failure> {
        let (mut answers, mut time, one) = (File::create(path)?, Duration::ZERO, path.with_extension("one"));
        for case in cases {
            let output = if is_each { File::create(&one)? } else { answers.try_clone()? };
            let ran = process::run(&self.words, case, &output, limits)
                .map_err(|cause| format!("cannot start {:?}: {cause}", self.name))?;
            (self.ending, self.peak_bytes, time) = (ran.ending, self.peak_bytes.max(ran.peak_bytes), time + ran.time);
            if self.ending != Ending::Exited {
                break;
            } else if is_each {
                // A length and its moves often stand on two lines.
                writeln!(
                    answers,
                    "{}",
                    String::from_utf8_lossy(&fs::read(&one)?).trim().lines().collect::<Vec<_>>().join("\t")
                )?;
            }
            if answers.metadata()?.len() > limits.output {
                self.ending = Ending::Flooded;
                break;
            }
        }
        self.times.push(time);
        if self.ending != Ending::Flooded && self.checksums.insert(checksum(path)?) {
            self.outputs.push(path.into());
            return Ok(());
        }
        Ok(fs::remove_file(path)?)
    }

    fn median_seconds(&self) -> f64 {
        let mut times = self.times.get(1..).unwrap_or_default().to_vec();
        times.sort();
        let middle = |place: usize| times.get(place).map_or(0.0, Duration::as_secs_f64);
        f64::midpoint(middle(times.len().saturating_sub(1) / 2), middle(times.len() / 2))
    }
}

/// A file's length and CRC-32. It is read in parts, since a child's peak memory starts from this process's.
fn checksum(path: &Path) -> io::Result<(u64, u32)> {
    let mut summed = flate2::CrcReader::new(File::open(path)?);
    Ok((io::copy(&mut summed, &mut io::sink())?, summed.crc().sum()))
}
