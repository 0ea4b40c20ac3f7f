//! Rules about lines of text that every reader shares.

pub(crate) use fewest_core::internal::text::*;

/// Whether a line has at least as many letters as digits, and is text at all.
pub(super) fn reads_as_title(line: &[u8]) -> bool {
    let text = String::from_utf8_lossy(line);
    let letters =
        text.chars().filter(|&symbol| symbol.is_alphabetic() || symbol == char::REPLACEMENT_CHARACTER).count();
    letters >= text.chars().filter(char::is_ascii_digit).count()
        && !text.chars().any(|symbol| symbol.is_control() && symbol != '\t')
}

/// The fields between delimiters, less the empty ones.
pub(super) fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_delimiter(byte)).filter(|field| !field.is_empty())
}

/// Whether a row is `""`, which is how a table of one column writes a missing value.
pub(super) fn is_missing_value(row: &[u8]) -> bool {
    row.trim_ascii() == b"\"\""
}

/// Whether a row is `0,1,2,…` with at least `least` numbers, as pandas heads columns that have no names.
pub(super) fn numbers_its_columns(row: &[u8], least: usize) -> bool {
    let is_table = row.iter().any(|byte| b",;\t".contains(byte));
    let counts = fields(row).zip(0..).all(|(field, column)| number(field) == Some(column));
    is_table && counts && fields(row).count() >= least
}
