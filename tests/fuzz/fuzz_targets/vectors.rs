//! The reader of word vectors.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sprig_fuzz::checks::vectors(bytes);
});
