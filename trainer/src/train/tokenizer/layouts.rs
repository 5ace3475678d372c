//! A treebank's sentences laid out in lines, which no treebank records: headings, lists, one
//! utterance a line, and narrowly wrapped prose, in which a line end means nothing.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use sprig_core::text::Class;
use sprig_core::text::layout::FULL_LINE;

use super::augment::is_closed;
use super::invent;
use super::surface::{Gap, Paragraph, Token, Tokens};
use super::variations::untaught;
use super::vocabulary::Part;

/// The characters in a heading or a command.
const LONGEST_PHRASE: usize = 45;

pub struct Layouts<'a> {
    paragraphs: &'a [Paragraph],
    /// The sentences with final punctuation, which start with a word.
    closed: Vec<&'a Tokens>,
    /// Those of them that fit on a short line.
    short: Vec<&'a Tokens>,
    /// Noun phrases, and verbs with what follows them.
    nouns: Vec<&'a [Token]>,
    verbs: Vec<&'a [Token]>,
    /// The prepositions that end a verb's phrase, as in "turn it off".
    particles: Vec<&'a Token>,
    /// Those that stand before a number.
    prepositions: Vec<&'a Token>,
}

impl<'a> Layouts<'a> {
    pub fn new(paragraphs: &'a [Paragraph]) -> Self {
        let sentences = || paragraphs.iter().flatten();
        let closed: Vec<_> = sentences().filter(|it| is_closed(it) && it[0].is_word()).collect();
        let short = closed.iter().copied().filter(|it| width(it) < FULL_LINE).collect();
        let [mut nouns, mut verbs]: [Vec<&[Token]>; 2] = Default::default();
        for sentence in sentences() {
            for (index, head) in sentence.iter().enumerate() {
                let modifies = |it: &&Token| matches!(it.part, Part::Adjective | Part::Noun);
                let (phrases, before) = match head.part {
                    Part::Verb => (&mut verbs, 0),
                    Part::Noun | Part::Name | Part::Participle | Part::Other => {
                        (&mut nouns, sentence[..index].iter().rev().take_while(modifies).count())
                    }
                    _ => continue,
                };
                let phrase = sentence.get(index - before..index + head.reach);
                phrases.extend(
                    phrase.filter(|it| width(it) < LONGEST_PHRASE && it.iter().all(Token::is_word)),
                );
            }
        }
        let last = verbs.iter().filter_map(|phrase| phrase.last());
        let particles = last.filter(|token| token.part == Part::Preposition).collect();
        let pairs = sentences().flat_map(|sentence| sentence.windows(2));
        let counted =
            pairs.filter(|it| it[0].part == Part::Preposition && it[1].class() == Class::Digit);
        let prepositions = counted.map(|it| &it[0]).collect();
        Self { paragraphs, closed, short, nouns, verbs, particles, prepositions }
    }

    pub fn draw(&self, random: &mut impl Rng) -> Option<Paragraph> {
        match random.random_range(0..100) {
            0..28 => self.wrapped(random),
            28..35 => {
                let mut sentence = untaught(self.closed.choose(random)?);
                break_inside(&mut sentence, random).map(|()| vec![sentence])
            }
            35..55 => Some(vec![self.heading(random)?, untaught(self.closed.choose(random)?)]),
            55..80 => self.utterances(random),
            _ => self.list(random),
        }
    }

    fn wrapped(&self, random: &mut impl Rng) -> Option<Paragraph> {
        let narrowest = if random.random() { 32 } else { 20 };
        let mut paragraph: Paragraph = if narrowest > 20 {
            self.paragraphs.choose(random)?.iter().take(4).map(|it| untaught(it)).collect()
        } else {
            self.closed.choose_multiple(random, 2).map(|it| untaught(it)).collect()
        };
        // People who break their own lines leave them ragged.
        let slack = if random.random_bool(0.3) { 20 } else { 0 };
        let mut tokens: Vec<_> = paragraph.iter_mut().flatten().collect();
        let (most, mut column) = (random.random_range(narrowest..FULL_LINE + 10), 0);
        let mut previous: Option<&mut Token> = None;
        for word in tokens.split_inclusive_mut(|token| token.gap != Gap::None) {
            let length = word.iter().map(|token| token.form.chars().count()).sum::<usize>() + 1;
            if let Some(previous) = previous.filter(|_| column + length > most) {
                (previous.gap, column) = (Gap::Line, random.random_range(0..=slack));
            }
            column += length;
            previous = word.last_mut().map(|token| &mut **token);
        }
        Some(paragraph)
    }

    /// A few words that could stand alone, and a line end.
    fn phrase(&self, verb: bool, random: &mut impl Rng) -> Option<Tokens> {
        let phrases = if verb && !self.verbs.is_empty() { &self.verbs } else { &self.nouns };
        let mut phrase = untaught(phrases.choose(random)?);
        phrase.iter_mut().for_each(|token| token.gap = Gap::Space);
        phrase.last_mut()?.gap = Gap::Line;
        Some(phrase)
    }

    fn heading(&self, random: &mut impl Rng) -> Option<Tokens> {
        let mut heading = self.phrase(random.random_bool(0.15), random)?;
        let capitals = if random.random_bool(0.3) { heading.len() } else { 1 };
        heading[..capitals].iter_mut().for_each(capitalize);
        if random.random_bool(0.08) {
            heading.last_mut()?.gap = Gap::Space;
            heading
                .push(Token { taught: false, ..Token::new(&invent::number(2, random), Gap::Line) });
        }
        Some(heading)
    }

    /// A short sentence without its stop or else a phrase, and a line end.
    fn utterance(&self, small: bool, random: &mut impl Rng) -> Option<Tokens> {
        let mut line = match self.short.choose(random).filter(|_| random.random_bool(0.35)) {
            Some(sentence) => {
                untaught(&sentence[..=sentence.iter().rposition(|it| it.punctuation().is_none())?])
            }
            None => self.phrase(random.random_bool(0.8), random)?,
        };
        if let Some(&particle) = self.particles.choose(random).filter(|_| random.random_bool(0.15))
            && let Some(noun) = line.last_mut().filter(|last| last.part == Part::Noun)
        {
            noun.gap = Gap::Space;
            line.push(Token { taught: false, ..particle.clone() });
        }
        match small {
            true => line.iter_mut().for_each(|token| token.form = token.form.to_lowercase()),
            false => capitalize(&mut line[0]),
        }
        line.last_mut()?.gap = Gap::Line;
        Some(line)
    }

    fn utterances(&self, random: &mut impl Rng) -> Option<Paragraph> {
        let small = random.random_bool(0.65);
        let mut lines: Paragraph =
            (0..4).map(|_| self.utterance(small, random)).collect::<Option<_>>()?;
        // A line that plainly goes on makes no prose of the lines after it.
        if random.random_bool(0.3) {
            break_inside(&mut lines[0], random);
        }
        Some(lines)
    }

    fn list(&self, random: &mut impl Rng) -> Option<Paragraph> {
        let gap = if random.random_bool(0.6) { Gap::Line } else { Gap::Space };
        let (small, closed) =
            (gap == Gap::Line && random.random_bool(0.3), random.random_bool(0.3));
        let bullet = ["-", "-", "*", "*", "•", "•", "+", "–", "·"].choose(random)?;
        let mark = if random.random_bool(0.6) { "." } else { ")" };
        let (style, first) =
            (random.random_range(0..10), random.random_range(0..12u8).saturating_sub(3));
        let mut list = Vec::new();
        match random.random_range(0..10) {
            0..3 if first == 0 || style < 4 => {
                let mut opening = self.utterance(false, random)?;
                opening.last_mut()?.gap = Gap::None;
                opening.push(Token { taught: false, ..Token::new(":", gap) });
                list.push(opening);
            }
            3 | 4 => list.push(self.heading(random)?),
            5 => list.push(untaught(self.closed.choose(random)?)),
            _ => {}
        }
        for count in first..first + 3 {
            let mut item = match style {
                0..4 => vec![Token::new(bullet, Gap::Space)],
                4..8 => vec![Token::new(&(count + 1).to_string(), Gap::None)],
                _ => vec![Token::new(&char::from(b'a' + count).to_string(), Gap::None)],
            };
            item.extend((style >= 4).then(|| Token::new(mark, Gap::Space)));
            if closed && !small {
                item.extend(untaught(self.closed.choose(random)?));
            } else {
                item.extend(self.utterance(small, random)?);
            }
            if !closed && random.random_bool(0.2) {
                // An item may hold a dash or end in a number, and then these are no markers.
                item.last_mut()?.gap = Gap::Space;
                if random.random() {
                    item.push(Token { taught: false, ..Token::new("-", Gap::Space) });
                    item.extend(self.utterance(true, random)?);
                } else {
                    // After a preposition, even the list's next number is none.
                    let before = self.prepositions.choose(random).filter(|_| random.random());
                    item.extend(before.map(|it| Token::new(&it.form, Gap::Space)));
                    let number = count + if before.is_some() { 2 } else { 3 };
                    item.push(Token::new(&number.to_string(), Gap::None));
                    item.push(Token::new(".", Gap::Space));
                    list.push(std::mem::replace(&mut item, self.utterance(false, random)?));
                    list.push(item);
                    break;
                }
            }
            let last = item.last_mut()?;
            (last.gap, last.taught) = (gap, closed && !small);
            list.push(item);
        }
        Some(list)
    }
}

/// Ends a line after a word that cannot end a phrase.
fn break_inside(tokens: &mut [Token], random: &mut impl Rng) -> Option<()> {
    let goes_on = |&index: &usize| {
        matches!(tokens[index].part, Part::Determiner | Part::Preposition | Part::Coordinator)
            && tokens[index].gap == Gap::Space
            && tokens[index + 1].part != Part::Verb
    };
    tokens[(0..tokens.len().min(9) - 1).filter(goes_on).choose(random)?].gap = Gap::Line;
    Some(())
}

fn capitalize(token: &mut Token) {
    if token.class() == Class::Lower {
        token.form = invent::capitalized(&token.form);
    }
}

fn width(tokens: &[Token]) -> usize {
    tokens.iter().map(|token| token.form.chars().count() + 1).sum()
}
