//! Cuts a row of a table into fields, as RFC 4180 says.
//!
//! Two things are allowed besides. Spaces may stand before a field's opening quote, and where the
//! delimiter is a space, any run of spaces and tabs is one.

use std::cell::RefCell;
use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

/// A pair of boards, a board and a row. The cap keeps the time linear in a row of open brackets.
const DEEPEST_LIST: usize = 3;

/// The fields of a row as they are written, quotes included.
pub(super) struct Cut {
    pub fields: Vec<Range<usize>>,
    /// Whether a quote is still open at the end.
    pub is_open: bool,
}

pub(super) fn cut(row: &[u8], delimiter: u8) -> Cut {
    // Making a reader costs as much as many rows.
    thread_local!(static READERS: RefCell<Vec<(u8, Reader)>> = RefCell::default());
    READERS.with_borrow_mut(|readers| {
        let place = readers.iter().position(|(known, _)| *known == delimiter).unwrap_or_else(|| {
            readers.push((
                delimiter,
                ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build(),
            ));
            readers.len() - 1
        });
        let spaced: Option<Vec<u8>> =
            (delimiter == b' ').then(|| row.iter().map(|&byte| if byte == b'\t' { b' ' } else { byte }).collect());
        cut_with(&mut readers[place].1, spaced.as_deref().unwrap_or(row), delimiter)
    })
}

fn cut_with(reader: &mut Reader, row: &[u8], delimiter: u8) -> Cut {
    let mut fields = Vec::new();
    let mut at = 0;
    let mut unquoted = [0; 256];
    reader.reset();
    loop {
        let text = at + row[at..].iter().take_while(|&&byte| byte == b' ').count();
        if delimiter == b' ' || row.get(text) == Some(&b'"') {
            at = text;
        }
        if at == row.len() {
            fields.extend((delimiter != b' ').then_some(at..at));
            return Cut { fields, is_open: false };
        }
        let start = at;
        loop {
            if at == row.len() {
                fields.push(start..at);
                let is_open = reader.read_field(b"\n", &mut unquoted).0 == ReadFieldResult::InputEmpty;
                return Cut { fields, is_open };
            }
            let (result, read, _) = reader.read_field(&row[at..], &mut unquoted);
            at += read;
            if let ReadFieldResult::Field { .. } = result {
                break;
            }
        }
        fields.push(start..at - 1);
    }
}

impl Cut {
    /// Makes one field of each list of numbers in brackets that was written without quotes.
    pub fn with_lists_joined(self, row: &[u8], delimiter: u8) -> Vec<Range<usize>> {
        let mut joined: Vec<Range<usize>> = Vec::with_capacity(self.fields.len());
        let mut list_end = 0;
        for field in self.fields {
            match joined.last_mut() {
                Some(list) if field.start < list_end => list.end = field.end,
                _ => {
                    list_end = list_length(&row[field.start..], delimiter).map_or(0, |length| field.start + length);
                    joined.push(field);
                }
            }
        }
        joined
    }
}

/// The length of the list of tiles that `text` begins with, if it does.
fn list_length(text: &[u8], delimiter: u8) -> Option<usize> {
    text.iter().find(|&&byte| byte != b' ').filter(|byte| b"[(".contains(byte))?;
    let mut depth = 0;
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'[' | b'(' if depth == DEEPEST_LIST => return None,
            b'[' | b'(' => depth += 1,
            b']' | b')' if depth == 1 => return Some(at + 1),
            b']' | b')' => depth -= 1,
            _ if byte == delimiter || byte.is_ascii_digit() || b" \t,;/'xX_.*-+e".contains(&byte) => {}
            _ => return None,
        }
    }
    None
}
