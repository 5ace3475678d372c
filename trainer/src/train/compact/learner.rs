//! Epochs of batches, each split among the threads.

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::adam::Adam;
use super::network::{Batch, Design, Dropout, Network, Pass};
use super::vocabulary::{Sample, Vocabulary};
use super::{Settings, section};
use crate::export::Section;
use crate::train::layers::{Random, Tensor, add_scaled, dot, vectorized};
use crate::train::{Epoch, Example, Learner, Run};

/// More parts than this would leave each too few rows for a fast product.
const MAX_SHARDS: usize = 8;

pub struct Compact<'a> {
    settings: &'a Settings,
    vocabulary: Vocabulary,
    network: Network<'a>,
    /// The sections that no epoch changes.
    fixed: &'a [Section],
    tensors: Vec<Tensor>,
    adam: Adam,
    gold: Samples,
    /// Shuffled once, and then taken in turn, so that each is seen as often as any other.
    silver: Samples,
    shards: Vec<Shard>,
}

/// Sentences as they were written and, where the settings ask for it, as they would be spoken.
struct Samples {
    written: Vec<Sample>,
    spoken: Vec<Sample>,
}

impl Samples {
    fn draw(&self, index: usize, spoken: f32, random: &mut Random) -> &Sample {
        self.spoken
            .get(index)
            .filter(|_| random.random::<f32>() < spoken)
            .unwrap_or(&self.written[index])
    }
}

/// One thread's share of a batch.
struct Shard {
    pass: Pass,
    gradients: Vec<f32>,
}

impl<'a> Compact<'a> {
    pub fn new(
        run: &Run<'a>,
        settings: &'a Settings,
        design: Design,
        fixed: &'a [Section],
    ) -> Self {
        let (corpus, decoder) = (run.corpus, run.settings.common.decoder);
        let vocabulary =
            Vocabulary::new(&corpus.examples, &corpus.silver, corpus.parent.as_ref(), settings);
        let (network, mut layout) = Network::new(
            settings,
            design,
            &vocabulary,
            corpus,
            decoder,
            &mut run.random("weights"),
        );
        if let Some(parent) = &corpus.parent {
            parent.initialize(&network, &vocabulary, &mut layout.values);
        }
        let samples = |examples: &[&Example]| {
            let spoken = examples
                .iter()
                .filter(|_| settings.spoken > 0.0)
                .map(|example| corpus.as_spoken(example));
            Samples {
                written: examples
                    .iter()
                    .map(|example| vocabulary.sample(example, decoder))
                    .collect(),
                spoken: spoken.map(|example| vocabulary.sample(&example, decoder)).collect(),
            }
        };
        let mut silver = Vec::from_iter(&corpus.silver);
        silver.shuffle(&mut run.random("silver"));
        let shard = |_| Shard { pass: Pass::default(), gradients: vec![0.0; layout.values.len()] };
        Self {
            settings,
            gold: samples(&Vec::from_iter(&corpus.examples)),
            silver: samples(&silver),
            shards: (0..run.shards().min(MAX_SHARDS)).map(shard).collect(),
            vocabulary,
            network,
            fixed,
            tensors: layout.tensors,
            adam: Adam::new(layout.values),
        }
    }
}

fn words(samples: &[&Sample]) -> usize {
    samples.iter().map(|sample| sample.heads.len()).sum()
}

/// Takes sentences off the front until they hold `least` words.
fn take_words<'a>(samples: &mut &'a [&'a Sample], least: usize) -> &'a [&'a Sample] {
    let mut total = 0;
    let last = samples.iter().position(|sample| {
        total += sample.heads.len();
        total >= least
    });
    let taken;
    (taken, *samples) = samples.split_at(last.map_or(samples.len(), |last| last + 1));
    taken
}

/// Deals the longest sentences first, each to the part with the fewest words so far.
fn deal<'a>(batch: &[&'a Sample], parts: usize) -> Vec<Vec<&'a Sample>> {
    let mut batch = batch.to_vec();
    batch.sort_by_key(|sample| std::cmp::Reverse(sample.heads.len()));
    let mut dealt = vec![Vec::new(); parts];
    for sample in batch {
        if let Some(part) = dealt.iter_mut().min_by_key(|part| words(part)) {
            part.push(sample);
        }
    }
    dealt
}

impl Learner for Compact<'_> {
    fn epoch(&mut self, epoch: &mut Epoch) -> Result<f64> {
        let Settings {
            rate, warmup, weight_decay, clip, batch_words, spoken, silver_ratio, ..
        } = *self.settings;
        let dropout =
            Dropout { channels: self.settings.dropout, words: self.settings.word_dropout };
        let (gold, silver) = (self.gold.written.len(), self.silver.written.len());
        let added = (gold as f32 * silver_ratio) as usize;
        // The gold trees have the last word.
        let is_last = epoch.index > 0 && epoch.index + 1 == epoch.count;
        let turn = (0..silver).cycle().skip(epoch.index * added % silver.max(1)).take(if is_last {
            0
        } else {
            added
        });
        let chosen = (0..gold)
            .map(|index| (&self.gold, index))
            .chain(turn.map(|index| (&self.silver, index)));
        let mut order = Vec::from_iter(
            chosen.map(|(samples, index)| samples.draw(index, spoken, &mut epoch.random)),
        );
        epoch.progress.set_length(order.len() as u64);
        order.shuffle(&mut epoch.random);
        let total = words(&order);
        let (mut rest, mut seen, mut loss) = (&order[..], 0, 0.0_f64);
        while !rest.is_empty() && loss.is_finite() {
            let batch = take_words(&mut rest, batch_words);
            let parts = deal(batch, self.shards.len());
            let parts: Vec<_> =
                parts.into_iter().map(|part| (part, Random::from_rng(&mut epoch.random))).collect();
            let losses =
                self.shards.par_iter_mut().zip(parts).map(|(shard, (samples, mut random))| {
                    let (batch, values) = (Batch { samples: &samples }, &self.adam.values);
                    shard.pass.add_gradients(
                        &self.network,
                        values,
                        &batch,
                        dropout,
                        &mut random,
                        &mut shard.gradients,
                    )
                });
            loss += losses.collect::<Vec<_>>().iter().sum::<f64>();

            let [first, others @ ..] = &mut self.shards[..] else { break };
            let norm = vectorized(
                #[inline(always)]
                || {
                    for other in others {
                        add_scaled(&mut first.gradients, &other.gradients, 1.0);
                        other.gradients.fill(0.0);
                    }
                    dot(&first.gradients, &first.gradients).sqrt()
                },
            );
            let count = words(batch);
            let done = (epoch.index as f32 + (seen + count / 2) as f32 / total as f32)
                / epoch.count as f32;
            let schedule =
                if done < warmup { done / warmup } else { (1.0 - done) / (1.0 - warmup) };
            let scale = (1.0 / count as f32).min(clip / norm);
            self.adam.step(
                &self.tensors,
                &mut first.gradients,
                scale,
                rate * schedule,
                weight_decay,
            );
            seen += count;
            epoch.progress.inc(batch.len() as u64)?;
        }
        Ok(loss / total as f64)
    }

    fn sections(&self) -> Result<Vec<Section>> {
        let Self { network, adam, vocabulary, gold, fixed, .. } = self;
        Ok([&section::write(network, &adam.values, vocabulary, &gold.written)?, *fixed].concat())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(postcard::to_stdvec(&self.adam)?)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let adam: Adam = postcard::from_bytes(state)?;
        ensure!(adam.has_shape_of(&self.adam), "its network has another size");
        self.adam = adam;
        Ok(())
    }
}
