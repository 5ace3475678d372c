//! Scores a grammar on utterances whose commands are known.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand_pcg::Pcg32;
use serde::Serialize;
use serde_json::Value as Json;
use sprig_commands::table::Table;
use sprig_commands::{Grammar, Interpreter, MAX_WORDS};

use super::Home;
use super::encode::folded;
use super::learn::expand::intent;
use super::measures::{self, Confusion, Tally, Tradeoff};
use super::records::{Expected, Records};
use super::walk::Walk;
use crate::error::{Error, ErrorKind, OrKind};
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
    /// Of the utterances that expect a command, the percentage whose best reading has the right
    /// intent, whatever the verdict.
    pub intent_accuracy: Option<f64>,
    /// Of those readings' slots, by name and value, as a percentage.
    pub slot_f1: Option<f64>,
    /// The ten commonest.
    pub confusions: Vec<Confusion>,
    /// For thresholds from 0.25 to 0.99. A reading that was refused stays so.
    pub tradeoffs: Vec<Tradeoff>,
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
    /// The template that was acted on, or else the one with the most words in common. It is empty
    /// if there are no templates.
    pub nearest_template: String,
    /// That template's intent.
    pub nearest_intent: String,
}

impl CommandScores {
    /// Draws the [`tradeoffs`](Self::tradeoffs) as SVG: acted on against wrongly acted on.
    pub fn plot(&self) -> Result<String, Error> {
        measures::plot(&self.tradeoffs).or_kind(ErrorKind::Output)
    }
}

/// Adds up utterances, perhaps of several grammars.
#[derive(Default)]
pub struct Scorer {
    scores: CommandScores,
    tally: Tally,
}

/// Runs a grammar for a [`Scorer`].
pub struct Hearer<'a> {
    grammar: &'a Grammar<'a>,
    workspace: Vec<u8>,
    samples: OnceCell<Vec<(u32, Pairs)>>,
}

/// The line that `run` prints, and the template that it acted on.
pub struct Heard {
    pub found: Json,
    template: Option<u32>,
}

impl<'a> Hearer<'a> {
    pub fn new(grammar: &'a Grammar<'a>) -> Self {
        Self {
            grammar,
            workspace: vec![0; grammar.workspace_size(MAX_WORDS)],
            samples: OnceCell::new(),
        }
    }

    pub fn hear(&mut self, text: &str, home: &Home) -> Result<Heard> {
        let mut interpreter = Interpreter::new(self.grammar, &mut self.workspace, MAX_WORDS)?;
        let (outcome, mut line) = (interpreter.understand(text, home), String::new());
        outcome.write_json(&mut |piece| line += piece);
        let template = outcome.commands().next().and_then(|command| command.template());
        Ok(Heard { found: serde_json::from_str(&line)?, template })
    }

    fn nearest(&self, heard: &Heard, expected: &[Expected]) -> Option<u32> {
        let (table, text) = (self.grammar.table(), heard.found["text"].as_str()?);
        let samples = || self.samples.get_or_init(|| samples(table));
        heard.template.or_else(|| nearest(table, samples(), text, expected))
    }
}

impl Scorer {
    /// `wanted` is the verdict, where not either will do.
    pub fn add(
        &mut self,
        hearer: &Hearer,
        line: usize,
        heard: Heard,
        expected: &[Expected],
        wanted: Option<&str>,
    ) -> Result<()> {
        let (scores, verdict) =
            (&mut self.scores, heard.found["verdict"].as_str().unwrap_or_default());
        let agrees = agree(expected, &heard.found["commands"]);
        self.tally.add(expected, &heard.found, agrees);
        let is_right = match verdict {
            "act" => agrees,
            _ => expected.is_empty() && wanted.is_none_or(|it| it == verdict),
        };
        scores.utterances += 1;
        *match verdict {
            _ if is_right => &mut scores.right,
            "act" => &mut scores.wrongly_acted_on,
            "ask" => &mut scores.asked,
            _ => &mut scores.refused,
        } += 1;
        if !is_right {
            let (table, template) = (hearer.grammar.table(), hearer.nearest(&heard, expected));
            scores.misses.push(Miss {
                line,
                expected: serde_json::to_value(expected)?,
                found: heard.found,
                nearest_template: template.map(|it| Walk::spell(table, it)).unwrap_or_default(),
                nearest_intent: template.map_or("", |it| intent(table, it)).to_owned(),
            });
        }
        Ok(())
    }

    pub fn finish(self) -> CommandScores {
        let Self { mut scores, tally } = self;
        scores.misses.sort_by_key(|miss| miss.line);
        CommandScores {
            intent_accuracy: tally.intent_accuracy(),
            slot_f1: tally.slot_f1(),
            confusions: tally.confusions(),
            tradeoffs: tally.tradeoffs(),
            ..scores
        }
    }
}

pub fn score(
    grammar: &Grammar,
    path: &Path,
    home: &Home,
    observer: &dyn Observer,
) -> Result<CommandScores> {
    let (mut hearer, mut scorer) = (Hearer::new(grammar), Scorer::default());
    let mut records = Records::open(path, Some(true))?;
    let progress = Progress::new(observer, "utterances", None);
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
        let heard = hearer.hear(&record.text, &home)?;
        scorer.add(&hearer, records.line(), heard, &expected, wanted)?;
    }
    ensure!(scorer.scores.utterances > 0, "{} has no utterances", path.display());
    Ok(scorer.finish())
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
pub fn same(this: &Json, that: &Json) -> bool {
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

fn samples(table: Table) -> Vec<(u32, Pairs)> {
    let mut random = Pcg32::new(1, 1);
    let templates = (0..table.templates().len() as u32).flat_map(|it| [it; SAMPLES]);
    templates.map(|it| (it, pairs(&Walk::sample(table, it, &mut random)))).collect()
}

/// A template of an expected intent comes before any other.
fn nearest(
    table: Table,
    samples: &[(u32, Pairs)],
    text: &str,
    expected: &[Expected],
) -> Option<u32> {
    let said = pairs(text);
    let closeness = |(template, sample): &&(u32, Pairs)| {
        let is_expected = expected.iter().any(|it| it.intent == intent(table, *template));
        (
            is_expected,
            1000 * sample.intersection(&said).count() / (sample.len() + said.len()).max(1),
        )
    };
    samples.iter().rev().max_by_key(closeness).map(|sample| sample.0)
}
