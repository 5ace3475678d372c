//! Tokens with punctuation in them that a treebank has too seldom to teach.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use sprig_core::text::{Class, class};

/// Tokens that should stay whole. Training puts them into copies of the treebank's sentences.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lexicon {
    /// Such as "Prof.". They never end a sentence.
    pub before_names: Vec<String>,
    /// Such as "Fig.". Elsewhere they may be ordinary words.
    pub before_numbers: Vec<String>,
    /// Such as "Corp." and "O'Brien".
    pub anywhere: Vec<String>,
}

impl Lexicon {
    /// Checks these tokens, and adds those of a language.
    pub(super) fn with_language(&self, language: &str) -> Result<Self> {
        for form in self.before_names.iter().chain(&self.before_numbers).chain(&self.anywhere) {
            let spaced = form.chars().any(|character| class(character) == Class::Space);
            ensure!(
                !spaced && form.len() > 1,
                "tokenizer.lexicon has {form:?}: give tokens of two or more characters and no space"
            );
        }
        let mut lexicon: Self = match language {
            "" => Self::default(),
            "en" => toml::from_str(include_str!("english.toml"))?,
            _ => bail!(
                "tokenizer.language is {language:?}, and only \"en\" is built in: \
                 leave it out, or list abbreviations in tokenizer.lexicon"
            ),
        };
        lexicon.before_names.extend_from_slice(&self.before_names);
        lexicon.before_numbers.extend_from_slice(&self.before_numbers);
        lexicon.anywhere.extend_from_slice(&self.anywhere);
        Ok(lexicon)
    }
}
