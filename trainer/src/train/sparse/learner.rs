//! Epochs of MIRA, for the arcs and for their relations.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use rand::seq::SliceRandom;
use sprig_core::decode::Decoder;
use sprig_core::layers::{GATHER_COLUMNS, Kind};
use sprig_core::scorer::sparse::SECTION;
use sprig_core::scorer::sparse::features::{Node, Table, describe};

use super::mira::{self, Arcs, Convergence};
use super::weights::Weights;
use super::{Settings, Update};
use crate::export::{LayerWriter, Section};
use crate::observer::Progress;
use crate::train::loss;
use crate::train::{Epoch, Example, Learner, Run};

struct Sample {
    nodes: Vec<Node>,
    /// A tree that the decoder can give.
    heads: Vec<u16>,
    relations: Vec<u16>,
}

impl Sample {
    fn new(example: &Example, decoder: Decoder) -> Self {
        let forms = [""].into_iter().chain(example.forms.iter().map(|form| &**form));
        let nodes = forms.enumerate().map(|(node, form)| describe(node, form, &example.tags));
        let mut heads = example.heads.clone();
        if decoder == Decoder::Eisner {
            loss::projectivize(&mut heads);
        }
        Self { nodes: nodes.collect(), heads, relations: example.relations.clone() }
    }
}

struct ArcStage<'a> {
    settings: &'a Settings,
    decoder: Decoder,
    table: Table,
    weights: Weights,
}

impl ArcStage<'_> {
    /// Returns the number of wrong heads.
    fn learn(&mut self, samples: &[&Sample], progress: &Progress) -> Result<usize> {
        let Settings { update, tolerance, passes, .. } = *self.settings;
        let (weights, mut wrong) = (&mut self.weights, 0);
        for Sample { nodes, heads, .. } in samples {
            let arcs = &Arcs { table: self.table, nodes };
            wrong += match update {
                Update::SingleBest => mira::single_best(weights, arcs, heads, self.decoder)?,
                Update::Factored => {
                    mira::factored(weights, arcs, heads, Convergence { tolerance, passes })
                }
            };
            weights.end_example();
            progress.inc(1)?;
        }
        Ok(wrong)
    }
}

/// Learns from gold trees, so it does not wait for the arcs.
struct RelationStage {
    /// The relations seen under a word, and those seen under the root.
    allowed: [Vec<usize>; 2],
    table: Table,
    weights: Weights,
}

impl RelationStage {
    fn learn(&mut self, samples: &[&Sample]) {
        for Sample { nodes, heads, relations } in samples {
            for (index, (&head, &gold)) in heads.iter().zip(relations).enumerate() {
                let (features, gold) =
                    (self.table.relation_slots(nodes, heads, index + 1), gold.into());
                let allowed = self.allowed[usize::from(head == 0)].iter().copied();
                let rivals = allowed.filter(|&relation| relation != gold);
                mira::relation(&mut self.weights, self.table, &features, gold, rivals);
            }
            self.weights.end_example();
        }
    }
}

pub struct Mira<'a> {
    samples: Vec<Sample>,
    arcs: ArcStage<'a>,
    relations: RelationStage,
}

impl<'a> Mira<'a> {
    pub fn new(run: &Run, settings: &'a Settings) -> Result<Self> {
        let (examples, decoder) = (&run.corpus.examples, run.settings.common.decoder);
        let table = |bits| Table::new(bits).context("a table's size is out of range");
        let (arcs, relations) = (table(settings.arc_bits)?, table(settings.relation_bits)?);
        let allowed = [false, true].map(|under_root| {
            let arcs =
                examples.iter().flat_map(|example| example.heads.iter().zip(&example.relations));
            let seen = arcs.filter(|(head, _)| (**head == 0) == under_root);
            Vec::from_iter(BTreeSet::from_iter(seen.map(|(_, &relation)| usize::from(relation))))
        });
        Ok(Self {
            samples: examples.iter().map(|example| Sample::new(example, decoder)).collect(),
            arcs: ArcStage { settings, decoder, table: arcs, weights: Weights::new(arcs.slots()) },
            relations: RelationStage {
                allowed,
                table: relations,
                weights: Weights::new(relations.slots()),
            },
        })
    }
}

impl Learner for Mira<'_> {
    /// The loss is the share of words whose head was wrong before their sentence's update.
    fn epoch(&mut self, epoch: &mut Epoch) -> Result<f64> {
        let mut order: Vec<&Sample> = self.samples.iter().collect();
        order.shuffle(&mut epoch.random);
        let (wrong, ()) = rayon::join(
            || self.arcs.learn(&order, &epoch.progress),
            || self.relations.learn(&order),
        );
        Ok(wrong? as f64 / order.iter().map(|sample| sample.heads.len()).sum::<usize>() as f64)
    }

    fn sections(&self) -> Result<Vec<Section>> {
        let mut layers = LayerWriter::default();
        layers.settings(&self.arcs.decoder)?;
        for weights in [&self.arcs.weights, &self.relations.weights] {
            layers.rows(Kind::Embedding, &weights.averaged(), GATHER_COLUMNS)?;
        }
        Ok(vec![layers.finish(SECTION)])
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(postcard::to_stdvec(&[&self.arcs.weights, &self.relations.weights])?)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let [arcs, relations]: [Weights; 2] = postcard::from_bytes(state)?;
        let fits = arcs.fills(self.arcs.table) && relations.fills(self.relations.table);
        ensure!(fits, "its tables have other sizes");
        (self.arcs.weights, self.relations.weights) = (arcs, relations);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use sprig_core::Model;
    use sprig_core::kernel::Kernel;
    use sprig_core::layers::{Fixed, Float, SparseLayers};

    use super::*;
    use crate::export::quantize;
    use crate::train::{self, Corpus};

    fn with_run(preset: &str, check: impl FnOnce(&Run, &Settings)) {
        let small = ["arc_bits=16", "relation_bits=14", "tokenizer.copies=0"];
        let settings = train::Settings::from_preset(preset, &small).unwrap();
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/data/sample.conllu");
        let corpus = Corpus::new(crate::treebank::read(sample).unwrap(), None, &settings).unwrap();
        let train::Scorer::Sparse(sparse) = &settings.scorer else { panic!("{preset} is sparse") };
        check(&Run::start(&settings, &corpus, None, false).unwrap(), sparse);
    }

    fn learn(learner: &mut Mira, run: &Run, index: usize) -> f64 {
        let (random, progress) = (run.random(&index.to_string()), Progress::new(&(), "", None));
        learner.epoch(&mut Epoch { index, count: 2, random, progress }).unwrap()
    }

    #[test]
    fn a_restored_learner_goes_on_to_the_same_weights() {
        with_run("mira", |run, settings| {
            let [mut unbroken, mut restored] = [(); 2].map(|()| Mira::new(run, settings).unwrap());
            let first_loss = learn(&mut unbroken, run, 0);
            restored.restore(&unbroken.save().unwrap()).unwrap();
            assert!(learn(&mut unbroken, run, 1) < first_loss);
            learn(&mut restored, run, 1);
            assert!(unbroken.sections().unwrap() == restored.sections().unwrap());
        });
    }

    #[test]
    fn the_core_gives_the_trainers_scores() {
        for preset in ["mira", "mira-factored"] {
            with_run(preset, |run, settings| {
                let mut learner = Mira::new(run, settings).unwrap();
                learn(&mut learner, run, 0);
                let float = run.assemble(&learner.sections().unwrap()).unwrap();
                let int8 = quantize(&Model::open(&float).unwrap()).unwrap();
                let [float, int8] = [&float, &int8].map(|file| {
                    let mut layers =
                        Model::open(file).unwrap().container().layers(SECTION).unwrap();
                    layers.settings::<Decoder>().unwrap();
                    layers.take(Kind::Embedding).unwrap()
                });
                let ArcStage { table, mut weights, .. } = learner.arcs;
                weights.current = weights.averaged();
                let arcs = Arcs { table, nodes: &learner.samples[0].nodes };
                let width = arcs.nodes.len();
                for (arc, expected) in arcs.scores(&weights).into_iter().enumerate() {
                    let (head, dependent) = (arc / width, arc % width);
                    if dependent != 0 && dependent != head {
                        let slots = || arcs.slots([(head, dependent)]).into_iter();
                        let rounded = Fixed(Kernel::PORTABLE).gather(&int8, slots()) as f32 / 256.0;
                        assert!(
                            (Float(Kernel::PORTABLE).gather(&float, slots()) - expected).abs()
                                < 1e-5
                        );
                        assert!((rounded - expected).abs() < 0.02, "{rounded} for {expected}");
                    }
                }
            });
        }
    }
}
