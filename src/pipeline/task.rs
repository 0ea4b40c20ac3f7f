//! Work that runs on rayon while the driver goes on.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

pub(super) enum Task<T> {
    /// A panic is sent too. Left to rayon, it would abort the process.
    Running(Receiver<std::thread::Result<T>>),
    Done(T),
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = sync_channel(1);
        // Nobody listens if the run has ended meanwhile.
        rayon::spawn_fifo(move || drop(sender.send(catch_unwind(AssertUnwindSafe(work)))));
        Self::Running(receiver)
    }

    pub fn is_done(&mut self) -> bool {
        if let Self::Running(receiver) = self
            && let Ok(result) = receiver.try_recv()
        {
            *self = Self::Done(result.unwrap_or_else(|panic| resume_unwind(panic)));
        }
        matches!(self, Self::Done(_))
    }

    /// Waits for the result, but no longer than `patience`.
    pub fn wait(&mut self, patience: Duration) -> bool {
        // A caller on a rayon thread may hold the very thread that the task needs.
        while !self.is_done() && rayon::yield_now() == Some(rayon::Yield::Executed) {}
        if let Self::Running(receiver) = self {
            match receiver.recv_timeout(patience) {
                Ok(result) => *self = Self::Done(result.unwrap_or_else(|panic| resume_unwind(panic))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => unreachable!("a task sends its result or its panic"),
            }
        }
        self.is_done()
    }

    pub fn finish(mut self) -> T {
        loop {
            match self {
                Self::Done(result) => return result,
                Self::Running(_) => self.wait(Duration::from_millis(50)),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "from a worker")]
    fn a_panic_reaches_whoever_waits() {
        Task::<()>::spawn(|| panic!("from a worker")).finish();
    }
}
