//! The values that flags take.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::run::{Header, Input};
pub use crate::typed::*;

pub fn input(path: &Path) -> Input {
    if path == Path::new("-") { Input::stdin() } else { Input::file(path) }
}

pub fn inputs(paths: &[PathBuf]) -> Vec<Input> {
    if paths.is_empty() { vec![Input::stdin()] } else { paths.iter().map(|path| input(path)).collect() }
}

/// One of `words`, which the library reads.
pub fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = crate::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|text| text.parse::<T>())
}

pub fn header() -> impl TypedValueParser<Value = Header> {
    one_of(&["none", "names", "count", "size"])
}

pub fn distances(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    least
        .parse()
        .and_then(|least| Ok(least..=most.parse()?))
        .map_err(|_| "a distance is a number or a range, such as 20 or 20-25")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|&seconds: &f64| seconds >= 0.0)
        .ok_or("a time limit is a number of seconds, or 0 for none")?;
    // A limit that rounds to nothing must not turn into none.
    let least = Duration::from_nanos((seconds > 0.0).into());
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).max(least))
}

/// `512M`, `2G` and the like, in powers of 1024.
pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let text = text.strip_suffix("IB").or_else(|| text.strip_suffix('B')).unwrap_or(&text);
    let (number, power) = (1..)
        .zip("KMGT".chars())
        .find_map(|(power, unit)| Some((text.strip_suffix(unit)?, power)))
        .unwrap_or((text, 0));
    let number = number
        .parse()
        .ok()
        .filter(|&number: &f64| number >= 0.0)
        .ok_or("a size is a number with K, M, G or T, such as 512M")?;
    Ok((number * 1024f64.powi(power)) as u64)
}
