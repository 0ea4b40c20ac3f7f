//! Rules about lines of text that every reader shares.

pub(crate) use fewest_core::text::*;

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

/// An empty line in place of a Markdown fence, and any other line as it is.
#[inline]
pub(super) fn without_fence(line: &[u8]) -> &[u8] {
    let language = line.strip_prefix(b"```").map(<[u8]>::trim_ascii);
    let is_fence =
        language.is_some_and(|word| word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"`+#".contains(byte)));
    if is_fence { b"" } else { line }
}

/// The list that a line of source code gives a name to, as in `const level = [`.
pub(super) fn assigned_list(line: &[u8]) -> Option<&[u8]> {
    let equals = memchr::memchr(b'=', line)?;
    let list = line[equals + 1..].trim_ascii_start();
    // A type may follow the name.
    let declared = line[..equals].split(|&byte| byte == b':').next()?;
    let mut words =
        fields(declared).skip_while(|word| matches!(*word, b"export" | b"let" | b"const" | b"var" | b"mut"));
    let name = words.next()?;
    let is_name =
        !name[0].is_ascii_digit() && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(byte));
    (is_name && words.next().is_none() && list.starts_with(b"[")).then_some(list)
}
