//! A model's scores on the dev sentences, from gold tokens.

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sprig_core::{Model, Parser, Tag, Token};

use crate::eval::same_relation;
use crate::treebank::Sentence;

/// Percentages over every word, without relation subtypes, as UD's scorer counts them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct DevScores {
    /// Absent for a model that reads its tags.
    pub tags: Option<f64>,
    pub uas: f64,
    pub las: f64,
}

impl DevScores {
    /// Parses `sentences` through the core, as a user would.
    pub fn measure(model: &Model, sentences: &[Sentence]) -> Result<Self> {
        let count = |workspace: &mut Vec<u8>, sentence: &Sentence| {
            count_right(model, workspace, sentence)
                .with_context(|| format!("the dev sentence on line {}", sentence.line()))
        };
        let counts: Vec<_> =
            sentences.par_iter().map_init(Vec::new, count).collect::<Result<_>>()?;
        let words: usize = sentences.iter().map(Sentence::word_count).sum();
        let [tags, uas, las] = [0, 1, 2].map(|kind| {
            100.0 * counts.iter().map(|right| right[kind]).sum::<usize>() as f64 / words as f64
        });
        Ok(Self { tags: (!model.reads_tags()).then_some(tags), uas, las })
    }
}

/// The words with the right tag, with the right head, and with the right head and relation.
fn count_right(model: &Model, workspace: &mut Vec<u8>, sentence: &Sentence) -> Result<[usize; 3]> {
    let column = model.tag_column();
    let tokens = sentence.words().map(|word| match model.reads_tags() {
        true => Token::new(word.form)
            .with_tag(model.tag(word.tag(column).unwrap_or("_")).unwrap_or(Tag::UNKNOWN)),
        false => Token::new(word.form),
    });
    let tokens: Vec<_> = tokens.collect();
    workspace.resize(model.workspace_size(tokens.len()).max(workspace.len()), 0);
    let mut parser = Parser::new(model, workspace, tokens.len())?;
    let mut right = [0; 3];
    for (found, gold) in parser.parse_tokens(&tokens)?.words().zip(sentence.words()) {
        let attached = Some(found.head_id()) == gold.head;
        right[0] += usize::from(found.tag() == gold.tag(column).unwrap_or("_"));
        right[1] += usize::from(attached);
        right[2] += usize::from(attached && same_relation(found.relation(), gold.relation));
    }
    Ok(right)
}
