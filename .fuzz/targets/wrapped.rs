#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    fewest::run::differential::fuzz_wrapped(data);
});
