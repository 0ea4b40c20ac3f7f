//! One run of a job over its inputs, from the first byte to the summary.

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::checking::write_grades;
use super::options::{Mode, Options, Setup};
use super::summary::{Account, Summary};
use crate::batch::{Claims, Input, Job, Outbox, Stop, Tally, drive, read_each};
use crate::error::{Error, Result};
use crate::event::{Event, Observer};
use crate::format::decode::Kind;
use crate::format::reader::Reader;
use crate::format::window::lines;
use crate::memory::{collect, keep_spare, push};
use std::fs::File;
use std::path::Path;

/// What a job can say about itself when the run is over.
pub(super) trait Command: Job {
    fn setup(&self) -> &Setup;

    /// A hint for the user, where the counts look like a misunderstanding.
    fn advice(&self, tally: &Tally) -> Option<String>;

    /// Named facts for the statistics, such as the engine.
    fn facts(&self, tally: &Tally) -> Vec<(&'static str, String)>;
}

/// Cancels whatever is still in flight when a run ends, however it ends.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Refuses a file to write that is one of the inputs, or that its owner has protected.
pub(super) fn check_output(path: Option<&Path>, inputs: &[Input]) -> Result<()> {
    let Some(path) = path.filter(|path| path.is_file()) else { return Ok(()) };
    if let Some(input) = inputs.iter().find(|input| input.is_at(path)) {
        let message = format!("this would overwrite the input {}; give the output another name", input.name());
        return Err(Error::usage(message).in_file(path.display()));
    }
    // Renaming over a file asks for no right to write it.
    File::options().write(true).open(path).map_err(|cause| Error::io(path.display(), cause))?;
    Ok(())
}

/// `answers` are checked against the first input.
pub(super) fn run<J: Command>(
    job: J,
    options: &Options,
    inputs: impl IntoIterator<Item = Input>,
    answers: Vec<Input>,
    mut out: impl Write,
) -> Result<Summary> {
    if job.setup().image.is_none() {
        return run_each(job, options, &mut inputs.into_iter(), answers, &mut out);
    }
    let inputs = Vec::from_iter(inputs);
    check_output(options.image.as_deref(), &inputs)?;
    run_each(job, options, &mut inputs.into_iter(), answers, &mut out)
}

fn run_each<J: Command>(
    job: J,
    options: &Options,
    mut inputs: &mut dyn Iterator<Item = Input>,
    mut answers: Vec<Input>,
    mut out: &mut dyn Write,
) -> Result<Summary> {
    let (job, began, observer) = (Arc::new(job), Instant::now(), &options.observer);
    let (setup, names): (_, Vec<String>) = (job.setup(), answers.iter().map(|file| file.name().into()).collect());
    keep_spare();
    let _stop = StopOnDrop(setup.stop.clone());
    let (mut outbox, mut readings) = (Outbox::new(&mut out, observer, options.keep_going), Vec::new());
    let outcome = (&mut inputs).try_for_each(|input| {
        if answers.iter().chain([&input]).filter(|file| file.is_stdin()).count() > 1 {
            return Err(Error::usage("the input and the answers cannot both be standard input").into());
        }
        let claims = match setup.mode {
            Mode::Grade => Claims::class(std::mem::take(&mut answers), J::Reader::LINE_LIMIT, observer),
            _ => answers.pop().map_or(Ok(Claims::None), |file| Claims::one(file, J::Reader::LINE_LIMIT))?,
        };
        let name = input.name().to_owned();
        let reading = drive(&job, input, claims, setup.tuning.pace, &mut outbox)?;
        readings.extend(options.stats.then(|| format!("{name}: {reading}")));
        Ok(())
    });
    observer.tell(Event::Finished);
    let mut tally = std::mem::take(&mut outbox.tally);
    drop(outbox);
    tally.verdicts.resize(names.len(), Default::default());
    if !matches!(outcome, Err(Stop::Closed)) {
        tally.doubts.iter().chain(&job.advice(&tally)).for_each(|note| observer.note(note));
    }
    let grade =
        |()| if setup.mode == Mode::Grade { Ok(write_grades(setup, &names, &tally, &mut out)?) } else { Ok(()) };
    let is_complete = Stop::settle(outcome.and_then(grade))?;
    let account = (options.stats && is_complete).then(|| Account {
        readings,
        facts: job.facts(&tally),
        cpu: setup.tuning.cpu,
        time: began.elapsed(),
    });
    Ok(Summary::new(&tally, names, setup.mode == Mode::Check && is_complete, account))
}

/// Each record as a file of its own. `above` says what must stand above each, given the reader at
/// the end and the lines above the first.
pub(super) fn split<R: Reader>(
    input: Input,
    mut reader: R,
    above: impl Fn(&R, &[u8]) -> Vec<u8>,
) -> Result<Vec<Vec<u8>>> {
    let (name, mut text, mut firsts) = (input.name().to_owned(), Vec::new(), Vec::new());
    let mut content = input.content()?;
    if !matches!(content.kind, Kind::Text { .. }) {
        return Err(Error::usage("only text can be split into its records").in_file(name));
    }
    content.stream.read_to_end(&mut text).map_err(|cause| Error::io(&name, cause))?;
    let starts = collect([0].into_iter().chain(lines(&text, true).map(|(_, next)| next)))?;
    read_each(Input::text(name, collect(text.iter().copied())?), &mut reader, &Observer::default(), |line, _| {
        let first = starts[line as usize - 1];
        if firsts.last() == Some(&first) {
            Err(Error::input("records that share a line cannot be split"))
        } else {
            push(&mut firsts, first)
        }
    })?;
    let above = above(&reader, &text[..firsts.first().copied().unwrap_or(0)]);
    let record = |(&first, &end): (&usize, &usize)| {
        let length = text[first..end].iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
        [&above, &text[first..first + length], b"\n"].concat()
    };
    collect(firsts.iter().zip(firsts.iter().skip(1).chain([&text.len()])).map(record))
}
