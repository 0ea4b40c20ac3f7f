//! Joins the lines of a list that NumPy has wrapped.

use std::borrow::Cow;

/// NumPy wraps before column 76. A shorter line with an open bracket is a row of a matrix as MATLAB writes it.
const SHORTEST: usize = 60;
const LONGEST: usize = 1 << 20;

/// A line, and its number.
pub(super) type Line<'a> = (Cow<'a, [u8]>, u64);

#[derive(Default)]
pub(super) struct Unwrapper(Option<(Vec<u8>, u64)>);

fn is_bracket(byte: &&u8) -> bool {
    b"[]".contains(byte)
}

/// Whether the text ends within a list that has items.
fn runs_on(text: &[u8]) -> bool {
    text.iter().rfind(is_bracket) == Some(&b'[') && !text.trim_ascii_end().ends_with(b"[")
}

impl Unwrapper {
    /// The lines that are whole now.
    #[inline]
    pub fn join<'a>(&mut self, text: &'a [u8], number: u64) -> [Option<Line<'a>>; 2] {
        if let Some((held, _)) = &mut self.0 {
            let bracket = text.iter().find(is_bracket);
            if text.starts_with(b" ") && bracket != Some(&b'[') && held.len() < LONGEST {
                held.extend_from_slice(text);
                return [if bracket.is_none() || runs_on(text) { None } else { self.end() }, None];
            }
        }
        let earlier = self.end();
        let start = text.trim_ascii_start();
        let is_list = start.starts_with(b"[") || start.starts_with(b"array([");
        if is_list && (SHORTEST..LONGEST).contains(&text.len()) && runs_on(text) {
            self.0 = Some((text.to_vec(), number));
            return [earlier, None];
        }
        [earlier, Some((text.into(), number))]
    }

    /// The line that is held, as far as it has come.
    #[inline]
    pub fn end(&mut self) -> Option<Line<'static>> {
        self.0.take().map(|(text, number)| (text.into(), number))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}
