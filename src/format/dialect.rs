//! How an input is read, as a value.

use std::fmt;

/// What the first lines of an input have decided. It displays as its form, and then its settings as flags.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// The form, for people. The wording may change.
    pub form: String,
    /// The settings that force the same reading, as [`Settings::named`](crate::run::Settings::named) takes them.
    pub settings: Vec<(&'static str, Option<String>)>,
}

impl Dialect {
    pub(crate) fn of(form: impl Into<String>) -> Self {
        Self { form: form.into(), ..Self::default() }
    }

    /// Adds a setting, if it has a value.
    pub(crate) fn with(mut self, setting: &'static str, value: Option<impl ToString>) -> Self {
        self.settings.extend(value.map(|value| (setting, Some(value.to_string()))));
        self
    }

    pub(crate) fn switched(mut self, setting: &'static str, is_on: bool) -> Self {
        self.settings.extend(is_on.then_some((setting, None)));
        self
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.form, if self.settings.is_empty() { "" } else { ", as with" })?;
        for (setting, value) in &self.settings {
            write!(f, " --{setting}")?;
            value.iter().try_for_each(|value| write!(f, " {}", shell_words::quote(value)))?;
        }
        Ok(())
    }
}
