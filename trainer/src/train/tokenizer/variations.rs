//! A treebank's sentences, each changed in one place to show what the treebank hardly does: code,
//! markup, unknown abbreviations, reported speech and loose punctuation.

use std::collections::{BTreeMap, BTreeSet};

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use sprig_core::text::{Class, Kind, class};

use super::augment::{is_closed, is_name, respell};
use super::surface::{Gap, Paragraph, Token, Tokens};
use super::vocabulary::{Category, Part, Words};
use super::{Lexicon, invent};

/// The fewest tokens in a sentence that is changed.
const SHORTEST: usize = 4;

pub struct Variations<'a> {
    words: &'a Words,
    /// Those that end in a word and a stop, and do not start in lower case.
    sentences: Vec<&'a Tokens>,
    /// Those of them whose first word mostly opens sentences.
    openers: Vec<&'a Tokens>,
    /// Words without a capital, each once.
    small: Vec<&'a str>,
    names: Vec<&'a str>,
    /// Verbs that report speech, as often as they occur.
    reporting: Vec<&'a str>,
    /// The ends of sentences, each from a verb that never reports speech and has an object.
    deeds: Vec<&'a [Token]>,
    /// Those that may end a sentence, with their full stops.
    abbreviations: Vec<&'a str>,
    /// Whether the treebank leaves an abbreviation its full stop.
    keeps_stops: bool,
    /// The letters that the treebank often joins to a number, as in "5th".
    ordinals: BTreeSet<String>,
}

impl<'a> Variations<'a> {
    pub fn new(paragraphs: &'a [Paragraph], words: &'a Words, lexicon: &'a Lexicon) -> Self {
        let tokens = || paragraphs.iter().flatten().flatten();
        let distinct = |keep: &dyn Fn(&Token) -> bool| -> Vec<&'a str> {
            let forms = tokens().filter(|token| keep(token)).map(|token| token.form.as_str());
            forms.collect::<BTreeSet<_>>().into_iter().collect()
        };
        let is_plain = |sentence: &&Tokens| {
            matches!(&sentence[..], [first, .., word, stop] if sentence.len() >= SHORTEST
                && first.is_word() && first.class() != Class::Lower
                && word.is_word() && stop.punctuation() == Some(Kind::Stop))
        };
        let sentences: Vec<_> = paragraphs.iter().flatten().filter(is_plain).collect();
        let opens =
            |sentence: &&Tokens| words.category(&sentence[0].form) == Some(Category::Opener);

        let mut abbreviations = distinct(&is_abbreviation);
        // The commonest have most to unlearn, as the treebank shows them inside sentences.
        abbreviations.extend(
            tokens().filter(|it| is_abbreviation(it)).map(|it| it.form.as_str()).step_by(2),
        );
        abbreviations.extend(lexicon.anywhere.iter().map(String::as_str));
        abbreviations.retain(|&form| {
            form.ends_with('.') && !lexicon.before_names.iter().any(|title| title == form)
        });
        let inner = paragraphs.iter().flatten().flat_map(|sentence| sentence.windows(3));
        let parted = inner.filter(|it| it[0].is_word() && it[1].form == "." && it[2].is_word());

        let mut endings = BTreeMap::<String, usize>::new();
        for token in tokens().filter(|token| token.class() == Class::Digit) {
            let ending = token.form.trim_start_matches(|it| class(it) == Class::Digit);
            if ending.chars().all(char::is_alphabetic) {
                *endings.entry(ending.to_lowercase()).or_default() += 1;
            }
        }
        let reports = |token: &&Token| token.reports && words.count(&token.form) > 0;
        let speech = BTreeSet::from_iter(tokens().filter(|it| it.reports).map(|it| &it.form));
        let is_deed = |rest: &&[Token]| {
            matches!(rest, [verb, next, ..] if verb.part == Part::Inflected && !speech.contains(&verb.form)
                && matches!(next.part, Part::Determiner | Part::Pronoun))
        };
        let ends = sentences.iter().flat_map(|it| (0..it.len()).map(|start| &it[start..]));
        Self {
            words,
            deeds: ends.filter(is_deed).collect(),
            openers: sentences.iter().copied().filter(opens).collect(),
            sentences,
            small: distinct(&|token| token.is_word() && token.class() != Class::Upper),
            names: distinct(&|token| is_name(token) && words.category(&token.form).is_none()),
            reporting: tokens().filter(reports).map(|token| token.form.as_str()).collect(),
            abbreviations,
            keeps_stops: tokens().filter(|token| is_abbreviation(token)).count() >= parted.count(),
            ordinals: endings.into_iter().filter(|it| it.1 >= 8).map(|it| it.0).collect(),
        }
    }

    /// A paragraph of two sentences, which teaches only the place that was changed.
    pub fn draw(&self, random: &mut impl Rng) -> Option<Paragraph> {
        let mut first = untaught(self.sentences.choose(random)?);
        let mut second = untaught(self.sentences.choose(random)?);
        match random.random_range(0..100) {
            0..6 => replace_word(&mut first, [invent::address(random)], random),
            6..42 => replace_word(&mut first, self.technical(random), random),
            42..54 => self.mark_up(&mut first, random),
            54..64 => self.abbreviate(&mut first, random),
            64..68 => self.exclaim_in_title(&mut first, random),
            68..78 => {
                second = untaught(self.openers.choose(random)?);
                self.end_in_abbreviation(&mut first, random)
            }
            78..81 => self.abbreviate_before_name(&mut first, random),
            81..87 => self.report(&mut first, random),
            87..89 => {
                second = self.narrate(random)?;
                quote(&mut first, random)
            }
            89..93 => tighten(&mut first, random),
            93..96 => trail_off(&mut first, random),
            _ => {
                let tokens = first.iter_mut().chain(&mut second);
                tokens.for_each(|token| token.form = token.form.to_lowercase());
                first.last_mut().map(|stop| stop.taught = true)
            }
        }?;
        // A token teaches the boundary after it, so the one before a change has to as well.
        for index in 1..first.len() {
            first[index - 1].taught |= first[index].taught;
        }
        let last = first.len() - 1;
        first[last].taught |= first[last - 1].taught;
        Some(vec![first, second])
    }

    /// Tokens that are written with no space between them.
    fn technical(&self, random: &mut impl Rng) -> Vec<String> {
        match random.random_range(0..10) {
            0..3 => vec![invent::file_name(&self.small, random)],
            3..7 => vec![invent::code(&self.small, random)],
            7 => vec![invent::identifier(&self.small, random)],
            8 if let Some(ending) =
                self.ordinals.iter().filter(|it| it.len() > 1).choose(random)
                && random.random_bool(0.3) =>
            {
                vec![invent::number(3, random) + ending]
            }
            _ => match invent::quantity(random) {
                parts if self.ordinals.contains(&parts[1].to_lowercase()) => vec![parts.concat()],
                parts => parts.into(),
            },
        }
    }

    /// Puts a few words between the marks of code, emphasis or an old-style quotation.
    fn mark_up(&self, tokens: &mut Tokens, random: &mut impl Rng) -> Option<()> {
        let marks = ["`", "`", "`", "`", "**", "**", "*", "_", "_", "__", "~~", "***"];
        let open = *marks.choose(random)?;
        let close = if open == "`" && random.random_bool(0.15) { "'" } else { open };
        let start = word_index(tokens, random)?;
        let words = if random.random() { 1 } else { random.random_range(1..=5) };
        let last = (start + words).min(tokens.len()) - 1;
        if tokens[last].punctuation().is_some_and(|kind| !matches!(kind, Kind::Stop | Kind::Pause))
        {
            return None;
        }
        if open == "`" && random.random_bool(0.3) {
            let form = self.technical(random).into_iter().next()?;
            tokens[start] = Token::new(&form, tokens[start].gap);
        }
        let gap = std::mem::replace(&mut tokens[last].gap, Gap::None);
        tokens.insert(last + 1, Token::new(close, gap));
        tokens.insert(start, Token::new(open, Gap::None));
        Some(())
    }

    /// An abbreviation as the treebank would split it.
    fn with_stop(&self, stem: &str) -> Tokens {
        match self.keeps_stops {
            true => vec![Token::new(&format!("{stem}."), Gap::Space)],
            false => vec![Token::new(stem, Gap::None), Token::new(".", Gap::Space)],
        }
    }

    /// Puts an unknown abbreviation before a word in lower case.
    fn abbreviate(&self, tokens: &mut Tokens, random: &mut impl Rng) -> Option<()> {
        let index = self.small_word_index(tokens, random)?;
        let stem = invent::shortened(self.small.choose(random)?, random);
        if stem.chars().count() < 2 || self.words.count(&stem) > 3 {
            return None;
        }
        tokens.splice(index..index, self.with_stop(&stem));
        if random.random_bool(0.3) {
            tokens.insert(index, Token::new(&invent::number(3, random), Gap::Space));
        }
        Some(())
    }

    /// Puts a title that ends in `!` or `?` before a word in lower case.
    fn exclaim_in_title(&self, tokens: &mut Tokens, random: &mut impl Rng) -> Option<()> {
        let index = self.small_word_index(tokens, random)?;
        let mut title = Vec::new();
        for _ in 0..random.random_range(1..=3) {
            let words = if random.random() { &self.names } else { &self.small };
            title.push(Token::new(&invent::capitalized(words.choose(random)?), Gap::Space));
        }
        title.last_mut()?.gap = Gap::None;
        title.push(Token::new(if random.random_bool(0.7) { "!" } else { "?" }, Gap::Space));
        tokens.splice(index..index, title);
        Some(())
    }

    /// A word in lower case that follows another word, and would seldom open a sentence.
    fn small_word_index(&self, tokens: &Tokens, random: &mut impl Rng) -> Option<usize> {
        let index = word_index(tokens, random)?;
        let fits = tokens[index].class() == Class::Lower && tokens[index.checked_sub(1)?].is_word();
        (fits && tokens[index - 1].gap == Gap::Space).then_some(index)
    }

    /// A known abbreviation or some initials, without the last full stop.
    fn abbreviation(&self, random: &mut impl Rng) -> Option<String> {
        if random.random_bool(0.3) {
            let initials = [(); 2].map(|()| invent::letters(1, random).to_uppercase());
            return self.keeps_stops.then(|| initials.join("."));
        }
        Some(self.abbreviations.choose(random)?.strip_suffix('.')?.to_owned())
    }

    /// One full stop serves an abbreviation and its sentence, and goes to the latter.
    fn end_in_abbreviation(&self, tokens: &mut Tokens, random: &mut impl Rng) -> Option<()> {
        tokens.pop();
        tokens.last_mut()?.gap = Gap::Space;
        tokens.extend([
            Token::new(&self.abbreviation(random)?, Gap::None),
            Token::new(".", Gap::Space),
        ]);
        Some(())
    }

    fn abbreviate_before_name(&self, tokens: &mut Tokens, random: &mut impl Rng) -> Option<()> {
        let index = self.small_word_index(tokens, random)?;
        let stem = self.abbreviation(random).filter(|stem| stem.contains('.'))?;
        let words = if random.random() { &self.names } else { &self.small };
        let name = invent::capitalized(words.choose(random)?);
        if self.words.category(&name) == Some(Category::Opener) {
            return None;
        }
        let name = Token::new(&name, Gap::Space);
        tokens.splice(index..index, self.with_stop(&stem).into_iter().chain([name]));
        Some(())
    }

    /// A sentence in which someone does something other than speak.
    fn narrate(&self, random: &mut impl Rng) -> Option<Tokens> {
        let name = Token::new(self.names.choose(random)?, Gap::Space);
        Some(untaught(&[&[name], *self.deeds.choose(random)?].concat()))
    }

    /// Quotes the sentence, and says whose it is.
    fn report(&self, tokens: &mut Tokens, random: &mut impl Rng) -> Option<()> {
        quote(tokens, random)?;
        let (speaker, mut verb) = (tokens.len(), (*self.reporting.choose(random)?).to_owned());
        for _ in 0..if random.random_bool(0.8) { 1 } else { 2 } {
            let name = match random.random_range(0..10) {
                0 => self.openers.choose(random)?[0].form.clone(),
                1 => invent::capitalized(self.small.choose(random)?),
                _ => (*self.names.choose(random)?).to_owned(),
            };
            tokens.push(Token::new(&name, Gap::Space));
        }
        let rest = self.sentences.choose(random)?;
        // The commonest verb would otherwise be nearly the only one.
        if random.random_bool(0.6) {
            let verbs = self.reporting.choose_multiple(random, 2);
            verb = (*verbs.min_by_key(|verb| self.words.count(verb))?).to_owned();
        }
        match self.small_word_index(rest, random).filter(|_| random.random_bool(0.6)) {
            Some(index) => {
                tokens.push(Token::new(&verb, Gap::Space));
                tokens.extend_from_slice(&rest[index..]);
            }
            None => {
                // An unknown verb reports speech only if its clause ends with it.
                let verb = if random.random() { respell(&verb, random) } else { verb };
                tokens.push(Token::new(&verb, Gap::None));
                if random.random_bool(0.2) {
                    tokens.push(Token::new(",", Gap::Space));
                    tokens.extend_from_slice(&rest[1..]);
                } else {
                    tokens.push(Token::new(".", Gap::Space));
                }
            }
        }
        tokens[speaker..].iter_mut().for_each(|token| token.taught = false);
        Some(())
    }
}

/// Quotes the sentence as a question or a cry.
fn quote(tokens: &mut Tokens, random: &mut impl Rng) -> Option<()> {
    let quote = if random.random_bool(0.8) { "\"" } else { "'" };
    *tokens.last_mut()? = Token::new(if random.random() { "?" } else { "!" }, Gap::None);
    let word = tokens.len() - 2;
    tokens[word].gap = Gap::None;
    tokens.insert(0, Token::new(quote, Gap::None));
    tokens.push(Token::new(quote, Gap::Space));
    Some(())
}

fn is_abbreviation(token: &Token) -> bool {
    token.form.strip_suffix('.').is_some_and(|stem| {
        stem.chars().count() > 1
            && stem.starts_with(char::is_alphabetic)
            && stem.chars().all(|it| it.is_alphabetic() || it == '.')
    })
}

/// A sentence as the setting for a change, with a space after it.
pub fn untaught(sentence: &[Token]) -> Tokens {
    let mut tokens: Tokens =
        sentence.iter().map(|it| Token { taught: false, ..it.clone() }).collect();
    if let Some(last) = tokens.last_mut().filter(|_| is_closed(sentence)) {
        last.gap = Gap::Space;
    }
    tokens
}

/// A word that has a space before it, or opens the sentence.
fn word_index(tokens: &[Token], random: &mut impl Rng) -> Option<usize> {
    let free = |&index: &usize| {
        tokens[index].is_word() && (index == 0 || tokens[index - 1].gap == Gap::Space)
    };
    (0..tokens.len()).filter(free).collect::<Vec<_>>().choose(random).copied()
}

/// Replaces a word, often the last one, by tokens with no space between them.
fn replace_word(
    tokens: &mut Tokens,
    forms: impl IntoIterator<Item = String>,
    random: &mut impl Rng,
) -> Option<()> {
    let last = tokens.len() - 2;
    let ends = random.random_bool(0.15) && tokens[last - 1].gap == Gap::Space;
    let index = if ends { last } else { word_index(tokens, random)? };
    let mut new: Tokens = forms.into_iter().map(|form| Token::new(&form, Gap::None)).collect();
    new.last_mut()?.gap = tokens[index].gap;
    if tokens[index].gap == Gap::None {
        let next = &mut tokens[index + 1];
        next.punctuation().filter(|kind| !matches!(kind, Kind::Dash | Kind::Symbol))?;
        next.taught = true;
    }
    tokens.splice(index..=index, new);
    Some(())
}

/// Puts a pause between two words, with no space.
fn tighten(tokens: &mut Tokens, random: &mut impl Rng) -> Option<()> {
    let index = word_index(tokens, random)?;
    let before = &mut tokens[index.checked_sub(1)?];
    before.is_word().then(|| before.gap = Gap::None)?;
    tokens.insert(index, Token::new([";", ";", ",", ":"][random.random_range(0..4)], Gap::None));
    Some(())
}

/// Puts spaced dots before a word in lower case, or at the end.
fn trail_off(tokens: &mut Tokens, random: &mut impl Rng) -> Option<()> {
    let index = if random.random_bool(0.2) {
        tokens.pop();
        tokens.len()
    } else {
        word_index(tokens, random).filter(|&index| tokens[index].class() == Class::Lower)?
    };
    tokens[index.checked_sub(1)?].gap = Gap::Space;
    tokens.splice(index..index, [(); 3].map(|()| Token::new(".", Gap::Space)));
    Some(())
}
