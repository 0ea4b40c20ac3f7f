//! Which flags the running subcommand has, and so which of them its messages may advise.

use std::collections::HashSet;
use std::sync::Arc;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use crate::Hint;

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
