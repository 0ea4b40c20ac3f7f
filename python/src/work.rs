//! Runs the library without the GIL, while the calling thread listens for Ctrl-C.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use fewest::cli::capped_threads;
use fewest::{Error, Event, Observer};
use fewest_core::system::clock;
use fewest_core::vector::Cpu;
use numpy::{PyArrayDescrMethods, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyMapping, PySequence, PyString};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::messages::Wording;

const POLL: Duration = Duration::from_millis(50);
const SHOW_AFTER: Duration = Duration::from_secs(1);
const MOST_IDLE: usize = 8;

/// A call has a pool to itself, so that it never queues behind another thread's long search.
struct Pool {
    /// The threads of another process did not survive the `fork`.
    process: u32,
    wanted: Option<usize>,
    threads: ThreadPool,
}

/// Locked only under the GIL, so never at the moment of a `fork`.
static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

/// Makes the values that are otherwise made on first use, by this library, PyO3 and rust-numpy. A child that was
/// forked in the middle of that would wait for them for ever.
#[pyfunction]
pub fn set_up_before_any_fork(py: Python<'_>) -> PyResult<()> {
    drop(crossbeam_epoch::pin());
    Cpu::detect();
    clock::now();
    crate::numpy(py)?;
    let array = numpy::PyArray1::from_vec(py, vec![0u8]);
    drop(array.try_readwrite()?);
    let _ = (array.dtype().itemsize(), crate::boards::small_distance(&PyString::new(py, "12345678x")));
    let _ = (array.cast::<PyMapping>(), array.cast::<PySequence>(), array.extract::<Vec<PyBackedStr>>());
    std::path::PathBuf::new().into_pyobject(py)?.extract::<std::path::PathBuf>()?;
    // An exception is made, and taken apart, by code that has such values too.
    PyErr::from_value(PyOSError::new_err("").into_value(py).into_bound(py).into_any()).to_string();
    Ok(())
}

#[pyfunction]
pub fn before_fork() {
    fewest::system::before_fork();
}

#[pyfunction]
pub fn after_fork() {
    fewest::system::after_fork();
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    fn take(_gil: Python<'_>, wanted: Option<usize>) -> PyResult<Self> {
        let process = std::process::id();
        let mut idle = locked(&IDLE);
        idle.extract_if(.., |pool| pool.process != process).for_each(std::mem::forget);
        if let Some(place) = idle.iter().rposition(|pool| pool.wanted == wanted) {
            return Ok(idle.remove(place));
        }
        let threads = ThreadPoolBuilder::new().num_threads(wanted.map_or(0, capped_threads)).build();
        Ok(Self {
            process,
            wanted,
            threads: threads.map_err(|cause| PyOSError::new_err(format!("{cause}; ask for fewer with threads=")))?,
        })
    }

    fn give_back(self, _gil: Python<'_>) {
        let mut idle = locked(&IDLE);
        if idle.len() == MOST_IDLE {
            idle.remove(0);
        }
        idle.push(self);
    }
}

/// What the work has said that Python has not yet heard.
#[derive(Default)]
struct News {
    notes: Vec<String>,
    progress: Option<(String, u64, Option<u64>)>,
}

pub fn report<'py>(py: Python<'py>, function: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("fewest._report")?.getattr(function)
}

fn warn(py: Python<'_>, news: &Mutex<News>) -> PyResult<()> {
    let notes = std::mem::take(&mut locked(news).notes);
    for note in notes.iter() {
        report(py, "warn")?.call1((note,))?;
    }
    Ok(())
}

pub fn run<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce(Observer) -> Result<T, Error> + Send,
) -> PyResult<T> {
    run_worded(py, threads, &Wording::default(), work)
}

pub fn run_worded<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    wording: &Wording,
    work: impl FnOnce(Observer) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let news = Arc::new(Mutex::new(News::default()));
    let stop = Arc::new(AtomicBool::new(false));
    let heard = news.clone();
    let for_notes = wording.clone();
    let observer = Observer::new(move |event| match event {
        Event::Note(text) => locked(&heard).notes.push(text.into()),
        Event::Progress { task, done, total, .. } => locked(&heard).progress = Some((task.into(), done, total)),
        _ => {}
    })
    .worded(move |hint| for_notes.spell(hint));
    let observer = observer.cancelled_by(stop.clone());
    let pool = Pool::take(py, threads)?;
    let started = Instant::now();
    let listen = |py: Python<'_>| -> PyResult<()> {
        py.check_signals()?;
        warn(py, &news)?;
        let progress = locked(&news).progress.take().filter(|_| started.elapsed() > SHOW_AFTER);
        if let Some(progress) = progress {
            report(py, "show")?.call1(progress)?;
        }
        Ok(())
    };
    let outcome = py.detach(|| {
        pool.threads.in_place_scope(|scope| {
            let (sender, receiver) = channel();
            scope.spawn(move |_| drop(sender.send(work(observer))));
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => return Ok(result),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(listen).inspect_err(|_| stop.store(true, Relaxed))?
                    }
                    // The scope resumes the panic in place of this.
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyOSError::new_err("the work ended without a result"));
                    }
                }
            }
        })
    });
    pool.give_back(py);
    if started.elapsed() > SHOW_AFTER {
        report(py, "clear")?.call0()?;
    }
    let result = outcome?;
    warn(py, &news)?;
    result.map_err(|error| wording.exception(error))
}
