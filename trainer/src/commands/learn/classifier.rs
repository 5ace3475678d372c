//! The model of intents: logistic regression over sparse features and a sentence's meaning.

use anyhow::Result;
use rand::Rng;
use rand::seq::SliceRandom;
use sprig_commands::learned::features::{self, GROUPS};

use super::corpus::Sample;
use super::meanings::Vocabulary;
use super::samples::Source;
use super::sparse::{Gradient, Sparse};
use crate::observer::Progress;
use crate::train::layers::{Matrix, Random, add_scaled, exp, multiply, sigmoid};

/// The sentences that a run learns from, within these counts of epochs.
const STEPS: usize = 50_000;
const EPOCHS: (usize, usize) = (3, 20);
const BATCH: usize = 16;
/// The learning rate of each group of features, of the meaning and of the biases.
const RATES: [f32; GROUPS] = [0.2, 0.15, 0.6, 0.1];
const MEANING_RATE: f32 = 1.0;
const BIAS_RATE: f32 = 0.02;
/// The share of the sparse features that each step leaves out.
const DROPOUT: f32 = 0.5;
pub const FOLDS: usize = 3;
/// The share of speech that calibration takes to be out of scope.
const ELSEWHERE: f32 = 0.5;
/// The fewest held-out examples that calibration rests on alone. Expansions are far easier than
/// what people say, so without examples the odds of being out of scope are lowered, in nats.
const ENOUGH_EXAMPLES: usize = 20;
const LENIENCE: f32 = 1.5;
/// An intent's sentences are repeated until they are as many as the largest's or as this, and at
/// most so often.
const BALANCED: usize = 120;
const MAX_REPEATS: usize = 8;

/// The sentences' features.
pub struct Data<'a> {
    samples: Vec<&'a Sample>,
    /// For each sentence, the rows of its features, with their groups.
    features: Vec<Vec<(u32, u8)>>,
    /// For each sentence, each group's value.
    values: Vec<[f32; GROUPS]>,
    untrained: Sparse,
    /// For each row, its group and its learning rate.
    rows: Vec<(u8, f32)>,
    /// Of each class, but for the last, which is out of scope.
    intents: Vec<usize>,
}

pub struct Classifier {
    pub sparse: Sparse,
    pub groups: Vec<u8>,
    /// A row for each class.
    pub dense: Vec<f32>,
    pub biases: Vec<f32>,
}

/// What turns scores into probabilities that hold on held-out sentences.
#[derive(Clone, Copy)]
pub struct Calibration {
    pub factor: f32,
    /// Added, after the factor, to the class that is out of scope.
    pub elsewhere: f32,
}

impl<'a> Data<'a> {
    pub fn new(samples: &'a [Sample], intents: Vec<usize>) -> Self {
        // Variants would teach that a few values make the intent.
        let samples =
            Vec::from_iter(samples.iter().filter(|it| !matches!(it.source, Source::Variant)));
        let (mut untrained, mut groups, mut values) = (Sparse::default(), Vec::new(), Vec::new());
        let features = Vec::from_iter(samples.iter().map(|sample| {
            let (mut rows, mut counts) = (Vec::new(), [0.0f32; GROUPS]);
            features::of_intent(sample.sentence(), &mut |group, key| {
                let row = untrained.index(key);
                groups.resize(untrained.rows.len(), group as u8);
                rows.push((row, group as u8));
                counts[group as usize] += 1.0;
            });
            values.push(counts.map(|count| count.max(1.0).sqrt().recip()));
            rows
        }));
        // A rare feature learns faster, as it would with TF-IDF.
        let total = samples.len() as f32;
        let rarity = |count: u32| {
            (1.0 + (total / (1.0 + count as f32)).max(1.0).ln()) / (0.6 * total.ln().max(2.0))
        };
        let rows = groups.iter().zip(&untrained.rows);
        let rows = rows
            .map(|(&group, row)| (group, RATES[usize::from(group)] * rarity(row.count).powi(2)))
            .collect();
        Self { samples, features, values, untrained, rows, intents }
    }

    /// A row for each sentence, which has one zero if there are no meanings.
    pub fn meanings(&self, vocabulary: &Vocabulary) -> Vec<f32> {
        let width = vocabulary.widths[0].max(1);
        let mut rows = vec![0.0; self.samples.len() * width];
        for (row, sample) in rows.chunks_mut(width).zip(&self.samples) {
            let tokens = sample.tokens.iter().filter(|it| it.given == 0).map(|&(mut token)| {
                vocabulary.look_up(&mut token);
                token
            });
            let tokens = Vec::from_iter(tokens);
            let length =
                tokens.iter().map(|it| f32::from(it.weight).powi(2)).sum::<f32>().sqrt().max(1.0);
            tokens.iter().for_each(|it| add_scaled(row, vocabulary.vectors(it).0, length.recip()));
        }
        rows
    }

    /// Learns from the sentences that are not in the fold.
    pub fn train(
        &self,
        meanings: &[f32],
        fold: Option<usize>,
        random: &mut Random,
        progress: &Progress,
    ) -> Result<Classifier> {
        let (classes, width) = (self.intents.len() + 1, meanings.len() / self.samples.len());
        let mut model = Classifier {
            sparse: self.untrained.clone(),
            groups: self.rows.iter().map(|it| it.0).collect(),
            dense: vec![0.0; classes * width],
            biases: vec![0.0; classes],
        };
        let mut order = self.balanced();
        order.retain(|&it| Some(self.fold(it)) != fold);
        let epochs = (STEPS / self.samples.len()).clamp(EPOCHS.0, EPOCHS.1);
        let (mut kept, threshold) = (Vec::new(), (f64::from(DROPOUT) * f64::from(u32::MAX)) as u32);
        for epoch in 0..epochs {
            progress.inc(0)?;
            order.shuffle(random);
            for (step, batch) in order.chunks(BATCH).enumerate() {
                let rate = 1.0
                    - (epoch as f32 + (step * BATCH) as f32 / order.len() as f32) / epochs as f32;
                let inputs =
                    Vec::from_iter(batch.iter().map(|&it| &meanings[it * width..][..width]))
                        .concat();
                let (inputs, mut scores) =
                    (Matrix::new(&inputs, width), vec![0.0; batch.len() * classes]);
                multiply(&mut scores, inputs, Matrix::new(&model.dense, width).transposed(), false);
                for (&index, scores) in batch.iter().zip(scores.chunks_mut(classes)) {
                    let value =
                        |group: u8| self.values[index][usize::from(group)] / (1.0 - DROPOUT);
                    kept.clear();
                    kept.extend(
                        self.features[index].iter().filter(|_| random.random::<u32>() >= threshold),
                    );
                    add_scaled(scores, &model.biases, 1.0);
                    kept.iter()
                        .for_each(|&(row, group)| model.sparse.add_to(scores, row, value(group)));
                    differentiate(scores, self.samples[index].class);
                    if let Some(gradient) = Gradient::new(scores) {
                        for &(row, group) in &kept {
                            model.sparse.descend(
                                row,
                                &gradient,
                                rate * value(group) * self.rows[row as usize].1,
                                0.0,
                            );
                        }
                    }
                    add_scaled(&mut model.biases, scores, -rate * BIAS_RATE);
                    scores.iter_mut().for_each(|it| *it *= -rate * MEANING_RATE);
                }
                multiply(
                    &mut model.dense,
                    Matrix::new(&scores, classes).transposed(),
                    inputs,
                    true,
                );
            }
        }
        progress.inc(1)?;
        Ok(model)
    }

    /// Every sentence, and those of small intents several times.
    fn balanced(&self) -> Vec<usize> {
        let intent = |index: usize| self.intents.get(self.samples[index].class);
        let mut counts = vec![0; self.intents.len()];
        (0..self.samples.len()).filter_map(intent).for_each(|&it| counts[it] += 1);
        let wanted = counts.iter().copied().max().unwrap_or(0).min(BALANCED);
        let repeats =
            |index| intent(index).map_or(1, |&it| (wanted / counts[it]).clamp(1, MAX_REPEATS));
        (0..self.samples.len())
            .flat_map(|index| std::iter::repeat_n(index, repeats(index)))
            .collect()
    }

    fn fold(&self, index: usize) -> usize {
        self.samples[index].family % FOLDS
    }

    /// Trains on each two thirds, and calibrates on the rest. It also gives the sum of the models'
    /// weights for meanings.
    pub fn calibrate(
        &self,
        meanings: &[f32],
        random: &mut Random,
        progress: &Progress,
    ) -> Result<(Calibration, Vec<f32>)> {
        let (classes, width) = (self.intents.len() + 1, meanings.len() / self.samples.len());
        let (mut held_out, mut dense) = (Vec::new(), vec![0.0; classes * width]);
        let examples =
            self.samples.iter().filter(|it| matches!(it.source, Source::Example(_))).count();
        let is_expanded =
            |sample: &Sample| matches!(sample.source, Source::Expansion | Source::Blurred);
        let counts = |index: usize| match self.samples[index] {
            Sample { source: Source::Enriched, .. } => false,
            sample => examples < ENOUGH_EXAMPLES || !is_expanded(sample),
        };
        let stride = (0..self.samples.len()).filter(|&it| counts(it)).count().div_ceil(3000);
        for fold in 0..FOLDS {
            let model = self.train(meanings, Some(fold), random, progress)?;
            add_scaled(&mut dense, &model.dense, 1.0);
            let mut is_taught = vec![false; classes];
            (0..self.samples.len())
                .filter(|&it| self.fold(it) != fold)
                .for_each(|it| is_taught[self.samples[it].class] = true);
            let own = (0..self.samples.len())
                .filter(|&it| self.fold(it) == fold && is_taught[self.samples[it].class]);
            for index in own.filter(|&it| counts(it)).step_by(stride) {
                let (mut scores, meaning) =
                    (model.biases.clone(), Matrix::new(&meanings[index * width..][..width], 1));
                multiply(&mut scores, Matrix::new(&model.dense, width), meaning, true);
                for &(row, group) in &self.features[index] {
                    model.sparse.add_to(&mut scores, row, self.values[index][usize::from(group)]);
                }
                held_out.push((self.intents.get(self.samples[index].class).copied(), scores));
            }
        }
        let mut calibration = Calibration::fit(&held_out, &self.intents);
        if examples < ENOUGH_EXAMPLES && self.samples.iter().any(|it| is_expanded(it)) {
            calibration.elsewhere -= LENIENCE;
        }
        Ok((calibration, dense))
    }
}

/// Turns scores into gradients. The classes in scope learn only to be told from each other, and
/// the last alone learns to outscore them all on other speech, which so costs them no accuracy.
fn differentiate(scores: &mut [f32], right: usize) {
    let Some((outside, inside)) = scores.split_last_mut() else { return };
    let (best, is_inside) = (inside.iter().copied().fold(f32::MIN, f32::max), right < inside.len());
    let total = best + inside.iter().map(|it| exp(it - best)).sum::<f32>().ln();
    *outside = sigmoid(*outside - total) - f32::from(!is_inside);
    inside.iter_mut().for_each(|it| *it = f32::from(is_inside) * exp(*it - total));
    inside.get_mut(right).into_iter().for_each(|it| *it -= 1.0);
}

fn softmax(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|it| *it = exp(*it - best));
    let factor = scores.iter().sum::<f32>().recip();
    scores.iter_mut().for_each(|it| *it *= factor);
}

impl Calibration {
    /// The likeliest on a grid. A weak pull to no change decides where nothing was ever wrong.
    fn fit(held_out: &[(Option<usize>, Vec<f32>)], intents: &[usize]) -> Self {
        let outside = held_out.iter().filter(|it| it.0.is_none()).count() as f32;
        let inside = held_out.len() as f32 - outside;
        let mut best = (f32::MAX, Self { factor: 1.0, elsewhere: 0.0 });
        let factors = (5..=25).map(|tenths| tenths as f32 / 10.0);
        for factor in factors.filter(|_| inside > 0.0) {
            // For each sentence: the odds of its own intent, of all intents, and of none.
            let odds = Vec::from_iter(held_out.iter().map(|(intent, scores)| {
                let mut odds = Vec::from_iter(scores.iter().map(|it| it * factor));
                softmax(&mut odds);
                let own =
                    odds.iter().zip(intents).filter(|it| Some(*it.1) == *intent).map(|it| it.0);
                (
                    intent.map(|_| own.sum::<f32>()),
                    odds[..intents.len()].iter().sum::<f32>(),
                    odds[intents.len()],
                )
            }));
            for elsewhere in (-32..=24).map(|quarters| quarters as f32 / 4.0) {
                let losses = odds.iter().map(|&(own, all, none)| {
                    let none = none * exp(elsewhere);
                    let weight = if own.is_some() {
                        (1.0 - ELSEWHERE) / inside
                    } else {
                        ELSEWHERE / outside
                    };
                    -weight * (own.unwrap_or(none) / (all + none)).max(1e-6).ln()
                });
                let loss =
                    losses.sum::<f32>() + (factor.ln().powi(2) + 0.1 * elsewhere.powi(2)) / inside;
                best = if loss < best.0 { (loss, Self { factor, elsewhere }) } else { best };
            }
        }
        best.1
    }
}
