//! The readers of Markdown, CSV and JSON Lines.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sprig_fuzz::checks::documents(bytes);
});
