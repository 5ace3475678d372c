//! Logistic regression over the core's boundary features.

use anyhow::{Result, ensure};
use rand::Rng;
use rand::seq::SliceRandom;
use sprig_core::hook::Hook;
use sprig_core::text::boundary::{Boundary, FEATURES, SITUATIONS};
use sprig_core::text::section::{BLOCK, Question, WEIGHT_SCALE};
use sprig_core::text::{Dictionary, Kind};

use super::surface::Paragraph;

/// AdaGrad's step, in nats.
const RATE: f32 = 0.15;

/// The L1 penalty. It keeps rare features at zero, and so out of the way of those that share
/// their weights.
const PENALTY: f32 = 1.5;

/// Of 256 features, this many are hidden from each step.
const DROPOUT: u8 = 77;

/// A question is not asked in a situation where a smaller share of the answers is yes.
const LEAST_SHARE: f32 = 0.004;

/// For each question, a bit for each situation in which it is asked.
pub type Asked = [[u8; SITUATIONS / 8]; 2];

struct Example {
    question: Question,
    situation: u16,
    answer: bool,
    features: [u32; FEATURES],
}

#[derive(Clone, Copy, Default)]
struct Tally {
    yes: u32,
    all: u32,
}

/// The treebank's answers at its boundaries.
pub struct Examples {
    dictionary: Vec<[u8; 4]>,
    examples: Vec<Example>,
    tallies: [[Tally; SITUATIONS]; 2],
}

impl Examples {
    pub fn new(dictionary: Vec<[u8; 4]>) -> Self {
        Self { dictionary, examples: Vec::new(), tallies: [[Tally::default(); SITUATIONS]; 2] }
    }

    /// Walks a paragraph as the core would if it made no mistake.
    pub fn add(&mut self, paragraph: &Paragraph) -> Result<()> {
        let (mut text, mut token_ends, mut sentence_ends) = (String::new(), Vec::new(), Vec::new());
        for sentence in paragraph {
            for token in sentence {
                text += &token.form;
                token_ends.push(text.len());
                text.extend(token.space_after.then_some(' '));
            }
            sentence_ends.extend(token_ends.last().copied());
        }
        ensure!(u32::try_from(text.len()).is_ok(), "a training paragraph has more than 4 GiB");

        let hook = &mut Hook::default();
        let mut boundary = Boundary::new(&text, 0, true);
        boundary.start(hook)?;
        while boundary.kinds().1 != Kind::Edge {
            let position = boundary.token().end as usize;
            let joins = token_ends.binary_search(&position).is_err() && !boundary.is_spaced();
            let ends = sentence_ends.binary_search(&position).is_ok();
            if !boundary.is_spaced() {
                self.record(Question::Join, &boundary, joins);
            }
            if !joins {
                self.record(Question::End, &boundary, ends);
            }
            if ends {
                boundary = Boundary::new(&text, position, true);
                boundary.start(hook)?;
            } else {
                boundary.advance(joins, hook)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, question: Question, boundary: &Boundary, answer: bool) {
        let situation = boundary.situation();
        let tally = &mut self.tallies[question as usize][situation];
        (tally.yes, tally.all) = (tally.yes + u32::from(answer), tally.all + 1);
        // Most boundaries are in a few situations that prove settled. Storing them wastes memory.
        if tally.all < 5000 || tally.yes as f32 >= tally.all as f32 * LEAST_SHARE / 2.0 {
            let features = question.features(boundary, Dictionary(&self.dictionary));
            self.examples.push(Example { question, situation: situation as u16, answer, features });
        }
    }

    fn asked(&self) -> Asked {
        let mut asked = [[0; SITUATIONS / 8]; 2];
        for question in [Question::Join, Question::End] {
            for (situation, tally) in self.tallies[question as usize].iter().enumerate() {
                // A sentence may end after a full stop, whatever unfamiliar atom comes next.
                let after_stop = situation >> 4 == 16 + Kind::Stop as usize;
                if tally.yes as f32 > tally.all as f32 * LEAST_SHARE
                    || (question == Question::End && after_stop && tally.all < 20)
                {
                    asked[question as usize][situation / 8] |= 1 << (situation % 8);
                }
            }
        }
        asked
    }

    /// Fits `blocks` of weights, in the hashed table itself so that they allow for collisions.
    pub fn fit(mut self, blocks: usize, epochs: usize, random: &mut impl Rng) -> (Asked, Vec<i8>) {
        let asked = self.asked();
        self.examples.retain(|&Example { question, situation, .. }| {
            asked[question as usize][usize::from(situation / 8)] >> (situation % 8) & 1 == 1
        });
        let mut weights = vec![Weight::default(); blocks * BLOCK];
        let (mut lots, mut active) = ([0; FEATURES], Vec::with_capacity(FEATURES));
        for _ in 0..epochs {
            self.examples.shuffle(random);
            for Example { question, answer, features, .. } in &self.examples {
                random.fill_bytes(&mut lots);
                active.clear();
                active.extend((0..FEATURES).filter(|&template| lots[template] >= DROPOUT).map(
                    |template| {
                        let (index, negative) =
                            question.slot(template, features[template], blocks as u32);
                        (index, if negative { -1.0 } else { 1.0 })
                    },
                ));
                let score: f32 =
                    active.iter().map(|&(index, sign)| weights[index].value * sign).sum();
                let error = 1.0 / (1.0 + (-score).exp()) - f32::from(*answer);
                if error.abs() > 1e-3 {
                    active.iter().for_each(|&(index, sign)| weights[index].step(error * sign));
                }
            }
        }
        let quantize = |weight: &Weight| (weight.value * WEIGHT_SCALE as f32).round() as i8;
        (asked, weights.iter().map(quantize).collect())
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

    fn step(&mut self, gradient: f32) {
        let norm = (self.norm * self.norm + gradient * gradient).sqrt();
        self.sum += gradient - (norm - self.norm) / RATE * self.value;
        self.norm = norm;
        let pull = (self.sum.abs() - PENALTY).max(0.0).copysign(self.sum);
        self.value = (-pull * RATE / (1.0 + norm)).clamp(-Self::LIMIT, Self::LIMIT);
    }
}
