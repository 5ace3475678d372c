//! The firmware's serial line: any bytes, and any message in a sound frame.

#![no_main]

use std::cell::RefCell;

use sprig_firmware::frame::{self, Receiver};
use sprig_firmware::protocol::{Command, Input, Reply, Request};
use sprig_fuzz::mock::MockBoard;

/// Serializes as its bytes, with no length before them.
struct Raw<'a>(&'a [u8]);

impl serde::Serialize for Raw<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeTuple;
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        self.0.iter().try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}

fn framed(message: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    frame::send(message, &mut |byte| bytes.push(byte));
    bytes
}

fn ask(board: &mut MockBoard) -> Vec<u8> {
    let command =
        Command::Parse { bound: None, confidence: false, input: Input::Sentence("Go on") };
    board.exchange(&framed(&Request { number: 1, command }))
}

thread_local! {
    /// A board, and its answer to a good request.
    static BOARD: RefCell<(MockBoard, Vec<u8>)> = {
        let mut board = MockBoard::new(include_bytes!("../seeds/model/compact-int8.sprig"));
        board.exchange(&[]);
        let answer = ask(&mut board);
        RefCell::new((board, answer))
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    BOARD.with_borrow_mut(|(board, answer)| {
        let mut receiver = Receiver::new(vec![0; 4096]);
        for byte in board.exchange(&[bytes, &framed(&Raw(bytes))].concat()) {
            if let Some(message) = receiver.push(byte) {
                postcard::from_bytes::<Reply>(message.unwrap()).unwrap();
            }
        }
        assert_eq!(ask(board), *answer);
        board.wires.borrow_mut().levels.clear();
    });
});
