//! The settings that messages name, besides those of the core. Each front end spells them its own way.

use fewest_core::internal::Setting;

pub const APPEND: Setting = Setting::named("append");
pub const APPROXIMATE: Setting = Setting::named("approximate");
pub const BLANK: Setting = Setting::named("blank");
pub const CELL: Setting = Setting::named("cell");
pub const COST: Setting = Setting::named("cost");
pub const DELIMITER: Setting = Setting::named("delimiter");
pub const DRAW: Setting = Setting::named("draw");
pub const EFFORT: Setting = Setting::named("effort");
pub const ENDS: Setting = Setting::named("ends");
pub const FLOOR: Setting = Setting::named("floor");
pub const FROM: Setting = Setting::named("from");
pub const GOAL_SYMBOL: Setting = Setting::named("goal-symbol");
pub const HEADER: Setting = Setting::named("header");
pub const IMAGE: Setting = Setting::named("image");
pub const JSON: Setting = Setting::named("json");
pub const KEEP_GOING: Setting = Setting::named("keep-going");
pub const MARGIN: Setting = Setting::named("margin");
pub const MARKS: Setting = Setting::named("marks");
pub const MATRIX: Setting = Setting::named("matrix");
pub const NEAREST: Setting = Setting::named("nearest");
pub const NUMBERS: Setting = Setting::named("numbers");
pub const ORIGIN: Setting = Setting::named("origin");
pub const OUT: Setting = Setting::named("out");
pub const PAIRS: Setting = Setting::named("pairs");
pub const START_SYMBOL: Setting = Setting::named("start-symbol");
pub const STYLE: Setting = Setting::named("style");
pub const THRESHOLD: Setting = Setting::named("threshold");
pub const TO: Setting = Setting::named("to");
pub const UNSOLVABLE_SHARE: Setting = Setting::named("unsolvable-share");
pub const WALL: Setting = Setting::named("wall");
