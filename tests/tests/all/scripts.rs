//! A Hebrew and a Vietnamese model give the host's bytes on a board and in C. The browser's tests
//! hold the page to them too.

use std::process::Command;

use sprig_trainer::device::{Build, STM32F405, compile};
use sprig_trainer::treebank::{self, Sentence};

use crate::c;
use crate::device::emulated::same_on;
use crate::support::{Scratch, fails, root, run, succeeds};

const LANGUAGES: [&str; 2] = ["hebrew", "vietnamese"];

fn fixture(language: &str, extension: &str) -> String {
    let path = root().join(format!("tests/fixtures/tokenizer/{language}.{extension}"));
    path.to_str().unwrap().to_owned()
}

/// A language's model, and the text that it was trained on.
fn model_and_text(language: &str) -> (String, String) {
    let sentences = treebank::read(fixture(language, "conllu")).unwrap();
    (fixture(language, "sprig"), Vec::from_iter(sentences.iter().map(Sentence::text)).join(" "))
}

#[test]
fn a_board_gives_the_hosts_bytes_and_the_treebanks_words() {
    let forms = |sentences: Vec<Sentence>| -> Vec<Vec<String>> {
        sentences.iter().map(|it| it.words().map(|word| word.form.to_owned()).collect()).collect()
    };
    for language in LANGUAGES {
        let (model, text) = model_and_text(language);
        let (trees, _) = same_on("stm32f405", &["--model", &model], &text);
        let gold = treebank::read(fixture(language, "conllu")).unwrap();
        assert_eq!(forms(treebank::from_text(&trees).unwrap()), forms(gold));
    }
}

#[test]
fn a_firmware_without_clitics_names_the_feature() {
    let scratch = Scratch::new();
    let firmware = scratch.file("default", compile(&STM32F405, Build::DEFAULT, None).unwrap());
    let model = fixture("hebrew", "sprig");
    let message = fails(
        &["device", "--emulate", "stm32f405", "--firmware", &firmware, "--model", &model],
        "",
    );
    assert!(message.contains("needs the `clitics` feature"), "{message}");
}

#[test]
fn c_gives_the_hosts_words() {
    let (scratch, main) = (Scratch::new(), include_str!("../../data/forms.c"));
    let program = c::build(&scratch, Some(main), &["-DSPRIG_FEATURES=compact,eisner,clitics"]);
    for (model, text) in LANGUAGES.map(model_and_text) {
        let trees = treebank::from_text(&succeeds(&["parse", "--model", &model], &*text)).unwrap();
        let words = trees.iter().flat_map(Sentence::words);
        let expected: String =
            words.map(|it| format!("{} {} {}\n", it.form, it.relation, it.head.unwrap())).collect();
        assert_eq!(run(Command::new(&program).args([model, text])), expected);
    }
}
