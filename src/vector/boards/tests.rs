//! Holds every twin that this processor can run equal to the portable one.

use std::array::from_fn;

use super::*;

/// Templates of the least, the usual, an odd and the greatest stride, with `?` for a tile.
const FORMS: [&str; 4] =
    ["?????????\n", "? ? ? ? ? ? ? ? ?\n", "? ? ?\r\n? ? ?\r\n? ? ?\r\n", "[[?, ?, ?],[?, ?, ?],[?, ?, ?]]\n"];

/// The printed distances, and the entries of the solvable boards.
type Found = (Vec<u8>, Vec<u32>);

fn write(form: &str, numbers: impl Iterator<Item = usize>) -> Vec<u8> {
    let mut text = Vec::new();
    for mut number in numbers {
        let mut tiles = b"x12345678".to_vec();
        let mut next = || {
            let place = number % tiles.len();
            number /= tiles.len();
            tiles.remove(place)
        };
        text.extend(form.bytes().map(|byte| if byte == b'?' { next() } else { byte }));
    }
    text.extend([0; 128]);
    text
}

/// Reads texts in `form` on each twin, for a made-up table and goal.
fn twins(form: &str) -> impl Fn(&[u8]) -> Found {
    let entries: Box<[u8; BOARDS / 2]> = Box::new(from_fn(|index| (index * index % 257) as u8));
    move |text| {
        let lookup = Lookup {
            entries: &entries,
            cells: [6, 3, 0, 7, 4, 1, 8, 5, 2],
            names: [0, 5, 1, 8, 2, 7, 3, 6, 4, 0, 0, 0, 0, 0, 0, 0],
            odd: from_fn(|cell| cell as u8 % 2),
        };
        let mut offsets = form.match_indices('?').map(|(offset, _)| offset as u8);
        let template = Template::new(form.as_bytes(), from_fn(|_| offsets.next().unwrap()), b'x', &lookup);
        let [portable, others @ ..] =
            [Cpu::PORTABLE, Cpu { avx512: false, ..Cpu::detect() }, Cpu::detect()].map(|cpu| {
                let mut found = Found::default();
                answer(cpu, &template, &lookup, text, &mut |block| {
                    print(cpu, &block.distances, &mut found.0);
                    let solvable = (0..LANES).filter(|&lane| block.distances[lane] != UNSOLVABLE);
                    found.1.extend(solvable.map(|lane| block.entries[lane]));
                });
                found
            });
        assert!(others.iter().all(|other| *other == portable), "the twins differ on {form:?}");
        portable
    }
}

#[test]
fn the_twins_agree_on_every_board() {
    for form in FORMS {
        let (_, mut entries) = twins(form)(&write(form, 0..2 * BOARDS));
        entries.sort_unstable();
        assert!(entries.into_iter().eq(0..BOARDS as u32));
    }
}

#[test]
fn the_twins_refuse_every_changed_byte() {
    for form in FORMS {
        let (read, text) = (twins(form), write(form, (0..2 * LANES).map(|board| board * 5651)));
        for place in 0..2 * LANES * form.len() {
            // Every value is tried in one board, and a sixteenth of them in the others.
            let step = if place / form.len() == 37 { 1 } else { 16 };
            for byte in (usize::from(text[place]) % step..256).step_by(step).map(|byte| byte as u8).chain(*b"019x") {
                let mut changed = text.clone();
                changed[place] = byte;
                let is_same = byte == text[place] || (text[place], byte) == (b'x', b'0');
                let boards = if is_same { 2 * LANES } else { place / form.len() / LANES * LANES };
                assert_eq!(read(&changed).0.iter().filter(|&&byte| byte == b'\n').count(), boards);
            }
        }
    }
}
