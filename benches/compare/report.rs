//! The tables and the chart.

use std::fmt::Write;

/// One workload against one rival. Times are in seconds.
pub struct Row {
    pub workload: String,
    pub all: f64,
    pub one: f64,
    pub rival: String,
    pub rival_time: f64,
}

/// To three figures, with commas between thousands.
pub fn figure(value: f64) -> String {
    let decimals = 2.0 - value.log10().floor();
    if decimals >= 0.0 {
        return format!("{value:.*}", decimals.min(9.0) as usize);
    }
    let unit = 10f64.powf(-decimals);
    let mut digits = format!("{:.0}", (value / unit).round() * unit);
    for place in (1..digits.len() - 2).rev().step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

pub fn time(seconds: f64) -> String {
    match seconds {
        ..1.0 => format!("{} ms", figure(seconds * 1e3)),
        ..3600.0 => format!("{} s", figure(seconds)),
        _ => format!("{} h", figure(seconds / 3600.0)),
    }
}

fn ratio(value: f64) -> String {
    if value < 0.1 { format!("1/{}", figure(1.0 / value).trim_end_matches(".0")) } else { format!("{value:.2}") }
}

pub fn print_machine() {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split(':').nth(1))
        .unwrap_or(std::env::consts::ARCH);
    println!("Processor: {}. Threads: {}.", model.trim(), std::thread::available_parallelism().map_or(1, usize::from));
}

pub fn print_heading(title: &str) {
    println!(
        "\n### {title}\n\n| workload | fewest | on 1 thread | rival | its time | ratio |\n| --- | ---: | ---: | --- | ---: | ---: |"
    );
}

impl Row {
    pub fn print(&self, above: Option<&Self>) {
        let share = self.all / self.rival_time;
        let ours = match above {
            Some(above) if above.workload == self.workload => " | |".into(),
            _ => format!(" {} | {} | {}", self.workload, time(self.all), time(self.one)),
        };
        println!("|{ours} | {} | {} | {} |", self.rival, time(self.rival_time), ratio(share));
    }
}

/// A bar for each workload's first rival, unless that is `fewest` itself: how many times faster `fewest` is.
pub fn chart(rows: &[Row]) -> String {
    const ZERO: f64 = 660.0;
    const DECADE: f64 = 95.0;
    let rows: Vec<&Row> = rows
        .chunk_by(|one, other| one.workload == other.workload)
        .map(|rows| &rows[0])
        .filter(|row| !row.rival.contains("fewest"))
        .collect();
    let height = 22 * rows.len() + 60;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"940\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"940\" height=\"{height}\" fill=\"#fff\"/>\n"
    );
    svg += "<text x=\"10\" y=\"20\" font-size=\"14\" font-weight=\"bold\">The rival's time divided by fewest's (log scale; left of 1, fewest is slower)</text>\n";
    for power in 0..3 {
        let x = ZERO + DECADE * f64::from(power);
        let _ = writeln!(
            svg,
            "<path d=\"M{x} 32V{}\" stroke=\"#ccc\"/><text x=\"{x}\" y=\"{}\" text-anchor=\"middle\">{}</text>",
            height - 22,
            height - 8,
            10u32.pow(power)
        );
    }
    for (place, row) in rows.iter().enumerate() {
        let y = 36 + 22 * place;
        let gain = row.rival_time / row.all;
        let end = ZERO + DECADE * gain.log10();
        let colour = if gain < 1.0 { "#c82d3c" } else { "#008c64" };
        let label = format!("{}, against {}", row.workload, row.rival)
            .replace('`', "")
            .replace('&', "&amp;")
            .replace('<', "&lt;");
        let _ = writeln!(svg, "<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{label}</text>", ZERO - 150.0, y + 12);
        let _ = writeln!(
            svg,
            "<rect x=\"{:.0}\" y=\"{y}\" width=\"{:.0}\" height=\"16\" fill=\"{colour}\"/>",
            end.min(ZERO),
            (end - ZERO).abs().max(1.0)
        );
        let _ = writeln!(svg, "<text x=\"{:.0}\" y=\"{}\">{}</text>", end.max(ZERO) + 5.0, y + 12, figure(gain));
    }
    svg + "</svg>\n"
}
