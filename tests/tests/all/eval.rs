//! `trainer eval`

use serde_json::Value;

use crate::support::{Scratch, fails, succeeds};

const GOLD: &str = "It\tPRP\t2\tSUB\nrains\tVBZ\t0\tROOT\n.\t.\t2\tP\n";

fn json(arguments: &[&str], input: &str) -> Value {
    serde_json::from_str(&succeeds(&[&["eval", "--json"], arguments].concat(), input)).unwrap()
}

#[test]
fn the_papers_scores_leave_out_the_chosen_punctuation() {
    let scratch = Scratch::new();
    let gold = scratch.file("gold.dp", GOLD);
    let system = GOLD.replace("2\tP", "1\tP");
    let report = json(&[&gold, "-"], &system);
    assert_eq!(report["uas"]["f1"], 66.67);
    assert_eq!(report["without_punctuation"]["complete_match"]["percent"], 100.0);
    let report = json(&[&gold, "-", "--punctuation", "PRP PU"], &system);
    assert_eq!(report["without_punctuation"]["uas"]["percent"], 50.0);
    let table = succeeds(&["eval", &gold, "-"], system);
    assert!(table.lines().any(|line| line.starts_with("LAS") && line.contains("66.67")), "{table}");
}

#[test]
fn a_plot_shows_each_system_and_survives_a_failed_run() {
    let scratch = Scratch::new();
    let (gold, plot) = (scratch.file("gold.dp", GOLD), scratch.path("lengths.svg"));
    let other = scratch.file("a&b.dp", GOLD.replace("2\tSUB", "3\tSUB"));
    succeeds(&["eval", &gold, &gold, &other, "--plot", &plot], "");
    let svg = std::fs::read_to_string(&plot).unwrap();
    assert!(svg.contains("gold.dp") && svg.contains("a&amp;b.dp"));
    let error = fails(&["eval", &gold, "-", "--plot", &plot], GOLD.replace("rains", "pours"));
    assert!(error.contains("the texts differ") && error.contains("pours"), "{error}");
    assert_eq!(std::fs::read_to_string(&plot).unwrap(), svg);
}
