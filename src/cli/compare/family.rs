//! A solver with all that it starts, which can be ended together. On Unix that is a group of processes.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process_group};

pub struct Family(Pid);

impl Family {
    pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        command.process_group(0);
        // A peak of memory outlasts `exec`. Setting an id makes this a true `fork`, whose child begins
        // with only the keeper's few private pages and not with its peak.
        command.gid(rustix::process::getegid().as_raw());
        // Its orphans then become children of this process, even those that leave the group.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let child = command.spawn()?;
        let group = Pid::from_child(&child);
        Ok((child, Self(group)))
    }

    pub fn end(&self) {
        // It fails if the whole group has ended already.
        let _ = kill_process_group(self.0, Signal::KILL);
    }

    /// Ends what is left, once the solver itself has been waited for.
    pub fn sweep(&self) {
        self.end();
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
