//! The tokenizer's section of a model file.

use bytemuck::{Pod, Zeroable};

use super::boundary::SITUATIONS;
use super::classifier::{Classifier, Lexicon};
use super::multiword::{MAX_SUFFIX_RULES, Rule, Table};
use super::{Dictionary, Vocabulary, standard};
use crate::ModelError;

/// Changes with the layout, and with anything that changes a fact or a feature.
pub const VERSION: u8 = 3;

/// The version that has no [`Extension`], and asks only for joins without a space and for ends.
pub const OLDEST_VERSION: u8 = 2;

/// A weight of 1 is this fraction of a nat.
pub const WEIGHT_SCALE: i32 = 32;

/// The weights come in blocks of this many.
pub const BLOCK: usize = 256;

/// The most weights.
pub const MAX_WEIGHTS: usize = 4096 * BLOCK;

/// The section's first bytes. Numbers are little-endian.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub version: u8,
    pub suffix_rules: u8,
    pub word_rules: [u8; 2],
    pub string_bytes: [u8; 2],
    pub blocks: [u8; 2],
    pub known_tokens: [u8; 2],
    /// For joins and for ends, a bit for each situation in which the classifier is asked.
    /// Elsewhere the answer is no.
    pub asked: [[u8; SITUATIONS / 8]; 2],
}

/// What follows the header, since version 3.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Extension {
    pub vocabulary_entries: [u8; 2],
    /// For joins, ends and the layout.
    pub templates: [u8; 3],
    /// The bytes of situations in which a cut is asked for. Unless this is 0, the classifier splits
    /// multiword tokens, which takes the `clitics` feature.
    pub cut_bytes: u8,
}

pub(super) fn read(section: &[u8]) -> Result<(Classifier<'_>, Table<'_>), ModelError> {
    let invalid = |cause| ModelError::Invalid { section: "tokenizer", cause };
    let mut rest = section;
    let header = take::<Header>(&mut rest, 1).and_then(<[_]>::first);
    let header = header.ok_or(invalid("no header"))?;
    if !(OLDEST_VERSION..=VERSION).contains(&header.version) {
        return Err(invalid("unknown version"));
    }
    let (classifier, [words, suffixes]) = parts(header, &mut rest).ok_or(invalid("wrong size"))?;
    if !cfg!(feature = "clitics") && !classifier.asked_of_cuts.is_empty() {
        return Err(ModelError::MissingFeature { feature: "clitics" });
    }
    let table = Table::new(words, suffixes, rest).ok_or(invalid("bad multiword table"))?;
    Ok((classifier, table))
}

/// Takes all but the strings.
#[inline]
fn parts<'a>(header: &'a Header, rest: &mut &'a [u8]) -> Option<(Classifier<'a>, [&'a [Rule]; 2])> {
    let count = |bytes| usize::from(u16::from_le_bytes(bytes));
    let mut classifier = Classifier {
        weights: &[],
        checked: header.version != OLDEST_VERSION,
        lexicon: Lexicon { dictionary: Dictionary(&[]), vocabulary: Vocabulary(&[]) },
        templates: [&standard::JOIN, &standard::END, &[]],
        // Version 2 never joins across a space.
        asked_of_joins: &header.asked[0][..SITUATIONS / 16],
        asked_of_ends: &header.asked[1],
        asked_of_cuts: &[],
    };
    if header.version != OLDEST_VERSION {
        let extension = take::<Extension>(rest, 1)?.first()?;
        for (templates, &count) in classifier.templates.iter_mut().zip(&extension.templates) {
            *templates = take(rest, count.into())?;
        }
        classifier.lexicon.vocabulary.0 = take(rest, count(extension.vocabulary_entries))?;
        classifier.asked_of_joins = &header.asked[0];
        classifier.asked_of_cuts = take(rest, extension.cut_bytes.into())?;
    }
    classifier.weights = take(rest, count(header.blocks) * BLOCK)?;
    classifier.lexicon.dictionary.0 = take(rest, count(header.known_tokens))?;
    let rules = [take(rest, count(header.word_rules))?, take(rest, header.suffix_rules.into())?];
    let fits = rest.len() == count(header.string_bytes)
        && (BLOCK..=MAX_WEIGHTS).contains(&classifier.weights.len())
        && rules[1].len() <= MAX_SUFFIX_RULES;
    fits.then_some((classifier, rules))
}

fn take<'a, T: Pod>(bytes: &mut &'a [u8], count: usize) -> Option<&'a [T]> {
    bytemuck::try_cast_slice(bytes.split_off(..count.checked_mul(size_of::<T>())?)?).ok()
}
