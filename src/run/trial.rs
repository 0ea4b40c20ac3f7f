//! Runs one input in every way that must not matter, and holds the results equal. It exists only
//! in tests and under the fuzzer.

use std::io::{self, Cursor, Read};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::options::Tuning;
use super::{Field, Header, Input, Mazes, Options, Puzzles, Summary};
use crate::batch::Pace;
use crate::error::Result;
use crate::event::{Event, Observer};
use crate::puzzle::{Board, Frame, Goal, Shape, Stored};
use crate::solution::Wants;
use crate::table::Table;
use crate::vector::Cpu;

/// All that a run shows its user.
#[derive(Debug, PartialEq)]
pub struct Transcript {
    pub out: String,
    /// Notes, bad records and the final error, in order.
    pub messages: Vec<String>,
}

/// Gives at most so many bytes at a time.
struct Trickle(Cursor<Vec<u8>>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

/// A command with its settings, less the options.
pub trait Command: Fn(Options, Input, &mut Vec<u8>) -> Result<Summary> {}
impl<T: Fn(Options, Input, &mut Vec<u8>) -> Result<Summary>> Command for T {}

pub(super) fn transcript(command: &impl Command, options: &Options, input: Input, cpu: Option<Cpu>) -> Transcript {
    let messages = Arc::new(Mutex::new(Vec::new()));
    let heard = messages.clone();
    let observer = Observer::new(move |event| match event {
        Event::Note(note) => heard.lock().unwrap().push(note.to_owned()),
        Event::BadRecord(error) => heard.lock().unwrap().push(error.to_string()),
        _ => {}
    });
    // The reference has no shortcut and no pieces.
    let pace = if cpu.is_some() {
        Pace { least_piece: 16, most_piece: 4096 }
    } else {
        Pace { least_piece: 1 << 30, most_piece: 1 << 30 }
    };
    let tuning = Some(Tuning { cpu: cpu.unwrap_or(Cpu::PORTABLE), pace, has_shortcuts: cpu.is_some() });
    let mut out = Vec::new();
    let result = command(Options { observer, tuning, ..options.clone() }, input, &mut out);
    let mut messages = messages.lock().unwrap().clone();
    messages.extend(result.err().map(|error| error.to_string()));
    Transcript { out: String::from_utf8_lossy(&out).into_owned(), messages }
}

/// Reads `text` by the general path alone; then on both kinds of processor, whole and in reads of
/// each of `cuts` bytes. Panics unless all agree.
pub fn agree(
    command: impl Command,
    options: &Options,
    text: &[u8],
    cuts: impl IntoIterator<Item = usize>,
) -> Transcript {
    let run =
        |cpu, cut| transcript(&command, options, Input::reader("in", Trickle(Cursor::new(text.to_vec()), cut)), cpu);
    let reference = run(None, usize::MAX);
    let ways = [(Cpu::detect(), usize::MAX), (Cpu::PORTABLE, usize::MAX)];
    let cuts = cuts.into_iter().map(|cut| (if cut % 2 == 0 { Cpu::detect() } else { Cpu::PORTABLE }, cut));
    for (cpu, cut) in ways.into_iter().chain(cuts) {
        let other = run(Some(cpu), cut);
        // Which searches reach the time limit may vary, and so may how much a damaged archive yields.
        let may_vary = |run: &Transcript| {
            run.out.contains("unknown")
                || run.messages.iter().any(|message| message.contains("unpack") || message.contains("PNG"))
        };
        assert!(
            other == reference || may_vary(&other) || may_vary(&reference),
            "{cpu:?} in reads of {cut}:\n{other:?}\nagainst\n{reference:?}"
        );
    }
    reference
}

pub fn puzzles(settings: &Puzzles) -> impl Command {
    |options, input, out: &mut Vec<u8>| Puzzles { options, ..settings.clone() }.solve([input], out)
}

pub fn mazes(settings: &Mazes) -> impl Command {
    |options, input, out: &mut Vec<u8>| Mazes { options, ..settings.clone() }.solve([input], out)
}

/// Reads so many bits from a given one.
trait Bits: Fn(u32, u32) -> usize {}
impl<T: Fn(u32, u32) -> usize> Bits for T {}

/// The fuzzer's first three bytes choose the flags, and the rest is the input.
fn flags(data: &[u8]) -> Option<(impl Bits, Options, &[u8])> {
    let (&[a, b, c], text) = data.split_first_chunk()?;
    let bits = move |first: u32, count: u32| (u32::from_le_bytes([a, b, c, 0]) >> first & ((1 << count) - 1)) as usize;
    let fields = [vec![], vec![], vec![Field::Moves, Field::Next], vec![Field::Source]][bits(1, 2)].clone();
    Some((bits, Options { keep_going: bits(0, 1) == 1, fields, ..Options::default() }, text))
}

fn header(choice: usize) -> Option<Header> {
    [Header::None, Header::Names, Header::Count, Header::Size].get(choice.wrapping_sub(4)).copied()
}

pub fn fuzz_boards(data: &[u8]) {
    let Some((bits, options, text)) = flags(data) else { return };
    let settings = Puzzles {
        header: header(bits(3, 3)),
        pairs: bits(6, 2) == 3,
        append: bits(8, 2) == 3,
        column: ["state", "2", "2-10"].get(bits(10, 3).wrapping_sub(5)).map(|&column| column.into()),
        size: [(3, 3), (2, 3)].get(bits(13, 3).wrapping_sub(6)).and_then(|&(rows, cols)| Shape::new(rows, cols).ok()),
        delimiter: ['|', '/'].get(bits(16, 3).wrapping_sub(6)).copied(),
        goal: if bits(19, 1) == 1 && bits(6, 2) != 3 { Goal::First } else { Goal::Last },
        time_limit: Some(Duration::ZERO),
        ..Puzzles::default()
    };
    // The widest kernel needs a run of over 64, so the first lines are repeated around the text.
    let first: Vec<u8> =
        text.split_inclusive(|&byte| byte == b'\n').take([0, 1, 1, 3][bits(20, 2)]).flatten().copied().collect();
    let run = if first.len() <= 40 && first.iter().filter(|byte| byte.is_ascii_digit()).count() <= 10 {
        first.repeat(80)
    } else {
        Vec::new()
    };
    agree(puzzles(&settings), &options, &[&run, text, &run].concat(), [[23, 90, 401, 700][bits(22, 2)]]);
}

pub fn fuzz_mazes(data: &[u8]) {
    let Some((bits, options, text)) = flags(data) else { return };
    let named =
        |choice: usize, symbols: [&str; 2]| symbols.get(choice.wrapping_sub(6)).map(|&symbols| symbols.to_owned());
    let settings = Mazes {
        header: header(bits(3, 3)),
        wall: named(bits(6, 3), ["0", "X█,"]),
        floor: named(bits(9, 3), ["1", " ."]),
        start_symbol: named(bits(12, 3), ["P", "*"]),
        nearest: bits(15, 1) == 1,
        from: (bits(16, 2) == 3).then_some((0, 1)),
        ..Mazes::default()
    };
    // The kernels read a little past a maze, so they take one only if more text follows.
    let text = [text.repeat([1, 1, 2, 5][bits(18, 2)]), vec![b'\n'; 300 * bits(20, 1)]].concat();
    agree(mazes(&settings), &options, &text, [[23, 90, 401, 700][bits(22, 2)]]);
}

/// PNG, gzip, zstd and UTF-16, with a signature so that the fuzzer need not find it.
pub fn fuzz_wrapped(data: &[u8]) {
    let Some((&choice, rest)) = data.split_first() else { return };
    let signature: &[u8] =
        [&b"\x89PNG\r\n\x1a\n"[..], b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"\xff\xfe"][usize::from(choice % 4)];
    transcript(
        &mazes(&Mazes::default()),
        &Options::default(),
        Input::text("in", [signature, rest].concat()),
        Some(Cpu::detect()),
    );
}

pub fn fuzz_queries(data: &[u8]) {
    let Some((bits, options, text)) = flags(data) else { return };
    let map = || Input::text("map", "..#..\n.#...\n...#.\n");
    let route = |options, input, out: &mut Vec<u8>| {
        Mazes { options, origin: bits(3, 1), ..Mazes::default() }.route(map(), [input], out)
    };
    agree(route, &options, text, [[17, 40, 90, 401][bits(22, 2)]]);
}

pub fn fuzz_claims(data: &[u8]) {
    let Some((bits, options, text)) = flags(data) else { return };
    let check = |options, answers, out: &mut Vec<u8>| match bits(3, 1) {
        0 => Puzzles { options, ..Puzzles::default() }.check(
            Input::text("boards", "123046758\n213456780\n123456780\n"),
            answers,
            out,
        ),
        _ => Mazes { options, nearest: true, ..Mazes::default() }.check(
            Input::text("mazes", "S.\n.E\n\nS#E\n\nS.E.S\n"),
            answers,
            out,
        ),
    };
    agree(check, &Options { tile_moves: bits(4, 1) == 1, ..options }, text, [3]);
}

/// Opens the bytes as they are, and again with their checksums made right; then uses what opens.
pub fn fuzz_table(data: &[u8]) {
    let mut mended = data.to_vec();
    if mended.len() > 68 {
        for (at, covered) in [(64, 68..data.len()), (56, 64..68), (60, 0..60)] {
            let checksum = crc32fast::hash(&mended[covered]);
            mended[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
        }
    }
    for bytes in [data.to_vec(), mended] {
        let Ok(stored) = Table::from_bytes(bytes.into(), "table").and_then(Stored::new) else { continue };
        let (Some(full), goal): (_, Board) = (stored.full(), stored.recipe.goal()) else { continue };
        let frame = Frame::new(&goal);
        let all = Wants { moves: true, next: true, ways: true };
        let is_usable = (0..stored.recipe.entries().min(400)).all(|index| full.solve_at(index, &frame, all).is_ok());
        assert!(stored.verify(&Observer::default()).is_err() || is_usable);
    }
}
