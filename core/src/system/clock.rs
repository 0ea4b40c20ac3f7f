//! The time since some fixed moment.

use std::time::Duration;

/// The time since the first call.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub fn now() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}

/// Bare WebAssembly has no clock but one that its host lends. Without it no time limit is reached.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub static HOST: std::sync::OnceLock<fn() -> Duration> = std::sync::OnceLock::new();

/// The time by the host's clock.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub fn now() -> Duration {
    HOST.get().map_or(Duration::ZERO, |now| now())
}
