//! Records that the driver has read, to be answered together.

use super::claims::Lines;
use super::job::{Entry, Job, Output, Record, Remark};
use crate::error::{Error, ErrorKind};
use crate::format::answers::Place;
use crate::format::reader::{Body, Item};

pub(super) struct Batch<J: Job> {
    /// Each with the line of the answers that is to be checked against it.
    pub items: Vec<(Item<Record<J>>, Lines)>,
    /// The number of its first record in the run.
    pub first: u64,
    pub bytes: usize,
    pub is_slow: bool,
}

impl<J: Job> Default for Batch<J> {
    fn default() -> Self {
        Self { items: Vec::new(), first: 0, bytes: 0, is_slow: false }
    }
}

impl<J: Job> Batch<J> {
    pub fn answer(self, job: &J, file: &str, keep_going: bool) -> Output {
        let (mut out, mut number) = (Output::default(), self.first);
        for (item, claims) in &self.items {
            let (place, length) = (Place { file, line: item.line, row: item.row.as_deref() }, out.text.len());
            let locate = |error: Error| error.at(item.line).in_file(file);
            let remark = match &item.body {
                Body::Record(record) => match job.answer(record, Entry { place, number, claims }, &mut out) {
                    Ok(()) => None,
                    Err(error) if error.kind() == ErrorKind::Input => Some(Remark::Bad(locate(error))),
                    Err(error) => Some(Remark::Fatal(locate(error))),
                },
                Body::Bad(error) => Some(Remark::Bad(locate(error.clone()))),
                Body::Fatal(error) => Some(Remark::Fatal(error.clone().in_file(file))),
                Body::Note(note) => Some(Remark::Note(format!("{file}:{}: {note}", item.line))),
                Body::Names => {
                    place.row.inspect(|row| job.names(row, &mut out));
                    None
                }
            };
            number += u64::from(matches!(item.body, Body::Record(_) | Body::Bad(_)));
            match remark {
                None => {}
                Some(Remark::Bad(error)) if keep_going => {
                    job.refuse(&error, place, &mut out);
                    out.remarks.push((length, Remark::Bad(error)));
                }
                Some(Remark::Bad(error) | Remark::Fatal(error)) => {
                    out.remarks.push((out.text.len(), Remark::Fatal(error)));
                    break;
                }
                Some(note) => out.remarks.push((length, note)),
            }
        }
        out.batched = number - self.first;
        out
    }
}
