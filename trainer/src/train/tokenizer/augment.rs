//! Restyled copies of a treebank's text, for what its own genres seldom show: long paragraphs,
//! dialogue, dashes, capitals and unknown words.

use std::collections::{BTreeSet, HashMap};

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use sprig_core::text::{Class, Kind};

use super::Lexicon;
use super::surface::{Gap, Paragraph, Token, Tokens};

/// The most tokens in a reporting clause such as "she said."
const LONGEST_REPORT: usize = 8;

pub struct Augmenter<'a> {
    lexicon: &'a Lexicon,
    paragraphs: &'a [Paragraph],
    counts: HashMap<&'a str, usize>,
    /// What follows a quotation that ends in a comma.
    reports: Vec<&'a [Token]>,
    /// Capitalized words from inside sentences, each once.
    names: Vec<&'a str>,
    /// Whether words are written with spaces between them.
    pub spaced: bool,
}

impl<'a> Augmenter<'a> {
    pub fn new(paragraphs: &'a [Paragraph], lexicon: &'a Lexicon) -> Self {
        let (mut counts, mut reports, mut spacing) = (HashMap::new(), Vec::new(), 0isize);
        let mut names = BTreeSet::new();
        for sentence in paragraphs.iter().flatten() {
            for (index, token) in sentence.iter().enumerate() {
                *counts.entry(token.form.as_str()).or_default() += 1;
                if index > 0 && is_name(token) {
                    names.insert(token.form.as_str());
                }
                spacing += if token.gap == Gap::Space { 1 } else { -1 };
                if let [quote, report @ ..] = &sentence[index + 1..]
                    && token.reads(",")
                    && token.gap == Gap::None
                    && quote.reads("\"")
                    && (3..=LONGEST_REPORT).contains(&report.len())
                    && is_closed(report)
                {
                    reports.push(report);
                }
            }
        }
        let names = names.into_iter().collect();
        Self { lexicon, paragraphs, counts, reports, names, spaced: spacing > 0 }
    }

    /// All sentences once more. Those with final punctuation get new neighbours; the others keep
    /// theirs, since headings and greetings do not occur just anywhere.
    pub fn copy(&self, random: &mut impl Rng) -> Vec<Paragraph> {
        let mut passages: Vec<Paragraph> = Vec::new();
        let mut copy = Vec::new();
        for paragraph in self.paragraphs {
            for passage in paragraph.split_inclusive(|sentence| is_closed(sentence)) {
                let closed = passage.last().is_some_and(|sentence| is_closed(sentence));
                let passage = passage.iter().map(|sentence| self.restyle(sentence, random));
                if closed { &mut passages } else { &mut copy }.push(passage.collect());
            }
        }
        passages.shuffle(random);
        for passages in passages.chunks_mut(20) {
            let mut paragraph = Vec::new();
            let mut rest = passages;
            while let Some(group) = rest.split_off_mut(..random.random_range(1..=2).min(rest.len()))
                && !group.is_empty()
            {
                let mut group: Paragraph = group.iter_mut().flat_map(std::mem::take).collect();
                if self.spaced {
                    self.enclose(&mut group, random);
                }
                paragraph.append(&mut group);
            }
            copy.push(paragraph);
        }
        copy
    }

    fn restyle(&self, sentence: &Tokens, random: &mut impl Rng) -> Tokens {
        let mut tokens = sentence.clone();
        if !self.spaced {
            return tokens;
        }
        let last = tokens.len() - 1;
        if is_closed(sentence) {
            tokens[last].gap = Gap::Space;
        }
        for (index, token) in sentence.iter().enumerate() {
            if token.form == "," && token.gap == Gap::Space && index > 0 && random.random_bool(0.03)
            {
                let gap = Gap::space_if(random.random_bool(0.3));
                tokens[index - 1].gap = gap;
                tokens[index] = Token::new("—", gap);
            } else if !token.words.is_empty() {
                if random.random_bool(0.5) {
                    respell_clitic(&mut tokens[index], random);
                }
            } else if self.counts[token.form.as_str()] <= 2 && random.random_bool(0.5) {
                tokens[index].form = respell(&token.form, random);
            }
        }
        if let Some(dash) = tokens.iter().rposition(|token| token.form == "—")
            && random.random_bool(0.1)
        {
            // An aside may be a question, and its sentence goes on.
            tokens.insert(dash, Token::new(if random.random() { "?" } else { "!" }, Gap::None));
        }
        self.insert_from_lexicon(&mut tokens, random);
        self.insert_names(&mut tokens, random);
        if sentence[last].form == "." && random.random_bool(0.01) {
            // A reference to a note, as encyclopedias print it.
            let stop = tokens.len() - 1;
            tokens[stop].gap = Gap::None;
            let number = random.random_range(1..30).to_string();
            tokens.extend(
                ["[", &number, "]"].map(|form| Token::new(form, Gap::space_if(form == "]"))),
            );
        }
        if random.random_bool(0.02) {
            let forms = tokens.iter_mut().flat_map(|it| it.words.iter_mut().chain([&mut it.form]));
            forms.for_each(|form| *form = form.to_uppercase());
        }
        tokens
    }

    fn insert_from_lexicon(&self, tokens: &mut Tokens, random: &mut impl Rng) {
        let Lexicon { before_names, before_numbers, anywhere } = self.lexicon;
        for index in (1..tokens.len()).rev() {
            let (before, after) = (&tokens[index - 1], &tokens[index]);
            if before.punctuation().is_some() {
                continue;
            }
            let name = is_name(after);
            let (list, chance) = match after.class() {
                _ if name && random.random_bool(0.8) => (before_names, 0.015),
                Class::Digit if random.random_bool(0.8) => (before_numbers, 0.05),
                Class::Lower => (anywhere, 0.001),
                _ if name || before.gap == Gap::Space || after.form == "," => (anywhere, 0.008),
                _ if after.form == "." => (anywhere, 0.005),
                _ => continue,
            };
            if random.random_bool(chance)
                && let Some(form) = list.choose(random)
            {
                // One full stop serves an abbreviation and its sentence, and goes to the latter.
                let stem = form.strip_suffix('.').filter(|_| after.form == ".");
                let gap = std::mem::replace(&mut tokens[index - 1].gap, Gap::Space);
                tokens.insert(index, Token::new(stem.unwrap_or(form), gap));
            }
        }
    }

    /// Puts initials into names, and names around full stops, so that a short capitalized word
    /// before one is taken for an abbreviation only if it is a known one or a single letter.
    fn insert_names(&self, tokens: &mut Tokens, random: &mut impl Rng) {
        for index in (1..tokens.len()).rev() {
            let before = &tokens[index - 1];
            if before.gap == Gap::Space
                && is_name(&tokens[index])
                && random.random_bool(if is_name(before) { 0.04 } else { 0.005 })
                && let Some(initial) =
                    self.names.choose(random).and_then(|name| name.chars().next())
            {
                tokens.insert(index, Token::new(&format!("{initial}."), Gap::Space));
            }
        }
        if let [.., word, stop] = &mut tokens[..]
            && stop.form == "."
            && word.punctuation().is_none()
            && random.random_bool(0.07)
            && let Some(name) = self.names.choose_multiple(random, 2).min_by_key(|name| name.len())
        {
            let gap = std::mem::replace(&mut word.gap, Gap::Space);
            tokens.insert(tokens.len() - 1, Token::new(name, gap));
        }
        if let [first, second, ..] = &mut tokens[..]
            && first.class() == Class::Upper
            && first.gap == Gap::Space
            && second.class() == Class::Lower
            && random.random_bool(0.07)
            && let Some(&name) = self.names.choose(random)
        {
            *first = Token::new(name, Gap::Space);
        }
    }

    /// Now and then puts sentences in quotes or brackets, or makes reported speech of them.
    fn enclose(&self, group: &mut Paragraph, random: &mut impl Rng) {
        let (open, close) = match random.random_range(0..100) {
            0..12 => ("\"", "\""),
            12..15 => ("'", "'"),
            15..17 => ("(", ")"),
            _ => return,
        };
        let enclosed = |token: &Token| token.reads(open) || token.reads(close);
        if group.iter().flatten().any(enclosed) {
            return;
        }
        group[0].insert(0, Token::new(open, Gap::None));
        let Some(sentence) = group.last_mut() else { return };
        let Some(stop) = sentence.last_mut() else { return };
        stop.gap = Gap::None;
        let reported = open != "(" && random.random_bool(0.4);
        let report = self.reports.choose(random).filter(|_| reported);
        if report.is_some() && stop.form == "." {
            stop.form = [",", ",", "?", "!"][random.random_range(0..4)].to_owned();
        }
        sentence.push(Token::new(close, Gap::Space));
        sentence.extend(
            report.map(|report| self.restyle(&report.to_vec(), random)).unwrap_or_default(),
        );
    }
}

/// Whether a sentence ends in a stop, with perhaps quotes and brackets after it.
pub fn is_closed(sentence: &[Token]) -> bool {
    let mut kinds = sentence.iter().rev().map(Token::punctuation);
    kinds.find(|kind| !matches!(kind, Some(Kind::Quote | Kind::Close))) == Some(Some(Kind::Stop))
}

pub fn is_name(token: &Token) -> bool {
    let form = &token.form;
    token.class() == Class::Upper
        && form.chars().count() > 2
        && form.chars().all(char::is_alphabetic)
}

/// An unknown word of the same shape and ending.
pub fn respell(form: &str, random: &mut impl Rng) -> String {
    if form.len() < 5 || !form.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return form.to_owned();
    }
    let (head, tail) = form.split_at(2);
    let letter = |byte: u8| char::from(random.random_range(b'A'..=b'Z') | byte & 0x20);
    head.bytes().map(letter).chain(tail.chars()).collect()
}

/// Gives a verb that has a clitic after a hyphen an unknown stem, and at times an unknown clitic.
fn respell_clitic(token: &mut Token, random: &mut impl Rng) {
    let spelled = token.form == token.words.join("-");
    if let (true, [host, .., clitic]) = (spelled, &mut token.words[..]) {
        *host = respell(host, random);
        if clitic.len() > 1 && random.random_bool(0.3) {
            clitic.pop();
            clitic.push(random.random_range('a'..='z'));
        }
        token.form = token.words.join("-");
    }
}
