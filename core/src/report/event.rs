//! How the library tells its caller what it is doing, and is told to stop. It never prints.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::error::{Error, ErrorKind, Result};
use super::hint::Hint;
use super::message::Message;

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
/// use fewest_core::{Event, Observer, puzzle::{Shape, Solver}};
/// let observer = Observer::new(|event| {
///     if let Event::Note(text) = event {
///         eprintln!("{text}");
///     }
/// });
/// let solver = Solver::new(Shape::FIFTEEN)?.observed(observer);
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Observer {
    listener: Option<Arc<Listener>>,
    spelling: Option<Arc<Spelling>>,
    stops: Vec<Arc<AtomicBool>>,
}

type Spelling = dyn Fn(Hint<'_>) -> Option<String> + Send + Sync;
type Listener = dyn Fn(Event<'_>) + Send + Sync;

impl Observer {
    /// An observer that calls `listener` with each event.
    pub fn new(listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..Self::default() }
    }

    /// The same observer, whose work also ends once `stop` is set. Searches, table builds and index
    /// builds then fail with [`ErrorKind::Cancelled`] within a fraction of a second.
    ///
    /// ```
    /// use std::sync::{Arc, atomic::AtomicBool};
    /// use fewest_core::{ErrorKind, Observer, maze::{Grid, Router}};
    /// let observer = Observer::default().cancelled_by(Arc::new(AtomicBool::new(true)));
    /// let stopped = Router::new(&Grid::from_fn(99, 99, |_, _| true)?).observed(observer).prepare();
    /// assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    /// # Ok::<(), fewest_core::Error>(())
    /// ```
    #[must_use]
    pub fn cancelled_by(mut self, stop: Arc<AtomicBool>) -> Self {
        self.stops.push(stop);
        self
    }

    /// The same observer, whose notes spell settings as in [`Error::worded`].
    #[must_use]
    pub fn worded(self, spell: impl Fn(Hint<'_>) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { spelling: Some(Arc::new(spell)), ..self }
    }

    #[inline]
    pub(crate) fn is_cancelled(&self) -> bool {
        self.stops.iter().any(|stop| stop.load(Relaxed))
    }

    /// Fails once the work is cancelled.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::new(ErrorKind::Cancelled, "the work was cancelled")) } else { Ok(()) }
    }

    /// Runs long work that reports how much of `total` is done.
    pub(crate) fn track<T>(&self, task: &str, total: usize, work: impl FnOnce(Progress) -> T) -> T {
        let result = work(Progress { observer: self, task, total, before: 0 });
        self.tell(Event::Finished);
        result
    }

    /// Passes an event to the listener, as the library does.
    pub fn tell(&self, event: Event<'_>) {
        if let Some(listener) = &self.listener {
            listener(event);
        }
    }

    /// Tells an [`Event::Note`], with its settings spelt as this observer spells them.
    pub fn note(&self, note: impl Into<Message>) {
        let note = note.into();
        let text = self.spelling.as_ref().map_or_else(|| note.text(), |spell| note.worded(&**spell));
        self.tell(Event::Note(&text));
    }

    /// Tells an [`Event::Progress`].
    pub fn progress(&self, task: &str, done: u64, total: Option<u64>) {
        self.tell(Event::Progress { task, done, total });
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observer").finish_non_exhaustive()
    }
}

/// One chunk of long work, as its observer sees it.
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
