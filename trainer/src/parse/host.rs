//! The engine that parses on this machine.

use anyhow::{Result, ensure};
use sprig_core::decode::Decoder;
use sprig_core::hook::Hook;
use sprig_core::text::{self, Mode, Overflow, Span};
use sprig_core::{Confidence, Constraint, MAX_WORDS, Model, ParseError, Parser, Tag, Token};
use sprig_firmware::protocol::Probability;

use super::engine::{Answers, Engine, Given, Request, Tags, Word};

/// The most words in a sentence of running text, and in a piece of a given sentence that is too
/// long to parse whole. Decoding is cubic, so this bounds the time a word.
const PIECE: usize = 256;
/// The most bytes of workspace for one thread.
const WORKSPACE_LIMIT: usize = 2 << 30;
/// The marks after which a sentence is best parted.
const PAUSES: [&str; 10] = [".", "!", "?", ";", ":", ",", "。", "，", "；", "—"];

/// A model, with the memory that one thread needs to run it.
#[derive(Clone)]
pub struct Host<'a> {
    model: &'a Model<'a>,
    /// A device's bound: longer sentences are refused, and not cut.
    max_words: Option<usize>,
    confidence: bool,
    /// Grows to what the longest sentence so far needed.
    workspace: Vec<u8>,
}

impl<'a> Host<'a> {
    /// With `max_words`, it refuses the sentences that a device with that bound would refuse.
    pub fn new(model: &'a Model<'a>, max_words: Option<usize>) -> Result<Self> {
        let bound = max_words.unwrap_or(PIECE);
        ensure!((1..=MAX_WORDS).contains(&bound), ParseError::Bound { bound, limit: MAX_WORDS });
        Ok(Self { model, max_words, confidence: false, workspace: Vec::new() })
    }

    /// Sets whether the answers carry confidences.
    pub fn with_confidence(self, confidence: bool) -> Result<Self> {
        ensure!(!confidence || self.model.has_confidence(), ParseError::NoConfidence);
        Ok(Self { confidence, ..self })
    }

    /// How running text is read, and room for the words of its longest sentence.
    fn running_text(&self) -> (Mode, Vec<Span>) {
        let overflow = if self.max_words.is_some() { Overflow::Refuse } else { Overflow::Cut };
        let spans = vec![Span::default(); self.max_words.unwrap_or(PIECE)];
        (Mode { one_sentence: false, overflow }, spans)
    }

    fn tokenize(
        &self,
        text: &str,
        position: &mut usize,
        mode: Mode,
        spans: &mut [Span],
    ) -> Result<usize, ParseError> {
        self.model.tokenizer().next_sentence(text, position, mode, spans, &mut Hook::default())
    }

    /// Serves as a [`Splitter`](super::Splitter) for engines that are set up as this one is.
    pub fn settled_end(&self, text: &str) -> Option<usize> {
        let (mode, mut spans) = self.running_text();
        let (mut position, mut sentences) = (0, Vec::new());
        while let Ok(words @ 1..) | Err(ParseError::TooLong { words, .. }) =
            self.tokenize(text, &mut position, mode, &mut spans)
        {
            sentences.push((position, words));
        }
        // The choice of a cut looks as far ahead as the bound, so that many words must be settled.
        let mut words_after = 0;
        let settled = sentences.iter().rev().skip_while(|it| !text::is_settled(&text[it.0..]));
        for &(end, words) in settled {
            if words_after > spans.len() {
                return Some(end);
            }
            words_after += words;
        }
        None
    }

    fn parse_text(&mut self, text: &str, answers: &mut Answers) -> Result<()> {
        let (mode, mut spans) = self.running_text();
        let mut position = 0;
        loop {
            let start = position;
            match self.tokenize(text, &mut position, mode, &mut spans) {
                Ok(0) => return Ok(()),
                Ok(words) => self.parse_spans(text, &spans[..words], answers)?,
                Err(error @ ParseError::TooLong { .. }) => answers.refuse(start, error),
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn parse_sentence(&mut self, text: &str, answers: &mut Answers) -> Result<()> {
        let mode = Mode { one_sentence: true, overflow: Overflow::Refuse };
        let mut spans = vec![Span::default(); PIECE];
        loop {
            match self.tokenize(text, &mut 0, mode, &mut spans) {
                Err(ParseError::TooLong { words, .. }) => spans.resize(words, Span::default()),
                words => return self.parse_spans(text, &spans[..words?], answers),
            }
        }
    }

    fn parse_spans(&mut self, text: &str, spans: &[Span], answers: &mut Answers) -> Result<()> {
        let tokenizer = self.model.tokenizer();
        let given = |span| Given::new(tokenizer.form(text, span));
        self.parse_words(&spans.iter().map(given).collect::<Vec<_>>(), spans, answers)
    }

    /// Parses one sentence, in pieces if it must. `spans` is empty for the user's own tokens.
    fn parse_words(
        &mut self,
        words: &[Given],
        spans: &[Span],
        answers: &mut Answers,
    ) -> Result<()> {
        if let Some(bound) = self.max_words.filter(|&bound| words.len() > bound) {
            let start = spans.first().map_or(0, |span| span.range().start);
            answers.refuse(start, ParseError::TooLong { words: words.len(), bound });
            return Ok(());
        }
        let mut longest = if words.len() <= MAX_WORDS { words.len() } else { PIECE };
        let constraints = self.constraints(words);
        let (mut start, mut whole) = (0, Whole::default());
        while start < words.len() {
            let length = piece_length(&words[start..], longest);
            let tokens: Vec<_> =
                words[start..][..length].iter().map(|word| self.token(word, answers)).collect();
            if length < words.len() && !constraints.is_empty() {
                let words = words.len();
                answers.refuse(
                    0,
                    ParseError::TooLong { words, bound: longest.max(MAX_WORDS).min(words - 1) },
                );
                return Ok(());
            }
            let piece = Piece { tokens: &tokens, constraints: &constraints, start, spans };
            match self.parse_piece(&piece, &mut whole, answers) {
                Err(ParseError::WorkspaceTooSmall { .. }) if length > 1 => longest = length / 2,
                Err(conflict @ ParseError::Conflict(_)) => {
                    answers.refuse(0, conflict);
                    return Ok(());
                }
                outcome => start += outcome.map(|()| length)?,
            }
        }
        if longest < words.len() {
            let limit = match words.len() > MAX_WORDS {
                true => format!("the limit of {MAX_WORDS}"),
                false => format!("what this model parses in {} GiB", WORKSPACE_LIMIT >> 30),
            };
            answers.warn(format!(
                "a sentence of {} words is past {limit}: it was parsed in pieces, which were \
                 joined into one tree",
                words.len()
            ));
        }
        answers.end_sentence(whole.confidence);
        Ok(())
    }

    fn constraints(&self, words: &[Given]) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for (word, given) in (1..).zip(words) {
            constraints.extend(given.head.map(|head| Constraint::Head { word, head }));
            let relation = given.relation.and_then(|name| self.model.relation(name));
            constraints.extend(relation.map(|relation| Constraint::Relation { word, relation }));
        }
        constraints
    }

    fn token<'t>(&self, word: &Given<'t>, answers: &mut Answers) -> Token<'t> {
        let token = Token::new(word.form);
        let Some(name) = word.tag else { return token };
        token.with_tag(self.model.tag(name).unwrap_or_else(|| {
            answers.warn_of_unknown_tag(name);
            Tag::UNKNOWN
        }))
    }

    /// Adds a piece's words. Later pieces hang from the first one's root.
    fn parse_piece(
        &mut self,
        piece: &Piece,
        whole: &mut Whole,
        answers: &mut Answers,
    ) -> Result<(), ParseError> {
        let words = piece.tokens.len();
        let mut size = match self.confidence {
            true => self.model.workspace_size_with_confidence(words),
            false => self.model.workspace_size(words),
        };
        // Room for the fastest decoder, and for large blocks of rows.
        size = size.saturating_add(Decoder::spare_bytes(words) + (64 << 10));
        // Rounded as on the serial line, so that a board's output is the same.
        let probability =
            |confidence: Option<Confidence>| confidence.map(|it| Probability::of(it).get());
        loop {
            if size > WORKSPACE_LIMIT {
                return Err(ParseError::WorkspaceTooSmall { needed: size, found: WORKSPACE_LIMIT });
            }
            if size > self.workspace.len() {
                // New zeroed pages cost nothing until they are used, and most never are.
                self.workspace = Vec::new();
                self.workspace = vec![0; size.next_power_of_two()];
            }
            let make = if self.confidence { Parser::with_confidence } else { Parser::new };
            let mut parser = make(self.model, &mut self.workspace, words)?;
            let outcome = match piece.constraints {
                [] => parser.parse_tokens(piece.tokens),
                constraints => parser.parse_constrained(piece.tokens, constraints),
            };
            let tree = match outcome {
                // Without a cap on heads, a pruned chart's size shows only in the parse.
                Err(ParseError::WorkspaceTooSmall { needed, found }) => {
                    size = self.workspace.len().saturating_add(needed.saturating_sub(found).max(1));
                    continue;
                }
                tree => tree?,
            };
            // A join is no choice of the model's, and earns no confidence.
            let none = self.confidence.then_some(0.0);
            whole.confidence = if piece.start == 0 { probability(tree.confidence()) } else { none };
            for word in tree.words() {
                let confidence = probability(word.confidence());
                let (head, relation, confidence) = match word.head_id() {
                    0 if whole.root > 0 => (whole.root, joining_relation(self.model), none),
                    0 => (0, word.relation(), confidence),
                    head => (piece.start + head, word.relation(), confidence),
                };
                if head == 0 {
                    whole.root = word.id();
                }
                let span =
                    piece.spans.get(piece.start + word.id() - 1).copied().unwrap_or_default();
                let continues_token = span.multiword().is_some_and(|(index, _)| index > 0);
                let (form, tag, span) = (word.form(), word.tag(), span.range());
                answers.push(Word { form, span, continues_token, tag, head, relation, confidence });
            }
            return Ok(());
        }
    }
}

/// What the pieces of a sentence have given so far.
#[derive(Default)]
struct Whole {
    root: usize,
    confidence: Option<f32>,
}

/// Neighbouring words of a sentence: usually all of them.
struct Piece<'a> {
    tokens: &'a [Token<'a>],
    /// Only a whole sentence has any.
    constraints: &'a [Constraint],
    /// The words before it.
    start: usize,
    /// Those of the whole sentence.
    spans: &'a [Span],
}

/// Up to `longest` words, ending at a pause if the later half of them has one.
fn piece_length(words: &[Given], longest: usize) -> usize {
    if words.len() <= longest {
        return words.len();
    }
    let pauses = |&length: &usize| PAUSES.contains(&words[length - 1].form);
    (longest / 2 + 1..=longest).rfind(pauses).unwrap_or(longest)
}

fn joining_relation(model: &Model) -> &'static str {
    if model.relations().any(|relation| relation == "parataxis") { "parataxis" } else { "dep" }
}

impl Engine for Host<'_> {
    fn tags(&self) -> Tags {
        let column = self.model.tag_column();
        if self.model.reads_tags() { Tags::Given(column) } else { Tags::Predicted(column) }
    }

    fn parse(&mut self, request: Request<'_>, answers: &mut Answers) -> Result<()> {
        match request {
            Request::Text(text) => self.parse_text(text, answers),
            Request::Sentence(text) => self.parse_sentence(text, answers),
            Request::Tokens(words) => self.parse_words(words, &[], answers),
        }
    }
}
