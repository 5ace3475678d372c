//! The two kinds of sentence that a format is given.

use std::ops::Range;

use crate::parse::engine::{Parsed, Tags, Word};
use crate::treebank::{self, Sentence, TagColumn};

/// A sentence that was found in a text.
pub struct Tokenized<'a> {
    /// The passage that the words' spans refer to.
    pub text: &'a str,
    /// At least one.
    pub words: &'a [Word<'a>],
    pub confidence: Option<f32>,
    pub column: TagColumn,
    pub opens_paragraph: bool,
    /// Whether the text is a record's.
    pub in_record: bool,
}

impl<'a> Tokenized<'a> {
    /// Each surface token's bytes and words.
    pub fn tokens(&self) -> impl Iterator<Item = (Range<usize>, &'a [Word<'a>])> + use<'a> {
        self.words.chunk_by(|_, next| next.continues_token).map(|words| (extent(words), words))
    }
}

pub fn extent(words: &[Word]) -> Range<usize> {
    words[0].span.start..words[words.len() - 1].span.end
}

/// A sentence of a treebank.
pub struct Annotated<'a> {
    pub sentence: &'a Sentence,
    /// A word for each of its own, or `None` to keep it as it is.
    pub parsed: Option<&'a Parsed<'a>>,
    pub tags: Tags,
    /// Whether given tags and relations stay.
    pub keeps: bool,
}

impl<'a> Annotated<'a> {
    /// A word of the sentence, with what the model predicts in place of what was given.
    pub fn updated(&self, mut word: treebank::Word<'a>) -> treebank::Word<'a> {
        if let Some(parsed) = self.parsed.map(|parsed| &parsed.words[word.id - 1]) {
            let fill = |given: &'a str, new| if self.keeps && given != "_" { given } else { new };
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
                    columns: Default::default(),
                    form: part.form,
                    span: if spelt_out { end - part.form.len()..end } else { whole.clone() },
                    continues_token: index > 0,
                    tag: part.tag(column).unwrap_or("_"),
                    head: part.head.unwrap_or(0),
                    relation: part.relation,
                    confidence: self.confidence_of(part),
                });
            }
            start = whole.end + usize::from(token.space_after);
        }
        let (text, confidence) = (&self.sentence.text(), self.parsed.and_then(|it| it.confidence));
        put(&Tokenized {
            text,
            words: &words,
            confidence,
            column,
            opens_paragraph: false,
            in_record: false,
        });
    }
}
