//! Removes the temporary files of a run that a signal ends.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

/// The files that may still be there, from the first on.
static CREATED: Mutex<Option<Vec<PathBuf>>> = Mutex::new(None);

/// [`File::create_new`] for a temporary file. Most runs make none, so the first starts the watch.
pub fn create(path: &Path) -> io::Result<File> {
    let mut created = CREATED.lock().unwrap_or_else(PoisonError::into_inner);
    if created.is_none() {
        watch()?;
    }
    let paths = created.get_or_insert_default();
    paths.retain(|path| path.exists());
    File::create_new(path).inspect(|_| paths.push(path.into()))
}

fn watch() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    // Under `nohup` the terminal is left, and a hang-up must stay ignored.
    if std::io::IsTerminal::is_terminal(&io::stdout()) {
        signals.add_signal(SIGHUP)?;
    }
    let wait = move || {
        // Past the limit of a file's size, the write itself fails.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let created = CREATED.lock().unwrap_or_else(PoisonError::into_inner);
            for path in created.iter().flatten() {
                // One that has been put in its place is gone already.
                let _ = std::fs::remove_file(path);
            }
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(wait).map(drop)
}
