//! The best trees through the core's public interface, with real models.

use std::collections::BTreeSet;
use std::fs;

use sprig_core::{Constraint, MAX_BEST, Model, Options, ParseError, Parser, Tag, Token, Tree};

use crate::listing;
use crate::support::root;

fn fixture(kind: &str) -> Vec<u8> {
    fs::read(root().join(format!("tests/fixtures/format-1/{kind}.sprig"))).unwrap()
}

fn heads(tree: &Tree) -> Vec<u16> {
    tree.words().map(|word| word.head_id() as u16).collect()
}

#[test]
fn every_tree_that_obeys_comes_once_from_the_best_down() {
    let tokens = ["She", "saw", "the", "man"].map(|form| Token::new(form).with_tag(Tag::UNKNOWN));
    let constrained = [Constraint::NotHead { word: 1, head: 2 }];
    for kind in ["compact-int8", "compact-float", "spanning-int8", "window-int8", "sparse-int8"] {
        let bytes = fixture(kind);
        let model = Model::open(&bytes).unwrap();
        let crosses = model.decoder().name() == "spanning";
        let options = Options::new(tokens.len()).with_best(MAX_BEST);
        let mut workspace = vec![0; model.workspace_size_for(options)];
        let mut parser = Parser::with_options(&model, &mut workspace, options).unwrap();
        for constraints in [&[][..], &constrained] {
            let best = heads(&parser.parse_constrained(&tokens, constraints).unwrap());
            let (mut trees, mut found, mut chances) =
                (parser.parse_best(&tokens, constraints), Vec::new(), Vec::new());
            while let Some(ranked) = trees.next_tree().transpose().unwrap() {
                found.push(heads(&ranked.tree));
                chances.extend(ranked.probability.map(|it| it.probability()));
                assert_eq!(ranked.rank, found.len());
            }
            let mut all = if crosses { listing::trees(4) } else { listing::projective_trees(4) };
            all.retain(|tree| constraints.is_empty() || tree[0] != 2);
            assert_eq!((&found[0], found.len()), (&best, all.len()), "{kind}");
            assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(all), "{kind}");

            let total: f32 = chances.iter().sum();
            assert_eq!(chances.is_empty(), !model.has_confidence());
            assert!(chances.is_sorted_by(|one, next| one >= next) && total < 1.03, "{kind}");
            assert!(chances.is_empty() || total > 0.97, "{kind}: {total}");
        }
    }
}

#[test]
fn a_conflict_a_higher_order_and_a_parser_without_room_are_errors() {
    let (model, tokens) = (Model::open(sprig_models::EN).unwrap(), ["Go", "home"].map(Token::new));
    let first = |options: Options, constraints: &[Constraint]| {
        let mut workspace = vec![0; model.workspace_size_for(options)];
        let mut parser = Parser::with_options(&model, &mut workspace, options).unwrap();
        parser.parse_best(&tokens, constraints).next_tree().unwrap().map(|ranked| ranked.rank)
    };
    let cycle = [Constraint::Head { word: 1, head: 2 }, Constraint::Head { word: 2, head: 1 }];
    assert!(matches!(first(Options::new(2).with_best(2), &cycle), Err(ParseError::Conflict(_))));
    assert_eq!(first(Options::new(2), &[]), Err(ParseError::NoRanking));

    let (ensemble, options) = (fixture("ensemble-int8"), Options::new(2).with_best(2));
    let ensemble = Model::open(&ensemble).unwrap();
    let mut workspace = vec![0; ensemble.workspace_size_for(options)];
    let refusal = Parser::with_options(&ensemble, &mut workspace, options).err();
    assert_eq!(refusal, Some(ParseError::NoRanking));
}
