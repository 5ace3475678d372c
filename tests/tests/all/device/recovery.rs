//! What the host does when the line or the board fails.

use std::time::Duration;

use sprig_firmware::frame;
use sprig_firmware::protocol::{Command, Input};
use sprig_trainer::device::Connection;

use super::KEYS;
use super::mock::{MockBoard, connect};

const LONG: Duration = Duration::from_secs(60);
const SHORT: Duration = Duration::from_millis(100);

/// The events for one sentence, or the error.
fn ask(mut connection: Connection) -> Result<Vec<String>, String> {
    let replies = connection
        .ask(Command::Parse { bound: None, confidence: false, input: Input::Sentence(KEYS) }, &[]);
    let replies = replies.map_err(|error| error.to_string())?;
    Ok(replies.iter().map(|reply| format!("{:?}", reply.event().unwrap())).collect())
}

#[test]
fn a_request_is_sent_again_after_damage_in_either_direction() {
    let expected = ask(connect(LONG, |board, request| board.exchange(&request))).unwrap();
    type Damage = fn(&mut Vec<u8>);
    let (none, flip): (Damage, Damage) = (|_| {}, |bytes| bytes[9] ^= 0x40);
    let cases: [(Damage, Damage); 6] = [
        (flip, none),
        (|request| request.truncate(9), none),
        (none, flip),
        (none, |replies| _ = replies.remove(replies.len() - 3)),
        // A whole reply goes missing.
        (none, |replies| {
            _ = replies.drain(..replies.windows(2).position(|it| it == [0, 0]).unwrap())
        }),
        (|request| _ = request.splice(..0, *b"noise"), |replies| _ = replies.splice(..0, *b"hum")),
    ];
    for damage in cases {
        let mut damage = Some(damage);
        let connection = connect(LONG, move |board, mut request| {
            let (outward, homeward) = damage.take().unwrap_or((none, none));
            outward(&mut request);
            let mut replies = board.exchange(&request);
            homeward(&mut replies);
            replies
        });
        assert_eq!(ask(connection).unwrap(), expected);
    }
}

#[test]
fn a_line_that_always_damages_is_given_up() {
    let error = ask(connect(LONG, |board, request| board.exchange(&request)[5..].to_vec()));
    assert!(error.unwrap_err().contains("damaged 4 attempts"));
}

#[test]
fn silence_is_an_error() {
    assert!(ask(connect(SHORT, |_, _| Vec::new())).unwrap_err().contains("silent for 100ms"));
}

#[test]
fn a_request_outlives_a_reset_unless_the_model_has_changed() {
    let expected = ask(connect(LONG, |board, request| board.exchange(&request)));
    for (model, expected) in
        [(sprig_models::EN, expected), (sprig_models::EN_NANO, Err(true.to_string()))]
    {
        let mut requests = 0;
        let mut connection = connect(LONG, move |board, request| {
            requests += 1;
            if requests == 2 {
                *board = MockBoard::new(model);
            }
            board.exchange(if requests == 2 { &[] } else { &request })
        });
        connection.greet().unwrap();
        assert_eq!(
            ask(connection).map_err(|it| it.contains("another model").to_string()),
            expected
        );
    }
}

#[test]
fn another_version_of_the_protocol_is_named() {
    let mut connection = connect(LONG, |_, _| {
        let mut wire = Vec::new();
        frame::send(&[1u8, 0, 0, 42], &mut |byte| wire.push(byte));
        wire
    });
    assert!(connection.greet().err().unwrap().to_string().contains("speaks protocol 42"));
}
