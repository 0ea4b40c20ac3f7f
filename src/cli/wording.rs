//! Which flags each subcommand has, and so which of them its messages may advise.

use std::collections::HashSet;
use std::sync::Arc;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use crate::Hint;

/// The flags that say what is printed for a record, which a verdict has no use for.
const PRINTING: &str = "print moves draw image no-solution append approximate effort";
const ROUTES: &str = "closest index memory";

/// The settings that a subcommand shares with its neighbours, and has no use for itself.
fn unused(subcommand: &str) -> &'static [&'static str] {
    match subcommand {
        "puzzle" => &["score path-symbol"],
        "maze" => &[ROUTES, "score limit"],
        "route" => &["score limit append from to ends nearest"],
        "field" => &[ROUTES, "score append from nearest"],
        "check puzzle" => &[PRINTING, "path-symbol"],
        "check maze" => &[PRINTING, ROUTES, "limit"],
        "compare puzzle" | "compare maze" => &[PRINTING, ROUTES, "limit score notation path-symbol keep-going stats"],
        _ => &[],
    }
}

/// Hides each subcommand's unused flags. `path` is the words that lead to `command`.
pub fn hide_unused(command: Command, path: &str) -> Command {
    let is_unused =
        |flag: &Arg| unused(path).iter().flat_map(|names| names.split(' ')).any(|name| flag.get_long() == Some(name));
    command.mut_args(|flag| if is_unused(&flag) { flag.hide(true) } else { flag }).mut_subcommands(|inner| {
        let path = format!("{path} {}", inner.get_name());
        hide_unused(inner, path.trim_start())
    })
}

/// The flags of the subcommand that is running.
#[derive(Clone)]
pub struct Wording {
    shown: Arc<HashSet<String>>,
    given: Arc<HashSet<String>>,
}

impl Wording {
    /// It fails if a hidden flag was given.
    pub fn new<'a>(mut command: &'a Command, mut matches: &'a ArgMatches) -> Result<Self, String> {
        let mut path = String::from("fewest");
        while let Some((name, inner)) = matches.subcommand() {
            command = command.find_subcommand(name).expect("it was matched");
            matches = inner;
            path = format!("{path} {name}");
        }
        let was_given = |flag: &Arg| {
            let id = flag.get_id().as_str();
            matches.ids().any(|matched| matched == id) && matches.value_source(id) == Some(ValueSource::CommandLine)
        };
        let names = |is_wanted: &dyn Fn(&Arg) -> bool| {
            let flags = command.get_arguments().filter(|flag| is_wanted(flag));
            Arc::new(flags.filter_map(|flag| Some(flag.get_long()?.to_owned())).collect::<HashSet<_>>())
        };
        let wording = Self { shown: names(&|flag| !flag.is_hide_set()), given: names(&was_given) };
        match wording.given.difference(&wording.shown).min() {
            Some(flag) => Err(format!("`{path}` has no use for --{flag}")),
            None => Ok(wording),
        }
    }

    pub fn was_given(&self, flag: &str) -> bool {
        self.given.contains(flag)
    }

    pub fn spell(&self, hint: Hint) -> Option<String> {
        let is_command = hint.setting.contains(' ');
        (is_command || self.shown.contains(hint.setting)).then(|| hint.to_string())
    }
}
