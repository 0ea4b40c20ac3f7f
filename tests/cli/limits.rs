//! Past a limit the refusal comes at once, and within 1 GB of address space.
#![cfg(target_os = "linux")]

use crate::shell::Shell;

#[test]
fn endless_and_huge_input_is_refused() {
    let shell = Shell::new();
    let mut png = Vec::new();
    png::Encoder::new(&mut png, 40_000, 40_000).write_header().unwrap().write_chunk(png::chunk::IDAT, &[]).unwrap();
    shell.write("huge.png", png);
    shell.write("bomb.zst", zstd::encode_all(&vec![b'0'; 1 << 24][..], 1).unwrap().repeat(1000));
    for (source, words) in [
        ("cat /dev/zero", "limit"),
        ("tr '\\0' '[' < /dev/zero", "limit"),
        ("tr '\\0' 1 < /dev/zero", "limit"),
        ("cat bomb.zst", "limit"),
        ("yes '[[[['", "<stdin>:"),
        ("yes words", "<stdin>:1:"),
    ] {
        for command in ["puzzle", "maze", "route data/maze.txt", "check puzzle data/puzzle.txt -"]
            .iter()
            .take(if words == "limit" { 4 } else { 3 })
        {
            shell.refuses(&format!("ulimit -v 1000000; {source} | timeout 60 fewest {command}"), words);
        }
    }
    shell.refuses("ulimit -v 1000000; fewest maze huge.png", "limit of 2^30 cells");
    shell.refuses("ulimit -v 1000000; echo 99999999999999999999999 2 | fewest maze", "limit of 2^30 cells");
    shell.refuses("ulimit -v 100000; echo 32768 32768 | fewest maze", "ends after 0 rows");
    shell.refuses("seq 0 288 | xargs | fewest puzzle", "limit of 16x16");
    shell.refuses("fewest generate maze --size 40000x40000", "limit");
}
