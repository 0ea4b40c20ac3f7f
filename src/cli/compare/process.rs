//! Runs somebody else's program, so that whatever it does costs only its own result. Only the
//! keeper may call this, since it ends every child of its process.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use wait4::Wait4;

/// How often the clock and the size of the output are looked at.
const WATCH: Duration = Duration::from_millis(5);

#[derive(Clone, Copy)]
pub struct Limits {
    /// `None` for no limit.
    pub time: Option<Duration>,
    pub output: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Exited,
    Failed,
    TimedOut,
    Flooded,
}

impl Ending {
    pub const ALL: [Self; 4] = [Self::Exited, Self::Failed, Self::TimedOut, Self::Flooded];
}

pub struct Ran {
    pub ending: Ending,
    pub time: Duration,
    pub peak_bytes: u64,
}

/// Input and output are files, so a program that does not read, or a child that keeps its output
/// open, holds nothing up.
pub fn run(
    words: &[OsString],
    input: &Path,
    output: &File,
    limits: Limits,
    is_interrupted: &AtomicBool,
) -> io::Result<Ran> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(File::open(input)?).stdout(output.try_clone()?).stderr(Stdio::null());
    family::prepare(&mut command);
    let began = Instant::now();
    let mut child = command.spawn()?;
    let id = child.id();
    let (finished, watching) = channel::<()>();
    let is_flooded = || output.metadata().is_ok_and(|file| file.len() > limits.output);
    std::thread::scope(|scope| {
        let watcher = std::thread::Builder::new().spawn_scoped(scope, move || {
            while watching.recv_timeout(WATCH) == Err(RecvTimeoutError::Timeout) {
                let is_late = limits.time.is_some_and(|limit| began.elapsed() > limit);
                if is_late || is_flooded() || is_interrupted.load(Relaxed) {
                    family::end(id);
                    return is_late;
                }
            }
            false
        });
        let watcher = watcher.inspect_err(|_| family::end(id));
        let used = child.wait4();
        let time = began.elapsed();
        drop(finished);
        let is_late = watcher?.join().unwrap_or(false);
        let used = used?;
        family::sweep(id);
        let ending = if is_late {
            Ending::TimedOut
        } else if is_flooded() {
            Ending::Flooded
        } else if used.status.success() {
            Ending::Exited
        } else {
            Ending::Failed
        };
        Ok(Ran { ending, time, peak_bytes: used.rusage.maxrss })
    })
}

/// A program with all that it starts.
#[cfg(unix)]
mod family {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};

    pub fn prepare(command: &mut std::process::Command) {
        command.process_group(0);
        // A peak of memory outlasts `exec`. Setting an id makes this a true `fork`, whose child begins
        // with only the keeper's few private pages and not with its peak.
        command.gid(rustix::process::getegid().as_raw());
        // Its orphans then become children of this process, even those that leave the group.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    }

    pub fn end(id: u32) {
        // It fails if the whole group has ended already.
        let _ = Pid::from_raw(id as i32).map(|group| kill_process_group(group, Signal::KILL));
    }

    /// Ends what a program has left behind.
    pub fn sweep(id: u32) {
        end(id);
        #[cfg(target_os = "linux")]
        loop {
            use rustix::process::{WaitOptions, kill_process, waitpid};
            let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
            let lists: String =
                threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
            let orphans = lists.split_whitespace().filter_map(|orphan| Pid::from_raw(orphan.parse().ok()?));
            let ended = orphans.filter(|&orphan| {
                kill_process(orphan, Signal::KILL).and_then(|()| waitpid(Some(orphan), WaitOptions::empty())).is_ok()
            });
            if ended.count() == 0 {
                break;
            }
        }
    }
}

#[cfg(not(unix))]
mod family {
    use std::process::{Command, Stdio};

    pub fn prepare(_: &mut Command) {}

    pub fn end(id: u32) {
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).stdout(Stdio::null()).status();
    }

    pub fn sweep(_: u32) {}
}
