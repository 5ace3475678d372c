//! The core's public interface, with the shipped model.

use std::cell::Cell;
use std::ops::ControlFlow;

use sprig_core::kernel::Kernel;
use sprig_core::{Model, Overflow, ParseError, Parser, Token, Word};
use sprig_models::{EN, EN_FLOAT};

use crate::support::sample_text;

/// Every tree of `text`, with a workspace of exactly the stated size, full of `filler`.
fn trees(model: &Model, text: &str, bound: usize, filler: u8) -> Vec<Result<String, ParseError>> {
    // The workspace starts at the worst alignment.
    let mut memory = vec![filler; model.workspace_size(bound) + 1];
    let mut parser = Parser::new(model, &mut memory[1..], bound).unwrap();
    let (mut sentences, mut trees) = (parser.parse_text(text), Vec::new());
    while let Some(tree) = sentences.next_tree() {
        trees.push(tree.map(|tree| format!("{tree:?}")));
    }
    trees
}

fn forms<'a>(words: impl Iterator<Item = Word<'a>>) -> Vec<&'a str> {
    words.map(|word| word.form()).collect()
}

#[test]
fn a_tree_gives_spans_heads_children_and_subtrees() {
    let model = Model::open(EN).unwrap();
    let mut workspace = vec![0; model.workspace_size(16)];
    let mut parser = Parser::new(&model, &mut workspace, 16).unwrap();
    let text = "She  didn’t give him the keys.";
    let tree = parser.parse_sentence(text).unwrap();
    assert!(tree.words().all(|word| text[word.span()] == *word.form()));

    let (root, keys) = (tree.root().unwrap(), tree.word(7).unwrap());
    assert_eq!((root.form(), root.tag(), root.relation()), ("give", "VERB", "root"));
    assert_eq!((keys.relation(), keys.head().unwrap().id()), ("obj", root.id()));
    assert_eq!(forms(root.children()), ["She", "did", "n’t", "him", "keys", "."]);
    assert_eq!(forms(keys.subtree()), ["the", "keys"]);
    let token = tree.word(3).unwrap().multiword().unwrap();
    assert_eq!((token.ids, &text[token.span]), (2..4, "didn’t"));
    assert!(tree.word(0).is_none() && tree.word(9).is_none() && root.head().is_none());
}

#[test]
fn given_tags_are_kept_and_the_rest_predicted() {
    let model = Model::open(EN).unwrap();
    let mut workspace = vec![0; model.workspace_size(3)];
    let mut parser = Parser::new(&model, &mut workspace, 3).unwrap();
    let tokens = [
        Token::new("The"),
        Token::new("dog").with_tag(model.tag("X").unwrap()),
        Token::new("barked"),
    ];
    let tree = parser.parse_tokens(&tokens).unwrap();
    assert_eq!(Vec::from_iter(tree.words().map(|word| word.tag())), ["DET", "X", "VERB"]);
    assert_eq!(tree.word(3).unwrap().span(), 8..14);
    assert_eq!(parser.parse_tokens(&[]).unwrap().words().len(), 0);
    assert_eq!(
        parser.parse_tokens(&[tokens[0]; 4]).err(),
        Some(ParseError::TooLong { words: 4, bound: 3 })
    );
}

#[test]
fn the_bound_and_the_workspace_are_checked() {
    let model = Model::open(EN).unwrap();
    let needed = model.workspace_size(4);
    let mut workspace = vec![0; needed];
    let too_small = ParseError::WorkspaceTooSmall { needed, found: needed - 1 };
    assert_eq!(Parser::new(&model, &mut workspace[1..], 4).err(), Some(too_small));
    assert_eq!(
        Parser::new(&model, &mut workspace, 0).err(),
        Some(ParseError::Bound { bound: 0, limit: 1024 })
    );

    let text = "This sentence is much too long. It fits.";
    let results = trees(&model, text, 4, 0);
    assert!(
        matches!(results[..], [Err(ParseError::TooLong { words: 7, bound: 4 }), Ok(_)]),
        "{results:?}"
    );
    let mut parser = Parser::new(&model, &mut workspace, 4).unwrap();
    parser.set_overflow(Overflow::Cut);
    let (mut sentences, mut words) = (parser.parse_text(text), 0);
    while let Some(tree) = sentences.next_tree() {
        words += tree.unwrap().words().len();
    }
    assert_eq!(words, 10);
}

#[test]
fn the_stated_workspace_holds_a_sentence_as_long_as_the_bound() {
    let words = "the old man saw a dog and".split(' ').cycle();
    for bytes in [EN, EN_FLOAT] {
        let model = Model::open(bytes).unwrap();
        for bound in (1..20).chain([31, 64, 65, 130]) {
            let text = Vec::from_iter(words.clone().take(bound)).join(" ");
            let tight = trees(&model, &text, bound, 0x80);
            assert!(tight.iter().all(Result::is_ok), "{bound}: {tight:?}");
            assert_eq!(tight, trees(&model, &text, 200, 0x7f));
        }
    }
}

#[test]
fn every_kernel_and_alignment_gives_the_same_trees() {
    let text = sample_text();
    for bytes in [EN, EN_FLOAT] {
        let shifted = [&[0], bytes, b"erased flash"].concat();
        let unaligned = Model::open(&shifted[1..]).unwrap();
        assert_eq!(unaligned.kernel(), "portable");
        let expected = trees(&unaligned, &text, 32, 0);
        for kernel in Kernel::available() {
            let model = Model::open(bytes).unwrap().with_kernel(kernel);
            assert!(trees(&model, &text, 32, 0xff) == expected, "{}", kernel.name());
        }
    }
}

#[test]
fn a_parse_can_be_cancelled_at_any_poll_and_the_next_is_right() {
    let model = Model::open(EN).unwrap();
    let mut workspace = vec![0; model.workspace_size(8)];
    let polls_left = Cell::new(usize::MAX);
    let mut hook = || match polls_left.replace(polls_left.get().wrapping_sub(1)) {
        0 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let mut parser = Parser::new(&model, &mut workspace, 8).unwrap();
    parser.set_hook(&mut hook);
    let mut parse =
        || parser.parse_sentence("She gave him the keys.").map(|tree| format!("{tree:?}"));
    let expected = parse().unwrap();
    let polls = usize::MAX - polls_left.get();
    assert!(polls > 20);
    for poll in 0..polls {
        polls_left.set(poll);
        assert_eq!(parse(), Err(ParseError::Cancelled));
        assert_eq!(parse().unwrap(), expected);
    }
}
