//! Patterns, and a search with whatever is read.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sprig_fuzz::checks::pattern(bytes);
});
