//! Learns the table that splits multiword tokens.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sprig_core::text::multiword::{MAX_FORM_BYTES, MAX_PARTS, MAX_SUFFIX_RULES, Rule};
use sprig_core::text::{Class, Spelling, class, folded, lower};

use super::surface::Token;

/// A suffix rule needs this many more word types for it than against it.
const LEAST_GAIN: isize = 3;

#[derive(Default)]
pub struct Table {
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
}

pub fn learn<'a>(tokens: impl Iterator<Item = &'a Token>) -> Table {
    let mut seen = BTreeMap::<u32, (Spelling, BTreeMap<Split, isize>)>::new();
    for token in tokens {
        let spelling = Spelling::of(&token.form);
        let (_, counts) = seen.entry(spelling.hash).or_insert((spelling, BTreeMap::new()));
        *counts.entry(Split::of(token)).or_default() += 1;
    }
    let entries = seen.into_values().map(|(spelling, counts)| {
        let total: isize = counts.values().sum();
        let commonest = counts.into_iter().min_by_key(|&(_, count)| Reverse(count));
        let (split, count) = commonest.unwrap_or((WHOLE, 0));
        Entry { spelling, split, margin: count - (total - count) }
    });
    let entries: Vec<_> = entries.collect();

    let suffixes = suffix_rules(&entries);
    let mut table = Table::default();
    for (key, split) in &suffixes {
        let rule = table.rule(*key, split);
        table.suffixes.extend(rule);
    }
    for Entry { spelling, split, margin } in &entries {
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
