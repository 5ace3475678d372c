//! A model and a workspace, which together turn text into trees.

use core::ops::ControlFlow;

use crate::arena::{self, Arena};
use crate::decode::MAX_WORDS;
use crate::hook::Hook;
use crate::layers::Fixed;
use crate::scorer::{Job, NO_TAG};
use crate::text::{Mode, Overflow, Span};
use crate::words::Forms;
use crate::{Model, ParseError, Token, Tree};

impl Model<'_> {
    /// The bytes of workspace that a [`Parser`] needs for sentences of up to `max_words` words.
    ///
    /// It may have any alignment. No parser takes more than [`MAX_WORDS`].
    pub fn workspace_size(&self, max_words: usize) -> usize {
        let words = max_words.min(MAX_WORDS);
        let scratch = match self.is_float() {
            #[cfg(feature = "float")]
            true => self.scorer.scratch_bytes::<crate::layers::Float>(words),
            _ => self.scorer.scratch_bytes::<Fixed>(words),
        };
        let sentence = arena::bytes::<Span>(words) + 3 * arena::bytes::<u16>(words);
        (arena::ALIGN - 1 + sentence).saturating_add(scratch)
    }
}

/// Parses one sentence at a time, in memory that the caller owns.
pub struct Parser<'a> {
    /// As long as the bound.
    spans: &'a mut [Span],
    overflow: Overflow,
    analysis: Analysis<'a>,
}

/// Everything that comes after the tokenizer.
struct Analysis<'a> {
    model: &'a Model<'a>,
    tags: &'a mut [u16],
    heads: &'a mut [u16],
    relations: &'a mut [u16],
    scratch: Arena<'a>,
    hook: Hook<'a>,
}

impl<'a> Parser<'a> {
    /// Makes a parser for sentences of up to `max_words` words.
    ///
    /// `workspace` needs [`Model::workspace_size`] bytes, and may hold anything.
    pub fn new(
        model: &'a Model<'a>,
        workspace: &'a mut [u8],
        max_words: usize,
    ) -> Result<Self, ParseError> {
        if !(1..=MAX_WORDS).contains(&max_words) {
            return Err(ParseError::Bound { bound: max_words, limit: MAX_WORDS });
        }
        let (needed, found) = (model.workspace_size(max_words), workspace.len());
        if found < needed {
            return Err(ParseError::WorkspaceTooSmall { needed, found });
        }
        let mut arena = Arena::new(workspace);
        let spans = arena.take(max_words)?;
        let analysis = Analysis {
            model,
            tags: arena.take(max_words)?,
            heads: arena.take(max_words)?,
            relations: arena.take(max_words)?,
            scratch: arena,
            hook: Hook::default(),
        };
        Ok(Self { spans, overflow: Overflow::Refuse, analysis })
    }

    /// Sets a function that every stage calls between short steps of work, to feed a watchdog.
    /// When it breaks, the parse ends with [`ParseError::Cancelled`].
    pub fn set_hook(&mut self, hook: &'a mut dyn FnMut() -> ControlFlow<()>) {
        self.analysis.hook = Hook::new(hook);
    }

    /// Sets what becomes of a sentence of text that passes the bound. At first it is refused.
    pub fn set_overflow(&mut self, overflow: Overflow) {
        self.overflow = overflow;
    }

    /// Splits running text into sentences, and parses each when it is asked for.
    pub fn parse_text<'p>(&'p mut self, text: &'p str) -> Sentences<'p, 'a> {
        Sentences { parser: self, text, position: 0 }
    }

    /// Splits `text` into words, and parses all of it as one sentence.
    pub fn parse_sentence<'p>(&'p mut self, text: &'p str) -> Result<Tree<'p>, ParseError> {
        let words =
            self.tokenize(text, &mut 0, Mode { one_sentence: true, overflow: Overflow::Refuse })?;
        self.parse_spans(text, words)
    }

    /// Parses a sentence that is already split into words.
    pub fn parse_tokens<'p>(&'p mut self, tokens: &'p [Token<'p>]) -> Result<Tree<'p>, ParseError> {
        self.analysis.parse(Forms::Tokens(tokens))
    }

    fn tokenize(
        &mut self,
        text: &str,
        position: &mut usize,
        mode: Mode,
    ) -> Result<usize, ParseError> {
        let Analysis { model, hook, .. } = &mut self.analysis;
        model.tokenizer.next_sentence(text, position, mode, self.spans, hook)
    }

    fn parse_spans<'p>(&'p mut self, text: &'p str, words: usize) -> Result<Tree<'p>, ParseError> {
        let spans = self.spans.get(..words).unwrap_or_default();
        self.analysis.parse(Forms::Text { text, spans, tokenizer: &self.analysis.model.tokenizer })
    }
}

impl Analysis<'_> {
    fn parse<'p>(&'p mut self, forms: Forms<'p>) -> Result<Tree<'p>, ParseError> {
        let (model, words) = (self.model, forms.count());
        let too_long = ParseError::TooLong { words, bound: self.tags.len() };
        let tags = self.tags.get_mut(..words).ok_or(too_long)?;
        let heads = self.heads.get_mut(..words).ok_or(too_long)?;
        let relations = self.relations.get_mut(..words).ok_or(too_long)?;
        tags.fill(NO_TAG);
        if let Forms::Tokens(tokens) = forms {
            for (tag, token) in tags.iter_mut().zip(tokens) {
                *tag = token.tag.map_or(NO_TAG, |given| given.0);
            }
        }
        if model.reads_tags()
            && let Some(index) = tags.iter().position(|&tag| tag == NO_TAG)
        {
            return Err(ParseError::MissingTag { word: index + 1 });
        }
        let labels = &model.labels;
        if words > 0 {
            let job = &mut Job {
                forms,
                tags,
                heads,
                relations,
                labels,
                mask: None,
                hook: &mut self.hook,
            };
            let arena = self.scratch.scope();
            match model.is_float() {
                #[cfg(feature = "float")]
                true => model.scorer.parse(crate::layers::Float(model.kernel), job, arena)?,
                _ => model.scorer.parse(Fixed(model.kernel), job, arena)?,
            }
        }
        Ok(Tree { forms, labels, tags, heads, relations })
    }
}

/// The sentences of a text. Each tree reuses the workspace, so this is no `Iterator`.
pub struct Sentences<'p, 'a> {
    parser: &'p mut Parser<'a>,
    text: &'p str,
    position: usize,
}

impl Sentences<'_, '_> {
    /// Parses the next sentence. After [`ParseError::TooLong`], it goes on with the one after it.
    /// Any other error ends the text.
    pub fn next_tree(&mut self) -> Option<Result<Tree<'_>, ParseError>> {
        if self.position == self.text.len() {
            return None;
        }
        let mode = Mode { one_sentence: false, overflow: self.parser.overflow };
        let result = match self.parser.tokenize(self.text, &mut self.position, mode) {
            Ok(0) => return None,
            Ok(words) => self.parser.parse_spans(self.text, words),
            Err(error) => Err(error),
        };
        if !matches!(result, Ok(_) | Err(ParseError::TooLong { .. })) {
            self.position = self.text.len();
        }
        Some(result)
    }

    /// The bytes of the text that have been read.
    pub fn position(&self) -> usize {
        self.position
    }
}
