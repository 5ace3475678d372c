//! An intent's model of slots: a linear-chain conditional random field.
//!
//! Its labels and columns are those of `sprig_commands::learned`.

use anyhow::Result;
use rand::Rng;
use rand::seq::SliceRandom;
use sprig_commands::learned::features::{self, Sight, VIEWS};

use super::corpus::Sample;
use super::meanings::Vocabulary;
use super::sparse::{Gradient, Sparse};
use crate::observer::Progress;
use crate::train::layers::{Matrix, Random, exp, multiply};

/// The sentences that a run learns from, within these counts of epochs.
const STEPS: usize = 6000;
const EPOCHS: (usize, usize) = (6, 20);
/// The learning rates, with one for the meaning in each of the [`VIEWS`].
const RATE: f32 = 0.07;
const DAMPING: f32 = 0.1;
const TRANSITION_RATE: f32 = 0.05;
const VIEW_RATES: [f32; VIEWS.len()] = [0.001, 0.00015, 0.00015];
/// How often a word hides all of its own features, its lists, a meaning, and any other feature.
const HIDES_WORD: f32 = 0.3;
const HIDES_LISTS: f32 = 0.2;
const HIDES_MEANING: f32 = 0.1;
const HIDES_CONTEXT: f32 = 0.4;

#[derive(Default)]
pub struct Tagger {
    pub sparse: Sparse,
    /// From a label to a label, where the one past the last is a sentence's edge.
    pub transitions: Vec<f32>,
    /// A row of columns for each view's each dimension.
    pub dense: Vec<f32>,
}

fn may_follow(from: usize, to: usize) -> bool {
    to == 0 || to % 2 == 1 || from == to || from + 1 == to
}

impl Tagger {
    pub fn train(
        (intent, slots): (u32, usize),
        samples: &[&Sample],
        vocabulary: &Vocabulary,
        random: &mut Random,
        progress: &Progress,
    ) -> Result<Self> {
        let (columns, width) = (2 * slots + 2, vocabulary.widths[1]);
        let (inputs, mut sparse) = ((VIEWS.len() * width).max(1), Sparse::default());
        let mut sentences = Vec::from_iter(samples.iter().map(|sample| {
            let features = Vec::from_iter((0..sample.tokens.len()).map(|index| {
                let mut rows = Vec::new();
                features::of_slot(sample.sentence(), intent, index, &mut |sight, key| {
                    rows.push((sparse.index(key), sight))
                });
                rows
            }));
            (&sample.tokens, features)
        }));
        let mut model = Self {
            sparse,
            transitions: vec![0.0; columns * columns],
            dense: vec![0.0; inputs * columns],
        };
        let epochs = (STEPS / samples.len().max(1)).clamp(EPOCHS.0, EPOCHS.1);
        let steps = (epochs * samples.len()) as f32;
        let (mut kept, mut ends) = (Vec::new(), Vec::new());
        for epoch in 0..epochs {
            progress.inc(0)?;
            sentences.shuffle(random);
            for (step, (tokens, features)) in sentences.iter().enumerate() {
                let rate = 1.0 - (epoch * samples.len() + step) as f32 / steps;
                let mut meanings = vec![0.0; tokens.len() * inputs];
                for (index, row) in meanings.chunks_mut(inputs).enumerate() {
                    for (by, part) in VIEWS.into_iter().zip(row.chunks_mut(width.max(1))) {
                        let token = tokens
                            .get(index.wrapping_add_signed(by))
                            .filter(|_| random.random::<f32>() >= HIDES_MEANING);
                        let vector = token.map_or(&[][..], |it| vocabulary.vectors(it).1);
                        part[..vector.len()].copy_from_slice(vector);
                    }
                }
                let mut scores = vec![0.0; tokens.len() * columns];
                multiply(
                    &mut scores,
                    Matrix::new(&meanings, inputs),
                    Matrix::new(&model.dense, columns),
                    false,
                );
                kept.clear();
                ends.clear();
                for (features, scores) in features.iter().zip(scores.chunks_mut(columns)) {
                    let [word, lists] =
                        [HIDES_WORD, HIDES_LISTS].map(|share| random.random::<f32>() >= share);
                    for &(row, sight) in features {
                        let value = match sight {
                            Sight::Word => f32::from(word),
                            Sight::Lists => f32::from(lists),
                            Sight::Context => {
                                f32::from(random.random::<f32>() >= HIDES_CONTEXT)
                                    / (1.0 - HIDES_CONTEXT)
                            }
                        };
                        if value > 0.0 {
                            model.sparse.add_to(scores, row, value);
                            kept.push(row);
                        }
                    }
                    ends.push(kept.len());
                }
                let labels = Vec::from_iter(tokens.iter().map(|it| usize::from(it.label)));
                model.differentiate(&mut scores, &labels, rate * TRANSITION_RATE);
                let mut start = 0;
                for (&end, gradient) in ends.iter().zip(scores.chunks(columns)) {
                    if let Some(gradient) = Gradient::new(gradient) {
                        kept[start..end].iter().for_each(|&row| {
                            model.sparse.descend(row, &gradient, rate * RATE, DAMPING)
                        });
                    }
                    start = end;
                }
                for row in meanings.chunks_mut(inputs) {
                    for (part, own) in row.chunks_mut(width.max(1)).zip(VIEW_RATES) {
                        part.iter_mut().for_each(|value| *value *= -rate * own);
                    }
                }
                multiply(
                    &mut model.dense,
                    Matrix::new(&meanings, inputs).transposed(),
                    Matrix::new(&scores, columns),
                    true,
                );
            }
        }
        progress.inc(1)?;
        Ok(model)
    }

    /// Turns each word's columns into the gradient of the right labels' loss, by the
    /// forward-backward algorithm, and steps the transitions against theirs.
    fn differentiate(&mut self, scores: &mut [f32], right: &[usize], rate: f32) {
        let columns = scores.len() / right.len();
        let (labels, last) = (columns - 1, right.len() - 1);
        let mut links = Vec::with_capacity(columns * columns);
        for (from, row) in self.transitions.chunks(columns).enumerate() {
            let is_allowed =
                |to| to == labels || may_follow(if from == labels { 0 } else { from }, to);
            links.extend(
                row.iter().enumerate().map(|(to, &it)| if is_allowed(to) { exp(it) } else { 0.0 }),
            );
        }
        // With a floor under the odds, and their sum kept at one, no product is too small.
        let mut own = Vec::with_capacity(right.len() * labels);
        for row in scores.chunks(columns) {
            let score = |label: usize| {
                row[label] + if label % 2 == 1 { row[label + 1] + row[labels] } else { 0.0 }
            };
            let best = (0..labels).map(score).fold(f32::MIN, f32::max);
            own.extend((0..labels).map(|label| exp((score(label) - best).max(-25.0))));
        }
        let normalize = |odds: &mut [f32]| {
            let factor = odds.iter().sum::<f32>().recip();
            odds.iter_mut().for_each(|it| *it *= factor);
        };
        let mut forward = vec![0.0; own.len()];
        for word in 0..=last {
            let (before, rest) = forward.split_at_mut(word * labels);
            let odds = &mut rest[..labels];
            if word == 0 {
                odds.copy_from_slice(&links[labels * columns..][..labels]);
            }
            for (&from, row) in
                before[before.len().saturating_sub(labels)..].iter().zip(links.chunks(columns))
            {
                if from > 1e-9 {
                    odds.iter_mut().zip(row).for_each(|(sum, link)| *sum += from * link);
                }
            }
            odds.iter_mut().zip(&own[word * labels..]).for_each(|(it, own)| *it *= own);
            normalize(odds);
        }
        let mut backward =
            Vec::from_iter(links.chunks(columns).take(labels).map(|row| row[labels]));
        let mut onward = vec![0.0; labels];
        for word in (0..=last).rev() {
            let before = &forward[word * labels..][..labels];
            if word < last {
                for (sum, row) in backward.iter_mut().zip(links.chunks(columns)) {
                    *sum = row.iter().zip(&onward).map(|(link, it)| link * it).sum();
                }
            }
            let total = before
                .iter()
                .zip(&backward)
                .map(|(this, that)| this * that)
                .sum::<f32>()
                .max(1e-30);
            let gradient = &mut scores[word * columns..][..columns];
            gradient.fill(0.0);
            for label in 0..labels {
                let likelihood = before[label] * backward[label] / total;
                let error = likelihood - f32::from(label == right[word]);
                gradient[label] += error;
                if label % 2 == 1 {
                    gradient[label + 1] += error;
                    gradient[labels] += error;
                }
                if word == 0 {
                    self.transitions[labels * columns + label] -= rate * error;
                }
                let row = &mut self.transitions[label * columns..][..columns];
                if word == last {
                    row[labels] -= rate * error;
                } else if likelihood > 1e-4 {
                    let pairs = row.iter_mut().zip(links[label * columns..].iter().zip(&onward));
                    pairs.for_each(|(weight, (link, it))| {
                        *weight -= rate * before[label] / total * link * it
                    });
                }
            }
            if word < last {
                self.transitions[right[word] * columns + right[word + 1]] += rate;
            }
            onward
                .iter_mut()
                .zip(backward.iter().zip(&own[word * labels..]))
                .for_each(|(it, (rest, own))| *it = rest * own);
            normalize(&mut onward);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::{Random, Tagger, may_follow};

    /// Two slots, by every sequence of labels.
    fn loss(scores: &[f32], transitions: &[f32], right: &[usize]) -> f64 {
        let total = |labels: &[usize]| {
            let path = [&[5], labels, &[5]].concat();
            let own = labels.iter().zip(scores.chunks(6));
            let own = own
                .map(|(&it, row)| row[it] + if it % 2 == 1 { row[it + 1] + row[5] } else { 0.0 });
            own.chain(path.windows(2).map(|it| transitions[it[0] * 6 + it[1]]))
                .map(f64::from)
                .sum::<f64>()
        };
        let all = (0..125).map(|it| [it % 5, it / 5 % 5, it / 25]);
        let all = all.filter(|&[a, b, c]| may_follow(0, a) && may_follow(a, b) && may_follow(b, c));
        all.map(|it| total(&it).exp()).sum::<f64>().ln() - total(right)
    }

    #[test]
    fn the_gradient_is_that_of_the_loss_over_all_sequences() {
        let mut random = Random::seed_from_u64(1);
        let mut values = Vec::from_iter((0..18 + 36).map(|_| random.random_range(-1.0..1.0f32)));
        let (mut gradient, right) = (values[..18].to_vec(), [3, 4, 0]);
        let mut tagger = Tagger { transitions: values[18..].to_vec(), ..Tagger::default() };
        tagger.differentiate(&mut gradient, &right, 1.0);
        gradient.extend(values[18..].iter().zip(&tagger.transitions).map(|(old, new)| old - new));
        for (index, found) in gradient.into_iter().enumerate() {
            let before = loss(&values[..18], &values[18..], &right);
            values[index] += 0.001;
            let slope = (loss(&values[..18], &values[18..], &right) - before) / 0.001;
            values[index] -= 0.001;
            assert!((slope - f64::from(found)).abs() < 0.003, "{index}: {slope} and {found}");
        }
    }
}
