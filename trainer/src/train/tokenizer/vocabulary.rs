//! Chooses the common words that the classifier can look up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sprig_core::text::{Class, Spelling, Vocabulary, class};

use super::surface::Paragraph;
use crate::treebank::Word;

/// A part of speech, in four bits and as far as it tells where a clause may start or end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Other,
    Noun,
    Name,
    Participle,
    /// A verb that cannot be a command.
    Inflected,
    Verb,
    Auxiliary,
    Adjective,
    Adverb,
    Determiner,
    Object,
    Pronoun,
    Preposition,
    Coordinator,
    Subordinator,
    Interjection,
}

impl Part {
    pub fn of(word: &Word) -> Self {
        let has = |feature| word.features.contains(feature);
        match word.upos {
            "NOUN" => Self::Noun,
            "PROPN" => Self::Name,
            "VERB" if has("VerbForm=Part") || has("VerbForm=Ger") => Self::Participle,
            "VERB" if has("Tense=Past") || has("Person=3") => Self::Inflected,
            "VERB" => Self::Verb,
            "AUX" => Self::Auxiliary,
            "ADJ" | "NUM" => Self::Adjective,
            "ADV" => Self::Adverb,
            "DET" => Self::Determiner,
            "PRON" if has("Poss=Yes") => Self::Determiner,
            "PRON" if has("Case=Acc") => Self::Object,
            "PRON" => Self::Pronoun,
            "ADP" | "PART" => Self::Preposition,
            "CCONJ" => Self::Coordinator,
            "SCONJ" => Self::Subordinator,
            "INTJ" => Self::Interjection,
            _ => Self::Other,
        }
    }
}

/// What the classifier learns of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Category {
    /// It is no name: it is written in lower case, or in a script without case.
    Ordinary = 1,
    /// With a capital, it nearly always opens a sentence.
    Opener = 2,
    /// It reports speech.
    Reporting = 3,
}

#[derive(Default)]
struct Counts {
    small: usize,
    opening: usize,
    /// With a capital, after a word.
    named: usize,
    reporting: usize,
    parts: [usize; 16],
}

impl Counts {
    fn category(&self) -> Option<Category> {
        if self.opening >= 4 && self.opening >= 3 * self.named {
            Some(Category::Opener)
        } else if self.reporting >= 2 && self.reporting * 12 >= self.small {
            Some(Category::Reporting)
        } else {
            (self.small > 0 && self.small * 2 >= self.named).then_some(Category::Ordinary)
        }
    }
}

/// A treebank's words, by their hashes.
pub struct Words(BTreeMap<u32, Counts>);

impl Words {
    pub fn new(paragraphs: &[Paragraph]) -> Self {
        let mut words = BTreeMap::<u32, Counts>::new();
        for sentence in paragraphs.iter().flatten() {
            for (index, token) in sentence.iter().enumerate() {
                let whole = std::slice::from_ref(&token.form);
                let cut = !token.words.is_empty() && token.cuts().is_some();
                for form in if cut { &token.words } else { whole } {
                    let first = form.chars().next().map(class);
                    let counts = words.entry(Spelling::of(form).hash).or_default();
                    counts.reporting += usize::from(token.reports);
                    counts.parts[token.part as usize] +=
                        usize::from(!cut || form == &token.words[0]);
                    match first {
                        Some(Class::Lower | Class::Letter) => counts.small += 1,
                        Some(Class::Upper) if index == 0 => counts.opening += 1,
                        Some(Class::Upper) if sentence[index - 1].punctuation().is_none() => {
                            counts.named += 1;
                        }
                        _ => {}
                    }
                }
            }
        }
        Self(words)
    }

    pub fn category(&self, form: &str) -> Option<Category> {
        self.0.get(&Spelling::of(form).hash)?.category()
    }

    /// How often a word is written without a capital.
    pub fn count(&self, form: &str) -> usize {
        self.0.get(&Spelling::of(form).hash).map_or(0, |counts| counts.small)
    }

    /// A table of at most `most` entries, for the commonest words that occur `least` times or more.
    pub fn encode(&self, most: usize, least: usize) -> Vec<[u8; 2]> {
        let listed = self.0.iter().filter_map(|(&hash, counts)| {
            let part = (0..16).max_by_key(|&part| (counts.parts[part], Reverse(part)))? as u16;
            let (category, count) =
                (counts.category(), counts.small + counts.opening + counts.named);
            let worth = count * if category > Some(Category::Ordinary) { 8 } else { 1 };
            let entry = part << 2 | category.map_or(0, |category| category as u16);
            (count > 0 && entry > 0).then_some((worth, count, hash, entry))
        });
        let mut listed: Vec<_> = listed.collect();
        listed.sort_by_key(|&(worth, ..)| Reverse(worth));
        // A table that is half full loses few words.
        let mut table = vec![[0; 2]; (2 * listed.len()).min(most).min(u16::MAX.into())];
        for (.., hash, entry) in listed.into_iter().filter(|word| word.1 >= least) {
            let (first, key) = Vocabulary::place(hash, table.len());
            let places = table.get_mut(first..first + Vocabulary::PROBES).unwrap_or_default();
            if let Some(place) = places.iter_mut().find(|place| **place == [0; 2]) {
                *place = (key | entry).to_le_bytes();
            }
        }
        table
    }
}
