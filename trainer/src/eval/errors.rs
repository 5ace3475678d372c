//! Which mistakes a system makes most, and whether its confidences foretell them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Share;
use crate::treebank::Word;

/// The kinds of mistake that a report lists.
const LISTED: usize = 10;
const BINS: usize = 10;

/// One kind of mistake. Relations are without their subtypes.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Mistake {
    pub gold: String,
    pub system: String,
    pub head_is_right: bool,
    pub count: usize,
}

/// How well the `Conf` of words matches the share of them with the right head and relation.
#[derive(Debug, Serialize)]
pub struct Reliability {
    /// The mean gap between the two, over ten bins of equal width, weighted by their words.
    pub calibration_error: f64,
    /// The 70% of the words with the highest confidence. Of equal ones, the earliest.
    pub surest_70: Share,
    pub bins: [Share; BINS],
}

/// Hears of each word that both files have.
#[derive(Default)]
pub struct Tally<'a> {
    mistakes: BTreeMap<(&'a str, &'a str, bool), usize>,
    confidences: Vec<(f64, bool)>,
}

impl<'a> Tally<'a> {
    pub fn count(&mut self, gold: &Word<'a>, system: &Word<'a>, head_is_right: bool) {
        let [expected, found] =
            [gold, system].map(|word| word.relation.split(':').next().unwrap_or_default());
        let is_right = head_is_right && (expected == found || expected == "_");
        if !is_right {
            *self.mistakes.entry((expected, found, head_is_right)).or_default() += 1;
        }
        let confidence =
            system.misc.split('|').find_map(|it| it.strip_prefix("Conf=")?.parse().ok());
        let confidence = confidence.filter(|confidence| (0.0..=1.0).contains(confidence));
        self.confidences.extend(confidence.map(|confidence| (confidence, is_right)));
    }

    pub fn commonest(&self) -> Vec<Mistake> {
        let mut kinds = Vec::from_iter(&self.mistakes);
        kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mistake = |(&(gold, system, head_is_right), &count): (&(&str, &str, _), _)| Mistake {
            gold: gold.to_owned(),
            system: system.to_owned(),
            head_is_right,
            count,
        };
        kinds.into_iter().take(LISTED).map(mistake).collect()
    }

    pub fn reliability(mut self) -> Option<Reliability> {
        let words = self.confidences.len();
        self.confidences.sort_by(|left, right| right.0.total_cmp(&left.0));
        let (mut bins, mut gaps) = ([Share::default(); BINS], [0.0; BINS]);
        let mut surest_70 = Share::default();
        for (rank, (confidence, is_right)) in self.confidences.into_iter().enumerate() {
            let bin = ((confidence * BINS as f64) as usize).min(BINS - 1);
            bins[bin].count(is_right);
            gaps[bin] += confidence - f64::from(u8::from(is_right));
            if 10 * rank < 7 * words {
                surest_70.count(is_right);
            }
        }
        let calibration_error = gaps.into_iter().map(f64::abs).sum::<f64>() / words as f64;
        (words > 0).then_some(Reliability { calibration_error, surest_70, bins })
    }
}
