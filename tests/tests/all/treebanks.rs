//! Treebanks through `trainer parse` and `trainer compare`.

use std::fs;

use serde_json::Value;
use sprig_trainer::treebank::{self, Word};

use crate::support::{Scratch, assert_valid, fails, succeeds, trainer, treebank_files};

/// Its tags and its trees are wrong on purpose, so that a parse shows.
const FULL: &str = "\
# newdoc id = letters
# newpar id = letters-1
# sent_id = first
# text = Don't pay 10 000!
# note = kept
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tDo\tdo\tX\tVB\tMood=Imp\t0\troot\t3:aux\t_
2\tn't\tnot\tX\tRB\t_\t1\tdep\t3:advmod\tGloss=not
3\tpay\tpay\tX\tVB\t_\t1\tdep\t0:root\t_
3.1\tpay\tpay\tVERB\tVB\t_\t_\t_\t3:conj\t_
4\t10 000\t10 000\tX\tCD\t_\t1\tdep\t3:obj\tSpaceAfter=No
5\t!\t!\tX\t.\t_\t1\tdep\t3:punct\t_

";

const MALT: &str =
    "It\tPRON\t2\tnsubj\nrains\tVERB\t0\troot\n\nWe\tPRON\t2\tnsubj\nleft\tVERB\t0\troot\n";

#[test]
fn every_treebank_is_kept_byte_for_byte() {
    for path in treebank_files() {
        let kept = succeeds(&["parse", "--keep", &path], "");
        assert!(kept == fs::read_to_string(&path).unwrap(), "{path}");
    }
}

#[test]
fn parsing_changes_only_the_predicted_columns() {
    let output = succeeds(&["parse", "--input", "conllu"], FULL);
    assert_valid(&output);
    let others = |text: &str| -> Vec<String> {
        let columns = text.lines().flat_map(|line| line.split('\t').enumerate());
        columns.filter(|(index, _)| ![3, 6, 7].contains(index)).map(|it| it.1.into()).collect()
    };
    assert_eq!(others(&output), others(FULL));
    assert!(output.contains("\n3.1\tpay\tpay\tVERB\t"));
    let sentences = treebank::from_text(&output).unwrap();
    let Word { upos, head, relation, .. } = sentences[0].words().next().unwrap();
    assert_eq!((upos, head, relation), ("AUX", Some(3), "aux"));
}

#[test]
fn a_treebank_that_is_taken_for_text_gets_a_warning() {
    let warning = trainer(&["parse"]).write_stdin(FULL).unwrap().stderr;
    assert!(String::from_utf8(warning).unwrap().contains("add --input conllu"));
}

#[test]
fn keep_parses_only_the_sentences_that_lack_a_head() {
    let partial = FULL.replace("0\troot", "_\t_");
    let output =
        succeeds(&["parse", "--keep", "--input", "conllu"], [FULL, &partial, FULL].concat());
    assert_eq!(output, FULL.repeat(3));
}

#[test]
fn older_formats_come_out_as_valid_conllu() {
    let scratch = Scratch::new();
    let short = "1\tIt\t_\tPRON\tPRON\t_\t2\tSUB\n2\trains\t_\tVERB\tVERB\t_\t0\tROOT\n\n\
                 1\tWe\t_\tPRON\tPRON\t_\t2\tSUB\n2\tleft\t_\tVERB\tVERB\t_\t0\tROOT\n";
    let output = succeeds(&["parse", &scratch.file("penn.dp", MALT)], "");
    assert_valid(&output);
    assert_eq!(succeeds(&["parse", &scratch.file("penn.conll", short)], ""), output);
    assert_valid(&succeeds(&["parse", "--keep", "--input", "malt"], MALT));
}

#[test]
fn json_offsets_slice_a_treebank_sentences_text() {
    let output = succeeds(&["parse", "--keep", "--input", "conllu", "--format", "json"], FULL);
    let sentence: Value = serde_json::from_str(&output).unwrap();
    let (text, words) = (sentence["text"].as_str().unwrap(), sentence["words"].as_array().unwrap());
    let at = |offset: &Value| offset.as_u64().unwrap() as usize;
    let slices = words.iter().map(|word| &text[at(&word["byte_start"])..at(&word["byte_end"])]);
    assert!(slices.eq(["Do", "n't", "pay", "10 000", "!"]));
    assert_eq!(words[1]["multiword"]["form"], "Don't");
    assert_eq!(sentence["sent_id"], "first");
}

/// Trains a model that reads tags, on far too little to agree with `en`.
fn tag_reader(scratch: &Scratch) -> String {
    let (data, model) = (scratch.file("train.dp", MALT), scratch.path("reader.sprig"));
    let train = ["train", "--preset", "mira", "--epochs", "2"];
    trainer(&train).args(["--train", &data, "--dev", &data, "--output", &model]).assert().success();
    model
}

#[test]
fn a_model_that_reads_tags_asks_for_them_and_bears_unknown_ones() {
    let scratch = Scratch::new();
    let model = tag_reader(&scratch);
    for (input, text) in [("text", "It rains."), ("conllu", &FULL.replace("\tX\t", "\t_\t"))] {
        let error = fails(&["parse", "--model", &model, "--input", input], text);
        assert!(error.contains("reads UPOS tags") && error.contains("--model en"), "{error}");
    }
    let tagged = succeeds(&["parse"], "It rains. We left.");
    let mut parse = trainer(&["parse", "--model", &model, "--input", "conllu"]);
    let outcome = parse.write_stdin(tagged).unwrap();
    let [output, warnings] =
        [outcome.stdout, outcome.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(warnings.matches("lacks the tag \"PUNCT\"").count(), 1, "{warnings}");
    assert_eq!(output.matches("\tPUNCT\t").count(), 2);
    assert_valid(&output);
}

#[test]
fn compare_lists_differences_and_fails_below_the_agreement_asked_for() {
    let scratch = Scratch::new();
    let (model, file) = (tag_reader(&scratch), scratch.file("full.conllu", FULL));
    let json = |arguments: &[&str], input: &str| -> Value {
        serde_json::from_str(&succeeds(&[&["compare", "--json"], arguments].concat(), input))
            .unwrap()
    };
    let same = json(&["en", "en", "-", "--min-agreement", "100"], "It rained. We left.");
    assert_eq!(
        (&same["agreement"]["correct"], &same["same_tree"]["correct"]),
        (&6.into(), &2.into())
    );
    assert!(same["las"][0]["percent"].is_null());

    let other = json(&["en", &model, &file], "");
    let differing = other["differences"][0]["words"].as_array().unwrap().len();
    assert_eq!(other["agreement"]["correct"], 5 - differing);
    for (index, model) in ["en", &model].into_iter().enumerate() {
        let parsed = succeeds(&["parse", "--model", model, &file], "");
        let scores: Value =
            serde_json::from_str(&succeeds(&["eval", "--json", &file, "-"], parsed)).unwrap();
        assert_eq!(other["las"][index]["percent"], scores["las"]["f1"]);
    }
    assert!(succeeds(&["compare", "en", &model, &file], "").starts_with("line 1 (first): Do n't"));
    let error = fails(&["compare", "en", &model, &file, "--min-agreement", "99"], "");
    assert!(error.contains("below 99%"), "{error}");
}
