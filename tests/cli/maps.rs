//! Fields, matrices and the ways to move, against `pathfinding`'s Dijkstra.

use pathfinding::prelude::dijkstra_all;

use crate::shell::Shell;

const SIDE: i32 = 9;

/// The distance of each cell of a grid of digit costs to `goal`, in reading order, or -1.
fn field(digits: &[u32], goal: (i32, i32), diagonal: Option<f64>, cuts_corners: bool) -> Vec<f64> {
    const UNIT: f64 = 1e12;
    let cost = |(row, col): (i32, i32)| match (0..SIDE).contains(&row) && (0..SIDE).contains(&col) {
        true => f64::from(digits[(row * SIDE + col) as usize]),
        false => 0.0,
    };
    let found = dijkstra_all(&goal, |&(row, col)| {
        let steps = (0..9).map(move |step| (row + step / 3 - 1, col + step % 3 - 1));
        steps.filter(move |&from| from != (row, col) && cost(from) > 0.0).filter_map(move |from| {
            let is_free = cuts_corners || (cost((row, from.1)) > 0.0 && cost((from.0, col)) > 0.0);
            let length = if from.0 == row || from.1 == col { 1.0 } else { diagonal.filter(|_| is_free)? };
            Some((from, (cost((row, col)) * length * UNIT) as u64))
        })
    });
    let cells = (0..SIDE * SIDE).map(|cell| (cell / SIDE, cell % SIDE));
    cells
        .map(|cell| if cell == goal { 0.0 } else { found.get(&cell).map_or(-1.0, |way| way.1 as f64 / UNIT) })
        .collect()
}

#[track_caller]
fn assert_close(printed: &[f64], expected: &[f64], flags: &str) {
    assert_eq!(printed.len(), expected.len(), "{flags}");
    assert!(printed.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-7), "{flags}: {printed:?} {expected:?}");
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

#[test]
fn fields_arrays_and_matrices_agree_with_dijkstra() {
    let shell = Shell::new();
    let points = [(0, 1), (4, 5), (8, 7), (7, 0)];
    shell.write("points", points.map(|(row, col)| format!("{row} {col}\n")).concat());
    let digits: Vec<u32> =
        (0..81).map(|cell| if cell * cell % 11 % 5 == 0 && cell % 3 == 0 { 0 } else { 1 + cell * 7 % 9 }).collect();
    let digits: Vec<u32> =
        (0..).zip(digits).map(|(cell, cost)| cost.max(points.contains(&(cell / SIDE, cell % SIDE)).into())).collect();
    let rows = digits.chunks(9).map(|row| row.iter().map(u32::to_string).collect::<String>() + "\n");
    shell.write("map", rows.collect::<String>());
    for (rules, diagonal, cuts_corners) in [
        ("four", None, false),
        ("king", Some(1.0), true),
        ("king --corners avoid", Some(1.0), false),
        ("octile", Some(2f64.sqrt()), false),
        ("octile --corners cut", Some(2f64.sqrt()), true),
    ] {
        let flags = format!("--cost cells --metric {rules}");
        let fields = points.map(|goal| field(&digits, goal, diagonal, cuts_corners));
        assert_close(&numbers(&shell.ok(&format!("fewest field map --to 4,5 {flags}"))), &fields[1], &flags);

        shell.ok(&format!("fewest field map map --to 4,5 --out two.npy {flags}"));
        let bytes = std::fs::read(shell.path("two.npy")).unwrap();
        let array = || npyz::NpyFile::new(&bytes[..]).unwrap();
        let whole = array().into_vec::<i32>().map(|values| values.into_iter().map(f64::from).collect());
        assert_eq!(array().shape(), [2, 9, 9]);
        assert_close(&whole.or_else(|_| array().into_vec::<f64>()).unwrap(), &fields[1].repeat(2), &flags);

        let matrix = points.map(|(row, col)| fields.each_ref().map(|field| field[(row * SIDE + col) as usize]));
        assert_close(
            &numbers(&shell.ok(&format!("fewest route map points --matrix {flags}"))),
            &matrix.concat(),
            &flags,
        );
    }
}

#[test]
fn check_takes_whatever_maze_prints_under_every_rule() {
    let shell = Shell::new();
    shell.ok("fewest generate maze --size 8x11 --ends random --walls 0.35 --count 50 --seed 2 > mazes");
    for rules in ["", "--metric king", "--metric octile", "--metric octile --corners cut --cost .=3"] {
        for fields in ["distance", "moves", "path", "distance,moves"] {
            let line = format!(
                "fewest maze mazes {rules} --print {fields} --unsolvable NO | fewest check maze mazes - {rules} --unsolvable NO"
            );
            assert_eq!(shell.ok(&line), "ok\n".repeat(50), "{line}");
        }
    }
}

#[test]
fn a_field_names_what_it_cannot_do() {
    Shell::new().refusals(&[
        ("field --out both.npy", "..\n..\n\n...\n...\n", "", "in:4:"),
        ("field --to 5,5", "..\n..\n", "", "outside"),
        ("maze --cost .=-2", "..\n..\n", "", "--cost"),
    ]);
}
