//! How the library tells its caller what it is doing. It never prints.

use std::fmt;
use std::sync::Arc;

use crate::error::Error;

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
pub struct Observer(Option<Arc<Listener>>);

type Listener = dyn Fn(Event<'_>) + Send + Sync;

impl Observer {
    /// An observer that calls `listener` with each event.
    pub fn new(listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    pub(crate) fn tell(&self, event: Event<'_>) {
        if let Some(listener) = &self.0 {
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
