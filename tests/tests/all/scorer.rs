//! `eval` beside UD's own scorer.

use std::process::Command;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value;
use sprig_trainer::{Metric, treebank};

use crate::support::{self, Scratch, sample, skipped, succeeds};

/// Holds every figure to `udeval`'s, and gives them if that is installed.
fn assert_equal_figures(gold: &str, system: &str) -> Option<Value> {
    let Ok(theirs) = Command::new("udeval").args(["-v", gold, system]).output() else {
        skipped("udeval is not installed");
        return None;
    };
    assert!(theirs.status.success(), "{theirs:?}");
    let theirs = String::from_utf8(theirs.stdout).unwrap();
    let ours: Value =
        serde_json::from_str(&succeeds(&["eval", "--json", gold, system], "")).unwrap();
    for name in Metric::ALL.iter().map(|metric| metric.name()) {
        let row = theirs.lines().find(|line| line.starts_with(name)).unwrap();
        for (cell, measure) in row.split('|').skip(1).zip(["precision", "recall", "f1"]) {
            let expected: f64 = cell.trim().parse().unwrap();
            assert_eq!(ours[name.to_lowercase()][measure], expected, "{gold}: {row}");
        }
    }
    Some(ours)
}

/// Changes each column of a `share` of the words, and some of their bounds. Trees stay trees.
fn perturbed(path: &str, share: f64, seed: u64) -> String {
    let choices: [(usize, &[&str]); 5] = [
        (2, &["_", "be", "Be"]),
        (3, &["NOUN", "ADP"]),
        (4, &["_", "NN"]),
        (
            5,
            &[
                "_",
                "Typo=Yes",
                "Case=Nom|Mood=Ind",
                "Mood=Ind|Case=Nom",
                "Case=Nom|Number[psor]=Sing",
            ],
        ),
        (7, &["det", "aux:pass", "aux", "nmod", "nmod:poss", "punct", "own"]),
    ];
    let (mut random, mut text) = (Pcg64::seed_from_u64(seed), String::new());
    for sentence in treebank::read(path).unwrap() {
        let lines = sentence.source().lines().filter(|line| !line.starts_with('#'));
        let mut rows: Vec<Vec<String>> =
            lines.map(|line| line.split('\t').map(str::to_owned).collect()).collect();
        let heads = sentence.heads().unwrap();
        for row in rows.iter_mut().filter(|row| row[0].parse::<usize>().is_ok()) {
            for (column, values) in choices {
                if random.random_bool(share) {
                    row[column] = values.choose(&mut random).unwrap().to_string();
                }
            }
            let grandparent = row[6].parse::<usize>().unwrap().checked_sub(1).map(|it| heads[it]);
            if let Some(head @ 1..) = grandparent.filter(|_| random.random_bool(share)) {
                row[6] = head.to_string();
            }
        }
        if seed > 0 && rows.len() == heads.len() {
            for at in 1..rows.len() {
                if rows[at - 1][1].chars().count() > 2 && random.random_bool(share / 4.0) {
                    let letter = rows[at - 1][1].pop().unwrap();
                    rows[at][1].insert(0, letter);
                }
            }
        }
        text.extend(rows.iter().map(|row| row.join("\t") + "\n").chain(["\n".to_owned()]));
    }
    text
}

#[test]
fn the_figures_of_perturbed_trees_equal_those_of_uds_scorer() {
    let scratch = Scratch::new();
    // The sample has no lemmas or features of its own.
    let filled = scratch.file("gold.conllu", perturbed(&sample(), 0.5, 0));
    for gold in [filled].into_iter().chain(support::treebank("cs_cltt", "dev")) {
        let system = scratch.file("system.conllu", perturbed(&gold, 0.15, 1));
        let Some(ours) = assert_equal_figures(&gold, &system) else { return };
        let f1 = |name: &str| ours[name]["f1"].as_f64().unwrap();
        assert!(f1("mlas") < f1("blex") && f1("blex") < f1("clas") && f1("words") < 100.0);
    }
}

/// An English tokenizer on Czech makes many mistakes, in multiword tokens too.
#[test]
fn the_figures_from_raw_text_equal_those_of_uds_scorer() {
    for name in ["en_ewt", "cs_cltt"] {
        let Some(gold) = support::treebank(name, "dev") else { return };
        let sentences = treebank::read(&gold).unwrap();
        let text: String = sentences.iter().map(|sentence| sentence.text() + " ").collect();
        let scratch = Scratch::new();
        assert_equal_figures(&gold, &scratch.file("system.conllu", succeeds(&["parse"], text)));
    }
}
