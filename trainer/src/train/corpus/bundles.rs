//! The optional columns that a model gets, and the bundles that their labels form with the tags.

use std::collections::BTreeMap;
use std::ops::Range;

use sprig_core::layers::Key;
use sprig_core::{Column, Columns};

use super::UNKNOWN;
use crate::treebank::{Layout, Sentence, Word};

/// The most bundles in a model. Rarer ones are left out.
const MAX_BUNDLES: usize = 8192;
/// A treebank has a column if one sentence in so many fills it in.
const LEAST_SHARE: usize = 10;

/// A tag, and a value in each column of labels. A column that is not known has none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bundle {
    pub tag: u16,
    pub values: Values,
}

/// Each column's number, and its value.
pub type Values = Vec<(usize, String)>;

impl Bundle {
    pub fn value(&self, column: Column) -> Option<&str> {
        self.values.iter().find(|value| value.0 == column as usize).map(|value| value.1.as_str())
    }

    /// Whether `other` says all that this one does.
    pub fn is_within(&self, other: &Self) -> bool {
        self.tag == other.tag && self.values.iter().all(|value| other.values.contains(value))
    }

    /// What lemma rules know it by, unless a parent's know it by another.
    pub fn signature(&self) -> u16 {
        let bytes = self.values.iter().flat_map(|value| value.1.bytes().chain([0]));
        bytes.fold(Key::new(0), |key, byte| key.with(byte.into())).finish() as u16
    }
}

/// The columns that `trees` fill in. Malt-TAB's one tag is no second column.
pub fn filled(trees: &[&Sentence]) -> Columns {
    let is_filled = |column: &Column| {
        LEAST_SHARE * trees.iter().filter(|tree| has(tree, *column)).count() >= trees.len().max(1)
    };
    Columns::ALL.iter().filter(is_filled).collect()
}

/// `_` is a value like any other, but only in a sentence that has others in that column.
fn has(tree: &Sentence, column: Column) -> bool {
    tree.layout() == Layout::Conll
        && tree.words().any(|word| word.column(column).is_some_and(|it| it != "_"))
}

/// What `tree` says of each word in those of the `columns` that have labels.
pub fn values(tree: &Sentence, columns: Columns) -> Vec<Values> {
    let columns = columns.without(Column::Lemma);
    let known = Vec::from_iter(columns.iter().filter(|&column| has(tree, column)));
    let of_word = |word: Word| {
        let values = known.iter().filter_map(|&it| Some((it as usize, word.column(it)?)));
        let values = values.filter(|it| !it.1.is_empty() && !it.1.contains(char::is_control));
        values.map(|(column, value)| (column, value.to_owned())).collect()
    };
    tree.words().filter(|_| !columns.is_empty()).map(of_word).collect()
}

/// Every bundle of a model, and for each word of a corpus those that it may have.
#[derive(Default)]
pub struct Bundles {
    /// The columns of labels.
    pub columns: Columns,
    /// Each has a value in every column. They are in the order of their tags.
    pub all: Vec<Bundle>,
    /// The sets of bundles that words may have. Most have one member.
    pub targets: Vec<Vec<u16>>,
}

impl Bundles {
    /// The bundles of a parent, and those that are `seen` on the gold words.
    pub fn new(columns: Columns, inherited: &[Bundle], seen: impl Iterator<Item = Bundle>) -> Self {
        let mut bundles = Self { columns: columns.without(Column::Lemma), ..Self::default() };
        let mut counts = BTreeMap::<Bundle, usize>::new();
        for bundle in seen {
            *counts.entry(bundle).or_default() += 1;
        }
        for mut bundle in inherited.iter().cloned() {
            bundle.values.retain(|value| bundles.columns.contains(Column::ALL[value.0]));
            counts.extend((!bundle.values.is_empty()).then_some((bundle, usize::MAX)));
        }
        let mut seen = Vec::from_iter(counts);
        seen.sort_by_key(|(bundle, count)| std::cmp::Reverse((bundle.values.len(), *count)));
        let width = bundles.columns.iter().count();
        for (bundle, _) in seen {
            // One that lacks a column joins those that have it, if it can.
            let is_new =
                bundle.values.len() == width || !bundles.all.iter().any(|it| bundle.is_within(it));
            if is_new && bundles.all.len() < MAX_BUNDLES {
                let value = |column| (column as usize, bundle.value(column).unwrap_or("_").into());
                let values = bundles.columns.iter().map(value).collect();
                bundles.all.push(Bundle { tag: bundle.tag, values });
            }
        }
        bundles.all.sort();
        bundles
    }

    /// Adds the [target](Self::targets) for what is known of a word, and gives its number or [`UNKNOWN`].
    pub fn target(&mut self, bundle: &Bundle) -> u16 {
        let members = self.of_tag(bundle.tag).filter(|&index| bundle.is_within(&self.all[index]));
        let members = Vec::from_iter(members.map(|index| index as u16));
        if members.is_empty() || self.targets.len() == usize::from(UNKNOWN) {
            return UNKNOWN;
        }
        self.targets.push(members);
        self.targets.len() as u16 - 1
    }

    /// Those that have this tag.
    pub fn of_tag(&self, tag: u16) -> Range<usize> {
        let end = self.all.partition_point(|bundle| bundle.tag <= tag);
        self.all.partition_point(|bundle| bundle.tag < tag)..end
    }

    /// The one bundle of a target, unless it has several or there is none.
    pub fn only(&self, target: u16) -> Option<usize> {
        let [member] = self.targets.get(usize::from(target))?[..] else { return None };
        Some(member.into())
    }
}
