//! A model's networks together: their validation, their memory, and the order of the steps.

use core::iter::{once, zip};

use super::encoding::Encoding;
use super::network::Network;
use super::scores::{self, Member};
use super::stages::{
    alone, best_score, choose_heads, choose_relations, every_arc, prune, score_arcs, weigh_heads,
};
use super::{Combiner, Ensemble, ORDER_SECTIONS, SECTION, Shape};
use crate::arena::Arena;
use crate::decode::{self, ArcMask, Decoder, Forest, Pruning};
use crate::format::Labels;
use crate::format::container::Container;
use crate::layers::{Layer, Layers, WindowLayers};
use crate::scorer::Job;
use crate::{ModelError, ParseError};

/// The chart's room, for each word of the bound, where no cap bounds the heads of a word.
///
/// The worst case grows with the cube of the length, to gigabytes. This holds every arc of 100
/// words, and about 30 heads a word at 1,024. A sentence that needs more is an error that says
/// how much, and loses no arc.
const UNCAPPED_BYTES_PER_WORD: usize = 128 << 10;

/// A model's networks, validated. They are read again for each sentence, to keep a model small.
#[derive(Clone)]
pub struct Networks<'a> {
    ensemble: Ensemble,
    /// By order. The first is always there.
    sections: [Option<(Shape, Layers<'a>)>; 3],
    combiners: [Option<Layer<'a>>; 3],
}

impl<'a> Networks<'a> {
    pub fn open(container: &Container<'a>, names: &Labels) -> Result<Self, ModelError> {
        let mut layers = container.layers(SECTION)?;
        let ensemble: Ensemble = layers.settings()?;
        layers.check((1..=3).contains(&ensemble.order), "its order is not 1, 2 or 3")?;
        layers.check(ensemble.order == 1 || !ensemble.spanning, "higher orders need Eisner")?;
        let mut networks = Self { ensemble, sections: [None; 3], combiners: [None; 3] };
        let mut labels = None;
        for (index, order) in (1..=ensemble.order).enumerate() {
            if order > 1 && !ensemble.scores_with(order) {
                continue;
            }
            let section = container.layers(ORDER_SECTIONS[index])?;
            let shape = Network::read(section, order, names)?.shape;
            let labels = *labels.get_or_insert(shape.labels);
            section.check(shape.labels == labels, "its labels are not the first order's")?;
            networks.sections[index] = Some((shape, section));
            if ensemble.order > 1 && ensemble.combiner == Combiner::Perceptron {
                let inputs = shape.first_width() + usize::from(shape.second_hidden);
                networks.combiners[index] = Some(layers.linear(inputs, labels.into())?);
            }
        }
        layers.check(layers.is_empty(), "it has layers to spare").map(|()| networks)
    }

    fn shapes(&self) -> impl Iterator<Item = &Shape> + Clone {
        self.sections.iter().flatten().map(|(shape, _)| shape)
    }

    pub fn order(&self) -> u8 {
        self.ensemble.order
    }

    pub fn decoder(&self) -> Decoder {
        if self.ensemble.spanning { Decoder::Spanning } else { Decoder::Eisner }
    }

    fn network(&self, index: usize, names: &Labels) -> Result<Option<Network<'a>>, ParseError> {
        let read = |(shape, section): (Shape, _)| Network::read(section, shape.order, names);
        self.sections[index].map(read).transpose().map_err(|_| ParseError::InvalidModel)
    }

    pub fn scratch_bytes<A: WindowLayers>(&self, words: usize) -> usize {
        let Ensemble { order, pruning, .. } = self.ensemble;
        if order == 1 {
            return self
                .first_order_bytes::<A>(words, self.decoder().scratch_bytes::<A::Score>(words));
        }
        let (mut kept, mut peak) = (0, self.pruning_bytes::<A>(words));
        for shape in self.shapes() {
            kept += Encoding::<A>::bytes(shape, words);
            peak = peak.max(kept + Encoding::<A>::scratch_bytes(shape, words));
        }
        let chart = |heads| Forest::most_bytes_for_best::<A::Score>(order, words, heads);
        let chart = match pruning.cap {
            Some(cap) => chart(cap.get().into()),
            None => chart(words).min(words * UNCAPPED_BYTES_PER_WORD),
        };
        let decoding = chart.saturating_add(kept + self.member_bytes::<A>());
        decoding.max(peak).saturating_add(ArcMask::bytes(words))
    }

    /// The bytes that [`prune`](Self::prune) takes.
    pub(super) fn pruning_bytes<A: WindowLayers>(&self, words: usize) -> usize {
        self.first_order_bytes::<A>(words, decode::prune_bytes::<A::Score>(words))
    }

    /// The bytes to score all arcs, and then to run a decoder that needs `decoding`.
    fn first_order_bytes<A: WindowLayers>(&self, words: usize, decoding: usize) -> usize {
        self.shapes().next().map_or(0, |shape| {
            let scoring = scores::scratch_bytes::<A>(once(shape));
            let arcs = decode::arcs_bytes::<A::Score>(words) + scoring.max(decoding);
            Encoding::<A>::bytes(shape, words)
                + arcs.max(Encoding::<A>::scratch_bytes(shape, words))
        })
    }

    fn member_bytes<A: WindowLayers>(&self) -> usize {
        scores::scratch_bytes::<A>(
            self.shapes().filter(|shape| self.ensemble.scores_with(shape.order)),
        )
    }

    pub fn parse<A: WindowLayers>(
        &self,
        math: A,
        job: &mut Job,
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let (order, words, names) = (self.ensemble.order, job.heads.len(), job.rules.labels);
        let network = self.network(0, names)?.ok_or(ParseError::InvalidModel)?;
        let mut arena = arena.scope();
        let first = Encoding::new(math, &network, job, &mut arena)?;
        if order == 1 {
            let mut scratch = arena.scope();
            let rules = job.rules;
            let best = |scores: &[A::Score], head, word| best_score(scores, rules, head, word);
            let arcs = score_arcs(math, &first, best, job.hook, &mut scratch)?;
            job.decode(self.decoder(), arcs, scratch)?;
            weigh_heads(math, &first, self.decoder(), job, arena.scope())?;
            return choose_relations(math, &[alone(&first)], 1, job, arena);
        }
        let mut mask = ArcMask::all(words, &mut arena)?;
        if let Some(given) = job.mask {
            every_arc(words)
                .for_each(|(head, word)| mask.set(head, word, given.allows(head, word)));
        }
        prune(math, &first, self.ensemble.pruning, &mut mask, job.hook, arena.scope())?;
        self.with_members(math, &first, job, arena.scope(), |members, job, mut arena| {
            choose_heads(math, members, order, &mask, job, arena.scope())?;
            choose_relations(math, members, order, job, arena)
        })?;
        weigh_heads(math, &first, Decoder::Eisner, job, arena)
    }

    /// Narrows `mask` as the first order would under `pruning`.
    pub(super) fn prune<A: WindowLayers>(
        &self,
        math: A,
        pruning: Pruning,
        mask: &mut ArcMask,
        job: &mut Job,
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let network = self.network(0, job.rules.labels)?.ok_or(ParseError::InvalidModel)?;
        let mut arena = arena.scope();
        let first = Encoding::new(math, &network, job, &mut arena)?;
        prune(math, &first, pruning, mask, job.hook, arena)
    }

    /// Writes each label's score for each of `factors`, whose nodes lie within the sentence.
    #[cfg(feature = "float")]
    pub(super) fn score<A: WindowLayers>(
        &self,
        math: A,
        factors: &[decode::Factor],
        output: &mut [A::Score],
        job: &mut Job,
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let network = self.network(0, job.rules.labels)?.ok_or(ParseError::InvalidModel)?;
        let mut arena = arena.scope();
        let first = Encoding::new(math, &network, job, &mut arena)?;
        self.with_members(math, &first, job, arena, |members, job, mut arena| {
            let mut scores = scores::LabelScores::new(
                math,
                members,
                factors.iter().copied(),
                &mut arena.scope(),
            )?;
            for row in output.chunks_exact_mut(network.output.rows).take(factors.len()) {
                row.copy_from_slice(scores.next(job.hook)?);
            }
            Ok(())
        })
    }

    /// Encodes the sentence for the higher orders, and runs `work` with the networks that score.
    /// Kept out of line, so that a first-order parse does not pay for its stack.
    #[inline(never)]
    fn with_members<A: WindowLayers>(
        &self,
        math: A,
        first: &Encoding<A>,
        job: &mut Job,
        mut arena: Arena,
        work: impl FnOnce(&[Member<A>], &mut Job, Arena) -> Result<(), ParseError>,
    ) -> Result<(), ParseError> {
        let (second, third) =
            (self.network(1, job.rules.labels)?, self.network(2, job.rules.labels)?);
        let mut arena = arena.scope();
        let mut encode = |network| Encoding::new(math, network, job, &mut arena);
        let second = second.as_ref().map(&mut encode).transpose()?;
        let third = third.as_ref().map(&mut encode).transpose()?;
        let encodings = [Some(first), second.as_ref(), third.as_ref()];
        let members = zip(encodings, &self.combiners).filter_map(|(encoding, combiner)| {
            let encoding = encoding.filter(|e| self.ensemble.scores_with(e.network.shape.order))?;
            Some(Member { encoding, combiner: combiner.as_ref() })
        });
        work(&members.collect::<heapless::Vec<_, 3>>(), job, arena)
    }
}
