//! Messages that are constants.

use fewest_core::Message;

/// The template of a message with no arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Remark(pub &'static str);

impl From<Remark> for Message {
    fn from(Remark(template): Remark) -> Self {
        Self::new(template, &[])
    }
}

impl From<&Remark> for Message {
    fn from(remark: &Remark) -> Self {
        (*remark).into()
    }
}
