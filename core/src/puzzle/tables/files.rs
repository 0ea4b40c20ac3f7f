//! Building, inspecting and finding table files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Recipe, Stored};
use crate::maze::{INDEX_KIND, Router};
use crate::puzzle::frame::Frame;
use crate::puzzle::goal::Goal;
use crate::puzzle::shape::Shape;
use crate::report::{Error, Observer, Result};
use crate::table::{Folder, Table, write_atomically};

/// Builds and inspects table files.
///
/// ```
/// # use fewest_core::{internal::Tables, puzzle::Goal};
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

/// Where tables are found and kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFolder {
    /// `$FEWEST_TABLES`, or `fewest` in the platform's cache folder.
    #[default]
    Standard,
    /// This folder.
    At(PathBuf),
    /// Nowhere: small tables are built in memory, and no file is read or written unless it is named.
    None,
}

impl TableFolder {
    pub(crate) fn resolve(&self) -> Option<Folder> {
        match self {
            Self::Standard => Folder::standard(),
            Self::At(path) => Some(Folder(path.clone())),
            Self::None => None,
        }
    }

    fn required(&self) -> Result<Folder> {
        self.resolve().ok_or_else(|| Error::usage("there is no folder for tables; set FEWEST_TABLES"))
    }
}

fn emit(text: &str, mut out: impl Write) -> Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::unwritten(cause)),
        _ => Ok(()),
    }
}

impl Tables {
    /// Builds the best table for a shape and goal, and returns where it is: at `out`, or in the
    /// folder. That is a full table for up to 12 cells, and pattern tables for 4x4, 4x5 and 5x5.
    pub fn build(&self, size: Shape, goal: &Goal, out: Option<&Path>) -> Result<PathBuf> {
        self.make(size, goal, out, false)
    }

    /// The table that [`build`](Self::build) would put in the folder, built only if it is not there.
    /// Of processes that ask at once, one builds it and the others wait.
    pub fn find_or_build(&self, size: Shape, goal: &Goal) -> Result<PathBuf> {
        self.make(size, goal, None, true)
    }

    fn make(&self, size: Shape, goal: &Goal, out: Option<&Path>, keeps_old: bool) -> Result<PathBuf> {
        let no_table = || {
            Error::usage(format!("there are tables for up to 12 cells, 4x4, 4x5 and 5x5; {size} boards are searched"))
        };
        let recipe = Recipe::best(&Frame::new(&goal.board(size)?)).ok_or_else(no_table)?;
        let is_there = |path: &Path| {
            keeps_old && Table::open(path).and_then(Stored::new).is_ok_and(|old| old.recipe.stem() == recipe.stem())
        };
        let (path, _lock) = match out {
            Some(path) => {
                // Found out now, not after the build.
                let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
                parent.map(Path::metadata).transpose().map_err(|cause| Error::io(path.display(), cause))?;
                (path.to_owned(), None)
            }
            None => {
                let folder = self.folder.required()?;
                let path = folder.path(&recipe.stem(), recipe.version);
                let lock = if is_there(&path) {
                    None
                } else {
                    Some(folder.lock(&recipe.stem(), recipe.version, &self.observer)?)
                };
                (path, lock)
            }
        };
        if !is_there(&path) {
            write_atomically(&path, Stored::build(recipe, &self.observer)?.table().bytes(), &self.observer)?;
        }
        Ok(path)
    }

    /// Checks every checksum of a table, then writes what it is, a `name: value` a line.
    pub fn info(&self, path: impl AsRef<Path>, out: impl Write) -> Result<()> {
        let table = Table::open(path.as_ref())?;
        if table.header().tag.kind == INDEX_KIND {
            return emit(&index_info(table)?, out);
        }
        let stored = Stored::new(table)?;
        let table = stored.table();
        let recipe = stored.recipe;
        table.checked_entries()?;
        let header = table.header();
        let bytes = table.bytes().len();
        let kind = recipe.kind.name();
        let size = recipe.size();
        let goal = recipe.goal();
        emit(
            &format!(
                "version: {}\nkind: {kind}\nsize: {size}\ngoal: {goal}\nentries: {}\nbits: {}\nbytes: {bytes}\n",
                header.tag.version, header.count, header.width
            ),
            out,
        )
    }

    /// Proves a table's contents, not only its checksums. Pattern tables are built again for that.
    pub fn verify(&self, path: impl AsRef<Path>) -> Result<()> {
        let table = Table::open(path.as_ref())?;
        if table.header().tag.kind == INDEX_KIND {
            return Router::verify(path.as_ref(), &self.observer);
        }
        Stored::new(table)?.verify(&self.observer)
    }

    /// Writes a line for each table in the folder: its size, kind, bytes and path, between tabs.
    pub fn list(&self, out: impl Write) -> Result<()> {
        let folder = self.folder.required()?;
        let paths = folder.list().map_err(|cause| Error::io(folder.0.display(), cause))?;
        if paths.is_empty() {
            self.observer.note(format!("there are no tables in {}", folder.0.display()));
        }
        let line = |path: &PathBuf| {
            let (size, kind) = match Table::open(path).and_then(Stored::new) {
                Ok(stored) => (stored.recipe.size().to_string(), stored.recipe.kind.name()),
                Err(_) => ("-".into(), "unusable"),
            };
            format!("{size}\t{kind}\t{}\t{}\n", path.metadata().map_or(0, |metadata| metadata.len()), path.display())
        };
        emit(&paths.iter().map(line).collect::<String>(), out)
    }
}

fn index_info(table: Table) -> Result<String> {
    table.checked_entries()?;
    let version = table.header().tag.version;
    let bytes = table.bytes().len();
    let router = Router::of_table(table)?;
    let grid = router.terrain().grid();
    Ok(format!(
        "version: {version}\nkind: index\nsize: {}x{}\nengine: {}\nbytes: {bytes}\n",
        grid.rows(),
        grid.cols(),
        router.engine()
    ))
}
