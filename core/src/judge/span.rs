//! Finds the one part of a reply that must be its answer, in time linear in the reply.

use memchr::memmem;

const LABELS: [&str; 5] = ["answer", "solution", "moves", "path", "route"];
/// A label starts a line or a sentence, or follows one of these.
const LEADS: [&str; 4] = ["the", "my", "final", "shortest"];
const DIRECTIONS: [&str; 8] = ["up", "down", "left", "right", "north", "south", "east", "west"];
const FENCE: &[u8] = b"```";
const BOX: &[u8] = b"\\boxed{";

pub enum Span<'a> {
    /// All of it must be the answer. It stood in tags, a box or a fence.
    Enclosed(&'a [u8]),
    /// The answer begins here, and ends with its sentence or its list.
    Labelled(&'a [u8]),
    /// The reply has none of those. The parts are what lies round fences that repeat the problem.
    Whole(Vec<&'a [u8]>),
}

/// The span, or why the reply has none. `is_problem` tells whether a text only repeats the problem.
pub fn find<'a>(reply: &'a [u8], is_problem: &dyn Fn(&[u8]) -> bool) -> Result<Span<'a>, &'static str> {
    if reply.trim_ascii_start().strip_prefix(b"[").is_some_and(|items| items.trim_ascii_start().starts_with(b"{")) {
        return Err("the reply is a list of objects, and no message from an assistant; name the key of their moves");
    }
    let (text, tagged) = after_thinking(reply)?;
    if let Some(inside) = tagged.map_or_else(|| boxed(text), |inside| Ok(Some(inside)))? {
        let label = last_label(inside).filter(|&(start, _)| !inside[..start].iter().any(u8::is_ascii_alphanumeric));
        return Ok(Span::Enclosed(without_fence(label.map_or(inside, |(_, end)| &inside[end..]))));
    }
    if let Some((start, end)) = last_label(text) {
        return Ok(after_label(&text[end..], text[..start].ends_with(b"\"")));
    }
    let mut fences = memmem::find_iter(text, FENCE);
    let mut parts = Vec::new();
    let mut done = 0;
    let mut last = None;
    while let Some(open) = fences.next() {
        let close = fences.next().ok_or("the reply is cut off in a code fence")? + FENCE.len();
        let inside = without_fence(&text[open..close]);
        if is_problem(inside) {
            parts.push(&text[std::mem::replace(&mut done, close)..open]);
        } else {
            last = Some(inside);
        }
    }
    parts.push(&text[done..]);
    Ok(last.map_or(Span::Whole(parts), Span::Enclosed))
}

fn strip_word<'a>(text: &'a [u8], word: &str) -> Option<&'a [u8]> {
    text.get(..word.len()).filter(|start| start.eq_ignore_ascii_case(word.as_bytes())).map(|_| &text[word.len()..])
}

fn is_one_of(word: &[u8], words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other.as_bytes()))
}

fn skip<'a>(text: &'a [u8], marks: &[u8]) -> &'a [u8] {
    &text[text.iter().take_while(|byte| marks.contains(byte)).count()..]
}

fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count())
}

/// What follows the last `</think>`, and what its last `<answer>` holds.
fn after_thinking(reply: &[u8]) -> Result<(&[u8], Option<&[u8]>), &'static str> {
    let mut text = reply;
    let mut is_thinking = false;
    let mut open = None;
    let mut answer = None;
    for at in memchr::memchr_iter(b'<', reply) {
        let tag = |name: &str| strip_word(&reply[at + 1..], name);
        if let Some(rest) = tag("/think>").or_else(|| tag("/thinking>")) {
            (text, is_thinking, open, answer) = (rest, false, None, None);
        } else if let Some(rest) = tag("answer>") {
            open = Some(reply.len() - rest.len());
        } else if tag("/answer>").is_some() {
            answer = open.take().map(|start| &reply[start..at]).or(answer);
        } else {
            is_thinking |= tag("think>").or_else(|| tag("thinking>")).is_some();
        }
    }
    match (is_thinking, open) {
        (true, _) => Err("the reply is cut off in <think>; allow more tokens"),
        (_, Some(_)) => Err("the reply is cut off in <answer>; allow more tokens"),
        _ => Ok((text, answer)),
    }
}

fn boxed(text: &[u8]) -> Result<Option<&[u8]>, &'static str> {
    let Some(start) = memmem::rfind(text, BOX) else { return Ok(None) };
    let inside = &text[start + BOX.len()..];
    let mut depth = 1;
    let closes = |&brace: &usize| {
        depth += if inside[brace] == b'{' { 1 } else { -1 };
        depth == 0
    };
    let length = memchr::memchr2_iter(b'{', b'}', inside).find(closes);
    Ok(Some(&inside[..length.ok_or("the reply is cut off in \\boxed{}; allow more tokens")?]))
}

/// The inside of a text that is one fence, and any other text as it is.
fn without_fence(text: &[u8]) -> &[u8] {
    let Some(inside) = text.trim_ascii().strip_prefix(FENCE).and_then(|rest| rest.strip_suffix(FENCE)) else {
        return text;
    };
    // The rest of the first line names a language.
    let is_above_more =
        |&end: &usize| !inside[end..].trim_ascii().is_empty() && !inside[..end].trim_ascii().contains(&b' ');
    let is_name = |&end: &usize| {
        !inside[..end].iter().any(u8::is_ascii_uppercase) && !is_one_of(inside[..end].trim_ascii(), &DIRECTIONS)
    };
    memchr::memchr(b'\n', inside).filter(is_above_more).filter(is_name).map_or(inside, |end| &inside[end + 1..])
}

/// Where the last label's word starts, and where what it labels does.
fn last_label(text: &[u8]) -> Option<(usize, usize)> {
    let starts_word = |&at: &usize| {
        matches!(text[at] | 0x20, b'a' | b's' | b'm' | b'p' | b'r')
            && (at == 0 || !text[at - 1].is_ascii_alphanumeric())
    };
    (0..text.len()).rev().filter(starts_word).find_map(|start| {
        let (word, rest) = first_word(&text[start..]);
        let rest = is_one_of(word, &LABELS).then(|| after_link(rest))??;
        stands_as_label(&text[..start]).then_some((start, text.len() - rest.len()))
    })
}

/// What follows the colon, the `is` or the `are` that `text` begins with.
fn after_link(text: &[u8]) -> Option<&[u8]> {
    let text = skip(text, b"*_`])}\"' ");
    if let Some(rest) = text.strip_prefix(b":").or_else(|| text.strip_prefix("：".as_bytes())) {
        return Some(rest);
    }
    let (verb, rest) = first_word(text);
    let rest = is_one_of(verb, &["is", "are"]).then(|| skip(rest, b"*_ "))?;
    let (word, after) = first_word(rest);
    // As in "the solution is right".
    let next = first_word(skip(after, b"*_,;-> ")).0;
    let goes_on =
        is_one_of(next, &DIRECTIONS) || is_one_of(next, &["and", "then"]) || next.iter().any(u8::is_ascii_digit);
    let is_lone = is_one_of(word, &DIRECTIONS) && !goes_on && skip(after, b" ").first().is_none_or(u8::is_ascii);
    (!is_lone).then(|| rest.strip_prefix(b":").unwrap_or(rest))
}

fn stands_as_label(before: &[u8]) -> bool {
    let marks = before.iter().rev().take_while(|byte| b"*_`[({\"'#->$ \t".contains(byte)).count();
    let (lead, marks) = before.split_at(before.len() - marks);
    let word = &lead[lead.len() - lead.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count()..];
    let is_key = marks.ends_with(b"[") || (marks.ends_with(b"\"") && lead.ends_with(b","));
    is_key || lead.last().is_none_or(|byte| b"\n\r.!?".contains(byte)) || is_one_of(word, &LEADS)
}

/// A fence after a label is its span, and so is the value after a key of JSON.
fn after_label(text: &[u8], is_key: bool) -> Span<'_> {
    let value = skip(text, b"*_ \t\r\n");
    let mut depth = 0;
    let closes = |byte: &u8| {
        depth += i64::from(*byte == b'[') - i64::from(*byte == b']');
        depth == 0
    };
    let length = match value {
        [b'`', b'`', b'`', inside @ ..] => memmem::find(inside, FENCE).map(|length| length + 2 * FENCE.len()),
        [b'"', inside @ ..] if is_key => memchr::memchr(b'"', inside).map(|length| length + 2),
        [b'[', ..] if is_key => value.iter().position(closes).map(|last| last + 1),
        _ => None,
    };
    length.map_or(Span::Labelled(text), |length| Span::Enclosed(without_fence(&value[..length])))
}
