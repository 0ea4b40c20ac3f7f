//! The result of a comparison, as a Markdown table or as JSON Lines.

use serde_json::Value;

use super::process::Ending;
use super::solver::Solver;
use crate::Verdict;
use crate::run::Summary;

pub struct Row<'a> {
    solver: &'a Solver,
    records: u64,
    ok: u64,
    status: &'static str,
    /// Only a solver that is ok has a time, and a ratio to that of the first.
    seconds: Option<f64>,
    ratio: Option<f64>,
}

impl Row<'_> {
    pub fn is_ok(&self) -> bool {
        self.status == "ok"
    }
}

/// `summary` has a grade for each output of each solver, in order.
pub fn rows<'a>(solvers: &'a [Solver], summary: &Summary) -> Vec<Row<'a>> {
    let mut grades = summary.grades.iter();
    let mut rows: Vec<Row> = Vec::new();
    for solver in solvers {
        // A solver whose output varies is as good as its worst run.
        let runs = grades.by_ref().take(solver.outputs.len());
        let worst = runs.map(|grade| (grade.count(Verdict::Ok), grade.count(Verdict::Extra) == 0)).min();
        let (ok, has_no_more) = worst.unwrap_or_default();
        let status = match solver.ending {
            Ending::TimedOut => "timeout",
            Ending::Failed => "crashed",
            Ending::Exited if ok == summary.records && has_no_more => "ok",
            Ending::Exited | Ending::Flooded => "wrong",
        };
        let seconds = (status == "ok").then(|| solver.median_seconds());
        let own = rows.first().map_or(seconds, |first| first.seconds);
        let ratio = seconds.zip(own).map(|(seconds, own)| if own > 0.0 { seconds / own } else { 1.0 });
        rows.push(Row { solver, records: summary.records, ok, status, seconds, ratio });
    }
    rows
}

pub fn json(rows: &[Row]) -> String {
    let mut text = String::new();
    for Row { solver, records, ok, status, seconds, ratio } in rows {
        let command = Value::from(solver.name.as_str());
        let seconds = Value::from(*seconds);
        let ratio = Value::from(*ratio);
        text += &format!(r#"{{"command":{command},"records":{records},"ok":{ok},"seconds":{seconds},"#);
        text += &format!(r#""ratio":{ratio},"peak_bytes":{},"status":"{status}"}}"#, solver.peak_bytes);
        text.push('\n');
    }
    text
}

pub fn markdown(rows: &[Row]) -> String {
    let mut text = String::from("| command | right | time | ratio | peak memory | status |\n");
    text += "| --- | ---: | ---: | ---: | ---: | --- |\n";
    for Row { solver, records, ok, status, seconds, ratio } in rows {
        let command = as_markdown(&solver.name);
        let time = match *seconds {
            None => "-".into(),
            Some(seconds) if seconds < 1.0 => format!("{:.1} ms", seconds * 1e3),
            Some(seconds) => format!("{seconds:.2} s"),
        };
        let ratio = ratio.map_or("-".into(), |ratio| format!("{ratio:.2}"));
        let megabytes = solver.peak_bytes as f64 / 1e6;
        text += &format!("| {command} | {ok}/{records} | {time} | {ratio} | {megabytes:.1} MB | {status} |\n");
    }
    text
}

fn as_markdown(text: &str) -> String {
    let mut escaped = Vec::new();
    crate::format::answers::push_for_markdown(text, &mut escaped);
    String::from_utf8_lossy(&escaped).into()
}
