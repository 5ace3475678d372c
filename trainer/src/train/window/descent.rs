//! One order's network under gradient descent.

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;
use sprig_core::scorer::window::{Combiner, Ensemble};

use super::criterion::Loss;
use super::gradient::Gradient;
use super::network::Network;
use super::optimizer::Optimizer;
use super::trees::{Candidates, Instance, Trees};
use super::vocabulary::Vocabulary;
use super::{Settings, pruning, section};
use crate::export::Section;
use crate::train::{DevScores, Epoch, Learner, Run};

pub struct Descent<'a> {
    settings: &'a Settings,
    vocabulary: &'a Vocabulary,
    /// How the network parses the dev sentences: alone, but for pruning.
    alone: Ensemble,
    pruner: Option<&'a Section>,
    network: Network,
    optimizer: Optimizer,
    gradient: Gradient,
    instances: Vec<Instance>,
    candidates: Vec<Candidates>,
    factor_counts: Vec<usize>,
}

impl<'a> Descent<'a> {
    /// Above order 1, `pruner` is the first-order network.
    pub fn new(
        run: &Run,
        settings: &'a Settings,
        vocabulary: &'a Vocabulary,
        order: u8,
        pruner: Option<&'a Section>,
    ) -> Result<Self> {
        let (corpus, decoder) = (run.corpus, run.settings.common.decoder);
        let alone = settings.ensemble(order, Combiner::None, decoder);
        let shape = settings.shape(order, corpus.relations.len());
        let network = vocabulary.network(shape, &mut run.random(&format!("order {order}")));
        let find = |key| vocabulary.lexicon.find(key);
        let instances = Instance::all(corpus, decoder, settings.labelled, find);
        let candidates = match pruner {
            Some(pruner) => {
                pruning::report(pruner, run, settings.threshold(order), &alone)?;
                pruning::candidates(pruner, run, &instances, &alone)?
            }
            None => vec![Candidates::All(decoder); instances.len()],
        };
        let mut charts = Vec::new();
        let count = |(gold, candidates): (&Instance, _)| {
            Ok(Trees::new(gold.heads.len(), candidates, &mut charts)?.factors.len())
        };
        let factor_counts: Vec<_> =
            instances.iter().zip(&candidates).map(count).collect::<Result<_>>()?;
        run.note(format_args!(
            "order {order}: {} factors an epoch",
            factor_counts.iter().sum::<usize>()
        ));
        let Settings { criterion, margin, score_penalty, .. } = *settings;
        Ok(Self {
            settings,
            vocabulary,
            alone,
            pruner,
            optimizer: Optimizer::new(settings, &network),
            gradient: Gradient::new(&network, Loss { criterion, margin, score_penalty }),
            network,
            instances,
            candidates,
            factor_counts,
        })
    }
}

impl Learner for Descent<'_> {
    fn epoch(&mut self, epoch: &mut Epoch) -> Result<f64> {
        let mut order: Vec<usize> = (0..self.instances.len()).collect();
        order.shuffle(&mut epoch.random);
        let (mut loss, mut batch, mut factors) = (0.0, Vec::new(), 0);
        for (done, &sentence) in (1..).zip(&order) {
            batch.push((&self.instances[sentence], &self.candidates[sentence]));
            factors += self.factor_counts[sentence];
            if factors >= self.settings.batch_factors || done == order.len() {
                loss += self.gradient.add(&self.network, &batch)?;
                let Gradient { sums, pass, .. } = &mut self.gradient;
                self.optimizer.step(&mut self.network, sums, factors, pass.vectors_read());
                epoch.progress.inc(batch.len() as u64)?;
                batch.clear();
                factors = 0;
            }
        }
        Ok(loss / self.instances.iter().map(|gold| gold.heads.len()).sum::<usize>() as f64)
    }

    fn observe(&mut self, scores: &DevScores) {
        self.optimizer.observe(if self.settings.labelled { scores.las } else { scores.uas });
    }

    fn sections(&self) -> Result<Vec<Section>> {
        let mut sections = vec![section::ensemble(&self.alone, &[])?];
        sections.extend(self.pruner.cloned());
        sections.push(section::write(&self.network, &self.vocabulary.lexicon)?);
        Ok(sections)
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(postcard::to_stdvec(&(&self.network.values, &self.optimizer))?)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let (values, optimizer): (Vec<f32>, _) = postcard::from_bytes(state)?;
        ensure!(values.len() == self.network.values.len(), "its network has another size");
        (self.network.values, self.optimizer) = (values, optimizer);
        Ok(())
    }
}
