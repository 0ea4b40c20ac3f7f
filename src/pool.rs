//! Parallel work that other rayon tasks wait for.

/// Runs `work` on a pool of its own, as large as the current one.
///
/// A table or index is built under a lock, on demand, from inside a rayon task. On the shared pool
/// the builder could steal a task that waits for that same lock, and the threads that wait would
/// not help.
pub(crate) fn apart<T: Send>(work: impl Fn() -> T + Sync) -> T {
    let threads = rayon::current_num_threads();
    let on_own_pool = || Some(rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()?.install(&work));
    // `install` would keep a rayon thread stealing while it waits; joining a plain thread does not.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, on_own_pool).ok()?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
    .unwrap_or_else(&work)
}
