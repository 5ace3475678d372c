//! The reader of CoNLL-U, CoNLL-X and Malt-TAB.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sprig_fuzz::checks::treebank(bytes);
});
