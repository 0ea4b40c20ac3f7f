//! A setting that a message names, as a front end sees it.

use std::fmt;

/// A setting that a message advises, such as `size` with the value `RxC`. It displays as the `fewest`
/// command spells it. See [`Error::worded`](crate::Error::worded) for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint<'a> {
    /// Its name, in lower case with hyphens.
    pub setting: &'a str,
    /// The value that is advised, or a pattern for it.
    pub value: Option<&'a str>,
}

impl fmt::Display for Hint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setting = self.setting;
        match self.value {
            Some(value) if setting.contains(' ') => write!(f, "`fewest {setting} {value}`"),
            Some(value) => write!(f, "--{setting} {value}"),
            None => write!(f, "--{setting}"),
        }
    }
}
