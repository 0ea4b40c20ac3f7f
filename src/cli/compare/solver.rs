//! One solver under comparison, and what its runs have shown.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::super::Failure;
use super::keeper::Keeper;
use super::process::{Ending, Limits};

pub struct Solver {
    pub name: String,
    words: Vec<OsString>,
    pub ending: Ending,
    times: Vec<Duration>,
    pub peak_bytes: u64,
    /// Each different output that it has given, and their checksums.
    pub outputs: Vec<PathBuf>,
    checksums: HashSet<(u64, u32)>,
}

impl Solver {
    pub fn new(name: &str, words: Vec<OsString>) -> Self {
        Self {
            name: name.into(),
            words,
            ending: Ending::Exited,
            times: Vec::new(),
            peak_bytes: 0,
            outputs: Vec::new(),
            checksums: HashSet::new(),
        }
    }

    /// Gives one process all the records.
    pub fn run_once(
        &mut self,
        keeper: &mut Keeper,
        input: &Path,
        output: PathBuf,
        limits: Limits,
    ) -> Result<(), Failure> {
        let time = self.run(keeper, input, &output, limits)?;
        self.record(time, output)
    }

    /// Starts a process for each case, and makes a line of each one's output.
    pub fn run_each(
        &mut self,
        keeper: &mut Keeper,
        cases: &[PathBuf],
        output: PathBuf,
        limits: Limits,
    ) -> Result<(), Failure> {
        let mut answers = File::create(&output)?;
        let one = output.with_file_name("one");
        let mut time = Duration::ZERO;
        for case in cases {
            time += self.run(keeper, case, &one, limits)?;
            if self.ending != Ending::Exited {
                break;
            }
            // A length and its moves often stand on two lines.
            let answer = String::from_utf8_lossy(&fs::read(&one)?).trim().lines().collect::<Vec<_>>().join("\t");
            writeln!(answers, "{answer}")?;
            if answers.metadata()?.len() > limits.output {
                self.ending = Ending::Flooded;
                break;
            }
        }
        self.record(time, output)
    }

    fn run(&mut self, keeper: &mut Keeper, input: &Path, output: &Path, limits: Limits) -> Result<Duration, Failure> {
        let ran = keeper
            .run(&self.words, input, output, limits)
            .map_err(|cause| format!("cannot start {:?}: {cause}", self.name))?;
        self.ending = ran.ending;
        self.peak_bytes = self.peak_bytes.max(ran.peak_bytes);
        Ok(ran.time)
    }

    /// Keeps the output only if it is new.
    fn record(&mut self, time: Duration, output: PathBuf) -> Result<(), Failure> {
        self.times.push(time);
        if self.ending != Ending::Flooded && self.checksums.insert(checksum(&output)?) {
            self.outputs.push(output);
            return Ok(());
        }
        Ok(fs::remove_file(output)?)
    }

    /// Of all runs but the first, which warms up.
    pub fn median_seconds(&self) -> f64 {
        let mut times = self.times.get(1..).unwrap_or_default().to_vec();
        times.sort();
        let middle = |place: usize| times.get(place).map_or(0.0, Duration::as_secs_f64);
        f64::midpoint(middle(times.len().saturating_sub(1) / 2), middle(times.len() / 2))
    }
}

/// A file's length and CRC-32.
fn checksum(path: &Path) -> io::Result<(u64, u32)> {
    let mut summed = flate2::CrcReader::new(File::open(path)?);
    Ok((io::copy(&mut summed, &mut io::sink())?, summed.crc().sum()))
}
