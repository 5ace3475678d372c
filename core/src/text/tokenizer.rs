//! Reads one sentence of words from a text.

use super::atom::{Atom, Scanner};
use super::boundary::{Boundary, CONTEXT};
use super::classifier::Classifier;
use super::multiword::{MAX_PARTS, Table};
use super::section::{self, WEIGHT_SCALE};
use super::{Kind, Span, address};
use crate::hook::Hook;
use crate::{ModelError, ParseError};

/// What becomes of a sentence with more words than the parser's bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overflow {
    /// It is skipped, with [`ParseError::TooLong`].
    #[default]
    Refuse,
    /// It is cut at its likeliest boundary, and the rest is read as the next sentence.
    Cut,
}

/// How to read a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode {
    /// Whether the whole text is one sentence, blank lines and all.
    pub one_sentence: bool,
    pub overflow: Overflow,
}

/// A learned tokenizer and sentence splitter, read in place from a model's section.
#[derive(Clone, Copy, Debug)]
pub struct Tokenizer<'a> {
    classifier: Classifier<'a>,
    multiwords: Table<'a>,
}

impl<'a> Tokenizer<'a> {
    pub fn open(section: &'a [u8]) -> Result<Self, ModelError> {
        let (classifier, multiwords) = section::read(section)?;
        Ok(Self { classifier, multiwords })
    }

    /// Whether line ends and markers are evidence to it. To version 2 they are not.
    pub fn reads_layout(&self) -> bool {
        !self.classifier.templates[2].is_empty()
    }

    /// Whether it opens only with the `clitics` feature.
    pub fn needs_clitics(&self) -> bool {
        !self.classifier.asked_of_cuts.is_empty()
    }

    /// A word's form: a slice of the text, unless its token does not spell it out.
    #[inline]
    pub fn form<'t>(&self, text: &'t str, span: &Span) -> &'t str
    where
        'a: 't,
    {
        match span.string.checked_sub(1) {
            None => text.get(span.range()),
            Some(offset) => self.multiwords.string(offset.into()),
        }
        .unwrap_or_default()
    }

    /// Writes the words of the sentence at `position` to `spans`, whose length is the bound, and
    /// returns their number: 0 at the end of the text.
    ///
    /// `position` moves to the end of the sentence, even of one that is too long. The text before
    /// it is never read.
    pub fn next_sentence(
        &self,
        text: &str,
        position: &mut usize,
        mode: Mode,
        spans: &mut [Span],
        hook: &mut Hook,
    ) -> Result<usize, ParseError> {
        self.read(text, position, &mut 0, mode, spans, hook)
    }

    /// As [`next_sentence`](Self::next_sentence). Where it cuts, `reach` moves to the end of the
    /// token that passed the bound, since the cut depends on the text up to there.
    pub(crate) fn read(
        &self,
        text: &str,
        position: &mut usize,
        reach: &mut usize,
        mode: Mode,
        spans: &mut [Span],
        hook: &mut Hook,
    ) -> Result<usize, ParseError> {
        if u32::try_from(text.len()).is_err() {
            return Err(ParseError::TextTooLong { bytes: text.len() });
        }
        let mut boundary = Boundary::new(text, *position, !mode.one_sentence);
        if !boundary.start(hook)? {
            *position = text.len();
            return Ok(0);
        }
        let bound = spans.len();
        let cuts = mode.overflow == Overflow::Cut && bound > 0;
        let mut cut = Cut { words: 0, end: 0, score: i32::MIN };
        let mut words = 0usize;
        loop {
            while self.classifier.joins(&boundary) {
                boundary.advance(true, hook)?;
            }
            // A cut needs a first token that fits, so that one may have to stay whole.
            let most = if cuts && words == 0 { bound } else { MAX_PARTS };
            let room = spans.get_mut(words..).unwrap_or_default();
            words = words.saturating_add(self.write_words(&boundary, most, room, hook)?);
            if cuts && words > bound {
                (*position, *reach) = (cut.end as usize, boundary.token().end as usize);
                return Ok(cut.words);
            }
            if boundary.kinds().1 == Kind::Edge {
                break;
            }
            let score = self.classifier.end(&boundary);
            if score > Some(0) && !mode.one_sentence {
                break;
            }
            if cuts {
                cut.consider(&boundary, score, words, bound);
            }
            boundary.advance(false, hook)?;
        }
        *position = boundary.token().end as usize;
        if words > bound { Err(ParseError::TooLong { words, bound }) } else { Ok(words) }
    }

    /// Writes as many of a token's words as there is room for, and returns how many it has.
    #[inline]
    fn write_words(
        &self,
        boundary: &Boundary,
        most: usize,
        room: &mut [Span],
        hook: &mut Hook,
    ) -> Result<usize, ParseError> {
        let token = boundary.token();
        let whole = Span::new(token.start, token.end);
        let mut words = [whole; MAX_PARTS];
        let count = match self.multiwords.find(token) {
            _ if token.spaced => 1,
            #[cfg(feature = "clitics")]
            Some(rule) if rule.parts != rule.words() && !self.classifier.contracts(boundary) => 1,
            Some(rule) => {
                let words = words.get_mut(..rule.words().into()).unwrap_or_default();
                let fits = self.multiwords.split(boundary.text(), token, rule, words, hook)?;
                if fits { words.len() } else { 1 }
            }
            #[cfg(feature = "clitics")]
            None => self.classifier.cut(boundary, &mut words),
            #[cfg(not(feature = "clitics"))]
            None => 1,
        };
        if count > 1 && count <= most {
            room.iter_mut().zip(words.iter().take(count)).for_each(|(span, word)| *span = *word);
            return Ok(count);
        }
        if let Some(span) = room.first_mut() {
            *span = whole;
        }
        Ok(1)
    }
}

/// The best place so far at which to cut a sentence that may prove too long.
struct Cut {
    words: usize,
    end: u32,
    score: i32,
}

impl Cut {
    /// Log-odds below this say nothing about which place is better.
    const FLOOR: i32 = -6 * WEIGHT_SCALE;
    /// What the end of a clause is worth.
    const CLAUSE: i32 = 4 * WEIGHT_SCALE;

    fn consider(&mut self, boundary: &Boundary, score: Option<i32>, words: usize, bound: usize) {
        let (left, right) = boundary.kinds();
        let free = boundary.is_spaced() || right == Kind::Unspaced;
        let mut score = score.unwrap_or(Self::FLOOR).max(Self::FLOOR) + i32::from(free);
        if free && matches!(left, Kind::Stop | Kind::Pause) {
            score += Self::CLAUSE;
        }
        // What follows a cut is read again. Keeping a quarter of the bound keeps the time linear.
        if score >= self.score || self.words < bound / 4 {
            *self = Self { words, end: boundary.token().end, score };
        }
    }
}

/// Whether a sentence that is followed by `rest` is the same whatever follows `rest`, for callers
/// that hold a window on a longer text. It does not speak for a sentence that was cut.
pub fn is_settled(rest: &str) -> bool {
    settles(rest, &mut Hook::default()) == Ok(true)
}

/// [`is_settled`], with a hook to poll.
pub fn settles(rest: &str, hook: &mut Hook) -> Result<bool, ParseError> {
    let (mut scanner, mut atom) = (Scanner::new(rest, 0, false), Atom::default());
    (0..CONTEXT).try_for_each(|_| scanner.read(&mut atom, hook).map(drop))?;
    Ok(scanner.rest().len() >= address::REACH)
}
