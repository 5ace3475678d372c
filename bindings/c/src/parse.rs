//! Text or tokens to words.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ops::ControlFlow;
use core::slice;

use sprig_core::{MAX_WORDS, Model, ParseError, Parser, Tag, Token, Tree};

use crate::SprigStatus::{self, *};
use crate::text::checked;
use crate::{SprigModel, SprigText};

/// What a parse works with. Fill it in, with zeros for what is not used. Each task needs its own.
#[repr(C)]
pub struct SprigParser {
    pub model: *const SprigModel,
    /// `sprig_workspace_size` bytes, which have been written once, as statics have.
    pub workspace: *mut c_void,
    pub workspace_size: usize,
    /// Room for the words of a tree.
    pub words: *mut SprigWord,
    /// The most words in a sentence, and the length of `words`.
    pub max_words: usize,
    /// Whether words and trees get their `confidence`.
    pub confidence: bool,
    /// Called between short steps of work, to feed a watchdog. It returns true to cancel.
    pub hook: Option<unsafe extern "C" fn(context: *mut c_void) -> bool>,
    pub hook_context: *mut c_void,
}

/// A word. Its texts point into the input or into the model.
#[repr(C)]
pub struct SprigWord {
    pub form: SprigText,
    pub tag: SprigText,
    pub relation: SprigText,
    /// Its bytes in the text. Tokens count as joined by single spaces.
    pub start: u32,
    pub end: u32,
    /// `words[head - 1]` is its head. The root has 0.
    pub head: u32,
    /// 256 times the natural logarithm of the probability that head and relation are right.
    /// Unless the parser asks for it, it is `INT32_MIN`, which passes no threshold.
    pub confidence: i32,
    /// Whether it is a later word of a token that holds several, as "n't" is of "don't".
    pub continues_token: bool,
}

const NO_CONFIDENCE: i32 = i32::MIN;

/// A parsed sentence. Its words are the parser's `words`, until the next parse.
#[repr(C)]
pub struct SprigTree {
    /// The words in the sentence, also after `SPRIG_TOO_LONG`. After another error it is 0.
    pub length: usize,
    /// As for a word, for all of them together.
    pub confidence: i32,
}

/// A word that the caller has split off. A `tag` of no length is predicted.
#[repr(C)]
pub struct SprigToken {
    pub form: SprigText,
    pub tag: SprigText,
}

/// The caller's tokens are copied to the start of the workspace.
const fn token_bytes(words: usize) -> usize {
    words * size_of::<Token>() + align_of::<Token>()
}

/// The bytes of workspace for sentences of up to `max_words` words, or 0 without an open model.
///
/// # Safety
///
/// `model` is null, zeroed, or has been through `sprig_model_open`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_workspace_size(
    model: *const SprigModel,
    max_words: usize,
    confidence: bool,
) -> usize {
    // SAFETY: the caller has promised it.
    let Some(Ok(model)) = (unsafe { model.as_ref() }).map(SprigModel::get) else { return 0 };
    let size = match confidence {
        #[cfg(feature = "confidence")]
        true => model.workspace_size_with_confidence(max_words),
        _ => model.workspace_size(max_words),
    };
    size.saturating_add(token_bytes(max_words.min(MAX_WORDS)))
}

/// Parses `text` as one sentence or, with a `position`, the next sentence from that byte on.
///
/// `position` moves past the sentence, also after `SPRIG_TOO_LONG`. At the end of the text, the
/// tree has no words.
///
/// # Safety
///
/// The parser's fields and `text` are valid, and nothing else uses them meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_parse(
    parser: *const SprigParser,
    text: SprigText,
    position: *mut usize,
    tree: *mut SprigTree,
) -> SprigStatus {
    // SAFETY: the caller has promised each pointer that is not null.
    let (bytes, mut position) = unsafe { (text.bytes(), position.as_mut()) };
    let work = &mut |_: &Model, parser: &mut Parser, _: &mut [u8], output: Output| {
        let (bytes, Some(position)) = (bytes?, position.take()) else {
            return output.write(parser.parse_sentence(checked(bytes?)?), 0);
        };
        let (start, mut window) = (*position, 256_usize);
        let rest = bytes.get(start..).ok_or(SprigBadPosition)?;
        // Checking all the rest for each sentence would take quadratic time. So the text grows
        // until its first sentence lies well within it.
        loop {
            let ends_inside = |end: &usize| rest.get(*end).is_some_and(|byte| byte & 0xc0 == 0x80);
            window = (window..window + 3).find(|end| !ends_inside(end)).unwrap_or(window + 3);
            let text = checked(rest.get(..window).unwrap_or(rest))?;
            if text.len() == rest.len() || parser.holds_a_sentence(text)? {
                let mut sentences = parser.parse_text(text);
                let status = sentences.next_tree().map_or(Ok(()), |tree| output.write(tree, start));
                if matches!(status, Ok(()) | Err(SprigTooLong)) {
                    *position += sentences.position();
                }
                return status;
            }
            window = window.saturating_mul(2).min(rest.len());
        }
    };
    // SAFETY: as above.
    unsafe { run(parser, tree, work) }
}

/// Parses `count` tokens as one sentence.
///
/// # Safety
///
/// As for `sprig_parse`, with `count` valid tokens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_parse_tokens(
    parser: *const SprigParser,
    tokens: *const SprigToken,
    count: usize,
    tree: *mut SprigTree,
) -> SprigStatus {
    let work = &mut |model: &Model, parser: &mut Parser, room: &mut [u8], output: Output| {
        let bound = output.words.len();
        if count > bound {
            return output.write(Err(ParseError::TooLong { words: count, bound }), 0);
        }
        // SAFETY: any bytes may stand for a token that is not yet written.
        let (_, room, _) = unsafe { room.align_to_mut::<MaybeUninit<Token>>() };
        let room = room.get_mut(..count).ok_or(SprigWorkspaceTooSmall)?;
        for (index, place) in room.iter_mut().enumerate() {
            // SAFETY: the caller has promised `count` tokens with valid texts.
            let (form, tag) = unsafe {
                let given = tokens.as_ref().map(|_| &*tokens.add(index)).ok_or(SprigNullPointer)?;
                (checked(given.form.bytes()?)?, checked(given.tag.bytes()?)?)
            };
            place.write(match tag {
                "" => Token::new(form),
                name => Token::new(form).with_tag(model.tag(name).unwrap_or(Tag::UNKNOWN)),
            });
        }
        // SAFETY: the loop has written each of them.
        output.write(parser.parse_tokens(unsafe { room.assume_init_ref() }), 0)
    };
    // SAFETY: the caller has promised each pointer that is not null.
    unsafe { run(parser, tree, work) }
}

/// Parses with a model, its parser and the room for tokens.
type Work<'a> = dyn FnMut(&Model, &mut Parser, &mut [u8], Output) -> Result<(), SprigStatus> + 'a;

/// # Safety
///
/// Each pointer is null or valid, and so is each of the parser's.
unsafe fn run(given: *const SprigParser, tree: *mut SprigTree, work: &mut Work) -> SprigStatus {
    let mut attempt = || {
        // SAFETY: the caller has promised them, with these lengths.
        let (given, model, workspace, output) = unsafe {
            let tree = tree.cast::<MaybeUninit<SprigTree>>().as_mut().ok_or(SprigNullPointer)?;
            let tree = tree.write(SprigTree { length: 0, confidence: NO_CONFIDENCE });
            let given = given.as_ref().filter(|it| !it.workspace.is_null() && !it.words.is_null());
            let given = given.ok_or(SprigNullPointer)?;
            if given.max_words > MAX_WORDS {
                return Err(SprigBadBound);
            }
            let model = given.model.as_ref().ok_or(SprigNullPointer)?.get()?;
            let workspace = slice::from_raw_parts_mut(given.workspace.cast(), given.workspace_size);
            let words = slice::from_raw_parts_mut(given.words.cast(), given.max_words);
            (given, model, workspace, Output { tree, words })
        };
        let parts = workspace.split_at_mut_checked(token_bytes(given.max_words));
        let (room, workspace) = parts.ok_or(SprigWorkspaceTooSmall)?;
        let mut parser = match given.confidence {
            false => Parser::new(model, workspace, given.max_words)?,
            #[cfg(feature = "confidence")]
            true => Parser::with_confidence(model, workspace, given.max_words)?,
            #[cfg(not(feature = "confidence"))]
            true => return Err(SprigNoConfidence),
        };
        // SAFETY: the caller has promised that its hook takes its context.
        let cancels = || given.hook.is_some_and(|hook| unsafe { hook(given.hook_context) });
        let mut hook =
            || if cancels() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        parser.set_hook(&mut hook);
        work(model, &mut parser, room, output)
    };
    attempt().err().unwrap_or(SprigOk)
}

struct Output<'a> {
    tree: &'a mut SprigTree,
    words: &'a mut [MaybeUninit<SprigWord>],
}

impl Output<'_> {
    /// The tree's text starts at byte `offset` of the caller's.
    #[inline(never)]
    fn write(self, outcome: Result<Tree, ParseError>, offset: usize) -> Result<(), SprigStatus> {
        if let Err(ParseError::TooLong { words, .. }) = outcome {
            self.tree.length = words;
        }
        let tree = outcome?;
        self.tree.length = tree.words().len();
        #[cfg(feature = "confidence")]
        if let Some(confidence) = tree.confidence() {
            self.tree.confidence = confidence.logarithm();
        }
        for (word, place) in tree.words().zip(self.words) {
            let span = word.span();
            place.write(SprigWord {
                form: SprigText::new(word.form()),
                tag: SprigText::new(word.tag()),
                relation: SprigText::new(word.relation()),
                start: (offset + span.start) as u32,
                end: (offset + span.end) as u32,
                head: word.head_id() as u32,
                #[cfg(feature = "confidence")]
                confidence: word.confidence().map_or(NO_CONFIDENCE, |it| it.logarithm()),
                #[cfg(not(feature = "confidence"))]
                confidence: NO_CONFIDENCE,
                continues_token: word.multiword().is_some_and(|token| token.ids.start < word.id()),
            });
        }
        Ok(())
    }
}
