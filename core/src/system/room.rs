//! How much memory and disk is free. Without the feature `large-tables` that is not known.

use std::path::Path;

/// Within a container's limit, if there is one.
#[cfg(feature = "large-tables")]
pub fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // The container's own figure for what is free counts the page cache as used.
    let allowed = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(allowed))
}

/// On the disk that has, or would have, this folder.
#[cfg(feature = "large-tables")]
pub fn free_disk(folder: &Path) -> Option<u64> {
    std::path::absolute(folder).ok()?.ancestors().find_map(|folder| fs4::available_space(folder).ok())
}

#[cfg(not(feature = "large-tables"))]
pub fn free_memory() -> Option<u64> {
    None
}

#[cfg(not(feature = "large-tables"))]
pub fn free_disk(_folder: &Path) -> Option<u64> {
    None
}
