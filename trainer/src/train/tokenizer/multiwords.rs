//! Learns the table that splits multiword tokens.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sprig_core::text::multiword::{IN_CONTEXT, MAX_FORM_BYTES, MAX_PARTS, MAX_SUFFIX_RULES, Rule};
use sprig_core::text::{Class, Spelling, class, folded, lower};

use super::surface::Token;

/// A suffix rule needs this many more word types for it than against it.
const LEAST_GAIN: isize = 3;

/// The classifier splits tokens if rules would miss more than this share of a new text's.
const MOST_MISSED: f64 = 0.001;

/// A contraction depends on its context if at least this share of its tokens has each reading.
const LEAST_READING: f64 = 0.04;

#[derive(Default)]
pub struct Table {
    /// Whether the classifier splits the tokens that have no rule.
    pub clitics: bool,
    pub words: Vec<Rule>,
    pub suffixes: Vec<Rule>,
    pub strings: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Split {
    /// The folded characters in each word but the first: none for a token that stays whole.
    Slices(Vec<u8>),
    /// The words, in lower case, of a token that does not spell them out.
    Forms(Vec<String>),
}

const WHOLE: Split = Split::Slices(Vec::new());

impl Split {
    fn of(token: &Token) -> Self {
        let plain = |text: &str| folded(text).map(lower).collect::<String>();
        let fits = |word: &String| {
            let spaced = word.chars().any(|character| class(character) == Class::Space);
            !spaced && !plain(word).is_empty() && word.to_uppercase().len() <= MAX_FORM_BYTES / 2
        };
        let words = &token.words;
        if !(2..=MAX_PARTS).contains(&words.len()) || !words.iter().all(fits) {
            WHOLE
        } else if plain(&words.concat()) == plain(&token.form) {
            Self::Slices(words[1..].iter().map(|word| folded(word).count() as u8).collect())
        } else {
            Self::Forms(words.iter().map(|word| word.to_lowercase()).collect())
        }
    }
}

/// A word type, and what the treebank mostly does with it.
struct Entry {
    spelling: Spelling,
    split: Split,
    /// How many more of its tokens are split this way than otherwise.
    margin: isize,
    count: isize,
    /// The commonest way to split it that the classifier cannot give.
    contraction: Option<Split>,
    /// Its tokens that stay whole.
    whole: isize,
}

/// With no word on `clitics`, it leaves tokens to the classifier only if rules would not do.
pub fn learn<'a>(tokens: impl Iterator<Item = &'a Token>, clitics: Option<bool>) -> Table {
    let entries = entries(tokens);
    let table = rules(&entries);
    // Types that occur once stand for those that a new text brings.
    let unseen = entries.iter().filter(|entry| entry.count == 1 && entry.whole == 0);
    let missed = unseen.filter(|it| !table.suffixes.iter().any(|rule| rule.ends(it.spelling.tail)));
    let tokens: isize = entries.iter().map(|entry| entry.count).sum();
    let missed = missed.count();
    match clitics.unwrap_or(missed >= 10 && missed as f64 > tokens as f64 * MOST_MISSED) {
        true => contractions(&entries),
        false => table,
    }
}

/// In the order of their hashes.
fn entries<'a>(tokens: impl Iterator<Item = &'a Token>) -> Vec<Entry> {
    let mut seen = BTreeMap::<u32, (Spelling, BTreeMap<Split, (isize, bool)>)>::new();
    for token in tokens {
        let spelling = Spelling::of(&token.form);
        let (_, counts) = seen.entry(spelling.hash).or_insert((spelling, BTreeMap::new()));
        counts.entry(Split::of(token)).or_insert_with(|| (0, token.cuts().is_some())).0 += 1;
    }
    let entries = seen.into_values().map(|(spelling, counts)| {
        let count: isize = counts.values().map(|it| it.0).sum();
        let whole = counts.get(&WHOLE).map_or(0, |it| it.0);
        let mut splits = Vec::from_iter(counts);
        splits.sort_by_key(|&(_, (count, _))| Reverse(count));
        let commonest = splits.iter().find(|(split, _)| *split != WHOLE);
        let contraction = commonest.filter(|(_, (_, cut))| !cut).map(|it| it.0.clone());
        let (split, (most, _)) = splits.swap_remove(0);
        Entry { spelling, split, margin: most - (count - most), count, contraction, whole }
    });
    entries.collect()
}

/// The table beside a classifier, which needs only the words that their tokens do not spell out.
fn contractions(entries: &[Entry]) -> Table {
    let mut table = Table { clitics: true, ..Table::default() };
    for entry in entries {
        let whole = entry.whole as f64 / entry.count as f64;
        if let Some(split) = entry.contraction.as_ref().filter(|_| whole <= 1.0 - LEAST_READING)
            && table.words.len() < u16::MAX.into()
            && let Some(mut rule) = table.rule(entry.spelling.hash, split)
        {
            rule.parts |= if whole >= LEAST_READING { IN_CONTEXT } else { 0 };
            table.words.push(rule);
        }
    }
    table
}

/// The table that does all the splitting itself.
fn rules(entries: &[Entry]) -> Table {
    let suffixes = suffix_rules(entries);
    let mut table = Table::default();
    for (key, split) in &suffixes {
        let rule = table.rule(*key, split);
        table.suffixes.extend(rule);
    }
    for Entry { spelling, split, margin, .. } in entries {
        let matched = table.suffixes.iter().position(|rule| rule.ends(spelling.tail));
        let by_suffix = matched.map(|index| &suffixes[index].1).filter(|by| has_host(spelling, by));
        // A treebank keeps its authors' slips, such as "company's" for a plural, and one or two
        // of those must not make a rule.
        let attested = match split {
            Split::Slices(_) => *margin >= if by_suffix.is_some() { 3 } else { 2 },
            Split::Forms(_) => true,
        };
        if attested && by_suffix.unwrap_or(&WHOLE) != split && table.words.len() < u16::MAX.into() {
            let rule = table.rule(spelling.hash, split);
            table.words.extend(rule);
        }
    }
    table
}

fn has_host(spelling: &Spelling, split: &Split) -> bool {
    matches!(split, Split::Slices(lengths) if clitic_length(lengths) < spelling.length)
}

fn clitic_length(lengths: &[u8]) -> u32 {
    lengths.iter().copied().map(u32::from).sum()
}

/// The endings of two to four characters that split most word types in one way, longest first.
fn suffix_rules(entries: &[Entry]) -> Vec<(u32, Split)> {
    let mut rules: Vec<(u32, Split)> = Vec::new();
    let mut open: Vec<_> = entries.iter().collect();
    for length in 2..=4 {
        let key = |entry: &Entry| entry.spelling.tail & u32::MAX >> (32 - 8 * length);
        let mut endings = BTreeMap::<u32, BTreeMap<&Split, isize>>::new();
        for entry in open.iter().filter(|entry| entry.spelling.length > length) {
            *endings.entry(key(entry)).or_default().entry(&entry.split).or_default() += 1;
        }
        for (key, counts) in endings {
            let total: isize = counts.values().sum();
            let found = counts.into_iter().find(|&(split, count)| {
                let inside = |lengths: &[u8]| (1..=length).contains(&clitic_length(lengths));
                matches!(split, Split::Slices(lengths) if inside(lengths))
                    && count * 4 >= total * 3
                    && count - (total - count) >= LEAST_GAIN
            });
            if let Some((split, _)) = found.filter(|_| rules.len() < MAX_SUFFIX_RULES) {
                rules.push((key, split.clone()));
            }
        }
        open.retain(|entry| rules.iter().all(|rule| rule.0 != key(entry)));
    }
    rules.reverse();
    rules
}

impl Table {
    fn word_rule(&self, hash: u32) -> Option<&Rule> {
        self.words.binary_search_by_key(&hash, Rule::key).ok().map(|index| &self.words[index])
    }

    pub fn has_rule(&self, hash: u32) -> bool {
        self.word_rule(hash).is_some()
    }

    /// Whether the token with this hash is split only where the classifier agrees.
    pub fn is_ambiguous(&self, hash: u32) -> bool {
        self.word_rule(hash).is_some_and(|rule| rule.parts & IN_CONTEXT != 0)
    }

    /// Encodes a rule, unless the strings are full.
    fn rule(&mut self, key: u32, split: &Split) -> Option<Rule> {
        let mut rule = Rule { key: key.to_le_bytes(), parts: 1, lengths: [0; MAX_PARTS - 1] };
        match split {
            Split::Slices(lengths) => {
                rule.parts += lengths.len() as u8;
                rule.lengths[..lengths.len()].copy_from_slice(lengths);
            }
            Split::Forms(forms) => {
                let mut rest = forms.first()?.chars();
                let capital = rest.next()?.to_uppercase();
                let strings = format!("{capital}{} {} ", rest.as_str(), forms.join(" "));
                u16::try_from(self.strings.len() + strings.len()).ok()?;
                rule.parts = forms.len() as u8;
                rule.lengths[1..].copy_from_slice(&(self.strings.len() as u16).to_le_bytes());
                self.strings += &strings;
            }
        }
        Some(rule)
    }
}
