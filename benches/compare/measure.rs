//! Running and timing whole processes.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::report::Row;

const SECONDS_A_ROW: f64 = 1.5;

#[derive(Default)]
pub struct Bench {
    pub maps: Vec<PathBuf>,
    pub boards: Option<PathBuf>,
    pub large_boards: Option<PathBuf>,
    pub hard_boards: Option<PathBuf>,
    pub lengths: Option<PathBuf>,
    pub heat_map: Option<PathBuf>,
    /// Only the rows of the matrix that have this in their name are timed.
    pub only: Option<String>,
    /// Holds one section's workloads and tables, and is the working folder of every process.
    pub folder: Option<tempfile::TempDir>,
    pub rows: Vec<Row>,
}

/// A command line, with the file for its standard input if it has one.
#[derive(Clone)]
pub struct Program {
    words: Vec<String>,
    stdin: Option<String>,
    /// The value of `FEWEST_CPU`.
    cpu: Option<&'static str>,
}

impl Program {
    pub fn new(program: &str, arguments: &str) -> Self {
        Self {
            words: [program].into_iter().chain(arguments.split_whitespace()).map(String::from).collect(),
            stdin: None,
            cpu: None,
        }
    }

    pub fn fewest(arguments: &str) -> Self {
        Self::new(env!("CARGO_BIN_EXE_fewest"), arguments)
    }

    pub fn rival(name: &str, file: &str) -> Self {
        Self::new(
            &std::env::current_exe().expect("this program has a path").to_string_lossy(),
            &format!("--rival {name} {file}"),
        )
    }

    /// `slidy solve` on a file, if it is on the PATH.
    pub fn slidy(file: &str) -> Option<Self> {
        Command::new("slidy").arg("--version").output().ok().map(|_| Self::new("slidy", "solve").reading(file))
    }

    pub fn reading(self, file: &str) -> Self {
        Self { stdin: Some(file.into()), ..self }
    }

    pub fn on_128_bits(&self) -> Self {
        Self { cpu: Some(if cfg!(target_arch = "aarch64") { "neon" } else { "sse" }), ..self.clone() }
    }

    pub fn on_one_thread(&self) -> Self {
        Self { words: [&self.words[..], &["--threads".into(), "1".into()]].concat(), ..self.clone() }
    }
}

impl Bench {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.as_ref().expect("a section is running").path().join(name)
    }

    /// Writes a workload, and waits for the disk so that writing does not disturb the timing.
    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let mut file = File::create(self.path(name)).expect("a workload can be made");
        text.as_ref()
            .chunks(1 << 16)
            .try_for_each(|chunk| file.write_all(chunk))
            .and_then(|()| file.sync_all())
            .expect("a workload can be written");
    }

    /// Writes a workload that is gone again before the disk hears of it.
    pub fn write_quickly(&self, name: &str, bytes: &[u8]) {
        // Writing over a file would send the old one to the disk first.
        let _ = fs::remove_file(self.path(name));
        fs::write(self.path(name), bytes).expect("a workload can be written");
    }

    /// Writes what `fewest generate` makes, and returns it.
    pub fn generate(&self, name: &str, arguments: &str) -> String {
        let text = self.output(&Program::fewest(&format!("generate {arguments} --seed 1")));
        self.write(name, &text);
        text
    }

    fn command(&self, program: &Program) -> Command {
        let mut command = Command::new(&program.words[0]);
        let stdin = program
            .stdin
            .as_ref()
            .map_or_else(Stdio::null, |name| File::open(self.path(name)).expect("the workload exists").into());
        command
            .args(&program.words[1..])
            .current_dir(self.path(""))
            .stdin(stdin)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.envs(program.cpu.map(|cpu| ("FEWEST_CPU", cpu)));
        command.env("FEWEST_TABLES", self.path("tables")).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    /// Its standard output and error.
    pub fn outputs(&self, program: &Program) -> [String; 2] {
        let output =
            self.command(program).stdout(Stdio::piped()).stderr(Stdio::piped()).output().expect("the program starts");
        assert!(output.status.success(), "{:?}: {}", program.words, String::from_utf8_lossy(&output.stderr));
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).expect("the output is text"))
    }

    pub fn output(&self, program: &Program) -> String {
        let [out, _] = self.outputs(program);
        out
    }

    pub fn once(&self, program: &Program) -> f64 {
        let began = Instant::now();
        assert!(self.command(program).status().expect("the program starts").success(), "{:?}", program.words);
        began.elapsed().as_secs_f64()
    }

    /// The median seconds of each program, run in turn so that noise hits all alike: for about
    /// `SECONDS_A_ROW` in all, and from 3 to 201 times.
    pub fn times(&self, programs: &[&Program]) -> Vec<f64> {
        let began = Instant::now();
        let mut times = vec![Vec::new(); programs.len()];
        while times[0].len() < 3 || (times[0].len() < 201 && began.elapsed().as_secs_f64() < SECONDS_A_ROW) {
            for (program, times) in programs.iter().zip(&mut times) {
                times.push(self.once(program));
            }
        }
        times.into_iter().map(median).collect()
    }

    /// The most resident memory in MB, with the input from a pipe. It needs Linux's `/proc`.
    pub fn peak_memory(&self, program: &Program) -> Option<f64> {
        let mut child = self.command(program).stdin(Stdio::piped()).spawn().expect("the program starts");
        let status = format!("/proc/{}/status", child.id());
        let mut pipe = child.stdin.take().expect("a pipe");
        let mut peak = None;
        let mut look = || {
            let kilobytes = |text: String| text.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<f64>().ok();
            peak =
                fs::read_to_string(&status).ok().and_then(kilobytes).map(|kilobytes| kilobytes * 1024.0 / 1e6).or(peak);
        };
        if let Some(name) = &program.stdin {
            std::io::copy(&mut File::open(self.path(name)).expect("the workload exists"), &mut pipe)
                .expect("the program reads all its input");
        }
        look();
        drop(pipe);
        while child.try_wait().expect("the program can be waited for").is_none() {
            look();
            std::thread::sleep(Duration::from_micros(200));
        }
        assert!(child.wait().is_ok_and(|status| status.success()));
        peak
    }

    /// Times `fewest` on every core and on one, in turn with its rivals. Each rival has a name, a
    /// program, and the factor that scales its time up from a sample. Returns `fewest`'s two times.
    pub fn race(&mut self, workload: &str, fewest: &Program, rivals: &[(&str, Program, f64)]) -> [f64; 2] {
        let one = fewest.on_one_thread();
        let programs: Vec<&Program> =
            [fewest, &one].into_iter().chain(rivals.iter().map(|(_, program, _)| program)).collect();
        let times = self.times(&programs);
        for ((name, _, scale), time) in rivals.iter().zip(&times[2..]) {
            self.record(workload, [times[0], times[1]], name, time * scale);
        }
        [times[0], times[1]]
    }

    pub fn record(&mut self, workload: &str, [all, one]: [f64; 2], rival: &str, rival_time: f64) {
        let row = Row { workload: workload.into(), all, one, rival: rival.into(), rival_time };
        row.print(self.rows.last());
        self.rows.push(row);
    }
}

/// The rival that only reads the files.
pub fn reading(files: &str) -> (&'static str, Program, f64) {
    ("`wc -l`", Program::new("wc", &format!("-l {files}")), 1.0)
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Asserts that a rival's answers, which may be for a sample, begin `fewest`'s.
pub fn assert_agree(ours: &str, theirs: &str, rival: &str) {
    assert!(!theirs.is_empty() && ours.starts_with(theirs), "fewest and {rival} disagree");
}

pub fn first_lines(text: &str, count: usize) -> &str {
    &text[..text.split_inclusive('\n').take(count).map(str::len).sum()]
}

/// A small seeded generator (SplitMix64) for what `fewest generate` does not make.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }
}
