//! Trained networks under the perceptron, and their export as one layer for each order.

use anyhow::Result;
use rand::seq::SliceRandom;
use sprig_core::decode::Decoder;
use sprig_core::scorer::window::Ensemble;

use super::pass::Pass;
use super::perceptron::{Member, Perceptron, Weights, fold};
use super::trees::{Candidates, Instance, Trees};
use super::vocabulary::TableRows;
use super::{Settings, pruning, section};
use crate::export::Section;
use crate::train::{Epoch, Learner, Run};

/// The largest score that any order gives on the sample. A perceptron's scale is arbitrary, and
/// 16-bit scores end at ±128.
const SCORE_RANGE: f32 = 32.0;
/// About this many training sentences are the sample.
const SAMPLE: usize = 200;

pub struct Stacking<'a> {
    ensemble: Ensemble,
    networks: &'a [Section],
    members: Vec<Member>,
    perceptron: Perceptron,
    /// The averaged weights after the last epoch, scaled.
    result: Weights,
    instances: Vec<Instance>,
    candidates: Vec<Candidates>,
}

impl<'a> Stacking<'a> {
    /// `networks` has every order of the ensemble, from 1 up.
    pub fn new(
        run: &Run,
        settings: &Settings,
        ensemble: Ensemble,
        networks: &'a [Section],
    ) -> Result<Self> {
        let corpus = run.corpus;
        let member = |section| {
            let (network, lexicon) = section::read(section)?;
            let rows = TableRows::all(corpus, |key| lexicon.find(key));
            Ok(Member { network, rows, pass: Pass::default() })
        };
        let members: Vec<_> = networks.iter().map(member).collect::<Result<_>>()?;
        // Each member reads the words through its own lexicon.
        let instances = Instance::all(corpus, Decoder::Eisner, settings.labelled, |_| None);
        let candidates = pruning::candidates(&networks[0], run, &instances, &ensemble)?;
        let perceptron = Perceptron::new(&members);
        let result = perceptron.averaged();
        Ok(Self { ensemble, networks, members, perceptron, result, instances, candidates })
    }

    fn largest_score(&mut self, weights: &Weights) -> Result<f32> {
        let (mut largest, mut charts, count) = (0.0f32, Vec::new(), self.instances.len());
        for sentence in (0..count).step_by(count.div_ceil(SAMPLE)) {
            let words = self.instances[sentence].heads.len();
            let factors = Trees::new(words, &self.candidates[sentence], &mut charts)?.factors;
            for (member, weights) in self.members.iter_mut().zip(weights) {
                let mut scores = vec![0.0; factors.len() * member.network.labels()];
                member.add_scores(sentence, weights, &factors, &mut scores);
                largest = scores.iter().fold(largest, |largest, score| largest.max(score.abs()));
            }
        }
        Ok(largest)
    }
}

impl Learner for Stacking<'_> {
    /// The loss is the share of words with a wrong head or label.
    fn epoch(&mut self, epoch: &mut Epoch) -> Result<f64> {
        let mut order: Vec<usize> = (0..self.instances.len()).collect();
        order.shuffle(&mut epoch.random);
        let (mut wrong, mut words, mut charts) = (0, 0, Vec::new());
        for sentence in order {
            let gold = &self.instances[sentence];
            let mut trees = Trees::new(gold.heads.len(), &self.candidates[sentence], &mut charts)?;
            wrong += self.perceptron.learn(&mut self.members, sentence, gold, &mut trees)?;
            words += gold.heads.len();
            epoch.progress.inc(1)?;
        }
        let mut weights = self.perceptron.averaged();
        let scale = SCORE_RANGE / self.largest_score(&weights)?.max(1.0);
        weights.iter_mut().flatten().for_each(|weight| *weight *= scale);
        self.result = weights;
        Ok(wrong as f64 / words as f64)
    }

    fn sections(&self) -> Result<Vec<Section>> {
        let members = self.members.iter().zip(&self.result);
        let layers: Vec<_> =
            members.map(|(member, weights)| fold(&member.network, weights)).collect();
        Ok([&[section::ensemble(&self.ensemble, &layers)?], self.networks].concat())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(postcard::to_stdvec(&self.perceptron)?)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        self.perceptron = postcard::from_bytes(state)?;
        Ok(())
    }
}
