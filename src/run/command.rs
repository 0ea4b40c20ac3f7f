//! One run of a job over its inputs, from the first byte to the summary.

use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use super::options::{Display, Options};
use super::summary::{Account, Summary};
use crate::batch::{Input, Job, LineStream, Outbox, Stop, Tally, drive};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::format::reader::Reader;

/// What a job can say about itself when the run is over.
pub(super) trait Command: Job {
    fn display(&self) -> &Display;

    /// A hint for the user, where the counts look like a misunderstanding.
    fn advice(&self, tally: &Tally) -> Option<String>;

    /// Named facts for the statistics, such as the engine.
    fn facts(&self) -> Vec<(&'static str, String)>;
}

pub(super) fn run<J: Command>(
    job: J,
    options: &Options,
    inputs: impl IntoIterator<Item = Input>,
    answers: Option<Input>,
    mut out: impl Write,
) -> Result<Summary> {
    let (job, began, observer) = (Arc::new(job), Instant::now(), &options.observer);
    let (mut outbox, mut answers, mut readings) =
        (Outbox::new(&mut out, observer, options.keep_going), answers, Vec::new());
    let outcome = inputs.into_iter().try_for_each(|input| {
        if input.is_stdin() && answers.as_ref().is_some_and(Input::is_stdin) {
            return Err(Error::usage("the input and the answers cannot both be standard input").into());
        }
        let claims = answers.take().map(|answers| LineStream::open(answers, J::Reader::LINE_LIMIT)).transpose()?;
        let name = input.name().to_owned();
        let reading = drive(&job, input, claims, job.display().tuning.pace, &mut outbox)?;
        readings.extend(options.stats.then(|| format!("{name}: {reading}")));
        Ok(())
    });
    observer.tell(Event::Finished);
    let tally = std::mem::take(&mut outbox.tally);
    if let Some(advice) = job.advice(&tally).filter(|_| !matches!(outcome, Err(Stop::Closed))) {
        observer.note(&advice);
    }
    let (is_complete, display) = (Stop::settle(outcome)?, job.display());
    let account = (options.stats && is_complete).then(|| Account {
        readings,
        facts: job.facts(),
        cpu: display.tuning.cpu,
        time: began.elapsed(),
    });
    Ok(Summary::new(&tally, display.is_check && is_complete, account))
}
