//! `train`, `export` and `inspect`, as a user runs them.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::support::{Scratch, fails, log_of, sample, succeeds, trainer, trainer_path};

const SMALL: [&str; 8] = [
    "--set=width=32",
    "--set=layers=1",
    "--set=word_width=16",
    "--set=affix_width=16",
    "--set=arc_width=16",
    "--set=label_width=16",
    "--set=batch_words=100",
    "--set=tokenizer.copies=0",
];

fn arguments<'a>(treebank: &'a str, output: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["train", "--train", treebank, "--output", output], &SMALL[..], more].concat()
}

#[test]
fn a_trained_model_learns_its_treebank_and_survives_quantizing() {
    let (scratch, sample) = (Scratch::new(), sample());
    let (float, int8) = (scratch.path("float.sprig"), scratch.path("int8.sprig"));
    let log =
        log_of(&arguments(&sample, &float, &["--epochs=25", "--set=rate=0.01", "--set=name=mine"]));
    assert!(log.contains("holding out every tenth") && log.contains("epoch 25/25"), "{log}");
    assert!(!Path::new(&format!("{float}.checkpoint")).exists());

    succeeds(&["export", &float, "--quantize", "--output", &int8], "");
    succeeds(&["compare", &float, &int8, &sample, "--min-agreement=97"], "");
    let parsed = scratch.file("parsed.conllu", succeeds(&["parse", "--model", &int8, &sample], ""));
    let scores: Value =
        serde_json::from_str(&succeeds(&["eval", &sample, &parsed, "--json"], "")).unwrap();
    assert!(scores["las"]["f1"].as_f64().unwrap() > 80.0, "{scores}");

    let report: Value = serde_json::from_str(&succeeds(&["inspect", &int8, "--json"], "")).unwrap();
    assert_eq!((&report["name"], &report["numbers"]), (&"mine".into(), &"int8".into()));
    assert_eq!(report["flash_bytes"], fs::metadata(&int8).unwrap().len());
}

#[test]
fn the_seed_decides_the_model() {
    let (scratch, sample) = (Scratch::new(), sample());
    let [first, again, other] = ["--seed=1", "--seed=1", "--seed=2"].map(|seed| {
        let output = scratch.path("model.sprig");
        succeeds(&arguments(&sample, &output, &["--epochs=2", "--threads=2", seed]), "");
        fs::read(output).unwrap()
    });
    assert!(first == again && first != other);
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes() {
    let (scratch, sample) = (Scratch::new(), sample());
    let (unbroken, resumed) = (scratch.path("unbroken.sprig"), scratch.path("resumed.sprig"));
    let settings = ["--set=optimizer=muon", "--set=rounding=1", "--set=linear_bits=7"];
    let arguments =
        |treebank, output, more: &[_]| arguments(treebank, output, &[&settings, more].concat());
    let more = ["--epochs=30", "--threads=2", "--resume"];
    succeeds(&arguments(&sample, &unbroken, &more), "");

    let checkpoint = format!("{resumed}.checkpoint");
    let mut command = Command::new(trainer_path());
    let mut child =
        command.args(arguments(&sample, &resumed, &more)).stderr(Stdio::null()).spawn().unwrap();
    while !Path::new(&checkpoint).exists() {
        assert!(child.try_wait().unwrap().is_none(), "the run ended before it could be killed");
        sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!Path::new(&resumed).exists());

    let message =
        fails(&arguments(&sample, &resumed, &["--epochs=30", "--resume", "--seed=9"]), "");
    assert!(message.contains("the checkpoint was made with seed = 1"), "{message}");
    // The checkpoint remembers how batches were split, so the threads may differ.
    let log = log_of(&arguments(&sample, &resumed, &["--epochs=30", "--resume", "--threads=1"]));
    assert!(log.contains("the checkpoint has"), "{log}");
    assert!(fs::read(unbroken).unwrap() == fs::read(resumed).unwrap());
}

#[test]
fn a_failed_run_names_the_cause_and_leaves_the_output() {
    let (scratch, sample) = (Scratch::new(), sample());
    let output = scratch.file("model.sprig", "SPRG, the last good model");
    let cycle = scratch
        .file("cycle.conllu", "1\ta\t_\tX\t_\t_\t2\tdep\t_\t_\n2\tb\t_\tX\t_\t_\t1\tdep\t_\t_\n");
    let config = scratch.file("mine.toml", "\u{feff}epochs = 2\r\nwidht = 8\r\n");
    let short = scratch.file("short.conllu", "1\tI\n2\trun\n");
    let missing = scratch.path("missing.conllu");
    for (treebank, more, expected) in [
        (&cycle, &[][..], "cycle"),
        (&short, &[], "too short for CoNLL-U"),
        (&missing, &[], "missing.conllu"),
        (&sample, &["--set=depth=2"], "--set depth=2: unknown setting `depth`"),
        (&sample, &["--config", &config], "mine.toml:2: unknown setting `widht`"),
        (&sample, &["--set=width=100000"], "width is 100000: choose 8 to 512"),
        (&sample, &["--set=rate=1000"], "diverged: lower the rate"),
    ] {
        let message = fails(&arguments(treebank, &output, more), "");
        assert!(message.contains(expected), "{message}");
    }
    assert!(
        fails(&["export", &sample, "--quantize", "--output", &output], "")
            .contains("not a Sprig model")
    );
    assert_eq!(fs::read_to_string(&output).unwrap(), "SPRG, the last good model");

    assert!(fails(&arguments(&cycle, &cycle, &[]), "").contains("exists and is no model"));
    assert!(fails(&["export", "en", "--output=en"], "").contains("a shipped model's name"));
    fs::write(format!("{output}.checkpoint"), "SPRC and then noise").unwrap();
    assert!(
        fails(&arguments(&sample, &output, &["--resume"]), "")
            .contains("the checkpoint is damaged")
    );
}

#[test]
fn a_scorer_that_reads_tags_needs_them_and_knows_their_column() {
    let scratch = Scratch::new();
    let model = scratch.path("model.sprig");
    let train = |treebank| {
        [
            "train",
            "--preset=mira",
            "--set=arc_bits=8",
            "--epochs=1",
            "-o",
            &model,
            "--train",
            treebank,
        ]
    };
    let untagged = scratch.file("untagged.dp", "Dogs\t_\t2\tSUB\nbark\t_\t0\tROOT\n\n".repeat(10));
    assert!(fails(&train(&untagged), "").contains("sentence on line 1 has none"));

    let penn = scratch.file("penn.dp", "Dogs\tNNS\t2\tSUB\nbark\tVBP\t0\tROOT\n\n".repeat(10));
    succeeds(&train(&penn), "");
    let conll_x = "1\tDogs\t_\t_\tNNS\t_\t_\t_\t_\t_\n2\tbark\t_\t_\tVBP\t_\t_\t_\t_\t_\n";
    assert!(
        succeeds(&["parse", "--model", &model, "--input=conllu"], conll_x)
            .contains("NNS\t_\t2\tSUB")
    );
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_files() {
    let (scratch, sample) = (Scratch::new(), sample());
    let output = scratch.file("model.sprig", "SPRG, the last good model");
    let checkpoint = scratch.file("model.sprig.checkpoint", "SPRC, the last good one");
    for arguments in [arguments(&sample, &output, &[]), vec!["export", "en", "--output", &output]] {
        // A limit on a file's size fails a write halfway, as a full disk does.
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"trap '' XFSZ; ulimit -f 8; exec "$0" "$@""#]).arg(trainer_path());
        let outcome = shell.args(arguments).output().unwrap();
        assert_eq!(outcome.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&outcome.stderr).contains("too large"), "{outcome:?}");
    }
    assert_eq!(fs::read_to_string(&output).unwrap(), "SPRG, the last good model");
    assert_eq!(fs::read_to_string(checkpoint).unwrap(), "SPRC, the last good one");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn skipped_and_mended_sentences_are_counted() {
    let scratch = Scratch::new();
    let plain = "Dogs\tNNS\t2\tSUB\nbark\tVBP\t0\tROOT\n\n".repeat(8);
    let two_roots = "Yes\tUH\t0\tROOT\nno\tUH\t0\tROOT\n\n";
    let crossing = "a\tX\t3\tA\nb\tX\t4\tA\nc\tX\t0\tROOT\nd\tX\t3\tA\n\n";
    let long = "a\tX\t0\tROOT\n".to_owned() + &"b\tX\t1\tA\n".repeat(5);
    let treebank = scratch.file("penn.dp", [&plain, two_roots, crossing, &long].concat());
    let more = ["--dev", &treebank, "--epochs=1", "--set=longest_sentence=5"];
    let log = log_of(&arguments(&treebank, &scratch.path("model.sprig"), &more));
    for expected in [
        "skipping 1 training sentences of more than 5 words (the first on line 33)",
        "1 sentences have several roots",
        "4.55% of the arcs cross, in 1 sentences",
        "--set decoder=spanning",
    ] {
        assert!(log.contains(expected), "{log}");
    }
}

#[test]
fn no_output_replaces_another_or_a_file_of_another_kind() {
    let (scratch, sample) = (Scratch::new(), sample());
    let output = scratch.path("model");
    for plot in ["./model", "model.checkpoint"].map(|name| scratch.path(name)) {
        let refusal = trainer(&arguments(&sample, &output, &["--plot", &plot])).assert().code(1);
        let message = String::from_utf8_lossy(&refusal.get_output().stderr);
        assert!(message.contains("is where the model or its checkpoint goes"), "{message}");
    }
    let notes = scratch.file("model.checkpoint", "my notes");
    trainer(&arguments(&sample, &output, &[])).assert().code(1);
    assert_eq!(fs::read_to_string(notes).unwrap(), "my notes");
    trainer(&["export", "en", "--output", "-"]).current_dir(scratch.path("")).assert().code(1);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn training_goes_on_when_nobody_reads_its_messages() {
    let (scratch, sample) = (Scratch::new(), sample());
    let output = scratch.path("model.sprig");
    let (_, closed) = std::io::pipe().unwrap();
    let mut train = Command::new(trainer_path());
    train.args(arguments(&sample, &output, &["--epochs=1"])).stderr(closed);
    assert!(train.status().unwrap().success());
    succeeds(&["inspect", &output], "");
}
