//! Standard output and error, with notes and the progress bar.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;
use super::wording::Wording;
use crate::{Event, Observer};

/// Work shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `write` with the bar out of its way.
fn under_bar<T>(write: impl FnOnce() -> T) -> T {
    match &*bar() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Writes to standard error. If that fails, there is nobody left to tell.
pub fn say(text: &str) {
    let _ = under_bar(|| io::stderr().write_all(text.as_bytes()));
}

pub fn observer(wording: &Wording) -> Observer {
    let for_notes = wording.clone();
    let for_errors = wording.clone();
    let began = Instant::now();
    let shows_bar = io::stderr().is_terminal();
    Observer::new(move |event| match event {
        Event::Note(note) => say(&format!("fewest: note: {note}\n")),
        Event::BadRecord(error) => say(&format!("fewest: {}\n", error.worded(|hint| for_errors.spell(hint)))),
        // With no total and a terminal for input, the time is the user's typing.
        Event::Progress { task, done, total, .. }
            if shows_bar && began.elapsed() > PATIENCE && (total.is_some() || !io::stdin().is_terminal()) =>
        {
            show(task, done, total)
        }
        Event::Finished => finish(),
        _ => {}
    })
    .worded(move |hint| for_notes.spell(hint))
}

/// Cancels the work when standard output is a pipe whose reader has gone away. A write would tell
/// too, but a hard search makes none.
#[cfg(unix)]
pub fn until_output_closes(observer: Observer) -> Observer {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;

    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::fs::{FileType, fstat};

    let is_closed = Arc::new(AtomicBool::new(false));
    let observer = observer.cancelled_by(is_closed.clone());
    let watch = move || {
        // A short run has ended by now, with the exit code that it earned.
        std::thread::sleep(PATIENCE / 10);
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        is_closed.store(watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP), Relaxed);
    };
    if fstat(io::stdout()).is_ok_and(|stat| FileType::from_raw_mode(stat.st_mode) == FileType::Fifo) {
        // Without the thread, the run ends at its next write.
        let _ = std::thread::Builder::new().stack_size(64 << 10).spawn(watch);
    }
    observer
}

#[cfg(not(unix))]
pub fn until_output_closes(observer: Observer) -> Observer {
    observer
}

pub fn finish() {
    if let Some(shown) = bar().take() {
        shown.finish_and_clear();
    }
}

pub fn show(task: &str, done: u64, total: Option<u64>) {
    let mut bar = bar();
    let bar = bar.get_or_insert_with(ProgressBar::no_length);
    // A table that is built in the middle of a run keeps the bar until it is finished.
    if bar.message().starts_with("building") && bar.message() != task {
        return;
    }
    if bar.message() != task || bar.length().is_some() != total.is_some() {
        let template = if total.is_some() {
            if task == "solving" || task == "generating" {
                "{msg} [{bar:30}] {human_pos} records, {eta} left"
            } else {
                "{msg} [{bar:20}] {percent}%, {eta} left"
            }
        } else {
            "{msg} {human_pos} {elapsed}"
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are fixed").progress_chars("=> "));
        bar.set_message(task.to_owned());
    }
    match total {
        Some(total) => bar.set_length(total),
        None => bar.unset_length(),
    }
    bar.set_position(done);
}

/// Standard output, which shares a terminal with the bar if need be.
pub struct Stdout {
    is_terminal: bool,
}

pub fn stdout() -> Stdout {
    Stdout { is_terminal: io::stdout().is_terminal() }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || io::stdout().write(bytes).map_err(name_broken_pipe);
        if self.is_terminal { under_bar(write) } else { write() }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().map_err(name_broken_pipe)
    }
}

/// Windows has one more error for a reader that has gone away, which the standard library gives no kind.
fn name_broken_pipe(cause: io::Error) -> io::Error {
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
    if cfg!(windows) && cause.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED) {
        return io::ErrorKind::BrokenPipe.into();
    }
    cause
}

pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Writes to standard output, whose reader may have gone away.
pub fn print(text: &[u8]) -> Result<(), Failure> {
    match stdout().write_all(text).and_then(|()| stdout().flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {cause}").into())
        }
        _ => Ok(()),
    }
}
