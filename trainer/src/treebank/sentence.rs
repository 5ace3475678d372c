//! A sentence's lines, and the words and tokens in them.

use std::ops::Range;

use sprig_core::{Column, TagColumn};

/// The order of a file's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// CoNLL-U or CoNLL-X: ten columns, or the first eight.
    Conll,
    /// Malt-TAB: word, tag, head and relation, or the first two or three.
    Malt,
}

/// A syntactic word: a node of the tree. A column that is unknown or absent is `_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    /// The position, counted from 1.
    pub id: usize,
    pub form: &'a str,
    pub lemma: &'a str,
    /// Malt-TAB's only tag stands both here and in `xpos`.
    pub upos: &'a str,
    pub xpos: &'a str,
    pub features: &'a str,
    /// 0 for the root, and `None` for `_`.
    pub head: Option<usize>,
    pub relation: &'a str,
    /// The enhanced dependencies.
    pub enhanced: &'a str,
    pub misc: &'a str,
}

impl<'a> Word<'a> {
    /// The tag in `column`, unless that is `_`.
    pub fn tag(&self, column: TagColumn) -> Option<&'a str> {
        let tag = match column {
            TagColumn::Upos => self.upos,
            _ => self.xpos,
        };
        (tag != "_").then_some(tag)
    }

    /// Where a model's column stands in a treebank, if it has a place there.
    pub fn column_mut(&mut self, column: Column) -> Option<&mut &'a str> {
        match column {
            Column::Lemma => Some(&mut self.lemma),
            Column::Xpos => Some(&mut self.xpos),
            Column::Features => Some(&mut self.features),
            _ => None,
        }
    }

    /// What stands there, which may be `_`.
    pub fn column(mut self, column: Column) -> Option<&'a str> {
        self.column_mut(column).copied()
    }
}

/// A piece of the surface text: one word, or a multiword token such as "don't".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub form: &'a str,
    /// Its words, as indexes from 0.
    pub words: Range<usize>,
    /// False for `SpaceAfter=No`.
    pub space_after: bool,
    pub misc: &'a str,
}

/// What a line holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line<'a> {
    /// With its `#`.
    Comment(&'a str),
    Word(Word<'a>),
    /// A multiword token, over the words with ids `first..=last`.
    Multiword {
        first: usize,
        last: usize,
        form: &'a str,
        misc: &'a str,
    },
    /// A node of the enhanced graph only.
    EmptyNode,
}

/// What the reader found out about a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Comment,
    Word { id: u32, head: Option<u32> },
    Multiword { first: u32, last: u32 },
    EmptyNode,
}

/// A sentence with every line and column that it had in its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    /// The lines, each ended by LF.
    pub(super) source: String,
    /// Each line's kind, and where its LF is.
    pub(super) rows: Vec<(Kind, u32)>,
    pub(super) layout: Layout,
    pub(super) word_count: usize,
    pub(super) line: usize,
}

impl Sentence {
    /// The line of its file on which it starts.
    pub fn line(&self) -> usize {
        self.line
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Its lines, each ended by LF. With one more LF, these are the bytes of a clean file.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The number of words, which is at least 1.
    pub fn word_count(&self) -> usize {
        self.word_count
    }

    fn rows(&self) -> impl Iterator<Item = (Kind, &str)> {
        let mut start = 0;
        self.rows.iter().map(move |&(kind, end)| {
            let text = &self.source[start..end as usize];
            start = end as usize + 1;
            (kind, text)
        })
    }

    /// Every line, as it was written and as it is understood.
    pub fn lines(&self) -> impl Iterator<Item = (&str, Line<'_>)> {
        self.rows().map(|(kind, text)| (text, self.understand(kind, text)))
    }

    fn understand<'a>(&self, kind: Kind, text: &'a str) -> Line<'a> {
        let columns = || match (self.layout, split(text).0) {
            (Layout::Conll, columns) => columns,
            (Layout::Malt, [form, tag, head, relation, ..]) => {
                ["_", form, "_", tag, tag, "_", head, relation, "_", "_"]
            }
        };
        match kind {
            Kind::Comment => Line::Comment(text),
            Kind::EmptyNode => Line::EmptyNode,
            Kind::Multiword { first, last } => {
                let [_, form, .., misc] = columns();
                Line::Multiword { first: first as usize, last: last as usize, form, misc }
            }
            Kind::Word { id, head } => {
                let [_, form, lemma, upos, xpos, features, _, relation, enhanced, misc] = columns();
                let (id, head) = (id as usize, head.map(|head| head as usize));
                Line::Word(Word {
                    id,
                    form,
                    lemma,
                    upos,
                    xpos,
                    features,
                    head,
                    relation,
                    enhanced,
                    misc,
                })
            }
        }
    }

    /// The words, without multiword tokens and empty nodes.
    pub fn words(&self) -> impl Iterator<Item = Word<'_>> {
        self.lines().filter_map(|(_, line)| match line {
            Line::Word(word) => Some(word),
            _ => None,
        })
    }

    /// The surface tokens, which cover every word once.
    pub fn tokens(&self) -> impl Iterator<Item = Token<'_>> {
        let mut covered = 0;
        self.lines().filter_map(move |(_, line)| {
            let (last, form, misc) = match line {
                Line::Multiword { last, form, misc, .. } => (last, form, misc),
                Line::Word(word) if word.id > covered => (word.id, word.form, word.misc),
                _ => return None,
            };
            let words = std::mem::replace(&mut covered, last)..last;
            let space_after = !misc.split('|').any(|item| item == "SpaceAfter=No");
            Some(Token { form, words, space_after, misc })
        })
    }

    /// Each word's head, if every one is given. Several of them may be 0.
    pub fn heads(&self) -> Option<Vec<usize>> {
        self.given_heads().collect()
    }

    pub(super) fn given_heads(&self) -> impl Iterator<Item = Option<usize>> {
        self.rows.iter().filter_map(|&(kind, _)| match kind {
            Kind::Word { head, .. } => Some(head.map(|head| head as usize)),
            _ => None,
        })
    }

    /// The number of words whose head is the root.
    pub fn root_count(&self) -> usize {
        self.given_heads().filter(|&head| head == Some(0)).count()
    }

    /// Each comment as a key and a value, which is empty where there is no `=`.
    pub(crate) fn comments(&self) -> impl Iterator<Item = (&str, &str)> {
        self.rows().filter(|&(kind, _)| kind == Kind::Comment).map(|(_, text)| {
            let (key, value) = text[1..].split_once('=').unwrap_or((&text[1..], ""));
            (key.trim(), value.trim())
        })
    }

    /// The value of a comment such as `# sent_id = 1`.
    pub fn comment(&self, key: &str) -> Option<&str> {
        self.comments().find_map(|(found, value)| (found == key).then_some(value))
    }

    /// Whether it has a `# newpar` or `# newdoc` comment.
    pub fn starts_paragraph(&self) -> bool {
        self.comments().any(|(key, _)| matches!(key.split(' ').next(), Some("newpar" | "newdoc")))
    }

    /// The tokens with their spacing, but for any space after the last.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for token in self.tokens() {
            text.push_str(token.form);
            if token.space_after && token.words.end < self.word_count {
                text.push(' ');
            }
        }
        text
    }
}

/// A line's first ten columns, padded with `_`, and the number that it has.
pub(crate) fn split(line: &str) -> ([&str; 10], usize) {
    let mut columns = ["_"; 10];
    let (mut start, mut count) = (0, 0);
    for end in memchr::memchr_iter(b'\t', line.as_bytes()).chain([line.len()]) {
        if let Some(column) = columns.get_mut(count) {
            // Spaces that line the columns up are no part of them.
            let (whole, trimmed) = (&line[start..end], line[start..end].trim_ascii());
            *column = if trimmed.is_empty() { whole } else { trimmed };
        }
        (start, count) = (end + 1, count + 1);
    }
    (columns, count)
}
