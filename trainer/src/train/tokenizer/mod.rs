//! Trains the tokenizer and sentence splitter from a treebank's surface text.

mod augment;
mod classifier;
mod contexts;
mod dictionary;
mod examples;
mod invent;
mod layouts;
mod lexicon;
mod multiwords;
mod surface;
mod templates;
#[cfg(test)]
mod tests;
mod variations;
mod vocabulary;

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use sprig_core::text::classifier::{Lexicon as Known, Question};
use sprig_core::text::section::{BLOCK, Extension, Header, MAX_WEIGHTS, VERSION};
use sprig_core::text::{Class, Dictionary, Vocabulary, clitic};

use crate::observer::Observer;
use crate::treebank::Sentence;
use classifier::Examples;
pub use lexicon::Lexicon;

/// The vocabulary takes one in this many of the classifier's bytes.
const VOCABULARY_SHARE: usize = 4;

/// No more sentences than this get made-up variations and layouts, which bounds the memory.
const MOST_DRAWS: usize = 16_000;

/// The tokenizer's part of a preset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The bytes of the classifier's weights and vocabulary. With 0, they grow with the text.
    pub weights: usize,
    /// Passes over the boundaries.
    pub epochs: usize,
    /// Reshuffled and restyled copies of the text that are shown beside the treebank's own.
    pub copies: usize,
    /// Whether the classifier splits multiword tokens, which takes the core's `clitics` feature.
    /// Unless this says, it does so where rules would miss many.
    pub clitics: Option<bool>,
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
            clitics: None,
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
pub fn train(
    sentences: &[Sentence],
    settings: &Settings,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<u8>> {
    settings.check()?;
    ensure!(!sentences.is_empty(), "the tokenizer has no sentences to learn from");
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let has_spacing = surface::has_spacing(sentences);
    let paragraphs = surface::paragraphs(sentences, !has_spacing);

    let tokens = || paragraphs.iter().flatten().flatten();
    let lexicon = settings.lexicon.with_language(&settings.language)?;
    let table = multiwords::learn(tokens(), settings.clitics);
    let weights = match settings.weights {
        0 => suitable_weights(tokens(), table.clitics),
        weights => weights,
    };
    let entries = dictionary::Entries::new(tokens(), &lexicon, weights / 8);
    let words = vocabulary::Words::new(&paragraphs);

    // In training, words that occur once stand in for the unknown words of a new text.
    let lookups =
        |least| (entries.encode(least), words.encode(weights / VOCABULARY_SHARE / 2, least));
    let (known, common) = lookups(2);
    let known = Known { dictionary: Dictionary(&known), vocabulary: Vocabulary(&common) };
    let augmenter = augment::Augmenter::new(&paragraphs, &lexicon);
    let templates = templates::Templates::new(augmenter.spaced);
    let mut reader = examples::Reader {
        lexicon: known,
        table: &table,
        templates: &templates,
        examples: Examples::default(),
    };
    paragraphs.iter().try_for_each(|paragraph| reader.read(paragraph))?;
    if !has_spacing {
        // Its own text, and text that is prepared like it, has spaces around the punctuation.
        surface::paragraphs(sentences, false).iter().try_for_each(|it| reader.read(it))?;
    }
    let variations = variations::Variations::new(&paragraphs, &words, &lexicon);
    let layouts = layouts::Layouts::new(&paragraphs);
    let contexts = contexts::Contexts::new(&paragraphs, &table);
    let draws = if augmenter.spaced { sentences.len().min(MOST_DRAWS) } else { 0 };
    for _ in 0..settings.copies {
        observer.check()?;
        let mut copy = augmenter.copy(&mut random);
        copy.extend((0..draws / 2).filter_map(|_| variations.draw(&mut random)));
        copy.extend((0..draws / 3).filter_map(|_| layouts.draw(&mut random)));
        copy.extend(contexts.copy(&mut random));
        copy.iter().try_for_each(|paragraph| reader.read(paragraph))?;
    }
    let (examples, (known, common)) = (reader.examples, lookups(1));
    let blocks = ((weights - 2 * common.len()) / BLOCK).max(1);
    let weights = examples.fit(blocks, settings.epochs, &mut random, observer)?;
    let lexicon = Known { dictionary: Dictionary(&known), vocabulary: Vocabulary(&common) };
    section(&examples, &weights, lexicon, &templates, &table)
}

fn section(
    examples: &Examples,
    weights: &[i8],
    Known { dictionary: Dictionary(known), vocabulary: Vocabulary(common) }: Known,
    templates: &templates::Templates,
    table: &multiwords::Table,
) -> Result<Vec<u8>> {
    let header = Header {
        version: VERSION,
        suffix_rules: table.suffixes.len().try_into()?,
        word_rules: u16::try_from(table.words.len())?.to_le_bytes(),
        string_bytes: u16::try_from(table.strings.len())?.to_le_bytes(),
        blocks: u16::try_from(weights.len() / BLOCK)?.to_le_bytes(),
        known_tokens: u16::try_from(known.len())?.to_le_bytes(),
        asked: [Question::Join, Question::End].map(|question| examples.asked(question)),
    };
    let cuts: [u8; clitic::SITUATIONS / 8] = examples.asked(Question::Cut);
    let cuts = if table.clitics { &cuts[..] } else { &[] };
    let extension = Extension {
        vocabulary_entries: u16::try_from(common.len())?.to_le_bytes(),
        templates: templates.0.each_ref().map(|templates| templates.len() as u8),
        cut_bytes: cuts.len() as u8,
    };
    Ok([
        bytemuck::bytes_of(&header),
        bytemuck::bytes_of(&extension),
        templates.0.concat().as_flattened(),
        common.as_flattened(),
        cuts,
        bytemuck::cast_slice(weights),
        known.as_flattened(),
        bytemuck::cast_slice(&table.words),
        bytemuck::cast_slice(&table.suffixes),
        table.strings.as_bytes(),
    ]
    .concat())
}

/// A size that grows with the text, and faster with words that spaces do not delimit.
fn suitable_weights<'a>(tokens: impl Iterator<Item = &'a surface::Token>, clitics: bool) -> usize {
    let load = |token: &surface::Token| {
        let hard = token.class() == Class::Unspaced || token.form.contains(' ');
        if hard { 16 } else { 1 }
    };
    let load: usize = tokens.map(load).sum();
    (load.next_power_of_two() / 64 * 11).clamp(if clitics { 128 } else { 32 } * BLOCK, 1024 * BLOCK)
}
