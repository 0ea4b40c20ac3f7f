//! Pictures in and out.

use std::fs::File;
use std::io::BufReader;

use png::{BitDepth, ColorType};

use crate::shell::Shell;

const MAZE: [&str; 5] = ["#.###", "#...#", "###.#", "#...#", "#.###"];

fn drawn(rows: &[&str], colour: ColorType, depth: BitDepth, [wall, floor]: [&[u8]; 2]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, rows[0].len() as u32, rows.len() as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[250, 250, 250, 0, 0, 20][..]);
    }
    let pixels: Vec<u8> =
        rows.concat().bytes().flat_map(|cell| if cell == b'#' { wall } else { floor }).copied().collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

#[test]
fn a_png_is_a_maze_in_any_colour_type() {
    let shell = Shell::new();
    for (colour, depth, pixels) in [
        (ColorType::Grayscale, BitDepth::Eight, [&[40][..], &[245]]),
        (ColorType::Grayscale, BitDepth::Sixteen, [&[0, 255][..], &[255, 0]]),
        (ColorType::Indexed, BitDepth::Eight, [&[1][..], &[0]]),
        (ColorType::Rgb, BitDepth::Eight, [&[0, 0, 20][..], &[255, 255, 245]]),
        (ColorType::Rgba, BitDepth::Eight, [&[0, 0, 0, 255][..], &[0, 0, 0, 0]]),
    ] {
        shell.write("maze.png", drawn(&MAZE, colour, depth, pixels));
        assert_eq!(shell.ok("fewest maze --moves < maze.png"), "8\tdrrddlld\n");
    }
    assert_eq!(shell.ok("echo 1 1 3 1 | fewest route maze.png"), "6\n");
    shell.refuses("head -c 60 maze.png | fewest maze", "PNG");
    shell.refuses("fewest puzzle maze.png", "PNG");
    shell.write("open.png", drawn(&["...", ".#."], ColorType::Grayscale, BitDepth::Eight, [&[0], &[255]]));
    shell.refuses("fewest maze open.png", "no start and goal");
    assert_eq!(shell.ok("fewest maze open.png --from 1,0 --to 1,2"), "4\n");
    shell.write("interlaced.png", include_bytes!("interlaced.png"));
    assert_eq!(shell.ok("fewest maze --moves interlaced.png"), "8\tdrrddlld\n");
}

#[test]
fn an_image_shows_the_walls_the_ends_and_the_path() {
    let shell = Shell::new();
    assert_eq!(shell.ok("printf 'S#.\\n..E\\n' | fewest maze --image maze.png"), "3\n");
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(shell.path("maze.png")).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let side = width / 3;
    let centres: Vec<u8> =
        (0..6).map(|cell| pixels[(cell / 3 * side + side / 2) * width + cell % 3 * side + side / 2]).collect();
    // The palette is paper, ink, tile, mark, start, goal.
    assert_eq!(centres, [4, 1, 0, 3, 3, 5]);

    let svg = shell.ok("fewest puzzle --board 123x46758 --image boards.svg > /dev/null; cat boards.svg");
    assert_eq!((svg.matches(">8</text>").count(), svg.matches("#f5a623").count()), (4, 3));
    shell.ok("fewest generate puzzle --size 16x16 --distance 9 --seed 1 | fewest puzzle --image boards.png");
    shell.refuses("fewest maze data/marked.txt --image two.svg", "one record");
    shell.refuses("fewest maze data/maze.txt --image maze.bmp", ".svg, .png or .gif");
    shell.refuses("fewest maze data/maze.txt --image absent/maze.svg", "absent/maze.svg");
}

#[test]
fn a_drawing_has_colour_only_where_it_is_wanted() {
    let shell = Shell::new();
    let draw = |variables: &str| shell.ok(&format!("printf 'S#.\\n..E\\n' | {variables} fewest maze --draw"));
    assert_eq!(draw(""), "3\nS#.\n>>E\n\n");
    assert!(draw("CLICOLOR_FORCE=1").contains("\x1b["));
    assert_eq!(draw("CLICOLOR_FORCE=1 NO_COLOR=1"), draw(""));
}
