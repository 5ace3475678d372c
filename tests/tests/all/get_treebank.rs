//! `tools/get-treebank`, against a mirror in a folder.

use std::fs;

use assert_cmd::Command;

use crate::support::{Scratch, root};

#[test]
fn a_treebank_arrives_whole_and_replaces_nothing() {
    let scratch = Scratch::new();
    let tags = scratch.path("UD_English-EWT/archive/refs/tags");
    fs::create_dir_all(&tags).unwrap();
    fs::create_dir(scratch.path("release")).unwrap();
    scratch.file("release/en_ewt-ud-dev.conllu", "trees");
    scratch.file("release/LICENSE.txt", "terms");
    let archive = format!("{tags}/r2.16.tar.gz");
    Command::new("tar").args(["-czf", &archive, "-C", &scratch.path(""), "release"]).unwrap();
    let get = |release: &str| {
        Command::new(root().join("tools/get-treebank"))
            .args(["en_ewt", &scratch.path("my trees"), "--release", release])
            .env("SPRIG_UD_URL", format!("file://{}", scratch.path("")))
            .assert()
    };
    let read = |name| fs::read_to_string(scratch.path(&format!("my trees/en_ewt/{name}"))).unwrap();

    get("r0").failure();
    assert_eq!(fs::read_dir(scratch.path("my trees")).unwrap().count(), 0);
    get("r2.16").success().stdout(scratch.path("my trees/en_ewt\n"));
    assert_eq!([read("en_ewt-ud-dev.conllu"), read("LICENSE.txt")], ["trees", "terms"]);
    get("r2.16").success();
    scratch.file("my trees/en_ewt/en_ewt-ud-dev.conllu", "corrected trees");
    get("r2.16").failure();
    assert_eq!(read("en_ewt-ud-dev.conllu"), "corrected trees");
}
