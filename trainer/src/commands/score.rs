//! Scores a grammar on utterances whose commands are known.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand_pcg::Pcg32;
use serde::Serialize;
use serde_json::Value as Json;
use sprig_commands::table::Table;
use sprig_commands::{Grammar, Interpreter, MAX_WORDS, Verdict};

use super::Home;
use super::encode::folded;
use super::records::{Expected, Records};
use super::walk::Walk;
use crate::observer::{Observer, Progress};

/// The sentences of each template that an utterance is compared with.
const SAMPLES: usize = 12;

/// How a grammar did. Every utterance is in one of the four counts.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CommandScores {
    /// All that were scored.
    pub utterances: usize,
    /// Acted on with the expected commands, or left alone where none was expected.
    pub right: usize,
    /// Asked about, where something else was expected.
    pub asked: usize,
    /// Refused, where something else was expected.
    pub refused: usize,
    /// Acted on with other commands than the expected.
    pub wrongly_acted_on: usize,
    /// Each that was not right.
    pub misses: Vec<Miss>,
}

/// An utterance that was not right.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Miss {
    /// Its line in the file.
    pub line: usize,
    /// The record's `expect`.
    pub expected: Json,
    /// What `trainer commands run` prints for it.
    pub found: Json,
    /// The template that was acted on, or else the one with the most words in common.
    pub nearest_template: String,
    /// That template's intent.
    pub nearest_intent: String,
}

pub fn score(
    grammar: &Grammar,
    path: &Path,
    home: &Home,
    observer: &dyn Observer,
) -> Result<CommandScores> {
    let mut workspace = vec![0; grammar.workspace_size(MAX_WORDS)];
    let mut interpreter = Interpreter::new(grammar, &mut workspace, MAX_WORDS)?;
    let (mut records, mut scores) = (Records::open(path, Some(true))?, CommandScores::default());
    let (table, progress) = (grammar.table(), Progress::new(observer, "utterances", None));
    let samples = LazyCell::new(|| samples(table));
    while let Some((record, home)) = records.next(home)? {
        progress.inc(1)?;
        let place = records.place();
        let expected = record.expect.with_context(|| {
            format!("{place}: \"expect\" is missing: give the commands, or [] where nothing should be done")
        })?;
        let wanted = record.verdict.as_deref();
        let fitting: &[&str] = if expected.is_empty() { &["ask", "refuse"] } else { &["act"] };
        ensure!(
            wanted.is_none_or(|it| fitting.contains(&it)),
            "{place}: with this \"expect\", the verdict is {}",
            fitting.join(" or ")
        );
        let (outcome, mut line) = (interpreter.understand(&record.text, &*home), String::new());
        outcome.write_json(&mut |piece| line += piece);
        let (found, verdict): (Json, _) = (serde_json::from_str(&line)?, outcome.verdict());
        let is_right = match verdict {
            Verdict::Act => agree(&expected, &found["commands"]),
            _ => expected.is_empty() && wanted.is_none_or(|it| it == verdict.name()),
        };
        scores.utterances += 1;
        *match verdict {
            _ if is_right => &mut scores.right,
            Verdict::Act => &mut scores.wrongly_acted_on,
            Verdict::Ask => &mut scores.asked,
            Verdict::Refuse => &mut scores.refused,
        } += 1;
        if !is_right {
            let acted = outcome.commands().next().map(|command| command.template());
            let template =
                acted.unwrap_or_else(|| nearest(table, &samples, &record.text, &expected));
            scores.misses.push(Miss {
                line: records.line(),
                expected: serde_json::to_value(&expected)?,
                found,
                nearest_template: Walk::spell(table, template),
                nearest_intent: intent(table, template).to_owned(),
            });
        }
    }
    ensure!(scores.utterances > 0, "{} has no utterances", path.display());
    Ok(scores)
}

fn agree(expected: &[Expected], found: &Json) -> bool {
    let found = found.as_array().map_or(&[][..], Vec::as_slice);
    expected.len() == found.len()
        && expected.iter().zip(found).all(|(expected, found)| {
            found["intent"] == expected.intent
                && same(&expected.slots.clone().into(), &found["slots"])
        })
}

/// Numbers compare by value, to the six decimals that a slot has.
fn same(this: &Json, that: &Json) -> bool {
    match (this, that) {
        (Json::Number(this), Json::Number(that)) => {
            this.as_f64().zip(that.as_f64()).is_some_and(|(this, that)| (this - that).abs() < 5e-7)
        }
        (Json::Array(these), Json::Array(those)) => {
            these.len() == those.len()
                && these.iter().zip(those).all(|(this, that)| same(this, that))
        }
        (Json::Object(these), Json::Object(those)) => {
            these.len() == those.len()
                && these
                    .iter()
                    .all(|(key, this)| those.get(key).is_some_and(|that| same(this, that)))
        }
        _ => this == that,
    }
}

/// The pairs of letters in a row, which works without spaces too.
type Pairs = BTreeSet<[u8; 2]>;

fn pairs(text: &str) -> Pairs {
    folded(&format!(" {text} ")).array_windows().copied().collect()
}

fn intent(table: Table<'_>, template: u32) -> &str {
    table.text(table.block(table.template(template).block).intent)
}

fn samples(table: Table) -> Vec<(u32, Pairs)> {
    let mut random = Pcg32::new(1, 1);
    let templates = (0..table.templates().len() as u32).flat_map(|it| [it; SAMPLES]);
    templates.map(|it| (it, pairs(&Walk::sample(table, it, &mut random)))).collect()
}

/// A template of an expected intent comes before any other.
fn nearest(table: Table, samples: &[(u32, Pairs)], text: &str, expected: &[Expected]) -> u32 {
    let said = pairs(text);
    let closeness = |(template, sample): &&(u32, Pairs)| {
        let is_expected = expected.iter().any(|it| it.intent == intent(table, *template));
        (
            is_expected,
            1000 * sample.intersection(&said).count() / (sample.len() + said.len()).max(1),
        )
    };
    samples.iter().rev().max_by_key(closeness).map_or(0, |sample| sample.0)
}
