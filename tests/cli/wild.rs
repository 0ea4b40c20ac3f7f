//! Files as people have them: no believable wrong number, and advice that works.

use std::io::Write;

use crate::shell::Shell;

const SPACED: &str = "# # # # #\n# S # E #\n#   #   #\n#       #\n# # # # #\n";
const MOUSE: &str = "o---o---o\n| S | G |\no   o   o\n|       |\no---o---o\n";

#[test]
fn blank_columns_between_walls_are_no_way_through() {
    Shell::new().answers(&[("maze", SPACED, "6"), ("maze --floor ' '", SPACED, "8"), ("maze", MOUSE, "3")]);
    let wide = "# # # # # # #\n# S   #   E #\n#     #     #\n#           #\n# # # # # # #\n";
    Shell::new().answers(&[("maze", wide, "8"), ("maze --floor ' '", wide, "12")]);
}

#[test]
fn a_table_is_cut_where_its_writer_cut_it() {
    Shell::new().answers(&[
        ("puzzle --column a", "x,y,a,b\n(draft,:),123456708,123456078\n", "1"),
        ("puzzle --column a", "\"two\nlines\",a,b\n7,123456708,123456078\n", "1"),
        ("puzzle --column 2 --header names", "sep=,\nid,123456078\n7,123456708\n", "1"),
        ("puzzle --column a --append", "a,b,c\n123456708,1\n", "a,b,c,distance 123456708,1,,1"),
        ("puzzle --blank ''", "1,2,3,4,5,6,7,,8\n", "1"),
    ]);
}

#[test]
fn following_a_hint_gives_the_right_answer() {
    let shell = Shell::new();
    let indented = "  ###\n  S#\n  ###\n  E #\n";
    for (command, input, flag, value, expected) in [
        ("maze", "0 0 100\n0 100 0\n0 0 0\n", "--numbers", "", "4\n"),
        ("maze", "0 -1\n0 0\n", "--numbers", "", "2\n"),
        ("maze", indented, "--margin wall", "", "-1\n"),
        ("maze", indented, "--margin floor", "", "4\n"),
        ("maze", "S..E\nS.E.\n", "--nearest", "", "2\n"),
        ("maze", "{\"grid\": [[0,1],[0,0]]}\n", "--column", "grid", "2\n"),
        ("puzzle", "{\"state\": [1,2,3,4,5,6,7,0,8]}\n", "--column", "state", "1\n"),
        ("puzzle", "7 1 2 3 4 5 6 7 0 8\n", "--column 2-10", "", "1\n"),
        ("puzzle", "1 2 3 4 5 6 7 ? 8\n", "--blank", "'?'", "1\n"),
    ] {
        shell.write("in", input);
        assert_eq!(shell.refuses(&format!("fewest {command} in"), flag), "");
        assert_eq!(shell.ok(&format!("fewest {command} in {flag} {value} 2>&1")), expected, "{input}");
    }
    shell.write("latin.csv", b"id,\xe9tat\n7,123456708\n");
    shell.refuses("fewest puzzle latin.csv --column \u{e9}tat", "--column 2 --header names");
    assert_eq!(shell.ok("fewest puzzle latin.csv --column 2 --header names 2>&1"), "1\n");
}

#[test]
fn a_file_is_read_as_it_says() {
    Shell::new().answers(&[
        ("maze", "#.###\n#...#\n###.#\n", "4"),
        ("maze", "type octile\nheight 2\nwidth 2\nmap\n..\n..\n", "1.41421356"),
        ("maze --column m", "{\"width\": 3, \"height\": 2, \"m\": [0,1,0,0,0,0]}\n", "3"),
        ("maze", "[[false, true], [false, false]]\n", "2"),
        ("maze --numbers --floor 1 --wall 2", "1,2,1\n2147483649,1,1\n", "3"),
        ("maze", "| S | # |\n| . | E |\n", "2"),
        ("maze", "[\"S.E\", \"...\"]\n", "2"),
        ("maze --rooms hex", "D3\nD6\n", "2"),
        ("puzzle", "[\n \"123456708\",\n \"123456078\"\n]\n", "1 2"),
        ("puzzle --column 2-10", ",0,1,2,3,4,5,6,7,8\n0,1,2,3,4,5,6,7,0,8\n", "1"),
        ("puzzle --column a --goal g", "a,g\n123456708,123456078\n", "1"),
        ("puzzle --column a", "| id | a |\n| --- | --- |\n| 7 | 123456708 |\n", "1"),
    ]);
}

#[test]
fn two_readings_are_refused_and_the_flag_gives_each() {
    let shell = Shell::new();
    let keyed = "{\"m\": [[0,0],[0,0]], \"start\": [0,1], \"goal\": [1,1]}\n";
    for (command, input, flags, settled) in [
        ("maze --from 0,0 --to 0,2", "P2 3 2 255\n254 205 254\n254 0 254\n", "--threshold 250", "-1\n"),
        ("puzzle", "0,1,2,3,4,5,6,7,8\n1,2,3,4,5,6,7,0,8\n", "--header names", "1\n"),
        ("puzzle", "0;1;2;3;4;5;6;7;8\r\n1;2;3;4;5;6;7;0;8\r\n", "--header none", "22\n1\n"),
        ("puzzle", "Goal: 0 1 2 3 4 5 6 7 8\n102345678\n", "--header names --goal first", "1\n"),
        ("maze --column m", keyed, "--from start --to goal", "1\n"),
        ("maze --column m", keyed, "--ends corners", "2\n"),
        ("maze", "110\n011\n", "--wall 0 --floor 1", "3\n"),
        ("maze --column m", "{\"m\": [0,1,0,0,0,0]}\n", "--size 2x3", "3\n"),
        ("maze", "S*E\n#.#\n", "--floor '*.'", "2\n"),
    ] {
        shell.write("in", input);
        assert_eq!(shell.refuses(&format!("fewest {command} in"), flags.split(' ').next().unwrap()), "");
        assert_eq!(shell.ok(&format!("fewest {command} in {flags} 2> /dev/null")), settled, "{input}");
    }
    assert_eq!(shell.refuses("printf 'nan\\n123456708\\n' | fewest puzzle --invalid NA", "<stdin>:1"), "NA\n1\n");
}

#[test]
fn a_failed_run_leaves_files_as_they_were() {
    let shell = Shell::new();
    shell.write("old.png", "old");
    shell.refuses("printf 'S.E\\n\\nSE\\n' | fewest maze --image old.png", "{}");
    shell.refuses("echo 0 0 0 0 | fewest route data/maze.txt --index old.png", "index");
    assert_eq!(shell.ok("cat old.png"), "old");
    assert_eq!(shell.ok("ls -A | grep -c partial || true"), "0\n");
}

#[test]
fn a_run_that_a_signal_ends_leaves_no_file() {
    let shell = Shell::new();
    let ended = "(printf 'S.E\\n\\n'; sleep 2) | fewest field --out new.npy & \
        until ls -A | grep -q partial; do sleep 0.02; done; kill -TERM $!; wait";
    shell.run(ended);
    assert_eq!(shell.ok("ls -A | grep -c -e partial -e new.npy || true"), "0\n");
}

#[test]
fn large_records_take_memory_in_proportion() {
    // `-v` would also count the 64 MB of addresses that glibc reserves for a thread, in some runs.
    let shell = Shell::new();
    shell.write("flat", format!("{{\"m\": [{}0]}}\n", "0,".repeat(1400 * 1400 - 1)));
    assert_eq!(shell.ok("ulimit -d 150000; fewest maze --threads 1 --column m --size 1400x1400 flat"), "2798\n");
    shell.write("reply", format!("{{\"b\": \"123456708\", \"a\": \"{}r\"}}\n", "l r ".repeat(500_000)));
    let ran = shell.run("ulimit -d 150000; fewest check puzzle --threads 1 reply --column b --answer a --score");
    assert!(ran.out.starts_with("longer"), "{ran:?}");
}

#[test]
fn the_short_help_fits_a_screen() {
    let shell = Shell::new();
    for command in ["", "puzzle", "maze", "field", "route", "check maze", "generate maze", "compare puzzle"] {
        assert!(shell.ok(&format!("fewest {command} -h")).lines().count() <= 35, "{command}");
    }
}

#[test]
fn other_programs_files_are_refused_by_name() {
    let shell = Shell::new();
    let files: [(&[u8], &str); 3] =
        [(b"PAR1\x15\x04\x15", "Parquet"), (b"PK\x03\x04\x14\0\0\0", ".npz"), (b"\x80\x04\x95\x10\0", "pickle")];
    for (bytes, name) in files {
        shell.write("in", bytes);
        for command in ["puzzle", "maze"] {
            let ran = shell.run(&format!("fewest {command} in"));
            assert!(ran.code == 2 && ran.err.contains(name) && ran.err.contains("Python"), "{ran:?}");
        }
    }
    shell.refuses("(yes title | head -101; echo 123456708) | fewest puzzle", "100");
}

#[test]
fn json_that_is_cut_short_or_has_a_title_is_named() {
    Shell::new().refusals(&[
        ("puzzle --column a", "[\n {\n  \"a\": [\n   1,\n   2,\n", "", "the JSON cannot be read"),
        ("puzzle --column a", "# boards\n{\"a\": [1,2,3,4,5,6,7,0,8]}\n", "", "nothing above the first"),
        ("maze --column a", "# mazes\n{\"a\": [[0,0]]}\n", "", "nothing above the first"),
    ]);
}

#[test]
fn compressed_files_are_read_as_their_own_tools_read_them() {
    let shell = Shell::new();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(b"123456708\n").unwrap();
    shell.write("padded.gz", [gzip.finish().unwrap(), vec![0; 700]].concat());
    assert_eq!(shell.ok("fewest puzzle padded.gz 2>&1"), "1\n");

    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(30).unwrap();
    long.write_all(b"123456708\n").unwrap();
    long.flush().unwrap();
    shell.write("long.zst", long.finish().unwrap());
    shell.refuses("fewest puzzle long.zst", "--long");
}

#[test]
fn a_lost_row_splices_no_board() {
    let shell = Shell::new();
    shell.write("in", "1 2 3\n4 5 6\n7 0 8\n\n1 2 3\n7 8 0\n\n4 5 6\n1 2 3\n7 8 0\n");
    assert_eq!(shell.refuses("fewest puzzle --keep-going in", "in:"), "1\nerror\n-1\n");
}

#[test]
fn an_arrays_header_alone_allocates_nothing() {
    let shell = Shell::new();
    for (command, shape, words) in [
        ("puzzle", "(900000000000, 9)", "data"),
        ("maze", "(30000, 30000)", "data"),
        ("maze", "(40000, 40000)", "limit"),
    ] {
        for order in ["False", "True"] {
            let header = format!("{{'descr': '<i8', 'fortran_order': {order}, 'shape': {shape}, }}\n");
            shell.write("in", [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes()].concat());
            shell.refuses(&format!("ulimit -v 200000; fewest {command} --threads 1 in"), words);
        }
    }
}

#[test]
fn a_gif_frames_header_alone_allocates_nothing() {
    let shell = Shell::new();
    // A screen of 2x2, with a frame of 65535x65535.
    shell.write("in", b"GIF87a\x02\0\x02\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\xff\xff\xff\xff\0\x02\x02\x44\x01\0;");
    shell.refuses("ulimit -v 200000; fewest maze --threads 1 in", "ends before its last row");
}

#[test]
fn a_picture_of_a_maze_reads_back() {
    let shell = Shell::new();
    let expected = shell.ok("fewest generate maze --size 9x14 --ends random --distance 12-30 --seed 3 | fewest maze --moves --image maze.png");
    let picture = png::Decoder::new(std::io::Cursor::new(std::fs::read(shell.path("maze.png")).unwrap()));
    let side = picture.read_info().unwrap().info().width / 14;
    assert_eq!(shell.ok(&format!("fewest maze maze.png --cell {side} --marks --moves 2>&1")), expected);
}

#[test]
fn a_row_between_bars_does_not_make_a_table_markdown() {
    let shell = Shell::new();
    shell.write("in", "id,state\n|\n7,123046758\n");
    let ran = shell.run("fewest puzzle in --column state --append --keep-going");
    assert!(ran.out.starts_with("id,state,distance\n") && ran.out.ends_with("7,123046758,3\n"), "{ran:?}");
}
