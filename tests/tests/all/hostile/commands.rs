//! What must hold for any file of templates, any table and any utterance.

use std::sync::LazyLock;

use sprig_commands::{Entry, Grammar, Interpreter, List, Lists, Value};
use sprig_core::format::Encoding;
use sprig_trainer::export::{Identity, Section, assemble};
use sprig_trainer::{CommandParser, Commands, CommandsBuild};

const UTTERANCES: [&str; 6] = [
    "please turn on the lamp and the big fan blue",
    "mind switching the lamp on no wait the big fan",
    "set two one% 6 and set -4.5 3",
    "say “hello”, 東京 and goodbye in red",
    "say it no say that",
    "",
];
const SCENE: Lists = Lists::new(&[List::new("name", &[Entry::new("Lamp"), Entry::new("big fan")])])
    .with_context(&[("area", Value::Text("hall"))]);

fn hear(grammar: &Grammar, utterances: &[&str], max_words: usize) {
    let mut workspace = vec![0xa5; grammar.workspace_size(max_words)];
    let mut interpreter = Interpreter::new(grammar, &mut workspace, max_words).unwrap();
    // The limit of steps takes too long to reach for every input.
    let mut polls = 0..400;
    let mut hook = || {
        polls
            .next()
            .map_or(std::ops::ControlFlow::Break(()), |_| std::ops::ControlFlow::Continue(()))
    };
    interpreter.set_hook(&mut hook);
    for utterance in utterances {
        let outcome = interpreter.understand(utterance, &SCENE);
        let slots = outcome.understood().flat_map(|command| command.slots());
        for span in slots.filter_map(|slot| slot.span).chain(outcome.unknown()) {
            assert!(utterance.get(span).is_some());
        }
        outcome.write_json(&mut |_| {});
    }
}

fn build(text: String, parser: CommandParser) -> Result<Commands, String> {
    let mut build = CommandsBuild::default();
    (build.texts, build.parser) = (vec![("file".into(), text)], parser);
    build.run(&()).map(|built| built.commands).map_err(|error| error.to_string())
}

pub fn templates(bytes: &[u8]) -> bool {
    match build(String::from_utf8_lossy(bytes).into_owned(), CommandParser::None) {
        Ok(commands) => hear(commands.grammar(), &UTTERANCES, 16),
        Err(message) => {
            assert!(message.starts_with("file:"), "{message}");
            return false;
        }
    }
    true
}

/// The bytes are a `commands` section, and then an utterance for the example's grammar.
pub fn table(bytes: &[u8]) -> bool {
    static VOICE: LazyLock<Commands> = LazyLock::new(|| {
        let templates = include_str!("../../../../examples/voice/voice.yaml");
        build(templates.into(), CommandParser::Shipped).unwrap()
    });
    let utterance = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(120)..]);
    hear(VOICE.grammar(), &[&utterance], 24);

    let section = Section::new("commands", Encoding::Plain, bytes.to_vec()).optional();
    let file = assemble(&Identity::default(), [&section]).unwrap();
    Grammar::open(&file).map(|grammar| hear(&grammar, &UTTERANCES, 12)).is_ok()
}
