//! The `route` command.

use super::command::Command;
use super::options::Display;
use super::walks::{advice, report};
use crate::batch::{Cost, Entry, Input, Job, LineStream, Output, Tally};
use crate::error::{Error, Result};
use crate::event::Observer;
use crate::format::answers::Place;
use crate::format::decode::Content;
use crate::format::mazes::MazeReader;
use crate::format::queries::QueryReader;
use crate::format::reader::{Body, Reader};
use crate::maze::{Cell, Grid, Router};

pub(super) struct RouteJob {
    display: Display,
    router: Router,
}

impl RouteJob {
    pub fn new(display: Display, map: Input, reader: MazeReader, memory: u64, observer: &Observer) -> Result<Self> {
        let name = map.name().to_owned();
        let grid = read_map(map, reader, observer).map_err(|error| error.in_file(name))?;
        Ok(Self { display, router: Router::observed(grid, memory, observer.clone()) })
    }
}

fn read_map(map: Input, mut reader: MazeReader, observer: &Observer) -> Result<Grid> {
    let name = map.name().to_owned();
    let mut lines = match map.content()?.0 {
        Content::Png(stream) => return Ok(reader.picture(stream)?.grid),
        Content::Text(stream) => LineStream::new(name, stream, MazeReader::LINE_LIMIT),
    };
    let (mut items, mut grid) = (Vec::new(), None);
    loop {
        let line = lines.next()?;
        match &line {
            Some(line) => reader.line(line, lines.lines, &mut items),
            None => reader.end(&mut items),
        }
        for item in items.drain(..) {
            match item.body {
                Body::Record(_) if grid.is_some() => {
                    return Err(Error::input("a map is one maze, and a second begins here").at(item.line));
                }
                Body::Record(maze) => grid = Some(maze.grid),
                Body::Bad(error) | Body::Fatal(error) => return Err(error),
                Body::Note(note) => observer.note(&format!("{}:{}: {note}", lines.name, item.line)),
                Body::Names => {}
            }
        }
        if line.is_none() {
            return grid.ok_or_else(|| Error::input("the map is empty"));
        }
    }
}

impl Job for RouteJob {
    type Reader = QueryReader;

    fn reader(&self) -> QueryReader {
        QueryReader::new((self.router.grid().rows(), self.router.grid().cols()), self.display.printer.origin)
    }

    fn cost(&self, _: &[Cell; 2]) -> Cost {
        let cells = self.router.grid().cells();
        // A search takes about as long as writing a byte for every 16 cells, and a path is a few sides long.
        let search = if self.router.is_indexed() { 0 } else { cells / 16 };
        let output = if self.display.draw {
            cells
        } else if self.display.wants.moves {
            20 * cells.isqrt()
        } else {
            0
        };
        Cost { is_slow: search > 4096, bytes: search.min(4096) + output }
    }

    #[inline]
    fn answer(&self, &[from, to]: &[Cell; 2], entry: Entry, out: &mut Output) -> Result<()> {
        let found = self.router.answer(from, to, self.display.wants)?;
        report(&self.display, self.router.grid(), [&[from], &[to]], found.map(|solution| (from, solution)), entry, out)
    }

    fn refuse(&self, error: &Error, place: Place, out: &mut Output) {
        self.display.refuse(error, place, out);
    }

    fn needs_entries(&self) -> bool {
        self.display.needs_entries()
    }
}

impl Command for RouteJob {
    fn display(&self) -> &Display {
        &self.display
    }

    fn advice(&self, tally: &Tally) -> Option<String> {
        advice(tally)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let grid = self.router.grid();
        vec![
            ("map", format!("{}x{}, {} open cells", grid.rows(), grid.cols(), grid.open_cells())),
            ("engine", self.router.engine()),
        ]
    }
}
