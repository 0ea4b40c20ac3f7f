//! Fields as the keys of a JSON object: a new one, or the input's own.

use super::values::{enclose, push_list};
use super::{Answer, Field, Outcome, Place, Printer};

pub(crate) fn push_string(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory does not fail");
}

impl Printer {
    pub(super) fn object(&self, place: Place, answer: Answer, out: &mut Vec<u8>) {
        match place.row {
            Some(row) if row.text.trim_ascii() == b"{" => {}
            Some(_) => out.push(b','),
            None => out.push(b'{'),
        }
        let push_field = |out: &mut Vec<u8>, &field: &Field| {
            enclose(b"\"\"", out, |out| out.extend_from_slice(field.name().as_bytes()));
            out.push(b':');
            match field {
                Field::Source => push_string(&format!("{}:{}", place.file, place.line), out),
                _ if !answer.has(field) => out.extend_from_slice(b"null"),
                Field::Drawing => push_string(answer.drawing.unwrap_or_default(), out),
                Field::Moves | Field::Next | Field::Solution => {
                    enclose(b"\"\"", out, |out| self.value(field, answer, true, out))
                }
                _ => self.value(field, answer, true, out),
            }
        };
        // An object has each key once.
        let fields = self.fields.iter().enumerate().filter(|(place, field)| !self.fields[..*place].contains(field));
        let fields = fields.map(|(_, field)| field);
        match answer.outcome {
            Outcome::Unknown => {
                out.extend_from_slice(b"\"unknown\":true");
                for field in fields.filter(|&&field| field.is_bound() || field == Field::Estimate) {
                    out.push(b',');
                    push_field(out, field);
                }
            }
            Outcome::Error(error) => {
                out.extend_from_slice(b"\"error\":");
                push_string(&error.to_string(), out);
            }
            _ => push_list(fields, b',', out, push_field),
        }
        out.extend_from_slice(b"}\n");
    }
}
