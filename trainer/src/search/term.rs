//! A pattern as one condition on a word.

use std::borrow::Cow;

use regex_automata::meta::Regex;

use super::relation::Relation;
use crate::Node;

/// Something that may hold of a word, in several ways if it gives names.
#[derive(Clone, Debug)]
pub enum Term {
    /// The word has this value. A `key` picks a feature or an item of MISC.
    Has {
        field: Field,
        key: Option<Value>,
        value: Value,
    },
    Root,
    /// The word takes the name with this number, or is the word that has taken it.
    Name(usize),
    /// The word is the one that has taken the name.
    Same(usize),
    All(Vec<Term>),
    Any(Vec<Term>),
    Not(Box<Term>),
    /// It holds in each way that the term does, or else once.
    Optional(Box<Term>),
    /// The term holds of a word that stands in this relation, by an arc with this label.
    Link(Relation, Option<Value>, Box<Term>),
    /// A term without names, and its number. Its truth for a word is found once.
    Closed(usize, Box<Term>),
}

impl Term {
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// Marks each part that has no names as closed, numbered from `count` on.
    pub fn close(&mut self, count: &mut usize) -> bool {
        let is_closed = match self {
            Self::Has { .. } | Self::Root | Self::Closed(..) => true,
            Self::Name(_) | Self::Same(_) => false,
            Self::All(terms) | Self::Any(terms) => {
                terms.iter_mut().map(|term| term.close(count)).filter(|it| !it).count() == 0
            }
            Self::Not(term) | Self::Optional(term) | Self::Link(_, _, term) => term.close(count),
        };
        if is_closed {
            *self = Self::Closed(*count, Box::new(std::mem::replace(self, Self::Root)));
            *count += 1;
        }
        is_closed
    }

    /// Whether a word that it holds of has a name by then.
    pub fn names_its_word(&self) -> bool {
        match self {
            Self::Name(_) => true,
            Self::All(terms) => terms.iter().any(Self::names_its_word),
            Self::Any(terms) => terms.iter().all(Self::names_its_word),
            _ => false,
        }
    }
}

/// An attribute of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Field {
    Form,
    Lemma,
    Upos,
    Xpos,
    Features,
    Relation,
    Misc,
    Id,
}

impl Field {
    pub fn of(self, word: Node<'_>) -> Option<Cow<'_, str>> {
        let text = match self {
            Self::Form => Some(word.form()),
            Self::Lemma => word.lemma(),
            Self::Upos => word.upos(),
            Self::Xpos => word.xpos(),
            Self::Features => word.features(),
            Self::Relation => word.relation(),
            Self::Misc => word.misc(),
            Self::Id => return Some(word.id().to_string().into()),
        };
        text.map(Cow::Borrowed)
    }

    /// Whether it holds `Key=Value` pairs.
    pub fn is_map(self) -> bool {
        matches!(self, Self::Features | Self::Misc)
    }

    /// What a treebank or a model may lack throughout, in the plural.
    pub fn optional_name(self) -> Option<&'static str> {
        match self {
            Self::Lemma => Some("lemmas"),
            Self::Upos => Some("UPOS tags"),
            Self::Xpos => Some("XPOS tags"),
            Self::Features => Some("features"),
            _ => None,
        }
    }
}

/// What a whole attribute or label must be.
#[derive(Clone, Debug)]
pub enum Value {
    Any,
    Text(String),
    Regex(Regex),
}

impl Value {
    pub fn admits(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Text(own) => own == text,
            Self::Regex(regex) => regex.is_match(text),
        }
    }
}
