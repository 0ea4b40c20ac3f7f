//! The one error type.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// The kind of an [`Error`].
///
/// ```
/// use fewest::{ErrorKind, puzzle::Shape};
/// assert_eq!(Shape::new(17, 17).unwrap_err().kind(), ErrorKind::Limit);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A board, maze or query is malformed or ambiguous.
    Input,
    /// An option is malformed, or options contradict each other.
    Usage,
    /// The input passes one of the documented limits.
    Limit,
    /// A table file is damaged or is no table.
    Table,
    /// A read or a write failed.
    Io,
    /// A search ran out of time, so the answer is unknown.
    TimeLimit,
    /// The work was cancelled through its [`Observer`](crate::Observer).
    Cancelled,
}

/// What went wrong and where. It displays as `FILE:LINE: what is wrong`.
///
/// ```
/// use fewest::run::{Input, Puzzles};
/// let input = Input::text("week1.txt", "123456780\n123456770\n");
/// let error = Puzzles::default().solve([input], Vec::new()).unwrap_err();
/// assert_eq!((error.file(), error.line()), (Some("week1.txt"), Some(2)));
/// assert!(error.to_string().starts_with("week1.txt:2: tile 7 appears twice"));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    line: Option<u64>,
    /// Nothing changes it, so it cannot be seen half-changed after a panic.
    source: Option<Arc<AssertUnwindSafe<std::io::Error>>>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The kind of fault.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), file: None, line: None, source: None }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn table(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Table, message)
    }

    pub(crate) fn io(file: impl fmt::Display, cause: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, cause.to_string()).in_file(file).caused_by(cause)
    }

    pub(crate) fn caused_by(mut self, cause: std::io::Error) -> Self {
        self.0.source = Some(Arc::new(AssertUnwindSafe(cause)));
        self
    }

    /// What is wrong, without the file and line.
    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    /// Names the record of a batch that is at fault.
    pub(crate) fn in_record(mut self, index: usize) -> Self {
        self.0.message = format!("record {index}: {}", self.0.message);
        self
    }

    /// Sets the line, unless a more exact one is known already.
    pub(crate) fn at(mut self, line: u64) -> Self {
        if self.0.file.is_none() {
            self.0.line.get_or_insert(line);
        }
        self
    }

    pub(crate) fn without_line(mut self) -> Self {
        self.0.line = None;
        self
    }

    /// Sets the file, unless one is known already.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Adds advice, such as the flag that would settle the matter.
    pub(crate) fn hint(mut self, advice: &str) -> Self {
        self.0.message = format!("{}; {advice}", self.0.message);
        self
    }
}

impl std::error::Error for Error {
    /// The [`std::io::Error`] behind a failed read or write.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|cause| &cause.0 as _)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(self.message())
    }
}
