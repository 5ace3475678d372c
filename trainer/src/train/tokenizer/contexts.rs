//! Contexts for tokens that are contractions only at times. A treebank may show one twice, so each
//! reading borrows the neighbours of words that have its tags.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use sprig_core::text::Spelling;

use super::multiwords::Table;
use super::surface::{Gap, Paragraph, Token};
use super::variations::untaught;

/// The contexts that a token gets in each copy.
const DRAWS: usize = 150;

/// With fewer places that share a reading's features, its parts of speech have to do.
const LEAST_PLACES: usize = 30;

/// A sentence, and the first and last of some tokens in it.
type Place<'a> = (&'a [Token], usize, usize);

pub struct Contexts<'a> {
    /// The occurrences of each ambiguous token.
    ambiguous: BTreeMap<u32, Vec<&'a Token>>,
    /// Where each of their tags and features, and each of their tags alone, occur.
    places: BTreeMap<String, Vec<Place<'a>>>,
}

impl<'a> Contexts<'a> {
    pub fn new(paragraphs: &'a [Paragraph], table: &Table) -> Self {
        let (mut ambiguous, mut places) = (BTreeMap::<u32, Vec<_>>::new(), BTreeMap::new());
        for token in paragraphs.iter().flatten().flatten() {
            let hash = Spelling::of(&token.form).hash;
            if table.is_ambiguous(hash) {
                ambiguous.entry(hash).or_default().push(token);
                places.extend(token.tags.iter().map(|tags| (tags.to_string(), Vec::new())));
            }
        }
        for sentence in paragraphs.iter().flatten().filter(|_| !ambiguous.is_empty()) {
            for (first, token) in sentence.iter().enumerate() {
                for (level, tags) in token.tags.iter().enumerate() {
                    let pair =
                        sentence.get(first + 1).map(|next| format!("{tags}{}", next.tags[level]));
                    for (last, key) in (first..).zip([Some(&**tags), pair.as_deref()]) {
                        if let Some(found) = key.and_then(|key| places.get_mut(key)) {
                            found.push((&sentence[..], first, last));
                        }
                    }
                }
            }
        }
        Self { ambiguous, places }
    }

    pub fn copy(&self, random: &mut impl Rng) -> Vec<Paragraph> {
        let draws = self.ambiguous.values().flat_map(|tokens| [tokens; DRAWS]);
        let draw = |tokens: &Vec<&Token>| {
            // A reading with under a quarter of the uses would else be learned for few neighbours.
            let drawn = tokens.choose(random)?;
            let others = tokens.iter().filter(|it| it.words.len() != drawn.words.len());
            let is_rare = 4 * others.clone().count() < tokens.len();
            let other =
                (is_rare && random.random_bool(1.0 / 3.0)).then(|| others.choose(random)).flatten();
            self.draw(other.unwrap_or(drawn), random)
        };
        draws.filter_map(draw).collect()
    }

    fn draw(&self, token: &Token, random: &mut impl Rng) -> Option<Paragraph> {
        let mut places = token.tags.iter().filter_map(|tags| self.places.get(&**tags));
        let &(sentence, first, last) =
            places.find(|it| it.len() >= LEAST_PLACES)?.choose(random)?;
        if first > 0 && sentence[first - 1].gap == Gap::None {
            return None;
        }
        let mut tokens = untaught(sentence);
        tokens.splice(first..=last, [Token { gap: sentence[last].gap, ..token.clone() }]);
        Some(vec![tokens])
    }
}
