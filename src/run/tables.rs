//! The `table` command.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fewest_core::maze::Router;
use fewest_core::puzzle::{Board, Goal, Shape, Solver, SolverBuilder, TableFile};
use fewest_core::{Error, Observer, Result};

use crate::pipeline::Stop;
use crate::settings::TableFolder;

/// Builds and inspects table files.
///
/// ```
/// # use fewest::{puzzle::Goal, run::Tables};
/// let (tables, folder) = (Tables::default(), tempfile::tempdir()?);
/// let path = tables.build("2x3".parse()?, &Goal::Last, Some(&folder.path().join("2x3.fwt")))?;
/// tables.verify(&path)?;
/// tables.info(&path, std::io::stdout())?;
/// tables.list(std::io::stdout())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tables {
    /// Receives notes and progress, and can cancel a build.
    pub observer: Observer,
    /// Where tables are kept.
    pub folder: TableFolder,
}

impl TableFolder {
    /// Starts a solver that keeps its tables here.
    pub(super) fn solver(&self, goal: Board) -> SolverBuilder {
        let builder = Solver::builder(goal.shape()).goal(Goal::Board(goal));
        match self.path() {
            Some(path) => builder.table_folder(path),
            None => builder.no_table_folder(),
        }
    }
}

fn emit(text: &str, mut out: impl Write) -> Result<()> {
    Stop::settle(out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Stop::from)).map(drop)
}

impl Tables {
    /// As [`Solver::build_table`].
    pub fn build(&self, size: Shape, goal: &Goal, out: Option<&Path>) -> Result<PathBuf> {
        self.folder.solver(goal.board(size)?).build()?.observed(self.observer.clone()).build_table(out)
    }

    /// Checks every checksum of a table or an index, then writes what it is, a `name: value` a line.
    pub fn info(&self, path: impl AsRef<Path>, out: impl Write) -> Result<()> {
        let path = path.as_ref();
        let facts =
            if Router::is_saved_in(path) { Router::describe_saved(path) } else { TableFile::open(path)?.describe() };
        emit(&String::from_iter(facts?.into_iter().map(|(name, value)| format!("{name}: {value}\n"))), out)
    }

    /// Proves the contents of a table or an index, not only its checksums.
    pub fn verify(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if Router::is_saved_in(path) {
            Router::verify(path, &self.observer)
        } else {
            TableFile::open(path)?.verify(&self.observer)
        }
    }

    /// Writes a line for each table in the folder: its size, kind, bytes and path, between tabs.
    pub fn list(&self, out: impl Write) -> Result<()> {
        let folder =
            self.folder.path().ok_or_else(|| Error::usage("there is no folder for tables; set FEWEST_TABLES"))?;
        let paths = table_files(&folder).map_err(|cause| Error::io(folder.display(), cause))?;
        if paths.is_empty() {
            self.observer.note(format!("there are no tables in {}", folder.display()));
        }
        let line = |path: &PathBuf| {
            let (size, kind) = TableFile::open(path)
                .map_or(("-".into(), "unusable"), |table| (table.size().to_string(), table.kind()));
            format!("{size}\t{kind}\t{}\t{}\n", path.metadata().map_or(0, |metadata| metadata.len()), path.display())
        };
        emit(&String::from_iter(paths.iter().map(line)), out)
    }
}

/// In order of name.
fn table_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "fwt"));
    paths.sort();
    Ok(paths)
}
