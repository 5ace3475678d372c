//! Treebanks as training sees them: numbered tags and relations, and trees with one root.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use sprig_core::MAX_WORDS;
use sprig_core::decode::Decoder;
use sprig_core::model::labels::Names;
use sprig_core::model::{Encoding, Labels};

use super::compact::Parent;
use super::{Scorer, Settings};
use crate::eval::PUNCTUATION;
use crate::loss;
use crate::pack::Section;
use crate::treebank::{Sentence, TagColumn, Word};

/// Above this percentage of crossing arcs, the spanning decoder is worth a try.
const MANY_CROSSING_ARCS: f64 = 2.0;

/// The most tags, and the most relations, in a model.
const MAX_LABELS: usize = 4096;

/// Stands for a tag, head or relation that the treebank leaves blank. Only `compact` meets it.
pub const UNKNOWN: u16 = loss::UNKNOWN_HEAD;

/// A gold tree with one root. Its arcs may cross.
#[derive(Clone, Debug, Default)]
pub struct Example {
    pub forms: Vec<String>,
    pub tags: Vec<u16>,
    pub heads: Vec<u16>,
    pub relations: Vec<u16>,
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
        };
        let mut examples: Vec<_> = trees.iter().zip(&rooted).map(example).collect();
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
            notes,
        })
    }

    /// A sentence as a speech recogniser writes it: in lower case, and without the punctuation
    /// that heads nothing.
    pub fn as_spoken(&self, example: &Example) -> Example {
        let Example { forms, tags, heads, relations } = example;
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

    /// The model's section with the names of the tags and relations.
    pub fn labels_section(&self) -> Result<Section> {
        let mut uses = self.parent.as_ref().map(|parent| parent.uses.clone()).unwrap_or_default();
        uses.resize(self.relations.len(), 0);
        for example in self.examples.iter().chain(&self.silver) {
            for (&head, &relation) in example.heads.iter().zip(&example.relations) {
                if let Some(uses) = uses.get_mut(usize::from(relation)) {
                    let is_root = head == 0
                        || (head == UNKNOWN && self.relations[usize::from(relation)] == "root");
                    *uses |= if is_root { Labels::UNDER_ROOT } else { Labels::UNDER_WORD };
                }
            }
        }
        let (tags, relations) = (joined(&self.tags)?, joined(&self.relations)?);
        let labels = Labels {
            column: self.column,
            tags: Names { ends: &tags.0, text: &tags.1 },
            relations: Names { ends: &relations.0, text: &relations.1 },
            uses: &uses,
        };
        Ok(Section::new(Labels::SECTION, Encoding::Plain, postcard::to_stdvec(&labels)?))
    }
}

/// The column that the model's tags come from.
fn tag_column(trees: &[&Sentence], dev: &[Sentence], settings: &Settings) -> Result<TagColumn> {
    const UNIVERSAL: [&str; 18] = [
        "ADJ", "ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON",
        "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
    ];
    let words = || trees.iter().flat_map(|tree| tree.words());
    let has = |column| words().any(|word| word.tag(column).is_some());
    // Malt-TAB's one tag stands in both columns, and a Penn file may repeat its own.
    let is_own = |word: Word| word.upos != "_" && !UNIVERSAL.contains(&word.upos);
    let repeats_own = words().all(|word| word.upos == word.xpos) && words().any(is_own);
    let xpos = repeats_own || (!has(TagColumn::Upos) && has(TagColumn::Xpos));
    let column =
        settings.common.tags.unwrap_or(if xpos { TagColumn::Xpos } else { TagColumn::Upos });
    ensure!(
        settings.common.tags.is_none() || has(column),
        "the training data has no tags in the model's tag column: fill it, or set `tags` to the other"
    );
    if !matches!(settings.scorer, Scorer::Compact(_)) {
        let untagged =
            |sentence: &&Sentence| sentence.words().all(|word| word.tag(column).is_none());
        if let Some(sentence) = trees.iter().copied().chain(dev).find(untagged) {
            bail!(
                "this scorer reads tags, and the training or dev sentence on line {} has none: \
                 tag the file, or use the compact preset",
                sentence.line()
            );
        }
    }
    Ok(column)
}

/// Keeps the sentences that have a tree within the bound, or a `partial` one, and notes the others.
fn usable<S: std::borrow::Borrow<Sentence>>(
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
fn single_root(sentence: &Sentence, labelled: bool) -> Vec<(u16, &str)> {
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

/// The names that are `known`, and then the new ones.
fn inventory<'a>(
    what: &str,
    known: &[String],
    names: impl Iterator<Item = &'a str>,
) -> Result<Vec<String>> {
    let mut names: BTreeSet<&str> = names.collect();
    names.retain(|name| !known.iter().any(|known| known == name));
    if known.is_empty() && names.is_empty() {
        names.insert("_");
    }
    let count = known.len() + names.len();
    ensure!(
        count <= MAX_LABELS,
        "the treebank has {count} {what}, over the limit of {MAX_LABELS}: check its columns"
    );
    if let Some(name) = names.iter().find(|name| name.contains(char::is_control)) {
        bail!("{name:?} among the treebank's {what} has a control character: remove it");
    }
    Ok(known.iter().cloned().chain(names.into_iter().map(str::to_owned)).collect())
}

/// The ends and the text of [`Names`].
fn joined(names: &[String]) -> Result<(Vec<u8>, String)> {
    let (mut ends, mut text) = (Vec::new(), String::new());
    for name in names {
        text.push_str(name);
        let end =
            u16::try_from(text.len()).context("the tags' or relations' names are over 64 KiB")?;
        ends.extend(end.to_le_bytes());
    }
    Ok((ends, text))
}

fn crossing_notes(examples: &[Example], decoder: Decoder) -> Vec<String> {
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
