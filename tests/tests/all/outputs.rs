//! No command's output destroys an input that it cannot give back.

use std::fs;

use crate::support::{Scratch, fails, first_sentences, succeeds};

#[test]
fn a_model_is_not_replaced_by_what_is_made_from_it_under_any_name() {
    let scratch = Scratch::new();
    let float = scratch.file("float.sprig", sprig_models::EN_FLOAT);
    let (link, twin) = (scratch.path("link"), scratch.path("twin"));
    std::os::unix::fs::symlink(&float, &link).unwrap();
    fs::hard_link(&float, &twin).unwrap();
    let trees = scratch.file("trees.conllu", first_sentences(12));
    let reuse = format!("--set=reuse={float}");
    for output in [&float, &scratch.path("./float.sprig"), &link, &twin] {
        for command in [
            &["export", &float, "--quantize"][..],
            &["export", &link, "--quantize"],
            &["train", "--init", &float, "--train", &trees],
            &["train", "--teacher", &float, "--text", &trees],
            &["train", "--preset=paper-o2", &reuse, "--train", &trees],
        ] {
            let message = fails(&[command, &["--output", output]].concat(), "");
            assert!(message.contains("would be lost"), "{command:?}: {message}");
        }
    }
    assert!(fs::read(float).unwrap() == sprig_models::EN_FLOAT);
}

#[test]
fn a_model_that_loses_nothing_may_be_written_in_place() {
    let scratch = Scratch::new();
    let int8 = scratch.file("int8.sprig", sprig_models::EN_NANO);
    succeeds(&["export", &int8, "--quantize", "--output", &int8], "");
    assert!(fs::read(&int8).unwrap() == sprig_models::EN_NANO);
    let trees = scratch.file("trees.conllu", first_sentences(5));
    succeeds(&["calibrate", &int8, &trees, "--output", &int8], "");
}
