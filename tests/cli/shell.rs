//! A scratch folder in which command lines run, with `fewest` on the PATH.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Shell(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub out: String,
    pub err: String,
    pub code: i32,
}

impl Shell {
    pub fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        shell.ok(&format!("cp -R '{}/data' .", env!("CARGO_MANIFEST_DIR")));
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        // `./release` names another `fewest`, which runs a build for another system.
        let program = std::env::var("FEWEST").unwrap_or(env!("CARGO_BIN_EXE_fewest").into());
        let programs = Path::new(&program).parent().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        command.env("FEWEST_TABLES", "tables").env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
        assert!(!err.contains("panicked"), "{line}: {err}");
        Ran { out, err, code: output.status.code().unwrap_or(-1) }
    }

    /// The output of a command line that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, 0, "{line}: {}", ran.err);
        ran.out
    }

    /// Asserts exit 2 and a message that has `words`, and returns the output before it.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &str) -> String {
        let ran = self.run(line);
        assert!(ran.code == 2 && ran.err.contains(words), "{line}: wanted {words:?}, got {ran:?}");
        ran.out
    }

    /// Runs each case: arguments, input, and the output with spaces for line ends.
    #[track_caller]
    pub fn answers(&self, cases: &[(&str, &str, &str)]) {
        for (arguments, input, expected) in cases {
            self.write("in", input);
            assert_eq!(
                self.ok(&format!("fewest {arguments} in")).trim_end_matches('\n').replace('\n', " "),
                *expected,
                "{arguments} on {input:?}"
            );
        }
    }

    /// The same for cases that must be refused, each with words from the message.
    #[track_caller]
    pub fn refusals(&self, cases: &[(&str, &str, &str, &str)]) {
        for (arguments, input, expected, words) in cases {
            self.write("in", input);
            assert_eq!(
                self.refuses(&format!("fewest {arguments} in"), words).trim_end().replace('\n', " "),
                *expected,
                "{arguments} on {input:?}"
            );
        }
    }
}
