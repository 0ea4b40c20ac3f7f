//! Work that runs on rayon while the driver goes on.

use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

pub(super) enum Task<T> {
    Running(Receiver<T>),
    Done(T),
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = sync_channel(1);
        // Nobody listens if the run has ended meanwhile.
        rayon::spawn_fifo(move || drop(sender.send(work())));
        Self::Running(receiver)
    }

    pub fn is_done(&mut self) -> bool {
        if let Self::Running(receiver) = self
            && let Ok(result) = receiver.try_recv()
        {
            *self = Self::Done(result);
        }
        matches!(self, Self::Done(_))
    }

    /// Waits for the result, but no longer than `patience`.
    pub fn wait(&mut self, patience: Duration) -> bool {
        // A caller on a rayon thread may hold the very thread that the task needs.
        while !self.is_done() && rayon::yield_now() == Some(rayon::Yield::Executed) {}
        if let Self::Running(receiver) = self {
            match receiver.recv_timeout(patience) {
                Ok(result) => *self = Self::Done(result),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => panic!("a worker panicked"),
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
