//! Which words have a vector of their own, and what those vectors start as.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use sprig_core::scorer::window::Shape;
use sprig_core::scorer::window::features::{row, word_key};

use super::Settings;
use super::network::Network;
use crate::Observer;
use crate::export::LexiconBuilder;
use crate::files::vectors;
use crate::train::Corpus;
use crate::train::layers::Random;

/// Each word's row in the word table and in the tag table.
pub struct TableRows {
    pub words: Vec<usize>,
    pub tags: Vec<usize>,
}

impl TableRows {
    /// Takes each word's form and the number of its tag. `find` looks a key up in the lexicon.
    pub fn new<'a>(
        words: impl Iterator<Item = (&'a str, Option<usize>)>,
        find: impl Fn(u32) -> Option<usize>,
    ) -> Self {
        let row = |entry: Option<usize>| entry.map_or(row::UNKNOWN, |entry| row::SPECIAL + entry);
        let (words, tags) = words.map(|(form, tag)| (row(find(word_key(form))), row(tag))).unzip();
        Self { words, tags }
    }

    /// The rows of each training sentence.
    pub fn all(corpus: &Corpus, find: impl Fn(u32) -> Option<usize>) -> Vec<Self> {
        let sentences = corpus.examples.iter().map(|example| {
            let words = example.forms.iter().zip(&example.tags);
            Self::new(words.map(|(form, &tag)| (&**form, Some(tag.into()))), &find)
        });
        sentences.collect()
    }
}

pub struct Vocabulary {
    pub lexicon: LexiconBuilder,
    tags: usize,
    /// By row of the word table.
    pretrained: BTreeMap<usize, Vec<f32>>,
}

impl Vocabulary {
    /// Keeps the words seen often enough: the most frequent, if a lexicon cannot hold them all.
    pub fn new(corpus: &Corpus, settings: &Settings, observer: &dyn Observer) -> Result<Self> {
        let mut counts = BTreeMap::new();
        forms(corpus).for_each(|form| *counts.entry(word_key(form)).or_insert(0) += 1);
        let mut frequent = Vec::from_iter(counts);
        frequent.retain(|&(_, count)| count >= settings.min_count);
        frequent.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let lexicon = LexiconBuilder::new(frequent.into_iter().map(|(key, _)| key));
        let mut pretrained = BTreeMap::new();
        if let Some(path) = &settings.vectors {
            pretrained = read_vectors(path, settings.embedding.into(), &lexicon, corpus, observer)?;
            let (name, found, words) = (path.display(), pretrained.len(), lexicon.keys().len());
            ensure!(
                found > 0,
                "{name} has none of the treebank's frequent words: check its language"
            );
            observer
                .note(format_args!("{name} has vectors for {found} of the model's {words} words"));
        }
        Ok(Self { lexicon, tags: corpus.tags.len(), pretrained })
    }

    /// An untrained network over these words.
    pub fn network(&self, shape: Shape, random: &mut Random) -> Network {
        let words = self.lexicon.keys().len();
        let mut network =
            Network::new(shape, row::SPECIAL + words, row::SPECIAL + self.tags, random);
        for (&row, vector) in &self.pretrained {
            network.words.row_mut(&mut network.values, row).copy_from_slice(vector);
        }
        network
    }
}

fn forms(corpus: &Corpus) -> impl Iterator<Item = &str> {
    corpus.examples.iter().flat_map(|example| &example.forms).map(|form| &**form)
}

/// Of several words with one key, such as numbers, the first in the file counts. A word that the
/// file lacks takes the vector of its lower case, since many files have no capitals.
fn read_vectors(
    path: &Path,
    width: usize,
    lexicon: &LexiconBuilder,
    corpus: &Corpus,
    observer: &dyn Observer,
) -> Result<BTreeMap<usize, Vec<f32>>> {
    let row = |form: &str| lexicon.find(word_key(form)).map(|entry| row::SPECIAL + entry);
    let mut capitalized: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for form in forms(corpus).filter(|form| form.chars().any(char::is_uppercase)) {
        capitalized.entry(form.to_lowercase()).or_default().extend(row(form));
    }
    let wanted = |word: &str| row(word).is_some() || capitalized.contains_key(word);
    let vectors::Vectors { entries, skipped } = vectors::read(path, width, wanted)?;
    if skipped > 0 {
        observer
            .warn(format_args!("{}: words skipped as not valid UTF-8: {skipped}", path.display()));
    }
    let exact = entries.iter().filter_map(|(word, vector)| Some((row(word)?, vector)));
    let lowered = entries.iter().flat_map(|(word, vector)| {
        capitalized.get(word).into_iter().flatten().map(move |&row| (row, vector))
    });
    let mut rows = BTreeMap::new();
    for (row, vector) in exact.chain(lowered) {
        rows.entry(row).or_insert_with(|| vector.clone());
    }
    Ok(rows)
}
