//! Kernels on plain bytes, each in AVX2 with a portable twin that gives the same result. The
//! board kernel has a third twin in AVX-512.
//!
//! A kernel takes regular input or declines it. It never reports an error: what it declines goes
//! to the general reader.
#![allow(unsafe_code)]

pub(crate) mod boards;
pub(crate) mod rows;
pub(crate) mod small_maze;
pub(crate) mod squeeze;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::LazyLock;

/// Which twin runs. Holding one is the proof that the processor has the features it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cpu {
    avx2: bool,
    avx512: bool,
}

impl Cpu {
    pub const PORTABLE: Self = Self { avx2: false, avx512: false };

    pub fn detect() -> Self {
        static CPU: LazyLock<Cpu> = LazyLock::new(|| {
            let forced = std::env::var_os("FEWEST_PORTABLE").is_some_and(|value| !value.is_empty() && value != "0");
            if forced { Cpu::PORTABLE } else { Cpu { avx2: has_avx2(), avx512: has_avx2() && has_avx512() } }
        });
        *CPU
    }

    pub fn name(self) -> &'static str {
        match (self.avx2, self.avx512) {
            (true, true) => "AVX2 and AVX-512",
            (true, false) => "AVX2",
            (false, _) => "portable",
        }
    }

    /// Runs ordinary code compiled for the newer instructions. `work` must be inlined to gain.
    #[inline]
    pub fn tuned<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn call<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: `avx2` is set only where these features were detected.
            return unsafe { call(work) };
        }
        work()
    }
}

fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

fn has_avx512() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512bitalg");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Asks for `items[index]` to be brought into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}
