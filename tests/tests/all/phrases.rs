//! Subtrees as spans, and noun phrases.

use std::ops::Range;

use sprig_core::{Model, Parser, Phrase, Syntax};

use crate::support::sample_text;

/// Words as `form/TAG/head/relation`. A word's span is its index.
struct Written<'a>(Vec<Vec<&'a str>>);

impl<'a> Written<'a> {
    fn new(words: &'a str) -> Self {
        Self(words.split_whitespace().map(|word| word.split('/').collect()).collect())
    }

    fn text(&self, phrase: &Phrase) -> String {
        Vec::from_iter(self.0[phrase.span.clone()].iter().map(|word| word[0])).join(" ")
    }

    fn nouns(&self) -> Vec<String> {
        let next = |last: &Phrase| Phrase::next_noun(self, last.ids.end - 1);
        std::iter::successors(Phrase::next_noun(self, 0), next).map(|it| self.text(&it)).collect()
    }
}

impl Syntax for Written<'_> {
    fn word_count(&self) -> usize {
        self.0.len()
    }

    fn head_of(&self, id: usize) -> usize {
        self.0[id - 1][2].parse().unwrap()
    }

    fn tag_of(&self, id: usize) -> &str {
        self.0[id - 1][1]
    }

    fn relation_of(&self, id: usize) -> &str {
        self.0[id - 1][3]
    }

    fn span_of(&self, id: usize) -> Range<usize> {
        id - 1..id
    }
}

#[test]
fn a_noun_phrase_has_its_modifiers_and_nothing_that_follows_them() {
    for (words, phrases) in [
        (
            "John/PROPN/4/nmod:poss 's/PART/1/case door/NOUN/4/compound key/NOUN/0/root",
            &["John 's door key"][..],
        ),
        (
            "in/ADP/5/case two/NUM/5/nummod very/ADV/4/advmod old/ADJ/5/amod boxes/NOUN/0/root \
             and/CCONJ/7/cc bags/NOUN/5/conj that/PRON/9/nsubj leak/VERB/7/acl:relcl",
            &["two very old boxes", "bags", "that"],
        ),
        (
            "There/PRON/2/expl is/VERB/0/root Ana/PROPN/2/nsubj Silva/PROPN/3/flat \
             ,/PUNCT/7/punct a/DET/7/det friend/NOUN/3/appos",
            &["Ana Silva", "a friend"],
        ),
        (
            "um/DET/2/det livro/NOUN/0/root cheio/ADJ/2/amod de/ADP/5/case fotos/NOUN/3/obl \
             muito/ADV/7/advmod antigas/ADJ/5/amod",
            &["um livro cheio", "fotos muito antigas"],
        ),
        ("Go/VERB/0/root !/PUNCT/1/punct", &[]),
    ] {
        assert_eq!(Written::new(words).nouns(), phrases);
    }
}

#[test]
fn a_subtree_spans_crossing_words_and_heads_that_form_no_tree_end() {
    let crossing =
        Written::new("talk/NOUN/2/nsubj starts/VERB/0/root on/ADP/4/case it/PRON/1/nmod");
    assert_eq!(crossing.text(&Phrase::under(&crossing, 1).unwrap()), "talk starts on it");
    assert_eq!([0, 5].map(|id| Phrase::under(&crossing, id)), [None, None]);

    let cycle = Written::new("a/NOUN/2/compound b/NOUN/1/compound c/NOUN/9/compound");
    assert_eq!(cycle.text(&Phrase::under(&cycle, 1).unwrap()), "a b");
    assert_eq!(cycle.nouns().last().unwrap(), "c");
}

#[test]
fn a_trees_phrases_lie_in_its_text_in_order_and_under_their_heads() {
    let (model, text) = (Model::open(sprig_models::EN).unwrap(), sample_text());
    let mut workspace = vec![0; model.workspace_size(128)];
    let mut parser = Parser::new(&model, &mut workspace, 128).unwrap();
    let (mut sentences, mut count) = (parser.parse_text(&text), 0);
    while let Some(tree) = sentences.next_tree() {
        let tree = tree.unwrap();
        for word in tree.words() {
            let (below, phrase) = (Vec::from_iter(word.subtree()), word.phrase());
            assert!(phrase.ids.eq(below.iter().map(|word| word.id())));
            assert_eq!(phrase.span, below[0].span().start..below.last().unwrap().span().end);
        }
        let mut end = 0;
        for Phrase { head, ids, .. } in tree.noun_phrases() {
            let under = tree.word(head).unwrap().phrase().ids;
            assert!(
                ids.contains(&head) && end.max(under.start) <= ids.start && ids.end <= under.end
            );
            (end, count) = (ids.end, count + 1);
        }
    }
    assert!(count > 300, "{count}");
}
