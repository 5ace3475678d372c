//! Sentences as values, for a program or a search.

use anyhow::{Result, ensure};
use sprig_core::Column;

use super::sentence::extent;
use super::{Annotated, Cursor, Mark, Page, Tokenized, conllu};
use crate::document::{Stored, Tree};
use crate::files::Place;
use crate::parse::input::Record;
use crate::parse::passage::{Origin, Passage};
use crate::treebank::TagColumn;

/// What a page holds in place of bytes.
pub enum Value {
    /// The text that the trees up to the next opening were found in.
    Opening(Opening),
    Found(Numbered),
    /// A treebank's sentence, whose offsets count in its own text.
    Given(Numbered),
}

pub struct Opening {
    pub text: String,
    /// Where the text starts, by the count of its trees' offsets.
    pub place: Place,
    pub record: Option<Header>,
}

/// What goes with a record's text.
pub struct Header {
    pub id: Option<String>,
    /// The whole record.
    pub json: String,
    /// The comments that open it in CoNLL-U.
    pub comments: String,
}

/// A tree that waits for its number in the run.
pub struct Numbered {
    pub tree: Tree,
    /// Its number on the page.
    pub number: usize,
    /// The place for that in its comments.
    gap: Option<usize>,
}

impl Numbered {
    /// `before` is the number of sentences on the earlier pages.
    pub fn settle(mut self, before: usize) -> Result<Tree> {
        ensure!(!self.tree.words.is_empty(), "a form holds a tab or a line end: remove that");
        if let Some(gap) = self.gap {
            self.tree.comments.insert_str(gap, itoa::Buffer::new().format(before + self.number));
        }
        Ok(self.tree)
    }
}

pub fn open_document(page: &mut Page, record: &Record) {
    let comments = conllu::document_comments(page, record);
    let header = Header { id: record.id.clone(), json: format!("{}}}", record.opening), comments };
    let opening = Opening { text: record.text.clone(), place: Place::START, record: Some(header) };
    page.values.push(Value::Opening(opening));
}

pub fn open_passage(page: &mut Page, passage: &Passage) {
    let (text, place) = match &passage.origin {
        Origin::File => (&passage.text[..passage.end], passage.place),
        Origin::Markup(excerpt) if passage.opens_paragraph => (&*excerpt.source, excerpt.place),
        Origin::Markup(_) | Origin::Record { .. } => return,
    };
    page.values.push(Value::Opening(Opening { text: text.into(), place, record: None }));
}

pub fn tokenized(page: &mut Page, sentence: &Tokenized, cursor: &mut Cursor) {
    conllu::tokenized(page, sentence);
    let line = cursor.line_at(sentence.parsed.words[0].span.start);
    let tree = take(page, sentence, cursor, line);
    page.values.push(Value::Found(tree));
}

pub fn annotated(page: &mut Page, annotated: &Annotated) {
    conllu::annotated(page, annotated);
    annotated.as_tokenized(|sentence| {
        let cursor = &mut Cursor::new(sentence.text, Place::START);
        let tree = take(page, sentence, cursor, annotated.sentence.line());
        page.values.push(Value::Given(tree));
    });
}

/// Makes a tree of the CoNLL-U that the page holds. It has no words if that cannot be read back.
fn take(page: &mut Page, sentence: &Tokenized, cursor: &mut Cursor, line: usize) -> Numbered {
    let conllu = str::from_utf8(&page.bytes).unwrap_or_default();
    let comments = conllu.split_inclusive('\n').take_while(|line| line.starts_with('#'));
    let (comments, rows) = conllu.split_at(comments.map(str::len).sum());
    let (parsed, whole) = (sentence.parsed, extent(&sentence.parsed.words));
    let words = parsed.words.iter().map(|word| {
        let [bytes, characters] = cursor.offsets(word.span.clone());
        Stored {
            within: word.span.start - whole.start..word.span.end - whole.start,
            bytes,
            characters,
            continues_token: word.continues_token,
            confidence: word.confidence,
            ..Stored::default()
        }
    });
    let columns = Column::ALL.iter().copied().filter(|&it| parsed.words[0].column(it).is_some());
    let mut tree = Tree {
        comments: comments.into(),
        rows: rows.into(),
        words: words.collect(),
        text: sentence.text[whole].into(),
        line,
        confidence: parsed.confidence,
        rank: parsed.rank,
        probability: parsed.probability,
        tags_xpos: sentence.column != TagColumn::Upos,
        columns: sprig_core::Columns::from_iter(columns).bits(),
    };
    if !tree.index() {
        tree.words.clear();
    }
    page.bytes.clear();
    let gap = page.marks.drain(..).find(|(_, mark)| matches!(mark, Mark::Number(_)));
    Numbered { tree, number: page.sentences, gap: gap.map(|(at, _)| at) }
}
