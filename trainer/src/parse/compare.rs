//! Two models on the same words.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use sprig_core::Model;

use super::engine::{Answers, Engine, Given, Request, Word};
use super::input::{Batch, Batches, Input, Reading, Unit};
use super::passage::Passage;
use super::worker::{check_untagged, given_words};
use super::{Host, pipeline};
use crate::eval::{Share, same_relation};
use crate::files::printable;
use crate::treebank::{HeadFault, Sentence};

/// Where two models agree. Pairs are in the order of the models.
#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    /// The words with the same head and the same relation.
    pub agreement: Share,
    pub same_head: Share,
    /// The sentences in which every word agrees.
    pub same_tree: Share,
    /// Over the words that have a gold head.
    pub las: [Share; 2],
    pub differences: Vec<Difference>,
}

/// A sentence that the models parse differently.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent_id: Option<String>,
    pub text: String,
    pub words: Vec<DifferingWord>,
}

#[derive(Debug, Serialize)]
pub struct DifferingWord {
    pub id: usize,
    pub form: String,
    pub heads: [usize; 2],
    pub relations: [String; 2],
}

/// Parses a file with both models. Text is tokenized by the first.
pub fn compare(
    models: [&Model; 2],
    path: &Path,
    input: Input,
    text_field: Option<&str>,
    threads: usize,
) -> Result<Comparison> {
    let hosts = || anyhow::Ok([Host::new(models[0], None)?, Host::new(models[1], None)?]);
    let [first, second] = hosts()?;
    if !input.is_treebank() {
        check_untagged(first.tags())?;
        check_untagged(second.tags())?;
    }
    ensure!(
        input.has_records() || text_field.is_none(),
        "--text-field is for JSON Lines: add --input jsonl"
    );
    let splitter = |text: &str| first.settled_end(text);
    let reading = Reading { text_field, added_field: None, splitter: Some(&splitter) };
    let batches = Batches::new(vec![(path.into(), input)], reading)?;
    let worker = |_| hosts().map(|mut hosts| move |batch| compare_batch(&mut hosts, batch));
    let mut total = Comparison::default();
    pipeline::in_order(batches, (0..threads).map(worker).collect::<Result<_>>()?, |part| {
        part.map(|part| total.add(part))
    })?;
    ensure!(total.agreement.total > 0, "{} has no sentences to compare", path.display());
    Ok(total)
}

fn compare_batch(hosts: &mut [Host; 2], batch: Batch) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    for unit in &batch.units {
        let outcome = match unit {
            Unit::Sentence(_, Some(HeadFault { line, cause }))
            | Unit::BadRecord { line, cause } => {
                bail!("{}:{line}: {cause}", batch.file)
            }
            Unit::Sentence(sentence, None) => comparison.add_sentence(hosts, sentence),
            Unit::Passage(passage) => comparison.add_passage(hosts, passage),
            Unit::Record(_) | Unit::RecordEnd => Ok(()),
        };
        outcome.with_context(|| format!("{}:{}", batch.file, unit.line()))?;
    }
    batch.failure.map_or(Ok(comparison), Err)
}

impl Comparison {
    fn add_sentence(&mut self, hosts: &mut [Host; 2], sentence: &Sentence) -> Result<()> {
        let mut answers = [Answers::default(), Answers::default()];
        for (host, answers) in hosts.iter_mut().zip(&mut answers) {
            host.parse(Request::Tokens(&given_words(sentence, host.tags())?), answers)?;
        }
        let [first, second] = answers.each_ref().map(|answers| Vec::from_iter(answers.words()));
        self.count([&first, &second], sentence.line(), Some(sentence));
        Ok(())
    }

    fn add_passage(&mut self, [first, second]: &mut [Host; 2], passage: &Passage) -> Result<()> {
        let (mut cursor, mut other) = (passage.cursor(), Answers::default());
        passage.parse(first, &mut Answers::default(), |answer| {
            // A host without a bound refuses no sentence.
            let Ok(parsed) = answer else { return Ok(()) };
            let given = Vec::from_iter(parsed.words.iter().map(|word| Given::new(word.form)));
            other.clear();
            second.parse(Request::Tokens(&given), &mut other)?;
            let line = cursor.line_at(parsed.words[0].span.start);
            self.count([&parsed.words, &Vec::from_iter(other.words())], line, None);
            Ok(())
        })
    }

    fn count(&mut self, trees: [&[Word]; 2], line: usize, gold: Option<&Sentence>) {
        let mut words = Vec::new();
        for (id, (first, second)) in (1..).zip(trees[0].iter().zip(trees[1])) {
            let agrees = first.head == second.head && first.relation == second.relation;
            self.same_head.count(first.head == second.head);
            self.agreement.count(agrees);
            if !agrees {
                let (form, heads) = (first.form.into(), [first.head, second.head]);
                let relations = [first.relation.into(), second.relation.into()];
                words.push(DifferingWord { id, form, heads, relations });
            }
        }
        for gold in gold.into_iter().flat_map(Sentence::words).filter(|word| word.head.is_some()) {
            for (las, word) in self.las.iter_mut().zip(trees.map(|tree| &tree[gold.id - 1])) {
                las.count(
                    gold.head == Some(word.head) && same_relation(gold.relation, word.relation),
                );
            }
        }
        self.same_tree.count(words.is_empty());
        if !words.is_empty() {
            let sent_id = gold.and_then(|gold| gold.comment("sent_id")).map(String::from);
            let text = trees[0].iter().map(|word| word.form).collect::<Vec<_>>().join(" ");
            self.differences.push(Difference { line, sent_id, text, words });
        }
    }

    fn add(&mut self, part: Self) {
        self.agreement += part.agreement;
        self.same_head += part.same_head;
        self.same_tree += part.same_tree;
        self.las.iter_mut().zip(part.las).for_each(|(sum, part)| *sum += part);
        self.differences.extend(part.differences);
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id =
            self.sent_id.as_ref().map(|id| format!(" ({})", printable(id))).unwrap_or_default();
        writeln!(f, "line {}{id}: {}", self.line, printable(&self.text))?;
        self.words.iter().try_for_each(|DifferingWord { id, form, heads, relations }| {
            let [first, second] = [0, 1].map(|at| format!("{} of {}", relations[at], heads[at]));
            writeln!(f, "  {id:>4} {:<20} {first:<20} {second}", printable(form))
        })
    }
}
