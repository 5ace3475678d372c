//! The two kinds of sentence that a format is given.

use std::ops::Range;

use sprig_core::{Column, Columns};

use crate::parse::engine::{Labels, Parsed, Tags, Word};
use crate::parse::options::Options;
use crate::treebank::{self, Sentence, TagColumn};

/// A sentence that was found in a text.
pub struct Tokenized<'a> {
    /// The passage that the words' spans refer to.
    pub text: &'a str,
    pub parsed: &'a Parsed<'a>,
    pub column: TagColumn,
    pub opens_paragraph: bool,
    /// Whether the text is a record's.
    pub in_record: bool,
}

impl<'a> Tokenized<'a> {
    /// Each surface token's bytes and words.
    pub fn tokens(&self) -> impl Iterator<Item = (Range<usize>, &'a [Word<'a>])> + use<'a> {
        self.parsed
            .words
            .chunk_by(|_, next| next.continues_token)
            .map(|words| (extent(words), words))
    }
}

pub fn extent(words: &[Word]) -> Range<usize> {
    words[0].span.start..words[words.len() - 1].span.end
}

/// Whether it is a further tree for the sentence before it.
pub fn is_alternative(parsed: &Parsed) -> bool {
    parsed.rank > Some(1)
}

/// A ranked tree's probability. Late ones are tiny, so those keep two digits.
pub fn probability(parsed: &Parsed) -> Option<String> {
    parsed.probability.map(|it| if it < 0.001 { format!("{it:.1e}") } else { format!("{it:.4}") })
}

/// A tree's rank and probability, for a picture.
pub fn caption(parsed: &Parsed) -> Option<String> {
    let probability = probability(parsed).map(|it| format!(", probability {it}"));
    Some(format!("rank {}{}", parsed.rank?, probability.unwrap_or_default()))
}

/// A sentence of a treebank.
#[derive(Clone, Copy)]
pub struct Annotated<'a> {
    pub sentence: &'a Sentence,
    /// A word for each of its own, or `None` to keep it as it is.
    pub parsed: Option<&'a Parsed<'a>>,
    tags: Tags,
    /// Those that the model gives.
    columns: Columns,
    options: &'a Options,
    has_features: bool,
}

impl<'a> Annotated<'a> {
    /// The sentence as it was given.
    pub fn new(sentence: &'a Sentence, tags: Tags, columns: Columns, options: &'a Options) -> Self {
        let has_features =
            columns.contains(Column::Features) && sentence.words().any(|it| it.features != "_");
        Self { sentence, parsed: None, tags, columns, options, has_features }
    }

    pub fn with(self, parsed: &'a Parsed<'a>) -> Self {
        Self { parsed: Some(parsed), ..self }
    }

    /// A word of the sentence, with what the model predicts in place of what was given.
    pub fn updated(&self, mut word: treebank::Word<'a>) -> treebank::Word<'a> {
        if let Some(parsed) = self.parsed.map(|parsed| &parsed.words[word.id - 1]) {
            let fill =
                |given: &'a str, new| if self.options.keep && given != "_" { given } else { new };
            // Among features, `_` also means none. A word with a lemma has been looked at.
            let has_no_features = self.has_features && word.lemma != "_";
            // UD gives the later part of a broken word no lemma and no features.
            let is_part = word.relation == "goeswith";
            for column in self.columns.iter() {
                if let (Some(cell), Some(new)) = (word.column_mut(column), parsed.column(column)) {
                    let is_filled =
                        *cell != "_" || is_part || (column == Column::Features && has_no_features);
                    *cell = if is_filled && !self.options.overwrite { cell } else { new };
                }
            }
            (word.head, word.relation) = (Some(parsed.head), fill(word.relation, parsed.relation));
            match self.tags {
                Tags::Predicted(TagColumn::Upos) => word.upos = fill(word.upos, parsed.tag),
                Tags::Predicted(_) => word.xpos = fill(word.xpos, parsed.tag),
                Tags::Given(_) => {}
            }
        }
        word
    }

    pub fn confidence_of(&self, word: &treebank::Word) -> Option<f32> {
        self.parsed?.words[word.id - 1].confidence
    }

    /// Shows it to `put` as if it had been found in its own text.
    pub fn as_tokenized(&self, put: impl FnOnce(&Tokenized)) {
        let (Tags::Predicted(column) | Tags::Given(column)) = self.tags;
        let (mut words, mut start) = (Vec::with_capacity(self.sentence.word_count()), 0);
        let mut given = self.sentence.words().map(|word| self.updated(word));
        for token in self.sentence.tokens() {
            let parts: Vec<_> = given.by_ref().take(token.words.len()).collect();
            let spelt_out = parts.iter().flat_map(|part| part.form.bytes()).eq(token.form.bytes());
            let (whole, mut end) = (start..start + token.form.len(), start);
            for (index, part) in parts.iter().enumerate() {
                end += part.form.len();
                words.push(Word {
                    form: part.form,
                    span: if spelt_out { end - part.form.len()..end } else { whole.clone() },
                    continues_token: index > 0,
                    tag: part.tag(column).unwrap_or("_"),
                    head: part.head.unwrap_or(0),
                    relation: part.relation,
                    confidence: self.confidence_of(part),
                    columns: Labels::from_fn(|column| {
                        part.column(column).filter(|_| self.columns.contains(column))
                    }),
                });
            }
            start = whole.end + usize::from(token.space_after);
        }
        let parsed = &match self.parsed {
            Some(parsed) => Parsed { words, ..*parsed },
            None => Parsed { words, confidence: None, rank: None, probability: None },
        };
        let text = &self.sentence.text();
        put(&Tokenized { text, parsed, column, opens_paragraph: false, in_record: false });
    }
}
