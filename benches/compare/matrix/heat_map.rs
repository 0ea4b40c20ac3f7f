//! The matrix as a picture.

use std::fmt::Write;

use super::{Timed, cells};

const LEFT: usize = 100;
const TOP: usize = 100;
const WIDTH: usize = 46;
const HEIGHT: usize = 19;
/// The colour of a time up to so many times that of `wc -l`.
const SHADES: [(f64, &str); 6] =
    [(1.5, "#f7fcf0"), (3.0, "#fff3b8"), (8.0, "#fed976"), (25.0, "#fdab4c"), (80.0, "#fc8050"), (f64::MAX, "#ec5a5a")];

pub fn draw(timed: &[Timed]) -> String {
    let rows = cells::rows();
    let columns = cells::columns();
    let width = LEFT + WIDTH * columns.len() + 30;
    let height = TOP + HEIGHT * rows.len() + 10;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="11">
<rect width="{width}" height="{height}" fill="#fff"/>
<text x="10" y="20" font-size="14" font-weight="bold">The time of fewest divided by that of wc -l on the same file</text>
"##
    );
    for (place, column) in columns.iter().enumerate() {
        let x = LEFT + WIDTH * place + WIDTH / 2;
        let _ = writeln!(svg, r#"<text transform="translate({x} {}) rotate(-45)">{}</text>"#, TOP - 6, column.name());
    }
    for (line, row) in rows.iter().enumerate() {
        let y = TOP + HEIGHT * line;
        let _ = writeln!(svg, r#"<text x="{}" y="{}" text-anchor="end">{}</text>"#, LEFT - 6, y + 13, row.name());
        for (place, column) in columns.iter().enumerate() {
            let Some(cell) = timed.iter().find(|timed| timed.row == *row && timed.column == *column) else { continue };
            let ratio = cell.over_reading;
            let x = LEFT + WIDTH * place;
            let shade = SHADES.iter().find(|(most, _)| ratio <= *most).map_or("", |(_, shade)| shade);
            let decimals = usize::from(ratio < 10.0);
            let _ =
                write!(svg, r#"<rect x="{x}" y="{y}" width="{}" height="{}" fill="{shade}"/>"#, WIDTH - 1, HEIGHT - 1);
            let _ = write!(
                svg,
                r#"<text x="{}" y="{}" text-anchor="end">{ratio:.decimals$}</text>"#,
                x + WIDTH - 6,
                y + 13
            );
        }
        svg.push('\n');
    }
    svg + "</svg>\n"
}
