//! The trees that a training sentence chooses among, as a list of factors. Every order looks the
//! same from here on: a score for each factor goes in, and marginals or a tree come out.

use anyhow::{Context, Result};
use sprig_core::arena::Arena;
use sprig_core::decode::{ArcMask, Decoder, Factor, Forest};
use sprig_core::hook::Hook;

use super::vocabulary::TableRows;
use crate::train::Corpus;
use crate::train::loss;

/// A training sentence.
pub struct Instance {
    pub rows: TableRows,
    /// A tree that the decoder can give.
    pub heads: Vec<u16>,
    pub labels: Vec<u16>,
}

impl Instance {
    /// The corpus for a network whose lexicon `find` searches.
    pub fn all(
        corpus: &Corpus,
        decoder: Decoder,
        labelled: bool,
        find: impl Fn(u32) -> Option<usize>,
    ) -> Vec<Self> {
        let examples = corpus.examples.iter().zip(TableRows::all(corpus, find));
        let instances = examples.map(|(example, rows)| {
            let mut heads = example.heads.clone();
            if decoder == Decoder::Eisner {
                loss::projectivize(&mut heads);
            }
            let labels = if labelled { example.relations.clone() } else { vec![0; heads.len()] };
            Self { rows, heads, labels }
        });
        instances.collect()
    }
}

/// The trees that one order sees of a sentence.
#[derive(Clone)]
pub enum Candidates {
    /// Order 1: all that the decoder can give.
    All(Decoder),
    /// Orders 2 and 3: the projective trees over some arcs, each a head and a dependent.
    Pruned { order: u8, arcs: Vec<[u16; 2]> },
}

pub struct Trees<'a> {
    pub factors: Vec<Factor>,
    words: usize,
    order: u8,
    search: Search<'a>,
    arena: Arena<'a>,
}

enum Search<'a> {
    Arcs(Decoder),
    Forest(Forest<'a>),
}

/// The mask that allows `arcs`.
pub fn mask<'a>(words: usize, arcs: &[[u16; 2]], memory: &'a mut Vec<u8>) -> Result<ArcMask<'a>> {
    let mut mask = ArcMask::none(words, &mut arena(memory, ArcMask::bytes(words)))?;
    arcs.iter().for_each(|&[head, dependent]| mask.set(head.into(), dependent.into(), true));
    Ok(mask)
}

/// An arena of at least `bytes`.
pub fn arena(memory: &mut Vec<u8>, bytes: usize) -> Arena<'_> {
    memory.resize(memory.len().max(bytes + sprig_core::arena::ALIGN), 0);
    Arena::new(memory)
}

/// Every arc of a sentence, head by head.
pub fn all_arcs(words: usize) -> impl Iterator<Item = Factor> {
    let words = words as u16;
    (0..=words).flat_map(move |head| {
        (1..=words).filter(move |&word| word != head).map(move |word| Factor::arc(head, word))
    })
}

/// Lays out the scores of [`all_arcs`] as the first-order decoders read them.
pub fn square(words: usize, scores: &[f32]) -> Vec<f32> {
    let mut square = vec![0.0; (words + 1) * (words + 1)];
    all_arcs(words).zip(scores).for_each(|(arc, &score)| square[cell(words, arc)] = score);
    square
}

fn cell(words: usize, arc: Factor) -> usize {
    usize::from(arc.head) * (words + 1) + usize::from(arc.dependent)
}

/// The factor of each word of a tree.
pub fn factors_of(heads: &[u16], order: u8) -> Vec<Factor> {
    (1..=heads.len() as u16).map(|word| Factor::in_tree(heads, word, order)).collect()
}

const DIVERGED: &str = "the scores are no longer numbers: lower the rate";

impl<'a> Trees<'a> {
    pub fn new(words: usize, candidates: &Candidates, memory: &'a mut Vec<u8>) -> Result<Self> {
        match *candidates {
            Candidates::All(decoder) => {
                let arena = arena(memory, decoder.scratch_bytes::<f32>(words));
                let factors = all_arcs(words).collect();
                Ok(Self { factors, words, order: 1, search: Search::Arcs(decoder), arena })
            }
            Candidates::Pruned { order, ref arcs } => {
                let mut bits = Vec::new();
                let mask = mask(words, arcs, &mut bits)?;
                let mut arena = arena(memory, Forest::bytes_for_marginals::<f32>(order, &mask));
                let forest = Forest::new(order, &mask, &mut arena, &mut Hook::default())?;
                let factors = forest.factors().collect();
                Ok(Self { factors, words, order, search: Search::Forest(forest), arena })
            }
        }
    }

    /// The index of each word's factor in `heads`, which must be one of the trees.
    pub fn find(&self, heads: &[u16]) -> Vec<usize> {
        let wanted = factors_of(heads, self.order);
        let mut found = vec![usize::MAX; heads.len()];
        for (index, factor) in self.factors.iter().enumerate() {
            let word = usize::from(factor.dependent) - 1;
            if wanted[word] == *factor {
                found[word] = index;
            }
        }
        found
    }

    /// Sets each factor's marginal, and returns the log-partition.
    pub fn marginals(&mut self, scores: &[f32], marginals: &mut [f32]) -> Result<f64> {
        match &self.search {
            Search::Arcs(decoder) => {
                let square = square(self.words, scores);
                let (partition, arcs) =
                    loss::marginals(*decoder, &square, self.words).context(DIVERGED)?;
                for (marginal, &arc) in marginals.iter_mut().zip(&self.factors) {
                    *marginal = arcs[cell(self.words, arc)] as f32;
                }
                Ok(partition)
            }
            Search::Forest(forest) => {
                let (score, arena) = (|index| scores[index], self.arena.scope());
                let store = |index, marginal| marginals[index] = marginal;
                let partition = forest.marginals(score, store, arena, &mut Hook::default());
                Ok(partition.ok().context(DIVERGED)?.into())
            }
        }
    }

    /// The heads of the best tree.
    pub fn best(&mut self, scores: &[f32]) -> Result<Vec<u16>> {
        let (mut heads, hook, arena) =
            (vec![0; self.words], &mut Hook::default(), self.arena.scope());
        let score = match &self.search {
            Search::Arcs(decoder) => {
                let mut square = square(self.words, scores);
                decoder.best(&mut square, self.words, None, arena, &mut heads, hook)
            }
            Search::Forest(forest) => {
                forest.best(|index, _| Ok(scores[index]), arena, &mut heads, hook)
            }
        };
        score.ok().context(DIVERGED)?;
        Ok(heads)
    }
}
