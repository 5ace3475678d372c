//! Chooses the tokens that the classifier can look up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sprig_core::text::{Class, Dictionary, Spelling};

use super::Lexicon;
use super::surface::Token;

/// The most words of several atoms, which leaves room for a lexicon in a 16-bit count.
pub const MOST_WORDS: usize = 60_000;

/// Each key's category and count, the commonest first.
pub struct Entries(Vec<(u32, u32, usize)>);

impl Entries {
    /// The lexicon, and the commonest `most` words that have spaces or several unspaced characters.
    pub fn new<'a>(
        tokens: impl Iterator<Item = &'a Token>,
        lexicon: &Lexicon,
        most: usize,
    ) -> Self {
        let key = |form: &str| Dictionary::key(Spelling::of(&form.replace(' ', "")).hash);
        let mut counts = BTreeMap::<u32, usize>::new();
        for token in tokens {
            let unspaced = token.class() == Class::Unspaced && token.form.chars().count() > 1;
            if unspaced || token.form.contains(' ') {
                *counts.entry(key(&token.form)).or_default() += 1;
            }
        }
        let category = |count| if count >= 6 { 2 } else { 1 };
        let mut words: Vec<_> =
            counts.into_iter().map(|(key, count)| (key, category(count), count)).collect();
        words.sort_by_key(|&(.., count)| Reverse(count));
        words.truncate(most.min(MOST_WORDS));

        let lists = [&lexicon.before_names, &lexicon.before_numbers, &lexicon.anywhere];
        let listed = (1..).zip(lists).flat_map(|(category, forms)| {
            forms.iter().map(move |form| (key(form), category, usize::MAX))
        });
        Self(listed.chain(words).collect())
    }

    /// The entries that occur `least` times or more, as the core reads them.
    pub fn encode(&self, least: usize) -> Vec<[u8; 4]> {
        let mut entries: Vec<_> = self.0.iter().filter(|entry| entry.2 >= least).collect();
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        entries.iter().map(|(key, category, _)| (key | category).to_le_bytes()).collect()
    }
}
