//! The `table` commands.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::batch::Stop;
use crate::error::{Error, Result};
use crate::event::Observer;
use crate::pool;
use crate::puzzle::{Frame, Goal, Recipe, Shape, Stored};
use crate::table::{Folder, Table, VERSION, write_atomically};

/// Builds and inspects table files. Their folder is `$FEWEST_TABLES`, or `fewest` in the platform's
/// cache folder.
///
/// ```
/// use fewest::{puzzle::Goal, run::Tables};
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
    /// Receives progress.
    pub observer: Observer,
}

fn folder() -> Result<Folder> {
    Folder::standard().ok_or_else(|| Error::usage("there is no cache folder for tables; set FEWEST_TABLES"))
}

fn emit(text: &str, mut out: impl Write) -> Result<()> {
    Stop::settle(out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Stop::from)).map(drop)
}

impl Tables {
    /// Builds the best table for a shape and goal, and returns where it is: at `out`, or in the
    /// folder. That is a full table for up to 12 cells, and the 7-8 pattern tables for 4x4.
    pub fn build(&self, size: Shape, goal: &Goal, out: Option<&Path>) -> Result<PathBuf> {
        let no_table =
            || Error::usage(format!("there are tables for up to 12 cells and for 4x4; {size} boards are searched"));
        let recipe = Recipe::best(&Frame::new(&goal.board(size)?)).ok_or_else(no_table)?;
        let (path, _lock) = match out {
            Some(path) => {
                // Found out now, not after the build.
                let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
                parent.map(Path::metadata).transpose().map_err(|cause| Error::io(path.display(), &cause))?;
                (path.to_owned(), None)
            }
            None => {
                let folder = folder()?;
                let lock = folder.lock(&recipe.stem()).map_err(|cause| Error::io(folder.0.display(), &cause))?;
                (folder.path(&recipe.stem()), Some(lock))
            }
        };
        let stored = pool::apart(|| recipe.build(&self.observer));
        write_atomically(&path, stored.table().bytes()).map_err(|cause| Error::io(path.display(), &cause))?;
        Ok(path)
    }

    /// Checks every checksum of a table, then writes what it is, a `name: value` a line.
    pub fn info(&self, path: impl AsRef<Path>, out: impl Write) -> Result<()> {
        let stored = Stored::new(Table::open(path.as_ref())?)?;
        let (table, recipe) = (stored.table(), stored.recipe);
        table.checked_entries()?;
        let (header, bytes) = (table.header(), table.bytes().len());
        let (kind, size, goal) = (recipe.kind_name(), recipe.size(), recipe.goal());
        emit(
            &format!(
                "version: {VERSION}\nkind: {kind}\nsize: {size}\ngoal: {goal}\nentries: {}\nbits: {}\nbytes: {bytes}\n",
                header.count, header.width
            ),
            out,
        )
    }

    /// Proves a table's contents, not only its checksums. Pattern tables are built again for that.
    pub fn verify(&self, path: impl AsRef<Path>) -> Result<()> {
        Stored::new(Table::open(path.as_ref())?)?.verify(&self.observer)
    }

    /// Writes a line for each table in the folder: its size, kind, bytes and path, between tabs.
    pub fn list(&self, out: impl Write) -> Result<()> {
        let folder = folder()?;
        let paths = folder.list().map_err(|cause| Error::io(folder.0.display(), &cause))?;
        if paths.is_empty() {
            self.observer.note(&format!("there are no tables in {}", folder.0.display()));
        }
        let line = |path: &PathBuf| {
            let (size, kind) = match Table::open(path).and_then(Stored::new) {
                Ok(stored) => (stored.recipe.size().to_string(), stored.recipe.kind_name()),
                Err(_) => ("-".into(), "unusable"),
            };
            format!("{size}\t{kind}\t{}\t{}\n", path.metadata().map_or(0, |metadata| metadata.len()), path.display())
        };
        emit(&paths.iter().map(line).collect::<String>(), out)
    }
}
