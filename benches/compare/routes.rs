//! Many routes on one map.

use std::time::Instant;

use crate::measure::{Bench, Program, Random, assert_agree, first_lines};
use crate::report::print_heading;
use crate::rivals::routes::{Map, contraction_hierarchy};

const QUERIES: usize = 1_000_000;
const SAMPLE: usize = 10_000;
const EDITED_QUERIES: usize = 200;

fn queries(map: &Map, count: usize) -> String {
    let mut random = Random(1);
    let open = map.open_cells();
    let mut cell = |_: usize| open[random.below(open.len())];
    (0..count)
        .map(|_| std::array::from_fn(&mut cell))
        .map(|[from, to]| format!("{} {} {} {}\n", from.0, from.1, to.0, to.1))
        .collect()
}

/// Races on the first `count` of `queries`, against a search for each of the first `sample`.
fn against_search(bench: &mut Bench, workload: &str, queries: &str, [count, sample]: [usize; 2]) {
    bench.write("queries", first_lines(queries, count));
    bench.write("sample", first_lines(queries, sample));
    let fewest = Program::fewest("route map queries --metric four");
    let rival = Program::rival("route-bfs", "map").reading("sample");
    assert_agree(&bench.output(&fewest), &bench.output(&rival), "a search for each");
    bench.race(
        workload,
        &fewest,
        &[(
            if count == sample { "a tuned BFS for each" } else { "a tuned BFS for each, scaled" },
            rival,
            (count / sample) as f64,
        )],
    );
}

/// The million queries with eight neighbours, against the same with four.
fn octile(bench: &mut Bench, name: &str, four: Program) {
    let octile = Program::fewest("route map queries --metric octile");
    let queries = std::fs::read_to_string(bench.path("queries")).expect("the queries were written");
    bench.write("sample", first_lines(&queries, 50));
    assert_agree(
        &bench.output(&octile),
        &bench.output(&Program::fewest("route map sample --metric octile --memory 0")),
        "a search for each",
    );
    bench.race(&format!("1M octile queries on {name}"), &octile, &[("fewest with four neighbours", four, 1.0)]);
}

/// A Moving AI scenario, held to its published lengths, against the million with four neighbours.
fn scenario(bench: &mut Bench, name: &str, rows: &str, four: Program) {
    bench.write("scenario", rows);
    let octile = Program::fewest("route map scenario --metric octile");
    let length = |text: &str| text.parse::<f64>().expect("a length");
    let published: Vec<f64> = rows.lines().filter_map(|row| row.split_whitespace().nth(8)).map(length).collect();
    let ours: Vec<f64> = bench.output(&octile).lines().map(length).collect();
    assert_eq!(ours.len(), published.len());
    assert!(ours.iter().zip(published).all(|(ours, published)| (ours - published).abs() <= 1e-5 * ours));
    bench.race(&format!("the octile scenario of {name}"), &octile, &[("fewest on the million", four, 1.0)]);

    let searched = Program::fewest("route map scenario --metric octile --memory 0");
    assert_eq!(bench.output(&searched), bench.output(&octile));
    bench.race(&format!("the scenario of {name}, `--memory 0`"), &searched, &[("fewest by default", octile, 1.0)]);
}

/// Far octile queries, each after a wall has come and gone, against the same queries on a map that stays.
fn changing(bench: &mut Bench, name: &str, queries: &str) {
    let queries = first_lines(queries, EDITED_QUERIES);
    let edited = |query: &str| {
        let start = Vec::from_iter(query.split(' ').take(2)).join(" ");
        format!("wall {start}\nfloor {start}\n{query}\n")
    };
    bench.write("edited", queries.lines().map(edited).collect::<String>());
    bench.write("sample", queries);
    let changed = Program::fewest("route map edited --metric octile");
    let still = Program::fewest("route map sample --metric octile --memory 0");
    assert_eq!(bench.output(&changed), bench.output(&still));
    let workload = format!("{EDITED_QUERIES} octile trips between edits of {name}");
    bench.race(&workload, &changed, &[("fewest with no edits and no index", still, 1.0)]);
}

pub fn run(bench: &mut Bench) {
    print_heading("Routes");
    let read = |path: &std::path::PathBuf| {
        (
            format!("`{}`", path.file_stem().unwrap_or_default().display()),
            std::fs::read_to_string(path).expect("the map can be read"),
            std::fs::read_to_string(path.with_extension("map.scen")).ok(),
        )
    };
    let mut maps: Vec<(String, String, Option<String>)> = bench.maps.iter().map(read).collect();
    if maps.is_empty() {
        maps.push(("a perfect 511x511 maze".into(), bench.generate("map", "maze --size 511x511 --perfect"), None));
        maps.push(("a random 512x512 map".into(), bench.generate("map", "maze --size 512x512"), None));
    }
    for (name, text, rows) in maps {
        bench.write("map", &text);
        let map = Map::parse(&text);
        let queries = queries(&map, QUERIES);
        bench.write("queries", &queries);
        let fewest = Program::fewest("route map queries --metric four");
        let began = Instant::now();
        let mut solve = contraction_hierarchy(&map);
        let prepared = began.elapsed().as_secs_f64();
        let began = Instant::now();
        let answers = solve(first_lines(&queries, SAMPLE));
        let time = prepared + began.elapsed().as_secs_f64() * (QUERIES / SAMPLE) as f64;
        assert_agree(&bench.output(&fewest), &answers, "fast_paths");
        let ours = bench.times(&[&fewest, &fewest.on_one_thread()]);
        bench.record(&format!("1M queries on {name}"), [ours[0], ours[1]], "`fast_paths`, scaled", time);
        octile(bench, &name, fewest.clone());
        if let Some(rows) = rows {
            scenario(bench, &name, &rows, fewest);
        }
        changing(bench, &name, &queries);
        against_search(bench, &format!("10 queries on {name}"), &queries, [10, 10]);
    }
    let map = Map::parse(&bench.generate("map", "maze --size 4000x4000"));
    against_search(bench, "1,000 queries on a random 4000x4000 map", &queries(&map, 1000), [1000, 20]);
}
