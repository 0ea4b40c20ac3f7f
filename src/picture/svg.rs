//! A scene as SVG.

use std::io::{self, Write};

use super::scene::{Colour, Label, Rectangle, Scene, colour};

fn hex(place: Colour) -> String {
    hex_at(place as u8)
}

fn hex_at(place: u8) -> String {
    let [red, green, blue] = colour(place.into());
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(super) fn write(scene: &Scene, out: &mut dyn Write) -> io::Result<()> {
    let Scene { width, height, .. } = scene;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" shape-rendering="crispEdges">"#
    )?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, hex(Colour::Paper))?;
    if let Some((blocks, side)) = &scene.walls {
        let grid = blocks.grid();
        writeln!(out, r#"<g transform="scale({side})" fill="{}">"#, hex(Colour::Ink))?;
        for row in 0..grid.rows() {
            write!(out, r#"<path d=""#)?;
            let mut first = 0;
            for col in (0..=grid.cols()).filter(|&col| col == grid.cols() || grid.is_open((row, col))) {
                if first < col {
                    write!(out, "M{first} {row}H{col}v1H{first}z")?;
                }
                first = col + 1;
            }
            writeln!(out, r#""/>"#)?;
        }
        for (row, places) in scene.floor.chunks(grid.cols()).enumerate() {
            let mut col = 0;
            for run in places.chunk_by(|a, b| a == b) {
                if run[0] != Colour::Paper as u8 {
                    writeln!(
                        out,
                        r#"<rect x="{col}" y="{row}" width="{}" height="1" fill="{}"/>"#,
                        run.len(),
                        hex_at(run[0])
                    )?;
                }
                col += run.len();
            }
        }
        writeln!(out, "</g>")?;
    }
    for &Rectangle { left, top, width, height, colour } in &scene.rectangles {
        writeln!(out, r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{}"/>"#, hex(colour))?;
    }
    writeln!(out, r#"<g font-family="sans-serif" text-anchor="middle" fill="{}">"#, hex(Colour::Ink))?;
    for Label { x, y, text, dot } in &scene.labels {
        writeln!(out, r#"<text x="{x}" y="{}" font-size="{}">{text}</text>"#, y + 3 * dot, 8 * dot)?;
    }
    writeln!(out, "</g>\n</svg>")
}
