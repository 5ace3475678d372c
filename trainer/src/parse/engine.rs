//! What stands between input and output: this machine, or a board on a serial line.

use std::fmt::Display;
use std::ops::Range;

use anyhow::Result;

use crate::files::excerpt;
use crate::treebank::TagColumn;

/// Turns text or tokens into trees.
pub trait Engine {
    /// What its model does with tags.
    fn tags(&self) -> Tags;

    /// Adds an answer for each sentence of the request, in order. An error ends the run, so a
    /// sentence that only has no tree goes to [`Answers::refuse`].
    fn parse(&mut self, request: Request<'_>, answers: &mut Answers) -> Result<()>;
}

/// A model's use of tags, and the column that they belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tags {
    Predicted(TagColumn),
    Given(TagColumn),
}

/// Something to parse. It is never empty.
#[derive(Clone, Copy, Debug)]
pub enum Request<'a> {
    /// Whole sentences of running text, with no blank line.
    Text(&'a str),
    /// One sentence, to be tokenized.
    Sentence(&'a str),
    /// One sentence's words.
    Tokens(&'a [Given<'a>]),
}

/// A word as the user gave it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Given<'a> {
    pub form: &'a str,
    /// Present exactly for [`Tags::Given`]. The model may lack it.
    pub tag: Option<&'a str>,
    /// The head that it must have.
    pub head: Option<usize>,
    /// The relation that it must have, unless the model lacks that.
    pub relation: Option<&'a str>,
}

impl<'a> Given<'a> {
    pub fn new(form: &'a str) -> Self {
        Self { form, ..Self::default() }
    }
}

/// A parsed sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parsed<'a> {
    /// At least one.
    pub words: Vec<Word<'a>>,
    /// The probability that every head and relation is right, if that was asked for.
    pub confidence: Option<f32>,
}

/// A parsed word.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Word<'a> {
    /// The word as it was written, or as a multiword token expands.
    pub form: &'a str,
    /// Its bytes in the text. A word that is no slice of its token has the whole token's.
    pub span: Range<usize>,
    /// Whether it is a multiword token's second word, or a later one.
    pub continues_token: bool,
    /// Its part of speech.
    pub tag: &'a str,
    /// The head's position, counted from 1, or 0 for the root.
    pub head: usize,
    /// Its relation to the head.
    pub relation: &'a str,
    /// The probability that the head and the relation are right, if that was asked for.
    pub confidence: Option<f32>,
}

/// Why a sentence has no tree.
#[derive(Debug)]
pub struct Refusal {
    /// The byte of the request's text at which it starts, or at which the one before it ends.
    pub start: usize,
    pub cause: String,
}

/// The sentences of one request. The buffers are reused from one request to the next.
#[derive(Debug, Default)]
pub struct Answers {
    strings: String,
    words: Vec<Stored>,
    sentences: Vec<Result<Whole, Refusal>>,
    /// Where the unfinished sentence starts in `words`.
    open: usize,
    warnings: Vec<String>,
}

/// A sentence's part of the words, and its confidence.
type Whole = (Range<usize>, Option<f32>);

#[derive(Debug)]
struct Stored {
    /// The bounds of the form, the tag and the relation in `strings`.
    bounds: [usize; 4],
    span: Range<usize>,
    continues_token: bool,
    head: usize,
    confidence: Option<f32>,
}

impl Answers {
    /// Adds a word to the unfinished sentence.
    pub fn push(&mut self, word: Word<'_>) {
        let bounds = ["", word.form, word.tag, word.relation].map(|string| {
            self.strings.push_str(string);
            self.strings.len()
        });
        let Word { span, continues_token, head, confidence, .. } = word;
        self.words.push(Stored { bounds, span, continues_token, head, confidence });
    }

    /// Ends the sentence, if it has any words.
    pub fn end_sentence(&mut self, confidence: Option<f32>) {
        if self.open < self.words.len() {
            self.sentences.push(Ok((self.open..self.words.len(), confidence)));
            self.open = self.words.len();
        }
    }

    /// Stands for a sentence that has no tree. The run goes on, and fails at its end.
    pub fn refuse(&mut self, start: usize, cause: impl Display) {
        self.words.truncate(self.open);
        self.sentences.push(Err(Refusal { start, cause: cause.to_string() }));
    }

    /// Tells the user something about this request. The same words are shown once in a run.
    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    pub fn warn_of_unknown_tag(&mut self, name: &str) {
        self.warn(format!("the model lacks the tag {}, and reads it as rare", excerpt(name)));
    }

    fn word(&self, stored: &Stored) -> Word<'_> {
        let [form, tag, relation] =
            [0, 1, 2].map(|index| &self.strings[stored.bounds[index]..stored.bounds[index + 1]]);
        let &Stored { ref span, continues_token, head, confidence, .. } = stored;
        Word { form, span: span.clone(), continues_token, tag, head, relation, confidence }
    }

    /// The words of all the sentences.
    pub fn words(&self) -> impl Iterator<Item = Word<'_>> {
        self.words.iter().map(|stored| self.word(stored))
    }

    pub fn sentences(&self) -> impl Iterator<Item = Result<Parsed<'_>, &Refusal>> {
        self.sentences.iter().map(|sentence| {
            let (words, confidence) = sentence.as_ref()?;
            let words = self.words[words.clone()].iter().map(|stored| self.word(stored));
            Ok(Parsed { words: words.collect(), confidence: *confidence })
        })
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn clear(&mut self) {
        self.strings.clear();
        self.words.clear();
        self.sentences.clear();
        self.warnings.clear();
        self.open = 0;
    }
}
