//! The command's flags, given by name.

use std::str::FromStr;

use fewest::Error;
use fewest::maze::{Corners, Metric};
use fewest::puzzle::Goal;
use fewest::run::{Field, MarginIs, Mazes, Options, Puzzles, TableFolder};
use fewest::typed::{self, End};
use fewest_core::internal::methods::*;
use fewest_core::internal::{Result, Setting};
use fewest_core::message;

/// Names and values in turn. A setting that is only on or off has any value when it is on.
pub struct Settings(pub Vec<String>);

impl Settings {
    fn text(&self, name: &str) -> Option<String> {
        self.0.as_chunks().0.iter().find(|[own, _]| own == name).map(|[_, value]| value.clone())
    }

    fn is_on(&self, name: &str) -> bool {
        self.text(name).is_some()
    }

    fn read<T, E: ToString>(&self, name: &'static str, read: impl Fn(&str) -> Result<T, E>) -> Result<Option<T>> {
        let fault = |cause: E| Error::usage(message!("{}: {}", Setting::named(name), cause.to_string()));
        self.text(name).map(|text| read(&text).map_err(fault)).transpose()
    }

    fn parsed<T: FromStr<Err: ToString>>(&self, name: &'static str) -> Result<Option<T>> {
        self.read(name, str::parse)
    }

    fn options(&self, mut options: Options) -> Options {
        options.fields = match (self.is_on("approximate"), self.is_on("moves")) {
            (true, _) => vec![Field::Lower, Field::Upper, Field::Solution],
            (false, true) => vec![Field::Distance, Field::Moves],
            (false, false) => vec![Field::Distance],
        };
        options.keep_going = self.is_on("keep-going");
        options
    }

    pub fn puzzles(&self, options: Options) -> Result<Puzzles> {
        let mut puzzles = Puzzles::default();
        puzzles.options = self.options(options);
        puzzles.table_folder = TableFolder::None;
        puzzles.size = self.parsed("size")?;
        puzzles.goal = self.text("goal").map_or(Ok(Goal::Last), |goal| Goal::parse(&goal, puzzles.size))?;
        puzzles.pairs = self.is_on("pairs");
        puzzles.header = self.parsed("header")?;
        puzzles.column = self.text("column");
        puzzles.records = self.text("records");
        puzzles.delimiter = self.read("delimiter", typed::delimiter)?;
        puzzles.blank = self.text("blank");
        Ok(puzzles)
    }

    pub fn mazes(&self, options: Options) -> Result<Mazes> {
        let mut mazes = Mazes::default();
        mazes.options = self.options(options);
        mazes.metric = self.parsed::<Metric>("metric")?;
        mazes.corners = self.parsed::<Corners>("corners")?;
        mazes.wall = self.text("wall");
        mazes.floor = self.text("floor");
        mazes.start_symbol = self.text("start-symbol");
        mazes.goal_symbol = self.text("goal-symbol");
        mazes.numbers = self.is_on("numbers");
        mazes.margin = self.parsed("margin")?;
        let costs =
            self.read("cost", |text| text.split_whitespace().map(typed::cost).collect::<Result<Vec<_>, _>>())?;
        for cost in costs.into_iter().flatten() {
            mazes.cells_are_costs |= cost.0.is_none();
            mazes.costs.extend(cost.0);
        }
        self.set_file(&mut mazes)?;
        self.set_ends(&mut mazes)?;
        self.set_picture(&mut mazes)?;
        Ok(mazes)
    }

    fn set_file(&self, mazes: &mut Mazes) -> Result<()> {
        mazes.header = self.parsed("header")?;
        mazes.column = self.text("column");
        mazes.records = self.text("records");
        mazes.delimiter = self.read("delimiter", typed::delimiter)?;
        mazes.size = self.read("size", typed::size)?;
        mazes.rooms = self.parsed("rooms")?;
        Ok(())
    }

    fn set_ends(&self, mazes: &mut Mazes) -> Result<()> {
        mazes.ends = self.parsed("ends")?;
        mazes.nearest = self.is_on("nearest");
        mazes.xy = self.is_on("xy");
        mazes.origin = self.parsed("origin")?.unwrap_or(0);
        for (name, cell, key) in
            [("from", &mut mazes.from, &mut mazes.from_key), ("to", &mut mazes.to, &mut mazes.to_key)]
        {
            match self.read(name, typed::end)? {
                Some(End::Cell(given)) => *cell = Some(given),
                Some(End::Key(given)) => *key = Some(given),
                None => {}
            }
        }
        Ok(())
    }

    fn set_picture(&self, mazes: &mut Mazes) -> Result<()> {
        mazes.threshold = self.parsed("threshold")?;
        mazes.cell = self.parsed("cell")?;
        mazes.invert = self.is_on("invert");
        mazes.marks = self.is_on("marks");
        mazes.start_color = self.text("start-color");
        mazes.goal_color = self.text("goal-color");
        mazes.transparent_is_wall = self.parsed("transparent")?.map(|is: MarginIs| is == MarginIs::Wall);
        Ok(())
    }
}
