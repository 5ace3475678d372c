//! A treebank as it was written: tokens, their spacing and paragraphs.

use sprig_core::text::{Class, Kind, class, folded};

use crate::treebank::Sentence;

/// A surface token with no space in it.
#[derive(Clone, Debug)]
pub struct Token {
    pub form: String,
    /// The words of a multiword token, and otherwise none.
    pub words: Vec<String>,
    pub space_after: bool,
}

impl Token {
    pub fn new(form: &str, space_after: bool) -> Self {
        Self { form: form.to_owned(), words: Vec::new(), space_after }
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

pub fn paragraphs(sentences: &[Sentence]) -> Vec<Paragraph> {
    let has_spacing = sentences.iter().flat_map(Sentence::tokens).any(|token| !token.space_after);
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    for sentence in sentences {
        let mut tokens = tokens(sentence);
        if tokens.is_empty() {
            continue;
        }
        if !has_spacing {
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

/// A space always ends a token, so a form with spaces counts as several.
fn tokens(sentence: &Sentence) -> Tokens {
    let forms: Vec<_> = sentence.words().map(|word| word.form).collect();
    let mut tokens = Vec::new();
    for token in sentence.tokens() {
        let first = tokens.len();
        let pieces = token.form.split(|character| class(character) == Class::Space);
        tokens.extend(pieces.filter(|piece| !piece.is_empty()).map(|form| Token::new(form, true)));
        if let Some((last, others)) = tokens[first..].split_last_mut() {
            last.space_after = token.space_after;
            if others.is_empty() && token.words.len() > 1 {
                let words = forms.get(token.words).unwrap_or_default();
                last.words = words.iter().map(|&form| form.to_owned()).collect();
            }
        }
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
        tokens[index].space_after &= !leans_right;
        if leans_left && index > 0 {
            tokens[index - 1].space_after = false;
        }
    }
}

/// Only the multiword table can divide a run of letters, so "do" and "n't" with no space between
/// them are learned as one token of two words.
fn merge_within_atoms(tokens: &mut Tokens) {
    let is_letter =
        |character| matches!(class(character), Class::Upper | Class::Lower | Class::Letter);
    tokens.dedup_by(|next, token| {
        let merges = !token.space_after
            && token.form.ends_with(is_letter)
            && next.form.starts_with(is_letter);
        if merges {
            token.words = [token.take_words(), next.take_words()].concat();
            token.form += &next.form;
            token.space_after = next.space_after;
        }
        merges
    });
}
