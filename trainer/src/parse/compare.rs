//! Two models on the same words.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sprig_core::Model;

use super::engine::{Answers, Engine, Given, Request, Word};
use super::input::{Batch, Batches, Input, Unit};
use super::output::Cursor;
use super::passage::Passage;
use super::record::TEXT_FIELD;
use super::worker::{check_untagged, given_words};
use super::{Host, pipeline};
use crate::eval::{Share, same_relation};
use crate::files::shown;
use crate::treebank::Sentence;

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
        input == Input::Jsonl || text_field.is_none(),
        "--text-field is for JSON Lines: add --input jsonl"
    );
    let field = text_field.unwrap_or(TEXT_FIELD);
    let splitter = |text: &str| first.settled_end(text);
    let batches = Batches::new(vec![(path.into(), input)], Some(&splitter))?;
    let worker = |_| hosts().map(|mut hosts| move |batch| compare_batch(&mut hosts, batch, field));
    let mut total = Comparison::default();
    pipeline::in_order(batches, (0..threads).map(worker).collect::<Result<_>>()?, |part| {
        part.map(|part| total.add(part))
    })?;
    ensure!(total.agreement.total > 0, "{} has no sentences to compare", path.display());
    Ok(total)
}

fn compare_batch(hosts: &mut [Host; 2], batch: Batch, field: &str) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    let mut compare_unit = |unit: &Unit| match unit {
        Unit::Sentence(sentence) => comparison.add_sentence(hosts, sentence),
        Unit::Passage(passage) => comparison.add_passage(hosts, passage, None),
        Unit::Record(record) => {
            let passages = record.read(field).map_err(anyhow::Error::msg)?.paragraphs;
            passages.iter().try_for_each(|it| comparison.add_passage(hosts, it, Some(record.line)))
        }
    };
    for unit in &batch.units {
        compare_unit(unit).with_context(|| format!("{}:{}", batch.file, unit.line()))?;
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

    /// All of a record's text lies on its `line`.
    fn add_passage(
        &mut self,
        [first, second]: &mut [Host; 2],
        passage: &Passage,
        line: Option<usize>,
    ) -> Result<()> {
        let (mut answers, mut other) = (Answers::default(), Answers::default());
        passage.submit(first, &mut answers)?;
        let mut cursor = Cursor::new(&passage.text, passage.place);
        for parsed in answers.sentences().take_while(|it| passage.owns(it)).flatten() {
            let given = Vec::from_iter(parsed.words.iter().map(|word| Given::new(word.form)));
            other.clear();
            second.parse(Request::Tokens(&given), &mut other)?;
            let line = line.unwrap_or_else(|| cursor.line_at(parsed.words[0].span.start));
            self.count([&parsed.words, &Vec::from_iter(other.words())], line, None);
        }
        Ok(())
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
        let id = self.sent_id.as_ref().map(|id| format!(" ({})", shown(id))).unwrap_or_default();
        writeln!(f, "line {}{id}: {}", self.line, shown(&self.text))?;
        self.words.iter().try_for_each(|DifferingWord { id, form, heads, relations }| {
            let [first, second] = [0, 1].map(|at| format!("{} of {}", relations[at], heads[at]));
            writeln!(f, "  {id:>4} {:<20} {first:<20} {second}", shown(form))
        })
    }
}
