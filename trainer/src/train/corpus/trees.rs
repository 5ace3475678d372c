//! Which trees can be learned from, and what a user should hear of them.

use anyhow::{Result, ensure};
use sprig_core::decode::Decoder;

use super::{Example, UNKNOWN};
use crate::train::loss;
use crate::treebank::Sentence;

/// Above this percentage of crossing arcs, the spanning decoder is worth a try.
pub const MANY_CROSSING_ARCS: f64 = 2.0;

/// Keeps the sentences that have a tree within the bound, or a `partial` one, and notes the others.
pub fn usable<S: std::borrow::Borrow<Sentence>>(
    mut sentences: Vec<S>,
    role: &str,
    bound: usize,
    partial: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<S>> {
    let mut skip = |cause: &str, unfit: &dyn Fn(&Sentence) -> bool| {
        let skipped: Vec<S> =
            sentences.extract_if(.., |sentence| unfit(S::borrow(sentence))).collect();
        if let Some(first) = skipped.first() {
            let (count, line) = (skipped.len(), first.borrow().line());
            notes.push(format!(
                "skipping {count} {role} sentences {cause} (the first on line {line})"
            ));
        }
    };
    skip(&format!("of more than {bound} words"), &|sentence| sentence.word_count() > bound);
    skip("with no heads", &|sentence| sentence.words().all(|word| word.head.is_none()));
    skip("with unknown heads, which only `compact` learns from", &|sentence| {
        !partial && sentence.heads().is_none()
    });
    ensure!(!sentences.is_empty(), "no {role} sentence is left: {}", notes.join("; "));
    Ok(sentences)
}

/// Each word's head and relation, with any further roots moved under the first.
pub fn single_root(sentence: &Sentence, labelled: bool) -> Vec<(u16, &str)> {
    let mut first_root: Option<(u16, &str)> = None;
    let arcs =
        sentence.words().map(|word| match (word.head.unwrap_or(UNKNOWN.into()), first_root) {
            (0, None) => {
                first_root = Some((word.id as u16, word.relation));
                (0, if labelled { word.relation } else { "root" })
            }
            (0, Some((root, relation))) => {
                (root, if labelled && word.relation != relation { word.relation } else { "dep" })
            }
            (head, _) => (head as u16, if labelled { word.relation } else { "dep" }),
        });
    arcs.collect()
}

pub fn crossing_notes(examples: &[Example], decoder: Decoder) -> Vec<String> {
    let (mut arcs, mut crossing, mut sentences) = (0, 0, 0);
    for example in examples.iter().filter(|example| !example.heads.contains(&UNKNOWN)) {
        let count = loss::crossing(&example.heads).into_iter().filter(|&crosses| crosses).count();
        (arcs, crossing, sentences) =
            (arcs + example.heads.len(), crossing + count, sentences + usize::from(count > 0));
    }
    let share = 100.0 * crossing as f64 / arcs.max(1) as f64;
    let mut notes = vec![format!("{share:.2}% of the arcs cross, in {sentences} sentences")];
    if share > MANY_CROSSING_ARCS && decoder == Decoder::Eisner {
        notes.push("Eisner's decoder cannot give these: try `--set decoder=spanning`".to_owned());
    }
    notes
}
