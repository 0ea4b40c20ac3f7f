//! The `puzzle` and `check puzzle` commands.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::command::{Command, run};
use super::eight::Eight;
use super::options::{Display, Options};
use super::summary::Summary;
use super::verdict::{Replay, judge};
use crate::batch::{Cost, Entry, Input, Job, Output, Tally};
use crate::direction::Direction;
use crate::error::{Error, ErrorKind, Result};
use crate::format::answers::{Field, Outcome, Place, Subject};
use crate::format::boards::{BoardReader, Column, Puzzle, Settings};
use crate::format::reader::{Header, Row, Taken};
use crate::picture::{Scene, terminal};
use crate::puzzle::{Board, Frame, Goal, Shape, Shelf};
use crate::table::Folder;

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
    /// Where the board is in a table: `NAME`, `N` or `N-M`, counted from 1.
    pub column: Option<String>,
    /// An unusual delimiter: an ASCII character that is no letter, digit or quote.
    pub delimiter: Option<char>,
    /// Print each input row, then the fields.
    pub append: bool,
    /// A table file to use where it fits.
    pub table: Option<PathBuf>,
    /// How long one board may be searched: 60 seconds by default, or `None` for no limit.
    pub time_limit: Option<Duration>,
}

impl Default for Puzzles {
    fn default() -> Self {
        let (options, goal, pairs, size, header, column, delimiter, append, table) = Default::default();
        Self {
            options,
            goal,
            pairs,
            size,
            header,
            column,
            delimiter,
            append,
            table,
            time_limit: Some(Shelf::DEFAULT_TIME_LIMIT),
        }
    }
}

impl Puzzles {
    /// Writes a line for each record, in order. On an error, every answer before it has been
    /// written. See [`Puzzles`] for an example.
    pub fn solve(&self, inputs: impl IntoIterator<Item = Input>, out: impl Write) -> Result<Summary> {
        run(self.job(false)?, &self.options, inputs, None, out)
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
        run(self.job(true)?, &self.options, [input], Some(answers), out)
    }

    fn job(&self, is_check: bool) -> Result<PuzzleJob> {
        let display = self.options.resolve("a puzzle", [Field::Cells, Field::Path], 0, is_check)?;
        if self.append && (self.options.json || self.options.draw) {
            return Err(Error::usage("--append writes a table, so it cannot go with --json or --draw"));
        }
        if self.column.is_some() && self.header == Some(Header::Size) {
            return Err(Error::usage(
                "a table has no side lines, so --column cannot go with --header size; use --size",
            ));
        }
        if self.pairs && self.goal != Goal::Last {
            return Err(Error::usage("with --pairs each record has its own goal, so --goal cannot be given"));
        }
        if self.delimiter.is_some_and(|delimiter| {
            !(delimiter.is_ascii_punctuation() || " \t\x01\x1f".contains(delimiter)) || delimiter == '"'
        }) {
            return Err(Error::usage("--delimiter takes one ASCII character that is no letter, digit or quote"));
        }
        let settings = Settings {
            size: self.size,
            header: self.header,
            column: self.column.as_deref().map(Column::parse).transpose()?,
            delimiter: self.delimiter.map(|delimiter| delimiter as u8),
            pairs: self.pairs,
            keeps_rows: self.append && !is_check,
        };
        let shelf =
            Shelf::new(self.table.as_deref(), Folder::standard(), self.time_limit, self.options.observer.clone())?;
        let goals = (0..Shape::MAX_SIDE * Shape::MAX_SIDE).map(|_| OnceLock::new()).collect();
        Ok(PuzzleJob {
            display,
            settings: Arc::new(settings),
            shelf,
            goal: self.goal.clone(),
            goals,
            eight: Eight::default(),
        })
    }
}

/// A goal on one shape.
struct Target {
    board: Board,
    frame: Frame,
}

impl Target {
    fn new(board: Board) -> Self {
        Self { frame: Frame::new(&board), board }
    }
}

struct PuzzleJob {
    display: Display,
    settings: Arc<Settings>,
    shelf: Shelf,
    goal: Goal,
    /// By shape.
    goals: Box<[OnceLock<Result<Box<Target>>>]>,
    eight: Eight,
}

impl PuzzleJob {
    #[inline]
    fn target(&self, shape: Shape) -> Result<&Target> {
        let slot = &self.goals[(shape.rows() - 1) * Shape::MAX_SIDE + shape.cols() - 1];
        slot.get_or_init(|| Ok(Box::new(Target::new(self.goal.board(shape)?)))).as_deref().map_err(Error::clone)
    }
}

fn replay(start: &Board, goal: &Board, moves: &[Direction]) -> Replay {
    let mut board = start.clone();
    match moves.iter().position(|&direction| !board.slide(direction)) {
        Some(place) => Replay::Illegal(place, "leaves the board"),
        None if board == *goal => Replay::Finished,
        None => Replay::Unfinished,
    }
}

impl Job for PuzzleJob {
    type Reader = BoardReader;

    fn reader(&self) -> BoardReader {
        BoardReader::new(self.settings.clone())
    }

    #[inline]
    fn cost(&self, Puzzle { board, goal }: &Puzzle) -> Cost {
        let is_searched = |frame: &Frame| !self.shelf.is_quick(frame) && frame.solvable(&frame.standard(board));
        let is_slow = board.tiles().len() > 10
            && match goal {
                Some(goal) => is_searched(&Frame::new(goal)),
                None => self.target(board.shape()).is_ok_and(|target| is_searched(&target.frame)),
            };
        Cost { is_slow, bytes: board.tiles().len() * if self.display.draw { 200 } else { 4 } }
    }

    #[inline]
    fn answer(&self, Puzzle { board, goal }: &Puzzle, entry: Entry, out: &mut Output) -> Result<()> {
        let (display, own) = (&self.display, goal.as_ref().map(|goal| Target::new(Board::clone(goal))));
        let target = own.as_ref().map_or_else(|| self.target(board.shape()), Ok)?;
        let solution = self.shelf.solve(&target.frame, board, display.wants);
        let (outcome, moves) = match &solution {
            Ok(Some(solution)) => (Outcome::Solved(solution), &solution.moves[..]),
            Ok(None) => (Outcome::Unsolvable, &[][..]),
            Err(error) if error.kind() == ErrorKind::TimeLimit => (Outcome::Unknown, &[][..]),
            Err(error) => return Err(error.clone()),
        };
        let letter = |direction: Direction| display.printer.letter(direction);
        display.picture(entry, || Scene::boards(board, moves, letter))?;
        display.count(outcome, out);
        if display.is_check {
            judge(display, entry.claim, outcome, |moves| replay(board, &target.board, moves), out);
        } else {
            display.printer.print(entry.place, Subject::Board(board), outcome, &mut out.text);
        }
        if display.draw {
            terminal::boards(board, moves, letter, display.colour, &mut out.text);
        }
        Ok(())
    }

    fn refuse(&self, error: &Error, place: Place, out: &mut Output) {
        self.display.refuse(error, place, out);
    }

    fn names(&self, row: &Row, out: &mut Output) {
        self.display.printer.names(row, &mut out.text);
    }

    fn shortcut(&self, reader: &mut BoardReader, text: &[u8], out: &mut Output) -> Taken {
        let target = (self.display.tuning.has_shortcuts && reader.may_take(text))
            .then(|| self.target(Shape::EIGHT).ok())
            .flatten();
        target
            .and_then(|target| self.eight.take(&self.display, &self.shelf, &target.frame, reader, text, out))
            .unwrap_or_default()
    }

    fn needs_entries(&self) -> bool {
        self.display.needs_entries()
    }
}

impl Command for PuzzleJob {
    fn display(&self) -> &Display {
        &self.display
    }

    fn advice(&self, tally: &Tally) -> Option<String> {
        let is_suspect = tally.unsolvable >= 20 && tally.solved + tally.unknown == 0 && !self.settings.pairs;
        is_suspect.then(|| {
            format!(
                "all {} boards are unsolvable; if they were made for another goal, name it with --goal",
                tally.unsolvable
            )
        })
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let name = match self.goal {
            _ if self.settings.pairs => "the second board of each pair",
            Goal::Last => "last",
            Goal::First => "first",
            Goal::Snail => "snail",
            Goal::Board(_) => "given",
        };
        let boards = self
            .goals
            .iter()
            .filter_map(|slot| slot.get()?.as_ref().ok())
            .take(3)
            .map(|target| format!(" ({})", target.board));
        let mut facts = vec![("goal", [name.into()].into_iter().chain(boards).collect())];
        let engines = self.shelf.engines();
        facts.extend(engines.is_empty().then(|| ("engine", "parity alone".into())));
        facts.extend(engines.into_iter().map(|engine| ("engine", engine)));
        facts.extend((self.shelf.nodes() > 0).then(|| ("nodes", format!("{} generated", self.shelf.nodes()))));
        facts
    }
}
