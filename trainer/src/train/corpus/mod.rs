//! Treebanks as training sees them: numbered tags and relations, and trees with one root.

mod bundles;
mod labels;
mod trees;

use anyhow::{Result, ensure};
use sprig_core::{Column, Columns, MAX_WORDS};

pub use self::trees::MANY_CROSSING_ARCS;

pub use self::bundles::{Bundle, Bundles};
use self::labels::{inventory, tag_column};
use self::trees::{crossing_notes, single_root, usable};
use super::compact::Parent;
use super::{Scorer, Settings};
use crate::eval::PUNCTUATION;
use crate::train::loss;
use crate::treebank::{Sentence, TagColumn};

/// Stands for a tag, head or relation that the treebank leaves blank. Only `compact` meets it.
pub const UNKNOWN: u16 = loss::UNKNOWN_HEAD;

/// A gold tree with one root. Its arcs may cross.
#[derive(Clone, Debug, Default)]
pub struct Example {
    pub forms: Vec<String>,
    pub tags: Vec<u16>,
    pub heads: Vec<u16>,
    pub relations: Vec<u16>,
    /// Each word's [target](Bundles::targets), if the model has bundles.
    pub bundles: Vec<u16>,
    /// Each word's lemma, if the model learns them from this tree.
    pub lemmas: Vec<String>,
}

/// What a run learns from, and what it is scored on.
pub struct Corpus {
    pub examples: Vec<Example>,
    /// Model-labelled trees.
    pub silver: Vec<Example>,
    /// The model that training goes on from. Its tags and relations keep their numbers.
    pub parent: Option<Parent>,
    /// The training sentences as they were read, the skipped ones too.
    pub sentences: Vec<Sentence>,
    pub dev: Vec<Sentence>,
    /// False if it was held out of model-labelled trees.
    dev_is_gold: bool,
    pub column: TagColumn,
    pub tags: Vec<String>,
    pub relations: Vec<String>,
    /// The optional columns that the model gets.
    pub columns: Columns,
    pub bundles: Bundles,
    /// What a user should know about the data.
    pub notes: Vec<String>,
}

/// A corpus before it is checked and numbered.
#[derive(Default)]
pub struct Sources {
    pub gold: Vec<Sentence>,
    /// Without gold trees, these take their place.
    pub silver: Vec<Sentence>,
    /// If absent, every tenth training sentence is held out.
    pub dev: Option<Vec<Sentence>>,
    pub parent: Option<Parent>,
}

impl Corpus {
    pub fn new(
        gold: Vec<Sentence>,
        dev: Option<Vec<Sentence>>,
        settings: &Settings,
    ) -> Result<Self> {
        Self::gather(Sources { gold, dev, ..Sources::default() }, settings)
    }

    pub fn gather(sources: Sources, settings: &Settings) -> Result<Self> {
        let Sources { gold: mut sentences, mut silver, dev, parent } = sources;
        let dev_is_gold = dev.is_some() || !sentences.is_empty();
        if sentences.is_empty() {
            std::mem::swap(&mut sentences, &mut silver);
        }
        let mut notes = Vec::new();
        let mut dev = match dev {
            Some(dev) => dev,
            None => {
                let count = sentences.len();
                ensure!(
                    count >= 10,
                    "{count} sentences are too few to hold out a tenth: give 10 or more, or --dev"
                );
                notes.push("holding out every tenth sentence as dev".to_owned());
                let mut numbers = 1..;
                sentences.extract_if(.., |_| numbers.next().is_some_and(|n| n % 10 == 0)).collect()
            }
        };
        let partial = matches!(settings.scorer, Scorer::Compact(_));
        dev = usable(dev, "dev", MAX_WORDS, partial, &mut notes)?;
        let bound = settings.common.longest_sentence;
        let mut trees = usable(sentences.iter().collect(), "training", bound, partial, &mut notes)?;
        let gold = trees.len();
        if !silver.is_empty() {
            trees.extend(usable(
                silver.iter().collect(),
                "model-labelled",
                bound,
                partial,
                &mut notes,
            )?);
        }

        let column = match &parent {
            Some(parent) => parent.column,
            None => tag_column(&trees, &dev, settings)?,
        };
        let rooted: Vec<_> =
            trees.iter().map(|tree| single_root(tree, settings.scorer.labelled())).collect();
        // Only the compact scorer can leave a word's tag or relation out of its loss.
        let is_known = |name: &&str| *name != "_" || !matches!(settings.scorer, Scorer::Compact(_));
        let words = trees.iter().flat_map(|tree| tree.words());
        let tags = Vec::from_iter(words.map(|word| word.tag(column).unwrap_or("_")));
        let tags = tags.iter().copied();
        let relations = rooted.iter().flatten().map(|&(_, relation)| relation);
        let blanks = [
            ("tag", tags.clone().filter(|name| *name == "_").count()),
            ("relation", relations.clone().filter(|name| *name == "_").count()),
        ];
        for (what, count) in blanks.into_iter().filter(|&(_, count)| count > 0) {
            let fate = if is_known(&"_") { "`_` is learned as one" } else { "they teach none" };
            notes.push(format!("{count} words have no {what}: {fate}"));
        }
        let open = rooted.iter().flatten().filter(|arc| arc.0 == UNKNOWN).count();
        if open > 0 {
            notes
                .push(format!("{open} words have no head: every tree that fits the others counts"));
        }
        let tags = inventory(
            "tags",
            parent.as_ref().map_or(&[], |parent| &parent.tags),
            tags.filter(is_known),
        )?;
        let relations = match settings.scorer.labelled() {
            true => inventory(
                "relations",
                parent.as_ref().map_or(&[], |parent| &parent.relations),
                relations.filter(is_known),
            )?,
            false => vec!["root".to_owned(), "dep".to_owned()],
        };
        let number = |names: &[String], name: &str| {
            names.iter().position(|known| known == name).map_or(UNKNOWN, |index| index as u16)
        };
        let example = |(tree, arcs): (&&Sentence, &Vec<(u16, &str)>)| Example {
            forms: tree.words().map(|word| word.form.to_owned()).collect(),
            tags: tree.words().map(|word| number(&tags, word.tag(column).unwrap_or("_"))).collect(),
            heads: arcs.iter().map(|&(head, _)| head).collect(),
            relations: arcs.iter().map(|&(_, relation)| number(&relations, relation)).collect(),
            ..Example::default()
        };
        let mut examples: Vec<_> = trees.iter().zip(&rooted).map(example).collect();
        let columns = labels::columns(&trees[..gold], column, parent.as_ref(), settings)?;
        let tagged = trees.iter().zip(&examples).take(gold).map(|(tree, it)| (*tree, &it.tags[..]));
        let mut bundles =
            Bundles::new(columns, parent.as_ref().map_or(&[], |it| &it.bundles), tagged);
        for (index, (tree, example)) in trees.iter().zip(&mut examples).enumerate() {
            if !bundles.all.is_empty() {
                example.bundles = bundles.number(tree, &example.tags);
            }
            if index < gold && columns.contains(Column::Lemma) {
                example.lemmas = tree.words().map(|word| word.lemma.to_owned()).collect();
            }
        }
        let silver = examples.split_off(gold);

        let several = trees.iter().filter(|tree| tree.root_count() > 1).count();
        if several > 0 {
            notes.push(format!(
                "{several} sentences have several roots: the first heads the others"
            ));
        }
        notes.extend(crossing_notes(&examples, settings.common.decoder));
        Ok(Self {
            examples,
            silver,
            parent,
            sentences,
            dev,
            dev_is_gold,
            column,
            tags,
            relations,
            columns,
            bundles,
            notes,
        })
    }

    /// A sentence as a speech recogniser writes it: in lower case, and without the punctuation
    /// that heads nothing.
    pub fn as_spoken(&self, example: &Example) -> Example {
        let Example { forms, tags, heads, relations, bundles, .. } = example;
        let is_spoken = |&word: &usize| {
            let is_mark = self
                .tags
                .get(usize::from(tags[word]))
                .is_some_and(|tag| PUNCTUATION.contains(&tag.as_str()));
            !is_mark || heads[word] == 0 || heads.contains(&(word as u16 + 1))
        };
        let kept: Vec<usize> = (0..forms.len()).filter(is_spoken).collect();
        let position = |head: u16| match head {
            UNKNOWN => UNKNOWN,
            _ => kept.partition_point(|&word| word < usize::from(head)) as u16,
        };
        Example {
            forms: kept.iter().map(|&word| forms[word].to_lowercase()).collect(),
            tags: kept.iter().map(|&word| tags[word]).collect(),
            heads: kept.iter().map(|&word| position(heads[word])).collect(),
            relations: kept.iter().map(|&word| relations[word]).collect(),
            bundles: kept.iter().filter_map(|&word| bundles.get(word).copied()).collect(),
            lemmas: Vec::new(),
        }
    }

    /// Whether dev shows how often a model is right. Of a partial tree, only the hard words may be known.
    pub fn dev_can_calibrate(&self) -> bool {
        const LEAST_WORDS: usize = 3000;
        self.dev_is_gold
            && self.dev.iter().all(|sentence| sentence.heads().is_some())
            && self.dev.iter().map(Sentence::word_count).sum::<usize>() >= LEAST_WORDS
    }

    /// The number of words in the examples.
    pub fn words(&self) -> usize {
        self.examples.iter().map(|example| example.forms.len()).sum()
    }
}
