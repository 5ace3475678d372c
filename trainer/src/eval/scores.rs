//! A report as the library's callers see it.

use std::fmt;

use serde::Serialize;

use super::{Overlap, Report};

/// One of the figures of UD's scorer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// Tokens with the right bounds.
    Tokens,
    /// Sentences with the right bounds.
    Sentences,
    /// Words that align with a gold word. The later metrics count only those as right.
    Words,
    /// The universal tag.
    Upos,
    /// The treebank's own tag.
    Xpos,
    /// The head.
    Uas,
    /// The head, and the relation without its subtype.
    Las,
    /// The universal features.
    UFeats,
    /// Both tags and the universal features.
    AllTags,
    /// The lemma. Any is right where the gold one is `_`.
    Lemmas,
    /// LAS of content words.
    Clas,
    /// CLAS, with the UPOS and the features of the word and of its function words.
    Mlas,
    /// CLAS, with the lemma.
    Blex,
}

impl Metric {
    /// Every metric, in the order of the table.
    pub const ALL: &[Self] = {
        use Metric::*;
        &[Tokens, Sentences, Words, Upos, Xpos, Uas, Las, UFeats, AllTags, Lemmas, Clas, Mlas, Blex]
    };

    /// Its name in UD's scorer.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tokens => "Tokens",
            Self::Sentences => "Sentences",
            Self::Words => "Words",
            Self::Upos => "UPOS",
            Self::Xpos => "XPOS",
            Self::Uas => "UAS",
            Self::Las => "LAS",
            Self::UFeats => "UFeats",
            Self::AllTags => "AllTags",
            Self::Lemmas => "Lemmas",
            Self::Clas => "CLAS",
            Self::Mlas => "MLAS",
            Self::Blex => "BLEX",
        }
    }
}

impl Report {
    pub fn overlap(&self, metric: Metric) -> &Overlap {
        match metric {
            Metric::Tokens => &self.tokens,
            Metric::Sentences => &self.sentences,
            Metric::Words => &self.words,
            Metric::Upos => &self.upos,
            Metric::Xpos => &self.xpos,
            Metric::Uas => &self.uas,
            Metric::Las => &self.las,
            Metric::UFeats => &self.columns.ufeats,
            Metric::AllTags => &self.columns.alltags,
            Metric::Lemmas => &self.columns.lemmas,
            Metric::Clas => &self.columns.clas,
            Metric::Mlas => &self.columns.mlas,
            Metric::Blex => &self.columns.blex,
        }
    }
}

/// A system's figures. It prints as the tables of `trainer eval`, and serializes as its `--json`.
///
/// Each is a percentage, and absent where nothing was counted.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Scores(pub(crate) Report);

impl Scores {
    /// The share of the system's items that are right.
    pub fn precision(&self, metric: Metric) -> Option<f64> {
        self.0.overlap(metric).precision().0
    }

    /// The share of the gold items that the system has.
    pub fn recall(&self, metric: Metric) -> Option<f64> {
        self.0.overlap(metric).recall().0
    }

    /// The harmonic mean of the two, which is the figure that is usually quoted.
    pub fn f1(&self, metric: Metric) -> Option<f64> {
        self.0.overlap(metric).f1().0
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
