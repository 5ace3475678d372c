//! Sentences as the interpreter sees them, and what they show beside their labels.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use sprig_commands::learned::features::{self, Seen, seen};
use sprig_commands::learned::{Sentence, Token};
use sprig_commands::table::{Role, Table};
use sprig_commands::{Entry, Interpreter, List, Lists, Study};
use sprig_core::Model;

use super::expand::{self, Filling};
use super::meanings::Vocabulary;
use super::samples::{Draft, Source};
use super::schema::Schema;
use super::speech::Speech;
use crate::commands::encode::folded;
use crate::commands::rasa::Examples;
use crate::files::excerpt;
use crate::observer::{Observer, Progress};

/// Of an example.
const MAX_WORDS: usize = 100;
/// What a known value takes in a file.
const VALUE_BYTES: usize = 7;

pub struct Sample {
    pub class: usize,
    pub source: Source,
    pub family: usize,
    text: Vec<u8>,
    pub tokens: Vec<Token>,
}

impl Sample {
    pub fn sentence(&self) -> Sentence<'_> {
        Sentence { text: &self.text, tokens: &self.tokens }
    }
}

#[derive(Default)]
pub struct Corpus {
    pub samples: Vec<Sample>,
    /// The keys of [`seen`].
    pub seen: BTreeSet<u32>,
    /// For each intent, its imperatives less its other sentences.
    pub imperatives: Vec<i64>,
    /// For a phrase and a slot's name, how often the one fills the other.
    pub values: BTreeMap<(u32, u32), u32>,
}

impl Corpus {
    /// `table` is the schema's, with learned models that have no weights yet.
    pub fn read(
        schema: &Schema,
        (table, parser): (Table, Option<&Model>),
        drafts: Vec<Draft>,
        speech: &Speech,
        warnings: &mut Vec<String>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut workspace = vec![0; Interpreter::workspace_size_of_parts(table, parser, MAX_WORDS)];
        let mut interpreter = Interpreter::of_parts(table, parser, &mut workspace, MAX_WORDS)?;
        let mut corpus = Self { imperatives: vec![0; schema.intents.len()], ..Self::default() };
        let progress = Progress::new(observer, "examples", Some(drafts.len() as u64));
        for Draft { class, source, family, text, slots, is_listed } in drafts {
            progress.inc(1)?;
            let intent = schema.intent_of(class);
            let slot = |index: usize| intent.map(|intent| schema.intents[intent].slots[index]);
            let given = Vec::from_iter(slots.iter().filter_map(|(index, bytes)| {
                let slot = slot(*index).filter(|it| is_listed && !it.is_open)?;
                let list = table.text(table.slot(slot.nodes[0]).list);
                (expand::filling(table, slot.nodes[0]) == Filling::Given)
                    .then(|| (list, [Entry::new(&text[bytes.clone()])]))
            }));
            let lists =
                Vec::from_iter(given.iter().map(|(name, entries)| List::new(name, entries)));
            let (mut sample, mut shown, mut form) = (None, Vec::new(), (0, false));
            let study = Study {
                intent: intent.map(|it| it as u32),
                slots: &slots,
                show: &mut |key| shown.push(key),
                read: &mut |Sentence { text, tokens }, opening, is_imperative| {
                    let (source, text, tokens) = (source.clone(), text.to_vec(), tokens.to_vec());
                    sample = Some(Sample { class, source, family, text, tokens })
                        .filter(|it| !it.tokens.is_empty());
                    form = (opening, is_imperative);
                },
            };
            let result = interpreter.study(&text, &Lists::new(&lists), study);
            let sample = match (sample, &source) {
                (Some(sample), _) => sample,
                (None, Source::Example(place)) if result.is_ok() => {
                    bail!("{place}: the example has no words")
                }
                (None, Source::Example(place)) => bail!(
                    "{place}: the example is over the limit of {MAX_WORDS} words or {} bytes",
                    16 * MAX_WORDS
                ),
                (None, _) => continue,
            };
            if let Source::Example(place) = &source {
                for (index, words) in sample.sentence().slots() {
                    let (first, rest) =
                        (&sample.tokens[words.start], &sample.tokens[words.start + 1..words.end]);
                    let is_matched =
                        rest.iter().fold(first.begins, |set, it| set & it.continues) >> index & 1
                            != 0;
                    if let Some(slot) = slot(index).filter(|it| !it.is_open && !is_matched) {
                        let name = excerpt(schema.name(&slot));
                        warnings.push(format!("{place}: the list of {name} lacks this value, which will be asked about: mark only the value, or add it"));
                    }
                }
            }
            if let Some(intent) = intent.filter(|_| source.is_genuine()) {
                corpus.seen.extend(shown);
                corpus.note(schema, intent, &sample, form, &speech.questions);
            }
            corpus.samples.push(sample);
        }
        corpus.note_repetitions(schema, warnings);
        corpus.note_reversals(schema, speech);
        Ok(corpus)
    }

    fn note(
        &mut self,
        schema: &Schema,
        intent: usize,
        sample: &Sample,
        (opening, is_imperative): (usize, bool),
        questions: &[String],
    ) {
        let (sentence, first) = (sample.sentence(), &sample.tokens[opening]);
        let is_question = questions.iter().any(|it| it.as_bytes() == sentence.letters(first));
        self.imperatives[intent] += if is_imperative && !is_question { 1 } else { -1 };
        let mut small = [Role::Determiner, Role::Preposition]
            .into_iter()
            .flat_map(|it| schema.table.phrases(it));
        if first.label == 0
            && (is_imperative || is_question)
            && !small.any(|it| it == sentence.letters(first))
        {
            self.seen.insert(seen(Seen::Opening, 0, first.form, 0));
        }
        if !schema.intents[intent].templates.is_empty() {
            let own = sample.tokens.iter().filter(|it| it.label == 0);
            self.seen.extend(own.map(|it| seen(Seen::Word, intent as u32, it.form, 0)));
        }
        for (slot, words) in
            sentence.slots().filter(|_| matches!(sample.source, Source::Example(_)))
        {
            let phrase = features::phrase(sample.tokens[words].iter().map(|it| it.form));
            let name = schema.table.slot(schema.intents[intent].slots[slot].nodes[0]).name;
            *self.values.entry((phrase, name)).or_default() += 1;
        }
    }

    /// Finds the slots that often have two values in one sentence.
    fn note_repetitions(&mut self, schema: &Schema, warnings: &mut Vec<String>) {
        let mut counts = BTreeMap::<_, (usize, Vec<_>)>::new();
        for sample in &self.samples {
            let (Source::Example(place), Some(intent)) =
                (&sample.source, schema.intent_of(sample.class))
            else {
                continue;
            };
            let slots = Vec::from_iter(sample.sentence().slots().map(|it| it.0));
            for slot in BTreeSet::from_iter(&slots) {
                let (all, repeated) = counts.entry((intent, *slot)).or_default();
                *all += 1;
                repeated
                    .extend((slots.iter().filter(|&it| it == slot).count() > 1).then_some(place));
            }
        }
        for ((intent, slot), (_, repeated)) in
            counts.into_iter().filter(|(_, it)| 20 * it.1.len() >= it.0)
        {
            self.seen.insert(seen(Seen::Repetition, intent as u32, slot as u32, 0));
            let (place, name) =
                (repeated[0], excerpt(schema.name(&schema.intents[intent].slots[slot])));
            warnings.push(format!("{place}: a command has one value for {name}, so two are asked about or become two commands: give each a role"));
        }
    }

    /// Finds the words that may turn an order round, and the intents whose own words they are.
    fn note_reversals(&mut self, schema: &Schema, speech: &Speech) {
        let genuine = self.samples.iter().filter(|it| it.source.is_genuine());
        let words = genuine.flat_map(|sample| {
            sample.tokens.iter().filter(|it| it.label == 0).map(move |token| (sample, token))
        });
        let mut reversals =
            BTreeSet::from_iter(speech.reversals.iter().map(|it| features::hash(it.bytes())));
        for (sample, token) in words.clone() {
            if self.seen.contains(&seen(Seen::Opening, 0, token.form, 0)) {
                let sentence = sample.sentence();
                reversals.extend(speech.reversing_prefixes.iter().map(|prefix| {
                    features::hash(prefix.bytes().chain(sentence.letters(token).iter().copied()))
                }));
            }
        }
        for (sample, token) in words.filter(|it| reversals.contains(&it.1.form)) {
            let intent = schema.intent_of(sample.class);
            self.seen.extend(intent.map(|it| seen(Seen::Word, it as u32, token.form, 0)));
        }
        self.seen.extend(reversals.into_iter().map(|it| seen(Seen::Reversal, 0, it, 0)));
    }

    /// Adds the lookup tables to the known values, keeps those that fit, and marks them all. It
    /// gives the count of a lookup's phrases that were left out.
    pub fn mark_values(&mut self, schema: &Schema, examples: &Examples, bytes: usize) -> usize {
        let table = schema.table;
        let mut listed = BTreeSet::new();
        for slot in schema.nodes.slots.values().map(|it| table.slot(it.list)) {
            for phrase in examples.lookups.get(table.text(slot.list)).into_iter().flatten() {
                let phrase = folded(phrase);
                let words = phrase.split(|&it| it == b' ').map(|word| {
                    let soft = |it: &&u8| **it != b'\'' && sprig_commands::text::is_soft(**it);
                    &word[..word.len() - word.iter().rev().take_while(soft).count()]
                });
                let hashes =
                    words.filter(|it| !it.is_empty()).map(|it| features::hash(it.iter().copied()));
                listed.insert((features::phrase(hashes), slot.name));
            }
        }
        listed.iter().for_each(|&key| *self.values.entry(key).or_default() += 2);
        let mut ranked = Vec::from_iter(std::mem::take(&mut self.values));
        ranked.sort_by_key(|it| std::cmp::Reverse(it.1));
        self.values = ranked.into_iter().take(bytes / VALUE_BYTES).collect();
        for sample in &mut self.samples {
            let Some(intent) = schema.intent_of(sample.class) else { continue };
            let names = Vec::from_iter(
                schema.intents[intent].slots.iter().map(|it| table.slot(it.nodes[0]).name),
            );
            Token::phrases(&mut sample.tokens, &mut |phrase, run| {
                for (&(_, name), &count) in self.values.range((phrase, 0)..=(phrase, u32::MAX)) {
                    for slot in (0..names.len()).filter(|&slot| names[slot] == name) {
                        // A value that only this example has stands for one that was never seen.
                        if count > u32::from(run[0].slot() == Some(slot)) {
                            Token::mark(run, slot);
                        }
                    }
                }
            });
        }
        listed.iter().filter(|it| !self.values.contains_key(it)).count()
    }

    pub fn look_up(&mut self, vocabulary: &Vocabulary) {
        self.samples.iter_mut().flat_map(|it| &mut it.tokens).for_each(|it| vocabulary.look_up(it));
    }
}
