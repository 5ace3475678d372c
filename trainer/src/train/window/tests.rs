use std::fmt::Write;

use rand::{Rng, SeedableRng};
use sprig_core::decode::Decoder;
use sprig_core::scorer::window::{Combiner, Convolution, Factor, Shape};
use sprig_core::{Model, Token};

use super::network::Network;
use super::pass::Pass;
use super::perceptron::{Member, fold};
use super::section;
use super::trees::{Candidates, Instance, Trees, all_arcs};
use super::vocabulary::{TableRows, Vocabulary};
use crate::train::layers::{Random, add_scaled};
use crate::train::{self, Corpus, DevScores, Run, Scorer, Settings};
use crate::{export, treebank};

pub const CONVOLUTIONS: [Convolution; 5] = [
    Convolution::None,
    Convolution::ReplaceAdd,
    Convolution::ReplaceMultiply,
    Convolution::ConcatenateAdd,
    Convolution::ConcatenateMultiply,
];

/// Its filters fill one set of lanes and part of another.
pub fn shape(order: u8, convolution: Convolution, labels: u16) -> Shape {
    let (window, convolution_window, embedding) = (3, 3, 4);
    let (first_hidden, second_hidden, filters) = (6, 5, 18);
    Shape {
        order,
        window,
        embedding,
        first_hidden,
        second_hidden,
        convolution,
        convolution_window,
        filters,
        labels,
    }
}

/// Its values are large enough for every tanh to bend.
pub fn network(shape: Shape) -> Network {
    let mut network = Network::new(shape, 14, 10, &mut Random::seed_from_u64(1));
    network.values.iter_mut().for_each(|value| *value *= 3.0);
    network.project_distances();
    network
}

pub fn instance(heads: &[u16], shape: &Shape) -> Instance {
    let rows = |kinds| (0..heads.len()).map(|word| 7 + (word + heads.len()) % kinds).collect();
    let labels = (0..heads.len() as u16).map(|word| word % shape.labels).collect();
    Instance { rows: TableRows { words: rows(7), tags: rows(3) }, heads: heads.to_vec(), labels }
}

/// Sentences such as "the old cat saw a dog with a stick", where the last noun decides what the
/// preposition's phrase attaches to.
fn treebank(sentences: usize, seed: u64) -> Vec<treebank::Sentence> {
    let (mut random, mut text) = (Random::seed_from_u64(seed), String::new());
    for _ in 0..sentences {
        let mut words: Vec<(&str, &str, usize, &str)> = Vec::new();
        let adjectives: [usize; 3] = std::array::from_fn(|_| random.random_range(0..3));
        let verb = adjectives[0] + 3;
        let mut phrase =
            |words: &mut Vec<_>, adjectives, nouns: [&'static str; 2], head, relation| {
                let noun = words.len() + adjectives + 2;
                words.push(("the", "DET", noun, "det"));
                words.extend(std::iter::repeat_n(("old", "ADJ", noun, "amod"), adjectives));
                words.push((nouns[random.random_range(0..2)], "NOUN", head, relation));
            };
        phrase(&mut words, adjectives[0], ["cat", "Kim"], verb, "nsubj");
        words.push(("saw", "VERB", 0, "root"));
        phrase(&mut words, adjectives[1], ["dog", "cat"], verb, "obj");
        let object = words.len();
        words.push(("with", "ADP", object + adjectives[2] + 3, "case"));
        match (adjectives[0] + adjectives[2]) % 2 {
            0 => phrase(&mut words, adjectives[2], ["lens", "scope"], verb, "obl"),
            _ => phrase(&mut words, adjectives[2], ["tail", "spot"], object, "nmod"),
        }
        for (form, tag, head, relation) in words {
            writeln!(text, "{form}\t{tag}\t{head}\t{relation}").unwrap();
        }
        text.push('\n');
    }
    treebank::from_text(&text).unwrap()
}

fn corpus(settings: &Settings) -> Corpus {
    Corpus::new(treebank(120, 1), Some(treebank(20, 2)), settings).unwrap()
}

/// Trains a preset with narrow layers.
fn trained(preset: &str, assignments: &[&str]) -> anyhow::Result<Vec<u8>> {
    let small = [
        "embedding=8",
        "first_hidden=24",
        "second_hidden=16",
        "filters=8",
        "epochs=4",
        "batch_factors=50",
    ];
    let settings = Settings::from_preset(preset, &[&small, assignments].concat())?;
    train::train(&mut Run::start(&settings, &corpus(&settings), None, false)?)
}

fn dev_scores(model: &[u8]) -> DevScores {
    DevScores::measure(&Model::open(model).unwrap(), &treebank(20, 2), &()).unwrap()
}

/// Scores every factor of a sentence with untrained networks, in the trainer and in the core.
fn check_against_core(preset: &str, assignments: &[&str]) {
    let all = Settings::from_preset(preset, assignments).unwrap();
    let Scorer::Window(settings) = &all.scorer else { panic!("{preset} has another scorer") };
    let (corpus, mut random) = (corpus(&all), Random::seed_from_u64(3));
    let vocabulary = Vocabulary::new(&corpus, settings, &()).unwrap();
    let ensemble = settings.ensemble(settings.order, settings.combiner, Decoder::Eisner);
    let longest =
        (0..corpus.examples.len()).max_by_key(|&at| corpus.examples[at].forms.len()).unwrap();
    let (example, mut charts) = (&corpus.examples[longest], Vec::new());
    let words = example.forms.len();
    let arcs = all_arcs(words).map(|arc| [arc.head, arc.dependent]).collect();
    let candidates = match settings.order {
        1 => Candidates::All(Decoder::Eisner),
        order => Candidates::Pruned { order, arcs },
    };
    let factors = Trees::new(words, &candidates, &mut charts).unwrap().factors;
    let factors: Vec<Factor> =
        factors.iter().copied().step_by(factors.len().div_ceil(400)).collect();

    let labels = usize::from(settings.shape(1, corpus.relations.len()).labels);
    let (mut expected, mut sections, mut combiner) =
        (vec![0.0; factors.len() * labels], Vec::new(), Vec::new());
    for order in (1..=settings.order).filter(|&order| order == 1 || ensemble.scores_with(order)) {
        let mut network = vocabulary.network(settings.shape(order, labels), &mut random);
        network.values.iter_mut().for_each(|value| *value *= 3.0);
        network.project_distances();
        sections.push(section::write(&network, &vocabulary.lexicon).unwrap());
        let rows = TableRows::all(&corpus, |key| vocabulary.lexicon.find(key));
        let score = |network: &Network| {
            let (mut pass, mut scores) = (Pass::default(), Vec::new());
            pass.start_batch(network, &[&rows[0], &rows[longest]]);
            pass.start_sentence(network, 1);
            pass.score(network, &factors, &mut scores);
            scores
        };
        let scores = score(&network);
        assert_close(&score(&section::read(sections.last().unwrap()).unwrap().0), &scores);
        if settings.order > 1 && settings.combiner == Combiner::Perceptron {
            let inputs = labels + network.second.inputs() + network.output.inputs();
            let weights: Vec<f32> =
                (0..inputs * labels).map(|_| random.random_range(-0.2..0.2)).collect();
            combiner.push(fold(&network, &weights));
            Member { network, rows, pass: Pass::default() }.add_scores(
                longest,
                &weights,
                &factors,
                &mut expected,
            );
        } else if ensemble.scores_with(order) {
            add_scaled(&mut expected, &scores, 1.0);
        }
    }
    sections.push(section::ensemble(&ensemble, &combiner).unwrap());
    let bytes = Run::start(&all, &corpus, None, false).unwrap().assemble(&sections).unwrap();
    let model = Model::open(&bytes).unwrap();
    let tag = |&tag: &u16| model.tag(&corpus.tags[usize::from(tag)]).unwrap();
    let tokens = example
        .forms
        .iter()
        .zip(&example.tags)
        .map(|(form, number)| Token::new(form).with_tag(tag(number)));
    let (mut found, mut workspace) =
        (vec![0.0; expected.len()], vec![0; model.workspace_size(words)]);
    model.factor_scores(&tokens.collect::<Vec<_>>(), &factors, &mut found, &mut workspace).unwrap();
    assert_close(&found, &expected);
}

fn assert_close(found: &[f32], expected: &[f32]) {
    assert!(found.len() == expected.len() && expected.iter().any(|score| score.abs() > 0.1));
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() < 1e-4, "{found} against {expected}");
    }
}

#[test]
fn the_forward_pass_gives_the_cores_float_scores() {
    for preset in ["paper-mlp", "paper-o1", "paper-o2", "paper-o3"] {
        check_against_core(preset, &[]);
    }
    for setting in [
        "labelled=false",
        "combiner=none",
        "combiner=perceptron",
        "convolution=replace-add",
        "convolution=replace-mul",
        "convolution=concatenate-mul",
    ] {
        check_against_core("paper-o3", &[setting]);
    }
}

#[test]
fn every_preset_learns_in_float_and_in_int8() {
    for (preset, assignments) in [
        ("paper-mlp", &[][..]),
        ("paper-mlp", &["decoder=spanning"]),
        ("paper-o1", &["criterion=max-margin"]),
        ("paper-o2", &[]),
        ("paper-o3", &["cap=3"]),
    ] {
        let float = trained(preset, assignments).unwrap();
        let int8 = export::quantize(&Model::open(&float).unwrap()).unwrap();
        for scores in [dev_scores(&float), dev_scores(&int8)] {
            assert!(scores.las > 90.0, "{preset} {assignments:?}: {scores:?}");
        }
    }
    assert!(dev_scores(&trained("paper-o2", &["labelled=false"]).unwrap()).uas > 90.0);
}

#[test]
fn reusing_lower_orders_gives_the_model_that_training_them_gives() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lower.sprig");
    let reuse = format!("reuse={}", path.display());
    let lower = trained("paper-o1", &["epochs=2"]).unwrap();
    std::fs::write(&path, &lower).unwrap();
    assert!(
        trained("paper-o2", &["epochs=2", &reuse]).unwrap()
            == trained("paper-o2", &["epochs=2"]).unwrap()
    );

    let refusal = |more: &str| trained("paper-o2", &[&reuse, more]).unwrap_err().to_string();
    assert!(refusal("labelled=false").contains("has other relations than this training"));
    std::fs::write(&path, export::quantize(&Model::open(&lower).unwrap()).unwrap()).unwrap();
    assert!(refusal("epochs=1").contains("is an int8 model"));
}

#[test]
fn pretrained_vectors_are_the_starting_values() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("vectors.txt");
    std::fs::write(&path, "cat 1 2\nkim 3 4\nunseen 5 6\n").unwrap();
    let vectors = format!("vectors={}", path.display());
    let all = Settings::from_preset("paper-mlp", &[&vectors, "embedding=2"]).unwrap();
    let Scorer::Window(settings) = &all.scorer else { panic!("the preset has another scorer") };
    let vocabulary = Vocabulary::new(&corpus(&all), settings, &()).unwrap();
    let network = vocabulary.network(settings.shape(1, 2), &mut Random::seed_from_u64(1));
    let rows = TableRows::new([("cat", None), ("Kim", None)].into_iter(), |key| {
        vocabulary.lexicon.find(key)
    });
    let found: Vec<_> =
        rows.words.iter().map(|&row| network.words.row(&network.values, row)).collect();
    assert_eq!(found, [[1.0, 2.0], [3.0, 4.0]]);

    let refusal = format!("{:#}", trained("paper-mlp", &[&vectors]).unwrap_err());
    assert!(refusal.contains("2 wide") && refusal.contains("8 wide"), "{refusal}");
}

#[test]
fn higher_orders_refuse_the_spanning_decoder() {
    let refusal = Settings::from_preset("paper-o2", &["decoder=spanning"]).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "order 2 has only projective decoders: set decoder=eisner or order=1"
    );
}
