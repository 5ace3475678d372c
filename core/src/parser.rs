//! A model and a workspace, which together turn text into trees.

use core::ops::ControlFlow;

use crate::arena::{self, Arena};
use crate::confidence::Estimate;
use crate::constraint::Rules;
use crate::decode::{ArcMask, MAX_WORDS};
use crate::hook::{Hook, Stage};
use crate::layers::Fixed;
use crate::scorer::{Job, NO_TAG};
use crate::text::{Mode, Overflow, Span, settles};
use crate::words::Forms;
use crate::{Constraint, Model, ParseError, Token, Tree};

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
        (arena::ALIGN - 1 + sentence + ArcMask::bytes(words)).saturating_add(scratch)
    }

    /// The bytes of workspace that [`Parser::with_confidence`] needs.
    #[cfg(feature = "confidence")]
    pub fn workspace_size_with_confidence(&self, max_words: usize) -> usize {
        let extra = crate::confidence::extra_bytes(max_words.min(MAX_WORDS));
        self.workspace_size(max_words).saturating_add(extra)
    }
}

/// Parses one sentence at a time, in memory that the caller owns.
///
/// It costs little to make. Its hook need not be `Send`, so neither is it: share the [`Model`], and
/// make a parser in each task.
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
    /// Present if the caller asked for confidences.
    estimates: Option<&'a mut [i32]>,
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
        Self::within(model, workspace, max_words, model.workspace_size(max_words))
    }

    /// As [`new`](Self::new), for trees that carry their [`Confidence`](crate::Confidence).
    ///
    /// `workspace` needs [`Model::workspace_size_with_confidence`] bytes.
    #[cfg(feature = "confidence")]
    pub fn with_confidence(
        model: &'a Model<'a>,
        workspace: &'a mut [u8],
        max_words: usize,
    ) -> Result<Self, ParseError> {
        if !model.has_confidence() {
            return Err(ParseError::NoConfidence);
        }
        let needed = model.workspace_size_with_confidence(max_words);
        let mut parser = Self::within(model, workspace, max_words, needed)?;
        parser.analysis.estimates = Some(parser.analysis.scratch.take(max_words)?);
        Ok(parser)
    }

    fn within(
        model: &'a Model<'a>,
        workspace: &'a mut [u8],
        max_words: usize,
        needed: usize,
    ) -> Result<Self, ParseError> {
        if !(1..=MAX_WORDS).contains(&max_words) {
            return Err(ParseError::Bound { bound: max_words, limit: MAX_WORDS });
        }
        let found = workspace.len();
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
            estimates: None,
            scratch: arena,
            hook: Hook::default(),
        };
        Ok(Self { spans, overflow: Overflow::Refuse, analysis })
    }

    /// Sets a function that every stage calls between short steps of work, to feed a watchdog.
    /// When it breaks, the parse ends with [`ParseError::Cancelled`].
    ///
    /// ```
    /// # use sprig_core::{Model, ParseError, Parser};
    /// # let model = Model::open(sprig_models::EN)?;
    /// # let mut workspace = vec![0; model.workspace_size(8)];
    /// let mut parser = Parser::new(&model, &mut workspace, 8)?;
    /// let mut cancel = || core::ops::ControlFlow::Break(());
    /// parser.set_hook(&mut cancel);
    /// assert_eq!(parser.parse_sentence("Stop.").err(), Some(ParseError::Cancelled));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn set_hook(&mut self, hook: &'a mut dyn FnMut() -> ControlFlow<()>) {
        self.analysis.hook.function = Some(hook);
    }

    /// Sets a function that hears of each stage as it ends.
    #[doc(hidden)]
    pub fn set_profiler(&mut self, profiler: &'a mut dyn FnMut(Stage)) {
        self.analysis.hook.profiler = Some(profiler);
    }

    /// Sets what becomes of a sentence of text that passes the bound. At first it is refused.
    pub fn set_overflow(&mut self, overflow: Overflow) {
        self.overflow = overflow;
    }

    /// Splits running text into sentences, and parses each when it is asked for.
    pub fn parse_text<'p>(&'p mut self, text: &'p str) -> Sentences<'p, 'a> {
        Sentences { parser: self, text, position: 0 }
    }

    /// Whether `text` starts with a sentence that no later text could change. It takes
    /// [`Overflow::Refuse`], under which a sentence's end does not depend on the next one's length.
    #[doc(hidden)]
    pub fn holds_a_sentence(&mut self, text: &str) -> Result<bool, ParseError> {
        let (mut end, mode) = (0, Mode { one_sentence: false, overflow: Overflow::Refuse });
        match self.tokenize(text, &mut end, mode) {
            Ok(_) | Err(ParseError::TooLong { .. }) => {
                settles(text.get(end..).unwrap_or_default(), &mut self.analysis.hook)
            }
            Err(error) => Err(error),
        }
    }

    /// Splits `text` into words, and parses all of it as one sentence.
    ///
    /// ```
    /// # use sprig_core::{Model, Parser};
    /// # let model = Model::open(sprig_models::EN)?;
    /// # let mut workspace = vec![0; model.workspace_size(8)];
    /// let mut parser = Parser::new(&model, &mut workspace, 8)?;
    /// let tree = parser.parse_sentence("Open the red door.")?;
    /// let object = tree.words().find(|word| word.relation() == "obj").unwrap();
    /// assert!(object.subtree().map(|word| word.form()).eq(["the", "red", "door"]));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn parse_sentence<'p>(&'p mut self, text: &'p str) -> Result<Tree<'p>, ParseError> {
        let words =
            self.tokenize(text, &mut 0, Mode { one_sentence: true, overflow: Overflow::Refuse })?;
        self.parse_spans(text, words)
    }

    /// Parses a sentence that is already split into words.
    ///
    /// ```
    /// # use sprig_core::{Model, Parser, Token};
    /// # let model = Model::open(sprig_models::EN)?;
    /// # let mut workspace = vec![0; model.workspace_size(8)];
    /// let mut parser = Parser::new(&model, &mut workspace, 8)?;
    /// let verb = model.tag("VERB").unwrap();
    /// let tokens = [Token::new("Dogs"), Token::new("bark").with_tag(verb)];
    /// assert_eq!(parser.parse_tokens(&tokens)?.word(2).unwrap().tag(), "VERB");
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn parse_tokens<'p>(&'p mut self, tokens: &'p [Token<'p>]) -> Result<Tree<'p>, ParseError> {
        self.analysis.parse(Forms::Tokens(tokens), &[], score)
    }

    /// Gives the best tree that obeys the `constraints`, or a [`ParseError::Conflict`].
    ///
    /// Confidences are then among the trees that obey.
    pub fn parse_constrained<'p>(
        &'p mut self,
        tokens: &'p [Token<'p>],
        constraints: &[Constraint],
    ) -> Result<Tree<'p>, ParseError> {
        self.analysis.parse(Forms::Tokens(tokens), constraints, score_constrained)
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
        let forms = Forms::Text { text, spans, tokenizer: &self.analysis.model.tokenizer };
        self.analysis.parse(forms, &[], score)
    }
}

/// Fills in a job's tree. As a parameter, it leaves constraints out of a program that has none.
type Solver = fn(&Model, &mut Job, Arena) -> Result<(), ParseError>;

fn score(model: &Model, job: &mut Job, arena: Arena) -> Result<(), ParseError> {
    match model.is_float() {
        _ if job.heads.is_empty() => Ok(()),
        #[cfg(feature = "float")]
        true => model.scorer.parse(crate::layers::Float(model.kernel), job, arena),
        _ => model.scorer.parse(Fixed(model.kernel), job, arena),
    }
}

fn score_constrained(model: &Model, job: &mut Job, mut arena: Arena) -> Result<(), ParseError> {
    let (rules, mut scratch) = (job.rules, arena.scope());
    let mask = rules.mask(job.heads.len(), |_| true, &mut scratch, job.hook)?;
    let estimate = job.estimate.as_mut().map(|it| Estimate { words: it.words, ..*it });
    let Job { forms, tags, heads, relations, hook, .. } = job;
    let mut masked =
        Job { forms: *forms, tags, heads, relations, rules, mask: Some(&mask), estimate, hook };
    let outcome = score(model, &mut masked, scratch.scope());
    if let Some((tree, estimate)) = masked.estimate.map(|it| it.tree).zip(job.estimate.as_mut()) {
        estimate.tree = tree;
    }
    if outcome != Err(ParseError::NoTree) {
        return outcome;
    }
    let conflict = rules.conflict(model.scorer.decoder(), job.heads, arena, job.hook)?;
    // Scores that are not numbers allow no tree either.
    conflict.words().next().map_or(outcome, |_| Err(ParseError::Conflict(conflict)))
}

impl Analysis<'_> {
    fn parse<'p>(
        &'p mut self,
        forms: Forms<'p>,
        constraints: &[Constraint],
        solve: Solver,
    ) -> Result<Tree<'p>, ParseError> {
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
        let mut estimates = self.estimates.as_mut().and_then(|all| all.get_mut(..words));
        let estimate = estimates.as_mut().map(|words| {
            words.fill(0);
            Estimate { calibration: model.calibration, words, tree: 0 }
        });
        let (rules, hook) = (Rules { labels, constraints }, &mut self.hook);
        let mut job = Job { forms, tags, heads, relations, rules, mask: None, estimate, hook };
        solve(model, &mut job, self.scratch.scope())?;
        job.hook.enter(Stage::Tokenizer);
        let estimate = job.estimate.map(|estimate| estimate.tree).zip(estimates.map(|it| &*it));
        Ok(Tree { forms, labels, tags, heads, relations, estimate })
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
