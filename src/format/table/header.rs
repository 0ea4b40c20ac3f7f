//! Finds the header among the rows above the first record, and the delimiter and the column from it.

use std::ops::RangeInclusive;

use fewest_core::Result;
use fewest_core::{Error, message};

use super::{Column, Columns, DELIMITERS, Looks, is_empty, own_delimiter, split};
use crate::format::csv::cut;
use crate::format::json;
use crate::format::preamble::Preamble;
use crate::format::reader::{Header, Item};
use crate::format::text::{plain, quote, reads_as_title};

impl Columns {
    fn delimiters(&self) -> Vec<u8> {
        self.given_delimiter.map_or(DELIMITERS.to_vec(), |delimiter| vec![delimiter])
    }

    /// Whether a row above the first record is a title or the header. It learns the delimiter.
    pub fn is_header(&mut self, row: &[u8], header: Option<Header>, looks: &dyn Fn(&[u8]) -> Looks) -> Result<bool> {
        let places = match &self.column {
            Column::Name(name) => {
                // A title may hold the name too, so the last line that does is the header.
                let found = self.find(name, row)?.filter(|_| {
                    !self.has_header || self.pick(row).map_or(true, |picked| looks(&picked.text) == Looks::Title)
                });
                let is_header = found.is_some();
                self.found = found.or(self.found.take());
                self.has_header |= is_header;
                self.foreign = self.foreign.or_else(|| foreign_column(name, row));
                self.is_json_key |=
                    !self.has_header && memchr::memmem::find(row, format!("\"{name}\":").as_bytes()).is_some();
                if is_header {
                    self.set_names(row);
                }
                return if self.has_header {
                    Ok(is_header)
                } else if reads_as_title(row) {
                    Ok(true)
                } else {
                    Err(self.no_such_name(row))
                };
            }
            Column::Places(places) => places.clone(),
        };
        // The delimiter under which the column is a record wins; failing that, the first that reaches it.
        let picks = self
            .delimiters()
            .into_iter()
            .filter_map(|delimiter| Some((delimiter, self.pick_at(row, delimiter, &places).ok()?.text)));
        let rated = picks.map(|(delimiter, picked)| {
            let looks = looks(&picked);
            let is_record = looks == Looks::Record;
            let is_cut = split(row, delimiter).nth(1).is_some();
            let is_title = looks == Looks::Title;
            // Cutting a lone board at its own commas or spaces is the last resort.
            ((!is_record, !is_record && Some(delimiter) != self.delimiter(), !is_cut), delimiter, is_title)
        });
        let may_skip = header != Some(Header::None);
        let Some((_, delimiter, is_title)) = rated.min_by_key(|(rating, ..)| *rating) else {
            self.found.get_or_insert((self.given_delimiter.unwrap_or_else(|| own_delimiter(row)), places));
            return Ok(may_skip && reads_as_title(row));
        };
        let filled = split(row, delimiter).filter(|field| !is_empty(field, None)).count();
        let is_header = may_skip && is_title && filled > self.title_fields;
        // A spreadsheet pads a title with empty fields.
        let is_padded_title = may_skip
            && !self.has_header
            && filled == 1
            && !is_title
            && self.pick_at(row, delimiter, &places).is_ok_and(|picked| is_empty(&picked.text, None))
            && reads_as_title(row);
        self.found = Some((delimiter, places));
        if is_header {
            self.has_header = true;
            self.title_fields = filled;
            self.set_names(row);
        }
        Ok(is_header || is_padded_title)
    }

    pub(super) fn find(&self, name: &str, row: &[u8]) -> Result<Option<(u8, RangeInclusive<usize>)>> {
        // A word in a title such as "state of play" is no column, so spaces count only if they are all there is.
        let tried = self
            .delimiters()
            .into_iter()
            .filter(|&delimiter| delimiter != b' ' || self.given_delimiter.is_some() || own_delimiter(row) == b' ');
        for is_exact in [true, false] {
            for delimiter in tried.clone() {
                let is_match = |field: &[u8]| {
                    if is_exact { name_of(field) == name } else { name_of(field).eq_ignore_ascii_case(name) }
                };
                let places: Vec<usize> = cut(row, delimiter)
                    .fields
                    .into_iter()
                    .enumerate()
                    .filter(|(_, field)| is_match(&row[field.clone()]))
                    .map(|(place, _)| place)
                    .collect();
                match places[..] {
                    [] => {}
                    [place] => return Ok(Some((delimiter, place..=place))),
                    [first, second, ..] => {
                        return Err(Error::input(message!(
                            "columns {} and {} are both named {}; give `--column` a number",
                            first + 1,
                            second + 1,
                            quote(name.as_bytes())
                        )));
                    }
                }
            }
        }
        Ok(None)
    }

    pub(super) fn no_such_name(&self, row: &[u8]) -> Error {
        let name = if let Column::Name(name) = &self.column { name.as_str() } else { "" };
        if self.is_json_key {
            return Error::input(format!("{} is a JSON key here, and no column", quote(name.as_bytes())))
                .advise(json::ADVICE);
        }
        if let Some(place) = self.foreign {
            let message = format!(
                "no column is named {}, but the header is not UTF-8; it may be Windows-1252",
                quote(name.as_bytes())
            );
            return Error::input(message)
                .advise(message!("save it as UTF-8, or use `--column {}` `--header names`", place + 1));
        }
        Error::input(message!(
            "no column is named {} at or above {}; check `--column` and `--delimiter`",
            quote(name.as_bytes()),
            quote(row)
        ))
    }

    /// The error of a file that ends with its named column not found.
    pub fn missing<R>(&self, preamble: &Preamble) -> Option<Item<R>> {
        let (line, row) = preamble.titles.first().filter(|_| self.is_by_name())?;
        Some(Item::fatal(*line, self.no_such_name(row)))
    }
}

fn name_of(field: &[u8]) -> String {
    String::from_utf8_lossy(plain(field, &mut Vec::new())).trim().trim_matches('"').trim().replace("\"\"", "\"")
}

/// The place of a field that is no UTF-8, and is `name` but for what is not ASCII.
fn foreign_column(name: &str, row: &[u8]) -> Option<usize> {
    let skeleton = |text: &str| text.chars().filter(char::is_ascii).collect::<String>();
    let is_match = |field: &[u8]| {
        str::from_utf8(field).is_err() && skeleton(&name_of(field)).eq_ignore_ascii_case(&skeleton(name))
    };
    split(row, own_delimiter(row)).position(is_match).filter(|_| !name.is_ascii())
}
