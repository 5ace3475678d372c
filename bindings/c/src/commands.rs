//! Utterances to commands. Its header is `sprig_commands.h`.

use core::ffi::{c_char, c_void};
use core::ops::ControlFlow;
use core::slice;

use sprig_commands::{Command, Entry, Error, Grammar, Interpreter, Number, Outcome, Scene, Value};
use sprig_core::ModelError;

use crate::SprigStatus::{self, *};
use crate::text::{array, c_string, checked};
use crate::{OPENED, SprigText};

/// A number in millionths. A duration is in seconds, and a time of day in seconds since midnight.
pub type SprigNumber = i64;
/// The millionths in one.
pub const SPRIG_ONE: i32 = 1_000_000;

/// The kinds of a `SprigValue`.
pub const SPRIG_VALUE_NONE: i32 = 0;
pub const SPRIG_VALUE_TEXT: i32 = 1;
pub const SPRIG_VALUE_NUMBER: i32 = 2;
pub const SPRIG_VALUE_BOOL: i32 = 3;
pub const SPRIG_VALUE_JSON: i32 = 4;

/// What to do about an utterance. A zeroed outcome refuses.
#[repr(i32)]
pub enum SprigVerdict {
    SprigRefuse = 0,
    SprigAsk = 1,
    SprigAct = 2,
}

/// Why. `docs/commands.md` describes each.
#[repr(i32)]
pub enum SprigReason {
    SprigReasonNoMatch = 0,
    SprigReasonUnderstood = 1,
    SprigReasonUnknownWords = 2,
    SprigReasonConditional = 3,
    SprigReasonNegated = 4,
    SprigReasonWithdrawn = 5,
    SprigReasonNoRequest = 6,
    SprigReasonTooLong = 7,
    SprigReasonTooHard = 8,
    SprigReasonCancelled = 9,
    SprigReasonUnsure = 10,
    SprigReasonIncomplete = 11,
    SprigReasonNeedsTemplate = 12,
    SprigReasonOutOfScope = 13,
}

/// A text or JSON is in `text`, and a number or a truth value in `number`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SprigValue {
    pub kind: i32,
    pub text: SprigText,
    pub number: SprigNumber,
}

/// A key of a context. This and every other `char` pointer is a C string in UTF-8.
#[repr(C)]
pub struct SprigPair {
    pub key: *const c_char,
    pub value: SprigValue,
}

/// A phrase of a run-time list. Without a `value`, the slot gets the phrase.
#[repr(C)]
pub struct SprigEntry {
    pub phrase: *const c_char,
    pub value: SprigValue,
    pub context: *const SprigPair,
    pub context_count: usize,
}

/// A list by its name in the templates. Up to 65,535 entries are read.
#[repr(C)]
pub struct SprigList {
    pub name: *const c_char,
    pub entries: *const SprigEntry,
    pub entry_count: usize,
}

/// The lists and the context that are given at run time.
#[repr(C)]
pub struct SprigScene {
    pub lists: *const SprigList,
    pub list_count: usize,
    pub context: *const SprigPair,
    pub context_count: usize,
}

/// An opened file of commands. It never changes, so tasks can share it.
#[repr(C)]
pub struct SprigGrammar {
    /// The library's own. Zero until it is open.
    pub opened: usize,
    /// The library's own.
    pub opaque: [usize; 259],
}

/// What an utterance is understood with. Fill it in, with zeros for what is not used.
#[repr(C)]
pub struct SprigInterpreter {
    pub grammar: *const SprigGrammar,
    /// `sprig_grammar_workspace_size` bytes, which have been written once, as statics have.
    pub workspace: *mut c_void,
    pub workspace_size: usize,
    /// The most words in an utterance, up to 256.
    pub max_words: usize,
    pub scene: *const SprigScene,
    /// Called between short steps of work, to feed a watchdog. It returns true to cancel.
    pub hook: Option<unsafe extern "C" fn(context: *mut c_void) -> bool>,
    pub hook_context: *mut c_void,
}

/// An utterance's verdict. It points into the grammar, the workspace, the scene and the utterance,
/// and lasts while they stay as they are.
#[repr(C)]
pub struct SprigOutcome {
    pub verdict: SprigVerdict,
    pub reason: SprigReason,
    /// The commands to carry out, in order. It is 0 unless the verdict is `SPRIG_ACT`, or
    /// `sprig_outcome_reveal` has been called.
    pub command_count: usize,
    /// After `SPRIG_ASK`: the words that were not understood, if those are the reason.
    pub unknown: SprigText,
    /// The library's own.
    pub opened: usize,
    /// The library's own.
    pub opaque: [usize; 24],
}

/// A slot, with its bytes in the utterance. A fixed one has no `words`.
#[repr(C)]
pub struct SprigSlot {
    pub name: SprigText,
    pub value: SprigValue,
    pub words: SprigText,
}

const _: () = assert!(size_of::<Grammar>() <= size_of::<[usize; 259]>());
const _: () = assert!(size_of::<Outcome>() <= size_of::<[usize; 24]>());
const _: () = assert!(align_of::<(Grammar, Outcome)>() <= align_of::<usize>());

const NO_TEXT: SprigText = SprigText { start: c"".as_ptr(), length: 0 };

impl SprigValue {
    fn new(value: Option<Value>) -> Self {
        let (kind, text, number) = match value {
            Some(Value::Text(text)) => (SPRIG_VALUE_TEXT, SprigText::new(text), 0),
            Some(Value::Number(number)) => (SPRIG_VALUE_NUMBER, NO_TEXT, number.millionths()),
            Some(Value::Bool(truth)) => (SPRIG_VALUE_BOOL, NO_TEXT, truth.into()),
            Some(Value::Json(json)) => (SPRIG_VALUE_JSON, SprigText::new(json), 0),
            _ => (SPRIG_VALUE_NONE, NO_TEXT, 0),
        };
        Self { kind, text, number }
    }

    /// # Safety
    ///
    /// Its text is valid for `'a`, if its kind has one.
    unsafe fn get<'a>(self) -> Option<Value<'a>> {
        // SAFETY: the caller has promised it.
        let text = || unsafe { self.text.bytes() }.and_then(checked).ok();
        match self.kind {
            SPRIG_VALUE_TEXT => text().map(Value::Text),
            SPRIG_VALUE_NUMBER => Some(Value::Number(Number::from_millionths(self.number))),
            SPRIG_VALUE_BOOL => Some(Value::Bool(self.number != 0)),
            SPRIG_VALUE_JSON => text().map(Value::Json),
            _ => None,
        }
    }
}

/// A scene that the caller of `sprig_understand` has promised to be valid, with all that it
/// points to.
#[repr(transparent)]
struct Promised(SprigScene);

impl Promised {
    fn lists(&self) -> &[SprigList] {
        // SAFETY: it is promised.
        unsafe { array(self.0.lists, self.0.list_count.min(1 << 15)) }.unwrap_or_default()
    }

    /// A place is a list's index above an entry's 16 bits.
    fn at(&self, place: u32) -> Option<&SprigEntry> {
        let list = self.lists().get(place as usize >> 16)?;
        // SAFETY: it is promised.
        unsafe { array(list.entries, list.entry_count.min(0xffff)) }
            .ok()?
            .get(place as usize & 0xffff)
    }
}

impl Scene for Promised {
    fn list(&self, name: &str) -> Option<u32> {
        // SAFETY: it is promised.
        let is_named = |list: &SprigList| unsafe { c_string(list.name) } == Ok(name.as_bytes());
        self.lists().iter().position(is_named).map(|index| (index as u32) << 16)
    }

    fn entry(&self, place: u32) -> Option<(Entry<'_>, u32)> {
        let given = self.at(place)?;
        // SAFETY: both are promised.
        let (phrase, value) =
            unsafe { (c_string(given.phrase).and_then(checked), given.value.get()) };
        let entry = Entry::new(phrase.unwrap_or_default());
        Some((value.map_or(entry, |value| entry.with_value(value)), place + 1))
    }

    fn context(&self, place: Option<u32>, key: &str) -> Option<Value<'_>> {
        let (pairs, count) = match place {
            Some(place) => self.at(place).map(|entry| (entry.context, entry.context_count))?,
            None => (self.0.context, self.0.context_count),
        };
        // SAFETY: all are promised.
        unsafe {
            array(pairs, count)
                .ok()?
                .iter()
                .find(|it| c_string(it.key) == Ok(key.as_bytes()))?
                .value
                .get()
        }
    }
}

fn status(error: &Error) -> SprigStatus {
    match error {
        Error::Model(error) => error.into(),
        Error::NoCommands => SprigNoCommands,
        Error::Bound => SprigBadBound,
        Error::WorkspaceTooSmall { .. } => SprigWorkspaceTooSmall,
        _ => SprigDamagedModel,
    }
}

/// # Safety
///
/// `grammar` is null, zeroed, or has been through `sprig_grammar_open`, and lasts for `'a`.
unsafe fn opened<'a>(grammar: *const SprigGrammar) -> Option<&'a Grammar<'a>> {
    // SAFETY: `sprig_grammar_open` sets the mark only after it has written a grammar here.
    unsafe {
        grammar.as_ref().filter(|it| it.opened == OPENED).map(|it| &*it.opaque.as_ptr().cast())
    }
}

/// # Safety
///
/// `outcome` is null, zeroed, or from `sprig_understand`, and still lasts for `'a`.
unsafe fn understood<'a>(outcome: *const SprigOutcome) -> Option<&'a Outcome<'a>> {
    // SAFETY: `sprig_understand` sets the mark only after it has written an outcome here.
    unsafe {
        outcome.as_ref().filter(|it| it.opened == OPENED).map(|it| &*it.opaque.as_ptr().cast())
    }
}

/// # Safety
///
/// As for `understood`.
unsafe fn command<'a>(outcome: *const SprigOutcome, index: usize) -> Option<Command<'a>> {
    // SAFETY: the caller has promised it.
    let (found, count) = unsafe { (understood(outcome)?, (*outcome).command_count) };
    found.understood().take(count).nth(index)
}

/// Checks a file from `trainer commands build`, which may lie in a larger region of flash.
///
/// After `SPRIG_MISSING_FEATURE`, `missing` names the feature, unless it is null.
///
/// # Safety
///
/// `bytes` has `length` bytes, which stay as they are while the grammar is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_grammar_open(
    grammar: *mut SprigGrammar,
    bytes: *const c_void,
    length: usize,
    missing: *mut SprigText,
) -> SprigStatus {
    if grammar.is_null() {
        return SprigNullPointer;
    }
    // SAFETY: the caller has promised the bytes, and each pointer that is not null. The assertions
    // above show that a grammar fits.
    unsafe {
        (*grammar).opened = 0;
        match array(bytes.cast(), length).map(Grammar::open) {
            Ok(Ok(opened)) => {
                (&raw mut (*grammar).opaque).cast::<Grammar>().write(opened);
                (*grammar).opened = OPENED;
                SprigOk
            }
            Ok(Err(error)) => {
                if let Error::Model(ModelError::MissingFeature { feature }) = error
                    && !missing.is_null()
                {
                    missing.write(SprigText::new(if feature == "parser" {
                        "commands"
                    } else {
                        feature
                    }));
                }
                status(&error)
            }
            Err(status) => status,
        }
    }
}

/// The bytes of workspace for utterances of up to `max_words` words, or 0 without an open grammar.
///
/// # Safety
///
/// `grammar` is null, zeroed, or has been through `sprig_grammar_open`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_grammar_workspace_size(
    grammar: *const SprigGrammar,
    max_words: usize,
) -> usize {
    // SAFETY: the caller has promised it.
    unsafe { opened(grammar) }.map_or(0, |grammar| grammar.workspace_size(max_words))
}

/// Finds an utterance's commands. After any status but `SPRIG_OK`, the outcome is a refusal.
///
/// # Safety
///
/// The interpreter's fields and `utterance` are valid, and nothing else uses the workspace meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_understand(
    interpreter: *const SprigInterpreter,
    utterance: SprigText,
    outcome: *mut SprigOutcome,
) -> SprigStatus {
    // SAFETY: the caller has promised each pointer that is not null. Zeros are a valid outcome, and
    // the assertions above show that an `Outcome` fits in one.
    let understand = || unsafe {
        (!outcome.is_null()).then(|| outcome.write_bytes(0, 1)).ok_or(SprigNullPointer)?;
        let given =
            interpreter.as_ref().filter(|it| !it.workspace.is_null()).ok_or(SprigNullPointer)?;
        let (grammar, text) =
            (opened(given.grammar).ok_or(SprigNullPointer)?, checked(utterance.bytes()?)?);
        let workspace = slice::from_raw_parts_mut(given.workspace.cast(), given.workspace_size);
        let mut hook = || match given.hook.is_some_and(|hook| hook(given.hook_context)) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let mut interpreter =
            Interpreter::new(grammar, workspace, given.max_words).map_err(|it| status(&it))?;
        interpreter.set_hook(&mut hook);
        let scene: &dyn Scene = match given.scene.cast::<Promised>().as_ref() {
            Some(scene) => scene,
            None => &sprig_commands::Lists::NONE,
        };
        let found = interpreter.understand(text, scene);
        describe(&found, &mut *outcome);
        (&raw mut (*outcome).opaque).cast::<Outcome>().write(found);
        (*outcome).opened = OPENED;
        Ok(SprigOk)
    };
    understand().unwrap_or_else(|status| status)
}

fn describe(found: &Outcome, outcome: &mut SprigOutcome) {
    use SprigReason::*;
    use sprig_commands::{Reason, Verdict};

    outcome.verdict = match found.verdict() {
        Verdict::Act => SprigVerdict::SprigAct,
        Verdict::Ask => SprigVerdict::SprigAsk,
        Verdict::Refuse => SprigVerdict::SprigRefuse,
    };
    outcome.reason = match found.reason() {
        Reason::Understood => SprigReasonUnderstood,
        Reason::UnknownWords => SprigReasonUnknownWords,
        Reason::Conditional => SprigReasonConditional,
        Reason::Negated => SprigReasonNegated,
        Reason::Withdrawn => SprigReasonWithdrawn,
        Reason::NoRequest => SprigReasonNoRequest,
        Reason::TooLong => SprigReasonTooLong,
        Reason::TooHard => SprigReasonTooHard,
        Reason::Cancelled => SprigReasonCancelled,
        Reason::Unsure => SprigReasonUnsure,
        Reason::Incomplete => SprigReasonIncomplete,
        Reason::NeedsTemplate => SprigReasonNeedsTemplate,
        Reason::OutOfScope => SprigReasonOutOfScope,
        _ => SprigReasonNoMatch,
    };
    outcome.command_count = found.commands().count();
    outcome.unknown =
        found.unknown().and_then(|it| found.text().get(it)).map_or(NO_TEXT, SprigText::new);
}

/// Makes the commands that were understood readable whatever the verdict, so that the program can
/// ask about them. It sets `command_count`, and gives that.
///
/// # Safety
///
/// `outcome` is null, zeroed, or from `sprig_understand` and still lasts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_outcome_reveal(outcome: *mut SprigOutcome) -> usize {
    // SAFETY: the caller has promised it, and an outcome that is understood is not null.
    unsafe {
        let Some(count) = understood(outcome).map(|it| it.understood().count()) else { return 0 };
        (*outcome).command_count = count;
        count
    }
}

/// The intent of one of the commands, counted from 0. Past the last it is empty.
///
/// # Safety
///
/// Here and below, `outcome` is null, zeroed, or from `sprig_understand` and still lasts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_command_intent(
    outcome: *const SprigOutcome,
    index: usize,
) -> SprigText {
    // SAFETY: the caller has promised it.
    unsafe { command(outcome, index) }.map_or(NO_TEXT, |it| SprigText::new(it.intent()))
}

/// The probability that a learned reading has the right intent, up to `SPRIG_ONE`. It is -1 for a
/// template's match, and past the last command.
///
/// # Safety
///
/// As for `sprig_command_intent`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_command_confidence(
    outcome: *const SprigOutcome,
    index: usize,
) -> SprigNumber {
    // SAFETY: the caller has promised it.
    unsafe { command(outcome, index) }.and_then(|it| it.confidence()).map_or(-1, Number::millionths)
}

/// The `response` of a command's templates, or an empty text.
///
/// # Safety
///
/// As for `sprig_command_intent`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_command_response(
    outcome: *const SprigOutcome,
    index: usize,
) -> SprigText {
    // SAFETY: the caller has promised it.
    unsafe { command(outcome, index) }.and_then(|it| it.response()).map_or(NO_TEXT, SprigText::new)
}

/// The `metadata` of a command's templates.
///
/// # Safety
///
/// As for `sprig_command_intent`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_command_metadata(
    outcome: *const SprigOutcome,
    index: usize,
) -> SprigValue {
    // SAFETY: the caller has promised it.
    SprigValue::new(unsafe { command(outcome, index) }.and_then(|it| it.metadata()))
}

/// The value of a command's slot, whose kind is `SPRIG_VALUE_NONE` if it has none.
///
/// # Safety
///
/// As for `sprig_command_intent`. `name` is null or ends in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_command_slot(
    outcome: *const SprigOutcome,
    index: usize,
    name: *const c_char,
) -> SprigValue {
    // SAFETY: the caller has promised both.
    SprigValue::new(unsafe {
        command(outcome, index).and_then(|it| it.slot(c_string(name).and_then(checked).ok()?))
    })
}

/// Gives a command's slot by its `number`, counted from 0. It is false past the last.
///
/// # Safety
///
/// As for `sprig_command_intent`. `slot` is null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_command_slot_at(
    outcome: *const SprigOutcome,
    index: usize,
    number: usize,
    slot: *mut SprigSlot,
) -> bool {
    // SAFETY: the caller has promised both.
    let write = || unsafe {
        let found = command(outcome, index)?.slots().nth(number).filter(|_| !slot.is_null())?;
        let words = found.span.and_then(|span| understood(outcome)?.text().get(span));
        let (name, words) = (SprigText::new(found.name), words.map_or(NO_TEXT, SprigText::new));
        slot.write(SprigSlot { name, value: SprigValue::new(Some(found.value)), words });
        Some(())
    };
    write().is_some()
}

/// Gives `put` the pieces of the line that `trainer commands run` prints, without its end.
///
/// # Safety
///
/// As for `sprig_command_intent`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_outcome_json(
    outcome: *const SprigOutcome,
    put: Option<unsafe extern "C" fn(context: *mut c_void, piece: SprigText)>,
    context: *mut c_void,
) {
    // SAFETY: the caller has promised all three.
    unsafe {
        if let Some((outcome, put)) = understood(outcome).zip(put) {
            outcome.write_json(&mut |piece| put(context, SprigText::new(piece)));
        }
    }
}
