//! What a check prints: a verdict for each record, or a grade for each file.

use std::io::{self, Write};

use fewest_core::internal::methods::*;
use fewest_core::internal::{Course, Notation, Truth, judge};
use fewest_core::{Judgement, Verdict};

use super::options::{Mode, Setup};
use crate::format::answers::{Outcome, push_length, push_on_one_line, push_string};
use crate::pipeline::{Output, Tally};

/// Judges a record's line in each file.
pub(super) fn check<'a>(
    setup: &Setup,
    course: &impl Course,
    outcome: Outcome,
    claims: impl Iterator<Item = Option<&'a [u8]>>,
    out: &mut Output,
) {
    let printer = &setup.printer;
    let notation = Notation {
        tile_moves: printer.tile_moves,
        unsolvable: Some(&printer.unsolvable),
        coordinates: printer.coordinates,
    };
    let truth = match outcome {
        Outcome::Unsolvable => Truth::Unsolvable,
        _ => outcome.length().map_or(Truth::Unknown, Truth::Solved),
    };
    for (file, claim) in claims.enumerate() {
        let judgement = claim.map(|line| judge(course, truth, line, notation));
        out.tally.judged(file, judgement.as_ref().map_or(Verdict::Missing, |judgement| judgement.verdict), 1);
        if let Some(judgement) = judgement.filter(|_| setup.mode == Mode::Check) {
            push_verdict(setup, &judgement, &mut out.text);
        }
    }
}

fn push_verdict(setup: &Setup, judgement: &Judgement, out: &mut Vec<u8>) {
    let name = judgement.verdict.name();
    let reason = Some(&judgement.reason).filter(|reason| !reason.is_empty());
    if !setup.printer.json {
        out.extend_from_slice(name.as_bytes());
        out.extend(reason.into_iter().flat_map(|reason| [b'\t'].into_iter().chain(reason.bytes())));
        return out.push(b'\n');
    }
    out.extend_from_slice(b"{\"verdict\":");
    push_string(name, out);
    for (key, length) in [(",\"distance\":", judgement.distance), (",\"length\":", judgement.length)] {
        out.extend_from_slice(key.as_bytes());
        match length {
            Some(length) => push_length(out, length, setup.printer.metric),
            None => out.extend_from_slice(b"null"),
        }
    }
    if let Some(reason) = reason {
        out.extend_from_slice(b",\"reason\":");
        push_string(reason, out);
    }
    out.extend_from_slice(b"}\n");
}

pub(super) fn write_grades(setup: &Setup, names: &[String], tally: &Tally, out: &mut impl Write) -> io::Result<()> {
    let mut text = Vec::new();
    let records = tally.records();
    for (name, counts) in names.iter().zip(&tally.verdicts) {
        let ok = counts[Verdict::Ok as usize];
        let others = Verdict::ALL.into_iter().zip(counts).skip(1);
        if setup.printer.json {
            text.extend_from_slice(b"{\"file\":");
            push_string(name, &mut text);
            write!(text, ",\"ok\":{ok},\"records\":{records}")?;
            for (verdict, count) in others {
                write!(text, ",\"{verdict}\":{count}")?;
            }
            text.push(b'}');
        } else {
            push_on_one_line(name, &mut text);
            write!(text, "\t{ok}\t{records}")?;
            for (verdict, count) in others.filter(|(_, count)| **count > 0) {
                write!(text, "\t{count} {verdict}")?;
            }
        }
        text.push(b'\n');
    }
    out.write_all(&text).and_then(|()| out.flush())
}
