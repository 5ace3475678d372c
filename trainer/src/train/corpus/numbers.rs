//! English numbers as a speech recogniser spells them, with the trees that UD gives them.

use rand::Rng;

use super::{Corpus, Example, UNKNOWN};
use crate::train::layers::Random;

const SMALL: [&str; 19] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// The index of a whole number in digits, other than 1, that is part of no longer one.
pub fn place(corpus: &Corpus, tree: &Example) -> Option<usize> {
    let digits = |word: usize| tree.forms[word].bytes().all(|byte| byte.is_ascii_digit());
    let mut words = (0..tree.forms.len()).filter(|&word| digits(word) && &*tree.forms[word] != "1");
    words.find(|&word| {
        let (number, neighbours) = (corpus.tag("NUM"), word.saturating_sub(1)..word + 2);
        let numbers = neighbours.filter(|&it| tree.tags.get(it) == Some(&number)).count();
        number != UNKNOWN && tree.tags[word] == number && numbers == 1
    })
}

/// The tree with any number from 2 to 999, in words, at its [`place`].
pub fn spelled(corpus: &Corpus, mut tree: Example, random: &mut Random) -> Option<Example> {
    let mut at = place(corpus, &tree)?;
    let mut words = Vec::new();
    if random.random_bool(0.15) {
        words.extend([SMALL[random.random_range(0..9)], "hundred"]);
    }
    match random.random_range(2..100) {
        _ if !words.is_empty() && random.random_bool(0.4) => {}
        number @ ..20 => words.push(SMALL[number - 1]),
        number => {
            words.push(TENS[number / 10 - 2]);
            words.extend((number % 10).checked_sub(1).map(|unit| SMALL[unit]));
        }
    }
    tree.forms[at] = words.pop()?.into();
    if let Some(bundle) = tree.bundles.get_mut(at) {
        *bundle = UNKNOWN;
    }
    for word in words {
        tree.attach(at, &corpus.word(word, "NUM"), at, corpus.relation("compound"));
        at += 1;
    }
    if random.random_bool(0.2) {
        let mut half = corpus.word("half", "NOUN");
        half.attach(0, &corpus.word("a", "DET"), 0, corpus.relation("det"));
        half.attach(0, &corpus.word("and", "CCONJ"), 1, corpus.relation("cc"));
        tree.attach(at + 1, &half, at, corpus.relation("conj"));
    }
    Some(tree)
}
