//! The model loader, behind its checksum, and a parse with whatever it accepts.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sprig_fuzz::checks::model(bytes);
});
