//! Logistic regression over the core's features.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;
use sprig_core::text::Kind;
use sprig_core::text::boundary::SITUATIONS;
use sprig_core::text::classifier::{Key, Question};
use sprig_core::text::section::{BLOCK, WEIGHT_SCALE};

use crate::observer::{Cancelled, Observer};

/// AdaGrad's step, in nats.
const RATE: f32 = 0.15;

/// The L1 penalty in the pass that chooses the features.
const SELECTION_PENALTY: f32 = 1.5;

/// The L1 penalty on those that were chosen.
const PENALTY: f32 = 0.5;

/// Of 256 features, this many are hidden from each step.
const DROPOUT: u8 = 60;

/// A question is not asked in a situation where a smaller share of the answers is yes.
const LEAST_SHARE: f32 = 0.004;

struct Example {
    question: Question,
    situation: u16,
    answer: bool,
    /// Indexes of keys.
    features: Box<[u32]>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    yes: u32,
    all: u32,
}

/// Answers to questions, with their features.
#[derive(Default)]
pub struct Examples {
    examples: Vec<Example>,
    tallies: BTreeMap<Question, Vec<Tally>>,
    keys: Vec<Key>,
    indexes: FxHashMap<Key, u32>,
}

impl Examples {
    pub fn add(
        &mut self,
        question: Question,
        situation: usize,
        answer: bool,
        features: impl FnOnce() -> Box<[u32]>,
    ) {
        let tallies = self.tallies.entry(question);
        let tally = &mut tallies.or_insert_with(|| vec![Tally::default(); SITUATIONS])[situation];
        (tally.yes, tally.all) = (tally.yes + u32::from(answer), tally.all + 1);
        // Most boundaries are in a few situations that prove settled. Storing them wastes memory.
        if tally.all < 5000 || tally.yes as f32 >= tally.all as f32 * LEAST_SHARE / 2.0 {
            let (situation, mut features) = (situation as u16, features());
            for (template, feature) in features.iter_mut().enumerate() {
                let key = question.key(template, *feature);
                *feature = *self.indexes.entry(key).or_insert_with(|| {
                    self.keys.push(key);
                    self.keys.len() as u32 - 1
                });
            }
            self.examples.push(Example { question, situation, answer, features });
        }
    }

    fn is_asked(&self, question: Question, situation: usize) -> bool {
        let tally = self.tallies.get(&question).map_or(Tally::default(), |all| all[situation]);
        // A sentence may end after a full stop, whatever unfamiliar atom comes next.
        let after_stop = situation >> 4 == 16 + Kind::Stop as usize;
        tally.yes as f32 > tally.all as f32 * LEAST_SHARE
            || (question == Question::End && after_stop && tally.all < 20)
    }

    /// A bit for each situation in which a question is asked.
    pub fn asked<const BYTES: usize>(&self, question: Question) -> [u8; BYTES] {
        std::array::from_fn(|byte| {
            (0..8).map(|bit| u8::from(self.is_asked(question, 8 * byte + bit)) << bit).sum()
        })
    }

    /// Fits a weight to every feature, gives each place in `blocks` to the feature that is worth
    /// most there, and fits those again.
    pub fn fit(
        &self,
        blocks: usize,
        epochs: usize,
        random: &mut impl Rng,
        observer: &dyn Observer,
    ) -> Result<Vec<i8>, Cancelled> {
        let place = |key: &Key| key.index(blocks as u32) / 2;
        let mut weights = vec![Some(Weight::default()); self.keys.len()];
        self.descend(&mut weights, 1, SELECTION_PENALTY, random, observer)?;
        let mut owners = vec![(0.0, None); blocks * BLOCK / 2];
        for (index, (key, weight)) in self.keys.iter().zip(&mut weights).enumerate() {
            let worth = weight.take().map_or(0.0, |weight| weight.value.abs() * weight.norm);
            if worth > owners[place(key)].0 {
                owners[place(key)] = (worth, Some(index));
            }
        }
        owners.iter().filter_map(|it| it.1).for_each(|it| weights[it] = Some(Weight::default()));
        self.descend(&mut weights, epochs, PENALTY, random, observer)?;
        let encode = |index: usize| {
            let (key, value) = (self.keys[index], weights[index]?.value);
            Some([(value * WEIGHT_SCALE as f32).round() as i8, key.check()])
        };
        Ok(owners.iter().flat_map(|it| it.1.and_then(encode).unwrap_or_default()).collect())
    }

    fn descend(
        &self,
        weights: &mut [Option<Weight>],
        epochs: usize,
        penalty: f32,
        random: &mut impl Rng,
        observer: &dyn Observer,
    ) -> Result<(), Cancelled> {
        let asked = |it: &&Example| self.is_asked(it.question, it.situation.into());
        let mut examples: Vec<_> = self.examples.iter().filter(asked).collect();
        let (mut lots, mut active) = ([0; u8::MAX as usize], Vec::new());
        for _ in 0..epochs {
            observer.check()?;
            examples.shuffle(random);
            for Example { question, answer, features, .. } in &examples {
                random.fill_bytes(&mut lots[..features.len()]);
                let shown = features.iter().zip(&lots).filter(|&(_, &lot)| lot >= DROPOUT);
                active.clear();
                active.extend(shown.map(|(&index, _)| index as usize));
                let score: f32 =
                    active.iter().filter_map(|&it| weights[it]).map(|it| it.value).sum();
                let error = 1.0 / (1.0 + (lean(*question) - score).exp()) - f32::from(*answer);
                if error.abs() > 1e-3 {
                    for &index in &active {
                        weights[index].iter_mut().for_each(|weight| weight.step(error, penalty));
                    }
                }
            }
        }
        Ok(())
    }
}

/// What the fitted weights add to the log-odds of the examples, in nats.
fn lean(question: Question) -> f32 {
    match question {
        // The copies have more lists than most text has.
        Question::Layout => -1.0,
        // A new text has more hosts that were never seen, and unpunctuated ends.
        Question::Cut => 0.7,
        Question::End => 0.4,
        _ => 0.0,
    }
}

/// A weight under FTRL-Proximal: AdaGrad with an L1 penalty that gives exact zeros.
#[derive(Clone, Copy, Default)]
struct Weight {
    value: f32,
    /// The sum of the gradients, less their proximal terms.
    sum: f32,
    /// The root of the sum of the squared gradients.
    norm: f32,
}

impl Weight {
    const LIMIT: f32 = i8::MAX as f32 / WEIGHT_SCALE as f32;

    fn step(&mut self, gradient: f32, penalty: f32) {
        let norm = (self.norm * self.norm + gradient * gradient).sqrt();
        self.sum += gradient - (norm - self.norm) / RATE * self.value;
        self.norm = norm;
        let pull = (self.sum.abs() - penalty).max(0.0).copysign(self.sum);
        self.value = (-pull * RATE / (1.0 + norm)).clamp(-Self::LIMIT, Self::LIMIT);
    }
}
