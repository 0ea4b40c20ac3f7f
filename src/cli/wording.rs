//! Spells settings as flags, and knows which flags the subcommand in hand has.

use std::collections::HashSet;
use std::sync::Arc;

use clap::{ArgMatches, Command};

use crate::Hint;

#[derive(Clone)]
pub struct Wording(Arc<HashSet<String>>);

impl Wording {
    pub fn new<'a>(mut command: &'a Command, mut matches: &'a ArgMatches) -> Self {
        while let Some((name, inner)) = matches.subcommand() {
            command = command.find_subcommand(name).expect("it was matched");
            matches = inner;
        }
        let shown = command.get_arguments().filter(|flag| !flag.is_hide_set());
        Self(Arc::new(shown.filter_map(|flag| Some(flag.get_long()?.to_owned())).collect()))
    }

    pub fn spell(&self, hint: Hint) -> Option<String> {
        let is_command = hint.setting.contains(' ');
        (is_command || self.0.contains(hint.setting)).then(|| hint.to_string())
    }
}
