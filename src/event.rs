//! How the library tells its caller what it is doing, and is told to stop. It never prints.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::{Error, ErrorKind, Result};

/// Something that happened during a run and is no answer. See [`Observer`] for an example.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A remark for the user, such as a title that was skipped.
    Note(&'a str),
    /// A bad record that the run went past, because it was told to keep going.
    BadRecord(&'a Error),
    /// Long work has advanced.
    #[non_exhaustive]
    Progress {
        /// What is being done.
        task: &'a str,
        /// How much is done, in the task's own unit.
        done: u64,
        /// How much there is, if that is known.
        total: Option<u64>,
    },
    /// The work that last reported progress has ended.
    Finished,
}

/// Receives [`Event`]s, from any thread. The default one ignores them.
///
/// ```
/// use fewest::{Event, Observer, run::{Input, Puzzles}};
/// let mut puzzles = Puzzles::default();
/// puzzles.options.observer = Observer::new(|event| {
///     if let Event::Note(text) = event {
///         eprintln!("{text}");
///     }
/// });
/// puzzles.solve([Input::text("week1.txt", "Week one\n123456780\n")], Vec::new())?;
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Observer {
    listener: Option<Arc<Listener>>,
    stops: Vec<Arc<AtomicBool>>,
}

type Listener = dyn Fn(Event<'_>) + Send + Sync;

impl Observer {
    /// An observer that calls `listener` with each event.
    pub fn new(listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), stops: Vec::new() }
    }

    /// The same observer, whose work also ends once `stop` is set. Searches, table builds and index
    /// builds then fail with [`ErrorKind::Cancelled`] within a fraction of a second.
    ///
    /// ```
    /// use std::sync::{Arc, atomic::AtomicBool};
    /// use fewest::{ErrorKind, Observer, puzzle::{Goal, Shape}, run::Tables};
    /// let mut tables = Tables::default();
    /// tables.observer = Observer::default().cancelled_by(Arc::new(AtomicBool::new(true)));
    /// let stopped = tables.build(Shape::FIFTEEN, &Goal::Last, Some("fifteen.fwt".as_ref()));
    /// assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    /// ```
    #[must_use]
    pub fn cancelled_by(mut self, stop: Arc<AtomicBool>) -> Self {
        self.stops.push(stop);
        self
    }

    #[inline]
    pub(crate) fn is_cancelled(&self) -> bool {
        self.stops.iter().any(|stop| stop.load(Relaxed))
    }

    /// Fails once the work is cancelled.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::new(ErrorKind::Cancelled, "the work was cancelled")) } else { Ok(()) }
    }

    /// Runs long work that reports how much of `total` is done.
    pub(crate) fn track<T>(&self, task: &str, total: usize, work: impl FnOnce(Progress) -> T) -> T {
        let result = work(Progress { observer: self, task, total, before: 0 });
        self.tell(Event::Finished);
        result
    }

    pub(crate) fn tell(&self, event: Event<'_>) {
        if let Some(listener) = &self.listener {
            listener(event);
        }
    }

    pub(crate) fn note(&self, text: &str) {
        self.tell(Event::Note(text));
    }

    pub(crate) fn progress(&self, task: &str, done: u64, total: Option<u64>) {
        self.tell(Event::Progress { task, done, total });
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observer").finish_non_exhaustive()
    }
}

/// One piece of long work, as its observer sees it.
#[derive(Clone, Copy)]
pub(crate) struct Progress<'a> {
    observer: &'a Observer,
    task: &'a str,
    total: usize,
    before: usize,
}

impl Progress<'_> {
    /// For a later part of the work, which counts from 0 again.
    pub fn after(self, done: usize) -> Self {
        Self { before: self.before + done, ..self }
    }

    /// Says how much is done, and fails once the work is cancelled.
    pub fn report(&self, done: usize) -> Result<()> {
        self.observer.progress(self.task, (self.before + done).min(self.total) as u64, Some(self.total as u64));
        self.check()
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        self.observer.check()
    }
}
