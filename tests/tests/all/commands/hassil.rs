//! hassil as the oracle, and Home Assistant's own templates.

use std::process::Command;

use sprig_trainer::{CommandParser, CommandsBuild, Home};

use crate::support::{root, run, trainer_path};

/// The Python into which `tools/test setup` installs hassil and the templates.
fn python() -> Command {
    Command::new(root().join("target/python/bin/python"))
}

fn check(name: &str, count: &str) {
    let mut python = python();
    python.arg(root().join("tools/check-commands")).args([name, "--count", count]);
    run(python.arg("--trainer").arg(trainer_path()));
}

#[test]
fn small_random_grammars_give_hassils_results() {
    check("grammars", "10");
}

#[test]
fn home_assistants_english_gives_hassils_results() {
    check("templates", "400");
}

#[test]
fn every_language_builds_and_matches_its_own_sentences() {
    check("languages", "20");
}

#[test]
fn hard_utterances_are_mostly_right_and_hardly_ever_acted_on_wrongly() {
    let script = "import home_assistant_intents as it; print(it.__path__[0] + '/data/en.json')";
    let mut build = CommandsBuild::default();
    build.files.push(run(python().args(["-c", script])).trim().into());
    build.parser = CommandParser::Shipped;
    let (commands, data) = (build.run(&()).unwrap().commands, root().join("tests/data/commands"));
    let home = Home::load(data.join("home.json")).unwrap();
    let scores = commands.score(data.join("hard-dev.jsonl"), &home, &()).unwrap();
    assert!(scores.right >= 90 && scores.wrongly_acted_on <= 1, "{scores:#?}");
}
