//! `tools/paper-tables`, with narrow networks on a few short sentences.

use std::fs;
use std::process::{Command, Output};

use crate::support::{Scratch, root, sample, trainer_path};

/// Runs the tool on the file `trees` of `scratch`.
fn tables(scratch: &Scratch, arguments: &[&str]) -> (bool, String, String) {
    let trees = scratch.path("trees");
    let mut command = Command::new(root().join("tools/paper-tables"));
    command.args(["--train", &trees, "--dev", &trees, "--test", &trees, "--epochs=1", "--jobs=2"]);
    command.args(["--folder", &scratch.path("tables"), "--trainer"]).arg(trainer_path());
    command.args(
        ["embedding", "first_hidden", "second_hidden", "filters"]
            .map(|key| format!("--set={key}=8")),
    );
    let Output { status, stdout, stderr } = command.args(arguments).output().unwrap();
    (status.success(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

fn short_sentences() -> Scratch {
    let (scratch, text) = (Scratch::new(), fs::read_to_string(sample()).unwrap());
    let short = text.split_inclusive("\n\n").filter(|sentence| sentence.lines().count() < 16);
    scratch.file("trees", short.take(20).collect::<String>());
    scratch
}

#[test]
fn the_tables_are_filled_in_and_nothing_is_made_twice() {
    let scratch = short_sentences();
    let vectors = format!(
        "--vectors={}",
        scratch.file("vectors", "the 1 0 0 0 0 0 0 1\n. 0 1 0 0 0 0 1 0\n")
    );
    let (succeeded, printed, progress) = tables(&scratch, &[&vectors, "table-1", "--only=o2-nope"]);
    assert!(succeeded && printed.matches("not measured").count() == 12, "{printed}{progress}");

    let all = ["table-1", "table-2", "pruning", "int8", "figure-4", "max-margin", "seeds"];
    let all = [&all[..], &[&vectors, "--tagger=en"]].concat();
    let (succeeded, printed, progress) = tables(&scratch, &all);
    assert!(succeeded && !printed.contains("not measured"), "{printed}{progress}");
    assert!(
        progress.contains("making o3-nope.sprig") && !progress.contains("making o2-nope.sprig")
    );
    assert!(printed.contains("predicted tags") && printed.contains("93.70"));
    assert_eq!(tables(&scratch, &all), (true, printed, String::new()));

    let tagged = fs::read_to_string(scratch.path("tables/en-tags.test.conllu")).unwrap();
    let mut xpos = tagged.lines().filter_map(|line| line.split('\t').nth(4)).peekable();
    assert!(xpos.peek().is_some() && xpos.all(|tag| tag == "_"));
    let (succeeded, _, refusal) = tables(&scratch, &["table-1"]);
    assert!(!succeeded && refusal.contains("holds results for another --vectors"), "{refusal}");
}

#[test]
fn a_tagger_with_other_tags_is_refused_before_any_training() {
    let (succeeded, _, refusal) = tables(&short_sentences(), &["--tagger=en", "--set=tags=xpos"]);
    assert!(
        !succeeded && refusal.starts_with("paper-tables: --tagger: en has other tags"),
        "{refusal}"
    );
}

#[test]
fn the_window_scorers_settings_do_not_reach_other_scorers() {
    let (succeeded, _, progress) =
        tables(&short_sentences(), &["crossing", "--only=compact-eisner"]);
    assert!(succeeded, "{progress}");
}
