//! `trainer device --port`, with the emulated board behind a pseudo-terminal.

use std::io::{Read, Write};
use std::thread;
use std::time::Duration;

use serialport::{SerialPort, TTYPort};
use sprig_trainer::device::{Build, Emulator, Firmware, Line, STM32F405};

use super::{KEYS, PARAGRAPH};
use crate::support::{BARE, Scratch, fails, succeeds};

/// Boots a board with this flash, and runs `host` with the path of its serial port.
fn with_board(flash: &[u8], host: impl FnOnce(&str) + Send) {
    let firmware = Firmware::build(&STM32F405, Build::DEFAULT).unwrap();
    let mut board = Emulator::start(&STM32F405, &firmware, flash).unwrap();
    let (mut cable, port) = TTYPort::pair().unwrap();
    let (path, tick) = (port.name().unwrap(), Duration::from_millis(2));
    thread::scope(|scope| {
        let host = scope.spawn(|| host(&path));
        while !host.is_finished() {
            let mut bytes = [0; 256];
            cable.set_timeout(tick).unwrap();
            let count = cable.read(&mut bytes).unwrap_or(0);
            board.send(&bytes[..count]).unwrap();
            cable.set_timeout(Duration::from_secs(60)).unwrap();
            cable.write_all(&board.receive(tick).unwrap()).unwrap();
        }
    });
}

#[test]
fn a_port_gives_the_hosts_bytes_run_after_run() {
    // The default firmware has no columns.
    let expected = succeeds(&["parse", BARE], PARAGRAPH);
    with_board(sprig_models::EN, |port| {
        assert_eq!(succeeds(&["device", "--port", port], PARAGRAPH), expected);
        assert_eq!(succeeds(&["device", "--port", port, "--model", "en"], PARAGRAPH), expected);
    });
}

#[test]
fn a_board_with_another_model_is_refused() {
    let scratch = Scratch::new();
    let other = crate::support::small_model(&scratch, "compact", &["layers=1", "width=16"]);
    with_board(sprig_models::EN, |port| {
        let message = fails(&["device", "--port", port, "--model", &other], KEYS);
        assert!(message.contains("the board has the model \"en\""), "{message}");
    });
}

#[test]
fn a_missing_or_damaged_model_is_reported_over_the_line() {
    let cut = &sprig_models::EN[..100_000];
    for (flash, cause) in [(&[][..], "not a Sprig model"), (cut, "fails its checksum")] {
        with_board(flash, |port| {
            let message = fails(&["device", "--port", port], KEYS);
            assert!(message.contains("no usable model") && message.contains(cause), "{message}");
        });
    }
}

#[test]
fn a_silent_or_missing_port_ends_with_a_message() {
    let (_cable, port) = TTYPort::pair().unwrap();
    let message = fails(&["device", "--port", &port.name().unwrap(), "--timeout", "1"], KEYS);
    assert!(message.contains("no answer from the board in 1s"), "{message}");

    let missing = Scratch::new().path("port");
    let message = fails(&["device", "--port", &missing], KEYS);
    assert!(message.contains(&format!("cannot open the serial port {missing}")), "{message}");
}
