//! The linear classifier, and the questions that it answers.

use super::boundary::Boundary;
#[cfg(feature = "clitics")]
use super::clitic::Letters;
use super::facts::{Facts, Template};
use super::section::BLOCK;
use super::{Dictionary, Vocabulary};
#[cfg(feature = "clitics")]
use super::{Span, multiword::MAX_PARTS};

/// What the classifier may be asked. The values keep the questions' weights apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    /// Do the atoms on both sides belong to one token?
    Join = 0,
    /// Does the sentence end?
    End = 1,
    /// Does it end, as a short line or a list's marker suggests?
    Layout = 512,
    /// Does a word start at this letter of a token?
    Cut = 513,
    /// Does this token stand for several words here?
    Contraction = 1024,
}

impl Question {
    /// The hash of a feature, by which it finds its weight.
    #[inline]
    pub fn key(self, template: usize, feature: u32) -> Key {
        let salt = (template as u32 * 2 + self as u32).wrapping_mul(0x632b_e5ab);
        Key((feature ^ feature >> 15).wrapping_add(salt).wrapping_mul(0x85eb_ca6b))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u32);

impl Key {
    /// Its byte in a table of `blocks`.
    #[inline]
    pub fn index(self, blocks: u32) -> usize {
        ((self.0 >> 12).wrapping_mul(blocks) >> 12) as usize
    }

    /// What version 2 multiplies its weight by, so that features that share one cancel on average.
    #[inline]
    fn sign(self) -> i32 {
        1 - (self.0 >> 10 & 2) as i32
    }

    /// What stands beside its own weight, and seldom beside another feature's.
    #[inline]
    pub fn check(self) -> i8 {
        (self.0 >> 3) as i8
    }
}

/// The tokens and words that features look up.
#[derive(Clone, Copy, Debug)]
pub struct Lexicon<'a> {
    pub dictionary: Dictionary<'a>,
    pub vocabulary: Vocabulary<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Classifier<'a> {
    pub weights: &'a [i8],
    /// Whether each weight is followed by its feature's check. In version 2, features share them.
    pub checked: bool,
    pub lexicon: Lexicon<'a>,
    /// For joins, ends and the layout.
    pub templates: [&'a [Template]; 3],
    /// A bit for each situation in which the question is asked.
    pub asked_of_joins: &'a [u8],
    pub asked_of_ends: &'a [u8],
    pub asked_of_cuts: &'a [u8],
}

#[inline]
fn is_asked(table: &[u8], situation: usize) -> bool {
    table.get(situation / 8).is_some_and(|bits| bits >> (situation % 8) & 1 == 1)
}

impl Classifier<'_> {
    #[inline]
    pub fn joins(&self, boundary: &Boundary) -> bool {
        is_asked(self.asked_of_joins, boundary.situation())
            && boundary.is_joinable()
            && self.ask(Question::Join, self.templates[0], boundary) > 0
    }

    /// The log-odds that the sentence ends, in weights, unless the situation rules it out.
    #[inline]
    pub fn end(&self, boundary: &Boundary) -> Option<i32> {
        let situation = boundary.situation();
        if boundary.is_spaced()
            && !self.templates[2].is_empty()
            && boundary.has_layout()
            && let score @ 1.. = self.ask(Question::Layout, self.templates[2], boundary)
        {
            return Some(score);
        }
        let asked = is_asked(self.asked_of_ends, situation);
        asked.then(|| self.ask(Question::End, self.templates[1], boundary))
    }

    #[inline(never)]
    fn ask(&self, question: Question, templates: &[Template], boundary: &Boundary) -> i32 {
        let facts = Facts::new(question, boundary, &self.lexicon);
        self.score(question, templates.iter().map(|template| facts.feature(template)))
    }

    #[inline]
    fn score(&self, question: Question, features: impl Iterator<Item = u32>) -> i32 {
        let (blocks, mut score) = ((self.weights.len() / BLOCK) as u32, 0i32);
        for (template, feature) in features.enumerate() {
            let key = question.key(template, feature);
            let index = key.index(blocks);
            let weight = if self.checked {
                let pair = self.weights.as_chunks().0.get(index / 2);
                pair.map_or(0, |&[weight, check]| weight * i8::from(check == key.check()))
            } else {
                self.weights.get(index).map_or(0, |&weight| weight)
            };
            let sign = if self.checked { 1 } else { key.sign() };
            score = score.wrapping_add(i32::from(weight) * sign);
        }
        score
    }
}

#[cfg(feature = "clitics")]
impl Classifier<'_> {
    /// Whether the token that ends at the boundary stands for several words.
    #[inline(never)]
    pub fn contracts(&self, boundary: &Boundary) -> bool {
        self.score(Question::Contraction, boundary.contraction_features().into_iter()) > 0
    }

    /// Divides `words`, which start as copies of the whole token, and returns their number.
    #[inline]
    pub fn cut(&self, boundary: &Boundary, words: &mut [Span; MAX_PARTS]) -> usize {
        if self.asked_of_cuts.is_empty() { 1 } else { self.cut_letters(boundary, words) }
    }

    #[inline(never)]
    fn cut_letters(&self, boundary: &Boundary, words: &mut [Span]) -> usize {
        let Some(letters) = Letters::of(boundary) else { return 1 };
        let (token, mut count, mut last) = (boundary.token(), 1, 0);
        let mut previous = (0, 0);
        for (place, offset) in letters.places() {
            let before = core::mem::replace(&mut previous, (place, offset));
            let (end, bytes) = if letters.follows_hyphen(place) { before } else { previous };
            if end > last
                && is_asked(self.asked_of_cuts, letters.situation(place))
                && let Some([word, next, ..]) = words.get_mut(count - 1..)
                && let features = letters.features(boundary, self.lexicon.vocabulary, last, place)
                && self.score(Question::Cut, features.into_iter()) > 0
            {
                (word.end, next.start) = (token.start + bytes as u32, token.start + offset as u32);
                (count, last) = (count + 1, place);
            }
        }
        for (index, word) in words.iter_mut().enumerate() {
            (word.index, word.parts) = (index as u8, count as u8);
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hook::Hook;
    use crate::text::section::VERSION;
    use crate::text::{Kind, Spelling, facts, standard};

    fn add(digest: &mut u32, question: Question, features: impl IntoIterator<Item = u32>) {
        for (template, feature) in features.into_iter().enumerate() {
            let key = question.key(template, feature);
            let slot = (key.index(128) as u32) << 1 ^ u32::from(key.sign() < 0);
            *digest = digest.wrapping_mul(31) ^ slot;
        }
    }

    /// Sums up the slots at each boundary of a text in which only stops join.
    fn digest(text: &str, mut visit: impl FnMut(&mut u32, &Boundary)) -> u32 {
        let (mut boundary, mut hook) = (Boundary::new(text, 0, true), Hook::default());
        let mut digest = 0u32;
        boundary.start(&mut hook).unwrap();
        while boundary.kinds().1 != Kind::Edge {
            visit(&mut digest, &boundary);
            let joins = !boundary.is_spaced() && boundary.kinds().1 == Kind::Stop;
            boundary.advance(joins, &mut hook).unwrap();
        }
        digest
    }

    const TEXT: &str = "“Dr. Žák’s (3.5%) U.S. co-op—中文 👍?” See www.a.org, OK…";

    /// Stored models depend on every slot.
    #[test]
    fn the_oldest_features_keep_their_slots() {
        let known = [(Dictionary::key(Spelling::of("Dr.").hash) | 1).to_le_bytes()];
        let lexicon = Lexicon { dictionary: Dictionary(&known), vocabulary: Vocabulary(&[]) };
        let digest = digest(TEXT, |digest, boundary| {
            for (question, templates) in
                [(Question::Join, standard::JOIN), (Question::End, standard::END)]
            {
                let facts = Facts::new(question, boundary, &lexicon);
                add(digest, question, templates.iter().map(|template| facts.feature(template)));
            }
        });
        assert_eq!(digest, 0x2709_fa22);
    }

    /// If this fails, `VERSION` has to change.
    #[test]
    fn the_newest_facts_keep_their_values() {
        let (place, key) = Vocabulary::place(Spelling::of("see").hash, 16);
        let mut common = [[0; 2]; 16];
        common[place] = (key | 22).to_le_bytes();
        let vocabulary = Vocabulary(&common);
        let lexicon = Lexicon { dictionary: Dictionary(&[]), vocabulary };
        let text = std::format!("1. Go 2. see a-b.txt\n- forsee\n{TEXT}");
        let digest = digest(&text, |digest, boundary| {
            for question in [Question::Join, Question::End, Question::Layout] {
                let facts = Facts::new(question, boundary, &lexicon);
                add(digest, question, (0..64).map(|fact| facts.feature(&facts::padded(&[fact]))));
            }
            add(digest, Question::Contraction, boundary.contraction_features());
            let Some(letters) = Letters::of(boundary) else { return };
            for (place, _) in letters.places() {
                *digest ^= letters.situation(place) as u32;
                add(digest, Question::Cut, letters.features(boundary, vocabulary, 0, place));
            }
        });
        assert_eq!((VERSION, digest), (3, 88_646_059));
    }
}
