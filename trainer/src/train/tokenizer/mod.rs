//! Trains the tokenizer and sentence splitter from a treebank's surface text.

mod augment;
mod classifier;
mod dictionary;
mod lexicon;
mod multiwords;
mod surface;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use sprig_core::text::Class;
use sprig_core::text::section::{BLOCK, Header, MAX_WEIGHTS, VERSION};

use crate::treebank::Sentence;
use classifier::Examples;
pub use lexicon::Lexicon;

/// The tokenizer's part of a preset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The classifier's weights, a byte each, rounded down to a multiple of 256. With 0, the
    /// number grows with the variety of the text.
    pub weights: usize,
    /// Passes over the boundaries.
    pub epochs: usize,
    /// Reshuffled and restyled copies of the text that are shown beside the treebank's own.
    pub copies: usize,
    /// Adds the built-in lexicon of a language: `"en"`, or `""` for none.
    pub language: String,
    /// The user's own additions.
    pub lexicon: Lexicon,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            weights: 0,
            epochs: 4,
            copies: 4,
            language: String::new(),
            lexicon: Lexicon::default(),
        }
    }
}

impl Settings {
    /// Fails with the name and range of a setting that is out of range.
    pub fn check(&self) -> Result<()> {
        let Self { weights, epochs, copies, .. } = *self;
        ensure!(
            weights == 0 || (BLOCK..=MAX_WEIGHTS).contains(&weights),
            "tokenizer.weights is {weights}: choose {BLOCK} to {MAX_WEIGHTS}, or 0 to suit the text"
        );
        ensure!((1..=100).contains(&epochs), "tokenizer.epochs is {epochs}: choose 1 to 100");
        ensure!(copies <= 20, "tokenizer.copies is {copies}: choose 0 to 20");
        self.lexicon.with_language(&self.language).map(drop)
    }
}

/// Trains a tokenizer, and returns its section of a model file.
pub fn train(sentences: &[Sentence], settings: &Settings, seed: u64) -> Result<Vec<u8>> {
    settings.check()?;
    ensure!(!sentences.is_empty(), "the tokenizer has no sentences to learn from");
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let paragraphs = surface::paragraphs(sentences);

    let tokens = || paragraphs.iter().flatten().flatten();
    let lexicon = settings.lexicon.with_language(&settings.language)?;
    let weights = if settings.weights == 0 { suitable_weights(tokens()) } else { settings.weights };
    let entries = dictionary::Entries::new(tokens(), &lexicon, weights / 8);

    // In training, words that occur once stand in for the unknown words of a new text.
    let mut examples = Examples::new(entries.encode(2));
    paragraphs.iter().try_for_each(|paragraph| examples.add(paragraph))?;
    let augmenter = augment::Augmenter::new(&paragraphs, &lexicon);
    for _ in 0..settings.copies {
        augmenter.copy(&mut random).iter().try_for_each(|paragraph| examples.add(paragraph))?;
    }
    let blocks = weights / BLOCK;
    let (asked, weights) = examples.fit(blocks, settings.epochs, &mut random);
    let table = multiwords::learn(tokens());
    let known = entries.encode(1);

    let header = Header {
        version: VERSION,
        suffix_rules: table.suffixes.len().try_into()?,
        word_rules: u16::try_from(table.words.len())?.to_le_bytes(),
        string_bytes: u16::try_from(table.strings.len())?.to_le_bytes(),
        blocks: u16::try_from(blocks)?.to_le_bytes(),
        known_tokens: u16::try_from(known.len())?.to_le_bytes(),
        asked,
    };
    Ok([
        bytemuck::bytes_of(&header),
        bytemuck::cast_slice(&weights),
        known.as_flattened(),
        bytemuck::cast_slice(&table.words),
        bytemuck::cast_slice(&table.suffixes),
        table.strings.as_bytes(),
    ]
    .concat())
}

/// A number of weights that grows with the text, and faster with text that has no spaces.
fn suitable_weights<'a>(tokens: impl Iterator<Item = &'a surface::Token>) -> usize {
    let load: usize =
        tokens.map(|token| if token.class() == Class::Unspaced { 16 } else { 1 }).sum();
    (load / 8).next_power_of_two().clamp(32 * BLOCK, 1024 * BLOCK)
}
