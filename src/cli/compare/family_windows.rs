//! A solver with all that it starts, which can be ended together. On Windows that is a job object, whose
//! processes end when it is closed, even if the keeper is killed.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};
use std::sync::{Mutex, PoisonError};

use win32job::{ExtendedLimitInfo, Job};

pub struct Family(Mutex<Option<Job>>);

impl Family {
    pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut child = command.spawn()?;
        // A solver that has ended already cannot join, and need not.
        if let Err(cause) = job.assign_process(child.as_raw_handle() as isize)
            && child.try_wait()?.is_none()
        {
            child.kill()?;
            return Err(cause.into());
        }
        Ok((child, Self(Mutex::new(Some(job)))))
    }

    pub fn end(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }

    /// Ends what is left, once the solver itself has been waited for.
    pub fn sweep(&self) {
        self.end();
    }
}
