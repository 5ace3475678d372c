//! Crossing arcs from treebank to device: the spanning decoder, and the sparse scorer.

use std::fs;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value;
use sprig_core::{Model, Parser, Tag, Token};
use sprig_trainer::export::{assemble, disassemble};

use crate::support::{self, Scratch, fails, succeeds};

const SPANNING: &str = "--set=decoder=spanning";
const MIRA: &[&str] =
    &["--preset=mira", "--set=arc_bits=15", "--set=relation_bits=12", "--epochs=3"];
const FACTORED: &[&str] =
    &["--preset=mira-factored", "--set=arc_bits=15", "--set=relation_bits=12", "--epochs=3"];
const COMPACT: &[&str] =
    &["--set=width=32", "--set=layers=1", "--set=batch_words=50", "--set=rate=0.01", "--epochs=8"];

/// A toy Latin: a verb, and a subject and an object with an adjective each, in any order.
fn scrambled(sentences: usize, seed: u64) -> String {
    let mut random = Pcg64::seed_from_u64(seed);
    let (nouns, adjectives) = (["lup", "equ", "serv"], ["magn", "bon", "nov"]);
    let roles = [
        (["vid", "terr", "mon"], "et", "VERB", None, "root"),
        (nouns, "us", "NOUN", Some(0), "nsubj"),
        (nouns, "um", "NOUN", Some(0), "obj"),
        (adjectives, "us", "ADJ", Some(1), "amod"),
        (adjectives, "um", "ADJ", Some(2), "amod"),
    ];
    let mut treebank = String::new();
    for _ in 0..sentences {
        let mut order = [0, 1, 2, 3, 4];
        order.shuffle(&mut random);
        for (id, role) in (1..).zip(order) {
            let (stems, ending, tag, head, relation) = roles[role];
            let head =
                order.iter().position(|&role| Some(role) == head).map_or(0, |index| index + 1);
            let stem = stems.choose(&mut random).unwrap();
            treebank +=
                &format!("{id}\t{stem}{ending}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n");
        }
        treebank.push('\n');
    }
    treebank
}

/// Trains a model, and gives the path of its int8 export.
fn train(scratch: &Scratch, treebank: &str, settings: &[&str]) -> String {
    let (float, model) = (scratch.path("float.sprig"), scratch.path("model.sprig"));
    let command = ["train", "--train", treebank, "--output", &float, "--threads=1"];
    succeeds(&[&command, settings, &["--set=tokenizer.copies=0"]].concat(), "");
    succeeds(&["export", &float, "--quantize", "--output", &model], "");
    model
}

fn scores(gold: &str, scratch: &Scratch, parsed: &str) -> Value {
    let report = succeeds(&["eval", gold, &scratch.file("parsed.conllu", parsed), "--json"], "");
    serde_json::from_str(&report).unwrap()
}

#[test]
fn every_learner_finds_crossing_arcs_only_with_the_spanning_decoder() {
    let scratch = Scratch::new();
    let treebank = scratch.file("train.conllu", scrambled(400, 1));
    let gold = scratch.file("gold.conllu", scrambled(100, 2));
    for settings in [MIRA, FACTORED, COMPACT] {
        let [eisner, spanning] = ["--set=decoder=eisner", SPANNING].map(|decoder| {
            let model = train(&scratch, &treebank, &[settings, &[decoder]].concat());
            scores(&gold, &scratch, &succeeds(&["parse", "--model", &model, &gold], ""))
        });
        assert_eq!(eisner["crossing"]["precision"]["total"], 0, "{settings:?}");
        assert!(eisner["las"]["f1"].as_f64().unwrap() > 65.0, "{settings:?}: {eisner}");
        for percent in [&spanning["las"]["f1"], &spanning["crossing"]["recall"]["percent"]] {
            assert!(percent.as_f64().unwrap() > 90.0, "{settings:?}: {spanning}");
        }
    }
}

/// Trains each scorer with the spanning decoder, and holds the board's trees to the host's.
fn assert_board_agrees(scratch: &Scratch, treebank: &str, gold: &str, scorers: [&[&str]; 2]) {
    for settings in scorers {
        let model = train(scratch, treebank, &[settings, &[SPANNING]].concat());
        let arguments = ["--model", &model, "--max-words=64", gold];
        let [host, board] = [&["parse"][..], &["device", "--emulate=stm32f405"]]
            .map(|command| succeeds(&[command, &arguments].concat(), ""));
        assert!(host == board, "{settings:?}");
        let found = &scores(gold, scratch, &board)["crossing"]["precision"]["correct"];
        assert!(found.as_u64().unwrap() > 0, "{settings:?}");
    }
}

#[test]
fn the_board_gives_the_hosts_crossing_arcs() {
    let scratch = Scratch::new();
    let treebank = scratch.file("train.conllu", scrambled(200, 1));
    let gold = scratch.file("gold.conllu", scrambled(20, 2));
    assert_board_agrees(&scratch, &treebank, &gold, [MIRA, COMPACT]);
}

#[test]
fn the_board_gives_the_hosts_crossing_arcs_in_latin() {
    let Some(treebank) = support::treebank("la_perseus", "train") else { return };
    let (scratch, text) = (Scratch::new(), fs::read_to_string(&treebank).unwrap());
    let held_out = text.split_inclusive("\n\n").skip(9).step_by(10);
    let fitting = held_out.filter(|sentence| !sentence.contains("\n65\t"));
    let gold = scratch.file("gold.conllu", fitting.collect::<String>());
    let sparse = ["--preset=mira", "--set=arc_bits=19", "--set=relation_bits=18", "--epochs=3"];
    assert_board_agrees(&scratch, &treebank, &gold, [&sparse, COMPACT]);
}

#[test]
fn a_sparse_model_refuses_bad_settings_and_words_without_tags() {
    let scratch = Scratch::new();
    let (treebank, output) = (scratch.file("train.conllu", scrambled(20, 1)), scratch.path("none"));
    let command = ["train", "--train", &treebank, "--preset=mira", "--output", &output];
    for (setting, cause) in [
        ("--set=arc_bits=40", "arc_bits is 40: choose 6 to 26"),
        ("--set=update=k-best", "expected `single-best` or `factored`"),
        ("--set=order=2", "unknown setting `order`"),
    ] {
        let message = fails(&[&command[..], &[setting]].concat(), "");
        assert!(message.contains(cause), "{message}");
    }
    let message = fails(&["parse", "--model", &train(&scratch, &treebank, MIRA)], "lupus videt");
    assert!(message.contains("tags"), "{message}");
}

#[test]
fn a_sparse_model_that_is_damaged_under_a_right_checksum_never_panics() {
    let scratch = Scratch::new();
    let treebank = scratch.file("train.conllu", scrambled(20, 1));
    let settings = ["--preset=mira", "--set=arc_bits=6", "--set=relation_bits=6", "--epochs=1"];
    let file = fs::read(train(&scratch, &treebank, &settings)).unwrap();
    let (identity, intact) = disassemble(&Model::open(&file).unwrap());
    let long = "é".repeat(500);
    let tokens = ["", "lupus", &long, "7"].map(|form| Token::new(form).with_tag(Tag::UNKNOWN));
    let (mut random, mut parsed) = (Pcg64::seed_from_u64(1), 0);
    for _ in 0..500 {
        let mut sections = intact.clone();
        let bytes =
            &mut sections.iter_mut().find(|section| section.kind == "sparse").unwrap().bytes;
        let place = random.random_range(0..bytes.len());
        bytes[place] = *[0, 1, 128, 255].choose(&mut random).unwrap();
        let file = assemble(&identity, &sections).unwrap();
        let Ok(model) = Model::open(&file) else { continue };
        let mut workspace = vec![0; model.workspace_size(tokens.len())];
        let mut parser = Parser::new(&model, &mut workspace, tokens.len()).unwrap();
        let tree = parser.parse_tokens(&tokens).unwrap();
        assert_eq!(tree.words().filter(|word| word.head_id() == 0).count(), 1);
        parsed += 1;
    }
    assert!((100..500).contains(&parsed), "{parsed}");
}
