//! The rules for lemmas: as few as give the treebank's own, and endings that carry over to others.

mod chain;
mod edits;

use std::collections::BTreeMap;
use std::iter::zip;

use anyhow::Result;
use sprig_core::format::Encoding;
use sprig_core::label::Case;
use sprig_core::layers::{Kind, Layers, Lexicon};
use sprig_core::scorer::compact::lemmas::{
    CASE_RULES, EDIT_RULES, FIRST_CASE, FORM_CASE_RULES, FORM_EDIT_RULES, Keys, Lemmas, MAX_EDITS,
    Tables,
};
use sprig_core::{Column, Label};

use self::chain::{Chain, Vote};
use self::edits::{Script, gives};
use super::corpus::UNKNOWN;
use super::{Corpus, Example};
use crate::Observer;
use crate::export::{LayerWriter, LexiconBuilder, Section};

/// A rule for an ending must mend so many more kinds of word than it breaks.
const LEAST_KINDS: usize = 2;

/// One kind of word in the treebank.
struct Word<'a> {
    form: &'a str,
    lemma: &'a str,
    count: usize,
    /// Whether it only repeats others without their bundles.
    is_copy: bool,
    keys: Keys,
    /// Its own script's number.
    script: usize,
}

/// The rules of a parent, which fine-tuning keeps.
struct Inherited<'a> {
    lemmas: Lemmas<'a>,
    keys: LexiconBuilder,
}

impl<'a> Inherited<'a> {
    fn read(section: &'a [u8]) -> Result<Self> {
        let mut layers = Layers::new(Column::Lemma.feature(), Encoding::Plain, section);
        let lemmas = Lemmas::open(layers)?;
        layers.take(Kind::Settings)?;
        Ok(Self { lemmas, keys: LexiconBuilder::read(&layers.take(Kind::Lexicon)?)? })
    }
}

/// Scripts, each with its number. The first changes nothing.
#[derive(Default)]
struct Scripts {
    all: Vec<Script>,
    numbers: BTreeMap<Script, usize>,
}

impl Scripts {
    fn number(&mut self, script: Script) -> usize {
        *self.numbers.entry(script).or_insert_with_key(|script| {
            self.all.push(script.clone());
            self.all.len() - 1
        })
    }
}

/// A rule's value.
#[derive(Clone, Copy)]
enum Value {
    Script(usize),
    Case(usize),
}

/// The `lemmas` section for the gold trees, on top of the parent's.
pub fn train(corpus: &Corpus, observer: &dyn Observer) -> Result<Section> {
    let inherited = corpus.parent.as_ref().and_then(|parent| parent.lemmas.as_deref());
    let inherited = inherited.map(Inherited::read).transpose()?;
    let mut scripts = Scripts::default();
    scripts.number(Script::default());
    let mut stored = |lemmas: &Lemmas, edit| {
        lemmas.edit(edit).map_or(0, |edit| scripts.number(Script::of(edit)))
    };
    let mut rules = Vec::new();
    if let Some(Inherited { lemmas, keys }) = &inherited {
        for (&key, &value) in zip(keys.keys(), lemmas.tables.values.as_chunks().0) {
            let value = u16::from_le_bytes(value);
            let case = value.checked_sub(FIRST_CASE).map(|case| Value::Case(case.into()));
            rules.push((key, case.unwrap_or_else(|| Value::Script(stored(lemmas, value)))));
        }
    }
    let known_as = |bundle| {
        let index = corpus.parent.as_ref()?.bundle_like(bundle)?;
        inherited.as_ref()?.lemmas.tables.signatures.as_chunks().0.get(index).copied()
    };
    let signature =
        |bundle| known_as(bundle).map_or_else(|| bundle.signature(), u16::from_le_bytes);
    let signatures = Vec::from_iter(corpus.bundles.all.iter().map(signature));
    let words = words(corpus, &signatures, &mut scripts);
    let start = |word: &Word| {
        let lemmas = inherited.as_ref().map(|it| &it.lemmas);
        let (edit, case) = lemmas.map_or((0, Case::Keep), |it| it.look_up(word.form, &word.keys));
        let script = lemmas.and_then(|it| it.edit(edit)).map(Script::of);
        (script.and_then(|it| scripts.numbers.get(&it).copied()).unwrap_or(0), case as usize)
    };
    let (edits, cases) = words.iter().map(start).unzip();
    // A parent's endings come from more text, so only the first rules are learned over them.
    let [edit_rules, case_rules] =
        if inherited.is_some() { [2, 1] } else { [EDIT_RULES, CASE_RULES] };
    let pieces = |word: usize, script: usize| scripts.all[script].apply(words[word].form);

    let judge = |word, script| pieces(word, script).map(|it| gives(it, words[word].lemma));
    let mut edits = Chain { given: edits, judge };
    for rule in (0..edit_rules).rev() {
        // What the parent's first rule gives still stands, whatever the second has learned.
        for (word, given) in zip(&words, &mut edits.given).filter(|_| rule == 0) {
            let keys = inherited.as_ref().map(|it| &it.keys).zip(word.keys.for_edit(0));
            if keys.is_some_and(|(keys, key)| keys.find(key).is_some()) {
                *given = start(word).0;
            }
        }
        let (votes, least) = votes(&words, rule < FORM_EDIT_RULES, |keys| keys.for_edit(rule));
        let learned = edits.learn(votes, least, |word| Some(words[word].script));
        rules.extend(learned.into_iter().map(|(key, script)| (key, Value::Script(script))));
    }
    let judge = |word: usize, case: usize| {
        Some(Label::new(pieces(word, edits.given[word])?, Case::ALL[case]) == words[word].lemma)
    };
    // Lower case serves the most words that are yet to come.
    let preferred = [Case::Lower, Case::Keep, Case::Title, Case::Upper].map(|case| case as usize);
    let wanted = |word| preferred.into_iter().find(|&case| judge(word, case) == Some(true));
    let mut cases = Chain { given: cases, judge };
    for rule in (0..case_rules).rev() {
        let (votes, least) = votes(&words, rule < FORM_CASE_RULES, |keys| keys.for_case(rule));
        let learned = cases.learn(votes, least, wanted);
        rules.extend(learned.into_iter().map(|(key, case)| (key, Value::Case(case))));
    }
    write(&rules, &scripts.all, inherited.map(|it| it.keys), &signatures, observer)
}

/// The kinds of word that have a lemma, with their scripts added to `scripts`.
///
/// Each is also there without its bundle, so that it keeps its lemma when it is given a rare one.
fn words<'a>(corpus: &'a Corpus, signatures: &[u16], scripts: &mut Scripts) -> Vec<Word<'a>> {
    // In UD, the first piece of a broken word has the lemma of the whole.
    let piece = corpus.relations.iter().position(|name| name == "goeswith");
    let mut counts = BTreeMap::<_, usize>::new();
    for Example { forms, tags, relations, bundles, lemmas, .. } in &corpus.examples {
        for (index, (form, lemma)) in zip(forms, lemmas).enumerate() {
            let is_known = (lemma != "_" || &**form == "_") && !lemma.contains(char::is_control);
            let is_piece = piece.is_some_and(|it| relations.get(index + 1) == Some(&(it as u16)));
            if !is_known || is_piece || tags[index] == UNKNOWN {
                continue;
            }
            let bundle = bundles.get(index).and_then(|&target| corpus.bundles.only(target));
            let copy = bundle.map(|_| (None, true));
            for (signature, is_copy) in
                [(bundle.map(|it| signatures[it]), false)].into_iter().chain(copy)
            {
                *counts.entry((&**form, &**lemma, tags[index], signature, is_copy)).or_default() +=
                    1;
            }
        }
    }
    let word = |((form, lemma, tag, signature, is_copy), count)| {
        let script = scripts.number(Script::between(form, lemma)?);
        Some(Word { form, lemma, count, is_copy, keys: Keys::of(form, tag, signature), script })
    };
    counts.into_iter().filter_map(word).collect()
}

/// The votes for a rule, and the least that it must gain. A rule for a form serves each use of
/// it. Any other serves new words, which are more like the rare ones, so each kind counts once.
fn votes<'a>(
    words: &'a [Word],
    is_for_form: bool,
    key: impl Fn(&Keys) -> Option<u32> + 'a,
) -> (impl Iterator<Item = Vote> + 'a, usize) {
    let vote = move |(word, Word { count, is_copy, keys, .. }): (usize, &Word)| {
        Some(Vote {
            word,
            key: key(keys)?,
            weight: if is_for_form { *count } else { usize::from(!is_copy) },
        })
    };
    (words.iter().enumerate().filter_map(vote), if is_for_form { 1 } else { LEAST_KINDS })
}

/// Of rules with one key the last wins. Past the format's limits, the most particular edits go.
fn write(
    rules: &[(u32, Value)],
    scripts: &[Script],
    inherited: Option<LexiconBuilder>,
    signatures: &[u16],
    observer: &dyn Observer,
) -> Result<Section> {
    let mut used = Scripts::default();
    used.number(Script::default());
    let number = |&(key, value): &(u32, Value)| match value {
        Value::Case(case) => Some((key, FIRST_CASE.saturating_add(case as u16))),
        Value::Script(script) => {
            let number = used.number(scripts[script].clone());
            (number < MAX_EDITS).then_some((key, number as u16))
        }
    };
    let (learned, mut rules) = (rules.len(), Vec::from_iter(rules.iter().filter_map(number)));
    rules.sort_by_key(|&(_, value)| value < FIRST_CASE);
    rules.truncate(Lexicon::MAX_KEYS);
    if rules.len() < learned {
        let lost = learned - rules.len();
        observer.warn(format_args!(
            "{lost} of {learned} rules for lemmas do not fit a model: some lemmas will be wrong"
        ));
    }
    let keys = rules.iter().map(|rule| rule.0);
    let keys = match inherited {
        Some(old) => old.with(keys.filter(|&key| old.find(key).is_none())),
        None => LexiconBuilder::new(keys),
    };
    let mut values = vec![[0; 2]; keys.keys().len()];
    for (index, value) in rules.iter().filter_map(|&(key, value)| Some((keys.find(key)?, value))) {
        values[index] = value.to_le_bytes();
    }
    let (mut edits, mut text) = (Vec::new(), String::new());
    for Script(strings) in used.all.iter().take(MAX_EDITS) {
        edits.extend((text.len() as u32).to_le_bytes());
        edits.extend(strings.iter().map(|string| string.len() as u8));
        text.extend(strings.iter().map(String::as_str));
    }
    let signatures = Vec::from_iter(signatures.iter().flat_map(|it| it.to_le_bytes()));
    let (mut layers, values) = (LayerWriter::default(), values.as_flattened());
    layers.settings(&Tables { signatures: &signatures, values, edits: &edits, text: &text })?;
    layers.lexicon(&keys)?;
    let section = layers.finish(Column::Lemma.feature()).optional();
    Ok(Section { encoding: Encoding::Plain as u8, ..section })
}
