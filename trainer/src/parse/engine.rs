//! What stands between input and output: this machine, or a board on a serial line.

use std::fmt::Display;
use std::ops::{Index, IndexMut, Range};

use anyhow::Result;
use sprig_core::{Column, Columns, Syntax};

use crate::files::excerpt;
use crate::treebank::TagColumn;

/// Turns text or tokens into trees.
pub trait Engine {
    /// What its model does with tags.
    fn tags(&self) -> Tags;

    /// The columns that its words carry.
    fn columns(&self) -> Columns;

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
    /// Its place among the sentence's best trees, counted from 1, if those were asked for.
    pub rank: Option<usize>,
    /// With a rank, the probability of its heads, unless the model has no probabilities.
    pub probability: Option<f32>,
}

impl<'a> Parsed<'a> {
    fn word(&self, id: usize) -> Option<&Word<'a>> {
        self.words.get(id.checked_sub(1)?)
    }
}

/// It gives the sentence [phrases](sprig_core::Phrase).
impl Syntax for Parsed<'_> {
    fn word_count(&self) -> usize {
        self.words.len()
    }

    fn head_of(&self, id: usize) -> usize {
        self.word(id).map_or(0, |word| word.head)
    }

    fn tag_of(&self, id: usize) -> &str {
        self.word(id).map_or("_", |word| word.tag)
    }

    fn relation_of(&self, id: usize) -> &str {
        self.word(id).map_or("_", |word| word.relation)
    }

    fn span_of(&self, id: usize) -> Range<usize> {
        self.word(id).map_or(0..0, |word| word.span.clone())
    }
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
    #[doc(hidden)]
    pub columns: Labels<'a>,
}

impl<'a> Word<'a> {
    /// Its value in a column as CoNLL-U writes it, if the model has that and it was asked for.
    pub fn column(&self, column: Column) -> Option<&'a str> {
        self.columns[column]
    }
}

/// A word's value in each column.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Labels<'a>([Option<&'a str>; Column::COUNT]);

impl<'a> Labels<'a> {
    pub fn from_fn(mut label: impl FnMut(Column) -> Option<&'a str>) -> Self {
        Self(std::array::from_fn(|index| label(Column::ALL[index])))
    }
}

impl<'a> Index<Column> for Labels<'a> {
    type Output = Option<&'a str>;

    fn index(&self, column: Column) -> &Self::Output {
        &self.0[column as usize]
    }
}

impl IndexMut<Column> for Labels<'_> {
    fn index_mut(&mut self, column: Column) -> &mut Self::Output {
        &mut self.0[column as usize]
    }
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
    words: Vec<StoredWord>,
    sentences: Vec<Result<StoredSentence, Refusal>>,
    /// Where the unfinished sentence starts in `words`.
    open: usize,
    warnings: Vec<String>,
}

#[derive(Debug)]
struct StoredSentence {
    words: Range<usize>,
    confidence: Option<f32>,
    rank: Option<usize>,
    probability: Option<f32>,
}

/// Its texts are ranges of `strings`.
#[derive(Debug)]
struct StoredWord {
    /// The bounds of the form, the tag and the relation.
    bounds: [usize; 4],
    /// The ends of its labels, which follow the relation.
    label_ends: [usize; Column::COUNT],
    columns: Columns,
    span: Range<usize>,
    continues_token: bool,
    head: usize,
    confidence: Option<f32>,
}

impl Answers {
    /// Adds a word to the unfinished sentence.
    pub fn push(&mut self, word: Word<'_>) {
        let mut store = |string: &str| {
            self.strings.push_str(string);
            self.strings.len()
        };
        let bounds = [store(""), store(word.form), store(word.tag), store(word.relation)];
        let (mut label_ends, mut columns) = ([bounds[3]; Column::COUNT], Columns::NONE);
        for ((&column, label), end) in Column::ALL.iter().zip(word.columns.0).zip(&mut label_ends) {
            if let Some(label) = label {
                (*end, columns) = (store(label), columns.with(column));
            }
        }
        self.words.push(StoredWord {
            bounds,
            label_ends,
            columns,
            span: word.span,
            continues_token: word.continues_token,
            head: word.head,
            confidence: word.confidence,
        });
    }

    /// Ends the sentence, if it has any words.
    pub fn end_sentence(&mut self, confidence: Option<f32>) {
        self.end_tree(confidence, None, None);
    }

    /// As [`end_sentence`](Self::end_sentence), for what may be one of a sentence's best trees.
    pub fn end_tree(
        &mut self,
        confidence: Option<f32>,
        rank: Option<usize>,
        probability: Option<f32>,
    ) {
        let words = std::mem::replace(&mut self.open, self.words.len())..self.words.len();
        if !words.is_empty() {
            self.sentences.push(Ok(StoredSentence { words, confidence, rank, probability }));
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

    fn word(&self, stored: &StoredWord) -> Word<'_> {
        let string = |index: usize| &self.strings[stored.bounds[index]..stored.bounds[index + 1]];
        let (form, tag, relation) = (string(0), string(1), string(2));
        let (mut start, mut columns) = (stored.bounds[3], Labels::default());
        for column in stored.columns.iter() {
            let end = stored.label_ends[column as usize];
            (columns[column], start) = (Some(&self.strings[start..end]), end);
        }
        let &StoredWord { ref span, continues_token, head, confidence, .. } = stored;
        Word { form, span: span.clone(), continues_token, tag, head, relation, confidence, columns }
    }

    /// The words of all the sentences.
    pub fn words(&self) -> impl Iterator<Item = Word<'_>> {
        self.words.iter().map(|stored| self.word(stored))
    }

    pub fn sentences(&self) -> impl Iterator<Item = Result<Parsed<'_>, &Refusal>> {
        self.sentences.iter().map(|sentence| {
            let &StoredSentence { ref words, confidence, rank, probability } = sentence.as_ref()?;
            let words = self.words[words.clone()].iter().map(|stored| self.word(stored));
            Ok(Parsed { words: words.collect(), confidence, rank, probability })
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
