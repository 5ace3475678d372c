//! Files that are awkward, damaged or very large.

use std::io::{self, Write};

use serde_json::Value;
use sprig_core::Model;
use sprig_trainer::parse::{self, Format, Host, Input, Options};

use crate::support::{Scratch, fails, first_sentences, sample_text, succeeds, trainer};

#[test]
fn a_preset_may_end_its_lines_in_any_way() {
    let scratch = Scratch::new();
    let (treebank, model) = (scratch.file("train", first_sentences(10)), scratch.path("model"));
    for end in ["\n", "\r\n", "\r"] {
        let lines = ["preset = \"mira\"", "# a comment", "wrong = 1", ""];
        let preset = scratch.file("my.toml", lines.join(end));
        let error = fails(&["train", "--train", &treebank, "--config", &preset, "-o", &model], "");
        assert!(error.contains("my.toml:3: unknown setting `wrong`"), "{error}");
    }
}

#[test]
fn a_treebank_without_its_text_is_not_trained_on() {
    let scratch = Scratch::new();
    let sentence = "1\t_\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\t_\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n";
    let blank = scratch.file("blank.conllu", sentence.repeat(20));
    let (sound, model) = (scratch.file("sound", first_sentences(10)), scratch.path("model"));
    for [train, dev] in [[&blank, &sound], [&sound, &blank]] {
        let error = fails(&["train", "--train", train, "--dev", dev, "-o", &model], "");
        assert!(error.contains("blank.conllu: every form is _"), "{error}");
    }
    let error = fails(&["calibrate", "en-nano", &blank, "-o", &model], "");
    assert!(error.contains("blank.conllu: every form is _"), "{error}");
    let joined = scratch.file("joined", sentence.repeat(2) + &first_sentences(10));
    let mut train = trainer(&["train", "--train", &joined, "--preset=mira", "--epochs=1"]);
    let outcome = train.args(["--threads=1", "-o", &model]).assert().success();
    let log = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert!(log.contains("joined:1: every form is _, in 2 of its sentences"), "{log}");
}

#[test]
fn a_fault_in_json_is_named_with_its_column_in_the_line() {
    for (record, expected) in [
        (r#"{"text":"Cut \ud83d here."}"#, r"1: \ud83d at column 14 is half of a character"),
        (r#" {"é":1,"text":"\\ud83d \ud83d\ude00\ude00"}"#, r"\ude00 at column 37 is half"),
        (r#"{"\ud83d\ud83d\ude00":1,"text":""}"#, r"\ud83d at column 3 is half"),
        (r#"  {"né":1,"text":17}"#, "expected a string at column 19"),
        (r#"  {"né":1 "text":""}"#, "at column 11"),
    ] {
        let error = fails(&["parse", "--input=jsonl"], record);
        assert!(error.contains("input:1: ") && error.contains(expected), "{error}");
    }
}

/// An output that notes the most that it was given at once.
#[derive(Default)]
struct Output {
    bytes: Vec<u8>,
    largest: usize,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.largest = self.largest.max(bytes.len());
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_long_record_is_written_a_part_at_a_time() {
    // The first part has no sentence within the bound, and the later ones form one paragraph.
    let text = format!("{}\n\n{}", "dogs and ".repeat(2500), [&*sample_text(); 16].join(" "));
    let model = Model::open(sprig_models::EN_NANO).unwrap();
    let host = Host::new(&model, Some(100)).unwrap();
    let parsed = |text: String, input| {
        let (text, input) = (Some(text), Some(input));
        let options = Options { text, input, format: Format::Json, ..Options::default() };
        let (hosts, mut output) = (vec![host.clone(); 2], Output::default());
        let outcome =
            parse::run(&options, hosts, Some(&|it| host.settled_end(it)), &mut output, &());
        assert!(outcome.unwrap_err().to_string().starts_with("1 of "));
        output
    };
    let output = parsed(serde_json::json!({ "text": text }).to_string(), Input::Jsonl);
    assert!(output.largest < output.bytes.len() / 4, "{} at once", output.largest);
    let record: Value = serde_json::from_slice(&output.bytes).unwrap();
    let words = record["sentences"].as_array().unwrap().iter().map(|it| it["words"].clone());
    let plain = String::from_utf8(parsed(text, Input::Text).bytes).unwrap();
    assert!(words.eq(plain.lines().map(|it| it.parse::<Value>().unwrap()["words"].take())));
}

#[test]
fn heads_that_can_be_no_tree_cost_only_their_sentence_under_keep() {
    let sentence = |heads: [&str; 2]| {
        let [first, second] = heads;
        format!("1\tDogs\t_\t_\t_\t_\t{first}\t_\t_\t_\n2\tbark\t_\t_\t_\t_\t{second}\t_\t_\t_\n\n")
    };
    let (open, keep) = (sentence(["2", "_"]), ["parse", "--input=conllu", "--keep"]);
    let last = succeeds(&keep, &*open).replace("sent_id = 1", "sent_id = 2");
    for (heads, cause) in
        [(["2", "1"], "input:1: the heads form a cycle"), (["_", "3"], "input:2: the head 3")]
    {
        let input = sentence(heads) + &open;
        let outcome = trainer(&keep).write_stdin(&*input).output().unwrap();
        let error = String::from_utf8(outcome.stderr).unwrap();
        assert!(error.contains(cause) && error.contains("1 of 2 sentences"), "{error}");
        assert_eq!(outcome.status.code(), Some(1));
        assert_eq!(String::from_utf8(outcome.stdout).unwrap(), sentence(heads) + &last);
        assert!(fails(&keep[..2], input).contains(cause));
    }
}
