//! Errors and notes as text with the settings that they name, so that each front end can word them.

use std::fmt::Display;

use super::hint::Hint;

/// Builds a [`Message`] as `format!` builds a string, with each `{}` replaced by an [`Argument`].
///
/// A setting is written in backticks as the command spells it, with any value after it. Each `"; "` in the
/// template begins a clause of advice, which a front end leaves out if it lacks that setting.
///
/// ```
/// use fewest_core::{Error, message};
/// let error = Error::input(message!("{} cells are no square; use `--size {}`", 6, "2x3"));
/// assert_eq!(error.to_string(), "6 cells are no square; use --size 2x3");
/// assert_eq!(error.worded(|_| None), "6 cells are no square");
/// ```
#[macro_export]
macro_rules! message {
    ($template:expr $(, $argument:expr)* $(,)?) => {
        $crate::Message::new($template, &[$(&$argument as &dyn $crate::Argument),*])
    };
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Text(String),
    /// A setting's name, and the value that is advised.
    Setting(String, Option<String>),
    /// A clause of advice begins.
    Advice,
}

/// A statement, and then any clauses of advice. [`message!`] makes one that names settings, and a plain
/// string converts to one that names none.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Message(Vec<Part>);

/// What can fill a `{}` of [`message!`]: anything that displays, or another message.
pub trait Argument {
    /// It as a message. Text that is passed in is never searched for settings.
    fn to_message(&self) -> Message;
}

impl<T: Display> Argument for T {
    fn to_message(&self) -> Message {
        self.to_string().into()
    }
}

impl Argument for Message {
    fn to_message(&self) -> Message {
        self.clone()
    }
}

impl Part {
    /// From `--name`, `--name value`, or a subcommand of two words with its value.
    fn setting(written: &str) -> Self {
        let flag = written.strip_prefix("--").unwrap_or(written);
        let subcommand = written.strip_prefix("fewest ").and_then(|words| words.rsplit_once(' '));
        match subcommand.or(flag.split_once(' ')) {
            Some((name, value)) => Self::Setting(name.into(), Some(value.into())),
            None => Self::Setting(flag.into(), None),
        }
    }

    fn hint(&self) -> Option<Hint<'_>> {
        let Self::Setting(setting, value) = self else { return None };
        Some(Hint { setting, value: value.as_deref() })
    }
}

impl Message {
    /// What [`message!`] calls.
    #[cold]
    pub fn new(template: &'static str, arguments: &[&dyn Argument]) -> Self {
        debug_assert_eq!(template.matches("{}").count(), arguments.len(), "{template}");
        let mut parts = Vec::new();
        let mut arguments = arguments.iter().map(|argument| argument.to_message());

        for (place, clause) in template.split("; ").enumerate() {
            parts.extend((place > 0).then_some(Part::Advice));
            for (stretch, is_setting) in clause.split('`').zip([false, true].into_iter().cycle()) {
                let filled = Self::filled(stretch, &mut arguments);
                if is_setting { parts.push(Part::setting(&filled.text())) } else { parts.extend(filled.0) }
            }
        }
        Self(parts)
    }

    fn filled(template: &str, arguments: &mut dyn Iterator<Item = Self>) -> Self {
        let mut parts = Vec::new();
        for (place, text) in template.split("{}").enumerate() {
            if place > 0 {
                parts.extend(arguments.next().unwrap_or_default().0);
            }
            parts.push(Part::Text(text.into()));
        }
        Self(parts)
    }

    /// The same message with one more clause of advice.
    #[must_use]
    pub fn advise(mut self, advice: impl Into<Self>) -> Self {
        self.0.push(Part::Advice);
        self.0.extend(advice.into().0);
        self
    }

    pub(super) fn hints(&self) -> impl Iterator<Item = Hint<'_>> {
        self.0.iter().filter_map(Part::hint)
    }

    /// The text, with each setting as `spell` writes it. Advice is left out if it names a setting that
    /// `spell` does not have.
    pub(super) fn worded(&self, spell: &dyn Fn(Hint<'_>) -> Option<String>) -> String {
        let mut clauses = Vec::new();
        for (place, clause) in self.0.split(|part| *part == Part::Advice).enumerate() {
            let word = |part: &Part| match part {
                Part::Text(text) => Some(text.clone()),
                Part::Setting(name, _) => part.hint().and_then(spell).or_else(|| (place == 0).then(|| name.clone())),
                Part::Advice => None,
            };
            clauses.extend(clause.iter().map(word).collect::<Option<String>>());
        }
        clauses.join("; ")
    }

    /// The text as the `fewest` command words it.
    pub(super) fn text(&self) -> String {
        self.worded(&|hint| Some(hint.to_string()))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl From<&Message> for Message {
    fn from(message: &Self) -> Self {
        message.clone()
    }
}
