//! From a sentence to its tree: first-order scores, pruning, higher orders, labels.

use core::iter::{once, zip};

use super::encoding::Encoding;
use super::network::Network;
use super::scores::{self, LabelScores, Member};
use super::{Combiner, Ensemble, ORDER_SECTIONS, SECTION, Shape};
use crate::arena::{Arena, bytes};
use crate::decode::{self, ArcMask, Decoder, Factor, Forest, Pruning, Score};
use crate::hook::Hook;
use crate::layers::{self, Arithmetic, Layer, Layers};
use crate::model::Labels;
use crate::model::container::Container;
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

    fn decoder(&self) -> Decoder {
        if self.ensemble.spanning { Decoder::Spanning } else { Decoder::Eisner }
    }

    fn network(&self, index: usize, names: &Labels) -> Result<Option<Network<'a>>, ParseError> {
        let read = |(shape, section): (Shape, _)| Network::read(section, shape.order, names);
        self.sections[index].map(read).transpose().map_err(|_| ParseError::InvalidModel)
    }

    pub fn scratch_bytes<A: Arithmetic>(&self, words: usize) -> usize {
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
    pub(super) fn pruning_bytes<A: Arithmetic>(&self, words: usize) -> usize {
        self.first_order_bytes::<A>(words, decode::prune_bytes::<A::Score>(words))
    }

    /// The bytes to score all arcs, and then to run a decoder that needs `decoding`.
    fn first_order_bytes<A: Arithmetic>(&self, words: usize, decoding: usize) -> usize {
        self.shapes().next().map_or(0, |shape| {
            let scoring = scores::scratch_bytes::<A>(once(shape));
            let arcs = bytes::<A::Score>((words + 1) * (words + 1)) + scoring.max(decoding);
            Encoding::<A>::bytes(shape, words)
                + arcs.max(Encoding::<A>::scratch_bytes(shape, words))
        })
    }

    fn member_bytes<A: Arithmetic>(&self) -> usize {
        scores::scratch_bytes::<A>(
            self.shapes().filter(|shape| self.ensemble.scores_with(shape.order)),
        )
    }

    pub fn parse<A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let (words, names) = (job.heads.len(), job.labels);
        let network = self.network(0, names)?.ok_or(ParseError::InvalidModel)?;
        let mut arena = arena.scope();
        let first = Encoding::new(math, &network, job, &mut arena)?;
        if self.ensemble.order == 1 {
            let mut scratch = arena.scope();
            let best = |scores: &[A::Score], head| best_score(scores, names, head);
            let arcs = score_arcs(math, &first, best, job.hook, &mut scratch)?;
            self.decoder().best(arcs, words, job.mask, scratch, job.heads, job.hook)?;
            return choose_relations(math, &[alone(&first)], 1, job, arena);
        }
        let mut mask = ArcMask::all(words, &mut arena)?;
        if let Some(given) = job.mask {
            every_arc(words)
                .for_each(|(head, word)| mask.set(head, word, given.allows(head, word)));
        }
        prune(math, &first, self.ensemble.pruning, &mut mask, job.hook, arena.scope())?;
        self.parse_pruned(math, &first, &mask, job, arena)
    }

    /// Narrows `mask` as the first order would under `pruning`.
    pub(super) fn prune<A: Arithmetic>(
        &self,
        math: A,
        pruning: Pruning,
        mask: &mut ArcMask,
        job: &mut Job,
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let network = self.network(0, job.labels)?.ok_or(ParseError::InvalidModel)?;
        let mut arena = arena.scope();
        let first = Encoding::new(math, &network, job, &mut arena)?;
        prune(math, &first, pruning, mask, job.hook, arena)
    }

    /// Sets a row of `scores` to what the ensemble gives each label of each factor.
    #[cfg(feature = "float")]
    pub(super) fn score_factors<A: Arithmetic>(
        &self,
        math: A,
        factors: &[Factor],
        scores: &mut [A::Score],
        job: &mut Job,
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        scores.fill(A::Score::ZERO);
        for (index, combiner) in self.combiners.iter().enumerate() {
            let network = self.network(index, job.labels)?;
            let Some(network) = network.filter(|it| self.ensemble.scores_with(it.shape.order))
            else {
                continue;
            };
            let mut arena = arena.scope();
            let encoding = Encoding::new(math, &network, job, &mut arena)?;
            let member = [Member { encoding: &encoding, combiner: combiner.as_ref() }];
            let mut arena = arena.scope();
            let mut shares = LabelScores::new(math, &member, factors.iter().copied(), &mut arena)?;
            for row in scores.chunks_mut(network.shape.labels.into()).take(factors.len()) {
                zip(row, shares.next(job.hook)?).for_each(|(sum, &share)| *sum = sum.plus(share));
            }
        }
        Ok(())
    }

    /// Kept out of line, so that a first-order parse does not pay for its stack.
    #[inline(never)]
    fn parse_pruned<A: Arithmetic>(
        &self,
        math: A,
        first: &Encoding<A>,
        mask: &ArcMask,
        job: &mut Job,
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let (order, names) = (self.ensemble.order, job.labels);
        let (second, third) = (self.network(1, names)?, self.network(2, names)?);
        let mut arena = arena.scope();
        let mut encode = |network| Encoding::new(math, network, job, &mut arena);
        let second = second.as_ref().map(&mut encode).transpose()?;
        let third = third.as_ref().map(&mut encode).transpose()?;
        let encodings = [Some(first), second.as_ref(), third.as_ref()];
        let members = zip(encodings, &self.combiners).filter_map(|(encoding, combiner)| {
            let encoding = encoding.filter(|e| self.ensemble.scores_with(e.network.shape.order))?;
            Some(Member { encoding, combiner: combiner.as_ref() })
        });
        let members: heapless::Vec<_, 3> = members.collect();

        let chart = Forest::bytes_for_best::<A::Score>(order, mask);
        let (needed, found) = (chart.saturating_add(self.member_bytes::<A>()), arena.free());
        if needed > found {
            return Err(ParseError::WorkspaceTooSmall { needed, found });
        }
        let mut scratch = arena.scope();
        let forest = Forest::new(order, mask, &mut scratch, job.hook)?;
        let mut scratch = scratch.scope();
        let mut scores = LabelScores::new(math, &members, forest.factors(), &mut scratch)?;
        let mut heads = forest.factors().map(|factor| factor.head.into());
        let score = |_, hook: &mut Hook| {
            Ok(best_score(scores.next(hook)?, names, heads.next().unwrap_or(0)))
        };
        forest.best(score, scratch, job.heads, job.hook)?;
        drop((scores, heads));
        choose_relations(math, &members, order, job, arena)
    }
}

fn alone<'a, A: Arithmetic>(encoding: &'a Encoding<'a, A>) -> Member<'a, A> {
    Member { encoding, combiner: None }
}

/// Each head and dependent.
fn every_arc(words: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    let from =
        move |head| (1..words + 1).filter(move |&word| word != head).map(move |word| (head, word));
    (0..words + 1).flat_map(from)
}

/// Every arc's first-order score, which `reduce` makes of its labels' scores and its head.
fn score_arcs<'a, A: Arithmetic>(
    math: A,
    first: &Encoding<A>,
    reduce: impl Fn(&[A::Score], usize) -> A::Score,
    hook: &mut Hook,
    arena: &mut Arena<'a>,
) -> Result<&'a mut [A::Score], ParseError> {
    let words = first.words;
    let arcs = arena.take((words + 1) * (words + 1))?;
    let factors = every_arc(words).map(|(head, word)| Factor::arc(head as u16, word as u16));
    let mut scores = LabelScores::new(math, &[alone(first)], factors, &mut arena.scope())?;
    for (head, word) in every_arc(words) {
        arcs[head * (words + 1) + word] = reduce(scores.next(hook)?, head);
    }
    Ok(arcs)
}

fn prune<A: Arithmetic>(
    math: A,
    first: &Encoding<A>,
    pruning: Pruning,
    mask: &mut ArcMask,
    hook: &mut Hook,
    mut arena: Arena,
) -> Result<(), ParseError> {
    let over_labels = |scores: &[A::Score], _| A::Score::log_sum_exp(scores.iter().copied());
    let arcs = score_arcs(math, first, over_labels, hook, &mut arena)?;
    decode::prune(arcs, first.words, pruning, mask, arena, hook)
}

/// The best relation for an arc from `head`. Without labels it is the first that may stand there.
fn best_relation<S: Score>(scores: &[S], names: &Labels, head: usize) -> usize {
    let allowed = |relation| names.allows(relation, head);
    match scores {
        [_] => (0..names.relations.count()).position(allowed).unwrap_or(0),
        _ => layers::best(scores, allowed),
    }
}

fn best_score<S: Score>(scores: &[S], names: &Labels, head: usize) -> S {
    scores[best_relation(scores, names, head).min(scores.len() - 1)]
}

/// Scores the chosen tree's factors again, this time keeping their labels.
fn choose_relations<A: Arithmetic>(
    math: A,
    members: &[Member<A>],
    order: u8,
    job: &mut Job,
    mut arena: Arena,
) -> Result<(), ParseError> {
    let heads = &*job.heads;
    let factors = (1..heads.len() as u16 + 1).map(|word| Factor::in_tree(heads, word, order));
    let mut scores = LabelScores::new(math, members, factors, &mut arena.scope())?;
    for (relation, &head) in zip(&mut *job.relations, heads) {
        *relation = best_relation(scores.next(job.hook)?, job.labels, head.into()) as u16;
    }
    Ok(())
}
