//! The `puzzle` and `check puzzle` commands.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fewest_core::internal::memory::push;
use fewest_core::internal::methods::*;
use fewest_core::internal::{
    Conventions, Coordinates, DEFAULT_TIME_LIMIT, Engine, Result, Setting, Spelling, TableFolder,
};
use fewest_core::maze::Metric;
use fewest_core::puzzle::{Board, Goal, Shape};
use fewest_core::{Error, message};

use super::checking::answer_key;
use super::command::run;
use super::options::{Mode, Options};
use super::puzzle_job::PuzzleJob;
use super::split::{Heading, split};
use super::summary::Summary;
use crate::format::answers::Field;
use crate::format::boards::{BoardReader, Column, Settings};
use crate::format::reader::Header;
use crate::format::table::checked_delimiter;
use crate::pipeline::{Input, read_each};
use crate::setting;

/// Solves or checks files of boards.
///
/// ```
/// use fewest::run::{Input, Puzzles};
/// let mut puzzles = Puzzles::default();
/// puzzles.column = Some("state".into());
/// puzzles.append = true;
/// let mut out = Vec::new();
/// puzzles.solve([Input::text("states.csv", "id,state\n7,234150768\n")], &mut out)?;
/// assert_eq!(out, b"id,state,distance\n7,234150768,19\n");
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzles {
    /// What to print.
    pub options: Options,
    /// The board to reach.
    pub goal: Goal,
    /// Whether a record is two boards: a start, then its goal.
    pub pairs: bool,
    /// The shape of every board, where the text does not show it.
    pub size: Option<Shape>,
    /// What the first line is, in place of detecting it.
    pub header: Option<Header>,
    /// Where the board is in a table: `NAME`, `N` or `N-M`, counted from 1. In JSON, its key or path.
    pub column: Option<String>,
    /// An unusual delimiter: an ASCII character that is no letter, digit or quote.
    pub delimiter: Option<char>,
    /// Print each input row, then the fields.
    pub append: bool,
    /// A table file to use where it fits.
    pub table: Option<PathBuf>,
    /// How long one board may be searched: 60 seconds by default, or `None` for no limit.
    pub time_limit: Option<Duration>,
    /// Another way to write the blank. The empty text is an empty cell between delimiters.
    pub blank: Option<String>,
    /// Where tables are found and kept.
    pub table_folder: TableFolder,
    /// How many times the usual work goes into bounds: 1 by default.
    pub effort: u32,
    /// The path of the array of records in a JSON document, such as `data.boards`.
    pub records: Option<String>,
}

impl Default for Puzzles {
    fn default() -> Self {
        Self {
            options: Options::default(),
            goal: Goal::Last,
            pairs: false,
            size: None,
            header: None,
            column: None,
            delimiter: None,
            append: false,
            table: None,
            time_limit: Some(DEFAULT_TIME_LIMIT),
            blank: None,
            table_folder: TableFolder::Standard,
            effort: 1,
            records: None,
        }
    }
}

impl Puzzles {
    /// Writes a line for each record, in order. On an error, every answer before it has been
    /// written. See [`Puzzles`] for an example.
    pub fn solve(&self, inputs: impl IntoIterator<Item = Input>, out: impl Write) -> Result<Summary> {
        run(self.job(Mode::Print, None)?, &self.options, inputs, Vec::new(), out)
    }

    /// Writes a verdict on each line of `answers`.
    ///
    /// ```
    /// # use fewest::run::{Input, Puzzles};
    /// let (boards, answers) = (Input::text("in", "123x46758\n123x46758\n"), Input::text("out", "rdr\n4\n"));
    /// let mut out = Vec::new();
    /// assert_eq!(Puzzles::default().check(boards, answers, &mut out)?.rejected, 1);
    /// assert!(out.starts_with(b"ok\nwrong\t"));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn check(&self, input: Input, answers: Input, out: impl Write) -> Result<Summary> {
        run(self.job(Mode::Check, None)?, &self.options, [input], vec![answers], out)
    }

    /// [`check`](Self::check) for answers that are in the input itself, at this key or column.
    ///
    /// ```
    /// # use fewest::run::{Input, Puzzles};
    /// let mut puzzles = Puzzles::default();
    /// puzzles.column = Some("board".into());
    /// puzzles.options.score = true;
    /// let mut out = Vec::new();
    /// puzzles.check_column(Input::text("log", "board,said\n123x46758,Go right and down.\n"), "said", &mut out)?;
    /// assert_eq!(out, b"unfinished\t3\t2\t2\t1\n");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn check_column(&self, input: Input, answer: &str, out: impl Write) -> Result<Summary> {
        run(self.job(Mode::Check, Some(answer))?, &self.options, [input], Vec::new(), out)
    }

    /// The board that these moves make of the goal. It is 4x4 unless `size` or `goal` says otherwise.
    ///
    /// ```
    /// assert_eq!(fewest::run::Puzzles::default().scramble("L2 U")?.tiles()[9], 0);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn scramble(&self, moves: &str) -> Result<Board> {
        let shape = if let Goal::Board(goal) = &self.goal { goal.shape() } else { self.size.unwrap_or(Shape::FIFTEEN) };
        let conventions = Conventions {
            tile_moves: self.options.tile_moves,
            notation: self.options.notation,
            ..Conventions::default()
        };
        let goal = self.goal.board(shape)?;
        let advice = message!("moves are the blank's, unless {} says that they are the tiles'", setting::TILE_MOVES);
        Ok(goal.play(moves, conventions).map_err(|error| error.advise(advice))?.pop().unwrap_or(goal))
    }

    /// Writes a line for each file of answers: its name, how many are ok, the number of records,
    /// and the other verdicts' counts. Each board is solved once.
    ///
    /// ```
    /// # use fewest::{Verdict, run::{Input, Puzzles}};
    /// let answers = [Input::text("first", "3\n0\n"), Input::text("second", "4\n")];
    /// let mut out = Vec::new();
    /// let summary = Puzzles::default().grade(Input::text("in", "123x46758\n12345678x\n"), answers, &mut out)?;
    /// assert_eq!(out, b"first\t2\t2\nsecond\t0\t2\t1 wrong\t1 missing\n");
    /// assert_eq!((summary.grades[1].file(), summary.grades[1].count(Verdict::Missing)), ("second", 1));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn grade(&self, input: Input, answers: impl IntoIterator<Item = Input>, out: impl Write) -> Result<Summary> {
        run(self.job(Mode::Grade, None)?, &self.options, [input], answers.into_iter().collect(), out)
    }

    /// The boards of an input, with a pair's goal after its start. The first bad one is an error.
    ///
    /// ```
    /// # use fewest::run::{Input, Puzzles};
    /// assert_eq!(Puzzles::default().read(Input::file("data/puzzle.txt"))?, ["23415x768".parse()?]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn read(&self, input: Input) -> Result<Vec<Board>> {
        let mut boards = Vec::new();
        let mut doubt = None;
        let observer = &self.options.observer;
        read_each(input, &mut BoardReader::new(self.settings(false)?), observer, |_, puzzle| {
            doubt = doubt.or(puzzle.doubt);
            for board in [puzzle.board].into_iter().chain(puzzle.goal.map(|goal| *goal)) {
                push(&mut boards, board)?;
            }
            Ok(())
        })?;
        if let Some(doubt) = doubt {
            observer.note(doubt);
        }
        Ok(boards)
    }

    /// Each record as it is written, as a file of its own for a program that solves one case: with
    /// its size line, under a count of 1 if the input has a count, and under the header of a table.
    pub fn split(&self, input: Input) -> Result<Vec<Vec<u8>>> {
        let has_names = self.column.is_some() || self.header == Some(Header::Names);
        let settings = self.settings(false)?;
        split(
            input,
            || BoardReader::new(settings.clone()),
            |reader| {
                if reader.has_count() {
                    Heading::Count
                } else if has_names {
                    Heading::Names
                } else {
                    Heading::None
                }
            },
        )
    }

    fn job(&self, mode: Mode, answer: Option<&str>) -> Result<PuzzleJob> {
        let setup = self.options.resolve(
            "a puzzle",
            |field| !matches!(field, Field::Cells | Field::Path | Field::Drawing),
            Coordinates::default(),
            Metric::Four,
            mode,
        )?;
        if self.effort == 0 {
            return Err(Error::usage(message!("{} is at least 1", setting::EFFORT)));
        }
        let mut settings = self.settings(self.append && mode == Mode::Print)?;
        Arc::make_mut(&mut settings).answer = answer.map(|key| answer_key(key, &self.column)).transpose()?;
        let mut engine =
            Engine::in_folder(self.table.as_deref(), &self.table_folder, self.time_limit, setup.observer.clone())?;
        engine.cpu = setup.tuning.cpu;
        Ok(PuzzleJob::new(setup, settings, engine, self.goal.clone(), self.effort))
    }

    fn settings(&self, keeps_rows: bool) -> Result<Arc<Settings>> {
        if self.append && (self.options.json || self.options.draw) {
            return Err(Error::usage(message!(
                "{} writes a table, so it cannot go with {} or {}",
                setting::APPEND,
                setting::JSON,
                setting::DRAW
            )));
        }
        if self.column.is_some() && self.header == Some(Header::Size) {
            return Err(Error::usage(message!(
                "a table has no side lines, so {} cannot go with {}; use {}",
                Setting::COLUMN,
                setting::HEADER.with("size"),
                Setting::SIZE
            )));
        }
        if self.pairs && self.goal != Goal::Last {
            return Err(Error::usage(message!(
                "with {} each record has its own goal, so {} cannot be given",
                setting::PAIRS,
                Setting::GOAL
            )));
        }

        if self.blank.as_ref().is_some_and(|blank| {
            blank != " " && blank.contains(|symbol: char| symbol.is_whitespace() || ",;\"'/[](){}#".contains(symbol))
        }) {
            return Err(Error::usage(message!(
                "{} is one space, or has no space, delimiter, bracket, quote or #; for an empty cell use {}",
                setting::BLANK,
                setting::BLANK.with("''")
            )));
        }
        Ok(Arc::new(Settings {
            size: self.size,
            header: self.header,
            column: self.column.as_deref().map(Column::parse).transpose()?,
            key: self.column.clone(),
            answer: None,
            records: self.records.clone(),
            spelling: Spelling {
                delimiter: self.delimiter.map(checked_delimiter).transpose()?,
                blank: self.blank.clone().map(String::into_bytes),
                pairs: self.pairs,
                is_in_table: self.column.is_some(),
            },
            keeps_rows,
        }))
    }
}
