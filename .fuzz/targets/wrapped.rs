#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    fewest::run::fuzzing::fuzz_wrapped(data);
});
