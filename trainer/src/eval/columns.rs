//! UD's figures for lemmas, features and content words.

use serde::Serialize;

use super::align::Placed;
use super::{Overlap, Verdict, same_relation};
use crate::treebank::Word;

/// UD's scorer leaves out all other features.
const UNIVERSAL_FEATURES: [&str; 21] = [
    "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender",
    "Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex",
    "Tense", "VerbForm", "Voice",
];

const CONTENT_RELATIONS: &str = "acl advcl advmod amod appos ccomp compound conj csubj dep \
    discourse dislocated expl fixed flat goeswith iobj list nmod nsubj nummod obj obl orphan \
    parataxis reparandum root vocative xcomp";
const FUNCTION_RELATIONS: &str = "aux case cc clf cop det mark";

#[derive(Debug, Default, Serialize)]
pub struct ColumnScores {
    pub ufeats: Overlap,
    pub alltags: Overlap,
    pub lemmas: Overlap,
    pub clas: Overlap,
    pub mlas: Overlap,
    pub blex: Overlap,
}

fn has_relation(word: &Word, relations: &str) -> bool {
    relations.split(' ').any(|relation| same_relation(word.relation, relation))
}

fn same_features(gold: &Word, system: &Word) -> bool {
    let [gold, system] = [gold, system].map(|word| {
        let name =
            |feature: &str| UNIVERSAL_FEATURES.map(Some).contains(&feature.split('=').next());
        let mut features = Vec::from_iter(word.features.split('|').filter(|it| name(it)));
        features.sort_unstable();
        features
    });
    gold == system
}

/// The indexes of the function words under each word.
fn function_words(words: &[Placed]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); words.len()];
    for (index, Placed { word, .. }) in words.iter().enumerate() {
        if let Some(head @ 1..) = word.head.filter(|_| has_relation(word, FUNCTION_RELATIONS)) {
            children[index + head - word.id].push(index);
        }
    }
    children
}

impl ColumnScores {
    /// `partners` and `verdicts` have an entry for each gold word.
    pub(super) fn new(
        gold: &[Placed],
        system: &[Placed],
        partners: &[Option<usize>],
        verdicts: &[Option<Verdict>],
    ) -> Self {
        let all = Overlap { system: system.len(), ..Overlap::default() };
        let is_content = |word: &Word| has_relation(word, CONTENT_RELATIONS);
        let content = system.iter().filter(|placed| is_content(&placed.word)).count();
        let content = Overlap { system: content, ..Overlap::default() };
        let mut scores = Self {
            ufeats: all,
            alltags: all,
            lemmas: all,
            clas: content,
            mlas: content,
            blex: content,
        };
        let (gold_children, system_children) = (function_words(gold), function_words(system));
        let agree = |index: usize, partner: usize| {
            let (word, other) = (&gold[index].word, &system[partner].word);
            partners[index] == Some(partner)
                && same_relation(word.relation, other.relation)
                && word.upos == other.upos
                && same_features(word, other)
        };
        for (index, Placed { word, .. }) in gold.iter().enumerate() {
            let other = partners[index].map(|partner| &system[partner].word);
            let features = other.is_some_and(|other| same_features(word, other));
            let tags = other.is_some_and(|it| (it.upos, it.xpos) == (word.upos, word.xpos));
            let lemma = other.is_some_and(|other| [other.lemma, "_"].contains(&word.lemma));
            scores.ufeats.count(features);
            scores.alltags.count(tags && features);
            scores.lemmas.count(lemma);
            let Some(Verdict { head_and_relation: attached, .. }) = verdicts[index] else {
                // The gold word has no head, so its partner is neither right nor wrong.
                for overlap in [&mut scores.clas, &mut scores.mlas, &mut scores.blex] {
                    overlap.system -= usize::from(other.is_some_and(is_content));
                }
                continue;
            };
            if is_content(word) {
                let morphology = partners[index].is_some_and(|partner| {
                    let (ours, theirs) = (&gold_children[index], &system_children[partner]);
                    agree(index, partner)
                        && ours.len() == theirs.len()
                        && ours.iter().zip(theirs).all(|(&ours, &theirs)| agree(ours, theirs))
                });
                scores.clas.count(attached);
                scores.mlas.count(attached && morphology);
                scores.blex.count(attached && lemma);
            }
        }
        scores
    }
}
