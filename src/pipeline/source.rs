//! Where input comes from: a file that any thread can read anywhere, or a stream.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};

use fewest_core::Error;
use fewest_core::Result;
use same_file::Handle;

use crate::format::columns::columns;
use crate::format::decode::{Content, Kind, SIGNATURE, Stream, Wrapping, decode, not_text, read_some};
use crate::format::window::{READ, Window, lines};

/// How much of an input is read to find its columns.
const FIRST_RECORD_BYTES: u64 = 4 << 20;

/// Something to read records from. It is opened when its turn comes, and may be compressed.
///
/// ```
/// use fewest::run::{Input, Puzzles};
/// let inputs = [
///     Input::file("data/puzzle.txt"),
///     Input::text("typed", "123x46758"),
///     Input::reader("empty", std::io::empty()),
/// ];
/// let mut out = Vec::new();
/// Puzzles::default().solve(inputs, &mut out)?;
/// assert_eq!(out, b"19\n3\n");
/// # Ok::<(), fewest::Error>(())
/// ```
pub struct Input {
    name: String,
    origin: Origin,
}

enum Origin {
    File(PathBuf),
    Stdin,
    Stream(Stream),
}

impl Input {
    /// A file.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { name: path.as_ref().display().to_string(), origin: Origin::File(path.as_ref().into()) }
    }

    /// Standard input, from where it stands, under the name `<stdin>`.
    pub fn stdin() -> Self {
        Self { name: "<stdin>".into(), origin: Origin::Stdin }
    }

    /// Text or bytes in memory. `name` stands for the file in messages.
    pub fn text(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        Self::reader(name, Cursor::new(text.into()))
    }

    /// Any reader. It is read on a thread of its own, so that answers go out while it waits.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), origin: Origin::Stream(Box::new(reader)) }
    }

    /// The names in its header, or the keys of its first JSON object, with the likeliest to hold the record first.
    /// An input that is no table has none. See [`Puzzles::dialect`](crate::run::Puzzles::dialect) for an example.
    pub fn columns(self) -> Result<Vec<String>> {
        let name = self.name.clone();
        let Content { kind: Kind::Text { .. }, stream, .. } = self.content_or_binary()? else { return Ok(Vec::new()) };
        let mut start = Vec::new();
        stream.take(FIRST_RECORD_BYTES).read_to_end(&mut start).map_err(|cause| Error::io(&name, cause))?;
        Ok(columns(&start))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_stdin(&self) -> bool {
        matches!(self.origin, Origin::Stdin)
    }

    /// Whether it is the regular file at `path`, under that name or another.
    pub(crate) fn is_at(&self, path: &Path) -> bool {
        // Opening a pipe would wait for its other end.
        let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
        let own = match &self.origin {
            Origin::File(own) => handle(own),
            Origin::Stdin => Handle::stdin().ok(),
            Origin::Stream(_) => None,
        };
        own.is_some() && own == handle(path)
    }

    /// The same input, but a regular file is open only during each read. So a run can read more
    /// files side by side than a process may have open.
    pub(crate) fn without_descriptor(self) -> Self {
        match self.origin {
            Origin::File(path) if path.is_file() => Self::reader(self.name, Reopened { path, offset: 0 }),
            _ => self,
        }
    }

    /// Reads its first line, and returns that with an input that still has it.
    pub(crate) fn peek(self) -> Result<(Vec<u8>, Self)> {
        let name = self.name.clone();
        let mut stream = BufReader::new(self.content()?.stream);
        let mut line = Vec::new();
        (&mut stream).take(READ as u64).read_until(b'\n', &mut line).map_err(|cause| Error::io(&name, cause))?;
        let first = lines(&line, true).next().map_or(Vec::new(), |(first, _)| first.to_vec());
        Ok((first, Self::reader(name, Cursor::new(line).chain(stream))))
    }

    /// Opens it as a stream, with its layers undone.
    pub(crate) fn content(self) -> Result<Content> {
        let name = self.name.clone();
        let content = self.content_or_binary()?;
        if content.kind == Kind::Binary { Err(not_text().in_file(&name)) } else { Ok(content) }
    }

    /// `content`, where the input may be a binary form with no signature.
    pub(super) fn content_or_binary(self) -> Result<Content> {
        let stream = match self.origin {
            Origin::File(path) => File::open(path).map(|file| Box::new(file) as Stream),
            Origin::Stdin => Ok(Box::new(io::stdin()) as Stream),
            Origin::Stream(stream) => Ok(stream),
        };
        stream.and_then(decode).map_err(|cause| Error::io(&self.name, cause))
    }

    /// The whole of it as a span, if it is a plain file of some size.
    pub(super) fn span(&self) -> Option<(Span, Kind)> {
        let mut file = match &self.origin {
            Origin::File(path) if path.metadata().ok()?.is_file() => File::open(path).ok()?,
            #[cfg(unix)]
            Origin::Stdin => File::from(std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().ok()?),
            _ => return None,
        };
        let end = file.metadata().ok().filter(|metadata| metadata.is_file())?.len();
        let start = file.stream_position().ok().filter(|start| start + READ as u64 <= end)?;
        let mut first = [0; SIGNATURE];
        read_at(&file, &mut first, start).ok()?;
        let wrapping @ Wrapping::None(kind) = Wrapping::of(&first) else { return None };
        // Standard input is left where reading it would have left it.
        file.seek(SeekFrom::Start(end)).ok()?;
        Some((Span { store: Store::File(Arc::new(file)), start: start + wrapping.mark_length() as u64, end }, kind))
    }
}

struct Reopened {
    path: PathBuf,
    offset: u64,
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let length = file.read(buffer)?;
        self.offset += length as u64;
        Ok(length)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let shrank = |cause: io::Error| {
        if cause.kind() == io::ErrorKind::UnexpectedEof {
            io::Error::other("the file shrank while it was read")
        } else {
            cause
        }
    };
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset).map_err(shrank)
}

#[cfg(windows)]
fn read_at(file: &File, mut buffer: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !buffer.is_empty() {
        let length = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
        if length == 0 {
            return Err(io::Error::other("the file shrank while it was read"));
        }
        buffer = &mut buffer[length..];
        offset += length as u64;
    }
    Ok(())
}

/// Elsewhere a file is read as a stream.
#[cfg(not(any(unix, windows)))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A range of the input that can be read again.
#[derive(Clone)]
pub(super) struct Span {
    store: Store,
    pub start: u64,
    pub end: u64,
}

#[derive(Clone)]
enum Store {
    /// Read with `pread`. It is not mapped, since a file that shrinks would kill the process.
    File(Arc<File>),
    Memory(Arc<Vec<u8>>),
}

impl Span {
    pub fn of(bytes: Vec<u8>) -> Self {
        Self { start: 0, end: bytes.len() as u64, store: Store::Memory(Arc::new(bytes)) }
    }

    pub fn len(&self) -> u64 {
        self.end - self.start
    }

    /// Splits off up to `length` bytes from the front.
    pub fn take_front(&mut self, length: u64) -> Self {
        let front = Self { end: self.end.min(self.start + length), ..self.clone() };
        self.start = front.end;
        front
    }

    /// Moves one read's worth from the front into `window`.
    pub fn pour(&mut self, window: &mut Window) -> io::Result<()> {
        window.fill(self.len().min(READ as u64) as usize, self.start, |room| self.read(room))?;
        Ok(())
    }
}

impl Read for Span {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.len().min(buffer.len() as u64) as usize;
        match &self.store {
            Store::File(file) => read_at(file, &mut buffer[..length], self.start)?,
            Store::Memory(bytes) => buffer[..length].copy_from_slice(&bytes[self.start as usize..][..length]),
        }
        self.start += length as u64;
        Ok(length)
    }
}

pub(super) enum Source {
    /// What is left of the file.
    File(Span),
    /// Read by the driver itself, for as long as it has no work in flight.
    Direct(Stream, Vec<u8>),
    /// Read by a thread, which ends with the stream or the run. It is not joined: it may be waiting
    /// for input that never comes.
    Threaded(Receiver<io::Result<Vec<u8>>>),
}

pub(super) enum Next {
    Span(Span),
    /// Nothing has come yet.
    Pause,
    End,
}

impl Source {
    pub fn stream(stream: Stream) -> Self {
        Self::Direct(stream, vec![0; READ])
    }

    /// The next span: of `length` from a file, or what one read gives. It waits only if `may_wait`.
    pub fn next(&mut self, length: u64, may_wait: bool) -> io::Result<Next> {
        let bytes = match self {
            Self::File(rest) => {
                return Ok(if rest.len() == 0 { Next::End } else { Next::Span(rest.take_front(length)) });
            }
            Self::Direct(..) if !may_wait => return Ok(Next::Pause),
            Self::Direct(stream, buffer) => read_some(stream, buffer).map(|length| buffer[..length].to_vec())?,
            Self::Threaded(chunks) if may_wait => {
                chunks.recv().unwrap_or_else(|_| Err(io::Error::other("the reader panicked")))?
            }
            Self::Threaded(chunks) => match chunks.try_recv() {
                Err(TryRecvError::Empty | TryRecvError::Disconnected) => return Ok(Next::Pause),
                Ok(chunk) => chunk?,
            },
        };
        Ok(if bytes.is_empty() { Next::End } else { Next::Span(Span::of(bytes)) })
    }

    /// Hands a stream to a thread of its own, so that it can be asked without waiting. Where no
    /// thread can start, the driver goes on reading it.
    pub fn detach(&mut self) {
        let Self::Direct(..) = self else { return };
        let (sender, chunks) = sync_channel(16);
        let (hand_over, handed) = sync_channel::<Self>(1);
        let read = move || {
            let Ok(Self::Direct(mut stream, mut buffer)) = handed.recv() else { return };
            loop {
                let chunk = read_some(&mut stream, &mut buffer).map(|length| buffer[..length].to_vec());
                let is_last = !chunk.as_ref().is_ok_and(|bytes| !bytes.is_empty());
                if sender.send(chunk).is_err() || is_last {
                    break;
                }
            }
        };
        if std::thread::Builder::new().spawn(read).is_ok() {
            // It is waiting for just this.
            let _ = hand_over.send(std::mem::replace(self, Self::Threaded(chunks)));
        }
    }
}
