//! `fewest compare`.

#[cfg_attr(windows, path = "family_windows.rs")]
mod family;
pub mod keeper;
mod process;
mod report;
mod solver;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::num::{NonZeroU16, NonZeroU32};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Subcommand};

use self::keeper::Keeper;
use self::process::{Ending, Limits};
use self::solver::Solver;
use super::{Failure, terminal};
use crate::Observer;
use crate::run::{Input, Mazes, Options, Puzzles};
use crate::settings::values;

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
        puzzles: Box<Puzzles>,
    },
    /// Compare solvers of mazes
    #[command(after_help = AFTER)]
    Maze {
        #[command(flatten)]
        race: Race,
        #[command(flatten)]
        mazes: Box<Mazes>,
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
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = values::time_limit)]
    timeout: std::option::Option<Duration>,
}

enum Judge {
    Boards(Box<Puzzles>),
    Mazes(Box<Mazes>),
}

impl Judge {
    fn options(&self) -> &Options {
        match self {
            Self::Boards(puzzles) => &puzzles.options,
            Self::Mazes(mazes) => &mazes.options,
        }
    }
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
        let mut keeper = Keeper::start(&itself, is_interrupted.clone())?;
        let observer = observer.clone().cancelled_by(is_interrupted.clone());
        let (judge, race) = match self.kind {
            Kind::Puzzle { race, mut puzzles } => {
                itself.extend(given::<Puzzles>(matches));
                puzzles.options.observer = observer;
                (Judge::Boards(puzzles), race)
            }
            Kind::Maze { race, mut mazes } => {
                itself.extend(given::<Mazes>(matches));
                mazes.options.observer = observer;
                (Judge::Mazes(mazes), race)
            }
        };
        itself.extend(threads.map(|threads| format!("--threads={threads}").into()));
        let input = race.rereadable_input(&keeper.folder)?;
        // Any other signal ends this process at once, and then the keeper ends the solver.
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            signal_hook::flag::register(signal, is_interrupted.clone())?;
        }
        let outcome = race.run(&judge, itself, input, &mut keeper);
        terminal::finish();
        if is_interrupted.load(Relaxed) { Ok(130) } else { outcome }
    }
}

/// The kind of record, and those of `Flags` that the command line has, less the ones about output.
fn given<Flags: Args>(matches: &ArgMatches) -> Vec<OsString> {
    let Some((kind, matches)) = matches.subcommand().and_then(|(_, compare)| compare.subcommand()) else {
        return Vec::new();
    };
    let mut words = vec![kind.into()];
    let flags = Flags::augment_args(clap::Command::new(""));
    for flag in flags.get_arguments().filter(|flag| flag.get_help_heading() != Some("Output")) {
        let id = flag.get_id().as_str();
        let long = flag.get_long().unwrap_or_default();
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
    fn run(
        &self,
        judge: &Judge,
        itself: Vec<OsString>,
        (file, name): (PathBuf, String),
        keeper: &mut Keeper,
    ) -> Result<u8, Failure> {
        let mut solvers = vec![Solver::new("fewest", itself)];
        for command in &self.commands {
            // On Windows a backslash is part of a path, and escapes nothing.
            let escaped = if cfg!(windows) { command.replace('\\', r"\\") } else { command.clone() };
            let words = shell_words::split(&escaped).ok().filter(|words| !words.is_empty());
            let words =
                words.ok_or_else(|| format!("{command:?} is no command: it is empty, or a quote does not close"))?;
            solvers.push(Solver::new(command, words.into_iter().map(OsString::from).collect()));
        }

        let input = || File::open(&file).map(|file| Input::reader(&name, file));
        let mut cases = vec![file.clone()];
        if self.each {
            let records = match judge {
                Judge::Boards(puzzles) => puzzles.split(input()?),
                Judge::Mazes(mazes) => mazes.split(input()?),
            }?;
            cases = (0..records.len()).map(|record| keeper.folder.join(format!("case-{record}"))).collect();
            for (path, text) in cases.iter().zip(records) {
                fs::write(path, text)?;
            }
        }
        let output = LEAST_OUTPUT + OUTPUT_PER_BYTE * file.metadata()?.len();
        let limits = Limits { time: self.timeout, output };
        self.take_turns(&mut solvers, &cases, limits, keeper)?;
        terminal::finish();
        // All are judged in one pass, so that each record is solved once.
        let outputs = solvers.iter().flat_map(|solver| &solver.outputs).map(Input::file);
        let summary = match judge {
            Judge::Boards(puzzles) => puzzles.grade(input()?, outputs, io::sink()),
            Judge::Mazes(mazes) => mazes.grade(input()?, outputs, io::sink()),
        }?;
        let rows = report::rows(&solvers, &summary);
        let text = if judge.options().json { report::json(&rows) } else { report::markdown(&rows) };
        terminal::print(text.as_bytes())?;
        Ok(u8::from(!rows.iter().all(report::Row::is_ok)))
    }

    /// The commands take turns, so that noise hits all alike. The first round warms up.
    fn take_turns(
        &self,
        solvers: &mut [Solver],
        cases: &[PathBuf],
        limits: Limits,
        keeper: &mut Keeper,
    ) -> Result<(), Failure> {
        let count = solvers.len() as u64;
        let turns = (u64::from(self.runs.get()) + 1) * count;
        let shows_bar = io::stderr().is_terminal();
        for turn in 0..turns {
            if solvers.iter().all(|solver| solver.ending != Ending::Exited) {
                break;
            }
            if shows_bar {
                terminal::show("comparing", turn, Some(turns));
            }
            let solver = &mut solvers[(turn % count) as usize];
            let output = keeper.folder.join(format!("output-{turn}"));
            match solver.ending {
                Ending::Exited if self.each => solver.run_each(keeper, cases, output, limits)?,
                Ending::Exited => solver.run_once(keeper, &cases[0], output, limits)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// A file that can be read many times, and the input's name.
    fn rereadable_input(&self, folder: &Path) -> Result<(PathBuf, String), Failure> {
        let name = self.input.display().to_string();
        let copy = folder.join("input");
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
}
