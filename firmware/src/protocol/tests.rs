use std::{format, string::String, vec::Vec};

use super::*;
use crate::frame;

fn hex(message: &impl Serialize) -> String {
    let mut wire = Vec::new();
    frame::send(message, &mut |byte| wire.push(format!("{byte:02x}")));
    wire.join(" ")
}

fn status(model: Result<ModelStatus<'static>, &'static str>) -> Event<'static> {
    let memory = MemoryUse { fixed: 1, workspace: 2, workspace_used: 3, stack: 4, stack_used: 5 };
    Event::Status(Status { version: VERSION, board: "b", request_bytes: 300, memory, model })
}

/// A frame that the manual has given never changes.
#[test]
fn frames_have_the_bytes_that_the_manual_gives() {
    let tokens = [Token { form: "Go", tag: Some("VERB") }, Token { form: "!", tag: None }];
    let mut buffer = [0; 16];
    let tokens = postcard::to_slice(&tokens, &mut buffer).unwrap();
    let commands = [
        Command::Hello,
        Command::Parse {
            bound: None,
            confidence: false,
            input: Input::Text { text: "Go.", continues: true },
        },
        Command::Parse { bound: Some(64), confidence: true, input: Input::Sentence("Go.") },
        Command::Parse { bound: None, confidence: false, input: Input::Tokens(tokens) },
        Command::Offer { columns: 0b111, confidence: false },
    ];
    let constraints = [
        Constraint { word: 2, holds: true, target: Target::Head(1) },
        Constraint { word: 2, holds: false, target: Target::Relation("obj") },
    ];
    let mut buffer = [0; 16];
    let constraints = Extra::Constraints(postcard::to_slice(&constraints, &mut buffer).unwrap());
    let with_extras =
        [(commands[1], &[Extra::Cut, Extra::Columns(0b101)][..]), (commands[3], &[constraints])]
            .map(|(command, extras)| hex(&WithExtras(Request { number: 1, command }, extras)));
    let model = ModelStatus {
        name: "m",
        bytes: 6,
        checksum: 7,
        tag_column: TagColumn::Xpos,
        reads_tags: false,
        bound: 64,
        bound_with_confidence: 40,
    };
    let word = Word {
        span: (0, 2),
        form: None,
        continues_token: false,
        tag: "VERB",
        head: 0,
        relation: "root",
        confidence: None,
    };
    let too_small = ParseError::WorkspaceTooSmall { needed: 9, found: 8 };
    let events = [
        status(Ok(model)),
        status(Err("no")),
        Event::Word(word),
        Event::Word(Word {
            span: (0, 3),
            form: Some("dem"),
            continues_token: true,
            tag: "DET",
            head: 3,
            relation: "det",
            confidence: Some(Probability(9700)),
        }),
        Event::Tree { cost: Cost { ticks: 1000, longest_step: 100 }, confidence: None },
        Event::Refused { error: ParseError::TooLong { words: 70, bound: 64 }, end: 300 },
        Event::Done { resume: 3 },
        Event::Failed(Failure::Damaged),
        Event::Failed(Failure::TooLarge { bytes: 9, limit: 8 }),
        Event::Failed(Failure::Malformed),
        Event::Failed(Failure::NoModel),
        Event::Failed(Failure::Bound(too_small)),
        Event::Failed(Failure::Constraints { limit: 64 }),
        Event::Offer { columns: 0b101, bound: 30 },
        Event::Label { column: 0b001, text: "go" },
    ];
    let requests = commands.map(|command| hex(&Request { number: 1, command }));
    let replies = events.map(|event| hex(&Reply { request: 1, index: 0, event }));

    let manual = include_str!("../../../docs/serial-protocol.md");
    let golden: Vec<_> = manual.split('`').filter(|code| code.starts_with("00 ")).collect();
    assert_eq!([&requests[..], &with_extras, &replies].concat(), golden);
}

#[test]
fn errors_have_the_numbers_that_the_manual_gives() {
    let errors = [
        ParseError::TooLong { words: 0, bound: 0 },
        ParseError::WorkspaceTooSmall { needed: 0, found: 0 },
        ParseError::Bound { bound: 0, limit: 0 },
        ParseError::TextTooLong { bytes: 0 },
        ParseError::MissingTag { word: 0 },
        ParseError::NoTree,
        ParseError::Cancelled,
        ParseError::InvalidModel,
        ParseError::NoConfidence,
        ParseError::NoSuchWord { id: 0, words: 0 },
        ParseError::Conflict(Default::default()),
    ];
    for (number, error) in (0..).zip(errors) {
        assert_eq!(postcard::to_slice(&error, &mut [0; 8]).unwrap()[0], number, "{error}");
    }
}

#[test]
fn the_version_can_be_read_from_any_status_and_nothing_else() {
    assert_eq!(version_of(&[1, 0, 0, 9, 0xff, 0xff]), Some(9));
    let mut buffer = [0; 64];
    for (event, version) in [(status(Err("no")), Some(VERSION)), (Event::Done { resume: 1 }, None)]
    {
        let reply = Reply { request: 1, index: 0, event };
        assert_eq!(version_of(postcard::to_slice(&reply, &mut buffer).unwrap()), version);
    }
}
