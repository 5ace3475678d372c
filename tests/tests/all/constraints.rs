//! Trees that obey the caller, and training on trees with holes.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value;
use sprig_core::arena::Arena;
use sprig_core::hook::Hook;
use sprig_core::kernel::Kernel;
use sprig_core::layers::Fixed;
use sprig_core::scorer::Job;
use sprig_core::words::Forms;
use sprig_core::{Constraint, Model, ParseError, Parser, Tag, Token};
use sprig_trainer::treebank;

use crate::listing;
use crate::support::{
    SMALL_SPARSE, SMALL_WINDOW, Scratch, assert_valid, first_sentences, small_model, succeeds,
    trainer,
};

const WORDS: [&str; 7] = ["She", "saw", "the", "man", "with", "a", "telescope"];

fn arc_scores(model: &Model, tokens: &[Token]) -> Vec<i32> {
    let (heads, hook) = (&mut vec![0; tokens.len()], &mut Hook::default());
    let mut job = Job::new(Forms::Tokens(tokens), [&mut [], heads, &mut []], model.labels(), hook);
    let (mut arcs, workspace) = (vec![0; (tokens.len() + 1).pow(2)], &mut [0; 1 << 16]);
    let network = model.compact().unwrap();
    network
        .score_arcs(Fixed(Kernel::PORTABLE), &mut job, &mut arcs, Arena::new(workspace))
        .unwrap();
    arcs
}

fn random_constraints(model: &Model, words: usize, random: &mut Pcg64) -> Vec<Constraint> {
    let count = random.random_range(0..=words);
    let constraint = |_| {
        let (word, head) = (random.random_range(1..=words), random.random_range(0..=words));
        let relation = model.relation(["root", "obj", "det"].choose(random).unwrap()).unwrap();
        let kinds = [
            Constraint::Head { word, head },
            Constraint::NotHead { word, head },
            Constraint::Relation { word, relation },
            Constraint::NotRelation { word, relation },
        ];
        *kinds.choose(random).unwrap()
    };
    (0..count).map(constraint).collect()
}

/// Whether the constraints on word `id` allow this arc with this relation.
fn obeys(model: &Model, constraints: &[Constraint], id: usize, has: usize, name: &str) -> bool {
    (has == 0) == (name == "root")
        && constraints.iter().all(|&constraint| match constraint {
            Constraint::Head { word, head } => word != id || head == has,
            Constraint::NotHead { word, head } => word != id || head != has,
            Constraint::Relation { word, relation } => {
                word != id || model.relation(name) == Some(relation)
            }
            Constraint::NotRelation { word, relation } => {
                word != id || model.relation(name) != Some(relation)
            }
            _ => unreachable!(),
        })
}

#[test]
fn the_tree_is_the_best_of_the_listed_trees_that_obey() {
    let model = Model::open(sprig_models::EN).unwrap();
    let mut workspace = vec![0; model.workspace_size(WORDS.len())];
    let mut parser = Parser::new(&model, &mut workspace, WORDS.len()).unwrap();
    let (mut random, mut conflicts) = (Pcg64::seed_from_u64(1), 0);
    for words in 1..=WORDS.len() {
        let tokens = &WORDS.map(Token::new)[..words];
        let (trees, arcs) = (listing::projective_trees(words), arc_scores(&model, tokens));
        let score = |heads: &[u16]| listing::arcs_of(heads).map(|arc| arcs[arc]).sum::<i32>();
        for _ in 0..40 {
            let constraints = random_constraints(&model, words, &mut random);
            let fits = |heads: &[u16], id: usize| {
                let names = ["root", "obj", "det", "nsubj"];
                names.iter().any(|name| obeys(&model, &constraints, id, heads[id - 1].into(), name))
            };
            let best = |ids: &[usize]| {
                let obeying = trees.iter().filter(|heads| ids.iter().all(|&id| fits(heads, id)));
                obeying.map(|heads| score(heads)).max()
            };
            match parser.parse_constrained(tokens, &constraints) {
                Ok(tree) => {
                    let heads = Vec::from_iter(tree.words().map(|word| word.head_id() as u16));
                    assert_eq!(Some(score(&heads)), best(&Vec::from_iter(1..=words)));
                    for word in tree.words() {
                        assert!(obeys(
                            &model,
                            &constraints,
                            word.id(),
                            word.head_id(),
                            word.relation()
                        ));
                    }
                }
                Err(ParseError::Conflict(conflict)) => {
                    let blamed = Vec::from_iter(conflict.words());
                    assert_eq!(best(&blamed), None, "{constraints:?}");
                    for index in 0..blamed.len() {
                        assert!(best(&[&blamed[..index], &blamed[index + 1..]].concat()).is_some());
                    }
                    conflicts += 1;
                }
                Err(error) => panic!("{error}"),
            }
        }
    }
    assert!((20..200).contains(&conflicts), "{conflicts}");
    for (word, head, id) in [(0, 1, 0), (8, 1, 8), (1, 9, 9)] {
        let tokens = WORDS.map(Token::new);
        let outcome = parser.parse_constrained(&tokens, &[Constraint::Head { word, head }]);
        assert_eq!(outcome.unwrap_err(), ParseError::NoSuchWord { id, words: 7 });
    }
}

#[test]
fn every_scorer_obeys() {
    let scratch = Scratch::new();
    let spanning = [&SMALL_SPARSE[..], &["decoder=spanning"]].concat();
    for (preset, settings) in
        [("paper-o1", &SMALL_WINDOW[..]), ("paper-o3", &SMALL_WINDOW), ("mira", &spanning)]
    {
        let file = std::fs::read(small_model(&scratch, preset, settings)).unwrap();
        let model = Model::open(&file).unwrap();
        let mut workspace = vec![0; model.workspace_size(WORDS.len())];
        let mut parser = Parser::new(&model, &mut workspace, WORDS.len()).unwrap();
        let tokens = WORDS.map(|form| Token::new(form).with_tag(Tag::UNKNOWN));
        let (mut random, mut parsed) = (Pcg64::seed_from_u64(2), 0);
        for _ in 0..60 {
            let constraints = random_constraints(&model, WORDS.len(), &mut random);
            match parser.parse_constrained(&tokens, &constraints) {
                Ok(tree) => {
                    for word in tree.words() {
                        assert!(obeys(
                            &model,
                            &constraints,
                            word.id(),
                            word.head_id(),
                            word.relation()
                        ));
                    }
                    parsed += 1;
                }
                Err(error) => assert!(matches!(error, ParseError::Conflict(_)), "{error}"),
            }
        }
        assert!(parsed > 30, "{preset}: {parsed}");
    }
}

/// A sentence of [`WORDS`], with some words' tag, head and relation.
fn partial(given: &[(usize, &str, &str, &str)]) -> String {
    let line = |(id, form): (usize, &str)| {
        let (_, tag, head, relation) =
            given.iter().find(|it| it.0 == id).unwrap_or(&(0, "_", "_", "_"));
        format!("{id}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n")
    };
    String::from_iter((1..).zip(WORDS).map(line)) + "\n"
}

#[test]
fn keep_takes_given_values_as_constraints() {
    const KEEP: [&str; 3] = ["parse", "--keep", "--input=conllu"];
    for (head, relation) in [(2, "obl"), (4, "nmod")] {
        let output =
            succeeds(&KEEP, partial(&[(7, "_", &head.to_string(), "_"), (3, "X", "_", "amod")]));
        assert_valid(&output);
        let sentences = treebank::from_text(&output).unwrap();
        let words = Vec::from_iter(sentences[0].words());
        assert_eq!(
            (words[6].head, words[6].relation, words[6].upos),
            (Some(head), relation, "NOUN")
        );
        assert_eq!((words[2].head, words[2].relation, words[2].upos), (Some(4), "amod", "X"));
    }
    let output = succeeds(&KEEP, partial(&[(1, "OWN", "_", "actor")]));
    assert!(output.contains("1\tShe\tshe\tOWN\t") && output.contains("\t2\tactor\t"), "{output}");

    let crossing = partial(&[(1, "_", "4", "_"), (2, "_", "6", "_"), (5, "_", "7", "_")]);
    let outcome = trainer(&KEEP).write_stdin(crossing.clone() + &partial(&[])).assert().code(1);
    let [output, message] = [&outcome.get_output().stdout, &outcome.get_output().stderr]
        .map(|bytes| String::from_utf8_lossy(bytes));
    assert!(message.contains("input:1: no tree") && message.contains("words 1, 2:"), "{message}");
    assert!(output.starts_with(&crossing) && output.contains("\troot\t"), "{output}");
}

#[test]
fn half_of_each_trees_heads_teach_a_parser() {
    let (scratch, mut random) = (Scratch::new(), Pcg64::seed_from_u64(3));
    let whole = first_sentences(150);
    let hide = |line: &str| {
        let mut columns = Vec::from_iter(line.split('\t'));
        if columns.len() == 10 && random.random() {
            columns[6..8].fill("_");
        }
        columns.join("\t") + "\n"
    };
    let partial = scratch.file("partial.conllu", String::from_iter(whole.lines().map(hide)));
    let (gold, model) = (scratch.file("gold.conllu", whole), scratch.path("model"));
    let sizes = ["--set=width=32", "--set=batch_words=50", "--set=spoken=0.1", "--epochs=12"];
    succeeds(&[&["train", "--train", &partial, "--output", &model], &sizes[..]].concat(), "");
    let parsed = succeeds(&["parse", "--model", &model, &gold], "");
    let report: Value =
        serde_json::from_str(&succeeds(&["eval", &gold, "-", "--json"], parsed)).unwrap();
    assert!(report["uas"]["f1"].as_f64().unwrap() > 65.0, "{}", report["uas"]);
}
