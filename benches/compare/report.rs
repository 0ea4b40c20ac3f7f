//! The tables.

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
