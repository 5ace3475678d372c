//! Scores examples by files that were built without them.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use serde_json::{Map, Value as Json};

use super::rasa::{Example, Examples};
use super::records::Expected;
use super::score::{Hearer, Scorer};
use super::{CommandScores, Commands, Home};

/// Each intent's examples are dealt out to the folds in turn. Copies of one stay together, and an
/// intent's only example is never held out.
pub fn cross_validate(
    examples: &Examples,
    folds: usize,
    home: &Home,
    build: impl Fn(&Examples) -> Result<Commands>,
) -> Result<CommandScores> {
    let mut intents = HashMap::<&str, HashMap<&str, usize>>::new();
    for example in &examples.all {
        let texts = intents.entry(&example.intent).or_default();
        let next = texts.len();
        texts.entry(&example.text).or_insert(next);
    }
    ensure!(
        intents.values().any(|texts| texts.len() > 1),
        "cross-validation needs two examples of some intent: add them under \"nlu\", or give a model and a test file"
    );
    let mut scorer = Scorer::default();
    for fold in 0..folds {
        let (held_out, all): (Vec<_>, _) = examples.all.iter().cloned().partition(|example| {
            let texts = &intents[example.intent.as_str()];
            texts.len() > 1 && texts[example.text.as_str()] % folds == fold
        });
        if held_out.is_empty() {
            continue;
        }
        let commands = build(&Examples { all, ..examples.clone() })?;
        let mut hearer = Hearer::new(commands.grammar());
        for example in held_out {
            let heard = hearer.hear(&example.text, home)?;
            let expected = [expectation(&example, &heard.found["commands"][0])];
            scorer.add(&hearer, example.place.line(), heard, &expected, None)?;
        }
    }
    Ok(scorer.finish())
}

/// An example marks words, and not the values of lists or fixed slots. So a slot is right if it has
/// the right words, and the value that the example gives it, if any.
fn expectation(example: &Example, found: &Json) -> Expected {
    let unsaid = found["slots"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|it| found["spans"].get(it.0).is_none());
    let mut slots = Map::from_iter(unsaid.map(|(name, value)| (name.clone(), value.clone())));
    for mention in &example.mentions {
        let words = &example.text[mention.bytes.clone()];
        let span =
            [0, 1].map(|end| found["spans"][&mention.slot][end].as_u64().unwrap_or(0) as usize);
        let bare = |words: &str| words.trim_matches(|it: char| !it.is_alphanumeric()).to_owned();
        let is_same = example.text.get(span[0]..span[1]).map(bare) == Some(bare(words));
        let own = found["slots"].get(&mention.slot).filter(|_| is_same);
        // A synonym's value is text in a label, and a number in a range.
        let given = mention
            .value
            .as_ref()
            .filter(|it| own.is_none_or(|own| it.as_str() != Some(&own.to_string())));
        slots.insert(mention.slot.clone(), given.or(own).cloned().unwrap_or(words.into()));
    }
    Expected { intent: example.intent.clone(), slots }
}
