//! The crates that hold the shipped models.

use std::fs;

use sprig_trainer::OwnedModel;

use crate::support::{build, root};

#[test]
fn each_model_file_loads_by_its_name_and_each_crate_can_be_published() {
    let models = root().join("models");
    let entries = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let languages = entries(models.clone()).filter(|path| path.join("Cargo.toml").exists());
    let mut count = 0;
    for folder in languages.chain([models.clone()]) {
        let mut bytes = 0;
        for path in entries(folder.clone()).filter(|path| path.is_file()) {
            let file = fs::read(&path).unwrap();
            bytes += file.len();
            if path.extension().is_some_and(|it| it == "sprig") {
                let model = OwnedModel::load(path.file_stem().unwrap()).unwrap();
                assert!(model.model().as_bytes() == file, "{}", path.display());
                count += 1;
            }
        }
        assert!(bytes < 10_000_000, "{}: move a model to a crate of its own", folder.display());
    }
    assert_eq!(count, sprig_models::ALL.len());
}

#[test]
fn a_program_links_only_the_model_that_it_names() {
    let program = fs::read(build("example", "one_model")).unwrap();
    // A model ends with its checksum.
    let is_linked =
        |model: &[u8]| memchr::memmem::find(&program, &model[model.len() - 64..]).is_some();
    let linked = sprig_models::ALL.iter().filter(|(_, model)| is_linked(model));
    assert_eq!(Vec::from_iter(linked.map(|(name, _)| *name)), ["en"]);
}
