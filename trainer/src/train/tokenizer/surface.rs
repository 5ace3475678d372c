//! A treebank as it was written: tokens, their spacing and paragraphs.

use std::rc::Rc;

use sprig_core::text::multiword::MAX_PARTS;
use sprig_core::text::{Class, Kind, class, folded};

use super::vocabulary::Part;
use crate::treebank::Sentence;

/// What follows a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    None,
    Space,
    Line,
}

impl Gap {
    pub fn space_if(spaced: bool) -> Self {
        if spaced { Self::Space } else { Self::None }
    }
}

/// A surface token, whose only white space is single spaces inside it.
#[derive(Clone, Debug)]
pub struct Token {
    pub form: String,
    /// The words of a multiword token, and otherwise none.
    pub words: Vec<String>,
    pub gap: Gap,
    /// Its words' tags with their features, and without.
    pub tags: [Rc<str>; 2],
    /// That of its first word.
    pub part: Part,
    /// The words from it to the end of the phrase that it heads.
    pub reach: usize,
    /// Whether it is a verb in the past that has a clause for its object, as "said" has.
    pub reports: bool,
    /// Whether the boundaries in it and after it are examples.
    pub taught: bool,
}

impl Token {
    pub fn new(form: &str, gap: Gap) -> Self {
        let (form, tags) = (form.to_owned(), Default::default());
        Self {
            form,
            words: Vec::new(),
            gap,
            tags,
            part: Part::Other,
            reach: 1,
            reports: false,
            taught: true,
        }
    }

    /// Whether it has only letters and spaces.
    pub fn is_word(&self) -> bool {
        self.form.chars().all(|it| is_letter(it) || matches!(class(it), Class::Mark | Class::Space))
    }

    /// The bytes at which its words after the first start, if it spells them out. A hyphen may
    /// stand between two, and then neither has it.
    pub fn cuts(&self) -> Option<Vec<usize>> {
        let (mut starts, mut end) = (Vec::new(), 0);
        for (index, word) in self.words.iter().enumerate() {
            if index > 0 {
                let rest = &self.form[end..];
                if self.form[..end].ends_with('-') {
                    return None;
                }
                end += usize::from(rest.starts_with('-') && !word.starts_with('-'));
                starts.push(end);
            }
            let written = self.form.get(end..end + word.len())?;
            (written.to_lowercase() == word.to_lowercase()).then(|| end += word.len())?;
        }
        (self.words.is_empty() || (end == self.form.len() && starts.len() < MAX_PARTS))
            .then_some(starts)
    }

    /// The class of the first character.
    pub fn class(&self) -> Class {
        self.form.chars().next().map_or(Class::Space, class)
    }

    /// The kind of a token that is all punctuation.
    pub fn punctuation(&self) -> Option<Kind> {
        let first = folded(&self.form).next().map(Kind::of_symbol);
        first.filter(|_| self.form.chars().all(|character| class(character) == Class::Symbol))
    }

    pub fn reads(&self, plain: &str) -> bool {
        folded(&self.form).eq(plain.chars())
    }

    fn take_words(&mut self) -> Vec<String> {
        if self.words.is_empty() {
            vec![self.form.clone()]
        } else {
            std::mem::take(&mut self.words)
        }
    }
}

/// A sentence's tokens, of which it has at least one.
pub type Tokens = Vec<Token>;

pub type Paragraph = Vec<Tokens>;

/// Whether a treebank says anywhere that no space follows a token.
pub fn has_spacing(sentences: &[Sentence]) -> bool {
    sentences.iter().flat_map(Sentence::tokens).any(|token| !token.space_after)
}

pub fn paragraphs(sentences: &[Sentence], guesses_spacing: bool) -> Vec<Paragraph> {
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    for sentence in sentences {
        let mut tokens = tokens(sentence);
        if tokens.is_empty() {
            continue;
        }
        if guesses_spacing {
            guess_spacing(&mut tokens);
        }
        merge_within_atoms(&mut tokens);
        match paragraphs.last_mut() {
            Some(paragraph) if !sentence.starts_paragraph() => paragraph.push(tokens),
            _ => paragraphs.push(vec![tokens]),
        }
    }
    paragraphs
}

fn tokens(sentence: &Sentence) -> Tokens {
    let words: Vec<_> = sentence.words().collect();
    let clauses = words.iter().filter(|word| word.relation == "ccomp");
    let reporting: Vec<_> = clauses.filter_map(|word| word.head).collect();
    let mut ends = Vec::from_iter(1..=words.len());
    for word in words.iter().rev().filter(|word| word.relation != "punct") {
        if let Some(head) = word.head.filter(|head| (1..word.id).contains(head)) {
            ends[head - 1] = ends[head - 1].max(ends[word.id - 1]);
        }
    }
    let mut tokens = Vec::new();
    for token in sentence.tokens() {
        let pieces = token.form.split(|character| class(character) == Class::Space);
        let pieces: Vec<_> = pieces.filter(|piece| !piece.is_empty()).collect();
        let words = words.get(token.words).unwrap_or_default();
        if pieces.is_empty() {
            continue;
        }
        let mut new = Token::new(&pieces.join(" "), Gap::space_if(token.space_after));
        if pieces.len() == 1 && words.len() > 1 {
            new.words = words.iter().map(|word| word.form.to_owned()).collect();
        }
        let full: String = words.iter().flat_map(|it| [it.upos, "/", it.features, " "]).collect();
        new.tags = [full, words.iter().flat_map(|it| [it.upos, " "]).collect()].map(Rc::from);
        if let Some(word) = words.first() {
            (new.part, new.reach) = (Part::of(word), ends[word.id - 1] + 1 - word.id);
        }
        new.reports = matches!(words, [verb] if reporting.contains(&verb.id)
            && verb.features.contains("Tense=Past") && verb.features.contains("VerbForm=Fin"));
        tokens.push(new);
    }
    tokens
}

/// Sets punctuation as print does, for treebanks that record no spacing. Left as they are, they
/// would teach that every full stop next to a word belongs to it.
fn guess_spacing(tokens: &mut [Token]) {
    let mut quoted = false;
    for index in 0..tokens.len() {
        let token = &tokens[index];
        let plain: String = folded(&token.form).collect();
        quoted ^= plain == "\"";
        let (leans_left, leans_right) = match token.punctuation() {
            Some(Kind::Quote) if plain == "\"" => (!quoted, quoted),
            Some(Kind::Quote) => (!plain.starts_with('`'), plain.starts_with('`')),
            Some(Kind::Stop | Kind::Pause | Kind::Close) => (true, !token.form.is_ascii()),
            Some(Kind::Open) => (false, true),
            Some(_) => (plain == "%", plain == "$"),
            None if token.class() == Class::Unspaced => (true, true),
            // Clitics, as in "it 's" and "do n't".
            None => (plain.len() <= 3 && plain.bytes().take(2).any(|byte| byte == b'\''), false),
        };
        if leans_right {
            tokens[index].gap = Gap::None;
        }
        if leans_left && index > 0 {
            tokens[index - 1].gap = Gap::None;
        }
    }
}

fn is_letter(character: char) -> bool {
    matches!(class(character), Class::Upper | Class::Lower | Class::Letter)
}

/// Only a multiword token can divide a run of letters, so "do" and "n't" with no space between
/// them are learned as one token of two words.
fn merge_within_atoms(tokens: &mut Tokens) {
    tokens.dedup_by(|next, token| {
        let merges = token.gap == Gap::None
            && token.form.ends_with(is_letter)
            && next.form.starts_with(is_letter);
        if merges {
            token.words = [token.take_words(), next.take_words()].concat();
            token.form += &next.form;
            token.gap = next.gap;
        }
        merges
    });
}
