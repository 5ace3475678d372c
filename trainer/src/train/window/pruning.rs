//! Prunes sentences with the first-order network (section 4.2), as the core does when it parses.

use std::fmt;
use std::num::NonZeroU16;

use anyhow::Result;
use rayon::prelude::*;
use sprig_core::decode::{ArcMask, Forest, Pruning, prune, prune_bytes};
use sprig_core::hook::Hook;
use sprig_core::scorer::window::Ensemble;

use super::criterion::log_sum_exp;
use super::network::Network;
use super::pass::Pass;
use super::section;
use super::trees::{self, Candidates, Instance, all_arcs};
use super::vocabulary::TableRows;
use crate::export::Section;
use crate::train::Run;

/// The most bytes in a training sentence's charts, which bounds its factors to about two million.
/// A sentence past this keeps fewer heads for each word.
const CHART_LIMIT: usize = if cfg!(test) { 1 << 20 } else { 32 << 20 };

/// The cap that a report shows beside the model's own: one that suits a device.
const DEVICE_CAP: Option<NonZeroU16> = NonZeroU16::new(6);

/// The trees that the ensemble's highest order trains on, for each of the corpus's `instances`.
pub fn candidates(
    pruner: &Section,
    run: &Run,
    instances: &[Instance],
    ensemble: &Ensemble,
) -> Result<Vec<Candidates>> {
    let (corpus, (network, lexicon)) = (run.corpus, section::read(pruner)?);
    let rows = TableRows::all(corpus, |key| lexicon.find(key));
    let prune = |pass: &mut Pass, (rows, gold)| {
        ArcScores::new(&network, rows, pass).candidates(gold, ensemble.order, ensemble.pruning)
    };
    let (candidates, tightened): (Vec<_>, Vec<bool>) =
        rows.par_iter().zip(instances).map_init(Pass::default, prune).collect::<Result<_>>()?;
    let count = tightened.into_iter().filter(|&tightened| tightened).count();
    if count > 0 {
        run.note(format_args!(
            "order {}: {count} long sentences train with fewer heads a word",
            ensemble.order
        ));
    }
    Ok(candidates)
}

/// Notes what pruning leaves of the dev sentences that have one root.
pub fn report(pruner: &Section, run: &Run, threshold: f64, ensemble: &Ensemble) -> Result<()> {
    let (corpus, (network, lexicon)) = (run.corpus, section::read(pruner)?);
    let mut caps = vec![(ensemble.pruning.cap, Survival::default())];
    caps.extend(ensemble.pruning.cap.is_none().then(|| (DEVICE_CAP, Survival::default())));
    let mut pass = Pass::default();
    for sentence in corpus.dev.iter().filter(|sentence| sentence.root_count() == 1) {
        let number = |tag| corpus.tags.iter().position(|known| known == tag);
        let words = sentence
            .words()
            .map(|word| (word.form, number(word.tag(corpus.column).unwrap_or("_"))));
        let scores =
            ArcScores::new(&network, &TableRows::new(words, |key| lexicon.find(key)), &mut pass);
        let gold: Vec<u16> = sentence.words().map(|word| word.head.unwrap_or(0) as u16).collect();
        for (cap, survival) in &mut caps {
            survival.count(&scores.survivors(Pruning { cap: *cap, ..ensemble.pruning })?, &gold);
        }
    }
    for (cap, survival) in caps.iter().filter(|(_, survival)| survival.gold > 0) {
        let cap = cap.map_or("none".to_owned(), |cap| cap.to_string());
        run.note(format_args!(
            "order {}: pruning dev at threshold {threshold}, cap {cap}: {survival}",
            ensemble.order
        ));
    }
    Ok(())
}

/// A sentence's first-order scores, summed over labels, from which any pruning follows.
struct ArcScores {
    words: usize,
    square: Vec<f32>,
}

impl ArcScores {
    fn new(network: &Network, rows: &TableRows, pass: &mut Pass) -> Self {
        let words = rows.words.len();
        let (arcs, mut scores) = (all_arcs(words).collect::<Vec<_>>(), Vec::new());
        pass.start_batch(network, &[rows]);
        pass.start_sentence(network, 0);
        pass.score(network, &arcs, &mut scores);
        Self { words, square: trees::square(words, &log_sum_exp(&mut scores, network.labels()).0) }
    }

    /// The surviving arcs, each a head and a dependent.
    fn survivors(&self, pruning: Pruning) -> Result<Vec<[u16; 2]>> {
        let (words, mut memory) = (self.words, Vec::new());
        let mut arena =
            trees::arena(&mut memory, ArcMask::bytes(words) + prune_bytes::<f32>(words));
        let mut mask = ArcMask::all(words, &mut arena)?;
        prune(&mut self.square.clone(), words, pruning, &mut mask, arena, &mut Hook::default())?;
        let kept = all_arcs(words).filter(|arc| mask.allows(arc.head.into(), arc.dependent.into()));
        Ok(kept.map(|arc| [arc.head, arc.dependent]).collect())
    }

    /// The trees to train `order` on, which always hold the gold one, and whether the sentence
    /// needed a tighter cap than that of `pruning`.
    fn candidates(
        &self,
        gold: &Instance,
        order: u8,
        pruning: Pruning,
    ) -> Result<(Candidates, bool)> {
        let mut tightened = pruning;
        loop {
            let mut arcs = self.survivors(tightened)?;
            arcs.extend(gold.heads.iter().zip(1..).map(|(&head, word)| [head, word]));
            let mut bits = Vec::new();
            let mask = trees::mask(self.words, &arcs, &mut bits)?;
            let heads = tightened.cap.map_or(u16::MAX, NonZeroU16::get).min(self.words as u16);
            if heads == 1 || Forest::bytes_for_marginals::<f32>(order, &mask) <= CHART_LIMIT {
                return Ok((Candidates::Pruned { order, arcs }, tightened != pruning));
            }
            tightened.cap = NonZeroU16::new(heads / 2);
        }
    }
}

/// What one pruning leaves of some sentences.
#[derive(Default)]
struct Survival {
    words: usize,
    arcs: usize,
    /// The gold arcs that projectivizing keeps, and those of them that survive.
    gold: usize,
    gold_kept: usize,
}

impl Survival {
    fn count(&mut self, survivors: &[[u16; 2]], gold: &[u16]) {
        let mut projective = gold.to_vec();
        crate::train::loss::projectivize(&mut projective);
        let holds = |word: usize| projective[word] == gold[word];
        self.words += gold.len();
        self.arcs += survivors.len();
        self.gold += (0..gold.len()).filter(|&word| holds(word)).count();
        let words = survivors.iter().map(|&[head, dependent]| (head, usize::from(dependent) - 1));
        self.gold_kept += words.filter(|&(head, word)| gold[word] == head && holds(word)).count();
    }
}

impl fmt::Display for Survival {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heads = self.arcs as f64 / self.words as f64;
        let percent = 100.0 * self.gold_kept as f64 / self.gold as f64;
        write!(f, "{heads:.2} heads a word, {percent:.2}% of projective gold arcs")
    }
}
