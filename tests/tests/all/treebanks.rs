//! Real treebanks through the reader.

use sprig_trainer::treebank;

use crate::support::treebank_files;

#[test]
fn every_treebank_is_read_without_loss() {
    for path in treebank_files() {
        let sentences = treebank::read(&path).unwrap();
        let written: String = sentences.iter().flat_map(|it| [it.source(), "\n"]).collect();
        assert!(written == std::fs::read_to_string(&path).unwrap(), "{path}");
    }
}
