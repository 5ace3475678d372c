//! Files that a released Sprig wrote still open, whole. `tests/fixtures/README.md` describes them.

use std::fs;

use crate::support::{Scratch, root, succeeds, trainer};

const KINDS: [&str; 5] = ["compact", "spanning", "window", "ensemble", "sparse"];

fn fixture(name: &str) -> String {
    root().join("tests/fixtures/format-1").join(name).to_str().unwrap().to_owned()
}

#[test]
fn each_model_gives_its_trees() {
    for kind in KINDS {
        let predicts_tags = ["compact", "spanning"].contains(&kind);
        let input = fixture(if predicts_tags { "input.txt" } else { "input.conllu" });
        for numbers in ["float", "int8"] {
            let model = fixture(&format!("{kind}-{numbers}.sprig"));
            let mut arguments = vec!["parse", "--model", &model, &input];
            arguments.extend((numbers == "int8" && kind != "sparse").then_some("--confidence"));
            let expected = fs::read_to_string(fixture(&format!("{kind}-{numbers}.conllu")));
            assert_eq!(succeeds(&arguments, ""), expected.unwrap(), "{model}");
        }
    }
}

#[test]
fn each_float_model_still_quantizes() {
    let (scratch, input) = (Scratch::new(), fixture("input.conllu"));
    for kind in KINDS {
        let [float, int8] = ["float", "int8"].map(|it| fixture(&format!("{kind}-{it}.sprig")));
        let exported = scratch.path(kind);
        succeeds(&["export", &float, "--quantize", "--output", &exported], "");
        succeeds(&["compare", &int8, &exported, &input, "--min-agreement=95"], "");
    }
}

fn last_loss(log: &str) -> f64 {
    log.rsplit_once("  loss ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn each_checkpoint_resumes_under_its_preset_to_its_model() {
    let (scratch, treebank) = (Scratch::new(), fixture("train.conllu"));
    for kind in KINDS {
        let (output, preset) = (scratch.path(kind), fixture(&format!("{kind}.toml")));
        fs::copy(fixture(&format!("{kind}.checkpoint")), format!("{output}.checkpoint")).unwrap();
        let mut train = trainer(&["train", "--resume", "--config", &preset, "--output", &output]);
        train.args(["--train", &treebank, "--dev", &treebank]);
        train.args((kind == "compact").then(|| format!("--silver={}", fixture("input.conllu"))));
        let log = String::from_utf8(train.assert().success().get_output().stderr.clone()).unwrap();
        assert!(log.contains("the checkpoint has"), "{log}");
        // The best epoch may lie in the checkpoint already, so only the loss shows a misread state.
        // Another processor rounds the last epochs differently.
        let stored = last_loss(&fs::read_to_string(fixture(&format!("{kind}.log"))).unwrap());
        assert!((last_loss(&log) - stored).abs() <= 0.02 * stored, "{stored} in {log}");
        let model = fixture(&format!("{kind}-float.sprig"));
        succeeds(&["compare", &model, &output, &treebank, "--min-agreement=95"], "");
    }
}
