//! The words and affixes that get vectors, and sentences as rows of them.

use std::collections::{BTreeMap, HashMap};

use rustc_hash::FxHashMap;
use sprig_core::decode::Decoder;
use sprig_core::scorer::compact::features::{
    AFFIXES, FIRST_WORD_ROW, Features, ROOT_ROW, UNKNOWN_ROW,
};

use super::{Parent, Settings};
use crate::export::LexiconBuilder;
use crate::train::Example;
use crate::train::corpus::Form;
use crate::train::loss;

/// What a model-labelled word counts for, beside a gold one.
const SILVER_COUNT: f64 = 0.15;

pub struct Vocabulary {
    pub words: LexiconBuilder,
    pub affixes: LexiconBuilder,
    /// The rows of the forms that it was counted from, so that each is looked up once.
    known: FxHashMap<Form, Embeddings>,
}

/// The embedding rows of a word, or of the root.
#[derive(Clone, Copy)]
pub struct Embeddings {
    pub word: u32,
    affixes: [u16; AFFIXES],
    affix_count: u8,
}

impl Embeddings {
    const ROOT: Self = Self { word: ROOT_ROW as u32, affixes: [0; AFFIXES], affix_count: 0 };

    #[inline(always)]
    pub fn affixes(&self) -> impl Iterator<Item = usize> {
        self.affixes[..self.affix_count.into()].iter().map(|&row| row.into())
    }
}

/// An example that is ready for the network.
#[derive(Clone)]
pub struct Sample {
    /// The root, and then the words.
    pub rows: Vec<Embeddings>,
    pub tags: Vec<u16>,
    /// A tree that the decoder can give.
    pub heads: Vec<u16>,
    pub relations: Vec<u16>,
    pub bundles: Vec<u16>,
}

impl Vocabulary {
    pub fn new(
        gold: &[Example],
        silver: &[Example],
        parent: Option<&Parent>,
        settings: &Settings,
    ) -> Self {
        let mut counts = FxHashMap::<&Form, f64>::default();
        for (examples, count) in [(gold, 1.0), (silver, SILVER_COUNT)] {
            for form in examples.iter().flat_map(|example| &example.forms) {
                *counts.entry(form).or_default() += count;
            }
        }
        // The order decides how the sums are rounded.
        let forms = BTreeMap::from_iter(counts);
        let (mut words, mut affixes) = (HashMap::new(), HashMap::new());
        for (form, &count) in &forms {
            let features = Features::of(form);
            *words.entry(features.word).or_default() += count;
            // An affix is for the words that lack a vector, so it counts once for each type.
            for &affix in &features.affixes {
                *affixes.entry(affix).or_default() += count.min(1.0);
            }
        }
        let (words, affixes) = match parent {
            None => (
                LexiconBuilder::new(commonest(words).take(settings.words)),
                LexiconBuilder::new(commonest(affixes).take(settings.affixes)),
            ),
            Some(parent) => {
                let new = commonest(words).filter(|&word| parent.words.find(word).is_none());
                let room = settings.words.saturating_sub(parent.words.keys().len());
                (parent.words.with(new.take(room)), parent.affixes.clone())
            }
        };
        let bare = Self { words, affixes, known: FxHashMap::default() };
        Self { known: forms.keys().map(|&form| (form.clone(), bare.rows(form))).collect(), ..bare }
    }

    fn rows(&self, form: &str) -> Embeddings {
        let features = Features::of(form);
        let word =
            self.words.find(features.word).map_or(UNKNOWN_ROW, |index| FIRST_WORD_ROW + index);
        let mut rows = Embeddings { word: word as u32, ..Embeddings::ROOT };
        for row in features.affixes.iter().filter_map(|&affix| self.affixes.find(affix)) {
            rows.affixes[usize::from(rows.affix_count)] = row as u16;
            rows.affix_count += 1;
        }
        rows
    }

    pub fn sample(&self, example: &Example, decoder: Decoder) -> Sample {
        let mut heads = example.heads.clone();
        if decoder == Decoder::Eisner {
            loss::projectivize(&mut heads);
        }
        let words = example
            .forms
            .iter()
            .map(|form| self.known.get(form).copied().unwrap_or_else(|| self.rows(form)));
        let rows = [Embeddings::ROOT].into_iter().chain(words).collect();
        let [tags, relations, bundles] =
            [&example.tags, &example.relations, &example.bundles].map(Vec::clone);
        Sample { rows, tags, heads, relations, bundles }
    }
}

fn commonest(counts: HashMap<u32, f64>) -> impl Iterator<Item = u32> {
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable_by(|left, right| right.1.total_cmp(&left.1).then(left.0.cmp(&right.0)));
    counts.into_iter().map(|(key, _)| key)
}
