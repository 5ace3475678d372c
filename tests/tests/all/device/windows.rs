//! Text that is longer than a request.

use std::time::Duration;

use sprig_core::Model;
use sprig_trainer::device::{Device, Wishes};
use sprig_trainer::parse::{Answers, Engine, Host, Request};

use super::mock::connect;
use super::{KEYS, PARAGRAPH, sentence_of};

const BOUND: u16 = 40;

/// Each sentence's words, or where and why it was refused.
fn answers(mut engine: impl Engine, request: Request) -> Vec<Result<String, (usize, String)>> {
    let mut answers = Answers::default();
    engine.parse(request, &mut answers).unwrap();
    let (Request::Text(text) | Request::Sentence(text)) = request else { unreachable!() };
    let first_word = |start: usize| text.len() - text[start..].trim_start().len();
    let sentences = answers.sentences().map(|sentence| match sentence {
        Ok(words) => Ok(format!("{words:?}")),
        Err(refusal) => Err((first_word(refusal.start), refusal.cause.clone())),
    });
    sentences.collect()
}

fn on_both(request: Request) -> [Vec<Result<String, (usize, String)>>; 2] {
    let connection = connect(Duration::from_secs(60), |board, request| board.exchange(&request));
    let model = Model::open(sprig_models::EN).unwrap();
    [
        answers(
            &mut Device::new(connection, Wishes { bound: Some(BOUND), ..Wishes::default() })
                .unwrap(),
            request,
        ),
        answers(Host::new(&model, Some(BOUND.into())).unwrap(), request),
    ]
}

#[test]
fn windows_give_the_trees_and_refusals_of_the_whole_text() {
    // The sentences between the copies grow, so that windows end at many kinds of place.
    let parts = (3..50).map(|words| format!("{PARAGRAPH} {}", sentence_of(words)));
    let text = parts.collect::<Vec<_>>().join(" ");
    let [device, host] = on_both(Request::Text(&text));
    assert!(host.len() > 200 && host.iter().any(Result::is_err));
    assert_eq!(device, host);
}

#[test]
fn a_gap_longer_than_a_request_changes_nothing() {
    let [device, host] = on_both(Request::Text(&format!("{KEYS}{}{KEYS}", " ".repeat(3000))));
    assert_eq!((device.len(), device), (2, host));
}

#[test]
fn a_sentence_longer_than_a_request_is_refused_once_and_its_neighbours_are_kept() {
    for words in [205, 700] {
        let text = format!("{KEYS} {} {PARAGRAPH}", sentence_of(words));
        let [mut device, mut host] = on_both(Request::Text(&text));
        let (refusal, expected) = (device.remove(1).unwrap_err(), host.remove(1).unwrap_err());
        assert_eq!(refusal.0, expected.0);
        assert!(refusal.1.contains("the board takes 999"), "{refusal:?}");
        assert_eq!(device, host);
    }
    let [device, _] = on_both(Request::Sentence(&"a".repeat(1000)));
    let cause = "the sentence has 1000 bytes, and the board takes 999: split it";
    assert_eq!(device, [Err((0, cause.to_owned()))]);
}
