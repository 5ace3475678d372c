//! The tokenizer and all that follows it.

#![no_main]

use std::sync::LazyLock;

use sprig_core::Model;
use sprig_fuzz::checks;
use sprig_trainer::export::{assemble, disassemble};

/// The shipped tokenizer before a tiny network, so that the time goes to the tokenizer.
static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let tiny = Model::open(include_bytes!("../seeds/model/compact-int8.sprig")).unwrap();
    let ((identity, tiny), (_, english)) = (disassemble(&tiny), disassemble(checks::english()));
    let tokenizer = english.iter().filter(|section| section.kind == "tokenizer");
    let others = tiny.iter().filter(|section| section.kind != "tokenizer");
    Model::open(assemble(&identity, tokenizer.chain(others)).unwrap().leak()).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    checks::text(&MODEL, &String::from_utf8_lossy(bytes), 1 + bytes.len() % 24);
});
