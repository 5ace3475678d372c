//! The sentences of an epoch: gold, model-labelled, general and terse, some of them as spoken.

use std::borrow::Cow;

use anyhow::{Context, Result};
use rand::Rng;
use rand::seq::SliceRandom;

use super::Settings;
use crate::train::corpus::Terse;
use crate::train::layers::Random;
use crate::train::{Corpus, Epoch, Example, Run};

pub struct Mixture<'a> {
    corpus: &'a Corpus,
    settings: &'a Settings,
    /// Shuffled once, and then taken in turn, so that each is seen as often as any other.
    silver: Vec<&'a Example>,
    general: Vec<&'a Example>,
    terse: Option<Terse<'a>>,
}

fn words(examples: &[&Example]) -> f32 {
    examples.iter().map(|example| example.forms.len()).sum::<usize>() as f32
}

/// The next `count` examples, after so many in each earlier epoch.
fn turn<'a>(examples: &[&'a Example], epoch: usize, count: usize) -> Vec<&'a Example> {
    let turn = examples.iter().cycle().skip(epoch * count % examples.len().max(1));
    turn.take(count).copied().collect()
}

impl<'a> Mixture<'a> {
    pub fn new(run: &Run<'a>, settings: &'a Settings) -> Result<Self> {
        let corpus = run.corpus;
        let shuffled = |examples: &'a [Example], purpose| {
            let mut examples = Vec::from_iter(examples);
            examples.shuffle(&mut run.random(purpose));
            examples
        };
        let terse = || {
            Terse::new(corpus, run.settings.language(corpus.parent.as_ref())).context(
                "terse sentences are cut from UD's tags, relations and features, and the trees \
                 have no verb in its base form with an object: set terse=0",
            )
        };
        Ok(Self {
            corpus,
            settings,
            silver: shuffled(&corpus.silver, "silver"),
            general: shuffled(&corpus.general, "general"),
            terse: (settings.terse > 0.0).then(terse).transpose()?,
        })
    }

    /// What `prepare` makes of each of an epoch's sentences, in a random order.
    pub fn draw<T>(&self, epoch: &mut Epoch, prepare: impl Fn(&Example) -> T) -> Vec<T> {
        let Settings { silver_ratio, general, terse, spoken, .. } = *self.settings;
        let mut chosen = Vec::from_iter(&self.corpus.examples);
        // The gold trees have the last word.
        if epoch.index == 0 || epoch.index + 1 < epoch.count {
            let count = (chosen.len() as f32 * silver_ratio) as usize;
            chosen.extend(turn(&self.silver, epoch.index, count));
        }
        let rounds = general * words(&chosen) / words(&self.general).max(1.0);
        let count = (rounds * self.general.len() as f32) as usize;
        chosen.extend(turn(&self.general, epoch.index, count));

        let random = &mut epoch.random;
        let style =
            |example, random: &mut Random| match spoken > 0.0 && random.random::<f32>() < spoken {
                true => Cow::Owned(self.corpus.as_spoken(example)),
                false => Cow::Borrowed(example),
            };
        let mut order =
            Vec::from_iter(chosen.iter().map(|example| prepare(&style(example, random))));
        if let Some(phrases) = &self.terse {
            let drawn =
                (0..(terse * chosen.len() as f32) as usize).filter_map(|_| phrases.draw(random));
            order.extend(drawn.map(|example| prepare(&example)));
        }
        order.shuffle(random);
        order
    }
}
