//! Parses one request's input, and sends its trees.

use core::ops::{ControlFlow, Range};

use sprig_core::{Model, ParseError, Parser, Tag, Token, Tree, text::is_settled};

use crate::meter::Meter;
use crate::protocol::{self, Cost, Event, Failure, Input, Word};

/// The confidence of a word or a tree, in a firmware that gives any.
macro_rules! probability {
    ($of:expr) => {{
        #[cfg(feature = "confidence")]
        let probability = $of.confidence().map(protocol::Probability::of);
        #[cfg(not(feature = "confidence"))]
        let probability = None;
        probability
    }};
}

/// Where an answer goes.
pub(crate) trait Outlet {
    fn send(&mut self, event: Event);
    fn set_busy(&mut self, busy: bool);
}

/// The parser that a request asks for.
#[derive(Clone, Copy)]
pub(crate) struct Wish {
    pub bound: usize,
    pub confidence: bool,
}

impl Wish {
    /// The bytes of workspace that it needs.
    pub fn workspace_size(self, model: &Model) -> Result<usize, Failure> {
        match self.confidence {
            false => Ok(model.workspace_size(self.bound)),
            #[cfg(feature = "confidence")]
            true if model.has_confidence() => Ok(model.workspace_size_with_confidence(self.bound)),
            true if model.has_confidence() => Err(Failure::NoConfidence),
            true => Err(Failure::Bound(ParseError::NoConfidence)),
        }
    }
}

/// Sends a tree or a refusal for each sentence, and gives the byte at which to resume.
pub(crate) fn parse<const MAX_WORDS: usize>(
    model: &Model,
    workspace: &mut [u8],
    wish: Wish,
    input: Input,
    counter: fn() -> u32,
    outlet: &mut dyn Outlet,
) -> Result<u32, Failure> {
    let meter = Meter::new(counter);
    let mut hook = || {
        meter.step();
        ControlFlow::Continue(())
    };
    let bound = wish.bound;
    let parser = match wish.confidence {
        #[cfg(feature = "confidence")]
        true => Parser::with_confidence(model, workspace, bound),
        _ => Parser::new(model, workspace, bound),
    };
    let mut parser = parser.map_err(Failure::Bound)?;
    parser.set_hook(&mut hook);
    let mut answer = Answer { meter: &meter, outlet };
    match input {
        Input::Text { text, continues } => Ok(answer.text(&mut parser, text, continues) as u32),
        Input::Sentence(text) => {
            let (outcome, cost) = answer.measure(|| parser.parse_sentence(text));
            answer.send(outcome, cost, Some(text), text.len());
            Ok(0)
        }
        Input::Tokens(bytes) => answer.tokens::<MAX_WORDS>(&mut parser, model, bound, bytes),
    }
}

struct Answer<'a> {
    meter: &'a Meter,
    outlet: &'a mut dyn Outlet,
}

impl Answer<'_> {
    fn text(&mut self, parser: &mut Parser, text: &str, continues: bool) -> usize {
        let may_change = |end| continues && !is_settled(text.get(end..).unwrap_or_default());
        let mut sentences = parser.parse_text(text);
        loop {
            let previous_end = sentences.position();
            match self.measure(|| sentences.next_tree()) {
                (None, _) => return text.len(),
                (Some(Ok(tree)), cost) => {
                    let end = tree.words().next_back().map_or(0, |word| word.span().end);
                    if may_change(end) {
                        return previous_end;
                    }
                    self.send(Ok(tree), cost, Some(text), end);
                }
                (Some(Err(error)), cost) => {
                    if matches!(error, ParseError::TooLong { .. })
                        && may_change(sentences.position())
                    {
                        return previous_end;
                    }
                    self.send(Err(error), cost, None, sentences.position());
                }
            }
        }
    }

    // Inlined, its tokens would take stack while text is parsed.
    #[inline(never)]
    fn tokens<const MAX_WORDS: usize>(
        &mut self,
        parser: &mut Parser,
        model: &Model,
        bound: usize,
        mut bytes: &[u8],
    ) -> Result<u32, Failure> {
        let mut tokens = heapless::Vec::<Token, MAX_WORDS>::new();
        let mut words = 0;
        while !bytes.is_empty() {
            let given: protocol::Token;
            (given, bytes) = postcard::take_from_bytes(bytes).map_err(|_| Failure::Malformed)?;
            let token = Token::new(given.form);
            let tag = given.tag.map(|name| model.tag(name).unwrap_or(Tag::UNKNOWN));
            // Tokens that do not fit are past the bound too, and are only counted.
            let _ = tokens.push(tag.map_or(token, |tag| token.with_tag(tag)));
            words += 1;
        }
        let (outcome, cost) = if words > bound {
            (Err(ParseError::TooLong { words, bound }), Cost::default())
        } else {
            self.measure(|| parser.parse_tokens(&tokens))
        };
        self.send(outcome, cost, None, 0);
        Ok(0)
    }

    fn measure<T>(&mut self, work: impl FnOnce() -> T) -> (T, Cost) {
        self.outlet.set_busy(true);
        let measured = self.meter.measure(work);
        self.outlet.set_busy(false);
        measured
    }

    /// Sends a sentence that ends at byte `end` of its text. One of tokens has no text.
    fn send(
        &mut self,
        outcome: Result<Tree, ParseError>,
        cost: Cost,
        text: Option<&str>,
        end: usize,
    ) {
        let tree = match outcome {
            Ok(tree) => tree,
            Err(error) => return self.outlet.send(Event::Refused { error, end: end as u32 }),
        };
        for word in tree.words() {
            let Range { start, end } = word.span();
            let is_rewritten = text.is_some_and(|text| text.get(start..end) != Some(word.form()));
            self.outlet.send(Event::Word(Word {
                span: (start as u32, end as u32),
                form: is_rewritten.then_some(word.form()),
                continues_token: word.multiword().is_some_and(|token| token.ids.start < word.id()),
                tag: word.tag(),
                head: word.head_id() as u16,
                relation: word.relation(),
                confidence: probability!(word),
            }));
        }
        self.outlet.send(Event::Tree { cost, confidence: probability!(tree) });
    }
}
