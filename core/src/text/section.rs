//! The tokenizer's section of a model file, and the classifier that it holds.

use bytemuck::{Pod, Zeroable};

use super::Dictionary;
use super::boundary::{Boundary, FEATURES, SITUATIONS};
use super::multiword::{MAX_SUFFIX_RULES, Rule, Table};
use crate::ModelError;

/// Changes with the layout, and with anything that changes a feature.
pub const VERSION: u8 = 2;

/// A weight of 1 is this fraction of a nat.
pub const WEIGHT_SCALE: i32 = 32;

/// The weights come in blocks of this many.
pub const BLOCK: usize = 256;

/// The most weights.
pub const MAX_WEIGHTS: usize = 4096 * BLOCK;

/// The two questions that a boundary may be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Do the atoms on both sides belong to one token?
    Join,
    /// Does the sentence end?
    End,
}

impl Question {
    pub fn features(self, boundary: &Boundary, dictionary: Dictionary) -> [u32; FEATURES] {
        match self {
            Self::Join => boundary.join_features(dictionary),
            Self::End => boundary.end_features(dictionary),
        }
    }

    /// The index of a feature's weight in a table of `blocks`, and whether it is subtracted.
    /// The signs make the features that share a weight cancel on average.
    #[inline]
    pub fn slot(self, template: usize, feature: u32, blocks: u32) -> (usize, bool) {
        let salt = (template as u32 * 2 + self as u32).wrapping_mul(0x632b_e5ab);
        let hash = (feature ^ feature >> 15).wrapping_add(salt).wrapping_mul(0x85eb_ca6b);
        (((hash >> 12).wrapping_mul(blocks) >> 12) as usize, hash >> 11 & 1 == 1)
    }
}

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
    /// For each question, a bit for each situation in which it is asked. Elsewhere it is denied.
    pub asked: [[u8; SITUATIONS / 8]; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Classifier<'a> {
    header: &'a Header,
    weights: &'a [i8],
    dictionary: Dictionary<'a>,
}

impl Classifier<'_> {
    /// The log-odds of a yes, in weights, unless the situation rules it out.
    #[inline]
    pub fn ask(&self, question: Question, boundary: &Boundary) -> Option<i32> {
        let situation = boundary.situation();
        let asked = self.header.asked[question as usize].get(situation / 8)?;
        (asked >> (situation % 8) & 1 == 1).then(|| self.score(question, boundary))
    }

    #[inline(never)]
    fn score(&self, question: Question, boundary: &Boundary) -> i32 {
        let blocks = (self.weights.len() / BLOCK) as u32;
        let mut score = 0i32;
        for (template, &feature) in question.features(boundary, self.dictionary).iter().enumerate()
        {
            let (index, negative) = question.slot(template, feature, blocks);
            let weight = i32::from(self.weights.get(index).copied().unwrap_or(0));
            score = score.wrapping_add(weight.wrapping_mul(1 - 2 * i32::from(negative)));
        }
        score
    }
}

pub(super) fn read(section: &[u8]) -> Result<(Classifier<'_>, Table<'_>), ModelError> {
    let invalid = |cause| ModelError::Invalid { section: "tokenizer", cause };
    let mut rest = section;
    let header = take::<Header>(&mut rest, 1).and_then(<[_]>::first);
    let header = header.ok_or(invalid("no header"))?;
    if header.version != VERSION {
        return Err(invalid("unknown version"));
    }
    let count = |bytes| usize::from(u16::from_le_bytes(bytes));
    let weights = take::<i8>(&mut rest, count(header.blocks) * BLOCK);
    let known = take::<[u8; 4]>(&mut rest, count(header.known_tokens));
    let words = take::<Rule>(&mut rest, count(header.word_rules));
    let suffixes = take::<Rule>(&mut rest, header.suffix_rules.into());
    let (Some(weights), Some(known), Some(words), Some(suffixes)) =
        (weights, known, words, suffixes)
    else {
        return Err(invalid("wrong size"));
    };
    if rest.len() != count(header.string_bytes)
        || !(BLOCK..=MAX_WEIGHTS).contains(&weights.len())
        || suffixes.len() > MAX_SUFFIX_RULES
    {
        return Err(invalid("wrong size"));
    }
    let table = Table::new(words, suffixes, rest).ok_or(invalid("bad multiword table"))?;
    Ok((Classifier { header, weights, dictionary: Dictionary(known) }, table))
}

fn take<'a, T: Pod>(bytes: &mut &'a [u8], count: usize) -> Option<&'a [T]> {
    bytemuck::try_cast_slice(bytes.split_off(..count.checked_mul(size_of::<T>())?)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hook::Hook;
    use crate::text::{Kind, Spelling};

    /// Stored models depend on every slot. If this fails, `VERSION` has to change.
    #[test]
    fn features_keep_their_slots() {
        let text = "“Dr. Žák’s (3.5%) U.S. co-op—中文 👍?” See www.a.org, OK…";
        let known = [(Dictionary::key(Spelling::of("Dr.").hash) | 1).to_le_bytes()];
        let (mut boundary, mut hook) = (Boundary::new(text, 0, true), Hook::default());
        let mut digest = 0u32;
        boundary.start(&mut hook).unwrap();
        while boundary.kinds().1 != Kind::Edge {
            for question in [Question::Join, Question::End] {
                let features = question.features(&boundary, Dictionary(&known));
                for (template, feature) in features.into_iter().enumerate() {
                    let (index, negative) = question.slot(template, feature, 128);
                    digest = digest.wrapping_mul(31) ^ (index as u32) << 1 ^ u32::from(negative);
                }
            }
            let joins = !boundary.is_spaced() && boundary.kinds().1 == Kind::Stop;
            boundary.advance(joins, &mut hook).unwrap();
        }
        assert_eq!((VERSION, digest), (2, 0x2709_fa22));
    }
}
