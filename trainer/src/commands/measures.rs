//! How well intents and slots are found, whatever the verdict, and what a threshold would change.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value as Json;

use super::records::Expected;
use super::score::same;
use crate::plot::{self, Axis, Panel};

const CONFUSIONS: usize = 10;
/// In hundredths.
const THRESHOLDS: [u8; 16] = [25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 90, 95, 99];

/// An intent that was taken for another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Confusion {
    /// None where nothing should have been done, and something was.
    pub expected: Option<String>,
    /// None where there was no reading at all.
    pub found: Option<String>,
    /// Its utterances.
    pub count: usize,
}

/// What would be done with one threshold to act for every intent. Each share is a percentage of all
/// utterances.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tradeoff {
    /// From 0 to 1.
    pub threshold: f64,
    /// Rightly or not.
    pub acted_on: f64,
    /// With a wrong intent or slot.
    pub wrongly_acted_on: f64,
    /// With a wrong intent.
    pub wrong_intent: f64,
}

#[derive(Default)]
pub struct Tally {
    /// The utterances that expect a command, and those whose best reading has the right intents.
    intents: [usize; 2],
    /// The slots that were expected, found, and both.
    slots: [usize; 3],
    confusions: BTreeMap<[Option<String>; 2], usize>,
    /// For each utterance that only its confidence could stop: that, whether it is wrong, and
    /// whether an intent is.
    candidates: Vec<(f64, bool, bool)>,
    utterances: usize,
}

impl Tally {
    /// `found` is the line that `run` prints.
    pub fn add(&mut self, expected: &[Expected], found: &Json, agrees: bool) {
        let commands = found["commands"].as_array().map_or(&[][..], Vec::as_slice);
        let intent = |index: usize| commands.get(index).and_then(|it| it["intent"].as_str());
        let missed =
            (0..expected.len()).find(|&index| intent(index) != Some(&expected[index].intent));
        self.utterances += 1;
        self.intents[0] += usize::from(!expected.is_empty());
        self.intents[1] += usize::from(!expected.is_empty() && missed.is_none());
        if let Some(index) =
            missed.or((expected.is_empty() && found["verdict"] == "act").then_some(0))
        {
            let pair =
                [expected.get(index).map(|it| it.intent.clone()), intent(index).map(str::to_owned)];
            *self.confusions.entry(pair).or_default() += 1;
        }
        for (index, expected) in expected.iter().enumerate() {
            let found = commands.get(index).and_then(|it| it["slots"].as_object());
            let both = found
                .into_iter()
                .flatten()
                .filter(|it| expected.slots.get(it.0).is_some_and(|value| same(value, it.1)));
            self.slots[0] += expected.slots.len();
            self.slots[1] += found.map_or(0, serde_json::Map::len);
            self.slots[2] += both.count();
        }
        if found["verdict"] == "act" || found["reason"] == "unsure" {
            let confidence =
                commands.iter().filter_map(|it| it["confidence"].as_f64()).fold(1.0, f64::min);
            self.candidates.push((
                confidence,
                !agrees,
                missed.is_some() || commands.len() != expected.len(),
            ));
        }
    }

    pub fn intent_accuracy(&self) -> Option<f64> {
        percent(self.intents[1], self.intents[0])
    }

    pub fn slot_f1(&self) -> Option<f64> {
        percent(2 * self.slots[2], self.slots[0] + self.slots[1])
    }

    pub fn confusions(&self) -> Vec<Confusion> {
        let all = self.confusions.clone().into_iter();
        let mut all = Vec::from_iter(all.map(|([expected, found], count)| Confusion {
            expected,
            found,
            count,
        }));
        all.sort_by_key(|it| std::cmp::Reverse(it.count));
        all.truncate(CONFUSIONS);
        all
    }

    pub fn tradeoffs(&self) -> Vec<Tradeoff> {
        Vec::from_iter(THRESHOLDS.map(|hundredths| {
            let threshold = f64::from(hundredths) / 100.0;
            let share = |counts: fn(&&(f64, bool, bool)) -> bool| {
                let acted = self.candidates.iter().filter(|it| it.0 >= threshold);
                percent(acted.filter(counts).count(), self.utterances).unwrap_or(0.0)
            };
            Tradeoff {
                threshold,
                acted_on: share(|_| true),
                wrongly_acted_on: share(|it| it.1),
                wrong_intent: share(|it| it.2),
            }
        }))
    }
}

fn percent(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

/// An SVG with a point for each threshold.
pub fn plot(tradeoffs: &[Tradeoff]) -> Result<String> {
    let line = |share: fn(&Tradeoff) -> f64| {
        Vec::from_iter(
            tradeoffs.iter().map(|it| ((it.acted_on.round() as usize).max(1), share(it))),
        )
    };
    let most = tradeoffs.iter().map(|it| it.wrongly_acted_on).fold(1.0, f64::max);
    let panel = Panel {
        title: "Wrongly acted on (%)".into(),
        lines: vec![line(|it| it.wrongly_acted_on), line(|it| it.wrong_intent)],
        range: 0.0..(1.05 * most).ceil(),
    };
    let axis = Axis {
        title: "Acted on (%), as the threshold falls",
        last: 100,
        label: |it| it.to_string(),
    };
    plot::draw(&[panel], &axis, &["a wrong intent or slot", "a wrong intent"])
}
