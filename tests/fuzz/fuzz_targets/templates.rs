//! Files of templates, and utterances for whatever compiles.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sprig_fuzz::commands::templates(bytes);
});
