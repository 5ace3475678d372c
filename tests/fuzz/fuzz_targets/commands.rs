//! A table of commands behind its checksum, and any utterance.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sprig_fuzz::commands::table(bytes);
});
