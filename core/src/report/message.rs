//! Errors and notes as text with the settings that they name, so that each front end can word them.

use std::borrow::Cow;
use std::fmt::Display;

use super::hint::Hint;

/// Builds a [`Message`] as `format!` builds a string. An argument is a `Setting`, another message, or
/// anything that displays. Each `"; "` in the template begins a clause of advice.
#[doc(hidden)]
#[macro_export]
macro_rules! message {
    ($template:expr $(, $argument:expr)* $(,)?) => {
        $crate::internal::Message::new($template, &[$(&$argument as &dyn $crate::internal::Argument),*])
    };
}

/// Something that a user can choose, with a value to advise for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Setting {
    name: &'static str,
    value: Option<Cow<'static, str>>,
}

impl Setting {
    pub const SIZE: Self = Self::named("size");
    pub const GOAL: Self = Self::named("goal");
    pub const COLUMN: Self = Self::named("column");
    pub const MEMORY: Self = Self::named("memory");
    pub const UNIT: Self = Self::named("unit");
    pub const WALLS: Self = Self::named("walls");
    pub const ALL: Self = Self::named("all");
    pub const DISTANCE: Self = Self::named("distance");
    pub const PER_DISTANCE: Self = Self::named("per-distance");
    /// A name of two words is a command of its own.
    pub const TABLE_BUILD: Self = Self::named("table build");

    pub const fn named(name: &'static str) -> Self {
        Self { name, value: None }
    }

    pub const fn valued(name: &'static str, value: &'static str) -> Self {
        Self { name, value: Some(Cow::Borrowed(value)) }
    }

    pub fn with(&self, value: impl Display) -> Self {
        Self { name: self.name, value: Some(value.to_string().into()) }
    }

    fn hint(&self) -> Hint<'_> {
        Hint { setting: self.name, value: self.value.as_deref() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Text(String),
    Setting(Setting),
    /// A clause of advice begins.
    Advice,
}

/// A statement, and then any clauses of advice.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Message(Vec<Part>);

/// A message with no part that varies, which can be a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remark(pub &'static str, pub &'static [Setting]);

pub trait Argument {
    fn add_to(&self, message: &mut Message);
}

impl<T: Display> Argument for T {
    fn add_to(&self, message: &mut Message) {
        message.0.push(Part::Text(self.to_string()));
    }
}

impl Argument for Setting {
    fn add_to(&self, message: &mut Message) {
        message.0.push(Part::Setting(self.clone()));
    }
}

impl Argument for Message {
    fn add_to(&self, message: &mut Message) {
        message.0.extend_from_slice(&self.0);
    }
}

impl Message {
    #[cold]
    pub fn new(template: &'static str, arguments: &[&dyn Argument]) -> Self {
        debug_assert_eq!(template.matches("{}").count(), arguments.len(), "{template}");
        let mut message = Self::default();
        let mut arguments = arguments.iter();
        for (place, clause) in template.split("; ").enumerate() {
            message.0.extend((place > 0).then_some(Part::Advice));
            for text in clause.split_inclusive("{}") {
                let before = text.strip_suffix("{}");
                message.0.push(Part::Text(before.unwrap_or(text).into()));
                if let Some(argument) = before.and_then(|_| arguments.next()) {
                    argument.add_to(&mut message);
                }
            }
        }
        message
    }

    #[must_use]
    pub fn advise(mut self, advice: impl Into<Self>) -> Self {
        self.0.push(Part::Advice);
        self.0.extend(advice.into().0);
        self
    }

    pub(super) fn hints(&self) -> impl Iterator<Item = Hint<'_>> {
        self.0.iter().filter_map(|part| if let Part::Setting(setting) = part { Some(setting.hint()) } else { None })
    }

    /// The text, with each setting as `spell` writes it. Advice is left out if it names a setting that
    /// `spell` does not have.
    pub fn worded(&self, spell: &dyn Fn(Hint<'_>) -> Option<String>) -> String {
        let mut clauses = Vec::new();
        for (place, clause) in self.0.split(|part| *part == Part::Advice).enumerate() {
            let word = |part: &Part| match part {
                Part::Text(text) => Some(text.clone()),
                Part::Setting(setting) if place == 0 => spell(setting.hint()).or_else(|| Some(setting.name.into())),
                Part::Setting(setting) => spell(setting.hint()),
                Part::Advice => None,
            };
            clauses.extend(clause.iter().map(word).collect::<Option<String>>());
        }
        clauses.join("; ")
    }

    /// The text as the `fewest` command words it.
    pub fn text(&self) -> String {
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

impl From<&Remark> for Message {
    fn from(remark: &Remark) -> Self {
        (*remark).into()
    }
}

impl From<&Message> for Message {
    fn from(message: &Self) -> Self {
        message.clone()
    }
}

impl From<Remark> for Message {
    fn from(Remark(template, settings): Remark) -> Self {
        Self::new(template, &Vec::from_iter(settings.iter().map(|setting| setting as &dyn Argument)))
    }
}
