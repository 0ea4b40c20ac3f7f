//! No file of the user's is lost, and what is written wrongly gets no believable answer.

use crate::shell::Shell;

#[test]
fn an_input_is_never_the_output() {
    let shell = Shell::new();
    shell.ok("fewest maze data/maze.txt --image m.png; fewest field data/maze.txt --out m.npy");
    shell.ok("ln -s m.png soft.png; ln m.png hard.png; cat m.png m.npy > before");
    for line in [
        "maze m.png --image m.png",
        "maze data/maze.txt m.png --image soft.png",
        "maze --image hard.png < m.png",
        "route m.png --image ./m.png",
        "field m.npy --out m.npy",
    ] {
        assert_eq!(shell.refuses(&format!("fewest {line}"), "would overwrite the input"), "");
    }
    shell.ok("cat m.png m.npy | cmp - before");
}

#[test]
fn an_output_is_replaced_only_on_success() {
    let shell = Shell::new();
    shell
        .ok("mkdir out; fewest field data/maze.txt --out out/good.npy; chmod 600 out/good.npy; cp out/good.npy before");
    shell.write("mixed", "..\n\n...\n");
    shell.refuses("fewest field typo.txt --out out/good.npy", "typo.txt");
    shell.refuses("fewest field mixed --out out/good.npy", "mixed:3:");
    shell.refuses("fewest field typo.txt --out out/new.npy", "typo.txt");
    assert_eq!(shell.ok("cmp before out/good.npy; ls -A out"), "good.npy\n");

    shell.ok("ln -s out/good.npy link.npy; echo .. | fewest field --out link.npy; test -L link.npy");
    assert!(shell.ok("ls -l out/good.npy").starts_with("-rw------- "));
    assert_eq!(shell.ok("wc -c < out/good.npy").trim(), "136");
    shell.ok("mkfifo pipe.npy; fewest field data/maze.txt --out pipe.npy & cmp pipe.npy before && test -p pipe.npy");
}

#[test]
fn a_class_may_have_more_files_than_descriptors() {
    let shell = Shell::new();
    for student in 0..300 {
        shell.write(&format!("student-{student}"), "19\n");
    }
    let grades = shell.ok("ulimit -n 40; fewest check puzzle data/puzzle.txt student-*");
    assert_eq!(grades.matches("\t1\t1\n").count(), 300);
}

#[test]
fn a_header_of_numbers_gets_a_note_that_works() {
    let shell = Shell::new();
    shell.write("grid", "0,1,2\n0,0,0\n0,0,0\n");
    shell.write("plain", "0000\n0110\n0000\n0000\n");
    shell.write("headed", "0,1,2,3\n0,0,0,0\n0,1,1,0\n0,0,0,0\n0,0,0,0\n");
    shell.write("queries", "0,1,2,3\n0,1,2,1\n");
    for (line, answers) in
        [("maze grid --numbers", "3\n"), ("route plain queries", "4\n"), ("route headed queries --numbers", "4\n")]
    {
        assert!(shell.run(&format!("fewest {line}")).err.contains("--header names"), "{line}");
        assert_eq!(shell.ok(&format!("fewest {line} --header names 2>&1")), answers);
    }
    assert_eq!(shell.ok("echo 0 1 2 1 | fewest route headed --header names"), "4\n");
}

#[test]
fn a_missing_value_keeps_its_row() {
    let shell = Shell::new();
    for (flags, text) in [
        ("--column b", "b\n\"\"\n234150768\n\"\"\n123046758\n"),
        ("--column 1", "\"\"\r\n234150768\r\n\"\"\r\n123046758\r\n"),
        ("", "b\n\"\"\n234150768\n\"\"\n123046758\n"),
    ] {
        shell.write("in", text);
        assert_eq!(
            shell.refuses(&format!("fewest puzzle in --keep-going {flags}"), "missing"),
            "error\n19\nerror\n3\n"
        );
    }
}

#[test]
fn odd_arrays_and_pictures_are_read_rightly_or_refused() {
    let shell = Shell::new();
    let header = format!("{:117}\n", "{'descr': '|b1', 'fortran_order': False, 'shape': (2, 3), }");
    shell.write("true.npy", [&b"\x93NUMPY\x01\x00\x76\x00"[..], header.as_bytes(), &[255; 6]].concat());
    assert_eq!(shell.ok("fewest maze true.npy --cost cells"), "3\n");
    shell.answers(&[
        ("maze --ends corners", "P2 \n2 1\n1\n1 1\n", "1"),
        ("maze --ends corners", "P5\t2 1 127\n~~", "1"),
    ]);
    shell.refusals(&[("maze --ends corners", "P2 2 1 1 1 1\nP2 3 1 1 1 1 1\n", "", "more after the picture")]);
}

#[test]
fn counts_are_read_and_a_distance_after_the_moves_still_is() {
    let shell = Shell::new();
    shell.write("open", "0000\n0000\n0000\n0000\n");
    for (answer, verdict) in [
        ("down 3, right 3", "ok"),
        ("R3D3", "ok"),
        ("6\tD3 → → →", "ok"),
        ("d d d r r r 6", "ok"),
        ("dddrrr 5", "wrong"),
        ("right 3", "unfinished\tthe goal is not reached after 3 moves"),
        ("R99999999999999 L", "illegal\tmove 4 (r)"),
    ] {
        shell.write("answer", answer);
        let ran = shell.run("fewest check maze open answer");
        assert!(ran.out.starts_with(verdict), "{answer}: {ran:?}");
    }
}

#[test]
fn a_matrix_keeps_going_and_the_engine_is_named() {
    let shell = Shell::new();
    shell.write("points", "0 0\n9 9\n2 0\n");
    let matrix = shell.refuses("fewest route data/maze.txt points --matrix --keep-going", "points:2:");
    assert_eq!(matrix, "0\terror\t2\nerror\terror\terror\n2\terror\t0\n");
    shell.write("thin", "+-+-+\n|S E|\n+-+-+\n");
    let stats = shell.run("fewest maze thin --stats").err;
    assert!(stats.contains("Dijkstra") && !stats.contains("bit-parallel"), "{stats}");
    let stats = shell.run("fewest puzzle data/puzzle.txt --stats --threads 60000").err;
    assert!(
        stats.contains(&format!(" {} threads", 8 * std::thread::available_parallelism().unwrap().get())),
        "{stats}"
    );
}
