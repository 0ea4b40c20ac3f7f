#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    fewest_core::puzzle::fuzz_table(data);
});
