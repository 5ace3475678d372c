//! The model file's layout, and what becomes of a damaged one.

use sprig_core::format::Encoding;
use sprig_core::{Model, ModelError};
use sprig_models::EN;
use sprig_trainer::export::{Identity, Section, assemble, disassemble};

use crate::support::{Scratch, fails};

#[test]
fn the_container_has_the_documented_bytes() {
    let identity = Identity { name: "n".into(), version: "1".into(), licence: "L".into() };
    let file = assemble(&identity, &[Section::new("k", Encoding::Int8, vec![7, 8, 9])]).unwrap();
    let preamble = b"SPRG\x01\0\0\0\x34\0\0\0\x10\0\0\0";
    let directory = b"\x01n\x011\x01L\x01\x01k\x01\0\x03\x01\0\0\0";
    let section = b"\x07\x08\x09\0\0\0\0\0\0\0\0\0\0\0\0\0";
    assert_eq!(file, [&preamble[..], directory, section, b"\x87\x7d\x26\x1e"].concat());
}

#[test]
fn damage_is_refused_by_name() {
    let changed = |index: usize| {
        let mut bytes = EN.to_vec();
        bytes[index] ^= 2;
        Model::open(&bytes).unwrap_err()
    };
    assert_eq!(changed(0), ModelError::NotAModel);
    assert_eq!(changed(4), ModelError::Version { found: 3, supported: 1 });
    for index in [12, 20, EN.len() / 2, EN.len() - 1] {
        assert_eq!(changed(index), ModelError::Checksum);
    }
    assert_eq!(
        Model::open(&EN[..1000]).unwrap_err(),
        ModelError::Truncated { needed: EN.len(), found: 1000 }
    );
    assert!((0..100).all(|length| Model::open(&EN[..length]).is_err()));

    let scratch = Scratch::new();
    let message = fails(&["inspect", &scratch.file("cut.sprig", &EN[..1000])], "");
    assert!(message.contains("cut.sprig: the model is cut short, at 1000 of"), "{message}");
}

#[test]
fn an_unknown_section_is_skipped_unless_it_is_required() {
    let (identity, mut sections) = disassemble(&Model::open(EN).unwrap());
    assert!(assemble(&identity, &sections).unwrap() == EN);
    sections
        .insert(0, Section { kind: "lemmas".into(), encoding: 9, required: false, bytes: vec![1] });
    assert!(Model::open(&assemble(&identity, &sections).unwrap()).is_ok());
    sections[0].required = true;
    let refusal = Model::open(&assemble(&identity, &sections).unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("unknown section `lemmas`"), "{refusal}");
}
